//! A [`Motion`] as operations.

use glam::Vec3;

use super::{Motion, Scalar};
use crate::offload::{Live, Refusal, Writer};
use crate::storage::Table;

impl Motion {
    pub fn write(&self, out: &mut Writer) -> Result<(), Refusal> {
        if self.extras.is_some() || self.stops_at_death {
            return Err(Refusal::Unsupported("more motion than forces, drag and colliders"));
        }
        self.forces.write(out)?;
        Scalar::write([self.drag], Live::NOW, out.op("integrate"))
            .flag(self.drags_last)
            .flag(self.starts_unforced);
        if let Some(colliders) = &self.colliders {
            colliders.write(out);
        }
        if self.heading.is_some() {
            out.op("keep_heading");
        }
        Ok(())
    }

    /// The greatest acceleration in this sub-step.
    pub fn strongest(&self, inputs: &Table<'_>) -> f32 {
        self.forces.strongest(inputs)
    }

    /// That of the colliders.
    pub fn origin(&self, inputs: &Table<'_>) -> Vec3 {
        self.colliders.as_ref().map_or(Vec3::ZERO, |colliders| colliders.origin(inputs))
    }
}
