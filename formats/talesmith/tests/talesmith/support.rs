use emberlane::{
    Effect, Handle, Program, Spawn, World,
    draw::Particle,
    glam::{Affine3A, Vec2},
};
use emberlane_common::{
    AssetPath, AssetSource, Code, Context, Diagnostic, Diagnostics, Format, Imported, Limits, MemorySource,
    Severity,
};
use emberlane_talesmith::{Document, Talesmith};

/// A preset in the current form that switches everything on, and loads without a warning.
pub const FULL: &str = include_str!("full.tparticles");
/// Where the files under test lie among the assets.
pub const PRESET: &str = "game/fx/main.tparticles";
pub const SCENE: &str = "game/scenes/main.tscene";
pub const STEP: f32 = 1.0 / 60.0;
/// Members of `settings` for a single birth at the start.
pub const ONE: &str = r#""emission": { "rateOverTime": 0, "bursts": [{ "count": 1 }] }, "looping": false"#;

pub struct Outcome {
    pub imported: Option<Imported>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Outcome {
    /// Each diagnostic's code, and the text that it points at.
    pub fn found(&self) -> Vec<(Code, &str)> {
        self.diagnostics.iter().map(|it| (it.code, marked_text(it).unwrap_or_default())).collect()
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
        let error = self.diagnostics.iter().find(|it| it.severity == Severity::Error).unwrap();
        assert!(error.position().is_some() && marked_text(error).is_some(), "{error:?}");
        error
    }
}

pub fn marked_text(diagnostic: &Diagnostic) -> Option<&str> {
    diagnostic.file.text()?.get(diagnostic.span?.range())
}

pub fn import_with(
    path: &str,
    bytes: impl AsRef<[u8]>,
    assets: &dyn AssetSource,
    adjust: impl FnOnce(&mut Context<'_>),
) -> Outcome {
    let mut context = Context::new(assets, Limits::default());
    context.location = AssetPath::new(path);
    adjust(&mut context);
    let imported = Talesmith.import(path.as_ref(), bytes.as_ref(), &mut context);
    Outcome { imported, diagnostics: context.diagnostics.into_vec() }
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

/// Checks that `members` gives one warning at `marked`, and the same effect as `meant`.
#[track_caller]
pub fn assert_acts_as(members: &str, code: Code, marked: &str, meant: &str) {
    assert_eq!(warned(members, &[(code, marked)]), clean(meant), "{members}");
}

pub fn parse(path: &str, text: &str) -> Option<Document> {
    let limits = Limits::default();
    emberlane_talesmith::parse(path, text.as_bytes(), &limits, &mut Diagnostics::new(&limits))
}

/// One instance in a world of its own.
pub struct Play {
    pub world: World,
    pub handle: Handle,
}

impl Play {
    pub fn of(program: &Program, spawn: Spawn<'_>) -> Self {
        let mut world = World::new();
        let handle = world.spawn(program, spawn).unwrap();
        Self { world, handle }
    }

    pub fn at(effect: &Effect, transform: Affine3A) -> Self {
        Self::of(&Program::compile(effect).unwrap(), Spawn::with_transform(transform).seeded(1))
    }

    #[track_caller]
    pub fn new(members: &str) -> Self {
        Self::at(&clean(members), Affine3A::IDENTITY)
    }

    /// The particles after this much more time.
    pub fn run(&mut self, seconds: f32) -> Vec<Particle> {
        (0..(seconds / STEP).round() as u32).for_each(|_| self.world.step(STEP));
        self.world.view().items().flat_map(|item| item.particles()).collect()
    }

    /// The only particle after this much more time.
    #[track_caller]
    pub fn one(&mut self, seconds: f32) -> Particle {
        let particles = self.run(seconds);
        assert_eq!(particles.len(), 1);
        particles[0]
    }

    pub fn born(&self) -> u64 {
        self.world.stats(self.handle).unwrap().born
    }
}

#[track_caller]
pub fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected} ± {tolerance}");
}

#[track_caller]
pub fn assert_at(found: emberlane::glam::Vec3, expected: [f32; 2], tolerance: f32) {
    let distance = found.distance(Vec2::from(expected).extend(0.0));
    assert!(distance <= tolerance, "{found} is not {expected:?} ± {tolerance}");
}
