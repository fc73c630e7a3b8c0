//! What all else is built from: lanes, portable maths, time, hashed randomness, poses and limits.

mod error;
mod handle;
pub mod limits;
mod numbers;
mod pose;
mod random;
mod simd;
mod time;
mod timing;

pub use error::*;
pub use handle::*;
pub(crate) use limits::*;
pub use numbers::*;
pub(crate) use pose::*;
pub(crate) use random::*;
pub use simd::*;
pub(crate) use time::*;
pub use timing::*;
