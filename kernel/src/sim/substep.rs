//! One sub-step of a table: each row is planned, the pages are stepped, links are followed, and it is closed.
//!
//! A job does all of that for most tables, while their instances are in its cache.

use core::mem::offset_of;

use glam::Vec3;

use super::{
    BlockRange, DrawState, Instance, InstanceTable, Job, Linker, Outside, Pages, Quota, Row, RowSet,
    Scheduler, Work, Worker, each_offloaded, follow_links, measure_chains,
};
use crate::base::{Pass, Stopwatch, Ticks, prefetch, to_seconds};
use crate::compile::Compiled;
use crate::effect::Expiry;
use crate::ops::Context;
use crate::storage::Column;

/// What a page costs however empty it is, in particles.
const PAGE_LOAD: usize = 100;
/// What planning an instance costs, in particles.
const ROW_LOAD: usize = 30;
/// How often particle state is clamped to [`MAX_STATE`](crate::limits::MAX_STATE).
const CLAMP_PERIOD: Ticks = 1 << 52;

/// What a sub-step is for all instances.
#[derive(Clone, Copy)]
pub(crate) struct Tick {
    /// The world's step, if this is its first sub-step.
    pub dt: Option<Ticks>,
    pub draws: bool,
    pub prewarm_step: Ticks,
    pub prewarm_allowance: u32,
}

impl InstanceTable {
    /// Takes the table through a whole sub-step. It must be [self-contained](InstanceTable::is_self_contained).
    pub fn run(&mut self, worker: &mut Worker<'_>, tick: Tick, context: &Context<'_>) {
        context.stopwatch.begin_job(&mut self.timing);
        let quota = &mut Quota::default();
        let outside = &mut Outside {
            backend: worker.backend,
            scenery: context.scenery,
            blasts: &mut Default::default(),
            quota,
        };
        self.plan_all(tick, outside, context.stopwatch);

        let job = Job { program: self.program.compiled(), rows: &self.rows, context };
        let mut pages =
            self.pages.iter_mut().map(|page| &mut **page).filter(|page| !page.active.is_empty()).peekable();
        if let Some(first) = pages.peek() {
            BlockRange::look_ahead_to(first, job);
            job.program.pools[first.pool].code.prefetch();
        }

        while let Some(page) = pages.next() {
            worker.step(page, pages.peek().map(|next| &**next), job);
        }
        let linking = self.linking();
        if !linking.is_empty() {
            let linker = &mut Linker::new(self, worker, context, quota, None);
            follow_links(|stage| linking.rows().fold(false, |any, row| linker.run(row, stage) | any));
        }
        self.close(worker, tick, context);
        context.stopwatch.end_job(&mut self.timing);
    }

    /// Plans the rows that are due. Since the last step the particles have pushed them out of the near caches, so it
    /// fetches each a few turns ahead, and then its lists.
    fn plan_all(&mut self, tick: Tick, outside: &mut Outside<'_>, stopwatch: &Stopwatch) {
        let due = self.wake(tick);
        let mut later = due.rows();
        self.pages.iter().for_each(|page| prefetch::lines(page, 3));
        due.rows().take(4).for_each(|row| Instance::prefetch(&self.rows[row], self.program.compiled()));
        self.pages.iter().for_each(|page| prefetch::lines(page.slabs.as_ptr(), 2));
        later.by_ref().take(2).for_each(|row| self.rows[row].prefetch_lists(self.program.compiled()));
        for row in due.rows() {
            if let Some(later) = later.next() {
                Instance::prefetch(self.rows.as_ptr().wrapping_add(later + 2), self.program.compiled());
                self.rows[later].prefetch_lists(self.program.compiled());
            }
            self.plan(row, tick, outside, stopwatch);
        }
    }

    /// Whether its sub-step touches nothing that other tables do, and is not better cut into pages.
    #[inline]
    pub fn is_self_contained(&self) -> bool {
        !self.has_outsized && !self.program.compiled().reaches_out
    }

