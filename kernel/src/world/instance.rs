//! The state of one playing effect, apart from its particles.

use alloc::vec::Vec;
use core::ops::Range;

use super::Controls;
use super::path::{Path, Pose};
use crate::Program;
use crate::limits::MAX_STEP_SECONDS;
use crate::program::Compiled;
use crate::random::IdSequence;
use crate::storage::SlabRef;
use crate::time::{Substeps, Ticks, to_seconds, to_ticks};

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
    /// Scratch for a restart: births that live particles will still cause here.
    pub owed: u32,
}

impl PoolState {
    /// A pool with no slabs, whose first will have this index.
    pub fn new(ids: IdSequence, first_slab: u32) -> Self {
        Self { ids, serial: 0, capacity: 0, slabs: first_slab..first_slab, first_open: first_slab, owed: 0 }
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

    pub fn add_slab(&mut self, pool: usize, slab: SlabRef) {
        self.slabs.insert(self.pools[pool].slabs.end as usize, slab);
        self.pools[pool].slabs.end += 1;
        for later in &mut self.pools[pool + 1..] {
            later.slabs = later.slabs.start + 1..later.slabs.end + 1;
        }
    }

    pub fn start_timeline(&mut self, program: &Compiled, prewarm_step: Ticks) {
        self.started_at = self.clock;
        self.prewarm = Substeps::of_prewarm(program.prewarm, prewarm_step, program.pace);
        self.carries.fill(0.0);
        self.jump_to(self.target);
        self.placed = false;
        (self.emitting, self.finished, self.filled) = (true, false, false);
    }

    pub fn jump_to(&mut self, pose: Pose) {
        (self.target, self.path, self.moved) = (pose, Path::still(pose), false);
    }

    /// Sets out the sub-steps and the path for a step of `dt`.
    #[inline]
    pub fn begin_step(&mut self, dt: Ticks, prewarm_allowance: u32, program: &Compiled) {
        let playback = self.controls.playback;
        let own_dt = if playback == 1.0 {
            dt
        } else {
            ((dt as f64 * f64::from(playback) + 0.5) as Ticks).min(to_ticks(MAX_STEP_SECONDS))
        };
        self.substeps = Substeps::of_step(own_dt, program.pace);
        (self.prewarm_allowance, self.placed, self.path.per_second) = (prewarm_allowance, true, 0.0);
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
    pub fn begin_substep(&mut self, draws: bool) -> bool {
        if !self.has_substep() {
            return false;
        }
        self.step = if self.is_warming() {
            self.prewarm_allowance -= 1;
            self.prewarm.take()
        } else {
            self.substeps.take()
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
        (!self.emitting || self.elapsed() >= program.emission_end)
            && !self.finished
            && self.is_in_last_substep()
    }

    pub fn count_dropped(&mut self, births: u64) {
        self.dropped = self.dropped.saturating_add(births);
    }
}
