use std::io::Cursor;

use emberlane::{
    Effect, Event, EventKind, Handle, Program, Spawn, World,
    draw::{Camera, Item, Particle, Quad},
    glam::{Vec2, Vec3},
};
use emberlane_common::{
    AssetPath, Choices, Code, Context, Diagnostic, Format, Image, Imported, Limits, MemorySource, Severity,
};
use emberlane_fission::Fission;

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

pub fn png(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let pixels = image::RgbaImage::from_fn(width, height, |x, y| pixel(x, y).into());
    pixels.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// A red 8 × 8 `dot.png`, a blue 20 × 10 `bar.png`, and a `child.txt`.
pub fn files() -> MemorySource {
    MemorySource::default()
        .with("dot.png", png(8, 8, |_, _| RED))
        .with("bar.png", png(20, 10, |_, _| BLUE))
        .with("child.txt", "imageFileName = dot.png; maxParticles = 5; emitSpeed = 20; particleLifeMs = 200;")
}

pub struct Outcome {
    pub imported: Option<Imported>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Outcome {
    /// Each diagnostic's code, and the text that it points at.
    pub fn found(&self) -> Vec<(Code, &str)> {
        self.diagnostics.iter().map(|diagnostic| (diagnostic.code, marked_text(diagnostic))).collect()
    }

    /// The import, which must have succeeded with exactly these warnings.
    #[track_caller]
    pub fn with_warnings(self, expected: &[(Code, &str)]) -> Imported {
        assert_eq!(self.found(), expected, "{:#?}", self.diagnostics);
        self.imported.expect("warnings should not fail the import")
    }

    /// The import, which must have had no warnings, at time 0.
    #[track_caller]
    pub fn play(self) -> Playing {
        Playing::new(self.with_warnings(&[]))
    }

    /// The first error, which a failed import must have, with a line.
    #[track_caller]
    pub fn error(&self) -> &Diagnostic {
        assert!(self.imported.is_none(), "the import should fail");
        let error =
            self.diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error).unwrap();
        assert!(error.position().is_some(), "{error:?}");
        error
    }
}

pub fn marked_text(diagnostic: &Diagnostic) -> &str {
    diagnostic.span.map_or("", |span| &diagnostic.file.text().unwrap()[span.range()])
}

pub fn import_with(
    bytes: impl AsRef<[u8]>,
    files: &MemorySource,
    choices: Choices,
    limits: Limits,
) -> Outcome {
    let mut context = Context::new(files, limits);
    (context.location, context.choices) = (AssetPath::new(LOCATION), choices);
    let imported = Fission.import(LOCATION.as_ref(), bytes.as_ref(), &mut context);
    Outcome { imported, diagnostics: context.diagnostics.into_vec() }
}

pub fn import_among(bytes: impl AsRef<[u8]>, files: &MemorySource) -> Outcome {
    import_with(bytes, files, Choices::default(), Limits::default())
}

pub fn import(bytes: impl AsRef<[u8]>) -> Outcome {
    import_among(bytes, &files())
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
pub fn play(commands: &str) -> Playing {
    import(format!("imageFileName = dot.png; {commands}")).play()
}

/// Plays [`ONE`] with these commands.
#[track_caller]
pub fn play_one(commands: &str) -> Playing {
    import(format!("{ONE} {commands}")).play()
}

#[track_caller]
pub fn assert_near(found: impl Into<Vec2>, expected: [f32; 2], tolerance: f32) {
    let found = found.into();
    assert!(found.abs_diff_eq(expected.into(), tolerance), "{found} is not near {expected:?}");
}

/// The least and the greatest.
pub fn ends(values: impl IntoIterator<Item = f32>) -> [f32; 2] {
    values.into_iter().fold([f32::MAX, f32::MIN], |[least, most], value| [least.min(value), most.max(value)])
}

/// One instance in a world of its own.
pub struct Playing {
    pub imported: Imported,
    pub world: World,
    pub handle: Handle,
    /// All so far.
    pub events: Vec<Event>,
    steps: u32,
}

impl Playing {
    pub fn new(imported: Imported) -> Self {
        let (mut world, program) = (World::new(), Program::compile(&imported.effect).unwrap());
        let handle = world.spawn(&program, Spawn::default().seeded(1)).unwrap();
        Self { imported, world, handle, events: Vec::new(), steps: 0 }
    }

    /// Steps on to this many seconds from the start.
    pub fn at(&mut self, seconds: f32) -> &mut Self {
        while self.steps < (seconds / STEP).round() as u32 {
            self.world.step(STEP);
            self.events.extend(self.world.events());
            self.steps += 1;
        }
        self
    }

    /// A pool's particles, the oldest first.
    pub fn pool(&self, pool: usize) -> Vec<Particle> {
        let items = self.world.view().items().filter(|item| item.pool() == pool);
        let mut particles: Vec<_> = items.flat_map(|item| item.particles()).collect();
        particles.sort_by(|a, b| b.age.total_cmp(&a.age));
        particles
    }

    pub fn count(&self) -> usize {
        self.pool(0).len()
    }

    #[track_caller]
    pub fn oldest(&self) -> Particle {
        self.pool(0)[0]
    }

    #[track_caller]
    pub fn position(&self) -> Vec2 {
        self.oldest().position.truncate()
    }

    pub fn size_of(&self, particle: &Particle) -> Vec2 {
        self.item().drawn_size(particle)
    }

    pub fn quad_of(&self, particle: &Particle) -> Quad {
        let camera = Camera::orthographic(Vec3::ZERO, Vec3::Z, Vec3::NEG_Y, 100.0, 100);
        self.item().quad(particle, &camera).unwrap()
    }

    /// The oldest particle's image's top left, top right, bottom right and bottom left.
    pub fn corners(&self) -> [Vec2; 4] {
        self.quad_of(&self.oldest()).corners.map(Vec3::truncate)
    }

    /// The texel at a share of the way across and down a particle's quad, with a wrapping sampler.
    pub fn texel(&self, particle: &Particle, share: [f32; 2]) -> [u8; 4] {
        let ([from, _, to, _], Image { width, height, pixels, .. }) =
            (self.quad_of(particle).uvs, &self.imported.images[0]);
        let place =
            (from + (to - from) * Vec2::from(share)).fract_gl() * Vec2::new(*width as f32, *height as f32);
        pixels.as_chunks().0[place.y as usize * *width as usize + place.x as usize]
    }

    pub fn has_finished(&self) -> bool {
        self.events.iter().any(|event| event.kind == EventKind::Finished)
    }

    pub fn dropped(&self) -> u64 {
        self.world.stats(self.handle).unwrap().dropped
    }

    fn item(&self) -> Item<'_> {
        self.world.view().items().next().unwrap()
    }
}
