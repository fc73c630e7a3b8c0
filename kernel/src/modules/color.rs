//! The colour columns.

use super::curve::{Channels, Track};
use super::input::Inputs;
use crate::effect::{ColorSpace, Curve, Look, Segment};
use crate::simd::{Floats, Ints, Simd, Vec3s, pass};
use crate::storage::{Block, ColorColumns};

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

/// A Bézier segment stays within its control values, so those decide.
fn stays_in_unit_range<T: Channels<N>, const N: usize>(curve: &Curve<T>) -> bool {
    let inside = |value: T| value.channels().iter().all(|channel| (-1e-4..=1.0 + 1e-4).contains(channel));
    curve.keys.iter().all(|key| match key.segment {
        Segment::Cubic(first, second) => [key.value, first, second].into_iter().all(inside),
        Segment::Linear | Segment::Hold => inside(key.value),
    })
}

#[derive(Debug)]
pub(super) struct Colors {
    rgb: Track<3>,
    alpha: Track<1>,
    columns: ColorColumns,
}

impl Colors {
    pub fn new(look: &Look, columns: ColorColumns, inputs: &mut Inputs) -> Self {
        let full = if matches!(columns, ColorColumns::Rgba8(_)) { 255.0 } else { 1.0 };
        Self {
            rgb: Track::new(&look.color, full, inputs),
            alpha: Track::new(&look.alpha, full, inputs),
            columns,
        }
    }

    pub fn paint<S: Simd>(&self, block: &Block<'_, S>) {
        match self.columns {
            ColorColumns::Rgba8(packed) => pass!(block.simd, move || {
                let (rgb_clock, alpha_clock) = (self.rgb.clock(block), self.alpha.clock(block));
                let packed = block.column(packed);
                for i in block.registers() {
                    let ([r, g, b], [a]) = (self.rgb.at(rgb_clock.get(i)), self.alpha.at(alpha_clock.get(i)));
                    packed.set_ints(
                        i,
                        (low_byte(r) & 0xFF) + (low_byte(g) << 8) + (low_byte(b) << 16) + (low_byte(a) << 24),
                    );
                }
            }),
            ColorColumns::Float([r, g, b, a]) => pass!(block.simd, move || {
                let (rgb_clock, alpha_clock) = (self.rgb.clock(block), self.alpha.clock(block));
                let (rgb, alpha) = (block.column3([r, g, b]), block.column(a));
                for i in block.registers() {
                    let ([r, g, b], [a]) = (self.rgb.at(rgb_clock.get(i)), self.alpha.at(alpha_clock.get(i)));
                    rgb.set(i, Vec3s::new(r, g, b));
                    alpha.set(i, a);
                }
            }),
        }
    }
}

/// Rounds a level from 0 to 255 into the low byte. The bits above it are junk in the top byte only.
#[inline(always)]
fn low_byte<S: Simd>(level: Floats<S>) -> Ints<S> {
    // At 2²³ a float's last bit is worth 1, so the addition does the rounding.
    (level + 8_388_608.0).to_bits()
}
