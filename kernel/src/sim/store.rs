//! All of a world's instances and particles, in tables.

use alloc::vec::Vec;
use core::ops::Range;

use super::{Instance, InstanceTable, Pages, SlabKind, SlabRef};
use crate::base::{Handle, WorldError};
use crate::compile::Program;
use crate::storage::{Claimable, MemoryTracker};

/// What a [`Handle`] names.
#[derive(Clone, Copy)]
pub(crate) struct Slot {
    /// Slots are sorted by its index, which is their position until some are parked. Its generation goes up when an
    /// instance is removed.
    pub handle: Handle,
    /// `None` while the slot is free.
    pub place: Option<Place>,
}

/// Where an instance is. No result depends on it.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub table: u32,
    pub row: u32,
}

/// One instance, with all that a change to it needs.
pub(crate) struct Row<'a> {
    pub program: &'a Program,
    pub instance: &'a mut Instance,
    pub pages: &'a mut Pages,
}

#[derive(Default)]
pub(crate) struct Store {
    pub tables: Vec<Claimable<InstanceTable>>,
    /// Each table's program and number, sorted, with its index.
    catalog: Vec<((usize, u32), u32)>,
    /// The keys in `catalog` of the tables that have spare rows, and of some that no longer do.
    open: Vec<(usize, u32)>,
    /// The number of pages in all tables.
    pages: usize,
    /// The bytes of the slabs that are taken. Unlike those of the pages, they do not depend on history.
    taken_bytes: u64,
}

impl Store {
    pub fn taken_bytes(&self) -> u64 {
        self.taken_bytes
    }

    pub fn page_count(&self) -> usize {
        self.pages
    }

    pub fn live(&self) -> u64 {
        let slabs = self.tables.iter().flat_map(|table| &table.pages).flat_map(|page| &page.slabs);
        slabs.map(|slab| u64::from(slab.live)).sum()
    }

    #[inline]
    pub fn table(&self, place: Place) -> &InstanceTable {
        &self.tables[place.table as usize]
    }

    #[inline]
    pub fn table_mut(&mut self, place: Place) -> &mut InstanceTable {
        &mut self.tables[place.table as usize]
    }

    #[inline]
    pub fn get(&self, place: Place) -> (&Program, &Instance, &Pages) {
        self.table(place).get(place.row as usize)
    }

