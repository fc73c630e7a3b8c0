//! A pool whose particles a runner holds: what the world sends the runner, and what it knows of them.

use alloc::{sync::Arc, vec::Vec};
use core::any::Any;
use core::mem::{replace, take};

use glam::Vec3;

use super::{Envelope, Instance};
use crate::base::{Interval, Path, WorldError, to_seconds};
use crate::compile::{Recipe, Source};
use crate::effect::Space;
use crate::ops::{Instruction, Operand, Ranges};
use crate::scenery::Scenery;
use crate::storage::{Column, Extent, Temp};

pub(crate) struct Offloaded {
    recipe: Recipe,
    pub capacity: u32,
    pub shown: OffloadedView,
    /// The births of the present sub-step, with room for the most that there can be.
    births: Vec<Births>,
    /// The serial number of the next birth, unless the count has been set back.
    next_number: u32,
    renumbers: bool,
    /// Seconds until the last particle must have died. `None` while there are none.
    time_left: Option<f64>,
    /// The envelopes of the present period and of the one before it, which was at least a life long.
    envelopes: [Envelope; 2],
    /// The seconds that the present period has lasted.
    period: f32,
    /// The longest life that any of its particles has had, in seconds.
    longest_life: f32,
    /// Whether the pool has had no particles yet, whatever the instance has had.
    is_new: bool,
    /// Where the colliders were in the last sub-step.
    collider_origin: Option<Vec3>,
}

/// What an offloaded item has in place of columns.
#[derive(Clone)]
pub(crate) struct OffloadedView {
    pub runner: Arc<dyn Runner>,
    /// What the runner last returned.
    pub mark: u64,
    pub extent: Extent,
    /// An upper bound on the particles' speed, in units a second.
    pub speed: f32,
}

/// The particles cannot be copied, so a clone, and with it a restored world, has none.
impl Clone for Offloaded {
    fn clone(&self) -> Self {
        let empty = Self::new(&self.recipe, self.capacity, self.shown.runner.clone());
        Self { renumbers: empty.takes_births(), ..empty }
    }
}

/// Lends `visit` each of an instance's offloaded pools.
#[inline(never)]
pub(crate) fn each_offloaded(instance: &mut Instance, mut visit: impl FnMut(&mut Offloaded, &mut Instance)) {
    for index in 0..instance.pools.len() {
        if let Some(mut pool) = instance.pools[index].offloaded.take() {
            visit(&mut pool, instance);
            instance.pools[index].offloaded = Some(pool);
        }
    }
}

impl Offloaded {
    pub fn new(recipe: &Recipe, capacity: u32, runner: Arc<dyn Runner>) -> Self {
        Self {
            recipe: recipe.clone(),
            capacity,

            shown: OffloadedView { runner, mark: 0, extent: Extent::default(), speed: 0.0 },
            births: Vec::with_capacity(recipe.most_births()),
            next_number: 0,
            renumbers: false,
            time_left: None,
            envelopes: Default::default(),
            period: 0.0,
            longest_life: 0.0,
            is_new: true,
            collider_origin: None,
        }
    }

    /// Whether rates and bursts feed the pool, and it is not kept full.
    pub fn takes_births(&self) -> bool {
        self.recipe.most_births() > 0
    }

    /// Moves the particles to a runner with `capacity` lanes, if that is more than they have.
    pub fn grow(&mut self, capacity: u32) -> Result<(), WorldError> {
        if capacity > self.capacity {
            self.shown.runner = self.shown.runner.grown(capacity).ok_or(WorldError::OutOfMemory)?;
            self.capacity = capacity;
        }
        Ok(())
    }

    /// Whether the pool is sure to have no particles.
    pub fn is_empty(&self) -> bool {
        self.time_left.is_none()
    }

    /// An upper bound on how many of the births given to the runner are alive.
    pub fn most_live(&self) -> u32 {
        self.envelopes[0].with(self.envelopes[1]).births.min(self.capacity)
    }

    pub fn clear(&mut self) {
        (self.time_left, self.envelopes, self.collider_origin) = (None, Default::default(), None);
    }

    pub fn add_births(&mut self, births: Births) {
        if births.count > 0 {
            self.renumbers |= replace(&mut self.next_number, births.first_number.wrapping_add(births.count))
                != births.first_number;
            self.births.push(births);
        }
    }

