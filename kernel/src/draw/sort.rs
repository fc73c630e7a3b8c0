//! The order of items, and of the particles in one.

use alloc::vec::Vec;

use super::{Camera, Item, ParticleIndex};
use crate::Handle;
use crate::effect::Order;

/// An integer that is smaller for a larger float.
fn descending(value: f32) -> u32 {
    // Adding 0 makes the two zeros equal.
    flip((value + 0.0).to_bits())
}

/// Its own inverse.
fn flip(bits: u32) -> u32 {
    if bits >> 31 == 0 { bits ^ (u32::MAX >> 1) } else { bits }
}

/// Orders items: by layer, then from the furthest instance to the nearest, then by instance and
/// pool. A host that mixes items with its own draws can read the first two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SortKey {
    layer: i32,
    depth: u32,
    instance: Handle,
    pool: usize,
}

impl SortKey {
    /// The pool's layer.
    pub fn layer(&self) -> i32 {
        self.layer
    }

    /// How far the instance is in front of the camera.
    pub fn depth(&self) -> f32 {
        f32::from_bits(flip(self.depth))
    }
}

impl Item<'_> {
    /// Draw items in rising order of this. It goes by the instance's position, not its particles,
    /// so that the order holds still while they come and go.
    pub fn sort_key(&self, camera: &Camera) -> SortKey {
        let depth = descending(camera.depth(self.header.anchor));
        SortKey { layer: self.draw().layer, depth, instance: self.instance(), pool: self.pool() }
    }
}

/// Puts an item's particles in drawing order. Keep one, since it reuses its memory.
#[derive(Debug, Default)]
pub struct Sorter {
    keyed: Vec<([u32; 3], ParticleIndex)>,
}

impl Sorter {
    /// A sorter that has no memory yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The item's particles in its pool's [`Order`]. Ties go by age and then by id, so they fall the
    /// same way in every frame.
    pub fn sort(
        &mut self,
        item: &Item<'_>,
        camera: &Camera,
    ) -> impl ExactSizeIterator<Item = ParticleIndex> + use<'_> {
        let order = item.draw().order;
        self.keyed.clear();
        for (columns, run) in item.runs().zip(0..) {
            self.keyed.extend(columns.age().iter().zip(columns.id()).enumerate().map(
                |(lane, (&age, &id))| {
                    let depth = if order == Order::BackToFront {
                        camera.depth(item.drawn_position(&columns, lane))
                    } else {
                        0.0
                    };
                    ([descending(depth), descending(age), id], ParticleIndex { run, lane: lane as u32 })
                },
            ));
        }
        if order != Order::Unsorted {
            self.keyed.sort_unstable();
        }
        self.keyed.iter().map(|&(_, index)| index)
    }
}
