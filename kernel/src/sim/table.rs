//! Instances of one program that lie together, with the pages of their particles.
//!
//! A table is all that a step of its instances writes, so one job can take them through the whole of it.

use alloc::vec::Vec;

use super::{Instance, Notice, PAGE_VECTORS, Page, Pages, Request, RowSet, SlabKind, SlabRef, Unmeasured};
use crate::base::{PageTiming, WorldError};
use crate::compile::{ListSizes, Program};
use crate::storage::{Claimable, LANES, MemoryTracker, PAGE_LANES};

/// The lanes that a table of small instances aims at: a few jobs' worth, if they are all live.
const TABLE_LANES: usize = 4 * PAGE_LANES;
/// Fewer rows than this would not share blocks.
const FEWEST_ROWS: usize = 16;

pub(crate) struct InstanceTable {
    pub program: Program,
    /// Tells the tables of one program apart, whatever their places in the store.
    pub number: u32,
    /// A row that is not `taken` keeps its lists' memory for the next instance.
    pub rows: Vec<Instance>,
    pub taken: RowSet,
    /// Each keeps its memory until [`InstanceTable::trim_pages`].
    pub pages: Vec<Claimable<Page>>,
    /// The pages in order of their kinds, so that finding a slab does not look at them all.
    catalog: Vec<(SlabKind, usize)>,
    most_rows: usize,
    /// The rows, from the first, that the host has reserved.
    pub reserved: usize,
    /// Whether an instance has had a runner, or a slab that fills a page, since the table was last empty.
    pub has_outsized: bool,
    /// Whether an instance that frees itself may have finished.
    pub has_spent: bool,
    /// The work that the next step is expected to be, in particles.
    pub load: usize,
    pub agenda: Agenda,
    pub timing: PageTiming,
}

/// What a sub-step has yet to do for a table's rows. Its lists are reserved ahead and never grow in a step.
#[derive(Default)]
pub(crate) struct Agenda {
    /// Whether one job does it all. If not, the calling thread plans and links, and each page is a job's.
    pub is_one_job: bool,
    /// The rows that are to be planned.
    pub due: RowSet,
    /// The rows that do not advance, and whose draw columns are out of date.
    pub outdated: RowSet,
    /// The rows that may have work left when their particles have been stepped.
    pub late: RowSet,
    /// The rows that have some of `waiting`.
    pub crowded: RowSet,
    /// The rows that have some of `notices`.
    pub noticed: RowSet,
    /// The rows that the host is to be told have finished.
    pub finished: RowSet,
    /// The rows that have another sub-step after this one.
    pub continuing: RowSet,
    /// Births that found no room, which they may get from this sub-step's deaths. Each row's are together.
    pub waiting: Vec<(u8, Request)>,
    /// What the plan has to tell the host. Each row's are together.
    pub notices: Vec<Notice>,
    /// Scratch for one row's newborns in a tiled chain.
    pub unmeasured: Vec<Unmeasured>,
}

impl Agenda {
    /// Whether anything is left for the calling thread after the jobs.
    #[inline]
    pub fn needs_caller(&self) -> bool {
        !(self.is_one_job
            && self.noticed.is_empty()
            && self.finished.is_empty()
            && self.continuing.is_empty())
    }
}

impl InstanceTable {
    pub fn new(program: Program, number: u32) -> Self {
        Self {
            most_rows: Self::most_rows(&program),
            program,
            number,
            rows: Vec::new(),
            taken: RowSet::default(),
            pages: Vec::new(),
            catalog: Vec::new(),
            reserved: 0,
            has_outsized: false,
            has_spent: false,
            load: 0,
            agenda: Agenda::default(),
            timing: PageTiming::default(),
        }
    }

    /// The most rows in a table of `program`.
    pub fn most_rows(program: &Program) -> usize {
        let lanes = program.capacities().fold(1_usize, |sum, lanes| sum.saturating_add(lanes as usize));
        (TABLE_LANES / lanes).next_power_of_two().clamp(FEWEST_ROWS, RowSet::CAPACITY)
    }

    pub fn is_full(&self) -> bool {
        self.taken.len() == self.most_rows
    }

    #[inline(always)]
    pub fn get(&self, row: usize) -> (&Program, &Instance, &Pages) {
        (&self.program, &self.rows[row], &self.pages)
    }

    pub fn instances(&self) -> impl Iterator<Item = &Instance> {
        self.taken.rows().map(|row| &self.rows[row])
    }

