//! Makes a page's newborns.
//!
//! The orders of many instances fill one block of scratch columns, so a swarm's single births are
//! vector work too. There each newborn lives through the rest of its sub-step, by the same modules
//! as any particle; the survivors are then copied to the tails of their slabs.

use core::ops::Range;

use super::order::{Cause, Order};
use super::update::{death, record_of};
use super::worker::Scratch;
use crate::effect::Action;
use crate::modules::{Extent, Flights, Placement, begin_life, stagger_ages, tame};
use crate::program::{Compiled, CompiledPool};
use crate::random::{GOLDEN, IdSequence};
use crate::simd::{Simd, pass};
use crate::storage::{Block, Column, LANES, LaneSet, Page, Temp};
use crate::world::{Instance, Slot};

/// Fills all of the page's orders, in the order given.
pub(super) fn make_births<S: Simd>(
    simd: S,
    page: &mut Page,
    program: &Compiled,
    slots: &[Slot],
    scratch: &mut Scratch<'_>,
) {
    let mut orders = core::mem::take(&mut page.orders);
    let mut nursery = Nursery { simd, pool: &program.pools[page.pool], page, program, slots, scratch };
    let mut batch = Batch { orders: &orders, done: 0, lanes: 0 };
    while batch.advance(nursery.scratch.nursery.stride * LANES) {
        nursery.raise(batch);
    }
    orders.clear();
    page.orders = orders;
}

/// The next block's worth of births. They all come from one emitter.
#[derive(Clone, Copy)]
struct Batch<'a> {
    /// From the first that has a birth in this batch.
    orders: &'a [Order],
    /// Births of that first order that were in earlier batches.
    done: usize,
    lanes: usize,
}

/// One order's part of a batch.
struct Litter<'a> {
    order: &'a Order,
    /// The number of its first birth within the order.
    first: usize,
    lanes: Range<usize>,
}

impl<'a> Batch<'a> {
    /// Moves on to the following births, at most `most` of them. False when there are none.
    fn advance(&mut self, most: usize) -> bool {
        self.done += self.lanes;
        while let [order, rest @ ..] = self.orders
            && self.done >= usize::from(order.count)
        {
            (self.orders, self.done) = (rest, self.done - usize::from(order.count));
        }
        let Some(first) = self.orders.first() else { return false };
        let mut available = 0;
        for order in self
            .orders
            .iter()
            .take_while(|order| order.emitter == first.emitter && top_up(order) == top_up(first))
        {
            available += usize::from(order.count);
            if available >= self.done + most {
                break;
            }
        }
        self.lanes = most.min(available - self.done);
        true
    }

    #[inline(always)]
    fn litters(self) -> impl Iterator<Item = Litter<'a>> {
        let (mut first, mut lane) = (self.done, 0);
        self.orders.iter().map_while(move |order| {
            let lanes = lane..self.lanes.min(lane + usize::from(order.count) - first);
            lane = lanes.end;
            (!lanes.is_empty()).then_some(Litter { order, first: core::mem::take(&mut first), lanes })
        })
    }

    fn vectors(self) -> Range<usize> {
        0..self.lanes.div_ceil(LANES)
    }
}

/// For a top-up, whether its ages are staggered.
fn top_up(order: &Order) -> Option<bool> {
    if let Cause::TopUp { staggered } = order.cause { Some(staggered) } else { None }
}

struct Nursery<'a, 'scratch, S> {
    simd: S,
    page: &'a mut Page,
    program: &'a Compiled,
    pool: &'a CompiledPool,
    slots: &'a [Slot],
    scratch: &'a mut Scratch<'scratch>,
}

