//! A list of [`Item`]s that keeps borrowing from a world or a frame between calls.

use std::mem::MaybeUninit;
use std::sync::{Arc, Mutex, PoisonError};

use emberlane::draw::{Camera, Frame, Item, SortKey, View};

use crate::boundary::{EmberStatus, Object, Outcome, fail};
use crate::program::names::nth;
use crate::world::Stepper;

pub enum Source {
    World(Arc<Object<Stepper>>),
    Frame(Arc<Object<Frame>>),
}

impl Source {
    /// The source cannot change during `call`, which also gets its revision.
    fn read<R>(&self, call: impl FnOnce(View<'_>, u64) -> Outcome<R>) -> Outcome<R> {
        match self {
            Self::World(world) => world.read(|stepper, revision| call(stepper.world()?.view(), revision)),
            Self::Frame(frame) => frame.read(|frame, revision| call(frame.view(), revision)),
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
    order: Mutex<Vec<(SortKey, u32)>>,
}

impl Items {
    /// Returns their number.
    pub fn fill(&mut self, source: Source, lead: f32, keep: impl Fn(&Item<'_>) -> bool) -> Outcome<usize> {
        let revision = source.read(|view, revision| {
            self.items.clear();
            for item in view.advanced(lead).items().filter(keep) {
                // SAFETY: only the lifetime changes, and `with_all` gives it back a true one.
                let kept = unsafe { std::mem::transmute::<Item<'_>, MaybeUninit<Item<'static>>>(item) };
                self.items.push(kept);
            }
            Ok(revision)
        })?;
        self.order.get_mut().unwrap_or_else(PoisonError::into_inner).clear();
        self.source = Some((source, revision));
        Ok(self.items.len())
    }

    /// Calls `call` with the item that has this `index` in the order of drawing.
    pub fn with(&self, index: u32, camera: &Camera, call: impl FnOnce(Item<'_>) -> Outcome) -> Outcome {
        self.with_all(|items| {
            let mut order = self.order.lock().unwrap_or_else(PoisonError::into_inner);
            if order.is_empty() {
                order.extend(items.iter().map(|item| item.sort_key(camera)).zip(0..));
                order.sort_unstable();
            }
            let (_, index) = *nth(&order, index, "item")?;
            drop(order);
            call(items[index as usize])
        })
    }

    pub fn with_all(&self, call: impl FnOnce(&[Item<'_>]) -> Outcome) -> Outcome {
        let Some((source, filled_at)) = &self.source else { return call(&[]) };
        source.read(|_, revision| {
            if revision != *filled_at {
                return Err(fail(
                    EmberStatus::StaleHandle,
                    "the view's source has changed since it was filled",
                ));
            }
            // SAFETY: the source has not been open to change since the items were borrowed, and is not until `call`
            // returns. That takes any lifetime, and so cannot keep them.
            call(unsafe { self.items.assume_init_ref() })
        })
    }
}
