//! Typed registers with operators, so that vector code reads like scalar code.
//!
//! They are always inlined, except in an unoptimised build: `build.rs` says why.

use core::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Shl, Shr, Sub};

use super::Simd;

const SIGN_BIT: u32 = 1 << 31;

/// An `f32` for each lane.
#[derive(Clone, Copy)]
pub(crate) struct Floats<S: Simd> {
    pub simd: S,
    pub register: S::Register,
}

/// A `u32` for each lane. Arithmetic wraps.
#[derive(Clone, Copy)]
pub(crate) struct Ints<S: Simd> {
    simd: S,
    register: S::Register,
}

/// A `bool` for each lane.
#[derive(Clone, Copy)]
pub(crate) struct Mask<S: Simd> {
    simd: S,
    flags: S::Flags,
}

/// The right-hand side of an operation: lanes, or one number for all of them.
pub(crate) trait IntoLanes<T, S: Simd> {
    fn register(self, simd: S) -> S::Register;
}

macro_rules! operands {
    ($lanes:ident, $scalar:ty, $splat:ident) => {
        impl<S: Simd> IntoLanes<$scalar, S> for $lanes<S> {
            #[cfg_attr(not(unoptimised), inline(always))]
            fn register(self, _: S) -> S::Register {
                self.register
            }
        }

        impl<S: Simd> IntoLanes<$scalar, S> for $scalar {
            #[cfg_attr(not(unoptimised), inline(always))]
            fn register(self, simd: S) -> S::Register {
                simd.$splat(self).register
            }
        }
    };
}
operands!(Floats, f32, splat);
operands!(Ints, u32, splat_int);

macro_rules! operators {
    ($lanes:ident, $scalar:ty: $($operator:ident $method:ident $primitive:ident),*) => {$(
        impl<S: Simd, T: IntoLanes<$scalar, S>> $operator<T> for $lanes<S> {
            type Output = Self;
            #[cfg_attr(not(unoptimised), inline(always))]
            fn $method(self, other: T) -> Self {
                Self { register: self.simd.$primitive(self.register, other.register(self.simd)), ..self }
            }
        }
    )*};
}
operators!(Floats, f32: Add add add, Sub sub sub, Mul mul mul, Div div div);
operators!(Ints, u32: Add add wrapping_add, Mul mul wrapping_mul, BitAnd bitand and, BitXor bitxor xor);

impl<S: Simd> Floats<S> {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn new(simd: S, register: S::Register) -> Self {
        Self { simd, register }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn sqrt(self) -> Self {
        Self::new(self.simd, self.simd.sqrt(self.register))
    }

    /// The smaller of the two, or `other` wherever `self` is NaN.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn min(self, other: impl IntoLanes<f32, S>) -> Self {
        Self::new(self.simd, self.simd.min(self.register, other.register(self.simd)))
    }

    /// The larger of the two, or `other` wherever `self` is NaN.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn max(self, other: impl IntoLanes<f32, S>) -> Self {
        Self::new(self.simd, self.simd.max(self.register, other.register(self.simd)))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn abs(self) -> Self {
        Self::from_bits(self.to_bits() & !SIGN_BIT)
    }

