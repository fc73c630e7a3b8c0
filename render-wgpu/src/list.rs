//! The draw calls of one view.

use std::fmt;
use std::ops::Range;

use crate::batch::Batch;
use crate::buffer::GrowingBuffer;
use crate::gpu::{CachedGroup, Gpu, PARTICLES_GROUP, TEXTURE_GROUP, VIEW_GROUP, bind_group};
use crate::mesh::Shape;
use crate::particles::Particles;
use crate::pipeline::Pipelines;
use crate::records::ViewRecord;
use crate::{Error, Viewpoint};

struct Draw {
    section: usize,
    pipeline: wgpu::RenderPipeline,
    particles: Option<wgpu::BindGroup>,
    texture: wgpu::BindGroup,
    shape: Shape,
    instances: Range<u32>,
}

/// What [`Renderer::prepare`](crate::Renderer::prepare) leaves for one view to draw. It is good until
/// that renderer's next `prepare`.
///
/// Keep one for each view, since it reuses its buffers. Those tie it to one device.
pub struct DrawList {
    pub(crate) listed: emberlane::draw::DrawList,
    draws: Vec<Draw>,
    view: GrowingBuffer,
    order: GrowingBuffer,
    group: CachedGroup<([wgpu::Buffer; 2], wgpu::TextureView)>,
}

impl Default for DrawList {
    fn default() -> Self {
        Self::new()
    }
}

impl DrawList {
    /// A list that draws nothing.
    pub fn new() -> Self {
        Self {
            listed: emberlane::draw::DrawList::new(),
            draws: Vec::new(),
            view: GrowingBuffer::uniform("the viewpoint"),
            order: GrowingBuffer::storage("the order of a view"),
            group: CachedGroup::default(),
        }
    }

    /// Draws everything, into a pass that matches the viewpoint's [`Target`](crate::Target).
    ///
    /// It changes the pass's pipeline, bind groups 0 to 2, index buffer and first vertex buffer.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.record(pass, &self.draws);
    }

    /// Draws the items between two of the viewpoint's [`breaks`](Viewpoint::breaks). Section 0 comes before
    /// the first break, and section `breaks.len()` after the last.
    pub fn draw_section(&self, pass: &mut wgpu::RenderPass<'_>, section: usize) {
        let start = self.draws.partition_point(|draw| draw.section < section);
        let end = self.draws.partition_point(|draw| draw.section <= section);
        self.record(pass, &self.draws[start..end]);
    }

    fn record(&self, pass: &mut wgpu::RenderPass<'_>, draws: &[Draw]) {
        for Draw { pipeline, particles, texture, shape, instances, .. } in draws {
            // wgpu drops the calls that change nothing.
            pass.set_pipeline(pipeline);
            pass.set_bind_group(VIEW_GROUP, self.group.get(), &[]);
            pass.set_bind_group(PARTICLES_GROUP, particles.as_ref(), &[]);
            pass.set_bind_group(TEXTURE_GROUP, texture, &[]);
            if let Some(vertices) = &shape.vertices {
                pass.set_vertex_buffer(0, vertices.slice(..));
            }
            if let Some(indices) = &shape.indices {
                pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
                pass.draw_indexed(0..shape.count, 0, instances.clone());
            } else {
                pass.draw(0..shape.count, instances.clone());
            }
        }
    }

    pub(crate) fn clear(&mut self) {
        self.draws.clear();
    }

    /// Returns the buffer that has the order.
    pub(crate) fn upload(
        &mut self,
        gpu: &mut Gpu,
        viewpoint: &Viewpoint<'_>,
        order: &[u32],
    ) -> Result<wgpu::Buffer, Error> {
        let buffers = [self.view.write(gpu, &[ViewRecord::new(viewpoint)])?, self.order.write(gpu, order)?];
        let depth = viewpoint.scene_depth.unwrap_or(&gpu.no_depth).clone();
        self.group.update(gpu, (buffers.clone(), depth), |gpu, ([view, order], depth)| {
            let layout = &gpu.view_layouts[usize::from(viewpoint.has_multisampled_depth())];
            let depth = wgpu::BindingResource::TextureView(depth);
            bind_group(&gpu.device, layout, [view.as_entire_binding(), order.as_entire_binding(), depth])
        });
        let [_, order] = buffers;
        Ok(order)
    }

    pub(crate) fn set_draws(
        &mut self,
        gpu: &mut Gpu,
        viewpoint: &Viewpoint<'_>,
        batches: &[Batch<'_>],
        pipelines: &mut Pipelines,
        particles: &Particles,
    ) {
        self.draws.clear();
        self.draws.extend(batches.iter().map(|batch| Draw {
            section: batch.section,
            pipeline: pipelines.get(gpu, batch.pass.style, viewpoint).clone(),
            particles: particles.group(batch.chunk).cloned(),
            texture: wgpu::BindGroup::clone(&batch.pass.texture),
            shape: batch.pass.shape.clone(),
            instances: batch.instances(),
        }));
        gpu.stats.draws += self.draws.len();
    }
}

impl fmt::Debug for DrawList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DrawList").field("draws", &self.draws.len()).finish_non_exhaustive()
    }
}
