//! The spawn pass: makes a page's new particles.
//!
//! The commands of many instances fill one block of scratch columns, so a swarm's single births are
//! vector work too. There each newborn lives through the rest of its sub-step, by the same operations
//! as any particle; the survivors are then copied to the tails of their slabs.

use core::ops::Range;

use glam::Vec3;

use super::{
    Carried, Cause, Instance, Job, Observer, Page, Scratch, SpawnCommand, death, record_of, restyle,
};
use crate::base::{GOLDEN, Pass, Simd, pass, snap, to_seconds, unit_axis};
use crate::compile::{Code, CompiledPool};
use crate::effect::{Action, Space};
use crate::ops::{Anchor, BlockState, Flights, Instruction, Op, SourceMesh, Trajectory, clamp_state};
use crate::storage::{Block, Column, Extent, LANES, LaneSet, Logs, MAX_BLOCK_VECTORS, Record, Temp};

/// Up to so many births of one command, folding whole registers for their bounds would be most of their cost.
const FEW_BIRTHS: usize = 3;

/// Runs all of the page's spawn commands, in the order given.
pub(crate) fn make_births<S: Simd>(simd: S, page: &mut Page, job: Job<'_>, scratch: &mut Scratch<'_>) {
    let mut commands = core::mem::take(&mut page.commands);
    let mut spawner = Spawner { simd, pool: &job.program.pools[page.pool], page, job, scratch };
    let mut batch = SpawnBatch { commands: &commands, done: 0, lanes: 0 };
    while batch.advance(spawner.scratch.newborns.stride * LANES) {
        spawner.spawn_batch(batch);
    }
    commands.clear();
    page.cargo.clear();
    page.commands = commands;
}

struct Spawner<'a, 'scratch, S> {
    simd: S,
    page: &'a mut Page,
    pool: &'a CompiledPool,
    job: Job<'a>,
    scratch: &'a mut Scratch<'scratch>,
}

