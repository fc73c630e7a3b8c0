//! The [`World`]: instances behind handles, and the calls that step them.

mod checkpoint;
mod direct;
mod drive;
mod growth;
mod life_cycle;
mod memory;
mod mesh;
mod offload;
mod parking;
mod placement;
#[cfg(feature = "profiling")]
mod profile;
mod registry;
mod reload;
#[cfg(feature = "serde")]
mod save;
mod stats;

use alloc::vec::Vec;
use core::fmt;

use crate::base::{Backend, Handle, MIN_SECONDS, SimdLevel, WorldError, step_ticks, to_precise_seconds};
use crate::compile::{Compiled, Program};
use crate::draw::{Bounds, View, item_of};
use crate::scenery::Scenery;
use crate::sim::{
    Budget, Event, Executor, Instance, Plan, Quota, Recorder, Row, Slot, State, Step, Store, Work,
};
use crate::storage::MemoryTracker;
pub use checkpoint::Checkpoint;
pub use direct::Which;
pub use life_cycle::Spawn;
pub use offload::attach;
#[cfg(feature = "serde")]
pub use save::{LoadNotice, LoadOutcome, SaveError};
pub use stats::Stats;

/// Any number of playing effects, and the memory that they live in.
///
/// Memory is taken by the calls that add instances or births, and reused after they are gone. That of a
/// program is freed once it has no instances and the host has dropped it. Stepping never allocates and never
/// fails.
///
/// A call that takes a [`Handle`] fails if that is stale, and one that takes a number, an index or a name
/// fails if that is out of range or unknown. Only the other causes are listed with each call.
pub struct World {
    store: Store,
    pub(crate) state: State,
    pub(crate) tracker: MemoryTracker,
    slots: Vec<Slot>,
    /// Positions of the free slots. The last is reused first, and the parked ones after all of them.
    free_slots: Vec<u32>,
    parked: Vec<parking::ParkedRun>,
    /// The entry of the registry that was last checked for a program that the host has dropped.
    last_scanned: usize,
    pub(crate) registry: registry::Registry,
    seeds: fastrand::Rng,
    #[cfg(feature = "serde")]
    load_notices: Vec<LoadNotice>,
}

impl World {
    /// An empty world with the default [`Config`].
    pub fn new() -> Self {
        Self::assemble(&Config::default(), Backend::best())
    }

