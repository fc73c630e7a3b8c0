//! The draw calls of one view.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, Weak};

use bytemuck::bytes_of;
use emberlane::draw::Light;
use wgpu::{BindingResource, BufferUsages};

use crate::batch::Batch;
use crate::buffer::GrowingBuffer;
use crate::finished::{Finished, FinishedBuffers};
use crate::gpu::{CachedGroup, Gpu, HOST_GROUP, PARTICLES_GROUP, TEXTURE_GROUP, VIEW_GROUP, bind_group};
use crate::particles::Particles;
use crate::pipeline::Pipelines;
use crate::records::{PoolRecord, ViewRecord, light_record};
use crate::{Error, Viewpoint};

struct Draw {
    section: usize,
    pipeline: wgpu::RenderPipeline,
    /// The columns, or else the materials and the offset of its own.
    particles: Option<wgpu::BindGroup>,
    offset: Option<u32>,
    texture: wgpu::BindGroup,
    host: Option<wgpu::BindGroup>,
    call: Call,
}

/// The geometry of a draw.
#[derive(Clone)]
pub(crate) struct Call {
    /// For each slot, a buffer and the byte from which it is read.
    pub vertices: [Option<(wgpu::Buffer, u64)>; 3],
    pub indices: Option<wgpu::Buffer>,
    /// Indices, or vertices if there are no indices.
    pub elements: Range<u32>,
    pub instances: Range<u32>,
}

/// What [`Renderer::prepare`](crate::Renderer::prepare) leaves for one view to draw. It is good until
/// that renderer's next `prepare`.
///
/// Keep one for each view, since it reuses its buffers. They are made anew if another renderer fills it.
pub struct DrawList {
    pub(crate) listed: emberlane::draw::DrawList,
    draws: Vec<Draw>,
    view: GrowingBuffer,
    order: GrowingBuffer,
    finished: FinishedBuffers,
    group: CachedGroup<(wgpu::Buffer, [wgpu::TextureView; 2], Option<wgpu::Buffer>)>,
    /// The [identity](Gpu::identity) of the renderer that made all these.
    owner: Weak<()>,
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
            finished: FinishedBuffers::new(),
            owner: Weak::new(),
            group: CachedGroup::default(),
        }
    }

    /// Draws everything, into a pass that matches the viewpoint's [`Target`](crate::Target).
    ///
    /// It changes the pass's pipeline, bind groups, index buffer and first three vertex buffers.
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
        for Draw { pipeline, particles, offset, texture, host, call, .. } in draws {
            // wgpu drops the calls that change nothing.
            pass.set_pipeline(pipeline);
            pass.set_bind_group(VIEW_GROUP, self.group.get(), &[]);
            pass.set_bind_group(PARTICLES_GROUP, particles.as_ref(), offset.as_slice());
            pass.set_bind_group(TEXTURE_GROUP, texture, &[]);
            if let Some(host) = host {
                pass.set_bind_group(HOST_GROUP, host, &[]);
            }
            for (slot, (buffer, start)) in (0..).zip(call.vertices.iter().flatten()) {
                pass.set_vertex_buffer(slot, buffer.slice(start..));
            }
            if let Some(indices) = &call.indices {
                pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
                pass.draw_indexed(call.elements.clone(), 0, call.instances.clone());
            } else {
                pass.draw(call.elements.clone(), call.instances.clone());
            }
        }
    }

    /// Drops what another renderer has made, which may be of another device.
    pub(crate) fn claim(&mut self, gpu: &Gpu) {
        if self.owner.as_ptr() != Arc::as_ptr(&gpu.identity) {
            *self = Self { owner: Arc::downgrade(&gpu.identity), ..Self::new() };
        }
    }

    pub(crate) fn clear(&mut self) {
        self.listed = emberlane::draw::DrawList::new();
        self.draws.clear();
    }

    /// Returns the buffer that has the order, if the device can read one.
    pub(crate) fn upload(
        &mut self,
        gpu: &mut Gpu,
        viewpoint: &Viewpoint<'_>,
        order: &[u32],
        finished: &Finished,
    ) -> Result<Option<wgpu::Buffer>, Error> {
        self.finished.upload(gpu, finished)?;
        let lights = self.listed.lights().iter().take(Light::MOST_SHADING).map(light_record);
        let record = ViewRecord::new(viewpoint, lights.len());
        let bytes = size_of_val(&record) + lights.clone().map(|light| size_of_val(&light)).sum::<usize>();
        let view = self.view.write_with(gpu, bytes as u64, |append| {
            append(bytes_of(&record));
            lights.for_each(|light| append(bytes_of(&light)));
        });
        let order = gpu.has_storage().then(|| self.order.write(gpu, order)).transpose()?;
        let scene =
            [viewpoint.scene_depth, viewpoint.scene_color].map(|it| it.unwrap_or(&gpu.no_scene).clone());
        self.group.update(gpu, (view?, scene, order.clone()), |gpu, (view, scene, order)| {
            let layout = &gpu.view_layouts[usize::from(viewpoint.has_multisampled_depth())];
            let [depth, color] = scene.each_ref().map(BindingResource::TextureView);
            let always =
                [view.as_entire_binding(), depth, color, BindingResource::Sampler(&gpu.nearest_texel)];
            bind_group(
                &gpu.device,
                layout,
                always.into_iter().chain(order.as_ref().map(wgpu::Buffer::as_entire_binding)),
            )
        });
        Ok(order)
    }

    /// It comes after [`Self::upload`]. `materials` is the library's.
    pub(crate) fn set_draws(
        &mut self,
        gpu: &mut Gpu,
        viewpoint: &Viewpoint<'_>,
        batches: &[Batch<'_>],
        pipelines: &mut Pipelines,
        particles: &Particles,
        materials: &wgpu::BindGroup,
    ) {
        self.draws.clear();
        for batch @ &Batch { section, pass, chunk, finished, .. } in batches {
            self.draws.extend(pipelines.get(gpu, pass, viewpoint).into_iter().flatten().map(|pipeline| {
                Draw {
                    section,
                    pipeline,
                    particles: if finished.is_some() { Some(materials) } else { particles.group(chunk) }
                        .cloned(),
                    offset: finished.map(|(_, pool)| pool * size_of::<PoolRecord>() as u32),
                    texture: pass.group.clone(),
                    host: pass.shader.as_ref().and_then(|shader| shader.group.clone()),
                    call: match finished {
                        Some((span, _)) => self.finished.call(pass, span),
                        None => pass.shape.call(batch.instances()),
                    },
                }
            }));
        }
        gpu.stats.draws += self.draws.len();
    }
}

impl fmt::Debug for DrawList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DrawList").field("draws", &self.draws.len()).finish_non_exhaustive()
    }
}
