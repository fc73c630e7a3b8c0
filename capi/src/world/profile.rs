//! Where a step's time and memory go.

use alloc::sync::Arc;
use core::ffi::{c_char, c_void};
use core::mem::MaybeUninit;

use emberlane::World;
use emberlane::profile::{Clock, Counts, Pass, Phase, PoolProfile, Profiler};

use super::EmberWorld;
use crate::boundary::{
    Def, EmberStatus, Outcome, Sized, fallibly, given, guard, pointers::init, put, read_or,
};
use crate::program::{EmberProgram, names::nth};

/// Returns nanoseconds since any fixed moment. It is called from every thread that steps the world.
pub type EmberClockFn = Option<unsafe extern "C" fn(user: *mut c_void) -> u64>;

/// What a world measures, and with which clock.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmberProfilerDef {
    /// Set by `ember_profiler_def_init`.
    pub size: u32,
    /// Whether each pass is timed, as by default. That reads the clock for each operation on every 384 particles.
    pub passes: bool,
    /// The host's clock, or null for the system's. A library that is built without `std` needs one.
    pub clock: EmberClockFn,
    /// Is passed to `clock`.
    pub user: *mut c_void,
}

// SAFETY: it starts with its size, and has only a flag and nullable pointers.
unsafe impl Def for EmberProfilerDef {
    fn defaults() -> Self {
        Self { size: 0, passes: true, clock: None, user: core::ptr::null_mut() }
    }
}

/// Sets the defaults: everything is timed, with the system's clock.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_profiler_def_init(out: *mut EmberProfilerDef, size: usize) -> EmberStatus {
    // SAFETY: the header's rule for sized outputs.
    guard(|| unsafe { init(out, size) })
}

struct HostClock(unsafe extern "C" fn(*mut c_void) -> u64, *mut c_void);

// SAFETY: the header tells the host that it is called from any thread.
unsafe impl Send for HostClock {}
// SAFETY: likewise.
unsafe impl Sync for HostClock {}

impl Clock for HostClock {
    fn now(&self) -> u64 {
        // SAFETY: the header's rule for hooks.
        unsafe { self.0(self.1) }
    }
}

fn clock_of(def: &EmberProfilerDef) -> Outcome<Arc<dyn Clock>> {
    #[cfg(feature = "std")]
    if def.clock.is_none() {
        return Ok(Arc::new(emberlane::profile::SystemClock::default()));
    }
    Ok(Arc::new(HostClock(given(def.clock, "clock")?, def.user)))
}

/// Measures each step from the next on, with all peaks at 0. That changes no particle, and allocates nothing in a step.
/// `def` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_world_start_profiler(
    world: EmberWorld,
    def: *const EmberProfilerDef,
) -> EmberStatus {
    guard(|| {
        // SAFETY: the header's rule for defs.
        let def = unsafe { read_or(def, "def") }?;
        world.write(|world| {
            let mut profiler = Profiler::new(fallibly(|| clock_of(&def))?);
            // A host gets spans as they happen, through its zone hooks.
            (profiler.passes, profiler.most_spans) = (def.passes, 0);
            Ok(world.set_profiler(Some(profiler))?)
        })
    })
}

/// Stops measuring, and frees the measurements.
#[unsafe(no_mangle)]
pub extern "C" fn ember_world_stop_profiler(world: EmberWorld) -> EmberStatus {
    guard(|| world.write(|world| Ok(world.set_profiler(None)?)))
}

/// Instances, particles and bytes at the end of a step. Peaks are since the profiler started. It never grows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmberCounts {
    pub instances: u64,
    /// Instances that are asleep.
    pub asleep: u64,
    /// Live particles.
    pub live: u64,
    /// Births in the step.
    pub born: u64,
    /// Deaths in the step.
    pub died: u64,
    /// Births in the step that found no room.
    pub dropped: u64,
    /// The storage that live particles take.
    pub bytes_used: u64,
    /// All particle storage, spare included.
    pub bytes_reserved: u64,
    pub peak_instances: u64,
    pub peak_live: u64,
    pub peak_bytes_used: u64,
    pub peak_bytes_reserved: u64,
}

impl From<Counts> for EmberCounts {
    fn from(counts: Counts) -> Self {
        Self {
            instances: counts.instances,
            asleep: counts.asleep,
            live: counts.live,
            born: counts.born,
            died: counts.died,
            dropped: counts.dropped,
            bytes_used: counts.bytes_used,
            bytes_reserved: counts.bytes_reserved,
            peak_instances: counts.peak_instances,
            peak_live: counts.peak_live,
            peak_bytes_used: counts.peak_bytes_used,
            peak_bytes_reserved: counts.peak_bytes_reserved,
        }
    }
}

