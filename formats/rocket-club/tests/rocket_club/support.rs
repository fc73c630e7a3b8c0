use emberlane::{CompileOptions, Effect, Program, Spawn};
pub use emberlane_common::testing::{Outcome, Player, assert_near, marked_text};
use emberlane_common::{Context, Limits, MemorySource, testing};
use emberlane_rocket_club::{Document, RocketClub};

/// Where the file under test lies among the assets.
pub const LOCATION: &str = "game/fx/main.ini";
/// A sample that uses most keys, and names one image.
pub const FULL: &str = include_str!("full.ini");
/// An emitter whose only particle is born after one second.
pub const ONE: &str = "[emitter0] spawnRate=1 maxParticles=1";
const STEP: f32 = 0.01;

/// A file with one line for each word.
pub fn ini(words: &str) -> String {
    words.split_whitespace().flat_map(|word| [word, "\n"]).collect()
}

pub fn import_with(bytes: impl AsRef<[u8]>, assets: &MemorySource, set_up: fn(&mut Context<'_>)) -> Outcome {
    testing::import(&RocketClub, LOCATION, bytes, assets, Limits::default(), set_up)
}

pub fn import(bytes: impl AsRef<[u8]>) -> Outcome {
    import_with(bytes, &MemorySource::default(), |_| {})
}

pub fn parse(text: &str) -> Outcome<Document> {
    testing::parse(emberlane_rocket_club::parse, LOCATION, text, Limits::default())
}

/// The effect of these words, which must load without a warning.
#[track_caller]
pub fn clean(words: &str) -> Effect {
    import(ini(words)).clean().effect
}

/// Spawns an effect at the origin, with exact colours.
#[track_caller]
pub fn start(effect: &Effect) -> Player {
    let mut options = CompileOptions::default();
    options.float_colors = true;
    let program = Program::compile_with(effect, &options).unwrap();
    Player::spawned(&program, Spawn::default().seeded(1)).with_step(STEP)
}

/// Plays the effect of these words, which must load without a warning.
#[track_caller]
pub fn play(words: &str) -> Player {
    start(&clean(words))
}
