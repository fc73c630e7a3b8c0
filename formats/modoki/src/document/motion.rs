//! What moves and stops particles.

use emberlane_common::json::Member;

use super::{ColliderShape, CollisionMode, Field, ForceType};

/// An acceleration.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Force {
    /// The file's `type`.
    pub kind: Field<ForceType>,
    /// X of the direction or the point.
    pub x: Field<f64>,
    /// Y of the direction or the point.
    pub y: Field<f64>,
    /// Z of the direction or the point.
    pub z: Field<f64>,
    /// Multiplies the direction, or is the pull in units a second squared.
    pub strength: Field<f64>,
    /// The keys that Modoki does not have.
    pub unknown: Vec<Member>,
}

/// An acceleration made of travelling waves.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Noise {
    /// Units a second squared (0).
    pub strength: Option<Field<f64>>,
    /// Radians a unit of length (1).
    pub frequency: Option<Field<f64>>,
    /// Radians a second (1).
    pub scroll_speed: Option<Field<f64>>,
    /// The keys that Modoki does not have.
    pub unknown: Vec<Member>,
}

/// A solid and what it does. Each shape reads only some of the fields.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Collision {
    /// What a hit does.
    pub mode: Field<CollisionMode>,
    /// The share of the speed into the surface that a bounce keeps.
    pub bounce: Option<Field<f64>>,
    /// The solid.
    pub shape: Field<ColliderShape>,
    /// Makes it a container (false).
    pub invert: Option<Field<bool>>,
    /// The free side of a plane (+Y).
    pub plane_normal: Option<Field<[f64; 3]>>,
    /// A point on a plane.
    pub plane_point: Option<Field<[f64; 3]>>,
    /// The height of a plane that has no `plane_point` (0).
    pub plane_y: Option<Field<f64>>,
    /// The middle of any other shape (the origin).
    pub center: Option<Field<[f64; 3]>>,
    /// The direction of a cylinder (+Y).
    pub axis: Option<Field<[f64; 3]>>,
    /// Of a sphere or a cylinder (1).
    pub radius: Option<Field<f64>>,
    /// A box's full size along X (1).
    pub width: Option<Field<f64>>,
    /// A box's full size along Y, or a cylinder's along its axis (1).
    pub height: Option<Field<f64>>,
    /// A box's full size along Z (1).
    pub depth: Option<Field<f64>>,
    /// The keys that Modoki does not have.
    pub unknown: Vec<Member>,
}
