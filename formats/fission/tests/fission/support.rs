use emberlane::{
    Effect, Event, EventKind, Handle, Program, Spawn, World,
    draw::{Camera, Item, Particle, Quad},
    glam::{Vec2, Vec3},
};
pub use emberlane_common::testing::{Outcome, png};
use emberlane_common::{Choices, Code, Image, Imported, Limits, MemorySource, testing};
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

pub trait Play {
    /// The import, which must have had no warnings, at time 0.
    fn play(self) -> Playing;
}

impl Play for Outcome {
    #[track_caller]
    fn play(self) -> Playing {
        Playing::new(self.clean())
    }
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
