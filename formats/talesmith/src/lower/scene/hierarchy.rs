//! Where a scene's entities are.

use std::f64::consts::TAU;

use emberlane::glam::Vec2;
use emberlane_common::{Code, Diagnostics, Field, Quoted};

use super::{FileComponent, Node, SceneGraph};
use crate::{
    document::{ComponentData, Guid, Transform},
    lower::check::Check,
};

/// An entity is its own ancestor.
const PARENT_CYCLE: Code = Code::new("parent-cycle");

/// An entity in the scene's frame.
#[derive(Clone, Copy)]
pub(in crate::lower) struct Placement {
    pub position: Vec2,
    /// Radians, within a turn of 0.
    pub rotation: f64,
    pub scale: Vec2,
    /// Whether the entity and all its ancestors are active.
    pub is_active: bool,
}

#[derive(Clone, Copy)]
enum Place {
    Unknown,
    /// The entity waits for its parent's placement, so meeting it again means a cycle.
    Pending,
    At(Placement),
}

/// Combines transforms up the parents, visiting each entity once.
pub(in crate::lower) struct Hierarchy<'a> {
    graph: &'a SceneGraph<'a>,
    places: Vec<Place>,
}

impl<'a> Hierarchy<'a> {
    pub fn new(graph: &'a SceneGraph<'a>) -> Self {
        Self { graph, places: vec![Place::Unknown; graph.nodes.len()] }
    }

    /// Where an entity is in the scene. `None` comes with an error.
    pub fn placement(&mut self, node: usize, diagnostics: &mut Diagnostics) -> Option<Placement> {
        let mut placement =
            Placement { position: Vec2::ZERO, rotation: 0.0, scale: Vec2::ONE, is_active: true };
        let (mut chain, mut next) = (Vec::new(), Some(node));
        while let Some(index) = next {
            let Node { parent, stated_parent: (field, origin), .. } = self.graph.nodes[index];
            let report = &mut diagnostics.about(&origin.0);
            match self.places[index] {
                Place::Unknown => {
                    self.places[index] = Place::Pending;
                    chain.push(index);
                    next = parent;
                    if parent.is_none()
                        && let Some(id) = parent_id(field)
                    {
                        let id = Quoted(id);
                        report.repaired(
                            field,
                            format_args!("is {id}, which no entity has as its `id`; using none"),
                        );
                    }
                }
                Place::Pending => {
                    report.error(PARENT_CYCLE, field.span, "this entity is its own ancestor");
                    return None;
                }
                Place::At(known) => (placement, next) = (known, None),
            }
        }
        for index in chain.into_iter().rev() {
            let node = &self.graph.nodes[index];
            placement.is_active &= node.is_active;
            let transform = node.components.iter().find_map(|&component| {
                let FileComponent { component, origin } = &self.graph.components[component];
                if let ComponentData::Transform(transform) = &*component.data {
                    Some((transform, origin))
                } else {
                    None
                }
            });
            if let Some((transform, origin)) = transform.filter(|_| placement.is_active) {
                placement = placement.of_child(transform, &mut Check::new(diagnostics.about(&origin.0)));
            }
            self.places[index] = Place::At(placement);
        }
        Some(placement)
    }
}

impl Placement {
    fn of_child(
        self,
        Transform { position, rotation, scale, .. }: &Transform,
        check: &mut Check<'_>,
    ) -> Self {
        let (sin, cos) = libm::sincos(self.rotation);
        let [x, y] = [(position.x, self.scale.x), (position.y, self.scale.y)]
            .map(|(a, b)| f64::from(a) * f64::from(b));
        let moved =
            [f64::from(self.position.x) + x * cos - y * sin, f64::from(self.position.y) + x * sin + y * cos];
        let scaled =
            [(scale.x, self.scale.x), (scale.y, self.scale.y)].map(|(a, b)| f64::from(a) * f64::from(b));
        check.radians(rotation);
        Self {
            position: moved.map(|part| check.report.bounded(position, part)).into(),
            rotation: (self.rotation + f64::from(**rotation)) % TAU,
            scale: scaled.map(|part| check.report.bounded(scale, part)).into(),
            ..self
        }
    }
}

/// The id that a `parent` names, if it names one.
pub(super) fn parent_id(parent: &Field<Option<String>>) -> Option<&str> {
    parent.as_deref().filter(|id| !is_blank(id))
}

/// Whether an id stands for no entity.
pub(super) fn is_blank(id: &str) -> bool {
    id.is_empty() || Guid::parse(id) == Some(Guid(0))
}
