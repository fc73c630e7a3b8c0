//! What an instance knows of a pool whose particles it does not hold.

use alloc::sync::Arc;
use core::mem::{replace, take};

use glam::Vec3;

use super::envelope::Envelope;
use super::recipe::MAX_TEMPS;
use super::{Live, Recipe, Runner, Substep};
use crate::effect::Space;
use crate::modules::Extent;
use crate::storage::{Table, Temp, Vector};
use crate::time::to_seconds;
use crate::world::{Instance, Surroundings};

pub(crate) struct Offloaded {
    recipe: Recipe,
    pub capacity: u32,
    pub shown: Shown,
    /// Seconds until the last particle must have died. `None` while there are none.
    time_left: Option<f32>,
    /// For the present stretch of time, and for the one before it, which was at least a life long.
    envelopes: [Envelope; 2],
    stretch: f32,
    /// Whether it has had no particles yet, whatever its instance has had.
    is_new: bool,
    /// Where the colliders were in the last sub-step.
    collider_origin: Option<Vec3>,
}

/// What an item has in place of columns.
#[derive(Clone)]
pub(crate) struct Shown {
    pub runner: Arc<dyn Runner>,
    /// What the runner last returned.
    pub mark: u64,
    pub extent: Extent,
    /// No particle is faster.
    pub speed: f32,
}

/// A sub-step in which nothing happens.
const STILL: Substep<'_> = Substep {
    values: &[],
    starts_empty: false,
    shift: Vec3::ZERO,
    seconds: 0.0,
    replaces: false,
    filled_lanes: 0,
    staggers: false,
    renumbers: false,
    first_id: 0,
    id_stride: 0,
};

/// The particles cannot be copied, so the copy has none. That is what a restored world gets.
impl Clone for Offloaded {
    fn clone(&self) -> Self {
        Self::new(&self.recipe, self.capacity, self.shown.runner.clone())
    }
}

impl Offloaded {
    pub(super) fn new(recipe: &Recipe, capacity: u32, runner: Arc<dyn Runner>) -> Self {
        let shown = Shown { runner, mark: 0, extent: Extent::default(), speed: 0.0 };
        let envelopes = Default::default();
        Self {
            recipe: recipe.clone(),
            capacity,
            shown,
            time_left: None,
            envelopes,
            stretch: 0.0,
            is_new: true,
            collider_origin: None,
        }
    }

    fn pool(&self) -> usize {
        self.recipe.0.pool
    }

    /// Whether it is sure to have no particles.
    fn is_empty(&self) -> bool {
        self.time_left.is_none()
    }

    fn clear(&mut self) {
        (self.time_left, self.envelopes, self.collider_origin) = (None, Default::default(), None);
    }

    #[inline(never)]
    fn advance(&mut self, instance: &mut Instance, surroundings: &Surroundings) {
        let (pool, compiled, seconds) = (self.pool(), self.recipe.compiled(), to_seconds(instance.step));
        let emitter = &self.recipe.0.program.effect().emitters[compiled.sources[0].emitter];
        let (replaces, longest_life) = (instance.replaces(pool), compiled.life_limits.max);
        let (fills, starts_empty) =
            (instance.emitting && instance.is_ready(emitter.waits_for), self.is_empty());
        self.time_left = match fills || (replaces && !starts_empty) {
            true => Some(longest_life),
            false => self.time_left.map(|left| left - seconds).filter(|&left| left > 0.0),
        };
        if self.is_empty() {
            return self.clear();
        }
        if self.stretch > longest_life {
            (self.envelopes, self.stretch) = ([Envelope::default(), self.envelopes[0]], 0.0);
        }
        self.stretch += seconds;

        let (state, mut ids) = (&mut instance.pools[pool], [0; 2]);
        state.ids.write(0, &mut ids);
        // The runner counts the births. All that is left of that here is whether the count has been set back.
        let renumbers = replace(&mut state.serial, 1) == 0;
        let staggers = take(&mut self.is_new) || !instance.filled || seconds > longest_life;
        let filled_lanes = if fills { instance.thinned(self.capacity.into()) as u32 } else { 0 };
        let (first_id, id_stride) = (ids[0], ids[1].wrapping_sub(ids[0]));
        let substep = Substep {
            starts_empty,
            seconds,
            replaces,
            filled_lanes,
            staggers,
            renumbers,
            first_id,
            id_stride,
            ..STILL
        };
        self.send(substep, instance, surroundings);
    }

