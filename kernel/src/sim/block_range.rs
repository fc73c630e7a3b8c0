//! How a page is cut into blocks, and what to prefetch for each.

use core::ops::Range;

use super::{Job, Page};
use crate::storage::{LANES, MAX_BLOCK_VECTORS, PREFETCH_VECTORS};

/// Empty vectors between two slabs that it is cheaper to step than to end the block for.
const WIDEST_GAP: usize = 1;

/// A block's place in its page.
#[derive(Clone, Default)]
pub(crate) struct BlockRange {
    pub vectors: Range<usize>,
    pub slabs: Range<usize>,
}

impl BlockRange {
    /// The blocks of at most `longest` vectors that hold a slab's live particles, last first.
    pub fn of_slab(page: &Page, slab: usize, longest: usize) -> impl Iterator<Item = Self> + use<> {
        let (first, mut end) = (slab * page.slab_vectors, page.live_lanes(slab).end.div_ceil(LANES));
        core::iter::from_fn(move || {
            let vectors = first.max(end.saturating_sub(longest))..end;
            end = vectors.start;
            (!vectors.is_empty()).then_some(Self { vectors, slabs: slab..slab + 1 })
        })
    }

    /// The block that a sub-step of the page starts with, if it has any particles.
    #[inline]
    pub fn last_of(page: &Page, longest: usize) -> Option<Self> {
        let end = page.active.end;
        Self { vectors: end * page.slab_vectors..0, slabs: end..0 }.preceding(page, longest)
    }

    /// The block that is stepped after this one. It takes in as many slabs as are near each other and fit.
    #[inline]
    pub fn preceding(&self, page: &Page, longest: usize) -> Option<Self> {
        let (size, slab) = (page.slab_vectors, self.slabs.start);
        let mut slabs = page.slabs[..slab].iter().enumerate().skip(page.active.start).rev();
        let end_of = |slab: usize, live: u16| slab * size + usize::from(live).div_ceil(LANES);
        let (last, end) = if self.vectors.start > slab * size {
            (slab, self.vectors.start)
        } else {
            slabs
                .find(|(_, state)| state.live > 0 && state.step > 0.0)
                .map(|(slab, state)| (slab, end_of(slab, state.live)))?
        };
        let (mut first, mut start) = (last, end.saturating_sub(longest).max(last * size));
        for (slab, state) in slabs {
            if state.step == 0.0
                || end_of(slab, state.live) + WIDEST_GAP < start
                || slab * size + longest < end
            {
                break;
            }
            if state.live > 0 {
                (first, start) = (slab, slab * size);
            }
        }
        Some(Self { vectors: start..end, slabs: first..last + 1 })
    }

    /// Has the block's columns fetched next, other than a trail's.
    #[inline]
    pub fn look_ahead(&self, page: &Page, job: Job<'_>) {
        let columns = job.program.pools[page.pool].code.layout.trail.start;
        job.context.lookahead.aim((&page.vectors, page.stride), self.vectors.clone(), columns);
    }

    /// Has the block fetched next that a sub-step of the page starts with.
    #[inline(never)]
    pub fn look_ahead_to(page: &Page, job: Job<'_>) {
        Self::last_of(page, MAX_BLOCK_VECTORS).inspect(|last| last.look_ahead(page, job));
    }

    /// The prefetch distance: vectors back to the live lanes about two blocks after these. Where slabs are
    /// far from full, a fixed distance would fetch their empty parts and miss the rest.
    #[inline(always)]
    pub fn lead(&self, page: &Page) -> usize {
        let (slab, first) = (self.slabs.start, self.slabs.start * page.slab_vectors);
        if slab == 0
            || self.slabs.len() > 1
            || self.vectors.start + self.vectors.end >= 2 * (first + PREFETCH_VECTORS)
        {
            return PREFETCH_VECTORS;
        }
        let [ours, next] = [slab, slab - 1].map(|slab| usize::from(page.slabs[slab].live).div_ceil(LANES));
        // Across the gap, and for slabs of under two blocks to the same place in the next one.
        page.slab_vectors - next + ours.min(PREFETCH_VECTORS)
    }

    pub fn first_lane(&self) -> usize {
        self.vectors.start * LANES
    }

    /// A slab's live lanes, counted from the start of the block. It may be empty.
    #[inline(always)]
    pub fn lanes_of(&self, page: &Page, slab: usize) -> Range<usize> {
        self.clip(page.live_lanes(slab))
    }

    /// The part of a page's `lanes` that is in the block, counted from its start.
    #[inline(always)]
    pub fn clip(&self, lanes: Range<usize>) -> Range<usize> {
        let first = self.first_lane();
        lanes.start.saturating_sub(first)..lanes.end.min(self.vectors.end * LANES).saturating_sub(first)
    }
}
