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
    Agenda, Carried, Cause, Event, EventKind, Instance, InstanceTable, Job, MOST_CARGOES, Origin, Pages,
    Quota, Request, RowSet, SlabRef, Worker, take_followers_along,
};
use crate::base::{
    GOLDEN, IdSequence, MAX_LINK_HOPS, MAX_STATE, MAX_SUBSTEPS, MIN_SECONDS, Pass, Pose, TICKS_PER_SECOND,
    Ticks, clamped, length, to_precise_seconds, to_seconds, to_ticks, unit,
};
use crate::compile::{BIRTH_WORK, Change, Compiled, Delivery, Instants, Rule, Schedule, tells_host};
use crate::effect::{Action, Expiry, Link, Trigger};
use crate::ops::{Context, Trajectory};
use crate::storage::{CarrierMove, Hit, Log, Logs, Record};

/// Births a second. It stands in for the peak of a carried rate that has none.
const FINEST_RATE: f32 = 4096.0;

/// A part of the link pass. All instances go through one before any starts the next, so that births come in batches.
#[derive(Clone, Copy)]
pub(crate) enum Stage {
    /// Moves the followers, and retries the births that found no room.
    Begin,
    /// Runs the spawn commands that are waiting.
    Births,
    /// Follows the records of the hop with this number.
    Hop(u32),
    /// Retries the births of families, whose particles on their way from one pool to another had to arrive first.
    Families,
    /// Fills the gaps in pools that are kept full or have a kept count.
    TopUp,
}

/// Has `all` take each instance through each stage, and say whether any had something to do in it.
pub(crate) fn follow_links(mut all: impl FnMut(Stage) -> bool) {
    for stage in [Stage::Begin, Stage::Families, Stage::TopUp] {
        if !all(stage) {
            continue;
        }
        all(Stage::Births);
        // The hop after the limit only counts what is lost.
        for hop in 0..=MAX_LINK_HOPS + 1 {
            if !all(Stage::Hop(hop)) {
                break;
            }
            all(Stage::Births);
        }
    }
}

impl InstanceTable {
    /// The rows that have births to retry, records to follow, or gaps that they may have to fill.
    #[inline]
    pub fn linking(&self) -> RowSet {
        let (program, Agenda { late, crowded, .. }) = (self.program.compiled(), &self.agenda);
        if program.late_pools.is_empty() {
            return *crowded;
        }
        late.filter(|row| {
            let instance = &self.rows[row];
            let needs_work = |&index: &usize| {
                let (pool, kept) = (&program.pools[index], instance.pools[index].kept_count);
                instance.slabs_of(index).iter().any(|at| {
                    let slab = at.get(&self.pages);
                    u32::from(slab.live) < if pool.filler.is_some() { slab.capacity.into() } else { kept }
                        || self.pages[at.page as usize].logs.has_records(at.slab.into())
                })
            };
            // Looking for gaps counts as work, which matters only to a further sub-step.
            crowded.contains(row)
                || program.late_pools.iter().any(needs_work)
                || (program.tops_up && (!instance.filled || instance.goes_on()))
        })
    }
}

/// The link pass of one table.
pub(crate) struct Linker<'a, 'memory> {
    worker: &'a mut Worker<'memory>,
    program: &'a Compiled,
    rows: &'a mut [Instance],
    pages: &'a mut Pages,
    agenda: &'a Agenda,
    context: &'a Context<'a>,
    quota: &'a mut Quota,
    /// `None` in a job, whose programs have no links that tell the host anything.
    events: Option<&'a mut Vec<Event>>,
}

impl<'a, 'memory> Linker<'a, 'memory> {
    #[inline]
    pub fn new(
        InstanceTable { program, rows, pages, agenda, .. }: &'a mut InstanceTable,
        worker: &'a mut Worker<'memory>,
        context: &'a Context<'a>,
        quota: &'a mut Quota,
        events: Option<&'a mut Vec<Event>>,
    ) -> Self {
        Self { worker, program: program.compiled(), rows, pages, agenda, context, quota, events }
    }

