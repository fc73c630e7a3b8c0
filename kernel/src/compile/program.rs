//! A compiled effect as a whole.

use alloc::{boxed::Box, collections::BTreeMap, string::String, sync::Arc, vec, vec::Vec};
use core::fmt;

use glam::Mat3;

use super::{
    Amount, Amounts, Analysis, Animation, Cargo, Change, Code, CompiledPool, DrawPass, Flow, Graph, HostLoad,
    Names, Route, Schedule, Setting, Skeleton, covered_values, expand, inherited,
};
use crate::base::{
    EVENT_SECONDS, Interval, MAX_CAPACITY, MAX_EVENTS, MAX_INSTANCE_BYTES, MAX_OPERATIONS, MAX_SUBSTEPS,
    SubstepLimits, Substeps, Ticks, step_ticks, to_ticks,
};
use crate::effect::validate::{CompileError, Problem, Row, validate};
use crate::effect::{
    Action, Axes, Basis, Blast, Burst, Clip, ColorSpace, Cycle, Draw, Effect, Emitter, Expiry, Function,
    Link, Node, Parameter, Shape, Stage, Term, Trigger, Type, Variable,
};
use crate::ops::{Modules, Tiling};
use crate::storage::{PAGE_LANES, ShadingInputs};

/// Seconds in a sub-step of motion that cannot be solved exactly. It is one at 50 Hz and up, and two of 1/60 s at 30 Hz.
const FINE_SUBSTEP: f32 = 0.02;
/// An effect that allows very long sub-steps gets this share of them instead.
const FINE_SHARE: f32 = 0.4;
/// What a birth costs besides its first move, in moves.
pub(crate) const BIRTH_WORK: u64 = 8;

/// A prewarm that costs more, which is about a second, is not worth playing from its start.
const MOST_PREWARM_WORK: u64 = 1 << 30;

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

/// A validated effect with its constants folded and its unused operations and columns dropped.
///
/// Cloning is cheap. Instances of one program, or of its clones, share their columns.
#[derive(Clone)]
pub struct Program(Arc<Compiled>);

/// What a step and a view work from.
pub(crate) struct Compiled {
    /// The source, for the host's calls and for saves, which go by names. Nothing that steps or draws reads it.
    pub effect: Effect,
    /// The effect as it was given, if `effect` has had its emitters put on one clock.
    given: Option<Box<Effect>>,
    pub amounts: Amounts,
    pub analysis: Analysis,
    pub emitters: Vec<CompiledEmitter>,
    pub links: Vec<Link>,
    pub routes: Vec<Route>,
    pub settings: Settings,
    key: Option<String>,
    pub basis: Basis,
    /// What an instance's lists hold, at the default capacities.
    pub room: ListSizes,
    pub pools: Vec<CompiledPool>,
    /// The schedules that the instance itself runs.
    pub schedules: Vec<Schedule>,
    /// For each emitter, the schedules that its carriers run.
    pub carried: Vec<Vec<Schedule>>,
    pub animation: Animation,
    pub skeleton: Skeleton,
    /// The pools, each after all that feed it. Those on or after a cycle are left out.
    pub parents_first: Vec<usize>,
    /// Each pool of carriers whose children follow them, with the children's pool. It comes after the one that feeds it.
    pub followed: Vec<(usize, usize)>,
    /// For each link, the most live particles that it gives one parent.
    pub children: Vec<u32>,
    /// The pools of each family.
    pub families: Vec<Vec<usize>>,
    pub substep_limits: SubstepLimits,
    pub prewarm: Ticks,
    /// From this time on nothing is born except through links, clips and the host.
    pub emission_end: Ticks,
    /// When all its timelines and its opening have been through one pass, after the prewarm.
    pub first_pass_end: Ticks,
    /// Whether any pool can be left with gaps that have to be filled after the jobs.
    pub tops_up: bool,
    /// The pools that may leave work for after the jobs in any sub-step.
    pub late_pools: Vec<usize>,
    /// The pools whose newborns are measured along their chains.
    pub tiled_chains: Vec<(usize, Tiling)>,
    /// Whether it has anything that has to be played or watched before births are planned.
    pub is_animated: bool,
    /// Whether any pool is drawn as ribbons, for which the host's moves follow arcs.
    pub has_ribbons: bool,
    /// Whether a look reads something that the host can move or turn back while the particles stand still.
    pub looks_around: bool,
    /// The most events, other than finishing, that an instance sends in a step at its default capacities.
    pub event_room: u32,
    /// For each pool, the events that one more lane adds to `event_room`.
    pub lane_events: Vec<u32>,
    /// Whether any pool leaves its capacity to the kernel.
    pub can_grow: bool,
    /// Whether a pool can grow, and an emitter emits by distance.
    pub grows_with_travel: bool,
    /// For each parameter, the values that the default capacities allow for.
    pub covered: Vec<Interval>,
    /// The [work](crate::Config::work_per_step) of a sub-step: for the instance, and for a particle of each pool.
    pub instance_work: u64,
    pub particle_work: Vec<u64>,
    /// The emitters that set off blasts.
    pub blasts: usize,
    /// Whether it has blasts, or particles that the host hears of. Its instances then have to take turns with others.
    pub reaches_out: bool,
}

