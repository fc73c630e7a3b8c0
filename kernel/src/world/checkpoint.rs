//! Copies of a world in memory, for rollback.

use alloc::vec::Vec;
use core::fmt;

use super::World;
use super::parking::set_place;
use super::registry::{Count, Demand};
use crate::base::{Simd, Ticks, WorldError, pass, prefetch, with_simd};
use crate::compile::Program;
use crate::scenery::Scenery;
use crate::sim::{Budget, Instance, InstanceTable, Page, Place, RowSet, Slab, SlabKind, Slot};
use crate::storage::{LANES, Vector, copy_list};

/// A world's whole state at one moment: instances, particles, environment, scenery and budget.
///
/// It is a raw copy that holds on to its programs, and so is good for this process only. Keep a ring of
/// them and write into them in turn: they reuse their memory. The default is that of an empty world.
#[derive(Default)]
pub struct Checkpoint {
    /// Their places are in `tables`.
    pub(super) slots: Vec<Slot>,
    pub(super) tables: Vec<TableCopy>,
    pub(super) free_slots: Vec<u32>,
    pub(super) parked: Vec<super::parking::ParkedRun>,
    /// The sum of its instances' extra room for events.
    pub(super) extra_events: usize,
    /// The slabs of each instance in turn. They name no pages, so a restore can put them anywhere.
    pub(super) slabs: Vec<Slab>,
    /// For each slab, each column's vectors that hold live particles. There may be more at the end.
    pub(super) vectors: Vec<Vector>,
    /// The programs that are playing, each with its number of instances.
    pub(super) programs: Vec<(Program, usize)>,
    pub(super) scenery: Scenery,
    /// Room for the blasts that blow and for all that the instances can set off.
    pub(super) blast_room: usize,
    pub(super) budget: Budget,
    pub(super) time: Ticks,
    pub(super) next_seed: u64,
}

/// The instances of one table. A restore puts them in the same rows of the table with the same program and number.
#[derive(Default)]
pub(super) struct TableCopy {
    /// `None` if no row is taken.
    pub program: Option<Program>,
    pub number: u32,
    pub taken: RowSet,
    /// The rows whose lists may be longer than those of a new instance.
    pub grown: RowSet,
    pub rows: Vec<RowCopy>,
    /// The number of slabs of each kind, sorted. A kind may come several times.
    pub kinds: Vec<(SlabKind, usize)>,
}

#[derive(Default)]
pub(super) struct RowCopy {
    /// It has no list of slabs.
    pub instance: Instance,
    /// Where its own start in the checkpoint's slabs, and in its vectors.
    pub first: (usize, usize),
}

impl RowCopy {
    pub fn slab_count(&self) -> usize {
        self.instance.pools.last().map_or(0, |pool| pool.slabs.end as usize)
    }
}

impl Checkpoint {
    /// The checkpoint of an empty world.
    pub fn new() -> Self {
        Self::default()
    }

    /// The tables that have instances, each with its program.
    pub(super) fn tables(&self) -> impl Iterator<Item = (&Program, &TableCopy)> {
        self.tables.iter().filter_map(|table| Some((table.program.as_ref()?, table)))
    }

    /// Copies the table with this `index`. Its particles go after so many `written` vectors.
    #[inline(always)]
    fn copy_table(&mut self, index: usize, table: &InstanceTable, written: &mut usize) {
        let copy = &mut self.tables[index];
        let program = Some(&table.program).filter(|_| !table.taken.is_empty());
        // Counting references takes atomic operations.
        if copy.program.as_ref() != program {
            copy.program = program.cloned();
        }
        // A row that is no longer taken must not hold on to a runner.
        for row in copy.taken.rows().filter(|&row| !table.taken.contains(row)) {
            copy.rows[row].instance.pools.clear();
        }
        (copy.number, copy.taken, copy.grown) = (table.number, table.taken, RowSet::default());
        copy.rows.resize_with(copy.rows.len().max(table.taken.end()), RowCopy::default);
        copy.kinds.clear();
        copy.kinds.extend(table.taken_slabs());
        for row in table.taken.rows() {
            prefetch_later(&table.rows, row, |instance| instance);
            prefetch_later(&copy.rows, row, |copy| &copy.instance);
            let (instance, ours) = (&table.rows[row], &mut copy.rows[row]);
            ours.instance.copy_from(instance);
            ours.first = (self.slabs.len(), *written);
            if instance.slabs.len() > table.program.compiled().room.slabs
                || !instance.host_ranges.reach.is_empty()
                || !instance.deformed.is_empty()
            {
                copy.grown.insert(row);
            }
            for at in &instance.slabs {
                let (page, slab) = (&*table.pages[at.page as usize], usize::from(at.slab));
                self.slabs.push(page.slabs[slab]);
                let (columns, len) = shape(&table.program, page, slab);
                prefetch_next(page, slab, columns);
                if self.vectors.len() < *written + columns * len {
                    self.vectors.resize(*written + columns * len, Vector::ZERO);
                }
                let from = &page.vectors[slab * page.slab_vectors..];
                copy_columns((&mut self.vectors[*written..], len), (from, page.stride), columns, len);
                *written += columns * len;
            }
        }
    }

