//! What all else is built from: lanes, portable maths, time, hashed randomness, poses and limits.

mod error;
mod handle;
mod interval;
pub mod limits;
mod numbers;
mod pose;
mod random;
mod simd;
mod time;
mod timing;

pub use error::*;
pub use handle::*;
pub use interval::*;
pub(crate) use limits::*;
pub(crate) use numbers::*;
pub(crate) use pose::*;
pub(crate) use random::*;
pub use simd::*;
pub(crate) use time::*;
pub use timing::*;