    /// Runs the sub-step that has just been planned.
    pub fn advance(&mut self, instance: &mut Instance, scenery: &Scenery) {
        let (pool, compiled) = (self.recipe.0.pool, self.recipe.compiled());
        let parameter =
            &|index: usize| Interval::around([instance.rig.values[index], instance.rig.earlier[index]]);
        self.longest_life =
            self.longest_life.max(self.recipe.0.program.compiled().amounts.life_limits(pool, parameter).max);
        let (seconds, longest_life) = (to_seconds(instance.step), self.longest_life);
        let is_ready =
            |emitter: usize| instance.is_ready(self.recipe.0.program.compiled().emitters[emitter].waits_for);
        let replaces = compiled.filler.is_some() && instance.replaces(pool);
        let fills = instance.is_emitting() && compiled.filler.is_some_and(is_ready);
        let starts_empty = self.is_empty();
        self.time_left = match fills || (replaces && !starts_empty) || !self.births.is_empty() {
            true => Some(longest_life.into()),
            false => self.time_left.map(|left| left - f64::from(seconds)).filter(|&left| left > 0.0),
        };
        if self.is_empty() {
            return self.clear();
        }
        if self.period > longest_life {
            (self.envelopes, self.period) = ([Envelope::default(), self.envelopes[0]], 0.0);
        }
        self.period += seconds;

        let state = &mut instance.pools[pool];
        let (first_id, id_stride) = state.ids.starting_at(0);
        // The runner numbers the births that fill lanes, so `serial` only tells whether that was reset.
        let renumbers =
            take(&mut self.renumbers) || (compiled.filler.is_some() && replace(&mut state.serial, 1) == 0);
        let staggers = take(&mut self.is_new) || !instance.filled || seconds > longest_life;
        let filled_lanes = if fills { instance.thinned(self.capacity.into()) as u32 } else { 0 };
        let mut births = take(&mut self.births);
        let substep = Substep {
            starts_empty,
            seconds,
            births: &births,
            replaces,
            filled_lanes,
            staggers,
            renumbers,
            first_id,
            id_stride,
            ..Substep::default()
        };
        self.send(substep, instance, scenery);
        births.clear();
        self.births = births;
    }

    /// Brings the draw columns up to date, with no step.
    pub fn redraw(&mut self, instance: &Instance, scenery: &Scenery) {
        if !self.is_empty() {
            self.send(Substep::default(), instance, scenery);
        }
    }

    /// Moves world-space particles by `shift`. Call it after the instance itself has been shifted.
    pub fn shift(&mut self, shift: Vec3, instance: &Instance, scenery: &Scenery) {
        if !self.is_empty() && self.recipe.compiled().space == Space::World {
            self.envelopes.iter_mut().for_each(|envelope| envelope.shift(shift));
            self.send(Substep { shift, ..Substep::default() }, instance, scenery);
        }
    }

    /// Gives `substep` its values, runs it, and works out the bounds after it.
    #[inline(never)]
    fn send(&mut self, substep: Substep<'_>, instance: &Instance, scenery: &Scenery) {
        let (recipe, pool, mut ranges) = (&*self.recipe.0, self.recipe.compiled(), Ranges::UNKNOWN);
        let code = &pool.code;
        let values = &mut [0.0; Recipe::MAX_VALUES][..recipe.values.len()];
        values.copy_from_slice(&recipe.values);
        values[0] = to_seconds(instance.step);
        code.inputs.fill(instance, scenery, |temp, value| {
            values[temp.0] = value;
            ranges.set(Operand::Temp(temp), Interval::constant(value));
        });
        values[recipe.style] = instance.controls.size;
        instance.controls.tint.write_to_slice(&mut values[recipe.style + 1..]);

        let bound =
            |ranges: &mut Ranges, list: &[Instruction]| list.iter().for_each(|it| it.op.bound(ranges));
        let (age, mut envelope) = (self.longest_life, Envelope::default());
        ranges.set(Operand::Column(Column::AGE), Interval::new(0.0, age));
        ranges.set(Operand::Temp(Temp::STEP), Interval::new(0.0, values[0]));
        for declared in &code.layout.declared {
            declared
                .columns()
                .zip(declared.ranges)
                .for_each(|(column, range)| ranges.set(Operand::Column(Column(column)), range));
        }
        bound(&mut ranges, &code.instance);
        for (Source { placing, launch, .. }, &first) in code.sources.iter().zip(&recipe.sources) {
            let [emitter, node] =
                [placing.emitter_node, placing.pool_node].map(|node| instance.path_of(node));
            let parts =
                |path: &Path| if path.is_moving() { path.parts() } else { Path::still(path.to).parts() };
            let ends = |parameter: usize| [instance.rig.values[parameter], instance.rig.earlier[parameter]];
            let driven =
                code.parameters.iter().map(|&(parameter, _)| glam::Vec2::from(ends(parameter)).extend(0.0));
            let launch_vectors = [placing.inherited(emitter), Vec3::X * instance.launch_speed];
            let vectors = parts(emitter).into_iter().chain(parts(node)).chain(launch_vectors).chain(driven);
            for (index, vector) in vectors.enumerate() {
                vector.write_to_slice(&mut values[first + 3 * index..]);
            }
            for &(parameter, temp) in &code.parameters {
                ranges.set(Operand::Temp(temp), Interval::around(ends(parameter)));
            }
            bound(&mut ranges, launch);
            envelope = envelope.with(Envelope::of_births(placing, instance, &ranges));
        }
        self.shown.mark = self.shown.runner.run(&Substep { values, ..substep });

        Column::POSITION
            .into_iter()
            .chain(Column::VELOCITY)
            .for_each(|column| ranges.set(Operand::Column(column), Interval::ANY));
        bound(&mut ranges, &code.step);
        let Ranges { acceleration, offset, collider_origin: origin, .. } = ranges;
        let has_jumped =
            substep.shift == Vec3::ZERO && self.collider_origin.is_some_and(|last| Some(last) != origin);
        self.collider_origin = origin;
        self.envelopes[0].is_pushed |= has_jumped || origin.is_none();
        if substep.seconds > 0.0 {
            let births = substep.births.iter().map(|births| births.count).sum();
            let latest = Envelope { acceleration, offset, longest_step: substep.seconds, births, ..envelope };
            self.envelopes[0] = self.envelopes[0].with(latest);
        }
        let whole = self.envelopes[0].with(self.envelopes[1]);
        let (low, high, speed) = whole.reach(&self.recipe, age, origin.unwrap_or_default());
        for axis in Column::VELOCITY {
            ranges.set(Operand::Column(axis), Interval::new(-speed, speed));
        }
        if let Some(scale) = code.layout.scale() {
            ranges.set(Operand::Column(scale), Interval::new(0.0, whole.scale));
        }
        bound(&mut ranges, &code.look);
        let sizes = [Some(code.layout.size), code.layout.height, code.layout.depth].into_iter().flatten();
        let largest = sizes.map(|it| ranges.magnitude(Operand::Column(it))).fold(0.0, f32::max);
        let size = (largest.min(pool.largest_size()) * instance.controls.size).min(pool.largest_size());
        (self.shown.extent, self.shown.speed) = (Extent::around(low, high, size * 1.01), speed);
    }
}

