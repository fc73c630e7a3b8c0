//! Cuts a page's live particles into blocks.

use core::ops::Range;

use super::Page;
use crate::storage::{LANES, PREFETCH_VECTORS};

/// Empty vectors between two slabs that it is cheaper to step than to end the block for.
const WIDEST_GAP: usize = 2;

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

    /// Takes in the slab before this block, if it is near and all of it fits in `longest` vectors.
    #[inline]
    pub fn absorb(&mut self, page: &Page, slab: usize, longest: usize) -> bool {
        let (first, end) = (slab * page.slab_vectors, page.live_lanes(slab).end.div_ceil(LANES));
        let fits = self.vectors.start <= end + WIDEST_GAP
            && (first + 1..=first + longest).contains(&self.vectors.end);
        if fits {
            (self.vectors.start, self.slabs.start) = (first, slab);
        }
        fits
    }

    /// Vectors back to the live lanes that come about two blocks after these. Where slabs are far from
    /// full, a fixed distance would fetch their empty parts and miss the rest.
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
