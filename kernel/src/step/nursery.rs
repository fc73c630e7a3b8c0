//! Makes a page's newborns.
//!
//! The orders of many instances fill one block of scratch columns, so a swarm's single births are
//! vector work too. There each newborn lives through the rest of its sub-step, by the same modules
//! as any particle; the survivors are then copied to the tails of their slabs.

use core::ops::Range;

use super::brood::{Brood, Kind, Litter};
use super::observe::{Observer, death, record_of};
use super::order::{Cause, Order};
use super::worker::{Scene, Scratch};
use crate::effect::Action;
use crate::modules::{Extent, Flights, Steps, begin_life, restyle, stagger_ages, tame, unit_axis};
use crate::profile::Pass;
use crate::program::{Compiled, CompiledPool, snap};
use crate::random::GOLDEN;
use crate::simd::{Simd, pass};
use crate::storage::{Block, Column, LANES, LaneSet, Logs, Page, Temp};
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
            Kind::TopUp { .. } => pool.motion.hold(&self.block(brood)),
            Kind::Launched { halvings: 0 } => dead = self.fly(brood, 1, Steps::First),
            Kind::Launched { halvings } => dead = self.fly(brood, 1 << halvings, Steps::Uneven),
            Kind::Moved => dead = self.fly(brood, 1, Steps::Uneven),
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

    /// Gives each lane what sets it apart: the seed of its id, its instant, and its instance's inputs.
    #[inline(always)]
    fn conceive(&mut self, &Litter { order, first, ref lanes }: &Litter<'_>) {
        let (instance, layout) = (self.owner(order), &self.pool.layout);
        self.pool.inputs.fill(
            &mut self.scratch.temps,
            lanes.clone(),
            instance,
            self.scene.context.surroundings,
        );
        let ids = &mut self.scratch.nursery.column_mut::<u32>(Column::ID)[lanes.clone()];
        let times_left = &mut self.scratch.temps.column_mut::<f32>(Temp::STEP)[lanes.clone()];
        let (later, serial) = (order.later - first as u32, order.serial.wrapping_add(first as u32));
        let (of_pool, mut number, mut carrier) = (order.ids, serial, 0);
        match order.cause {
            Cause::Schedule(instants) => {
                of_pool.write(serial, ids);
                instants.write(later, times_left);
            }
            Cause::Upkeep { instants, count } => {
                number = count - 1 - later;
                of_pool.write(serial, ids);
                instants.write(later, times_left);
            }
            Cause::TopUp { .. } => {
                of_pool.write(serial, ids);
                times_left.fill(0.0);
            }
            Cause::Link { link, parent } => {
                parent.children(link.into()).write(later.wrapping_neg(), ids);
                times_left.fill(parent.time_left);
            }
            Cause::Move { particle, .. } => {
                ids.fill(particle.id);
                times_left.fill(particle.time_left);
            }
            Cause::Carried(carried) => {
                (number, carrier) = (carried.last.wrapping_sub(later), carried.carrier);
                carried.ids.write(number, ids);
                carried.instants.write(later, times_left);
            }
            Cause::Vacancies => {
                let Some([dead_id, time_left]) = layout.vacancies else { return };
                let start = usize::from(order.slab) * self.page.slab_lanes() + first;
                let table = self.page.table();
                for (id, dead_id) in ids.iter_mut().zip(&table.column::<u32>(dead_id)[start..]) {
                    *id = dead_id.wrapping_add(GOLDEN);
                }
                times_left.copy_from_slice(&table.column(time_left)[start..][..lanes.len()]);
                if let Some((column, vacant)) = layout.number.zip(layout.vacant_number) {
                    // A replacement comes one whole round after the particle that it replaces.
                    let state = &instance.pools[self.page.pool];
                    let round = if state.upkept > 0 { state.upkept } else { state.capacity };
                    let numbers = &mut self.scratch.nursery.column_mut::<u32>(column)[lanes.clone()];
                    for (number, dead) in
                        numbers.iter_mut().zip(&self.page.table().column::<u32>(vacant)[start..])
                    {
                        *number = dead.wrapping_add(round);
                    }
                }
            }
        }
        if let Some(column) = layout.number.filter(|_| !matches!(order.cause, Cause::Vacancies)) {
            for (lane, n) in self.scratch.nursery.column_mut(column)[lanes.clone()].iter_mut().zip(0..) {
                *lane = number.wrapping_add(n);
            }
        }
        if let Some(column) = layout.carrier {
            self.scratch.nursery.column_mut(column)[lanes.clone()].fill(carrier);
        }
    }

    /// Gives each lane its position and velocity at the instant of its birth.
    fn launch(&mut self, brood: Brood<'_>) {
        let (links, source) = (&self.program.effect.links, self.pool.source(brood.orders[0].emitter.into()));
        if source.launch.is_driven() {
            for Litter { order, lanes, .. } in brood.litters() {
                let instance = self.owner(order);
                source.launch.read_parameters(&mut self.scratch.temps, lanes, instance);
            }
        }
        let (page, scene) = (&*self.page, self.scene);
        let block =
            &Block::new(self.simd, &mut self.scratch.nursery, brood.vectors(), &mut self.scratch.temps);
        source.launch.launch(block);
        pass!(self.simd, move || {
            for Litter { order, lanes, .. } in brood.litters() {
                let instance = scene.owner(page, order.slab.into());
                let placement = match order.cause {
                    Cause::Link { link, ref parent } => {
                        let Action::Emit { inherit_velocity, .. } = links[usize::from(link)].action else {
                            continue;
                        };
                        source.placing.at_parent(instance, parent, inherit_velocity)
                    }
                    Cause::Carried(ref carried) => source.placing.in_wake(instance, carried.wake),
                    _ => source.placing.at_emitter(instance),
                };
                placement.apply(block, lanes);
            }
        });
        tame(block);
    }

    /// Gives each lane the state that its particle had in the pool that it has left.
    fn arrive(&mut self, brood: Brood<'_>) {
        let (layout, effect) = (&self.pool.layout, &self.program.effect);
        for Litter { order, lanes, .. } in brood.litters() {
            let Cause::Move { link, particle } = order.cause else { continue };
            let Action::Move { velocity_scale, keeps_age, .. } = effect.links[usize::from(link)].action
            else {
                continue;
            };
            let (table, lane) = (&mut self.scratch.nursery, lanes.start);
            table.set_vec3(Column::POSITION, lane, particle.position);
            table.set_vec3(Column::VELOCITY, lane, particle.velocity * velocity_scale);
            table.column_mut(Column::AGE)[lane] = if keeps_age { particle.age } else { 0.0 };
            if let Some(turn) = layout.turn {
                table.column_mut(turn)[lane] = particle.turn;
            }
            if let Some(moves) = layout.moves {
                table.column_mut(moves)[lane] = particle.moves.wrapping_add(1);
            }
            if let Some(scale) = layout.scale {
                table.column_mut(scale)[lane] = particle.scale;
            }
            if let Some(axis) = layout.axis {
                table.set_vec3(axis, lane, unit_axis(particle.velocity.map(snap)));
            }
        }
        tame(&self.block(brood));
    }

    /// Takes the newborns through the rest of their sub-step, in a power of two of `parts`.
    fn fly(&mut self, brood: Brood<'_>, parts: u32, steps: Steps) -> LaneSet {
        let (motion, context) = (&self.pool.motion, self.scene.context);
        let (mut born, mut dead) = (LaneSet::default(), LaneSet::default());
        born.add(0..brood.lanes);
        self.scale_steps(1.0 / parts as f32);
        let block = self.block(brood);
        motion.prepare(&block);
        context.stopwatch.lap(Pass::Births);
        for _ in 0..parts {
            dead =
                dead.with(pass!(block.simd, || motion.advance(&block, &born.without(dead), steps, context)));
        }
        self.scale_steps(parts as f32);
        if self.pool.is_observed {
            self.observe(brood, |observer, Litter { order, lanes, .. }, _, logs| {
                observer.log_strides(lanes.clone(), order.slab.into(), logs);
                observer.log_hits(lanes.clone(), order.slab.into(), logs);
            });
        }
        dead
    }

    fn scale_steps(&mut self, factor: f32) {
        if factor != 1.0 {
            self.scratch.temps.column_mut::<f32>(Temp::STEP).iter_mut().for_each(|step| *step *= factor);
        }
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

    #[inline(always)]
    fn move_in(&mut self, Litter { order, lanes, .. }: &Litter<'_>, dead: &mut LaneSet) {
        let (slab, is_move) = (usize::from(order.slab), matches!(order.cause, Cause::Move { .. }));
        self.page.slabs[slab].born += if is_move { 0 } else { lanes.len() as u64 };
        let mut start = lanes.start;
        while start < lanes.end {
            let end = dead.pop_below(lanes.end).unwrap_or(lanes.end);
            if start < end {
                self.append(order, start..end);
            }
            if end < lanes.end && self.pool.logs.deaths {
                let step = self.scratch.temps.column(Temp::STEP)[end];
                self.page.logs.deaths.push(slab, death(&self.scratch.nursery, &self.pool.layout, end, step));
                // A particle that is only passing through gives its lane back.
                self.page.slabs[slab].returned += u16::from(is_move);
            }
            start = end + 1;
        }
    }

    /// Copies survivors to their slab's tail.
    #[inline(always)]
    fn append(&mut self, order: &Order, lanes: Range<usize>) {
        let (layout, slab, instance) = (&self.pool.layout, usize::from(order.slab), self.owner(order));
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
            trail.record(instance.clock, None, flights, &mut table, tail..tail + lanes.len());
        }

        let state = &mut self.page.slabs[slab];
        state.live += lanes.len() as u16;
        if draws && lanes.len() == 1 && layout.is_plain() {
            state.extent.include(Extent::of_point(
                nursery.vec3(Column::POSITION, lanes.start),
                nursery.column(layout.size)[lanes.start],
            ));
        } else if draws {
            let block = Block::new(self.simd, nursery, 0..lanes.end.div_ceil(LANES), temps);
            state.extent.include(Extent::of_particles(&block, layout, lanes.clone()));
            if self.pool.trail.is_some() {
                state.extent.include(Extent::of(
                    &block,
                    block.temp3(Temp::START),
                    block.column(layout.size),
                    lanes,
                ));
            }
        }
    }
}
