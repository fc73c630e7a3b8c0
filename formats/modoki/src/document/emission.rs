//! When and where particles are born.

use emberlane_common::json::{Object, object};

use super::{Field, ShapeType, Trigger};
use crate::read;

object! {
    /// When particles are born.
    Emission {
        /// Births a second.
        "rateOverTime" rate_over_time: Field<f64> = read::or(Self::STARTER_RATE),
        /// Births at set times.
        "bursts" bursts: Option<Field<Vec<Burst>>> = Object::optional(),
        /// Keeps the pool full, in place of the rate and the bursts (false).
        "fillPool" fill_pool: Option<Field<bool>> = Object::optional(),
    }
}

impl Emission {
    /// The starter effect's `rate_over_time`.
    pub(crate) const STARTER_RATE: f64 = 50.0;
}

object! {
    /// Many births at once.
    #[derive(Default)]
    Burst {
        /// Seconds into the loop.
        "time" time: Field<f64> = read::required(),
        /// Number of particles. A fraction rounds up.
        "count" count: Field<f64> = read::required(),
    }
}

object! {
    /// Where particles start. Each type reads only some of the fields.
    Shape {
        /// The kind of region.
        "type" kind: Field<ShapeType> = read::or(ShapeType::Cone),
        /// A cone's largest tilt, in degrees.
        "angle" angle: Field<f64> = read::or(Self::STARTER_ANGLE),
        /// The outer radius, unless there is a `radius_end`.
        "radius" radius: Field<f64> = read::or(Self::STARTER_RADIUS),
        /// The inner radius (0).
        "radiusStart" radius_start: Option<Field<f64>> = Object::optional(),
        /// The outer radius.
        "radiusEnd" radius_end: Option<Field<f64>> = Object::optional(),
        /// Makes the inner radius the outer one, unless there is a `radius_start` (false).
        "fromShell" from_shell: Option<Field<bool>> = Object::optional(),
        /// The direction of a cone, a cylinder or a polyline (+Y).
        "axis" axis: Option<Field<[f64; 3]>> = Object::optional(),
        /// A cylinder's full length (1).
        "length" length: Option<Field<f64>> = Object::optional(),
        /// A box's half-extents, unless there is a `size_end` (1, 1, 1).
        "size" size: Option<Field<[f64; 3]>> = Object::optional(),
        /// A hollow box's inner half-extents.
        "sizeStart" size_start: Option<Field<[f64; 3]>> = Object::optional(),
        /// A box's outer half-extents.
        "sizeEnd" size_end: Option<Field<[f64; 3]>> = Object::optional(),
        /// A polyline's corners in the XY plane.
        "points" points: Option<Field<Vec<[f64; 2]>>> = read::polyline_points(),
    }
}

impl Shape {
    /// The starter effect's `angle`.
    pub(crate) const STARTER_ANGLE: f64 = 20.0;
    /// The starter effect's `radius`.
    pub(crate) const STARTER_RADIUS: f64 = 0.3;
}

object! {
    /// Another effect, fired from each particle.
    #[derive(Default)]
    SubEmitter {
        /// The moment in a particle's life at which it fires.
        "trigger" trigger: Field<Trigger> = read::required(),
        /// The other effect's GUID or path.
        "effect" effect: Field<String> = read::required(),
        /// Particles emitted by each firing (8).
        "count" count: Option<Field<f64>> = Object::optional(),
        /// The chance of firing, from 0 to 1 (1).
        "probability" probability: Option<Field<f64>> = Object::optional(),
        /// The share of the particle's velocity that children take along (0).
        "inheritVelocity" inherit_velocity: Option<Field<f64>> = Object::optional(),
    }
}
