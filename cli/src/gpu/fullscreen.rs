//! A fragment shader that is run over a whole target.

use glam::Vec4;
use wgpu::util::DeviceExt;

use super::Gpu;

/// One triangle that is larger than the target. `place` runs from -1 to 1, rightward and upward.
const VERTEX_STAGE: &str = "
struct Fragment { @builtin(position) pixel: vec4f, @location(0) place: vec2f }

@vertex fn vertex(@builtin(vertex_index) index: u32) -> Fragment {
    let place = vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0;
    return Fragment(vec4f(place, 0.0, 1.0), place);
}";

pub struct FullscreenPass {
    device: wgpu::Device,
    pipeline: wgpu::RenderPipeline,
}

impl FullscreenPass {
    /// `source` has a fragment stage that takes a `Fragment`, a uniform at binding 0, and perhaps a
    /// texture at binding 1.
    pub fn new(gpu: &Gpu, source: &str, target: wgpu::ColorTargetState) -> Self {
        let source = wgpu::ShaderSource::Wgsl(format!("{source}{VERTEX_STAGE}").into());
        let module = &gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("cover"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(target)],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        Self { device: gpu.device.clone(), pipeline }
    }

    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        uniform: &[Vec4],
        texture: Option<&wgpu::TextureView>,
    ) {
        let bytes = Vec::from_iter(uniform.iter().flat_map(Vec4::to_array).flat_map(f32::to_ne_bytes));
        let buffer = self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents: &bytes,
            usage: wgpu::BufferUsages::UNIFORM,
        });
        let resources = [Some(buffer.as_entire_binding()), texture.map(wgpu::BindingResource::TextureView)];
        let entries = resources.into_iter().flatten().zip(0..);
        let bindings = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.pipeline.get_bind_group_layout(0),
            entries: &Vec::from_iter(
                entries.map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource }),
            ),
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.draw(0..3, 0..1);
    }
}
