//! The timers of a profile. Without the `profiling` feature they are empty functions.

#[cfg(not(feature = "profiling"))]
mod off;
#[cfg_attr(not(feature = "profiling"), expect(dead_code, reason = "jobs are timed only with the feature"))]
mod parts;
#[cfg(feature = "profiling")]
mod stopwatch;

#[cfg(not(feature = "profiling"))]
pub(crate) use off::*;
pub use parts::*;
#[cfg(feature = "profiling")]
pub use stopwatch::*;
