//! The state of one playing effect, apart from its particles.

use alloc::{boxed::Box, vec::Vec};
use core::mem::take;
use core::num::NonZero;
use core::ops::Range;

use glam::{Vec3, Vec4};

use super::{
    Controls, Deformed, Event, EventKind, Offloaded, Origin, Outbox, Pages, Player, Rig, RigStep, Sender,
    SlabRef, Swing, each_offloaded,
};
use crate::base::{
    Backend, Cut, Handle, IdSequence, Interval, LONGEST_STEP, MAX_LINGER_SECONDS, MAX_MAGNITUDE, PageTiming,
    Path, Pose, SubstepLimits, Substeps, TICKS_PER_SECOND, Ticks, WorldError, clamped, length, snap,
    step_ticks, to_seconds,
};
use crate::compile::{Compiled, CompiledPool, ListSizes, Progress};
use crate::effect::Space;
use crate::storage::{MemoryTracker, copy_fields, copy_list};

/// How often a sleeping instance whose emission should have ended is checked again.
const SHORTEST_SLEEP: Ticks = TICKS_PER_SECOND as Ticks;

/// How far an instance is through its life. The host can send it back to any earlier state.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum LifeCycle {
    /// The instance's emitters run.
    Playing,
    /// The instance has been stopped, and its particles are living out their lives.
    #[default]
    Stopping,
    /// The emitters have run out and the particles have died, and the host has been told so.
    Spent,
    /// The instance has been stopped and its particles have died, and the host has been told so.
    Stopped,
}

impl LifeCycle {
    pub fn new(is_emitting: bool, is_finished: bool) -> Self {
        [[Self::Stopping, Self::Stopped], [Self::Playing, Self::Spent]][usize::from(is_emitting)]
            [usize::from(is_finished)]
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Visibility {
    #[default]
    Seen,
    /// The host has reported the instance unseen.
    Unseen,
    /// The instance is unseen, and its controls let it skip steps.
    Asleep,
}

/// Whether an instance has a previous position to move from.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Placement {
    /// The instance has not been through a step since its timeline started.
    #[default]
    New,
    /// The instance's latest step is its first. It was not there when the host's scenery began to move.
    Arrived,
    Settled,
    /// The host has given the instance a new target since its last step.
    Moved,
}

/// Whether an instance's draw columns can be shown.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum DrawState {
    /// The last sub-step has not filled the draw columns.
    #[default]
    Missing,
    /// The host has changed something that the draw columns depend on since they were filled.
    Outdated,
    Current,
}