/// What a step needs of an emitter, besides its schedules and its [`Source`](super::Source).
pub(crate) struct CompiledEmitter {
    pub pool: usize,
    pub node: Option<usize>,
    pub waits_for: Option<usize>,
    /// The births at each signal that it listens for, and the blast that goes with them.
    pub on_signal: (Amount, Option<Blast>),
    /// The index of the schedule whose progress counts its births, if it counts its own.
    pub counter: Option<usize>,
    /// Whether it makes at most one particle in a pass of its timeline.
    pub is_single: bool,
}

impl CompiledEmitter {
    fn new(emitter: &Emitter, on_signal: Amount) -> Self {
        let Emitter { pool, node, waits_for, .. } = *emitter;
        let streams = emitter.rate != 0.0 || emitter.rate_by_distance != 0.0;
        let keeps = emitter.fill || emitter.keep.is_some() || emitter.on_signal.is_some();
        let is_one = |burst: &Burst| burst.count == 1.0 && burst.firings == 1;
        let is_single = !streams && !keeps && emitter.bursts.len() <= 1 && emitter.bursts.iter().all(is_one);
        let on_signal = (on_signal, emitter.on_signal.as_ref().and_then(|burst| burst.blast));
        Self { pool, node, waits_for, on_signal, counter: None, is_single }
    }
}

