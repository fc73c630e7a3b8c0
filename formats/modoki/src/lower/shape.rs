//! Where particles start, and which way they leave.

use emberlane::{
    effect::{self, Direction, Span},
    glam::Vec3,
    limits::MAX_KEYS,
};
use emberlane_common::json::Word;

use super::check::{Check, is_set};
use crate::document::{Shape, ShapeType};

pub(super) fn lower(shape: &Shape, check: &mut Check<'_>) -> (effect::Shape, Direction) {
    warn_of_unread_fields(shape, check);
    let up = Direction::along(Vec3::Y);
    match *shape.kind {
        ShapeType::Point | ShapeType::Unknown(_) => (effect::Shape::Point, up),
        ShapeType::Cone => {
            if *shape.angle < 0.0 {
                check.report.repaired(&shape.angle, "is negative; dropping the sign");
            }
            let (axis, angle) = (check.direction(&shape.axis), check.radians(&shape.angle).abs());
            (cylinder(axis, 0.0, shape, check), Direction::cone(axis, angle))
        }
        ShapeType::Sphere => (effect::Shape::Sphere { radius: radii(shape, check) }, Direction::Outward),
        ShapeType::Circle => (cylinder(Vec3::Y, 0.0, shape, check), up),
        ShapeType::Cylinder => {
            let (axis, length) = (check.direction(&shape.axis), check.length_or(&shape.length, 1.0));
            (cylinder(axis, length, shape, check), Direction::along(axis))
        }
        ShapeType::Box => (solid_or_hollow_box(shape, check), up),
        ShapeType::Polyline => (polyline(shape, check), Direction::along(check.direction(&shape.axis))),
    }
}

fn cylinder(axis: Vec3, length: f32, shape: &Shape, check: &mut Check<'_>) -> effect::Shape {
    effect::Shape::Cylinder { axis: axis.into(), radius: radii(shape, check), length: length.into() }
}

fn radii(shape: &Shape, check: &mut Check<'_>) -> Span {
    let outer = shape.radius_end.unwrap_or(shape.radius);
    if *outer != *shape.radius {
        check.unread(&shape.radius, Shape::STARTER_RADIUS, "beside `radiusEnd`");
    }
    if shape.radius_start.is_some() {
        check.unread(&shape.from_shell, false, "beside `radiusStart`");
    }
    let outer = check.length(&outer);
    let inner = check.length_or(&shape.radius_start, if is_set(&shape.from_shell) { outer } else { 0.0 });
    // The distribution is the same whichever radius is the larger.
    Span::new(inner.min(outer), inner.max(outer))
}

fn solid_or_hollow_box(shape: &Shape, check: &mut Check<'_>) -> effect::Shape {
    let outer = shape.size_end.or(shape.size);
    if outer != shape.size {
        check.unread(&shape.size, [1.0; 3], "beside `sizeEnd`");
    }
    let outer = outer.map_or(Vec3::ONE, |outer| check.half_extents(&outer)).into();
    match shape.size_start {
        Some(inner) if inner.iter().any(|&extent| extent > 0.0) => {
            effect::Shape::BoxFaces { inner: check.half_extents(&inner).into(), outer }
        }
        _ => {
            check.unread(&shape.size_start, [0.0; 3], "without a positive part");
            effect::Shape::Box { half_extents: outer }
        }
    }
}

fn polyline(shape: &Shape, check: &mut Check<'_>) -> effect::Shape {
    match &shape.points {
        Some(points) if !points.is_empty() && check.report.fits(points, points.len(), MAX_KEYS, "points") => {
            effect::Shape::Polyline(
                points.iter().map(|&[x, y]| check.vector(&points.with([x, y, 0.0]))).collect(),
            )
        }
        _ => effect::Shape::Point,
    }
}

fn warn_of_unread_fields(shape: &Shape, check: &mut Check<'_>) {
    use ShapeType::{Box, Circle, Cone, Cylinder, Polyline, Sphere, Unknown};
    let kind = &*shape.kind;
    if matches!(kind, Unknown(_)) {
        return; // The warning about the type covers its fields.
    }
    let reason = &format!("on a {}", kind.word());
    if *kind != Cone {
        check.unread(&shape.angle, Shape::STARTER_ANGLE, reason);
    }
    if !matches!(kind, Cone | Sphere | Circle | Cylinder) {
        check.unread(&shape.radius, Shape::STARTER_RADIUS, reason);
        check.unread(&shape.radius_start, 0.0, reason);
        check.unread(&shape.radius_end, Shape::STARTER_RADIUS, reason);
        check.unread(&shape.from_shell, false, reason);
    }
    if !matches!(kind, Cone | Cylinder | Polyline) {
        check.unread(&shape.axis, [0.0, 1.0, 0.0], reason);
    }
    if *kind != Cylinder {
        check.unread(&shape.length, 1.0, reason);
    }
    if *kind != Box {
        check.unread(&shape.size, [1.0; 3], reason);
        check.unread(&shape.size_start, [0.0; 3], reason);
        check.unread(&shape.size_end, [1.0; 3], reason);
    }
    if *kind != Polyline {
        check.unread(&shape.points, Vec::new(), reason);
    }
}