/// One playing effect. The fields that every step reads come first, so that they take few cache lines.
#[derive(Default)]
#[repr(C, align(64))]
pub(crate) struct Instance {
    /// The instance's seconds for each second of the world.
    pub time_scale: f32,
    pub visibility: Visibility,
    pub life_cycle: LifeCycle,
    pub placement: Placement,
    pub draw_state: DrawState,
    /// The two parts of the instance's handle.
    pub index: u32,
    pub generation: u32,
    /// The instance's own time that it has slept through and has yet to simulate.
    pub sleep_debt: Ticks,
    /// The `sleep_debt` at which a sleeping instance catches up.
    pub wake_after: Ticks,
    /// Time since the instance was spawned, at the end of the present sub-step.
    pub clock: Ticks,
    /// The clock when the timeline last started.
    pub started_at: Ticks,
    /// The length of the present sub-step.
    pub step: Ticks,
    pub substeps: Substeps,
    /// Time to simulate before the instance is drawn again: a prewarm, a seek, or time slept through.
    pub prewarm: Substeps,
    /// The time into the timeline at which the instance stops by itself, or ends if it has been stopped.
    pub stops_at: Option<NonZero<Ticks>>,
    /// Prewarm steps that this frame may still take.
    pub prewarm_allowance: u32,
    /// The factor on emission rates, from the controls and the level of detail.
    pub rate: f32,
    /// The share of emission that the level of detail leaves, from 0 to 1.
    pub detail: f32,
    /// The number of pools that have a [`Runner`](super::Runner).
    pub offloaded_pools: u16,
    /// Whether the controls have a level of detail. This and `styled` save a step from reading the controls.
    pub has_lod: bool,
    /// Whether the controls change the size or the tint.
    pub styled: bool,
    /// Whether a clip is running in this sub-step, or has left an emitter on.
    pub busy: bool,
    pub is_prewarm_step: bool,
    /// Whether the pools that are kept full have had their first fill.
    pub filled: bool,
    /// Whether the instance is removed once it has finished.
    pub frees_itself: bool,
    /// The host's calls that wait until the instance has caught up.
    pub calls: Option<Calls>,
    /// For each emitter, the births that the host has asked for since the last step. Empty if there are none.
    pub pending: Vec<u32>,
    /// The slabs of all pools, sorted by pool.
    pub slabs: Vec<SlabRef>,
    /// The progress of each schedule.
    pub progress: Vec<Progress>,
    pub pools: Vec<PoolState>,
    /// A copy of [`Controls::speed`], kept beside the path, which births also read.
    pub launch_speed: f32,
    pub path: Path,
    pub controls: Controls,
    /// The host's latest transform.
    pub target: Pose,
    /// The world's origin if the effect is pinned, or else the starting position, after the host's shifts.
    pub origin: [f64; 3],
    pub dropped: u64,
    /// The number of restarts that have not reset the random draws.
    pub restart_count: u32,
    /// The number of seeks and swaps that have set the clock back. It keeps their events' ids apart.
    pub rewinds: u32,
    pub seed: u64,
    /// The time that becomes `prewarm` when the present prewarm is over.
    pub queued: Substeps,
    pub outbox: Outbox,
    /// The work of linked births since [`Work::note`](super::Work::note) last counted it, and what that has noted.
    pub late_work: u64,
    pub planned_work: u64,
    /// Where the instance's entries start in the lists of its table's [`Agenda`](super::Agenda), if it has any.
    pub first_waiting: u32,
    pub first_notice: u32,
    pub rig: Rig,
    pub host_ranges: HostRanges,
    pub deformed: Deformed,
}

/// The room that the host has asked for in one pool.
#[derive(Clone, Copy, Default)]
pub(crate) struct RequestedRoom {
    pub capacity: u32,
    /// Whether `capacity` was given at the spawn, in place of the default. If not, it is only a minimum.
    pub is_exact: bool,
}

impl RequestedRoom {
    pub fn or(self, default: u32) -> u32 {
        if self.is_exact { self.capacity } else { self.capacity.max(default) }
    }
}

#[derive(Clone, Default)]
pub(crate) struct PoolState {
    pub ids: IdSequence,
    /// The serial number of the next birth. It wraps.
    pub serial: u32,
    /// The sum of the capacities of the pool's slabs.
    pub capacity: u32,
    pub requested: RequestedRoom,
    /// Indices into the instance's slabs.
    pub slabs: Range<u32>,
    /// The slabs before this one have no room.
    pub first_open: u32,
    /// Scratch for making room: births that the host and live particles will still cause here.
    pub owed: u32,
    /// The number of particles that the pool's kept count asks for.
    pub kept_count: u32,
    /// Whether deaths go unreplaced, as the kept count's timeline is over or the fill is at lower detail.
    pub lapsed: bool,
    /// How many of the hit reports that all beats so far allow have been made or have lapsed.
    pub hits: u64,
    /// The part of the pool that a host's runner holds.
    pub offloaded: Option<Box<Offloaded>>,
}

impl PoolState {
    /// A pool with no slabs yet. `first_slab` is the index that its first will have.
    pub fn new(ids: IdSequence, first_slab: u32) -> Self {
        Self { ids, slabs: first_slab..first_slab, first_open: first_slab, ..Self::default() }
    }

    pub fn reopen(&mut self) {
        self.first_open = self.slabs.start;
    }
}

impl Instance {
    /// Copies `other` into this instance's memory, all but the list of slabs.
    #[inline(always)]
    pub fn copy_from(&mut self, other: &Self) {
        copy_fields!(self, other;
            lists: progress, pools, pending;
            nested: rig, host_ranges, deformed;
            plain: time_scale, visibility, life_cycle, placement, draw_state, index, generation, sleep_debt, wake_after,
                clock, started_at, step, substeps, prewarm, stops_at, prewarm_allowance, rate, detail, offloaded_pools,
                has_lod, styled, busy, is_prewarm_step, filled, frees_itself, calls, launch_speed, path, controls, target,
                origin, dropped, restart_count, rewinds, seed, queued, outbox, late_work, planned_work, first_waiting,
                first_notice;
            kept: slabs;
        );
    }

