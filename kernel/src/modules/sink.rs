//! The ball in which particles vanish.

use super::collide::age_at;
use super::input::{Input, Input3, Inputs};
use crate::effect::Sink;
use crate::simd::{Simd, pass};
use crate::storage::{Block, Column, LaneSet, Temp};

#[derive(Debug)]
pub(super) struct Sinking {
    center: [Temp; 3],
    radius: Temp,
    flight: Temp,
}

impl Sinking {
    pub fn new(sink: Sink, flight: Temp, inputs: &mut Inputs) -> Self {
        Self {
            center: inputs.request3(Input3::Node(Some(sink.node))),
            radius: inputs.request(Input::Length(sink.radius)),
            flight,
        }
    }

    /// Kills the particles whose move passed through the ball, where they were nearest its middle.
    pub fn swallow<S: Simd>(&self, block: &Block<'_, S>, live: LaneSet) -> LaneSet {
        pass!(block.simd, move || {
            let (position, start) = (block.column3(Column::POSITION), block.temp3(Temp::START));
            let (center, radius) = (block.temp3(self.center), block.temp(self.radius));
            let mut dead = LaneSet::default();
            for i in block.registers() {
                let (start, center) = (start.get(i), center.get(i));
                let travel = position.get(i) - start;
                let fraction =
                    ((center - start).dot(travel) / travel.dot(travel).max(1e-24)).saturated().snapped();
                let nearest = start + travel * fraction;
                let inside = (nearest - center).length().below(radius.get(i)) & live.mask(block.simd, i);
                if inside.bits() != 0 {
                    position.set_where(i, inside, nearest.tamed());
                    let age = age_at(block, i, (block.temp(self.flight).get(i) * fraction).snapped());
                    block.column(Column::LIFE).set_where(i, inside, age);
                    dead.insert_among(&live, i, inside);
                }
            }
            dead
        })
    }
}
