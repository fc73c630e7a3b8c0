use emberlane::glam::{Vec3, Vec4};
use emberlane_wgpu::Target;
use half::f16;
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use super::{Picture, Rig};

/// The attachments of a [`Target`].
pub struct Canvas {
    device: wgpu::Device,
    queue: wgpu::Queue,
    background: Vec3,
    pub target: Target,
    color: wgpu::TextureView,
    multisampled: Option<wgpu::TextureView>,
    pub depth: Option<wgpu::TextureView>,
}

impl Canvas {
    pub fn new(rig: &Rig, target: Target) -> Self {
        let attachment = |format, sample_count, usage| {
            let descriptor = wgpu::TextureDescriptor {
                label: None,
                size: wgpu::Extent3d { width: rig.side, height: rig.side, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: TextureUsages::RENDER_ATTACHMENT | usage,
                view_formats: &[],
            };
            rig.device.create_texture(&descriptor).create_view(&Default::default())
        };
        let is_readable = target.samples == 1 || !rig.is_on_opengl();
        let depth_usage = if is_readable { TextureUsages::TEXTURE_BINDING } else { TextureUsages::empty() };
        Self {
            device: rig.device.clone(),
            queue: rig.queue.clone(),
            background: rig.background,
            target,
            color: attachment(target.color, 1, TextureUsages::COPY_SRC),
            multisampled: (target.samples > 1)
                .then(|| attachment(target.color, target.samples, TextureUsages::empty())),
            depth: target.depth.map(|format| attachment(format, target.samples, depth_usage)),
        }
    }

    pub fn pass(&self, clears: bool, draw: impl FnOnce(&mut wgpu::RenderPass<'_>)) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        draw(&mut self.begin(&mut encoder, clears, None));
        self.queue.submit([encoder.finish()]);
    }

    pub fn begin<'e>(
        &self,
        encoder: &'e mut wgpu::CommandEncoder,
        clears: bool,
        timestamp_writes: Option<wgpu::RenderPassTimestampWrites<'_>>,
    ) -> wgpu::RenderPass<'e> {
        fn operations<V>(clear: Option<V>) -> wgpu::Operations<V> {
            wgpu::Operations {
                load: clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear),
                store: wgpu::StoreOp::Store,
            }
        }
        let [r, g, b] = self.background.to_array().map(f64::from);
        let far = if self.target.reversed_z { 0.0 } else { 1.0 };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: self.multisampled.as_ref().unwrap_or(&self.color),
                resolve_target: self.multisampled.as_ref().and(Some(&self.color)),
                depth_slice: None,
                ops: operations(clears.then_some(wgpu::Color { r, g, b, a: 0.0 })),
            })],
            depth_stencil_attachment: self.depth.as_ref().map(|view| {
                wgpu::RenderPassDepthStencilAttachment {
                    view,
                    depth_ops: (!self.target.depth_read_only).then(|| operations(clears.then_some(far))),
                    stencil_ops: None,
                }
            }),
            timestamp_writes,
            ..Default::default()
        })
    }

    /// A texture that the colours can be [copied to](Self::copy_to), for a shader to read.
    pub fn spare(&self) -> wgpu::TextureView {
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: self.color.texture().size(),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: self.target.color,
            usage: TextureUsages::COPY_DST | TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        self.device.create_texture(&descriptor).create_view(&Default::default())
    }

    pub fn copy_to(&self, spare: &wgpu::TextureView) {
        let (mut encoder, from) =
            (self.device.create_command_encoder(&Default::default()), self.color.texture());
        encoder.copy_texture_to_texture(from.as_image_copy(), spare.texture().as_image_copy(), from.size());
        self.queue.submit([encoder.finish()]);
    }

    pub fn read(&self) -> Picture {
        let (Self { device, queue, .. }, texture) = (self, self.color.texture());
        let side = texture.width();
        let row = side * self.target.color.block_copy_size(None).unwrap();
        let stride = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: (stride * side).into(),
            usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout =
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None };
        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            texture.size(),
        );
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., Result::unwrap);
        queue.submit([encoder.finish()]);
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();

        let mapped = buffer.get_mapped_range(..);
        let bytes: Vec<u8> =
            mapped.chunks(stride as usize).flat_map(|padded| &padded[..row as usize]).copied().collect();
        let channels: Vec<f32> = match self.target.color {
            TextureFormat::Rgba16Float => {
                bytes.as_chunks().0.iter().map(|&pair| f16::from_le_bytes(pair).to_f32()).collect()
            }
            _ => bytes.iter().map(|&byte| f32::from(byte) / 255.0).collect(),
        };
        Picture { side, pixels: channels.as_chunks().0.iter().copied().map(Vec4::from_array).collect() }
    }
}