    #[inline]
    pub fn handle(&self) -> Handle {
        Handle { index: self.index, generation: self.generation }
    }

    #[inline]
    pub fn is_emitting(&self) -> bool {
        matches!(self.life_cycle, LifeCycle::Playing | LifeCycle::Spent)
    }

    #[inline]
    pub fn is_finished(&self) -> bool {
        matches!(self.life_cycle, LifeCycle::Spent | LifeCycle::Stopped)
    }

    pub fn set_emitting(&mut self, is_emitting: bool) {
        self.life_cycle = LifeCycle::new(is_emitting, self.is_finished());
    }

    pub fn set_finished(&mut self, is_finished: bool) {
        self.life_cycle = LifeCycle::new(self.is_emitting(), is_finished);
    }

    #[inline]
    pub fn is_asleep(&self) -> bool {
        self.visibility == Visibility::Asleep
    }

    /// Notes that the host has changed something that the draw columns depend on.
    pub fn outdate(&mut self) {
        if self.draw_state == DrawState::Current {
            self.draw_state = DrawState::Outdated;
        }
    }

    /// Ends emission if the closing clip is over.
    pub fn end_after_closing(&mut self) {
        if self.rig.player.closing && !self.rig.player.running {
            self.set_emitting(false);
        }
    }

    /// Time since the timeline started.
    #[inline]
    pub fn elapsed(&self) -> Ticks {
        self.clock - self.started_at
    }

    #[inline]
    pub fn slabs_of(&self, pool: usize) -> &[SlabRef] {
        let slabs = &self.pools[pool].slabs;
        &self.slabs[slabs.start as usize..slabs.end as usize]
    }

    /// The path of a node in this sub-step, or of the instance itself for `None`.
    #[inline(always)]
    pub fn path_of(&self, node: Option<usize>) -> &Path {
        node.map_or(&self.path, |node| &self.rig.nodes.joints[node].path)
    }

    /// Where a node is drawn. For `None`, where the host has last put the instance.
    #[inline]
    pub fn pose_of(&self, node: Option<usize>) -> Pose {
        node.map_or(self.target, |node| self.rig.nodes.joints[node].path.to)
    }

    /// The transform from a pool's space to the world.
    #[inline]
    pub fn frame_of(&self, pool: &CompiledPool) -> Pose {
        let pool = &pool.code.inputs;
        match pool.space {
            Space::World => Pose::default(),
            Space::Local => self.pose_of(pool.node),
            Space::Following => Pose { origin: self.pose_of(pool.node).origin, ..Pose::default() },
        }
    }

    /// Whether the host has bound the node that an emitter waits for. True if it waits for none.
    #[inline]
    pub fn is_ready(&self, waits_for: Option<usize>) -> bool {
        waits_for.is_none_or(|node| self.rig.nodes.joints[node].binding.is_some())
    }

    /// Whether deaths are replaced now, in a pool that is kept full or has a kept count.
    #[inline]
    pub fn replaces(&self, pool: usize) -> bool {
        self.is_emitting() && !self.pools[pool].lapsed
    }

    #[inline]
    pub fn live_in(&self, pools: &[usize], pages: &Pages) -> u32 {
        let in_pool =
            |&pool: &usize| self.slabs_of(pool).iter().map(|at| u32::from(at.get(pages).live)).sum();
        pools.iter().map(in_pool).fold(0, u32::saturating_add)
    }

    /// The number of lanes in `pools` that are live or promised.
    pub fn lanes_taken(&self, pools: &[usize], pages: &Pages) -> u32 {
        self.slabs_of_all(pools)
            .map(|at| u32::from(at.get(pages).capacity - at.get(pages).room))
            .fold(0, u32::saturating_add)
    }

    /// Removes the particles of some pools, in a sub-step that has not reached its jobs.
    pub fn empty(&self, pools: &[usize], pages: &mut Pages) {
        for at in self.slabs_of_all(pools) {
            let slab = at.get_mut(pages);
            slab.room += take(&mut slab.live);
        }
    }

