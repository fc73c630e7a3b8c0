//! Functions of up to four numbers: the arithmetic between the larger operations.
//!
//! One row defines a function. Its loop, its value for constants, its range and its WGSL all follow from that.

use alloc::{format, string::String, vec::Vec};

use super::{BlockState, Operand, Operation, Ranges, Rescale, bolt_fraction, pack_bytes};
use crate::base::{Floats, Interval, Portable, SIGNED_SCALE, Simd, atan2, chance, mix_lanes};
use crate::storage::{Block, Lanes};

/// How the range of a function's result is found.
enum RangeRule {
    /// It only rises or only falls along each argument, so its extremes are where all of them are at an end.
    Corners,
    /// As `Corners`, but its first argument is added and subtracted, so rounding can move a result between the corners.
    Cancelling,
    Fixed(Interval),
    /// From the ranges of the arguments.
    Custom(fn([Interval; 4]) -> Interval),
}

/// Makes each operand a function of the register, with a copy of `$loop` for each choice of which are constants.
macro_rules! unswitched {
    ($block:ident, (), $loop:expr) => { $loop };
    ($block:ident, ($operand:ident $($rest:ident)*), $loop:expr) => {
        if let Operand::Constant(value) = $operand {
            let $operand = { #[inline(always)] move |_: usize| $block.simd.splat(value) };
            unswitched!($block, ($($rest)*), $loop)
        } else {
            let lanes = $operand.lanes($block);
            let $operand = { #[inline(always)] move |i: usize| lanes.get(i) };
            unswitched!($block, ($($rest)*), $loop)
        }
    };
}

macro_rules! functions {
    ($($(#[$doc:meta])* $variant:ident $name:literal ($($argument:ident),*) in $range:expr => $formula:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum Function {
            $($(#[$doc])* $variant,)*
        }

        impl Function {
            /// Its name, its number of arguments, and the rule for its range.
            fn describe(self) -> (&'static str, usize, RangeRule) {
                use RangeRule::*;
                match self { $(Self::$variant => ($name, [$(stringify!($argument)),*].len(), $range),)* }
            }

            fn apply(self, arguments: [Floats<Portable>; 4]) -> Floats<Portable> {
                match self {
                    $(Self::$variant => {
                        let [$($argument,)* ..] = arguments;
                        $formula
                    })*
                }
            }
        }

        impl Arithmetic {
            #[inline(always)]
            fn fill<S: Simd>(&self, block: &Block<'_, S>, result: Lanes<'_, S>) {
                match self.function {
                    $(Function::$variant => {
                        let [$($argument,)* ..] = self.arguments;
                        unswitched!(block, ($($argument)*), for i in block.registers() {
                            $(let $argument = $argument(i);)*

                            result.set(i, $formula);
                        })
                    })*
                }
            }
        }
    };
}

functions! {
    Copy "copy" (x) in Corners => x;
    Add "add" (a, b) in Corners => a + b;
    Sub "sub" (a, b) in Corners => a - b;
    Mul "mul" (a, b) in Corners => a * b;
    /// A product and a sum, each of which is rounded.
    MulAdd "mul_add" (a, b, c) in Corners => a * b + c;
    Lerp "lerp" (from, to, share) in Cancelling => share * (to - from) + from;
    Min "min" (a, b) in Corners => a.min(b);
    Max "max" (a, b) in Corners => a.max(b);
    Abs "abs" (x) in Custom(|[x, ..]| Interval::new(x.min.max(-x.max).max(0.0), x.magnitude())) => x.abs();
    Saturate "saturate" (x) in Corners => x.saturated();
    Snap "snap" (x) in Corners => x.snapped();
    /// Snapped, and clamped to ±`most`.
    Limit "limit" (x, most) in Corners => x.min(most).max(-most).snapped();
    /// The limit of a product.
    MulLimit "mul_limit" (a, b, most)
        in Custom(|all @ [_, _, most, none]| Function::Limit.range([Function::Mul.range(all), most, none, none]))
        => (a * b).min(most).max(-most).snapped();
    IfBelow "if_below" (a, b, then, otherwise) in Custom(|[.., a, b]| Interval::around([a.min, a.max, b.min, b.max]))
        => a.below(b).select(then, otherwise);
    /// How far `x` is from one number to another. If those are equal, it jumps there.
    Progress "progress" (x, from, to) in Fixed(Interval::UNIT) => ((x - from) / (to - from)).saturated().snapped();
    Length "length" (x, y) in Custom(|[x, y, ..]| Interval::new(0.0, x.magnitude() + y.magnitude()))
        => (x * x + y * y).sqrt();
    /// The radians of a vector, or NaN for one of zero.
    Angle "angle" (x, y) in Fixed(Interval::ANY) => atan2(y, x).snapped();
    /// An id whose draws differ from those of `id`. Both arguments are integers.
    Rehash "rehash" (id, salt) in Fixed(Interval::ANY) => Floats::from_bits(mix_lanes(id.to_bits() + salt.to_bits()));
    /// The draw of an id, from 0 to below 1. The integer `channel` is a `Channel::multiplier`.
    Chance "chance" (id, channel) in Fixed(Interval::UNIT) => chance(id.to_bits() * channel.to_bits());
    /// The draw of an id, uniform from `min` to `max`.
    Random "random" (id, channel, min, max) in Custom(|[.., a, b]| with_rounding(a.min, b.max))
        => (id.to_bits() * channel.to_bits()).to_floats() * ((max - min) * SIGNED_SCALE) + (min + max) * 0.5;
    LifeFraction "life_fraction" (age, life) in Fixed(Interval::UNIT) => life_fraction(age, life);
    /// The age in the middle of a `flight`, and `shift` later. `aged` is how much of the sub-step it has had added.
    AgeMidway "age_midway" (age, flight, shift, aged) in Fixed(AGES)
        => (age + (flight * 0.5 + shift - aged)).max(0.0).snapped();
    /// The part of a `step` that a particle lives through.
    TimeAlive "time_alive" (age, life, step) in Fixed(AGES) => (life - age).max(0.0).min(step);
    /// An age that goes back to 0 at the end of each life.
    RepeatAge "repeat_age" (age, life) in Fixed(AGES)
        => (life.above(0.0) & !age.below(life)).select((age - (age / life).floor() * life).max(0.0).snapped(), age);
    BoltFraction "bolt_fraction" (number, points) in Fixed(Interval::UNIT) => bolt_fraction(number, points);
    /// Channels from 0 to 1, as the bytes of an integer.
    Pack "pack" (r, g, b, a) in Fixed(Interval::ANY)
        => pack_bytes([Rescale::BYTE.of(r), Rescale::BYTE.of(g), Rescale::BYTE.of(b)], Rescale::BYTE.of(a));
}

/// The range of an age.
pub(crate) const AGES: Interval = Interval::new(0.0, f32::MAX);

/// From one end to the other, and as far past them as rounding can take what lies between.
pub(crate) fn with_rounding(one: f32, other: f32) -> Interval {
    let slack = one.abs().max(other.abs()) * 1e-6;
    Interval::new(one.min(other) - slack, one.max(other) + slack)
}

/// From 0 to 1, also for a particle that has outlived its life, has none, or has just been killed.
#[inline(always)]
pub(crate) fn life_fraction<S: Simd>(age: Floats<S>, life: Floats<S>) -> Floats<S> {
    (age / life.abs()).min(1.0).snapped()
}

impl Function {
    /// The bits that its loop gives for these arguments.
    pub fn value(self, arguments: [f32; 4]) -> f32 {
        self.apply(arguments.map(|argument| Portable.splat(argument))).to_array()[0]
    }

    /// All that it can give for arguments in these `ranges`.
    pub fn range(self, ranges: [Interval; 4]) -> Interval {
        let corners = core::array::from_fn(|argument| {
            let Interval { min, max } = ranges[argument];
            Portable.lanes(&core::array::from_fn(|lane| if lane >> argument & 1 == 0 { min } else { max }))
        });
        // Eight lanes hold the corners of three arguments.
        let widened = |slack: f32| match self.apply(corners).to_array() {
            values if values.iter().any(|value| value.is_nan()) => Interval::ANY,
            values => Interval::around(values.into_iter().take(8).flat_map(|it| [it - slack, it + slack])),
        };
        let [from, to, share, _] = ranges;
        match self.describe().2 {
            RangeRule::Cancelling if from.min < from.max => {
                widened((from.magnitude() + to.magnitude()) * (1.0 + share.magnitude()) * 1e-6)
            }
            RangeRule::Corners | RangeRule::Cancelling => widened(0.0),
            RangeRule::Fixed(range) => range,
            RangeRule::Custom(range) => range(ranges),
        }
    }
}

/// Sets a column to a function of some operands.
pub(crate) struct Arithmetic {
    pub function: Function,
    pub arguments: [Operand; 4],
    pub result: Operand,
}

impl Operation for Arithmetic {
    #[inline(always)]
    fn run<S: Simd>(&self, block: &Block<'_, S>, _: &mut BlockState<'_>) {
        self.fill(block, self.result.lanes(block));
    }

    fn bound(&self, ranges: &mut Ranges) {
        ranges.set(self.result, self.function.range(self.arguments.map(|argument| ranges.of(argument))));
    }
}

impl Arithmetic {
    /// The call, as a listing shows it.
    pub fn formula(&self, name_of: impl Fn(Operand) -> String) -> String {
        let (name, arity, _) = self.function.describe();
        let takes_integer = matches!(self.function, Function::Rehash | Function::Chance | Function::Random);
        let arguments = self.arguments[..arity].iter().enumerate().map(|(index, &argument)| match argument {
            Operand::Constant(bits) if takes_integer && index == 1 => format!("{:#x}", bits.to_bits()),
            _ => name_of(argument),
        });
        format!("{} = {name}({})", name_of(self.result), Vec::from_iter(arguments).join(", "))
    }
}
