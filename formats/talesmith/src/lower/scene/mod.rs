//! A scene's entities, with its prefabs copied in.

mod expand;
mod hierarchy;
mod overrides;
mod prefabs;

use std::borrow::Cow;

use emberlane_common::{Field, Origin, Span};

pub(super) use self::{
    expand::expand,
    hierarchy::{Hierarchy, Placement},
    prefabs::Prefabs,
};
use crate::document::Component;

/// Entities, and the components that bear on particles. Copies of a prefab share those that they leave alone.
#[derive(Default)]
pub(super) struct SceneGraph<'a> {
    pub nodes: Vec<Node<'a>>,
    pub components: Vec<FileComponent<'a>>,
}

/// An entity of the scene, or of a copy of a prefab.
#[derive(Clone)]
pub(super) struct Node<'a> {
    pub name: &'a str,
    pub is_active: bool,
    /// The parent's index among the scene's nodes.
    pub parent: Option<usize>,
    /// Its `parent` as it is written, and the file that has it.
    pub stated_parent: (&'a Field<Option<String>>, &'a Origin),
    /// Indices into the scene's components.
    pub components: Vec<usize>,
    /// If it comes from a prefab, where the outermost file asks for that.
    pub copied_at: Option<Span>,
}

/// A component, and the file that its spans point into.
pub(super) struct FileComponent<'a> {
    pub component: Cow<'a, Component>,
    pub origin: &'a Origin,
}