    fn slabs_of_all(&self, pools: &[usize]) -> impl Iterator<Item = &SlabRef> {
        pools.iter().flat_map(|&pool| self.slabs_of(pool))
    }

    pub fn add_slab(&mut self, pool: usize, slab: SlabRef) {
        self.slabs.insert(self.pools[pool].slabs.end as usize, slab);
        self.pools[pool].slabs.end += 1;
        for later in &mut self.pools[pool + 1..] {
            later.slabs = later.slabs.start + 1..later.slabs.end + 1;
        }
    }

    /// Returns how many of `births` the whole pool can hold. The latest are kept, as they are still alive.
    #[inline]
    pub fn cut_to_capacity(&mut self, pool: u16, births: u64, program: &Compiled) -> u32 {
        let kept = births.min(self.pools[usize::from(pool)].capacity.into());
        if kept < births {
            self.leave_out(pool, births - kept, true, program);
        }
        kept as u32
    }

    /// Counts births as dropped, unless a long sub-step skips them harmlessly in a pool that the kernel has
    /// sized: they are `surplus` to the whole pool and so dead by its end, or dead before the next draw.
    #[cold]
    pub fn leave_out(&mut self, pool: u16, births: u64, surplus: bool, program: &Compiled) {
        let is_limited =
            program.pools[usize::from(pool)].is_capped || self.pools[usize::from(pool)].requested.is_exact;
        let is_forgotten =
            self.prewarm.remaining() + self.substeps.remaining() >= program.substep_limits.memory;
        if is_limited || self.step <= program.substep_limits.longest || !(surplus || is_forgotten) {
            self.count_dropped(births);
        }
    }

    pub fn count_dropped(&mut self, births: u64) {
        self.dropped = self.dropped.saturating_add(births);
    }

    pub fn offloaded(&self) -> impl Iterator<Item = &Offloaded> {
        self.pools.iter().filter_map(|pool| pool.offloaded.as_deref()).take(self.offloaded_pools.into())
    }

