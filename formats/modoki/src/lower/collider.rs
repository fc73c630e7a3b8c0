//! The collider.

use emberlane::{
    effect::{Collider, Response, Solid},
    glam::Vec3,
};
use emberlane_common::{Code, json::Word};

use super::check::{Check, is_set};
use crate::document::{ColliderShape, Collision, CollisionMode};

pub(super) fn lower(collision: &Collision, check: &mut Check<'_>) -> Option<Collider> {
    let response = match (&*collision.mode, &collision.bounce) {
        (CollisionMode::None, _) => return None,
        (CollisionMode::Kill, bounce) => {
            check.unread(bounce, 0.0, "when `mode` is `kill`");
            Response::Kill
        }
        (_, Some(bounce)) => Response::Bounce(check.at_least(bounce, 0.0).into()),
        (_, None) => {
            check
                .report
                .error(Code::MISSING_KEY, collision.mode.span, "a `collision` that bounces needs `bounce`")
                .help("give the share of speed that a bounce keeps, from 0 to 1");
            return None;
        }
    };
    warn_of_unread_fields(collision, check);
    let mut collider = Collider::new(solid(collision, check), response);
    collider.inverted = is_set(&collision.invert);
    Some(collider)
}

fn solid(collision: &Collision, check: &mut Check<'_>) -> Solid {
    let mut center = || collision.center.map_or(Vec3::ZERO, |center| check.vector(&center));
    match *collision.shape {
        ColliderShape::Plane => Solid::Plane {
            point: match collision.plane_point {
                Some(point) => check.vector(&point),
                None => Vec3::new(0.0, check.number_or(&collision.plane_y, 0.0), 0.0),
            },
            normal: check.direction(&collision.plane_normal),
        },
        ColliderShape::Sphere => {
            Solid::Sphere { center: center(), radius: check.length_or(&collision.radius, 1.0) }
        }
        ColliderShape::Box | ColliderShape::Unknown(_) => Solid::Box {
            center: center(),
            half_extents: Vec3::from_array(
                [collision.width, collision.height, collision.depth]
                    .map(|size| check.length_or(&size, 1.0) / 2.0),
            ),
        },
        ColliderShape::Cylinder => Solid::Cylinder {
            center: center(),
            axis: check.direction(&collision.axis),
            radius: check.length_or(&collision.radius, 1.0),
            half_height: check.length_or(&collision.height, 1.0) / 2.0,
        },
    }
}

fn warn_of_unread_fields(collision: &Collision, check: &mut Check<'_>) {
    use ColliderShape::{Box, Cylinder, Plane, Sphere, Unknown};
    let shape = if matches!(*collision.shape, Unknown(_)) { &Box } else { &*collision.shape };
    let reason = &format!("on a {}", shape.word());
    if *shape == Plane {
        check.unread(&collision.center, [0.0; 3], reason);
        if collision.plane_point.is_some() {
            check.unread(&collision.plane_y, 0.0, "beside `planePoint`");
        }
    } else {
        check.unread(&collision.plane_normal, [0.0, 1.0, 0.0], reason);
        check.unread(&collision.plane_point, [0.0; 3], reason);
        check.unread(&collision.plane_y, 0.0, reason);
    }
    if !matches!(shape, Sphere | Cylinder) {
        check.unread(&collision.radius, 1.0, reason);
    }
    if !matches!(shape, Box | Cylinder) {
        check.unread(&collision.height, 1.0, reason);
    }
    if *shape != Box {
        check.unread(&collision.width, 1.0, reason);
        check.unread(&collision.depth, 1.0, reason);
    }
    if *shape != Cylinder {
        check.unread(&collision.axis, [0.0, 1.0, 0.0], reason);
    }
}