/// Holds the particles of one pool of one instance, and steps them.
pub trait Runner: Any + Send + Sync {
    /// Runs a sub-step, now or later, in the order of the calls, which come on the world's thread.
    ///
    /// Returns any number that stands for the state after the sub-step.
    /// [`runner_of`](crate::offload::runner_of) hands it back, so a render thread knows how far to catch up.
    fn run(&self, substep: &Substep<'_>) -> u64;

    /// A runner with `capacity` lanes that takes over this one's particles, counts and marks. Its further lanes are free.
    /// With `None`, the call that needed the room fails with [`WorldError::OutOfMemory`].
    fn grown(&self, _capacity: u32) -> Option<Arc<dyn Runner>> {
        None
    }
}

/// What happens to each lane of an offloaded pool, in the order of the fields.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Substep<'a> {
    /// The numbers that the recipe's WGSL reads with its `value` function.
    pub values: &'a [f32],
    /// Whether every lane counts as free, whatever it holds. It is true in the first sub-step.
    pub starts_empty: bool,
    /// The offset to add to each position, birthplace and tail.
    pub shift: Vec3,
    /// The seconds for which each particle is stepped. With 0 it is not, and only its look may change.
    pub seconds: f32,
    /// New particles, which take free lanes in order. Those that find none are dropped and take no number:
    /// each later birth's number is lower by as many as have been dropped.
    pub births: &'a [Births],
    /// Whether a particle that dies is replaced at that instant. The replacement's seed is the dead
    /// particle's id plus 0x9E3779B9, and it is stepped for the rest of the sub-step.
    pub replaces: bool,
    /// The number of lanes, from the first, that get a birth if they are free by now. It is held and not
    /// stepped. The number is 0 unless the pool is kept full, and below the capacity at lower detail.
    pub filled_lanes: u32,
    /// Whether the births that fill lanes start at a random part of their lives.
    pub staggers: bool,
    /// Whether the counts of dropped births and of births that filled lanes are first reset to 0.
    pub renumbers: bool,
    /// The seed of birth number 0. Birth n has `first_id` + n × `id_stride`, wrapping.
    pub first_id: u32,
    /// The difference between the seeds of two births in a row, wrapping.
    pub id_stride: u32,
}

/// Births in a row from one emitter. Birth n, from 0, is stepped for
/// `last` + ⌊(`count` − 1 − n) ÷ `together`⌋ × `interval` seconds.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Births {
    /// The index of the emitter's source, which is the argument of the recipe's `run_launch`.
    pub source: u32,
    /// The number of the first birth, had none been dropped.
    pub first_number: u32,
    /// The number of births.
    pub count: u32,
    /// The seed of the first birth's id.
    pub first_id: u32,
    /// The difference between the seeds of two births in a row, wrapping. With 0, seeds follow from numbers.
    pub id_stride: u32,
    /// The number of births at each instant.
    pub together: u32,
    /// Seconds from the last birth to the end of the sub-step.
    pub last: f32,
    /// Seconds between two instants of birth.
    pub interval: f32,
}
