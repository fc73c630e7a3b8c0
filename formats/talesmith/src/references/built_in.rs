//! The seven white images that need no file.

use emberlane::effect::Texture;
use emberlane_common::{Image, json::Word};
use libm::{atan2, exp, floor, pow, sin, sqrt};

use crate::document::BuiltInTexture;

/// Alpha at a point, with both axes from −1 to 1.
type Alpha = fn(f64, f64) -> f64;

pub(super) fn draw(kind: BuiltInTexture) -> (Texture, Image) {
    let (side, alpha): (u32, Alpha) = match kind {
        BuiltInTexture::SoftCircle => (64, |x, y| dome(x * x + y * y)),
        BuiltInTexture::Glow => (128, glow),
        BuiltInTexture::Disc => (64, |x, y| 32.0 * (1.0 - length(x, y))),
        BuiltInTexture::Smoke => (128, smoke),
        BuiltInTexture::Sparkle => (64, sparkle),
        BuiltInTexture::Streak => (64, |x, y| exp(-30.0 * y * y) * dome(x * x)),
        BuiltInTexture::Square => (8, |_, _| 1.0),
    };
    let center = |texel: u32| f64::from(2 * texel + 1) / f64::from(side) - 1.0;
    let image = Image::from_fn(side, side, |x, y| {
        [255, 255, 255, (alpha(center(x), center(y)).clamp(0.0, 1.0) * 255.0 + 0.5) as u8]
    });
    (Texture::new(format!("builtin:{}", kind.word())), image)
}

fn length(x: f64, y: f64) -> f64 {
    sqrt(x * x + y * y)
}

/// Falls smoothly from 1 to 0 as the square of a distance goes from 0 to 1.
fn dome(square: f64) -> f64 {
    let rest = (1.0 - square).max(0.0);
    rest * rest
}

fn glow(x: f64, y: f64) -> f64 {
    let r = length(x, y);
    exp(-22.0 * r * r) + 0.4 * pow((1.0 - r).max(0.0), 2.5)
}

fn sparkle(x: f64, y: f64) -> f64 {
    let (r, ridge) = (length(x, y), |distance: f64| exp(-distance.abs()));
    let cross = ridge(16.0 * x) * ridge(2.2 * y) + ridge(16.0 * y) * ridge(2.2 * x);
    let diagonals = 0.35 * ridge(4.0 * r) * (ridge(14.0 * (x - y)) + ridge(14.0 * (x + y)));
    exp(-40.0 * r * r) + (1.0 - r).max(0.0) * (cross + diagonals)
}

fn smoke(x: f64, y: f64) -> f64 {
    let angle = atan2(y, x);
    let lobes = 0.07 * sin(3.0 * angle + 1.3) + 0.04 * sin(5.0 * angle + 0.4);
    let rim = 0.88 + lobes + 0.12 * (clouds(1.6 * x, 1.6 * y) - 0.5);
    dome((x * x + y * y) / (rim * rim)) * (0.55 + 0.45 * clouds(2.2 * x, 2.2 * y))
}

/// Four octaves of value noise, from 0 to 1.
fn clouds(x: f64, y: f64) -> f64 {
    const FREQUENCIES: [f64; 4] = [1.0, 2.0, 4.0, 8.0];
    let sum: f64 = FREQUENCIES.iter().map(|f| value_noise(x * f, y * f) / f).sum();
    sum / FREQUENCIES.iter().map(|f| 1.0 / f).sum::<f64>()
}

fn value_noise(x: f64, y: f64) -> f64 {
    let mix = |from: f64, to: f64, t: f64| from + (to - from) * t * t * (3.0 - 2.0 * t);
    let (left, top) = (floor(x), floor(y));
    let along = |row: f64| mix(lattice(left, row), lattice(left + 1.0, row), x - left);
    mix(along(top), along(top + 1.0), y - top)
}

/// A number from 0 to 1 for each pair of whole numbers.
fn lattice(x: f64, y: f64) -> f64 {
    let stir = |bits: u32| (bits ^ bits >> 15).wrapping_mul(0x9E37_79B1);
    let hash = stir(stir(stir((x as i32 as u32).wrapping_add(0x51)) ^ y as i32 as u32));
    f64::from(hash) / f64::from(u32::MAX)
}
