//! From an [`Effect`] to the immutable [`Program`] that its instances share.

mod basis;
mod error;
mod flow;
mod pool;
mod validate;
mod wiring;

use alloc::{string::String, sync::Arc, vec, vec::Vec};
use core::fmt;

pub(crate) use basis::Basis;
pub use error::{CompileError, Problem};
pub(crate) use pool::CompiledPool;
pub(crate) use validate::{Checked, Checker, validated};

use crate::animation::Score;
use crate::effect::{Action, Cycle, Effect, Expiry, Link};
use crate::limits::{MAX_EVENTS, MAX_HITS, MAX_INSTANCE_BYTES};
use crate::modules::Modules;
use crate::step::Schedule;
use crate::time::{Cadence, Ticks, Timeline, step_ticks, to_ticks};
use crate::world::Room;
use error::Row;
use flow::Flow;
use pool::Setting;
use validate::validate;
use wiring::Wiring;

/// What the host adds to an effect when it compiles it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CompileOptions {
    /// Gives every pool four `f32` colour columns. Otherwise a pool gets one RGBA8 column if its
    /// colours stay within 0 to 1 and are bright enough for a byte to show no steps.
    pub float_colors: bool,
    /// The modules that pools may [name](crate::effect::Custom).
    pub modules: Modules,
    /// The [key](Program::key) that saves know the program by, such as its asset path. With `None` it is the
    /// effect's name.
    pub key: Option<String>,
}

/// A validated effect with its constants folded and its unused modules and columns dropped.
///
/// Cloning is cheap. Instances of one program, or of its clones, share their columns.
#[derive(Clone)]
pub struct Program(Arc<Compiled>);

pub(crate) struct Compiled {
    pub effect: Effect,
    key: Option<String>,
    pub basis: Basis,
    /// What an instance's lists hold, at the default capacities.
    pub room: Room,
    pub pools: Vec<CompiledPool>,
    /// Those of the instance.
    pub schedules: Vec<Schedule>,
    /// For each emitter, the schedules that its carriers run.
    pub carried: Vec<Vec<Schedule>>,
    pub score: Score,
    /// The pools, each after all that feed it. Those on or after a cycle are left out.
    pub parents_first: Vec<usize>,
    /// The links whose children follow their carriers, each after that which feeds its carriers.
    pub followed: Vec<usize>,
    /// For each link, the most live particles that it gives one parent.
    pub children: Vec<u32>,
    /// The pools of each family.
    pub families: Vec<Vec<usize>>,
    pub cadence: Cadence,
    pub prewarm: Ticks,
    /// From this time on nothing is born except through links, clips and the host.
    pub emission_end: Ticks,
    /// When all its timelines and its opening have been through one pass, after the prewarm.
    pub first_pass_end: Ticks,
    /// Whether any pool can be left with gaps that have to be filled after the jobs.
    pub tops_up: bool,
    /// Whether there is work after the jobs in every sub-step.
    pub has_late_work: bool,
    /// Whether it has anything that has to be played or watched before births are planned.
    pub is_directed: bool,
    /// The most events, other than finishing, that an instance sends in a step.
    pub event_room: u32,
    /// The emitters that set off blasts.
    pub blasts: usize,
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
        let (score, wiring) = (Score::new(&mut effect), Wiring::of(&effect));
        let flow = Flow::of(&effect, &wiring, &score)?;
        let timeline = Timeline::new(Cycle::new(effect.duration, effect.looping));

        let (labels, families): (Vec<u32>, Vec<_>) = wiring.families.clone().into_iter().unzip();
        let moves_turn = effect.links.iter().any(|link| {
            matches!(link.action, Action::Move { .. }) && effect.pools[link.pool].look.turn_rate != 0.0
        });
        let rolls_in_cycles = flow.parents_first.len() < effect.pools.len()
            && effect
                .links
                .iter()
                .any(|link| link.probability < 1.0 || matches!(link.action, Action::Emit { .. }));
        let setting =
            Setting { effect: &effect, wiring: &wiring, moves_turn, rolls_in_cycles, timeline, options };
        let pools =
            effect.pools.iter().zip(&flow.capacities).enumerate().map(|(index, (pool, &capacity))| {
                let family = pool.family.and_then(|label| labels.binary_search(&label).ok());
                CompiledPool::new(&setting, index, capacity, family)
            });
        let pools = pools.collect::<Result<Vec<_>, _>>()?;
        let bytes = pools.iter().map(|pool| u64::from(pool.capacity) * pool.particle_bytes() as u64).sum();
        if bytes > MAX_INSTANCE_BYTES {
            return Err(Row(None).error("pools", Problem::TooLarge(bytes)));
        }

