//! Why a pool stays on the CPU.

use std::fmt;

use emberlane::offload::Refusal;

/// Why a [`Simulator`](super::Simulator) leaves a pool on the CPU. It displays as a clause, such as
/// "it has a trail".
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ineligible {
    /// No device could run the pool.
    Pool(Refusal),
    /// The device has no compute shaders, or smaller limits for them than WebGPU's least.
    NoCompute,
    /// The device's vertex shaders cannot read five storage buffers, so the pool could not be drawn.
    NoVertexStorage,
    /// The pool's capacity is 0, or past the kernel's limit.
    Capacity(u32),
    /// A part of the pool that cannot be split does not fit in one buffer.
    #[non_exhaustive]
    TooLarge {
        /// The name of the part, such as "its constants".
        what: &'static str,
        /// The bytes that the part takes.
        bytes: u64,
        /// The most bytes that the device allows for the part.
        limit: u64,
    },
}

impl fmt::Display for Ineligible {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pool(refusal) => refusal.fmt(f),
            Self::NoCompute => f.write_str("the device has no compute shaders that will do"),
            Self::NoVertexStorage => f.write_str("the device cannot draw from storage buffers"),
            Self::Capacity(capacity) => write!(f, "its capacity is {capacity}"),
            Self::TooLarge { what, bytes, limit } => {
                write!(f, "{what} would take {bytes} bytes in one buffer, and the limit is {limit}")
            }
        }
    }
}

impl std::error::Error for Ineligible {}
