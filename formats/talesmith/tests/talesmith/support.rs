use emberlane::{
    Effect,
    glam::{Vec2, Vec3},
};
pub use emberlane_common::testing::{Outcome, Player, STEP, assert_near, marked_text};
use emberlane_common::{AssetSource, Code, Context, Limits, MemorySource, testing};
use emberlane_talesmith::{Document, Talesmith, write};

/// A preset in the current form that switches everything on, and loads without a warning.
pub const FULL: &str = include_str!("full.tparticles");
/// Where the files under test lie among the assets.
pub const PRESET: &str = "game/fx/main.tparticles";
pub const SCENE: &str = "game/scenes/main.tscene";
/// Members of `settings` for a single birth at the start.
pub const ONE: &str = r#""emission": { "rateOverTime": 0, "bursts": [{ "count": 1 }] }, "looping": false"#;

pub fn import_with(
    path: &str,
    bytes: impl AsRef<[u8]>,
    assets: &dyn AssetSource,
    adjust: impl FnOnce(&mut Context<'_>),
) -> Outcome {
    testing::import(&Talesmith, path, bytes, assets, Limits::default(), adjust)
}

pub fn import(path: &str, bytes: impl AsRef<[u8]>) -> Outcome {
    import_with(path, bytes, &MemorySource::default(), |_| {})
}

/// A preset whose `settings` have these members.
pub fn preset(members: &str) -> String {
    format!(r#"{{ "settings": {{ {members} }} }}"#)
}

#[track_caller]
pub fn warned(members: &str, expected: &[(Code, &str)]) -> Effect {
    import(PRESET, preset(members)).with_warnings(expected).effect
}

#[track_caller]
pub fn clean(members: &str) -> Effect {
    warned(members, &[])
}

/// For settings with values that their modes do not read, which are no mistake once the editor has saved them.
#[track_caller]
pub fn saved(members: &str) -> Effect {
    import(PRESET, write(&parse(PRESET, &preset(members)).value.unwrap())).clean().effect
}

/// Checks that `members` gives one warning at `marked`, and the same effect as `meant`.
#[track_caller]
pub fn assert_acts_as(members: &str, code: Code, marked: &str, meant: &str) {
    assert_eq!(warned(members, &[(code, marked)]), clean(meant), "{members}");
}

pub fn parse(path: &'static str, text: &str) -> Outcome<Document> {
    testing::parse(emberlane_talesmith::parse, path, text, Limits::default())
}

/// Checks that `found` is within a distance of `tolerance` from a point in the XY plane.
#[track_caller]
pub fn assert_at(found: Vec3, expected: [f32; 2], tolerance: f32) {
    let distance = found.distance(Vec2::from(expected).extend(0.0));
    assert!(distance <= tolerance, "{found} is not {expected:?} ± {tolerance}");
}
