//! When and where particles are born.

use emberlane_common::json::Member;

use super::{Field, ShapeType, Trigger};

/// When particles are born.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Emission {
    /// Births a second.
    pub rate_over_time: Field<f64>,
    /// Births at set times.
    pub bursts: Option<Field<Vec<Burst>>>,
    /// Keeps the pool full, in place of the rate and the bursts (false).
    pub fill_pool: Option<Field<bool>>,
    /// The keys that Modoki does not have.
    pub unknown: Vec<Member>,
}

impl Emission {
    /// The starter effect's `rate_over_time`.
    pub(crate) const STARTER_RATE: f64 = 50.0;
}

/// Many births at once.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Burst {
    /// Seconds into the loop.
    pub time: Field<f64>,
    /// Number of particles. A fraction rounds up.
    pub count: Field<f64>,
    /// The keys that Modoki does not have.
    pub unknown: Vec<Member>,
}

/// Where particles start. Each type reads only some of the fields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shape {
    /// The file's `type`.
    pub kind: Field<ShapeType>,
    /// A cone's largest tilt, in degrees.
    pub angle: Field<f64>,
    /// The outer radius, unless there is a `radius_end`.
    pub radius: Field<f64>,
    /// The inner radius (0).
    pub radius_start: Option<Field<f64>>,
    /// The outer radius.
    pub radius_end: Option<Field<f64>>,
    /// Makes the inner radius the outer one, unless there is a `radius_start` (false).
    pub from_shell: Option<Field<bool>>,
    /// The direction of a cone, a cylinder or a polyline (+Y).
    pub axis: Option<Field<[f64; 3]>>,
    /// A cylinder's full length (1).
    pub length: Option<Field<f64>>,
    /// A box's half-extents, unless there is a `size_end` (1, 1, 1).
    pub size: Option<Field<[f64; 3]>>,
    /// A hollow box's inner half-extents.
    pub size_start: Option<Field<[f64; 3]>>,
    /// A box's outer half-extents.
    pub size_end: Option<Field<[f64; 3]>>,
    /// A polyline's corners in the XY plane.
    pub points: Option<Field<Vec<[f64; 2]>>>,
    /// The keys that Modoki does not have.
    pub unknown: Vec<Member>,
}

impl Shape {
    /// The starter effect's `angle`.
    pub(crate) const STARTER_ANGLE: f64 = 20.0;
    /// The starter effect's `radius`.
    pub(crate) const STARTER_RADIUS: f64 = 0.3;
}

/// Another effect, fired from each particle.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SubEmitter {
    /// When it fires.
    pub trigger: Field<Trigger>,
    /// The other effect's GUID or path.
    pub effect: Field<String>,
    /// Children each time (8).
    pub count: Option<Field<f64>>,
    /// The chance of firing, from 0 to 1 (1).
    pub probability: Option<Field<f64>>,
    /// The share of the particle's velocity that children take along (0).
    pub inherit_velocity: Option<Field<f64>>,
    /// The keys that Modoki does not have.
    pub unknown: Vec<Member>,
}
