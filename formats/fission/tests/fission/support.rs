use emberlane::{Effect, draw::Camera, glam::Vec3};
pub use emberlane_common::testing::{Outcome, Player, assert_near, png, range};
use emberlane_common::{Choices, Code, Imported, Limits, MemorySource, testing};
use emberlane_fission::{Document, Fission};

pub const FULL: &str = include_str!("full.txt");
/// Where the file under test lies among the assets.
pub const LOCATION: &str = "game/fx/main.txt";
/// One particle of `dot.png`, born at time 0, that lives for ever.
pub const ONE: &str = "imageFileName = dot.png; maxParticles = 1; pulse = true;";
/// Seconds in a step.
pub const STEP: f32 = 0.01;

pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 255, 255];
pub const CLEAR: [u8; 4] = [0; 4];

/// A red 8 × 8 `dot.png`, a blue 20 × 10 `bar.png`, and a `child.txt`.
pub fn files() -> MemorySource {
    MemorySource::default()
        .with("dot.png", png(8, 8, |_, _| RED))
        .with("bar.png", png(20, 10, |_, _| BLUE))
        .with("child.txt", "imageFileName = dot.png; maxParticles = 5; emitSpeed = 20; particleLifeMs = 200;")
}

/// Spawns an import, to be stepped by [`STEP`] and seen as on a screen.
#[track_caller]
pub fn start(imported: Imported) -> Player {
    let mut player = Player::of_import(imported).with_step(STEP);
    player.camera = Camera::orthographic(Vec3::ZERO, Vec3::Z, Vec3::NEG_Y, 100.0, 100);
    player
}

pub fn import_with(
    bytes: impl AsRef<[u8]>,
    files: &MemorySource,
    choices: Choices,
    limits: Limits,
) -> Outcome {
    testing::import(&Fission, LOCATION, bytes, files, limits, |context| context.choices = choices)
}

pub fn import_among(bytes: impl AsRef<[u8]>, files: &MemorySource) -> Outcome {
    import_with(bytes, files, Choices::default(), Limits::default())
}

pub fn import(bytes: impl AsRef<[u8]>) -> Outcome {
    import_among(bytes, &files())
}

pub fn parse(text: &str) -> Outcome<Document> {
    testing::parse(emberlane_fission::parse, LOCATION, text, Limits::default())
}

/// The effect of [`ONE`] and these commands, which must load with exactly these warnings.
#[track_caller]
pub fn warned(commands: &str, expected: &[(Code, &str)]) -> Effect {
    import(format!("{ONE}\n{commands}")).with_warnings(expected).effect
}

/// Checks that `commands` give one warning at `marked`, and the same effect as `meant`.
#[track_caller]
pub fn assert_acts_as(commands: &str, code: Code, marked: &str, meant: &str) {
    assert_eq!(warned(commands, &[(code, marked)]), warned(meant, &[]), "{commands}");
}

/// Plays these commands on `dot.png`.
#[track_caller]
pub fn play(commands: &str) -> Player {
    start(import(format!("imageFileName = dot.png; {commands}")).clean())
}

/// Plays [`ONE`] with these commands.
#[track_caller]
pub fn play_one(commands: &str) -> Player {
    start(import(format!("{ONE} {commands}")).clean())
}
