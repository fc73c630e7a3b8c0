//! The list of operations, what each has to provide, and the operands that they read.

use alloc::{boxed::Box, string::String};

use glam::Vec3;

use super::{
    Arithmetic, BeginLife, BezierGuide, BoltGuide, CopyVector, CurlForce, DriftMotion, FlipbookFrame, Forces,
    Freeze, FusedLook, Heading, Integrate, Kill, Offset, Sample, SampleDirection, SampleShape, Steer, Sweep,
    Tail, TurbulentForce, Turn, VectorMath, WindMotion, WrapAround,
};
use crate::base::{Floats, Interval, Pass, Simd, Stopwatch, Vec3s, length, pass};
use crate::scenery::{Collision, Scenery};
use crate::storage::{Block, Column, LaneSet, Lanes, Lookahead, Temp};

/// A few constants and one tight loop over a [`Block`]. The loop is written once: it is compiled for each
/// instruction set, and [traced](crate::base::Tracer) for its WGSL and its line in a listing.
pub(crate) trait Operation {
    /// Runs the loop. Mark it `#[inline(always)]`, so that it gets its caller's instruction set.
    fn run<S: Simd>(&self, block: &Block<'_, S>, state: &mut BlockState<'_>);

    /// Gives what it writes a range, for the bounds of particles that cannot be looked at.
    fn bound(&self, _: &mut Ranges) {}

    /// What a listing shows besides its name and its columns.
    fn detail(&self) -> String {
        String::new()
    }

    /// Its cost, in moves of a plain particle beyond the first. It is an estimate that no platform changes.
    fn cost(&self) -> usize {
        0
    }

    /// Whether one long sub-step takes a particle just where many short ones would.
    fn is_exact(&self) -> bool {
        true
    }

    /// What it reads of the host's that is not in a column, which keeps its pool off a GPU.
    fn host_data(&self) -> Option<&'static str> {
        None
    }
}

macro_rules! operations {
    ($($name:literal => $variant:ident($type:ty),)*) => {
        /// Any [`Operation`]. They are generic over the instruction set, and so cannot be `dyn`.
        pub(crate) enum Op {
            $($variant($type),)*
        }

        impl Op {
            /// The name of each [`Op::kind`].
            pub const NAMES: &[&str] = &[$($name),*];

            #[inline(always)]
            pub fn kind(&self) -> usize {
                enum Kind { $($variant),* }
                match self { $(Self::$variant(_) => Kind::$variant as usize,)* }
            }

            #[inline(always)]
            pub fn run<S: Simd>(&self, block: &Block<'_, S>, state: &mut BlockState<'_>) {
                match self { $(Self::$variant(op) => pass!(block.simd, move || op.run(block, state)),)* }
            }

            operations!(@forward ($($variant)*) bound(ranges: &mut Ranges) -> ());
            operations!(@forward ($($variant)*) detail() -> String);
            operations!(@forward ($($variant)*) cost() -> usize);
            operations!(@forward ($($variant)*) is_exact() -> bool);
            operations!(@forward ($($variant)*) host_data() -> Option<&'static str>);
        }
    };
    (@forward $variants:tt $method:ident($($argument:ident: $type:ty)?) -> $result:ty) => {
        pub fn $method(&self, $($argument: $type)?) -> $result {
            operations!(@match self $variants $method($($argument)?))
        }
    };
    (@match $self:ident ($($variant:ident)*) $method:ident $arguments:tt) => {
        match $self { $(Self::$variant(op) => op.$method $arguments,)* }
    };
}

operations! {
    "arithmetic" => Arithmetic(Arithmetic),
    "curve" => Curve(Box<Sample<1>>),
    "gradient" => Gradient(Box<Sample<3>>),
    "vector" => Vector(Box<VectorMath>),
    "begin_life" => BeginLife(BeginLife),
    "shape" => Shape(Box<SampleShape>),
    "direction" => Direction(Box<SampleDirection>),
    "copy" => Copy(CopyVector),
    "forces" => Forces(Forces),
    "turbulence" => Turbulence(TurbulentForce),
    "curl" => Curl(Box<CurlForce>),
    "integrate" => Integrate(Box<Integrate>),
    "steer" => Steer(Steer),

    "drift" => Drift(Box<DriftMotion>),
    "wind" => Wind(Box<WindMotion>),
    "freeze" => Freeze(Freeze),
    "sweep" => Sweep(Box<Sweep>),
    "bezier" => Bezier(Box<BezierGuide>),
    "bolt" => Bolt(Box<BoltGuide>),
    "offset" => Offset(Offset),
    "turn" => Turn(Turn),
    "tail" => Tail(Tail),
    "wrap" => Wrap(Box<WrapAround>),
    "heading" => Heading(Heading),
    "kill" => Kill(Kill),
    "look" => Look(Box<FusedLook>),
    "flipbook" => Flipbook(FlipbookFrame),
}

/// An operation in a list, with the pass that a profile counts it in.
pub(crate) struct Instruction {
    pub op: Op,
    pub pass: Pass,
}

/// What the operations of a step share, whatever pool they work on.
pub(crate) struct Context<'a> {
    pub scenery: &'a Scenery,
    pub collision: Option<&'a dyn Collision>,
    pub stopwatch: &'a Stopwatch,
    pub lookahead: Lookahead,
}

