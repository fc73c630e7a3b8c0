//! Where particles live.
//!
//! A [`Page`] is one allocation that holds all columns of one pool of one program. It is cut into
//! equal [`Slab`]s. An instance owns one slab for each small pool and several for a large one, and
//! its live particles are dense at the front of each. A page is also the unit of parallel work:
//! whoever steps it needs no other page.

use alloc::vec::Vec;
use core::ops::Range;
use core::sync::atomic::AtomicBool;

use super::SpawnCommand;
use crate::base::{PageTiming, WorldError};
use crate::compile::Program;
use crate::storage::{Claims, Extent, LANES, Logs, MemoryTracker, PAGE_LANES, Table, Vector};

const PAGE_VECTORS: usize = PAGE_LANES / LANES;

/// The least room for spawn commands in a page, so that linked births come in batches.
const MIN_COMMANDS: usize = 16;

/// All of a world's pages. Each keeps its memory until [`Store::trim`], its index until [`Store::compact`].
#[derive(Default)]
pub(crate) struct Store {
    pub pages: Vec<Page>,
    /// A flag for each page, which is clear only while the page waits for its job.
    claimed: Vec<AtomicBool>,
    /// The pages that have memory, sorted, so that finding a slab does not look at them all.
    catalog: Vec<(Key, usize)>,
    /// The bytes of the slabs that are taken. Unlike those of the pages, they do not depend on history.
    taken_bytes: u64,
}

/// The program, pool and size that a page's slabs serve.
#[derive(Clone, Copy)]
pub(crate) struct SlabKind<'a> {
    pub program: &'a Program,
    pub pool: usize,
    /// The size class: the number of vectors in a slab.
    pub class: usize,
}

type Key = (usize, usize, usize);

impl<'a> SlabKind<'a> {
    /// The kind of slab for `capacity` particles, up to one page's worth.
    ///
    /// There are four size classes in each power of two, so a freed slab suits similar capacities and less
    /// than a fifth of a large one is wasted.
    pub fn new(program: &'a Program, pool: usize, capacity: usize) -> Self {
        let vectors = capacity.div_ceil(LANES).max(1);
        Self { program, pool, class: vectors.next_multiple_of(1 << vectors.ilog2().saturating_sub(2)) }
    }

    /// The kinds and numbers of slabs for a pool with this capacity: whole pages, and then the rest.
    pub fn of_pool(program: &'a Program, pool: usize, capacity: usize) -> [(Self, usize); 2] {
        let rest = capacity % PAGE_LANES;
        let (whole, last) = (Self::new(program, pool, PAGE_LANES), Self::new(program, pool, rest));
        let (pages, others) = (capacity / PAGE_LANES, usize::from(rest > 0));
        if last.class == whole.class {
            [(whole, pages + others), (last, 0)]
        } else {
            [(whole, pages), (last, others)]
        }
    }

    pub fn of_page(page: &'a Page) -> Self {
        Self { program: &page.program, pool: page.pool, class: page.slab_vectors }
    }

    pub fn slab_bytes(self) -> u64 {
        (self.class * LANES * self.program.pool(self.pool).particle_bytes()) as u64
    }

    pub fn key(self) -> Key {
        (self.program.id(), self.pool, self.class)
    }
}

impl Store {
    pub fn taken_bytes(&self) -> u64 {
        self.taken_bytes
    }

    fn pages_of(&self, kind: SlabKind<'_>) -> impl DoubleEndedIterator<Item = usize> {
        let from = &self.catalog[self.catalog.partition_point(|&(known, _)| known < kind.key())..];
        from[..from.partition_point(|&(known, _)| known == kind.key())].iter().map(|&(_, index)| index)
    }

    fn slabs_of(&self, kind: SlabKind<'_>) -> usize {
        self.pages_of(kind).map(|index| self.pages[index].slabs.len()).sum()
    }

    /// Adds pages until there are at least this many `slabs` of a kind, taken or free.
    pub fn provide(
        &mut self,
        kind: SlabKind<'_>,
        slabs: usize,
        tracker: &mut MemoryTracker,
    ) -> Result<(), WorldError> {
        let mut missing = slabs.saturating_sub(self.slabs_of(kind));
        while missing > 0 {
            let index = self.add_page(kind, missing, tracker)?;
            missing = missing.saturating_sub(self.pages[index].slabs.len());
        }
        Ok(())
    }

