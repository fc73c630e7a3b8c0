//! Draws with `emberlane-wgpu`, inside Bevy's transparent passes.
//!
//! | Stage | Work |
//! |---|---|
//! | `extract` | Copies the items that any camera may see, so that the next step can run while they are drawn |
//! | `queue` | Cuts each view's items into sections between Bevy's transparent things, with a phase item for each |
//! | `prepare` | Uploads the particles once, and batches each section |
//! | `draw` | Draws a section when its turn comes, and copies the scene for soft and refracting materials |

mod draw;
mod extract;
mod prepare;
mod queue;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use bevy::core_pipeline::core_2d::{Transparent2d, main_opaque_pass_2d, main_transparent_pass_2d};
use bevy::core_pipeline::core_3d::{Transparent3d, main_opaque_pass_3d, main_transparent_pass_3d};
use bevy::core_pipeline::oit::resolve::node::oit_resolve;
use bevy::core_pipeline::{Core2d, Core2dSystems, Core3d, Core3dSystems};
use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy::render::render_phase::DrawFunctions;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::texture::CachedTexture;
use bevy::render::{Render, RenderApp, RenderStartup, RenderSystems};
use emberlane::draw::{Camera, Frame, SortKey};
use emberlane_wgpu::{DrawList, Renderer, Stats};

use crate::EffectAsset;

/// What drawing the particles took in the last frame that was rendered.
#[derive(Resource, Clone, Debug, Default)]
pub struct ParticleDrawStats(Arc<Mutex<Stats>>);

impl ParticleDrawStats {
    /// The items, particles, draws and bytes of all cameras together.
    pub fn get(&self) -> Stats {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn set(&self, stats: Stats) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = stats;
    }
}

/// The render world's side of the particles.
#[derive(Resource)]
struct Drawing {
    renderer: Renderer,
    /// The effects that have been given to the renderer, by the ids of their programs, and whether it took them.
    uploaded: HashMap<usize, (EffectAsset, bool)>,
    frame: Frame,
    /// The seconds from the last step to the moment of the picture.
    lead: f32,
    /// The sun and the ambient light, in Bevy's units, unless the scene has no sun.
    light: Option<emberlane_wgpu::Light>,
    /// By the camera's entity in the render world.
    views: EntityHashMap<View>,
}

/// One camera's share.
struct View {
    camera: Camera,
    /// For each of the frame's items, how this camera sees it, if it does.
    seen: Vec<Option<Seen>>,
    /// For each of the frame's items, the section that draws it.
    sections: Vec<Option<u32>>,
    /// The section that starts with the first item that refracts, and the index of its phase item.
    refraction: Option<(u32, usize)>,
    /// Whether any item in view fades where it meets the scene.
    has_soft: bool,
    scene_depth: Option<CachedTexture>,
    scene_color: Option<CachedTexture>,
    list: DrawList,
}

#[derive(Clone, Copy)]
struct Seen {
    /// The entity's position, by which it is sorted among Bevy's things.
    position: Vec3,
    key: SortKey,
    refracts: bool,
}

pub(crate) fn build(app: &mut App) {
    let stats = ParticleDrawStats::default();
    app.insert_resource(stats.clone());
    let Some(render_app) = app.get_sub_app_mut(RenderApp) else { return };
    let has_renderer = resource_exists::<Drawing>;
    let queue = (queue::queue::<Transparent2d>, queue::queue::<Transparent3d>, prepare::allow_depth_copies);
    let around_2d = (
        draw::copy_depth.after(main_opaque_pass_2d).before(main_transparent_pass_2d),
        draw::finish_with_refraction::<Transparent2d>.after(main_transparent_pass_2d),
    );
    let around_3d = (
        draw::copy_depth.after(main_opaque_pass_3d).before(main_transparent_pass_3d),
        draw::finish_with_refraction::<Transparent3d>.after(main_transparent_pass_3d).before(oit_resolve),
    );
    render_app
        .insert_resource(stats)
        .add_systems(RenderStartup, start)
        .add_systems(
            ExtractSchedule,
            (extract::effects, extract::items, extract::light).chain().run_if(has_renderer),
        )
        // Bevy's things must be sorted by then, and not yet batched.
        .add_systems(
            Render,
            queue.after(RenderSystems::PhaseSort).before(RenderSystems::Prepare).run_if(has_renderer),
        )
        .add_systems(Render, prepare::prepare.in_set(RenderSystems::PrepareBindGroups).run_if(has_renderer))
        .add_systems(Core2d, around_2d.in_set(Core2dSystems::MainPass).run_if(has_renderer))
        .add_systems(Core3d, around_3d.in_set(Core3dSystems::MainPass).run_if(has_renderer));
    let world = render_app.world_mut();
    world.get_resource_or_init::<DrawFunctions<Transparent2d>>().write().add(draw::DrawSection);
    world.get_resource_or_init::<DrawFunctions<Transparent3d>>().write().add(draw::DrawSection);
}

/// It runs again when Bevy replaces a device that was lost.
fn start(mut commands: Commands, device: Res<RenderDevice>, queue: Res<RenderQueue>) {
    match Renderer::new(device.wgpu_device(), &queue) {
        Ok(renderer) => {
            let (uploaded, frame, lead, light, views) = default();
            commands.insert_resource(Drawing { renderer, uploaded, frame, lead, light, views });
        }
        Err(error) => {
            error!("particles cannot be drawn on this device: {error}");
            commands.remove_resource::<Drawing>();
        }
    }
}
