//! The colour of a fragment whose material is not plain. `docs/shading.md` has the rules, in this order.

use emberlane::effect::{Blend, ColorSpace, Material};
use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};

use super::texture::{Lod, Sampler};
use super::{Lens, cell::Cell, facet::Facet, lighting::Lighting, raster::Raster, shade::smoothstep};

/// A material's textures.
pub struct Textures {
    pub first: Option<Sampler>,
    pub detail: Option<Sampler>,
    pub normals: Option<Sampler>,
}

/// A material, with all that it reads.
pub struct Surface<'a> {
    pub material: &'a Material,
    pub textures: &'a Textures,
    /// How far normals bend toward the right and the top.
    pub roundness: Vec2,
    pub lens: &'a Lens,
    pub space: ColorSpace,
    pub lighting: Lighting<'a>,
    /// The picture that refraction shows.
    pub scene: Option<&'a Raster>,
}

/// One sample of a triangle.
pub struct Fragment {
    /// The texture coordinates, or for a facet the weights of its corners.
    pub uv: Vec2,
    /// The vertex colour, as [`Alpha::hold`](super::Alpha::hold) gives it.
    pub tint: Vec4,
    /// The factor on alpha for the nearness of what is behind.
    pub softness: f32,
    /// The column and the row.
    pub place: Vec2,
}

/// The mipmaps for the first texture, the detail and the normal map.
pub type Lods = [Lod; 3];
/// For the first texture and the normal map, the cells of the two frames.
pub type Cells = [[Option<Cell>; 2]; 2];

impl Surface<'_> {
    /// The mipmaps that suit these changes of the weights from one sample to the next, across and down.
    pub fn lods(&self, facet: &Facet, steps: [Vec2; 2]) -> Lods {
        let (steps, [low, high]) = (steps.map(|step| facet.local.change(step)), facet.frames.cells[0]);
        let tiling = self.material.detail.as_ref().map_or(Vec2::ONE, |detail| detail.tiling);
        let Textures { first, detail, normals } = self.textures;
        [(first, high - low), (detail, tiling), (normals, high - low)].map(|(sampler, scale)| {
            sampler.as_ref().map_or(Lod::default(), |sampler| sampler.lod(steps.map(|step| step * scale)))
        })
    }

    pub fn cells(&self, facet: &Facet) -> Cells {
        [&self.textures.first, &self.textures.normals]
            .map(|sampler| facet.frames.cells.map(|corners| sampler.as_ref()?.cell(corners)))
    }

    /// The colour to blend, held as its mode needs, unless it is discarded.
    #[inline]
    pub fn shade(&self, facet: &Facet, at: &Fragment, lods: &Lods, cells: &Cells) -> Option<Vec4> {
        let (material, camera) = (self.material, &self.lens.camera);
        let local = facet.local.at(at.uv);
        let (mut moved, mut mask) = (local, 1.0);
        if let (Some(sampler), Some(detail)) = (&self.textures.detail, &material.detail) {
            let inputs = facet.detail.at(at.uv);
            let texel = sampler.sample(local * detail.tiling - inputs.xy(), lods[1]);
            moved += (texel.xy() * 2.0 - 1.0) * inputs.w;
            mask += (texel.x - 1.0) * inputs.z;
        }
        let first = self.textures.first.as_ref();
        let texel = first.map_or(Vec4::ONE, |sampler| read(sampler, facet, moved, lods[0], &cells[0]));

        // `cover` is the factor on the texel, whose colours already have its alpha in them unless the mode is opaque.
        let [erosion, softness, edge_width, additive] = facet.erosion.at(at.uv).to_array();
        let (mut cover, mut edge) = (mask, 0.0);
        if material.erosion.is_some() {
            let left = texel.w * mask - erosion.max(0.0);
            if left <= 0.0 {
                return None;
            }
            cover = (left / softness).min(1.0) / texel.w;
            if edge_width > 0.0 {
                edge = (1.0 - left / edge_width).max(0.0) * (erosion / edge_width).min(1.0);
            }
        }
        cover *= at.tint.w;
        if (cover * texel.w).max(0.0) < material.alpha_cutoff {
            return None;
        }
        let is_opaque = material.blend == Blend::Opaque;
        if !is_opaque && (cover <= 0.0 || texel == Vec4::ZERO) {
            return Some(Vec4::ZERO);
        }
        let (tint, held) =
            if is_opaque { (at.tint.xyz(), 1.0) } else { (at.tint.xyz() / at.tint.w, texel.w) };
        let mut color = tint * texel.xyz();

        let position = facet.position.at(at.uv);
        let mut normal = Vec3::ZERO;
        if material.lit || material.rim > 0.0 || material.refraction.is_some() {
            let map = self.textures.normals.as_ref();
            let map =
                map.map_or(Vec3::Z, |map| read(map, facet, moved, lods[2], &cells[1]).xyz() * 2.0 - 1.0);
            let bulge = self.roundness * Vec2::new(2.0 * local.x - 1.0, 1.0 - 2.0 * local.y);
            normal = bent(facet, at.uv, map + bulge.extend(0.0));
        }
        if material.lit {
            let (lighting, wrap) = (&self.lighting, material.translucency);
            color *= lighting.distant(normal, wrap) + lighting.near(position, normal, wrap);
            if self.space == ColorSpace::Srgb {
                color =
                    color.min(Vec3::splat(if material.blend == Blend::Premultiplied { 1.0 } else { held }));
            }
        }
        let inputs = facet.edge.at(at.uv);
        color += (inputs.xyz() * held - color) * edge;

        cover *= at.softness;
        if material.rim > 0.0 {
            let facing = normal.dot(self.lens.line_of_sight(position).normalize_or_zero());
            cover *= (1.0 - facing.abs()).max(0.0).powf(material.rim);
        }
        if material.near_fade > 0.0 {
            cover *= smoothstep((2.0 * camera.depth(position) / material.near_fade - 1.0).clamp(0.0, 1.0));
        }
        let alpha = cover * texel.w;
        if let Some(scene) = self.scene {
            let lean = Vec2::new(-normal.dot(camera.right), normal.dot(camera.up));
            color *=
                scene.at(at.place + lean * (inputs.w * alpha / self.lens.sample_size_at(position))).xyz();
        }
        let can_add = matches!(material.blend, Blend::Alpha | Blend::Premultiplied);
        let covering = if can_add { alpha * (1.0 - additive) } else { alpha };
        Some(if is_opaque { color } else { color * cover }.extend(covering))
    }
}

/// A texture at a place in the facet's frame, mixed with the same place in the next one.
#[inline(always)]
fn read(sampler: &Sampler, facet: &Facet, place: Vec2, lod: Lod, cells: &[Option<Cell>; 2]) -> Vec4 {
    let frame = |index: usize| {
        let [low, high] = facet.frames.cells[index];
        sampler.sample_within(cells[index].as_ref(), low + place * (high - low), lod)
    };
    if facet.frames.share > 0.0 { frame(0).lerp(frame(1), facet.frames.share) } else { frame(0) }
}

/// The unit normal that leans as `lean` does toward the facet's right, top and front.
#[inline(always)]
fn bent(facet: &Facet, weights: Vec2, lean: Vec3) -> Vec3 {
    let front = facet.normal.at(weights).normalize_or_zero();
    if lean == Vec3::Z {
        return front;
    }
    let square = |tangent: Vec3| (tangent - front * tangent.dot(front)).normalize_or_zero();
    (square(facet.tangents[0]) * lean.x + square(facet.tangents[1]) * lean.y + front * lean.z)
        .normalize_or_zero()
}
