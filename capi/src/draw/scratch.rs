//! A view's working memory. Each thread has its own, so that any number can read the view at once.

use alloc::vec::Vec;

use emberlane::draw::Writer;

use super::geometry::Buffers;
use super::write::Ribbons;
use crate::boundary::platform::with_thread;
use crate::boundary::{Outcome, RwLock, refill};

#[derive(Default)]
pub(super) struct Scratch {
    pub writer: Writer,
    pub buffers: Buffers,
    pub ribbons: Ribbons,
}

/// Each with a number for the thread that has been lent its arrays, if one has.
#[derive(Default)]
pub(super) struct Scratches(RwLock<Vec<(Option<usize>, Scratch)>>);

impl Scratches {
    /// Calls `call` with this thread's. If memory runs short, that is emptied.
    pub fn with<R>(&self, call: impl FnOnce(&mut Scratch) -> Outcome<R>) -> Outcome<R> {
        let thread = Some(with_thread(|thread| core::ptr::from_ref(thread).addr()));
        let mut all = self.0.write();
        let of = |thread| all.iter().position(|&(owner, _)| owner == thread);
        let index = of(thread).or_else(|| of(None)).unwrap_or(all.len());
        if index == all.len() {
            all.try_reserve(1)?;
            all.push(Default::default());
        }
        // Moving it leaves its arrays where they are.
        let (_, mut scratch) = core::mem::replace(&mut all[index], (thread, Scratch::default()));
        drop(all);
        let outcome = refill(&mut scratch, call);
        self.0.write()[index].1 = scratch;
        outcome
    }

    /// Lets any thread take any of them, so that threads which come and go leave none behind.
    pub fn release(&mut self) {
        self.0.write().iter_mut().for_each(|(owner, _)| *owner = None);
    }
}
