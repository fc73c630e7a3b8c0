//! What a step does with one instance on the calling thread, besides its links.

use super::director::Outside;
use super::worker::{Scene, Worker};
use crate::effect::Expiry;
use crate::modules::Context;
use crate::profile::{Pass, Stopwatch};
use crate::program::Compiled;
use crate::storage::{Column, Page};
use crate::world::{Instance, Slot, State};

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
        if self.slots[index].instance.has_calls {
            self.answer_calls(index, pages);
        }
        let Self { slots, plan, events, surroundings, quota, .. } = self;
        let handle = slots[index].handle();
        let Slot { program, instance, .. } = &mut slots[index];
        let program = program.as_ref()?.compiled();
        instance.begin_substep(draws, program).then_some(())?;
        plan.add(
            (index as u32, handle),
            instance,
            program,
            pages,
            &mut Outside { events, surroundings, quota },
        );
        stopwatch.charge(Pass::Plan, instance, pages);
        Some((instance.has_substep() || instance.has_calls) && self.work.spend(instance, program, pages))
    }

    /// Brings the nodes and the draw columns of an instance up to date, in a step that does not advance it.
    #[inline(never)]
    pub(super) fn stand_still(
        &mut self,
        index: usize,
        pages: &mut [Page],
        draws: bool,
        stopwatch: &Stopwatch,
    ) {
        let Slot { program: Some(program), instance, .. } = &mut self.slots[index] else { return };
        instance.place_nodes(program.compiled(), self.surroundings.environment.camera);
        if draws && (!instance.drawn || instance.restyled) && !instance.is_warming() {
            (instance.drawn, instance.restyled) = (true, false);
            instance.redraw_offloaded(&self.surroundings);
            self.redraw(index, pages, stopwatch);
        }
    }

    /// Fills an instance's draw columns and bounds from its state.
    pub(crate) fn redraw(&self, index: usize, pages: &mut [Page], stopwatch: &Stopwatch) {
        let context = &Context { surroundings: &self.surroundings, collision: None, stopwatch };
        Worker::with(self.backend, |worker| {
            for at in &self.slots[index].instance.slabs {
                worker.redraw(
                    &mut pages[at.page as usize],
                    at.slab.into(),
                    Scene { slots: &self.slots, context },
                );
            }
        });
    }
}

/// Whether an instance has no particles but frozen ones, and immortal ones if it is to free itself.
pub(super) fn is_still(instance: &Instance, program: &Compiled, pages: &[Page]) -> bool {
    if (0..instance.pools.len()).any(|pool| instance.live_offloaded(pool).is_some()) {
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
            || (pool.is_immortal && instance.frees_itself && !instance.emitting)
    })
}
