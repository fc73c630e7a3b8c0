//! The state of one playing effect, apart from its particles.

use alloc::vec::Vec;
use core::ops::Range;

use glam::Vec3;

use super::outbox::Outbox;
use super::path::{Path, Pose};
use super::{Controls, Event};
use crate::Program;
use crate::animation::Rig;
use crate::effect::{Effect, Pool, Space};
use crate::limits::{MAX_MAGNITUDE, MAX_STEP_SECONDS};
use crate::program::Compiled;
use crate::random::IdSequence;
use crate::storage::{Page, SlabRef};
use crate::time::{Substeps, Ticks, step_ticks, to_seconds, to_ticks};

/// A place for an instance. It keeps its lists' memory from one instance to the next.
#[derive(Default)]
pub(crate) struct Slot {
    /// Goes up when an instance is removed, which makes its handles stale.
    pub generation: u32,
    /// `None` while the slot is free.
    pub program: Option<Program>,
    pub instance: Instance,
}

/// What every step reads comes first, so that it takes few cache lines.
#[derive(Default)]
#[repr(C)]
pub(crate) struct Instance {
    /// Time since it was spawned, at the end of the present sub-step.
    pub clock: Ticks,
    /// The clock when the timeline last started.
    pub started_at: Ticks,
    /// The length of the present sub-step.
    pub step: Ticks,
    pub substeps: Substeps,
    pub prewarm: Substeps,
    /// Prewarm steps that this frame may still take.
    pub prewarm_allowance: u32,
    pub controls: Controls,
    /// Its seconds for each of the world's.
    pub pace: f32,
    /// Whether the host has said that nobody sees it.
    pub unseen: bool,
    /// Whether a clip is running, or has left an emitter on.
    pub busy: bool,
    /// Whether the present sub-step is part of a prewarm.
    pub warms: bool,
    /// Whether any of `pending` may be above 0.
    pub has_pending: bool,
    /// False once the host has stopped it.
    pub emitting: bool,
    /// Whether it has been through a step. Until then it has no place to move from.
    pub placed: bool,
    /// Whether `target` has been set since the last step.
    pub moved: bool,
    /// Whether its pools that are kept full have had their first fill.
    pub filled: bool,
    /// Whether the host has been told that it has finished.
    pub finished: bool,
    /// Whether its draw columns are those of its present state.
    pub drawn: bool,
    /// Whether the host has changed something that they depend on.
    pub restyled: bool,
    /// In order of pool.
    pub slabs: Vec<SlabRef>,
    /// One for each schedule.
    pub carries: Vec<f64>,
    pub pools: Vec<PoolState>,
    pub path: Path,
    /// The host's latest transform.
    pub target: Pose,
    /// Where the effect's world origin is, after the host's shifts.
    pub origin: [f64; 3],
    pub dropped: u64,
    /// For each emitter, the births that the host has asked for. Empty until it first does.
    pub pending: Vec<u32>,
    /// Restarts that have not set its random draws back.
    pub replays: u32,
    pub outbox: Outbox,
    pub rig: Rig,
}

pub(crate) struct PoolState {
    pub ids: IdSequence,
    /// The serial number of the next birth. It wraps.
    pub serial: u32,
    /// The sum of its slabs'.
    pub capacity: u32,
    /// Indices into the instance's slabs.
    pub slabs: Range<u32>,
    /// The slabs before this one have no room.
    pub first_open: u32,
    /// Scratch for making room: births that the host and live particles will still cause here.
    pub owed: u32,
    /// The number of particles that its upkeep wants.
    pub upkept: u32,
    /// Whether the timeline of its upkeep is not running.
    pub lapsed: bool,
    /// Those reported in this step.
    pub hits: u32,
}

impl PoolState {
    /// A pool with no slabs, whose first will have this index.
    pub fn new(ids: IdSequence, first_slab: u32) -> Self {
        let (slabs, first_open) = (first_slab..first_slab, first_slab);
        Self { ids, serial: 0, capacity: 0, slabs, first_open, owed: 0, upkept: 0, lapsed: false, hits: 0 }
    }

