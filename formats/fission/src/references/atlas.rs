//! Several images in one texture, since a pool has only one.

use std::{cmp::Reverse, io};

use emberlane::{effect::Cell, glam::Vec2};
use emberlane_common::{Assets, Image};

use super::pixel;

/// Pixels around each image, so that filtering and the first mipmaps do not reach its neighbours.
const GUTTER: u32 = 4;

/// Packs images in rows, the tallest first. Each cell's extent is its image's size in pixels.
///
/// A sampler cannot wrap within a cell, so with `tiled` each image is repeated to its right and below.
pub(super) fn pack(images: &[Image], tiled: bool, assets: &mut Assets<'_>) -> io::Result<(Image, Vec<Cell>)> {
    let padded = |pixels: u32| u64::from(pixels) * if tiled { 2 } else { 1 } + u64::from(2 * GUTTER);
    let sizes: Vec<_> = images.iter().map(|image| [image.width, image.height].map(padded)).collect();
    let (corners, size) = arrange(&sizes);
    let [width, height] = size.map(|pixels| u32::try_from(pixels).unwrap_or(u32::MAX));
    assets.reserve_image(width, height)?;

    let source = |padded: u64, pixels: u32| {
        let (place, pixels) = (padded as i64 - i64::from(GUTTER), i64::from(pixels));
        (if tiled { place.rem_euclid(pixels) } else { place.clamp(0, pixels - 1) }) as u32
    };
    let mut pixels = vec![[0; 4]; width as usize * height as usize];
    for ((image, [across, down]), &[left, top]) in images.iter().zip(sizes).zip(&corners) {
        for (x, y) in (0..down).flat_map(|y| (0..across).map(move |x| (x, y))) {
            pixels[((top + y) * size[0] + left + x) as usize] =
                pixel(image, source(x, image.width), source(y, image.height));
        }
    }

    let whole = Vec2::new(width as f32, height as f32);
    let cells = images.iter().zip(corners).map(|(image, corner)| {
        let origin = Vec2::from(corner.map(|pixels| pixels as f32)) + GUTTER as f32;
        let extent = Vec2::new(image.width as f32, image.height as f32);
        let mut cell = Cell::new(origin / whole, extent / whole);
        cell.extent = extent;
        cell
    });
    Ok((Image::from_pixels(width, height, pixels.into_flattened()), cells.collect()))
}

/// The top left corner of each rectangle, and the size of the whole, which is roughly square.
fn arrange(sizes: &[[u64; 2]]) -> (Vec<[u64; 2]>, [u64; 2]) {
    let longest_row = sizes.iter().map(|[width, height]| width * height).sum::<u64>().isqrt();
    let mut tallest_first: Vec<_> = (0..sizes.len()).collect();
    tallest_first.sort_by_key(|&index| Reverse(sizes[index][1]));

    let (mut corners, mut whole, mut next) = (vec![[0; 2]; sizes.len()], [0; 2], [0; 2]);
    for index in tallest_first {
        if next[0] >= longest_row {
            next = [0, whole[1]];
        }
        corners[index] = next;
        whole = [0, 1].map(|axis| whole[axis].max(next[axis] + sizes[index][axis]));
        next[0] += sizes[index][0];
    }
    (corners, whole)
}
