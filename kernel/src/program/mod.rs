//! From an [`Effect`] to the immutable [`Program`] that its instances share.

mod basis;
mod error;
mod flow;
mod pool;
mod substep;
mod travel;
mod validate;
mod wiring;
mod work;

use alloc::{string::String, sync::Arc, vec, vec::Vec};
use core::fmt;

pub(crate) use basis::Basis;
pub use error::{CompileError, Problem};
pub(crate) use flow::Drive;
pub(crate) use pool::CompiledPool;
pub(crate) use validate::{Checked, Checker, validated};
pub(crate) use work::BIRTH_WORK;

use crate::animation::Score;
use crate::effect::{Action, Cycle, Effect, Expiry, Interval, Link, Trigger};
use crate::limits::{EVENT_SECONDS, MAX_CAPACITY, MAX_EVENTS, MAX_INSTANCE_BYTES};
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
    /// The most events, other than finishing, that an instance sends in a step at its default capacities.
    pub event_room: u32,
    /// For each pool, what one more lane adds to that.
    pub lane_events: Vec<u32>,
    /// Whether any pool leaves its capacity to the kernel.
    pub can_grow: bool,
    /// Whether it can, and has an emitter by distance.
    pub grows_with_travel: bool,
    /// For each parameter, the values that the default capacities allow for.
    pub covered: Vec<Interval>,
    /// The [work](crate::Config::work_per_step) of a sub-step: for the instance, and for a particle of each pool.
    pub instance_work: u64,
    pub particle_work: Vec<u64>,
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
        if wiring.parents_first(&effect, |link| link.trigger == Trigger::Birth).len() < effect.pools.len() {
            return Err(Row(None).error("links", Problem::BirthCycle));
        }
        let flow = Flow::of(&effect, &wiring, &score, Drive::NONE);
        let capacities = flow.capacities(&effect)?;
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
        let ends_in_chain = &wiring.ends_in_chain(&effect);
        let setting = Setting {
            effect: &effect,
            wiring: &wiring,
            moves_turn,
            rolls_in_cycles,
            ends_in_chain,
            timeline,
            options,
        };
        let pools = effect.pools.iter().zip(&capacities).enumerate().map(|(index, (pool, &capacity))| {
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
        let lane_events = lane_events(&effect, &pools, &flow);
        let event_room = event_room(&effect, &pools, &lane_events, blasts);
        let can_grow = effect.pools.iter().any(|pool| pool.capacity.is_none());
        let is_animated =
            !(effect.nodes.is_empty() && effect.parameters.is_empty() && effect.clips.is_empty());
        Ok(Self(Arc::new(Compiled {
            key: options.key.clone(),
            basis: Basis::of(&effect),
            room: Room::of(&effect, &pools, schedules.len()),
            first_pass_end: first_pass_end(&effect, &schedules),
            followed: followed.filter(|&link| follows(&effect.links[link])).collect(),
            grows_with_travel: can_grow
                && effect.emitters.iter().any(|emitter| emitter.rate_by_distance != 0.0),
            covered: flow::covered_values(&effect),
            instance_work: work::of_instance(&effect, schedules.len()),
            particle_work: work::of_particles(&effect, &pools),
            children: flow.children,
            parents_first: flow.parents_first,
            cadence: Cadence {
                longest: to_ticks(effect.max_substep),
                usual: substep::usual(&effect, &score),
                memory,
            },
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
            lane_events,
            can_grow,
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

    /// The number of its clones, with itself.
    pub(crate) fn holders(&self) -> usize {
        Arc::strong_count(&self.0)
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

impl Compiled {
    /// Under `drive`: each pool's most live particles, and then the most that each link gives one parent.
    pub fn needs(&self, drive: Drive<'_>) -> impl Iterator<Item = u32> + use<> {
        let flow = Flow::of(&self.effect, &Wiring::of(&self.effect), &self.score, drive);
        flow.needs.into_iter().map(|need| need.min(MAX_CAPACITY.into()) as u32).chain(flow.children)
    }
}

fn lane_events(effect: &Effect, pools: &[CompiledPool], flow: &Flow) -> Vec<u32> {
    let tells = |link: &&usize| matches!(effect.links[**link].action, Action::Notify { .. } | Action::Report);
    let each = |(index, pool): (usize, &CompiledPool)| {
        // A particle may land again after a hop.
        let hits = 2 * u32::from(pool.logs.hits);
        (pool.watchers.iter().filter(tells).count() as u32 + hits) * flow.turnover(index, pool.capacity)
    };
    pools.iter().enumerate().map(each).collect()
}

fn event_room(effect: &Effect, pools: &[CompiledPool], lane_events: &[u32], blasts: usize) -> u32 {
    /// For each pool that sends any, as an average is no bound on a few particles.
    const SPARE_EVENTS: u64 = 16;
    // A step can hold the end of one pass and the start of the next, and the whole opening.
    let cues_of = |clip: usize| effect.clips[clip].cues.len() as f32;
    let in_a_loop = effect.clips.iter().enumerate().map(|(index, clip)| {
        cues_of(index)
            * (2.0
                + if clip.looping && clip.duration > 0.0 {
                    libm::floorf(EVENT_SECONDS / clip.duration)
                } else {
                    0.0
                })
    });
    let in_turn: f32 = effect.opening.iter().chain(&effect.closing).map(|&clip| cues_of(clip)).sum();
    let cues = (in_a_loop.fold(0.0, f32::max) + in_turn).min(MAX_EVENTS as f32) as u64;
    let of_pool = |(pool, &events): (&CompiledPool, &u32)| {
        u64::from(events) * u64::from(pool.capacity) + u64::from(events > 0) * SPARE_EVENTS
    };
    // An emitter sets off one blast in a sub-step.
    let blasts = blasts as u64 * (2 + cues.min(crate::limits::MAX_SUBSTEPS.into()));
    (cues + blasts + pools.iter().zip(lane_events).map(of_pool).sum::<u64>()).min(MAX_EVENTS.into()) as u32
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
