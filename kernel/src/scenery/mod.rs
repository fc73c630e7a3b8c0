//! The parts of a host's world that particles are swept against one by one.

mod height_field;
mod query;

pub use height_field::HeightField;
pub(crate) use query::Rays;
pub use query::{Collision, Sweeps};
