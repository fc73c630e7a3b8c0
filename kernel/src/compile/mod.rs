//! From an [`Effect`](crate::Effect) to the immutable [`Program`] that its instances share: lists of operations, their
//! columns, schedules and capacities.

mod analysis;
mod animation;
mod bends;
mod burst;
mod flow;
mod graph;
mod instants;
mod keys;
mod list_sizes;
mod listing;
mod lower;
mod pool;
mod program;
mod recipe;
mod schedule;
mod translate;
mod travel;
mod values;
mod work;

pub use analysis::*;
pub(crate) use animation::*;
pub(crate) use bends::*;
pub(crate) use burst::*;
pub(crate) use flow::*;
pub(crate) use graph::*;
pub(crate) use instants::*;
pub(crate) use keys::*;
pub(crate) use list_sizes::*;
pub(crate) use lower::*;
pub(crate) use pool::*;
pub use program::*;
pub use recipe::*;
pub(crate) use schedule::*;
pub(crate) use translate::*;
pub(crate) use travel::*;
pub(crate) use values::*;
pub(crate) use work::*;
