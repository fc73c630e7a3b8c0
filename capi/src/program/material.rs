//! What a material has besides its first texture and its blending.

use emberlane::Program;
use emberlane::draw::{DrawPass, Primitive, Shading};

use super::assets::EmberWrap;
use super::names::nth;
use super::{Catalog, EmberProgram};
use crate::boundary::{EmberStatus, Sized, fail, guard};
use crate::index_or_none;
use crate::math::{EmberVec2, EmberVec3};

/// The steps of shading that a pool or a batch has besides its texture and its blend mode. docs/shading.md defines them.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmberMaterial {
    /// The number that stands for the pixels of `detail`, or 0 without it.
    pub detail_id: u64,
    /// The same for `normal_map`.
    pub normal_map_id: u64,
    /// The program's texture that masks or distorts the first, or `EMBER_NONE`. It repeats.
    pub detail: u32,
    /// The program's texture of normals, or `EMBER_NONE`.
    pub normal_map: u32,
    /// How often `detail` repeats across and down.
    pub detail_tiling: EmberVec2,
    /// What lies beyond the edges of the first texture, across and down. For a tiled ribbon it differs from the texture's own.
    pub wrap: [EmberWrap; 2],
    /// The depth in world units at which the geometry starts to fade, or 0. At half of it nothing is left.
    pub near_fade: f32,
    /// How far the normals of a sprite or a ribbon bend outward: 0 is flat, and 1 is a ball or a tube.
    pub roundness: f32,
    /// How far light wraps round to the far side, from 0 to 1.
    pub translucency: f32,
    /// If positive, alpha is multiplied by (1 - cos) to this power, which keeps only the outline.
    pub rim: f32,
    /// The `custom` numbers that the effect sets, from 0 to 4.
    pub custom_count: u32,
    /// Whether its vertices or records each have an `EmberShadingRecord`.
    pub shaded: bool,
    /// Whether each frame of a sprite fades into the next.
    pub blends_frames: bool,
    /// Whether the `erosion` of its inputs counts.
    pub erodes: bool,
    /// Whether their `additive` does.
    pub partly_additive: bool,
    /// Whether their `refraction` does, so that it reads the scene behind.
    pub refracts: bool,
    /// Whether it is a ribbon, which is round only across its width, and is not widened when thin.
    pub ribbon: bool,
    /// Whether the backs of a mesh's triangles are drawn too.
    pub two_sided_mesh: bool,
}

impl EmberMaterial {
    pub fn new(program: &Program, pass: &DrawPass) -> Self {
        let (material, catalog) = (&pass.material, Catalog::read());
        let [_, detail, normal_map] = material.textures();
        let id = |texture: Option<usize>| texture.map_or(0, |texture| catalog.texture(program, texture));
        Self {
            detail_id: id(detail),
            normal_map_id: id(normal_map),
            detail: index_or_none(detail),
            normal_map: index_or_none(normal_map),
            detail_tiling: material.detail.as_ref().map(|detail| detail.tiling.into()).unwrap_or_default(),
            wrap: pass.wrap.map(Into::into),
            near_fade: material.near_fade,
            roundness: material.roundness,
            translucency: material.translucency,
            rim: material.rim,
            custom_count: material.custom.len() as u32,
            shaded: pass.is_shaded(),
            blends_frames: material.blends_frames,
            erodes: material.erosion.is_some(),
            partly_additive: material.additive.is_some(),
            refracts: material.refraction.is_some(),
            ribbon: pass.primitive == Primitive::Ribbons,
            two_sided_mesh: matches!(pass.primitive, Primitive::Models { two_sided: true, .. }),
        }
    }
}

/// Describes the material of a pool's sprites, ribbons or models. One that draws none of those is an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_program_material(
    program: EmberProgram,
    pool: u32,
    out: *mut EmberMaterial,
    size: usize,
) -> EmberStatus {
    guard(|| {
        // SAFETY: the header's rule for sized outputs.
        let (out, program) = (unsafe { Sized::new(out, size) }?, program.get()?);
        nth(&program.effect().pools, pool, "pool")?;
        let pass = program
            .passes(pool as usize)
            .iter()
            .find(|pass| !matches!(pass.primitive, Primitive::Trails { .. }));
        let pass = pass
            .ok_or_else(|| fail(EmberStatus::InvalidArgument, format_args!("pool {pool} has no material")))?;
        out.write(EmberMaterial::new(&program, pass))
    })
}

/// What a material's expressions give for one particle: 16 numbers. Those of a step that it lacks are 0. It never grows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmberShading {
    /// The alpha below which erosion leaves nothing.
    pub erosion: f32,
    /// The range of alpha over which what is left becomes opaque.
    pub softness: f32,
    /// The range of alpha that shows `edge_color`.
    pub edge_width: f32,
    /// From 0, which covers what is behind, to 1, which only adds light.
    pub additive: f32,
    /// Red, green and blue.
    pub edge_color: EmberVec3,
    /// The most that the scene behind is moved, in world units.
    pub refraction: f32,
    /// Widths and heights of the detail texture by which it is moved right and down.
    pub offset: EmberVec2,
    /// How much the detail's red multiplies the alpha.
    pub mask: f32,
    /// The most that the detail moves the first texture, in widths and heights of a frame.
    pub distortion: f32,
    /// For the host's own shader.
    pub custom: [f32; 4],
}

impl From<Shading> for EmberShading {
    fn from(it: Shading) -> Self {
        let Shading { erosion, softness, edge_width, additive, refraction, mask, distortion, custom, .. } =
            it;
        let ([x, y, z], [right, down]) = (it.edge_color, it.offset);
        let (edge_color, offset) = (EmberVec3 { x, y, z }, EmberVec2 { x: right, y: down });
        Self {
            erosion,
            softness,
            edge_width,
            additive,
            edge_color,
            refraction,
            offset,
            mask,
            distortion,
            custom,
        }
    }
}
