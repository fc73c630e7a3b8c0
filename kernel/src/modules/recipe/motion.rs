//! A [`Motion`] as operations.

use glam::Vec3;

use super::{Motion, Weights};
use crate::modules::collide::Colliders;
use crate::modules::scalar::Scalar;
use crate::offload::{Live, Refusal, Writer};
use crate::storage::Table;

impl Motion {
    pub fn write(&self, out: &mut Writer) -> Result<(), Refusal> {
        if self.extras.is_some()
            || self.sweeper.as_ref().is_some_and(|it| it.surfaces.is_some())
            || self.stops_at_death
        {
            return Err(Refusal::Unsupported("more motion than forces, drag and colliders"));
        }
        self.forces.write(out)?;
        let Weights { drag, beat, leads, drags_last, since_beat, flight: _, steady: _ } = self.weights;
        if let Some(since_beat) = since_beat {
            out.op("start_unforced").inputs([since_beat]).number(beat);
        }
        Scalar::write([drag], Live::NOW, out.op("fly")).number(beat).flag(leads).flag(drags_last);
        if let Some(colliders) = self.colliders() {
            colliders.write(out);
        }
        if self.heading.is_some() {
            out.op("keep_heading");
        }
        Ok(())
    }

    fn colliders(&self) -> Option<&Colliders> {
        self.sweeper.as_ref()?.colliders.as_ref()
    }

    /// The greatest acceleration in this sub-step.
    pub fn strongest(&self, inputs: &Table<'_>) -> f32 {
        self.forces.strongest(inputs)
    }

    /// That of the colliders, and whether they stand still there with the pool's own axes.
    pub fn origin(&self, inputs: &Table<'_>) -> (Vec3, bool) {
        self.colliders().map_or((Vec3::ZERO, true), |colliders| colliders.origin(inputs))
    }
}