        let (mut schedules, mut carried) = (Vec::new(), vec![Vec::new(); effect.emitters.len()]);
        for (index, is_carried) in wiring.carried.iter().enumerate() {
            let list = if *is_carried { &mut carried[index] } else { &mut schedules };
            list.extend(Schedule::all_of(&effect, index, timeline, &score));
        }
        let follows = |link: &Link| matches!(link.action, Action::Carry { follow: true, .. });
        let followed =
            wiring.parents_first(&effect, follows).into_iter().flat_map(|pool| wiring.watchers[pool].clone());

        let has_fillers = pools.iter().any(|pool| pool.filler.is_some());
        let tops_up =
            has_fillers || pools.iter().any(|pool| pool.replacer.is_some() && pool.expiry == Expiry::Die);
        let last_scheduled = schedules.iter().map(|schedule| schedule.end).max().unwrap_or(0);
        let memory = if flow.memory.is_finite() { to_ticks(flow.memory) } else { Ticks::MAX };
        let blasts = effect.emitters.iter().filter_map(|emitter| emitter.volley.as_ref()?.blast).count();
        let event_room = event_room(&effect, &pools, blasts);
        let is_animated =
            !(effect.nodes.is_empty() && effect.parameters.is_empty() && effect.clips.is_empty());
        Ok(Self(Arc::new(Compiled {
            key: options.key.clone(),
            basis: Basis::of(&effect),
            room: Room::of(&effect, &pools, schedules.len()),
            first_pass_end: first_pass_end(&effect, &schedules),
            followed: followed.filter(|&link| follows(&effect.links[link])).collect(),
            children: flow.children,
            parents_first: flow.parents_first,
            cadence: Cadence { longest: to_ticks(effect.max_substep), memory },
            prewarm: step_ticks(effect.prewarm),
            emission_end: if has_fillers { Ticks::MAX } else { last_scheduled },
            has_late_work: tops_up || pools.iter().any(|pool| pool.logs.any()),
            is_directed: is_animated || effect.pools.iter().any(|pool| pool.ends_with_emission),
            effect,
            pools,
            schedules,
            carried,
            score,
            families,
            tops_up,
            event_room,
            blasts,
        })))
    }

    /// The effect that was compiled, with negligible numbers as 0.
    pub fn effect(&self) -> &Effect {
        &self.0.effect
    }

    /// What saves know it by, whatever is edited in its effect: [`CompileOptions::key`], or else the effect's name.
    pub fn key(&self) -> &str {
        self.0.key.as_deref().unwrap_or(&self.0.effect.name)
    }

    /// For each pool, the live particles that an instance has room for by default.
    pub fn capacities(&self) -> impl ExactSizeIterator<Item = u32> {
        self.0.pools.iter().map(|pool| pool.capacity)
    }

    /// A key for what a host keeps for each program, such as textures. A program and its clones have the same one,
    /// which no other has while any of them exists. It differs from run to run.
    pub fn id(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub(crate) fn compiled(&self) -> &Compiled {
        &self.0
    }

    pub(crate) fn pool(&self, index: usize) -> &CompiledPool {
        &self.0.pools[index]
    }
}

fn first_pass_end(effect: &Effect, schedules: &[Schedule]) -> Ticks {
    let cycles = effect.emitters.iter().filter_map(|emitter| emitter.cycle);
    let passes = cycles.map(|cycle| step_ticks(cycle.delay) + step_ticks(cycle.duration));
    let ends = schedules.iter().map(|schedule| schedule.end).filter(|&end| end < Ticks::MAX);
    let opening = effect.opening.iter().map(|&clip| step_ticks(effect.clips[clip].duration)).sum();
    step_ticks(effect.prewarm) + passes.chain(ends).fold(step_ticks(effect.duration).max(opening), Ticks::max)
}

fn event_room(effect: &Effect, pools: &[CompiledPool], blasts: usize) -> u32 {
    // A step can hold the end of one pass and the start of the next, and a lane two particles.
    let twice = |count: usize| (2 * count as u32).min(MAX_EVENTS);
    let cues = twice(effect.clips.iter().map(|clip| clip.cues.len()).max().unwrap_or(0));
    let notifying =
        effect.links.iter().filter(|link| matches!(link.action, Action::Notify { .. } | Action::Report));
    let notices: u32 = notifying.map(|link| twice(pools[link.pool].capacity as usize).max(MAX_HITS)).sum();
    let hits = pools.iter().filter(|pool| pool.logs.hits).count() as u32 * MAX_HITS;
    cues + notices + hits + 2 * blasts as u32
}

/// A program equals only itself and its clones.
impl PartialEq for Program {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Program {}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Program").field("name", &self.effect().name).finish_non_exhaustive()
    }
}
