//! Between the bytes of a picture and the colour space that an effect blends in.

use emberlane::effect::{Blend, ColorSpace};
use glam::{Vec3, Vec4};

fn linear(level: f32) -> f32 {
    if level <= 0.04045 { level / 12.92 } else { ((level + 0.055) / 1.055).powf(2.4) }
}

fn encoded(light: f32) -> f32 {
    if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

/// One sRGB-encoded byte as a value in `space`.
pub fn decode(byte: u8, space: ColorSpace) -> f32 {
    let level = f32::from(byte) / 255.0;
    if space == ColorSpace::Srgb { level } else { linear(level) }
}

/// A value in `space` as the nearest sRGB-encoded byte.
pub fn encode(value: f32, space: ColorSpace) -> u8 {
    let level = if space == ColorSpace::Srgb { value } else { encoded(value) };
    (level * 255.0 + 0.5) as u8
}

/// A colour in `space` as linear light.
pub fn to_linear(color: Vec3, space: ColorSpace) -> Vec3 {
    if space == ColorSpace::Srgb { color.map(linear) } else { color }
}

/// Linear light as a colour that `space` can hold.
pub fn from_linear(light: Vec3, space: ColorSpace) -> Vec3 {
    if space == ColorSpace::Srgb { light.min(Vec3::ONE).map(encoded) } else { light }
}

/// An opaque sRGB colour in `space`.
pub fn from_display([r, g, b]: [u8; 3], space: ColorSpace) -> Vec4 {
    [r, g, b, u8::MAX].map(|byte| decode(byte, space)).into()
}

/// The most that a channel can hold in `space`.
pub fn brightest(space: ColorSpace) -> f32 {
    if space == ColorSpace::Srgb { 1.0 } else { f32::MAX }
}

/// How colours are held while they are interpolated and filtered.
#[derive(Clone, Copy, PartialEq)]
pub enum Alpha {
    /// Multiplied by alpha, so that the hidden colour of clear texels cannot be filtered into a dark rim.
    Premultiplied,
    /// Not multiplied by alpha, for opaque blending, which shows the colour of clear texels.
    Straight,
}

impl Alpha {
    pub fn of(blend: Blend) -> Self {
        if blend == Blend::Opaque { Self::Straight } else { Self::Premultiplied }
    }

    /// How the first texture is held. One for premultiplied blending is stored that way already.
    pub fn of_texture(blend: Blend) -> Self {
        if blend == Blend::Premultiplied { Self::Straight } else { Self::of(blend) }
    }

    /// A straight-alpha colour, clamped to what `space` allows and held in this way.
    pub fn hold(self, color: Vec4, space: ColorSpace) -> Vec4 {
        let color = color.clamp(Vec4::ZERO, Vec4::splat(brightest(space)).with_w(1.0));
        if self == Self::Straight { color } else { color.with_w(1.0) * color.w }
    }
}
