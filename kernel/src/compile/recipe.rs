//! A compiled pool, translated for a GPU by running its operations on the [`Tracer`].

use alloc::{format, string::String, sync::Arc, vec, vec::Vec};
use core::cell::RefCell;
use core::fmt;

use glam::Vec3;

use super::{Code, Compiled, CompiledPool, Program, Rule, Source};
use crate::base::{MAX_STATE, Simd, Stopwatch, TRACE_PRELUDE, Trace, Traced, Tracer, Type, Vec3s};
use crate::effect::{Collider, Expiry, Geometry, Pool, Space};
use crate::ops::{Anchor, BlockState, Context, Instruction, Op, Operand, Ranges, apply_style, clamp_state};
use crate::scenery::Scenery;
use crate::storage::{Block, ColorColumns, Column, LaneSet, Table, Temp, Vector};

/// Bytes of WGSL past which a driver would take too long over it.
const LONGEST_SOURCE: usize = 1 << 20;

/// Why a pool has to stay in the world. It displays as a clause, such as "it has a trail".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refusal {
    /// The effect has no pool with that index.
    NoSuchPool,
    /// It has the named feature, for which lanes would have to know of each other or of the world.
    Has(&'static str),
    /// One of its operations reads this of the host's.
    Reads(&'static str),
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSuchPool => f.write_str("there is no such pool"),
            Self::Has(feature) => write!(f, "it has {feature}"),
            Self::Reads(data) => write!(f, "it needs the host's {data}"),
        }
    }
}

impl core::error::Error for Refusal {}

/// The operations of one pool as WGSL, which is generated from the kernel's own loops. Cloning is cheap.
#[derive(Clone)]
pub struct Recipe(pub(crate) Arc<Translated>);

pub(crate) struct Translated {
    pub program: Program,
    pub pool: usize,
    wgsl: String,
    table: Vec<f32>,
    /// The constants, with gaps for what changes: the pool's inputs from 0 on, and the next two. The first is the
    /// length of the sub-step.
    pub values: Vec<f32>,
    /// Where the host's factor on the size is, and then its tint.
    pub style: usize,
    /// For each source, where its vectors are: `Path::parts` of the emitter and of the pool's node, the inherited
    /// velocity, the host's factor on the speed, and each parameter at the end and the start of the sub-step.
    pub sources: Vec<usize>,
    /// What the bounds of its particles depend on, besides the ranges of its operations.
    pub colliders: Vec<Collider>,
    pub least_drag: f32,
}

impl Recipe {
    /// The most numbers in [`Substep::values`](crate::offload::Substep::values).
    pub const MAX_VALUES: usize = 2048;

    /// The recipe for the pool with this index.
    ///
    /// # Errors
    /// If it cannot be offloaded.
    pub fn new(program: &Program, pool: usize) -> Result<Self, Refusal> {
        let compiled = program.compiled().pools.get(pool).ok_or(Refusal::NoSuchPool)?;
        check(program.compiled(), pool)?;
        let (code, translator) = (&compiled.code, &Translator::new(&compiled.code));
        let style = translator.reserve(5);
        let sources =
            Vec::from_iter(code.sources.iter().map(|_| translator.reserve(3 * (20 + code.parameters.len()))));

        let list = |list: &[Instruction]| {
            String::from_iter(
                list.iter().map(|it| translator.operation(&it.op).wgsl(Op::NAMES[it.op.kind()])),
            )
        };
        let launches = code.sources.iter().zip(&sources).enumerate().map(|(index, (source, &first))| {
            let [parameters, place] = translate_source(translator, source, first);
            format!("if source == {index}u {{\n{parameters}{}{place}}}\n", list(&source.launch))
        });
        let weights = translator
            .translate(|block, _| code.weights.iter().for_each(|weights| weights.fill(block, None)));
        let restyle = translator.translate(|block, _| {
            let factors = core::array::from_fn(|index| block.simd.value(style + index));
            apply_style(block, &code.layout, compiled.largest_size(), 0..1, factors);
        });
        let functions = [
            ("run_instance()", list(&code.instance)),
            ("run_launch(source: u32)", launches.chain([list(&code.assign)]).collect()),
            ("run_stagger()", list(&code.stagger)),
            ("run_birth()", list(&code.birth)),
            ("run_hold()", list(&code.hold)),
            ("run_step()", weights.wgsl("weights") + &list(&code.step)),
            ("run_look()", list(&code.look) + &restyle.wgsl("style")),
        ];
        let mut wgsl =
            format!("{TRACE_PRELUDE}var<private> r: array<u32, {}>;\n", translator.registers().count());
        wgsl.extend(functions.map(|(head, body)| format!("fn {head} {{\n{body}}}\n")));

        let Trace { values, table, .. } = translator.trace.take();
        if values.len() > Self::MAX_VALUES || wgsl.len() > LONGEST_SOURCE {
            return Err(Refusal::Has("too many emitters, forces or colliders"));
        }
        let Pool { colliders, drag, .. } = &program.compiled().effect.pools[pool];
        let (colliders, least_drag) = (colliders.clone(), drag.as_constant().unwrap_or(0.0));
        Ok(Self(Arc::new(Translated {
            program: program.clone(),
            pool,
            wgsl,
            table,
            values,
            style,
            sources,
            colliders,
            least_drag,
        })))
    }

