//! Which tables take part in a sub-step, in which order the calling thread serves instances, and the jobs.

use alloc::vec::Vec;

use super::{Instance, InstanceTable, Pages, Place, RowSet, Store};
use crate::base::WorldError;
use crate::compile::{BIRTH_WORK, Compiled};
use crate::storage::{LANES, MemoryTracker};

/// Particles that make a job worth its overhead: about ten microseconds of work. Miri can only afford
/// a few particles, and has to see several jobs.
const JOB_LOAD: usize = if cfg!(miri) { 1 } else { 8000 };
/// With fewer jobs than this, waking a thread costs more than it saves.
const FEWEST_PARALLEL_JOBS: usize = 4;
/// A table with more load than this is cut into pages. So is one with over half of it, if that is much of the step.
const HEAVIEST_TABLE: u64 = 32_000;
/// What a slab costs however empty it is, in units of [`Work`].
const SLAB_WORK: u64 = 50;

/// The work of one sub-step. Its lists are reserved ahead and never grow in a step.
#[derive(Default)]
pub(crate) struct Plan {
    /// The indices of the tables that take part, each with its expected load.
    pub tables: Vec<(u32, u32)>,
    /// Instances, each after its place in the line. See [`Plan::line_up`].
    pub line: Vec<(u32, Place)>,
    /// The index of the handle that is first in line.
    pub first: u32,
    pub tasks: Vec<Task>,
    /// For each job, where its run of `tasks` ends.
    job_ends: Vec<u32>,
}

/// A part of a job: one page of a table, or the whole table.
#[derive(Clone, Copy)]
pub(crate) struct Task {
    pub table: u32,
    pub page: Option<u32>,
}

impl Plan {
    /// Makes room for a sub-step of all that `store` has.
    pub fn reserve(&mut self, store: &Store, tracker: &mut MemoryTracker) -> Result<(), WorldError> {
        let tasks = store.tables.len() + store.page_count();
        tracker.reserve(&mut self.tables, store.tables.len())?;
        tracker.reserve(&mut self.tasks, tasks)?;
        tracker.reserve(&mut self.job_ends, tasks)
    }

    /// Frees the room that the lists have beyond what `store` and so many `instances` need.
    pub fn shrink(&mut self, store: &Store, instances: usize, tracker: &mut MemoryTracker) {
        let tasks = store.tables.len() + store.page_count();
        // With nothing to keep, an empty world needs no smaller lists.
        self.line.clear();
        self.tasks.clear();
        self.job_ends.clear();
        tracker.shrink(&mut self.tables, store.tables.len());
        tracker.shrink(&mut self.line, instances);
        tracker.shrink(&mut self.tasks, tasks);
        tracker.shrink(&mut self.job_ends, tasks);
    }

    /// Starts a step, in which all instances are due.
    pub fn begin(&mut self, store: &mut Store) {
        self.first = 0;
        self.tables.clear();
        for (table, index) in store.tables.iter_mut().map(|table| &mut **table).zip(0..) {
            table.agenda.due = table.taken;
            if !table.taken.is_empty() {
                self.tables.push((index, table.load.try_into().unwrap_or(u32::MAX)));
            }
        }
    }

    /// Decides which tables are one job each. With a particle budget none is, as all births draw on it in turn.
    pub fn divide(&mut self, store: &mut Store, has_budget: bool) {
        let total: u64 = self.tables.iter().map(|&(_, load)| u64::from(load)).sum();
        let most = (total / 8).clamp(HEAVIEST_TABLE / 2, HEAVIEST_TABLE);
        for &(index, load) in &self.tables {
            let table = &mut *store.tables[index as usize];
            table.agenda.is_one_job = !has_budget && table.is_self_contained() && u64::from(load) <= most;
        }
    }

    /// Puts the `rows` of each table that takes part in `line`, in the order of their handles from `first` on. What
    /// instances do to each other goes in this order, which does not depend on where they are.
    #[inline]
    pub fn line_up(&mut self, store: &mut Store, mut rows: impl FnMut(&mut InstanceTable) -> RowSet) {
        self.line.clear();
        for &(index, _) in &self.tables {
            let table = &mut *store.tables[index as usize];
            self.line.extend(rows(table).rows().map(|row| {
                (table.rows[row].index.wrapping_sub(self.first), Place { table: index, row: row as u32 })
            }));
        }
        if self.line.len() > 1 {
            self.sort_line();
        }
    }

    #[inline(never)]
    fn sort_line(&mut self) {
        self.line.sort_unstable_by_key(|&(turn, _)| turn);
    }

