//! Where particles live.
//!
//! A [`Page`] is one allocation that holds all columns of one pool of one program. It is cut into
//! equal [`Slab`]s. An instance owns one slab for each small pool and several for a large one, and
//! its live particles are dense at the front of each. A page is also the unit of parallel work:
//! whoever steps it needs no other page.

mod block;
mod claim;
mod lane_set;
mod layout;
mod ledger;
mod log;
mod page;
mod record;
mod store;
mod table;

pub(crate) use block::{Block, Lanes, Lanes3, MAX_BLOCK_VECTORS, PREFETCH_VECTORS};
pub(crate) use claim::Claims;
pub(crate) use lane_set::LaneSet;
pub(crate) use layout::{ColorColumns, Column, Layout, Needs, Temp};
pub(crate) use ledger::Ledger;
pub(crate) use log::{Kept, Log, Logs};
pub(crate) use page::{PAGE_LANES, Page, Slab, SlabRef};
pub(crate) use record::{Hit, Record, Stride};
pub(crate) use store::{Kind, Store};
pub(crate) use table::{LANES, Table, Vector};
