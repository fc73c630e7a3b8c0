//! How geometry is shaded, and the images that it shows.

use alloc::string::String;

#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

/// How geometry is shaded and blended. Depth is always tested.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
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
