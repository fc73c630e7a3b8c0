//! Steps the particles that are already in a page, crossing its memory once.
//!
//! Blocks go from the back of each slab to the front. The particle at a slab's tail has then always
//! been stepped and has survived, so it can fill a hole while the hole's block is still in L1.

use super::observe::{Observer, death};
use super::order::{Cause, Order};
use super::span::Span;
use super::worker::Scene;
use crate::modules::{Extent, Flights, Steps, restyle, tame};
use crate::profile::Pass;
use crate::program::CompiledPool;
use crate::random::IdSequence;
use crate::simd::{Simd, pass};
use crate::storage::{Block, Column, LANES, LaneSet, Page, Table, Temp};

/// Past this, masking every register of a slab costs more than a branch that is mispredicted.
const SMALL_SLAB_REGISTERS: usize = 6;

struct Updater<'a, 'scratch, S> {
    simd: S,
    page: &'a mut Page,
    pool: &'a CompiledPool,
    scene: Scene<'a>,
    temps: &'a mut Table<'scratch>,
    /// The value that fills the whole step column, if one does.
    uniform_step: Option<f32>,
    /// The slab whose inputs fill the whole of their columns, if one's do.
    uniform_inputs: Option<usize>,
}

pub(super) fn update_page<S: Simd>(
    simd: S,
    page: &mut Page,
    pool: &CompiledPool,
    scene: Scene<'_>,
    temps: &mut Table<'_>,
) {
    let (active, longest) = (page.active.clone(), temps.stride);
    let mut updater = Updater { simd, page, pool, scene, temps, uniform_step: None, uniform_inputs: None };
    let mut pending = Span::default();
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
        if page.slabs[slab].needs_taming {
            for span in Span::of_slab(page, slab, longest) {
                tame(&Block::new(simd, &mut page.table(), span.vectors, updater.temps));
            }
        }
        if !pending.absorb(page, slab, longest) {
            for span in Span::of_slab(page, slab, longest) {
                updater.update(&core::mem::replace(&mut pending, span));
            }
        }
    }
    updater.update(&pending);

    for (slab, state) in active.clone().zip(&mut page.slabs[active]) {
        state.step = 0.0;
        if let Some(emitter) = pool.replacer.filter(|_| state.vacancies > 0) {
            let (emitter, count) = (emitter as u16, core::mem::take(&mut state.vacancies));
            page.orders.push(Order {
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

pub(super) fn redraw_slab<S: Simd>(
    simd: S,
    page: &mut Page,
    slab: usize,
    pool: &CompiledPool,
    scene: Scene<'_>,
    temps: &mut Table<'_>,
) {
    (page.slabs[slab].extent, page.styled) = (Extent::default(), true);
    let spans = Span::of_slab(page, slab, temps.stride);
    let mut updater = Updater { simd, page, pool, scene, temps, uniform_step: None, uniform_inputs: None };
    for span in spans {
        pass!(simd, || {
            updater.fill_inputs(&span);
            updater.draw(&span, span.lead(updater.page));
        });
    }
}

impl<S: Simd> Updater<'_, '_, S> {
    fn update(&mut self, span: &Span) {
        if span.vectors.is_empty() {
            return;
        }
        pass!(self.simd, move || {
            let steps = if self.fill_steps(span) { Steps::Even } else { Steps::Uneven };
            self.fill_inputs(span);
            let mut live = LaneSet::default();
            span.slabs.clone().for_each(|slab| live.add(span.lanes_of(self.page, slab)));

            let stopwatch = self.scene.context.stopwatch;
            stopwatch.lap(Pass::Inputs);
            if self.pool.is_observed {
                self.observe(span, false);
            }
            let lead = span.lead(self.page);
            let mut table = self.page.table();
            let block = Block::new(self.simd, &mut table, span.vectors.clone(), self.temps).leading(lead);
            let dead = self.pool.motion.advance(&block, &live, steps, self.scene.context);
            if self.pool.is_observed {
                self.observe(span, true);
            }
            self.record_trails(span);
            self.remove(span, dead);
            stopwatch.lap(Pass::Deaths);
            if self.page.draws {
                self.draw(span, lead);
            }
        });
    }

    #[inline(never)]
    fn observe(&mut self, span: &Span, has_moved: bool) {
        for slab in span.slabs.clone().rev() {
            let (instance, lanes) = (self.scene.owner(self.page, slab), span.lanes_of(self.page, slab));
            let (page, first) = (&mut *self.page, span.first_lane());
            let stored = &mut Table { vectors: &mut page.vectors, stride: page.stride };
            let mut observer = Observer { pool: self.pool, stored, scratch: self.temps, first };
            if has_moved {
                observer.log_strides(lanes.clone().rev(), slab, &mut page.logs);
                observer.log_hits(lanes.rev(), slab, &mut page.logs);
            } else {
                observer.run_custom(lanes.clone(), instance, Some(page.slabs[slab].step));
                observer.remember(lanes);
            }
        }
        self.scene.context.stopwatch.lap(Pass::Custom);
    }

    /// Nearly always every slab has the same step, and then this writes nothing after the first
    /// block. Returns whether that is so.
    #[inline(always)]
    fn fill_steps(&mut self, span: &Span) -> bool {
        let slabs = &self.page.slabs[span.slabs.clone()];
        let shared = slabs.iter().all(|slab| slab.step == slabs[0].step).then_some(slabs[0].step);
        let steps = self.temps.column_mut::<f32>(Temp::STEP);
        match shared {
            Some(_) if shared == self.uniform_step => return true,
            Some(step) => steps.fill(step),
            None => {
                for slab in span.slabs.clone() {
                    steps[span.lanes_of(self.page, slab)].fill(self.page.slabs[slab].step);
                }
            }
        }
        self.uniform_step = shared;
        // No stored column is read. Equal steps need one vector worked out, however long later blocks are.
        let (mut unused, vectors) =
            (Table { vectors: &mut [], stride: 0 }, if shared.is_some() { 1 } else { span.vectors.len() });
        self.pool.motion.prepare(&Block::new(self.simd, &mut unused, 0..vectors, self.temps));
        for temp in Temp::WEIGHTS.into_iter().filter(|_| shared.is_some()) {
            let column = self.temps.column_mut::<f32>(temp);
            column.fill(column[0]);
        }
        shared.is_some()
    }

    #[inline(always)]
    fn fill_inputs(&mut self, span: &Span) {
        let alone = (span.slabs.len() == 1).then_some(span.slabs.start);
        if self.pool.inputs.is_empty() || (alone.is_some() && alone == self.uniform_inputs) {
            return;
        }
        let reusable = alone.filter(|_| span.vectors.len() == self.temps.stride);
        self.uniform_inputs = reusable;
        pass!(self.simd, || {
            for slab in span.slabs.clone() {
                let lanes = span.lanes_of(self.page, slab);
                let instance = self.scene.owner(self.page, slab);
                self.pool.inputs.fill(
                    self.temps,
                    lanes.start..lanes.end.next_multiple_of(LANES),
                    instance,
                    self.scene.context.surroundings,
                );
            }
        });
    }

    #[inline(always)]
    fn record_trails(&mut self, span: &Span) {
        let Some(trail) = &self.pool.trail else { return };
        pass!(self.simd, || {
            for slab in span.slabs.clone() {
                let instance = self.scene.owner(self.page, slab);
                let lanes = span.lanes_of(self.page, slab);
                let in_page = span.first_lane() + lanes.start..span.first_lane() + lanes.end;
                let flights = Flights { scratch: self.temps, first_lane: lanes.start };
                trail.record(instance.clock, Some(instance.step), flights, &mut self.page.table(), in_page);
            }
        });
        self.scene.context.stopwatch.lap(Pass::Trails);
    }

    /// Fills each hole from its slab's tail. Going from the highest lane down makes the result the
    /// same wherever the blocks are cut.
    #[inline(always)]
    fn remove(&mut self, span: &Span, dead: LaneSet) {
        let (pool, page, slots) = (self.pool, &mut *self.page, self.scene.slots);
        let slab_lanes = page.slab_lanes();
        let mut slab = span.slabs.end - 1;
        let mut table = Table { vectors: &mut page.vectors, stride: page.stride };
        dead.for_each_descending(
            #[inline(always)]
            |lane| {
                let hole = span.first_lane() + lane;
                while hole < slab * slab_lanes {
                    slab -= 1;
                }
                let state = &mut page.slabs[slab];
                if pool.logs.deaths || pool.replacer.is_some() {
                    let record = death(&table, &pool.layout, hole, state.step);
                    if pool.logs.deaths {
                        page.logs.deaths.push(slab, record);
                    }
                    if let Some([id, time_left]) = pool.layout.vacancies
                        && slots[state.owner as usize].instance.replaces(page.pool)
                    {
                        let vacancy = slab * slab_lanes + usize::from(state.vacancies);
                        table.column_mut(id)[vacancy] = record.id;
                        table.column_mut(time_left)[vacancy] = record.time_left;
                        if let Some((number, vacant)) = pool.layout.number.zip(pool.layout.vacant_number) {
                            table.column_mut::<u32>(vacant)[vacancy] = table.column(number)[hole];
                        }
                        state.vacancies += 1;
                    }
                }
                state.live -= 1;
                let tail = slab * slab_lanes + usize::from(state.live);
                table.copy_lane(0..Column::ALWAYS, tail, hole);
                table.copy_lane(Column::ALWAYS..pool.layout.state_end, tail, hole);
                table.copy_lane(pool.layout.trail.clone(), tail, hole);
            },
        );
    }

    #[inline(always)]
    fn draw(&mut self, span: &Span, lead: usize) {
        let (layout, page) = (&self.pool.layout, &mut *self.page);
        let slab_lanes = page.slab_lanes();
        let mut table = Table { vectors: &mut page.vectors, stride: page.stride };
        let block = &Block::new(self.simd, &mut table, span.vectors.clone(), self.temps).leading(lead);
        self.pool.looks.draw(block, layout, self.scene.context.surroundings);

        if page.styled {
            for (slab, state) in span.slabs.clone().zip(&page.slabs[span.slabs.clone()]) {
                let instance = &self.scene.slots[state.owner as usize].instance;
                if instance.styled {
                    let lanes = span.clip(slab * slab_lanes..slab * slab_lanes + usize::from(state.live));
                    restyle(block, self.pool, lanes, &instance.controls);
                }
            }
        }
        self.scene.context.stopwatch.lap(Pass::Look);
        let slabs = span.slabs.clone().zip(&mut page.slabs[span.slabs.clone()]);
        let (positions, sizes) = (block.column3(Column::POSITION), block.column(layout.size));
        let is_small = slab_lanes <= SMALL_SLAB_REGISTERS * S::WIDTH && layout.is_plain();
        for (slab, state) in slabs {
            let lanes = span.clip(slab * slab_lanes..slab * slab_lanes + usize::from(state.live));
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
        self.scene.context.stopwatch.lap(Pass::Bounds);
    }
}
