//! The host's own modules, as callbacks.

use core::ffi::{c_char, c_void};

use emberlane::{Batch, Module, Modules};

use crate::boundary::{Def, EmberStatus, Outcome, c_string, given, guard, pointers::init, text};
use crate::math::EmberVec3;

/// Up to a few hundred particles of one instance, in their pool's space. What a module writes is clamped, with NaN as 0.
#[repr(C)]
pub struct EmberBatch {
    /// The length of each column.
    pub count: u32,
    /// Seconds in the sub-step, or 0 at birth.
    pub step: f32,
    /// Seconds from the start of the timeline to the end of the sub-step.
    pub time: f64,
    /// X, Y and Z.
    pub position: [*mut f32; 3],
    /// X, Y and Z, in units a second.
    pub velocity: [*mut f32; 3],
    /// Seconds since birth. Raising it to the life ends that life.
    pub age: *mut f32,
    /// The age at which each one's life ends.
    pub life: *const f32,
    /// A random number that stays with each.
    pub id: *const u32,
    /// Where the pool's node is.
    pub origin: EmberVec3,
}

/// Makes a module's state from the `data` that a pool gives it. If it returns false, the effect does not compile.
pub type EmberModuleCreateFn =
    Option<unsafe extern "C" fn(user: *mut c_void, data: *const c_char, state: *mut *mut c_void) -> bool>;

/// Works on a batch. It is called from any thread, and from several at once. Equal bits need each particle's
/// result to depend on that particle alone.
pub type EmberModuleRunFn = Option<unsafe extern "C" fn(state: *mut c_void, batch: *const EmberBatch)>;

/// Frees what `create` has made, on the thread that lets go of the program last: a world, a checkpoint or a frame
/// may hold it longer than its handle does.
pub type EmberModuleDestroyFn = Option<unsafe extern "C" fn(state: *mut c_void)>;

/// A pass of the host's own over the pools that name it. Each hook may be null.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmberModuleDef {
    /// Set by `ember_module_def_init`.
    pub size: u32,
    /// The `kind` in a pool's `custom` list.
    pub kind: *const c_char,
    /// Is passed to `create`. Without that hook, it is the state.
    pub user: *mut c_void,
    /// Is called during the load, once for each use.
    pub create: EmberModuleCreateFn,
    /// Sees newborns at the instant of their birth.
    pub born: EmberModuleRunFn,
    /// Sees the particles that are alive at the start of a sub-step, before its forces.
    pub step: EmberModuleRunFn,
    /// Is called once for each `create` that has succeeded.
    pub destroy: EmberModuleDestroyFn,
}

// SAFETY: it starts with its size, and has only nullable pointers.
unsafe impl Def for EmberModuleDef {
    fn defaults() -> Self {
        let (kind, user) = (core::ptr::null(), core::ptr::null_mut());
        Self { size: 0, kind, user, create: None, born: None, step: None, destroy: None }
    }
}

/// Sets the defaults: a module that does nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_module_def_init(out: *mut EmberModuleDef, size: usize) -> EmberStatus {
    // SAFETY: the header's rule for sized outputs.
    guard(|| unsafe { init(out, size) })
}

/// Hooks that the host has vouched for, with the pointer to pass them.
#[derive(Clone, Copy)]
struct Hooks(EmberModuleDef);

// SAFETY: the header tells the host that they are called from any thread.
unsafe impl Send for Hooks {}
// SAFETY: likewise, and from several at once.
unsafe impl Sync for Hooks {}

/// Its `user` is the state.
struct Hosted(Hooks);

/// # Safety
/// The pointers and hooks in `def` are as the header says.
pub(super) unsafe fn register(modules: &mut Modules, def: EmberModuleDef) -> Outcome {
    // SAFETY: the caller's promise.
    let (kind, hooks) = (given(unsafe { text(def.kind, "kind") }?, "kind")?, Hooks(def));
    modules.register(kind, move |data| hooks.create(data));
    Ok(())
}

impl Hooks {
    fn create(self, data: &str) -> Option<Hosted> {
        let Self(def) = self;
        let Some(create) = def.create else {
            return Some(Hosted(Self(EmberModuleDef { destroy: None, ..def })));
        };
        let (data, mut state) = (c_string(data), core::ptr::null_mut());
        // SAFETY: the hook is vouched for.
        let accepted = unsafe { create(def.user, data.as_ptr(), &mut state) };
        accepted.then(|| Hosted(Self(EmberModuleDef { user: state, ..def })))
    }

    fn run(&self, hook: EmberModuleRunFn, particles: Batch<'_>) {
        let Some(hook) = hook else { return };
        let batch = EmberBatch {
            count: particles.id.len() as u32,
            step: particles.step,
            time: particles.time,
            position: particles.position.map(<[f32]>::as_mut_ptr),
            velocity: particles.velocity.map(<[f32]>::as_mut_ptr),
            age: particles.age.as_mut_ptr(),
            life: particles.life.as_ptr(),
            id: particles.id.as_ptr(),
            origin: particles.origin.into(),
        };
        // SAFETY: the hook is vouched for, and the columns are ours until it returns.
        unsafe { hook(self.0.user, &batch) }
    }
}

impl Module for Hosted {
    fn born(&self, particles: Batch<'_>) {
        self.0.run(self.0.0.born, particles);
    }

    fn step(&self, particles: Batch<'_>) {
        self.0.run(self.0.0.step, particles);
    }
}

impl Drop for Hosted {
    fn drop(&mut self) {
        let Hooks(def) = self.0;
        if let Some(destroy) = def.destroy {
            // SAFETY: the hook is vouched for, and this is the last use of the state.
            unsafe { destroy(def.user) }
        }
    }
}
