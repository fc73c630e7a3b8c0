//! The part of a pipeline that a pool decides.

use std::hash::{Hash, Hasher};

use emberlane::Effect;
use emberlane::draw::{DrawPass, Primitive};
use emberlane::effect::{Blend, ColorSpace};
use wgpu::BlendFactor::{Dst, One, OneMinusSrc, OneMinusSrcAlpha, Zero};
use wgpu::{BlendComponent, BlendFactor, BlendOperation, BlendState};

/// What the vertex shader makes of the particles.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    /// In the order of the columns.
    #[default]
    Sprites,
    SortedSprites,
    Chain,
    Trails,
    Models,
    Ribbons,
}

/// Which steps a pass's shaders take, and its pipeline's fixed state. It has none of the material's numbers, so
/// materials that differ only in those can share a draw.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Style {
    pub kind: Kind,
    /// Whether the kernel finishes its geometry, which vertex shaders otherwise build from the columns.
    pub is_finished: bool,
    pub blend: Blend,
    /// Whether its sprites show parts of their texture.
    pub shows_cells: bool,
    /// Whether those parts have mipmaps, in the first texture and in the normal map.
    pub has_mipmaps: [bool; 2],
    pub has_cutoff: bool,
    pub writes_depth: bool,
    pub is_soft: bool,
    /// Whether the backs of its sprites are culled, and whether those of its models are.
    pub is_one_sided: bool,
    pub hides_backs: bool,
    pub is_linear: bool,
    /// Whether it needs more than the plain shaders have. Those that follow imply it.
    pub is_rich: bool,
    /// Whether its finished geometry comes with [`VertexShading`](emberlane::draw::VertexShading) records.
    pub has_shading_records: bool,
    pub has_detail: bool,
    pub blends_frames: bool,
    pub has_normal_map: bool,
    pub is_lit: bool,
    pub erodes: bool,
    pub has_rim: bool,
    pub refracts: bool,
}

/// [`Blend`] has no hash, and few styles differ only in the rest.
impl Hash for Style {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.kind, self.blend as u8, self.shows_cells, self.is_rich).hash(state);
    }
}

impl Style {
    /// `is_sheet` says whether the pool's sprites have several cells, and `has_storage` whether the device's vertex
    /// shaders can read columns.
    pub fn new(effect: &Effect, pass: &DrawPass, is_sheet: bool, has_storage: bool) -> Self {
        let kind = match pass.primitive {
            // Finished sprites are in their order already.
            Primitive::Sprites if pass.is_sorted && has_storage => Kind::SortedSprites,
            Primitive::Sprites => Kind::Sprites,
            Primitive::Chain => Kind::Chain,
            Primitive::Trails { .. } => Kind::Trails,
            Primitive::Ribbons => Kind::Ribbons,
            _ => Kind::Models,
        };
        let (material, is_finished) = (&pass.material, kind == Kind::Ribbons || !has_storage);
        let framed = [material.texture, material.normal_map];
        let shows_cells = is_sheet && framed != [None; 2];
        Self {
            kind,
            is_finished,
            blend: material.blend,
            shows_cells,
            has_mipmaps: framed
                .map(|it| shows_cells && it.is_some_and(|index| effect.textures[index].mipmaps)),
            has_cutoff: material.alpha_cutoff > 0.0,
            writes_depth: material.writes_depth,
            is_soft: material.soft_depth > 0.0 && material.blend != Blend::Opaque,
            is_one_sided: material.one_sided && !matches!(kind, Kind::Models | Kind::Ribbons),
            hides_backs: matches!(pass.primitive, Primitive::Models { two_sided: false, .. }),
            is_linear: effect.color_space == ColorSpace::Linear,
            is_rich: pass.is_shaded() || material.lit || material.rim > 0.0 || material.near_fade > 0.0,
            has_shading_records: is_finished && pass.is_shaded(),
            has_detail: material.detail.is_some(),
            blends_frames: material.blends_frames && shows_cells,
            has_normal_map: material.normal_map.is_some(),
            is_lit: material.lit,
            erodes: material.erosion.is_some(),
            has_rim: material.rim > 0.0,
            refracts: material.refraction.is_some(),
        }
    }

    /// Whether what is behind it has no part in the result.
    pub fn replaces(&self) -> bool {
        matches!(self.blend, Blend::Opaque | Blend::Replace)
    }

    /// Whether less alpha means less of an effect on the picture, in proportion.
    pub fn can_fade(&self) -> bool {
        !self.replaces() && !self.has_cutoff
    }
}

/// Multiplies the target by 1 plus the source.
pub(crate) const GAIN: BlendState = keeping_alpha(sum(Dst, One));

const fn sum(src_factor: BlendFactor, dst_factor: BlendFactor) -> BlendComponent {
    BlendComponent { src_factor, dst_factor, operation: BlendOperation::Add }
}

const fn keeping_alpha(color: BlendComponent) -> BlendState {
    BlendState { color, alpha: sum(Zero, One) }
}

/// The formulas of [`Blend`], for a premultiplied source. The target's alpha counts what is covered.
pub(crate) fn blend_state(blend: Blend) -> BlendState {
    match blend {
        Blend::Additive => keeping_alpha(sum(One, One)),
        Blend::Multiply => keeping_alpha(sum(Dst, OneMinusSrcAlpha)),
        Blend::Screen => keeping_alpha(sum(One, OneMinusSrc)),
        Blend::Subtract => {
            keeping_alpha(BlendComponent { operation: BlendOperation::ReverseSubtract, ..sum(One, One) })
        }
        Blend::Opaque | Blend::Replace => BlendState::REPLACE,
        _ => BlendState::PREMULTIPLIED_ALPHA_BLENDING,
    }
}
