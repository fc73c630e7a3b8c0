//! Works out the [`Inputs`] of one instance's sub-step.

use core::f64::consts::TAU;

use glam::Vec3;

use super::{Instance, Placement};
use crate::base::{
    GOLDEN, MAX_MAGNITUDE, MAX_STATE, Pose, Ticks, clamped, in_range, limited, mix, snap, step_ticks,
    to_precise_seconds, to_seconds,
};
use crate::compile::{Amount, Compiled};
use crate::effect::Space;
use crate::ops::{Input, Input3, Inputs, Value, When};
use crate::scenery::Scenery;
use crate::storage::Temp;

impl Inputs {
    /// Gives `write` the scratch column and the value of each of one instance's inputs.
    #[inline(always)]
    pub fn fill(&self, instance: &Instance, scenery: &Scenery, mut write: impl FnMut(Temp, f32)) {
        let midway = (instance.step as i64 - self.engine_step.unwrap_or(0) as i64) / 2;
        for &((input, when), temp) in &self.scalars {
            let moment = InstanceAt { instance, ago: if when == When::Midway { midway } else { 0 } };
            let value = match input {
                Input::Parameter(index) => moment.given(Value::Parameter(index)),
                Input::Phase { turns_per_unit, radians_per_second, turns } => {
                    self.phase(moment, turns_per_unit, radians_per_second, turns)
                }
                _ => self.value(input, moment),
            };
            write(temp, snap(value));
        }
        let moves = || instance.step > 0 && (instance.path.is_moving() || instance.rig.nodes.moving);
        for &((input, when), temps) in &self.vectors {
            let at = |ago| self.vector(input, InstanceAt { instance, ago }, scenery);
            let vector = match when {
                When::Rate if moves() => (at(0) - at(instance.step as i64)) / to_seconds(instance.step),
                When::Rate => Vec3::ZERO,
                When::Start if moves() => at(instance.step as i64),
                _ => at(if when == When::Midway { midway } else { 0 }),
            };
            let ([x, y, z], vector) = (temps, clamped(vector));
            write(x, vector.x);
            write(y, vector.y);
            write(z, vector.z);
        }
    }

    fn value(&self, input: Input, moment: InstanceAt<'_>) -> f32 {
        let (InstanceAt { instance, ago }, beat) = (moment, self.beat());
        let given = |value: Value| moment.given(value);
        let has_history = || {
            matches!(instance.placement, Placement::Settled | Placement::Moved) && !instance.is_prewarm_step
        };
        let world_rate = || if has_history() { 1.0 / instance.time_scale } else { 0.0 };
        match input {
            Input::Constant(number) => number,
            Input::Time => to_seconds(instance.elapsed().saturating_add_signed(-ago)),
            Input::Step => to_seconds(instance.step),
            Input::Scale => instance.path.to.mean_scale(false).min(MAX_STATE),
            Input::Timeline { period } => {
                to_seconds(self.timeline.position(instance.elapsed().saturating_add_signed(-ago)) % period)
            }
            Input::Phase { turns_per_unit, radians_per_second, turns } => {
                self.phase(moment, turns_per_unit, radians_per_second, turns)
            }
            Input::Parameter(index) => given(Value::Parameter(index)),

            Input::Length(length) => in_range(given(length) * instance.path.to.mean_scale(false)),
            Input::KeptCount => instance.pools[self.pool].kept_count as f32,
            Input::Warm => f32::from(!instance.is_prewarm_step),
            Input::Epoch { period } => {
                let ticks = Some(step_ticks(given(period))).filter(|&ticks| ticks > 0).unwrap_or(beat);
                // The last tick of the sub-step, so that each shape lasts for equally many.
                let epoch = instance.clock.saturating_sub(1) / ticks;
                (mix(epoch as u32 ^ (epoch >> 32) as u32) >> 8) as f32
            }
            Input::SinceBeat => to_seconds(instance.elapsed() % beat),
            Input::WorldRate => in_range(world_rate()),
            Input::WorldAhead => in_range(in_range(world_rate()) * to_seconds(instance.substeps.remaining())),
        }
    }

    /// An [`Input::Phase`].
    #[inline(always)]
    fn phase(
        &self,
        InstanceAt { instance, ago }: InstanceAt<'_>,
        turns_per_unit: Vec3,
        rate: f32,
        turns: f32,
    ) -> f32 {
        let by_time =
            to_precise_seconds(instance.clock.saturating_add_signed(-ago)) * f64::from(rate) * (1.0 / TAU);
        let origin = self.origin(instance);
        let along = |axis: usize| origin[axis] * f64::from(turns_per_unit[axis]);
        fraction(by_time - (along(0) + along(1) + along(2)) + f64::from(turns)) as f32
    }

