//! A world that plays copies of one effect in fixed steps.

mod accelerator;
#[cfg(feature = "viewer")]
mod action;
mod auto_trigger;
mod breakdown;
mod playback;

use emberlane::limits::MAX_MAGNITUDE;
use emberlane::profile::Profiler;
use emberlane::{
    Config, EventKind, Executor, Handle, Program, Rayon, Serial, Spawn, Stats, World, WorldError,
};
use glam::{Affine3A, Vec3};

use crate::args::Shared;
use crate::console::{Failure, Progress};
pub use accelerator::{Accelerator, Placement};
#[cfg(feature = "viewer")]
pub use action::Action;
pub use breakdown::{Breakdown, Costs};
pub use playback::PlaybackOptions;

/// Copies stand in rows of this many on the ground.
const COPIES_IN_A_ROW: u32 = 64;
const COPY_SPACING: f32 = 4.0;
/// For each copy, the steps that a prewarm may spread over. Each takes some tenths of a second.
const MOST_WARMING_STEPS: u32 = 64;
/// The most undrawn steps that the GPU may fall behind. Its queue would otherwise grow without limit.
const GPU_LEAD: u32 = 64;

/// A world that plays one effect. The same flags and program always give the same particles at each step.
pub struct Simulation {
    world: World,
    /// Each copy, and where it started.
    copies: Vec<(Handle, Vec3)>,
    executor: &'static dyn Executor,
    dt: f64,
    playback: PlaybackOptions,
    /// Steps from one automatic trigger of emits and signals to the next.
    period: u32,
    steps: u32,
}

impl Simulation {
    /// One copy at the origin, prewarmed and ready to draw.
    pub fn new(program: &Program, playback: &PlaybackOptions, shared: &Shared) -> Result<Self, Failure> {
        Self::with_copies(program, playback, shared, 1)
    }

    /// `count` copies, each with a seed and a place of its own.
    pub fn with_copies(
        program: &Program,
        playback: &PlaybackOptions,
        shared: &Shared,
        count: u32,
    ) -> Result<Self, Failure> {
        let mut config = Config::default();
        config.simd = Some(shared.simd_level());
        config.memory_limit = shared.memory_bytes().unwrap_or(config.memory_limit);
        config.prewarm_step = shared.dt as f32;
        let mut world = World::with_config(&config).map_err(|error| Failure::Usage(error.to_string()))?;
        let mut environment = world.environment();
        environment.camera =
            playback.camera.map(|coordinate| coordinate.clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE));
        environment.wind = shared.wind.unwrap_or(environment.wind);
        environment.ambient = shared.ambient.unwrap_or(environment.ambient);
        world.set_environment(environment).map_err(refused)?;

        let too_big = || {
            let budget = format!("in {} MiB; see --memory", config.memory_limit >> 20);
            match count {
                1 => Failure::Error(format!("the effect does not fit {budget}")),
                _ => Failure::Usage(format!("{count} instances of the effect do not fit {budget}")),
            }
        };
        // Refuses the hopeless before filling the whole budget to find out.
        let pools = playback.accelerator.placements(program).into_iter().zip(&program.analysis().pools);
        let bytes: u64 = pools.filter(|(place, _)| !place.is_on_gpu()).map(|(_, pool)| pool.bytes()).sum();
        if bytes.saturating_mul(count.into()) > config.memory_limit as u64 {
            return Err(too_big());
        }
        let mut copies = Vec::new();
        for index in 0..count {
            let (column, row) = (index % COPIES_IN_A_ROW, index / COPIES_IN_A_ROW);
            let place = (Vec3::X * column as f32 + Vec3::X.cross(program.effect().axes.up) * row as f32)
                * COPY_SPACING
                + playback.origin;
            let spawn = Spawn::at(place).seeded(playback.seed.wrapping_add(index.into()));
            match playback.accelerator.spawn(&mut world, program, spawn) {
                Ok(handle) => copies.push((handle, place)),
                Err(WorldError::OverMemoryLimit { .. }) => return Err(too_big()),
                Err(error) => return Err(refused(error)),
            }
        }
        for &(handle, place) in &copies {
            set_up(&mut world, handle, place - playback.origin, playback).map_err(refused)?;
        }

