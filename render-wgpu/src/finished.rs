//! Geometry that the kernel's [`Writer`] finishes for each view.
//!
//! On any device that is the ribbons. Where vertex shaders cannot read the columns, it is everything. A draw's
//! buffers are bound at its own first element, since WebGL2 has no base vertex and no first instance.

use std::ops::Range;

use bytemuck::Pod;
use emberlane::draw::{
    Batch, Buffers, Camera, Counts, DrawList, DrawPass, Item, ModelRecord, SpriteRecord, Vertex,
    VertexShading, Writer,
};
use emberlane::glam::Vec3;
use half::f16;
use wgpu::VertexFormat::{Float16x4, Float32x2, Float32x3};
use wgpu::VertexStepMode::{self, Instance};
use wgpu::{BufferUsages, VertexAttribute, VertexBufferLayout, VertexFormat, vertex_attr_array};

use crate::buffer::GrowingBuffer;
use crate::error::{Error, check_fits};
use crate::gpu::Gpu;
use crate::library::Pass;
use crate::list::Call;
use crate::mesh::VERTEX_LAYOUT;
use crate::style::{Kind, Style};

const WHAT: &str = "the vertices of a view";

// These are the structs of `finished.wgsl`.
const STRIP: &[VertexAttribute] = &vertex_attr_array![0 => Float32x3, 1 => Float32x2, 2 => Float16x4];
const SPRITE: &[VertexAttribute] = &vertex_attr_array![
    0 => Float32x3, 1 => Float32x3, 2 => Float32x3, 3 => Float32x4, 4 => Float16x4, 5 => Float32,
];
const SEGMENT: &[VertexAttribute] = &[
    of_corner(0, 0, 0, Float32x3),
    of_corner(1, 1, 0, Float32x3),
    of_corner(2, 2, 0, Float32x3),
    of_corner(3, 3, 0, Float32x3),
    of_corner(4, 0, 12, Float32x2),
    of_corner(5, 2, 12, Float32x2),
    of_corner(6, 0, 20, Float16x4),
    of_corner(7, 2, 20, Float16x4),
];
const MODEL: &[VertexAttribute] =
    &vertex_attr_array![4 => Float32x3, 5 => Float32x3, 6 => Float32x3, 7 => Float32x3, 8 => Float32x4];
const SHADING: &[VertexAttribute] = &vertex_attr_array![
    9 => Float32x4, 10 => Float32x4, 11 => Float32x4, 12 => Float32x4,
    13 => Float32x4, 14 => Float32x4, 15 => Float32x4,
];

/// The field at `offset` bytes in one of a quad's four vertices.
const fn of_corner(shader_location: u32, corner: u64, offset: u64, format: VertexFormat) -> VertexAttribute {
    VertexAttribute { format, offset: corner * size_of::<Vertex>() as u64 + offset, shader_location }
}

/// The vertex shader for finished geometry of this style, and the buffers that it reads.
pub(crate) fn vertex_stage(style: Style) -> (String, Vec<VertexBufferLayout<'static>>) {
    let layout = |bytes, step_mode, attributes| VertexBufferLayout {
        array_stride: bytes as u64,
        step_mode,
        attributes,
    };
    let (name, own) = match style.kind {
        Kind::Ribbons | Kind::Trails => ("strip", layout(size_of::<Vertex>(), VertexStepMode::Vertex, STRIP)),
        Kind::Sprites | Kind::SortedSprites => {
            ("sprite", layout(size_of::<SpriteRecord>(), Instance, SPRITE))
        }
        // Widening a quad and keeping to its cell take all four corners, so each quad is an instance.
        Kind::Chain => ("segment", layout(size_of::<[Vertex; 4]>(), Instance, SEGMENT)),
        Kind::Models => ("model", layout(size_of::<ModelRecord>(), Instance, MODEL)),
    };
    let mesh = (style.kind == Kind::Models).then_some(VERTEX_LAYOUT);
    let shading =
        style.has_shading_records.then(|| layout(size_of::<VertexShading>(), own.step_mode, SHADING));
    let prefix = if style.has_shading_records { "shaded" } else { "finished" };
    (format!("{prefix}_{name}"), [Some(own), mesh, shading].into_iter().flatten().collect())
}

