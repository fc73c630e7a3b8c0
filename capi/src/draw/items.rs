//! A list of [`Item`]s that keeps borrowing from a world or a frame between calls.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::mem::MaybeUninit;

use emberlane::draw::{Camera, Frame, Item, SortKey, View};

use crate::boundary::{Caller, EmberStatus, Object, Outcome, RwLock, fail};
use crate::program::names::nth;
use crate::world::{Labels, Stepper};

pub enum Source {
    World(Arc<Object<Stepper>>),
    Frame(Arc<Object<(Frame, Labels)>>),
}

impl Source {
    /// The source cannot change during `call`, which also gets its revision.
    fn read<R>(&self, call: impl FnOnce(View<'_>, &Labels, u64) -> Outcome<R>) -> Outcome<R> {
        match self {
            Self::World(world) => world.read(Caller::Ordinary, |stepper, revision| {
                stepper.world().and_then(|(world, labels)| call(world.view(), labels, revision))
            }),
            Self::Frame(frame) => {
                frame.read(Caller::Ordinary, |(frame, labels), revision| call(frame.view(), labels, revision))
            }
        }
    }
}

#[derive(Default)]
pub struct Items {
    /// With the revision that the items borrow from.
    source: Option<(Source, u64)>,
    /// At any other revision their references dangle, which only a `MaybeUninit` may hold.
    items: Vec<MaybeUninit<Item<'static>>>,
    /// Their indices in the order of their keys, once that has been asked for. A host that draws batches never does.
    order: RwLock<Vec<(SortKey, u32)>>,
}

impl Items {
    /// Returns their number.
    pub fn fill(&mut self, source: Source, lead: f32, keep: impl Fn(&Item<'_>) -> bool) -> Outcome<usize> {
        let revision = source.read(|view, _, revision| {
            self.items.clear();
            for item in view.advanced(lead).items().filter(keep) {
                // SAFETY: only the lifetime changes, and `with_all` gives it back a true one.
                let kept = unsafe { core::mem::transmute::<Item<'_>, MaybeUninit<Item<'static>>>(item) };
                self.items.push(kept);
            }
            Ok(revision)
        })?;
        self.order.write().clear();
        self.source = Some((source, revision));
        Ok(self.items.len())
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// Calls `call` with the item that has this `index` in the order of drawing.
    pub fn with(
        &self,
        index: u32,
        camera: &Camera,
        call: impl FnOnce(Item<'_>, &Labels) -> Outcome,
    ) -> Outcome {
        self.with_all(|items, labels| {
            let mut order = self.order.write();
            if order.is_empty() {
                order.try_reserve(items.len())?;
                order.extend(items.iter().map(|item| item.sort_key(camera)).zip(0..));
                order.sort_unstable();
            }
            let (_, index) = *nth(&order, index, "item")?;
            drop(order);
            call(items[index as usize], labels)
        })
    }

    pub fn with_all(&self, call: impl FnOnce(&[Item<'_>], &Labels) -> Outcome) -> Outcome {
        let Some((source, filled_at)) = &self.source else { return call(&[], &Labels::default()) };
        source.read(|_, labels, revision| {
            if revision != *filled_at {
                return Err(fail(
                    EmberStatus::StaleHandle,
                    "the view's source has changed since it was filled",
                ));
            }
            // SAFETY: the source has not been open to change since the items were borrowed, and is not until `call`
            // returns. That takes any lifetime, and so cannot keep them.
            call(unsafe { self.items.assume_init_ref() }, labels)
        })
    }
}
