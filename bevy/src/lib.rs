//! Plays and draws emberlane's particle effects in Bevy.
//!
//! Add the [`EmberlanePlugin`], load an [`EffectAsset`] of any format, and put it on an entity in a [`ParticleEffect`].
//! [`ParticleParameters`] steer it, and it answers with [`ParticleEvent`]s. The [`ParticleWorld`] has the rest of the
//! kernel's calls, and checkpoints for rollback. The repository's `docs/bevy.md` is the guide.

mod asset;
mod components;
mod files;
mod render;
mod step;
mod world;

use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;

pub use asset::{EffectAsset, EffectSettings};
pub use components::{ParameterValue, ParticleEffect, ParticleEvent, ParticleParameters};
pub use render::ParticleDrawStats;
pub use world::{ParticleCheckpoint, ParticleWorld, to_affine};
pub use {emberlane, emberlane_formats};

/// Compiles the guide's examples.
#[cfg(doctest)]
#[doc = include_str!("../../docs/bevy.md")]
struct Guide;

/// Loads, steps and draws particle effects. Add it after `DefaultPlugins`.
///
/// By default it steps once a frame, in `PostUpdate`. In an app that does not render, it only loads and steps.
#[derive(Clone, Debug)]
pub struct EmberlanePlugin {
    /// The schedule in which the particles take a step, as long as that schedule's `Time` says.
    pub schedule: InternedScheduleLabel,
    /// Whether effects are told where the first active camera is, for levels of detail and for weather that follows it.
    pub follows_camera: bool,
}

impl Default for EmberlanePlugin {
    fn default() -> Self {
        Self { schedule: PostUpdate.intern(), follows_camera: true }
    }
}

impl EmberlanePlugin {
    /// Steps after each fixed update, and draws the particles moved on to the moment of the frame.
    pub fn fixed() -> Self {
        Self { schedule: FixedPostUpdate.intern(), ..default() }
    }

    /// Steps in the schedule that a rollback runs again. The camera is no input, since each peer has its own.
    pub fn rollback(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), follows_camera: false }
    }
}

/// The systems that read the components, step the [`ParticleWorld`] and send its [events](ParticleEvent).
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ParticleStep;

impl Plugin for EmberlanePlugin {
    fn build(&self, app: &mut App) {
        let fixed = [FixedPreUpdate.intern(), FixedUpdate.intern(), FixedPostUpdate.intern()];
        let systems = (step::follow_entities, step::step, step::send_events).chain();
        app.init_asset::<EffectAsset>()
            .init_asset_loader::<asset::EffectLoader>()
            .init_resource::<ParticleWorld>()
            .insert_resource(step::Stepping { is_fixed: fixed.contains(&self.schedule) })
            .add_message::<ParticleEvent>()
            .configure_sets(self.schedule, ParticleStep.after(TransformSystems::Propagate))
            .add_systems(self.schedule, systems.in_set(ParticleStep));
        if self.follows_camera {
            let follow = step::follow_camera.before(step::follow_entities);
            app.add_systems(self.schedule, follow.in_set(ParticleStep));
        }
        render::build(app);
    }
}
