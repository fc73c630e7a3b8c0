//! Steps the particles that are already in a page, crossing its memory once.
//!
//! Blocks go from the back of each slab to the front. The particle at a slab's tail has then always
//! been stepped and has survived, so it can fill a hole while the hole's block is still in L1.

use core::ops::Range;

use super::{BlockRange, Cause, Instance, Job, Observer, Page, SpawnCommand, death};
use crate::base::{IdSequence, Pass, Simd, pass};
use crate::compile::CompiledPool;
use crate::ops::{BlockState, Flights, apply_style, clamp_state};
use crate::storage::{Block, Column, Extent, LANES, LaneSet, Record, Table, Temp};

/// Past this many registers, masking all of a slab costs more than a mispredicted branch.
const SMALL_SLAB_REGISTERS: usize = 6;

struct Updater<'a, 'scratch, S> {
    simd: S,
    page: &'a mut Page,
    pool: &'a CompiledPool,
    job: Job<'a>,
    temps: &'a mut Table<'scratch>,
    /// A step, and the number of vectors that it fills of the step column. The weights are for that step too.
    uniform_step: (f32, usize),
    /// The slab whose inputs fill the whole of their columns, if one's do.
    uniform_inputs: Option<usize>,
}

/// `next` is the page that the job will step after this one.
pub(crate) fn update_page<S: Simd>(
    simd: S,
    page: &mut Page,
    next: Option<&Page>,
    pool: &CompiledPool,
    job: Job<'_>,
    temps: &mut Table<'_>,
) {
    let (active, longest) = (page.active.clone(), temps.stride);
    for slab in active.clone() {
        let state = &mut page.slabs[slab];
        if state.step == 0.0 {
            continue;
        }
        state.extent = Extent::default();
        if state.needs_clamping {
            for range in BlockRange::of_slab(page, slab, longest) {
                clamp_state(&Block::new(simd, &mut page.table(), range.vectors, temps));
            }
        }
        if pool.logs.any() {
            page.logs.clear(slab);
        }
    }

    // The integrator and the fused look prefetch all of a plain pool's columns as they go.
    let fetches_itself =
        page.is_dense() && pool.code.layout.state_end == Column::ALWAYS && pool.code.look.len() == 1;
    let mut updater = Updater::new(simd, page, pool, job, temps);
    let mut following = BlockRange::last_of(updater.page, longest);
    while let Some(range) = following {
        following = range.preceding(updater.page, longest);
        match (&following, next) {
            (Some(_), _) if fetches_itself => {}
            (Some(following), _) => following.look_ahead(updater.page, job),
            (None, Some(next)) => BlockRange::look_ahead_to(next, job),
            (None, None) => {}
        }
        updater.update(&range, if fetches_itself { range.lead(updater.page) } else { 0 });
    }
    for (slab, state) in active.clone().zip(&mut page.slabs[active]) {
        state.step = 0.0;
        if let Some(emitter) = pool.replacer.filter(|_| state.vacancies > 0) {
            let (emitter, count) = (emitter as u16, core::mem::take(&mut state.vacancies));
            page.commands.push(SpawnCommand {
                cause: Cause::Vacancies,
                emitter,
                slab: slab as u16,
                count,
                cargo: 0,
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
    let mut updater = Updater::new(simd, page, pool, job, temps);
    for range in ranges {
        pass!(simd, || {
            updater.fill_inputs(&range);
            updater.draw(&range, range.lead(updater.page));
        });
    }
}

impl<'a, 'scratch, S: Simd> Updater<'a, 'scratch, S> {
    fn new(
        simd: S,
        page: &'a mut Page,
        pool: &'a CompiledPool,
        job: Job<'a>,
        temps: &'a mut Table<'scratch>,
    ) -> Self {
        Self { simd, page, pool, job, temps, uniform_step: (0.0, 0), uniform_inputs: None }
    }

    /// Steps a block, which prefetches the lanes `lead` vectors before its own.
    fn update(&mut self, range: &BlockRange, lead: usize) {
        pass!(self.simd, move || {
            let is_even = self.fill_steps(range);
            self.fill_inputs(range);
            let live = match range.slabs.len() {
                1 => LaneSet::first(range.lanes_of(self.page, range.slabs.start).end),
                _ => LaneSet::of_slabs(range.slabs.clone().map(|slab| range.lanes_of(self.page, slab))),
            };

            let stopwatch = self.job.context.stopwatch;
            stopwatch.lap(Pass::Inputs);
            if self.pool.is_observed {
                self.observe(range, false);
            }
            let mut table = self.page.table();
            let block = Block::new(self.simd, &mut table, range.vectors.clone(), self.temps).leading(lead);
            let mut state = BlockState { live, is_even, ..BlockState::new(self.job.context) };
            state.run(&self.pool.code.step, &block);
            if !self.pool.code.export.is_empty() && (self.pool.logs.carrier_moves || !state.dead.is_empty()) {
                state.run(&self.pool.code.export, &block);
            }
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
        let (simd, vectors) = (self.simd, range.vectors.len());
        let (known, filled) = core::mem::replace(&mut self.uniform_step, (shared.unwrap_or(0.0), vectors));
        if shared == Some(known) {
            self.temps.spread(Temp::STEP, filled.min(vectors) * LANES..vectors * LANES, known);
            self.uniform_step.1 = filled.max(vectors);
            return true;
        }
        // No stored column is read.
        let mut unused = Table { vectors: &mut [], stride: 0 };
        for slab in range.slabs.clone().take(if shared.is_some() { 1 } else { usize::MAX }) {
            let lanes = if shared.is_some() { 0..vectors * LANES } else { range.lanes_of(self.page, slab) };
            self.temps.spread(Temp::STEP, lanes, self.page.slabs[slab].step);
        }
        if let Some(weights) = &self.pool.code.weights {
            // With equal steps, only the first vector of each is read.
            let vectors = if shared.is_some() { 1 } else { vectors };
            weights.fill(&Block::new(simd, &mut unused, 0..vectors, self.temps), None);
        }
        shared.is_some()
    }

    #[inline(always)]
    fn fill_inputs(&mut self, range: &BlockRange) {
        let alone = (range.slabs.len() == 1).then_some(range.slabs.start);
        if self.pool.code.inputs.is_empty() || (alone.is_some() && alone == self.uniform_inputs) {
            return;
        }
        self.uniform_inputs = alone.filter(|_| range.vectors.len() == self.temps.stride);
        pass!(self.simd, || {
            for slab in range.slabs.clone() {
                let (lanes, instance) = (range.lanes_of(self.page, slab), self.job.owner(self.page, slab));
                if !lanes.is_empty() {
                    self.pool.code.inputs.fill(
                        instance,
                        self.job.context.scenery,
                        #[inline(always)]
                        |temp, value| self.temps.spread(temp, lanes.clone(), value),
                    );
                }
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

    /// Logs the `dead`, and keeps what their replacements start from.
    #[inline(never)]
    fn note_deaths(&mut self, range: &BlockRange, dead: LaneSet) {
        let (pool, page, layout) = (self.pool, &mut *self.page, &self.pool.code.layout);
        let (slab_lanes, mut slab) = (page.slab_lanes(), range.slabs.end - 1);
        let mut table = Table { vectors: &mut page.vectors, stride: page.stride };
        dead.for_each_descending(
            #[inline(always)]
            |lane| {
                let hole = range.first_lane() + lane;
                while hole < slab * slab_lanes {
                    slab -= 1;
                }
                let state = &mut page.slabs[slab];
                let record = death(&table, layout, hole, state.step);
                if pool.logs.deaths {
                    let slot = page.logs.deaths.keep_cargo(slab, self.temps, &pool.code.cargo, lane);
                    page.logs.deaths.push(slab, Record { slot, ..record });
                }
                if let Some([id, time_left]) = layout.vacancies
                    && self.job.rows[state.owner as usize].replaces(page.pool)
                {
                    let vacancy = slab * slab_lanes + usize::from(state.vacancies);
                    table.column_mut(id)[vacancy] = record.id;
                    table.column_mut(time_left)[vacancy] = record.time_left;
                    if let Some((number, vacant)) = layout.number().zip(layout.vacant_number) {
                        table.column_mut::<u32>(vacant)[vacancy] = table.column(number)[hole];
                    }
                    state.vacancies += 1;
                }
            },
        );
    }

    /// Fills each hole from its slab's tail. Going from the highest lane down makes the result the
    /// same wherever the blocks are cut.
    #[inline(always)]
    fn remove(&mut self, range: &BlockRange, dead: LaneSet) {
        if (self.pool.logs.deaths || self.pool.replacer.is_some()) && !dead.is_empty() {
            self.note_deaths(range, dead);
        }
        let (pool, page) = (self.pool, &mut *self.page);
        let (slab_lanes, mut slab) = (page.slab_lanes(), range.slabs.end - 1);
        let mut table = Table { vectors: &mut page.vectors, stride: page.stride };
        dead.for_each_descending(
            #[inline(always)]
            |lane| {
                let hole = range.first_lane() + lane;
                while hole < slab * slab_lanes {
                    slab -= 1;
                }
                let state = &mut page.slabs[slab];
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
                let instance = &self.job.rows[state.owner as usize];
                if instance.styled {
                    let lanes = range.clip(slab * slab_lanes..slab * slab_lanes + usize::from(state.live));
                    restyle(block, self.pool, lanes, instance);
                }
            }
            self.job.context.stopwatch.lap(Pass::Look);
        }
        self.job.context.lookahead.finish();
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
