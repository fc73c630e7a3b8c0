//! One step of a world.
//!
//! A step is one or more sub-steps. Most tables go through each in [one job](InstanceTable::run). For the others the
//! calling thread plans before the jobs, which step their pages, and follows links after them.

use core::fmt;
use core::mem::take;
use core::sync::atomic::{AtomicUsize, Ordering};

use super::{
    EventKind, Instance, InstanceTable, Job, Linker, Origin, Outside, Quota, Row, RowSet, State, Store, Task,
    Tick, Work, Worker, follow_links,
};
use crate::base::{Phase, Stopwatch, Ticks, fold, scope};
use crate::ops::Context;
use crate::scenery::Collision;

/// A step that has begun, for a host that schedules the jobs itself or has a [`Collision`] world.
///
/// It is `Sync`: share it with any threads, call [`Step::run_job`] for each job, and then finish it.
/// Dropping it finishes it on the calling thread. A job uses about 56 KiB of stack, and 20 KiB more with
/// height fields or a collision query.
///
/// If a [`Module`](crate::Module) or a [`Collision`] panics, that reaches the caller. The step is left
/// half done, so drop the world.
#[must_use = "the step runs on this thread when it is dropped"]
pub struct Step<'world> {
    store: &'world mut Store,
    state: &'world mut State,
    collision: Option<&'world dyn Collision>,
    tick: Tick,
    /// Calls that have begun the step's work and not returned. If any is left at the end, it has panicked.
    unreturned: AtomicUsize,
}

impl<'world> Step<'world> {
    pub(crate) fn begin(store: &'world mut Store, state: &'world mut State, dt: Ticks, draws: bool) -> Self {
        state.recorder.begin_step(store);
        let stopwatch = &state.recorder.stopwatch();
        state.events.clear();
        state.scenery.begin_step(dt);
        (state.time, state.work) = (state.time.wrapping_add(dt), Work::new(state.work_per_step));
        state.plan.begin(store);
        let (prewarm_step, prewarm_allowance) = (state.prewarm_step, state.prewarm_steps_per_frame);
        let tick = Tick { dt: Some(dt), draws, prewarm_step, prewarm_allowance };
        let mut step = Self { store, state, collision: None, tick, unreturned: AtomicUsize::new(0) };
        step.begin_substep(stopwatch);
        step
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
            self.run_tasks(self.state.plan.tasks_of(index), worker)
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

    /// Plans the tables that no job does, and makes the jobs.
    fn begin_substep(&mut self, stopwatch: &Stopwatch) {
        scope!("emberlane plan");
        let (store, tick) = (&mut *self.store, self.tick);
        let State { backend, plan, scenery, quota, budget, time, recorder, .. } = &mut *self.state;
        *quota = Quota::new(budget, store);
        plan.divide(store, quota.is_limited());
        plan.line_up(
            store,
            |table| if table.agenda.is_one_job { RowSet::default() } else { table.wake(tick) },
        );
        if quota.is_limited() && tick.dt.is_some() {
            plan.take_turns(store, fold(0, *time));
        }
        let mut blasts = take(&mut scenery.blasts);
        let outside = &mut Outside { backend: *backend, scenery, blasts: &mut blasts, quota };
        for (at, &(_, place)) in plan.line.iter().enumerate() {
            if let Some((program, instance, _)) = plan.line.get(at + 6).map(|&(_, later)| store.get(later)) {
                Instance::prefetch(instance, program.compiled());
            }
            if let Some((program, instance, _)) = plan.line.get(at + 3).map(|&(_, later)| store.get(later)) {
                instance.prefetch_lists(program.compiled());
            }
            store.table_mut(place).plan(place.row as usize, tick, outside, stopwatch);
        }
        scenery.blasts = blasts;
        plan.open(store);
        recorder.note_phase(Phase::Plan, stopwatch);
    }

    fn run_tasks(&self, tasks: &[Task], worker: &mut Worker<'_>) {
        scope!("emberlane job");
        let (state, stopwatch) = (&*self.state, &self.state.recorder.stopwatch());
        let context = &Context::new(&state.scenery, self.collision, stopwatch);
        for run in tasks.chunk_by(|one, other| one.table == other.table) {
            let table = &self.store.tables[run[0].table as usize];
            if run[0].page.is_none() {
                table.claim().iter_mut().for_each(|table| table.run(worker, self.tick, context));
                continue;
            }
            let job = Job { program: table.program.compiled(), rows: &table.rows, context };
            let mut pages = run.iter().filter_map(|task| table.pages[task.page? as usize].claim()).peekable();
            while let Some(mut page) = pages.next() {
                worker.step(&mut page, pages.peek().map(|next| &**next), job);
            }
        }
    }

    fn complete(&mut self, executor: Option<&dyn Executor>) {
        while !self.state.plan.tables.is_empty() {
            if let Some(executor) = executor.filter(|_| self.jobs() > 1) {
                executor.run(self.jobs(), &|index| self.run_job(index));
            }
            Worker::with(self.state.backend, &mut |worker| {
                self.run_tasks(&self.state.plan.tasks, worker);
                self.end_substep(worker);
            });
            if !self.state.plan.tables.is_empty() {
                self.tick.dt = None;
                self.begin_substep(&self.state.recorder.stopwatch());
            }
        }
    }

    /// Links and closes the tables that no job has, tells the host what has happened, and finds who goes on.
    fn end_substep(&mut self, worker: &mut Worker<'_>) {
        scope!("emberlane links");
        let store = &mut *self.store;
        let State { plan, events, scenery, quota, recorder, has_spent, work, .. } = &mut *self.state;
        recorder.note_jobs(plan, store);
        let stopwatch = &recorder.stopwatch();
        let context = &Context::new(scenery, self.collision, stopwatch);
        plan.tables.retain(|&(index, _)| store.tables[index as usize].agenda.needs_caller());
        if plan.tables.is_empty() {
            return recorder.note_phase(Phase::Links, stopwatch);
        }

        plan.line_up(store, |table| take(&mut table.agenda.noticed));
        plan.line
            .iter()
            .for_each(|&(_, place)| store.table_mut(place).send_notices(place.row as usize, events));
        plan.line_up(store, |table| table.linking());
        if !plan.line.is_empty() {
            follow_links(|stage| {
                plan.line.iter().fold(false, |any, &(_, place)| {
                    let mut linker =
                        Linker::new(store.table_mut(place), worker, context, quota, Some(events));
                    linker.run(place.row as usize, stage) | any
                })
            });
        }
        plan.line_up(store, |table: &mut InstanceTable| {
            table.agenda.notices.clear();
            if !table.agenda.is_one_job {
                table.close(worker, self.tick, context);
            }
            *has_spent |= table.has_spent;
            take(&mut table.agenda.finished)
        });
        for &(_, place) in &plan.line {
            let Row { program, instance, .. } = store.row(place);
            let position = program.compiled().basis.in_world(instance.target.origin);
            events.push(instance.sender().event(Origin::Finish, position, EventKind::Finished));
        }
        plan.line_up(store, |table| take(&mut table.agenda.continuing));
        for &(_, place) in &plan.line {
            let (table, row) = (store.table_mut(place), place.row as usize);
            if work.spend(&mut table.rows[row]) {
                table.agenda.due.insert(row);
            }
        }
        plan.keep_due(store);
        recorder.note_phase(Phase::Links, stopwatch);
    }
}

impl Drop for Step<'_> {
    fn drop(&mut self) {
        // Going on would panic again, which while unwinding ends the process.
        if *self.unreturned.get_mut() > 0 {
            return;
        }
        self.complete(None);
        self.state.recorder.end_step(self.store);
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
