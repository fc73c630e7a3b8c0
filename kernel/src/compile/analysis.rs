//! What can be told about an effect without playing it.

use alloc::vec::Vec;

use super::{CompileOptions, Compiled, CompiledPool, Flow, Graph};
use crate::base::{MAX_CAPACITY, Ticks, step_ticks, to_seconds};
use crate::effect::validate::CompileError;
use crate::effect::{Cycle, Effect};

/// The room, memory and time that an effect takes, and what it waits for. All of it holds for an instance that the
/// host leaves alone. Times are in the effect's own seconds, before its [`speed`](Effect::speed).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Analysis {
    /// One for each pool.
    pub pools: Vec<PoolAnalysis>,
    /// For each emitter, what it waits for.
    pub emitters: Vec<WaitsFor>,
    /// Seconds until all its timelines and its opening have been through one pass, after the prewarm.
    pub pass: f32,
    /// Seconds in the longest timeline that repeats or keeps a pool full. With `None`, only clips and the host keep it going.
    pub period: Option<f32>,
    /// Seconds for which a birth can matter, through all its descendants. It may be infinite.
    pub linger: f32,
}

/// One pool of an [`Analysis`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PoolAnalysis {
    /// The most live particles that its sources can give it, or `None` if that is past [`MAX_CAPACITY`] or has no bound.
    pub need: Option<u32>,
    /// The room that an instance gives it: what it states, or else its need up to its limit. With `None` the effect does not compile.
    pub capacity: Option<u32>,
    /// Whether the effect states or limits that room.
    pub is_capped: bool,
    /// Whether an emitter keeps it full.
    pub is_kept_full: bool,
    /// Bytes of storage for each particle of its capacity.
    pub particle_bytes: u32,
}

/// What has to happen before an emitter makes a particle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WaitsFor {
    /// Nothing: it has a rate or bursts, or keeps a number of particles.
    Nothing,
    /// A link, which fires or carries it.
    Link,
    /// The host's [binding](crate::World::bind_node) of the node with this index.
    Node(usize),
    /// Movement, since it emits only by distance.
    Movement,
    /// The signal with this index, which is the first that it listens for.
    Signal(usize),
    /// The host's call of [`World::emit`](crate::World::emit).
    Request,
}

impl Analysis {
    /// That of an effect which may not compile for want of a capacity or of memory. A program has
    /// [its own](Program::analysis).
    ///
    /// # Errors
    /// Those of [`Program::compile`], but for [`Problem::NeedsCapacity`] and [`Problem::TooLarge`].
    pub fn of(effect: &Effect) -> Result<Self, CompileError> {
        Compiled::new(effect, &CompileOptions::default()).map(|compiled| compiled.analysis)
    }

    /// Bytes of particle storage in one instance.
    pub fn bytes(&self) -> u64 {
        self.pools.iter().map(PoolAnalysis::bytes).sum()
    }

    pub(super) fn new(
        effect: &Effect,
        pools: &[CompiledPool],
        graph: &Graph,
        flow: &Flow,
        first_pass_end: Ticks,
    ) -> Self {
        let bounded = |need: f64| (need <= f64::from(MAX_CAPACITY)).then_some(need as u32);
        let pools =
            effect.pools.iter().zip(pools).zip(&flow.needs).map(|((pool, compiled), &need)| PoolAnalysis {
                need: bounded(need),
                capacity: pool
                    .capacity
                    .or(bounded(need.min(pool.capacity_limit.map_or(f64::INFINITY, f64::from)))),
                is_capped: compiled.is_capped,
                is_kept_full: compiled.filler.is_some(),
                particle_bytes: compiled.particle_bytes() as u32,
            });
        let emitters = effect.emitters.iter().zip(&graph.linked).zip(&graph.carried).map(
            |((emitter, &is_linked), &is_carried)| {
                let runs = emitter.rate != 0.0
                    || !emitter.bursts.is_empty()
                    || emitter.fill
                    || emitter.upkeep.is_some();
                match (emitter.waits_for, emitter.volley.as_ref().and_then(|volley| volley.signals.first())) {
                    (Some(node), _) => WaitsFor::Node(node),
                    _ if runs && !is_carried => WaitsFor::Nothing,
                    _ if emitter.rate_by_distance != 0.0 => WaitsFor::Movement,
                    (_, Some(&signal)) => WaitsFor::Signal(signal),
                    _ if is_linked => WaitsFor::Link,
                    _ => WaitsFor::Request,
                }
            },
        );
        let periods = effect.emitters.iter().filter_map(|emitter| {
            let cycle = emitter.cycle.unwrap_or(Cycle::new(effect.duration, effect.looping));
            (cycle.looping || emitter.fill).then_some(cycle.duration)
        });
        let pass = to_seconds(first_pass_end - step_ticks(effect.prewarm));
        Self {
            pools: pools.collect(),
            emitters: emitters.collect(),
            pass,
            period: periods.reduce(f32::max),
            linger: flow.memory,
        }
    }
}

impl PoolAnalysis {
    /// Bytes of its storage in one instance.
    pub fn bytes(&self) -> u64 {
        u64::from(self.capacity.unwrap_or(0)) * u64::from(self.particle_bytes)
    }
}
