//! How geometry is shaded, and the images that it shows.

use alloc::{string::String, vec::Vec};

use glam::{Vec2, Vec3};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::Expr;

/// How geometry is shaded and blended. Depth is always tested. Its expressions are worked out with the look.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Material {
    /// Index of the texture that multiplies colour and alpha. With none, that factor is 1.
    pub texture: Option<usize>,
    /// How the shaded colour is blended into the target.
    pub blend: Blend,
    /// A fragment whose alpha, texture included, is below this is discarded.
    pub alpha_cutoff: f32,
    /// Whether the author wants a sprite's back culled. The renderer decides.
    pub one_sided: bool,
    /// Whether the geometry writes depth.
    pub writes_depth: bool,
    /// Whether the scene's lights shade the geometry, as a rough non-metal.
    pub lit: bool,
    /// Softens the edge where particles meet the scene. If positive, alpha is multiplied by
    /// smoothstep(0, this, scene depth − fragment depth), with
    /// linear depth as a fraction of the way from the near plane to the far one.
    pub soft_depth: f32,
    /// The depth in front of the camera, in units, at which the geometry starts to fade. At half of it nothing is left.
    #[cfg_attr(feature = "serde", serde(default))]
    pub near_fade: f32,
    /// Whether each frame of a sprite's flipbook fades into the next.
    #[cfg_attr(feature = "serde", serde(default))]
    pub blends_frames: bool,
    /// Index of a texture of normals, for light, `rim` and `refraction`. Its green points to the image's top.
    #[cfg_attr(feature = "serde", serde(default))]
    pub normal_map: Option<usize>,
    /// Bends the normals of a sprite or a ribbon outward: 0 is flat, and 1 is lit much as a ball or a tube is.
    #[cfg_attr(feature = "serde", serde(default))]
    pub roundness: f32,
    /// How far light wraps round to the far side of what is `lit`, from 0 to 1, as it does in smoke or a leaf.
    #[cfg_attr(feature = "serde", serde(default))]
    pub translucency: f32,
    /// Fades what faces the camera and keeps the outline, as of a bubble: alpha is multiplied by (1 − cos) to this power.
    #[cfg_attr(feature = "serde", serde(default))]
    pub rim: f32,
    /// A second texture, which masks the first or distorts it.
    #[cfg_attr(feature = "serde", serde(default))]
    pub detail: Option<Detail>,
    /// Eats the geometry away, from where it is faintest.
    #[cfg_attr(feature = "serde", serde(default))]
    pub erosion: Option<Erosion>,
    /// For the `alpha` and `premultiplied` modes: from 0, which covers what is behind, to 1, which only adds light.
    #[cfg_attr(feature = "serde", serde(default))]
    pub additive: Option<Expr>,
    /// Shows the scene behind, tinted by the colour and moved by up to this many units where the normal leans.
    #[cfg_attr(feature = "serde", serde(default))]
    pub refraction: Option<Expr>,
    /// Up to four numbers for the host's own shader.
    #[cfg_attr(feature = "serde", serde(default))]
    pub custom: Vec<Expr>,
}

/// A [`Material`]'s second texture. It repeats, and its values are read as they are stored, in no colour space.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Detail {
    /// Index of the texture.
    pub texture: usize,
    /// How often it repeats across and down a sprite, or for each repeat of a ribbon's or a mesh's own texture.
    pub tiling: Vec2,
    /// Widths and heights of it by which it is moved right and down, as X and Y. One that grows with `age` scrolls it.
    pub offset: Expr<Vec3>,
    /// How much its red multiplies the alpha, from 0 to 1.
    pub mask: Expr,
    /// The most that its red and green move the first texture, in widths and heights of a frame. Mid-grey moves nothing.
    pub distortion: Expr,
}

impl Detail {
    /// A mask that stands still, and fits the geometry once.
    pub fn new(texture: usize) -> Self {
        Self {
            texture,
            tiling: Vec2::ONE,
            offset: Vec3::ZERO.into(),
            mask: 1.0.into(),
            distortion: 0.0.into(),
        }
    }
}