impl<'a, S: Simd> Spawner<'a, '_, S> {
    fn spawn_batch(&mut self, batch: SpawnBatch<'_>) {
        let (pool, kind) = (self.pool, SpawnKind::of(&batch.commands[0]));
        pass!(self.simd, || {
            for run in batch.runs() {
                self.initialise(&run);
            }
        });
        self.run(&pool.code.instance, batch);
        if !(pool.code.parameters.is_empty() && pool.code.imports.is_empty()) {
            self.fill_birth_inputs(batch);
        }
        if kind == SpawnKind::Moved {
            self.arrive(batch);
        } else {
            self.launch(batch);
        }
        self.run(&pool.code.assign, batch);
        let is_staggered = kind == SpawnKind::TopUp { staggered: true };
        if is_staggered {
            self.run(&pool.code.stagger, batch);
        }
        self.run(&pool.code.birth, batch);
        if pool.is_observed {
            self.observe(batch, |observer, run, instance, _| {
                observer.run_custom(run.lanes.clone(), instance, None);
                observer.remember(run.lanes.clone());
            });
        }
        if pool.logs.births && !is_staggered {
            self.log_births(batch);
        }

        let mut dead = LaneSet::default();
        match kind {
            SpawnKind::TopUp { .. } => self.run(&pool.code.hold, batch),
            SpawnKind::Launched { halvings } => dead = self.fly(batch, 1 << halvings),
            SpawnKind::Moved => dead = self.fly(batch, 1),
        }
        if self.page.draws {
            self.run(&pool.code.look, batch);
            if self.page.styled {
                self.apply_style(batch);
            }
        }
        pass!(self.simd, || {
            for run in batch.runs() {
                self.append_survivors(&run, &mut dead);
            }
        });
        self.job.context.stopwatch.lap(Pass::Births);
    }

    #[inline(never)]
    fn apply_style(&mut self, batch: SpawnBatch<'_>) {
        for SpawnRun { command, lanes, .. } in batch.runs() {
            let (instance, pool) = (self.owner(command), self.pool);
            if instance.styled {
                restyle(&self.block(batch), pool, lanes, instance);
            }
        }
    }

    #[inline(always)]
    fn run(&mut self, list: &[Instruction], batch: SpawnBatch<'_>) {
        if !list.is_empty() {
            BlockState::new(self.job.context).run(list, &self.block(batch));
        }
    }

    #[inline(always)]
    fn block(&mut self, batch: SpawnBatch<'_>) -> Block<'_, S> {
        Block::new(self.simd, &mut self.scratch.newborns, batch.vectors(), &mut self.scratch.temps)
    }

    #[inline(always)]
    fn owner(&self, command: &SpawnCommand) -> &'a Instance {
        self.job.owner(self.page, command.slab.into())
    }

    /// Takes the newborns through the rest of their sub-step, in a power of two of `parts`.
    fn fly(&mut self, batch: SpawnBatch<'_>, parts: u32) -> LaneSet {
        let born = LaneSet::first(batch.lanes);
        let dead = if parts == 1 {
            self.prepare_flight(batch);
            self.advance(batch, born)
        } else {
            self.fly_in_parts(batch, born, parts)
        };
        if !self.pool.code.export.is_empty() && (self.pool.logs.carrier_moves || !dead.is_empty()) {
            self.run(&self.pool.code.export, batch);
        }
        if self.pool.is_observed {
            self.observe(batch, |observer, SpawnRun { command, lanes, .. }, _, logs| {
                observer.log_carrier_moves(lanes.clone(), command.slab.into(), logs);
                observer.log_hits(lanes.clone(), command.slab.into(), logs);
            });
        }
        dead
    }

    fn prepare_flight(&mut self, batch: SpawnBatch<'_>) {
        if let Some(weights) = &self.pool.code.weights {
            weights.fill(&self.block(batch), None);
        }
        self.job.context.stopwatch.lap(Pass::Births);
    }

    /// Runs the step operations, and returns which of the `live` lanes died.
    fn advance(&mut self, batch: SpawnBatch<'_>, live: LaneSet) -> LaneSet {
        let mut state = BlockState { live, ..BlockState::new(self.job.context) };
        state.run(&self.pool.code.step, &self.block(batch));
        state.dead
    }

    fn observe(
        &mut self,
        batch: SpawnBatch<'_>,
        visit: impl Fn(&mut Observer<'_, '_, '_>, &SpawnRun<'_>, &Instance, &mut Logs),
    ) {
        for run in batch.runs() {
            let (instance, Scratch { newborns, temps }) = (self.owner(run.command), &mut *self.scratch);
            let mut observer = Observer { pool: self.pool, stored: newborns, scratch: temps, first: 0 };
            visit(&mut observer, &run, instance, &mut self.page.logs);
        }
    }

    fn log_births(&mut self, batch: SpawnBatch<'_>) {
        self.run(&self.pool.code.export, batch);
        let times_left = self.scratch.temps.column(Temp::STEP);
        for SpawnRun { command, lanes, .. } in batch.runs() {
            for lane in lanes {
                let record =
                    record_of(&self.scratch.newborns, &self.pool.code.layout, lane, times_left[lane]);
                let slot = self.page.logs.births.keep_cargo(
                    command.slab.into(),
                    &self.scratch.temps,
                    &self.pool.code.cargo,
                    lane,
                );
                self.page.logs.births.push(command.slab.into(), Record { slot, ..record });
            }
        }
    }

    /// Gives each lane what sets it apart: the seed of its id, its instant, and its instance's inputs.
    #[inline(always)]
    fn initialise(&mut self, &SpawnRun { command, first, ref lanes }: &SpawnRun<'_>) {
        let (instance, layout) = (self.owner(command), &self.pool.code.layout);
        self.pool.code.inputs.fill(
            instance,
            self.job.context.scenery,
            #[inline(always)]
            |temp, value| match &mut self.scratch.temps.column_mut(temp)[lanes.clone()] {
                [only] => *only = value,
                several => several.fill(value),
            },
        );
        let ids = &mut self.scratch.newborns.column_mut::<u32>(Column::ID)[lanes.clone()];
        let times_left = &mut self.scratch.temps.column_mut::<f32>(Temp::STEP)[lanes.clone()];
        let (later, serial) = (command.later - first as u32, command.serial.wrapping_add(first as u32));
        let (of_pool, mut number, mut carrier) = (command.ids, serial, 0);
        match command.cause {
            Cause::Schedule(instants) => {
                of_pool.write(serial, ids);
                instants.write(later, times_left);
            }
            Cause::Numbered { instants, ids: own, last } => {
                own.write(last.wrapping_sub(later), ids);
                instants.write(later, times_left);
            }
            Cause::KeptCount { instants, count } => {
                number = count - 1 - later;
                of_pool.write(serial, ids);
                instants.write(later, times_left);
            }
            Cause::TopUp { .. } => {
                of_pool.write(serial, ids);
                times_left.fill(0.0);
            }
            Cause::Link { link, parent } => {
                parent.children(link.into()).write(later.wrapping_neg(), ids);
                times_left.fill(parent.time_left);
            }
            Cause::Move { particle, .. } => {
                ids.fill(particle.id);
                times_left.fill(particle.time_left);
            }
            Cause::Carried(carried) => {
                (number, carrier) = (carried.last.wrapping_sub(later), carried.carrier);
                carried.ids.write(number, ids);
                carried.instants.write(later, times_left);
            }
            Cause::Vacancies => {
                let Some([dead_id, time_left]) = layout.vacancies else { return };
                let start = usize::from(command.slab) * self.page.slab_lanes() + first;
                let table = self.page.table();
                for (id, dead_id) in ids.iter_mut().zip(&table.column::<u32>(dead_id)[start..]) {
                    *id = dead_id.wrapping_add(GOLDEN);
                }
                times_left.copy_from_slice(&table.column(time_left)[start..][..lanes.len()]);
                if let Some((column, vacant)) = layout.number().zip(layout.vacant_number) {
                    // A replacement comes one whole round after the particle that it replaces.
                    let state = &instance.pools[self.page.pool];
                    let round = if state.kept_count > 0 { state.kept_count } else { state.capacity };
                    let numbers = &mut self.scratch.newborns.column_mut::<u32>(column)[lanes.clone()];
                    for (number, dead) in
                        numbers.iter_mut().zip(&self.page.table().column::<u32>(vacant)[start..])
                    {
                        *number = dead.wrapping_add(round);
                    }
                }
            }
        }
        if let Some(column) = layout.number().filter(|_| !matches!(command.cause, Cause::Vacancies)) {
            for (lane, n) in self.scratch.newborns.column_mut(column)[lanes.clone()].iter_mut().zip(0..) {
                *lane = number.wrapping_add(n);
            }
        }
        if let Some(column) = layout.strand() {
            let strand = self.strand(command);
            self.scratch.newborns.column_mut(column)[lanes.clone()].fill(strand);
        }
        if let Some(column) = layout.carrier() {
            self.scratch.newborns.column_mut(column)[lanes.clone()].fill(carrier);
        }
    }

    /// The key that the births of one chain share. All single particles share one, as none makes a chain.
    fn strand(&self, command: &SpawnCommand) -> u32 {
        let (link, parent) = match command.cause {
            Cause::Carried(carried) => (0, carried.carrier),
            Cause::Link { link, parent } if self.job.program.routes[usize::from(link)].births > 1 => {
                (link, parent.id)
            }
            Cause::Move { link, particle } => (link + 1, particle.strand.rotate_left(7)),
            _ if self.job.program.emitters[usize::from(command.emitter)].is_single => return u32::MAX,
            _ => (0, 0),
        };
        parent ^ (u32::from(link) << 16 | u32::from(command.emitter))
    }

    /// Gives each lane the parameters at its own instant, and what its parent hands down.
    #[inline(never)]
    fn fill_birth_inputs(&mut self, batch: SpawnBatch<'_>) {
        let Code { parameters, imports, .. } = &self.pool.code;
        for SpawnRun { command, lanes, .. } in batch.runs() {
            let (Instance { rig, step, .. }, scratch) = (self.owner(command), &mut self.scratch.temps);
            for &(parameter, temp) in parameters {
                let (now, earlier, step) = (rig.values[parameter], rig.earlier[parameter], to_seconds(*step));
                for lane in lanes.clone() {
                    let back = (scratch.column::<f32>(Temp::STEP)[lane] / step).min(1.0);
                    scratch.column_mut(temp)[lane] = snap(now + (earlier - now) * back);
                }
            }
            let has_parent =
                matches!(command.cause, Cause::Link { .. } | Cause::Move { .. } | Cause::Carried(_));
            for (&(temp, default), place) in imports.iter().zip(usize::from(command.cargo) * imports.len()..)
            {
                scratch.column_mut(temp)[lanes.clone()].fill(if has_parent {
                    self.page.cargo[place]
                } else {
                    default
                });
            }
        }
    }

    /// Gives each lane its life, and its position and velocity at the instant of its birth.
    fn launch(&mut self, batch: SpawnBatch<'_>) {
        let source = self.pool.source(batch.commands[0].emitter.into());
        match &source.mesh {
            Some(mesh) => self.launch_from_mesh(&source.launch, mesh, batch),
            None => self.run(&source.launch, batch),
        }
        let (page, job, links, placing) = (&*self.page, self.job, &self.job.program.links, &source.placing);
        let block =
            &Block::new(self.simd, &mut self.scratch.newborns, batch.vectors(), &mut self.scratch.temps);
        pass!(self.simd, move || {
            for SpawnRun { command, lanes, .. } in batch.runs() {
                let instance = job.owner(page, command.slab.into());
                let path = instance.path_of(placing.emitter_node);
                let (anchor, inherited) = match command.cause {
                    Cause::Link { link, ref parent } => {
                        let Action::Emit { inherit_velocity, .. } = links[usize::from(link)].action else {
                            continue;
                        };
                        let still = Trajectory { end: parent.position, velocity: Vec3::ZERO, seconds: 0.0 };
                        (Anchor::Along(still), parent.velocity * inherit_velocity)
                    }
                    Cause::Carried(Carried { trajectory, .. }) => {
                        (Anchor::Along(trajectory), trajectory.velocity * placing.inherit_velocity)
                    }
                    _ if placing.space == Space::Following => {
                        (Anchor::Beside(instance.path_of(placing.pool_node)), placing.inherited(path))
                    }
                    _ => (Anchor::Frame, placing.inherited(path)),
                };
                placing.apply(
                    block,
                    lanes,
                    (path, anchor),
                    (block.simd.splat(instance.launch_speed), block.simd.splat3(inherited)),
                );
            }
        });
        clamp_state(block);
    }

    /// Runs `list`, and has the births of instances that have their own vertices for the `mesh` take those.
    #[inline(never)]
    fn launch_from_mesh(&mut self, list: &[Instruction], mesh: &SourceMesh, batch: SpawnBatch<'_>) {
        for part in list.split_inclusive(|it| matches!(it.op, Op::Shape(_))) {
            self.run(part, batch);
            let [.., Instruction { op: Op::Shape(op), .. }] = part else { continue };
            for SpawnRun { command, lanes, .. } in batch.runs() {
                let deformed = &self.owner(command).deformed;
                if !deformed.is_empty() {
                    let block = &self.block(batch);
                    pass!(block.simd, move || deformed.resample(mesh, op, block, lanes));
                }
            }
        }
    }

    /// Gives each lane the state that its particle had in the pool that it has left.
    fn arrive(&mut self, batch: SpawnBatch<'_>) {
        let layout = &self.pool.code.layout;
        self.run(&self.pool.code.arrive, batch);
        for SpawnRun { command, lanes, .. } in batch.runs() {
            let Cause::Move { link, particle } = command.cause else { continue };
            let Action::Move { velocity_scale, keeps_age, .. } =
                self.job.program.links[usize::from(link)].action
            else {
                continue;
            };
            let (table, lane) = (&mut self.scratch.newborns, lanes.start);
            table.set_vec3(Column::POSITION, lane, particle.position);
            table.set_vec3(Column::VELOCITY, lane, particle.velocity * velocity_scale);
            table.column_mut(Column::AGE)[lane] = if keeps_age { particle.age } else { 0.0 };
            if let Some(turn) = layout.turn() {
                table.column_mut(turn)[lane] = particle.turn;
            }
            if let Some(moves) = layout.moves() {
                table.column_mut(moves)[lane] = particle.moves.wrapping_add(1);
            }
            if let Some(scale) = layout.scale() {
                table.column_mut(scale)[lane] = particle.scale;
            }
            if let Some(axis) = layout.axis() {
                table.set_vec3(axis, lane, unit_axis(particle.velocity.map(snap)));
            }
        }
        clamp_state(&self.block(batch));
    }

    /// Steps the newborns in `parts`. Returns the lanes that died, each as at its death but for its age.
    #[inline(never)]
    fn fly_in_parts(&mut self, batch: SpawnBatch<'_>, born: LaneSet, parts: u32) -> LaneSet {
        self.scale_steps(1.0 / parts as f32);
        self.prepare_flight(batch);

        // Operations work on whole registers, so the later parts go on moving the dead.
        let ([x, y, z], [vx, vy, vz]) = (Column::POSITION, Column::VELOCITY);
        let columns =
            [x, y, z, vx, vy, vz, Column::LIFE, self.pool.code.layout.turn().unwrap_or(Column::LIFE)];
        let mut at_death = [columns.map(|_| 0_u32); MAX_BLOCK_VECTORS * LANES];
        let mut dead = LaneSet::default();
        for _ in 0..parts {
            let died = self.advance(batch, born.without(dead));
            let table = &self.scratch.newborns;
            died.for_each_descending(|lane| {
                at_death[lane] = columns.map(|column| table.column(column)[lane])
            });
            dead = dead.with(died);
        }
        dead.for_each_descending(|lane| {
            for (column, value) in columns.into_iter().zip(at_death[lane]) {
                self.scratch.newborns.column_mut(column)[lane] = value;
            }
        });

        self.scale_steps(parts as f32);
        dead
    }

    fn scale_steps(&mut self, factor: f32) {
        self.scratch.temps.column_mut::<f32>(Temp::STEP).iter_mut().for_each(|step| *step *= factor);
    }

    #[inline(always)]
    fn append_survivors(&mut self, SpawnRun { command, lanes, .. }: &SpawnRun<'_>, dead: &mut LaneSet) {
        let (slab, is_move) = (usize::from(command.slab), matches!(command.cause, Cause::Move { .. }));
        self.page.slabs[slab].born += if is_move { 0 } else { lanes.len() as u64 };
        let mut start = lanes.start;
        while start < lanes.end {
            let end = dead.pop_below(lanes.end).unwrap_or(lanes.end);
            if start < end {
                self.append(command, start..end);
            }
            if end < lanes.end && self.pool.logs.deaths {
                let step = self.scratch.temps.column(Temp::STEP)[end];
                let slot =
                    self.page.logs.deaths.keep_cargo(slab, &self.scratch.temps, &self.pool.code.cargo, end);
                self.page.logs.deaths.push(
                    slab,
                    Record { slot, ..death(&self.scratch.newborns, &self.pool.code.layout, end, step) },
                );
                // A particle that is only passing through gives its lane back.
                self.page.slabs[slab].returned += u16::from(is_move);
            }
            start = end + 1;
        }
    }

    /// Copies survivors to their slab's tail.
    #[inline(always)]
    fn append(&mut self, command: &SpawnCommand, lanes: Range<usize>) {
        let (layout, slab, instance) =
            (&self.pool.code.layout, usize::from(command.slab), self.owner(command));
        let (tail, draws) = (self.page.live_lanes(slab).end, self.page.draws);
        let end = (slab + 1) * self.page.slab_lanes();
        let Scratch { newborns, temps } = &mut *self.scratch;
        let mut table = self.page.table();
        table.copy_from(
            newborns,
            if draws { layout.trail.start } else { layout.state_end },
            lanes.clone(),
            tail..end,
        );
        if let Some(trail) = &self.pool.trail {
            let flights = Flights { scratch: temps, first_lane: lanes.start };
            trail.record(instance.clock, None, flights, &mut table, tail..tail + lanes.len());
        }

        let state = &mut self.page.slabs[slab];
        state.live += lanes.len() as u16;
        if draws && lanes.len() <= FEW_BIRTHS && layout.trail.is_empty() {
            for lane in lanes {
                state.extent.include(Extent::of_lane(newborns, layout, lane));
            }
        } else if draws {
            let block = Block::new(self.simd, newborns, 0..lanes.end.div_ceil(LANES), temps);
            state.extent.include(Extent::of_particles(&block, layout, lanes.clone()));
            if self.pool.trail.is_some() {
                state.extent.include(Extent::of(
                    &block,
                    block.temp3(Temp::START),
                    block.column(layout.size),
                    lanes,
                ));
            }
        }
    }
}

