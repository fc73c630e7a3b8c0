//! Where particles live.
//!
//! A [`Page`] is one allocation that holds all columns of one pool of one program. It is cut into
//! equal [`Slab`]s. An instance owns one slab for each small pool and several for a large one, and
//! its live particles are dense at the front of each. Whoever steps a page needs no other.

use alloc::vec::Vec;
use core::ops::Range;

use super::SpawnCommand;
use crate::base::{PageTiming, WorldError};
use crate::compile::{CompiledPool, Program};
use crate::storage::{Claimable, Extent, LANES, Logs, MemoryTracker, PAGE_LANES, Table, Vector};

pub(crate) const PAGE_VECTORS: usize = PAGE_LANES / LANES;

/// The least room for spawn commands in a page, so that linked births come in batches.
const MIN_COMMANDS: usize = 16;
/// The most spawn commands with cargo that wait in a page.
pub(crate) const MOST_CARGOES: usize = 16;

/// The pages of one [`InstanceTable`](super::InstanceTable).
pub(crate) type Pages = [Claimable<Page>];

/// Vectors from one column to the next. Columns a multiple of 4 KiB apart would share cache sets.
fn stride_of(vectors: usize) -> usize {
    if vectors.is_multiple_of(32) { vectors + 9 } else { vectors }
}

/// Where one of an instance's slabs is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct SlabRef {
    pub page: u32,
    pub slab: u16,
}

impl SlabRef {
    #[inline]
    pub fn get(self, pages: &Pages) -> &Slab {
        &pages[self.page as usize].slabs[usize::from(self.slab)]
    }

    #[inline]
    pub fn get_mut(self, pages: &mut Pages) -> &mut Slab {
        &mut pages[self.page as usize].slabs[usize::from(self.slab)]
    }
}

/// A run of whole vectors that belongs to one instance.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(crate) struct Slab {
    /// The row of the owning instance.
    pub owner: u32,
    /// The most live particles. 0 marks a free slab.
    pub capacity: u16,
    pub live: u16,
    /// Free lanes that have not been promised to a spawn command yet.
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
    /// The bounds of the particles, as of the last step that was drawn.
    pub extent: Extent,
}

#[derive(Default)]
#[repr(C)]
pub(crate) struct Page {
    pub pool: usize,
    pub slab_vectors: usize,
    /// Vectors from one column to the next. It is 0, with no vectors, until [`Page::touch`].
    pub stride: usize,
    pub vectors: Vec<Vector>,
    pub slabs: Vec<Slab>,
    pub free_slabs: usize,
    /// No slab before this one is free.
    pub first_free: usize,
    columns: usize,
    /// Whether the host has reserved instances of the program, so that the page stays while it is empty.
    pub reserved: bool,
    /// Births that are still to be made in this sub-step.
    pub commands: Vec<SpawnCommand>,
    /// What the parents of those births hand down: the pool's imports, for each command that has a parent.
    pub cargo: Vec<f32>,
    /// The slabs that take part in this sub-step all lie in this range.
    pub active: Range<usize>,
    /// Particles to step or to make in this sub-step.
    pub load: usize,
    /// Whether this sub-step fills the draw columns.
    pub draws: bool,
    /// Whether the host may have given one of the page's instances a size or a tint.
    pub styled: bool,
    pub logs: Logs,
    pub timing: PageTiming,
}

impl Page {
    /// A page for the pool with this `index`, of so many `slabs` of a size `class`, or as many as a page can hold.
    pub fn new(
        (index, pool): (usize, &CompiledPool),
        class: usize,
        slabs: usize,
        tracker: &mut MemoryTracker,
    ) -> Result<Self, WorldError> {
        let (slabs, columns) = (slabs.clamp(1, PAGE_VECTORS / class), pool.code.layout.columns);
        let mut page =
            Self { pool: index, slab_vectors: class, columns, free_slabs: slabs, ..Self::default() };
        page.allocate(pool, tracker).inspect_err(|_| page.release(tracker))?;
        if slabs > 1 {
            page.touch();
        }
        Ok(page)
    }

    fn allocate(&mut self, pool: &CompiledPool, tracker: &mut MemoryTracker) -> Result<(), WorldError> {
        let (slabs, lanes) = (self.free_slabs, self.slab_lanes());
        tracker.reserve_exact(&mut self.vectors, stride_of(slabs * self.slab_vectors) * self.columns)?;
        tracker.fill(&mut self.slabs, slabs, Slab::default())?;
        tracker.reserve_exact(&mut self.commands, MIN_COMMANDS.max(slabs * pool.commands))?;
        tracker.reserve_exact(&mut self.cargo, MOST_CARGOES * pool.code.imports.len())?;
        self.logs.allocate(pool.logs, slabs, lanes, tracker)
    }

