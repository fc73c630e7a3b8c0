//! Functions of up to four numbers: the arithmetic between the larger operations.
//!
//! One row defines a function. Its loop, its value for constants, its range and its WGSL all follow from that.

use alloc::{format, string::String, vec::Vec};
use core::f32::consts::{LN_2, LOG2_E, PI};

use super::{BlockState, Operand, Operation, Ranges, Rescale, bolt_fraction, pack_bytes};
use crate::base::{
    Floats, Interval, MAX_STATE, Portable, ROUGH_SIN_SCALE, SIGNED_SCALE, Simd, Vec3s, atan2, chance, exp2,
    log2, mix_lanes, rough_sin, sin_cos,
};
use crate::storage::{Block, Lanes};

/// How the range of a function's result is found.
enum RangeRule {
    /// It only rises or only falls along each argument, so its extremes are where all of them are at an end.
    Corners,
    /// As `Corners`, but its first argument is added and subtracted, so rounding can move a result between the corners.
    Cancelling,
    /// It rises along its one argument, but for rounding.
    Rising,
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

/// Gives `work` its own stack frame in a build whose inlined code shares no stack slots.
#[cfg_attr(not(unoptimised), inline(always))]
fn apart(work: impl FnOnce()) {
    work();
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
                    $(Function::$variant => apart(#[inline(always)] || {
                        let [$($argument,)* ..] = self.arguments;
                        unswitched!(block, ($($argument)*), for i in block.registers() {
                            $(let $argument = $argument(i);)*

                            result.set(i, $formula);
                        })
                    }),)*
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
    /// A limited product and sum.
    MulAddLimit "mul_add_limit" (a, b, c) in Custom(|all| limited_range(Function::MulAdd.range(all))) => (a * b + c).limited(MAX_STATE);
    Div "div" (a, b) in Custom(quotient_range) => quotient(a, b);
    Rem "rem" (a, b) in Custom(|[_, b, ..]| Interval::around([0.0, b.min, b.max])) => remainder(a, b);
    Pow "pow" (a, b) in Custom(power_range) => power(a, b);
    Sign "sign" (x) in Corners => x.above(0.0).select(1.0, x.below(0.0).select(-1.0, 0.0));
    Floor "floor" (x) in Corners => x.floor();
    Fract "fract" (x) in Fixed(Interval::UNIT) => (x - x.floor()).snapped().min(1.0_f32.next_down());
    Sqrt "sqrt" (x) in Corners => x.snapped().max(0.0).sqrt();
    Exp "exp" (x) in Rising => exp2(x * LOG2_E).limited(MAX_STATE);
    Log "log" (x) in Custom(logarithm_range) => x.above(TINY).select(log2(x) * LN_2, 0.0).snapped();
    /// The sine of `x` times so many `turns`.
    Sin "sin" (x, turns) in Fixed(SIGNED_UNIT) => sin_cos(x * turns).0.limited(1.0);
    Cos "cos" (x, turns) in Fixed(SIGNED_UNIT) => sin_cos(x * turns).1.limited(1.0);
    /// A cheaper sine, for waves.
    Wave "wave" (turns) in Fixed(SIGNED_UNIT) => (rough_sin(turns.limited(1e9)) * ROUGH_SIN_SCALE).limited(1.0);
    /// Hermite's smooth step, for a `share` from 0 to 1.
    Ease "ease" (share) in Fixed(Interval::UNIT) => (share * share * (share * -2.0 + 3.0)).saturated().snapped();
    Length "length" (x, y, z)
        in Custom(|[x, y, z, _]| Interval::new(0.0, ((x.magnitude() + y.magnitude() + z.magnitude()) * 1.000_001).min(MAX_STATE)))
        => Vec3s::new(x, y, z).has_direction().select(Vec3s::new(x, y, z).length().min(MAX_STATE), 0.0);
    /// A length times a positive `scale`, up to 1, as colour by speed needs it.
    LengthShare "length_share" (x, y, z, scale) in Fixed(Interval::UNIT)
        => (Vec3s::new(x, y, z).length() * scale).min(1.0).snapped();
    /// The radians of a vector, or 0 for one of zero.
    Angle "angle" (x, y) in Fixed(with_rounding(-PI, PI))
        => (x.abs() + y.abs()).above(TINY).select(atan2(y, x), 0.0).snapped();
    /// An integer's lowest 24 bits, as a number.
    Count "count" (number) in Fixed(Interval::new(0.0, EXACT as f32)) => (number.to_bits() & EXACT).to_floats();
    /// An id whose draws differ from those of `id`. Both arguments are integers.
    Rehash "rehash" (id, salt) in Fixed(Interval::ANY) => Floats::from_bits(mix_lanes(id.to_bits() + salt.to_bits()));
    /// The draw of an id, from 0 to below 1. The integer `channel` is a `Channel::multiplier`.
    Chance "chance" (id, channel) in Fixed(Interval::UNIT) => chance(id.to_bits() * channel.to_bits());
    /// The draw of an id, uniform from `min` to `max`.
    Random "random" (id, channel, min, max) in Custom(|[.., a, b]| with_rounding(a.min.min(b.min), a.max.max(b.max)))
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
pub(crate) const AGES: Interval = Interval::new(0.0, 2.0 * MAX_STATE);

pub(crate) const SIGNED_UNIT: Interval = Interval::new(-1.0, 1.0);

/// A float holds every whole number up to this.
pub(crate) const EXACT: u32 = (1 << 24) - 1;

/// The least magnitude, other than 0, of a value that has been snapped.
pub(crate) const SNAPPED: f32 = 1.0 / (1_u64 << 63) as f32;

/// A divisor, or the argument of a logarithm, counts as 0 up to this.
const TINY: f32 = 1e-30;

#[inline(always)]
fn quotient<S: Simd>(a: Floats<S>, b: Floats<S>) -> Floats<S> {
    b.abs().above(TINY).select(a / b, 0.0).limited(MAX_STATE)
}

#[inline(always)]
fn remainder<S: Simd>(a: Floats<S>, b: Floats<S>) -> Floats<S> {
    let (is_negative, size) = (b.below(0.0), b.abs());
    let rest = a - quotient(a, b).floor() * b;
    let rest = is_negative.select(-rest, rest);
    // The quotient is rounded, so its floor can be one off.
    let rest = rest.below(0.0).select(rest + size, rest.below(size).select(rest, rest - size));
    let rest = (rest.above(0.0) & rest.below(size)).select(rest, 0.0);
    is_negative.select(-rest, rest).snapped()
}

#[inline(always)]
fn power<S: Simd>(a: Floats<S>, b: Floats<S>) -> Floats<S> {
    let (magnitude, half) = (exp2(log2(a.abs().max(TINY)) * b), b * 0.5);
    let (is_broken, is_odd) = ((b - b.round()).abs().above(0.0), (half - half.round()).abs().above(0.25));
    let signed = a.below(0.0).select(is_broken.select(0.0, is_odd.select(-magnitude, magnitude)), magnitude);
    a.abs().above(TINY).select(signed, b.abs().above(0.0).select(0.0, 1.0)).limited(MAX_STATE)
}

fn limited_range(range: Interval) -> Interval {
    Function::Limit.range([range, Interval::constant(MAX_STATE), Interval::ZERO, Interval::ZERO])
}

/// The values of a function of two arguments at the ends of their ranges.
fn corners(function: Function, a: Interval, b: Interval) -> Interval {
    let ends =
        [a.min, a.max].into_iter().flat_map(|a| [b.min, b.max].map(|b| function.value([a, b, 0.0, 0.0])));
    Interval::around(ends)
}

fn quotient_range([a, b, ..]: [Interval; 4]) -> Interval {
    if (b.min > TINY || b.max < -TINY) && b.magnitude().is_finite() {
        return corners(Function::Div, a, b);
    }
    Interval::new(if a.min >= 0.0 && b.min >= 0.0 { 0.0 } else { -MAX_STATE }, MAX_STATE)
}

fn power_range([a, b, ..]: [Interval; 4]) -> Interval {
    let is_tame =
        (a.min > TINY || (a.min >= 0.0 && b.min > 0.0)) && a.max.is_finite() && b.magnitude().is_finite();
    let Interval { min, max } = corners(Function::Pow, a, b);
    match is_tame {
        true => Interval::new(
            if min > 2.0 * SNAPPED { min * 0.9999 } else { 0.0 },
            max * 1.000_05 + 2.0 * SNAPPED,
        ),
        false => Interval::new(if a.min >= 0.0 { 0.0 } else { -MAX_STATE }, MAX_STATE),
    }
}

fn logarithm_range([x, ..]: [Interval; 4]) -> Interval {
    let at = |x: f32| Function::Log.value([x.clamp(2.0 * TINY, f32::MAX), 0.0, 0.0, 0.0]);
    let Interval { min, max } = with_rounding(at(x.min) - 1.0, at(x.max) + 1e-6);
    Interval::new(
        if x.min > TINY { min + 0.999_99 } else { min },
        if x.min > TINY { max } else { max.max(0.0) },
    )
}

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

