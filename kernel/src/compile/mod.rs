//! From an [`Effect`](crate::Effect) to the immutable [`Program`] that its instances share: lists of operations, their
//! columns, schedules and capacities.

mod amounts;
mod analysis;
mod animation;
mod bends;
mod cargo;
mod expand;
mod expression;
mod flow;
mod graph;
mod listing;
mod lower;
mod passes;
mod pool;
mod program;
mod recipe;
mod ribbon;
mod scalar;
mod schedule;
mod skeleton;
mod values;

pub(crate) use amounts::*;
pub use analysis::*;
pub(crate) use animation::*;
pub(crate) use bends::*;
pub(crate) use cargo::*;
pub(crate) use expression::*;
pub(crate) use flow::*;
pub(crate) use graph::*;
pub(crate) use lower::*;
pub use passes::*;
pub(crate) use pool::*;
pub use program::*;
pub use recipe::*;
pub(crate) use scalar::*;
pub(crate) use schedule::*;
pub(crate) use skeleton::*;
pub(crate) use values::*;

pub(crate) use ribbon::*;
