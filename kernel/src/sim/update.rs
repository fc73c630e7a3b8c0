//! Steps the particles that are already in a page, crossing its memory once.
//!
//! Blocks go from the back of each slab to the front. The particle at a slab's tail has then always
//! been stepped and has survived, so it can fill a hole while the hole's block is still in L1.

use core::ops::Range;

use super::{Cause, Instance, Job, Observer, Page, SpawnCommand, death};
use crate::base::{IdSequence, Pass, Simd, pass};
use crate::compile::CompiledPool;
use crate::ops::{BlockState, Flights, apply_style, clamp_state};
use crate::storage::{Block, Column, Extent, LANES, LaneSet, PREFETCH_VECTORS, Table, Temp};

/// Past this many registers, masking all of a slab costs more than a mispredicted branch.
const SMALL_SLAB_REGISTERS: usize = 6;
/// Empty vectors between two slabs that it is cheaper to step than to end the block for.
const WIDEST_GAP: usize = 2;

struct Updater<'a, 'scratch, S> {
    simd: S,
    page: &'a mut Page,
    pool: &'a CompiledPool,
    job: Job<'a>,
    temps: &'a mut Table<'scratch>,
    /// The value that fills the whole step column, if one does.
    uniform_step: Option<f32>,
    /// The slab whose inputs fill the whole of their columns, if one's do.
    uniform_inputs: Option<usize>,
}

pub(crate) fn update_page<S: Simd>(
    simd: S,
    page: &mut Page,
    pool: &CompiledPool,
    job: Job<'_>,
    temps: &mut Table<'_>,
) {
    let (active, longest) = (page.active.clone(), temps.stride);
    let mut updater = Updater { simd, page, pool, job, temps, uniform_step: None, uniform_inputs: None };
    let mut pending = BlockRange::default();
    for slab in active.clone().rev() {
        let page = &mut *updater.page;
        if page.slabs[slab].step == 0.0 {
            updater.update(&core::mem::take(&mut pending));
            continue;
        }
        page.slabs[slab].extent = Extent::default();
        if pool.logs.any() {
            page.logs.clear(slab);
        }
        if page.slabs[slab].needs_clamping {
            for range in BlockRange::of_slab(page, slab, longest) {
                clamp_state(&Block::new(simd, &mut page.table(), range.vectors, updater.temps));
            }
        }
        if !pending.absorb(page, slab, longest) {
            for range in BlockRange::of_slab(page, slab, longest) {
                updater.update(&core::mem::replace(&mut pending, range));
            }
        }
    }
    updater.update(&pending);

    for (slab, state) in active.clone().zip(&mut page.slabs[active]) {
        state.step = 0.0;
        if let Some(emitter) = pool.replacer.filter(|_| state.vacancies > 0) {
            let (emitter, count) = (emitter as u16, core::mem::take(&mut state.vacancies));
            page.commands.push(SpawnCommand {
                cause: Cause::Vacancies,
                emitter,
                slab: slab as u16,
                count,
                later: u32::from(count) - 1,
                serial: 0,
                ids: IdSequence::default(),
            });
        }
    }
}

pub(crate) fn redraw_slab<S: Simd>(
    simd: S,
    page: &mut Page,
    slab: usize,
    pool: &CompiledPool,
    job: Job<'_>,
    temps: &mut Table<'_>,
) {
    (page.slabs[slab].extent, page.styled) = (Extent::default(), true);
    let ranges = BlockRange::of_slab(page, slab, temps.stride);
    let mut updater = Updater { simd, page, pool, job, temps, uniform_step: None, uniform_inputs: None };
    for range in ranges {
        pass!(simd, || {
            updater.fill_inputs(&range);
            updater.draw(&range, range.lead(updater.page));
        });
    }
}

impl<S: Simd> Updater<'_, '_, S> {
    fn update(&mut self, range: &BlockRange) {
        if range.vectors.is_empty() {
            return;
        }
        pass!(self.simd, move || {
            let is_even = self.fill_steps(range);
            self.fill_inputs(range);
            let mut live = LaneSet::default();
            range.slabs.clone().for_each(|slab| live.add(range.lanes_of(self.page, slab)));

            let stopwatch = self.job.context.stopwatch;
            stopwatch.lap(Pass::Inputs);
            if self.pool.is_observed {
                self.observe(range, false);
            }
            let lead = range.lead(self.page);
            let mut table = self.page.table();
            let block = Block::new(self.simd, &mut table, range.vectors.clone(), self.temps).leading(lead);
            let mut state = BlockState { live, is_even, ..BlockState::new(self.job.context) };
            state.run(&self.pool.code.step, &block);
            if self.pool.is_observed {
                self.observe(range, true);
            }
            self.record_trails(range);
            self.remove(range, state.dead);
            stopwatch.lap(Pass::Deaths);
            if self.page.draws {
                self.draw(range, lead);
            }
        });
    }