    pub fn reopen(&mut self) {
        self.first_open = self.slabs.start;
    }
}

impl Instance {
    /// Time since the timeline started.
    #[inline]
    pub fn elapsed(&self) -> Ticks {
        self.clock - self.started_at
    }

    pub fn slabs_of(&self, pool: usize) -> &[SlabRef] {
        let slabs = &self.pools[pool].slabs;
        &self.slabs[slabs.start as usize..slabs.end as usize]
    }

    /// The way of a node, or of the instance itself.
    #[inline(always)]
    pub fn path_of(&self, node: Option<usize>) -> &Path {
        node.map_or(&self.path, |node| &self.rig.joints[node].path)
    }

    /// Where one is at the end of the present sub-step.
    pub fn pose_now(&self, node: Option<usize>) -> Pose {
        self.path_of(node).before_end(0.0)
    }

    /// Where a node is drawn. The instance itself is where the host has last put it.
    pub fn pose_of(&self, node: Option<usize>) -> Pose {
        node.map_or(self.target, |node| self.rig.joints[node].path.to)
    }

    /// From a pool's space to the world.
    pub fn frame_of(&self, pool: &Pool) -> Pose {
        match pool.space {
            Space::World => Pose::default(),
            Space::Local => self.pose_of(pool.node),
            Space::Following => Pose { origin: self.pose_of(pool.node).origin, ..Pose::default() },
        }
    }

    /// Whether the host has bound the node that an emitter waits for, if it waits.
    pub fn is_ready(&self, waits_for: Option<usize>) -> bool {
        waits_for.is_none_or(|node| self.rig.joints[node].binding.is_some())
    }

    /// Whether deaths in a pool that is kept full or kept up are replaced now.
    #[inline]
    pub fn replaces(&self, pool: usize) -> bool {
        self.emitting && !self.pools[pool].lapsed
    }

    pub fn live_in(&self, pools: &[usize], pages: &[Page]) -> u32 {
        self.slabs_of_all(pools).map(|at| u32::from(at.get(pages).live)).fold(0, u32::saturating_add)
    }

    /// The lanes that are live or promised.
    pub fn lanes_taken(&self, pools: &[usize], pages: &[Page]) -> u32 {
        self.slabs_of_all(pools)
            .map(|at| u32::from(at.get(pages).capacity - at.get(pages).room))
            .fold(0, u32::saturating_add)
    }