    /// An empty world with these settings.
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
                has_spent: false,
                time: 0,
                budget: Budget::UNLIMITED,
                quota: Quota::default(),
                recorder: Recorder::default(),
                plan: Plan::default(),
                events: Vec::new(),
                scenery: Scenery::default(),
                prewarm_steps_per_frame: config.prewarm_steps_per_frame,
                prewarm_step: step_ticks(config.prewarm_step),
                work_per_step: config.work_per_step,
                work: Work::default(),
            },
            tracker: MemoryTracker::new(config.memory_limit),
            slots: Vec::new(),
            free_slots: Vec::new(),
            parked: Vec::new(),
            last_scanned: 0,
            registry: registry::Registry::default(),
            seeds: fastrand::Rng::with_seed(config.seed),
            #[cfg(feature = "serde")]
            load_notices: Vec::new(),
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
        self.begin_step(dt, true)
    }

    /// Begins a step that skips the draw columns and bounds, for a tick that nobody will see. The
    /// instances that it advances are left out of the view until the next step that is drawn.
    pub fn begin_undrawn(&mut self, dt: f32) -> Step<'_> {
        self.begin_step(dt, false)
    }

    fn begin_step(&mut self, dt: f32, draws: bool) -> Step<'_> {
        let has_spent = core::mem::take(&mut self.state.has_spent);
        if has_spent {
            self.remove_spent();
        }
        if self.registry.has_idle() {
            self.free_dropped_programs(if has_spent { usize::MAX } else { memory::SCAN_LENGTH });
        }
        Step::begin(&mut self.store, &mut self.state, step_ticks(dt), draws)
    }

    /// The seconds in all of the world's steps so far. A restore takes this back too.
    pub fn time(&self) -> f64 {
        to_precise_seconds(self.state.time)
    }

    /// Every instance, with its program.
    pub fn instances(&self) -> impl Iterator<Item = (Handle, &Program)> {
        self.slots.iter().filter_map(|slot| Some((slot.handle, &self.store.table(slot.place?).program)))
    }

    /// The program that an instance plays.
    pub fn program(&self, handle: Handle) -> Result<&Program, WorldError> {
        Ok(self.get(handle)?.0)
    }

    /// What happened in the last step, in an order that threads do not change.
    pub fn events(&self) -> &[Event] {
        &self.state.events
    }

    /// What there is to draw.
    pub fn view(&self) -> View<'_> {
        View::of_world(&self.slots, &self.store.tables)
    }

    /// A box in world space around all that an instance draws. `None` if it draws nothing. For one that
    /// sleeps, it is the box that it had when it fell asleep.
    pub fn bounds(&self, handle: Handle) -> Result<Option<Bounds>, WorldError> {
        let row = self.store.get(self.place_of(handle)?);
        let items = (0..row.1.pools.len()).filter_map(|pool| item_of(row, pool));
        Ok(items.map(|item| item.bounds()).reduce(Bounds::union))
    }

    pub(crate) fn get(&self, handle: Handle) -> Result<(&Program, &Instance), WorldError> {
        let (program, instance, _) = self.store.get(self.place_of(handle)?);
        Ok((program, instance))
    }

    pub(crate) fn get_mut(&mut self, handle: Handle) -> Result<&mut Instance, WorldError> {
        Ok(self.row(handle)?.instance)
    }

    #[inline]
    fn row(&mut self, handle: Handle) -> Result<Row<'_>, WorldError> {
        self.place_of(handle).map(|place| self.store.row(place))
    }

    /// Changes an instance, and then what follows from its controls and its place.
    fn with_program(
        &mut self,
        handle: Handle,
        change: impl FnOnce(&mut Instance, &Compiled),
    ) -> Result<(), WorldError> {
        let camera = self.state.scenery.environment.camera;
        let Row { program, instance, .. } = self.row(handle)?;
        change(instance, program.compiled());
        instance.refresh(program.compiled());
        instance.place_nodes(program.compiled(), camera);
        Ok(())
    }
}

impl Default for World {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (live, bytes) = (self.live(), self.bytes());
        f.debug_struct("World").field("live", &live).field("bytes", &bytes).finish_non_exhaustive()
    }
}

/// The settings of a [`World`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Config {
    /// The vector instructions to use. With `None`, the fastest that the CPU has.
    pub simd: Option<SimdLevel>,
    /// The most bytes that the world may take from the allocator. By default 4 GiB, or 1 GiB on a
    /// 32-bit target.
    ///
    /// Where the limit is met depends on the platform and on what has played before, so it is a backstop.
    /// For limits that are part of the simulation, set a [`Budget`].
    pub memory_limit: usize,
    /// Starts the sequence of seeds for instances that are spawned without one.
    pub seed: u64,
    /// Seconds in one step of a prewarm or a seek: 1/60 by default. Set it to the game's own step to get
    /// exactly the state that stepping would give.
    pub prewarm_step: f32,
    /// The most prewarm steps, at least 1, that an instance takes in one step of the world. Until it
    /// has taken them all it is not in the view. By default only `work_per_step` limits them.
    pub prewarm_steps_per_frame: u32,
    /// The most work that one step spends on prewarms, seeks and catching up after sleep, in moves of a plain
    /// particle, which take about a nanosecond. The rest waits for the next step. The further sub-steps of a
    /// long step may take as much again, and past that what is left of it is one sub-step. By default 2²⁸.
    ///
    /// It is counted alike on every platform, and each instance gets one sub-step whatever it is.
    pub work_per_step: u64,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            simd: None,
            memory_limit: usize::try_from(4_u64 << 30).unwrap_or(1 << 30),
            seed: 0,
            prewarm_step: 1.0 / 60.0,
            prewarm_steps_per_frame: u32::MAX,
            work_per_step: 1 << 28,
        }
    }
}
