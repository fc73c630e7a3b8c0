//! Where particles start and which way they leave, with the shape's rotation baked in.

use std::f32::consts::{FRAC_PI_2, TAU};

use emberlane::{
    effect::{Interval, Shape, Span},
    glam::{Vec2, Vec3},
};
use emberlane_common::Field;

use super::{
    check::Check,
    launch::{Aim, Launch},
    polygon::{MOST_CORNERS, Polygon},
};
use crate::document::{self, EmitFrom, ShapeKind, Tile};

const UP: f32 = -FRAC_PI_2;
/// A region that is smaller than this, in pixels, is a point: no way out of it can be told.
const SMALLEST_EXTENT: f32 = 1e-3;

/// A shape with its natural direction, about `center`.
struct Region {
    shape: Shape,
    natural: Aim,
    center: Vec2,
}

/// All of a launch but its speed.
pub(super) fn lower(shape: &document::Shape, check: &mut Check<'_>) -> Launch {
    let fixed = along(*shape.angle);
    let mut launch = Launch::new(fixed);
    if *shape.enabled {
        let region = Builder { shape, rotation: *shape.rotation % TAU, check }.region();
        let offset = region.center + Vec2::new(shape.offset.x, shape.offset.y);
        launch.offset = offset.to_array().map(|part| check.number(&shape.offset.with(part))).into();
        (launch.shape, launch.aim) = (region.shape, region.natural);
        launch.scatter = check.unsigned(&shape.randomize_position, Check::number);
    }
    let spread = check.unsigned(&shape.spread, Check::number);
    (launch.aim, launch.spread) = match *shape.direction {
        document::Direction::Shape => (launch.aim, spread),
        document::Direction::Fixed => (fixed, spread),
        document::Direction::Random => (Aim::Along(Vec2::X), TAU),
    };
    launch
}

/// Part of a ring in the XY plane.
pub(super) fn sector(radius: Span, angle: Span) -> Shape {
    Shape::Arc { axis: Vec3::Z.into(), radius, angle, steps: 0.0.into() }
}

fn unit(angle: f32) -> Vec2 {
    Vec2::new(libm::cosf(angle), libm::sinf(angle))
}

fn along(angle: f32) -> Aim {
    Aim::Along(unit(angle))
}

struct Builder<'a, 'r> {
    shape: &'a document::Shape,
    rotation: f32,
    check: &'a mut Check<'r>,
}

impl Builder<'_, '_> {
    fn region(mut self) -> Region {
        let shape = self.shape;
        match *shape.kind {
            ShapeKind::Point => self.point(*shape.angle),
            ShapeKind::Line => {
                let end = Vec2::new(shape.size.x / 2.0, 0.0);
                centered(self.polyline(&[-end, end], &shape.size), along(UP + self.rotation))
            }
            ShapeKind::Rectangle => self.rectangle(),
            ShapeKind::Circle => self.circle(),
            ShapeKind::Cone => self.cone(),
            ShapeKind::Tile => self.tile(),
            ShapeKind::Polygon => {
                let fits = self.check.report.fits(&shape.points, shape.points.len(), MOST_CORNERS, "corners");
                let corners = shape
                    .points
                    .iter()
                    .map(|point| self.check.vector(&shape.points.with(point.clone()), Check::number))
                    .collect();
                match fits {
                    true => self.polygon(corners, &shape.points),
                    false => self.point(UP),
                }
            }
        }
    }

    fn is_edge(&self) -> bool {
        *self.shape.emit_from == EmitFrom::Edge
    }

    fn point(&self, angle: f32) -> Region {
        centered(Shape::Point, along(angle + self.rotation))
    }

    /// Turns a point that came from `field`.
    fn place<T>(&mut self, point: Vec2, field: &Field<T>) -> Vec3 {
        let turned = unit(self.rotation).rotate(point);
        turned.map(|part| self.check.number(&field.with(part))).extend(0.0)
    }

    fn polyline<T>(&mut self, points: &[Vec2], field: &Field<T>) -> Shape {
        Shape::Polyline(points.iter().map(|&point| self.place(point, field)).collect())
    }

    fn rectangle(&mut self) -> Region {
        let size = &self.shape.size;
        let half = self.check.vector(size, Check::number).abs() / 2.0;
        if half.max_element() < SMALLEST_EXTENT {
            return self.point(UP);
        }
        if half.min_element() < SMALLEST_EXTENT && !self.is_edge() {
            return centered(self.polyline(&[-half, half], size), Aim::Outward);
        }
        self.outline_or_area(&Polygon::rectangle(half), size)
    }

    fn circle(&mut self) -> Region {
        let shape = self.shape;
        let outer = self.check.number(&shape.radius).abs();
        if outer < SMALLEST_EXTENT {
            return self.point(UP);
        }
        let inner = if self.is_edge() { outer } else { shape.inner_radius.clamp(0.0, outer) };
        let arc = shape.arc.clamp(0.0, TAU);
        let angle = Span::new(self.rotation, self.rotation + arc);
        centered(sector(Span::new(inner, outer), angle), Aim::Outward)
    }

    fn cone(&mut self) -> Region {
        let shape = self.shape;
        let angle = *shape.angle % TAU;
        let half_opening = self.check.number(&shape.cone_angle) / 2.0;
        let [min, max] = [-half_opening, half_opening].map(|side| angle + self.rotation + side);
        let end = unit(angle + FRAC_PI_2) * *shape.radius;
        let base = match shape.radius.abs() < SMALLEST_EXTENT {
            true => Shape::Point,
            false => self.polyline(&[-end, end], &shape.radius),
        };
        centered(base, Aim::Fan(Interval::new(min, max)))
    }

    fn tile(&mut self) -> Region {
        let size = &self.shape.cell_size;
        let half = self.check.vector(size, Check::number).max(Vec2::ZERO) / 2.0;
        let pointy = [(0.0, -1.0), (1.0, -0.5), (1.0, 0.5), (0.0, 1.0), (-1.0, 0.5), (-1.0, -0.5)];
        let corners = match *self.shape.tile {
            Tile::HexPointyTop => pointy.map(|(x, y)| half * Vec2::new(x, y)).into(),
            Tile::HexFlatTop => pointy.map(|(y, x)| half * Vec2::new(x, y)).into(),
            Tile::Square => Polygon::rectangle(half).corners,
        };
        self.polygon(corners, size)
    }

    fn polygon<T>(&mut self, corners: Vec<Vec2>, field: &Field<T>) -> Region {
        match Polygon::new(corners, SMALLEST_EXTENT * SMALLEST_EXTENT) {
            Some(polygon) => self.outline_or_area(&polygon, field),
            None => {
                self.check.report.repaired(field, "gives the shape no area; it acts as `point`");
                self.point(*self.shape.angle)
            }
        }
    }

    fn outline_or_area<T>(&mut self, polygon: &Polygon, field: &Field<T>) -> Region {
        let mut corners: Vec<_> = polygon.corners.iter().map(|&corner| self.place(corner, field)).collect();
        let (shape, natural) = if self.is_edge() {
            corners.push(corners[0]);
            (Shape::Polyline(corners), Aim::Across)
        } else {
            let triangles = polygon.triangles().map(|triangle| triangle.map(|corner| corners[corner]));
            (Shape::Triangles(triangles.collect()), Aim::Outward)
        };
        Region { shape, natural, center: unit(self.rotation).rotate(polygon.centroid) }
    }
}

fn centered(shape: Shape, natural: Aim) -> Region {
    Region { shape, natural, center: Vec2::ZERO }
}