impl<'a> Context<'a> {
    pub fn new(scenery: &'a Scenery, collision: Option<&'a dyn Collision>, stopwatch: &'a Stopwatch) -> Self {
        Self { scenery, collision, stopwatch, lookahead: Lookahead::default() }
    }
}

/// What the operations of a list know of a block besides its columns.
pub(crate) struct BlockState<'a> {
    pub context: &'a Context<'a>,
    /// The lanes that had a particle when the list began.
    pub live: LaneSet,
    /// The live lanes whose particles have died since.
    pub dead: LaneSet,
    /// Whether all lanes have the same step, which changes the speed and not the result.
    pub is_even: bool,
}

impl<'a> BlockState<'a> {
    #[inline(always)]
    pub fn new(context: &'a Context<'a>) -> Self {
        Self { context, live: LaneSet::default(), dead: LaneSet::default(), is_even: false }
    }

    #[inline(always)]
    pub fn run<S: Simd>(&mut self, list: &[Instruction], block: &Block<'_, S>) {
        if !list.is_empty() {
            self.interpret(list, block);
        }
    }

    #[inline(never)]
    fn interpret<S: Simd>(&mut self, list: &[Instruction], block: &Block<'_, S>) {
        for Instruction { op, pass } in list {
            self.context.lookahead.advance();
            op.run(block, self);
            self.context.stopwatch.lap_operation(*pass, op.kind());
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Operand {
    Constant(f32),
    /// An instance's value, or an earlier operation's result.
    Temp(Temp),
    Column(Column),
}

/// An [`Operand`] in one block. The choice is the same for every register, so it is always predicted.
#[derive(Clone, Copy)]
pub(crate) enum OperandLanes<'a, S: Simd> {
    Constant(Floats<S>),
    Varying(Lanes<'a, S>),
}

impl Operand {
    #[inline(always)]
    pub fn of<'a, S: Simd>(self, block: &Block<'a, S>) -> OperandLanes<'a, S> {
        match self {
            Self::Constant(value) => OperandLanes::Constant(block.simd.splat(value)),
            Self::Temp(temp) => OperandLanes::Varying(block.temp(temp)),
            Self::Column(column) => OperandLanes::Varying(block.column(column)),
        }
    }

    pub fn as_temp(self) -> Option<Temp> {
        if let Self::Temp(temp) = self { Some(temp) } else { None }
    }

    /// The column of an operand that is not a constant.
    #[inline(always)]
    pub fn lanes<'a, S: Simd>(self, block: &Block<'a, S>) -> Lanes<'a, S> {
        match self {
            Self::Temp(temp) => block.temp(temp),
            Self::Column(column) => block.column(column),
            Self::Constant(_) => unreachable!("a constant has no column"),
        }
    }

    /// One register of it, for a loop that reads too many operands to keep them all at hand.
    #[inline(always)]
    pub fn at<S: Simd>(self, block: &Block<'_, S>, register: usize) -> Floats<S> {
        match self {
            Self::Constant(value) => block.simd.splat(value),
            Self::Temp(temp) => block.read(temp, register),
            Self::Column(column) => block.load(column, register),
        }
    }

    #[inline(always)]
    pub fn vector_at<S: Simd>([x, y, z]: [Self; 3], block: &Block<'_, S>, register: usize) -> Vec3s<S> {
        Vec3s::new(x.at(block, register), y.at(block, register), z.at(block, register))
    }
}