/// The next block's worth of births. They all come from one emitter.
#[derive(Clone, Copy)]
pub(crate) struct SpawnBatch<'a> {
    /// The spawn commands, from the first that has a birth in this batch.
    pub commands: &'a [SpawnCommand],
    /// Births of the first command that were in earlier batches.
    done: usize,
    pub lanes: usize,
}

/// One spawn command's part of a batch.
pub(crate) struct SpawnRun<'a> {
    pub command: &'a SpawnCommand,
    /// The number of the run's first birth within the command.
    pub first: usize,
    pub lanes: Range<usize>,
}

impl<'a> SpawnBatch<'a> {
    /// Moves on to the next batch, of at most `most` births. Returns false when there are none.
    pub fn advance(&mut self, most: usize) -> bool {
        self.done += self.lanes;
        while let [command, rest @ ..] = self.commands
            && self.done >= usize::from(command.count)
        {
            (self.commands, self.done) = (rest, self.done - usize::from(command.count));
        }
        let Some(first) = self.commands.first() else { return false };
        let mut available = 0;
        for command in self.commands.iter().take_while(|command| {
            command.emitter == first.emitter && SpawnKind::of(command) == SpawnKind::of(first)
        }) {
            available += usize::from(command.count);
            if available >= self.done + most {
                break;
            }
        }
        self.lanes = most.min(available - self.done);
        true
    }

