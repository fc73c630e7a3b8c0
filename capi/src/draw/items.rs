//! A list of [`Item`]s that keeps borrowing from a world or a frame between calls.

use std::mem::MaybeUninit;
use std::sync::Arc;

use emberlane::draw::{Camera, Frame, Item, SortKey, View};

use crate::boundary::{EmberStatus, Object, Outcome, fail};
use crate::program::names::{no_such, nth};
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
    items: Vec<(SortKey, MaybeUninit<Item<'static>>)>,
}

impl Items {
    /// Returns their number.
    pub fn fill(
        &mut self,
        source: Source,
        lead: f32,
        camera: &Camera,
        keep: impl Fn(&Item<'_>) -> bool,
    ) -> Outcome<usize> {
        let revision = source.read(|view, revision| {
            self.items.clear();
            for item in view.advanced(lead).items().filter(keep) {
                // SAFETY: only the lifetime changes, and `with` gives it back a true one.
                let kept = unsafe { std::mem::transmute::<Item<'_>, MaybeUninit<Item<'static>>>(item) };
                self.items.push((item.sort_key(camera), kept));
            }
            Ok(revision)
        })?;
        self.items.sort_unstable_by_key(|&(key, _)| key);
        self.source = Some((source, revision));
        Ok(self.items.len())
    }

    pub fn with(&self, index: u32, call: impl FnOnce(Item<'_>) -> Outcome) -> Outcome {
        let (source, filled_at) = self.source.as_ref().ok_or_else(|| no_such("item", index, 0))?;
        source.read(|_, revision| {
            if revision != *filled_at {
                return Err(fail(
                    EmberStatus::StaleHandle,
                    "the view's source has changed since it was filled",
                ));
            }
            let (_, item) = nth(&self.items, index, "item")?;
            // SAFETY: the source has not been open to change since the item was borrowed, and is not until `call`
            // returns. That takes any lifetime, and so cannot keep the item.
            call(unsafe { item.assume_init() })
        })
    }
}
