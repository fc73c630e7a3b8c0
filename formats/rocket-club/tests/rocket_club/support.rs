use emberlane::draw::Particle;
use emberlane::{CompileOptions, Effect, Handle, Program, Spawn, World, glam::Vec3};
pub use emberlane_common::testing::{Outcome, marked_text};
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

/// One instance at the origin.
pub struct Play {
    pub effect: Effect,
    pub world: World,
    pub handle: Handle,
    steps: u32,
}

impl Play {
    #[track_caller]
    pub fn new(words: &str) -> Self {
        Self::of(clean(words))
    }

    pub fn of(effect: Effect) -> Self {
        let (mut world, mut options) = (World::new(), CompileOptions::default());
        options.float_colors = true;
        let program = Program::compile_with(&effect, &options).unwrap();
        let handle = world.spawn(&program, Spawn::at(Vec3::ZERO).seeded(1)).unwrap();
        Self { effect, world, handle, steps: 0 }
    }

    /// Steps on to this many seconds from the start, and gives each particle with its pool.
    pub fn at(&mut self, seconds: f32) -> Vec<(usize, Particle)> {
        while self.steps < (seconds / STEP).round() as u32 {
            self.world.step(STEP);
            self.steps += 1;
        }
        let items = self.world.view().items();
        items.flat_map(|item| item.particles().map(move |particle| (item.pool(), particle))).collect()
    }

    #[track_caller]
    pub fn only_at(&mut self, seconds: f32) -> (usize, Particle) {
        let particles = self.at(seconds);
        assert_eq!(particles.len(), 1, "at {seconds} s");
        particles[0]
    }

    pub fn move_camera(&mut self, position: Vec3) {
        let mut environment = self.world.environment();
        environment.camera = position;
        self.world.set_environment(environment).unwrap();
    }
}

#[track_caller]
pub fn assert_near(found: impl Into<Vec3>, expected: [f32; 3], tolerance: f32) {
    let found = found.into();
    assert!(found.abs_diff_eq(expected.into(), tolerance), "{found} is not {expected:?}");
}