    /// Marks just enough of a program's pages for this many `instances` to outlast [`Store::trim`].
    pub fn set_reserved(&mut self, program: &Program, instances: usize) {
        self.pages.iter_mut().filter(|page| page.program == *program).for_each(|page| page.reserved = false);
        let kinds = |(pool, capacity): (usize, u32)| SlabKind::of_pool(program, pool, capacity as usize);
        for (kind, each) in program.capacities().enumerate().flat_map(kinds) {
            let mut missing = each.saturating_mul(instances);
            for page in self.pages.iter_mut().filter(|page| SlabKind::of_page(page).key() == kind.key()) {
                page.reserved |= missing > 0 && !page.slabs.is_empty();
                missing = missing.saturating_sub(page.slabs.len());
                if page.reserved {
                    page.touch();
                }
            }
        }
    }

    /// Takes a slab for up to one page's worth of particles, from a new page if need be.
    pub fn take_slab(
        &mut self,
        program: &Program,
        pool: usize,
        owner: u32,
        capacity: usize,
        tracker: &mut MemoryTracker,
    ) -> Result<SlabRef, WorldError> {
        let kind = SlabKind::new(program, pool, capacity);
        // The latest page is the likeliest to have room.
        let open = self.pages_of(kind).rfind(|&index| self.pages[index].free_slabs > 0);
        let index = match open {
            Some(index) => index,
            // When memory is short, unused pages go and the new one holds only what is needed.
            None => self.double(kind, tracker).or_else(|_| {
                self.trim(tracker);
                self.add_page(kind, 1, tracker)
            })?,
        };
        let page = &mut self.pages[index];
        let slab = page.first_free
            + page.slabs[page.first_free..].iter().take_while(|slab| slab.capacity > 0).count();
        page.slabs[slab] = Slab { owner, capacity: capacity as u16, ..Slab::default() };
        (page.free_slabs, page.first_free) = (page.free_slabs - 1, slab + 1);
        self.taken_bytes += kind.slab_bytes();
        Ok(SlabRef { page: index as u32, slab: slab as u16 })
    }

    /// Doubles a page of this kind that is not at its full size, or else adds one. So one instance costs little,
    /// and many share much. Returns the page's index.
    fn double(&mut self, kind: SlabKind<'_>, tracker: &mut MemoryTracker) -> Result<usize, WorldError> {
        let can_grow = |page: &Page| !page.reserved && page.slabs.len() < PAGE_VECTORS / kind.class;
        let Some(index) = self.pages_of(kind).rfind(|&index| can_grow(&self.pages[index])) else {
            return self.add_page(kind, self.slabs_of(kind), tracker);
        };
        let page = &mut self.pages[index];
        page.resize(2 * page.slabs.len(), tracker).map(|()| index)
    }

    fn add_page(
        &mut self,
        kind: SlabKind<'_>,
        slabs: usize,
        tracker: &mut MemoryTracker,
    ) -> Result<usize, WorldError> {
        let index = if self.catalog.len() == self.pages.len() {
            self.pages.len()
        } else {
            self.pages.iter().take_while(|page| !page.slabs.is_empty()).count()
        };
        tracker.reserve(&mut self.catalog, self.pages.len().max(index + 1))?;
        tracker.reserve(&mut self.pages, index + 1)?;
        tracker.reserve(&mut self.claimed, index + 1)?;
        let mut page = Page::vacant(kind.program.clone(), kind.pool, kind.class);
        page.allocate(slabs, tracker).inspect_err(|_| page.release(tracker))?;
        if let Some(vacant) = self.pages.get_mut(index) {
            *vacant = page;
        } else {
            self.pages.push(page);
            self.claimed.push(AtomicBool::new(true));
        }
        let entry = (kind.key(), index);
        self.catalog.insert(self.catalog.partition_point(|&known| known < entry), entry);
        Ok(index)
    }

    pub fn give_back(&mut self, at: SlabRef) {
        let (page, slab) = (&mut self.pages[at.page as usize], usize::from(at.slab));
        page.slabs[slab] = Slab::default();
        (page.free_slabs, page.first_free) = (page.free_slabs + 1, page.first_free.min(slab));
        self.taken_bytes -= SlabKind::of_page(page).slab_bytes();
    }

    /// Frees the memory of every page that is neither used nor reserved, and cuts short those that are mostly free.
    pub fn trim(&mut self, tracker: &mut MemoryTracker) {
        for page in self.pages.iter_mut().filter(|page| !page.reserved) {
            match page.slabs.iter().rposition(|slab| slab.capacity > 0) {
                None => page.release(tracker),
                // Without the memory for a copy, it stays as it is.
                Some(last) if 2 * last + 2 < page.slabs.len() => _ = page.resize(last + 1, tracker),
                Some(_) => {}
            }
        }
        self.catalog.retain(|&(_, index)| !self.pages[index].slabs.is_empty());
    }

