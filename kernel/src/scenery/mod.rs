//! What particles run into: solids, height fields, and the rest of the host's world.

mod environment;
mod height_field;
mod obstacle;
mod query;

pub use environment::*;
pub use height_field::*;
pub(crate) use obstacle::*;
pub use query::*;
