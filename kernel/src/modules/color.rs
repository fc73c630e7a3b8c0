//! The colour columns.

use super::curve::Channels;
use crate::effect::{ColorSpace, Curve, Look};
use crate::simd::{Floats, Ints, Simd, Vec3s};
use crate::storage::{Block, ColorColumns, Lanes, Lanes3};

/// Below this, fewer than 25 of a byte's levels would be left and steps would show.
const DIMMEST_PACKED: f32 = 0.1;

/// Whether a byte for each channel can hold these colours without clipping or visible steps.
pub(crate) fn fits_rgba8(look: &Look, space: ColorSpace) -> bool {
    // A linear colour spends few levels on the dark end, where the eye is sharpest.
    let bright = |rgb: glam::Vec3| rgb.max_element() == 0.0 || rgb.max_element() >= DIMMEST_PACKED;
    let color_is_fine = space == ColorSpace::Srgb || look.color.keys.iter().all(|key| bright(key.value));
    let alpha_is_fine = look.alpha.keys.iter().any(|key| key.value >= DIMMEST_PACKED);
    stays_in_unit_range(&look.color) && stays_in_unit_range(&look.alpha) && color_is_fine && alpha_is_fine
}

fn stays_in_unit_range<T: Channels<N>, const N: usize>(curve: &Curve<T>) -> bool {
    let mut channels = curve.keys.iter().flat_map(|key| key.hull()).flat_map(T::channels);
    channels.all(|channel| (-1e-4..=1.0 + 1e-4).contains(&channel))
}

/// The level of a full channel, which is folded into the curves.
pub(super) fn full_level(columns: ColorColumns) -> f32 {
    match columns {
        ColorColumns::Rgba8(_) => 255.0,
        ColorColumns::Float(_) => 1.0,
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
                let (low, high) =
                    ((low_byte(r) & 0xFF) + (low_byte(g) << 8), (low_byte(b) << 16) + (low_byte(a) << 24));
                packed.prefetch(register);
                packed.set_ints(register, low + high);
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

/// Rounds a level from 0 to 255 into the low byte. The bits above it are junk in the top byte only.
#[inline(always)]
fn low_byte<S: Simd>(level: Floats<S>) -> Ints<S> {
    // At 2²³ a float's last bit is worth 1, so the addition does the rounding.
    (level + 8_388_608.0).to_bits()
}