    #[inline(always)]
    pub fn runs(self) -> impl Iterator<Item = SpawnRun<'a>> {
        let (mut first, mut lane) = (self.done, 0);
        self.commands.iter().map_while(move |command| {
            let lanes = lane..self.lanes.min(lane + usize::from(command.count) - first);
            lane = lanes.end;
            (!lanes.is_empty()).then_some(SpawnRun { command, first: core::mem::take(&mut first), lanes })
        })
    }

    pub fn vectors(self) -> Range<usize> {
        0..self.lanes.div_ceil(LANES)
    }
}

/// How a batch's particles start. Births of different kinds cannot share a batch.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SpawnKind {
    /// Launched, and stepped for the rest of the sub-step in 2^`halvings` parts.
    Launched { halvings: u8 },
    /// Born at the end of the sub-step to fill a gap, and not stepped.
    TopUp { staggered: bool },
    /// Moved here from another pool by a link.
    Moved,
}

impl SpawnKind {
    #[inline(always)]
    pub fn of(command: &SpawnCommand) -> Self {
        match command.cause {
            Cause::TopUp { staggered } => Self::TopUp { staggered },
            Cause::Move { .. } => Self::Moved,
            Cause::Carried(carried) => Self::Launched { halvings: carried.halvings },
            _ => Self::Launched { halvings: 0 },
        }
    }
}
