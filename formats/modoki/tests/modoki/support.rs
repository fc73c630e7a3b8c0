use emberlane::{
    Effect,
    effect::{Geometry, Pool, Sprite},
};
pub use emberlane_common::testing::{Outcome, marked_text};
use emberlane_common::{AssetSource, Code, Limits, MemorySource, testing};
use emberlane_modoki::{Document, Modoki};

/// An effect that uses most fields, and loads without a warning.
pub const FULL: &str = include_str!("full.particle.json");
/// Where the file under test lies among the assets.
pub const LOCATION: &str = "game/fx/main.particle.json";

pub fn import_with(bytes: impl AsRef<[u8]>, assets: &dyn AssetSource, limits: Limits) -> Outcome {
    testing::import(&Modoki, LOCATION, bytes, assets, limits, |_| {})
}

pub fn import(bytes: impl AsRef<[u8]>) -> Outcome {
    import_with(bytes, &MemorySource::default(), Limits::default())
}

/// The effect of an object with these members, which must load with exactly these warnings.
#[track_caller]
pub fn warned(members: &str, expected: &[(Code, &str)]) -> Effect {
    import(format!("{{{members}}}")).with_warnings(expected).effect
}

#[track_caller]
pub fn clean(members: &str) -> Effect {
    warned(members, &[])
}

#[track_caller]
pub fn pool(members: &str) -> Pool {
    clean(members).pools.remove(0)
}

/// Checks that `members` gives one warning at `marked`, and the same effect as `meant`.
#[track_caller]
pub fn assert_acts_as(members: &str, code: Code, marked: &str, meant: &str) {
    assert_eq!(warned(members, &[(code, marked)]), clean(meant), "{members}");
}

pub fn parse(text: &str) -> Outcome<Document> {
    testing::parse(emberlane_modoki::parse, LOCATION, text, Limits::default())
}

#[track_caller]
pub fn sprite(pool: &Pool) -> Sprite {
    let Geometry::Sprite(sprite) = pool.draw.geometry else { panic!("the pool should draw sprites") };
    sprite
}
