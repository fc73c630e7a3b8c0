//! [`Colliders`] as operations.

use glam::Vec3;

use super::{Colliders, Obstacle, Response};
use crate::offload::{Live, Writer};
use crate::storage::Table;

impl Colliders {
    pub fn write(&self, out: &mut Writer) {
        out.op("begin_sweep").inputs(self.origin);
        for (obstacle, response) in &self.obstacles {
            obstacle.write(out);
            match *response {
                Response::Kill => out.op("kill"),
                Response::Bounce(restitution) => out.op("bounce").number(restitution),
            };
            if let (Obstacle::Hollow(round), Response::Bounce(_)) = (obstacle, response) {
                round.write(out.op("confine"));
            }
        }
        out.op("end_sweep").inputs(self.origin);
    }

    pub fn origin(&self, inputs: &Table<'_>) -> Vec3 {
        inputs.vec3(self.origin, Live::NOW)
    }
}
