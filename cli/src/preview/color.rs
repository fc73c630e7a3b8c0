//! Between the bytes of a picture and the colour space that an effect blends in.

use emberlane::effect::{Blend, ColorSpace};
use glam::Vec4;

/// One sRGB-encoded byte as a value in `space`.
pub fn decode(byte: u8, space: ColorSpace) -> f32 {
    let level = f32::from(byte) / 255.0;
    match space {
        ColorSpace::Srgb => level,
        _ if level <= 0.04045 => level / 12.92,
        _ => ((level + 0.055) / 1.055).powf(2.4),
    }
}

/// A value in `space` as the nearest sRGB-encoded byte.
pub fn encode(value: f32, space: ColorSpace) -> u8 {
    let level = match space {
        ColorSpace::Srgb => value,
        _ if value <= 0.003_130_8 => value * 12.92,
        _ => 1.055 * value.powf(1.0 / 2.4) - 0.055,
    };
    (level * 255.0 + 0.5) as u8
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

    /// A straight-alpha colour, clamped to what `space` allows and held in this way.
    pub fn hold(self, color: Vec4, space: ColorSpace) -> Vec4 {
        let color = color.clamp(Vec4::ZERO, Vec4::splat(brightest(space)).with_w(1.0));
        if self == Self::Straight { color } else { color.with_w(1.0) * color.w }
    }
}