    /// Moves the particles into new memory for so many `slabs`, which must include all that are taken.
    pub fn resize(
        &mut self,
        pool: &CompiledPool,
        slabs: usize,
        tracker: &mut MemoryTracker,
    ) -> Result<(), WorldError> {
        let mut new = Self::new((self.pool, pool), self.slab_vectors, slabs, tracker)?;
        new.touch();
        let kept = self.slabs.len().min(new.slabs.len());
        new.slabs[..kept].copy_from_slice(&self.slabs[..kept]);
        new.free_slabs -= self.taken_slabs();
        let len = self.stride.min(kept * self.slab_vectors);
        for (into, from) in new.vectors.chunks_mut(new.stride).zip(self.vectors.chunks(self.stride.max(1))) {
            into[..len].copy_from_slice(&from[..len]);
        }
        core::mem::replace(self, new).release(tracker);
        Ok(())
    }

    /// Writes to the page's memory, unless that has been done. A page of one slab waits for its first
    /// particle, so that unused room is never resident. All its columns are empty slices until then.
    #[inline]
    pub fn touch(&mut self) {
        if self.stride == 0 {
            self.fill();
        }
    }

    #[cold]
    fn fill(&mut self) {
        self.stride = stride_of(self.slabs.len() * self.slab_vectors);
        self.vectors.resize(self.stride * self.columns, Vector::ZERO);
        self.logs.touch();
    }

    /// Gives the page's memory back.
    pub fn release(&mut self, tracker: &mut MemoryTracker) {
        tracker.release(&mut self.vectors);
        tracker.release(&mut self.slabs);
        tracker.release(&mut self.commands);
        tracker.release(&mut self.cargo);
        self.logs.release(tracker);
        self.free_slabs = 0;
    }

    /// Takes a free slab, and returns its index.
    pub fn take_slab(&mut self, owner: u32, capacity: u16) -> u16 {
        let slab = self.first_free
            + self.slabs[self.first_free..].iter().take_while(|slab| slab.capacity > 0).count();
        self.slabs[slab] = Slab { owner, capacity, ..Slab::default() };
        (self.free_slabs, self.first_free) = (self.free_slabs - 1, slab + 1);
        slab as u16
    }

    pub fn give_back(&mut self, slab: usize) {
        self.slabs[slab] = Slab::default();
        (self.free_slabs, self.first_free) = (self.free_slabs + 1, self.first_free.min(slab));
    }

    pub fn taken_slabs(&self) -> usize {
        self.slabs.len() - self.free_slabs
    }

    #[inline]
    pub fn slab_lanes(&self) -> usize {
        self.slab_vectors * LANES
    }

    /// Whether its columns are long runs of particles, which the operations prefetch as they go.
    #[inline]
    pub fn is_dense(&self) -> bool {
        self.load > PAGE_LANES / 4 && 2 * self.load > self.active.len() * self.slab_lanes()
    }

    /// The lanes of a slab's live particles.
    #[inline]
    pub fn live_lanes(&self, slab: usize) -> Range<usize> {
        let first = slab * self.slab_lanes();
        first..first + usize::from(self.slabs[slab].live)
    }

    /// One column's values for a slab's live particles.
    pub fn live_words(&self, slab: usize, column: usize) -> &[u32] {
        &bytemuck::cast_slice(&self.vectors[column * self.stride..])[self.live_lanes(slab)]
    }

    #[inline]
    pub fn table(&mut self) -> Table<'_> {
        Table { vectors: &mut self.vectors, stride: self.stride }
    }
}

/// The pool and the size that a page's slabs serve.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SlabKind {
    pub pool: usize,
    /// The size class: the number of vectors in a slab.
    pub class: usize,
}

impl SlabKind {
    /// The kind of slab for `capacity` particles, up to one page's worth.
    ///
    /// There are four size classes in each power of two, so a freed slab suits similar capacities and less
    /// than a fifth of a large one is wasted.
    pub fn new(pool: usize, capacity: usize) -> Self {
        let vectors = capacity.div_ceil(LANES).max(1);
        Self { pool, class: vectors.next_multiple_of(1 << vectors.ilog2().saturating_sub(2)) }
    }

    /// The kinds and numbers of slabs for a pool with this capacity: whole pages, and then the rest.
    pub fn of_pool(pool: usize, capacity: usize) -> [(Self, usize); 2] {
        let rest = capacity % PAGE_LANES;
        let (whole, last) = (Self::new(pool, PAGE_LANES), Self::new(pool, rest));
        let (pages, others) = (capacity / PAGE_LANES, usize::from(rest > 0));
        if last.class == whole.class {
            [(whole, pages + others), (last, 0)]
        } else {
            [(whole, pages), (last, others)]
        }
    }

    /// The kinds and numbers of slabs that an instance has at its default capacities.
    pub fn of_instance(program: &Program) -> impl Iterator<Item = (Self, usize)> {
        program.capacities().enumerate().flat_map(|(pool, capacity)| Self::of_pool(pool, capacity as usize))
    }

    pub fn of_page(page: &Page) -> Self {
        Self { pool: page.pool, class: page.slab_vectors }
    }

    pub fn slab_bytes(self, program: &Program) -> u64 {
        (self.class * LANES * program.pool(self.pool).particle_bytes()) as u64
    }
}
