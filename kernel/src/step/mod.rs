//! One step of a world.
//!
//! A step is one or more sub-steps, and each has three parts: [`plan`] on the calling thread, one
//! job for each run of pages ([`update`], then [`nursery`]), and [`late`] on the calling thread.

mod brood;
mod carry;
mod director;
mod executor;
mod follow;
mod late;
mod links;
mod nursery;
mod observe;
mod order;
mod plan;
mod repeats;
mod schedule;
mod span;
mod update;
mod worker;

#[cfg(feature = "rayon")]
pub use executor::Rayon;
pub use executor::{Executor, Serial};
pub(crate) use observe::StrideColumns;
pub(crate) use order::Order;
pub(crate) use plan::Plan;
pub(crate) use schedule::Schedule;
pub(crate) use worker::MAX_SCRATCH_COLUMNS;

use crate::effect::Expiry;
use crate::program::Compiled;
use crate::storage::{Claims, Column, Page};
use crate::time::step_ticks;
use crate::world::{Event, Handle, Instance, Slot, State};
use director::Outside;
use late::Late;
use worker::{Scene, Worker};

/// A step that has begun, for a host that schedules the jobs itself.
///
/// It is `Sync`: share it with any threads, call [`Step::run_job`] for each job, and then finish it.
/// Dropping it finishes it on the calling thread. A job uses about 48 KiB of stack.
#[must_use = "the step runs on this thread when it is dropped"]
pub struct Step<'world> {
    pages: Claims<'world, Page>,
    state: &'world mut State,
    draws: bool,
}

impl<'world> Step<'world> {
    pub(crate) fn begin(
        mut pages: Claims<'world, Page>,
        state: &'world mut State,
        dt: f32,
        draws: bool,
    ) -> Self {
        state.events.clear();
        let (ticks, items) = (step_ticks(dt), pages.items());
        state.surroundings.begin_step(ticks);
        for index in 0..state.slots.len() {
            let Slot { program: Some(program), instance, generation } = &mut state.slots[index] else {
                continue;
            };
            let (program, handle) =
                (program.compiled(), Handle { index: index as u32, generation: *generation });
            instance.begin_step(ticks, state.prewarm_steps_per_frame, program);
            if instance.begin_substep(draws, program) {
                let mut outside =
                    Outside { events: &mut state.events, surroundings: &mut state.surroundings };
                state.plan.add(handle, instance, program, items, &mut outside);
                if instance.has_substep() {
                    state.plan.continuing.push(index as u32);
                }
                continue;
            }
            instance.place_nodes(program, state.surroundings.environment.camera);
            if draws && (!instance.drawn || instance.restyled) && !instance.is_warming() {
                (instance.drawn, instance.restyled) = (true, false);
                Worker::with(state.backend, |worker| {
                    for at in &state.slots[index].instance.slabs {
                        worker.redraw(&mut items[at.page as usize], at.slab.into(), Scene::of(state));
                    }
                });
            }
        }
        state.plan.open(&mut pages);
        Self { pages, state, draws }
    }

    /// The number of jobs. A small world has just one, which is best run on the calling thread.
    pub fn jobs(&self) -> usize {
        self.state.plan.jobs()
    }

    /// Runs the job with this index. It does nothing if there is no such job or it has run already.
    pub fn run_job(&self, index: usize) {
        Worker::with(self.state.backend, |worker| self.run_pages(self.state.plan.pages_of(index), worker));
    }

    /// Runs what is left of the step on the calling thread: any jobs that have not run, the links,
    /// and the further sub-steps of a long step or a prewarm.
    pub fn finish(self) {}

    /// Like [`Step::finish`], but gives the jobs to `executor`, unless there is only one.
    pub fn finish_on(mut self, executor: &dyn Executor) {
        self.complete(Some(executor));
    }

    fn run_pages(&self, pages: &[u32], worker: &mut Worker<'_>) {
        for page in pages.iter().filter_map(|&index| self.pages.claim(index as usize)) {
            worker.step(page, Scene::of(self.state));
        }
    }

    fn complete(&mut self, executor: Option<&dyn Executor>) {
        while !self.state.plan.is_empty() {
            if let Some(executor) = executor.filter(|_| self.jobs() > 1) {
                executor.run(self.jobs(), &|index| self.run_job(index));
            }
            Worker::with(self.state.backend, |worker| {
                self.run_pages(&self.state.plan.pages, worker);
                self.end_substep(worker);
            });
            self.plan_next_substep();
        }
    }

    fn end_substep(&mut self, worker: &mut Worker<'_>) {
        let (pages, State { slots, plan, events, surroundings, .. }) = (self.pages.items(), &mut *self.state);
        Late { worker, pages, slots, events, surroundings }.run(plan);
        for &index in &plan.late {
            let Slot { program: Some(program), instance, generation } = &mut slots[index as usize] else {
                continue;
            };
            if instance.may_finish(program.compiled()) && is_still(instance, program.compiled(), pages) {
                instance.finished = true;
                events.push(Event::Finished(Handle { index, generation: *generation }));
            }
        }
        plan.close(pages);
    }

    fn plan_next_substep(&mut self) {
        let (pages, State { slots, plan, events, surroundings, .. }) = (self.pages.items(), &mut *self.state);
        let mut continuing = core::mem::take(&mut plan.continuing);
        continuing.retain(|&index| {
            let Slot { program: Some(program), instance, generation } = &mut slots[index as usize] else {
                return false;
            };
            instance.begin_substep(self.draws, program.compiled());
            let handle = Handle { index, generation: *generation };
            plan.add(handle, instance, program.compiled(), pages, &mut Outside { events, surroundings });
            instance.has_substep()
        });
        plan.continuing = continuing;
        plan.open(&mut self.pages);
    }
}

/// Whether an instance has no particles but frozen ones.
fn is_still(instance: &Instance, program: &Compiled, pages: &[Page]) -> bool {
    instance.slabs.iter().all(|at| {
        let (page, slab) = (&pages[at.page as usize], usize::from(at.slab));
        let column = |column: Column| bytemuck::cast_slice::<_, f32>(page.live_words(slab, column.0));
        page.slabs[slab].live == 0
            || (program.pools[page.pool].expiry == Expiry::Freeze
                && column(Column::AGE).iter().zip(column(Column::LIFE)).all(|(age, life)| age >= life))
    })
}

impl Drop for Step<'_> {
    fn drop(&mut self) {
        self.complete(None);
    }
}
