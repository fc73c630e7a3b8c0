//! A view's batches and lights.

use alloc::vec::Vec;
use core::mem::MaybeUninit;

use emberlane::Program;
use emberlane::draw::{Batch, Counts, DrawList, DrawPass, Light, Primitive, SortKey};
use emberlane::effect::ColorSpace;

use super::{EmberView, VIEWS, Viewer};
use crate::boundary::{
    Def, EmberStatus, Outcome, Sized, fail, given, guard, guard_for, pointers::init, read_or, refill, slice,
};
use crate::index_or_none;
use crate::math::EmberVec3;
use crate::program::{Catalog, EmberProgram, look::EmberBlend, material::EmberMaterial, names::nth};

#[derive(Default)]
pub(super) struct Batches {
    list: DrawList,
    /// Whether the list is of the view's present items.
    pub is_current: bool,
    breaks: Vec<SortKey>,
}

impl Viewer {
    pub(super) fn list(&self) -> Outcome<&DrawList> {
        let unlisted =
            || fail(EmberStatus::InvalidArgument, "the view has not been listed since it was filled");
        self.batches.is_current.then_some(&self.batches.list).ok_or_else(unlisted)
    }
}

impl EmberView {
    /// Calls `call` with a batch, and with the program and the pass that have its material.
    fn with_batch<Call>(self, index: u32, call: Call) -> EmberStatus
    where
        Call: FnOnce(&Batch, &Program, &DrawPass) -> Outcome,
    {
        guard_for::<Call>(|| {
            VIEWS.read(self.id, |view| {
                let list = view.list()?;
                let batch = nth(list.batches(), index, "batch")?;
                let entry = list.entries()[batch.entries.start];
                view.items.with_all(|items, _| {
                    call(batch, items[entry.item].program(), &items[entry.item].passes()[entry.pass])
                })
            })
        })
    }
}

pub(super) fn in_32_bits<const N: usize>(counts: [usize; N]) -> Outcome<[u32; N]> {
    if counts.iter().any(|&count| u32::try_from(count).is_err()) {
        return Err(fail(EmberStatus::Unsupported, "the view has more geometry than 32 bits can count"));
    }
    Ok(counts.map(|count| count as u32))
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
        Self { size: 0, breaks: core::ptr::null(), break_count: 0, sprite_records: false }
    }
}

/// Sets the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_list_def_init(out: *mut EmberListDef, size: usize) -> EmberStatus {
    // SAFETY: the header's rule for sized outputs.
    guard(|| unsafe { init(out, size) })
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
    pub shading_count: u32,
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
            items.with_all(|items, _| {
                refill(batches, |batches| {
                    batches.breaks.clear();
                    batches.breaks.extend(breaks.iter().map(|it| SortKey::new(it.layer, it.rank, it.depth)));
                    let (mut options, catalog) = (*options, Catalog::read());
                    (options.breaks, options.sprite_records) = (&batches.breaks, def.sprite_records);
                    batches.list.fill(items, &options, |item, entry| {
                        item.batch_key(&item.passes()[entry.pass], |texture| {
                            catalog.texture(item.program(), texture)
                        })
                    });
                    Ok(())
                })?;
                let Counts { vertices, indices, sprites, models, shading, .. } = batches.list.total();
                let counts =
                    in_32_bits([batches.list.batches().len(), vertices, indices, sprites, models, shading]);
                batches.is_current = counts.is_ok();
                let [batch_count, vertex_count, index_count, sprite_count, model_count, shading_count] =
                    counts?;
                out.write(EmberListInfo {
                    batch_count,
                    vertex_count,
                    index_count,
                    sprite_count,
                    model_count,
                    shading_count,
                })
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

/// One draw call. Depth is always tested. `ember_view_material` has the rest of its shading.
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
    /// The first of the vertices that its indices name.
    pub first_vertex: u32,
    /// If its material is `shaded`, the shading record of that vertex or of its first record. The others follow in step.
    pub first_shading: u32,
}

/// Describes one of a listed view's batches. They are in the order of drawing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_view_batch(
    view: EmberView,
    index: u32,
    out: *mut EmberDrawBatch,
    size: usize,
) -> EmberStatus {
    view.with_batch(index, |batch, program, pass| {
        // SAFETY: the header's rule for sized outputs.
        let (out, first, count) = (unsafe { Sized::new(out, size) }?, batch.first, batch.count);
        let (kind, first, count, mesh, triangles) = match pass.primitive {
            Primitive::Models { mesh, ref triangles, .. } => {
                (EmberDrawKind::Models, first.models, count.models, Some(mesh), triangles.clone())
            }
            _ if count.sprites > 0 => (EmberDrawKind::Sprites, first.sprites, count.sprites, None, 0..0),
            _ => (EmberDrawKind::Triangles, first.indices, count.indices, None, 0..0),
        };
        let material = &pass.material;
        let texture_id = material.texture.map_or(0, |texture| Catalog::read().texture(program, texture));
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
            first_vertex: batch.first.vertices as u32,
            first_shading: batch.first.shading as u32,
        })
    })
}

/// Describes the rest of a batch's shading.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_view_material(
    view: EmberView,
    batch: u32,
    out: *mut EmberMaterial,
    size: usize,
) -> EmberStatus {
    view.with_batch(batch, |_, program, pass| {
        // SAFETY: the header's rule for sized outputs.
        unsafe { Sized::new(out, size) }?.write(EmberMaterial::new(program, pass))
    })
}

/// A point light: 28 bytes. At a distance d within its radius it gives color (1 - (d / radius)^2)^2. It never grows.
#[repr(C)]
pub struct EmberLight {
    /// In the world.
    pub position: EmberVec3,
    /// In world units, and above 0.
    pub radius: f32,
    /// Red, green and blue in linear light. 1 lights a white surface to white.
    pub color: EmberVec3,
}

const _: () = assert!(size_of::<EmberLight>() == size_of::<Light>());

/// Lends the lights that may reach into a listed view, until it is listed again. The 16 that add the most come first.
#[unsafe(no_mangle)]
pub extern "C" fn ember_view_lights(
    view: EmberView,
    out: Option<&mut MaybeUninit<*const EmberLight>>,
    count: Option<&mut MaybeUninit<u32>>,
) -> EmberStatus {
    guard(|| {
        let (out, count) = (given(out, "out")?, given(count, "count")?);
        VIEWS.read(view.id, |view| {
            let lights = view.list()?.lights();
            out.write(lights.as_ptr().cast());
            count.write(lights.len().try_into().unwrap_or(u32::MAX));
            Ok(())
        })
    })
}
