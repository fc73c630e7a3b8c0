//! A model as typed data, the same for both encodings.
//!
//! Units are metres, seconds and radians unless a field says otherwise; axes are right-handed with Z
//! up. Numbers are finite and as written: none is clamped. Names are in lower case, since the format
//! ignores case, and `NULL` is `None`. Spans point into [`Document::file`], and equality ignores them.

mod animation;
mod binder;
mod controller;
mod emitter;
mod mesh;
mod node;
mod track;

use std::sync::Arc;

use emberlane_common::{Origin, SourceFile, Span};

pub use animation::{AnimatedNode, Animation, Event};
pub use binder::Binder;
pub use controller::{Controller, Owner};
pub use emberlane_common::Field;
pub(crate) use emitter::Mode;
pub use emitter::{Blend, Emitter, PointToPoint, Render, Spawn, Update};
pub use mesh::{Face, Mesh, MeshKind};
pub use node::{Node, NodeKind, Property, Reference};
pub use track::{Interpolation, Key, Track, Tracks, Value};

/// One model file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Document {
    /// The model's own name, which need not be the file's.
    pub name: Field<String>,
    /// The model that lends the animations that this one lacks.
    pub supermodel: Option<Field<String>>,
    /// What the game uses the model for.
    pub classification: Classification,
    /// Multiplies position keys that are borrowed from a supermodel. Default: 1.
    pub animation_scale: Field<f32>,
    /// The geometry in file order, which for a binary model is depth first. There is at least one.
    pub nodes: Vec<Node>,
    /// The model's own animations, in file order.
    pub animations: Vec<Animation>,
    origin: Origin,
}

impl Document {
    pub(crate) fn new(name: Field<String>, file: &Arc<SourceFile>) -> Self {
        Self {
            animation_scale: Field::bare(1.0, name.span),
            name,
            supermodel: None,
            classification: Classification::Other,
            nodes: Vec::new(),
            animations: Vec::new(),
            origin: Origin(file.clone()),
        }
    }

    /// The file that the spans point into: its decoded text, or the bytes of a binary model.
    pub fn file(&self) -> &Arc<SourceFile> {
        &self.origin.0
    }

    /// Where to report something about the model as a whole.
    pub fn span(&self) -> Span {
        self.name.span
    }

    /// The index of every node, each after its parent's and otherwise in file order.
    pub fn parents_first(&self) -> Vec<usize> {
        let mut order = Vec::with_capacity(self.nodes.len());
        let mut is_listed = vec![false; self.nodes.len()];
        for start in 0..self.nodes.len() {
            let first_new = order.len();
            let mut next = Some(start);
            while let Some(index) = next.filter(|&index| !is_listed[index]) {
                is_listed[index] = true;
                order.push(index);
                next = self.nodes[index].parent;
            }
            order[first_new..].reverse();
        }
        order
    }
}

/// What the game uses a model for. It does not change how the model plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Classification {
    /// A visual effect.
    Effect,
    /// A piece of terrain.
    Tile,
    /// A creature, an item or a placeable.
    Character,
    /// A door.
    Door,
    /// Anything else, or not stated.
    Other,
}
