//! The state that each newborn starts with.

use super::Nursery;
use crate::effect::{Action, Burst, Emitter};
use crate::modules::tame;
use crate::numbers::{snap, unit_axis};
use crate::random::GOLDEN;
use crate::simd::{Simd, pass};
use crate::step::brood::{Brood, Litter};
use crate::step::order::{Cause, Order};
use crate::storage::{Block, Column, Temp};

impl<S: Simd> Nursery<'_, '_, S> {
    /// Gives each lane what sets it apart: the seed of its id, its instant, and its instance's inputs.
    #[inline(always)]
    pub(super) fn conceive(&mut self, &Litter { order, first, ref lanes }: &Litter<'_>) {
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
            Cause::Numbered { instants, ids: own, last } => {
                own.write(last.wrapping_sub(later), ids);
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
        if let Some(column) = layout.strand {
            let strand = self.strand(order);
            self.scratch.nursery.column_mut(column)[lanes.clone()].fill(strand);
        }
        if let Some(column) = layout.carrier {
            self.scratch.nursery.column_mut(column)[lanes.clone()].fill(carrier);
        }
    }

    /// What the births of one chain share. A single particle makes no chain by itself, so it joins the other single ones.
    fn strand(&self, order: &Order) -> u32 {
        let (link, parent) = match order.cause {
            Cause::Carried(carried) => (0, carried.carrier),
            Cause::Link { link, parent } if self.program.effect.links[usize::from(link)].births() > 1 => {
                (link, parent.id)
            }
            Cause::Move { link, particle } => (link + 1, particle.strand.rotate_left(7)),
            _ if is_single(&self.program.effect.emitters[usize::from(order.emitter)]) => return u32::MAX,
            _ => (0, 0),
        };
        parent ^ (u32::from(link) << 16 | u32::from(order.emitter))
    }

    /// Gives each lane its position and velocity at the instant of its birth.
    pub(super) fn launch(&mut self, brood: Brood<'_>) {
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
    pub(super) fn arrive(&mut self, brood: Brood<'_>) {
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
}

/// Whether it makes at most one particle in a pass of its timeline.
fn is_single(emitter: &Emitter) -> bool {
    let streams = emitter.rate != 0.0 || emitter.rate_by_distance != 0.0;
    let keeps = emitter.fill || emitter.upkeep.is_some() || emitter.volley.is_some();
    !streams && !keeps && matches!(emitter.bursts[..], [] | [Burst { count: 1, firings: 1, .. }])
}