    /// Adds rows until there are at least so many.
    pub fn provide_rows(&mut self, rows: usize, tracker: &mut MemoryTracker) -> Result<(), WorldError> {
        if rows > self.rows.capacity() {
            let ample = rows.max(2 * self.rows.len()).min(self.most_rows);
            self.make_room(ample, tracker).or_else(|_| self.make_room(rows, tracker))?;
        }
        let room = &self.program.compiled().room;
        while self.rows.len() < rows {
            let mut instance = Instance::default();
            room.reserve_in(&mut instance, tracker)
                .inspect_err(|_| ListSizes::release(&mut instance, tracker))?;
            self.rows.push(instance);
        }
        Ok(())
    }

    fn make_room(&mut self, rows: usize, tracker: &mut MemoryTracker) -> Result<(), WorldError> {
        let room = &self.program.compiled().room;
        tracker.reserve_exact(&mut self.agenda.waiting, rows * (room.schedules + room.emitters))?;
        tracker.reserve_exact(&mut self.agenda.notices, rows * room.notices)?;
        tracker.reserve_exact(&mut self.rows, rows)
    }

    fn slabs_of(&self, kind: SlabKind) -> usize {
        pages_of(&self.catalog, kind).map(|index| self.pages[index].slabs.len()).sum()
    }

    /// The kinds of the slabs that are taken, in order, each with their number.
    pub fn taken_slabs(&self) -> impl Iterator<Item = (SlabKind, usize)> {
        let kinds = self.catalog.chunk_by(|one, other| one.0 == other.0);
        let all =
            kinds.map(|same| (same[0].0, same.iter().map(|&(_, page)| self.pages[page].taken_slabs()).sum()));
        all.filter(|&(_, slabs)| slabs > 0)
    }

