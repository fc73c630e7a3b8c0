//! The start of a sub-step: clocks advance, births get lanes, and pages are grouped into jobs.

use alloc::vec::Vec;

use super::{DrawState, Instance, Outside, Page, Request, Scheduler, each_offloaded};
use crate::base::{Handle, Ticks, WorldError, prefetch, to_seconds};
use crate::compile::{BIRTH_WORK, Compiled};
use crate::storage::{Claims, LANES, MemoryTracker};

/// Particles that make a job worth its overhead: about ten microseconds of work. Miri can only afford
/// a few particles, and has to see several jobs.
const JOB_LOAD: usize = if cfg!(miri) { 1 } else { 8000 };
/// With fewer jobs than this, waking a thread costs more than it saves.
const FEWEST_PARALLEL_JOBS: usize = 4;
/// What a page costs however empty it is, in particles.
const PAGE_LOAD: usize = 100;

/// How often particle state is clamped to [`MAX_STATE`](crate::limits::MAX_STATE).
const CLAMP_PERIOD: Ticks = 1 << 52;
/// What a slab costs however empty it is, in units of [`Work`].
const SLAB_WORK: u64 = 50;

/// The work of one sub-step of all instances. Its lists are reserved ahead and never grow in a step.
#[derive(Default)]
pub(crate) struct Plan {
    /// The indices of the pages that take part in the sub-step.
    pub pages: Vec<u32>,
    /// For each job, where its run of `pages` ends.
    job_ends: Vec<u32>,
    /// Instances that have work left after the jobs.
    pub late: Vec<u32>,
    /// Those of `late` that have links to follow or births to make.
    pub linking: Vec<u32>,
    /// Instances that have another sub-step after this one.
    pub continuing: Vec<u32>,
    /// Births that found no room, which they may get from this sub-step's deaths.
    pub waiting: Vec<(u32, Request)>,
}

impl Plan {
    pub fn reserve_pages(&mut self, tracker: &mut MemoryTracker, pages: usize) -> Result<(), WorldError> {
        tracker.reserve(&mut self.pages, pages)?;
        tracker.reserve(&mut self.job_ends, pages)
    }

    pub fn reserve_instances(
        &mut self,
        tracker: &mut MemoryTracker,
        instances: usize,
        requests: usize,
    ) -> Result<(), WorldError> {
        tracker.reserve(&mut self.late, instances)?;
        tracker.reserve(&mut self.linking, instances)?;
        tracker.reserve(&mut self.continuing, instances)?;
        tracker.reserve(&mut self.waiting, requests)
    }

    /// Frees the room that the lists have beyond these numbers of pages, instances and requests.
    pub fn shrink(&mut self, tracker: &mut MemoryTracker, pages: usize, instances: usize, requests: usize) {
        [&mut self.pages, &mut self.job_ends].into_iter().for_each(|list| tracker.shrink(list, pages));
        [&mut self.late, &mut self.linking, &mut self.continuing]
            .into_iter()
            .for_each(|list| tracker.shrink(list, instances));
        tracker.shrink(&mut self.waiting, requests);
    }

    /// Adds the sub-step that `instance`, in the slot with this `index`, has just begun.
    #[inline]
    pub fn add(
        &mut self,
        (index, handle): (u32, Handle),
        instance: &mut Instance,
        program: &Compiled,
        pages: &mut [Page],
        outside: &mut Outside<'_>,
    ) {
        let step = to_seconds(instance.step);
        let needs_clamping = instance.clock / CLAMP_PERIOD != (instance.clock - instance.step) / CLAMP_PERIOD;
        for at in &instance.slabs {
            let (page, number) = (&mut pages[at.page as usize], usize::from(at.slab));
            if page.active.is_empty() {
                self.pages.push(at.page);
                (page.active, page.load, page.draws, page.styled) = (number..number, PAGE_LOAD, false, false);
            }
            page.active = page.active.start.min(number)..page.active.end.max(number + 1);
            page.draws |= instance.draw_state != DrawState::Missing;
            page.styled |= instance.styled;
            let slab = &mut page.slabs[number];
            // The next slab mostly belongs to the next instance of this program.
            prefetch::far(core::ptr::from_ref(slab).wrapping_add(1));
            (slab.step, slab.needs_clamping, slab.room) = (step, needs_clamping, slab.capacity - slab.live);
            page.load += usize::from(slab.live);
        }

        let waiting_before = self.waiting.len();
        Scheduler { index, handle, instance, program, pages, waiting: &mut self.waiting, outside }.run();
        if !program.late_pools.is_empty()
            || self.waiting.len() > waiting_before
            || instance.may_finish(program)
        {
            self.late.push(index);
        }
        if instance.offloaded_pools > 0 {
            each_offloaded(instance, |pool, instance| pool.advance(instance, outside.scenery));
        }
    }

    /// Groups the pages into jobs, and lets each be claimed.
    pub fn open(&mut self, claims: &mut Claims<'_, Page>) {
        let mut load = 0;
        for (position, &page) in self.pages.iter().enumerate() {
            claims.reopen(page as usize);
            load += claims.items()[page as usize].load;
            if load >= JOB_LOAD || position + 1 == self.pages.len() {
                self.job_ends.push(position as u32 + 1);
                load = 0;
            }
        }
        if self.job_ends.len() < FEWEST_PARALLEL_JOBS {
            self.job_ends.drain(..self.job_ends.len().saturating_sub(1));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.pages.is_empty() && self.late.is_empty() && self.continuing.is_empty()
    }

    pub fn jobs(&self) -> usize {
        self.job_ends.len()
    }

    /// The pages of a job: none for a job that does not exist.
    pub fn pages_of(&self, job: usize) -> &[u32] {
        let Some(&end) = self.job_ends.get(job) else { return &[] };
        let start = job.checked_sub(1).map_or(0, |previous| self.job_ends[previous]);
        &self.pages[start as usize..end as usize]
    }

    /// Ends the sub-step.
    pub fn close(&mut self, pages: &mut [Page]) {
        for page in self.pages.drain(..) {
            pages[page as usize].active = 0..0;
        }
        self.job_ends.clear();
        self.late.clear();
        self.linking.clear();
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

    /// Charges for the sub-step just planned for an instance with more to do. If that uses up the work, its
    /// prewarm waits or the rest of its step is one sub-step. Returns whether it goes on in this step.
    #[inline(never)]
    pub fn spend(&mut self, instance: &mut Instance, program: &Compiled, pages: &[Page]) -> bool {
        let slabs = instance.slabs.iter().map(|at| {
            let (slab, each) = (at.get(pages), program.particle_work[pages[at.page as usize].pool]);
            let (live, births) = (usize::from(slab.live), u64::from(slab.capacity - slab.room - slab.live));
            SLAB_WORK + each * (live.next_multiple_of(LANES) as u64 + births) + BIRTH_WORK * births
        });
        let cost = program.instance_work + slabs.sum::<u64>();
        let left = if instance.is_prewarm_step { &mut self.warming } else { &mut self.stepping };
        *left = left.saturating_sub(cost.saturating_add(core::mem::take(&mut instance.late_work)));
        if *left == 0 && instance.is_prewarm_step {
            instance.prewarm_allowance = 0;
        } else if *left == 0 {
            instance.substeps.length = instance.substeps.length.max(instance.substeps.rest);
        }
        instance.has_substep() || instance.calls.is_some()
    }
}
