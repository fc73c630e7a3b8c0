//! A world's settings.

use core::ffi::c_void;

use emberlane::{Config, SimdLevel};

use super::hooks::{EmberBeginZoneFn, EmberEndZoneFn, EmberRunJobsFn, EmberSweepFn, Hooks};
use crate::boundary::{Def, EmberStatus, Outcome, choose, given, guard, pointers::init};

/// A set of vector instructions. All give the same bits.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum EmberSimd {
    /// The fastest that the CPU has.
    Best = 0,
    /// What the target always has: SSE2, NEON or wasm SIMD.
    Portable = 1,
    Avx2 = 2,
    Avx512 = 3,
}

/// How to make a world.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmberWorldDef {
    /// Set by `ember_world_def_init`.
    pub size: u32,
    /// An `EmberSimd`.
    pub simd: u32,
    /// The most bytes that it may take, by default 4 GiB, or 1 GiB on a 32-bit target. Where that is met depends on the platform, so it is
    /// a backstop: for limits that are part of the simulation, set a budget.
    pub memory_limit: usize,
    /// Starts the sequence of seeds for instances that are spawned without one.
    pub seed: u64,
    /// Seconds in one step of a prewarm or a seek: 1/60 by default.
    pub prewarm_step: f32,
    /// The most of those that an instance takes in one step of the world, by default all that `work_per_step` allows. Until it has taken them
    /// all it is not drawn.
    pub prewarm_steps_per_frame: u32,
    /// The host's job system. With null, steps run on the calling thread.
    pub run_jobs: EmberRunJobsFn,
    pub run_jobs_user: *mut c_void,
    /// The host's collision world, or null.
    pub sweep: EmberSweepFn,
    pub sweep_user: *mut c_void,
    /// The most work that one step spends on prewarms, seeks and sleepers, in moves of a plain particle; the rest
    /// waits. The further sub-steps of a long step may take as much again. By default 2^28.
    pub work_per_step: u64,
    /// The host's profiler, or null. A step has the zones "emberlane plan", "emberlane job" and "emberlane finish".
    pub begin_zone: EmberBeginZoneFn,
    /// It is needed with `begin_zone`.
    pub end_zone: EmberEndZoneFn,
    pub zone_user: *mut c_void,
    /// Is mixed into the numbers of the world's instances, so that worlds with other tags refuse them. The default,
    /// `EMBER_NONE`, picks a new one, from 0 up. Give peers the same one if they send each other those numbers. A
    /// restore or a load brings its own.
    pub tag: u32,
}

// SAFETY: it starts with its size, and has only numbers and nullable pointers.
unsafe impl Def for EmberWorldDef {
    fn defaults() -> Self {
        let Config { memory_limit, seed, prewarm_step, prewarm_steps_per_frame, work_per_step, .. } =
            Config::default();
        Self {
            size: 0,
            simd: EmberSimd::Best as u32,
            memory_limit,
            seed,
            prewarm_step,
            prewarm_steps_per_frame,
            run_jobs: None,
            run_jobs_user: core::ptr::null_mut(),
            sweep: None,
            sweep_user: core::ptr::null_mut(),
            work_per_step,
            begin_zone: None,
            end_zone: None,
            zone_user: core::ptr::null_mut(),
            tag: crate::EMBER_NONE,
        }
    }
}

/// Sets the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_world_def_init(out: *mut EmberWorldDef, size: usize) -> EmberStatus {
    // SAFETY: the header's rule for sized outputs.
    guard(|| unsafe { init(out, size) })
}

impl EmberWorldDef {
    /// # Safety
    /// Its hooks are as the header says, for as long as the world lasts.
    pub(super) unsafe fn split(self) -> Outcome<(Config, Hooks)> {
        let levels = [
            (EmberSimd::Best as u32, None),
            (EmberSimd::Portable as u32, Some(SimdLevel::Portable)),
            (EmberSimd::Avx2 as u32, Some(SimdLevel::Avx2)),
            (EmberSimd::Avx512 as u32, Some(SimdLevel::Avx512)),
        ];
        if self.begin_zone.is_some() {
            given(self.end_zone, "end_zone")?;
        }
        let mut config = Config::default();
        config.simd = choose(self.simd, levels, "simd")?;
        (config.memory_limit, config.seed, config.work_per_step) =
            (self.memory_limit, self.seed, self.work_per_step);
        (config.prewarm_step, config.prewarm_steps_per_frame) =
            (self.prewarm_step, self.prewarm_steps_per_frame);
        // SAFETY: the caller's promise.
        Ok((config, unsafe { Hooks::new(self) }))
    }
}
