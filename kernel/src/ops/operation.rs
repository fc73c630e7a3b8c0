//! The list of operations, and what each has to provide.

use alloc::{boxed::Box, string::String};

use super::{
    Arithmetic, BeginLife, BezierGuide, BoltGuide, CopyVector, DriftMotion, FlipbookFrame, Forces, Freeze,
    FusedLook, Heading, Integrate, LaunchSpeed, Offset, RandomForce, Ranges, Sample, SampleDirection,
    SampleShape, Sweep, Tail, TransformShape, TurbulentForce, Turn, WindMotion, WrapAround,
};
use crate::base::{Pass, Simd, Stopwatch, pass};
use crate::scenery::{Collision, Scenery};
use crate::storage::{Block, LaneSet};

/// A few constants and one tight loop over a [`Block`]. The loop is written once: it is compiled for each
/// instruction set, and [traced](crate::base::Tracer) for its WGSL and its line in a listing.
pub(crate) trait Operation {
    /// Mark it `#[inline(always)]`, so that it gets its caller's instruction set.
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
            /// By [`Op::kind`].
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
    "begin_life" => BeginLife(BeginLife),
    "shape" => Shape(SampleShape),
    "direction" => Direction(Box<SampleDirection>),
    "transform_shape" => TransformShape(TransformShape),
    "speed" => Speed(Box<LaunchSpeed>),
    "copy" => Copy(CopyVector),
    "forces" => Forces(Forces),
    "random_force" => RandomForce(RandomForce),
    "turbulence" => Turbulence(TurbulentForce),
    "integrate" => Integrate(Box<Integrate>),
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
    "look" => Look(Box<FusedLook>),
    "flipbook" => Flipbook(FlipbookFrame),
}

/// An operation in a list, with the pass that a profile counts it in.
pub(crate) struct Instruction {
    pub op: Op,
    pub pass: Pass,
}

/// What the operations of a step share, whatever pool they work on.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub scenery: &'a Scenery,
    pub collision: Option<&'a dyn Collision>,
    pub stopwatch: &'a Stopwatch,
}

/// What the operations of a list know of a block besides its columns.
pub(crate) struct BlockState<'a> {
    pub context: &'a Context<'a>,
    /// The lanes that had a particle when the list began.
    pub live: LaneSet,
    /// Those of them that have died.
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
            op.run(block, self);
            self.context.stopwatch.lap_operation(*pass, op.kind());
        }
    }
}
