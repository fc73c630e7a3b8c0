//! What a profiler measures.

use alloc::{sync::Arc, vec::Vec};
use core::fmt;

use crate::base::{Clock, Laps, Pass, Phase};
use crate::compile::Program;
use crate::ops::Op;

/// What a world measures, and with which clock.
#[derive(Clone)]
#[non_exhaustive]
pub struct Profiler {
    /// The source of all times.
    pub clock: Arc<dyn Clock>,
    /// Whether each [`Pass`] is timed, as it is by default. That reads the clock once for each operation
    /// on every 400 particles. The cost of reading is taken off the passes, but not off the phases and jobs.
    pub passes: bool,
    /// The most [`Span`]s that are kept of one step: 1024 by default. The rest still count in the times.
    pub most_spans: usize,
}

impl Profiler {
    /// One that times everything with `clock`.
    pub fn new(clock: Arc<dyn Clock>) -> Self {
        Self { clock, passes: true, most_spans: 1024 }
    }
}

impl fmt::Debug for Profiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Profiler")
            .field("passes", &self.passes)
            .field("most_spans", &self.most_spans)
            .finish_non_exhaustive()
    }
}

/// The last step. Times are in nanoseconds, added up over all threads and sub-steps.
///
/// What the host does between steps, such as a seek or a clear, is in none of its times, births or deaths.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Profile {
    /// Of the whole world.
    pub total: Counts,
    /// One for each program that the world holds, in no set order.
    pub effects: Vec<EffectProfile>,
    /// Each phase and job, sub-step by sub-step.
    pub spans: Vec<Span>,
    pub(super) phases: [u64; Phase::ALL.len()],
}

/// A stretch of work on one thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Span {
    /// What it was.
    pub phase: Phase,
    /// By the profiler's clock.
    pub start: u64,
    /// Likewise, and never before the start.
    pub end: u64,
    /// As the clock numbers them.
    pub thread: u32,
    /// Those that a job left alive in its pages, and otherwise 0.
    pub particles: u32,
}

/// Instances, particles and bytes at the end of the step. The peaks are over the ends of all steps since
/// the profiler was set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// All that exist.
    pub instances: u64,
    /// Those of them that sleep.
    pub asleep: u64,
    /// Particles.
    pub live: u64,
    /// In this step.
    pub born: u64,
    /// In this step.
    pub died: u64,
    /// Births in this step that found no room.
    pub dropped: u64,
    /// The storage of the live particles.
    pub bytes_used: u64,
    /// All particle storage, spare slabs included.
    pub bytes_reserved: u64,
    /// The most instances.
    pub peak_instances: u64,
    /// The most live particles.
    pub peak_live: u64,
    /// The most bytes used.
    pub peak_bytes_used: u64,
    /// The most bytes reserved.
    pub peak_bytes_reserved: u64,
}

/// All the instances of one program.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EffectProfile {
    /// Which.
    pub program: Program,
    /// Over its pools.
    pub counts: Counts,
    /// In the effect's order.
    pub pools: Vec<PoolProfile>,
}

/// One pool of all the instances of a program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PoolProfile {
    /// Particles.
    pub live: u64,
    /// The most that its instances have room for.
    pub capacity: u64,
    /// The most that have been alive, since the profiler was set.
    pub peak_live: u64,
    /// Likewise in any one instance: a guide to the capacity that the pool needs.
    pub fullest: u64,
    /// The storage of the live particles.
    pub bytes_used: u64,
    /// All its storage, spare slabs included.
    pub bytes_reserved: u64,
    /// The time that jobs spent on it, which is measured even if passes are not.
    pub job_time: u64,
    pub(super) laps: Laps,
}

impl Profile {
    /// The time in a phase.
    pub fn time(&self, phase: Phase) -> u64 {
        self.phases[phase as usize]
    }
}

impl EffectProfile {
    /// The time in a pass, over its pools.
    pub fn time(&self, pass: Pass) -> u64 {
        self.pools.iter().map(|pool| pool.time(pass)).fold(0, u64::saturating_add)
    }
}

impl PoolProfile {
    /// The time in a pass.
    pub fn time(&self, pass: Pass) -> u64 {
        self.laps.passes[pass as usize]
    }

    /// The time in each kind of operation that took any, by its name in the [listing](Program::explain). It is
    /// part of the time in the passes.
    pub fn operations(&self) -> impl Iterator<Item = (&'static str, u64)> + use<> {
        Op::NAMES.iter().copied().zip(self.laps.operations).filter(|&(_, time)| time > 0)
    }
}

impl Counts {
    /// All but the peaks.
    pub(super) fn reset(&mut self) {
        let Self { peak_instances, peak_live, peak_bytes_used, peak_bytes_reserved, .. } = *self;
        *self = Self { peak_instances, peak_live, peak_bytes_used, peak_bytes_reserved, ..Self::default() };
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.instances += other.instances;
        self.asleep += other.asleep;
        self.live += other.live;
        self.born = self.born.wrapping_add(other.born);
        self.died = self.died.wrapping_add(other.died);
        self.dropped = self.dropped.saturating_add(other.dropped);
        self.bytes_used += other.bytes_used;
        self.bytes_reserved += other.bytes_reserved;
    }

    pub(super) fn raise_peaks(&mut self) {
        self.peak_instances = self.peak_instances.max(self.instances);
        self.peak_live = self.peak_live.max(self.live);
        self.peak_bytes_used = self.peak_bytes_used.max(self.bytes_used);
        self.peak_bytes_reserved = self.peak_bytes_reserved.max(self.bytes_reserved);
    }
}
