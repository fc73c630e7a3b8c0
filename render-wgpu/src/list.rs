//! The draw calls of one view.

use std::fmt;
use std::ops::Range;

use bytemuck::bytes_of;
use emberlane::draw::Light;
use wgpu::{BindingResource, BufferUsages};

use crate::batch::Batch;
use crate::buffer::GrowingBuffer;
use crate::gpu::{CachedGroup, Gpu, HOST_GROUP, PARTICLES_GROUP, TEXTURE_GROUP, VIEW_GROUP, bind_group};
use crate::mesh::Shape;
use crate::particles::Particles;
use crate::pipeline::Pipelines;
use crate::records::{ViewRecord, light_record};
use crate::ribbons::{RibbonBuffers, Ribbons, Strips};
use crate::{Error, Viewpoint};

struct Draw {
    section: usize,
    pipeline: wgpu::RenderPipeline,
    particles: Option<wgpu::BindGroup>,
    texture: wgpu::BindGroup,
    host: Option<wgpu::BindGroup>,
    shape: Shape,
    /// Ribbons, which take the place of `shape`.
    strips: Option<Strips>,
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
    ribbons: RibbonBuffers,
    group: CachedGroup<([wgpu::Buffer; 2], [wgpu::TextureView; 2])>,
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
            view: GrowingBuffer::new("the viewpoint", BufferUsages::UNIFORM),
            order: GrowingBuffer::storage("the order of a view"),
            ribbons: RibbonBuffers::new(),
            group: CachedGroup::default(),
        }
    }

    /// Draws everything, into a pass that matches the viewpoint's [`Target`](crate::Target).
    ///
    /// It changes the pass's pipeline, bind groups, index buffer and first two vertex buffers.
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

    /// The point lights that may reach into the view, for the host to light its scene with. Lit materials take the
    /// [first few](Light::MOST_SHADING), which are those that add the most.
    pub fn lights(&self) -> &[Light] {
        self.listed.lights()
    }

    fn record(&self, pass: &mut wgpu::RenderPass<'_>, draws: &[Draw]) {
        for Draw { pipeline, particles, texture, host, shape, strips, instances, .. } in draws {
            // wgpu drops the calls that change nothing.
            pass.set_pipeline(pipeline);
            pass.set_bind_group(VIEW_GROUP, self.group.get(), &[]);
            pass.set_bind_group(PARTICLES_GROUP, particles.as_ref(), &[]);
            pass.set_bind_group(TEXTURE_GROUP, texture, &[]);
            if let Some(host) = host {
                pass.set_bind_group(HOST_GROUP, host, &[]);
            }
            if let Some(strips) = strips {
                self.ribbons.draw(pass, strips, instances.clone());
                continue;
            }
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
        self.listed = emberlane::draw::DrawList::new();
        self.draws.clear();
    }

    /// Returns the buffer that has the order.
    pub(crate) fn upload(
        &mut self,
        gpu: &mut Gpu,
        viewpoint: &Viewpoint<'_>,
        order: &[u32],
        ribbons: &Ribbons,
    ) -> Result<wgpu::Buffer, Error> {
        self.ribbons.upload(gpu, ribbons)?;
        let lights = self.listed.lights().iter().take(Light::MOST_SHADING).map(light_record);
        let record = ViewRecord::new(viewpoint, lights.len());
        let bytes = size_of_val(&record) + lights.clone().map(|light| size_of_val(&light)).sum::<usize>();
        let view = self.view.write_with(gpu, bytes as u64, |append| {
            append(bytes_of(&record));
            lights.for_each(|light| append(bytes_of(&light)));
        });
        let buffers = [view?, self.order.write(gpu, order)?];
        let scene =
            [viewpoint.scene_depth, viewpoint.scene_color].map(|it| it.unwrap_or(&gpu.no_scene).clone());
        self.group.update(gpu, (buffers.clone(), scene), |gpu, (buffers, scene)| {
            let layout = &gpu.view_layouts[usize::from(viewpoint.has_multisampled_depth())];
            let buffers = buffers.iter().map(wgpu::Buffer::as_entire_binding);
            bind_group(&gpu.device, layout, buffers.chain(scene.iter().map(BindingResource::TextureView)))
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
        for batch in batches {
            self.draws.extend(pipelines.get(gpu, batch.pass, viewpoint).into_iter().flatten().map(
                |pipeline| Draw {
                    section: batch.section,
                    pipeline,
                    particles: particles.group(batch.chunk).cloned(),
                    texture: batch.pass.group.clone(),
                    host: batch.pass.shader.as_ref().and_then(|shader| shader.group.clone()),
                    shape: batch.pass.shape.clone(),
                    strips: batch.strips.clone(),
                    instances: batch.instances(),
                },
            ));
        }
        gpu.stats.draws += self.draws.len();
    }
}

impl fmt::Debug for DrawList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DrawList").field("draws", &self.draws.len()).finish_non_exhaustive()
    }
}