/// The fields of an effect as a whole that playing and drawing depend on.
pub(crate) struct Settings {
    pub speed: f32,
    pub is_pinned: bool,
    pub pauses_unseen: bool,
    /// Whether a restart repeats the same random draws.
    pub has_seed: bool,
    pub prewarm_step: Option<Ticks>,
    pub opening: Vec<usize>,
    pub closing: Option<usize>,
    pub color_space: ColorSpace,
    pub axes: Axes,
    pub authored_axes: Axes,
    /// From the authored axes to the world's.
    pub basis: Mat3,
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
        let compiled = Compiled::new(effect, options)?;
        if let Some(pool) = compiled.analysis.pools.iter().position(|pool| pool.capacity.is_none()) {
            return Err(Row::of("pools", pool).error("capacity", Problem::NeedsCapacity));
        }
        match compiled.analysis.bytes() {
            bytes if bytes > MAX_INSTANCE_BYTES => Err(Row(None).error("pools", Problem::TooLarge(bytes))),
            _ => Ok(Self(Arc::new(compiled))),
        }
    }

    /// The room, memory and time that it takes, and what it waits for.
    pub fn analysis(&self) -> &Analysis {
        &self.0.analysis
    }

    /// The effect that was compiled, with negligible numbers as 0.
    pub fn effect(&self) -> &Effect {
        self.0.given.as_deref().unwrap_or(&self.0.effect)
    }

    /// The name and the type of each attribute that the pool with this index declares, in order.
    ///
    /// # Panics
    /// If there is no such pool.
    pub fn attributes(&self, pool: usize) -> impl ExactSizeIterator<Item = (&str, Type)> + Clone {
        self.0.pools[pool].code.layout.declared.iter().map(|it| (&*it.name, it.kind))
    }

    /// What saves know it by, whatever is edited in its effect: [`CompileOptions::key`], or else the effect's name.
    pub fn key(&self) -> &str {
        self.0.key.as_deref().unwrap_or(&self.0.effect.name)
    }

    /// For each pool, the live particles that an instance has room for by default.
    pub fn capacities(&self) -> impl ExactSizeIterator<Item = u32> {
        self.0.pools.iter().map(|pool| pool.capacity)
    }

    /// The ways in which the particles of the pool with this index are drawn, in order.
    ///
    /// # Panics
    /// If there is no such pool.
    #[inline]
    pub fn passes(&self, pool: usize) -> &[DrawPass] {
        &self.0.pools[pool].passes
    }

    /// Where the numbers that a pool's material takes from each particle come from, if it takes any.
    ///
    /// # Panics
    /// If there is no such pool.
    #[inline]
    pub fn shading(&self, pool: usize) -> Option<&ShadingInputs> {
        self.0.pools[pool].code.layout.shading.as_ref().map(|it| &it.0)
    }

    /// A key for what a host keeps for each program, such as textures. A program and its clones have the same one,
    /// which no other has while any of them exists. It differs from run to run.
    #[inline]
    pub fn id(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// The number of its clones, with itself.
    pub(crate) fn holders(&self) -> usize {
        Arc::strong_count(&self.0)
    }

    #[inline]
    pub(crate) fn compiled(&self) -> &Compiled {
        &self.0
    }

    #[inline]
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
    /// Compiles an effect, and does not check that each pool has a capacity, or that an instance fits in memory.
    pub(super) fn new(effect: &Effect, options: &CompileOptions) -> Result<Self, CompileError> {
        let mut effect = effect.clone();
        let attributes = &validate(&mut effect)?;
        let (mut animation, graph) = (Animation::new(&mut effect), Graph::of(&effect));
        let given = expand::has_own_clocks(&effect).then(|| Box::new(effect.clone()));
        if given.is_some() {
            expand::share_clock(&mut effect);
        }
        if graph.parents_first(&effect, |link| link.trigger == Trigger::Birth).len() < effect.pools.len() {
            return Err(Row(None).error("links", Problem::BirthCycle));
        }
        let (labels, families): (Vec<u32>, Vec<_>) = graph.families.clone().into_iter().unzip();
        let moves_turn = effect.links.iter().any(|link| {
            matches!(link.action, Action::Move { .. }) && effect.pools[link.pool].look.spin != 0.0
        });
        let rolls_in_cycles = graph.parents_first(&effect, |_| true).len() < effect.pools.len()
            && effect
                .links
                .iter()
                .any(|link| link.probability < 1.0 || matches!(link.action, Action::Emit { .. }));
        let ends_in_chain = &graph.ends_in_chain(&effect);

        // The meshes are only lent, as they may be large.
        let meshes = core::mem::take(&mut effect.meshes);
        let mut named = Effect { meshes, ..effect.clone() };
        expand::name_draws(&mut named);
        let (Reads { nodes, indexed, looks_around }, inherited) =
            (Reads::of(&mut named), inherited(&mut named));
        let mut shared = BTreeMap::new();
        for it in attributes.iter().flatten() {
            shared
                .entry(it.name.clone())
                .and_modify(|kind: &mut Type| *kind = it.kind.max(*kind))
                .or_insert(it.kind);
        }
        let is_move = |link: &usize| matches!(effect.links[*link].action, Action::Move { .. });
        let names = Names {
            effect: &named,
            attributes,
            shared: &Vec::from_iter(shared),
            keyed: &Vec::from_iter((0..effect.parameters.len()).map(|parameter| animation.keys(parameter))),
            takes_moves: &Vec::from_iter(graph.feeders.iter().map(|links| links.iter().any(is_move))),
        };
        let amounts = Amounts::new(names)?;
        animation.integrate(amounts.emitters.iter().flat_map(|emitter| [emitter.rate, emitter.by_distance]));
        let cargo = &Cargo::new(names, &graph, &amounts, &inherited);
        let setting = Setting {
            names,
            amounts: &amounts,
            animation: &animation,
            cargo,
            indexed: &indexed,
            graph: &graph,
            moves_turn,
            rolls_in_cycles,
            ends_in_chain,
            options,
        };
        let (mut pools, mut operations) = (Vec::new(), MAX_OPERATIONS);
        for (index, pool) in effect.pools.iter().enumerate() {
            let family = pool.family.and_then(|label| labels.binary_search(&label).ok());
            pools.push(CompiledPool::new(&setting, index, family, operations)?);
            operations -= pools[index].code.operations;
        }
        let flow = Flow::of(&effect, &pools, &graph, (&animation, &amounts), HostLoad::NONE);
        let routes = Vec::from_iter(effect.links.iter().zip(&flow.children).enumerate().map(
            |(number, (link, &children))| {
                cargo.route(
                    names,
                    number,
                    if matches!(link.action, Action::Carry { .. }) { 0 } else { children },
                )
            },
        ));
        effect.meshes = named.meshes;

        let mut emitters = Vec::from_iter(
            effect
                .emitters
                .iter()
                .zip(&amounts.emitters)
                .map(|(it, own)| CompiledEmitter::new(it, own.on_signal)),
        );
        let timeline = Cycle::new(effect.duration, effect.looping).timeline();
        let (mut schedules, mut carried) = (Vec::new(), vec![Vec::new(); effect.emitters.len()]);
        for (index, is_carried) in graph.carried.iter().enumerate() {
            let list = if *is_carried { &mut carried[index] } else { &mut schedules };
            let counts_births = !is_carried && pools[emitters[index].pool].counts_births;
            list.extend(Schedule::all_of(&effect, index, timeline, (&amounts, counts_births)));
            emitters[index].counter = counts_births.then(|| list.len() - 1);
        }
        let first_pass_end = first_pass_end(&effect, &schedules);
        let analysis = Analysis::new(&effect, &pools, (&graph, &amounts), &flow, first_pass_end);
        pools
            .iter_mut()
            .zip(&analysis.pools)
            .for_each(|(pool, room)| pool.capacity = room.capacity.unwrap_or(0));
        let is_steady = |rate| matches!(rate, Amount::Keyed(_)) || amounts.change(rate) == Change::Never;
        let is_exact = pools.iter().all(|pool| pool.code.is_exact)
            && amounts.emitters.iter().all(|it| {
                is_steady(it.rate) && is_steady(it.by_distance) && amounts.change(it.scale) == Change::Never
            });
        let longest = effect.max_substep;

        let follows = |link: &Link| matches!(link.action, Action::Carry { follow: true, .. });
        let followed =
            graph.parents_first(&effect, follows).into_iter().flat_map(|pool| graph.watchers[pool].clone());

        let has_fillers = pools.iter().any(|pool| pool.filler.is_some());
        let tops_up =
            has_fillers || pools.iter().any(|pool| pool.replacer.is_some() && pool.expiry == Expiry::Die);
        let last_scheduled = schedules.iter().map(|schedule| schedule.end).max().unwrap_or(0);
        let memory = if flow.memory.is_finite() { to_ticks(flow.memory) } else { Ticks::MAX };
        let blasts = effect.emitters.iter().filter_map(|emitter| emitter.on_signal.as_ref()?.blast).count();
        let lane_events = lane_events(&effect, &pools, &flow);
        let event_room = event_room(&effect, &pools, &lane_events, blasts);
        let reaches_out =
            blasts > 0 || effect.links.iter().any(tells_host) || pools.iter().any(|pool| pool.logs.hits);
        let can_grow = effect.pools.iter().any(|pool| pool.capacity.is_none());
        let has_rig = !(effect.nodes.is_empty() && effect.parameters.is_empty() && effect.clips.is_empty());
        Ok(Self {
            analysis,
            emitters,
            routes,
            given,
            links: effect.links.clone(),
            settings: Settings {
                speed: effect.speed,
                is_pinned: effect.pinned,
                pauses_unseen: effect.pauses_unseen,
                has_seed: effect.seed.is_some(),
                prewarm_step: effect.prewarm_step.map(step_ticks),
                opening: effect.opening.clone(),
                closing: effect.closing,
                color_space: effect.color_space,
                axes: effect.axes,
                authored_axes: effect.authored_axes(),
                basis: effect.basis(),
            },
            key: options.key.clone(),
            skeleton: Skeleton::new(&effect, &pools, &nodes),
            basis: Basis::of(&effect),
            room: ListSizes::of(&effect, &pools, schedules.len(), blasts),
            first_pass_end,
            followed: followed
                .filter(|&link| follows(&effect.links[link]))
                .filter_map(|link| Some((effect.links[link].pool, effect.links[link].destination(&effect)?)))
                .collect(),
            grows_with_travel: can_grow
                && effect.emitters.iter().any(|emitter| emitter.rate_by_distance != 0.0),
            covered: covered_values(&effect, &amounts),
            instance_work: instance_work(&effect, schedules.len())
                + 4 * amounts.formulas.iter().map(|it| it.cost() as u64).sum::<u64>(),
            particle_work: particle_work(&effect, &pools),
            children: flow.children,
            parents_first: flow.parents_first,
            substep_limits: SubstepLimits {
                longest: to_ticks(effect.max_substep),
                usual: to_ticks(if is_exact {
                    longest
                } else {
                    longest.min(FINE_SUBSTEP.max(longest * FINE_SHARE))
                }),
                memory,
            },
            prewarm: step_ticks(effect.prewarm),
            emission_end: if has_fillers { Ticks::MAX } else { last_scheduled },
            late_pools: (0..pools.len())
                .filter(|&pool| {
                    pools[pool].logs.any()
                        || pools[pool].is_tiled_chain()
                        || (tops_up && pools[pool].filler.or(pools[pool].replacer).is_some())
                })
                .collect(),
            tiled_chains: (0..pools.len())
                .filter(|&pool| pools[pool].is_tiled_chain())
                .filter_map(|pool| {
                    Some((pool, Tiling::of(&effect.pools[pool].draw, &pools[pool].code.layout)?))
                })
                .collect(),
            has_ribbons: has_ribbons(&effect),
            looks_around,
            is_animated: has_rig || effect.pools.iter().any(|pool| pool.ends_with_emission),
            effect,
            pools,
            schedules,
            carried,
            animation,
            amounts,
            families,
            tops_up,
            event_room,
            reaches_out,
            lane_events,
            can_grow,
            blasts,
        })
    }

    #[cfg(feature = "profiling")]
    pub fn name(&self) -> &str {
        &self.effect.name
    }

    pub fn nodes(&self) -> &[Node] {
        &self.effect.nodes
    }

    pub fn clips(&self) -> &[Clip] {
        &self.effect.clips
    }

    pub fn parameters(&self) -> &[Parameter] {
        &self.effect.parameters
    }

    #[inline]
    pub fn draw(&self, pool: usize) -> &Draw {
        &self.effect.pools[pool].draw
    }

    /// Under `drive`: each pool's most live particles, and then the most that each link gives one parent.
    pub fn needs(&self, drive: HostLoad<'_>) -> impl Iterator<Item = u32> + use<> {
        let flow = Flow::of(
            &self.effect,
            &self.pools,
            &Graph::of(&self.effect),
            (&self.animation, &self.amounts),
            drive,
        );
        flow.needs.into_iter().map(|need| need.min(MAX_CAPACITY.into()) as u32).chain(flow.children)
    }

    pub fn prewarm_in_steps_of(&self, step: Ticks) -> Substeps {
        let whole = Substeps::of_prewarm(self.prewarm, step, self.substep_limits);
        if whole.rest == 0 {
            return whole;
        }
        let pools = self.pools.iter().zip(&self.particle_work);
        let each: u64 = pools.map(|(pool, work)| u64::from(pool.capacity) * work).sum();
        let work = each.saturating_mul(whole.rest / whole.length);
        if work > MOST_PREWARM_WORK { whole.leaping(self.substep_limits) } else { whole }
    }
}

