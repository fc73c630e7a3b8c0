//! The end of a sub-step: the births that had to wait for its deaths.
//!
//! Each instance takes its own records, in an order that neither threads nor neighbours can change.
//! A lane is handed out to at most three births here, which bounds the work whatever the links do.
//!
//! A carrier has no clock or accumulator of its own. The births that it owes follow from its age
//! before and after the sub-step, so it can change lanes like any other particle.

use alloc::vec::Vec;
use core::ops::Range;

use glam::Vec3;

use super::{
    Carried, Cause, Event, EventKind, Job, Origin, Page, Plan, Quota, Request, Slot, Worker,
    take_followers_along,
};
use crate::base::{
    IdSequence, MAX_LINK_HOPS, MAX_SUBSTEPS, MIN_SECONDS, Pass, TICKS_PER_SECOND, Ticks, clamped,
    to_precise_seconds, to_seconds, to_ticks,
};
use crate::compile::{BIRTH_WORK, Compiled, Instants, Program, Rule, Schedule};
use crate::effect::{Action, Expiry, Link, Trigger};
use crate::ops::{Context, Trajectory};
use crate::storage::{CarrierMove, Hit, Log, Logs, Record};

pub(crate) struct LinkPass<'a, 'memory> {
    pub worker: &'a mut Worker<'memory>,
    pub pages: &'a mut [Page],
    pub slots: &'a mut [Slot],
    pub events: &'a mut Vec<Event>,
    pub context: &'a Context<'a>,
    pub quota: &'a mut Quota,
}

impl LinkPass<'_, '_> {
    pub fn run(&mut self, plan: &mut Plan) {
        if plan.late.is_empty() {
            return;
        }
        // Most have had no death or hit that anything follows from.
        let mut waiting = plan.waiting.iter().map(|&(index, _)| index).peekable();
        plan.linking.extend(plan.late.iter().filter(|&&index| {
            core::iter::from_fn(|| waiting.next_if_eq(&index)).count() > 0 || self.has_work(index as usize)
        }));
        for &index in &plan.linking {
            self.count_room(index as usize);
            if let Slot { program: Some(program), instance, .. } = &self.slots[index as usize] {
                take_followers_along(instance, program.compiled(), self.pages);
                self.context.stopwatch.charge(Pass::Links, || instance.timing(self.pages));
            }
        }
        // A family's particles that are on their way from one pool to another have to arrive first.
        plan.waiting.retain(|&(index, request)| {
            let program = self.slots[index as usize].program.as_ref();
            let has_family =
                program.is_some_and(|program| program.pool(request.pool.into()).family.is_some());
            if !has_family {
                self.place_or_drop(index as usize, request);
            }
            has_family
        });
        self.make_and_follow(plan);

        if !plan.waiting.is_empty() {
            for run in plan.waiting.chunk_by(|a, b| a.0 == b.0) {
                self.count_room(run[0].0 as usize);
                run.iter().for_each(|&(index, request)| self.place_or_drop(index as usize, request));
            }
            plan.waiting.clear();
            self.make_and_follow(plan);
        }
        if plan.linking.iter().fold(false, |any, &index| self.top_up(index as usize) | any) {
            self.make_and_follow(plan);
        }
    }

    /// Whether an instance has records to follow, or gaps that it may have to fill.
    fn has_work(&self, index: usize) -> bool {
        let Slot { program: Some(program), instance, .. } = &self.slots[index] else { return false };
        let program = program.compiled();
        let needs_work = |&index: &usize| {
            let (pool, kept) = (&program.pools[index], instance.pools[index].kept_count);
            instance.slabs_of(index).iter().any(|at| {
                let slab = at.get(self.pages);
                u32::from(slab.live) < if pool.filler.is_some() { slab.capacity.into() } else { kept }
                    || self.pages[at.page as usize].logs.has_records(at.slab.into())
            })
        };
        // Looking for gaps counts as work, which matters only to a further sub-step.
        let goes_on = || instance.has_substep() || instance.calls.is_some();
        program.late_pools.iter().any(needs_work) || (program.tops_up && (!instance.filled || goes_on()))
    }

    /// Runs the waiting spawn commands, and then those that links ask for, hop by hop.
    fn make_and_follow(&mut self, plan: &Plan) {
        self.run_commands(plan);
        // The hop after the limit only counts what is lost.
        for hop in 0..=MAX_LINK_HOPS + 1 {
            let mut any = false;
            for &index in &plan.linking {
                if let Some(program) = self.next_hop(index as usize) {
                    self.follow_links(index as usize, program.compiled(), hop);
                    let instance = &self.slots[index as usize].instance;
                    self.context.stopwatch.charge(Pass::Links, || instance.timing(self.pages));
                    any = true;
                }
            }
            if !any {
                return;
            }
            self.run_commands(plan);
        }
    }

    fn count_room(&mut self, index: usize) {
        let instance = &mut self.slots[index].instance;
        instance.pools.iter_mut().for_each(|pool| pool.reopen());
        for at in &instance.slabs {
            let slab = at.get_mut(self.pages);
            slab.room = slab.capacity - slab.live;
        }
    }

