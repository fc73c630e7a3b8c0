//! What a part keeps of a glTF material.

use std::collections::BTreeSet;

use emberlane::effect::{ColorSpace, Filter, Texture, Wrap};
use emberlane::glam::{Affine2, Mat2, Vec2, Vec4};
use gltf::json::texture::{MagFilter, MinFilter, WrappingMode};
use gltf::json::{self, material::AlphaMode, validation::Checked};

use super::document::{Root, path_of};
use super::{IMAGE, Result, row};

/// The base colour of a material.
pub(super) struct Paint {
    pub color: Vec4,
    /// The index of one of the file's textures.
    pub texture: Option<usize>,
    /// Which of a primitive's sets of texture coordinates it reads, and what it does to them.
    pub uvs: (u32, Affine2),
}

impl Paint {
    pub const WHITE: Self = Self { color: Vec4::ONE, texture: None, uvs: (0, Affine2::IDENTITY) };

    /// Adds the names of the maps that it leaves out to `lost`.
    pub fn of(material: &json::Material, space: ColorSpace, lost: &mut BTreeSet<&'static str>) -> Self {
        let pbr = &material.pbr_metallic_roughness;
        let others = [
            (material.normal_texture.is_some(), "normal maps"),
            (material.occlusion_texture.is_some(), "occlusion maps"),
            (pbr.metallic_roughness_texture.is_some(), "metallic-roughness maps"),
            (material.emissive_factor.0 != [0.0; 3], "emissive colours"),
        ];
        lost.extend(others.into_iter().filter(|other| other.0).map(|other| other.1));

        let [red, green, blue, alpha] = pbr.base_color_factor.0.map(|part| part.clamp(0.0, 1.0));
        let [red, green, blue] =
            [red, green, blue].map(|it| if space == ColorSpace::Srgb { encode(it) } else { it });
        let alpha =
            if matches!(material.alpha_mode, Checked::Valid(AlphaMode::Opaque)) { 1.0 } else { alpha };
        let mut paint = Self { color: Vec4::new(red, green, blue, alpha), ..Self::WHITE };
        let Some(info) = &pbr.base_color_texture else { return paint };
        (paint.texture, paint.uvs.0) = (Some(info.index.value()), info.tex_coord);
        if let Some(moved) = info.extensions.as_ref().and_then(|all| all.texture_transform.as_ref()) {
            let (sin, cos) = libm::sincosf(moved.rotation.0);
            let [scale, offset] = [moved.scale.0, moved.offset.0].map(Vec2::from);
            let linear = Mat2::from_cols(Vec2::new(cos, -sin) * scale.x, Vec2::new(sin, cos) * scale.y);
            paint.uvs =
                (moved.tex_coord.unwrap_or(info.tex_coord), Affine2::from_mat2_translation(linear, offset));
        }
        paint
    }
}

/// The texture at `index` of the file that an effect calls `path`, under a name that leads to its image from that
/// effect. `None` if only an extension has its image.
pub(super) fn texture(root: &Root, index: usize, path: &str) -> Result<Option<Texture>> {
    /// What the crate gives for a texture with no `source`.
    const NO_IMAGE: usize = u32::MAX as usize;
    /// No path that can be read has a longer URI, in bytes.
    const LONGEST_URI: usize = 3 * 4096;
    let source = row(&root.textures, "textures", index)?;
    let image = source.source.value();
    if image == NO_IMAGE {
        return Ok(None);
    }
    let uri = row(&root.images, "images", image)?.uri.as_deref().filter(|uri| uri.len() <= LONGEST_URI);
    let mut texture = Texture::new(match uri.and_then(path_of) {
        Some(own) if own.starts_with(['/', '\\']) => own.into_owned(),
        Some(own) => format!("{}{own}", &path[..path.rfind(['/', '\\']).map_or(0, |slash| slash + 1)]),
        None => format!("{path}#{IMAGE}{image}"),
    });
    texture.wrap = [Wrap::Repeat; 2];
    if let Some(sampler) = source.sampler {
        let sampler = row(&root.samplers, "samplers", sampler.value())?;
        texture.wrap = [sampler.wrap_s, sampler.wrap_t].map(|wrap| match wrap {
            Checked::Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
            Checked::Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        if matches!(sampler.mag_filter, Some(Checked::Valid(MagFilter::Nearest))) {
            texture.filter = Filter::Nearest;
        }
        texture.mipmaps =
            !matches!(sampler.min_filter, Some(Checked::Valid(MinFilter::Nearest | MinFilter::Linear)));
    }
    Ok(Some(texture))
}

/// From linear to sRGB.
fn encode(linear: f32) -> f32 {
    match linear {
        ..=0.003_130_8 => 12.92 * linear,
        // The formula falls short of white by a rounding.
        1.0.. => 1.0,
        _ => 1.055 * libm::powf(linear, 1.0 / 2.4) - 0.055,
    }
}
