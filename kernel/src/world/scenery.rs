//! The calls that set what all instances share.

use glam::Vec3;

use super::World;
use crate::base::{WorldError, checked, checked_amount, checked_number, clamped};
use crate::effect::{Blast, Solid};
use crate::scenery::{Environment, HeightField, HostSolid, LiveBlast, Scenery};
impl World {
    /// What the host has last set.
    pub fn environment(&self) -> Environment {
        self.state.scenery.environment
    }

    /// Changes it from the next step. Like transforms, it is an input on which equal bits depend.
    pub fn set_environment(&mut self, environment: Environment) -> Result<(), WorldError> {
        let ambient = checked(environment.ambient, "ambient colour")?;
        if ambient.min_element() < 0.0 || ambient.max_element() > 1.0 {
            return Err(WorldError::OutOfRange("ambient colour"));
        }
        let environment = Environment {
            wind: checked(environment.wind, "wind")?,
            ambient,
            camera: checked(environment.camera, "camera")?,
            ground: environment.ground.map(|point| checked(point, "ground")).transpose()?,
        };
        if ambient != self.environment().ambient {
            self.state.slots.iter_mut().for_each(|slot| slot.instance.outdate());
        }
        let Scenery { environment: old, ground, .. } = &mut self.state.scenery;
        let way = old.ground.zip(environment.ground).map(|(from, to)| clamped(ground.pending + (to - from)));
        let camera_moves = old.camera != environment.camera;
        (ground.pending, *old) = (way.unwrap_or_default(), environment);
        if camera_moves {
            self.follow_camera_travel();
        }
        Ok(())
    }

    /// Replaces the solids that [surfaces](crate::effect::Obstruction::Solids) run into. Each is in
    /// world space, and has a mask of the layers that it is on. Every such particle is tested
    /// against all of them, so pass only those near the effects, or answer a [query](crate::Collision) instead.
    ///
    /// A solid that differs from the one before it at its index only in its place travels there during the next
    /// step, if it is a plane or has moved by less than its radius.
    pub fn set_solids(&mut self, solids: &[(Solid, u32)]) -> Result<(), WorldError> {
        let bodies = solids.iter().map(|&(solid, layers)| HostSolid::new(solid, layers));
        if bodies.clone().any(|body| body.is_none()) {
            return Err(WorldError::OutOfRange("solid"));
        }
        let scenery = &mut self.state.scenery;
        self.tracker.reserve(&mut scenery.solids, solids.len())?;
        scenery.solids.truncate(solids.len());
        for (index, mut body) in bodies.flatten().enumerate() {
            let Some(earlier) = scenery.solids.get_mut(index) else {
                scenery.solids.push(body);
                continue;
            };
            let way = body.way_from(earlier, scenery.solids_origin);
            body.travel.pending = way.map_or(Vec3::ZERO, |way| clamped(earlier.travel.pending + way));
            *earlier = body;
        }
        scenery.solids_origin = Vec3::ZERO;
        Ok(())
    }

    /// Replaces the height fields. While there are any, they are the ground, in place of the level one.
    pub fn set_height_fields(&mut self, fields: &[HeightField]) -> Result<(), WorldError> {
        let ours = &mut self.state.scenery.height_fields;
        self.tracker.reserve(ours, fields.len())?;
        ours.clear();
        ours.extend_from_slice(fields);
        Ok(())
    }

    /// Sets off a blast of the host's own at `center`.
    pub fn blast(&mut self, center: Vec3, blast: Blast) -> Result<(), WorldError> {
        let (radius, seconds) =
            (checked_amount(blast.radius, "blast")?, checked_amount(blast.seconds, "blast")?);
        let (speed, center) = (checked_number(blast.speed, "blast")?, checked(center, "center")?);
        let blasts = &mut self.state.scenery.blasts;
        self.tracker.reserve(blasts, blasts.len() + self.registry.demand().blasts + 1)?;
        blasts.push(LiveBlast::new(None, center, Blast::new(radius, speed, seconds)));
        Ok(())
    }
}
