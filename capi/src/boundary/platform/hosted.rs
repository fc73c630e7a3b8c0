//! Threads, locks and panics from the standard library.

extern crate std;

use alloc::string::String;
use core::time::Duration;
pub use std::alloc::System;
use std::panic::{AssertUnwindSafe, catch_unwind};
pub use std::sync::RwLockReadGuard;
use std::sync::{PoisonError, RwLockWriteGuard};

use super::Thread;
use crate::boundary::{EmberStatus, Outcome, fail};

pub(crate) const HAS_ALLOCATOR: bool = true;

pub fn with_thread<R>(call: impl FnOnce(&Thread) -> R) -> R {
    // SAFETY: a `Thread` has only numbers and flags.
    std::thread_local!(static THREAD: Thread = const { unsafe { core::mem::zeroed() } });
    THREAD.with(call)
}

/// Lets other threads run, in a wait that has gone so many `rounds`. Only a sleep lets one of lower priority.
pub fn pause(rounds: u32) {
    if rounds < 100 { std::thread::yield_now() } else { std::thread::sleep(Duration::from_micros(50)) }
}

/// Turns a panic into an error. What it leaves half changed is marked as spoilt by its lock, and never used again.
pub fn catch<R>(call: impl FnOnce() -> Outcome<R>) -> Outcome<R> {
    catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(fail(EmberStatus::Internal, format_args!("a bug in emberlane: {}", cause.unwrap_or("a panic"))))
    })
}

/// A lock that waits, for tables that a panic leaves whole.
#[derive(Default)]
pub struct RwLock<T>(std::sync::RwLock<T>);

impl<T> RwLock<T> {
    pub const fn new(value: T) -> Self {
        Self(std::sync::RwLock::new(value))
    }

    pub fn read(&self) -> RwLockReadGuard<'_, T> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn write(&self) -> RwLockWriteGuard<'_, T> {
        self.0.write().unwrap_or_else(PoisonError::into_inner)
    }
}
