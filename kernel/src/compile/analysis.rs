//! What can be told about an effect without playing it.

use alloc::vec::Vec;

use super::{Amounts, CompileOptions, Compiled, CompiledPool, Flow, Graph, Life};
use crate::base::{Interval, MAX_CAPACITY, MAX_STATE, Ticks, step_ticks, to_seconds};
use crate::effect::validate::CompileError;
use crate::effect::{Cycle, Effect, Emitter, Expiry};

/// The room, memory and time that an effect takes, and what it waits for. All of it holds for an instance that the
/// host leaves alone. Times are in the effect's own seconds, before its [`speed`](Effect::speed).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Analysis {
    /// The analysis of each pool.
    pub pools: Vec<PoolAnalysis>,
    /// The index of each emitter that waits for something, and what that is. It is there once for each such thing.
    pub waits: Vec<(usize, WaitsFor)>,
    /// Seconds until all its timelines and its opening have been through one pass, after the prewarm.
    pub pass: f32,
    /// Seconds in the longest timeline that repeats or keeps a pool full. With `None`, only clips and the host keep it going.
    pub period: Option<f32>,
}

/// One pool of an [`Analysis`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PoolAnalysis {
    /// The most live particles that its sources can give it, or `None` if that is past [`MAX_CAPACITY`] or has no bound.
    pub need: Option<u32>,
    /// Whether its need has a bound, however large.
    pub is_bounded: bool,
    /// The room that an instance gives it: what it states, or else its need up to its limit. With `None` the effect does not compile.
    pub capacity: Option<u32>,
    /// Whether the effect states or limits its capacity.
    pub is_capped: bool,
    /// Whether it has only one emitter, and that keeps it full.
    pub is_kept_full: bool,
    /// Seconds until age ends its longest-lived particle, with parameters at their initial values. It may be infinite.
    pub longest_life: f32,
    /// Bytes of storage for each particle of its capacity.
    pub particle_bytes: u32,
}

/// What has to happen before an emitter makes some or all of its particles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WaitsFor {
    /// The host's [binding](crate::World::bind_node) of the node with this index.
    Node(usize),
    /// Movement, since it emits by distance and has no rate in time.
    Movement,
    /// The signal with this index, which is the first that it listens for.
    Signal(usize),
    /// The host's call of [`World::emit`](crate::World::emit), since nothing else fires it.
    Request,
}

impl Analysis {
    /// Analyses an effect which may not compile for want of a capacity or of memory. A program has
    /// [its own](crate::Program::analysis).
    ///
    /// # Errors
    /// Those of [`Program::compile`](crate::Program::compile), but for those two.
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
        (graph, amounts): (&Graph, &Amounts),
        flow: &Flow,
        first_pass_end: Ticks,
    ) -> Self {
        let bounded = |need: f64| (need <= f64::from(MAX_CAPACITY)).then_some(need as u32);
        let pools = effect.pools.iter().zip(pools).enumerate().map(|(index, (pool, compiled))| {
            let (need, limit) = (flow.needs[index], pool.capacity_limit.map_or(f64::INFINITY, f64::from));
            PoolAnalysis {
                need: bounded(need),
                is_bounded: need.is_finite(),
                capacity: pool.capacity.or(bounded(need.min(limit))),
                is_capped: compiled.is_capped,
                is_kept_full: compiled.filler.is_some() && graph.emitters[index].len() == 1,
                longest_life: longest_life(index, effect, amounts),
                particle_bytes: compiled.particle_bytes() as u32,
            }
        });
        let waits = effect.emitters.iter().enumerate().flat_map(|(index, emitter)| {
            waits(emitter, graph.linked[index]).map(move |awaited| (index, awaited))
        });
        let periods = effect.emitters.iter().filter_map(|emitter| {
            let cycle = emitter.cycle.unwrap_or(Cycle::new(effect.duration, effect.looping));
            (cycle.looping || emitter.fill).then_some(cycle.duration)
        });
        let pass = to_seconds(first_pass_end - step_ticks(effect.prewarm));
        Self { pools: pools.collect(), waits: waits.collect(), pass, period: periods.reduce(f32::max) }
    }
}

impl PoolAnalysis {
    /// Bytes of its storage in one instance.
    pub fn bytes(&self) -> u64 {
        u64::from(self.capacity.unwrap_or(0)) * u64::from(self.particle_bytes)
    }
}

fn longest_life(pool: usize, effect: &Effect, amounts: &Amounts) -> f32 {
    let initial = &|parameter: usize| Interval::constant(effect.parameters[parameter].initial);
    let Interval { min, max } = match amounts.lives[pool] {
        Life::Shared(life) => amounts.range(life, MAX_STATE, initial),
        _ => amounts.life_limits(pool, initial),
    };
    if effect.pools[pool].expiry == Expiry::Die && min >= 0.0 { max } else { f32::INFINITY }
}

fn waits(emitter: &Emitter, is_linked: bool) -> impl Iterator<Item = WaitsFor> {
    let signal = emitter.on_signal.as_ref().and_then(|burst| burst.signals.first().copied());
    let (by_time, by_distance) = (emitter.rate != 0.0, emitter.rate_by_distance != 0.0);
    let runs = by_time || by_distance || !emitter.bursts.is_empty() || emitter.fill || emitter.keep.is_some();
    let waits = [
        emitter.waits_for.map(WaitsFor::Node),
        (by_distance && !by_time).then_some(WaitsFor::Movement),
        signal.map(WaitsFor::Signal),
        (!runs && !is_linked && signal.is_none()).then_some(WaitsFor::Request),
    ];
    waits.into_iter().flatten()
}
