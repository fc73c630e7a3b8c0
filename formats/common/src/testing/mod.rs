//! What the importers' tests and benchmarks share. Its functions panic where a test should fail.

mod fields;
mod layout;
mod members;
mod outcome;
mod playthrough;
mod trees;

use std::io::Cursor;

use emberlane::{Effect, Program, Spawn, World};

pub use fields::{Expect, Fields, Trial};
pub use layout::Layout;
pub use outcome::{Outcome, Parser, found, import, marked_text, parse};
pub use trees::{tree, unknown_members};

/// Seconds in a step of [`played`].
pub const STEP: f32 = 1.0 / 60.0;

/// A world in which one instance of `effect` has played for this long.
pub fn played(effect: &Effect, seconds: f32) -> World {
    let mut world = World::new();
    world.spawn(&Program::compile(effect).unwrap(), Spawn::default().seeded(1)).unwrap();
    (0..(seconds / STEP).round() as u32).for_each(|_| world.step(STEP));
    world
}

/// A PNG file whose pixel in column `x` of row `y` is `pixel(x, y)`.
pub fn png(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let pixels = image::RgbaImage::from_fn(width, height, |x, y| pixel(x, y).into());
    pixels.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}
