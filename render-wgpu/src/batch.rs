//! Turns the kernel's draw list for one view into draws.
//!
//! The result is a list of [particle numbers](particle_number), the order, and batches that each draw
//! a range of it. Shaders find all else through the number, so a batch can span items and programs.
//! Finished geometry is not in the order: a batch of it draws a [`Span`] of the view's own buffers.

use std::ops::Range;

use emberlane::draw::{Camera, DrawList, DrawPass, Item, ParticleIndex, Sorter};

use crate::finished::{Finished, Span};
use crate::library::{Pass, Pool};
use crate::mesh::QUADS_IN_A_GROUP;
use crate::particles::{Run, Visible};
use crate::records::{NONE, particle_number};
use crate::style::Kind;
use crate::{Error, Viewpoint};

/// One draw call.
pub(crate) struct Batch<'a> {
    pub section: usize,
    pub pass: &'a Pass,
    pub chunk: usize,
    /// Indices into the order.
    entries: Range<usize>,
    /// What takes the place of the chunk and the entries, with the index of a pool that has its material.
    pub finished: Option<(Span, u32)>,
}

impl<'a> Batch<'a> {
    /// `None` if there is nothing to draw.
    fn finished(section: usize, pool: &Pool, pass: &'a Pass, span: Span) -> Option<Self> {
        let finished = Some((span, pool.record));
        (!span.is_empty()).then_some(Self { section, pass, chunk: 0, entries: 0..0, finished })
    }

    pub fn instances(&self) -> Range<u32> {
        let each = entries_in_an_instance(self.pass.style.kind);
        (self.entries.start / each) as u32..self.entries.end.div_ceil(each) as u32
    }
}

/// The batches for a device that cannot read columns. They are the kernel's own, and it writes all their geometry.
pub(crate) fn finish_all<'a>(
    finished: &mut Finished,
    list: &DrawList,
    items: &[Item<'_>],
    visible: &[Visible<'a>],
    viewpoint: &Viewpoint<'_>,
) -> Result<Vec<Batch<'a>>, Error> {
    finished.write_list(list, items)?;
    let batches = list.batches().iter().filter_map(|batch| {
        let entry = list.entries()[batch.entries.start];
        let Visible { item, pool, .. } = visible[entry.item];
        let pass = Some(&pool.passes[entry.pass]).filter(|pass| viewpoint.shows(pass.style))?;
        let trail = item.draw().trail.filter(|trail| pass.style.can_fade() && trail.pixel_width > 0.0);
        let wider = trail.map_or(1.0, |trail| viewpoint.thinnest / trail.pixel_width);
        Batch::finished(batch.section, pool, pass, finished.adapt(batch, pass.style.kind, wider))
    });
    Ok(batches.collect())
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
    ribbons: &'scratch mut Finished,
    batches: Vec<Batch<'a>>,
    gaps: Vec<Gap<'a>>,
}

impl<'a, 'scratch> Batcher<'a, 'scratch> {
    pub fn new(
        runs: &'a [Run],
        sorter: &'scratch mut Sorter,
        order: &'scratch mut Vec<u32>,
        ribbons: &'scratch mut Finished,
    ) -> Self {
        order.clear();
        ribbons.clear();
        Self { runs, sorter, order, ribbons, batches: Vec::new(), gaps: Vec::new() }
    }

    /// Fills the order but for some gaps, and returns the batches by section.
    pub fn batch(
        mut self,
        list: &DrawList,
        visible: &'a [Visible<'a>],
        viewpoint: &Viewpoint<'_>,
    ) -> Result<(Vec<Batch<'a>>, Vec<Gap<'a>>), Error> {
        for batch in list.batches() {
            for entry in &list.entries()[batch.entries.clone()] {
                let visible = &visible[entry.item];
                let step = Step { section: batch.section, visible, pass: &visible.pool.passes[entry.pass] };
                match step.pass.style.kind {
                    _ if !viewpoint.shows(step.pass.style) => {}
                    Kind::Ribbons => {
                        self.add_ribbons(&step, &visible.item.passes()[entry.pass], &viewpoint.camera)?
                    }
                    _ => self.add(&step, &viewpoint.camera),
                }
            }
        }
        self.pad(QUADS_IN_A_GROUP);
        Ok((self.batches, self.gaps))
    }

    fn add_ribbons(&mut self, step: &Step<'a>, described: &DrawPass, camera: &Camera) -> Result<(), Error> {
        let Step { section, visible: Visible { item, pool, .. }, pass } = *step;
        self.close_batch();
        let last = self.batches.pop_if(|last| (last.section, last.pass.key) == (section, pass.key));
        let last = last.and_then(|last| last.finished).map(|(span, _)| span);
        self.batches.extend(Batch::finished(
            section,
            pool,
            pass,
            self.ribbons.add(item, described, camera, last)?,
        ));
        Ok(())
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
                self.close_batch();
                self.pad(entries_in_an_instance(pass.style.kind))
            },
            |last| last.entries.start,
        );
        fill(self.order, self.sorter);
        self.batches.push(Batch { section, pass, chunk, entries: start..self.order.len(), finished: None });
    }

    /// Keeps the last instance of the last batch from running on into later entries.
    fn close_batch(&mut self) {
        self.pad(self.batches.last().map_or(1, |last| entries_in_an_instance(last.pass.style.kind)));
    }

    /// Lengthens the order to a multiple of `entries`, and returns that length.
    fn pad(&mut self, entries: usize) -> usize {
        self.order.resize(self.order.len().next_multiple_of(entries), NONE);
        self.order.len()
    }
}
