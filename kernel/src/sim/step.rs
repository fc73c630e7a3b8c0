//! One step of a world.
//!
//! A step is one or more sub-steps, and each has three parts: the [`Plan`] on the calling thread, one
//! job for each run of pages (the update, and then the births), and the [`LinkPass`] on the calling thread.

use core::fmt;
use core::mem::take;
use core::sync::atomic::{AtomicUsize, Ordering};

use super::{EventKind, Job, LinkPass, Origin, Page, Quota, Slot, State, Work, Worker, is_still};
use crate::base::{Phase, Ticks, scope};
use crate::ops::Context;
use crate::scenery::Collision;
use crate::storage::Claims;

/// A step that has begun, for a host that schedules the jobs itself or has a [`Collision`] world.
///
/// It is `Sync`: share it with any threads, call [`Step::run_job`] for each job, and then finish it.
/// Dropping it finishes it on the calling thread. A job uses about 48 KiB of stack, and 20 KiB more with
/// height fields or a collision query.
///
/// If a [`Module`](crate::Module) or a [`Collision`] panics, that reaches the caller. The step is left
/// half done, so drop the world.
#[must_use = "the step runs on this thread when it is dropped"]
pub struct Step<'world> {
    pages: Claims<'world, Page>,
    state: &'world mut State,
    collision: Option<&'world dyn Collision>,
    draws: bool,
    /// Calls that have begun the step's work and not returned. If any is left at the end, it has panicked.
    unreturned: AtomicUsize,
}

impl<'world> Step<'world> {
    pub(crate) fn begin(
        mut pages: Claims<'world, Page>,
        state: &'world mut State,
        dt: Ticks,
        draws: bool,
    ) -> Self {
        scope!("emberlane plan");
        let items = pages.items();
        state.recorder.begin_step(&state.slots, items);
        let stopwatch = &state.recorder.stopwatch();
        state.events.clear();
        state.work = Work::new(state.work_per_step);
        state.scenery.begin_step(dt);
        (state.time, state.quota) = (state.time.wrapping_add(dt), Quota::new(&state.budget, items));

        let first = if state.quota.is_limited() { state.first_in_line() } else { 0 };
        for run in [first..state.used, 0..first] {
            for index in run {
                Slot::prefetch_after(&state.slots, index, false);
                let Slot { program: Some(program), instance, .. } = &mut state.slots[index] else { continue };
                if instance.sleeps_through(dt) {
                    continue;
                }
                let camera = state.scenery.environment.camera;
                instance.begin_step(dt, state.prewarm_steps_per_frame, program.compiled(), camera);
                match state.plan_substep(index, items, draws, stopwatch) {
                    Some(true) => state.plan.continuing.push(index as u32),
                    Some(false) => {}
                    None => state.stand_still(index, items, draws, stopwatch),
                }
            }
        }
        state.plan.open(&mut pages);
        state.recorder.note_phase(Phase::Plan, stopwatch);
        Self { pages, state, collision: None, draws, unreturned: AtomicUsize::new(0) }
    }

    /// Lends the step the host's geometry, for its particles to run into. Call it before any job.
    pub fn against(mut self, collision: &'world dyn Collision) -> Self {
        self.collision = Some(collision);
        self
    }

    /// The number of jobs. A small world has just one, which is best run on the calling thread.
    pub fn jobs(&self) -> usize {
        self.state.plan.jobs()
    }

    /// Runs the job with this index. It does nothing if there is no such job or it has run already.
    pub fn run_job(&self, index: usize) {
        self.unreturned.fetch_add(1, Ordering::Relaxed);
        Worker::with(self.state.backend, &mut |worker| {
            self.run_pages(self.state.plan.pages_of(index), worker)
        });
        self.unreturned.fetch_sub(1, Ordering::Relaxed);
    }

    /// Runs what is left of the step on the calling thread: any jobs that have not run, the links,
    /// and the further sub-steps of a long step or a prewarm.
    pub fn finish(self) {}

    /// Like [`Step::finish`], but gives the jobs to `executor`, unless there is only one.
    pub fn finish_on(mut self, executor: &dyn Executor) {
        *self.unreturned.get_mut() += 1;
        self.complete(Some(executor));
        *self.unreturned.get_mut() -= 1;
    }