    /// Part of a WGSL module. It declares one lane's registers, `r`, which start with the pool's [columns](Recipe::columns),
    /// and these functions on them. The module has to add `table: array<f32>` and `fn value(index: u32) -> u32`, which
    /// gives the bits of one of a sub-step's values.
    ///
    /// | Function | Does |
    /// |---|---|
    /// | `run_instance()` | Works out what the others share. Call it first. |
    /// | `run_launch(source)` | Gives a particle that has the seed of an id, a `NUMBER` and a `STEP` its life, position and velocity. |
    /// | `run_stagger()` | Puts it at a random point of its life. |
    /// | `run_birth()` | Completes it. |
    /// | `run_step()` | Moves and ages it for the seconds in `STEP`. One that is killed gets a life below its age. |
    /// | `run_hold()` | Stands in for that, for a newborn that is not to move. |
    /// | `run_look()` | Works out its draw columns. |
    pub fn wgsl(&self) -> &str {
        &self.0.wgsl
    }

    /// The long curves and the lists of points.
    pub fn table(&self) -> &[f32] {
        &self.0.table
    }

    /// The length of [`Substep::values`](crate::offload::Substep::values).
    pub fn value_count(&self) -> usize {
        self.0.values.len()
    }

    /// The most [`Substep::births`](crate::offload::Substep::births) that there can be. It is 0 for a pool that is kept full.
    pub fn most_births(&self) -> usize {
        if self.compiled().filler.is_some() { 0 } else { self.compiled().commands }
    }

    /// The 32-bit columns that the pool has. Its state comes before `SIZE`, and its draw columns from there on.
    pub fn column_count(&self) -> usize {
        self.compiled().code.layout.trail.start
    }

    /// The name of each register that a runner may need, and its index if the pool has it. Of a vector, a
    /// float colour, the next frame with its share, or the shading, it is the first; the rest follow. All but `STEP` are columns.
    pub fn columns(&self) -> impl Iterator<Item = (&'static str, Option<usize>)> + use<> {
        let layout = &self.compiled().code.layout;
        let (packed_color, float_color) = match layout.color {
            ColorColumns::Rgba8(column) => (Some(column), None),
            ColorColumns::Float([red, ..]) => (None, Some(red)),
        };
        let first = |vector: Option<[Column; 3]>| vector.map(|[x, ..]| x);
        let columns = [
            ("POSITION", Some(Column::POSITION[0])),
            ("VELOCITY", Some(Column::VELOCITY[0])),
            ("AGE", Some(Column::AGE)),
            ("LIFE", Some(Column::LIFE)),
            ("ID", Some(Column::ID)),
            ("NUMBER", layout.number()),
            ("BIRTHPLACE", first(layout.birthplace())),
            ("AXIS", first(layout.axis())),
            ("TAIL", first(layout.tail())),
            ("SIZE", Some(layout.size)),
            ("HEIGHT", layout.height),
            ("DEPTH", layout.depth),
            ("ANGLE", layout.angle),
            ("ROTATION", first(layout.rotation)),
            ("PACKED_COLOR", packed_color),
            ("FLOAT_COLOR", float_color),
            ("FRAME", layout.frame),
            ("NEXT_FRAME", layout.next_frame.map(|[frame, _]| frame)),
            ("DIRECTION", first(layout.direction)),
            ("SHADING", layout.shading.as_ref().map(|it| Column(it.1.start))),
            ("STEP", Some(Column(self.column_count() + Temp::STEP.0))),
        ];
        columns.into_iter().map(|(name, column)| (name, column.map(|column| column.0)))
    }

