//! Why a world refuses a call.

use core::fmt;

use super::SimdLevel;

/// Why a call was refused. The world's particles and instances are as they were, but a call that
/// grows pools may have done part of its work when memory or the budget ran out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WorldError {
    /// The handle's instance has been removed.
    StaleHandle,
    /// The named argument is NaN, infinite or past one of the [`limits`](crate::limits).
    OutOfRange(&'static str),
    /// The arguments do not go together, for this reason.
    Conflict(&'static str),
    /// The effect has no row of that name. The text says which kind: clip, signal, parameter or node.
    UnknownName(&'static str),
    /// The [`Budget`](crate::Budget) has too few bytes left at the instance's priority.
    #[non_exhaustive]
    OverBudget {
        /// Bytes that were asked for.
        needed: u64,
        /// Bytes that were left.
        available: u64,
    },
    /// The world has reached its [`memory_limit`](crate::Config::memory_limit).
    #[non_exhaustive]
    OverMemoryLimit {
        /// Bytes of the allocation that was refused.
        needed: usize,
        /// Bytes that were left, or the whole limit if even that is too little.
        available: usize,
    },
    /// The allocator refused.
    OutOfMemory,
    /// This CPU or this build does not support the SIMD level.
    SimdUnavailable(SimdLevel),
}

impl fmt::Display for WorldError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::StaleHandle => f.write_str("the instance has been removed"),
            Self::OutOfRange(name) => write!(f, "the {name} is not finite or is out of range"),
            Self::Conflict(reason) => f.write_str(reason),
            Self::UnknownName(what) => write!(f, "the effect has no {what} of that name"),
            Self::OverBudget { needed, available } => {
                write!(
                    f,
                    "{needed} more bytes are needed, and the budget has {available} left at that priority"
                )
            }
            Self::OverMemoryLimit { needed, available } => {
                write!(f, "{needed} more bytes are needed, and the memory limit leaves {available}")
            }
            Self::OutOfMemory => f.write_str("out of memory"),
            Self::SimdUnavailable(level) => write!(f, "this CPU or build does not support {level}"),
        }
    }
}

impl core::error::Error for WorldError {}