    fn run_pages(&self, pages: &[u32], worker: &mut Worker<'_>) {
        scope!("emberlane job");
        let (state, stopwatch) = (&*self.state, &self.state.recorder.stopwatch());
        let context = &Context { scenery: &state.scenery, collision: self.collision, stopwatch };
        let mut pages = pages.iter().filter_map(|&index| self.pages.claim(index as usize)).peekable();
        while let Some(page) = pages.next() {
            worker.step(page, pages.peek().map(|next| &**next), Job { slots: &state.slots, context });
        }
    }

    fn complete(&mut self, executor: Option<&dyn Executor>) {
        while !self.state.plan.is_empty() {
            if let Some(executor) = executor.filter(|_| self.jobs() > 1) {
                executor.run(self.jobs(), &|index| self.run_job(index));
            }
            Worker::with(self.state.backend, &mut |worker| {
                self.run_pages(&self.state.plan.pages, worker);
                self.end_substep(worker);
            });
            if !self.state.plan.is_empty() {
                self.plan_next_substep();
            }
        }
    }

    fn end_substep(&mut self, worker: &mut Worker<'_>) {
        scope!("emberlane links");
        let pages = self.pages.items();
        let State { slots, plan, events, scenery, quota, recorder, has_spent, .. } = &mut *self.state;
        recorder.note_jobs(plan, pages);
        let stopwatch = &recorder.stopwatch();
        let context = &Context { scenery, collision: self.collision, stopwatch };
        LinkPass { worker, pages, slots, events, context, quota }.run(plan);
        for index in plan.late.iter().map(|&index| index as usize) {
            let handle = slots[index].handle();
            let Slot { program: Some(program), instance, .. } = &mut slots[index] else { continue };
            let program = program.compiled();
            if instance.may_finish(program)
                && (instance.is_overdue() && instance.is_stopping() || is_still(instance, program, pages))
            {
                instance.set_finished(true);
                *has_spent |= instance.frees_itself;
                let position = program.basis.in_world(instance.target.origin);
                events.push(instance.sender(handle).event(Origin::Finish, position, EventKind::Finished));
            }
        }
        plan.close(pages);
        recorder.note_phase(Phase::Links, stopwatch);
    }

    fn plan_next_substep(&mut self) {
        scope!("emberlane plan");
        let (pages, state) = (self.pages.items(), &mut *self.state);
        let (stopwatch, mut continuing) = (&state.recorder.stopwatch(), take(&mut state.plan.continuing));
        state.quota = Quota::new(&state.budget, pages);
        continuing
            .retain(|&index| state.plan_substep(index as usize, pages, self.draws, stopwatch) == Some(true));
        state.plan.continuing = continuing;
        state.plan.open(&mut self.pages);
        state.recorder.note_phase(Phase::Plan, stopwatch);
    }
}

impl Drop for Step<'_> {
    fn drop(&mut self) {
        // Going on would panic again, which while unwinding ends the process.
        if *self.unreturned.get_mut() > 0 {
            return;
        }
        self.complete(None);
        self.state.recorder.end_step(&self.state.slots, self.pages.items());
    }
}

impl fmt::Debug for Step<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Step").field("jobs", &self.jobs()).finish_non_exhaustive()
    }
}

/// Runs a batch of independent jobs. Implement it to use an engine's own job system.
///
/// Results never depend on the order or the threads. A job that is run twice does nothing the
/// second time, and one that is forgotten runs on the calling thread afterwards.
pub trait Executor {
    /// Calls `job` with each index below `count`, and returns when all the calls have.
    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync));
}

/// Runs every job on the calling thread.
#[derive(Clone, Copy, Debug, Default)]
pub struct Serial;

impl Executor for Serial {
    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        (0..count).for_each(job);
    }
}

/// Runs jobs on the current `rayon` pool: the global one, unless called within `install`.
#[cfg(feature = "rayon")]
#[derive(Clone, Copy, Debug, Default)]
pub struct Rayon;

#[cfg(feature = "rayon")]
impl Executor for Rayon {
    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        use rayon::prelude::*;
        (0..count).into_par_iter().with_max_len(1).for_each(job);
    }
}

#[cfg(feature = "rayon")]
impl Executor for rayon::ThreadPool {
    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        self.install(|| Rayon.run(count, job));
    }
}