    fn slabs_of(&self, copy: &RowCopy) -> &[Slab] {
        &self.slabs[copy.first.0..][..copy.slab_count()]
    }

    #[inline(always)]
    fn restore_rows(&self, copy: &TableCopy, table: &mut InstanceTable) {
        for row in copy.taken.rows() {
            prefetch_later(&table.rows, row, |instance| instance);
            prefetch_later(&copy.rows, row, |copy| &copy.instance);
            self.restore_row(&copy.rows[row], table, row);
        }
    }

    /// Copies an instance into a row that has its slabs.
    #[inline(always)]
    fn restore_row(&self, copy: &RowCopy, table: &mut InstanceTable, row: usize) {
        table.rows[row].copy_from(&copy.instance);
        table.has_outsized |= copy.instance.offloaded_pools > 0;
        let mut vectors = &self.vectors[copy.first.1..];
        for (at, &state) in table.rows[row].slabs.iter().zip(self.slabs_of(copy)) {
            let (page, slab) = (&mut *table.pages[at.page as usize], usize::from(at.slab));
            page.slabs[slab] = Slab { owner: row as u32, ..state };
            table.load += usize::from(state.live);
            let (columns, len) = shape(&table.program, page, slab);
            prefetch_next(page, slab, columns);
            if len > 0 {
                page.touch();
            }
            let into = &mut page.vectors[slab * page.slab_vectors..];
            copy_columns((into, page.stride), (vectors, len), columns, len);
            vectors = &vectors[columns * len..];
        }
    }

    /// Whether the slabs of a table's row will do for those of `copy`.
    fn fits(&self, copy: &RowCopy, table: &InstanceTable, row: usize) -> bool {
        let (instance, mut pools) =
            (&table.rows[row], table.rows[row].pools.iter().zip(&copy.instance.pools));
        let mut slabs = instance.slabs.iter().zip(self.slabs_of(copy));
        pools.all(|(ours, theirs)| ours.slabs == theirs.slabs)
            && slabs.all(|(at, slab)| at.get(&table.pages).capacity == slab.capacity)
    }
}

impl fmt::Debug for Checkpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let live: u64 = self.slabs.iter().map(|slab| u64::from(slab.live)).sum();
        f.debug_struct("Checkpoint").field("live", &live).finish_non_exhaustive()
    }
}

impl World {
    /// Replaces the contents of `checkpoint` with the world's present state.
    pub fn checkpoint(&self, checkpoint: &mut Checkpoint) {
        let last = self.store.tables.iter().rposition(|table| !table.taken.is_empty());
        let (state, tables) = (&self.state, &self.store.tables[..last.map_or(0, |last| last + 1)]);
        checkpoint.slots.clone_from(&self.slots);
        checkpoint.tables.resize_with(tables.len(), TableCopy::default);
        checkpoint.slabs.clear();
        with_simd!(state.backend, simd => pass!(simd, || {
            let mut written = 0;
            for (index, table) in tables.iter().enumerate() {
                checkpoint.copy_table(index, table, &mut written);
            }
        }));
        let playing = self.registry.entries.iter().filter(|entry| entry.count.live > 0);
        checkpoint.programs.clear();
        checkpoint.programs.extend(playing.map(|entry| (entry.program.clone(), entry.count.live)));
        checkpoint.free_slots.clone_from(&self.free_slots);
        checkpoint.parked.clone_from(&self.parked);
        checkpoint.extra_events = self.registry.extra_events;
        checkpoint.scenery.copy_from(&state.scenery);
        checkpoint.blast_room = state.scenery.blasts.capacity();
        (checkpoint.budget, checkpoint.time, checkpoint.next_seed) =
            (state.budget, state.time, self.seeds.get_seed());
    }

