//! The flags that all commands share.

mod axes;
mod choices;
mod limits;
pub mod values;

use std::{num::NonZero, path::PathBuf, thread};

use clap::{Args, ValueEnum, value_parser};
use emberlane::{Program, SimdLevel};
use emberlane_formats::LoadOptions;
use glam::Vec3;

use crate::console::Failure;
use axes::AxesFlags;
use choices::ChoiceFlags;
use limits::LimitFlags;

/// Most steps that one command takes to reach a time: over four hours at 60 Hz.
const MAX_STEPS: u32 = 1_000_000;

/// How to load and play an effect.
#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Shared options")]
pub struct Shared {
    /// Equal seeds give equal particles [default: the effect's own, or 1]
    #[arg(long, global = true, value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = values::seed)]
    pub seed: Option<u64>,

    /// Seconds in one step, as a number or a fraction
    #[arg(long, global = true, value_name = "S", default_value = "1/60", allow_hyphen_values = true)]
    #[arg(value_parser = values::within(1e-5, 60.0))]
    pub dt: f64,

    /// Threads to work on; 1 starts none [default: all cores]
    #[arg(long, global = true, value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = value_parser!(u16).range(1..=256))]
    threads: Option<u16>,

    /// Vector instructions; all give the same results
    #[arg(long, global = true, value_name = "LEVEL", default_value = "auto")]
    simd: Simd,

    /// What simulates the pools that a GPU could run
    #[arg(long, global = true, value_name = "ON", default_value = "auto")]
    pub simulate: Simulate,

    /// The folder outside which no texture or effect is read [default: the nearest `assets` folder, or
    /// else the file's folder and `textures` and `meshes` beside it]
    #[arg(long, global = true, value_name = "DIR")]
    assets: Option<PathBuf>,

    /// Plays only this animation; `check` lists them
    #[arg(long, global = true, value_name = "NAME")]
    pub animation: Option<String>,

    /// Moves the effect steadily from the origin, in its own units a second
    #[arg(long, global = true, value_name = "X,Y,Z", allow_hyphen_values = true)]
    #[arg(value_parser = values::vector)]
    pub emitter_velocity: Option<Vec3>,

    /// The wind, in the effect's units a second
    #[arg(long, global = true, value_name = "X,Y,Z", allow_hyphen_values = true)]
    #[arg(value_parser = values::vector)]
    pub wind: Option<Vec3>,

    /// The scene's light, for particles that take its tint, each from 0 to 1
    #[arg(long, global = true, value_name = "R,G,B", allow_hyphen_values = true)]
    #[arg(value_parser = values::light)]
    pub ambient: Option<Vec3>,

    /// Sets one of the effect's parameters to a number, to X,Y,Z or to R,G,B,A; may be repeated
    #[arg(long, global = true, value_name = "NAME=VALUE", value_parser = values::named(values::parameter))]
    pub set: Vec<(String, Vec<f32>)>,

    /// Puts one of the effect's nodes, such as a target, at a point; may be repeated
    #[arg(long, global = true, value_name = "NAME=X,Y,Z", value_parser = values::named(values::vector))]
    pub bind: Vec<(String, Vec3)>,

    /// The most memory that the particles may take [default: a world's own limit, up to 2048]
    #[arg(long, global = true, value_name = "MIB", allow_negative_numbers = true)]
    #[arg(value_parser = value_parser!(u32).range(1..=1 << 20))]
    memory: Option<u32>,

    #[command(flatten)]
    limits: LimitFlags,

    #[command(flatten)]
    axes: AxesFlags,

    #[command(flatten)]
    choices: ChoiceFlags,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Simd {
    Auto,
    Portable,
    Avx2,
    Avx512,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Simulate {
    /// On the GPU if the effect asks for that and there is one; `dump` stays on the CPU
    Auto,
    /// All pools on the CPU
    Cpu,
    /// Each pool that can on the GPU, even on a software one
    Gpu,
}

impl Simulate {
    pub fn wants_gpu(self, program: &Program) -> bool {
        self == Self::Gpu || (self == Self::Auto && program.effect().prefers_gpu)
    }
}

impl Shared {
    pub fn load_options(&self) -> LoadOptions {
        let mut options = LoadOptions::default();
        options.asset_root = self.assets.clone();
        options.conversion = self.axes.to_conversion();
        options.choices = self.choices.to_choices();
        options.limits = self.limits.to_limits();
        options
    }

    /// Options for many files, whose loads search each folder once between them.
    pub fn batch_load_options(&self) -> LoadOptions {
        let mut options = self.load_options();
        options.index = Some(emberlane_formats::AssetIndex::default());
        options
    }

    pub fn simd_level(&self) -> SimdLevel {
        match self.simd {
            Simd::Auto => SimdLevel::best(),
            Simd::Portable => SimdLevel::Portable,
            Simd::Avx2 => SimdLevel::Avx2,
            Simd::Avx512 => SimdLevel::Avx512,
        }
    }

    pub fn memory_bytes(&self) -> Option<usize> {
        self.memory.map(|mebibytes| (mebibytes as usize).saturating_mul(1 << 20))
    }

    pub fn threads(&self) -> usize {
        self.threads.map_or_else(|| thread::available_parallelism().map_or(1, NonZero::get), usize::from)
    }

    /// Sets up `rayon`. The calling thread counts as one worker, so a step is never handed to
    /// another thread as a whole, and a count of 1 starts no thread.
    pub fn start_threads(&self) -> Result<(), Failure> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads()).use_current_thread();
        pool.build_global().map_err(|error| Failure::Error(format!("cannot start the threads: {error}")))
    }

    /// The whole number of steps that is nearest to `seconds`.
    pub fn steps_in(&self, seconds: f64) -> Result<u32, Failure> {
        let steps = (seconds / self.dt).round();
        if steps > f64::from(MAX_STEPS) {
            return Err(Failure::Usage(format!(
                "{seconds} s is {steps} steps, and the limit is {MAX_STEPS}; ask for less time or a longer --dt"
            )));
        }
        Ok(steps as u32)
    }
}
