//! Lends each item of a slice to one thread, once.
//!
//! `split_at_mut` cannot do this job: a host's job system calls back with nothing but an index,
//! from any thread, and may be wrong about it.
#![expect(unsafe_code)]

use core::marker::PhantomData;
use core::ptr::NonNull;
use core::sync::atomic::{AtomicBool, Ordering};

pub(crate) struct Claims<'a, T> {
    items: NonNull<[T]>,
    claimed: &'a [AtomicBool],
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: a shared `Claims` gives an item to at most one thread and never shares it, as a mutex would.
unsafe impl<T: Send> Sync for Claims<'_, T> {}
// SAFETY: it stands for a `&mut [T]`, which is `Send` when `T` is.
unsafe impl<T: Send> Send for Claims<'_, T> {}

impl<'a, T> Claims<'a, T> {
    /// `flags` has one for each item. An item whose flag is set counts as claimed already.
    pub fn new(items: &'a mut [T], flags: &'a mut [AtomicBool]) -> Self {
        assert_eq!(items.len(), flags.len());
        Self { items: NonNull::from(items), claimed: flags, borrow: PhantomData }
    }

    /// The item at `index`, unless it has been claimed before.
    #[expect(clippy::mut_from_ref, reason = "the flag makes the reference unique")]
    pub fn claim(&self, index: usize) -> Option<&mut T> {
        // Relaxed is enough: the item was last touched under `&mut self`, which happened before
        // this thread got `&self`.
        let first = !self.claimed.get(index)?.swap(true, Ordering::Relaxed);
        // SAFETY: the index is in bounds, as the two slices are equally long. Only one caller sees
        // the flag clear, and flags are cleared only under `&mut self`, when no claim is alive.
        first.then(|| unsafe { self.items.cast::<T>().add(index).as_mut() })
    }

    /// Lets the item at `index` be claimed again.
    pub fn reopen(&mut self, index: usize) {
        self.claimed[index].store(false, Ordering::Relaxed);
    }

    pub fn items(&mut self) -> &mut [T] {
        // SAFETY: this is the slice that `new` borrowed, and `&mut self` proves that no claim is alive.
        unsafe { self.items.as_mut() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_item_is_lent_once_until_it_is_reopened() {
        let (mut items, mut flags) = ([1, 2], [AtomicBool::new(false), AtomicBool::new(false)]);
        let mut claims = Claims::new(&mut items, &mut flags);
        core::mem::swap(claims.claim(0).unwrap(), claims.claim(1).unwrap());
        assert!(claims.claim(0).is_none() && claims.claim(2).is_none());
        claims.reopen(0);
        assert_eq!(claims.claim(0), Some(&mut 2));
        assert_eq!(claims.items(), [2, 1]);
    }
}
