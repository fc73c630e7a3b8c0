//! A view's batches, and their finished geometry in the host's own buffers.

use std::sync::{Mutex, PoisonError};

use emberlane::draw::{
    Buffers, Counts, DrawList, ModelRecord, Primitive, SortKey, SpriteRecord, Vertex, Writer,
};
use emberlane::effect::ColorSpace;

use super::{EmberView, VIEWS, Viewer};
use crate::boundary::{
    Def, EmberStatus, Outcome, Sized, fail, given, guard, pointers::init, read, read_or, slice,
};
use crate::index_or_none;
use crate::math::{EmberColor, EmberTransform, EmberVec2, EmberVec3};
use crate::program::{Catalog, EmberProgram, look::EmberBlend, names::nth};

#[derive(Default)]
pub(super) struct Batches {
    list: DrawList,
    /// Whether the list is of the view's present items.
    pub is_current: bool,
    breaks: Vec<SortKey>,
    /// Those that no job is using.
    writers: Mutex<Vec<Writer>>,
}

impl Viewer {
    fn list(&self) -> Outcome<&DrawList> {
        let unlisted =
            || fail(EmberStatus::InvalidArgument, "the view has not been listed since it was filled");
        self.batches.is_current.then_some(&self.batches.list).ok_or_else(unlisted)
    }
}

/// The place of one of the host's own draws among the items. It never grows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmberBreak {
    /// As in `EmberItem`.
    pub layer: i32,
    pub rank: f32,
    pub depth: f32,
}

/// How to merge a view's items into batches.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmberListDef {
    /// Set by `ember_list_def_init`.
    pub size: u32,
    pub break_count: u32,
    /// The places of the host's own draws, in the order of drawing. No batch reaches across one.
    pub breaks: *const EmberBreak,
    /// Whether each sprite is one `EmberSpriteRecord`, in place of four vertices and six indices.
    pub sprite_records: bool,
}

// SAFETY: it starts with its size, and has only numbers, flags and nullable pointers.
unsafe impl Def for EmberListDef {
    fn defaults() -> Self {
        Self { size: 0, breaks: std::ptr::null(), break_count: 0, sprite_records: false }
    }
}

/// Sets the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_list_def_init(out: *mut EmberListDef, size: usize) -> EmberStatus {
    // SAFETY: the header's rule for sized outputs.
    unsafe { init(out, size) }
}

/// The draw calls of a view, and the room that they take in each buffer.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmberListInfo {
    pub batch_count: u32,
    pub vertex_count: u32,
    pub index_count: u32,
    pub sprite_count: u32,
    pub model_count: u32,
}

/// Merges a filled view's items into as few batches as will give the same picture. With a `view_projection` there are
/// fewer, as items that do not overlap can then change places. `def` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_view_list(
    view: EmberView,
    def: *const EmberListDef,
    out: *mut EmberListInfo,
    size: usize,
) -> EmberStatus {
    guard(|| {
        // SAFETY: the header's rules for defs, arrays and sized outputs.
        let (def, breaks, out) = unsafe {
            let def = read_or(def, "def")?;
            (def, slice(def.breaks, def.break_count as usize, "breaks")?, Sized::new(out, size)?)
        };
        VIEWS.write(view.id, |Viewer { items, options, batches, .. }| {
            items.with_all(|items| {
                batches.breaks.clear();
                batches.breaks.extend(breaks.iter().map(|it| SortKey::new(it.layer, it.rank, it.depth)));
                let (mut options, catalog) = (*options, Catalog::read());
                (options.breaks, options.sprite_records) = (&batches.breaks, def.sprite_records);
                batches.list.fill(items, &options, |item, entry| {
                    item.batch_key(&item.passes()[entry.pass], |texture| {
                        catalog.texture(item.program(), texture)
                    })
                });
                let Counts { vertices, indices, sprites, models, .. } = batches.list.total();
                let counts =
                    [batches.list.batches().len(), vertices, indices, sprites, models].map(u32::try_from);
                batches.is_current = counts.iter().all(Result::is_ok);
                let [Ok(batch_count), Ok(vertex_count), Ok(index_count), Ok(sprite_count), Ok(model_count)] =
                    counts
                else {
                    return Err(fail(
                        EmberStatus::Unsupported,
                        "the view has more geometry than 32 bits can count",
                    ));
                };
                out.write(EmberListInfo { batch_count, vertex_count, index_count, sprite_count, model_count })
            })
        })
    })
}

/// The buffer that a batch draws from.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum EmberDrawKind {
    /// Triangles, from the indices.
    Triangles = 0,
    /// An instance of a quad for each sprite record.
    Sprites = 1,
    /// An instance of a part of a mesh for each model record.
    Models = 2,
}

