//! Makes a page's newborns.
//!
//! The orders of many instances fill one block of scratch columns, so a swarm's single births are
//! vector work too. There each newborn lives through the rest of its sub-step, by the same modules
//! as any particle; the survivors are then copied to the tails of their slabs.

mod delivery;
mod head_start;
mod start;

use super::brood::{Brood, Kind, Litter};
use super::observe::{Observer, record_of};
use super::order::Order;
use super::worker::{Scene, Scratch};
use crate::modules::{Steps, begin_life, restyle, stagger_ages};
use crate::profile::Pass;
use crate::program::{Compiled, CompiledPool};
use crate::simd::{Simd, pass};
use crate::storage::{Block, LANES, LaneSet, Logs, Page, Temp};
use crate::world::Instance;

/// Fills all of the page's orders, in the order given.
pub(super) fn make_births<S: Simd>(
    simd: S,
    page: &mut Page,
    program: &Compiled,
    scene: Scene<'_>,
    scratch: &mut Scratch<'_>,
) {
    let mut orders = core::mem::take(&mut page.orders);
    let mut nursery = Nursery { simd, pool: &program.pools[page.pool], page, program, scene, scratch };
    let mut brood = Brood::new(&orders);
    while brood.advance(nursery.scratch.nursery.stride * LANES) {
        nursery.raise(brood);
    }
    orders.clear();
    page.orders = orders;
}

struct Nursery<'a, 'scratch, S> {
    simd: S,
    page: &'a mut Page,
    program: &'a Compiled,
    pool: &'a CompiledPool,
    scene: Scene<'a>,
    scratch: &'a mut Scratch<'scratch>,
}

impl<'a, S: Simd> Nursery<'a, '_, S> {
    fn raise(&mut self, brood: Brood<'_>) {
        let (pool, kind, surroundings) =
            (self.pool, Kind::of(&brood.orders[0]), self.scene.context.surroundings);
        pass!(self.simd, || {
            for litter in brood.litters() {
                self.conceive(&litter);
            }
        });
        begin_life(&self.block(brood), pool.life, pool.life_limits.min, &pool.layout, kind == Kind::Moved);
        if kind == Kind::Moved {
            self.arrive(brood);
        } else {
            self.launch(brood);
        }
        let is_staggered = kind == Kind::TopUp { staggered: true };
        if is_staggered && pool.life.is_some() {
            stagger_ages(&self.block(brood));
        }
        pool.motion.begin(&self.block(brood), surroundings);
        if pool.is_observed {
            self.observe(brood, |observer, litter, instance, _| {
                observer.run_custom(litter.lanes.clone(), instance, None);
                observer.remember(litter.lanes.clone());
            });
        }
        if pool.logs.births && !is_staggered {
            self.log_births(brood);
        }

        let mut dead = LaneSet::default();
        match kind {
            Kind::TopUp { .. } => pool.motion.hold(&self.block(brood), surroundings),
            Kind::Launched { halvings } => dead = self.fly(brood, 1 << halvings),
            Kind::Moved => dead = self.fly(brood, 1),
        }
        if self.page.draws {
            let block = self.block(brood);
            pass!(block.simd, || pool.looks.draw(&block, &pool.layout, surroundings));
            if self.page.styled {
                self.restyle(brood);
            }
        }
        pass!(self.simd, || {
            for litter in brood.litters() {
                self.move_in(&litter, &mut dead);
            }
        });
        self.scene.context.stopwatch.lap(Pass::Births);
    }

    #[inline(never)]
    fn restyle(&mut self, brood: Brood<'_>) {
        for Litter { order, lanes, .. } in brood.litters() {
            let (instance, pool) = (self.owner(order), self.pool);
            if instance.styled {
                restyle(&self.block(brood), pool, lanes, &instance.controls);
            }
        }
    }

    #[inline(always)]
    fn block(&mut self, brood: Brood<'_>) -> Block<'_, S> {
        Block::new(self.simd, &mut self.scratch.nursery, brood.vectors(), &mut self.scratch.temps)
    }

    #[inline(always)]
    fn owner(&self, order: &Order) -> &'a Instance {
        self.scene.owner(self.page, order.slab.into())
    }

    /// Takes the newborns through the rest of their sub-step, in a power of two of `parts`.
    fn fly(&mut self, brood: Brood<'_>, parts: u32) -> LaneSet {
        let mut born = LaneSet::default();
        born.add(0..brood.lanes);
        let dead = if parts == 1 {
            self.prepare_flight(brood);
            self.advance(brood, born)
        } else {
            self.fly_in_parts(brood, born, parts)
        };
        if self.pool.is_observed {
            self.observe(brood, |observer, Litter { order, lanes, .. }, _, logs| {
                observer.log_strides(lanes.clone(), order.slab.into(), logs);
                observer.log_hits(lanes.clone(), order.slab.into(), logs);
            });
        }
        dead
    }

    fn prepare_flight(&mut self, brood: Brood<'_>) {
        self.pool.motion.prepare(&self.block(brood));
        self.scene.context.stopwatch.lap(Pass::Births);
    }

    /// Returns those of the `live` lanes that died.
    fn advance(&mut self, brood: Brood<'_>, live: LaneSet) -> LaneSet {
        let (motion, context, block) = (&self.pool.motion, self.scene.context, self.block(brood));
        pass!(block.simd, || motion.advance(&block, &live, Steps::Uneven, context))
    }

    fn observe(
        &mut self,
        brood: Brood<'_>,
        visit: impl Fn(&mut Observer<'_, '_, '_>, &Litter<'_>, &Instance, &mut Logs),
    ) {
        for litter in brood.litters() {
            let (instance, Scratch { nursery, temps }) = (self.owner(litter.order), &mut *self.scratch);
            let mut observer = Observer { pool: self.pool, stored: nursery, scratch: temps, first: 0 };
            visit(&mut observer, &litter, instance, &mut self.page.logs);
        }
    }

    fn log_births(&mut self, brood: Brood<'_>) {
        let times_left = self.scratch.temps.column(Temp::STEP);
        for Litter { order, lanes, .. } in brood.litters() {
            for lane in lanes {
                let record = record_of(&self.scratch.nursery, &self.pool.layout, lane, times_left[lane]);
                self.page.logs.births.push(order.slab.into(), record);
            }
        }
    }
}
