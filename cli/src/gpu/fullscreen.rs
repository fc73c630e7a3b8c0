//! A fragment shader that is run over a whole target.

use glam::Vec4;
use wgpu::util::DeviceExt;

use super::Gpu;

pub struct FullscreenPass {
    device: wgpu::Device,
    pipeline: wgpu::RenderPipeline,
}

impl FullscreenPass {
    /// `source` has a fragment stage of this `name` that takes a `Fragment`, a uniform at binding 0, and perhaps
    /// textures at the next ones. If the pass has a `depth`, it overwrites that.
    pub fn new(
        gpu: &Gpu,
        source: &str,
        name: &str,
        target: wgpu::ColorTargetState,
        depth: Option<wgpu::TextureFormat>,
    ) -> Self {
        let source = wgpu::ShaderSource::Wgsl(format!("{source}{}", include_str!("fullscreen.wgsl")).into());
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
                entry_point: Some(name),
                compilation_options: Default::default(),
                targets: &[Some(target)],
            }),
            primitive: Default::default(),
            depth_stencil: depth.map(|format| wgpu::DepthStencilState {
                format,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Always),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        Self { device: gpu.device.clone(), pipeline }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, uniform: &[Vec4], textures: &[&wgpu::TextureView]) {
        let bytes = Vec::from_iter(uniform.iter().flat_map(Vec4::to_array).flat_map(f32::to_ne_bytes));
        let buffer = self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents: &bytes,
            usage: wgpu::BufferUsages::UNIFORM,
        });
        let textures = textures.iter().copied().map(wgpu::BindingResource::TextureView);
        let entries = [buffer.as_entire_binding()].into_iter().chain(textures).zip(0..);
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