    /// The timing of the page that is charged for work on the whole instance.
    pub fn timing<'a>(&self, pages: &'a mut Pages) -> Option<&'a mut PageTiming> {
        self.slabs.first().map(|at| &mut pages[at.page as usize].timing)
    }

    /// The instance's own time that passes in `dt` of the world's.
    #[inline]
    pub fn own_time(&self, dt: Ticks) -> Ticks {
        if self.time_scale == 1.0 {
            dt
        } else {
            ((dt as f64 * f64::from(self.time_scale) + 0.5) as Ticks).min(LONGEST_STEP)
        }
    }

    /// Queues `time` to be simulated before the instance is drawn again, after any that is queued already.
    pub fn queue(&mut self, time: Substeps) {
        *if self.is_warming() { &mut self.queued } else { &mut self.prewarm } = time;
    }

    /// Sets out the sub-steps and the path for a step of `dt`.
    #[inline]
    pub fn begin_step(&mut self, dt: Ticks, prewarm_allowance: u32, program: &Compiled, camera: Vec3) {
        if program.event_room > 0 {
            self.outbox.room = program.event_room + self.outbox.extra;
        }
        if self.is_asleep() || self.sleep_debt > 0 {
            self.catch_up(program);
        }
        if self.has_lod {
            self.follow_camera(program, camera);
        }
        let own_dt = self.own_time(dt);
        self.late_work = 0;
        self.substeps = Substeps::of_step(own_dt, program.substep_limits);
        if self.placement == Placement::New && !program.settings.is_pinned {
            self.origin = self.target.origin.to_array().map(f64::from);
        }
        self.placement = match self.placement {
            Placement::New => Placement::Arrived,
            Placement::Arrived => Placement::Settled,
            later => later,
        };
        (self.prewarm_allowance, self.path.per_second) = (prewarm_allowance, 0.0);
        if dt > 0 && own_dt == 0 {
            // The camera and the bindings may move on meanwhile.
            self.rig.nodes.jumped = true;
        }
        if self.placement == Placement::Moved {
            if self.is_warming() || (dt > 0 && own_dt == 0) {
                // A prewarm happens where the instance is now, and a paused one leaves no wake.
                self.jump_to(self.target);
            } else if own_dt > 0 {
                (self.path, self.placement) =
                    (self.path.toward(self.target, to_seconds(own_dt)), Placement::Settled);
            }
        }
        if program.has_ribbons && own_dt > 0 {
            let usual = self.begin_swings(program, own_dt).min(program.substep_limits.usual);
            self.substeps = Substeps::of_step(own_dt, SubstepLimits { usual, ..program.substep_limits });
        }
    }

    #[inline]
    pub fn is_warming(&self) -> bool {
        self.prewarm.remaining() > 0
    }

    /// Whether this step has another sub-step. A prewarm that is spread out holds back the rest.
    #[inline]
    pub fn has_substep(&self) -> bool {
        if self.is_warming() { self.prewarm_allowance > 0 } else { self.substeps.remaining() > 0 }
    }

    /// Whether this step has more to do for the instance.
    #[inline]
    pub fn goes_on(&self) -> bool {
        self.has_substep() || self.calls.is_some()
    }

    /// Advances the clock by the next sub-step, and says whether there was one.
    #[inline]
    pub fn begin_substep(&mut self, draws: bool, program: &Compiled) -> bool {
        if !self.has_substep() {
            return false;
        }
        let cut = (program.is_animated || self.stops_at.is_some()).then(|| self.next_cut(program));
        self.is_prewarm_step = self.is_warming();
        self.step = if self.is_prewarm_step { self.take_warm_step(cut) } else { self.substeps.take(cut) };
        if self.clock.checked_add(self.step).is_none() {
            // After 800 years the clock is full, and the instance starts counting again.
            (self.clock, self.started_at) = (self.elapsed() / 2, 0);
        }
        self.clock += self.step;
        if self.path.is_moving() {
            self.path.ahead = to_seconds(self.substeps.remaining()) * self.path.per_second;
            if program.has_ribbons {
                self.follow_swing();
            }
        }
        self.draw_state =
            if draws && self.is_in_last_substep() { DrawState::Current } else { DrawState::Missing };
        true
    }

    /// Where the next sub-step has to end: at the end of a clip, where nodes jump, at the moment when the
    /// instance stops by itself, or before a node would cut straight across a bend.
    #[inline]
    fn next_cut(&mut self, program: &Compiled) -> Cut {
        if self.is_overdue() && !self.is_stopping() {
            self.stop(program);
        }
        let to_stop =
            self.stops_at.filter(|_| !self.is_stopping()).map(|end| end.get().saturating_sub(self.elapsed()));
        let (player, path, bends) = (&self.rig.player, &self.path, &program.animation.bends);
        let length = if self.is_warming() { self.prewarm.length } else { self.substeps.length };
        let in_clip =
            player.clip.filter(|_| player.running).and_then(|clip| bends.in_clip(clip, player.time, length));
        let turns = path.is_moving() && path.turns;
        let in_turn = turns.then(|| bends.in_turn(path.from.axes, path.to.axes, path.per_second)).flatten();
        let soonest =
            |[one, other]: [Option<Ticks>; 2]| one.unwrap_or(Ticks::MAX).min(other.unwrap_or(Ticks::MAX));
        Cut {
            pause: soonest([player.time_to_end(&program.animation), to_stop]),
            bend: soonest([in_clip, in_turn]),
        }
    }

    fn take_warm_step(&mut self, cut: Option<Cut>) -> Ticks {
        self.prewarm_allowance -= 1;
        let step = self.prewarm.take(cut);
        if !self.is_warming() {
            self.prewarm = take(&mut self.queued);
        }
        step
    }

    #[inline]
    pub fn is_in_last_substep(&self) -> bool {
        !self.is_warming() && self.substeps.remaining() == 0
    }

    pub fn start_timeline(&mut self, program: &Compiled, prewarm_step: Ticks) {
        self.started_at = self.clock;
        let prewarm_step = program.settings.prewarm_step.unwrap_or(prewarm_step);
        (self.prewarm, self.queued) = (program.prewarm_in_steps_of(prewarm_step), Substeps::default());
        self.progress.iter_mut().for_each(|progress| progress.carry = 0.0);
        self.rig.restart(program);
        if program.settings.has_seed {
            // Not where ids or numbers tie particles together, as the old ones live on.
            for (state, pool) in self.pools.iter_mut().zip(&program.pools) {
                if pool.code.layout.number().is_none() && !pool.logs.carrier_moves {
                    state.serial = 0;
                }
            }
            for (progress, schedule) in self.progress.iter_mut().zip(&program.schedules) {
                if self.pools[usize::from(schedule.pool)].serial == 0 {
                    progress.births = 0;
                }
            }
        } else {
            self.restart_count = self.restart_count.wrapping_add(1);
        }
        self.jump_to(self.target);
        (self.life_cycle, self.placement, self.filled) = (LifeCycle::Playing, Placement::New, false);
        self.limit_to(program.first_pass_end);
    }

    /// Makes an instance that frees itself stop after `time` more, or end then if it is stopping.
    pub fn limit_to(&mut self, time: Ticks) {
        self.stops_at =
            NonZero::new(self.elapsed().saturating_add(time).max(1)).filter(|_| self.frees_itself);
    }

    pub fn stop(&mut self, program: &Compiled) {
        if !self.is_stopping() || self.stops_at.is_none() {
            // Particles can come to rest for good, or give birth in a cycle.
            let lives =
                Some(program.substep_limits.memory).filter(|&memory| memory < Ticks::MAX).unwrap_or(0);
            let closing = program.settings.closing.map_or(0, |clip| program.animation.clips[clip].duration);
            self.limit_to(closing.saturating_add(lives.max(step_ticks(MAX_LINGER_SECONDS))));
        }
        match program.settings.closing {
            Some(_) if self.rig.player.closing => {}
            Some(clip) if self.is_emitting() => {
                self.rig.player = Player { closing: true, ..Player::alone(clip) }
            }
            _ => self.set_emitting(false),
        }
    }

    pub fn is_stopping(&self) -> bool {
        !self.is_emitting() || self.rig.player.closing
    }

    /// Whether the timeline has reached `stops_at`.
    pub fn is_overdue(&self) -> bool {
        self.stops_at.is_some_and(|end| self.elapsed() >= end.get())
    }

    /// Whether only live particles keep the instance from being reported as finished.
    #[inline]
    pub fn may_finish(&self, program: &Compiled) -> bool {
        (!self.is_emitting() || (self.elapsed() >= program.emission_end && !self.busy))
            && !self.is_finished()
            && self.pending.is_empty()
            && self.calls.is_none()
            && self.is_in_last_substep()
    }

    /// Carries out `calls`, except for `clears`, which needs the pages.
    pub fn answer(&mut self, calls: Calls, program: &Compiled, prewarm_step: Ticks) {
        if calls.restarts {
            self.start_timeline(program, prewarm_step);
        }
        if let Some(clip) = calls.clip {
            self.rig.player = Player::alone(clip.into());
            self.set_emitting(true);
            let duration = step_ticks(program.clips()[usize::from(clip)].duration).max(1);
            self.limit_to(self.prewarm.remaining() + duration);
        }
        if calls.stops {
            self.stop(program);
        }
    }

    /// Whether the instance has been stopped, or will have been once its waiting calls are carried out.
    pub fn is_to_stop(&self) -> bool {
        let calls = self.calls.unwrap_or_default();
        calls.stops || (self.is_stopping() && !calls.restarts && calls.clip.is_none())
    }

    pub fn clear(&mut self, pages: &mut Pages) {
        self.filled = false;
        each_offloaded(self, |pool, _| pool.clear());
        self.slabs.iter().for_each(|at| at.get_mut(pages).live = 0);
    }

    /// A copy of a sleeping instance, with its clips run on to the present and its waiting calls carried out.
    pub fn in_the_present(&self, program: &Compiled, prewarm_step: Ticks) -> Self {
        let mut copy = Self::default();
        copy.copy_from(self);
        let step = self.sleep_debt + self.prewarm.remaining() + self.queued.remaining();
        let (path, camera) = (&Path::still(self.target), program.basis.in_world(self.target.origin));
        let rig_step =
            RigStep { backend: Backend::best(), step, later: 0, path, camera, raise: &mut |_, _| {} };
        copy.rig.advance(program, rig_step);
        copy.clock = copy.clock.saturating_add(step);
        copy.end_after_closing();
        copy.set_emitting(copy.is_emitting() && !copy.is_overdue());
        copy.answer(self.calls.unwrap_or_default(), program, prewarm_step);
        copy
    }

    /// How long the instance can sleep, once the time `ahead` has passed, before it may have finished.
    pub fn time_to_wake(&self, program: &Compiled, ahead: Ticks) -> Ticks {
        let end = match self.stops_at {
            _ if !self.pending.is_empty() || self.calls.is_some() => return 0,
            _ if self.is_finished() => return LONGEST_STEP,
            // It may have stopped long ago.
            _ if self.is_stopping() => return SHORTEST_SLEEP,
            Some(end) => end.get(),
            None if self.rig.player.repeats(&program.animation) => return LONGEST_STEP,
            None => program.emission_end.max(program.first_pass_end),
        };
        end.saturating_sub(self.elapsed().saturating_add(ahead)).clamp(SHORTEST_SLEEP, LONGEST_STEP)
    }

    /// Whether the instance sleeps through a step of `dt`. If so, adds that time to `sleep_debt`.
    #[inline]
    pub fn sleeps_through(&mut self, dt: Ticks) -> bool {
        let sleeps = self.is_asleep() && self.sleep_debt + self.own_time(dt) < self.wake_after;
        if sleeps {
            self.sleep_debt += self.own_time(dt);
        }
        sleeps
    }

    #[inline(never)]
    pub fn catch_up(&mut self, program: &Compiled) {
        self.wake_after = self.time_to_wake(program, self.sleep_debt);
        if self.sleep_debt > 0 {
            let time = (take(&mut self.sleep_debt) + take(&mut self.queued).remaining()).min(LONGEST_STEP);
            self.queue(Substeps::of_catch_up(time, program.substep_limits));
            self.rig.nodes.jumped = true;
        }
    }

    /// Works out all that follows from the controls and the visibility.
    pub fn refresh(&mut self, program: &Compiled) {
        let (settings, controls, is_unseen) =
            (&program.settings, self.controls, self.visibility != Visibility::Seen);
        // One that frees itself would wait to be seen for ever.
        let stands_still = controls.paused || (is_unseen && settings.pauses_unseen && !self.frees_itself);
        self.time_scale =
            if stands_still { 0.0 } else { (controls.playback * settings.speed).min(MAX_MAGNITUDE) };
        self.launch_speed = controls.speed;
        self.styled = controls.size != 1.0 || controls.tint != Vec4::ONE;
        self.has_lod = controls.lod.is_some();
        if is_unseen {
            self.visibility = if controls.sleeps_unseen { Visibility::Asleep } else { Visibility::Unseen };
        }
        self.set_detail(if self.has_lod { self.detail } else { 1.0 }, program);
        if self.is_asleep() {
            self.wake_after = self.time_to_wake(program, 0);
        }
    }

    pub fn set_detail(&mut self, detail: f32, program: &Compiled) {
        (self.detail, self.rate) = (detail, snap(self.controls.rate * detail));
        if program.tops_up {
            let filled = self.pools.iter_mut().zip(&program.pools).filter(|(_, pool)| pool.filler.is_some());
            filled.for_each(|(state, _)| state.lapsed = detail < 1.0);
        }
    }

    /// The share of `births` that the level of detail leaves, rounded up.
    #[inline]
    pub fn thinned(&self, births: u64) -> u64 {
        // The margin keeps a share that is a little over its decimal value from adding a birth.
        if self.detail < 1.0 {
            libm::ceil(births as f64 * f64::from(self.detail) * (1.0 - 1e-6)) as u64
        } else {
            births
        }
    }

    #[inline(never)]
    pub fn follow_camera(&mut self, program: &Compiled, camera: Vec3) {
        let distance = length(clamped(program.basis.in_world(self.target.origin) - camera));
        self.set_detail(self.controls.lod.map_or(1.0, |lod| snap(lod.share_at(distance)).min(1.0)), program);
    }

    pub fn jump_to(&mut self, pose: Pose) {
        (self.target, self.path, self.rig.nodes.jumped) = (pose, Path::still(pose), true);
        self.rig.nodes.swings.last_mut().into_iter().for_each(|own| *own = Swing::default());
        if self.placement == Placement::Moved {
            self.placement = Placement::Settled;
        }
    }

    /// Brings the nodes up to date after a jump that no sub-step follows.
    pub fn place_nodes(&mut self, program: &Compiled, camera: Vec3) {
        if program.is_animated && (self.rig.nodes.jumped || self.rig.nodes.rearranged) {
            let has_jumped = self.rig.nodes.jumped;
            self.rig.nodes.place(program, self.path.to, program.basis.own(camera));
            // The camera and the bindings may yet change before the next sub-step.
            self.rig.nodes.jumped = has_jumped;
        }
    }

    pub fn sender(&self) -> Sender {
        let Self { seed, rewinds, started_at, clock, .. } = *self;
        Sender { handle: self.handle(), seed, rewinds, started_at, clock }
    }

    /// Sends the host one event, except in a prewarm.
    pub fn send(&mut self, events: &mut Vec<Event>, origin: Origin, position: Vec3, kind: EventKind) {
        if !self.is_prewarm_step {
            let sender = self.sender();
            self.outbox.send(events, 1, || sender.event(origin, position, kind));
        }
    }
}