impl<S: Simd> OperandLanes<'_, S> {
    #[inline(always)]
    pub fn get(self, register: usize) -> Floats<S> {
        match self {
            Self::Constant(value) => value,
            Self::Varying(lanes) => lanes.get(register),
        }
    }
}

/// What is known of a pool's particles without looking at them. [`Operation::bound`] fills it in.
pub(crate) struct Ranges {
    temps: [Interval; Self::TEMPS],
    columns: [Interval; Self::COLUMNS],
    /// Bounds on the lengths of the position and the velocity, which hold until one of their columns is set.
    lengths: [f32; 2],
    /// The greatest length of the sum of the forces.
    pub acceleration: f32,
    /// How far a particle can be from where its velocity has taken it.
    pub offset: f32,
    /// The origin of the colliders' frame, unless that moves or has other axes than the pool.
    pub collider_origin: Option<Vec3>,
}

impl Ranges {
    /// The most scratch columns that it can follow.
    pub const TEMPS: usize = 192;
    /// The most stored columns that it can follow.
    pub const COLUMNS: usize = 64;
    pub const UNKNOWN: Self = Self {
        temps: [Interval::ANY; Self::TEMPS],
        columns: [Interval::ANY; Self::COLUMNS],
        lengths: [f32::INFINITY; 2],
        acceleration: 0.0,
        offset: 0.0,
        collider_origin: Some(Vec3::ZERO),
    };

    pub fn of(&self, operand: Operand) -> Interval {
        match operand {
            Operand::Constant(value) => Interval::constant(value),
            Operand::Temp(temp) => self.temps[temp.0],
            Operand::Column(column) => self.columns[column.0],
        }
    }

    pub fn set(&mut self, operand: Operand, range: Interval) {
        match operand {
            Operand::Constant(_) => {}
            Operand::Temp(temp) => self.temps[temp.0] = range,
            Operand::Column(column) => {
                self.columns[column.0] = range;
                self.lengths.get_mut(column.0 / 3).into_iter().for_each(|length| *length = f32::INFINITY);
            }
        }
    }

    /// Notes that a vector is no longer than `most`.
    pub fn set_length(&mut self, vector: [Operand; 3], most: f32) {
        vector.into_iter().for_each(|part| self.set(part, Interval::new(-most, most)));
        if let Operand::Column(first) = vector[0] {
            self.lengths.get_mut(first.0 / 3).into_iter().for_each(|length| *length = most);
        }
    }

    /// The most that a vector's length can be.
    pub fn length(&self, vector: [Operand; 3]) -> f32 {
        let known = if let Operand::Column(first) = vector[0] {
            self.lengths.get(first.0 / 3).copied()
        } else {
            None
        };
        length(vector.map(|part| self.magnitude(part)).into()).min(known.unwrap_or(f32::INFINITY))
    }

    pub fn magnitude(&self, operand: Operand) -> f32 {
        self.of(operand).magnitude()
    }

    /// The value of a vector that belongs to the instance.
    pub fn input(&self, temps: [Temp; 3]) -> Vec3 {
        temps.map(|temp| self.temps[temp.0].min).into()
    }
}
