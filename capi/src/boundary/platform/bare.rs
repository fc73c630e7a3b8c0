//! Threads, locks and panics from three functions that the host defines.

use core::alloc::{GlobalAlloc, Layout};
use core::ffi::c_char;
use core::panic::PanicInfo;

use super::Thread;
use crate::boundary::status::ember_last_error;
use crate::boundary::{EmberStatus, Outcome, fail};

/// What a library that is built without `std` keeps for each thread. It starts as all zeros, and never grows.
#[repr(C)]
pub struct EmberThreadState {
    pub opaque: [u64; 160],
}

const _: () = assert!(
    size_of::<Thread>() <= size_of::<EmberThreadState>() && align_of::<Thread>() <= align_of::<u64>()
);

unsafe extern "C" {
    /// The host defines this for a library that is built without `std`. It returns the calling thread's own state,
    /// such as a `static _Thread_local` variable.
    fn ember_host_thread_state() -> *mut EmberThreadState;

    /// The host defines this for a library that is built without `std`. It lets other threads run for a moment, those
    /// of lower priority included. It is called while this thread waits for one of them.
    fn ember_host_yield();

    /// The host defines this for a library that is built without `std`. It is called for a bug in the library, or when
    /// both the allocator and the spare memory have run out. It must not return.
    fn ember_host_abort(message: *const c_char);
}

pub fn with_thread<R>(call: impl FnOnce(&Thread) -> R) -> R {
    // SAFETY: the host gives each thread its own, which starts as zeros and which only we write.
    call(unsafe { &*ember_host_thread_state().cast::<Thread>() })
}

pub fn pause(_rounds: u32) {
    // SAFETY: the host's promise.
    unsafe { ember_host_yield() }
}

/// Nothing unwinds here.
pub fn catch<R>(call: impl FnOnce() -> Outcome<R>) -> Outcome<R> {
    call()
}

#[panic_handler]
fn panic(info: &PanicInfo<'_>) -> ! {
    fail(EmberStatus::Internal, info);
    loop {
        // SAFETY: the host's promise. The message is a C string.
        unsafe { ember_host_abort(ember_last_error()) }
    }
}

/// Rust's own build of `alloc` names this on targets that can unwind.
/// cbindgen:ignore
#[unsafe(no_mangle)]
extern "C" fn rust_eh_personality() {
    unreachable!("an exception has left a hook");
}

pub struct Yield;

impl spin::RelaxStrategy for Yield {
    fn relax() {
        pause(0);
    }
}

pub type RwLock<T> = spin::rwlock::RwLock<T, Yield>;
pub type RwLockReadGuard<'a, T> = spin::rwlock::RwLockReadGuard<'a, T, Yield>;

pub(crate) const HAS_ALLOCATOR: bool = false;

/// Stands for the system's allocator, of which there is none.
pub struct System;

// SAFETY: it refuses everything.
unsafe impl GlobalAlloc for System {
    unsafe fn alloc(&self, _: Layout) -> *mut u8 {
        core::ptr::null_mut()
    }

    unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
}
