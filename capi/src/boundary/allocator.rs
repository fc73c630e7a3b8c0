//! Sends all of the library's allocations to the host.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ffi::c_void;
use std::sync::OnceLock;

use super::{EmberStatus, fail, given, guard};

/// Returns `size` bytes, never 0, at a multiple of `alignment`, which is a power of two. Null means that there
/// are none: a world's own growth then fails cleanly, and any other allocation ends the process.
pub type EmberAllocateFn =
    Option<unsafe extern "C" fn(user: *mut c_void, size: usize, alignment: usize) -> *mut c_void>;

/// Takes memory back, with the size and alignment that it was asked for with.
pub type EmberFreeFn =
    Option<unsafe extern "C" fn(user: *mut c_void, memory: *mut c_void, size: usize, alignment: usize)>;

struct Hooks {
    allocate: unsafe extern "C" fn(*mut c_void, usize, usize) -> *mut c_void,
    free: unsafe extern "C" fn(*mut c_void, *mut c_void, usize, usize),
    user: *mut c_void,
}

// SAFETY: the header tells the host that the hooks are called from any thread.
unsafe impl Send for Hooks {}
// SAFETY: likewise.
unsafe impl Sync for Hooks {}

/// The first allocation settles it, so that memory always goes back where it came from.
static HOOKS: OnceLock<Option<Hooks>> = OnceLock::new();

thread_local! {
    static IN_HOOK: Cell<bool> = const { Cell::new(false) };
}

/// A hook may run while a registry is locked, so a call from it could wait for ever.
pub(super) fn is_in_hook() -> bool {
    IN_HOOK.get()
}

fn in_hook<R>(call: impl FnOnce() -> R) -> R {
    IN_HOOK.set(true);
    let result = call();
    IN_HOOK.set(false);
    result
}

/// Has all of the library's memory come from the host, for the rest of the process. Call it once, before
/// anything is created. The hooks are called from any thread that calls the library.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_set_allocator(
    allocate: EmberAllocateFn,
    free: EmberFreeFn,
    user: *mut c_void,
) -> EmberStatus {
    guard(|| {
        let hooks = Hooks { allocate: given(allocate, "allocate")?, free: given(free, "free")?, user };
        let too_late =
            |_| fail(EmberStatus::OutOfOrder, "an allocator has been set, or memory has been taken");
        HOOKS.set(Some(hooks)).map_err(too_late)
    })
}

struct Hosted;

#[global_allocator]
static ALLOCATOR: Hosted = Hosted;

// SAFETY: each call goes to one allocator that never changes: the system's, or hooks that promise the same.
unsafe impl GlobalAlloc for Hosted {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match HOOKS.get_or_init(|| None) {
            Some(hooks) => {
                // SAFETY: the host's promise about its hook.
                in_hook(|| unsafe { (hooks.allocate)(hooks.user, layout.size(), layout.align()) }).cast()
            }
            // SAFETY: our caller's promise.
            None => unsafe { System.alloc(layout) },
        }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        match HOOKS.get_or_init(|| None) {
            Some(hooks) => {
                // SAFETY: the memory came from these hooks, with this layout.
                in_hook(|| unsafe { (hooks.free)(hooks.user, memory.cast(), layout.size(), layout.align()) })
            }
            // SAFETY: our caller's promise.
            None => unsafe { System.dealloc(memory, layout) },
        }
    }
}
