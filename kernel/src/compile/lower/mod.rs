//! From one pool's fields to its lists of operations.
//!
//! A pool has an [`Attribute`]'s columns if an operation asks for them. Where they lie depends on all the others, so
//! a pool that asks for any is lowered a second time, knowing them all.

mod birth;
mod collision;
mod emit;
mod forces;
mod fused;
mod look;
mod material;
mod motion;

use alloc::vec::Vec;

use super::{Change, Export, Import, Life, Names, Scope, Values};
use crate::base::{Interval, MAX_STATE, Pass, prefetch, to_ticks};
use crate::effect::{Action, Basis, Cycle, Effect, Pool, Stage, Variable};
use crate::ops::{Function, Inputs, Instruction, Op, Operand, Sweep, Weights, When};
use crate::storage::{Attribute, Attributes, Consecutive, DeclaredColumns, Layout, SCRATCH_VECTORS, Temp};
pub(crate) use birth::*;

/// What the rest of an effect asks of one of its pools.
#[derive(Clone, Copy)]
pub(crate) struct Role<'a> {
    pub index: usize,
    pub emitters: &'a [usize],
    /// For each emitter of the effect, whether a link fires or carries it.
    pub linked: &'a [bool],
    pub life: Life,
    /// Seconds, unless the host sets a parameter. It is infinite unless each particle has its own life.
    pub longest_life: f32,
    pub imports: &'a [(Import, usize)],
    pub exports: &'a [Export],
    /// Whether links want to know where its particles die.
    pub is_watched: bool,
    /// Whether each death is replaced at its own instant.
    pub is_replaced: bool,
    /// The attributes that links read or write.
    pub attributes: &'a [Attribute],
    pub float_colors: bool,
    /// The size past which its geometry would reach too far.
    pub largest_size: f32,

    /// The most operations that it may have.
    pub most_operations: usize,
}

/// All that is done to the particles of a pool, with the columns that it is done in.
pub(crate) struct Code {
    pub layout: Layout,
    pub inputs: Inputs,
    /// Works out what is the same for all of an instance's particles. It runs whenever the inputs have been filled.
    pub instance: Vec<Instruction>,
    /// The source of each of the pool's emitters, in their order.
    pub sources: Vec<Source>,
    /// Starts the life of a particle that a link has moved here, in place of a source.
    pub arrive: Vec<Instruction>,
    /// The parameters that births read as of their own instants, and the scratch column of each.
    pub parameters: Vec<(usize, Temp)>,
    /// The scratch column of each number that a parent hands down, with what it is for a particle that has no parent.
    pub imports: Vec<(Temp, f32)>,
    /// Runs the pool's `life` and `birth` on a newborn that has its place.
    pub assign: Vec<Instruction>,
    /// Puts a newborn at a random point of its life.
    pub stagger: Vec<Instruction>,
    /// Completes a newborn that has its place and age.
    pub birth: Vec<Instruction>,
    /// The integrator's weights, if they follow from the length of the step alone.
    pub weights: Option<Weights>,
    pub step: Vec<Instruction>,
    /// Sets what `step` would, for a newborn that does not move in its first sub-step.
    pub hold: Vec<Instruction>,
    pub look: Vec<Instruction>,
    /// The scratch columns that say how far each particle with a trail has jumped.
    pub jumps: Option<[Temp; 3]>,
    /// Works out what links want to know of a particle, in the scratch columns of the `cargo`.
    pub export: Vec<Instruction>,
    pub cargo: Vec<Temp>,
    /// Whether a long sub-step takes a particle just where many short ones would.
    pub is_exact: bool,
    /// Whether an expression can put a particle anywhere, or give it any speed.
    pub is_unbounded: bool,
    pub operations: usize,
}

