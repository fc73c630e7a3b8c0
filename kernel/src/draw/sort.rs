//! The order of items, and of the particles in one.

use alloc::vec::Vec;

use glam::{Affine3A, Vec3};

use super::chains::Numbering;
use super::item::Runs;
use super::radix::{Entry, Radix, entry, index_of};
use super::{Camera, Columns, Item, ParticleIndex};
use crate::base::Handle;
use crate::effect::Order;

/// An integer that is smaller for a larger float.
#[inline]
pub(super) fn descending(value: f32) -> u32 {
    // Adding 0 makes the two zeros equal.
    flip((value + 0.0).to_bits())
}

/// Turns a float's bits into an integer that falls as the float rises, or back.
#[inline]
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
    /// The key for a draw of the host's own. It comes before the items that tie with it.
    #[inline]
    pub fn new(layer: i32, rank: f32, depth: f32) -> Self {
        let instance = Handle { index: 0, generation: 0 };
        Self { layer, rank: descending(-rank), depth: descending(depth), instance, pool: 0 }
    }

    /// The layer, the rank and the depth, as the high 96 bits of an integer that rises with the key.
    #[inline]
    pub(super) fn packed(&self) -> u128 {
        let layer = self.layer.cast_unsigned() ^ 1 << 31;
        u128::from(layer) << 96 | u128::from(self.rank) << 64 | u128::from(self.depth) << 32
    }

    /// The pool's layer.
    pub fn layer(&self) -> i32 {
        self.layer
    }

    /// The pool's rank, with the Y of its node if that counts.
    pub fn rank(&self) -> f32 {
        0.0 - f32::from_bits(flip(self.rank))
    }

    /// How far the instance is in front of the camera, in world units.
    pub fn depth(&self) -> f32 {
        f32::from_bits(flip(self.depth))
    }
}

impl Item<'_> {
    /// The key in whose rising order to draw items. It goes by the instance's position, not its particles, so
    /// that the order holds still while they come and go.
    #[inline]
    pub fn sort_key(&self, camera: &Camera) -> SortKey {
        let place = SortKey::new(self.draw().layer, self.header.rank, camera.depth(self.header.anchor));
        SortKey { instance: self.instance(), pool: self.pool(), ..place }
    }
}

/// Puts an item's particles in drawing order, with a radix sort. Keep one, since it reuses its memory.
#[derive(Debug, Default)]
pub struct Sorter {
    /// A key and an index for each particle. The index is run × [`Columns::MAX_LEN`] + lane.
    pub(super) entries: Vec<Entry>,
    pub(super) radix: Radix,
    /// Where each chain ends among the entries.
    pub(super) ends: Vec<usize>,
    pub(super) numbering: Numbering,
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
        let spent = |(&age, &life): (&f32, &f32)| (age / life).min(1.0);
        self.entries.clear();
        for (run, first) in item.runs().zip((0..).step_by(Columns::MAX_LEN)) {
            let lives = run.age().iter().zip(run.life());
            match order {
                Order::Unsorted | Order::OldestFirst => self.add(first, run.age().iter().copied()),
                Order::BackToFront => self.add_by_position(first, item, &run, |at| camera.depth(at)),
                Order::MostSpentFirst => self.add(first, lives.map(spent)),
                Order::LeastSpentFirst => self.add(first, lives.map(|life| -spent(life))),
                Order::LowestYFirst => {
                    let authored_y = item.program.compiled().settings.basis.y_axis;
                    self.add_by_position(first, item, &run, |at| -at.dot(authored_y));
                }
            }
        }
        let by_age = key_from(item, |run, lane| descending(run.age()[lane]));
        let by_id = key_from(item, |run, lane| run.id()[lane]);
        match order {
            Order::Unsorted => {}
            Order::OldestFirst => self.radix.sort(&mut self.entries, &[&by_id]),
            _ => self.radix.sort(&mut self.entries, &[&by_age, &by_id]),
        }
        self.entries.iter().map(|&entry| place_of(index_of(entry)))
    }

    /// Adds a run whose first index is `first`. The highest of `values` will come first.
    pub(super) fn add(&mut self, first: u32, values: impl Iterator<Item = f32>) {
        self.entries
            .extend(values.enumerate().map(|(lane, value)| entry(descending(value), first + lane as u32)));
    }

    fn add_by_position(
        &mut self,
        first: u32,
        item: &Item<'_>,
        run: &Columns<'_>,
        value: impl Fn(Vec3) -> f32,
    ) {
        let (transform, lead) = (item.transform(), item.lead());
        let positions = vectors(run.position());
        if transform == Affine3A::IDENTITY && lead == 0.0 {
            return self.add(first, positions.map(value));
        }
        // Plain vectors, unlike the transform's own, let the compiler work on several particles at once.
        let [x, y, z, origin] = transform.to_cols_array_2d().map(Vec3::from);
        let moved = positions.zip(vectors(run.velocity())).map(|(at, velocity)| at + velocity * lead);
        self.add(first, moved.map(|at| value(x * at.x + y * at.y + z * at.z + origin)));
    }
}

fn vectors([x, y, z]: [&[f32]; 3]) -> impl Iterator<Item = Vec3> {
    x.iter().zip(y).zip(z).map(|((&x, &y), &z)| Vec3::new(x, y, z))
}

#[inline]
pub(super) fn place_of(index: u32) -> ParticleIndex {
    ParticleIndex { run: index / Columns::MAX_LEN as u32, lane: index % Columns::MAX_LEN as u32 }
}

/// A key that breaks ties, as a function of an entry's index.
pub(super) fn key_from(item: &Item<'_>, key: impl Fn(&Columns<'_>, usize) -> u32) -> impl Fn(u32) -> u32 {
    move |index| {
        let ParticleIndex { run, lane } = place_of(index);
        match &item.runs {
            Runs::One(only) => key(only, lane as usize),
            _ => key(&item.run(run as usize), lane as usize),
        }
    }
}
