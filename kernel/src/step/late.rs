//! The end of a sub-step: the births that had to wait for its deaths.
//!
//! Each instance takes its own records, in an order that neither threads nor neighbours can change.
//! A lane is handed out at most twice here, which bounds the work whatever the links do.

use super::order::{Cause, Request};
use super::plan::Plan;
use super::worker::Worker;
use crate::Program;
use crate::effect::{Action, Trigger};
use crate::limits::MAX_LINK_HOPS;
use crate::random::IdSequence;
use crate::storage::{Log, Page};
use crate::time::to_seconds;
use crate::world::Slot;

pub(super) struct Late<'a, 'memory> {
    pub worker: &'a mut Worker<'memory>,
    pub pages: &'a mut [Page],
    pub slots: &'a mut [Slot],
}

impl Late<'_, '_> {
    pub fn run(&mut self, plan: &mut Plan) {
        if plan.late.is_empty() {
            return;
        }
        plan.late.iter().for_each(|&index| self.count_room(index as usize));
        for (index, request) in plan.waiting.drain(..) {
            self.place_or_drop(index as usize, request);
        }
        self.fill_orders(plan);

        self.follow_all_links(plan);

        let topped_up = plan.late.iter().fold(false, |any, &index| self.top_up(index as usize) | any);
        if topped_up {
            self.fill_orders(plan);
            self.follow_all_links(plan);
        }
    }

    fn follow_all_links(&mut self, plan: &Plan) {
        for hop in 0..=MAX_LINK_HOPS {
            let mut any = false;
            for &index in &plan.late {
                if let Some(program) = self.next_hop(index as usize) {
                    self.follow_links(index as usize, &program, hop < MAX_LINK_HOPS);
                    any = true;
                }
            }
            if !any {
                return;
            }
            self.fill_orders(plan);
        }
    }

    fn count_room(&mut self, index: usize) {
        let instance = &mut self.slots[index].instance;
        instance.pools.iter_mut().for_each(|pool| pool.reopen());
        for at in &instance.slabs {
            let slab = at.get_mut(self.pages);
            slab.room = slab.capacity - slab.live;
        }
    }

    /// Returns the number that did not fit.
    fn place(&mut self, index: usize, mut request: Request) -> u32 {
        while let Some(page) = request.place_next(&mut self.slots[index].instance, self.pages) {
            let page = &mut self.pages[page];
            if page.orders.len() == page.orders.capacity() {
                self.worker.fill_orders(page, self.slots);
            }
        }
        request.wanted
    }

    fn place_or_drop(&mut self, index: usize, request: Request) {
        let dropped = self.place(index, request);
        self.slots[index].instance.count_dropped(dropped.into());
    }

    fn fill_orders(&mut self, plan: &Plan) {
        for &page in &plan.pages {
            self.worker.fill_orders(&mut self.pages[page as usize], self.slots);
        }
    }

    /// Fixes the records of an instance's next hop. Returns its program if there are any.
    fn next_hop(&mut self, index: usize) -> Option<Program> {
        let mut any = false;
        for at in &self.slots[index].instance.slabs {
            let page = &mut self.pages[at.page as usize];
            any |= page.births.next_hop(at.slab.into()) | page.deaths.next_hop(at.slab.into());
        }
        self.slots[index].program.as_ref().filter(|_| any).cloned()
    }

    fn follow_links(&mut self, index: usize, program: &Program, within_limit: bool) {
        let effect = program.effect();
        for (number, link) in effect.links.iter().enumerate() {
            let Action::Emit { emitter, count, .. } = link.action;
            let (emitter, pool) = (emitter as u16, effect.emitters[emitter].pool as u16);
            let log: fn(&Page) -> &Log = match link.trigger {
                Trigger::Birth => |page| &page.births,
                Trigger::Death => |page| &page.deaths,
            };
            for slab in self.slots[index].instance.pools[link.pool].slabs.clone() {
                let at = self.slots[index].instance.slabs[slab as usize];
                let (page, slab) = (at.page as usize, usize::from(at.slab));
                for record in log(&self.pages[page]).hop(slab) {
                    match log(&self.pages[page]).get(slab, record) {
                        Some(parent)
                            if !IdSequence::of_children(parent.id, number).passes(link.probability) => {}
                        Some(parent) if within_limit => {
                            let cause = Cause::Link { link: number as u16, parent };
                            self.place_or_drop(index, Request::new(cause, emitter, pool, count));
                        }
                        _ => self.slots[index].instance.count_dropped(count.into()),
                    }
                }
            }
        }
    }

    /// Fills the lanes that are free in pools that are kept full: all of them at first, and later
    /// those whose replacements died at once. Returns whether it ordered any births.
    fn top_up(&mut self, index: usize) -> bool {
        let Slot { program: Some(program), instance, .. } = &mut self.slots[index] else { return false };
        if !instance.emitting || !program.compiled().has_fillers {
            return false;
        }
        let (program, step) = (program.clone(), to_seconds(instance.step));
        let first_fill = !core::mem::replace(&mut instance.filled, true);
        self.count_room(index);
        let mut any = false;
        for (number, pool) in program.compiled().pools.iter().enumerate() {
            let Some(emitter) = pool.filler else { continue };
            // After a step that outlasts every life, equal ages would make the pool pulse.
            let cause = Cause::TopUp { staggered: first_fill || step > pool.life_limits.max };
            any |= self.place(index, Request::new(cause, emitter as u16, number as u16, u32::MAX)) < u32::MAX;
        }
        any
    }
}
