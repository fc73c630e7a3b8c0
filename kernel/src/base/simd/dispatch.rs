//! The AVX2 and AVX-512 back ends. `fearless_simd`'s tokens prove that the CPU has them.

use core::arch::x86_64::{__m256, __m512, _mm256_max_ps, _mm256_min_ps, _mm512_max_ps, _mm512_min_ps};
use core::arch::x86_64::{_mm256_unpackhi_ps, _mm256_unpacklo_ps, _mm512_unpackhi_ps, _mm512_unpacklo_ps};
use core::arch::x86_64::{_mm512_castps_si512, _mm512_mask_blend_ps, _mm512_permutex2var_ps};
use core::arch::x86_64::{_mm512_set1_epi32, _mm512_shuffle_f32x4, _mm512_test_epi32_mask};

use core::cell::Cell;
use fearless_simd::prelude::*;
use fearless_simd::{Avx2, Avx512, f32x8, f32x16, i32x8, i32x16, mask32x8, mask32x16, u32x8, u32x16};

// The crate's `min` and `max` may give either operand for NaN and zeros. These instructions match ours.
fearless_simd::kernel!(
    #[inline(always)]
    fn min_256(avx2: Avx2, a: __m256, b: __m256) -> __m256 {
        _mm256_min_ps(a, b)
    }
);
fearless_simd::kernel!(
    #[inline(always)]
    fn max_256(avx2: Avx2, a: __m256, b: __m256) -> __m256 {
        _mm256_max_ps(a, b)
    }
);
fearless_simd::kernel!(
    #[inline(always)]
    fn min_512(avx512: Avx512, a: __m512, b: __m512) -> __m512 {
        _mm512_min_ps(a, b)
    }
);
fearless_simd::kernel!(
    #[inline(always)]
    fn max_512(avx512: Avx512, a: __m512, b: __m512) -> __m512 {
        _mm512_max_ps(a, b)
    }
);

// The crate's `zip` crosses the halves of a register, which takes twice the instructions.
fearless_simd::kernel!(
    #[inline(always)]
    fn zip_256(avx2: Avx2, a: __m256, b: __m256) -> [__m256; 2] {
        [_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b)]
    }
);
fearless_simd::kernel!(
    #[inline(always)]
    fn zip_512(avx512: Avx512, a: __m512, b: __m512) -> [__m512; 2] {
        [_mm512_unpacklo_ps(a, b), _mm512_unpackhi_ps(a, b)]
    }
);

// Only at this width are whole registers cheaper to store than their parts.
fearless_simd::kernel!(
    #[inline(always)]
    fn fours_512(avx512: Avx512, a: __m512, b: __m512) -> [__m512; 2] {
        [_mm512_shuffle_f32x4::<0x88>(a, b), _mm512_shuffle_f32x4::<0xDD>(a, b)]
    }
);

// A table of 64 numbers is four registers.
fearless_simd::kernel!(
    #[inline(always)]
    fn look_up_512(avx512: Avx512, table: [__m512; 4], indices: __m512) -> __m512 {
        let ([a, b, c, d], indices) = (table, _mm512_castps_si512(indices));
        let is_high = _mm512_test_epi32_mask(indices, _mm512_set1_epi32(32));
        _mm512_mask_blend_ps(
            is_high,
            _mm512_permutex2var_ps(a, indices, b),
            _mm512_permutex2var_ps(c, indices, d),
        )
    }
);