    /// A magnitude that no result but 0 is below, if none of the arguments is below its `least`. It is 0 if a
    /// result, or a step on the way to it, may be a denormal.
    pub fn least(self, [a, b, c, d]: [f32; 4]) -> f32 {
        let normal = |least: f32| if least >= f32::MIN_POSITIVE { least } else { 0.0 };
        let product = |a: f32, b: f32| normal(a * b);
        // Two terms can only cancel if they are about as large as each other.
        let sum = |a: f32, b: f32| normal(a.min(b).min(a.max(b) * f32::EPSILON / 4.0));
        match self {
            Self::Copy | Self::Abs | Self::Saturate => a.min(1.0),
            Self::Add | Self::Sub => sum(a, b),
            Self::Mul => product(a, b),
            Self::MulAdd => sum(product(a, b), c),
            Self::Lerp => sum(product(c, sum(a, b)), a),
            Self::Random => sum(product(sum(c, d), SIGNED_SCALE), sum(c, d) * 0.5),
            Self::Min | Self::Max => a.min(b),
            Self::IfBelow => c.min(d),
            Self::Sign | Self::Floor | Self::Count | Self::Rehash | Self::Pack => 1.0,
            Self::Chance | Self::BoltFraction => f32::EPSILON / 2.0,
            _ => SNAPPED,
        }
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
            RangeRule::Rising => with_rounding(widened(0.0).min, widened(0.0).max),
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
