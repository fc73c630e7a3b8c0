//! The words of the expression language: its types, variables and functions.

use core::fmt;

#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

/// What an expression gives. Each type from a number on widens to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Type {
    /// True or false.
    Flag,
    /// One number. As a vector it is that number along each axis.
    Number,
    /// X, Y and Z, or red, green and blue. As a colour its alpha is 1.
    Vector,
    /// Red, green, blue and alpha.
    Color,
}

impl Type {
    /// The numbers in a value. A flag is one, which is 0 or 1.
    pub const fn width(self) -> usize {
        match self {
            Self::Flag | Self::Number => 1,
            Self::Vector => 3,
            Self::Color => 4,
        }
    }

    /// Whether a value of type `found` can stand where this type is wanted.
    pub fn accepts(self, found: Self) -> bool {
        found == self || (found != Self::Flag && found < self)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["a flag", "a number", "a vector", "a colour"][*self as usize])
    }
}

/// When an expression is worked out, which decides what it can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// For the instance as a whole. It reads no particle.
    Instance,
    /// At a birth, in the emitter's frame, before the point of the shape is drawn.
    Shape,
    /// At a birth, in the emitter's frame, once the point of the shape is drawn.
    Launch,
    /// At a birth, once the particle has its place and velocity in the pool's space.
    Life,
    /// At a birth, once the particle has its life.
    Birth,
    /// In each sub-step, before collisions.
    Move,
    /// In each sub-step, after collisions.
    Moved,
    /// Twice in each sub-step, from the particle's age and life alone.
    Offset,
    /// When the particle is drawn.
    Look,
    /// When a link's event happens.
    Link,
    /// Once for the effect, at each place along a ribbon.
    Ribbon,
}

impl Stage {
    /// When it is, as the end of a sentence.
    pub const fn describe(self) -> &'static str {
        match self {
            Self::Instance => "for the whole instance",
            Self::Shape | Self::Launch => "before the particle is born",
            Self::Life => "before the particle has a life",
            Self::Birth => "at a birth",
            Self::Move => "during a move",
            Self::Moved => "after a move",
            Self::Offset => "in an offset",
            Self::Look => "when the particle is drawn",
            Self::Link => "at a link's event",
            Self::Ribbon => "along a ribbon",
        }
    }
}

