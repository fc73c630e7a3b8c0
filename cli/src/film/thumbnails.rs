//! Choices that are made by drawing small pictures and seeing which shows the most.

use glam::UVec2;

use super::{Moment, spread};
use crate::preview::{Lens, Preview};

const DARK: [u8; 3] = [10, 12, 20];
const LIGHT: [u8; 3] = [226, 228, 232];
/// Most effects are made for the dark, so the light has to show this many times more.
const DARK_PREFERENCE: f32 = 2.5;
const BACKGROUND_TRIALS: usize = 4;
/// The longer side of a thumbnail, in pixels.
const SIDE: u32 = 80;

/// A dark sRGB colour, or a light one for an effect that would be lost on that.
pub fn best_background(preview: &Preview, moments: &[Moment], lens: &Lens) -> [u8; 3] {
    let shown_on = |background| -> f32 {
        let trials = spread(moments, BACKGROUND_TRIALS);
        trials.flat_map(|moment| contrasts(preview, moment, lens, background)).sum()
    };
    if shown_on(LIGHT) > DARK_PREFERENCE * shown_on(DARK) { LIGHT } else { DARK }
}

/// The index of the moment that stands out over the most pixels. The square root prefers an
/// explosion that has spread to the glare of its first instant.
pub fn best_moment(preview: &Preview, moments: &[Moment], lens: &Lens, background: [u8; 3]) -> usize {
    let score = |moment| contrasts(preview, moment, lens, background).into_iter().map(f32::sqrt).sum::<f32>();
    moments.iter().map(score).enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index)
}

/// How far each pixel of a thumbnail is from the background.
fn contrasts(preview: &Preview, moment: &Moment, lens: &Lens, background: [u8; 3]) -> Vec<f32> {
    let size = (lens.size * SIDE / lens.size.max_element()).clamp(UVec2::ONE, lens.size);
    let thumbnail = preview.draw(moment.frame.view(), &lens.resized(size), background);
    let contrast =
        |pixel: [u8; 3]| pixel.iter().zip(background).map(|(level, base)| level.abs_diff(base)).max();
    thumbnail.pixels().filter_map(|pixel| contrast(pixel.0)).map(f32::from).collect()
}
