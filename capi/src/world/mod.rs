//! Worlds: making and stepping them, and what they count.

mod controls;
mod def;
mod direct;
mod events;
mod hooks;
mod instance;
mod labels;
mod memory;
mod mesh;
mod profile;
mod rollback;
mod scenery;
mod solids;
mod stepper;
mod survey;
#[cfg(test)]
pub mod tests;

use core::mem::MaybeUninit;

use emberlane::World;

pub use def::*;
pub use instance::EmberInstance;
pub use labels::Labels;
pub use stepper::Stepper;

use crate::boundary::{Caller, EmberStatus, Outcome, Registry, Sized, fail, given, guard, put, read_or};

/// Any number of playing effects, and the memory that they live in.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct EmberWorld {
    /// Never 0 for one that exists.
    pub id: u64,
}

pub static WORLDS: Registry<Stepper> = Registry::new();

impl EmberWorld {
    pub fn read<R>(self, call: impl FnOnce(&World) -> Outcome<R>) -> Outcome<R> {
        self.read_labelled(|world, _| call(world))
    }

    pub fn write<R>(self, call: impl FnOnce(&mut World) -> Outcome<R>) -> Outcome<R> {
        self.write_labelled(|world, _| call(world))
    }

    pub fn read_labelled<R>(self, call: impl FnOnce(&World, &Labels) -> Outcome<R>) -> Outcome<R> {
        WORLDS.read(self.id, |stepper| stepper.world().and_then(|(world, labels)| call(world, labels)))
    }

    pub fn write_labelled<R>(self, call: impl FnOnce(&mut World, &mut Labels) -> Outcome<R>) -> Outcome<R> {
        WORLDS.write(self.id, |stepper| stepper.world_mut().and_then(|(world, labels)| call(world, labels)))
    }
}

/// Makes an empty world. `def` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_world_create(
    def: *const EmberWorldDef,
    out: Option<&mut MaybeUninit<EmberWorld>>,
) -> EmberStatus {
    guard(|| {
        // SAFETY: the header's rule for defs.
        let def = unsafe { read_or(def, "def") }?;
        // SAFETY: the header's rule for hooks.
        let ((config, hooks), out) = (unsafe { def.split() }?, given(out, "out")?);
        let make = |_| Ok(Stepper::new(World::with_config(&config)?, hooks, Labels::new(def.tag)));
        out.write(EmberWorld { id: WORLDS.add(make)? });
        Ok(())
    })
}

/// Frees a world with all its instances. A step that has begun must be finished first.
#[unsafe(no_mangle)]
pub extern "C" fn ember_world_destroy(world: EmberWorld) -> EmberStatus {
    guard(|| WORLDS.destroy_if(world.id, Stepper::may_be_dropped))
}

/// A flag for a step that nobody will see: it skips the draw columns and bounds. The instances that it advances
/// are left out of views until the next step without it.
pub const EMBER_STEP_UNDRAWN: u32 = 1;

fn draws(flags: u32) -> Outcome<bool> {
    if flags & !EMBER_STEP_UNDRAWN != 0 {
        return Err(fail(EmberStatus::InvalidArgument, format_args!("{flags:#x} has unknown flags")));
    }
    Ok(flags == 0)
}

/// Advances every instance by `dt` seconds, through the world's `run_jobs` if it has one. It allocates nothing.
/// A `dt` that is 0, negative or not finite moves nothing. `flags` is 0 or `EMBER_STEP_UNDRAWN`.
#[unsafe(no_mangle)]
pub extern "C" fn ember_world_step(world: EmberWorld, dt: f32, flags: u32) -> EmberStatus {
    guard(|| WORLDS.write(world.id, |stepper| stepper.step(dt, draws(flags)?)))
}

/// Begins a step whose jobs the host runs itself, and gives their number: a small world has one at most. Until
/// `ember_world_finish`, all calls on the world but `ember_world_run_job` are refused.
#[unsafe(no_mangle)]
pub extern "C" fn ember_world_begin(
    world: EmberWorld,
    dt: f32,
    flags: u32,
    jobs: Option<&mut MaybeUninit<u32>>,
) -> EmberStatus {
    guard(|| {
        let (draws, jobs) = (draws(flags)?, given(jobs, "jobs")?);
        jobs.write(WORLDS.write(world.id, |stepper| stepper.begin(dt, draws))? as u32);
        Ok(())
    })
}

/// Runs one job of the step that has begun. Call it from any threads at once, in any order. A job that has run
/// already does nothing. It uses about 70 KiB of stack.
#[unsafe(no_mangle)]
pub extern "C" fn ember_world_run_job(world: EmberWorld, job: u32) -> EmberStatus {
    guard(|| WORLDS.get(world.id)?.read(Caller::Step, |stepper, _| stepper.run_job(job)))
}

/// Ends the step: runs any jobs that have not run, the links, and the further sub-steps of a long step or a
/// prewarm, through the world's `run_jobs` if it has one. It is refused while a job is still running.
#[unsafe(no_mangle)]
pub extern "C" fn ember_world_finish(world: EmberWorld) -> EmberStatus {
    guard(|| WORLDS.get(world.id)?.write(Caller::Step, Stepper::finish))
}

/// A hash of the whole simulated state, for finding where two runs part. It is the same on every platform, SIMD
/// level and thread count, and the same as Rust's `World::state_hash`.
#[unsafe(no_mangle)]
pub extern "C" fn ember_world_state_hash(
    world: EmberWorld,
    out: Option<&mut MaybeUninit<u64>>,
) -> EmberStatus {
    guard(|| world.read(|world| put(out, world.state_hash())))
}

/// A world's counts.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmberWorldInfo {
    /// The seconds in all its steps. A restore takes it back too.
    pub time: f64,
    pub instances: u64,
    /// Live particles, which the budget's `particles` limits.
    pub live: u64,
    /// Particle storage in instances, which the budget's `bytes` limits.
    pub particle_bytes: u64,
    /// All that it holds, which `memory_limit` limits.
    pub bytes: u64,
}

/// Counts what is in a world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_world_info(
    world: EmberWorld,
    out: *mut EmberWorldInfo,
    size: usize,
) -> EmberStatus {
    guard(|| {
        // SAFETY: the header's rule for sized outputs.
        let out = unsafe { Sized::new(out, size) }?;
        world.read(|world| {
            out.write(EmberWorldInfo {
                time: world.time(),
                instances: world.instances().count() as u64,
                live: world.live(),
                particle_bytes: world.particle_bytes(),
                bytes: world.bytes() as u64,
            })
        })
    })
}