    pub(crate) fn compiled(&self) -> &CompiledPool {
        self.0.program.pool(self.0.pool)
    }
}

/// A runner's lanes are each by themselves, and the world has to know when the last particle has died.
fn check(program: &Compiled, index: usize) -> Result<(), Refusal> {
    let (pool, code) = (&program.pools[index], &program.pools[index].code);
    let schedules = || program.schedules.iter().filter(|schedule| usize::from(schedule.pool) == index);
    let is_fed = program.links.iter().any(|link| link.destination(&program.effect) == Some(index));
    let features = [
        (pool.trail.is_some(), "a trail"),
        (
            is_fed || !pool.watchers.is_empty() || pool.family.is_some(),
            "links to another pool or to the host",
        ),
        (schedules().any(|it| matches!(it.rule, Rule::KeptCount { .. })), "a kept count"),
        (
            pool.filler.is_some() && (code.sources.len() > 1 || schedules().count() > 0),
            "other births besides those that keep it full",
        ),
        (pool.counts_births, "several emitters, and expressions that read `index`"),
        (!pool.custom.is_empty(), "a custom module"),
        (pool.expiry != Expiry::Die || pool.life_limits.max >= MAX_STATE, "no longest life"),
        (program.draw(index).is_chain(), "a chain"),
        (program.draw(index).geometry == Geometry::Light, "lights"),
        (
            pool.filler.is_some() && code.layout.number().is_some(),
            "particles that take turns while it is kept full",
        ),
        (
            code.inputs.temps() > Ranges::TEMPS
                || code.layout.trail.start > Ranges::COLUMNS
                || pool.commands > 64,
            "too many bursts, forces, attributes or colliders",
        ),
    ];
    let feature = features.into_iter().find_map(|(has, feature)| has.then_some(Refusal::Has(feature)));
    feature
        .or_else(|| code.step.iter().find_map(|it| it.op.host_data()).map(Refusal::Reads))
        .map_or(Ok(()), Err)
}

/// What the world does for each instance's newborns before a source's launch, and after it. See [`Translated::sources`].
fn translate_source(translator: &Translator<'_>, source: &Source, first: usize) -> [String; 2] {
    let parameters = translator.translate(|block, _| {
        translator
            .code
            .imports
            .iter()
            .for_each(|&(temp, default)| block.temp(temp).set(0, block.simd.splat(default)));
        let back = (block.read(Temp::STEP, 0) / block.simd.value(0)).min(1.0);
        for (&(_, temp), index) in translator.code.parameters.iter().zip(20..) {
            let [now, earlier] = [0, 1].map(|part| block.simd.value(first + 3 * index + part));
            block.temp(temp).set(0, now + (earlier - now) * back);
        }
    });
    let place = translator.translate(|block, _| {
        let vectors: [_; 20] = core::array::from_fn(|index| {
            let [x, y, z] = [0, 1, 2].map(|part| block.simd.value(first + 3 * index + part));
            Vec3s::new(x, y, z)
        });
        let anchor = if source.placing.space == Space::Following {
            Anchor::Beside(&vectors[9..18])
        } else {
            Anchor::Frame
        };
        source.placing.apply(block, 0..1, (&vectors[..9], anchor), (vectors[19].x, vectors[18]));
        clamp_state(block);
    });
    [parameters.wgsl("parameters"), place.wgsl("place")]
}

impl fmt::Debug for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recipe")
            .field("program", &self.0.program)
            .field("pool", &self.0.pool)
            .finish_non_exhaustive()
    }
}

/// A pool's columns as one lane's registers: the stored ones up to the trail, and then the scratch ones.
pub(crate) struct Translator<'a> {
    code: &'a Code,
    /// Its first values are the pool's inputs, each at the index of its scratch column.
    pub trace: RefCell<Trace>,
}

/// What some vector code has done to a lane.
pub(crate) struct Translation {
    /// The first ones read the registers, in their order.
    instructions: Vec<Traced>,
    guard: Option<u32>,
    /// Each register that has changed, with the instruction that gives its new value.
    pub writes: Vec<(usize, u32)>,
}

impl<'a> Translator<'a> {
    pub fn new(code: &'a Code) -> Self {
        let translator = Self { code, trace: RefCell::default() };
        translator.reserve(code.inputs.temps());
        translator
    }

