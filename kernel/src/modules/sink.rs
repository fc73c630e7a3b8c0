//! The ball in which particles vanish.

use super::flight::{Moves, age_at};
use super::input::{Input, Input3, Inputs};
use crate::effect::Sink;
use crate::simd::{Simd, pass};
use crate::storage::{Block, Column, LaneSet, Temp};

#[derive(Debug)]
pub(super) struct Sinking {
    center: [Temp; 3],
    velocity: [Temp; 3],
    radius: Temp,
    moves: Moves,
}

impl Sinking {
    pub fn new(sink: Sink, moves: Moves, inputs: &mut Inputs) -> Self {
        let center = Input3::Node(Some(sink.node));
        Self {
            center: inputs.request3(center),
            velocity: inputs.rate_of(center),
            radius: inputs.request(Input::Length(sink.radius)),
            moves,
        }
    }

    /// Kills the particles whose move passed through the ball, where they entered it.
    pub fn swallow<S: Simd>(&self, block: &Block<'_, S>, live: LaneSet) -> LaneSet {
        pass!(block.simd, move || {
            let (position, velocity) = (block.column3(Column::POSITION), block.column3(Column::VELOCITY));
            let mut dead = LaneSet::default();
            for i in block.registers() {
                let (start, end) = (block.read3(self.moves.start, i), position.get(i));
                let (seconds, radius) = (block.read(self.moves.seconds, i), block.read(self.radius, i));
                // As the ball sees the move.
                let to = end - block.read3(self.center, i);
                let travel = (end - start - block.read3(self.velocity, i) * seconds).tamed();
                let (from, squared) = (to - travel, travel.dot(travel).max(1e-24));
                let nearest = -from.dot(travel) / squared;
                let passes = (from + travel * nearest.saturated().snapped()).length().below(radius);
                let inside = passes & live.mask(block.simd, i);
                if inside.bits() != 0 {
                    let miss = (from + travel * nearest).length();
                    let half_chord = ((radius * radius - miss * miss).max(1e-24) / squared).sqrt();
                    let share = (nearest - half_chord).saturated().snapped();
                    let then = block.read3(self.moves.start_velocity, i).lerp(velocity.get(i), share);
                    position.set_where(i, inside, start.lerp(end, share).tamed());
                    velocity.set_where(i, inside, then.tamed());
                    let age = age_at(block, i, (seconds * share).snapped());
                    block.column(Column::LIFE).set_where(i, inside, age);
                    self.moves.cut_short(block, i, inside, seconds - seconds * share);
                    dead.insert_among(&live, i, inside);
                }
            }
            dead
        })
    }
}
