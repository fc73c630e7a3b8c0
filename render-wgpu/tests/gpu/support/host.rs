//! The host's own draws: plain triangles, worked out on the CPU.

use emberlane::glam::{Vec2, Vec3, Vec4};
use emberlane_wgpu::Viewpoint;
use wgpu::util::DeviceExt;

use super::Rig;

/// A position, texture coordinates in `GRADIENT` if it has any, and a straight-alpha colour.
pub type Corner = (Vec3, Option<Vec2>, Vec4);

/// Alpha-blended triangles, and how to draw them.
pub struct Triangles {
    pipeline: wgpu::RenderPipeline,
    vertices: wgpu::Buffer,
    count: u32,
}

impl Triangles {
    pub fn new(rig: &Rig, viewpoint: &Viewpoint<'_>, corners: &[Corner], writes_depth: bool) -> Self {
        let vertex = |&(position, uv, color): &Corner| {
            let uv = uv.map_or(Vec4::ZERO, |uv| uv.extend(1.0).extend(0.0));
            [viewpoint.view_projection * position.extend(1.0), uv, color.with_w(1.0) * color.w]
                .map(<[f32; 4]>::from)
        };
        let vertices = rig.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents: bytemuck::cast_slice(&corners.iter().map(vertex).collect::<Vec<_>>()),
            usage: wgpu::BufferUsages::VERTEX,
        });
        let (module, target) =
            (&rig.device.create_shader_module(wgpu::include_wgsl!("host.wgsl")), viewpoint.target);
        let compare = if target.reversed_z {
            wgpu::CompareFunction::GreaterEqual
        } else {
            wgpu::CompareFunction::LessEqual
        };
        let pipeline = rig.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[wgpu::VertexBufferLayout {
                    array_stride: 48,
                    step_mode: wgpu::VertexStepMode::Vertex,
                    attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4],
                }],
            },
            primitive: Default::default(),
            depth_stencil: target.depth.map(|format| wgpu::DepthStencilState {
                format,
                depth_write_enabled: Some(writes_depth),
                depth_compare: Some(compare),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: target.samples, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState {
                    blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                    ..target.color.into()
                })],
            }),
            multiview_mask: None,
            cache: None,
        });
        Self { pipeline, vertices, count: corners.len() as u32 }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_pipeline(&self.pipeline);
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.draw(0..self.count, 0..1);
    }
}

/// The two triangles of a quad.
pub fn split(corners: [Corner; 4]) -> [Corner; 6] {
    [0, 1, 2, 0, 2, 3].map(|at| corners[at])
}

/// A wall at `z` that fills a view from the front.
pub fn wall(z: f32, color: Vec4) -> [Corner; 6] {
    split(
        [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
            .map(|(x, y)| (Vec3::new(x * 40.0, y * 40.0, z), None, color)),
    )
}
