//! One thing in the scene that has a gizmo, and the keys that dragging it writes.

use std::rc::Rc;

use egui::Color32;
use emberlane::effect::Function;
use emberlane_document::{Path, Value};
use glam::{Affine3A, Quat, Vec3};

use super::{shift::round, wires::Wire};
use crate::console::plain;

/// A shape, a force, a collider or a node. Its points are in its `frame`, as its keys are written.
#[derive(Clone)]
pub struct Marker {
    /// What a click on it selects.
    pub row: Path,
    /// Tells it from all others.
    pub key: Path,
    pub name: String,
    pub color: Color32,
    /// From its coordinates to the world's. It scales all axes alike, and may mirror.
    pub frame: Affine3A,
    pub origin: Vec3,
    /// Whether it belongs to the selection, and so shows its handles.
    pub is_open: bool,
    /// Whether its name is shown even without the pointer on it.
    pub is_labelled: bool,
    pub wires: Vec<Wire>,
    pub handles: Vec<Handle>,
    pub place: Option<Place>,
    pub turn: Option<Turn>,
}

/// What moving a marker changes.
#[derive(Clone)]
pub enum Place {
    /// A constant, which is the marker's origin.
    Vector(Path),
    /// An expression, to which the move is added.
    Sum(Path),
    /// The first argument of a call within an expression. `nth` counts the calls of that function from 0.
    Center { key: Path, function: Function, nth: usize },
    /// The model that stands in the scene.
    Model,
}

/// What turning a marker changes, and its value now.
#[derive(Clone)]
pub enum Turn {
    Axis(Path, Vec3),
    Rotation(Path, Quat),
    Model,
}

/// From the point that a handle is dragged to, and the decimals that are worth writing, to a key and its value.
type Write = dyn Fn(Vec3, usize) -> (Path, Value);

/// A point that is dragged by itself.
#[derive(Clone)]
pub struct Handle {
    pub name: String,
    pub at: Vec3,
    /// The direction that it slides in. With `None` it moves across the view.
    pub line: Option<Vec3>,
    pub write: Rc<Write>,
}

impl Marker {
    pub fn new(row: Path, key: Path, name: &str, color: Color32, frame: Affine3A) -> Self {
        let (origin, is_open, is_labelled, wires, handles, place, turn) = Default::default();
        Self {
            row,
            key,
            name: plain(name),
            color,
            frame,
            origin,
            is_open,
            is_labelled,
            wires,
            handles,
            place,
            turn,
        }
    }
}

impl Place {
    /// The key whose text is rewritten, if there is one.
    pub fn expression(&self) -> Option<&Path> {
        match self {
            Self::Sum(key) | Self::Center { key, .. } => Some(key),
            Self::Vector(_) | Self::Model => None,
        }
    }
}

impl Handle {
    /// A handle at `from + along × value`, which slides on that line. `write` gets the new value, which is at least 0.
    pub fn sliding(
        name: &str,
        (from, along): (Vec3, Vec3),
        value: f32,
        write: impl Fn(f32) -> (Path, Value) + 'static,
    ) -> Self {
        let write = move |to: Vec3, decimals| {
            write(round(((to - from).dot(along) / along.length_squared().max(1e-20)).max(0.0), decimals))
        };
        Self { name: name.into(), at: from + along * value, line: Some(along), write: Rc::new(write) }
    }

    /// A sliding handle for the number at `key`.
    pub fn length(name: &str, key: Path, line: (Vec3, Vec3), value: f32) -> Self {
        Self::sliding(name, line, value, move |value| (key.clone(), value.into()))
    }

    /// A handle on three faces of a box, for the half-extents at `key`. `map` takes the box to the marker's frame.
    pub fn extents(name: &str, key: &Path, map: Affine3A, half: Vec3) -> [Self; 3] {
        [0, 1, 2].map(|axis| {
            // The transform gizmo's arrows have the other three.
            let (key, line) =
                (key.clone(), (map.translation.into(), map.transform_vector3(-Vec3::AXES[axis])));
            Self::sliding(&format!("{name} {}", ["x", "y", "z"][axis]), line, half[axis], move |value| {
                let mut half = half;
                half[axis] = value;
                (key.clone(), half.into())
            })
        })
    }

    /// A handle for the vector at `key`, which `map` takes to the marker's frame.
    pub fn point(name: &str, key: Path, map: Affine3A, value: Vec3) -> Self {
        let write = move |to, decimals| {
            let moved = map.inverse().transform_point3(to) - value;
            let moved = if moved.is_finite() { moved.map(|it| round(it, decimals)) } else { Vec3::ZERO };
            (key.clone(), (value + moved).into())
        };
        Self { name: name.into(), at: map.transform_point3(value), line: None, write: Rc::new(write) }
    }
}