    /// Makes one of the running instances in line the first, by `chance`. It gets what a tight budget leaves.
    pub fn take_turns(&mut self, store: &Store, chance: u64) {
        let mut running = (0..self.line.len()).filter(|&at| {
            let (_, instance, _) = store.get(self.line[at].1);
            instance.time_scale > 0.0 && !instance.is_asleep() && !instance.is_finished()
        });
        let turn = chance % running.clone().count().max(1) as u64;
        if let Some(at) = running.nth(turn as usize) {
            self.first = self.line[at].0;
            self.line.rotate_left(at);
        }
    }

    /// Groups the tables, or their pages, into jobs, and lets each be claimed.
    pub fn open(&mut self, store: &mut Store) {
        let Self { tables, tasks, job_ends, .. } = self;
        tasks.clear();
        job_ends.clear();
        let mut sum = 0;
        let mut add = |task: Task, load: usize| {
            tasks.push(task);
            sum = load.saturating_add(sum);
            if sum >= JOB_LOAD {
                job_ends.push(tasks.len() as u32);
                sum = 0;
            }
        };
        for &(index, load) in &*tables {
            let table = &mut store.tables[index as usize];
            if table.agenda.is_one_job {
                add(Task { table: index, page: None }, load as usize);
                table.offer();
                continue;
            }
            for (page, number) in table.pages.iter_mut().zip(0..).filter(|(page, _)| !page.active.is_empty())
            {
                add(Task { table: index, page: Some(number) }, page.load);
                page.offer();
            }
        }
        if job_ends.last().map_or(0, |&end| end as usize) < tasks.len() {
            job_ends.push(tasks.len() as u32);
        }
        if job_ends.len() < FEWEST_PARALLEL_JOBS {
            job_ends.drain(..job_ends.len().saturating_sub(1));
        }
    }

    pub fn jobs(&self) -> usize {
        self.job_ends.len()
    }

    /// The tasks of a job: none for a job that does not exist.
    pub fn tasks_of(&self, job: usize) -> &[Task] {
        let Some(&end) = self.job_ends.get(job) else { return &[] };
        let start = job.checked_sub(1).map_or(0, |previous| self.job_ends[previous]);
        &self.tasks[start as usize..end as usize]
    }

    /// Keeps only the tables that have rows due for another sub-step.
    pub fn keep_due(&mut self, store: &Store) {
        self.tables.retain_mut(|(index, load)| {
            let table = &*store.tables[*index as usize];
            let share = table.load as u64 * table.agenda.due.len() as u64 / table.taken.len() as u64;
            *load = share.try_into().unwrap_or(u32::MAX);
            !table.agenda.due.is_empty()
        });
    }
}

/// What is left of [`Config::work_per_step`](crate::Config::work_per_step) in this step. Prewarms have a
/// share of their own, so that they do not coarsen another instance's step.
#[derive(Clone, Copy, Default)]
pub(crate) struct Work {
    warming: u64,
    stepping: u64,
}

impl Work {
    pub fn new(limit: u64) -> Self {
        Self { warming: limit, stepping: limit }
    }

    /// Works out the cost of the sub-step just planned, for an instance with more to do.
    #[inline(never)]
    pub fn note(instance: &mut Instance, program: &Compiled, pages: &Pages) {
        let slabs = instance.slabs.iter().map(|at| {
            let (slab, each) = (at.get(pages), program.particle_work[pages[at.page as usize].pool]);
            let (live, births) = (usize::from(slab.live), u64::from(slab.capacity - slab.room - slab.live));
            SLAB_WORK + each * (live.next_multiple_of(LANES) as u64 + births) + BIRTH_WORK * births
        });
        let cost = program.instance_work + slabs.sum::<u64>();
        instance.planned_work = cost.saturating_add(core::mem::take(&mut instance.late_work));
    }

    /// Charges what has been [noted](Work::note). If that uses up the work, the instance's prewarm waits or the rest of
    /// its step is one sub-step. Returns whether it goes on in this step.
    pub fn spend(&mut self, instance: &mut Instance) -> bool {
        let left = if instance.is_prewarm_step { &mut self.warming } else { &mut self.stepping };
        *left = left.saturating_sub(instance.planned_work);
        if *left == 0 && instance.is_prewarm_step {
            instance.prewarm_allowance = 0;
        } else if *left == 0 {
            instance.substeps.length = instance.substeps.length.max(instance.substeps.rest);
        }
        instance.goes_on()
    }
}
