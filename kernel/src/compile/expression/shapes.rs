//! The shapes that are not lists, as formulas. They take the same draws as those that have a loop of their own.

use core::array::from_fn;
use core::f32::consts::TAU;

use glam::Vec3;

use super::{Scope, Triple};
use crate::base::Channel::{self, ShapeA, ShapeB, ShapeC, ShapeD};
use crate::compile::Val;
use crate::effect::{Shape, Span, Variable};
use crate::ops::Function;
use crate::storage::Column;

impl<'a> Scope<'a> {
    /// A particle's point of a shape, and the normal there. It is `None` for a list.
    pub fn sample(&self, shape: &'a Shape) -> Option<[Triple<'a>; 2]> {
        let (graph, id) = (self.graph, self.graph.column(Column::ID));
        let ([zero, one], axis) = ([0.0, 1.0].map(|it| graph.constant(it)), |it| Triple::constant(graph, it));
        let around = |[x, y, _]: [Triple<'a>; 3]| Triple::around([x, y], graph.chance(id, ShapeB));
        let in_cube = || Triple([ShapeA, ShapeB, ShapeC].map(|channel| graph.random(id, channel, -one, one)));
        Some(match shape {
            Shape::Sphere { radius } => {
                let normal = Triple::any_direction(id, ShapeA, ShapeB);
                [normal * self.radius(radius, 3.0, ShapeC), normal]
            }
            Shape::Hemisphere { axis, radius } => {
                let [x, y, z] = Triple::any_direction(id, ShapeA, ShapeB).0;
                let normal = Triple([x, z, y.then(Function::Abs)]).along(self.vector(axis).frame());
                [normal * self.radius(radius, 3.0, ShapeC), normal]
            }
            Shape::Cylinder { axis, radius, length } => {
                let (frame, end) = (self.vector(axis).frame(), self.number(length) * 0.5);
                [
                    around(frame) * self.radius(radius, 2.0, ShapeA)
                        + frame[2] * graph.random(id, ShapeC, -end, end),
                    around(frame),
                ]
            }
            Shape::Cone { axis, radius, length } => {
                let (frame, radius, length) =
                    (self.vector(axis).frame(), self.number(radius), self.number(length));
                let on_base = around(frame) * (graph.chance(id, ShapeA).then(Function::Sqrt) * radius)
                    + frame[2] * length;
                let normal = (around(frame) * length - frame[2] * radius).normalize_or(around(frame));
                [on_base * graph.chance(id, ShapeC).with(Function::Pow, 1.0 / 3.0), normal]
            }
            Shape::Torus { axis, radius, thickness } => {
                let frame = self.vector(axis).frame();
                let normal = Triple::around([around(frame), frame[2]], graph.chance(id, ShapeC));
                [around(frame) * self.number(radius) + normal * self.radius(thickness, 2.0, ShapeA), normal]
            }
            Shape::Arc { axis: pole, radius, angle, steps } => {
                let (pole, steps) = (self.vector(pole).unit_axis(), self.number(steps).then(Function::Floor));
                let start = (axis(Vec3::X) - pole * pole.0[0]).normalize_or(axis(Vec3::Y));
                let [from, to] = [&angle.min, &angle.max].map(|end| self.number(end) / TAU);
                let step = self.variable(Variable::Index).number().and(Function::Rem, steps) / steps;
                let turns = zero
                    .below(steps)
                    .select(graph.call(Function::Lerp, [from, to, step]), graph.random(id, ShapeB, from, to));
                let normal = Triple::around([start, pole.cross(start)], turns);
                [normal * self.radius(radius, 2.0, ShapeA), normal]
            }
            Shape::Box { half_extents } => {
                let (point, size) = (in_cube(), self.vector(half_extents));
                [point.zip(size, |a, b| a * b), face_of(point, size)]
            }
            Shape::BoxFaces { inner, outer } => {
                // The third coordinate picks the face, and the first two the point on it.
                let [a, b, pick] = in_cube().0;
                let (side, third) = (pick.below(zero).select(-one, one), pick.then(Function::Abs) * 3.0);
                let on_y_or_z =
                    Triple::select(third.below(one + one), Triple([a, side, b]), Triple([a, b, side]));
                let on_cube = Triple::select(third.below(one), Triple([side, a, b]), on_y_or_z);
                let size = self.vector(inner).zip(self.vector(outer), |a, b| {
                    graph.call(Function::Lerp, [a, b, graph.chance(id, ShapeD)])
                });
                [on_cube.zip(size, |a, b| a * b), face_of(on_cube, Triple([one; 3]))]
            }
            Shape::Line { start, end } => {
                let (start, end) = (self.vector(start), self.vector(end));
                [start + (end - start) * graph.chance(id, ShapeA), around((end - start).frame())]
            }
            _ => return None,
        })
    }

    /// A distance between two radii that is uniform by area or by volume, for a `power` of 2 or 3.
    fn radius(&self, Span { min, max }: &'a Span, power: f32, channel: Channel) -> Val<'a> {
        let (graph, [a, b]) = (self.graph, [min, max].map(|end| self.number(end).with(Function::Max, 0.0)));
        let (outer, hollow) = (a.and(Function::Max, b), a.and(Function::Min, b) / a.and(Function::Max, b));
        let least =
            if power == 2.0 { hollow * hollow } else { hollow * hollow * hollow }.then(Function::Saturate);
        let ends = if a.range().min > b.range().max {
            [graph.constant(1.0), least]
        } else {
            [least, graph.constant(1.0)]
        };
        let share = graph.random(graph.column(Column::ID), channel, ends[0], ends[1]);
        outer * if power == 2.0 { share.then(Function::Sqrt) } else { share.with(Function::Pow, 1.0 / 3.0) }
    }

    /// From the origin through a `point`, or from the origin itself any way.
    pub fn outward(&self, point: Triple<'a>) -> Triple<'a> {
        point.normalize_or(Triple::any_direction(
            self.graph.column(Column::ID),
            Channel::Tilt,
            Channel::Azimuth,
        ))
    }
}

/// The normal of the face that a `point` of the cube from −1 to 1 is nearest, once that is stretched by `size`.
fn face_of<'a>(point: Triple<'a>, size: Triple<'a>) -> Triple<'a> {
    let [zero, one] = [0.0, 1.0].map(|it| point.0[0].graph.constant(it));
    let [x, y, z] = point.zip(size, |at, size| (at.then(Function::Abs) - one) * size.then(Function::Abs)).0;
    let (not_x, z_over_y) = (x.below(y.and(Function::Max, z)), y.below(z));
    let faces = [
        not_x.select(zero, one),
        not_x.select(z_over_y.select(zero, one), zero),
        not_x.select(z_over_y, zero),
    ];
    Triple(from_fn(|axis| faces[axis] * point.0[axis].below(zero).select(-one, one)))
}
