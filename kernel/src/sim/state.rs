//! What a step works on besides the tables.

use alloc::vec::Vec;

use super::{Budget, Event, Plan, Quota, Recorder, Work};
use crate::base::{Backend, Ticks};
use crate::scenery::Scenery;

pub(crate) struct State {
    pub backend: Backend,
    /// Whether an instance that frees itself may have finished.
    pub has_spent: bool,
    /// The sum of all steps. It wraps after 800 years.
    pub time: Ticks,
    pub budget: Budget,
    pub quota: Quota,
    pub recorder: Recorder,
    pub plan: Plan,
    pub events: Vec<Event>,
    pub scenery: Scenery,
    pub prewarm_step: Ticks,
    pub prewarm_steps_per_frame: u32,
    pub work_per_step: u64,
    pub work: Work,
}