    /// Takes a row through a stage, and returns whether that has left anything for the next.
    pub fn run(&mut self, row: usize, stage: Stage) -> bool {
        let any = match stage {
            Stage::Begin => {
                self.count_room(row);
                take_followers_along(&self.rows[row], self.program, self.pages);
                self.waiting(row, false).for_each(|request| self.place_or_drop(row, request, None));
                true
            }
            Stage::Births => {
                self.run_commands(row);
                false
            }
            Stage::Hop(hop) => self.next_hop(row).then(|| self.follow_links(row, hop)).is_some(),
            Stage::Families => {
                let mut requests = self.waiting(row, true).peekable();
                let any = requests.peek().is_some();
                if any {
                    self.count_room(row);
                    requests.for_each(|request| self.place_or_drop(row, request, None));
                }
                any
            }
            Stage::TopUp => self.top_up(row),
        };
        if any {
            self.context.stopwatch.charge(Pass::Links, || self.rows[row].timing(self.pages));
        }
        any
    }

    /// A row's births that found no room, either in pools that have a family or in the others.
    fn waiting(&self, row: usize, of_families: bool) -> impl Iterator<Item = Request> + use<'a> {
        let (Agenda { waiting, crowded, .. }, pools) = (self.agenda, &self.program.pools);
        let from =
            if crowded.contains(row) { &waiting[self.rows[row].first_waiting as usize..] } else { &[] };
        let own =
            from.iter().map_while(move |&(owner, request)| (usize::from(owner) == row).then_some(request));
        own.filter(move |request| pools[usize::from(request.pool)].family.is_some() == of_families)
    }

    fn count_room(&mut self, row: usize) {
        let instance = &mut self.rows[row];
        instance.pools.iter_mut().for_each(|pool| pool.reopen());
        for at in &instance.slabs {
            let slab = at.get_mut(self.pages);
            slab.room = slab.capacity - slab.live;
        }
    }

    /// Gives `request` its lanes, and returns the number of births that did not fit.
    fn place(&mut self, row: usize, mut request: Request, parent: Option<&Parent>) -> u32 {
        let program = self.program;
        request.ration(program, &self.rows[row], self.pages, self.quota);
        let (wanted, adds) = (request.wanted, request.adds_particles(program));
        let halvings = if let Cause::Carried(carried) = request.cause { carried.halvings } else { 0 };
        let work = BIRTH_WORK + (program.particle_work[usize::from(request.pool)] << halvings);
        while let Some(page) = request.place_next(&mut self.rows[row], self.pages) {
            let is_laden = parent.is_some_and(|parent| {
                !program.routes[parent.link].deliveries.is_empty() && self.hand_down(parent, page)
            });
            let page = &mut *self.pages[page];
            if is_laden || page.commands.len() == page.commands.capacity() {
                self.worker.run_commands(page, Job { program, rows: self.rows, context: self.context });
            }
        }
        let spent = &mut self.rows[row].late_work;
        *spent = spent.saturating_add(BIRTH_WORK + work * u64::from(wanted - request.wanted));
        self.quota.taken += u64::from(if adds { wanted - request.wanted } else { 0 });
        request.wanted
    }

    /// Gives the last command of a page its imports, and returns whether the page has room for no more.
    #[inline(never)]
    fn hand_down(&mut self, parent: &Parent, page: usize) -> bool {
        let deliveries = &self.program.routes[parent.link].deliveries;
        let number = self.pages[page].cargo.len() / deliveries.len();
        for delivery in deliveries {
            let cargo = self.cargo(parent);
            let value = match *delivery {
                Delivery::Constant(number) => number,
                Delivery::Position(axis) => clamped(parent.position)[axis],
                Delivery::Velocity(axis) => clamped(parent.velocity)[axis],
                Delivery::Normal(first, axis) => {
                    parent.crossing.direction(Vec3::from_slice(&cargo[first..]))[axis]
                }
                Delivery::Cargo(place) => cargo[place],
            };
            self.pages[page].cargo.push(value);
        }
        self.pages[page].commands.last_mut().into_iter().for_each(|command| command.cargo = number as u16);
        number + 1 == MOST_CARGOES
    }

    fn cargo(&self, &Parent { link, at, slot, .. }: &Parent) -> &[f32] {
        let (link, logs) = (&self.program.links[link], &self.pages[at.page as usize].logs);
        if let Action::Carry { .. } = link.action {
            logs.carrier_moves.cargo(at.slab.into(), slot)
        } else {
            log_of(link, logs).cargo(at.slab.into(), slot)
        }
    }

    /// A particle of the slab `at`, as the pool that a `link` feeds sees it.
    #[inline(always)]
    fn parent(
        &self,
        row: usize,
        link: usize,
        (at, slot): (SlabRef, u16),
        [position, velocity]: [Vec3; 2],
    ) -> Parent {
        let frames = self.program.routes[link].crosses_to.map(|to| {
            [self.program.links[link].pool, to].map(|pool| self.rows[row].frame_of(&self.program.pools[pool]))
        });
        let crossing = Crossing(frames);
        Parent {
            link,
            at,
            slot,
            position: crossing.point(position),
            velocity: crossing.vector(velocity),
            crossing,
        }
    }

    /// Whether the `if` of the link with this `number` holds for a particle of the slab `at`.
    #[inline(always)]
    fn holds(&self, number: usize, at: SlabRef, slot: u16) -> bool {
        let parent = || Parent { link: number, at, slot, ..Parent::default() };
        self.program.routes[number].condition.is_none_or(|place| self.cargo(&parent())[place] > 0.0)
    }

    fn fires(&self, number: usize, at: SlabRef, record: &Record) -> bool {
        let link = &self.program.links[number];
        let applies = match link.trigger {
            Trigger::Birth | Trigger::Death => true,
            Trigger::TimeOut => !record.collided,
            Trigger::Collision => record.collided,
        };
        applies && record.children(number).passes(link.probability) && self.holds(number, at, record.slot)
    }

    /// Whether the link with this `number` would move a particle that an earlier link has moved.
    fn is_taken(&self, number: usize, at: SlabRef, record: &Record) -> bool {
        let (links, pools) = (&self.program.links, &self.program.pools);
        let moves = |number: usize| matches!(links[number].action, Action::Move { .. });
        let mut earlier = pools[links[number].pool].watchers.iter().take_while(|&&other| other < number);
        moves(number) && earlier.any(|&other| moves(other) && self.fires(other, at, record))
    }

    fn place_or_drop(&mut self, row: usize, request: Request, parent: Option<&Parent>) {
        let dropped = self.place(row, request, parent);
        if dropped > 0 {
            self.rows[row].leave_out(request.pool, dropped.into(), false, self.program);
        }
    }

    /// Runs the commands of a row's pages, which have those of other rows too.
    fn run_commands(&mut self, row: usize) {
        let job = Job { program: self.program, rows: self.rows, context: self.context };
        for at in &self.rows[row].slabs {
            let page = &mut *self.pages[at.page as usize];
            if !page.commands.is_empty() {
                self.worker.run_commands(page, job);
            }
        }
    }

    /// Fixes the records of a row's next hop, and returns whether there are any.
    fn next_hop(&mut self, row: usize) -> bool {
        let mut any = false;
        for at in &self.rows[row].slabs {
            let slab = at.get_mut(self.pages);
            slab.room += core::mem::take(&mut slab.returned);
            any |= self.pages[at.page as usize].logs.next_hop(at.slab.into());
        }
        any
    }

    /// Fills the gaps in pools that are kept full or have a kept count: all of a full one at first, and later
    /// the lanes whose replacements died at once. Returns whether it placed any births.
    fn top_up(&mut self, row: usize) -> bool {
        let (program, instance) = (self.program, &mut self.rows[row]);
        if !instance.is_emitting() || !program.tops_up {
            return false;
        }
        let (step, first_fill) = (to_seconds(instance.step), !core::mem::replace(&mut instance.filled, true));
        self.count_room(row);
        let mut any = false;
        for (number, pool) in program.pools.iter().enumerate() {
            let instance = &self.rows[row];
            let missing = |full: u32| full.saturating_sub(instance.live_in(&[number], self.pages));
            let (emitter, wanted, staggered) = match (pool.filler, pool.replacer) {
                (Some(emitter), _) if instance.is_ready(program.emitters[emitter].waits_for) => {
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
            any |= self.place(row, request, None) < wanted;
        }
        any
    }

    fn follow_links(&mut self, row: usize, hop: u32) {
        let program = self.program;
        for (number, link) in program.links.iter().enumerate() {
            for slab in self.rows[row].pools[link.pool].slabs.clone() {
                let at = self.rows[row].slabs[slab as usize];
                let (page, slab) = (at.page as usize, usize::from(at.slab));
                if let Action::Carry { .. } = link.action {
                    let log = &self.pages[page].logs.carrier_moves;
                    let (count, missed) = (log.hop(slab).len(), log.missed(slab));
                    let served = if hop < MAX_LINK_HOPS { count } else { 0 };
                    for entry in 0..served {
                        let moved = self.pages[page].logs.carrier_moves.hop(slab)[entry];
                        if self.holds(number, at, moved.slot) {
                            self.carry(row, number, at, moved);
                        }
                    }
                    // What an unlogged carrier move would have made is not known, so it counts as one birth.
                    self.rows[row].count_dropped(u64::from(missed) + (count - served) as u64);
                    continue;
                }
                for record in 0..log_of(link, &self.pages[page].logs).hop(slab).len() {
                    let record = log_of(link, &self.pages[page].logs).hop(slab)[record];
                    if self.fires(number, at, &record) && !self.is_taken(number, at, &record) {
                        self.act(row, number, (at, record), hop);
                    }
                }
                let missed = log_of(link, &self.pages[page].logs).missed(slab);
                let instance = &mut self.rows[row];
                instance.count_dropped(u64::from(missed) * u64::from(program.routes[number].births));
                if tells_host(link) {
                    instance.outbox.missed = instance.outbox.missed.saturating_add(missed.into());
                }
            }
        }
        for (pool, _) in program.pools.iter().enumerate().filter(|(_, pool)| pool.logs.hits) {
            self.report_hits(row, pool);
        }
    }

    fn act(&mut self, row: usize, number: usize, (at, mut record): (SlabRef, Record), hop: u32) {
        let (program, link, route) =
            (self.program, &self.program.links[number], &self.program.routes[number]);
        let parent = self.parent(row, number, (at, record.slot), [record.position, record.velocity]);
        let count = route.count.map_or(route.births, |place| libm::rintf(self.cargo(&parent)[place]) as u32);
        (record.position, record.velocity) = (parent.position, parent.velocity);
        let instance = &mut self.rows[row];
        let request = match link.action {
            Action::Emit { emitter, .. } if hop < MAX_LINK_HOPS => {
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
            Action::Notify { .. } | Action::Report => return self.report(row, number, record),
            _ => return instance.count_dropped(count.into()),
        };
        self.place_or_drop(row, request, Some(&parent));
    }

    fn report(&mut self, row: usize, number: usize, record: Record) {
        let (program, link, Some(events)) = (self.program, &self.program.links[number], &mut self.events)
        else {
            return;
        };
        let instance = &mut self.rows[row];
        let (pool, particle, collided) = (link.pool, record.id, record.collided);
        let frame = program.basis.frame_in_world(instance.frame_of(&program.pools[pool]));
        let velocity = frame.world_vector(clamped(record.velocity));
        let kind = match (&link.action, link.trigger) {
            (&Action::Notify { signal }, _) => EventKind::Signal { signal },
            (_, Trigger::Birth) => EventKind::Birth { pool, particle, velocity },
            _ => EventKind::Death { pool, particle, velocity, collided },
        };
        let time_left = program.pools[pool].takes_moves.then_some(record.time_left);
        let origin = Origin::Link { link: number, particle, time_left };
        instance.send(events, origin, frame.world_point(record.position), kind);
    }

    fn report_hits(&mut self, row: usize, pool: usize) {
        let (program, Some(events)) = (self.program, &mut self.events) else { return };
        let instance = &mut self.rows[row];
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
                    instance.send(events, Origin::Hit { pool, particle }, point, kind);
                }
            }
            instance.outbox.missed = instance.outbox.missed.saturating_add(log.missed(at.slab.into()).into());
        }
    }

    /// Places the births that the link with this `number` owes for one carrier's move.
    fn carry(&mut self, row: usize, number: usize, at: SlabRef, moved: CarrierMove) {
        let (program, link) = (self.program, &self.program.links[number]);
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
        let parent = self.parent(
            row,
            number,
            (at, moved.slot),
            [moved.to, if seconds > 0.0 { clamped(way / seconds) } else { Vec3::ZERO }],
        );
        let velocity = if follow { Vec3::ZERO } else { parent.velocity };
        let end = parent.position + velocity * moved.time_left;
        let trajectory = Trajectory { end, velocity, seconds: seconds + moved.time_left };
        let lead = if moved.from_age > 0.0 { 0 } else { to_ticks(head_start) };
        let parts = lead.div_ceil(program.substep_limits.longest) + 1;
        let halvings = parts.min(MAX_SUBSTEPS.into()).next_power_of_two().ilog2() as u8;

        for (schedule, branch) in program.carried[emitter].iter().zip(0..) {
            let (instance, ids) = (&self.rows[row], random.branch(branch));
            let (scenery, pool) = (self.context.scenery, &program.pools[usize::from(schedule.pool)]);
            let amount = |amount, id| instance.amount(amount, program, scenery, id);
            let life = if pool.expiry == Expiry::Die { pool.life_limits.max } else { f32::INFINITY };
            let factor = f64::from(instance.controls.rate);
            let at_rate = |rate: f32| runs_at_rate(f64::from(rate) * factor, schedule, &window, life, limit);
            let runs = match schedule.rule {
                Rule::Steady(rate) => at_rate(rate),
                Rule::Rate { rate, scale } => {
                    let now = amount(rate, ids.id()).max(0.0) * amount(scale, ids.id());
                    let is_steady = [rate, scale].map(|it| program.amounts.change(it)) == [Change::Never; 2];
                    if is_steady || now * instance.controls.rate * life > limit as f32 && limit < u32::MAX {
                        at_rate(now)
                    } else {
                        let most = |it| {
                            program.amounts.range(it, MAX_STATE, &|index| program.animation.range(index)).max
                        };
                        let peak = (most(rate) * most(scale)).min(FINEST_RATE).max(now);
                        runs_at_rate(f64::from(peak) * factor, schedule, &window, life, u32::MAX)
                            .map(|run| run?.thinned(now / peak))
                    }
                }
                Rule::Burst(repeats) => {
                    let births = repeats
                        .births(&window, ids, instance.controls.bursts, |id| amount(repeats.count, id));
                    let Some((count, instants, firing)) = births else { continue };
                    let largest = program
                        .amounts
                        .range(repeats.count, MAX_STATE, &|index| program.animation.range(index))
                        .max;
                    let last =
                        firing.wrapping_mul((libm::ceilf(largest) as u64).max(count)).wrapping_add(count - 1);
                    [Some(CarriedRun { count, instants, last }), None]
                }
                Rule::Distance { .. } | Rule::TriggeredBurst | Rule::KeptCount { .. } | Rule::Counter => {
                    continue;
                }
            };
            for CarriedRun { count, mut instants, last } in runs.into_iter().flatten() {
                instants.last += moved.time_left;
                let (carrier, last) = (moved.id, last as u32);
                let cause = Cause::Carried(Carried { instants, trajectory, carrier, ids, last, halvings });
                let kept = self.rows[row].cut_to_capacity(schedule.pool, count, program);
                self.place_or_drop(
                    row,
                    Request::new(cause, schedule.emitter, schedule.pool, kept),
                    Some(&parent),
                );
            }
        }
    }
}

