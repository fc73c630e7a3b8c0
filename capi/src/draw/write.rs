//! Finished geometry, in the host's own buffers or in those that a view lends.

use alloc::vec::Vec;

use emberlane::draw::{Buffers, Counts, ModelRecord, Primitive, SpriteRecord, Vertex, VertexShading};

use super::list::in_32_bits;
use super::{EmberView, VIEWS};
use crate::boundary::{Def, EmberStatus, Outcome, Sized, fail, given, guard, pointers::init, read};
use crate::math::{EmberColor, EmberTransform, EmberVec2, EmberVec3};
use crate::program::material::EmberShading;

/// A corner of a sprite, a chain, a trail or a ribbon: 28 bytes. From the front, a sprite's triangles run clockwise. It never
/// grows.
#[repr(C)]
pub struct EmberPackedVertex {
    /// In the world.
    pub position: EmberVec3,
    /// In the texture, where (0, 0) is the top left.
    pub uv: EmberVec2,
    /// Red, green, blue and straight alpha, as half floats.
    pub color: [u16; 4],
}

/// One sprite: 64 bytes. Its corner (x, y), from (0, 0) at the image's top left to (1, 1), is at origin + x across +
/// y down. It never grows.
#[repr(C)]
pub struct EmberSpriteRecord {
    pub origin: EmberVec3,
    pub across: EmberVec3,
    pub down: EmberVec3,
    /// Of the top left corner, and of the bottom right one.
    pub uvs: [EmberVec2; 2],
    /// Red, green, blue and straight alpha, as half floats.
    pub color: [u16; 4],
    /// The factor on alpha at the bottom edge. It is 1, except for a streak.
    pub fade: f32,
}

/// One copy of a part of a mesh: 64 bytes. It never grows.
#[repr(C)]
pub struct EmberModelRecord {
    /// From the mesh to the world.
    pub transform: EmberTransform,
    /// With the part's colour multiplied in.
    pub color: EmberColor,
}

/// What a `shaded` material needs besides a vertex or a record: 112 bytes. It never grows.
#[repr(C)]
pub struct EmberShadingRecord {
    pub inputs: EmberShading,
    /// The texture coordinates of the top left and the bottom right of a sprite's frame. For others, (0, 0) and (1, 1).
    pub cell: [EmberVec2; 2],
    /// The same for the frame that it fades into.
    pub next_cell: [EmberVec2; 2],
    /// A vertex's place in its sprite, from (0, 0) at the top left to (1, 1), or a ribbon's `uv`. With a record it is 0.
    pub local: EmberVec2,
    /// The share of the way to the next frame.
    pub frame_share: f32,
    /// On a ribbon, the share of its length from the head.
    pub along: f32,
}

const _: () = assert!(
    size_of::<EmberPackedVertex>() == size_of::<Vertex>()
        && size_of::<EmberSpriteRecord>() == size_of::<SpriteRecord>()
        && size_of::<EmberModelRecord>() == size_of::<ModelRecord>()
        && size_of::<EmberShadingRecord>() == size_of::<VertexShading>()
);

/// The host's buffers for a whole view, each with the number of items that it has room for. They are never read, and
/// are written from front to back, so they may be mapped from the GPU.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmberBuffersDef {
    /// Set by `ember_buffers_def_init`.
    pub size: u32,
    pub vertex_count: u32,
    pub index_count: u32,
    pub sprite_count: u32,
    pub model_count: u32,
    pub vertices: *mut EmberPackedVertex,
    pub indices: *mut u32,
    pub sprites: *mut EmberSpriteRecord,
    pub models: *mut EmberModelRecord,
    /// A host that draws every material as a plain one may leave it null, with no room.
    pub shading: *mut EmberShadingRecord,
    pub shading_count: u32,
}

// SAFETY: it starts with its size, and has only numbers and nullable pointers.
unsafe impl Def for EmberBuffersDef {
    fn defaults() -> Self {
        // SAFETY: all zeros are 0 and null.
        unsafe { core::mem::zeroed() }
    }
}

/// Sets the defaults, which have room for nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_buffers_def_init(out: *mut EmberBuffersDef, size: usize) -> EmberStatus {
    // SAFETY: the header's rule for sized outputs.
    guard(|| unsafe { init(out, size) })
}