/// The net result of the host's calls at one moment. They take effect in the order of the fields.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Calls {
    pub clears: bool,
    pub restarts: bool,
    pub clip: Option<u16>,
    pub stops: bool,
}

impl ListSizes {
    /// The approximate size in bytes of an instance with lists of these lengths.
    #[cfg(feature = "serde")]
    pub fn bytes(&self) -> u64 {
        let small = self.slabs + self.schedules + self.emitters + 2 * self.parameters;
        (size_of::<Instance>()
            + 8 * small
            + 32 * (self.pools + self.firings)
            + 128 * self.nodes
            + size_of::<Swing>() * self.swings) as u64
    }

    #[inline]
    pub fn reserve_in(&self, instance: &mut Instance, tracker: &mut MemoryTracker) -> Result<(), WorldError> {
        let rig = &mut instance.rig;
        tracker.reserve_exact(&mut instance.slabs, self.slabs)?;
        tracker.reserve_exact(&mut instance.progress, self.schedules)?;
        tracker.reserve_exact(&mut instance.pools, self.pools)?;
        tracker.reserve_exact(&mut instance.pending, self.emitters)?;
        tracker.reserve_exact(&mut rig.values, self.parameters)?;
        tracker.reserve_exact(&mut rig.earlier, self.parameters)?;
        tracker.reserve_exact(&mut rig.areas, self.parameters)?;
        tracker.reserve_exact(&mut rig.nodes.joints, self.nodes)?;
        tracker.reserve_exact(&mut rig.nodes.swings, self.swings)?;
        tracker.reserve_exact(&mut rig.firings, self.firings)
    }