impl<'a, S: Simd> Nursery<'a, '_, S> {
    fn raise(&mut self, batch: Batch<'_>) {
        let (pool, first) = (self.pool, &batch.orders[0]);
        pass!(self.simd, || {
            for litter in batch.litters() {
                self.conceive(&litter);
            }
        });
        self.launch(batch);
        if pool.logs_births && top_up(first) != Some(true) {
            self.log_births(batch);
        }

        let block =
            Block::new(self.simd, &mut self.scratch.nursery, batch.vectors(), &mut self.scratch.temps);
        let mut dead = LaneSet::default();
        if let Some(staggered) = top_up(first) {
            if staggered && pool.life.is_some() {
                stagger_ages(&block);
            }
            pool.motion.hold(&block);
        } else {
            let mut born = LaneSet::default();
            born.add(0..batch.lanes);
            pool.motion.prepare(&block);
            dead = pass!(self.simd, || pool.motion.advance(&block, &born, false));
        }
        if self.page.draws {
            pass!(self.simd, || pool.looks.draw(&block, &pool.layout));
        }
        pass!(self.simd, || {
            for litter in batch.litters() {
                self.move_in(&litter, &mut dead);
            }
        });
    }

    #[inline(always)]
    fn owner(&self, order: &Order) -> &'a Instance {
        &self.slots[self.page.slabs[usize::from(order.slab)].owner as usize].instance
    }

    /// Gives each lane what sets it apart: the seed of its id, its instant, and its instance's inputs.
    #[inline(always)]
    fn conceive(&mut self, &Litter { order, first, ref lanes }: &Litter<'_>) {
        let instance = self.owner(order);
        self.pool.inputs.fill(&mut self.scratch.temps, lanes.clone(), instance);
        let ids = &mut self.scratch.nursery.column_mut::<u32>(Column::ID)[lanes.clone()];
        let times_left = &mut self.scratch.temps.column_mut::<f32>(Temp::STEP)[lanes.clone()];
        let (later, serial) = (order.later - first as u32, order.serial.wrapping_add(first as u32));
        let of_pool = instance.pools[self.page.pool].ids;
        match order.cause {
            Cause::Schedule(instants) => {
                of_pool.write(serial, ids);
                instants.write(later, times_left);
            }
            Cause::TopUp { .. } => {
                of_pool.write(serial, ids);
                times_left.fill(0.0);
            }
            Cause::Link { link, parent } => {
                IdSequence::of_children(parent.id, link.into()).write(later.wrapping_neg(), ids);
                times_left.fill(parent.time_left);
            }
            Cause::Vacancies => {
                let Some([dead_id, time_left]) = self.pool.layout.vacancies else { return };
                let start = usize::from(order.slab) * self.page.slab_lanes() + first;
                let table = self.page.table();
                for (id, dead_id) in ids.iter_mut().zip(&table.column::<u32>(dead_id)[start..]) {
                    *id = dead_id.wrapping_add(GOLDEN);
                }
                times_left.copy_from_slice(&table.column(time_left)[start..][..lanes.len()]);
            }
        }
    }

    /// Gives each lane its life, position and velocity at the instant of its birth.
    fn launch(&mut self, batch: Batch<'_>) {
        let (effect, pool, emitter) = (&self.program.effect, self.pool, usize::from(batch.orders[0].emitter));
        let (slabs, slots) = (&self.page.slabs, self.slots);
        let block =
            &Block::new(self.simd, &mut self.scratch.nursery, batch.vectors(), &mut self.scratch.temps);
        begin_life(block, pool.life, pool.life_limits.min, &pool.layout);
        self.program.launches[emitter].launch(block);
        pass!(self.simd, move || {
            for Litter { order, lanes, .. } in batch.litters() {
                let instance = &slots[slabs[usize::from(order.slab)].owner as usize].instance;
                let placement = if let Cause::Link { link, parent } = order.cause {
                    let Action::Emit { inherit_velocity, .. } = effect.links[usize::from(link)].action;
                    Placement::at_parent(instance, pool.space, parent, inherit_velocity)
                } else {
                    Placement::at_instance(instance, pool.space, effect.emitters[emitter].inherit_velocity)
                };
                placement.apply(block, lanes);
            }
        });
        tame(block);
    }

    fn log_births(&mut self, batch: Batch<'_>) {
        let times_left = self.scratch.temps.column(Temp::STEP);
        for Litter { order, lanes, .. } in batch.litters() {
            for lane in lanes {
                self.page
                    .births
                    .push(order.slab.into(), record_of(&self.scratch.nursery, lane, times_left[lane]));
            }
        }
    }

    #[inline(always)]
    fn move_in(&mut self, Litter { order, lanes, .. }: &Litter<'_>, dead: &mut LaneSet) {
        let slab = usize::from(order.slab);
        self.page.slabs[slab].born += lanes.len() as u64;
        let mut start = lanes.start;
        while start < lanes.end {
            let end = dead.pop_below(lanes.end).unwrap_or(lanes.end);
            if start < end {
                self.append(order, start..end);
            }
            if end < lanes.end && self.pool.logs_deaths {
                let record = death(&self.scratch.nursery, end, self.scratch.temps.column(Temp::STEP)[end]);
                self.page.deaths.push(slab, record);
            }
            start = end + 1;
        }
    }

    /// Copies survivors to their slab's tail.
    #[inline(always)]
    fn append(&mut self, order: &Order, lanes: Range<usize>) {
        let (layout, slab, now) = (&self.pool.layout, usize::from(order.slab), self.owner(order).clock);
        let (tail, draws) = (self.page.live_lanes(slab).end, self.page.draws);
        let Scratch { nursery, temps } = &mut *self.scratch;
        let mut table = self.page.table();
        table.copy_from(
            nursery,
            if draws { layout.trail.start } else { layout.state_end },
            lanes.clone(),
            tail,
        );
        if let Some(trail) = &self.pool.trail {
            let flights = Flights { scratch: temps, first_lane: lanes.start };
            trail.record(now, None, flights, &mut table, tail..tail + lanes.len());
        }

        let state = &mut self.page.slabs[slab];
        state.live += lanes.len() as u16;
        if draws {
            let block = Block::new(self.simd, nursery, 0..lanes.end.div_ceil(LANES), temps);
            let sizes = block.column(layout.size);
            state.extent.include(Extent::of(&block, block.column3(Column::POSITION), sizes, lanes.clone()));
            if self.pool.trail.is_some() {
                state.extent.include(Extent::of(&block, block.temp3(Temp::START), sizes, lanes));
            }
        }
    }
}
