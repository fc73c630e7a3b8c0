//! The end of a sub-step: the births that had to wait for its deaths.
//!
//! Each instance takes its own records, in an order that neither threads nor neighbours can change.
//! A lane is handed out to at most three births here, which bounds the work whatever the links do.

use alloc::vec::Vec;

use super::{Cause, Event, Job, Page, Plan, Quota, Request, Slot, Worker, take_followers_along};
use crate::base::{MAX_LINK_HOPS, Pass, to_seconds};
use crate::compile::{BIRTH_WORK, Program};
use crate::ops::Context;

pub(crate) struct LinkPass<'a, 'memory> {
    pub worker: &'a mut Worker<'memory>,
    pub pages: &'a mut [Page],
    pub slots: &'a mut [Slot],
    pub events: &'a mut Vec<Event>,
    pub context: &'a Context<'a>,
    pub quota: &'a mut Quota,
}

impl LinkPass<'_, '_> {
    pub fn run(&mut self, plan: &mut Plan) {
        if plan.late.is_empty() {
            return;
        }
        for &index in &plan.late {
            self.count_room(index as usize);
            if let Slot { program: Some(program), instance, .. } = &self.slots[index as usize] {
                take_followers_along(instance, program.compiled(), self.pages);
                self.context.stopwatch.charge(Pass::Links, || instance.timing(self.pages));
            }
        }
        // A family's particles that are on their way from one pool to another have to arrive first.
        plan.waiting.retain(|&(index, request)| {
            let program = self.slots[index as usize].program.as_ref();
            let has_family =
                program.is_some_and(|program| program.pool(request.pool.into()).family.is_some());
            if !has_family {
                self.place_or_drop(index as usize, request);
            }
            has_family
        });
        self.make_and_follow(plan);

        if !plan.waiting.is_empty() {
            for run in plan.waiting.chunk_by(|a, b| a.0 == b.0) {
                self.count_room(run[0].0 as usize);
                run.iter().for_each(|&(index, request)| self.place_or_drop(index as usize, request));
            }
            plan.waiting.clear();
            self.make_and_follow(plan);
        }
        if plan.late.iter().fold(false, |any, &index| self.top_up(index as usize) | any) {
            self.make_and_follow(plan);
        }
    }

    /// Makes the births that have been ordered, and those that links then ask for.
    fn make_and_follow(&mut self, plan: &Plan) {
        self.run_commands(plan);
        // The hop after the limit only counts what is lost.
        for hop in 0..=MAX_LINK_HOPS + 1 {
            let mut any = false;
            for &index in &plan.late {
                if let Some(program) = self.next_hop(index as usize) {
                    self.follow_links(index as usize, program.compiled(), hop);
                    self.context
                        .stopwatch
                        .charge(Pass::Links, || self.slots[index as usize].instance.timing(self.pages));
                    any = true;
                }
            }
            if !any {
                return;
            }
            self.run_commands(plan);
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
        let Slot { program: Some(program), instance, .. } = &self.slots[index] else { return request.wanted };
        request.ration(program.compiled(), instance, self.pages, self.quota);
        let (wanted, adds) = (request.wanted, request.adds_particles(program.compiled()));
        let halvings = if let Cause::Carried(carried) = request.cause { carried.halvings } else { 0 };
        let work = BIRTH_WORK + (program.compiled().particle_work[usize::from(request.pool)] << halvings);
        while let Some(page) = request.place_next(&mut self.slots[index].instance, self.pages) {
            let page = &mut self.pages[page];
            if page.commands.len() == page.commands.capacity() {
                self.worker.run_commands(page, Job { slots: self.slots, context: self.context });
            }
        }
        let spent = &mut self.slots[index].instance.late_work;
        *spent = spent.saturating_add(BIRTH_WORK + work * u64::from(wanted - request.wanted));
        self.quota.taken += u64::from(if adds { wanted - request.wanted } else { 0 });
        request.wanted
    }

    pub(super) fn place_or_drop(&mut self, index: usize, request: Request) {
        let dropped = self.place(index, request);
        if let (1.., Slot { program: Some(program), instance, .. }) = (dropped, &mut self.slots[index]) {
            instance.leave_out(request.pool, dropped.into(), false, program.compiled());
        }
    }

    fn run_commands(&mut self, plan: &Plan) {
        let job = Job { slots: self.slots, context: self.context };
        for &page in &plan.pages {
            self.worker.run_commands(&mut self.pages[page as usize], job);
        }
    }

    /// Fixes the records of an instance's next hop. Returns its program if there are any.
    fn next_hop(&mut self, index: usize) -> Option<Program> {
        let mut any = false;
        for at in &self.slots[index].instance.slabs {
            let slab = at.get_mut(self.pages);
            slab.room += core::mem::take(&mut slab.returned);
            any |= self.pages[at.page as usize].logs.next_hop(at.slab.into());
        }
        self.slots[index].program.as_ref().filter(|_| any).cloned()
    }

    /// Fills the gaps in pools that are kept full or kept up: all of a full one at first, and later
    /// those whose replacements died at once. Returns whether it ordered any births.
    fn top_up(&mut self, index: usize) -> bool {
        let Slot { program: Some(program), instance, .. } = &mut self.slots[index] else { return false };
        if !instance.is_emitting() || !program.compiled().tops_up {
            return false;
        }
        let (program, step) = (program.clone(), to_seconds(instance.step));
        let first_fill = !core::mem::replace(&mut instance.filled, true);
        self.count_room(index);
        let mut any = false;
        for (number, pool) in program.compiled().pools.iter().enumerate() {
            let instance = &self.slots[index].instance;
            let (emitter, wanted, staggered) = match (pool.filler, pool.replacer) {
                (Some(emitter), _) if instance.is_ready(program.compiled().emitters[emitter].waits_for) => {
                    let full = instance.thinned(instance.pools[number].capacity.into()) as u32;
                    let wanted = if instance.detail < 1.0 {
                        full.saturating_sub(instance.live_in(&[number], self.pages))
                    } else {
                        u32::MAX
                    };
                    // After a step that outlasts every life, equal ages would make the pool pulse.
                    (emitter, wanted, first_fill || step > pool.life_limits.max)
                }
                (None, Some(emitter)) if instance.replaces(number) => (
                    emitter,
                    instance.pools[number].kept_count.saturating_sub(instance.live_in(&[number], self.pages)),
                    false,
                ),
                _ => continue,
            };
            any |= self.place(
                index,
                Request::new(Cause::TopUp { staggered }, emitter as u16, number as u16, wanted),
            ) < wanted;
        }
        any
    }
}
