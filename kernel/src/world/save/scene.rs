//! What a world's instances share, in a save.

use glam::Vec3;

use super::SaveError;
use super::pipe::{Pipe, Piped};
use crate::base::{Handle, LONGEST_STEP, MAX_MAGNITUDE, MAX_ROWS, MAX_STATE, MIN_MAGNITUDE, Pose};
use crate::effect::Solid;
use crate::scenery::{Environment, HeightField, HostSolid, LiveBlast, Scenery};
use crate::sim::Budget;
use crate::world::Checkpoint;

impl Pipe<'_> {
    /// What every version starts with.
    pub fn scene(&mut self, checkpoint: &mut Checkpoint) -> Piped {
        self.u64(&mut checkpoint.time)?;
        self.u64(&mut checkpoint.next_seed)?;
        self.budget(&mut checkpoint.budget)?;
        self.scenery(&mut checkpoint.scenery)
    }

    /// How far the host has moved the ground and each solid since the last step. Version 1 lacks it.
    pub fn travels(&mut self, Scenery { ground, solids, .. }: &mut Scenery) -> Piped {
        let mut travels = solids.iter_mut().map(|body| &mut body.travel).chain([ground]);
        travels.try_for_each(|travel| self.vector("travel", &mut travel.pending, MAX_STATE))
    }

    fn budget(&mut self, budget: &mut Budget) -> Piped {
        let Budget { particles, bytes, low_share, normal_share } = budget;
        [particles, bytes].into_iter().try_for_each(|limit| self.u64(limit))?;
        self.floats("budget", [low_share, normal_share], 1.0)?;
        self.check("budget", budget.is_valid())
    }

    fn scenery(&mut self, scenery: &mut Scenery) -> Piped {
        let Scenery { environment, blasts, height_fields, solids, solids_origin, ground: _ } = scenery;
        let Environment { wind, ambient, camera, ground } = environment;
        self.vector("wind", wind, MAX_MAGNITUDE)?;
        self.vector("ambient colour", ambient, 1.0)?;
        self.check("ambient colour", ambient.min_element() >= 0.0)?;
        self.vector("camera", camera, MAX_STATE)?;
        self.option(ground, Vec3::ZERO, |pipe, ground| pipe.vector("ground", ground, MAX_STATE))?;
        self.vector("solid", solids_origin, MAX_STATE)?;

        let count = self.count(blasts.len(), 29)?;
        blasts.resize(count, LiveBlast::default());
        blasts.iter_mut().try_for_each(|blast| self.blast(blast))?;
        for index in 0..self.count(solids.len(), 36)? {
            let body = self.body(solids.get(index))?;
            solids.extend(self.is_reading().then_some(body));
        }
        for index in 0..self.count(height_fields.len(), 60)? {
            let field = self.height_field(height_fields.get(index))?;
            height_fields.extend(self.is_reading().then_some(field));
        }
        Ok(())
    }

    fn blast(&mut self, blast: &mut LiveBlast) -> Piped {
        let LiveBlast { source, center, radius, speed, remaining, mean_speed: _ } = blast;
        self.option(source, (Handle::from_bits(0), 0), |pipe, (Handle { index, generation }, emitter)| {
            [index, generation].into_iter().try_for_each(|word| pipe.u32(word))?;
            pipe.index("blast", emitter, MAX_ROWS)
        })?;
        self.vector("blast", center, MAX_STATE)?;
        self.floats("blast", [&mut *radius, speed], MAX_MAGNITUDE)?;
        self.u64(remaining)?;
        self.check("blast", *radius >= MIN_MAGNITUDE && *remaining <= LONGEST_STEP)
    }

    /// Every kind of solid is a tag, two vectors and two lengths.
    fn body(&mut self, body: Option<&HostSolid>) -> Result<HostSolid, SaveError> {
        let (mut tag, mut center, mut vector, mut radius, mut half_height) = match body.map(|body| body.solid)
        {
            None => Default::default(),
            Some(Solid::Plane { point, normal }) => (0, point, normal, 0.0, 0.0),
            Some(Solid::Sphere { center, radius }) => (1, center, Vec3::ZERO, radius, 0.0),
            Some(Solid::Box { center, half_extents }) => (2, center, half_extents, 0.0, 0.0),
            Some(Solid::Cylinder { center, axis, radius, half_height }) => {
                (3, center, axis, radius, half_height)
            }
        };
        let mut layers = body.map_or(0, |body| body.layers);
        self.index("solid", &mut tag, 4)?;
        self.vector("solid", &mut center, MAX_MAGNITUDE)?;
        self.vector("solid", &mut vector, MAX_MAGNITUDE)?;
        self.floats("solid", [&mut radius, &mut half_height], MAX_MAGNITUDE)?;
        self.u32(&mut layers)?;
        let solid = match tag {
            0 => Solid::Plane { point: center, normal: vector },
            1 => Solid::Sphere { center, radius },
            2 => Solid::Box { center, half_extents: vector },
            _ => Solid::Cylinder { center, axis: vector, radius, half_height },
        };
        HostSolid::new(solid, layers).ok_or(SaveError::Invalid("solid"))
    }

    fn height_field(&mut self, field: Option<&HeightField>) -> Result<HeightField, SaveError> {
        let (mut heights, mut columns, mut layers, mut pose) = match field {
            Some(field) => (field.heights.to_vec(), field.columns, field.layers, field.pose),
            None => (Default::default(), 0, 0, Pose::default()),
        };
        [&mut columns, &mut layers].into_iter().try_for_each(|word| self.u32(word))?;
        self.pose(&mut pose)?;
        heights.resize(self.count(heights.len(), 4)?, 0.0);
        self.words(bytemuck::cast_slice_mut(&mut heights))?;
        let field =
            HeightField::at(heights.into(), columns, pose).map_err(|_| SaveError::Invalid("height field"))?;
        Ok(field.on_layers(layers))
    }
}
