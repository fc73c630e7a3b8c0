use emberlane::draw::Particle;
use emberlane::{CompileOptions, Effect, Handle, Program, Spawn, World, glam::Vec3};
use emberlane_common::{
    AssetPath, Code, Context, Diagnostic, Format, Imported, Limits, MemorySource, Severity,
};
use emberlane_rocket_club::RocketClub;

/// Where the file under test lies among the assets.
pub const LOCATION: &str = "game/fx/main.ini";
/// A sample that uses most keys, and names one image.
pub const LAVA: &str = include_str!("../../../../effects/rocket-club/lava.ini");
/// An emitter whose only particle is born after one second.
pub const ONE: &str = "[emitter0] spawnRate=1 maxParticles=1";
const STEP: f32 = 0.01;

/// A file with one line for each word.
pub fn ini(words: &str) -> String {
    words.split_whitespace().flat_map(|word| [word, "\n"]).collect()
}

pub struct Outcome {
    pub imported: Option<Imported>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Outcome {
    /// Each diagnostic's code, and the text that it points at.
    pub fn found(&self) -> Vec<(Code, &str)> {
        self.diagnostics.iter().map(|found| (found.code, marked_text(found).unwrap_or_default())).collect()
    }

    /// The import, which must have succeeded with exactly these warnings.
    #[track_caller]
    pub fn with_warnings(self, expected: &[(Code, &str)]) -> Imported {
        assert_eq!(self.found(), expected, "{:#?}", self.diagnostics);
        self.imported.expect("warnings should not fail the import")
    }

    /// The first error, which a failed import must have, with a line.
    #[track_caller]
    pub fn error(&self) -> &Diagnostic {
        assert!(self.imported.is_none(), "the import should fail");
        let error = self.diagnostics.iter().find(|found| found.severity == Severity::Error).unwrap();
        assert!(error.position().is_some() && marked_text(error).is_some(), "{error:?}");
        error
    }
}

pub fn marked_text(diagnostic: &Diagnostic) -> Option<&str> {
    diagnostic.file.text()?.get(diagnostic.span?.range())
}

pub fn import_with(bytes: impl AsRef<[u8]>, assets: &MemorySource, set_up: fn(&mut Context<'_>)) -> Outcome {
    let mut context = Context::new(assets, Limits::default());
    context.location = AssetPath::new(LOCATION);
    set_up(&mut context);
    let imported = RocketClub.import(LOCATION.as_ref(), bytes.as_ref(), &mut context);
    Outcome { imported, diagnostics: context.diagnostics.into_vec() }
}

pub fn import(bytes: impl AsRef<[u8]>) -> Outcome {
    import_with(bytes, &MemorySource::default(), |_| {})
}

/// The effect of these words, which must load without a warning.
#[track_caller]
pub fn clean(words: &str) -> Effect {
    import(ini(words)).with_warnings(&[]).effect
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
