//! Choices that are made by drawing small pictures and seeing which shows the most.

use glam::UVec2;
use image::RgbImage;

use super::{Snapshot, downscaled, evenly_spaced};
use crate::preview::{Lens, Preview};

pub(super) const DARK: [u8; 3] = [10, 12, 20];
const LIGHT: [u8; 3] = [226, 228, 232];
/// Most effects are made for the dark, so the light has to show this many times more.
const DARK_PREFERENCE: u32 = 2;
/// Backgrounds are tried on one snapshot in this many.
const SNAPSHOTS_FOR_A_TRIAL: usize = 12;
/// A pixel stands out if a channel differs from the background by this much.
const CLEAR_CONTRAST: u32 = 64;
/// A picture is faint unless one pixel stands out for every so many along its longer side.
const PIXELS_FOR_A_CLEAR_ONE: usize = 16;
const SNAPSHOTS_FOR_FAINTNESS: usize = 3;
/// The longer side of a thumbnail, in pixels.
const SIDE: u32 = 80;

/// A dark sRGB colour, or a light one for an effect that would be lost on that.
pub fn best_background(preview: &Preview, snapshots: &[Snapshot], lens: &Lens) -> [u8; 3] {
    let tried = evenly_spaced(snapshots, snapshots.len().div_ceil(SNAPSHOTS_FOR_A_TRIAL));
    let shown_on = |background| -> u32 {
        thumbnails(preview, tried.clone(), lens, background)
            .map(|picture| picture.pixels().map(|pixel| contrast(pixel.0, background)).sum::<u32>())
            .sum()
    };
    if shown_on(LIGHT) > DARK_PREFERENCE * shown_on(DARK) { LIGHT } else { DARK }
}

/// The index of the snapshot with the most detail. Brightness would pick the flash of an explosion
/// and not what flies out of it.
pub fn best_snapshot(preview: &Preview, snapshots: &[Snapshot], lens: &Lens, background: [u8; 3]) -> usize {
    let details = thumbnails(preview, snapshots.iter(), lens, background).map(|picture| detail(&picture));
    details.enumerate().max_by_key(|&(_, detail)| detail).map_or(0, |(index, _)| index)
}

/// Whether nothing shows in any of the snapshots.
pub fn is_blank(preview: &Preview, snapshots: &[Snapshot], lens: &Lens, background: [u8; 3]) -> bool {
    let is_blank = |picture: RgbImage| picture.pixels().all(|pixel| pixel.0 == background);
    // Faint specks can round away in a thumbnail.
    thumbnails(preview, snapshots.iter(), lens, background).all(is_blank)
        && pictures(preview, evenly_spaced(snapshots, 1), *lens, background).all(is_blank)
}

/// Whether hardly a pixel stands out, at full size.
pub fn is_faint(preview: &Preview, snapshots: &[Snapshot], lens: &Lens, background: [u8; 3]) -> bool {
    pictures(preview, evenly_spaced(snapshots, SNAPSHOTS_FOR_FAINTNESS), *lens, background).all(|picture| {
        let clear = picture.pixels().filter(|pixel| contrast(pixel.0, background) >= CLEAR_CONTRAST).count();
        clear < picture.width().max(picture.height()) as usize / PIXELS_FOR_A_CLEAR_ONE
    })
}

fn thumbnails<'a>(
    preview: &Preview,
    snapshots: impl Iterator<Item = &'a Snapshot> + Clone,
    lens: &Lens,
    background: [u8; 3],
) -> impl Iterator<Item = RgbImage> {
    let size = (lens.size * SIDE / lens.size.max_element()).clamp(UVec2::ONE, lens.size);
    pictures(preview, snapshots, lens.resized(size), background)
}

/// A picture of each snapshot, all of one size, which is smaller under heavy overdraw.
fn pictures<'a>(
    preview: &Preview,
    snapshots: impl Iterator<Item = &'a Snapshot> + Clone,
    lens: Lens,
    background: [u8; 3],
) -> impl Iterator<Item = RgbImage> {
    let lens = downscaled(preview, snapshots.clone(), lens, false);
    snapshots.map(move |snapshot| preview.draw(snapshot.frame.view(), &lens, background))
}

/// The total variation: the contrast between all neighbouring pixels.
fn detail(picture: &RgbImage) -> u32 {
    let pixels = picture.as_raw().as_chunks().0;
    let across =
        |offset: usize| pixels.iter().zip(&pixels[offset..]).map(|(&a, &b)| contrast(a, b)).sum::<u32>();
    across(1) + across(picture.width() as usize)
}

fn contrast([r, g, b]: [u8; 3], other: [u8; 3]) -> u32 {
    r.abs_diff(other[0]).max(g.abs_diff(other[1])).max(b.abs_diff(other[2])).into()
}