/// One draw call. Depth is always tested.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmberDrawBatch {
    /// A program that has the batch's texture and mesh. The id is 0 if that handle has been destroyed.
    pub program: EmberProgram,
    /// The number that stands for the texture's pixels, or 0 without a texture.
    pub texture_id: u64,
    pub kind: EmberDrawKind,
    /// The first index or record.
    pub first: u32,
    /// The number of indices or records.
    pub count: u32,
    /// The number of the def's breaks that come before it.
    pub section: u32,
    /// The program's texture that multiplies colour and alpha, or `EMBER_NONE`.
    pub texture: u32,
    /// The program's mesh, or `EMBER_NONE`.
    pub mesh: u32,
    /// The mesh's triangles that each model draws.
    pub first_triangle: u32,
    pub triangle_count: u32,
    pub blend: EmberBlend,
    /// This and the next four are as in `EmberPool`.
    pub alpha_cutoff: f32,
    pub soft_depth: f32,
    pub one_sided: bool,
    pub writes_depth: bool,
    pub lit: bool,
    /// Whether its colours are sRGB-encoded, and not linear.
    pub srgb: bool,
}

/// Describes one of a listed view's batches. They are in the order of drawing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_view_batch(
    view: EmberView,
    index: u32,
    out: *mut EmberDrawBatch,
    size: usize,
) -> EmberStatus {
    guard(|| {
        // SAFETY: the header's rule for sized outputs.
        let out = unsafe { Sized::new(out, size) }?;
        VIEWS.read(view.id, |view| {
            let list = view.list()?;
            let batch = nth(list.batches(), index, "batch")?;
            let (entry, first, count) = (list.entries()[batch.entries.start], batch.first, batch.count);
            view.items.with_all(|items| {
                let (program, pass) = (items[entry.item].program(), &items[entry.item].passes()[entry.pass]);
                let (kind, first, count, mesh, triangles) = match pass.primitive {
                    Primitive::Models { mesh, ref triangles, .. } => {
                        (EmberDrawKind::Models, first.models, count.models, Some(mesh), triangles.clone())
                    }
                    _ if count.sprites > 0 => {
                        (EmberDrawKind::Sprites, first.sprites, count.sprites, None, 0..0)
                    }
                    _ => (EmberDrawKind::Triangles, first.indices, count.indices, None, 0..0),
                };
                let material = &pass.material;
                let texture_id =
                    material.texture.map_or(0, |texture| Catalog::read().texture(program, texture));
                out.write(EmberDrawBatch {
                    program: EmberProgram::of(program),
                    texture_id,
                    kind,
                    first: first as u32,
                    count: count as u32,
                    section: batch.section as u32,
                    texture: index_or_none(material.texture),
                    mesh: index_or_none(mesh),
                    first_triangle: triangles.start as u32,
                    triangle_count: triangles.len() as u32,
                    blend: material.blend.into(),
                    alpha_cutoff: material.alpha_cutoff,
                    soft_depth: material.soft_depth,
                    one_sided: material.one_sided,
                    writes_depth: material.writes_depth,
                    lit: material.lit,
                    srgb: program.effect().color_space == ColorSpace::Srgb,
                })
            })
        })
    })
}

/// A corner of a sprite, a chain or a trail: 28 bytes. From the front, a sprite's triangles run clockwise. It never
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

const _: () = assert!(
    size_of::<EmberPackedVertex>() == size_of::<Vertex>()
        && size_of::<EmberSpriteRecord>() == size_of::<SpriteRecord>()
        && size_of::<EmberModelRecord>() == size_of::<ModelRecord>()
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
}

// SAFETY: it starts with its size, and has only numbers and nullable pointers.
unsafe impl Def for EmberBuffersDef {
    fn defaults() -> Self {
        // SAFETY: all zeros are 0 and null.
        unsafe { std::mem::zeroed() }
    }
}

/// Sets the defaults, which have room for nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_buffers_def_init(out: *mut EmberBuffersDef, size: usize) -> EmberStatus {
    // SAFETY: the header's rule for sized outputs.
    unsafe { init(out, size) }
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
            view.items.with_all(|items| {
                let (list, writers) =
                    (view.list()?, || view.batches.writers.lock().unwrap_or_else(PoisonError::into_inner));
                let (job, total) = (list.job(items, job as usize, jobs as usize), list.total());
                let (first, count) = (job.first, job.count);
                // SAFETY: the header's rule for arrays. No other job has these parts, and their items are plain
                // numbers.
                let buffers = unsafe {
                    Buffers {
                        shading: &mut [],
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
                let mut writer = writers().pop().unwrap_or_default();
                writer.write(list, items, &job, buffers);
                writers().push(writer);
                Ok(())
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
    Ok(unsafe { std::slice::from_raw_parts_mut(start.add(first), count) })
}
