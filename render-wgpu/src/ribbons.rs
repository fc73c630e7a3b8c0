//! Ribbons, whose vertices the kernel's [`Writer`] makes for each view.

use std::ops::Range;

use bytemuck::Pod;
use emberlane::draw::{Buffers, Camera, Counts, DrawPass, Item, Vertex, VertexShading, Writer};
use wgpu::{BufferUsages, VertexBufferLayout, VertexStepMode, vertex_attr_array};

use crate::buffer::GrowingBuffer;
use crate::error::{Error, check_fits};
use crate::gpu::Gpu;

const WHAT: &str = "the ribbons of a view";

/// `RibbonVertex` in `ribbon.wgsl`, and then its `RibbonShading`.
pub(crate) const LAYOUTS: [VertexBufferLayout<'_>; 2] = [
    VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: VertexStepMode::Vertex,
        attributes: &vertex_attr_array![0 => Float32x3, 1 => Float32x2, 2 => Float16x4],
    },
    VertexBufferLayout {
        array_stride: size_of::<VertexShading>() as u64,
        step_mode: VertexStepMode::Vertex,
        attributes: &vertex_attr_array![
            3 => Float32x4, 4 => Float32x4, 5 => Float32x4, 6 => Float32x4,
            7 => Float32x4, 8 => Float32x4, 9 => Float32x4,
        ],
    },
];

/// The ribbons of one draw.
#[derive(Clone)]
pub(crate) struct Strips {
    /// The vertex and the shading record from which its indices count.
    first_vertex: usize,
    first_shading: usize,
    pub indices: Range<u32>,
}

/// The ribbons of the view that is being prepared.
pub(crate) struct Ribbons {
    writer: Writer,
    /// The most bytes in one buffer.
    limit: u64,
    /// How much of the vectors is in use. They never shrink, so that they need not be zeroed again.
    used: Counts,
    vertices: Vec<Vertex>,
    shading: Vec<VertexShading>,
    indices: Vec<u32>,
}

impl Ribbons {
    pub fn new(limit: u64) -> Self {
        let (writer, used, vertices, shading, indices) = Default::default();
        Self { writer, limit, used, vertices, shading, indices }
    }

    pub fn clear(&mut self) {
        self.used = Counts::default();
    }

    /// Writes an item's ribbons, and returns them together with the `last` ones, if they are to share a draw.
    pub fn add(
        &mut self,
        item: &Item<'_>,
        pass: &DrawPass,
        camera: &Camera,
        last: Option<Strips>,
    ) -> Result<Strips, Error> {
        let (start, end) = (self.used, self.used + Counts::of_pass(item, pass));
        let buffers = Buffers {
            vertices: room(&mut self.vertices, start.vertices..end.vertices, self.limit)?,
            shading: room(&mut self.shading, start.shading..end.shading, self.limit)?,
            indices: room(&mut self.indices, start.indices..end.indices, self.limit)?,
            ..Buffers::default()
        };
        let mut strips = last.unwrap_or(Strips {
            first_vertex: start.vertices,
            first_shading: start.shading,
            indices: start.indices as u32..0,
        });
        self.writer.write_pass(item, pass, camera, (start.vertices - strips.first_vertex) as u32, buffers);
        (self.used, strips.indices.end) = (end, end.indices as u32);
        Ok(strips)
    }
}

fn room<T: Pod>(values: &mut Vec<T>, range: Range<usize>, limit: u64) -> Result<&mut [T], Error> {
    check_fits(WHAT, (range.end as u64).saturating_mul(size_of::<T>() as u64), limit)?;
    values.resize(values.len().max(range.end), T::zeroed());
    Ok(&mut values[range])
}

/// One view's ribbons on the device.
pub(crate) struct RibbonBuffers {
    growing: [GrowingBuffer; 3],
    /// The vertices, the shading and the indices. A view that has never had a ribbon has no buffers.
    filled: Option<[wgpu::Buffer; 3]>,
}

impl RibbonBuffers {
    pub fn new() -> Self {
        let usages = [BufferUsages::VERTEX, BufferUsages::VERTEX, BufferUsages::INDEX];
        Self { growing: usages.map(|usage| GrowingBuffer::new(WHAT, usage)), filled: None }
    }

    pub fn upload(&mut self, gpu: &mut Gpu, ribbons: &Ribbons) -> Result<(), Error> {
        let ([vertices, shading, indices], used) = (&mut self.growing, ribbons.used);
        if used.indices > 0 {
            self.filled = Some([
                vertices.write(gpu, &ribbons.vertices[..used.vertices])?,
                shading.write(gpu, &ribbons.shading[..used.shading])?,
                indices.write(gpu, &ribbons.indices[..used.indices])?,
            ]);
        }
        Ok(())
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, strips: &Strips, instances: Range<u32>) {
        let Some([vertices, shading, indices]) = &self.filled else { return };
        for (slot, buffer, first) in [(0, vertices, strips.first_vertex), (1, shading, strips.first_shading)]
        {
            let start = first as u64 * LAYOUTS[slot].array_stride;
            // Plain ribbons have no shading, and may start at the very end of it.
            if start < buffer.size() {
                pass.set_vertex_buffer(slot as u32, buffer.slice(start..));
            }
        }
        pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(strips.indices.clone(), 0, instances);
    }
}