    /// Sets aside so many values, and returns the index of the first.
    pub fn reserve(&self, count: usize) -> usize {
        let values = &mut self.trace.borrow_mut().values;
        values.resize(values.len() + count, 0.0);
        values.len() - count
    }

    pub fn registers(&self) -> impl Iterator<Item = Operand> + use<> {
        let columns = (0..self.code.layout.trail.start).map(|index| Operand::Column(Column(index)));
        columns.chain((0..self.code.inputs.temps()).map(|index| Operand::Temp(Temp(index))))
    }

    pub fn operation(&self, op: &Op) -> Translation {
        self.translate(|block, state| op.run(block, state))
    }

    pub fn translate(&self, run: impl FnOnce(&Block<'_, Tracer<'_>>, &mut BlockState<'_>)) -> Translation {
        let (tracer, inputs) = (Tracer(&self.trace), Vec::from_iter(self.code.inputs.columns()));
        let read = |(index, register)| match register {
            Operand::Temp(temp) if inputs.contains(&temp) => tracer.value(temp.0).register,
            _ => tracer.write(&format!("r[{index}]"), &[], Type::Int),
        };
        let mut lanes: Vec<Vector> =
            self.registers().enumerate().map(|it| bytemuck::cast(tracer.store(read(it)))).collect();

        // With no wind at all, the operation for it would do nothing.
        let mut scenery = Scenery::default();
        scenery.environment.wind = Vec3::X;
        let stopwatch = Stopwatch::idle();
        let context = Context::new(&scenery, None, &stopwatch);
        let (stored, scratch) = lanes.split_at_mut(self.code.layout.trail.start);
        let (stored, scratch) =
            (&mut Table { vectors: stored, stride: 1 }, &mut Table { vectors: scratch, stride: 1 });
        let mut state = BlockState::new(&context);
        state.live = LaneSet::of_slabs(core::iter::once(0..1));
        run(&Block::new(tracer, stored, 0..1, scratch), &mut state);

        let values = lanes.into_iter().map(|vector| tracer.load(bytemuck::cast(vector))).enumerate();
        let (instructions, guard) = self.trace.borrow_mut().finish();
        Translation {
            instructions,
            guard,
            writes: values.filter(|&(index, value)| value as usize != index).collect(),
        }
    }
}

impl Translation {
    /// For each instruction, whether any of `results` depends on it.
    fn needed_by(&self, results: impl Iterator<Item = u32>) -> Vec<bool> {
        let mut needed = vec![false; self.instructions.len()];
        results.for_each(|result| needed[result as usize] = true);
        for (index, instruction) in self.instructions.iter().enumerate().rev() {
            if needed[index] {
                instruction.operands.iter().for_each(|&(operand, _)| needed[operand as usize] = true);
            }
        }
        needed
    }

    /// For each register, and then for more, whether what is written depends on it.
    pub fn reads(&self) -> Vec<bool> {
        self.needed_by(self.writes.iter().map(|&(_, value)| value))
    }

    /// One compound statement, under a comment with its `name`.
    pub fn wgsl(&self, name: &str) -> String {
        let operand = |index: u32, wanted| match (self.instructions[index as usize].result, wanted) {
            (Type::Int, Type::Float) => format!("bitcast<f32>(v{index})"),
            (Type::Float, Type::Int) => format!("bitcast<u32>(v{index})"),
            _ => format!("v{index}"),
        };
        let statements = |is_wanted: &dyn Fn(usize) -> bool| -> String {
            let wanted = self.instructions.iter().enumerate().filter(|&(index, _)| is_wanted(index));
            let statement = |(index, Traced { text, operands, .. }): (usize, &Traced)| {
                let fill = |text: String, &(index, wanted): &(u32, Type)| {
                    text.replacen('#', &operand(index, wanted), 1)
                };
                format!("let v{index} = {};\n", operands.iter().fold(text.clone(), fill))
            };
            wanted.map(statement).collect()
        };
        let (for_guard, for_writes) = (self.needed_by(self.guard.into_iter()), self.reads());
        let stores = self
            .writes
            .iter()
            .map(|&(register, value)| format!("r[{register}] = {};\n", operand(value, Type::Int)));
        let body = statements(&|index| for_writes[index] && !for_guard[index]) + &String::from_iter(stores);
        match self.guard {
            Some(guard) => format!(
                "{{ // {name}\n{}if v{guard} {{\n{body}}}\n}}\n",
                statements(&|index| for_guard[index])
            ),
            None => format!("{{ // {name}\n{body}}}\n"),
        }
    }
}
