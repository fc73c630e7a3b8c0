//! Measures the length of a tiled chain up to each of its newborns, once all of a sub-step's births have been made.

use alloc::vec::Vec;
use core::cmp::Reverse;

use super::{Instance, Pages, SlabRef};
use crate::compile::Compiled;
use crate::ops::Tiling;
use crate::storage::{Column, Layout, PAGE_LANES};

/// Stands for no particle, where a place is wanted.
const NOWHERE: u32 = u32::MAX;

/// A particle that has yet to be measured. A place is the slab's index in its pool × [`PAGE_LANES`] + the lane.
#[derive(Clone, Copy)]
pub(crate) struct Unmeasured {
    strand: u32,
    age: f32,
    place: u32,
    /// The place of the measured particle that comes just before it in its chain, if one does.
    before: u32,
}

const _: () = assert!(size_of::<Unmeasured>() == Tiling::SCRATCH_BYTES);

/// Gives each newborn in an instance's tiled chains the distance of the particle before it, plus the way between them.
/// `newborns` is scratch with room for any of those pools.
#[inline(never)]
pub(crate) fn measure_chains(
    instance: &Instance,
    program: &Compiled,
    pages: &mut Pages,
    newborns: &mut Vec<Unmeasured>,
) {
    for &(pool, tiling) in &program.tiled_chains {
        let (layout, slabs) = (&program.pools[pool].code.layout, instance.slabs_of(pool));
        let mut chains = Chains { layout, tiling, slabs, pages };
        chains.each(true, |newborn| newborns.push(newborn));
        if !newborns.is_empty() {
            chains.order(newborns);
            chains.measure(newborns);
            newborns.clear();
        }
    }
}

/// The particles of one pool of one instance.
struct Chains<'a> {
    layout: &'a Layout,
    tiling: Tiling,
    slabs: &'a [SlabRef],
    pages: &'a mut Pages,
}

impl Chains<'_> {
    /// Visits either the particles that are new, or the others.
    #[inline(always)]
    fn each(&self, are_new: bool, mut visit: impl FnMut(Unmeasured)) {
        for (at, first) in self.slabs.iter().zip((0..).step_by(PAGE_LANES)) {
            if at.get(self.pages).live == 0 {
                continue;
            }
            let words = |column: Column| self.pages[at.page as usize].live_words(at.slab.into(), column.0);
            let (strands, ages) = (self.layout.strand().map(words), words(Column::AGE));
            for (lane, &distance) in words(self.tiling.distance).iter().enumerate() {
                if (distance == Tiling::UNMEASURED.to_bits()) == are_new {
                    let (strand, age) =
                        (strands.map_or(0, |strands| strands[lane]), f32::from_bits(ages[lane]));
                    visit(Unmeasured { strand, age, place: first + lane as u32, before: NOWHERE });
                }
            }
        }
    }

    fn word(&self, column: Column, place: u32) -> u32 {
        let at = self.slabs[place as usize / PAGE_LANES];
        self.pages[at.page as usize].live_words(at.slab.into(), column.0)[place as usize % PAGE_LANES]
    }

    fn float(&self, column: Column, place: u32) -> f32 {
        f32::from_bits(self.word(column, place))
    }

    /// By strand, and then from tail to head: the reverse of the order in which a chain is drawn.
    #[inline(always)]
    fn compare(&self, one: &Unmeasured, other: &Unmeasured) -> core::cmp::Ordering {
        let tie = |place| {
            let number = self.layout.number().map_or(0, |number| self.word(number, place));
            (number, Reverse(self.word(Column::ID, place)), place)
        };
        let by_age = one.strand.cmp(&other.strand).then(other.age.total_cmp(&one.age));
        by_age.then_with(|| tie(one.place).cmp(&tie(other.place)))
    }

    /// Sorts the newborns, and finds where the other particles fall between them.
    fn order(&self, newborns: &mut [Unmeasured]) {
        newborns.sort_unstable_by(|one, other| self.compare(one, other));
        self.each(false, |old| {
            let next = newborns.partition_point(|newborn| self.compare(newborn, &old).is_lt());
            let Some(Unmeasured { before, .. }) = newborns.get_mut(next).filter(|it| it.strand == old.strand)
            else {
                return;
            };
            let rival = || Unmeasured { age: self.float(Column::AGE, *before), place: *before, ..old };
            if *before == NOWHERE || self.compare(&rival(), &old).is_lt() {
                *before = old.place;
            }
        });
    }

    fn measure(&mut self, newborns: &[Unmeasured]) {
        for strand in newborns.chunk_by(|one, other| one.strand == other.strand) {
            let mut last = NOWHERE;
            for &Unmeasured { place, before, .. } in strand {
                let position = |place| glam::Vec3::from(Column::POSITION.map(|axis| self.float(axis, place)));
                let distance = match if before == NOWHERE { last } else { before } {
                    NOWHERE => 0.0,
                    from => self
                        .tiling
                        .after(self.float(self.tiling.distance, from), position(place) - position(from)),
                };
                let at = self.slabs[place as usize / PAGE_LANES];
                let page = &mut *self.pages[at.page as usize];
                let lane = page.live_lanes(at.slab.into()).start + place as usize % PAGE_LANES;
                page.table().column_mut(self.tiling.distance)[lane] = distance;
                last = place;
            }
        }
    }
}