    /// The nearest whole number. The sign of a zero differs between back ends.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn round(self) -> Self {
        Self::new(self.simd, self.simd.round(self.register))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn floor(self) -> Self {
        let nearest = self.round();
        nearest + self.below(nearest).select(-1.0, 0.0)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn below(self, other: impl IntoLanes<f32, S>) -> Mask<S> {
        Mask { simd: self.simd, flags: self.simd.less(self.register, other.register(self.simd)) }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn above(self, other: impl IntoLanes<f32, S>) -> Mask<S> {
        Mask { simd: self.simd, flags: self.simd.less(other.register(self.simd), self.register) }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn to_bits(self) -> Ints<S> {
        Ints { simd: self.simd, register: self.register }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn from_bits(bits: Ints<S>) -> Self {
        Self::new(bits.simd, bits.register)
    }

    /// Truncates values from 0 to below 2³¹ to integers.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn truncate(self) -> Ints<S> {
        Ints { simd: self.simd, register: self.simd.float_to_int(self.register) }
    }

    /// The lanes, padded with zeros.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn to_array(self) -> [f32; 16] {
        let mut values = [0.0; 16];
        values[..S::WIDTH].copy_from_slice(bytemuck::cast_slice(&[self.simd.store(self.register)]));
        values
    }

    /// The largest lane of each of eight registers. Folding them together shares the shuffles.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn largest_of_each([a, b, c, d, e, f, g, h]: [Self; 8]) -> [f32; 8] {
        let mut folded = a.fold(b).fold(c.fold(d)).fold(e.fold(f).fold(g.fold(h)));
        if S::WIDTH == 16 {
            folded = folded.fold(folded);
        }
        let [largest @ .., _, _, _, _, _, _, _, _] = folded.to_array();
        largest
    }

    /// The larger of each pair of neighbouring lanes: those of `self`, then those of `other`.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn fold(self, other: Self) -> Self {
        let (even, odd) = self.simd.unzip(self.register, other.register);
        Self::new(self.simd, self.simd.max(even, odd))
    }
}

impl<S: Simd> Neg for Floats<S> {
    type Output = Self;
    #[cfg_attr(not(unoptimised), inline(always))]
    fn neg(self) -> Self {
        Self::from_bits(self.to_bits() ^ SIGN_BIT)
    }
}

impl<S: Simd> Ints<S> {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn has_any(self, bits: u32) -> Mask<S> {
        Mask { simd: self.simd, flags: self.simd.overlap(self.register, self.simd.splat_int(bits).register) }
    }

    /// Converts to floats, reading the bits as `i32`.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn to_floats(self) -> Floats<S> {
        Floats::new(self.simd, self.simd.int_to_float(self.register))
    }
}

impl<S: Simd> Shl<u32> for Ints<S> {
    type Output = Self;
    #[cfg_attr(not(unoptimised), inline(always))]
    fn shl(self, bits: u32) -> Self {
        Self { register: self.simd.shift_left(self.register, bits), ..self }
    }
}

impl<S: Simd> Shr<u32> for Ints<S> {
    type Output = Self;
    #[cfg_attr(not(unoptimised), inline(always))]
    fn shr(self, bits: u32) -> Self {
        Self { register: self.simd.shift_right(self.register, bits), ..self }
    }
}

impl<S: Simd> Mask<S> {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn none(simd: S) -> Self {
        simd.splat(0.0).below(0.0)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn select(self, set: impl IntoLanes<f32, S>, clear: impl IntoLanes<f32, S>) -> Floats<S> {
        Floats::new(
            self.simd,
            self.simd.select(self.flags, set.register(self.simd), clear.register(self.simd)),
        )
    }

    /// The flags as a bit mask, with lane 0 in bit 0.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn bits(self) -> u32 {
        self.simd.bits(self.flags)
    }
}

impl<S: Simd> BitAnd for Mask<S> {
    type Output = Self;
    #[cfg_attr(not(unoptimised), inline(always))]
    fn bitand(self, other: Self) -> Self {
        Self { flags: self.simd.both(self.flags, other.flags), ..self }
    }
}

impl<S: Simd> BitOr for Mask<S> {
    type Output = Self;
    #[cfg_attr(not(unoptimised), inline(always))]
    fn bitor(self, other: Self) -> Self {
        Self { flags: self.simd.either(self.flags, other.flags), ..self }
    }
}

impl<S: Simd> Not for Mask<S> {
    type Output = Self;
    #[cfg_attr(not(unoptimised), inline(always))]
    fn not(self) -> Self {
        Self { flags: self.simd.invert(self.flags), ..self }
    }
}