    /// Removes the particles of some pools, in a sub-step that has not reached its jobs.
    pub fn empty(&self, pools: &[usize], pages: &mut [Page]) {
        for at in self.slabs_of_all(pools) {
            let slab = at.get_mut(pages);
            slab.room += core::mem::take(&mut slab.live);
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

    pub fn start_timeline(&mut self, program: &Compiled, prewarm_step: Ticks) {
        self.started_at = self.clock;
        let prewarm_step = program.effect.prewarm_step.map_or(prewarm_step, step_ticks);
        self.prewarm = Substeps::of_prewarm(program.prewarm, prewarm_step, program.cadence);
        self.carries.fill(0.0);
        self.rig.restart(program);
        if program.effect.seed.is_some() {
            // Not where ids or numbers tie particles together, as the old ones live on.
            for (state, pool) in self.pools.iter_mut().zip(&program.pools) {
                if pool.layout.number.is_none() && !pool.logs.strides {
                    state.serial = 0;
                }
            }
        } else {
            self.replays = self.replays.wrapping_add(1);
        }
        self.jump_to(self.target);
        self.placed = false;
        (self.emitting, self.finished, self.filled) = (true, false, false);
    }

    pub fn jump_to(&mut self, pose: Pose) {
        (self.target, self.path, self.moved) = (pose, Path::still(pose), false);
        self.rig.jumped = true;
    }

    /// Brings the nodes up to date after a jump that no sub-step follows.
    pub fn place_nodes(&mut self, program: &Compiled, camera: Vec3) {
        if program.is_directed && (self.rig.jumped || self.rig.rearranged) {
            let has_jumped = self.rig.jumped;
            self.rig.place(&program.effect, self.path.to, camera);
            // The camera and the bindings may yet change before the next sub-step.
            self.rig.jumped = has_jumped;
        }
    }

    /// Call it when the controls or the visibility have changed.
    pub fn update_pace(&mut self, effect: &Effect) {
        let pace = (self.controls.playback * effect.speed).min(MAX_MAGNITUDE);
        self.pace = if self.unseen && effect.pauses_unseen { 0.0 } else { pace };
    }

    /// Sets out the sub-steps and the path for a step of `dt`.
    #[inline]
    pub fn begin_step(&mut self, dt: Ticks, prewarm_allowance: u32, program: &Compiled) {
        if program.event_room > 0 {
            self.outbox.room = program.event_room;
            self.pools.iter_mut().for_each(|pool| pool.hits = 0);
        }
        let playback = self.pace;
        let own_dt = if playback == 1.0 {
            dt
        } else {
            ((dt as f64 * f64::from(playback) + 0.5) as Ticks).min(to_ticks(MAX_STEP_SECONDS))
        };
        self.substeps = Substeps::of_step(own_dt, program.cadence);
        (self.prewarm_allowance, self.placed, self.path.per_second) = (prewarm_allowance, true, 0.0);
        if dt > 0 && own_dt == 0 {
            // The camera and the bindings may move on meanwhile.
            self.rig.jumped = true;
        }
        if self.moved {
            if self.is_warming() || (dt > 0 && own_dt == 0) {
                // A prewarm happens where the instance is now, and a paused one leaves no wake.
                self.jump_to(self.target);
            } else if own_dt > 0 {
                (self.path, self.moved) = (self.path.toward(self.target, to_seconds(own_dt)), false);
            }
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

    /// Advances the clock by the next sub-step, and says whether there was one.
    #[inline]
    pub fn begin_substep(&mut self, draws: bool, program: &Compiled) -> bool {
        if !self.has_substep() {
            return false;
        }
        // Nodes jump where a clip ends, so a sub-step that ran across that would have no one path.
        let pause = if program.is_directed { self.rig.player.time_to_end(&program.score) } else { None };
        self.warms = self.is_warming();
        self.step = if self.warms {
            self.prewarm_allowance -= 1;
            self.prewarm.take(pause)
        } else {
            self.substeps.take(pause)
        };
        if self.clock.checked_add(self.step).is_none() {
            // After 800 years the clock is full, and the instance starts counting again.
            (self.clock, self.started_at) = (self.elapsed() / 2, 0);
        }
        self.clock += self.step;
        if self.path.is_moving() {
            self.path.ahead = to_seconds(self.substeps.remaining()) * self.path.per_second;
        }
        self.drawn = draws && self.is_in_last_substep();
        true
    }

    #[inline]
    fn is_in_last_substep(&self) -> bool {
        !self.is_warming() && self.substeps.remaining() == 0
    }

    /// Whether only live particles stand between it and being reported as finished.
    #[inline]
    pub fn may_finish(&self, program: &Compiled) -> bool {
        (!self.emitting || (self.elapsed() >= program.emission_end && !self.busy))
            && !self.finished
            && !self.has_pending
            && self.is_in_last_substep()
    }

    /// Tells the host, except in a prewarm.
    pub fn send(&mut self, events: &mut Vec<Event>, event: Event) {
        if !self.warms {
            self.outbox.send(events, event, 1);
        }
    }

    /// Of more births than the whole pool can hold, the latest are kept: they are still alive. The
    /// rest are counted as dropped.
    #[inline]
    pub fn cut_to_capacity(&mut self, pool: u16, births: u64) -> u32 {
        let kept = births.min(self.pools[usize::from(pool)].capacity.into());
        if kept < births {
            self.count_dropped(births - kept);
        }
        kept as u32
    }

    pub fn count_dropped(&mut self, births: u64) {
        self.dropped = self.dropped.saturating_add(births);
    }
}
