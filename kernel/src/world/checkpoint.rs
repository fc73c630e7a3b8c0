//! Copies of a world in memory, for rollback.

use alloc::vec::Vec;
use core::fmt;

use super::World;
use super::registry::Count;
use crate::base::{Simd, Ticks, WorldError, pass, prefetch, with_simd};
use crate::compile::{ListSizes, Program};
use crate::scenery::Scenery;
use crate::sim::{Budget, Page, Slab, SlabKind, SlabRef, Slot};
use crate::storage::{LANES, Vector, copy_list};

/// A world's whole state at one moment: instances, particles, environment, scenery and budget.
///
/// It is a raw copy that holds on to its programs, and so is good for this process only. Keep a ring of
/// them and write into them in turn: they reuse their memory. The default is that of an empty world.
#[derive(Default)]
pub struct Checkpoint {
    pub(super) slots: Vec<Slot>,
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
    /// Programs, pools and size classes, each with a number of slabs. One may come several times.
    pub(super) kinds: Vec<(Program, usize, usize, usize)>,
    pub(super) scenery: Scenery,
    /// Room for the blasts that blow and for all that the instances can set off.
    pub(super) blast_room: usize,
    pub(super) budget: Budget,
    pub(super) time: Ticks,
    pub(super) next_seed: u64,
}

impl Checkpoint {
    /// The checkpoint of an empty world.
    pub fn new() -> Self {
        Self::default()
    }

    #[inline(always)]
    fn copy_particles(&mut self, slots: &[Slot], pages: &[Page]) {
        let (mut places, mut written) = (Places::of(slots), 0);
        while let Some((page, slab)) = places.next(pages) {
            let (page, (columns, len)) = (&pages[page], shape(&pages[page], slab));
            if self.vectors.len() < written + columns * len {
                self.vectors.resize(written + columns * len, Vector::ZERO);
            }
            copy_columns(
                &mut self.vectors[written..],
                len,
                &page.vectors[slab * page.slab_vectors..],
                page.stride,
                columns,
                len,
            );
            written += columns * len;
        }
    }

    /// `slots` have their slabs, with the right counts.
    #[inline(always)]
    fn restore_particles(&self, slots: &[Slot], pages: &mut [Page]) {
        let (mut places, mut vectors) = (Places::of(slots), &self.vectors[..]);
        while let Some((page, slab)) = places.next(pages) {
            let page = &mut pages[page];
            let (columns, len) = shape(page, slab);
            if len > 0 {
                page.touch();
            }
            copy_columns(
                &mut page.vectors[slab * page.slab_vectors..],
                page.stride,
                vectors,
                len,
                columns,
                len,
            );
            vectors = &vectors[columns * len..];
        }
    }

    pub(super) fn sort_kinds(&mut self) {
        self.kinds
            .sort_unstable_by_key(|&(ref program, pool, class, _)| SlabKind { program, pool, class }.key());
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
        let (state, pages) = (&self.state, &self.store.pages);
        checkpoint.slots.resize_with(state.used, Slot::default);
        checkpoint.slabs.clear();
        for (index, slot) in state.slots[..state.used].iter().enumerate() {
            Slot::prefetch_after(&state.slots, index, true);
            Slot::prefetch_after(&checkpoint.slots, index, true);
            checkpoint.slots[index].copy_from(slot);
            checkpoint.slabs.extend(slot.instance.slabs.iter().map(|at| *at.get(pages)));
        }
        with_simd!(state.backend, simd => pass!(simd, || checkpoint.copy_particles(&state.slots[..state.used], pages)));
        let playing = self.registry.entries.iter().filter(|entry| entry.count.live > 0);
        checkpoint.programs.clear();
        checkpoint.programs.extend(playing.map(|entry| (entry.program.clone(), entry.count.live)));
        let used = pages.iter().filter(|page| page.free_slabs < page.slabs.len());
        checkpoint.kinds.clear();
        checkpoint.kinds.extend(used.map(|page| {
            (page.program.clone(), page.pool, page.slab_vectors, page.slabs.len() - page.free_slabs)
        }));
        checkpoint.sort_kinds();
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
        let (state, store) = (&mut self.state, &mut self.store);

        // Nearly all instances can stay where they are. The others leave before any moves in.
        let mut slabs = &checkpoint.slabs[..];
        for index in 0..state.used {
            Slot::prefetch_after(&state.slots, index, false);
            Slot::prefetch_after(&checkpoint.slots, index, false);
            let (slot, copy) = (&mut state.slots[index], checkpoint.slots.get(index));
            let wanted = slabs.split_off(..copy.map_or(0, Slot::slab_count)).unwrap_or_default();
            if !copy.is_some_and(|copy| slot.fits(copy, wanted, &store.pages)) {
                slot.instance.vacate(store);
                (slot.generation, slot.program) = (0, None);
            }
        }
        let mut slabs = checkpoint.slabs.iter();
        for (index, copy) in checkpoint.slots.iter().enumerate() {
            Slot::prefetch_after(&state.slots, index, true);
            Slot::prefetch_after(&checkpoint.slots, index, true);
            let (slot, owner) = (&mut state.slots[index], index as u32);
            slot.copy_from(copy);
            let Some(program) = &copy.program else { continue };
            let pools = copy.instance.pools.iter().enumerate();
            for (pool, number) in pools.flat_map(|(pool, it)| it.slabs.clone().map(move |at| (pool, at))) {
                let Some(&slab) = slabs.next() else { break };
                if number as usize == slot.instance.slabs.len() {
                    let at =
                        store.take_slab(program, pool, owner, slab.capacity.into(), &mut self.tracker)?;
                    slot.instance.slabs.push(at);
                }
                *slot.instance.slabs[number as usize].get_mut(&mut store.pages) = Slab { owner, ..slab };
            }
        }
        let slots = &state.slots[..checkpoint.slots.len()];
        with_simd!(state.backend, simd => pass!(simd, || checkpoint.restore_particles(slots, &mut store.pages)));
        for entry in 0..self.registry.entries.len() {
            self.registry.set(entry, Count { live: 0, ..self.registry.entries[entry].count });
        }
        checkpoint.programs.iter().for_each(|(program, live)| self.registry.set_live(program, |_| *live));
        copy_list(&mut self.free_slots, &checkpoint.free_slots);
        copy_list(&mut self.parked, &checkpoint.parked);
        self.registry.change_extra_events(self.registry.extra_events, checkpoint.extra_events);
        state.scenery.copy_from(&checkpoint.scenery);
        state.events.clear();
        (state.used, state.budget, state.time, state.has_spent) =
            (checkpoint.slots.len(), checkpoint.budget, checkpoint.time, true);
        self.seeds = fastrand::Rng::with_seed(checkpoint.next_seed);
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
        self.provide(super::registry::Demand { blasts: 0, ..demand }, checkpoint.slots.len())?;
        for (slot, copy) in self.state.slots.iter_mut().zip(&checkpoint.slots) {
            let Some(program) = &copy.program else { continue };
            if slot.program != copy.program || slot.instance.slabs.capacity() < copy.slab_count() {
                let mut room: ListSizes = program.compiled().room;
                room.slabs = copy.slab_count();
                room.reserve_in(&mut slot.instance, &mut self.tracker)?;
            }
            let (ours, theirs) = (&mut slot.instance.host_ranges, &copy.instance.host_ranges);
            self.tracker.reserve_exact(&mut ours.reach, theirs.reach.len())?;
            self.tracker.reserve_exact(&mut ours.needs, theirs.needs.len())?;
        }
        for same in checkpoint.kinds.chunk_by(|a, b| (&a.0, a.1, a.2) == (&b.0, b.1, b.2)) {
            let (ref program, pool, class, _) = same[0];
            self.provide_slabs(SlabKind { program, pool, class }, same.iter().map(|kind| kind.3).sum())?;
        }
        Ok(())
    }
}

