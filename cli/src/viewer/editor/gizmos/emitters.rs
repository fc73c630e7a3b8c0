//! An emitter's marker: its shape, and the direction in which its particles leave.

use std::f32::consts::{PI, TAU};
use std::rc::Rc;

use egui::Color32;
use emberlane::effect::{Direction, Emitter, Expr, Shape, Span};
use emberlane_document::{Path, Row, Value};
use glam::{Affine3A, Vec3};

use super::marker::{Handle, Marker, Place, Turn};
use super::{reader::Reader, shift::round, wires};

const COLOR: Color32 = Color32::from_rgb(110, 205, 255);
/// The length of the direction's arrow, in heights of the picture.
const ARROW: f32 = 0.22;
/// The most points of a list that get a handle, and the most triangles that are drawn.
const MOST_POINTS: usize = 64;
const MOST_TRIANGLES: usize = 400;

impl Reader<'_> {
    pub fn emitter(&self, row: &Row, emitter: &Emitter, is_open: bool) -> Marker {
        let path = &row.path;
        let mut marker = Marker::new(path.clone(), path.clone(), &row.label, COLOR, self.frame(emitter.node));
        let position = |point| self.value_at(&emitter.position, point);
        marker.origin = position(Vec3::ZERO).unwrap_or_default();
        (marker.is_open, marker.place) = (is_open, Some(Place::Sum(path.key("position"))));
        if is_open {
            // `position` may stretch or turn the shape as well as move it.
            let [x, y, z] =
                Vec3::AXES.map(|axis| position(axis).map_or(axis, |it| it - marker.origin).into());
            let map = Affine3A::from_cols(x, y, z, marker.origin.into());
            let mut outline = Outline { reader: self, marker: &mut marker, key: path.key("shape"), map };
            outline.shape(&emitter.shape);
            marker.wires.iter_mut().flatten().for_each(|point| *point = map.transform_point3(*point));
            if emitter.speed.as_constant() != Some(0.0) {
                self.direction(&mut marker, &emitter.direction, path.key("direction"));
            }
        }
        marker
    }

    fn direction(&self, marker: &mut Marker, direction: &Direction, key: Path) {
        let (written, axis_key, angle) = match direction {
            Direction::Along(axis) => (axis, key.key("along"), None),
            Direction::Cone { axis, angle, .. } => (axis, key.join("cone.axis"), Some(angle)),
            _ => return,
        };
        let Some(axis) = self.value(written).map(wires::unit) else { return };
        let (from, length) = (marker.origin, ARROW * self.height);
        let aside = self.aside(marker.frame, axis);
        marker.wires.extend(wires::arrow(from, from + axis * length, aside));
        if written.as_vector().is_some() {
            marker.turn.get_or_insert(Turn::Axis(axis_key.clone(), axis));
            let write =
                move |to: Vec3, _| (axis_key.clone(), wires::unit(to - from).map(|it| round(it, 2)).into());
            let at = from + axis * length;
            marker.handles.push(Handle { name: "direction".into(), at, line: None, write: Rc::new(write) });
        }
        let Some((angle, tilt)) = angle.and_then(|angle| Some((angle, self.value(angle)?.x.clamp(0.0, PI))))
        else {
            return;
        };
        let (sin, cos) = tilt.sin_cos();
        let (middle, radius) = (from + axis * (0.8 * length * cos), 0.8 * length * sin);
        marker.wires.push(wires::circle(middle, axis, radius));
        marker.wires.push(vec![middle + aside * radius, from, middle - aside * radius]);
        if angle.as_constant().is_some() {
            let write = move |to: Vec3, _| {
                let degrees = (to - from).dot(aside).abs().atan2((to - from).dot(axis)).to_degrees();
                (key.join("cone.angle"), Value::degrees(degrees.round()))
            };
            let at = middle + aside * radius;
            marker.handles.push(Handle { name: "cone angle".into(), at, line: None, write: Rc::new(write) });
        }
    }
}