    #[inline]
    pub fn row(&mut self, place: Place) -> Row<'_> {
        let table = self.table_mut(place);
        Row {
            program: &table.program,
            instance: &mut table.rows[place.row as usize],
            pages: &mut table.pages,
        }
    }

    /// The part of the catalog that has a program's tables.
    fn catalog_of(&self, program: &Program) -> Range<usize> {
        let before = |id: usize| self.catalog.partition_point(|&((known, _), _)| known < id);
        before(program.id())..before(program.id() + 1)
    }

    /// The number of tables that hold on to a program.
    pub fn holders(&self, program: &Program) -> usize {
        self.catalog_of(program).len()
    }

    /// Where the table of `program` with this `number` is in the catalog, or else where it would be.
    fn search(&self, program: &Program, number: u32) -> Result<usize, usize> {
        self.catalog.binary_search_by_key(&(program.id(), number), |&(key, _)| key)
    }

    /// The index of the table of `program` with this `number`.
    pub fn find(&self, program: &Program, number: u32) -> Option<u32> {
        self.search(program, number).ok().map(|entry| self.catalog[entry].1)
    }

    /// Gives the table of `program` with this `number` at least so many `rows`, and returns its index.
    pub fn provide_table(
        &mut self,
        (program, number): (&Program, u32),
        rows: usize,
        tracker: &mut MemoryTracker,
    ) -> Result<u32, WorldError> {
        let entry = self.search(program, number).or_else(|entry| {
            let index = self.tables.len();
            tracker.reserve(&mut self.catalog, index + 1)?;
            tracker.reserve(&mut self.open, index + 1)?;
            tracker.reserve(&mut self.tables, index + 1)?;
            self.tables.push(Claimable::new(InstanceTable::new(program.clone(), number)));
            self.catalog.insert(entry, ((program.id(), number), index as u32));
            Ok(entry)
        });
        let index = self.catalog[entry?].1;
        self.tables[index as usize].provide_rows(rows, tracker).map(|()| index)
    }

    /// Gives the table with this `index` at least this many `slabs` of a kind, taken or free.
    pub fn provide_slabs(
        &mut self,
        index: u32,
        (kind, slabs): (SlabKind, usize),
        tracker: &mut MemoryTracker,
    ) -> Result<(), WorldError> {
        self.change(index as usize, |table| table.provide_slabs(kind, slabs, tracker))
    }

    /// Changes a table, and keeps count of its pages.
    fn change<T>(&mut self, index: usize, change: impl FnOnce(&mut InstanceTable) -> T) -> T {
        let table = &mut *self.tables[index];
        let (before, outcome) = (table.pages.len(), change(table));
        self.pages = self.pages - before + table.pages.len();
        outcome
    }

    /// Takes the memory for so many `instances` of `program`, in the tables with the lowest numbers.
    pub fn provide(
        &mut self,
        program: &Program,
        instances: usize,
        tracker: &mut MemoryTracker,
    ) -> Result<(), WorldError> {
        let most = InstanceTable::most_rows(program);
        for (first, number) in (0..instances).step_by(most).zip(0..) {
            let rows = most.min(instances - first);
            let index = self.provide_table((program, number), rows, tracker)?;
            self.note_open(index);
            for (kind, each) in SlabKind::of_instance(program) {
                self.provide_slabs(index, (kind, each * rows), tracker)?;
            }
        }
        Ok(())
    }

    /// Marks what has been [provided](Store::provide) for so many `instances` to outlast a trim.
    pub fn set_reserved(&mut self, program: &Program, instances: usize) {
        let most = InstanceTable::most_rows(program);
        for &((_, number), index) in &self.catalog[self.catalog_of(program)] {
            let rows = instances.saturating_sub(number as usize * most).min(most);
            self.tables[index as usize].set_reserved(rows);
        }
    }

    /// A program's tables, in the order of their numbers.
    pub fn tables_of(&self, program: &Program) -> impl DoubleEndedIterator<Item = &InstanceTable> {
        self.catalog[self.catalog_of(program)].iter().map(|&(_, index)| &*self.tables[index as usize])
    }

    /// Notes that the table with this `index` may have spare rows.
    pub fn note_open(&mut self, index: u32) {
        let table = &self.tables[index as usize];
        let key = (table.program.id(), table.number);
        if let Err(at) = self.open.binary_search(&key) {
            self.open.insert(at, key);
        }
    }

    /// The number of a program's first table that has a spare row, and that row. Reserved ones are the first.
    fn spare_row(&mut self, program: &Program) -> Option<(u32, usize)> {
        let at = self.open.partition_point(|&(id, _)| id < program.id());
        while let Some(&(_, number)) = self.open.get(at).filter(|&&(id, _)| id == program.id()) {
            let table = &self.tables[self.find(program, number)? as usize];
            if table.taken.first_gap() < table.rows.len() {
                return Some((number, table.taken.first_gap()));
            }
            self.open.remove(at);
        }
        None
    }

    /// Takes a row for an instance of `program`: a spare one, or else a new one.
    pub fn take_row(&mut self, program: &Program, tracker: &mut MemoryTracker) -> Result<Place, WorldError> {
        let (number, row) = self.spare_row(program).unwrap_or_else(|| {
            match self.tables_of(program).rfind(|it| !it.is_full()) {
                Some(table) => (table.number, table.taken.first_gap()),
                None => (
                    self.tables_of(program)
                        .zip(0..)
                        .take_while(|(table, number)| table.number == *number)
                        .count() as u32,
                    0,
                ),
            }
        });
        let table = self.provide_table((program, number), row + 1, tracker)?;
        self.tables[table as usize].taken.insert(row);
        Ok(Place { table, row: row as u32 })
    }

    /// Takes a slab for up to one page's worth of an instance's particles, from a new page if need be.
    pub fn take_slab(
        &mut self,
        place: Place,
        pool: usize,
        capacity: usize,
        tracker: &mut MemoryTracker,
    ) -> Result<SlabRef, WorldError> {
        let (index, owner) = (place.table as usize, (place.row as usize, pool));
        let slab =
            self.change(index, |table| table.take_slab(owner, capacity, true, tracker)).or_else(|_| {
                // When memory is short, unused pages go and the new one holds only what is needed.
                (0..self.tables.len())
                    .for_each(|index| self.change(index, |table| table.trim_pages(tracker)));
                self.change(index, |table| table.take_slab(owner, capacity, false, tracker))
            })?;
        self.taken_bytes += SlabKind::new(pool, capacity).slab_bytes(&self.tables[index].program);
        Ok(slab)
    }

    /// Frees a slab of the table that has `place`.
    pub fn give_back(&mut self, place: Place, at: SlabRef) {
        let table = &mut *self.tables[place.table as usize];
        let page = &mut *table.pages[at.page as usize];
        page.give_back(at.slab.into());
        self.taken_bytes -= SlabKind::of_page(page).slab_bytes(&table.program);
    }

    /// Frees an instance's row and its slabs.
    pub fn vacate(&mut self, place: Place) {
        while let Some(slab) = self.row(place).instance.slabs.pop() {
            self.give_back(place, slab);
        }
        self.table_mut(place).vacate(place.row as usize);
        self.note_open(place.table);
    }

    /// Frees all that is neither used nor reserved in the tables of `program`, or with `None` in all of them.
    /// [`Store::compact`] has to follow.
    pub fn trim(&mut self, program: Option<&Program>, tracker: &mut MemoryTracker) {
        for entry in program.map_or(0..self.catalog.len(), |program| self.catalog_of(program)) {
            self.change(self.catalog[entry].1 as usize, |table| table.trim(tracker));
        }
    }

    /// Drops the tables that have no memory, and with them their hold on a program. `moved` is called for
    /// each instance whose table gets another index.
    pub fn compact(&mut self, mut moved: impl FnMut(Handle, Place)) {
        for index in (0..self.tables.len()).rev() {
            if self.tables[index].rows.capacity() > 0 {
                continue;
            }
            self.tables.swap_remove(index);
            let Some(table) = self.tables.get(index) else { continue };
            for row in table.taken.rows() {
                moved(table.rows[row].handle(), Place { table: index as u32, row: row as u32 });
            }
        }
        self.catalog.clear();
        self.catalog.extend(self.tables.iter().map(|table| (table.program.id(), table.number)).zip(0..));
        self.catalog.sort_unstable();
        self.open.clear();
        self.open.extend(self.catalog.iter().map(|&(key, _)| key));
    }

    /// Frees the spare room in the store's own lists.
    pub fn shrink(&mut self, tracker: &mut MemoryTracker) {
        tracker.shrink(&mut self.tables, 0);
        tracker.shrink(&mut self.catalog, 0);
        tracker.shrink(&mut self.open, self.tables.len());
    }
}