    /// Adds pages until there are at least this many `slabs` of a kind, taken or free.
    pub fn provide_slabs(
        &mut self,
        kind: SlabKind,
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

    /// Marks so many `rows`, and just enough pages for them, to outlast a trim.
    pub fn set_reserved(&mut self, rows: usize) {
        self.reserved = rows;
        self.pages.iter_mut().for_each(|page| page.reserved = false);
        for (kind, each) in SlabKind::of_instance(&self.program) {
            let mut missing = each * rows;
            for index in pages_of(&self.catalog, kind) {
                let page = &mut self.pages[index];
                if missing > 0 {
                    page.reserved = true;
                    page.touch();
                }
                missing = missing.saturating_sub(page.slabs.len());
            }
        }
    }

    /// Takes a slab for up to one page's worth of a row's particles. A new page is `ample`, or holds only that.
    pub fn take_slab(
        &mut self,
        (row, pool): (usize, usize),
        capacity: usize,
        ample: bool,
        tracker: &mut MemoryTracker,
    ) -> Result<SlabRef, WorldError> {
        let kind = SlabKind::new(pool, capacity);
        // The latest page is the likeliest to have room.
        let open = pages_of(&self.catalog, kind).rfind(|&index| self.pages[index].free_slabs > 0);
        let page = match open {
            Some(index) => index,
            None if ample => self.double(kind, tracker)?,
            None => self.add_page(kind, 1, tracker)?,
        };
        self.has_outsized |= kind.class == PAGE_VECTORS;
        self.load = self.load.saturating_add(capacity);
        Ok(SlabRef { page: page as u32, slab: self.pages[page].take_slab(row as u32, capacity as u16) })
    }

    /// Doubles the slabs of a kind, up to one for each row and one page at a time. So one instance costs little,
    /// and many share much. Returns the index of the page that has the new ones.
    fn double(&mut self, kind: SlabKind, tracker: &mut MemoryTracker) -> Result<usize, WorldError> {
        let slabs = self.slabs_of(kind);
        let more = if slabs < self.most_rows { slabs.min(self.most_rows - slabs) } else { slabs };
        let can_grow = |page: &Page| !page.reserved && page.slabs.len() < PAGE_VECTORS / kind.class;
        let Some(index) = pages_of(&self.catalog, kind).rfind(|&index| can_grow(&self.pages[index])) else {
            return self.add_page(kind, more, tracker);
        };
        self.provide_scratch(kind, more, tracker)?;
        let page = &mut *self.pages[index];
        page.resize(self.program.pool(kind.pool), page.slabs.len() + more, tracker).map(|()| index)
    }

    /// The lanes of all tiled chains, which bound the newborns that are measured at once.
    fn chain_lanes(&self) -> usize {
        let pages = self.pages.iter().filter(|page| self.program.pool(page.pool).is_tiled_chain());
        pages.map(|page| page.slabs.len() * page.slab_lanes()).sum()
    }

    /// Makes room in the agenda for so many more `slabs` in one page.
    fn provide_scratch(
        &mut self,
        kind: SlabKind,
        slabs: usize,
        tracker: &mut MemoryTracker,
    ) -> Result<(), WorldError> {
        if !self.program.pool(kind.pool).is_tiled_chain() {
            return Ok(());
        }
        let lanes = self.chain_lanes() + slabs.clamp(1, PAGE_VECTORS / kind.class) * kind.class * LANES;
        tracker.reserve_exact(&mut self.agenda.unmeasured, lanes)
    }

    fn add_page(
        &mut self,
        kind: SlabKind,
        slabs: usize,
        tracker: &mut MemoryTracker,
    ) -> Result<usize, WorldError> {
        let entry @ (_, index) = (kind, self.pages.len());
        tracker.reserve(&mut self.catalog, index + 1)?;
        tracker.reserve(&mut self.pages, index + 1)?;
        self.provide_scratch(kind, slabs, tracker)?;
        let page = Page::new((kind.pool, self.program.pool(kind.pool)), kind.class, slabs, tracker)?;
        self.pages.push(Claimable::new(page));
        self.catalog.insert(self.catalog.partition_point(|&known| known < entry), entry);
        Ok(index)
    }

    /// Frees a row that has no slabs. Its lists keep their memory.
    pub fn vacate(&mut self, row: usize) {
        self.rows[row].copy_from(&Instance::default());
        self.taken.remove(row);
        if self.taken.is_empty() {
            (self.has_outsized, self.load) = (false, 0);
        }
    }

    /// Frees every page that is neither used nor reserved, and cuts short those that are mostly free.
    pub fn trim_pages(&mut self, tracker: &mut MemoryTracker) {
        for index in (0..self.pages.len()).rev() {
            let page = &mut *self.pages[index];
            match page.slabs.iter().rposition(|slab| slab.capacity > 0) {
                _ if page.reserved => {}
                None => self.remove_page(index, tracker),
                // Without the memory for a copy, it stays as it is.
                Some(last) if 2 * last + 2 < page.slabs.len() => {
                    _ = page.resize(self.program.pool(page.pool), last + 1, tracker);
                }
                Some(_) => {}
            }
        }
        match self.chain_lanes() {
            0 => tracker.release(&mut self.agenda.unmeasured),
            lanes => tracker.shrink(&mut self.agenda.unmeasured, lanes),
        }
        self.catalog.clear();
        self.catalog.extend(self.pages.iter().map(|page| SlabKind::of_page(page)).zip(0..));
        self.catalog.sort_unstable();
    }

    fn remove_page(&mut self, index: usize, tracker: &mut MemoryTracker) {
        self.pages.swap_remove(index).release(tracker);
        let (moved, before) = (self.pages.get(index), self.pages.len());
        for slab in moved.iter().flat_map(|page| &page.slabs).filter(|slab| slab.capacity > 0) {
            let slabs = self.rows[slab.owner as usize].slabs.iter_mut();
            slabs.filter(|at| at.page as usize == before).for_each(|at| at.page = index as u32);
        }
    }

    /// Frees all that is neither used nor reserved.
    pub fn trim(&mut self, tracker: &mut MemoryTracker) {
        self.trim_pages(tracker);
        let rows = self.taken.end().max(self.reserved);
        self.rows.drain(rows..).for_each(|mut instance| ListSizes::release(&mut instance, tracker));
        let meshes = self.rows.iter_mut().map(|instance| &mut instance.deformed);
        meshes.filter(|deformed| deformed.is_empty()).for_each(|deformed| deformed.release(tracker));
        if rows == 0 {
            tracker.release(&mut self.rows);
            tracker.release(&mut self.pages);
            tracker.release(&mut self.catalog);
            tracker.release(&mut self.agenda.waiting);
            tracker.release(&mut self.agenda.notices);
        }
    }
}

/// The indices of the pages of a kind, from a table's `catalog`.
fn pages_of(catalog: &[(SlabKind, usize)], kind: SlabKind) -> impl DoubleEndedIterator<Item = usize> {
    let from = &catalog[catalog.partition_point(|&(known, _)| known < kind)..];
    from[..from.partition_point(|&(known, _)| known == kind)].iter().map(|&(_, index)| index)
}
