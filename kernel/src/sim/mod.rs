//! Instances, the pages that their particles live in, and the step. It works from what has been compiled, and never
//! from the effect.

mod block_range;
mod budget;
mod carry;
mod command;
mod controls;
mod envelope;
mod event;
mod executor;
mod follow;
mod inputs;
mod instance;
mod link_pass;
mod links;
mod lists;
#[cfg(not(feature = "profiling"))]
mod no_recorder;
mod observe;
mod offloaded;
mod page;
mod plan;
mod player;
#[cfg(feature = "profiling")]
mod profile;
#[cfg(feature = "profiling")]
mod recorder;
mod rig;
mod runner;
mod scheduler;
mod spawn_batch;
mod spawner;
mod state;
mod step;
mod store;
mod update;
mod work;
mod worker;

pub(crate) use block_range::*;
pub use budget::*;
pub(crate) use command::*;
pub use controls::*;
pub(crate) use envelope::*;
pub use event::*;
pub use executor::*;
pub(crate) use follow::*;
pub(crate) use instance::*;
pub(crate) use link_pass::*;
pub(crate) use lists::*;
#[cfg(not(feature = "profiling"))]
pub(crate) use no_recorder::*;
pub(crate) use observe::*;
pub(crate) use offloaded::*;
pub(crate) use page::*;
pub(crate) use plan::*;
pub(crate) use player::*;
#[cfg(feature = "profiling")]
pub use profile::*;
#[cfg(feature = "profiling")]
pub(crate) use recorder::*;
pub(crate) use rig::*;
pub use runner::*;
pub(crate) use scheduler::*;
pub(crate) use spawn_batch::*;
pub(crate) use spawner::*;
pub(crate) use state::*;
pub use step::*;
pub(crate) use store::*;
pub(crate) use update::*;
pub(crate) use work::*;
pub(crate) use worker::*;
