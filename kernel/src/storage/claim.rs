//! Lends a value to one of the threads that share it, once.
//!
//! `split_at_mut` cannot do this job: a host's job system calls back with nothing but an index,
//! from any thread, and may be wrong about it.
#![expect(unsafe_code)]

use core::cell::UnsafeCell;
use core::ops::{Deref, DerefMut};
use core::sync::atomic::AtomicU8;
use core::sync::atomic::Ordering::{Acquire, Release};

/// Anyone may read the value. Only `&mut` leaves this state.
const AT_REST: u8 = 0;
/// The value waits for a claim, and nothing refers to it.
const OFFERED: u8 = 1;
/// A [`Claim`] has the value.
const CLAIMED: u8 = 2;

/// A value that acts as a plain one until it is [offered](Claimable::offer).
pub(crate) struct Claimable<T> {
    state: AtomicU8,
    value: UnsafeCell<T>,
}

// SAFETY: threads either all read the value or one of them has it alone, as with a read-write lock.
unsafe impl<T: Send + Sync> Sync for Claimable<T> {}

impl<T> Claimable<T> {
    pub fn new(value: T) -> Self {
        Self { state: AtomicU8::new(AT_REST), value: UnsafeCell::new(value) }
    }

    /// Lets the value be claimed once. Reading it through `&self` withdraws the offer.
    #[inline]
    pub fn offer(&mut self) {
        *self.state.get_mut() = OFFERED;
    }

    /// The value, if it is on offer.
    #[inline]
    pub fn claim(&self) -> Option<Claim<'_, T>> {
        // Lazily, as dropping a claim that has failed would end the one that has not.
        self.state.compare_exchange(OFFERED, CLAIMED, Acquire, Acquire).ok().map(|_| Claim(self))
    }

    #[cold]
    fn withdraw(&self) {
        let before = self.state.compare_exchange(OFFERED, AT_REST, Acquire, Acquire);
        assert!(before != Err(CLAIMED), "a job has this value");
    }
}

impl<T> Deref for Claimable<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        if self.state.load(Acquire) != AT_REST {
            self.withdraw();
        }
        // SAFETY: the value is at rest, and stays so for as long as `self` is borrowed.
        unsafe { &*self.value.get() }
    }
}

impl<T> DerefMut for Claimable<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        self.value.get_mut()
    }
}

/// One thread's hold on a [`Claimable`].
pub(crate) struct Claim<'a, T>(&'a Claimable<T>);

impl<T> Deref for Claim<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: this is the only claim, and the value was on offer, so nothing else refers to it.
        unsafe { &*self.0.value.get() }
    }
}

impl<T> DerefMut for Claim<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: as above, and `&mut self` makes the reference unique.
        unsafe { &mut *self.0.value.get() }
    }
}

impl<T> Drop for Claim<'_, T> {
    #[inline]
    fn drop(&mut self) {
        self.0.state.store(AT_REST, Release);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_lent_once_for_each_offer() {
        let mut value = Claimable::new(1);
        assert!(value.claim().is_none());
        value.offer();
        let mut claim = value.claim().unwrap();
        assert!(value.claim().is_none());
        *claim += 1;
        drop(claim);
        assert!(value.claim().is_none());
        assert_eq!(*value, 2);
    }

    #[test]
    fn a_value_that_has_been_read_cannot_be_claimed() {
        let mut value = Claimable::new(1);
        value.offer();
        let read = &*value;
        assert!(value.claim().is_none() && *read == 1);
    }

    #[test]
    #[should_panic = "a job has this value"]
    fn a_value_that_is_claimed_cannot_be_read() {
        let mut value = Claimable::new(1);
        value.offer();
        let _claim = value.claim();
        _ = *value;
    }
}