    fn vector(&self, input: Input3, moment: InstanceAt<'_>, scenery: &Scenery) -> Vec3 {
        let (instance, frame) = (moment.instance, || moment.pose(self.node));
        let vector = {
            #[inline(always)]
            |world: Vec3| if self.space == Space::Local { frame().local_vector(world) } else { world }
        };
        let point = |world: Vec3| {
            if self.space == Space::World { world } else { vector(world - moment.origin(self.node)) }
        };
        match input {
            Input3::Point(own) if self.space == Space::World && !self.is_pinned => {
                moment.pose(None).world_point(own)
            }
            Input3::Point(fixed) => {
                let origin = self.origin(instance);
                [0, 1, 2].map(|axis| (f64::from(fixed[axis]) + origin[axis]) as f32).into()
            }
            Input3::WorldVector(world, factor) => {
                vector(limited(world * moment.given(factor), MAX_MAGNITUDE))
            }
            Input3::ScaledVector(world, factor) => vector(limited(
                world * moment.given(factor) * instance.path.to.mean_scale(false),
                MAX_MAGNITUDE,
            )),
            Input3::Node(node) => point(moment.origin(node)),
            Input3::NodeInWorld(node) => self.basis.in_world(moment.origin(node)),
            Input3::AlongNode(node, length) => vector(moment.pose(Some(node)).axes[2] * moment.given(length)),
            Input3::AxisInWorld(axis) => {
                let axes = if self.space == Space::Local { frame().axes } else { Vec3::AXES };
                self.basis.in_world(axes[axis])
            }
            Input3::InstanceAxis(axis) => moment.pose(None).axes[axis],
            Input3::AxisInInstance(axis) => moment.pose(None).local_vector(Vec3::AXES[axis]),
            Input3::AxisInNode(node, axis) => moment.pose(node).local_vector(Vec3::AXES[axis]),
            Input3::Ambient => scenery.environment.ambient,
            Input3::Camera => point(self.basis.own(scenery.environment.camera)),
        }
    }

    /// Where the pool's node is in the pool's space.
    pub fn node_position(&self, instance: &Instance) -> Vec3 {
        let path = instance.path_of(self.node);
        if self.space == Space::World { path.before_end(0.0).origin } else { Vec3::ZERO }
    }

    /// The origin of the effect's noise, and of all else that the effect pins, in the pool's space.
    fn origin(&self, instance: &Instance) -> [f64; 3] {
        if self.space == Space::World { instance.origin } else { [0.0; 3] }
    }
}

impl Instance {
    /// One of its numbers at the end of the sub-step. A formula takes its random draws from `id`.
    #[inline(always)]
    pub fn amount(&self, amount: Amount, program: &Compiled, scenery: &Scenery, id: u32) -> f32 {
        match amount {
            Amount::Constant(number) => number,
            Amount::Parameter(index) | Amount::Keyed(index) => self.rig.values[index],
            Amount::Formula(index) => self.formula(index, program, scenery, (id, 0)),
        }
    }

    /// The value of the formula with this `index`, so many ticks `ago`.
    #[inline(never)]
    pub fn formula(
        &self,
        index: usize,
        program: &Compiled,
        scenery: &Scenery,
        (id, ago): (u32, Ticks),
    ) -> f32 {
        let (code, moment) =
            (&program.amounts.formulas[index], InstanceAt { instance: self, ago: ago as i64 });
        let inputs = &program.pools[code.pool].code.inputs;
        code.value(id, &|input| snap(inputs.value(input, moment)), &|input| {
            clamped(inputs.vector(input, moment, scenery))
        })
    }

    /// The births of an emitter's triggered burst. Each has its own random draws.
    pub fn signal_count(&self, count: Amount, emitter: usize, program: &Compiled, scenery: &Scenery) -> u32 {
        self.amount(
            count,
            program,
            scenery,
            mix(self.draws_of(emitter) ^ mix(self.clock as u32 ^ (self.clock >> 32) as u32)),
        ) as u32
    }

    /// The id of an emitter's own random draws, which stay the same while the instance plays.
    #[inline]
    pub fn draws_of(&self, emitter: usize) -> u32 {
        mix(mix(self.seed as u32 ^ GOLDEN.wrapping_mul(emitter as u32 + 1)) ^ (self.seed >> 32) as u32)
    }
}

/// What `number` has beyond the whole number below it. `floor` is a call on targets without an instruction for it.
#[inline(always)]
fn fraction(number: f64) -> f64 {
    const ALL_WHOLE: f64 = (1_u64 << 52) as f64;
    let rest = if number.abs() < ALL_WHOLE { number - number as i64 as f64 } else { 0.0 };
    if rest < 0.0 { rest + 1.0 } else { rest }
}

/// An instance `ago` ticks before the end of its sub-step. Beyond that end only its clock is known.
#[derive(Clone, Copy)]
struct InstanceAt<'a> {
    instance: &'a Instance,
    ago: i64,
}

impl InstanceAt<'_> {
    #[inline]
    fn given(self, value: Value) -> f32 {
        let Self { instance: Instance { rig, step, .. }, ago } = self;
        match value {
            Value::Parameter(index) if ago > 0 => {
                rig.values[index] + (rig.earlier[index] - rig.values[index]) * (ago as f32 / *step as f32)
            }
            Value::Parameter(index) => rig.values[index],
            Value::Constant(number) => number,
        }
    }

    #[inline]
    fn origin(self, node: Option<usize>) -> Vec3 {
        self.instance.path_of(node).origin_before_end(to_seconds(self.ago.max(0) as Ticks))
    }

    #[inline]
    fn pose(self, node: Option<usize>) -> Pose {
        let path = self.instance.path_of(node);
        path.before_end(to_seconds(self.ago.max(0) as Ticks))
    }
}
