//! What the library needs of an operating system: from Rust's standard library, or without that from the host.

// Unwinding needs the standard library, so a build that unwinds has it whatever its features are.
#[cfg(not(any(feature = "std", panic = "unwind")))]
mod bare;
#[cfg(any(feature = "std", panic = "unwind"))]
mod hosted;

use core::cell::Cell;

#[cfg(not(any(feature = "std", panic = "unwind")))]
pub use bare::*;
#[cfg(any(feature = "std", panic = "unwind"))]
pub use hosted::*;

use super::status::Message;

/// What each thread keeps. It starts as all zeros.
pub struct Thread {
    /// Why its last call failed. It is of a fixed size, so that a refusal allocates nothing.
    pub message: Cell<Message>,
    pub is_in_allocator: Cell<bool>,
    /// Whether it is in a call that reads an object, and so must not wait for readers.
    pub is_reading: Cell<bool>,
    /// The greatest alignment at which an allocation that is refused may come from the spare memory.
    pub borrows_up_to: Cell<usize>,
    pub has_borrowed: Cell<bool>,
}

/// Gives one of this thread's fields a `value` for the length of `call`.
pub fn with_field<T: Copy, R>(field: fn(&Thread) -> &Cell<T>, value: T, call: impl FnOnce() -> R) -> R {
    struct Restore<'a, T: Copy>(&'a Cell<T>, T);
    impl<T: Copy> Drop for Restore<'_, T> {
        fn drop(&mut self) {
            self.0.set(self.1);
        }
    }
    with_thread(|thread| {
        let _restore = Restore(field(thread), field(thread).replace(value));
        call()
    })
}