/// What an effect's expressions read that the rest of a step has to provide.
struct Reads {
    nodes: Vec<usize>,
    /// For each pool, whether its particles' `index` is read.
    indexed: Vec<bool>,
    looks_around: bool,
}

impl Reads {
    fn of(effect: &mut Effect) -> Self {
        let (mut nodes, mut indexed, mut looks_around) = (Vec::new(), vec![false; effect.pools.len()], false);
        effect.visit_formulas(|site, formula| {
            nodes.extend(
                formula
                    .0
                    .iter()
                    .filter_map(|term| if let Term::Node(node) = *term { Some(node) } else { None }),
            );
            indexed[site.pool] |= formula.reads(Variable::Index);
            looks_around |= site.stage == Stage::Look && formula.0.iter().any(is_of_the_world);
        });
        for emitter in &effect.emitters {
            indexed[emitter.pool] |= matches!(&emitter.shape, Shape::Arc { steps, .. } if *steps != 0.0);
        }
        Self { nodes, indexed, looks_around }
    }
}

fn is_of_the_world(term: &Term) -> bool {
    use Variable::{Camera, InstanceScale, Position, Time, Timeline};
    match *term {
        Term::Variable(Position | Camera | InstanceScale | Time | Timeline) | Term::Node(_) => true,
        Term::Call(function) => function == Function::Placed || function.is_field(),
        _ => false,
    }
}