    /// Puts the world back as it was at `checkpoint`, ready to be drawn, with no events. From there the
    /// same calls give the same bits, and the same handles.
    ///
    /// The handles of that time hold again. Forget those that came later, as they will be given out again.
    /// It allocates nothing, unless the world is another one, or has since been trimmed or had its programs
    /// swapped, unloaded or reserved.
    ///
    /// # Errors
    /// If it then needs memory that is not there. The world is left as it was.
    pub fn restore(&mut self, checkpoint: &Checkpoint) -> Result<(), WorldError> {
        self.prepare_restore(checkpoint).or_else(|_| {
            self.trim();
            self.prepare_restore(checkpoint).inspect_err(|_| self.trim())
        })?;
        copy_list(&mut self.slots, &checkpoint.slots);
        self.store.tables.iter_mut().for_each(|table| table.agenda.due = RowSet::default());
        for (program, copy) in checkpoint.tables() {
            let Some(table) = self.store.find(program, copy.number) else { continue };
            self.restore_table(checkpoint, copy, table)?;
        }
        for table in 0..self.store.tables.len() {
            let InstanceTable { taken, agenda, .. } = &*self.store.tables[table];
            let gone = taken.filter(|row| !agenda.due.contains(row));
            gone.rows().for_each(|row| self.store.vacate(Place { table: table as u32, row: row as u32 }));
        }
        let state = &mut self.state;
        for entry in 0..self.registry.entries.len() {
            self.registry.set(entry, Count { live: 0, ..self.registry.entries[entry].count });
        }
        checkpoint.programs.iter().for_each(|(program, live)| self.registry.set_live(program, |_| *live));
        copy_list(&mut self.free_slots, &checkpoint.free_slots);
        copy_list(&mut self.parked, &checkpoint.parked);
        self.registry.change_extra_events(self.registry.extra_events, checkpoint.extra_events);
        state.scenery.copy_from(&checkpoint.scenery);
        state.events.clear();
        (state.budget, state.time, state.has_spent) = (checkpoint.budget, checkpoint.time, true);
        self.seeds = fastrand::Rng::with_seed(checkpoint.next_seed);
        Ok(())
    }

    /// Makes the table with this `index` a `copy` in `checkpoint`, with all its rows due.
    fn restore_table(
        &mut self,
        checkpoint: &Checkpoint,
        copy: &TableCopy,
        index: u32,
    ) -> Result<(), WorldError> {
        let (store, place) = (&mut self.store, |row: usize| Place { table: index, row: row as u32 });
        // Nearly all instances can keep their slabs. The others leave before any moves in.
        let table = store.table(place(0));
        let leaving = table
            .taken
            .filter(|row| !(copy.taken.contains(row) && checkpoint.fits(&copy.rows[row], table, row)));
        leaving.rows().for_each(|row| store.vacate(place(row)));
        let kept = core::mem::replace(&mut store.table_mut(place(0)).taken, copy.taken);
        for row in copy.taken.rows().filter(|&row| !kept.contains(row)) {
            let (pools, slabs) = (&copy.rows[row].instance.pools, checkpoint.slabs_of(&copy.rows[row]));
            for (pool, number) in
                pools.iter().enumerate().flat_map(|(pool, it)| it.slabs.clone().map(move |at| (pool, at)))
            {
                let at = store.take_slab(
                    place(row),
                    pool,
                    slabs[number as usize].capacity.into(),
                    &mut self.tracker,
                )?;
                store.row(place(row)).instance.slabs.push(at);
            }
        }
        let table = store.table_mut(place(0));
        (table.agenda.due, table.has_spent, table.load) = (copy.taken, true, 0);
        with_simd!(self.state.backend, simd => pass!(simd, || checkpoint.restore_rows(copy, table)));
        copy.taken.rows().for_each(|row| set_place(&mut self.slots, table.rows[row].handle(), place(row)));
        Ok(())
    }

