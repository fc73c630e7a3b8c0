//! The [`World`]: instances behind handles, and the calls that step them.

mod control;
mod direct;
mod hash;
mod instance;
mod outbox;
mod path;
mod spawn;
mod surroundings;
mod types;

use alloc::vec::Vec;
use core::fmt;

pub(crate) use instance::{Instance, Slot};
pub(crate) use path::{Path, Pose};
pub use surroundings::Environment;
pub(crate) use surroundings::Surroundings;
pub use types::{Config, Controls, Event, Handle, Spawn, Stats, WorldError};

use crate::Program;
use crate::draw::{Bounds, View};
use crate::limits::MIN_SECONDS;
use crate::simd::Backend;
use crate::step::{Executor, Plan, Step};
use crate::storage::{Budget, Store};
use crate::time::{Ticks, step_ticks};

/// Any number of playing effects, and the memory that they live in.
///
/// Memory is taken when an instance is spawned or grown, and reused after it is removed. Stepping
/// never allocates and never fails.
pub struct World {
    store: Store,
    state: State,
    budget: Budget,
    free_slots: Vec<u32>,
    demand: spawn::Demand,
    seeds: fastrand::Rng,
    prewarm_step: Ticks,
}

/// What a step works on besides the pages.
pub(crate) struct State {
    pub backend: Backend,
    pub slots: Vec<Slot>,
    pub plan: Plan,
    pub events: Vec<Event>,
    pub surroundings: Surroundings,
    pub prewarm_steps_per_frame: u32,
}

impl World {
    /// An empty world with the default [`Config`].
    pub fn new() -> Self {
        Self::assemble(&Config::default(), Backend::best())
    }

    /// An empty world.
    ///
    /// # Errors
    /// If the SIMD level is not available, or a prewarm setting is not positive.
    pub fn with_config(config: &Config) -> Result<Self, WorldError> {
        if !(config.prewarm_step >= MIN_SECONDS && config.prewarm_step.is_finite()) {
            return Err(WorldError::OutOfRange("prewarm step"));
        }
        if config.prewarm_steps_per_frame == 0 {
            return Err(WorldError::OutOfRange("number of prewarm steps"));
        }
        let backend = config.simd.map(|level| Backend::new(level).ok_or(WorldError::SimdUnavailable(level)));
        Ok(Self::assemble(config, backend.transpose()?.unwrap_or_else(Backend::best)))
    }

    fn assemble(config: &Config, backend: Backend) -> Self {
        Self {
            store: Store::default(),
            state: State {
                backend,
                slots: Vec::new(),
                plan: Plan::default(),
                events: Vec::new(),
                surroundings: Surroundings::default(),
                prewarm_steps_per_frame: config.prewarm_steps_per_frame,
            },
            budget: Budget::new(config.memory_budget),
            free_slots: Vec::new(),
            demand: spawn::Demand::default(),
            seeds: fastrand::Rng::with_seed(config.seed),
            prewarm_step: step_ticks(config.prewarm_step),
        }
    }

    /// Advances every instance by `dt` seconds on the calling thread, and fills the draw columns.
    ///
    /// A `dt` of 0 moves nothing: it only runs the prewarm of new instances and brings the draw
    /// columns up to date. A negative or non-finite one counts as 0.
    ///
    /// A step longer than an effect's `max_substep` is cut into equal sub-steps. If that would take
    /// more than [`MAX_SUBSTEPS`](crate::limits::MAX_SUBSTEPS), the instance leaps to one
    /// particle lifetime before the end and covers the rest in no more than that many.
    pub fn step(&mut self, dt: f32) {
        self.begin(dt).finish();
    }

    /// Like [`World::step`], with the work spread over `executor`'s threads. The result is the same.
    pub fn step_on(&mut self, dt: f32, executor: &dyn Executor) {
        self.begin(dt).finish_on(executor);
    }

    /// Begins a step whose jobs the host runs itself.
    pub fn begin(&mut self, dt: f32) -> Step<'_> {
        Step::begin(self.store.claims(), &mut self.state, dt, true)
    }

    /// Begins a step that skips the draw columns and bounds, for a tick that nobody will see. The
    /// instances that it advances are left out of the view until the next step that is drawn.
    pub fn begin_undrawn(&mut self, dt: f32) -> Step<'_> {
        Step::begin(self.store.claims(), &mut self.state, dt, false)
    }

    /// What happened in the last step, in an order that threads do not change.
    pub fn events(&self) -> &[Event] {
        &self.state.events
    }

    /// What there is to draw.
    pub fn view(&self) -> View<'_> {
        View::of_world(&self.state.slots, &self.store.pages)
    }

    /// A box in world space around all that an instance draws. `None` if it draws nothing.
    pub fn bounds(&self, handle: Handle) -> Result<Option<Bounds>, WorldError> {
        self.get(handle)?;
        let items = crate::draw::items_of(&self.state.slots, handle.index as usize, &self.store.pages);
        Ok(items.map(|item| item.bounds()).reduce(Bounds::union))
    }

    /// An instance's counts of particles.
    pub fn stats(&self, handle: Handle) -> Result<Stats, WorldError> {
        let (_, instance) = self.get(handle)?;
        let mut stats =
            Stats { dropped: instance.dropped, missed_events: instance.outbox.missed, ..Stats::default() };
        for slab in instance.slabs.iter().map(|at| at.get(&self.store.pages)) {
            stats.live += u64::from(slab.live);
            stats.capacity += u64::from(slab.capacity);
            stats.born += slab.born;
        }
        Ok(stats)
    }

    /// The live particles of all instances.
    pub fn live(&self) -> u64 {
        self.store.pages.iter().flat_map(|page| &page.slabs).map(|slab| u64::from(slab.live)).sum()
    }

    /// The bytes that the world holds, which is what its budget limits. Programs are not counted.
    pub fn bytes(&self) -> usize {
        self.budget.used()
    }

    fn get(&self, handle: Handle) -> Result<(&Program, &Instance), WorldError> {
        match self.state.slots.get(handle.index as usize) {
            Some(Slot { generation, program: Some(program), instance })
                if *generation == handle.generation =>
            {
                Ok((program, instance))
            }
            _ => Err(WorldError::StaleHandle),
        }
    }

    fn get_mut(&mut self, handle: Handle) -> Result<&mut Instance, WorldError> {
        self.get(handle)?;
        Ok(&mut self.state.slots[handle.index as usize].instance)
    }
}

impl Default for World {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World")
            .field("live", &self.live())
            .field("bytes", &self.bytes())
            .finish_non_exhaustive()
    }
}