/// One draw's part of each buffer. Its indices count from its own first vertex.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    first: Counts,
    count: Counts,
}

impl Span {
    pub fn is_empty(&self) -> bool {
        self.count.indices + self.count.sprites + self.count.models == 0
    }
}

/// The finished geometry of the view that is being prepared.
pub(crate) struct Finished {
    writer: Writer,
    /// The most bytes in one buffer.
    limit: u64,
    /// How much of the vectors is in use. They never shrink, so that they need not be zeroed again.
    used: Counts,
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    sprites: Vec<SpriteRecord>,
    models: Vec<ModelRecord>,
    shading: Vec<VertexShading>,
}

impl Finished {
    pub fn new(limit: u64) -> Self {
        let (writer, used, vertices, indices, sprites, models, shading) = Default::default();
        Self { writer, limit, used, vertices, indices, sprites, models, shading }
    }

    pub fn clear(&mut self) {
        self.used = Counts::default();
    }

    /// Writes one pass of an item, and returns it together with the `last` span, if they are to share a draw.
    pub fn add(
        &mut self,
        item: &Item<'_>,
        pass: &DrawPass,
        camera: &Camera,
        last: Option<Span>,
    ) -> Result<Span, Error> {
        let first = last.map_or(self.used, |last| last.first);
        let first_vertex = (self.used.vertices - first.vertices) as u32;
        let (writer, buffers) = self.take(Counts::of_pass(item, pass))?;
        writer.write_pass(item, pass, camera, first_vertex, buffers);
        Ok(Span { first, count: self.used - first })
    }

    /// Writes all of a list, in place of anything else. Each of its batches then has to be [adapted](Self::adapt).
    pub fn write_list(&mut self, list: &DrawList, items: &[Item<'_>]) -> Result<(), Error> {
        self.clear();
        let (writer, buffers) = self.take(list.total())?;
        writer.write(list, items, &list.job(items, 0, 1), buffers);
        Ok(())
    }

    /// Puts a batch of the list into the form that its vertex shader reads. Trails are made `wider` by that factor.
    pub fn adapt(&mut self, &Batch { first, count, .. }: &Batch, kind: Kind, wider: f32) -> Span {
        if kind == Kind::Chain {
            // An instance takes one record of its four, which together are longer than WebGL2's longest stride.
            let shading = &mut self.shading[first.shading..][..count.shading];
            (0..shading.len() / 4).for_each(|quad| shading[quad] = shading[4 * quad]);
        } else {
            let indices = &mut self.indices[first.indices..][..count.indices];
            indices.iter_mut().for_each(|index| *index = index.saturating_sub(first.vertices as u32));
        }
        if kind == Kind::Trails && wider > 1.0 {
            widen(self.vertices[first.vertices..][..count.vertices].as_chunks_mut().0, wider);
        }
        Span { first, count }
    }

    /// Room for so much more.
    fn take(&mut self, count: Counts) -> Result<(&mut Writer, Buffers<'_>), Error> {
        let (start, end) = (self.used, self.used + count);
        let buffers = Buffers {
            vertices: room(&mut self.vertices, start.vertices..end.vertices, self.limit)?,
            indices: room(&mut self.indices, start.indices..end.indices, self.limit)?,
            sprites: room(&mut self.sprites, start.sprites..end.sprites, self.limit)?,
            models: room(&mut self.models, start.models..end.models, self.limit)?,
            shading: room(&mut self.shading, start.shading..end.shading, self.limit)?,
        };
        self.used = end;
        Ok((&mut self.writer, buffers))
    }
}

fn room<T: Pod>(values: &mut Vec<T>, range: Range<usize>, limit: u64) -> Result<&mut [T], Error> {
    check_fits(WHAT, (range.end as u64).saturating_mul(size_of::<T>() as u64), limit)?;
    values.resize(values.len().max(range.end), T::zeroed());
    Ok(&mut values[range])
}

/// Moves the ends of each edge apart, and fades them to match. A vertex shader sees only one end.
fn widen(edges: &mut [[Vertex; 2]], wider: f32) {
    for [left, right] in edges {
        let (from, to) = (Vec3::from(left.position), Vec3::from(right.position));
        let margin = (to - from) * (0.5 * (wider - 1.0));
        (left.position, right.position) = ((from - margin).into(), (to + margin).into());
        let alpha = f16::from_f32(f16::from_bits(left.color[3]).to_f32() / wider).to_bits();
        (left.color[3], right.color[3]) = (alpha, alpha);
    }
}

/// One view's finished geometry on the device. A buffer is made when it first has something to hold.
pub(crate) struct FinishedBuffers {
    vertices: GrowingBuffer,
    indices: GrowingBuffer,
    sprites: GrowingBuffer,
    models: GrowingBuffer,
    shading: GrowingBuffer,
}

impl FinishedBuffers {
    pub fn new() -> Self {
        let [vertices, sprites, models, shading] =
            [(); 4].map(|()| GrowingBuffer::new(WHAT, BufferUsages::VERTEX));
        Self { vertices, indices: GrowingBuffer::new(WHAT, BufferUsages::INDEX), sprites, models, shading }
    }

