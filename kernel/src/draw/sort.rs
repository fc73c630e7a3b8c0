//! The order of items, and of the particles in one.

use alloc::vec::Vec;

use super::{Camera, Columns, Item, ParticleIndex};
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

/// Orders items: by layer, then by rank, then from the furthest instance to the nearest, then by instance and
/// pool. A host that mixes items with its own draws can read the first three.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SortKey {
    layer: i32,
    rank: u32,
    depth: u32,
    instance: Handle,
    pool: usize,
}

impl SortKey {
    /// The pool's layer.
    pub fn layer(&self) -> i32 {
        self.layer
    }

    /// The pool's rank, with the Y of its node if that counts.
    pub fn rank(&self) -> f32 {
        0.0 - f32::from_bits(flip(self.rank))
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
        SortKey {
            layer: self.draw().layer,
            rank: descending(-self.header.rank),
            depth,
            instance: self.instance(),
            pool: self.pool(),
        }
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
        self.gather(item, |columns, lane| {
            let (age, life) = (columns.age()[lane], columns.life()[lane]);
            let first = match order {
                Order::Unsorted | Order::OldestFirst => 0.0,
                Order::BackToFront => camera.depth(item.drawn_position(columns, lane)),
                Order::MostSpentFirst => (age / life).min(1.0),
                Order::LeastSpentFirst => -(age / life).min(1.0),
                Order::LowestYFirst => -item.drawn_position(columns, lane).y,
            };
            [descending(first), descending(age), columns.id()[lane]]
        });
        if order != Order::Unsorted {
            self.keyed.sort_unstable();
        }
        self.keyed.iter().map(|&(_, index)| index)
    }

    /// The particles of a chain, in its order.
    pub fn newest_first(
        &mut self,
        item: &Item<'_>,
    ) -> impl DoubleEndedIterator<Item = ParticleIndex> + Clone + use<'_> {
        self.gather(item, |columns, lane| {
            let number = columns.layout.number.map_or(0, |number| columns.get::<u32>(number)[lane]);
            [!descending(columns.age()[lane]), !number, columns.id()[lane]]
        });
        self.keyed.sort_unstable();
        self.keyed.iter().map(|&(_, index)| index)
    }

    fn gather(&mut self, item: &Item<'_>, key: impl Fn(&Columns<'_>, usize) -> [u32; 3]) {
        self.keyed.clear();
        for (columns, run) in item.runs().zip(0..) {
            self.keyed.extend(
                (0..columns.len())
                    .map(|lane| (key(&columns, lane), ParticleIndex { run, lane: lane as u32 })),
            );
        }
    }
}