/// A world's last step. Times are in nanoseconds, added up over all threads and sub-steps.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmberProfile {
    pub counts: EmberCounts,
    /// On the stepping thread, before the jobs.
    pub plan_time: u64,
    /// In the jobs.
    pub job_time: u64,
    /// On the stepping thread, after the jobs.
    pub links_time: u64,
    /// The programs that `ember_world_effect_profile` describes.
    pub effect_count: u32,
}

/// Describes the last step. All is 0 without a profiler.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_world_profile(
    world: EmberWorld,
    out: *mut EmberProfile,
    size: usize,
) -> EmberStatus {
    guard(|| {
        world.read(|world| {
            let profile = world.profile();
            // SAFETY: the header's rule for sized outputs.
            unsafe { Sized::new(out, size) }?.write(EmberProfile {
                counts: profile.total.into(),
                plan_time: profile.time(Phase::Plan),
                job_time: profile.time(Phase::Job),
                links_time: profile.time(Phase::Links),
                effect_count: profile.effects.len() as u32,
            })
        })
    })
}

/// The last step of all the instances of one program.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmberEffectProfile {
    /// The id is 0 if that handle has been destroyed.
    pub program: EmberProgram,
    pub counts: EmberCounts,
    /// The pools that `ember_world_pool_profile` describes, in the effect's order.
    pub pool_count: u32,
}

/// Describes one of the profile's `effect_count` programs. They are in no set order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_world_effect_profile(
    world: EmberWorld,
    effect: u32,
    out: *mut EmberEffectProfile,
    size: usize,
) -> EmberStatus {
    guard(|| {
        world.read(|world| {
            let effect = nth(&world.profile().effects, effect, "effect")?;
            // SAFETY: the header's rule for sized outputs.
            unsafe { Sized::new(out, size) }?.write(EmberEffectProfile {
                program: EmberProgram::of(&effect.program),
                counts: effect.counts.into(),
                pool_count: effect.pools.len() as u32,
            })
        })
    })
}

/// The last step of one pool, over all the instances of a program.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmberPoolProfile {
    /// Live particles.
    pub live: u64,
    /// The particles that the instances have room for.
    pub capacity: u64,
    /// The peak of `live` since the profiler started.
    pub peak_live: u64,
    /// The most live particles in any one instance since the profiler started: a guide to the capacity.
    pub fullest: u64,
    /// The storage that live particles take.
    pub bytes_used: u64,
    /// All the pool's storage, spare included.
    pub bytes_reserved: u64,
    /// The nanoseconds that jobs spent on the pool, which are measured even if passes are not.
    pub job_time: u64,
}

fn pool_of(world: &World, effect: u32, pool: u32) -> Outcome<&PoolProfile> {
    nth(&nth(&world.profile().effects, effect, "effect")?.pools, pool, "pool")
}

/// Describes one pool of one of the profile's programs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_world_pool_profile(
    world: EmberWorld,
    effect: u32,
    pool: u32,
    out: *mut EmberPoolProfile,
    size: usize,
) -> EmberStatus {
    guard(|| {
        world.read(|world| {
            let PoolProfile {
                live, capacity, peak_live, fullest, bytes_used, bytes_reserved, job_time, ..
            } = *pool_of(world, effect, pool)?;
            let pool =
                EmberPoolProfile { live, capacity, peak_live, fullest, bytes_used, bytes_reserved, job_time };
            // SAFETY: the header's rule for sized outputs.
            unsafe { Sized::new(out, size) }?.write(pool)
        })
    })
}

/// The nanoseconds that one pool spent in one pass of the last step. `ember_pass_name` lists the passes.
#[unsafe(no_mangle)]
pub extern "C" fn ember_world_pass_time(
    world: EmberWorld,
    effect: u32,
    pool: u32,
    pass: u32,
    out: Option<&mut MaybeUninit<u64>>,
) -> EmberStatus {
    guard(|| world.read(|world| put(out, pool_of(world, effect, pool)?.time(*nth(Pass::ALL, pass, "pass")?))))
}

/// The name of a kind of work, such as "forces", counted from 0, or null past the last. A later library may number
/// them otherwise. docs/profiling.md says what each covers.
#[unsafe(no_mangle)]
pub extern "C" fn ember_pass_name(pass: u32) -> *const c_char {
    static NAMES: [[u8; 16]; Pass::ALL.len()] = {
        let (mut names, mut pass) = ([[0; 16]; Pass::ALL.len()], 0);
        while pass < names.len() {
            let name = Pass::ALL[pass].name().as_bytes();
            assert!(name.len() < 16, "a name ends in a zero");
            names[pass].split_at_mut(name.len()).0.copy_from_slice(name);
            pass += 1;
        }
        names
    };
    NAMES.get(pass as usize).map_or(core::ptr::null(), |name| name.as_ptr().cast())
}