        let executor: &dyn Executor = if shared.threads() == 1 { &Serial } else { &Rayon };
        let is_warm = (0..MOST_WARMING_STEPS.saturating_mul(count)).any(|_| {
            world.step_on(0.0, executor);
            copies.iter().all(|&(handle, _)| world.is_warming(handle) == Ok(false))
        });
        if !is_warm {
            return Err(Failure::Error("the prewarm is too much work; shorten it, or emit less".into()));
        }
        let period = ((f64::from(program.effect().duration) / shared.dt).round() as u32).max(1);
        Ok(Self { world, copies, executor, dt: shared.dt, playback: playback.clone(), period, steps: 0 })
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    /// The counts of the first copy.
    pub fn stats(&self) -> Stats {
        self.world.stats(self.copies[0].0).unwrap_or_default()
    }

    /// The steps taken so far.
    pub fn steps(&self) -> u32 {
        self.steps
    }

    /// Takes one step, and fills the draw columns if it is `drawn`.
    pub fn step(&mut self, drawn: bool) -> Result<(), Failure> {
        if self.steps.is_multiple_of(self.period) {
            self.trigger().map_err(refused)?;
        }
        self.steps += 1;
        if let Some(velocity) = self.playback.velocity {
            let travelled = velocity * (f64::from(self.steps) * self.dt) as f32;
            for &(handle, start) in &self.copies {
                self.world.set_transform(handle, Affine3A::from_translation(start + travelled)).map_err(
                    |_| Failure::Usage("--emitter-velocity takes the effect too far from the origin".into()),
                )?;
            }
        }
        let dt = self.dt as f32;
        let step = if drawn { self.world.begin(dt) } else { self.world.begin_undrawn(dt) };
        step.finish_on(self.executor);
        if !drawn && self.steps.is_multiple_of(GPU_LEAD) { self.playback.accelerator.wait() } else { Ok(()) }
    }

    /// Steps on until `steps` have been taken in all, and draws only the last.
    pub fn advance_to(&mut self, steps: u32) -> Result<(), Failure> {
        let mut progress = Progress::new("simulating", steps.saturating_sub(self.steps).into());
        while self.steps < steps {
            self.step(self.steps + 1 == steps)?;
            progress.tick();
        }
        Ok(())
    }

    /// Whether a copy came to its end in the last step, and will not be triggered again.
    pub fn has_finished(&self) -> bool {
        !self.playback.repeats() && self.world.events().iter().any(|event| event.kind == EventKind::Finished)
    }

    /// Plays again each copy that finished in the last step.
    pub fn restart_finished(&mut self) -> Result<(), Failure> {
        for event in self.world.events().to_vec() {
            if let (EventKind::Finished, handle) = (event.kind, event.instance) {
                self.world.restart(handle).map_err(refused)?;
                if let Some(clip) = self.playback.clip {
                    self.world.play(handle, clip).map_err(refused)?;
                }
            }
        }
        Ok(())
    }

    /// Measures the steps from now on, or with `None` stops.
    pub fn set_profiler(&mut self, profiler: Option<Profiler>) -> Result<(), Failure> {
        let full = |error| Failure::Error(format!("there is no room to profile: {error}; see --memory"));
        self.world.set_profiler(profiler).map_err(full)
    }

    fn trigger(&mut self) -> Result<(), WorldError> {
        for &(handle, _) in self.copies.iter().filter(|_| self.playback.repeats()) {
            let PlaybackOptions { emits, signals, .. } = &self.playback;
            emits.iter().try_for_each(|&(emitter, count)| self.world.emit(handle, emitter, count))?;
            signals.iter().try_for_each(|&signal| self.world.signal(handle, signal))?;
        }
        Ok(())
    }
}

fn set_up(
    world: &mut World,
    handle: Handle,
    place: Vec3,
    playback: &PlaybackOptions,
) -> Result<(), WorldError> {
    if let Some(clip) = playback.clip {
        world.play(handle, clip)?;
    }
    for &(node, offset) in &playback.bindings {
        world.bind_node(handle, node, Some(Affine3A::from_translation(place + offset)))?;
    }
    playback.parameters.iter().try_for_each(|&(row, value)| world.set_parameter(handle, row, value))
}

fn refused(error: WorldError) -> Failure {
    Failure::Error(format!("cannot play the effect: {error}"))
}
