//! The parts of a scene or a prefab that bear on particles. The rest is kept as it was read.

use emberlane_common::json::{self, Json, Member, Object};

use super::{Field, Guid, Settings, Vector};
use crate::serial::{inline_settings, object};

object! {
    /// A scene or a prefab.
    partial Scene [] {
        /// What all entities share.
        "environment" environment: Environment = Environment::default(),
        /// The entities, in the file's order.
        "entities" entities: Vec<Entity> = Vec::new(),
    }
}

object! {
    /// What all of a scene's entities share.
    partial Environment [] {
        /// The acceleration of gravity, in pixels a second squared.
        "gravity" gravity: Vector = Vector::new(0.0, 980.0),
    }
}

object! {
    /// A thing in a scene.
    partial Entity ["id", "name"] {
        /// The id by which the entity's children name it.
        "id" id: Option<String> = None,
        /// A label for tools.
        "name" name: Option<String> = None,
        /// The `id` of the entity's parent.
        "parent" parent: Option<String> = None,
        /// Whether the entity's emitters play.
        "active" active: bool = true,
        /// The prefab that the entity is a copy of.
        "prefab" prefab: Option<PrefabInstance> = None,
        /// The entity's components. In a copy of a prefab, these replace the root's of the same type.
        "components" components: Vec<Component> = Vec::new(),
    }
}

object! {
    /// A copy of a prefab, and how it differs.
    partial PrefabInstance [] {
        /// The prefab.
        "asset" asset: Option<Guid> = None,
        /// The values that differ, in the order in which they are set.
        "overrides" overrides: Vec<Override> = Vec::new(),
        /// The components that the copy lacks: each `{entity, component}`, or a type of the root's.
        "removedComponents" removed_components: Vec<Json> = Vec::new(),
    }
}

object! {
    /// One value in a copy of a prefab.
    partial Override ["entity", "component", "path"] {
        /// The `id` of an entity in the prefab. `None` is its root.
        "entity" entity: Option<String> = None,
        /// The `type` of the component that is changed.
        "component" component: Option<String> = None,
        /// Keys and indices within the component's `data`, joined by dots.
        "path" path: Option<String> = None,
        /// The new value at `path`.
        "value" value: Json = json::Value::Null.into(),
    }
}

/// A part of an entity.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Component {
    /// The component's `type` and `data`.
    pub data: Field<ComponentData>,
    /// The members whose keys are not read. For an unknown type, those are all of them.
    pub unknown: Vec<Member>,
}

/// What a [`Component`] is.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ComponentData {
    /// The entity's place.
    Transform(Box<Transform>),
    /// A source of particles.
    ParticleEmitter(Box<ParticleEmitter>),
    /// Any other type.
    Other,
}

object! {
    /// An entity's place.
    partial Transform [] {
        /// The offset from the entity's parent.
        "position" position: Vector = Vector::new(0.0, 0.0),
        /// The angle that is added to the parent's.
        "rotation" rotation: f32 = 0.0,
        /// Multiplies the parent's scale.
        "scale" scale: Vector = Vector::new(1.0, 1.0),
    }
}

json::object! {
    /// A component that plays a preset, or settings of its own.
    #[derive(Default)]
    ParticleEmitter {
        /// The preset that the emitter plays.
        "preset" preset: Field<Option<Guid>> = Object::or_else(|| None),
        /// What the emitter plays if it has no preset, or that file is missing. `None` means the defaults.
        "settings" settings: Field<Option<Settings>> = inline_settings(),
    } omit_null ["preset", "settings"]
}