    /// Frees all the lists of an instance.
    pub fn release(instance: &mut Instance, tracker: &mut MemoryTracker) {
        let Instance { slabs, progress, pools, pending, rig, host_ranges, deformed, .. } = instance;
        deformed.release(tracker);
        tracker.release(slabs);
        tracker.release(progress);
        tracker.release(pools);
        tracker.release(pending);
        tracker.release(&mut rig.values);
        tracker.release(&mut rig.earlier);
        tracker.release(&mut rig.areas);
        tracker.release(&mut rig.nodes.joints);
        tracker.release(&mut rig.nodes.swings);
        tracker.release(&mut rig.firings);
        tracker.release(&mut host_ranges.reach);
        tracker.release(&mut host_ranges.needs);
    }
}

/// What the host's controls and parameters ask of an instance's pools. Empty while the defaults suffice.
#[derive(Default)]
pub(crate) struct HostRanges {
    /// The range of each control and parameter that the pools have room for. Only values outside cost work.
    pub reach: Vec<Interval>,
    /// The [needs](Compiled::needs) that follow from `reach`.
    pub needs: Vec<u32>,
}

impl HostRanges {
    #[inline]
    pub fn copy_from(&mut self, other: &Self) {
        copy_list(&mut self.reach, &other.reach);
        copy_list(&mut self.needs, &other.needs);
    }
}
