//! Flies the newborns whose head start is longer than a sub-step.

use super::Nursery;
use crate::simd::Simd;
use crate::step::brood::Brood;
use crate::storage::{Column, LANES, LaneSet, MAX_BLOCK_VECTORS, Temp};

impl<S: Simd> Nursery<'_, '_, S> {
    /// Returns the lanes that died, each as it then was but for its age, which tells the time since.
    #[inline(never)]
    pub(super) fn fly_in_parts(&mut self, brood: Brood<'_>, born: LaneSet, parts: u32) -> LaneSet {
        self.scale_steps(1.0 / parts as f32);
        self.prepare_flight(brood);

        // Modules work on whole registers, so the later parts go on moving the dead.
        let ([x, y, z], [vx, vy, vz]) = (Column::POSITION, Column::VELOCITY);
        let columns = [x, y, z, vx, vy, vz, Column::LIFE, self.pool.layout.turn.unwrap_or(Column::LIFE)];
        let mut at_death = [columns.map(|_| 0_u32); MAX_BLOCK_VECTORS * LANES];
        let mut dead = LaneSet::default();
        for _ in 0..parts {
            let died = self.advance(brood, born.without(dead));
            let table = &self.scratch.nursery;
            died.for_each_descending(|lane| {
                at_death[lane] = columns.map(|column| table.column(column)[lane])
            });
            dead = dead.with(died);
        }
        dead.for_each_descending(|lane| {
            for (column, value) in columns.into_iter().zip(at_death[lane]) {
                self.scratch.nursery.column_mut(column)[lane] = value;
            }
        });

        self.scale_steps(parts as f32);
        dead
    }

    fn scale_steps(&mut self, factor: f32) {
        self.scratch.temps.column_mut::<f32>(Temp::STEP).iter_mut().for_each(|step| *step *= factor);
    }
}
