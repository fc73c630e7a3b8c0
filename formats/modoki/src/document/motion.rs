//! What moves and stops particles.

use emberlane_common::json::{Object, object};

use super::{ColliderShape, CollisionMode, Field, ForceType};
use crate::read;

object! {
    /// An acceleration.
    #[derive(Default)]
    Force {
        /// Whether `x`, `y` and `z` are a direction or a point to pull toward.
        "type" kind: Field<ForceType> = read::required(),
        /// X of the direction or the point.
        "x" x: Field<f64> = read::required(),
        /// Y of the direction or the point.
        "y" y: Field<f64> = read::required(),
        /// Z of the direction or the point.
        "z" z: Field<f64> = read::required(),
        /// Multiplies the direction, or is the pull in units a second squared.
        "strength" strength: Field<f64> = read::required(),
    }
}

object! {
    /// An acceleration made of travelling waves.
    #[derive(Default)]
    Noise {
        /// The acceleration, in units a second squared (0).
        "strength" strength: Option<Field<f64>> = Object::optional(),
        /// The waves' frequency, in radians a unit of length (1).
        "frequency" frequency: Option<Field<f64>> = Object::optional(),
        /// How fast the waves travel, in radians a second (1).
        "scrollSpeed" scroll_speed: Option<Field<f64>> = Object::optional(),
    }
}

object! {
    /// A solid and what it does. Each shape reads only some of the fields.
    #[derive(Default)]
    Collision {
        /// What a hit does.
        "mode" mode: Field<CollisionMode> = read::required(),
        /// The share of the speed into the surface that a bounce keeps.
        "bounce" bounce: Option<Field<f64>> = Object::optional(),
        /// The solid.
        "shape" shape: Field<ColliderShape> = read::collider_shape(),
        /// Makes the solid a container (false).
        "invert" invert: Option<Field<bool>> = Object::optional(),
        /// The free side of a plane (+Y).
        "planeNormal" plane_normal: Option<Field<[f64; 3]>> = Object::optional(),
        /// A point on a plane.
        "planePoint" plane_point: Option<Field<[f64; 3]>> = Object::optional(),
        /// The height of a plane that has no `plane_point` (0).
        "planeY" plane_y: Option<Field<f64>> = Object::optional(),
        /// The middle of a sphere, a box or a cylinder (the origin).
        "center" center: Option<Field<[f64; 3]>> = Object::optional(),
        /// The direction of a cylinder (+Y).
        "axis" axis: Option<Field<[f64; 3]>> = Object::optional(),
        /// The radius of a sphere or a cylinder (1).
        "radius" radius: Option<Field<f64>> = Object::optional(),
        /// A box's full size along X (1).
        "width" width: Option<Field<f64>> = Object::optional(),
        /// A box's full size along Y, or a cylinder's along its axis (1).
        "height" height: Option<Field<f64>> = Object::optional(),
        /// A box's full size along Z (1).
        "depth" depth: Option<Field<f64>> = Object::optional(),
    } then read::upgrade_old_collision
}
