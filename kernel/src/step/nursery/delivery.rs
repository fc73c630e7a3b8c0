//! Takes the newborns that have survived their first sub-step to their slabs.

use core::ops::Range;

use super::Nursery;
use crate::modules::{Extent, Flights};
use crate::simd::Simd;
use crate::step::brood::Litter;
use crate::step::observe::death;
use crate::step::order::{Cause, Order};
use crate::step::worker::Scratch;
use crate::storage::{Block, Column, LANES, LaneSet, Temp};

impl<S: Simd> Nursery<'_, '_, S> {
    #[inline(always)]
    pub(super) fn move_in(&mut self, Litter { order, lanes, .. }: &Litter<'_>, dead: &mut LaneSet) {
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