impl Code {
    /// `None` if it needs too many operations or scratch columns.
    pub(super) fn new(names: Names<'_>, role: Role<'_>) -> Option<Self> {
        let (effect, mut used) = (names.effect, Attributes::default());
        let (pool, declared) = (&effect.pools[role.index], declared_columns(names, role.index));
        role.attributes.iter().for_each(|&attribute| used[attribute as usize] = true);
        let ranges = &Vec::from_iter(declared.iter().map(|it| it.ranges));
        loop {
            let mut inputs = Inputs {
                pool: role.index,
                space: pool.space,
                node: pool.node,
                basis: Basis::of(effect),
                is_pinned: effect.pinned,
                timeline: Cycle::new(effect.duration, effect.looping).timeline(),
                engine_step: effect.engine_step.map(to_ticks),
                ..Inputs::default()
            };
            let imports = Vec::from_iter(
                role.imports.iter().map(|(import, _)| (inputs.reserve::<1>()[0], import.default())),
            );
            let mut lowering = Lowering {
                names,
                effect,
                pool,
                role,
                ranges,
                layout: Layout::new(used, declared.clone()),
                used,
                inputs,
                imports,
                parameters: Vec::new(),
                launched: [None; 5],
                hit: None,
                lifespan: None,
                change: Change::Never,
                operations: 0,
                instance: Vec::new(),
                list: Vec::new(),
                pass: Pass::Look,
            };
            let code = lowering.code()?;
            if lowering.used == used {
                return Some(code);
            }
            used = lowering.used;
        }
    }

    /// Starts to fetch the lists that a job runs.
    pub fn prefetch(&self) {
        [&self.step, &self.look, &self.birth].into_iter().for_each(|list| prefetch::whole(&list[..]));
        prefetch::whole(&self.inputs.scalars[..]);
        prefetch::whole(&self.inputs.vectors[..]);
        prefetch::whole(&self.sources[..]);
    }

    /// Whether anything but age can end a life.
    pub fn kills(&self) -> bool {
        self.step.iter().any(|it| matches!(it.op, Op::Sweep(_) | Op::Kill(_)))
    }

    pub fn sweep(&self) -> Option<&Sweep> {
        self.step.iter().find_map(|it| if let Op::Sweep(sweep) = &it.op { Some(&**sweep) } else { None })
    }
}

/// A pool's attributes, each with all that its birth and its steps can make it.
fn declared_columns(names: Names<'_>, pool: usize) -> Vec<DeclaredColumns> {
    let graph = &Values::new();
    let (born, _) = Scope::new(graph, names, pool, Stage::Life, &[]).born();
    let later = Scope::new(graph, names, pool, Stage::Moved, &[]);
    let each = names.attributes[pool].iter().zip(born.attributes).map(|(it, first)| {
        let assignments = later.pool.step.attributes.iter().filter(|assignment| assignment.name == it.name);
        let values =
            Vec::from_iter(assignments.map(|assignment| later.value(&assignment.value.0)).chain([first]));
        let ranges = core::array::from_fn(|part| {
            let ranges = values.iter().map(|value| value.of[part].with(Function::Limit, MAX_STATE).range());
            Interval::around(ranges.flat_map(|range| [range.min, range.max]))
        });
        DeclaredColumns { name: it.name.clone(), kind: it.kind, first: Default::default(), ranges }
    });
    each.collect()
}

struct Lowering<'a> {
    names: Names<'a>,
    effect: &'a Effect,
    pool: &'a Pool,
    role: Role<'a>,
    /// The ranges of the declared attributes.
    ranges: &'a [[Interval; 4]],
    layout: Layout,
    used: Attributes,
    inputs: Inputs,
    imports: Vec<(Temp, f32)>,
    parameters: Vec<(usize, Temp)>,
    /// The columns of each [`Leaf::Launched`](super::Leaf::Launched), and of the last hit's normal, once they are asked for.
    launched: [Option<Temp>; 5],
    hit: Option<[Temp; 3]>,
    /// The column of each life as it was before the step, if the step can cut it short and a link may ask for it.
    lifespan: Option<Temp>,
    /// The most that any value which moves a particle can change within a sub-step.
    change: Change,
    operations: usize,
    instance: Vec<Instruction>,
    /// The list that is being written, and the pass that new operations count in.
    list: Vec<Instruction>,
    pass: Pass,
}

