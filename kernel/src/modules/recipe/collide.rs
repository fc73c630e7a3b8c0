//! [`Colliders`] as operations.

use glam::Vec3;

use super::{Colliders, Obstacle, Response, grazing};
use crate::modules::flight::MAX_CONTACTS;
use crate::modules::frame::Frame;
use crate::offload::{Live, Writer};
use crate::storage::Table;

impl Colliders {
    pub fn write(&self, out: &mut Writer) {
        let Frame { origin, axes, inverse, velocity, turning } = self.frame;
        let mut vectors = |name, temps: &[Option<[_; 3]>], defaults: &[Vec3]| {
            out.op(name);
            for (temps, &default) in temps.iter().zip(defaults) {
                _ = if let Some(temps) = *temps { out.inputs(temps) } else { out.vector(default) };
            }
        };
        let each = |axes: Option<[_; 3]>| [0, 1, 2].map(|axis| axes.map(|axes| axes[axis]));
        vectors("place_colliders", &[origin, velocity], &[Vec3::ZERO; 2]);
        if axes.is_some() {
            vectors(
                "turn_colliders",
                [each(axes), each(inverse), each(turning)].as_flattened(),
                &[Vec3::ZERO; 9],
            );
        }
        out.op("begin_contacts").number(self.moves.beat).number(self.moves.lead);

        out.op("while_in_contact").number(MAX_CONTACTS as f32);
        for (number, (obstacle, response)) in self.obstacles.iter().enumerate() {
            obstacle.write(out);
            match *response {
                Response::Kill => out.op("may_kill"),
                Response::Bounce(share) => {
                    out.op("may_bounce").number(number as f32).number(share).number(grazing(obstacle))
                }
            };
        }
        out.op("answer_contact");
        for (number, (obstacle, _)) in self.obstacles.iter().enumerate() {
            if let Obstacle::Hollow(round) = obstacle {
                round.write(out.op("hold_in")).number(number as f32);
            }
        }
        out.op("end_while");
        out.op("end_contacts");
    }

    pub fn origin(&self, inputs: &Table<'_>) -> (Vec3, bool) {
        let read = |temps: Option<_>| temps.map_or(Vec3::ZERO, |temps| inputs.vec3(temps, Live::NOW));
        let is_upright = self.frame.axes.is_none_or(|axes| axes.map(Some).map(read) == Vec3::AXES);
        (read(self.frame.origin), is_upright && read(self.frame.velocity) == Vec3::ZERO)
    }
}