/// Removes the parts of the geometry whose texture, after the mask, has the least alpha.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Erosion {
    /// The alpha below which nothing is left: 0 removes nothing, and 1 everything.
    pub amount: Expr,
    /// The range of alpha above `amount` over which what is left becomes opaque. With 1 it stays as soft as its texture.
    pub softness: Expr,
    /// The range of alpha above `amount` over which the edge's colour gives way to the particle's.
    pub edge_width: Expr,
    /// The red, green and blue of the edge, which no light changes. It glows where they are above 1.
    pub edge_color: Expr<Vec3>,
}

impl Default for Erosion {
    /// Removes everything over a particle's life, with a fairly sharp edge that does not glow.
    fn default() -> Self {
        Self { amount: Expr::t(), softness: 0.1.into(), edge_width: 0.0.into(), edge_color: Vec3::ONE.into() }
    }
}

impl Material {
    /// The indices of its textures: the first, the detail and the normal map.
    pub fn textures(&self) -> [Option<usize>; 3] {
        [self.texture, self.detail.as_ref().map(|detail| detail.texture), self.normal_map]
    }

    /// Whether any number that shades it can differ from one particle to the next.
    pub(crate) fn has_inputs(&self) -> bool {
        let Self { detail, erosion, additive, refraction, custom, .. } = self;
        detail.is_some()
            || erosion.is_some()
            || additive.is_some()
            || refraction.is_some()
            || !custom.is_empty()
    }
}

/// How a colour `c` with straight alpha `a` changes the target's colour `d`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Blend {
    /// Covers what is behind, as smoke does: `c·a + d·(1 − a)`.
    #[default]
    Alpha,
    /// Adds light, as fire does: `c·a + d`.
    Additive,
    /// Tints what is behind: `d·(c·a + 1 − a)`.
    Multiply,
    /// Lightens, but never past white: `c·a + d·(1 − c·a)`.
    Screen,
    /// Takes light away: `d − c·a`, and at least 0.
    Subtract,
    /// Ignores alpha: `c`.
    Opaque,
    /// Overwrites what is behind: `c·a`.
    Replace,
    /// Takes the texture's colours as already multiplied by its alpha, so that one image can both glow and cover. With
    /// the particle's alpha `p`: `c·p + d·(1 − a)`.
    Premultiplied,
}

/// What colour values mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum ColorSpace {
    /// Proportional to light, with sRGB's primaries. An effect in this space decodes sRGB textures,
    /// and its values above 1 reach the target.
    Linear,
    /// sRGB-encoded, as a display takes them. An effect in this space is clamped to 0 to 1, and
    /// multiplied and blended without any conversion.
    Srgb,
}

/// An image that the host loads, and how to sample it.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Texture {
    /// The name by which the host finds the pixels, usually the path of an image.
    pub name: String,
    /// What the stored colours mean. Alpha is straight.
    pub color_space: ColorSpace,
    /// What lies beyond the edges, across and down.
    pub wrap: [Wrap; 2],
    /// How texels are mixed.
    pub filter: Filter,
    /// Whether mipmaps are used when the texture is drawn small.
    pub mipmaps: bool,
}

impl Texture {
    /// An sRGB image that is clamped, smoothly filtered and mipmapped.
    pub fn new(name: impl Into<String>) -> Self {
        let (name, wrap) = (name.into(), [Wrap::Clamp; 2]);
        Self { name, color_space: ColorSpace::Srgb, wrap, filter: Filter::Linear, mipmaps: true }
    }
}

/// What lies beyond a texture's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Wrap {
    /// The edge's texels.
    Clamp,
    /// The texture again.
    Repeat,
    /// The texture again, flipped each time.
    Mirror,
}

/// How a texture's texels are mixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Filter {
    /// Bilinear filtering.
    Linear,
    /// No filtering: the nearest texel.
    Nearest,
}
