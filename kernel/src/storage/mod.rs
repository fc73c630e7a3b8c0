//! Columns, and the views of them that operations work on. It knows no program.
//!
//! A [`Table`] is columns of equal length in one allocation. A [`Block`] is part of one, as registers.

mod block;
mod claim;
mod extent;
mod lane_set;
mod layout;
mod log;
mod lookahead;
mod shading;
mod table;
mod tracker;

pub(crate) use block::*;
pub(crate) use claim::*;
pub(crate) use extent::*;
pub(crate) use lane_set::*;
pub(crate) use layout::*;
pub(crate) use log::*;
pub(crate) use lookahead::*;
pub(crate) use table::*;
pub(crate) use tracker::*;

pub use shading::{Shading, ShadingInputs};
