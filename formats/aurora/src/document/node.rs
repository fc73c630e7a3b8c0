//! The nodes of a model's geometry.

use emberlane_common::Span;

use super::{Controller, Emitter, Field, Mesh, Owner, Tracks, Value};

/// A frame in the model's tree, and what it carries. Scale applies first, then rotation, then position.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Node {
    /// The node's name, which other nodes may share.
    pub name: Field<String>,
    /// Index into [`Document::nodes`](super::Document::nodes). It may be that of a later node, but
    /// there are no cycles. Several nodes may have no parent.
    pub parent: Option<usize>,
    /// The node's type, with the fields of that type.
    pub kind: NodeKind,
    /// The rest values that the file states, each with exactly one key.
    pub tracks: Tracks,
    /// The fields that are kept as text, in order of name.
    pub properties: Vec<Property>,
}

impl Node {
    /// Where to report something about the node.
    pub fn span(&self) -> Span {
        self.name.span
    }

    /// The rest value of `controller`, or else its [default](Controller::default_value).
    pub fn rest(&self, controller: Controller) -> Value {
        self.tracks.get(controller).map_or(controller.default_value(), |track| track.first_value())
    }

    /// Its fixed fields, if it is an emitter.
    pub fn emitter(&self) -> Option<&Emitter> {
        if let NodeKind::Emitter(emitter) = &self.kind { Some(emitter) } else { None }
    }

    /// Its triangles, if it is a mesh.
    pub fn mesh(&self) -> Option<&Mesh> {
        if let NodeKind::Mesh(mesh) = &self.kind { Some(mesh) } else { None }
    }
}

/// What a node carries.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum NodeKind {
    /// A bare transform.
    Dummy,
    /// A source of particles.
    Emitter(Box<Emitter>),
    /// A place for another model, and the target of a parent emitter.
    Reference(Reference),
    /// A light. Its values are in the node's tracks and properties.
    Light,
    /// Triangles.
    Mesh(Box<Mesh>),
    /// Some other type, by its name.
    Other(String),
}

impl NodeKind {
    /// Whether `controller` means something on this kind of node. A geometry node has no other
    /// tracks, but an animation may hold any.
    pub fn has(&self, controller: Controller) -> bool {
        controller.owner() == Owner::Any || controller.owner() == self.owner()
    }

    pub(crate) fn owner(&self) -> Owner {
        match self {
            Self::Emitter(_) => Owner::Emitter,
            Self::Mesh(_) => Owner::Mesh,
            Self::Light => Owner::Light,
            Self::Dummy | Self::Reference(_) | Self::Other(_) => Owner::Any,
        }
    }
}

/// The fields of a reference node.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Reference {
    /// The model that stands here. `fx_ref` is only a marker, and is not to be loaded.
    pub model: Option<Field<String>>,
    /// Whether the host may move it onto a target.
    pub reattachable: bool,
}

/// A field of an ASCII model that is kept as text: a light's flares, a mesh's shininess, what an
/// editor left behind.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Property {
    /// The field's keyword, with any `key` suffix.
    pub name: Field<String>,
    /// The rest of the keyword's line as written, with one space between words.
    pub value: String,
    /// The rows of the field's list as written, with one space between words.
    pub rows: Vec<String>,
}
