//! The back end for every target: `wide` picks SSE2, NEON, wasm SIMD or scalars at compile time.

use bytemuck::cast;
use wide::{f32x4, f32x8, i32x8, u32x8};

use super::Simd;

/// Eight lanes, so two registers on most targets: that hides latency without spilling.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable;

/// `if a < b { a } else { b }` or its reverse, lane by lane. The `min` and `max` of `wide` promise nothing
/// for NaN and zeros. On x86 the compiler turns this into one instruction.
#[inline(always)]
fn pick<const LESS: bool>(a: f32x8, b: f32x8) -> f32x8 {
    if !cfg!(target_feature = "sse2") || cfg!(debug_assertions) {
        return if LESS { a.simd_lt(b) } else { a.simd_gt(b) }.select(a, b);
    }
    let (a, b) = (a.to_array(), b.to_array());
    let first = |a: f32, b: f32| if LESS { a < b } else { a > b };
    core::array::from_fn(|lane| if first(a[lane], b[lane]) { a[lane] } else { b[lane] }).into()
}

#[inline(always)]
fn ints(a: f32x8) -> u32x8 {
    cast(a)
}

#[rustfmt::skip]
impl Simd for Portable {
    const WIDTH: usize = 8;
    type Stored = f32x8;
    type Register = f32x8;
    type Flags = f32x8;

    // Out of line like the other back ends' passes, so that a profile names each one.
    #[inline(never)] fn run<R>(self, pass: impl FnOnce() -> R) -> R { pass() }

    #[inline(always)] fn load(self, stored: f32x8) -> f32x8 { stored }
    #[inline(always)] fn store(self, a: f32x8) -> f32x8 { a }
    #[inline(always)] fn broadcast(self, value: f32) -> f32x8 { f32x8::splat(value) }

    #[inline(always)] fn add(self, a: f32x8, b: f32x8) -> f32x8 { a + b }
    #[inline(always)] fn sub(self, a: f32x8, b: f32x8) -> f32x8 { a - b }
    #[inline(always)] fn mul(self, a: f32x8, b: f32x8) -> f32x8 { a * b }
    #[inline(always)] fn div(self, a: f32x8, b: f32x8) -> f32x8 { a / b }
    #[inline(always)] fn sqrt(self, a: f32x8) -> f32x8 { a.sqrt() }
    #[inline(always)] fn round(self, a: f32x8) -> f32x8 { a.round_ties_even() }
    #[inline(always)] fn min(self, a: f32x8, b: f32x8) -> f32x8 { pick::<true>(a, b) }
    #[inline(always)] fn max(self, a: f32x8, b: f32x8) -> f32x8 { pick::<false>(a, b) }

    #[inline(always)] fn and(self, a: f32x8, b: f32x8) -> f32x8 { a & b }
    #[inline(always)] fn xor(self, a: f32x8, b: f32x8) -> f32x8 { a ^ b }
    #[inline(always)] fn shift_left(self, a: f32x8, bits: u32) -> f32x8 { cast(ints(a) << bits) }
    #[inline(always)] fn shift_right(self, a: f32x8, bits: u32) -> f32x8 { cast(ints(a) >> bits) }
    #[inline(always)] fn wrapping_add(self, a: f32x8, b: f32x8) -> f32x8 { cast(ints(a) + ints(b)) }
    #[inline(always)] fn wrapping_mul(self, a: f32x8, b: f32x8) -> f32x8 { cast(ints(a) * ints(b)) }
    #[inline(always)] fn int_to_float(self, a: f32x8) -> f32x8 { cast::<_, i32x8>(a).round_float() }
    #[inline(always)] fn float_to_int(self, a: f32x8) -> f32x8 { cast(a.fast_trunc_int()) }

    #[inline(always)] fn less(self, a: f32x8, b: f32x8) -> f32x8 { a.simd_lt(b) }
    #[inline(always)] fn overlap(self, a: f32x8, b: f32x8) -> f32x8 { cast(!ints(a & b).simd_eq(u32x8::splat(0))) }
    #[inline(always)] fn select(self, flags: f32x8, set: f32x8, clear: f32x8) -> f32x8 { flags.select(set, clear) }
    #[inline(always)] fn both(self, a: f32x8, b: f32x8) -> f32x8 { a & b }
    #[inline(always)] fn either(self, a: f32x8, b: f32x8) -> f32x8 { a | b }
    #[inline(always)] fn invert(self, a: f32x8) -> f32x8 { !a }
    #[inline(always)] fn bits(self, flags: f32x8) -> u32 { flags.to_bitmask() }

    #[inline(always)]
    fn unzip(self, a: f32x8, b: f32x8) -> (f32x8, f32x8) {
        let (a, b) = (a.to_array(), b.to_array());
        let even = [a[0], a[2], a[4], a[6], b[0], b[2], b[4], b[6]];
        let odd = [a[1], a[3], a[5], a[7], b[1], b[3], b[5], b[7]];
        (even.into(), odd.into())
    }

    #[inline(always)]
    fn zip(self, a: f32x8, b: f32x8) -> (f32x8, f32x8) {
        let ([a, c], [b, d]): ([f32x4; 2], [f32x4; 2]) = (cast(a), cast(b));
        (cast([a.interleave_low(b), c.interleave_low(d)]), cast([a.interleave_high(b), c.interleave_high(d)]))
    }
}
