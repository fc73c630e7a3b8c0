//! The game scene: a thousand small instances of unlike effects, of which a third move.

use std::path::{Path, PathBuf};

use emberlane::glam::{Affine3A, Vec3};
use emberlane::{Checkpoint, Config, Handle, Program, SimdLevel, Spawn, World};
use emberlane_formats::{AssetIndex, LoadOptions, Loaded, format_of_file, load};
use walkdir::WalkDir;

use crate::{Contender, DT, Kernel};

/// Instances of each effect, and the frames from one to the next.
const WAVES: u32 = 16;
const WAVE_FRAMES: u32 = 8;
const SKIPPED_FRAMES: u32 = 300;
const TIMED_FRAMES: u32 = 240;

/// The effects of a scene.
#[derive(Clone)]
pub struct Cast(pub Vec<(Program, Loaded)>);

impl Cast {
    /// The project's sample effects.
    fn samples() -> Self {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
        Self::load(&folder.join("workloads/game.list"), &folder.join("../effects")).expect("the samples load")
    }

    /// The effects that a command line's `--list FILE [--root FOLDER]` names, or else the samples. Those words are
    /// taken out of `arguments`.
    pub fn from_arguments(arguments: &mut Vec<String>) -> Result<Self, String> {
        let mut take = |flag: &str| {
            let Some(at) = arguments.iter().position(|word| word == flag) else { return Ok(None) };
            let mut words = arguments.drain(at..arguments.len().min(at + 2));
            words.nth(1).map(PathBuf::from).map(Some).ok_or(format!("{flag} needs a path"))
        };
        match (take("--list")?, take("--root")?) {
            (Some(list), root) => {
                Self::load(&list, root.as_deref().or(list.parent()).unwrap_or(Path::new("")))
            }
            (None, Some(_)) => Err("--root needs a --list".into()),
            (None, None) => Ok(Self::samples()),
        }
    }

    /// The files under `root` that `list` names, one on each line.
    fn load(list: &Path, root: &Path) -> Result<Self, String> {
        let names = std::fs::read_to_string(list).map_err(|error| format!("{}: {error}", list.display()))?;
        let names = names.lines().map(str::trim).filter(|name| !name.is_empty());
        Self::of(names.map(|name| root.join(name)), list)
    }

    /// Every effect at or below `folder`, in the order of their paths.
    pub fn of_folder(folder: &Path) -> Result<Self, String> {
        let entries: Result<Vec<_>, _> = WalkDir::new(folder).sort_by_file_name().into_iter().collect();
        let paths = entries.map_err(|error| error.to_string())?.into_iter().map(|entry| entry.into_path());
        Self::of(paths.filter(|path| !matches!(format_of_file(path), Ok(None))), folder)
    }

    fn of(files: impl Iterator<Item = PathBuf>, origin: &Path) -> Result<Self, String> {
        let mut options = LoadOptions::default();
        options.index = Some(AssetIndex::default());
        let effects = files.map(|file| {
            let loaded = load(&file, &options).map_err(|error| error.to_string())?;
            let program = Program::compile(&loaded.effect);
            Ok((program.map_err(|error| format!("{}: {error}", file.display()))?, loaded))
        });
        let effects = effects.collect::<Result<Vec<_>, String>>()?;
        if effects.is_empty() {
            Err(format!("{}: it has no effect", origin.display()))
        } else {
            Ok(Self(effects))
        }
    }
}

/// The scene, which goes back to its first timed frame after its last.
pub struct Game {
    /// What plays it.
    pub kernel: Kernel,
    /// The instances that go round in circles, each with its centre.
    movers: Vec<(Handle, Vec3)>,
    frame: u32,
    start: Checkpoint,
}

impl Game {
    /// Plays the frames that are not timed.
    pub fn new(cast: &Cast, simd: SimdLevel, parallel: bool) -> Self {
        Self::scaled(cast, 1.0, simd, parallel)
    }

    /// The same with `scale` times as many instances of each effect.
    pub fn scaled(cast: &Cast, scale: f32, simd: SimdLevel, parallel: bool) -> Self {
        let mut config = Config::default();
        config.simd = Some(simd);
        let kernel = Kernel::of(World::with_config(&config).expect("the level is available"), parallel);
        let mut game = Self { kernel, movers: Vec::new(), frame: 0, start: Checkpoint::new() };
        let mut numbers = 0_u64..;
        while game.frame < SKIPPED_FRAMES {
            let copies_before = |frame: u32| (frame.div_ceil(WAVE_FRAMES).min(WAVES) as f32 * scale) as usize;
            let copies = copies_before(game.frame + 1) - copies_before(game.frame);
            let wave = cast.0.iter().cycle().take(copies * cast.0.len());
            for ((program, _), number) in wave.zip(&mut numbers) {
                let place = Vec3::new((number % 50) as f32, 0.0, (number / 50) as f32) * 4.0;
                let spawned = game.kernel.world.spawn(program, Spawn::at(place).seeded(number));
                let handle = spawned.expect("there is memory");
                game.movers.extend(number.is_multiple_of(3).then_some((handle, place)));
            }
            game.frame();
        }
        game.kernel.world.checkpoint(&mut game.start);
        game
    }
}

impl Contender for Game {
    fn frames(&self) -> usize {
        TIMED_FRAMES as usize
    }

    fn prepare(&mut self) {
        if self.frame == SKIPPED_FRAMES + TIMED_FRAMES {
            self.kernel.world.restore(&self.start).expect("the memory is there");
            self.frame = SKIPPED_FRAMES;
        }
    }

    fn frame(&mut self) {
        let (sin, cos) = (self.frame as f32 * DT).sin_cos();
        for &(handle, center) in &self.movers {
            let place = Affine3A::from_translation(center + Vec3::new(cos, 0.0, sin));
            self.kernel.world.set_transform(handle, place).expect("it is there");
        }
        self.kernel.frame();
        self.frame += 1;
    }

    fn particles(&self) -> u64 {
        self.kernel.particles()
    }
}