    #[inline(never)]
    fn observe(&mut self, range: &BlockRange, has_moved: bool) {
        for slab in range.slabs.clone().rev() {
            let (instance, lanes) = (self.job.owner(self.page, slab), range.lanes_of(self.page, slab));
            let (page, first) = (&mut *self.page, range.first_lane());
            let stored = &mut Table { vectors: &mut page.vectors, stride: page.stride };
            let mut observer = Observer { pool: self.pool, stored, scratch: self.temps, first };
            if has_moved {
                observer.log_carrier_moves(lanes.clone().rev(), slab, &mut page.logs);
                observer.log_hits(lanes.rev(), slab, &mut page.logs);
            } else {
                observer.run_custom(lanes.clone(), instance, Some(page.slabs[slab].step));
                observer.remember(lanes);
            }
        }
        self.job.context.stopwatch.lap(Pass::Custom);
    }

    /// Fills the step column, and returns whether all the slabs have the same step. They nearly always do,
    /// and then nothing is written after the first block.
    #[inline(always)]
    fn fill_steps(&mut self, range: &BlockRange) -> bool {
        let slabs = &self.page.slabs[range.slabs.clone()];
        let shared = slabs.iter().all(|slab| slab.step == slabs[0].step).then_some(slabs[0].step);
        let steps = self.temps.column_mut::<f32>(Temp::STEP);
        match shared {
            Some(_) if shared == self.uniform_step => return true,
            Some(step) => steps.fill(step),
            None => {
                for slab in range.slabs.clone() {
                    steps[range.lanes_of(self.page, slab)].fill(self.page.slabs[slab].step);
                }
            }
        }
        self.uniform_step = shared;
        // No stored column is read. Equal steps need one vector worked out, however long later blocks are.
        let (mut unused, vectors) =
            (Table { vectors: &mut [], stride: 0 }, if shared.is_some() { 1 } else { range.vectors.len() });
        if let Some(weights) = &self.pool.code.weights {
            weights.fill(&Block::new(self.simd, &mut unused, 0..vectors, self.temps), None);
        }
        for temp in Temp::WEIGHTS.into_iter().filter(|_| shared.is_some()) {
            let column = self.temps.column_mut::<f32>(temp);
            column.fill(column[0]);
        }
        shared.is_some()
    }

    #[inline(always)]
    fn fill_inputs(&mut self, range: &BlockRange) {
        let alone = (range.slabs.len() == 1).then_some(range.slabs.start);
        if self.pool.code.inputs.is_empty() || (alone.is_some() && alone == self.uniform_inputs) {
            return;
        }
        let reusable = alone.filter(|_| range.vectors.len() == self.temps.stride);
        self.uniform_inputs = reusable;
        pass!(self.simd, || {
            for slab in range.slabs.clone() {
                let lanes = range.lanes_of(self.page, slab);
                let instance = self.job.owner(self.page, slab);
                self.pool.code.inputs.fill(
                    self.temps,
                    lanes.start..lanes.end.next_multiple_of(LANES),
                    instance,
                    self.job.context.scenery,
                );
            }
        });
        if !self.pool.code.instance.is_empty() {
            let mut table = self.page.table();
            let block = Block::new(self.simd, &mut table, range.vectors.clone(), self.temps);
            BlockState::new(self.job.context).run(&self.pool.code.instance, &block);
        }
    }

    #[inline(always)]
    fn record_trails(&mut self, range: &BlockRange) {
        let Some(trail) = &self.pool.trail else { return };
        pass!(self.simd, || {
            for slab in range.slabs.clone() {
                let instance = self.job.owner(self.page, slab);
                let lanes = range.lanes_of(self.page, slab);
                let in_page = range.first_lane() + lanes.start..range.first_lane() + lanes.end;
                let flights = Flights { scratch: self.temps, first_lane: lanes.start };
                trail.record(instance.clock, Some(instance.step), flights, &mut self.page.table(), in_page);
            }
        });
        self.job.context.stopwatch.lap(Pass::Trails);
    }

