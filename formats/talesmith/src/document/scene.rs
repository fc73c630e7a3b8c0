//! The parts of a scene or a prefab that bear on particles. The rest is kept as it was read.

use emberlane_common::json::{Json, Member};

use super::{Field, Guid, Settings, Vector};
use crate::serial::object;

object! {
    /// A scene or a prefab.
    partial Scene [] {
        /// What all entities share.
        "environment" environment: Environment = Environment::default(),
        /// In the file's order.
        "entities" entities: Vec<Entity> = Vec::new(),
    }
}

object! {
    /// What all of a scene's entities share.
    partial Environment [] {
        /// Pixels a second squared.
        "gravity" gravity: Vector = Vector::new(0.0, 980.0),
    }
}

object! {
    /// A thing in a scene.
    partial Entity ["id", "name"] {
        /// What its children call it.
        "id" id: Option<String> = None,
        /// A label for tools.
        "name" name: Option<String> = None,
        /// The `id` of the entity that it hangs from.
        "parent" parent: Option<String> = None,
        /// Whether its emitters play.
        "active" active: bool = true,
        /// The prefab that it is an instance of. It is not followed.
        "prefab" prefab: Option<Json> = None,
        /// What it is made of.
        "components" components: Vec<Component> = Vec::new(),
    }
}

/// A part of an entity.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Component {
    /// Its `type` and `data`.
    pub data: Field<ComponentData>,
    /// The keys that we do not read. For another type, those are all of them.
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
    partial Transform ["rotation", "scale"] {
        /// From its parent.
        "position" position: Vector = Vector::new(0.0, 0.0),
        /// Kept, but not applied.
        "rotation" rotation: Option<Json> = None,
        /// Kept, but not applied.
        "scale" scale: Option<Json> = None,
    }
}

/// A component that plays a preset, or settings of its own.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ParticleEmitter {
    /// The preset.
    pub preset: Field<Option<Guid>>,
    /// What it plays without one. `None` means the defaults.
    pub settings: Field<Option<Settings>>,
    /// The keys that we do not read.
    pub unknown: Vec<Member>,
}
