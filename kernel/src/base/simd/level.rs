//! Choosing a back end at run time.

use core::fmt;

use super::portable::Portable;

/// A set of vector instructions. All levels give the same bits; they differ only in speed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SimdLevel {
    /// What the target always has: SSE2, NEON, wasm SIMD, or plain scalars.
    Portable,
    /// x86-64 with AVX2. Needs the `dispatch` feature.
    Avx2,
    /// x86-64 with AVX-512 as in Ice Lake, Zen 4 and later. Needs the `dispatch` feature.
    Avx512,
}

impl SimdLevel {
    /// The levels that this build can use on this CPU, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        [Self::Portable, Self::Avx2, Self::Avx512].into_iter().filter(|&level| Backend::new(level).is_some())
    }

    /// The fastest available level.
    pub fn best() -> Self {
        Self::available().last().unwrap_or(Self::Portable)
    }
}

impl fmt::Display for SimdLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        })
    }
}

/// A level together with the proof that the CPU has it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Backend {
    Portable(Portable),
    #[cfg(all(feature = "dispatch", target_arch = "x86_64"))]
    Avx2(fearless_simd::Avx2),
    #[cfg(all(feature = "dispatch", target_arch = "x86_64"))]
    Avx512(fearless_simd::Avx512),
}

impl Backend {
    pub fn new(level: SimdLevel) -> Option<Self> {
        match level {
            SimdLevel::Portable => Some(Self::Portable(Portable)),
            #[cfg(all(feature = "dispatch", target_arch = "x86_64"))]
            SimdLevel::Avx2 => fearless_simd::Level::new().as_avx2().map(Self::Avx2),
            #[cfg(all(feature = "dispatch", target_arch = "x86_64"))]
            SimdLevel::Avx512 => fearless_simd::Level::new().as_avx512().map(Self::Avx512),
            #[cfg(not(all(feature = "dispatch", target_arch = "x86_64")))]
            SimdLevel::Avx2 | SimdLevel::Avx512 => None,
        }
    }

    pub fn best() -> Self {
        Self::new(SimdLevel::best()).unwrap_or(Self::Portable(Portable))
    }
}

/// Evaluates `$body` with `$simd` bound to the back end's [`Simd`](super::Simd) value.
macro_rules! with_simd {
    ($backend:expr, $simd:ident => $body:expr) => {
        match $backend {
            $crate::base::Backend::Portable($simd) => $body,
            #[cfg(all(feature = "dispatch", target_arch = "x86_64"))]
            $crate::base::Backend::Avx2($simd) => $body,
            #[cfg(all(feature = "dispatch", target_arch = "x86_64"))]
            $crate::base::Backend::Avx512($simd) => $body,
        }
    };
}
pub(crate) use with_simd;
