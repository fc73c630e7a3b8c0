//! Describes each camera to the renderer, and has it upload and batch the frame.

use bevy::camera::{CompositingSpace, MainPassResolutionOverride};
use bevy::core_pipeline::core_3d::DEPTH_PREPASS_TEXTURE_SUPPORTED;
use bevy::prelude::*;
use bevy::render::camera::{ExtractedCamera, TemporalJitter};
use bevy::render::render_resource::{Texture, TextureDescriptor, TextureUsages};
use bevy::render::renderer::RenderDevice;
use bevy::render::texture::{CachedTexture, TextureCache};
use bevy::render::view::{ExtractedView, ViewDepthTexture, ViewTarget};
use emberlane::effect::ColorSpace;
use emberlane_wgpu::{Light, Target, Viewpoint};

use super::extract::view_projection;
use super::{Drawing, ParticleDrawStats, View};

/// Soft particles read a copy of the depth, since Bevy's transparent pass may write to it.
pub(super) fn allow_depth_copies(drawing: Res<Drawing>, mut cameras: Query<(Entity, &mut Camera3d)>) {
    for (entity, mut camera) in &mut cameras {
        if DEPTH_PREPASS_TEXTURE_SUPPORTED && drawing.views.get(&entity).is_some_and(|view| view.has_soft) {
            let usages = TextureUsages::from(camera.depth_texture_usages) | TextureUsages::COPY_SRC;
            camera.depth_texture_usages = usages.into();
        }
    }
}

type Camera = (
    &'static ExtractedCamera,
    &'static ExtractedView,
    &'static ViewTarget,
    &'static ViewDepthTexture,
    Option<&'static TemporalJitter>,
    Option<&'static MainPassResolutionOverride>,
    Has<Camera2d>,
);

pub(super) fn prepare(
    mut drawing: ResMut<Drawing>,
    mut textures: ResMut<TextureCache>,
    device: Res<RenderDevice>,
    stats: Res<ParticleDrawStats>,
    cameras: Query<Camera>,
) {
    let Drawing { renderer, frame, lead, light, views, .. } = &mut *drawing;
    // A camera that has nothing to draw into this frame must not keep a list that is out of date.
    views.retain(|&entity, _| cameras.contains(entity));
    let mut prepared = Vec::new();
    for (&entity, view) in views.iter_mut().filter(|(_, view)| !view.sections.is_empty()) {
        let Ok((camera, extracted, color, depth, jitter, resolution, is_2d)) = cameras.get(entity) else {
            continue;
        };
        let mut copy_of = |texture| room_for_copy(texture, &mut textures, &device);
        view.scene_depth = view.has_soft.then(|| copy_of(&depth.texture)).flatten();
        view.scene_color = view.refraction.and_then(|_| copy_of(color.main_texture()));

        let mut target = Target::new(extracted.target_format);
        let is_encoded = camera.compositing_space == Some(CompositingSpace::Srgb);
        target.color_space = if is_encoded { ColorSpace::Srgb } else { ColorSpace::Linear };
        (target.depth, target.samples) = (Some(depth.texture.format()), depth.texture.sample_count());
        target.reversed_z = true;
        let mut projection = extracted.clip_from_view;
        if let Some(jitter) = jitter {
            let size = resolution.map_or(extracted.viewport.zw(), |resolution| resolution.0);
            jitter.jitter_projection(&mut projection, size.as_vec2());
        }

        let View { camera: eye, sections, scene_depth, scene_color, list, .. } = view;
        let mut viewpoint =
            Viewpoint::new(*eye, view_projection(projection, &extracted.world_from_view), target);
        viewpoint.sections = Some(sections);
        [viewpoint.scene_depth, viewpoint.scene_color] =
            [&*scene_depth, &*scene_color].map(|copy| copy.as_ref().map(|copy| &*copy.default_view));
        if is_2d {
            viewpoint.depth_span = 0.0;
        } else if let Some(Light { toward, color, ambient, .. }) = *light {
            viewpoint.light = Light::new(toward, color * camera.exposure, ambient * camera.exposure);
        }
        prepared.push((list, viewpoint));
    }
    let mut views = Vec::from_iter(prepared.iter_mut().map(|(list, viewpoint)| (&mut **list, &*viewpoint)));
    let result = renderer.prepare(frame.view().advanced(*lead).items(), &mut views);
    stats.set(
        result.inspect_err(|error| error_once!("particles cannot be drawn: {error}")).unwrap_or_default(),
    );
}

/// A texture that `original` can be copied to for shaders to read, if it can be copied at all.
fn room_for_copy(
    original: &Texture,
    textures: &mut TextureCache,
    device: &RenderDevice,
) -> Option<CachedTexture> {
    let descriptor = TextureDescriptor {
        label: Some("emberlane's copy of the scene"),
        size: original.size(),
        mip_level_count: 1,
        sample_count: original.sample_count(),
        dimension: original.dimension(),
        format: original.format(),
        // wgpu wants every multisampled texture to be an attachment.
        usage: TextureUsages::COPY_DST | TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    };
    original.usage().contains(TextureUsages::COPY_SRC).then(|| textures.get(device, descriptor))
}