macro_rules! variables {
    ($($(#[doc = $doc:literal])+ $variant:ident $name:literal: $type:ident in $stages:pat,)*) => {
        /// A value that the simulation gives an expression.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
        pub enum Variable {
            $($(#[doc = $doc])+ $variant,)*
        }

        impl Variable {
            /// Every variable.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name in a text.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// What it holds, with its unit.
            pub const fn meaning(self) -> &'static str {
                match self { $(Self::$variant => concat!($($doc),+),)* }.trim_ascii_start()
            }

            /// The type of its value.
            pub const fn result(self) -> Type {
                match self { $(Self::$variant => Type::$type,)* }
            }

            /// Whether an expression can read it at this `stage`.
            pub const fn is_known(self, stage: Stage) -> bool {
                use Stage::*;
                matches!((self, stage), $((Self::$variant, $stages))|*)
            }
        }
    };
}

variables! {
    /// Seconds since the instance started. It never wraps.
    Time "time": Number in Instance | Shape | Launch | Life | Birth | Move | Moved | Look | Link,
    /// Seconds into the present pass of the effect's timeline.
    Timeline "timeline": Number in Instance | Shape | Launch | Life | Birth | Move | Moved | Look | Link,
    /// Seconds in the sub-step, or in the part of it that the particle moves for.
    Dt "dt": Number in Instance | Shape | Launch | Life | Birth | Move | Moved | Link,
    /// The unit vector that is up in the effect's axes.
    Up "up": Vector in _,
    /// The camera's position.
    Camera "camera": Vector in Instance | Shape | Launch | Life | Birth | Move | Moved | Look | Link,
    /// The mean length of the instance's axes.
    InstanceScale "instance_scale": Number in Instance | Shape | Launch | Life | Birth | Move | Moved | Look | Link,
    /// The host's ambient colour.
    Ambient "ambient": Vector in Look,
    /// Seconds since the particle's birth.
    Age "age": Number in Life | Birth | Move | Moved | Offset | Look | Link,
    /// The age in seconds at which the particle's life ends. It is 10¹⁵ if it never does.
    Life "life": Number in Birth | Move | Moved | Offset | Look | Link,
    /// The share of its life that the particle has lived, from 0 to 1.
    T "t": Number in Birth | Move | Moved | Offset | Look | Link,
    /// Where the particle is, in the pool's space.
    Position "position": Vector in Life | Birth | Move | Moved | Look | Link,
    /// The particle's velocity in the pool's space, in units a second.
    Velocity "velocity": Vector in Life | Birth | Move | Moved | Look | Link,
    /// The length of the velocity, in units a second.
    Speed "speed": Number in Life | Birth | Move | Moved | Look | Link,
    /// The particle's number among its emitter's births, from 0. It wraps at 2²⁴.
    Index "index": Number in Shape | Launch | Life | Birth | Move | Moved | Offset | Look | Link,
    /// The mean length of the emitter's axes at the particle's birth. In a local pool it is 1.
    BirthScale "birth_scale": Number in Life | Birth | Move | Moved | Offset | Look | Link,
    /// The velocity with what drift and wind add to its X and Y, in units a second.
    ApparentVelocity "apparent_velocity": Vector in Look,
    /// The radians of `apparent_velocity` from +X toward +Y. A particle at rest keeps its last heading.
    Heading "heading": Number in Look,
    /// The point that has been drawn from the emitter's shape.
    ShapePoint "shape.point": Vector in Launch,
    /// The unit vector that points out of the emitter's shape at the particle's birthplace.
    ShapeNormal "shape.normal": Vector in Launch | Life | Birth,
    /// The radians of the emitter's X axis from +X toward +Y. In a local pool it is 0.
    EmitterAngle "emitter_angle": Number in Life | Birth,
    /// The radians of the launch direction from the emitter's X axis toward its Y axis, whatever the speed.
    LaunchAngle "launch_angle": Number in Life | Birth,
    /// The position of the particle that a link has made this one from.
    ParentPosition "parent.position": Vector in Shape | Launch | Life | Birth | Link,
    /// The parent's velocity, in units a second.
    ParentVelocity "parent.velocity": Vector in Shape | Launch | Life | Birth | Link,
    /// The parent's colour and alpha. With no parent it is opaque white.
    ParentColor "parent.color": Color in Shape | Launch | Life | Birth | Link,
    /// The parent's size, or its width. With no parent it is 1.
    ParentSize "parent.size": Number in Shape | Launch | Life | Birth | Link,
    /// The unit normal of what the particle has hit in this sub-step, or at a birth what its parent has. With no hit it is 0.
    HitNormal "hit.normal": Vector in Shape | Launch | Life | Birth | Moved | Link,
    /// The place along a ribbon, by length: 0 at its head and 1 at its tail.
    U "u": Number in Ribbon,
}

/// How the types of a function's arguments and result go together.
#[derive(Clone, Copy)]
pub(crate) enum Signature {
    /// It works on each part of its widened arguments.
    Parts,
    /// A flag, and then two values of which it gives one.
    Choice,
    Fixed(&'static [Type], Type),
}

macro_rules! functions {
    ($($(#[doc = $doc:literal])+ $variant:ident $name:literal ($($argument:ident $(: $type:ident)?),+) -> $result:ident;)*) => {
        /// An operator or a function. None can fail: what has no answer gives 0, and a result that would overflow stops at ±10¹⁵.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
        pub enum Function {
            $($(#[doc = $doc])+ $variant,)*
        }

        impl Function {
            /// Every operator and function.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name or its sign in a text.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// What it gives.
            pub const fn meaning(self) -> &'static str {
                match self { $(Self::$variant => concat!($($doc),+),)* }.trim_ascii_start()
            }

            /// The names of its arguments.
            pub const fn arguments(self) -> &'static [&'static str] {
                match self { $(Self::$variant => &[$(stringify!($argument)),+],)* }
            }

            pub(crate) const fn signature(self) -> Signature {
                match self { $(Self::$variant => functions!(@signature $result $($($type)?)+),)* }
            }
        }
    };
    (@signature $result:ident) => { Signature::$result };
    (@signature $result:ident $($type:ident)+) => { Signature::Fixed(&[$(Type::$type),+], Type::$result) };
}

functions! {
    /// The sum. In this and the next five, a colour keeps its alpha unless the other side is a colour too.
    Add "+" (a, b) -> Parts;
    /// The difference.
    Sub "-" (a, b) -> Parts;
    /// The product.
    Mul "*" (a, b) -> Parts;
    /// The quotient, or 0 if `b` is 0.
    Div "/" (a, b) -> Parts;
    /// What is left of `a` above a multiple of `b`. It has the sign of `b`, and is 0 if `b` is 0.
    Rem "%" (a, b) -> Parts;
    /// `a` to the power of `b`, also written `a ^ b`. It is 0 for a negative `a`, unless `b` is whole.
    Pow "pow" (a, b) -> Parts;
    /// The negative.
    Neg "-" (x) -> Parts;
    /// Whether `a` is less than `b`.
    Less "<" (a: Number, b: Number) -> Flag;
    /// Whether `a` is at most `b`.
    LessOrEqual "<=" (a: Number, b: Number) -> Flag;
    /// Whether `a` is greater than `b`.
    Greater ">" (a: Number, b: Number) -> Flag;
    /// Whether `a` is at least `b`.
    GreaterOrEqual ">=" (a: Number, b: Number) -> Flag;
    /// Whether the two are equal.
    Equal "==" (a: Number, b: Number) -> Flag;
    /// Whether the two differ.
    NotEqual "!=" (a: Number, b: Number) -> Flag;
    /// Whether both are true.
    And "&&" (a: Flag, b: Flag) -> Flag;
    /// Whether either is true.
    Or "||" (a: Flag, b: Flag) -> Flag;
    /// The opposite.
    Not "!" (a: Flag) -> Flag;
    /// `a` if `condition` is true, and otherwise `b`.
    Select "?" (condition, a, b) -> Choice;
    /// The first part, also written `.r`.
    X ".x" (v: Color) -> Number;
    /// The second part, also written `.g`.
    Y ".y" (v: Color) -> Number;
    /// The third part, also written `.b`.
    Z ".z" (v: Color) -> Number;
    /// A colour's alpha.
    Alpha ".a" (v: Color) -> Number;
    /// A colour without its alpha.
    Rgb ".rgb" (v: Color) -> Vector;
    /// A vector, or a colour's red, green and blue.
    Vec "vec" (x: Number, y: Number, z: Number) -> Vector;
    /// A colour with an alpha.
    Rgba "rgba" (r: Number, g: Number, b: Number, a: Number) -> Color;
    /// The lesser.
    Min "min" (a, b) -> Parts;
    /// The greater.
    Max "max" (a, b) -> Parts;
    /// `x`, but at most `high`, and then at least `low`.
    Clamp "clamp" (x, low, high) -> Parts;
    /// `a` at a `share` of 0 and `b` at 1. It goes on past both.
    Mix "mix" (a, b, share) -> Parts;
    /// From `c` to `d` as `x` goes from `a` to `b`, and no further. If `a` equals `b` it jumps there.
    Remap "remap" (x, a, b, c, d) -> Parts;
    /// From 0 to 1 as `x` goes from `a` to `b`, starting and ending gently.
    Smoothstep "smoothstep" (a, b, x) -> Parts;
    /// The magnitude.
    Abs "abs" (x) -> Parts;
    /// −1, 0 or 1.
    Sign "sign" (x) -> Parts;
    /// The whole number at or below `x`.
    Floor "floor" (x) -> Parts;
    /// What `x` has above its floor.
    Fract "fract" (x) -> Parts;
    /// The square root, or 0 for a negative number.
    Sqrt "sqrt" (x) -> Parts;
    /// e to the power of `x`.
    Exp "exp" (x) -> Parts;
    /// The natural logarithm, or 0 unless `x` is positive.
    Log "log" (x) -> Parts;
    /// The sine of `x` radians.
    Sin "sin" (x) -> Parts;
    /// The cosine of `x` radians.
    Cos "cos" (x) -> Parts;
    /// The radians of the point (`x`, `y`), from −π to π.
    Atan2 "atan2" (y, x) -> Parts;
    /// A vector's length.
    Length "length" (v: Vector) -> Number;
    /// The distance between two points.
    Distance "distance" (a: Vector, b: Vector) -> Number;
    /// The unit vector along `v`, or 0 if `v` is 0.
    Normalize "normalize" (v: Vector) -> Vector;
    /// The dot product.
    Dot "dot" (a: Vector, b: Vector) -> Number;
    /// The cross product.
    Cross "cross" (a: Vector, b: Vector) -> Vector;
    /// `v` turned about `axis` by `angle` radians. About +Z, that is from +X toward +Y. An axis of 0 turns nothing.
    Rotate "rotate" (v: Vector, axis: Vector, angle: Number) -> Vector;
    /// `v`, shortened if it is longer than `most`.
    Limit "limit" (v: Vector, most: Number) -> Vector;
    /// `v` turned toward the direction of `goal` by up to `most_angle` radians. It keeps its length.
    TurnToward "turn_toward" (v: Vector, goal: Vector, most_angle: Number) -> Vector;
    /// Smooth noise from −1 to 1. Its features are about 1 wide, and change in about 1 of `time`.
    Noise "noise" (p: Vector, time: Number) -> Number;
    /// Smooth swirls without divergence, about 1 long. Its features are about 1 wide, and change in about 1 of `time`.
    Curl "curl" (p: Vector, time: Number) -> Vector;
    /// A vector of length `strength` from the particle toward `center`.
    Attract "attract" (center: Vector, strength: Number) -> Vector;
    /// A vector of length `strength` that takes the particle round the line through `center` along `axis`.
    Vortex "vortex" (center: Vector, axis: Vector, strength: Number) -> Vector;
    /// Where a point of the effect's own is in the pool's space. In the world it goes with the instance, unless the effect is pinned.
    Placed "placed" (p: Vector) -> Vector;
    /// sin(`frequency` · position + `rate` × time + `phase`), which keeps its precision however old or far from the origin the instance is. The arguments are constants, in radians.
    Wave "wave" (frequency: Vector, rate: Number, phase: Number) -> Number;
    /// Six such waves without divergence, an Arnold–Beltrami–Childress flow. Each axis gets a sine along the next axis and a cosine along the one after. The arguments are constants.
    Waves "waves" (strength: Number, frequency: Number, sine_rates: Vector, cosine_rates: Vector) -> Vector;
}

impl Function {
    /// Whether it reads the particle's position.
    pub(crate) fn is_field(self) -> bool {
        matches!(self, Self::Attract | Self::Vortex | Self::Wave | Self::Waves)
    }
}