    /// Gives `request` its lanes, and returns the number of births that did not fit.
    fn place(&mut self, index: usize, mut request: Request) -> u32 {
        let Slot { program: Some(program), instance, .. } = &self.slots[index] else { return request.wanted };
        request.ration(program.compiled(), instance, self.pages, self.quota);
        let (wanted, adds) = (request.wanted, request.adds_particles(program.compiled()));
        let halvings = if let Cause::Carried(carried) = request.cause { carried.halvings } else { 0 };
        let work = BIRTH_WORK + (program.compiled().particle_work[usize::from(request.pool)] << halvings);
        while let Some(page) = request.place_next(&mut self.slots[index].instance, self.pages) {
            let page = &mut self.pages[page];
            if page.commands.len() == page.commands.capacity() {
                self.worker.run_commands(page, Job { slots: self.slots, context: self.context });
            }
        }
        let spent = &mut self.slots[index].instance.late_work;
        *spent = spent.saturating_add(BIRTH_WORK + work * u64::from(wanted - request.wanted));
        self.quota.taken += u64::from(if adds { wanted - request.wanted } else { 0 });
        request.wanted
    }

    fn place_or_drop(&mut self, index: usize, request: Request) {
        let dropped = self.place(index, request);
        if let (1.., Slot { program: Some(program), instance, .. }) = (dropped, &mut self.slots[index]) {
            instance.leave_out(request.pool, dropped.into(), false, program.compiled());
        }
    }

    fn run_commands(&mut self, plan: &Plan) {
        let job = Job { slots: self.slots, context: self.context };
        for &page in &plan.pages {
            let page = &mut self.pages[page as usize];
            if !page.commands.is_empty() {
                self.worker.run_commands(page, job);
            }
        }
    }

    /// Fixes the records of an instance's next hop. Returns its program if there are any records.
    fn next_hop(&mut self, index: usize) -> Option<Program> {
        let mut any = false;
        for at in &self.slots[index].instance.slabs {
            let slab = at.get_mut(self.pages);
            slab.room += core::mem::take(&mut slab.returned);
            any |= self.pages[at.page as usize].logs.next_hop(at.slab.into());
        }
        self.slots[index].program.as_ref().filter(|_| any).cloned()
    }

    /// Fills the gaps in pools that are kept full or have a kept count: all of a full one at first, and later
    /// the lanes whose replacements died at once. Returns whether it placed any births.
    fn top_up(&mut self, index: usize) -> bool {
        let Slot { program: Some(program), instance, .. } = &mut self.slots[index] else { return false };
        if !instance.is_emitting() || !program.compiled().tops_up {
            return false;
        }
        let (program, step) = (program.clone(), to_seconds(instance.step));
        let first_fill = !core::mem::replace(&mut instance.filled, true);
        self.count_room(index);
        let mut any = false;
        for (number, pool) in program.compiled().pools.iter().enumerate() {
            let instance = &self.slots[index].instance;
            let missing = |full: u32| full.saturating_sub(instance.live_in(&[number], self.pages));
            let (emitter, wanted, staggered) = match (pool.filler, pool.replacer) {
                (Some(emitter), _) if instance.is_ready(program.compiled().emitters[emitter].waits_for) => {
                    let full = instance.thinned(instance.pools[number].capacity.into()) as u32;
                    let wanted = if instance.detail < 1.0 { missing(full) } else { u32::MAX };
                    // After a step that outlasts every life, equal ages would make the pool pulse.
                    (emitter, wanted, first_fill || step > pool.life_limits.max)
                }
                (None, Some(emitter)) if instance.replaces(number) => {
                    (emitter, missing(instance.pools[number].kept_count), false)
                }
                _ => continue,
            };
            let request = Request::new(Cause::TopUp { staggered }, emitter as u16, number as u16, wanted);
            any |= self.place(index, request) < wanted;
        }
        any
    }