    /// Fills each hole from its slab's tail. Going from the highest lane down makes the result the
    /// same wherever the blocks are cut.
    #[inline(always)]
    fn remove(&mut self, range: &BlockRange, dead: LaneSet) {
        let (pool, page, slots) = (self.pool, &mut *self.page, self.job.slots);
        let slab_lanes = page.slab_lanes();
        let mut slab = range.slabs.end - 1;
        let mut table = Table { vectors: &mut page.vectors, stride: page.stride };
        dead.for_each_descending(
            #[inline(always)]
            |lane| {
                let hole = range.first_lane() + lane;
                while hole < slab * slab_lanes {
                    slab -= 1;
                }
                let state = &mut page.slabs[slab];
                if pool.logs.deaths || pool.replacer.is_some() {
                    let record = death(&table, &pool.code.layout, hole, state.step);
                    if pool.logs.deaths {
                        page.logs.deaths.push(slab, record);
                    }
                    if let Some([id, time_left]) = pool.code.layout.vacancies
                        && slots[state.owner as usize].instance.replaces(page.pool)
                    {
                        let vacancy = slab * slab_lanes + usize::from(state.vacancies);
                        table.column_mut(id)[vacancy] = record.id;
                        table.column_mut(time_left)[vacancy] = record.time_left;
                        if let Some((number, vacant)) =
                            pool.code.layout.number().zip(pool.code.layout.vacant_number)
                        {
                            table.column_mut::<u32>(vacant)[vacancy] = table.column(number)[hole];
                        }
                        state.vacancies += 1;
                    }
                }
                state.live -= 1;
                let tail = slab * slab_lanes + usize::from(state.live);
                table.copy_lane(0..Column::ALWAYS, tail, hole);
                table.copy_lane(Column::ALWAYS..pool.code.layout.state_end, tail, hole);
                table.copy_lane(pool.code.layout.trail.clone(), tail, hole);
            },
        );
    }

    #[inline(always)]
    fn draw(&mut self, range: &BlockRange, lead: usize) {
        let (layout, page) = (&self.pool.code.layout, &mut *self.page);
        let slab_lanes = page.slab_lanes();
        let mut table = Table { vectors: &mut page.vectors, stride: page.stride };
        let block = &Block::new(self.simd, &mut table, range.vectors.clone(), self.temps).leading(lead);
        BlockState::new(self.job.context).run(&self.pool.code.look, block);

        if page.styled {
            for (slab, state) in range.slabs.clone().zip(&page.slabs[range.slabs.clone()]) {
                let instance = &self.job.slots[state.owner as usize].instance;
                if instance.styled {
                    let lanes = range.clip(slab * slab_lanes..slab * slab_lanes + usize::from(state.live));
                    restyle(block, self.pool, lanes, instance);
                }
            }
            self.job.context.stopwatch.lap(Pass::Look);
        }
        let slabs = range.slabs.clone().zip(&mut page.slabs[range.slabs.clone()]);
        let (positions, sizes) = (block.column3(Column::POSITION), block.column(layout.size));
        let is_small = slab_lanes <= SMALL_SLAB_REGISTERS * S::WIDTH && layout.is_plain();
        for (slab, state) in slabs {
            let lanes = range.clip(slab * slab_lanes..slab * slab_lanes + usize::from(state.live));
            if is_small {
                let registers = block.registers_of(&(lanes.start..lanes.start + slab_lanes));
                state.extent.include(Extent::of_small_slab(positions, sizes, registers, lanes, self.simd));
                continue;
            }
            state.extent.include(Extent::of_particles(block, layout, lanes.clone()));
            if !layout.trail.is_empty() {
                state.extent.include(Extent::of_trails(block, layout, lanes));
            }
        }
        self.job.context.stopwatch.lap(Pass::Bounds);
    }
}

/// Gives some `lanes` their instance's size and tint.
#[inline(never)]
pub(crate) fn restyle<S: Simd>(
    block: &Block<'_, S>,
    pool: &CompiledPool,
    lanes: Range<usize>,
    instance: &Instance,
) {
    let (simd, size, [r, g, b, a]) = (block.simd, instance.controls.size, instance.controls.tint.to_array());
    pass!(simd, move || {
        let factors = [simd.splat(size), simd.splat(r), simd.splat(g), simd.splat(b), simd.splat(a)];
        apply_style(block, &pool.code.layout, pool.largest_size(), lanes, factors);
    });
}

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

    /// Extends the block over the slab before it, if that is near and all of it fits in `longest` vectors.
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
