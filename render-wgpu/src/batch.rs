//! Turns the kernel's draw list for one view into draws.
//!
//! The result is a list of [particle numbers](particle_number), the order, and batches that each draw
//! a range of it. Shaders find all else through the number, so a batch can span items and programs.

use std::ops::Range;

use emberlane::draw::{Camera, DrawList, ParticleIndex, Sorter};

use crate::library::Pass;
use crate::mesh::QUADS_IN_A_GROUP;
use crate::particles::{Run, Visible};
use crate::pipeline::Kind;
use crate::records::{NONE, particle_number};

/// One draw call.
pub(crate) struct Batch<'a> {
    pub section: usize,
    pub pass: &'a Pass,
    pub chunk: usize,
    /// Indices into the order.
    entries: Range<usize>,
}

impl Batch<'_> {
    pub fn instances(&self) -> Range<u32> {
        let each = entries_in_an_instance(self.pass.style.kind);
        (self.entries.start / each) as u32..self.entries.end.div_ceil(each) as u32
    }
}

/// Room in the order for a pool that the GPU will sort: where it starts, for each of the pool's passes.
pub(crate) struct Gap<'a> {
    pub visible: &'a Visible<'a>,
    pub entries: Vec<usize>,
}

/// An entry for unsorted sprites names the first of a whole group of neighbours in the columns.
fn entries_in_an_instance(kind: Kind) -> usize {
    if matches!(kind, Kind::SortedSprites | Kind::Chain) { QUADS_IN_A_GROUP } else { 1 }
}

/// One pass of one item.
#[derive(Clone, Copy)]
struct Step<'a> {
    section: usize,
    visible: &'a Visible<'a>,
    pass: &'a Pass,
}

pub(crate) struct Batcher<'a, 'scratch> {
    runs: &'a [Run],
    sorter: &'scratch mut Sorter,
    order: &'scratch mut Vec<u32>,
    batches: Vec<Batch<'a>>,
    gaps: Vec<Gap<'a>>,
}

impl<'a, 'scratch> Batcher<'a, 'scratch> {
    pub fn new(runs: &'a [Run], sorter: &'scratch mut Sorter, order: &'scratch mut Vec<u32>) -> Self {
        order.clear();
        Self { runs, sorter, order, batches: Vec::new(), gaps: Vec::new() }
    }

    /// Fills the order but for some gaps, and returns the batches by section.
    pub fn batch(
        mut self,
        list: &DrawList,
        visible: &'a [Visible<'a>],
        camera: &Camera,
    ) -> (Vec<Batch<'a>>, Vec<Gap<'a>>) {
        for batch in list.batches() {
            for entry in &list.entries()[batch.entries.clone()] {
                let visible = &visible[entry.item];
                self.add(
                    &Step { section: batch.section, visible, pass: &visible.pool.passes[entry.pass] },
                    camera,
                );
            }
        }
        self.pad(QUADS_IN_A_GROUP);
        (self.batches, self.gaps)
    }

    fn add(&mut self, step: &Step<'a>, camera: &Camera) {
        let (Visible { item, pool, runs, .. }, kind) = (step.visible, step.pass.style.kind);
        let number = |at: ParticleIndex| particle_number(runs.start as u32 + at.run, at.lane);
        if kind == Kind::Chain {
            self.extend(step, runs.start, |order, sorter| {
                // A gap parts each from its neighbours. Each end is a second entry for the nearest particle.
                order.push(NONE);
                for points in sorter.chains(item).map(|chain| chain.map(number)) {
                    let ends = item.chain_ends().map(|_| points.clone());
                    order.extend(ends.clone().and_then(|mut points| points.next()));
                    order.extend(points);
                    order.extend(ends.and_then(|mut points| points.next_back()));
                    order.push(NONE);
                }
            });
        } else if pool.is_sorted && item.is_offloaded() {
            self.extend(step, runs.start, |order, _| order.resize(order.len() + item.count(), NONE));
            let entry = self.order.len() - item.count();
            match self.gaps.last_mut().filter(|gap| std::ptr::eq(gap.visible, step.visible)) {
                Some(gap) => gap.entries.push(entry),
                None => self.gaps.push(Gap { visible: step.visible, entries: vec![entry] }),
            }
        } else if pool.is_sorted {
            self.extend(step, runs.start, |order, sorter| {
                order.extend(sorter.sort(item, camera).map(number))
            });
        } else {
            let stride = if kind == Kind::Sprites { QUADS_IN_A_GROUP } else { 1 };
            for run in runs.clone() {
                let (first, len) = (particle_number(run as u32, 0), self.runs[run].len);
                self.extend(step, run, |order, _| order.extend((first..first + len).step_by(stride)));
            }
        }
    }

    /// Lets `fill` add entries from the chunk of `run`: to the last batch if that can draw them, or else to a new one.
    fn extend(&mut self, step: &Step<'a>, run: usize, fill: impl FnOnce(&mut Vec<u32>, &mut Sorter)) {
        let (Step { section, pass, .. }, chunk) = (*step, self.runs[run].chunk);
        let last = self
            .batches
            .pop_if(|last| (last.section, last.chunk, last.pass.key) == (section, chunk, pass.key));
        let start = last.map_or_else(
            || {
                // The last instance of the batch before must not run on into this one.
                let before =
                    self.batches.last().map_or(1, |last| entries_in_an_instance(last.pass.style.kind));
                self.pad(before.max(entries_in_an_instance(pass.style.kind)))
            },
            |last| last.entries.start,
        );
        fill(self.order, self.sorter);
        self.batches.push(Batch { section, pass, chunk, entries: start..self.order.len() });
    }

    /// Lengthens the order to a multiple of `entries`, and returns that length.
    fn pad(&mut self, entries: usize) -> usize {
        self.order.resize(self.order.len().next_multiple_of(entries), NONE);
        self.order.len()
    }
}
