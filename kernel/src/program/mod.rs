//! From an [`Effect`] to the immutable [`Program`] that its instances share.

mod error;
mod flow;
mod pool;
mod validate;

use alloc::{sync::Arc, vec::Vec};
use core::fmt;

pub use error::{CompileError, Problem};
pub(crate) use pool::CompiledPool;

use crate::effect::Effect;
use crate::limits::{MAX_INSTANCE_BYTES, MIN_MAGNITUDE};
use crate::modules::Launch;
use crate::step::Schedule;
use crate::time::{Pace, Ticks, Timeline, step_ticks, to_ticks};
use flow::Flow;
use validate::{Row, validate};

/// Zero for a negligible number, so that no product of inputs is a denormal.
pub(crate) fn snap(number: f32) -> f32 {
    if number.abs() < MIN_MAGNITUDE { 0.0 } else { number }
}

/// Choices that change what a [`Program`] outputs, but never how its particles move.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CompileOptions {
    /// Gives every pool four `f32` colour columns. Otherwise a pool gets one RGBA8 column if its
    /// colours stay within 0 to 1 and are bright enough for a byte to show no steps.
    pub float_colors: bool,
}

/// A validated effect with its constants folded and its unused modules and columns dropped.
///
/// Cloning is cheap. Instances of one program, or of its clones, share their columns.
#[derive(Clone)]
pub struct Program(Arc<Compiled>);

pub(crate) struct Compiled {
    pub effect: Effect,
    pub pools: Vec<CompiledPool>,
    /// One for each emitter.
    pub launches: Vec<Launch>,
    /// One for each rate and each burst.
    pub schedules: Vec<Schedule>,
    /// The pools, each after all that feed it. Those on or after a cycle are left out.
    pub parents_first: Vec<usize>,
    pub timeline: Timeline,
    pub pace: Pace,
    pub prewarm: Ticks,
    /// From this time on nothing is born except through links.
    pub emission_end: Ticks,
    /// Whether any pool is kept full.
    pub has_fillers: bool,
}

impl Program {
    /// Compiles `effect` with the default options.
    ///
    /// # Errors
    /// If it has a non-finite number, a dangling index or a cycle of births, or is past one of the
    /// [`limits`](crate::limits). Once this has succeeded, stepping cannot fail.
    pub fn compile(effect: &Effect) -> Result<Self, CompileError> {
        Self::compile_with(effect, &CompileOptions::default())
    }

    /// Like [`Program::compile`], with options.
    pub fn compile_with(effect: &Effect, options: &CompileOptions) -> Result<Self, CompileError> {
        let mut effect = effect.clone();
        validate(&mut effect)?;
        let flow = Flow::of(&effect)?;
        let timeline = Timeline { duration: to_ticks(effect.duration), looping: effect.looping };
        let pools = flow
            .capacities
            .iter()
            .enumerate()
            .map(|(index, &capacity)| CompiledPool::new(&effect, index, capacity, timeline, options));
        let pools = pools.collect::<Result<Vec<_>, _>>()?;
        let bytes = pools.iter().map(|pool| u64::from(pool.capacity) * pool.particle_bytes() as u64).sum();
        if bytes > MAX_INSTANCE_BYTES {
            return Err(Row(None).error("pools", Problem::TooLarge(bytes)));
        }

        let schedules = Schedule::all_of(&effect);
        let fills = pools.iter().any(|pool| pool.filler.is_some());
        let last_scheduled = schedules.iter().map(|schedule| schedule.end(timeline)).max().unwrap_or(0);
        let memory = if flow.memory.is_finite() { to_ticks(flow.memory) } else { Ticks::MAX };
        Ok(Self(Arc::new(Compiled {
            launches: effect.emitters.iter().map(Launch::new).collect(),
            pace: Pace { longest: to_ticks(effect.max_substep), memory },
            prewarm: step_ticks(effect.prewarm),
            emission_end: if fills { Ticks::MAX } else { last_scheduled },
            has_fillers: fills,
            parents_first: flow.parents_first,
            effect,
            pools,
            schedules,
            timeline,
        })))
    }

    /// The effect that was compiled, with negligible numbers as zero.
    pub fn effect(&self) -> &Effect {
        &self.0.effect
    }

    /// For each pool, the live particles that an instance has room for by default.
    pub fn capacities(&self) -> impl ExactSizeIterator<Item = u32> {
        self.0.pools.iter().map(|pool| pool.capacity)
    }

    pub(crate) fn compiled(&self) -> &Compiled {
        &self.0
    }

    pub(crate) fn pool(&self, index: usize) -> &CompiledPool {
        &self.0.pools[index]
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Program").field("name", &self.effect().name).finish_non_exhaustive()
    }
}
