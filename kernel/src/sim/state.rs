//! What a step works on besides the pages, and what it does with one instance on the calling thread.

use alloc::vec::Vec;

use super::{
    Budget, DrawState, Event, Instance, Job, Outside, Page, Plan, Quota, Recorder, Slot, Work, Worker,
    each_offloaded,
};
use crate::base::{Backend, Pass, Stopwatch, Ticks, fold};
use crate::compile::Compiled;
use crate::effect::Expiry;
use crate::ops::Context;
use crate::scenery::Scenery;
use crate::storage::Column;

pub(crate) struct State {
    pub backend: Backend,
    pub slots: Vec<Slot>,
    /// The number of slots in use. Later slots are spare, and have no index.
    pub used: usize,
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

impl State {
    /// Adds an instance's next sub-step to the plan, if it has one, and says whether another follows.
    #[inline(always)]
    pub(super) fn plan_substep(
        &mut self,
        index: usize,
        pages: &mut [Page],
        draws: bool,
        stopwatch: &Stopwatch,
    ) -> Option<bool> {
        if self.slots[index].instance.calls.is_some() {
            self.answer_calls(index, pages);
        }
        let Self { slots, plan, events, scenery, quota, .. } = self;
        let handle = slots[index].handle();
        let Slot { program, instance, .. } = &mut slots[index];
        let program = program.as_ref()?.compiled();
        instance.begin_substep(draws, program).then_some(())?;
        plan.add((index as u32, handle), instance, program, pages, &mut Outside { events, scenery, quota });
        stopwatch.charge(Pass::Plan, || instance.timing(pages));
        let has_more = instance.has_substep() || instance.calls.is_some();
        Some(has_more && self.work.spend(instance, program, pages))
    }

    /// Brings an instance's nodes and draw columns up to date, in a step that does not advance it.
    #[inline(never)]
    pub fn stand_still(&mut self, index: usize, pages: &mut [Page], draws: bool, stopwatch: &Stopwatch) {
        let Slot { program: Some(program), instance, .. } = &mut self.slots[index] else { return };
        instance.place_nodes(program.compiled(), self.scenery.environment.camera);
        if draws && instance.draw_state != DrawState::Current && !instance.is_warming() {
            instance.draw_state = DrawState::Current;
            each_offloaded(instance, |pool, instance| pool.redraw(instance, &self.scenery));
            self.redraw(index, pages, stopwatch);
        }
    }

    /// Fills an instance's draw columns and bounds from its state.
    pub(crate) fn redraw(&self, index: usize, pages: &mut [Page], stopwatch: &Stopwatch) {
        let context = &Context { scenery: &self.scenery, collision: None, stopwatch };
        let job = Job { slots: &self.slots, context };
        Worker::with(self.backend, &mut |worker| {
            for at in &self.slots[index].instance.slabs {
                worker.redraw(&mut pages[at.page as usize], at.slab.into(), job);
            }
        });
    }

    /// Carries out the host's waiting calls, if the instance has caught up.
    #[cold]
    pub fn answer_calls(&mut self, index: usize, pages: &mut [Page]) {
        if !self.slots[index].instance.is_warming() {
            self.answer(index, pages);
        }
    }

    pub fn answer(&mut self, index: usize, pages: &mut [Page]) {
        let Slot { program: Some(program), instance, .. } = &mut self.slots[index] else { return };
        let (program, calls) = (program.compiled(), instance.calls.take().unwrap_or_default());
        if calls.clears {
            instance.clear(pages);
        }
        instance.answer(calls, program, self.prewarm_step);
        instance.refresh(program);
        instance.place_nodes(program, self.scenery.environment.camera);
    }

    /// The slot to plan first. It gets what a tight budget leaves, so the running instances take turns.
    pub fn first_in_line(&self) -> usize {
        let mut running = (0..self.used).filter(|&index| {
            let Slot { program, instance, .. } = &self.slots[index];
            program.is_some() && instance.time_scale > 0.0 && !instance.is_asleep() && !instance.is_finished()
        });
        let turn = fold(0, self.time) % running.clone().count().max(1) as u64;
        running.nth(turn as usize).unwrap_or(0)
    }
}

/// Whether an instance has no particles but frozen ones, and immortal ones if it is to free itself.
pub(crate) fn is_still(instance: &Instance, program: &Compiled, pages: &[Page]) -> bool {
    if instance.offloaded().any(|pool| !pool.is_empty()) {
        return false;
    }
    instance.slabs.iter().all(|at| {
        let (page, slab) = (&pages[at.page as usize], usize::from(at.slab));
        let column = |column: Column| bytemuck::cast_slice::<_, f32>(page.live_words(slab, column.0));
        let pool = &program.pools[page.pool];
        let is_frozen =
            || column(Column::AGE).iter().zip(column(Column::LIFE)).all(|(age, life)| age >= life);
        page.slabs[slab].live == 0
            || (pool.expiry == Expiry::Freeze && is_frozen())
            || (pool.is_immortal && instance.frees_itself && !instance.is_emitting())
    })
}
