//! Records the draws, and the copies of the scene that some materials read.

use bevy::camera::{MainPassResolutionOverride, Viewport};
use bevy::prelude::*;
use bevy::render::camera::ExtractedCamera;
use bevy::render::render_phase::{Draw, DrawError, TrackedRenderPass, ViewSortedRenderPhases};
use bevy::render::render_resource::{RenderPassDescriptor, StoreOp, Texture};
use bevy::render::renderer::{RenderContext, ViewQuery};
use bevy::render::texture::CachedTexture;
use bevy::render::view::{ExtractedView, ViewDepthTexture, ViewTarget};

use super::queue::{Phase, section_of};
use super::{Drawing, View};

pub(super) struct DrawSection;

impl<P: Phase> Draw<P> for DrawSection {
    fn draw<'w>(
        &mut self,
        world: &'w World,
        pass: &mut TrackedRenderPass<'w>,
        camera: Entity,
        item: &P,
    ) -> Result<(), DrawError> {
        let view = world.resource::<Drawing>().views.get(&camera).ok_or(DrawError::ViewEntityNotFound)?;
        let section = section_of(item.entity());
        if view.refraction.is_none_or(|(refracting, _)| section != refracting) {
            view.list.draw_section(pass.wgpu_pass(), section as usize);
        }
        Ok(())
    }
}

pub(super) fn copy_depth(
    drawing: Res<Drawing>,
    camera: ViewQuery<&ViewDepthTexture>,
    mut context: RenderContext,
) {
    if let Some(view) = drawing.views.get(&camera.entity()) {
        copy(&camera.into_inner().texture, view.scene_depth.as_ref(), &mut context);
    }
}

type Camera = (
    &'static ExtractedCamera,
    &'static ExtractedView,
    &'static ViewTarget,
    &'static ViewDepthTexture,
    Option<&'static MainPassResolutionOverride>,
);

/// Bevy's transparent pass has stopped before the first item that refracts, if there is one. This copies the picture so
/// far, and draws the rest of the phase.
pub(super) fn finish_with_refraction<P: Phase>(
    world: &World,
    phases: Res<ViewSortedRenderPhases<P>>,
    camera: ViewQuery<Camera>,
    mut context: RenderContext,
) -> Result {
    let (entity, (camera, extracted, color, depth, resolution)) = (camera.entity(), camera.into_inner());
    let (view, phase) =
        (world.resource::<Drawing>().views.get(&entity), phases.get(&extracted.retained_view_entity));
    let (Some(View { refraction: Some((section, index)), scene_color, list, .. }), Some(phase)) =
        (view, phase)
    else {
        return Ok(());
    };
    copy(color.main_texture(), scene_color.as_ref(), &mut context);
    let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
        label: Some("emberlane's refraction"),
        color_attachments: &[Some(color.get_color_attachment())],
        depth_stencil_attachment: Some(depth.get_attachment(StoreOp::Store)),
        ..default()
    });
    if let Some(viewport) = Viewport::from_viewport_and_override(camera.viewport.as_ref(), resolution) {
        pass.set_camera_viewport(&viewport);
    }
    list.draw_section(pass.wgpu_pass(), *section as usize);
    Ok(phase.render_range(&mut pass, world, entity, index + 1..)?)
}

fn copy(from: &Texture, to: Option<&CachedTexture>, context: &mut RenderContext) {
    if let Some(to) = to {
        context.command_encoder().copy_texture_to_texture(
            from.as_image_copy(),
            to.texture.as_image_copy(),
            from.size(),
        );
    }
}