/// Writes share number `job`, from 0, of a listed view's geometry. Call it once for each of so many `jobs`, from any
/// threads at once, with the same buffers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_view_write(
    view: EmberView,
    buffers: *const EmberBuffersDef,
    job: u32,
    jobs: u32,
) -> EmberStatus {
    guard(|| {
        // SAFETY: the header's rule for defs.
        let def = unsafe { read(buffers, EmberBuffersDef::defaults(), "buffers") }?;
        if job >= jobs {
            return Err(fail(EmberStatus::InvalidArgument, format_args!("there is no job {job} of {jobs}")));
        }
        VIEWS.read(view.id, |view| {
            view.items.with_all(|items, _| {
                let list = view.list()?;
                let (job, total) = (list.job(items, job as usize, jobs as usize), list.total());
                let (first, count) = (job.first, job.count);
                // SAFETY: the header's rule for arrays. No other job has these parts, and their items are plain
                // numbers.
                let buffers = unsafe {
                    Buffers {
                        shading: if def.shading.is_null() && def.shading_count == 0 {
                            &mut []
                        } else {
                            part(
                                def.shading.cast(),
                                def.shading_count,
                                [first.shading, count.shading, total.shading],
                                "shading",
                            )?
                        },
                        vertices: part(
                            def.vertices.cast(),
                            def.vertex_count,
                            [first.vertices, count.vertices, total.vertices],
                            "vertices",
                        )?,
                        indices: part(
                            def.indices,
                            def.index_count,
                            [first.indices, count.indices, total.indices],
                            "indices",
                        )?,
                        sprites: part(
                            def.sprites.cast(),
                            def.sprite_count,
                            [first.sprites, count.sprites, total.sprites],
                            "sprites",
                        )?,
                        models: part(
                            def.models.cast(),
                            def.model_count,
                            [first.models, count.models, total.models],
                            "models",
                        )?,
                    }
                };
                view.scratches.with(|scratch| {
                    scratch.writer.write(list, items, &job, buffers);
                    Ok(())
                })
            })
        })
    })
}

/// The `count` items from `first` on, in a buffer that must have room for `total`.
///
/// # Safety
/// `start` is null, or has `room` items, of which nothing else uses these for `'a`.
unsafe fn part<'a, T>(
    start: *mut T,
    room: u32,
    [first, count, total]: [usize; 3],
    name: &str,
) -> Outcome<&'a mut [T]> {
    if (room as usize) < total {
        return Err(fail(
            EmberStatus::InvalidArgument,
            format_args!("`{name}` has room for {room}, and the view takes {total}"),
        ));
    }
    if total == 0 {
        return Ok(&mut []);
    }
    given((!start.is_null()).then_some(()), name)?;
    if !start.is_aligned() {
        return Err(fail(EmberStatus::InvalidArgument, format_args!("`{name}` is misaligned")));
    }
    assert!(first + count <= total);
    // SAFETY: the caller's promise, and the checks above.
    Ok(unsafe { core::slice::from_raw_parts_mut(start.add(first), count) })
}

/// The ribbons of one item, as triangles.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmberRibbons {
    pub vertex_count: u32,
    pub index_count: u32,
    pub vertices: *const EmberPackedVertex,
    /// They count from the first of `vertices`. Triangles that are left over have no area.
    pub indices: *const u32,
    /// One for each vertex, or null if the material is not `shaded`.
    pub shading: *const EmberShadingRecord,
}

/// The arrays that [`ember_view_ribbons`] lends.
#[derive(Default)]
pub(super) struct Ribbons {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    shading: Vec<VertexShading>,
}

/// Lends an item's ribbons, for a renderer that builds other items from their columns. An item that is not
/// drawn as ribbons has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_view_ribbons(
    view: EmberView,
    item: u32,
    out: *mut EmberRibbons,
    size: usize,
) -> EmberStatus {
    view.with_item(item, |item, view, _| {
        // SAFETY: the header's rule for sized outputs.
        let out = unsafe { Sized::new(out, size) }?;
        let pass = item.passes().first().filter(|pass| pass.primitive == Primitive::Ribbons);
        let count = pass.map(|pass| Counts::of_pass(&item, pass)).unwrap_or_default();
        let [vertex_count, index_count] = in_32_bits([count.vertices, count.indices])?;
        out.write(view.scratches.with(|scratch| {
            let Ribbons { vertices, indices, shading } = &mut scratch.ribbons;
            resize(vertices, count.vertices)?;
            resize(indices, count.indices)?;
            resize(shading, count.shading)?;
            if let Some(pass) = pass {
                let buffers = Buffers { vertices, indices, shading, ..Buffers::default() };
                scratch.writer.write_pass(&item, pass, &view.options.camera, 0, buffers);
            }
            let shading = if shading.is_empty() { core::ptr::null() } else { shading.as_ptr().cast() };
            let (vertices, indices) = (vertices.as_ptr().cast(), indices.as_ptr());
            Ok(EmberRibbons { vertex_count, index_count, vertices, indices, shading })
        })?)
    })
}

fn resize<T: Clone + Default>(list: &mut Vec<T>, len: usize) -> Outcome {
    list.try_reserve(len.saturating_sub(list.len()))?;
    list.resize(len, T::default());
    Ok(())
}
