//! What a [`Writer`](super::Writer) writes, and where to.

use bytemuck::{Pod, Zeroable};

use crate::draw::{Counts, Shading};

/// A corner of a sprite, a chain, a trail or a ribbon: 28 bytes. From the front, a sprite's triangles run clockwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// X, Y and Z in the world.
    pub position: [f32; 3],
    /// The texture coordinates, where (0, 0) is the top left and (1, 1) the bottom right.
    pub uv: [f32; 2],
    /// Red, green, blue and straight alpha in the effect's colour space, as IEEE half floats.
    pub color: [u16; 4],
}

/// One sprite, for instanced drawing: 64 bytes. Its corner (x, y), from (0, 0) at the image's top left to (1, 1), is
/// at `origin` + x × `across` + y × `down`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct SpriteRecord {
    /// The top left corner, in the world.
    pub origin: [f32; 3],
    /// The way from the top left corner to the top right one.
    pub across: [f32; 3],
    /// The way from the top left corner to the bottom left one.
    pub down: [f32; 3],
    /// The texture coordinates of the top left corner, and then of the bottom right one.
    pub uvs: [f32; 4],
    /// Red, green, blue and straight alpha in the effect's colour space, as IEEE half floats.
    pub color: [u16; 4],
    /// The factor on alpha at the bottom edge. It is 1, except for a streak.
    pub fade: f32,
}

/// One copy of a part of a mesh, for instanced drawing: 64 bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct ModelRecord {
    /// The mesh's X, Y and Z axes in the world, and then its origin.
    pub transform: [[f32; 3]; 4],
    /// Red, green, blue and straight alpha in the effect's colour space, with the part's colour multiplied in.
    pub color: [f32; 4],
}

/// What a pass that [is shaded](crate::draw::DrawPass::is_shaded) needs besides a [`Vertex`] or a record: 112 bytes. With a
/// record, `local` is left as 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct VertexShading {
    /// What the material's expressions give.
    pub inputs: Shading,
    /// The texture coordinates of the top left and the bottom right of a sprite's frame. For others they are 0, 0, 1, 1.
    pub cell: [f32; 4],
    /// The same for the frame that it fades into.
    pub next_cell: [f32; 4],
    /// The vertex's place in a sprite, from (0, 0) at the top left to (1, 1). On a ribbon it is the texture coordinates.
    pub local: [f32; 2],
    /// The share of the way to the next frame, from 0 to 1.
    pub frame_share: f32,
    /// On a ribbon, `u`. Elsewhere it is 0.
    pub along: f32,
}

/// The host's buffers, or one job's part of them. They are never read, and are written from front to back, so they
/// may be mapped from a GPU.
#[derive(Debug, Default)]
pub struct Buffers<'a> {
    /// Room for the vertices.
    pub vertices: &'a mut [Vertex],
    /// Room for the indices.
    pub indices: &'a mut [u32],
    /// Room for the sprite records.
    pub sprites: &'a mut [SpriteRecord],
    /// Room for the model records.
    pub models: &'a mut [ModelRecord],
    /// Room for the shading records. A host that draws only plain materials may leave it empty.
    pub shading: &'a mut [VertexShading],
}

impl Buffers<'_> {
    /// Takes so many places off the front of each, such as a [job's](crate::draw::DrawJob::count).
    ///
    /// # Panics
    /// If one is too short.
    #[must_use]
    #[inline]
    pub fn split_off(&mut self, count: Counts) -> Self {
        Self {
            vertices: front(&mut self.vertices, count.vertices),
            indices: front(&mut self.indices, count.indices),
            sprites: front(&mut self.sprites, count.sprites),
            models: front(&mut self.models, count.models),
            shading: if self.shading.is_empty() { &mut [] } else { front(&mut self.shading, count.shading) },
        }
    }
}

#[inline]
fn front<'a, T>(rest: &mut &'a mut [T], len: usize) -> &'a mut [T] {
    rest.split_off_mut(..len).expect("a buffer is shorter than the draw list asks for")
}