    /// Takes the rows that are due, less those that sleep through the step.
    #[inline]
    pub fn wake(&mut self, tick: Tick) -> RowSet {
        let due = core::mem::take(&mut self.agenda.due);
        let Some(dt) = tick.dt else { return due };
        let due = due.filter(|row| !self.rows[row].sleeps_through(dt));
        self.load = self.taken.len() + ROW_LOAD * due.len();
        due
    }

    /// Advances a row's clock by its next sub-step, if it has one, and gives its births their lanes.
    pub fn plan(&mut self, row: usize, tick: Tick, outside: &mut Outside<'_>, stopwatch: &Stopwatch) {
        let (program, agenda) = (self.program.compiled(), &mut self.agenda);
        let (instance, pages) = (&mut self.rows[row], &mut self.pages[..]);
        let camera = outside.scenery.environment.camera;
        if let Some(dt) = tick.dt {
            instance.begin_step(dt, tick.prewarm_allowance, program, camera);
        }
        if instance.calls.is_some() && !instance.is_warming() {
            Row { program: &self.program, instance, pages }.answer(tick.prewarm_step, camera);
        }
        if !instance.begin_substep(tick.draws, program) {
            if tick.dt.is_some() && instance.stand_still(tick.draws, program, outside) {
                agenda.outdated.insert(row);
            }
            return;
        }
        open_slabs(instance, pages);
        Scheduler { row: row as u8, instance, program, pages, agenda, outside }.run();
        if !program.late_pools.is_empty() || instance.may_finish(program) {
            agenda.late.insert(row);
        }
        if instance.offloaded_pools > 0 {
            each_offloaded(instance, |pool, instance| pool.advance(instance, outside.scenery));
        }
        stopwatch.charge(Pass::Plan, || instance.timing(pages));
        if instance.goes_on() {
            Work::note(instance, program, pages);
            agenda.continuing.insert(row);
        }
    }

    /// Ends the sub-step, once the links have been followed.
    pub fn close(&mut self, worker: &mut Worker<'_>, tick: Tick, context: &Context<'_>) {
        let (program, agenda) = (self.program.compiled(), &mut self.agenda);
        if !program.tiled_chains.is_empty() {
            for instance in agenda.late.rows().map(|row| &self.rows[row]) {
                measure_chains(instance, program, &mut self.pages, &mut agenda.unmeasured);
                context.stopwatch.charge(Pass::Trails, || instance.timing(&mut self.pages));
            }
        }
        agenda.finished = core::mem::take(&mut agenda.late).filter(|row| {
            let instance = &mut self.rows[row];
            let has_finished = instance.may_finish(program)
                && (instance.is_overdue() && instance.is_stopping()
                    || is_still(instance, program, &self.pages));
            if has_finished {
                instance.set_finished(true);
                self.has_spent |= instance.frees_itself;
            }
            has_finished
        });
        agenda.waiting.clear();
        agenda.crowded = RowSet::default();
        for page in self.pages.iter_mut().map(|page| &mut **page).filter(|page| !page.active.is_empty()) {
            self.load += if tick.dt.is_some() { page.load } else { 0 };
            page.active = 0..0;
        }
        core::mem::take(&mut agenda.outdated).rows().for_each(|row| self.redraw(row, worker, context));
    }

    /// Fills a row's draw columns and bounds from its state.
    pub fn redraw(&mut self, row: usize, worker: &mut Worker<'_>, context: &Context<'_>) {
        let job = Job { program: self.program.compiled(), rows: &self.rows, context };
        for at in &self.rows[row].slabs {
            worker.redraw(&mut self.pages[at.page as usize], at.slab.into(), job);
        }
    }
}

