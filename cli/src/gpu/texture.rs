//! Textures that are drawn into.

use glam::UVec2;
use wgpu::{LoadOp, TextureFormat, TextureUsages, TextureView};

use super::Gpu;

pub fn texture(gpu: &Gpu, size: UVec2, format: TextureFormat) -> TextureView {
    let copies = TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
    let descriptor = wgpu::TextureDescriptor {
        label: Some("canvas"),
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING | copies,
        view_formats: &[],
    };
    gpu.device.create_texture(&descriptor).create_view(&Default::default())
}

/// The texture that is `kept`, which is made anew unless it has this size and format.
pub fn fit<'a>(
    gpu: &Gpu,
    kept: &'a mut Option<TextureView>,
    size: UVec2,
    format: TextureFormat,
) -> &'a TextureView {
    kept.take_if(|view| (size_of(view), view.texture().format()) != (size, format));
    kept.get_or_insert_with(|| texture(gpu, size, format))
}

pub fn size_of(view: &TextureView) -> UVec2 {
    UVec2::new(view.texture().width(), view.texture().height())
}

/// A whole texture as a pass's target.
pub fn attachment(
    view: &TextureView,
    load: LoadOp<wgpu::Color>,
) -> Option<wgpu::RenderPassColorAttachment<'_>> {
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
}