impl Slot {
    /// Copies all of `other` but its list of slabs.
    #[inline]
    fn copy_from(&mut self, other: &Self) {
        // Counting references takes atomic operations, which would be much of the cost.
        if self.program != other.program {
            self.program.clone_from(&other.program);
        }
        (self.index, self.generation) = (other.index, other.generation);
        self.instance.copy_from(&other.instance);
    }

    pub(super) fn slab_count(&self) -> usize {
        self.instance.pools.last().map_or(0, |pool| pool.slabs.end as usize)
    }

    /// Whether its slabs will do for those of `copy`.
    fn fits(&self, copy: &Self, slabs: &[Slab], pages: &[Page]) -> bool {
        let mut pools = self.instance.pools.iter().zip(&copy.instance.pools);
        self.program == copy.program
            && pools.all(|(ours, theirs)| ours.slabs == theirs.slabs)
            && self.instance.slabs.iter().zip(slabs).all(|(at, slab)| at.get(pages).capacity == slab.capacity)
    }
}

/// The slabs of some instances in turn. They lie all over memory, so each is fetched a few turns ahead.
struct Places<I> {
    now: I,
    ahead: I,
    /// The page of the last slab that was fetched.
    page: u32,
}

impl Places<()> {
    fn of(slots: &[Slot]) -> Places<impl Iterator<Item = &SlabRef>> {
        let now = slots.iter().flat_map(|slot| &slot.instance.slabs);
        let mut ahead = now.clone();
        ahead.nth(2);
        Places { now, ahead, page: u32::MAX }
    }
}

impl<'a, I: Iterator<Item = &'a SlabRef>> Places<I> {
    /// The indices of the next slab's page, and of the slab in that.
    #[inline(always)]
    fn next(&mut self, pages: &[Page]) -> Option<(usize, usize)> {
        if let Some(at) = self.ahead.next() {
            let (page, slab) = (&pages[at.page as usize], usize::from(at.slab));
            let ((columns, len), first) =
                (shape(page, slab), page.vectors.as_ptr().wrapping_add(slab * page.slab_vectors));
            // The CPU follows the columns of one page by itself.
            for column in (0..columns).filter(|_| at.page != self.page) {
                prefetch::lines(first.wrapping_add(column * page.stride), len.min(8));
            }
            self.page = at.page;
        }
        self.now.next().map(|at| (at.page as usize, at.slab.into()))
    }
}

/// The columns that outlast a sub-step, and the vectors of each that hold a slab's particles.
#[inline]
fn shape(page: &Page, slab: usize) -> (usize, usize) {
    (page.program.pool(page.pool).code.layout.trail.end, usize::from(page.slabs[slab].live).div_ceil(LANES))
}

#[inline(always)]
fn copy_columns(
    into: &mut [Vector],
    into_stride: usize,
    from: &[Vector],
    from_stride: usize,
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
