//! Pages and the slabs in them.

use alloc::vec::Vec;
use core::ops::Range;

use super::SpawnCommand;
use crate::base::{PageTiming, WorldError};
use crate::compile::Program;
use crate::storage::{Extent, LANES, Logs, MemoryTracker, PAGE_LANES, Table, Vector};

const PAGE_VECTORS: usize = PAGE_LANES / LANES;

/// Room for orders in any page, so that linked births come in batches.
const MIN_COMMANDS: usize = 16;

/// The vectors in a slab for this many particles. There are four sizes in each power of two, so a
/// freed slab suits similar capacities and less than a fifth of a large one is wasted.
pub(crate) fn size_class(capacity: usize) -> usize {
    let vectors = capacity.div_ceil(LANES).max(1);
    vectors.next_multiple_of(1 << vectors.ilog2().saturating_sub(2))
}

/// Columns a multiple of 4 KiB apart would all compete for the same cache sets.
fn stride_of(vectors: usize) -> usize {
    if vectors.is_multiple_of(32) { vectors + 9 } else { vectors }
}

/// Where one of an instance's slabs is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct SlabRef {
    pub page: u32,
    pub slab: u16,
}

/// A run of whole vectors that belongs to one instance.
#[derive(Clone, Copy, Default)]
pub(crate) struct Slab {
    /// The instance's index.
    pub owner: u32,
    /// Most live particles. 0 marks a free slab.
    pub capacity: u16,
    pub live: u16,
    /// Free lanes that no order has been promised yet.
    pub room: u16,
    /// Deaths in this sub-step that wait to be replaced.
    pub vacancies: u16,
    /// Promised lanes that moved particles have died in. They are room again at the next hop.
    pub returned: u16,
    /// The length of this sub-step in seconds, or 0 while the slab takes no part in it.
    pub step: f32,
    /// Whether this sub-step starts by clamping the state to its limit.
    pub needs_clamping: bool,
    /// Births since the slab was taken.
    pub born: u64,
    /// As of the last step that was drawn.
    pub extent: Extent,
}

pub(crate) struct Page {
    pub program: Program,
    pub pool: usize,
    pub slab_vectors: usize,
    /// It is 0, and there are no vectors, until the page is [touched](Page::touch).
    pub stride: usize,
    pub vectors: Vec<Vector>,
    pub slabs: Vec<Slab>,
    pub free_slabs: usize,
    /// No slab before this one is free.
    pub first_free: usize,
    /// Whether the host has reserved instances of its program, so that it stays while it is empty.
    pub reserved: bool,
    /// Births that are still to be made in this sub-step.
    pub commands: Vec<SpawnCommand>,
    /// The slabs that take part in this sub-step all lie in this range.
    pub active: Range<usize>,
    /// Particles to step or to make in this sub-step.
    pub load: usize,
    /// Whether this sub-step fills the draw columns.
    pub draws: bool,
    /// Whether the host may have given one of its instances a size or a tint.
    pub styled: bool,
    pub logs: Logs,
    #[cfg_attr(not(feature = "profiling"), expect(dead_code))]
    pub timing: PageTiming,
}

impl Page {
    /// A page without memory. [`Page::allocate`] makes it usable.
    pub fn vacant(program: Program, pool: usize, slab_vectors: usize) -> Self {
        Self {
            program,
            pool,
            slab_vectors,
            stride: 0,
            vectors: Vec::new(),
            slabs: Vec::new(),
            free_slabs: 0,
            first_free: 0,
            reserved: false,
            commands: Vec::new(),
            active: 0..0,
            load: 0,
            draws: false,
            styled: false,
            logs: Logs::default(),
            timing: PageTiming::default(),
        }
    }

    /// Takes memory for `slabs` slabs, or for as many as a page can hold.
    pub fn allocate(&mut self, slabs: usize, tracker: &mut MemoryTracker) -> Result<(), WorldError> {
        let slabs = slabs.clamp(1, PAGE_VECTORS / self.slab_vectors);
        let pool = self.program.pool(self.pool);
        tracker.reserve_exact(
            &mut self.vectors,
            stride_of(slabs * self.slab_vectors) * pool.code.layout.columns,
        )?;
        tracker.fill(&mut self.slabs, slabs, Slab::default())?;
        tracker.reserve_exact(&mut self.commands, MIN_COMMANDS.max(slabs * pool.commands))?;
        self.logs.allocate(pool.logs, slabs, self.slab_vectors * LANES, tracker)?;
        self.free_slabs = slabs;
        if slabs > 1 {
            self.touch();
        }
        Ok(())
    }

    /// Writes to its memory, unless that has been done. A page of one slab waits with that for its first particle,
    /// so that room which is never used is never resident. All its columns are empty slices until then.
    #[inline]
    pub fn touch(&mut self) {
        if self.stride == 0 {
            self.fill();
        }
    }

    #[cold]
    fn fill(&mut self) {
        self.stride = stride_of(self.slabs.len() * self.slab_vectors);
        self.vectors.resize(self.stride * self.program.pool(self.pool).code.layout.columns, Vector::ZERO);
        self.logs.touch();
    }

    /// Gives the page's memory back.
    pub fn release(&mut self, tracker: &mut MemoryTracker) {
        tracker.release(&mut self.vectors);
        tracker.release(&mut self.slabs);
        tracker.release(&mut self.commands);
        self.logs.release(tracker);
        self.free_slabs = 0;
    }

    pub fn slab_lanes(&self) -> usize {
        self.slab_vectors * LANES
    }

    /// The lanes of a slab's live particles.
    pub fn live_lanes(&self, slab: usize) -> Range<usize> {
        let first = slab * self.slab_lanes();
        first..first + usize::from(self.slabs[slab].live)
    }

    /// One column's values for a slab's live particles.
    pub fn live_words(&self, slab: usize, column: usize) -> &[u32] {
        &bytemuck::cast_slice(&self.vectors[column * self.stride..])[self.live_lanes(slab)]
    }

    pub fn table(&mut self) -> Table<'_> {
        Table { vectors: &mut self.vectors, stride: self.stride }
    }
}
