//! Sends all of the library's allocations to the host.

use core::alloc::{GlobalAlloc, Layout};
use core::ffi::c_void;

use spin::Once;

use super::platform::{HAS_ALLOCATOR, System, with_field};
use super::{EmberStatus, Outcome, fail, given, guard, spare};

/// Returns `size` bytes, never 0, at a multiple of `alignment`, which is a power of two. Null means that there are
/// none: a world's own growth then fails cleanly, and any other call does if it has `ember_set_spare_memory`'s.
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
static HOOKS: Once<Option<Hooks>> = Once::new();

fn in_hook<R>(call: impl FnOnce() -> R) -> R {
    with_field(|thread| &thread.is_in_allocator, true, call)
}

pub(super) fn check_set() -> Outcome {
    if HAS_ALLOCATOR || HOOKS.is_completed() {
        return Ok(());
    }
    Err(fail(EmberStatus::OutOfOrder, "this build has no allocator until `ember_set_allocator` gives it one"))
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
        let mut hooks = Some(hooks);
        HOOKS.call_once(|| hooks.take());
        let too_late =
            |_| Err(fail(EmberStatus::OutOfOrder, "an allocator has been set, or memory has been taken"));
        hooks.map_or(Ok(()), too_late)
    })
}

fn hooks() -> Option<&'static Hooks> {
    if HAS_ALLOCATOR { HOOKS.call_once(|| None) } else { HOOKS.get()? }.as_ref()
}

struct Hosted;

#[global_allocator]
static ALLOCATOR: Hosted = Hosted;

// SAFETY: each call goes to one allocator that never changes: the system's, or hooks that promise the same.
// Spare memory is told from theirs by its address.
unsafe impl GlobalAlloc for Hosted {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let memory: *mut u8 = match hooks() {
            Some(hooks) => {
                // SAFETY: the host's promise about its hook.
                in_hook(|| unsafe { (hooks.allocate)(hooks.user, layout.size(), layout.align()) }).cast()
            }
            // SAFETY: our caller's promise.
            None => unsafe { System.alloc(layout) },
        };
        if memory.is_null() { spare::borrow(layout) } else { memory }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: our caller's promise.
        if unsafe { spare::give_back(memory, layout) } {
            return;
        }
        match hooks() {
            Some(hooks) => {
                // SAFETY: the memory came from these hooks, with this layout.
                in_hook(|| unsafe { (hooks.free)(hooks.user, memory.cast(), layout.size(), layout.align()) })
            }
            // SAFETY: our caller's promise.
            None => unsafe { System.dealloc(memory, layout) },
        }
    }
}