    fn follow_links(&mut self, index: usize, program: &Compiled, hop: u32) {
        for (number, link) in program.links.iter().enumerate() {
            for slab in self.slots[index].instance.pools[link.pool].slabs.clone() {
                let at = self.slots[index].instance.slabs[slab as usize];
                let (page, slab) = (at.page as usize, usize::from(at.slab));
                if let Action::Carry { .. } = link.action {
                    let log = &self.pages[page].logs.carrier_moves;
                    let (count, missed) = (log.hop(slab).len(), log.missed(slab));
                    let served = if hop < MAX_LINK_HOPS { count } else { 0 };
                    for entry in 0..served {
                        let moved = self.pages[page].logs.carrier_moves.hop(slab)[entry];
                        self.carry(index, program, number, moved);
                    }
                    // What an unlogged carrier move would have made is not known, so it counts as one birth.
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

    /// Places the births that the link with this `number` owes for one carrier's move.
    fn carry(&mut self, index: usize, program: &Compiled, number: usize, moved: CarrierMove) {
        let link = &program.links[number];
        let Action::Carry { emitter, follow, limit, head_start } = link.action else { return };
        let random = IdSequence::of_children(moved.id, number);
        let clock = |age: f32| {
            if age > 0.0 { ((f64::from(age) + f64::from(head_start)) * TICKS_PER_SECOND) as Ticks } else { 0 }
        };
        let window = clock(moved.from_age)..clock(moved.to_age);
        if window.is_empty() || !random.passes(link.probability) {
            return;
        }

        let seconds = moved.to_age - moved.from_age;
        // A wrap to the other side of a box is no part of the carrier's displacement.
        let (way, sizes) = (moved.to - moved.from, program.pools[link.pool].wrap);
        let way = Vec3::select(sizes.cmpgt(Vec3::ZERO), way - (way / sizes).map(libm::roundf) * sizes, way);
        let velocity = if follow || seconds <= 0.0 { Vec3::ZERO } else { clamped(way / seconds) };
        let end = moved.to + velocity * moved.time_left;
        let trajectory = Trajectory { end, velocity, seconds: seconds + moved.time_left };
        let lead = if moved.from_age > 0.0 { 0 } else { to_ticks(head_start) };
        let parts = lead.div_ceil(program.substep_limits.longest) + 1;
        let halvings = parts.min(MAX_SUBSTEPS.into()).next_power_of_two().ilog2() as u8;

        for (schedule, branch) in program.carried[emitter].iter().zip(0..) {
            let (instance, ids) = (&self.slots[index].instance, random.branch(branch));
            let (values, pool) = (&instance.rig.values, &program.pools[usize::from(schedule.pool)]);
            let life = if pool.expiry == Expiry::Die { pool.life_limits.max } else { f32::INFINITY };
            let factor = f64::from(instance.controls.rate);
            let at_rate = |rate: f32| runs_at_rate(f64::from(rate) * factor, schedule, &window, life, limit);
            let runs = match schedule.rule {
                Rule::Steady(rate) => at_rate(rate),
                Rule::Rate { rate, scale } => at_rate(rate.now(values) * scale.given(values)),
                Rule::Burst(repeats) => {
                    let births = repeats.births(&window, ids, instance.controls.bursts);
                    let Some((count, instants, firing)) = births else { continue };
                    let last = firing.wrapping_mul(repeats.largest().max(count)).wrapping_add(count - 1);
                    [Some(CarriedRun { count, instants, last }), None]
                }
                Rule::Distance { .. } | Rule::TriggeredBurst | Rule::KeptCount { .. } => continue,
            };
            for CarriedRun { count, mut instants, last } in runs.into_iter().flatten() {
                instants.last += moved.time_left;
                let (carrier, last) = (moved.id, last as u32);
                let cause = Cause::Carried(Carried { instants, trajectory, carrier, ids, last, halvings });
                let kept = self.slots[index].instance.cut_to_capacity(schedule.pool, count, program);
                self.place_or_drop(index, Request::new(cause, schedule.emitter, schedule.pool, kept));
            }
        }
    }
}

fn log_of<'a>(link: &Link, logs: &'a Logs) -> &'a Log<Record> {
    if link.trigger == Trigger::Birth { &logs.births } else { &logs.deaths }
}

/// Whether the link with this `number` would move a particle that an earlier link has moved.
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

/// Births in a row on one carrier.
struct CarriedRun {
    count: u64,
    instants: Instants,
    /// The number of the last birth, among all of its schedule's.
    last: u64,
}

/// The births of a rate in `window`, if no more than `limit` that live for `life` seconds may be alive.
///
/// Birth n, from 0, is due at (n + 1) ÷ rate. The limit lets `limit` pass and then skips until the
/// first of them has died, again and again, so the last such period holds at most two runs.
fn runs_at_rate(
    rate: f64,
    schedule: &Schedule,
    window: &Range<Ticks>,
    life: f32,
    limit: u32,
) -> [Option<CarriedRun>; 2] {
    let timeline = schedule.timeline;
    let due_by = |moment: Ticks| {
        (to_precise_seconds(moment.min(timeline.end()).saturating_sub(timeline.delay)) * rate) as u64
    };
    let (first, end) = (due_by(window.start), due_by(window.end));
    // The margin keeps rounding from adding a whole birth to a life that is a multiple of the interval.
    let period = (libm::ceil(f64::from(life) * rate * (1.0 - 1e-6)) as u64).max(1);
    let run = |due: Range<u64>, last: u64| {
        let since = to_precise_seconds(window.end.saturating_sub(timeline.delay)) - due.end as f64 / rate;
        let instants = Instants { last: since.max(0.0) as f32, interval: (1.0 / rate) as f32, together: 1 };
        (!due.is_empty()).then(|| CarriedRun { count: due.end - due.start, instants, last })
    };
    let limit = u64::from(limit);
    if first >= end || period <= limit {
        return [run(first..end, end.wrapping_sub(1)), None];
    }
    let latest = (end - 1) / period;
    [latest.checked_sub(1), Some(latest)].map(|number| {
        let start = number? * period;
        let due = first.max(start)..end.min(start.saturating_add(limit));
        run(due.clone(), (number? * limit + (due.end - start)).wrapping_sub(1))
    })
}
