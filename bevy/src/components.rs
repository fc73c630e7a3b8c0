//! What a game puts on its entities, and the events that it gets back.

use std::borrow::Cow;

use bevy::prelude::*;
use emberlane::effect::ColorSpace;
use emberlane::{Controls, EventKind};

use crate::EffectAsset;

/// Plays an effect, from the step in which its asset is there. It follows the entity's `Transform`, `Visibility` and
/// `RenderLayers`.
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(Component, Clone, Default)]
#[require(Transform, Visibility)]
#[non_exhaustive]
pub struct ParticleEffect {
    /// What it plays. Another asset starts a new instance.
    pub effect: Handle<EffectAsset>,
    /// The seed that it starts with: equal ones give equal particles. With `None` the effect or the world picks it.
    pub seed: Option<u64>,
    /// Factors on the rate, the size, the colour and time, the pause, and the level of detail.
    #[reflect(ignore)]
    pub controls: Controls,
    /// Whether the entity is despawned when the effect has finished. Set from the start, it ends a loop after one pass.
    pub plays_once: bool,
    /// Whether the particles live out their lives when the entity, this component or its `effect` is gone.
    pub lingers: bool,
}

impl ParticleEffect {
    /// Plays `effect` as it was authored, for as long as the entity lasts.
    pub fn new(effect: Handle<EffectAsset>) -> Self {
        Self { effect, ..default() }
    }

    /// This with a [`seed`](Self::seed).
    #[must_use]
    pub fn seeded(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// This, despawning its entity when it has finished, as suits an explosion.
    #[must_use]
    pub fn once(self) -> Self {
        Self { plays_once: true, ..self }
    }

    /// This, with particles that outlive their entity, as suits a missile's trail.
    #[must_use]
    pub fn lingering(self) -> Self {
        Self { lingers: true, ..self }
    }
}

/// Values for the parameters of the entity's effect, by name. One that is taken away goes back to its initial value.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Clone, Default)]
pub struct ParticleParameters(pub(crate) Vec<(Cow<'static, str>, ParameterValue)>);

impl ParticleParameters {
    /// These with one more value.
    #[must_use]
    pub fn with(mut self, name: impl Into<Cow<'static, str>>, value: impl Into<ParameterValue>) -> Self {
        self.set(name, value);
        self
    }

    /// Sets a number, a `Vec3` or a `Color`, from the next step on.
    pub fn set(&mut self, name: impl Into<Cow<'static, str>>, value: impl Into<ParameterValue>) {
        let (name, value) = (name.into(), value.into());
        match self.0.iter_mut().find(|(known, _)| *known == name) {
            Some((_, known)) => *known = value,
            None => self.0.push((name, value)),
        }
    }

    /// The value that has been set under this name.
    pub fn get(&self, name: &str) -> Option<ParameterValue> {
        self.0.iter().find(|(known, _)| known == name).map(|&(_, value)| value)
    }
}

/// The value of one of an effect's parameters.
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
pub enum ParameterValue {
    /// A number.
    Number(f32),
    /// A vector, in the axes and units that the effect was written in.
    Vector(Vec3),
    /// A colour, which is converted to the effect's colour space.
    Color(Color),
}

impl ParameterValue {
    /// Its numbers, and how many of them count.
    pub(crate) fn parts(self, space: ColorSpace) -> ([f32; 4], usize) {
        match self {
            Self::Number(number) => ([number; 4], 1),
            Self::Vector(vector) => (vector.extend(0.0).to_array(), 3),
            Self::Color(color) if space == ColorSpace::Srgb => (color.to_srgba().to_f32_array(), 4),
            Self::Color(color) => (color.to_linear().to_f32_array(), 4),
        }
    }
}

impl From<f32> for ParameterValue {
    fn from(number: f32) -> Self {
        Self::Number(number)
    }
}

impl From<Vec3> for ParameterValue {
    fn from(vector: Vec3) -> Self {
        Self::Vector(vector)
    }
}

impl From<Color> for ParameterValue {
    fn from(color: Color) -> Self {
        Self::Color(color)
    }
}

/// Something that happened in a step. It is both a message, for a `MessageReader`, and an event for observers.
#[derive(Message, EntityEvent, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ParticleEvent {
    /// The entity that plays the effect. It may be gone, if the effect lingers or has played once.
    pub entity: Entity,
    /// It is the same when a step is run again after a rollback. Keep the recent ones, so as not to play a sound twice.
    pub id: u64,
    /// The world position of the particle or the blast, or else of the entity.
    pub position: Vec3,
    /// What happened.
    pub kind: EventKind,
    /// The signal's name, if the kind is a signal.
    pub signal: Option<String>,
}
