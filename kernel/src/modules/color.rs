//! The colour columns.

use super::curve::{Channels, Rescale};
use crate::effect::{ColorSpace, Curve, Look};
use crate::simd::{Floats, Simd, Vec3s};
use crate::storage::{Block, ColorColumns, Lanes, Lanes3};

/// Below this, fewer than 25 of a byte's levels would be left and steps would show.
const DIMMEST_PACKED: f32 = 0.1;

/// Whether a byte for each channel can hold these colours without clipping or visible steps.
pub(crate) fn fits_rgba8(look: &Look, space: ColorSpace) -> bool {
    // A linear colour spends few levels on the dark end, where the eye is sharpest.
    let bright = |rgb: glam::Vec3| rgb.max_element() == 0.0 || rgb.max_element() >= DIMMEST_PACKED;
    let dimmed = look.takes_ambient
        || look.ramps.is_some()
        || look.tints.iter().any(|tint| tint.truncate() != glam::Vec3::ONE);
    let color_is_fine =
        space == ColorSpace::Srgb || (!dimmed && look.color.keys.iter().all(|key| bright(key.value)));

    let ramp = look.ramps.unwrap_or_default().color[3];
    let ramped = [ramp.first, ramp.middle.unwrap_or(ramp.last), ramp.last]
        .map(|stop| stop.as_constant().unwrap_or(1.0));
    let share = ramped.into_iter().fold(0.0, f32::max).min(1.0) * look.tints[0].w.max(look.tints[1].w);
    let alpha_is_fine = look.alpha.keys.iter().any(|key| key.value * share >= DIMMEST_PACKED);

    let tints_fit =
        look.tints.iter().flat_map(|tint| tint.to_array()).all(|channel| (0.0..=1.0).contains(&channel));
    stays_in_unit_range(&look.color)
        && stays_in_unit_range(&look.alpha)
        && tints_fit
        && color_is_fine
        && alpha_is_fine
}

fn stays_in_unit_range<T: Channels<N>, const N: usize>(curve: &Curve<T>) -> bool {
    let mut channels = curve.keys.iter().flat_map(|key| key.hull()).flat_map(T::channels);
    channels.all(|channel| (-1e-4..=1.0 + 1e-4).contains(&channel))
}

/// What the colour curves have to give for these columns.
pub(super) fn channel_scale(columns: ColorColumns) -> Rescale {
    match columns {
        // Just above 2¹⁵, a float's second byte is its whole part, so packing needs no conversion.
        ColorColumns::Rgba8(_) => Rescale { gain: 255.0, bias: 32_768.5 },
        ColorColumns::Float(_) => Rescale::NONE,
    }
}

/// A block's colour columns.
#[derive(Clone, Copy)]
pub(super) enum ColorLanes<'a, S: Simd> {
    Rgba8(Lanes<'a, S>),
    Float(Lanes3<'a, S>, Lanes<'a, S>),
}

impl<'a, S: Simd> ColorLanes<'a, S> {
    #[inline(always)]
    pub fn new(block: &Block<'a, S>, columns: ColorColumns) -> Self {
        match columns {
            ColorColumns::Rgba8(packed) => Self::Rgba8(block.column(packed)),
            ColorColumns::Float([r, g, b, a]) => Self::Float(block.column3([r, g, b]), block.column(a)),
        }
    }

    #[inline(always)]
    pub fn set(self, register: usize, [r, g, b]: [Floats<S>; 3], a: Floats<S>) {
        match self {
            Self::Rgba8(packed) => {
                let low = ((r.to_bits() >> 8) & 0xFF) ^ (g.to_bits() & 0xFF00);
                let high = ((b.to_bits() << 8) & 0xFF_0000) ^ ((a.to_bits() << 16) & 0xFF00_0000);
                packed.prefetch(register);
                packed.set_ints(register, low ^ high);
            }
            Self::Float(rgb, alpha) => {
                rgb.prefetch(register);
                alpha.prefetch(register);
                rgb.set(register, Vec3s::new(r, g, b));
                alpha.set(register, a);
            }
        }
    }
}
