//! The host's job system, collision world and profiler, as callbacks.

use core::ffi::{CStr, c_char, c_void};
use core::sync::atomic::{AtomicBool, Ordering};

use emberlane::effect::Obstruction;
use emberlane::{Collision, Executor, Sweeps};

use super::EmberWorldDef;
use crate::boundary::platform::catch;

/// One job of a step. It uses about 70 KiB of stack.
pub type EmberJobFn = Option<unsafe extern "C" fn(context: *mut c_void, index: u32)>;

/// Calls `job(context, index)` for each index below `count`, on any threads and in any order, and returns when all
/// those calls have. It is called once for each sub-step that has more than one job.
pub type EmberRunJobsFn =
    Option<unsafe extern "C" fn(user: *mut c_void, count: u32, job: EmberJobFn, context: *mut c_void)>;

/// Balls that move in straight lines, in world space.
#[repr(C)]
pub struct EmberSweeps {
    /// The length of each column.
    pub count: u32,
    /// Unless they run into the ground: they run into what is on any of these layers.
    pub layers: u32,
    /// X, Y and Z of each centre before its move.
    pub from: [*const f32; 3],
    /// And after it.
    pub to: [*const f32; 3],
    /// It is 0 for most effects, and a ray will then do.
    pub radius: *const f32,
    /// The share of the move before its first contact. It starts at 1, which means none. Lower it for a hit.
    pub fraction: *mut f32,
    /// For a hit, X, Y and Z of the surface's normal, toward the ball and of any length.
    pub normal: [*mut f32; 3],
    /// Whether they run into the ground. The level ground stops them too, unless the environment has none.
    pub ground: bool,
}

/// Finds what each sweep touches first, for pools that have a surface on the ground or on solids. It gets a few
/// hundred at a time, from any thread and from several at once. Equal bits need each answer to depend on that sweep alone.
pub type EmberSweepFn = Option<unsafe extern "C" fn(user: *mut c_void, sweeps: *const EmberSweeps)>;

/// Opens a zone of the host's profiler on this thread. `name` lasts as long as the library. What it returns is passed
/// to the zone's end. Zones nest, and are opened on several threads at once.
pub type EmberBeginZoneFn = Option<unsafe extern "C" fn(user: *mut c_void, name: *const c_char) -> u64>;

/// Closes the zone for which `begin_zone` returned `zone`.
pub type EmberEndZoneFn = Option<unsafe extern "C" fn(user: *mut c_void, zone: u64)>;

pub struct Hooks {
    def: EmberWorldDef,
    /// Whether a job has panicked, and so left its pages half stepped.
    spoilt: AtomicBool,
}

// SAFETY: the header tells the host that they are called from whichever threads step the world.
unsafe impl Send for Hooks {}
// SAFETY: likewise, and that all but `run_jobs` are called from several at once.
unsafe impl Sync for Hooks {}

impl Hooks {
    /// # Safety
    /// The hooks in `def` are as the header says, for as long as this lasts.
    pub unsafe fn new(def: EmberWorldDef) -> Self {
        Self { def, spoilt: AtomicBool::new(false) }
    }

    pub fn has_collision(&self) -> bool {
        self.def.sweep.is_some()
    }

    pub fn has_executor(&self) -> bool {
        self.def.run_jobs.is_some()
    }

    pub fn has_zones(&self) -> bool {
        self.def.begin_zone.is_some()
    }

    pub fn zone<R>(&self, name: &'static CStr, work: impl FnOnce() -> R) -> R {
        let EmberWorldDef { begin_zone, end_zone, zone_user, .. } = self.def;
        // SAFETY: `new` was promised the hooks.
        let zone = begin_zone.map(|begin| unsafe { begin(zone_user, name.as_ptr()) });
        let result = work();
        if let Some((end, zone)) = end_zone.zip(zone) {
            // SAFETY: likewise.
            unsafe { end(zone_user, zone) }
        }
        result
    }

    /// Runs a job, from which neither the host's frames nor a shared lock would carry a panic to the world.
    pub fn job(&self, job: impl FnOnce()) {
        let run = || {
            job();
            Ok(())
        };
        if self.zone(c"emberlane job", || catch(run)).is_err() {
            self.spoilt.store(true, Ordering::Relaxed);
        }
    }

    pub fn is_spoilt(&self) -> bool {
        self.spoilt.load(Ordering::Relaxed)
    }
}

impl Executor for Hooks {
    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        type Context<'a> = (&'a Hooks, &'a (dyn Fn(usize) + Sync));

        unsafe extern "C" fn run_job(context: *mut c_void, index: u32) {
            // SAFETY: the host passes back the context that it was given, before `run_jobs` returns.
            if let Some((hooks, job)) = unsafe { context.cast::<Context<'_>>().as_ref() } {
                hooks.job(|| job(index as usize));
            }
        }

        let mut context: Context<'_> = (self, job);
        if let Some(run_jobs) = self.def.run_jobs {
            // SAFETY: `new` was promised the hook, and the context outlasts the call.
            unsafe {
                run_jobs(self.def.run_jobs_user, count as u32, Some(run_job), (&raw mut context).cast())
            }
        }
    }
}

impl Collision for Hooks {
    fn sweep(&self, sweeps: Sweeps<'_>) {
        let Some(sweep) = self.def.sweep else { return };
        let sweeps = EmberSweeps {
            count: sweeps.radius.len() as u32,
            layers: if let Obstruction::Solids(layers) = sweeps.obstruction { layers } else { 0 },
            from: sweeps.from.map(<[f32]>::as_ptr),
            to: sweeps.to.map(<[f32]>::as_ptr),
            radius: sweeps.radius.as_ptr(),
            fraction: sweeps.fraction.as_mut_ptr(),
            normal: sweeps.normal.map(<[f32]>::as_mut_ptr),
            ground: sweeps.obstruction == Obstruction::Ground,
        };
        // SAFETY: `new` was promised the hook, and the columns are ours until it returns.
        unsafe { sweep(self.def.sweep_user, &sweeps) }
    }
}
