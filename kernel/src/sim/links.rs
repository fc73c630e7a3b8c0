//! Acts on the records of one hop.

use super::{Cause, EventKind, LinkPass, Origin, Request};
use crate::base::{MAX_LINK_HOPS, MIN_SECONDS, clamped};
use crate::compile::Compiled;
use crate::effect::{Action, Link, Trigger};
use crate::storage::{Hit, Log, Logs, Record};

impl LinkPass<'_, '_> {
    pub(super) fn follow_links(&mut self, index: usize, program: &Compiled, hop: u32) {
        for (number, link) in program.links.iter().enumerate() {
            for slab in self.slots[index].instance.pools[link.pool].slabs.clone() {
                let at = self.slots[index].instance.slabs[slab as usize];
                let (page, slab) = (at.page as usize, usize::from(at.slab));
                if let Action::Carry { .. } = link.action {
                    let log = &self.pages[page].logs.carrier_moves;
                    let (count, missed) = (log.hop(slab).len(), log.missed(slab));
                    let served = if hop < MAX_LINK_HOPS { count } else { 0 };
                    for moved in 0..served {
                        self.carry(
                            index,
                            program,
                            number,
                            self.pages[page].logs.carrier_moves.hop(slab)[moved],
                        );
                    }
                    // What a lost stride would have made is not known, so it counts as one birth.
                    self.slots[index].instance.count_dropped(u64::from(missed) + (count - served) as u64);
                    continue;
                }
                for record in 0..log_of(link, &self.pages[page].logs).hop(slab).len() {
                    let record = log_of(link, &self.pages[page].logs).hop(slab)[record];
                    if fires(link, number, &record) && !is_taken(program, number, &record) {
                        self.act(index, program, number, record, hop);
                    }
                }
                let missed = log_of(link, &self.pages[page].logs).missed(slab);
                let instance = &mut self.slots[index].instance;
                instance.count_dropped(u64::from(missed) * u64::from(link.births()));
                if let Action::Notify { .. } | Action::Report = link.action {
                    instance.outbox.missed = instance.outbox.missed.saturating_add(missed.into());
                }
            }
        }
        for (pool, _) in program.pools.iter().enumerate().filter(|(_, pool)| pool.logs.hits) {
            self.report_hits(index, program, pool);
        }
    }

    fn act(&mut self, index: usize, program: &Compiled, number: usize, mut record: Record, hop: u32) {
        let link = &program.links[number];
        let instance = &mut self.slots[index].instance;
        let request = match link.action {
            Action::Emit { emitter, count, .. } if hop < MAX_LINK_HOPS => {
                let cause = Cause::Link { link: number as u16, parent: record };
                Request::new(cause, emitter as u16, program.emitters[emitter].pool as u16, count)
            }
            Action::Move { pool, .. } if hop <= MAX_LINK_HOPS => {
                // Every cycle has a link that does not lead to a later pool.
                if hop == MAX_LINK_HOPS || (pool <= link.pool && record.age < MIN_SECONDS) {
                    record.time_left = 0.0;
                }
                instance.pools[pool].reopen();
                Request::new(Cause::Move { link: number as u16, particle: record }, 0, pool as u16, 1)
            }
            Action::Notify { .. } | Action::Report => return self.report(index, program, number, record),
            _ => return instance.count_dropped(link.births().into()),
        };
        self.place_or_drop(index, request);
    }

    fn report(&mut self, index: usize, program: &Compiled, number: usize, record: Record) {
        let (link, handle) = (&program.links[number], self.slots[index].handle());
        let instance = &mut self.slots[index].instance;
        let (pool, particle, collided) = (link.pool, record.id, record.collided);
        let frame = program.basis.frame_in_world(instance.frame_of(&program.pools[pool]));
        let velocity = frame.world_vector(clamped(record.velocity));
        let kind = match (link.action, link.trigger) {
            (Action::Notify { signal }, _) => EventKind::Signal { signal },
            (_, Trigger::Birth) => EventKind::Birth { pool, particle, velocity },
            _ => EventKind::Death { pool, particle, velocity, collided },
        };
        let time_left = program.pools[pool].takes_moves.then_some(record.time_left);
        let origin = Origin::Link { link: number, particle, time_left };
        instance.send(self.events, handle, origin, frame.world_point(record.position), kind);
    }

    fn report_hits(&mut self, index: usize, program: &Compiled, pool: usize) {
        let handle = self.slots[index].handle();
        let instance = &mut self.slots[index].instance;
        let mut allowed = u64::MAX;
        if let Some(limit) = program.pools[pool].hits_per_beat.map(u64::from) {
            // To the nearest beat, so that rounding cannot give a step of one beat two or none.
            let beat = program.pools[pool].code.inputs.beat();
            let [from, to] =
                [instance.clock - instance.step, instance.clock].map(|at| at.saturating_add(beat / 2) / beat);
            allowed = limit.saturating_mul(to + 1);
            let used = &mut instance.pools[pool].hits;
            *used = (*used).clamp(limit.saturating_mul(to.min(from + 1)), allowed);
        }
        for slab in instance.pools[pool].slabs.clone() {
            let at = instance.slabs[slab as usize];
            let log = &self.pages[at.page as usize].logs.hits;
            for &Hit { id: particle, point, normal, velocity } in log.hop(at.slab.into()) {
                if instance.pools[pool].hits < allowed {
                    instance.pools[pool].hits += 1;
                    let kind = EventKind::Hit { pool, particle, velocity, normal };
                    instance.send(self.events, handle, Origin::Hit { pool, particle }, point, kind);
                }
            }
            instance.outbox.missed = instance.outbox.missed.saturating_add(log.missed(at.slab.into()).into());
        }
    }
}

fn log_of<'a>(link: &Link, logs: &'a Logs) -> &'a Log<Record> {
    if link.trigger == Trigger::Birth { &logs.births } else { &logs.deaths }
}

/// Whether this link would move a particle that an earlier one has moved.
fn is_taken(program: &Compiled, number: usize, record: &Record) -> bool {
    let links = &program.links;
    let moves = |number: usize| matches!(links[number].action, Action::Move { .. });
    let mut earlier = program.pools[links[number].pool].watchers.iter().take_while(|&&other| other < number);
    moves(number) && earlier.any(|&other| moves(other) && fires(&links[other], other, record))
}

fn fires(link: &Link, number: usize, record: &Record) -> bool {
    let applies = match link.trigger {
        Trigger::Birth | Trigger::Death => true,
        Trigger::TimeOut => !record.collided,
        Trigger::Collision => record.collided,
    };
    applies && record.children(number).passes(link.probability)
}
