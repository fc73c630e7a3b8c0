//! What the importers' tests and benchmarks share. Its functions panic where a test should fail.

mod fields;
mod layout;
mod measures;
mod members;
mod outcome;
mod player;
mod playthrough;
mod trees;

use std::io::Cursor;

pub use fields::{Expect, Fields, Trial};
pub use layout::Layout;
pub use measures::{Numbers, assert_near, is_finite, mean, range};
pub use outcome::{Outcome, Parser, found, import, marked_text, parse};
pub use player::{Player, PoolKey, STEP, played};
pub use trees::{tree, unknown_members};

/// A PNG file whose pixel in column `x` of row `y` is `pixel(x, y)`.
pub fn png(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let pixels = image::RgbaImage::from_fn(width, height, |x, y| pixel(x, y).into());
    pixels.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}