    /// The part of the catalog that has a program's pages.
    fn catalog_of(&self, program: &Program) -> Range<usize> {
        let before = |id: usize| self.catalog.partition_point(|&((known, ..), _)| known < id);
        before(program.id())..before(program.id() + 1)
    }

    /// The number of pages that hold on to a program.
    pub fn holders(&self, program: &Program) -> usize {
        self.catalog_of(program).len()
    }

    /// Frees the pages of a program that has no instances. [`Store::compact`] has to follow.
    pub fn release(&mut self, program: &Program, tracker: &mut MemoryTracker) {
        self.catalog_of(program).for_each(|entry| self.pages[self.catalog[entry].1].release(tracker));
    }

    /// Frees the spare room in the store's own lists.
    pub fn shrink(&mut self, tracker: &mut MemoryTracker) {
        tracker.shrink(&mut self.pages, 0);
        tracker.shrink(&mut self.claimed, 0);
        tracker.shrink(&mut self.catalog, 0);
    }

    /// Drops the pages that have no memory, and with them their hold on a program. `moved` is called for
    /// each slab whose page gets another index, with its owner, its old place and its new one.
    pub fn compact(&mut self, mut moved: impl FnMut(u32, SlabRef, SlabRef)) {
        for index in (0..self.pages.len()).rev() {
            if !self.pages[index].slabs.is_empty() {
                continue;
            }
            self.pages.swap_remove(index);
            self.claimed.pop();
            let slabs = self.pages.get(index).into_iter().flat_map(|page| page.slabs.iter().zip(0..));
            for (state, slab) in slabs.filter(|(state, _)| state.capacity > 0) {
                let [from, to] = [self.pages.len(), index].map(|page| SlabRef { page: page as u32, slab });
                moved(state.owner, from, to);
            }
        }
        self.catalog.clear();
        self.catalog.extend(self.pages.iter().map(|page| SlabKind::of_page(page).key()).zip(0..));
        self.catalog.sort_unstable();
    }

    pub fn claims(&mut self) -> Claims<'_, Page> {
        Claims::new(&mut self.pages, &mut self.claimed)
    }
}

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
    pub fn get(self, pages: &[Page]) -> &Slab {
        &pages[self.page as usize].slabs[usize::from(self.slab)]
    }

    #[inline]
    pub fn get_mut(self, pages: &mut [Page]) -> &mut Slab {
        &mut pages[self.page as usize].slabs[usize::from(self.slab)]
    }
}

/// A run of whole vectors that belongs to one instance.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(crate) struct Slab {
    /// The index of the owning instance's slot.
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

#[repr(C)]
pub(crate) struct Page {
    pub program: Program,
    pub pool: usize,
    pub slab_vectors: usize,
    /// Vectors from one column to the next. It is 0, with no vectors, until [`Page::touch`].
    pub stride: usize,
    pub vectors: Vec<Vector>,
    pub slabs: Vec<Slab>,
    pub free_slabs: usize,
    /// No slab before this one is free.
    pub first_free: usize,
    /// Whether the host has reserved instances of the program, so that the page stays while it is empty.
    pub reserved: bool,
    /// Births that are still to be made in this sub-step.
    pub commands: Vec<SpawnCommand>,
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
        let vectors = stride_of(slabs * self.slab_vectors) * pool.code.layout.columns;
        tracker.reserve_exact(&mut self.vectors, vectors)?;
        tracker.fill(&mut self.slabs, slabs, Slab::default())?;
        tracker.reserve_exact(&mut self.commands, MIN_COMMANDS.max(slabs * pool.commands))?;
        self.logs.allocate(pool.logs, slabs, self.slab_vectors * LANES, tracker)?;
        self.free_slabs = slabs;
        if slabs > 1 {
            self.touch();
        }
        Ok(())
    }

    /// Moves the particles into new memory for so many `slabs`, which must include all that are taken.
    fn resize(&mut self, slabs: usize, tracker: &mut MemoryTracker) -> Result<(), WorldError> {
        let mut new = Self::vacant(self.program.clone(), self.pool, self.slab_vectors);
        new.allocate(slabs, tracker).inspect_err(|_| new.release(tracker))?;
        new.touch();
        let kept = self.slabs.len().min(new.slabs.len());
        new.slabs[..kept].copy_from_slice(&self.slabs[..kept]);
        new.free_slabs -= self.slabs.len() - self.free_slabs;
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