/// The particle that a link acts on. Its position and velocity are in the space of the pool that the link feeds.
#[derive(Default)]
struct Parent {
    link: usize,
    at: SlabRef,
    /// Where its log has its cargo.
    slot: u16,
    position: Vec3,
    velocity: Vec3,
    crossing: Crossing,
}

/// The frames of the two spaces that a link leads between, if they differ.
#[derive(Clone, Copy, Default)]
struct Crossing(Option<[Pose; 2]>);

impl Crossing {
    #[inline]
    fn point(&self, point: Vec3) -> Vec3 {
        self.0.as_ref().map_or(point, |[from, to]| {
            clamped(to.local_vector(clamped(from.world_point(clamped(point)) - to.origin)))
        })
    }

    #[inline]
    fn vector(&self, vector: Vec3) -> Vec3 {
        self.0.as_ref().map_or(vector, |[from, to]| {
            clamped(to.local_vector(clamped(from.world_vector(clamped(vector)))))
        })
    }

    /// A unit vector, or 0.
    fn direction(&self, direction: Vec3) -> Vec3 {
        let turned = clamped(self.vector(direction));
        if turned == Vec3::ZERO {
            turned
        } else {
            clamped(turned / length(turned)).clamp(Vec3::NEG_ONE, Vec3::ONE)
        }
    }
}

fn log_of<'a>(link: &Link, logs: &'a Logs) -> &'a Log<Record> {
    if link.trigger == Trigger::Birth { &logs.births } else { &logs.deaths }
}

/// Births in a row on one carrier.
struct CarriedRun {
    count: u64,
    instants: Instants,
    /// The number of the last birth, among all of its schedule's.
    last: u64,
}

impl CarriedRun {
    /// A `share` of its births. A carrier cannot add up a rate that varies, so it keeps a share of those of a steady peak.
    fn thinned(self, share: f32) -> Option<Self> {
        // Multiples of the golden ratio spread the rounding evenly over the steps.
        let rounding = unit((self.last as u32).wrapping_mul(GOLDEN));
        let count = (self.count as f64 * f64::from(share) + f64::from(rounding)) as u64;
        let interval = self.instants.interval * (self.count as f32 / count as f32);
        (count > 0).then_some(Self { count, instants: Instants { interval, ..self.instants }, ..self })
    }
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
