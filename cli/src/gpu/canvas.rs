//! The textures that a picture is made in.

use emberlane::effect::ColorSpace;
use emberlane_wgpu::{Target, Viewpoint};
use glam::{UVec2, Vec4};
use wgpu::{CommandEncoder, LoadOp, RenderPass, TextureFormat, TextureUsages, TextureView};

use super::{Gpu, fullscreen::FullscreenPass};
use crate::preview::{Lens, from_display};

const DEPTH: TextureFormat = TextureFormat::Depth32Float;
const PICTURE: TextureFormat = TextureFormat::Rgba8Unorm;

/// Samples to blend in, and the picture that they resolve to. For each picture call
/// [`fit`](Self::fit), [`clear`](Self::clear), [`particle_pass`](Self::particle_pass) and
/// [`resolve`](Self::resolve).
pub struct Canvas {
    gpu: Gpu,
    resolver: FullscreenPass,
    space: ColorSpace,
    colors: TextureView,
    depths: TextureView,
    picture: TextureView,
}

impl Canvas {
    pub fn new(gpu: &Gpu) -> Self {
        let [colors, depths, picture] =
            [PICTURE, DEPTH, PICTURE].map(|format| texture(gpu, UVec2::ONE, format));
        let resolver = FullscreenPass::new(gpu, include_str!("resolve.wgsl"), PICTURE.into());
        Self { gpu: gpu.clone(), resolver, space: ColorSpace::Srgb, colors, depths, picture }
    }

    /// Gets ready for a picture that is blended in `space`, and says how the renderer is to see it.
    pub fn fit(&mut self, lens: &Lens, space: ColorSpace) -> Result<Viewpoint<'static>, String> {
        let (samples, most) = (lens.samples(), self.gpu.device.limits().max_texture_dimension_2d);
        if samples.max_element() > most {
            return Err(format!(
                "the picture has {} samples a side, and the limit is {most}",
                samples.max_element()
            ));
        }
        let format = self.gpu.blending_format(space);
        for (view, size, format) in [
            (&mut self.colors, samples, format),
            (&mut self.depths, samples, DEPTH),
            (&mut self.picture, lens.size, PICTURE),
        ] {
            if (size_of(view), view.texture().format()) != (size, format) {
                *view = texture(&self.gpu, size, format);
            }
        }
        self.space = space;

        let mut target = Target::new(format);
        (target.color_space, target.depth) = (space, Some(DEPTH));
        let mut viewpoint =
            Viewpoint::from_camera(lens.camera, lens.size.into(), lens.near..lens.far, target);
        viewpoint.thinnest /= lens.supersample as f32;
        Ok(if lens.flat { viewpoint.flattened() } else { viewpoint })
    }

    /// Fills the canvas with an sRGB colour. The pass has no depth, and can take a backdrop.
    pub fn clear<'a>(&self, encoder: &'a mut CommandEncoder, background: [u8; 3]) -> RenderPass<'a> {
        let [r, g, b, a] = from_display(background, self.space).to_array().map(f64::from);
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[attachment(&self.colors, LoadOp::Clear(wgpu::Color { r, g, b, a }))],
            ..Default::default()
        })
    }

    pub fn particle_pass<'a>(
        &self,
        encoder: &'a mut CommandEncoder,
        timestamp_writes: Option<wgpu::RenderPassTimestampWrites<'_>>,
    ) -> RenderPass<'a> {
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("particles"),
            color_attachments: &[attachment(&self.colors, LoadOp::Load)],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depths,
                depth_ops: Some(wgpu::Operations { load: LoadOp::Clear(1.0), store: wgpu::StoreOp::Discard }),
                stencil_ops: None,
            }),
            timestamp_writes,
            ..Default::default()
        })
    }

    /// Makes the picture from the samples, which are taken to be in `space`.
    pub fn resolve(&self, encoder: &mut CommandEncoder, space: ColorSpace) {
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[attachment(&self.picture, LoadOp::Clear(wgpu::Color::BLACK))],
            ..Default::default()
        });
        let side = size_of(&self.colors).x / size_of(&self.picture).x;
        let settings = Vec4::new(side as f32, f32::from(space != ColorSpace::Srgb), 0.0, 0.0);
        self.resolver.draw(&mut pass, &[settings], Some(&self.colors));
    }

    /// The resolved picture: RGBA8, opaque and sRGB-encoded.
    pub fn picture(&self) -> &TextureView {
        &self.picture
    }
}

/// A whole texture as a pass's target.
pub fn attachment(
    view: &TextureView,
    load: LoadOp<wgpu::Color>,
) -> Option<wgpu::RenderPassColorAttachment<'_>> {
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
}

fn texture(gpu: &Gpu, size: UVec2, format: TextureFormat) -> TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: Some("canvas"),
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC,
        view_formats: &[],
    };
    gpu.device.create_texture(&descriptor).create_view(&Default::default())
}

fn size_of(view: &TextureView) -> UVec2 {
    UVec2::new(view.texture().width(), view.texture().height())
}