impl<'a> Lowering<'a> {
    fn code(&mut self) -> Option<Code> {
        let look = self.look();
        self.layout.add_trail(
            self.pool.draw.history().map_or(0, |(points, _)| points as usize),
            self.role.is_replaced,
        );
        // The export comes before the motion, and the assignments before the sources, which give them what they ask for.
        let (export, cargo) = self.export();
        let motion::MotionLists { birth, weights, step, hold, jumps } = self.motion();
        let (assign, is_unbounded) = self.assignments();
        let wanted = self.launched.map(|temp| temp.is_some());
        let fits = |this: &Self| {
            this.operations <= this.role.most_operations
                && this.inputs.temps() + this.layout.trail.start < SCRATCH_VECTORS - 4
        };
        let sources = self
            .role
            .emitters
            .iter()
            .map(|&emitter| fits(self).then(|| self.source(emitter, wanted)))
            .collect::<Option<_>>()?;
        let (arrive, stagger) = (self.arrive(wanted), self.stagger());
        fits(self).then(|| Code {
            is_exact: self.change == Change::Never
                && step.iter().all(|instruction| instruction.op.is_exact()),
            layout: self.layout.clone(),
            inputs: core::mem::take(&mut self.inputs),
            instance: core::mem::take(&mut self.instance),
            parameters: core::mem::take(&mut self.parameters),
            imports: core::mem::take(&mut self.imports),
            operations: self.operations,
            sources,
            arrive,
            assign,
            stagger,
            birth,
            weights,
            step,
            hold,
            look,
            jumps,
            export,
            cargo,
            is_unbounded: is_unbounded || self.pool.step.position.is_some(),
        })
    }

    fn scope<'g>(&self, graph: &'g Values<'g>, stage: Stage) -> Scope<'g>
    where
        'a: 'g,
    {
        Scope::new(graph, self.names, self.role.index, stage, self.ranges)
    }

    /// The particle as it is, or as it was when it died. One that died early still has its whole life.
    fn at_death<'g>(&self, scope: Scope<'g>) -> Scope<'g> {
        let mut scope = scope.at_death();
        if let Some(lifespan) = self.lifespan {
            let lives_on = scope.age.below(scope.life.then(Function::Abs));
            scope.life = lives_on.select(scope.life, scope.graph.temp(lifespan));
        }
        scope
    }

    /// The operations that work out the pool's cargo, and its columns.
    fn export(&mut self) -> (Vec<Instruction>, Vec<Temp>) {
        let (graph, pool) = (&Values::new(), self.pool);
        let dies_early = self.collides() || pool.step.kill != false.into();
        self.lifespan = (dies_early && !self.role.exports.is_empty()).then(|| self.inputs.reserve::<1>()[0]);
        let (scope, names) = (self.at_death(self.scope(graph, Stage::Link)), self.names);
        let values = self.role.exports.iter().map(|&export| match export {
            Export::Part(Import::Attribute(index), part) => {
                scope.attribute(&names.shared[index].0).map_or(graph.constant(0.0), |it| it.of[part])
            }
            Export::Part(Import::Color, part) => scope.variable(Variable::ParentColor).of[part],
            Export::Part(Import::Size, _) => scope.variable(Variable::ParentSize).number(),
            Export::Part(_, part) => scope.variable(Variable::HitNormal).of[part],
            Export::Condition(link) => scope.number(&names.effect.links[link].condition),
            Export::Count(link) => match &names.effect.links[link].action {
                Action::Emit { count, .. } => scope.number(count),
                _ => graph.constant(0.0),
            },
        });
        let outputs =
            Vec::from_iter(values.map(|value| (value, Operand::Temp(self.inputs.reserve::<1>()[0]))));
        let cargo = outputs.iter().filter_map(|output| output.1.as_temp()).collect();
        (self.list(Pass::Links, |this| this.set(&outputs)), cargo)
    }

    /// The columns of an attribute, which the pool is to have.
    fn attribute<T: Consecutive>(&mut self, attribute: Attribute) -> T {
        self.used[attribute as usize] = true;
        T::from_first(self.layout.attributes[attribute as usize].unwrap_or(self.layout.size))
    }

    fn push(&mut self, op: Op) {
        self.operations += 1;
        self.list.push(Instruction { op, pass: self.pass });
    }

    /// The operations that `write` pushes.
    fn list(&mut self, pass: Pass, write: impl FnOnce(&mut Self)) -> Vec<Instruction> {
        self.pass = pass;
        write(self);
        core::mem::take(&mut self.list)
    }

    /// All the inputs that `request` asks for are read in the middle of the sub-step, and not at its end.
    fn midway<T>(&mut self, request: impl FnOnce(&mut Self) -> T) -> T {
        self.inputs.when = When::Midway;
        let requested = request(self);
        self.inputs.when = When::End;
        requested
    }
}