    pub fn upload(&mut self, gpu: &mut Gpu, finished: &Finished) -> Result<(), Error> {
        let Finished { used, vertices, indices, sprites, models, shading, .. } = finished;
        let contents: [(_, &[u8]); 5] = [
            (&mut self.vertices, bytemuck::cast_slice(&vertices[..used.vertices])),
            (&mut self.indices, bytemuck::cast_slice(&indices[..used.indices])),
            (&mut self.sprites, bytemuck::cast_slice(&sprites[..used.sprites])),
            (&mut self.models, bytemuck::cast_slice(&models[..used.models])),
            (&mut self.shading, bytemuck::cast_slice(&shading[..used.shading])),
        ];
        let mut filled = contents.into_iter().filter(|(_, bytes)| !bytes.is_empty());
        filled.try_for_each(|(buffer, bytes)| buffer.write(gpu, bytes).map(drop))
    }

    /// Draws a span that has been uploaded, from the buffers of its [`vertex_stage`].
    pub fn call(&self, Pass { style, shape, .. }: &Pass, Span { first, count }: Span) -> Call {
        fn from<T>(buffer: &GrowingBuffer, first: usize) -> Option<(wgpu::Buffer, u64)> {
            Some((buffer.get()?.clone(), (first * size_of::<T>()) as u64))
        }
        let shading = style.has_shading_records.then(|| from::<VertexShading>(&self.shading, first.shading));
        let shading = shading.flatten();
        let quads = |own, quads: usize| Call {
            vertices: [own, shading.clone(), None],
            indices: shape.indices.clone(),
            elements: 0..6,
            instances: 0..quads as u32,
        };
        match style.kind {
            Kind::Sprites | Kind::SortedSprites => {
                quads(from::<SpriteRecord>(&self.sprites, first.sprites), count.sprites)
            }
            Kind::Chain => quads(from::<Vertex>(&self.vertices, first.vertices), count.vertices / 4),
            Kind::Ribbons | Kind::Trails => Call {
                vertices: [from::<Vertex>(&self.vertices, first.vertices), shading, None],
                indices: self.indices.get().cloned(),
                elements: first.indices as u32..(first + count).indices as u32,
                instances: 0..1,
            },
            Kind::Models => {
                let call = shape.call(0..count.models as u32);
                let [mesh, ..] = call.vertices;
                Call { vertices: [from::<ModelRecord>(&self.models, first.models), mesh, shading], ..call }
            }
        }
    }
}
