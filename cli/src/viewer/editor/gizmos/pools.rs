//! A pool's markers: its forces, and what its particles run into.

use std::rc::Rc;

use egui::Color32;
use emberlane::effect::{Formula, Function, Obstruction, Pool, Solid, Space, Term};
use emberlane_document::Path;
use glam::{Affine3A, Vec3};

use super::marker::{Handle, Marker, Place, Turn};
use super::{reader::Reader, shift::round, wires};

const FORCE_COLOR: Color32 = Color32::from_rgb(225, 150, 255);
const SOLID_COLOR: Color32 = Color32::from_rgb(130, 235, 170);
/// The length of the arrow for an acceleration of one picture's height a second squared, in such heights. An arrow goes
/// by the square root, so that a breeze and the Earth's pull can both be seen and dragged.
const ARROW: f32 = 0.14;
/// Half the side of the square that stands for a plane, in heights of the picture.
const PLANE_REACH: f32 = 0.35;

impl Reader<'_> {
    pub fn pool(&self, index: usize) -> Vec<Marker> {
        let (pool, row) = (&self.effect.pools[index], Path::row("pools", index));
        let (world, frame) = (Affine3A::from_mat3(self.effect.basis()), self.frame_of(pool));
        let upright = |node| Affine3A { translation: self.frame(node).translation, ..world };
        let marker = |key: &str, name: &str, color, frame| Marker {
            is_open: true,
            is_labelled: true,
            ..Marker::new(row.clone(), row.join(key), name, color, frame)
        };

        let mut markers = Vec::new();
        for (index, collider) in pool.colliders.iter().enumerate() {
            let name =
                if pool.colliders.len() > 1 { format!("collider {}", index + 1) } else { "collider".into() };
            let marker = marker(&format!("colliders.{index}.solid"), &name, SOLID_COLOR, frame);
            markers.push(self.solid(marker, &collider.solid));
        }
        for (index, surface) in pool.surfaces.iter().enumerate() {
            if let Obstruction::Plane { node, normal, distance, .. } = surface.obstruction {
                let key = format!("surfaces.{index}.obstruction.plane");
                let (mut marker, normal) =
                    (marker(&key, "surface", SOLID_COLOR, upright(node)), wires::unit(normal));
                marker.origin = -normal * distance;
                marker.wires = wires::plane(marker.origin, normal, PLANE_REACH * self.height);
                marker.turn = Some(Turn::Axis(marker.key.key("normal"), normal));
                markers.push(marker);
            }
        }
        if let Some(sink) = &pool.sink {
            let mut marker = marker("sink", "sink", SOLID_COLOR, self.frame(Some(sink.node)));
            let (key, line) = (marker.key.key("radius"), (Vec3::ZERO, self.aside(marker.frame, Vec3::ZERO)));
            marker.wires = wires::sphere(Vec3::ZERO, self.value(&sink.radius).unwrap_or_default().x);
            marker
                .handles
                .extend(sink.radius.as_constant().map(|it| Handle::length("sink radius", key, line, it)));
            markers.push(Marker { is_labelled: false, ..marker });
        }

        for (function, nth, arguments) in centered_calls(&pool.step.force) {
            let is_placed = arguments[0].0.contains(&Term::Call(Function::Placed));
            let frame = if pool.space == Space::World && !is_placed { world } else { frame };
            let name = function.name();
            let mut marker = marker(&format!("step.force.{name}.{nth}"), name, FORCE_COLOR, frame);
            let Some(center) = self.value(&arguments[0]) else { continue };
            marker.place = Some(Place::Center { key: row.join("step.force"), function, nth });
            let (radius, axis) =
                (0.06 * self.height, self.value(&arguments[1]).filter(|_| function == Function::Vortex));
            marker.wires = axis
                .map_or_else(|| wires::sphere(center, radius / 2.0), |it| wires::swirl(center, it, radius));
            markers.push(Marker { origin: center, ..marker });
        }
        // These act everywhere, so their arrows stand to the side, clear of the emitters.
        let steady = [
            ("gravity", "gravity", &pool.gravity, upright(None)),
            ("step.force", "force", &pool.step.force, frame),
        ];
        for ((key, name, force, frame), away) in steady.into_iter().zip([-0.27, -0.37]) {
            let Some(value) = self.value(force).filter(|&value| value != Vec3::ZERO) else { continue };
            let mut marker = marker(key, name, FORCE_COLOR, frame);
            let up = self.effect.authored_axes().up;
            let lift = if value.dot(up) < 0.0 { 0.3 * self.height } else { 0.0 };
            marker.origin = self.aside(frame, up) * away * self.height + up * lift;
            let (from, unit, key) = (marker.origin, ARROW * self.height.sqrt(), row.join(key));
            let at = from + value * (unit / value.length().sqrt());
            marker.wires = wires::arrow(from, at, self.aside(frame, value));
            if force.as_vector().is_some() {
                let write = move |to: Vec3, decimals: usize| {
                    let root = (to - from) / unit;
                    (key.clone(), (root * root.length()).map(|it| round(it, decimals)).into())
                };
                marker.handles.push(Handle { name: name.into(), at, line: None, write: Rc::new(write) });
            }
            markers.push(marker);
        }
        markers
    }

    /// The frame of a pool's colliders and `placed` points.
    fn frame_of(&self, pool: &Pool) -> Affine3A {
        let world = Affine3A::from_mat3(self.effect.basis());
        match pool.space {
            Space::Local => self.frame(pool.node),
            Space::Following => Affine3A { translation: self.frame(pool.node).translation, ..world },
            _ if self.effect.pinned => world,
            _ => self.frame(None),
        }
    }

    fn solid(&self, mut marker: Marker, solid: &Solid) -> Marker {
        let (key, aside) = (marker.key.clone(), |axis| self.aside(marker.frame, axis));
        let length =
            |name: &str, kind: &str, line, value| Handle::length(name, key.key(kind).key(name), line, value);
        let (place, origin) = match *solid {
            Solid::Plane { point, normal } => {
                marker.wires = wires::plane(point, wires::unit(normal), PLANE_REACH * self.height);
                marker.turn = Some(Turn::Axis(key.join("plane.normal"), wires::unit(normal)));
                ("plane.point", point)
            }
            Solid::Sphere { center, radius } => {
                marker.wires = wires::sphere(center, radius);
                marker.handles.push(length("radius", "sphere", (center, aside(Vec3::ZERO)), radius));
                ("sphere.center", center)
            }
            Solid::Box { center, half_extents } => {
                marker.wires = wires::cuboid(center, half_extents);
                let (key, map) = (key.join("box.half_extents"), Affine3A::from_translation(center));
                let handles = Handle::extents("half_extents", &key, map, half_extents);
                marker.handles.extend(handles.into_iter().take(if self.effect.axes.flat { 2 } else { 3 }));
                ("box.center", center)
            }
            Solid::Cylinder { center, axis, radius, half_height } => {
                let axis = wires::unit(axis);
                marker.wires = wires::cylinder(center, axis, radius, half_height);
                marker.turn = Some(Turn::Axis(key.join("cylinder.axis"), axis));
                marker.handles.push(length("radius", "cylinder", (center, aside(axis)), radius));
                marker.handles.push(length("half_height", "cylinder", (center, -axis), half_height));
                ("cylinder.center", center)
            }
            _ => return marker,
        };
        Marker { origin, place: Some(Place::Vector(key.join(place))), ..marker }
    }
}

/// The calls of `attract` and `vortex`, each with its number among those of its function, and its arguments.
fn centered_calls(formula: &Formula) -> Vec<(Function, usize, Vec<Formula>)> {
    let mut calls: Vec<(Function, usize, _)> = Vec::new();
    formula.fold(|term, arguments: Vec<Formula>| {
        if let &Term::Call(function @ (Function::Attract | Function::Vortex)) = term {
            calls.push((function, calls.iter().filter(|call| call.0 == function).count(), arguments.clone()));
        }
        Formula::new(term.clone(), arguments)
    });
    calls
}