    /// Gives `substep` its values and runs it.
    #[inline(never)]
    fn send(&mut self, substep: Substep<'_>, instance: &Instance, surroundings: &Surroundings) {
        let (recipe, compiled) = (&*self.recipe.0, self.recipe.compiled());
        let (source, pool) = (&compiled.sources[0], &recipe.program.effect().pools[recipe.pool]);
        let inputs = &mut Table { vectors: &mut [Vector::ZERO; MAX_TEMPS], stride: 1 };
        compiled.inputs.fill(inputs, 0..2, instance, surroundings);
        inputs.column_mut(Temp::STEP)[Live::EARLIER] = to_seconds(instance.step);
        source.launch.read_parameters(inputs, 0..2, instance);

        let values = &mut [0.0; Recipe::MAX_VALUES][..recipe.values.len()];
        values.copy_from_slice(&recipe.values);
        let impetus = source.placing.impetus(instance);
        for &(first, live) in &recipe.live {
            live.write(&mut values[first..], (inputs, impetus), instance, surroundings);
        }
        self.shown.mark = self.shown.runner.run(&Substep { values, ..substep });

        let (origin, is_still) = compiled.motion.origin(inputs);
        let is_still = is_still
            && (substep.shift != Vec3::ZERO || self.collider_origin.is_none_or(|last| last == origin));
        self.collider_origin = Some(origin);
        self.envelopes[0].is_pushed |= !is_still;
        if substep.seconds > 0.0 {
            let (low, high, speed) = source.placing.reach(instance, source.launch.reach(inputs));
            let (acceleration, longest_step) = (compiled.motion.strongest(inputs), substep.seconds);
            self.envelopes[0] = self.envelopes[0].with(Envelope {
                low,
                high,
                speed,
                acceleration,
                longest_step,
                is_pushed: false,
            });
        }
        let age = compiled.life_limits.max;
        let (low, high, speed) =
            self.envelopes[0].with(self.envelopes[1]).reach(pool, age, origin, compiled.inputs.beat());
        let size =
            (compiled.looks.largest(age, speed) * instance.controls.size.abs()).min(compiled.largest_size());
        (self.shown.extent, self.shown.speed) = (Extent::around(low, high, size * 1.01), speed);
    }
}

impl Instance {
    /// Runs the sub-step that has just been planned.
    #[inline(never)]
    pub fn step_offloaded(&mut self, surroundings: &Surroundings) {
        self.each_offloaded(|pool, instance| pool.advance(instance, surroundings));
    }

    /// Brings the draw columns up to date, with no step.
    pub fn redraw_offloaded(&mut self, surroundings: &Surroundings) {
        self.each_offloaded(|pool, instance| {
            if !pool.is_empty() {
                pool.send(STILL, instance, surroundings);
            }
        });
    }

    /// Call it when all else has been shifted.
    pub fn shift_offloaded(&mut self, shift: Vec3, surroundings: &Surroundings) {
        self.each_offloaded(|pool, instance| {
            if !pool.is_empty() && pool.recipe.compiled().space == Space::World {
                pool.envelopes.iter_mut().for_each(|envelope| envelope.shift(shift));
                pool.send(Substep { shift, ..STILL }, instance, surroundings);
            }
        });
    }

    pub fn clear_offloaded(&mut self) {
        self.each_offloaded(|pool, _| pool.clear());
    }

    /// The pool with this index, if it is offloaded and may have particles.
    #[inline]
    pub fn live_offloaded(&self, pool: usize) -> Option<&Offloaded> {
        self.pools[pool].offloaded.as_deref().filter(|pool| !pool.is_empty())
    }

    fn each_offloaded(&mut self, mut visit: impl FnMut(&mut Offloaded, &mut Self)) {
        for index in 0..self.pools.len() {
            if let Some(mut pool) = self.pools[index].offloaded.take() {
                visit(&mut pool, self);
                self.pools[index].offloaded = Some(pool);
            }
        }
    }
}
