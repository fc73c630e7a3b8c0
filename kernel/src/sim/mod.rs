//! Instances, the pages that hold their particles, and the step. It reads only compiled data.

mod block_range;
mod chain;
mod command;
mod controls;
mod deformed;
mod envelope;
mod event;
mod follow;
mod inputs;
mod instance;
mod link_pass;
#[cfg(not(feature = "profiling"))]
mod no_recorder;
mod nodes;
mod notice;
mod observe;
mod offloaded;
mod page;
mod plan;
#[cfg(feature = "profiling")]
mod profile;
mod rig;
mod row_set;
mod scheduler;
mod spawner;
mod state;
mod step;
mod store;
mod substep;
mod swing;
mod table;
mod update;
mod worker;

pub(crate) use block_range::*;
pub(crate) use chain::*;
pub(crate) use command::*;
pub use controls::*;
pub(crate) use deformed::*;
pub(crate) use envelope::*;
pub use event::*;
pub(crate) use follow::*;
pub(crate) use instance::*;
pub(crate) use link_pass::*;
#[cfg(not(feature = "profiling"))]
pub(crate) use no_recorder::*;
pub(crate) use nodes::*;
pub(crate) use notice::*;
pub(crate) use observe::*;
pub use offloaded::*;
pub(crate) use page::*;
pub(crate) use plan::*;
#[cfg(feature = "profiling")]
pub use profile::*;
pub(crate) use rig::*;
pub(crate) use row_set::*;
pub(crate) use scheduler::*;
pub(crate) use spawner::*;
pub(crate) use state::*;
pub use step::*;
pub(crate) use store::*;
pub(crate) use substep::*;
pub(crate) use swing::*;
pub(crate) use table::*;
pub(crate) use update::*;
pub(crate) use worker::*;