macro_rules! back_end {
    ($token:tt, $width:literal, $f:ty, $u:ty, $i:ty, $m:ty, $min:ident, $max:ident, $zip:ident $(, $fours:ident, $look_up:ident)?) => {
        #[rustfmt::skip]
        impl super::Simd for $token {
            const WIDTH: usize = $width;
            type Stored = [f32; $width];
            type Register = $f;
            type Flags = $m;

            #[inline(always)] fn run<R>(self, pass: impl FnOnce() -> R) -> R { self.vectorize(pass) }

            #[cfg_attr(not(unoptimised), inline(always))]
            fn load(self, stored: Self::Stored) -> $f { <$f>::load_array(self, stored) }
            #[cfg_attr(not(unoptimised), inline(always))]
            fn store(self, a: $f) -> Self::Stored { a.to_array() }
            #[cfg_attr(not(unoptimised), inline(always))]
            fn broadcast(self, value: f32) -> $f { <$f>::splat(self, value) }
            #[inline(always)] fn lane(stored: &Cell<Self::Stored>, lane: usize) -> f32 { stored.as_array_of_cells()[lane].get() }
            #[inline(always)] fn set_lane(stored: &Cell<Self::Stored>, lane: usize, value: f32) { stored.as_array_of_cells()[lane].set(value) }

            #[inline(always)] fn add(self, a: $f, b: $f) -> $f { a + b }
            #[inline(always)] fn sub(self, a: $f, b: $f) -> $f { a - b }
            #[inline(always)] fn mul(self, a: $f, b: $f) -> $f { a * b }
            #[inline(always)] fn div(self, a: $f, b: $f) -> $f { a / b }
            #[inline(always)] fn sqrt(self, a: $f) -> $f { a.sqrt() }
            #[inline(always)] fn min(self, a: $f, b: $f) -> $f { $min(self, a.into(), b.into()).simd_into(self) }
            #[inline(always)] fn max(self, a: $f, b: $f) -> $f { $max(self, a.into(), b.into()).simd_into(self) }
            #[inline(always)] fn round(self, a: $f) -> $f { a.round_ties_even() }

            #[inline(always)] fn and(self, a: $f, b: $f) -> $f { (a.bitcast::<$u>() & b.bitcast::<$u>()).bitcast() }
            #[inline(always)] fn xor(self, a: $f, b: $f) -> $f { (a.bitcast::<$u>() ^ b.bitcast::<$u>()).bitcast() }
            #[inline(always)] fn shift_left(self, a: $f, bits: u32) -> $f { (a.bitcast::<$u>() << bits).bitcast() }
            #[inline(always)] fn shift_right(self, a: $f, bits: u32) -> $f { (a.bitcast::<$u>() >> bits).bitcast() }
            #[inline(always)] fn wrapping_add(self, a: $f, b: $f) -> $f { (a.bitcast::<$u>() + b.bitcast::<$u>()).bitcast() }
            #[inline(always)] fn wrapping_mul(self, a: $f, b: $f) -> $f { (a.bitcast::<$u>() * b.bitcast::<$u>()).bitcast() }
            #[inline(always)] fn int_to_float(self, a: $f) -> $f { a.bitcast::<$i>().to_float() }
            #[inline(always)] fn float_to_int(self, a: $f) -> $f { a.to_int::<$i>().bitcast() }

            #[inline(always)] fn less(self, a: $f, b: $f) -> $m { a.simd_lt(b) }
            #[inline(always)] fn overlap(self, a: $f, b: $f) -> $m { !self.and(a, b).bitcast::<$u>().simd_eq(0) }
            #[inline(always)] fn select(self, flags: $m, set: $f, clear: $f) -> $f { flags.select(set, clear) }
            #[inline(always)] fn both(self, a: $m, b: $m) -> $m { a & b }
            #[inline(always)] fn either(self, a: $m, b: $m) -> $m { a | b }
            #[inline(always)] fn invert(self, a: $m) -> $m { !a }
            #[inline(always)] fn bits(self, flags: $m) -> u32 { flags.to_bitmask() as u32 }

            #[cfg_attr(not(unoptimised), inline(always))]
            fn unzip(self, a: $f, b: $f) -> ($f, $f) { a.deinterleave(b) }

            #[cfg_attr(not(unoptimised), inline(always))]
            fn zip(self, a: $f, b: $f) -> ($f, $f) {
                let [low, high] = $zip(self, a.into(), b.into());
                (low.simd_into(self), high.simd_into(self))
            }

            $(#[cfg_attr(not(unoptimised), inline(always))]
            fn unzip_fours(self, a: $f, b: $f) -> ($f, $f) {
                let [even, odd] = $fours(self, a.into(), b.into());
                (even.simd_into(self), odd.simd_into(self))
            }

            #[inline(always)]
            fn look_up(self, table: &[f32; 64], indices: $f) -> $f {
                let parts = table.as_chunks().0;
                let table = [self.load(parts[0]).into(), self.load(parts[1]).into(), self.load(parts[2]).into(), self.load(parts[3]).into()];
                $look_up(self, table, indices.into()).simd_into(self)
            })?
        }
    };
}

back_end!(Avx2, 8, f32x8<Avx2>, u32x8<Avx2>, i32x8<Avx2>, mask32x8<Avx2>, min_256, max_256, zip_256);
back_end!(
    Avx512,
    16,
    f32x16<Avx512>,
    u32x16<Avx512>,
    i32x16<Avx512>,
    mask32x16<Avx512>,
    min_512,
    max_512,
    zip_512,
    fours_512,
    look_up_512
);