/// Adds a shape's wires, in the shape's own coordinates, and a handle for each of its sizes that is a constant.
struct Outline<'a> {
    reader: &'a Reader<'a>,
    marker: &'a mut Marker,
    /// The shape's key, and then that of its kind.
    key: Path,
    /// From the shape to the emitter's frame.
    map: Affine3A,
}

impl Outline<'_> {
    fn shape(&mut self, shape: &Shape) {
        let wires = match shape {
            Shape::Sphere { radius } => {
                let aside = self.kind("sphere").aside(Vec3::ZERO);
                let radii = self.span("radius", radius, Vec3::ZERO, aside);
                radii.into_iter().flat_map(|radius| wires::sphere(Vec3::ZERO, radius)).collect()
            }
            Shape::Hemisphere { axis, radius } => {
                let axis = self.kind("hemisphere").axis(axis);
                let radii = self.span("radius", radius, Vec3::ZERO, self.aside(axis));
                radii.into_iter().flat_map(|radius| wires::dome(axis, radius)).collect()
            }
            Shape::Cylinder { axis, radius, length } => {
                let axis = self.kind("cylinder").axis(axis);
                let radii = self.span("radius", radius, Vec3::ZERO, self.aside(axis));
                // On the rim, where it can be grabbed even when the cylinder is a disc.
                let rim = -self.aside(axis) * radii[0];
                let half = self.number("length", length, rim, -axis / 2.0) / 2.0;
                radii.into_iter().flat_map(|radius| wires::cylinder(Vec3::ZERO, axis, radius, half)).collect()
            }
            Shape::Cone { axis, radius, length } => {
                let axis = self.kind("cone").axis(axis);
                let base = axis * self.number("length", length, Vec3::ZERO, axis);
                wires::cone(base, axis, self.number("radius", radius, base, self.aside(axis)))
            }
            Shape::Torus { axis, radius, thickness } => {
                let axis = self.kind("torus").axis(axis);
                let radius = self.number("radius", radius, Vec3::ZERO, self.aside(axis));
                let tube = self.span("thickness", thickness, -self.aside(axis) * radius, -self.aside(axis));
                wires::torus(axis, radius, tube[0])
            }
            Shape::Arc { axis, radius, angle, .. } => {
                let axis = self.kind("arc").axis(axis);
                let start = Vec3::X.reject_from_normalized(axis).normalize_or(Vec3::Y);
                let [from, to] = [(&angle.min, 0.0), (&angle.max, TAU)]
                    .map(|(end, usual)| self.reader.value(end).map_or(usual, |it| it.x));
                let (sin, cos) = from.midpoint(to).sin_cos();
                let radii = self.span("radius", radius, Vec3::ZERO, start * cos + axis.cross(start) * sin);
                let inner = radii.get(1).copied().unwrap_or(0.0);
                let arc =
                    |radius| wires::arc(Vec3::ZERO, [start * radius, axis.cross(start) * radius], from..to);
                let mut wire = Vec::from_iter(arc(radii[0]).into_iter().chain(arc(inner).into_iter().rev()));
                wire.push(wire[0]);
                vec![wire]
            }
            Shape::Box { half_extents } => self.kind("box").cuboid("half_extents", half_extents),
            Shape::BoxFaces { inner, outer } => {
                [self.kind("box_faces").cuboid("inner", inner), self.cuboid("outer", outer)].concat()
            }
            Shape::Line { start, end } => {
                vec![vec![self.kind("line").point("start", start), self.point("end", end)]]
            }
            Shape::Polyline(points) => {
                self.kind("polyline").points(points);
                vec![points.clone()]
            }
            Shape::Points { points, .. } => {
                self.kind("points").kind("points").points(points);
                Vec::new()
            }
            Shape::Triangles(triangles) => triangle_wires(triangles.iter().copied()),
            Shape::Mesh(mesh) => {
                let mesh = &self.reader.effect.meshes[*mesh];
                triangle_wires(mesh.triangles.iter().map(|it| it.map(|at| mesh.positions[at as usize])))
            }
            _ => Vec::new(),
        };
        self.marker.wires = wires;
    }

    fn kind(&mut self, kind: &str) -> &mut Self {
        self.key = self.key.key(kind);
        self
    }

    fn aside(&self, axis: Vec3) -> Vec3 {
        self.reader.aside(self.marker.frame, axis)
    }

    fn line(&self, from: Vec3, along: Vec3) -> (Vec3, Vec3) {
        (self.map.transform_point3(from), self.map.transform_vector3(along))
    }

    fn axis(&mut self, axis: &Expr<Vec3>) -> Vec3 {
        let unit = wires::unit(self.reader.value(axis).unwrap_or_default());
        self.marker.turn = axis.as_vector().map(|_| Turn::Axis(self.key.key("axis"), unit));
        unit
    }

    fn number(&mut self, name: &str, number: &Expr, from: Vec3, along: Vec3) -> f32 {
        let handle = |value| Handle::length(name, self.key.key(name), self.line(from, along), value);
        self.marker.handles.extend(number.as_constant().map(handle));
        self.reader.value(number).unwrap_or_default().x
    }

    /// Gives the outer radius, and then the inner one unless that is 0.
    fn span(&mut self, name: &str, span: &Span, from: Vec3, along: Vec3) -> Vec<f32> {
        let [min, max] = [&span.min, &span.max].map(|end| self.reader.value(end).unwrap_or_default().x);
        let (key, line) = (self.key.key(name), self.line(from, along));
        if span.min.as_constant().is_some() && min > 0.0 && min != max {
            let key = key.key("min");
            let write = move |value: f32| (key.clone(), value.min(0.99 * max).into());
            self.marker.handles.push(Handle::sliding(&format!("inner {name}"), line, min, write));
        }
        if span.max.as_constant().is_some() {
            // A surface stays a surface, and a volume a volume.
            let (key, least) = match span.min == span.max && max > 0.0 {
                true => (key, f32::MIN_POSITIVE.max(1e-3 * max)),
                false => (key.key("max"), 1.01 * min),
            };
            let write = move |value: f32| (key.clone(), value.max(least).into());
            self.marker.handles.push(Handle::sliding(name, line, max, write));
        }
        if min > 0.0 { vec![max, min] } else { vec![max] }
    }

    fn cuboid(&mut self, name: &str, half: &Expr<Vec3>) -> Vec<wires::Wire> {
        let handles = half.as_vector().map(|half| Handle::extents(name, &self.key.key(name), self.map, half));
        let axes = if self.reader.effect.axes.flat { 2 } else { 3 };
        self.marker.handles.extend(handles.into_iter().flatten().take(axes));
        wires::cuboid(Vec3::ZERO, self.reader.value(half).unwrap_or_default())
    }

    fn point(&mut self, name: &str, point: &Expr<Vec3>) -> Vec3 {
        let handle = |value| Handle::point(name, self.key.key(name), self.map, value);
        self.marker.handles.extend(point.as_vector().map(handle));
        self.reader.value(point).unwrap_or_default()
    }

    fn points(&mut self, points: &[Vec3]) {
        let handle = |(index, &point)| {
            Handle::point(&format!("point {}", index + 1), self.key.index(index), self.map, point)
        };
        self.marker.handles.extend(points.iter().enumerate().take(MOST_POINTS).map(handle));
    }
}

/// An even sample of the triangles.
fn triangle_wires(triangles: impl ExactSizeIterator<Item = [Vec3; 3]>) -> Vec<wires::Wire> {
    let stride = triangles.len().div_ceil(MOST_TRIANGLES).max(1);
    triangles.step_by(stride).map(|[a, b, c]| vec![a, b, c, a]).collect()
}