/// Has an instance's slabs take part in the sub-step that it has just begun.
#[inline(always)]
fn open_slabs(instance: &Instance, pages: &mut Pages) {
    let step = to_seconds(instance.step);
    let needs_clamping = instance.clock / CLAMP_PERIOD != (instance.clock - instance.step) / CLAMP_PERIOD;
    for at in &instance.slabs {
        let (page, number) = (&mut *pages[at.page as usize], usize::from(at.slab));
        if page.active.is_empty() {
            (page.active, page.load, page.draws, page.styled) = (number..number, PAGE_LOAD, false, false);
        }
        page.active = page.active.start.min(number)..page.active.end.max(number + 1);
        page.draws |= instance.draw_state != DrawState::Missing;
        page.styled |= instance.styled;
        let slab = &mut page.slabs[number];
        // The next slabs mostly belong to the next rows.
        prefetch::far(core::ptr::from_ref(slab).wrapping_add(2));
        (slab.step, slab.needs_clamping, slab.room) = (step, needs_clamping, slab.capacity - slab.live);
        page.load += usize::from(slab.live);
    }
}

/// Whether an instance has no particles but frozen ones, and immortal ones if it is to free itself.
fn is_still(instance: &Instance, program: &Compiled, pages: &Pages) -> bool {
    if instance.offloaded().any(|pool| !pool.is_empty()) {
        return false;
    }
    instance.slabs.iter().all(|at| {
        let (page, slab) = (&*pages[at.page as usize], usize::from(at.slab));
        let column = |column: Column| bytemuck::cast_slice::<_, f32>(page.live_words(slab, column.0));
        let pool = &program.pools[page.pool];
        let is_frozen =
            || column(Column::AGE).iter().zip(column(Column::LIFE)).all(|(age, life)| age >= life);
        page.slabs[slab].live == 0
            || (pool.expiry == Expiry::Freeze && is_frozen())
            || (pool.is_immortal && instance.frees_itself && !instance.is_emitting())
    })
}

impl Instance {
    /// Prefetches what a sub-step reads of the instance at any `address`, if that has not been moved.
    #[inline(always)]
    pub fn prefetch(address: *const Self, program: &Compiled) {
        const PLAIN: usize = offset_of!(Instance, path.from).div_ceil(64);
        prefetch::lines(address, PLAIN);
        if program.is_animated {
            prefetch::lines(address.wrapping_byte_add(64 * PLAIN), size_of::<Self>() / 64 - PLAIN);
        }
    }

    /// Prefetches what a sub-step reads of the lists.
    #[inline(always)]
    pub fn prefetch_lists(&self, program: &Compiled) {
        prefetch::near(self.slabs.as_ptr());
        prefetch::near(self.progress.as_ptr());
        prefetch::near(self.pools.as_ptr());
        if self.pools.len() > 1 {
            prefetch::whole(&self.progress[..]);
            prefetch::whole(&self.pools[..]);
        }
        if program.is_animated {
            self.rig.prefetch(program);
        }
    }

    /// Brings the nodes up to date, in a step that does not advance them. Returns whether to fill the draw columns.
    #[inline(never)]
    fn stand_still(&mut self, draws: bool, program: &Compiled, outside: &Outside<'_>) -> bool {
        self.place_nodes(program, outside.scenery.environment.camera);
        let is_stale = self.draw_state != DrawState::Current || program.looks_around;
        let redraws = draws && is_stale && !self.is_warming();
        if redraws {
            self.draw_state = DrawState::Current;
            each_offloaded(self, |pool, instance| pool.redraw(instance, outside.scenery));
        }
        redraws
    }
}

impl Row<'_> {
    /// Carries out the host's waiting calls.
    #[cold]
    pub fn answer(self, prewarm_step: Ticks, camera: Vec3) {
        let (program, calls) = (self.program.compiled(), self.instance.calls.take().unwrap_or_default());
        if calls.clears {
            self.instance.clear(self.pages);
        }
        self.instance.answer(calls, program, prewarm_step);
        self.instance.refresh(program);
        self.instance.place_nodes(program, camera);
    }
}
