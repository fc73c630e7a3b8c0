//! What all instances share: wind and blasts, light, the camera, and things to run into.

use alloc::vec::Vec;

use glam::Vec3;

use super::{HeightField, Obstacle};
use crate::base::{Handle, MIN_MAGNITUDE, Ticks, clamped, length, snap, step_ticks, to_seconds};
use crate::effect::validate::validated;
use crate::effect::{Blast, Solid};

/// What the host tells a world about its scene. It is in world space, and only pools that ask for a
/// part of it are affected.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Environment {
    /// The wind's velocity, in units a second. It is 0 by default.
    pub wind: Vec3,
    /// The ambient light's red, green and blue from 0 to 1, in the effects' colour space. White by default.
    pub ambient: Vec3,
    /// Where the viewer is: by default, at the origin.
    pub camera: Vec3,
    /// A point of the ground, which is level by each effect's own up. By default it is the origin.
    /// Height fields take its place. When it is changed, it travels there during the next step.
    pub ground: Option<Vec3>,
}

impl Default for Environment {
    fn default() -> Self {
        Self { wind: Vec3::ZERO, ambient: Vec3::ONE, camera: Vec3::ZERO, ground: Some(Vec3::ZERO) }
    }
}

#[derive(Default)]
pub(crate) struct Scenery {
    pub environment: Environment,
    pub ground: Travel,
    /// The blasts that are blowing. It has room for one from each emitter that sets off blasts.
    pub blasts: Vec<LiveBlast>,
    pub height_fields: Vec<HeightField>,
    pub solids: Vec<HostSolid>,
    /// Where the host's shifts have taken the origin of `solids` since they were set.
    pub solids_origin: Vec3,
}

#[derive(Clone, Copy)]
pub(crate) struct HostSolid {
    pub solid: Solid,
    pub obstacle: Obstacle,
    pub layers: u32,
    pub travel: Travel,
}

/// The motion of something that the host moves between two steps. It travels during the second.
#[derive(Clone, Copy, Default)]
pub(crate) struct Travel {
    /// How far the host has moved the thing since the last step.
    pub pending: Vec3,
    /// The thing's velocity in the present step, in units a second.
    pub velocity: Vec3,
}

impl Travel {
    fn begin(&mut self, step: Ticks) {
        if self.pending != Vec3::ZERO || self.velocity != Vec3::ZERO {
            self.velocity = clamped(core::mem::take(&mut self.pending) / to_seconds(step));
        }
    }
}

impl HostSolid {
    /// A solid at rest, or `None` if a number is out of range.
    pub fn new(solid: Solid, layers: u32) -> Option<Self> {
        let solid = validated(solid)?;
        Some(Self { solid, obstacle: Obstacle::new(solid), layers, travel: Travel::default() })
    }

    /// The displacement from `earlier`, if that is the same solid. A bounded one has to be near, or it is
    /// more likely another of the same size.
    pub fn way_from(&self, earlier: &Self, earlier_origin: Vec3) -> Option<Vec3> {
        let ((place, shape, reach), (old_place, old_shape, _)) = (parts(self.solid), parts(earlier.solid));
        let way = place - (old_place + earlier_origin);
        (shape == old_shape && self.layers == earlier.layers && length(way) <= reach).then_some(way)
    }
}

/// A solid's place, the same solid at the origin, and how far that reaches.
fn parts(mut solid: Solid) -> (Vec3, Solid, f32) {
    let (place, reach) = match &mut solid {
        Solid::Plane { point, .. } => (point, f32::INFINITY),
        Solid::Sphere { center, radius } => (center, *radius),
        Solid::Box { center, half_extents } => (center, length(*half_extents)),
        Solid::Cylinder { center, radius, half_height, .. } => (center, radius.max(*half_height)),
    };
    (core::mem::take(place), solid, reach)
}

/// A blast that is blowing.
#[derive(Clone, Copy, Default)]
pub(crate) struct LiveBlast {
    /// The instance and the emitter that set the blast off.
    pub source: Option<(Handle, usize)>,
    pub center: Vec3,
    pub radius: f32,
    pub speed: f32,
    /// The mean of `speed` over the present step, in part of which the blast may not blow.
    pub mean_speed: f32,
    /// Ticks for which the blast blows after the end of the present step.
    pub remaining: Ticks,
}

impl LiveBlast {
    pub fn new(source: Option<(Handle, usize)>, center: Vec3, blast: Blast) -> Self {
        let (radius, remaining) = (blast.radius.max(MIN_MAGNITUDE), step_ticks(blast.seconds));
        Self { source, center, radius, speed: blast.speed, mean_speed: 0.0, remaining }
    }

    /// Adds the blast of an instance's emitter to those that blow, in place of its last one.
    pub fn set_off(self, blasts: &mut Vec<Self>) {
        match blasts.iter_mut().find(|earlier| earlier.source == self.source) {
            Some(earlier) => *earlier = Self { mean_speed: earlier.mean_speed, ..self },
            None => blasts.push(self),
        }
    }
}

impl Scenery {
    /// Becomes the same as `other`, in its own memory.
    pub fn copy_from(&mut self, other: &Self) {
        let Self { environment, ground, blasts, height_fields, solids, solids_origin } = other;
        (self.environment, self.ground, self.solids_origin) = (*environment, *ground, *solids_origin);
        self.blasts.clone_from(blasts);
        self.height_fields.clone_from(height_fields);
        self.solids.clone_from(solids);
    }

    #[inline(always)]
    pub fn level_ground(&self) -> Option<Vec3> {
        self.environment.ground.filter(|_| self.height_fields.is_empty())
    }

    pub fn begin_step(&mut self, step: Ticks) {
        if step == 0 {
            return self.blasts.iter_mut().for_each(|blast| blast.mean_speed = 0.0);
        }
        self.ground.begin(step);
        self.solids.iter_mut().for_each(|body| body.travel.begin(step));
        self.blasts.retain_mut(|blast| {
            let blowing = blast.remaining.min(step);
            blast.remaining -= blowing;
            blast.mean_speed = snap(blast.speed * (blowing as f64 / step as f64) as f32);
            blowing > 0
        });
    }

    pub fn shift(&mut self, offset: Vec3) {
        let Environment { camera, ground, .. } = &mut self.environment;
        let centers = self.blasts.iter_mut().map(|blast| &mut blast.center);
        let fields = self.height_fields.iter_mut().map(|field| &mut field.pose.origin);
        for point in centers.chain(fields).chain([camera, &mut self.solids_origin]).chain(ground) {
            *point = clamped(*point + offset);
        }
    }
}