    /// Takes all the memory that a restore needs, and changes nothing that can be seen.
    fn prepare_restore(&mut self, checkpoint: &Checkpoint) -> Result<(), WorldError> {
        let idle = |count: Count| Count { live: 0, ..count };
        let entries = self.registry.entries.iter();
        let mut demand = entries.fold(self.registry.demand, |demand, entry| {
            demand.changed(&entry.program, entry.count, idle(entry.count))
        });
        for (program, live) in &checkpoint.programs {
            let entry = self.register(program)?;
            let count = idle(self.registry.entries[entry].count);
            demand = demand.changed(program, count, Count { live: *live, ..count });
        }
        demand.events = (demand.events - self.registry.extra_events).saturating_add(checkpoint.extra_events);
        self.tracker.reserve(&mut self.parked, checkpoint.parked.len())?;
        let (ours, theirs) = (&mut self.state.scenery, &checkpoint.scenery);
        self.tracker.reserve_exact(&mut ours.blasts, checkpoint.blast_room)?;
        self.tracker.reserve(&mut ours.height_fields, theirs.height_fields.len())?;
        self.tracker.reserve(&mut ours.solids, theirs.solids.len())?;
        self.provide(Demand { blasts: 0, ..demand }, checkpoint.slots.len())?;
        let (store, tracker) = (&mut self.store, &mut self.tracker);
        for (program, copy) in checkpoint.tables() {
            let index = store.provide_table((program, copy.number), copy.taken.end(), tracker)?;
            store.note_open(index);
            for same in copy.kinds.chunk_by(|one, other| one.0 == other.0) {
                store.provide_slabs(
                    index,
                    (same[0].0, same.iter().map(|&(_, slabs)| slabs).sum()),
                    tracker,
                )?;
            }
            let rows = &mut store.tables[index as usize].rows;
            for row in copy.grown.rows() {
                let (ours, theirs) = (&mut rows[row], &copy.rows[row]);
                tracker.reserve_exact(&mut ours.slabs, theirs.slab_count())?;
                ours.deformed.reserve_for(&theirs.instance.deformed, tracker)?;
                let (ours, theirs) = (&mut ours.host_ranges, &theirs.instance.host_ranges);
                tracker.reserve_exact(&mut ours.reach, theirs.reach.len())?;
                tracker.reserve_exact(&mut ours.needs, theirs.needs.len())?;
            }
        }
        self.state.plan.reserve(store, tracker)
    }
}

/// The columns that outlast a sub-step, and the vectors of each that hold a slab's particles.
#[inline]
fn shape(program: &Program, page: &Page, slab: usize) -> (usize, usize) {
    (program.pool(page.pool).code.layout.trail.end, usize::from(page.slabs[slab].live).div_ceil(LANES))
}

/// Starts to fetch the slab after this one, which is mostly the next row's, unless the CPU can follow by itself.
#[inline(always)]
fn prefetch_next(page: &Page, slab: usize, columns: usize) {
    let len = page.slabs.get(slab + 1).map_or(0, |next| usize::from(next.live).div_ceil(LANES));
    if len < page.slab_vectors {
        let first = page.vectors.as_ptr().wrapping_add((slab + 1) * page.slab_vectors);
        (0..columns).for_each(|column| prefetch::lines(first.wrapping_add(column * page.stride), len.min(8)));
    }
}

/// Starts to fetch the instance some rows on, and the lists of the next.
#[inline(always)]
fn prefetch_later<T>(rows: &[T], row: usize, instance: impl Fn(&T) -> &Instance) {
    prefetch::lines(rows.as_ptr().wrapping_add(row + 3), size_of::<T>() / 64);
    if let Some(Instance { pools, progress, rig, .. }) = rows.get(row + 1).map(instance) {
        prefetch::whole(&pools[..]);
        prefetch::far(progress.as_ptr());
        prefetch::whole(&rig.nodes.joints[..]);
    }
}

/// `into` and `from` each come with the number of vectors from one column to the next.
#[inline(always)]
fn copy_columns(
    (into, into_stride): (&mut [Vector], usize),
    (from, from_stride): (&[Vector], usize),
    columns: usize,
    len: usize,
) {
    for column in 0..columns {
        let (into, from) = (&mut into[column * into_stride..][..len], &from[column * from_stride..][..len]);
        // For a small slab, calls to `memcpy` would be most of the cost.
        match (into, from) {
            ([], []) => return,
            ([a], [w]) => *a = *w,
            ([a, b], [w, x]) => [*a, *b] = [*w, *x],
            ([a, b, c], [w, x, y]) => [*a, *b, *c] = [*w, *x, *y],
            ([a, b, c, d], [w, x, y, z]) => [*a, *b, *c, *d] = [*w, *x, *y, *z],
            (into, from) => into.copy_from_slice(from),
        }
    }
}