fn has_ribbons(effect: &Effect) -> bool {
    effect.pools.iter().any(|pool| pool.draw.ribbon().is_some())
}

/// Whether a link sends the host events.
pub(crate) fn tells_host(link: &Link) -> bool {
    matches!(link.action, Action::Notify { .. } | Action::Report)
}

fn lane_events(effect: &Effect, pools: &[CompiledPool], flow: &Flow) -> Vec<u32> {
    let tells = |link: &&usize| tells_host(&effect.links[**link]);
    let each = |(index, pool): (usize, &CompiledPool)| {
        // A particle may land again after a hop.
        let hits = 2 * u32::from(pool.logs.hits);
        (pool.watchers.iter().filter(tells).count() as u32 + hits) * flow.turnover(index, pool.capacity)
    };
    pools.iter().enumerate().map(each).collect()
}

fn event_room(effect: &Effect, pools: &[CompiledPool], lane_events: &[u32], blasts: usize) -> u32 {
    /// The events to spare for each pool that sends any, as an average is no bound on a few particles.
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
    let blasts = blasts as u64 * (2 + cues.min(MAX_SUBSTEPS.into()));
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

/// For each of an effect's pools, the cost of one particle.
pub(crate) fn particle_work(effect: &Effect, pools: &[CompiledPool]) -> alloc::vec::Vec<u64> {
    let each = effect.pools.iter().zip(pools).map(|(pool, compiled)| {
        let links = compiled.watchers.iter().map(|&link| match effect.links[link].action {
            Action::Carry { emitter, .. } => 16 * (1 + effect.emitters[emitter].bursts.len()),
            _ => 1,
        });
        let Code { step, inputs, layout, operations: all, .. } = &compiled.code;
        let operations = step.iter().map(|instruction| instruction.op.cost()).sum::<usize>()
            + 4 * pool.custom.len()
            + all / 32;
        (1 + operations + inputs.reserved / 4 + layout.trail.len() / 16 + links.sum::<usize>()) as u64
    });
    each.collect()
}

/// The cost of an instance that has no particles.
pub(crate) fn instance_work(effect: &Effect, schedules: usize) -> u64 {
    let tracks = effect.clips.iter().map(|clip| clip.tracks.len()).max().unwrap_or(0);
    (100 + 30 * (effect.nodes.len() + tracks)
        + 10 * (schedules + effect.links.len())
        + effect.parameters.len()) as u64
}

#[derive(Clone, Copy, Default)]
pub(crate) struct ListSizes {
    pub slabs: usize,
    pub schedules: usize,
    pub pools: usize,
    pub emitters: usize,
    pub parameters: usize,
    pub nodes: usize,
    pub swings: usize,
    pub firings: usize,
    /// The most notices of one sub-step.
    pub notices: usize,
}

impl ListSizes {
    pub fn of(effect: &Effect, pools: &[CompiledPool], schedules: usize, blasts: usize) -> Self {
        // A sub-step can hold the whole opening, and then the end of a pass, whole passes and the start of one.
        let opening: usize = effect.opening.iter().map(|&clip| effect.clips[clip].cues.len()).sum();
        let in_passes = |clip: &Clip| clip.cues.len() * if clip.looping { 3 } else { 1 };
        let hears_signals = effect.emitters.iter().any(|emitter| emitter.on_signal.is_some());
        Self {
            slabs: pools.iter().map(|pool| (pool.capacity as usize).div_ceil(PAGE_LANES)).sum(),
            schedules,
            pools: pools.len(),
            emitters: effect.emitters.len(),
            parameters: effect.parameters.len(),
            nodes: effect.nodes.len(),
            swings: if has_ribbons(effect) { effect.nodes.len() + 1 } else { 0 },
            firings: if hears_signals { effect.emitters.len() } else { 0 },
            notices: opening + effect.clips.iter().map(in_passes).max().unwrap_or(0) + blasts,
        }
    }
}
