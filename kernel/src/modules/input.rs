//! Values that belong to an instance and a sub-step, not to the effect.
//!
//! A block spans many instances, so each such value reaches a module as a scratch column. The
//! module then never asks whose lanes it is working on.

use alloc::vec::Vec;
use core::f64::consts::TAU;
use core::ops::Range;

use glam::Vec3;

use super::scalar::Scalar;
use crate::effect::{Effect, Space, Value};
use crate::numbers::{in_range, snap, tamed};
use crate::program::Basis;
use crate::random::mix;
use crate::storage::{Table, Temp};
use crate::time::{BEAT, Ticks, Timeline, step_ticks, to_precise_seconds, to_seconds, to_ticks};
use crate::world::{Instance, Pose, Surroundings};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Input {
    /// Seconds along the timeline, modulo `period`.
    Timeline {
        period: Ticks,
    },
    /// The phase, in turns, of a travelling wave at the origin.
    Phase {
        turns_per_unit: Vec3,
        radians_per_second: f32,
        turns: f32,
    },
    Parameter(usize),
    /// A length of the effect's, in the pool's space.
    Length(Value),
    /// The number of particles that the pool's upkeep wants.
    Upkept,
    /// 0 in a prewarm, and then 1.
    Warm,
    /// A whole number that changes once in each `period` of seconds.
    Epoch {
        period: Value,
    },
    /// Seconds since the last beat.
    SinceBeat,
    /// The world's seconds in one of the instance's, while it sees the host's scenery travel. Otherwise 0.
    WorldPace,
    /// Likewise, the world's seconds from the end of the sub-step to that of the step.
    WorldAhead,
}

/// An input of three columns. It is in the pool's space unless it says otherwise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Input3 {
    /// A point of the effect's own.
    Point(Vec3),
    /// A multiple of a vector along the world's axes.
    WorldVector(Vec3, Value),
    /// The same, times the instance's scale.
    ScaledVector(Vec3, Value),
    /// A node's origin.
    Node(Option<usize>),
    /// A node's origin, in the host's world.
    NodeInWorld(Option<usize>),
    /// A multiple of a node's Z axis.
    AlongNode(usize, Value),
    /// One of the pool's axes, in the host's world.
    AxisInWorld(usize),
    /// One of the instance's axes.
    InstanceAxis(usize),
    /// One of the pool's axes, in the instance's frame.
    AxisInInstance(usize),
    Camera,
}

/// The instant of a sub-step at which an input is read.
#[derive(Clone, Copy, Debug, PartialEq)]
enum When {
    End,
    Midway,
    /// At both ends, for its change in a second.
    Rate,
}

/// All the inputs of one pool.
#[derive(Debug)]
pub(crate) struct Inputs {
    pool: usize,
    pub(super) space: Space,
    pub(super) node: Option<usize>,
    pub(super) basis: Basis,
    pub(super) is_pinned: bool,
    timeline: Timeline,
    engine_step: Option<Ticks>,
    /// That of the requests which are being made.
    when: When,
    scalars: Vec<((Input, When), Temp)>,
    vectors: Vec<((Input3, When), [Temp; 3])>,
    work: Vec<Temp>,
    temps: usize,
}

impl Inputs {
    pub fn new(effect: &Effect, pool: usize, timeline: Timeline) -> Self {
        Self {
            pool,
            space: effect.pools[pool].space,
            node: effect.pools[pool].node,
            basis: Basis::of(effect),
            is_pinned: effect.pinned,
            timeline,
            engine_step: effect.engine_step.map(to_ticks),
            when: When::End,
            scalars: Vec::new(),
            vectors: Vec::new(),
            work: Vec::new(),
            temps: Temp::FIRST_INPUT,
        }
    }

    /// The scratch column that will hold `input`.
    pub(super) fn request(&mut self, input: Input) -> Temp {
        let input = (input, self.when);
        self.scalars.iter().find(|(known, _)| *known == input).map(|&(_, temp)| temp).unwrap_or_else(|| {
            let [temp] = self.reserve();
            self.scalars.push((input, temp));
            temp
        })
    }

    pub(super) fn request3(&mut self, input: Input3) -> [Temp; 3] {
        let input = (input, self.when);
        self.vectors.iter().find(|(known, _)| *known == input).map(|&(_, temps)| temps).unwrap_or_else(|| {
            let temps = self.reserve();
            self.vectors.push((input, temps));
            temps
        })
    }

    /// The columns that will hold what a second adds to `input`.
    pub(super) fn rate_of(&mut self, input: Input3) -> [Temp; 3] {
        self.at(When::Rate, |inputs| inputs.request3(input))
    }

    /// All that `request` asks for is read in the middle of the sub-step, and not at its end.
    pub(super) fn midway<T>(&mut self, request: impl FnOnce(&mut Self) -> T) -> T {
        self.at(When::Midway, request)
    }

    fn at<T>(&mut self, when: When, request: impl FnOnce(&mut Self) -> T) -> T {
        let before = core::mem::replace(&mut self.when, when);
        let requested = request(self);
        self.when = before;
        requested
    }

    /// Seconds in one of the effect's [beats](crate::effect::Pool#beats).
    pub fn beat(&self) -> f32 {
        to_seconds(self.engine_step.unwrap_or(BEAT))
    }

    /// Seconds by which the velocity that moves a particle is ahead of its own: half of an engine's step.
    pub(super) fn lead(&self) -> f32 {
        to_seconds(self.engine_step.unwrap_or(0) / 2)
    }

    /// A constant costs no column.
    pub(super) fn scalar(&mut self, value: Value) -> Scalar {
        match value {
            Value::Constant(number) => Scalar::Constant(number),
            Value::Parameter(index) => Scalar::Column(self.request(Input::Parameter(index))),
        }
    }

    /// Scratch columns that belong to the caller alone.
    pub fn reserve<const N: usize>(&mut self) -> [Temp; N] {
        self.temps += N;
        core::array::from_fn(|column| Temp(self.temps - N + column))
    }

    /// Scratch columns, from number `first` on, that all modules share. None finds in them what it left.
    pub(super) fn work<const N: usize>(&mut self, first: usize) -> [Temp; N] {
        while self.work.len() < first + N {
            let [temp] = self.reserve();
            self.work.push(temp);
        }
        core::array::from_fn(|column| self.work[first + column])
    }

    pub fn is_empty(&self) -> bool {
        self.scalars.is_empty() && self.vectors.is_empty()
    }

    /// Scratch columns that the pool needs in all.
    pub fn temps(&self) -> usize {
        self.temps
    }

    /// Writes one instance's values into these lanes.
    #[inline(always)]
    pub fn fill(
        &self,
        scratch: &mut Table<'_>,
        lanes: Range<usize>,
        instance: &Instance,
        surroundings: &Surroundings,
    ) {
        let midway = (instance.step as i64 - self.engine_step.unwrap_or(0) as i64) / 2;
        for &((input, when), temp) in &self.scalars {
            let moment = Moment { instance, ago: if when == When::Midway { midway } else { 0 } };
            scratch.column_mut(temp)[lanes.clone()].fill(snap(self.value(input, moment)));
        }
        let moves = instance.step > 0 && (instance.path.is_moving() || instance.rig.moving);
        for &((input, when), temps) in &self.vectors {
            let at = |ago| self.vector(input, Moment { instance, ago }, surroundings);
            let vector = match when {
                When::Rate if moves => (at(0) - at(instance.step as i64)) / to_seconds(instance.step),
                When::Rate => Vec3::ZERO,
                _ => at(if when == When::Midway { midway } else { 0 }),
            };
            for (temp, coordinate) in temps.into_iter().zip(tamed(vector).to_array()) {
                scratch.column_mut(temp)[lanes.clone()].fill(coordinate);
            }
        }
    }

    fn value(&self, input: Input, moment: Moment<'_>) -> f32 {
        let (Moment { instance, ago }, beat) = (moment, self.engine_step.unwrap_or(BEAT));
        let given = |value: Value| moment.given(value);
        let world_pace =
            || if instance.sees_scenery_travel && !instance.warms { 1.0 / instance.pace } else { 0.0 };
        match input {
            Input::Timeline { period } => {
                to_seconds(self.timeline.position(instance.elapsed().saturating_add_signed(-ago)) % period)
            }
            Input::Phase { turns_per_unit, radians_per_second, turns } => {
                let by_time = to_precise_seconds(instance.clock.saturating_add_signed(-ago))
                    * f64::from(radians_per_second)
                    * (1.0 / TAU);
                let origin = self.origin(instance);
                let [x, y, z] = [0, 1, 2].map(|axis| origin[axis] * f64::from(turns_per_unit[axis]));
                let turns = by_time - (x + y + z) + f64::from(turns);
                (turns - libm::floor(turns)) as f32
            }
            Input::Parameter(index) => given(Value::Parameter(index)),
            Input::Length(length) if self.space == Space::Local => given(length),
            Input::Length(length) => in_range(given(length) * instance.path.to.mean_scale(false)),
            Input::Upkept => instance.pools[self.pool].upkept as f32,
            Input::Warm => f32::from(!instance.warms),
            Input::Epoch { period } => {
                let ticks = Some(step_ticks(given(period))).filter(|&ticks| ticks > 0).unwrap_or(beat);
                // The last tick of the sub-step, so that each shape lasts for equally many.
                let epoch = instance.clock.saturating_sub(1) / ticks;
                (mix(epoch as u32 ^ (epoch >> 32) as u32) >> 8) as f32
            }
            Input::SinceBeat => to_seconds(instance.elapsed() % beat),
            Input::WorldPace => in_range(world_pace()),
            Input::WorldAhead => in_range(in_range(world_pace()) * to_seconds(instance.substeps.remaining())),
        }
    }

    fn vector(&self, input: Input3, moment: Moment<'_>, surroundings: &Surroundings) -> Vec3 {
        let (instance, frame) = (moment.instance, || moment.pose(self.node));
        let vector =
            |world: Vec3| if self.space == Space::Local { frame().local_vector(world) } else { world };
        let point =
            |world: Vec3| if self.space == Space::World { world } else { vector(world - frame().origin) };
        match input {
            Input3::Point(own) if self.space == Space::World && !self.is_pinned => {
                moment.pose(None).world_point(own)
            }
            Input3::Point(fixed) => {
                let origin = self.origin(instance);
                [0, 1, 2].map(|axis| (f64::from(fixed[axis]) + origin[axis]) as f32).into()
            }
            Input3::WorldVector(world, factor) => vector((world * moment.given(factor)).map(in_range)),
            Input3::ScaledVector(world, factor) => {
                vector((world * moment.given(factor) * instance.path.to.mean_scale(false)).map(in_range))
            }
            Input3::Node(node) => point(moment.pose(node).origin),
            Input3::NodeInWorld(node) => self.basis.in_world(moment.pose(node).origin),
            Input3::AlongNode(node, length) => vector(moment.pose(Some(node)).axes[2] * moment.given(length)),
            Input3::AxisInWorld(axis) => self.basis.in_world(if self.space == Space::Local {
                frame().axes[axis]
            } else {
                Vec3::AXES[axis]
            }),
            Input3::InstanceAxis(axis) => moment.pose(None).axes[axis],
            Input3::AxisInInstance(axis) => moment.pose(None).local_vector(Vec3::AXES[axis]),
            Input3::Camera => point(self.basis.own(surroundings.environment.camera)),
        }
    }

    /// Where the pool's node is in the pool's space.
    pub fn node_position(&self, instance: &Instance) -> Vec3 {
        if self.space == Space::World { instance.pose_now(self.node).origin } else { Vec3::ZERO }
    }

    /// Where the origin of the effect's noise is in the pool's space, and of all else that it pins.
    fn origin(&self, instance: &Instance) -> [f64; 3] {
        if self.space == Space::World { instance.origin } else { [0.0; 3] }
    }
}

/// An instance, some ticks before the end of its sub-step. Only its clock is known beyond that end.
#[derive(Clone, Copy)]
struct Moment<'a> {
    instance: &'a Instance,
    ago: i64,
}

impl Moment<'_> {
    fn given(self, value: Value) -> f32 {
        let Self { instance: Instance { rig, step, .. }, ago } = self;
        match value {
            Value::Parameter(index) if ago > 0 => {
                rig.values[index] + (rig.earlier[index] - rig.values[index]) * (ago as f32 / *step as f32)
            }
            _ => value.given(&rig.values),
        }
    }

    #[inline]
    fn pose(self, node: Option<usize>) -> Pose {
        let path = self.instance.path_of(node);
        if path.is_moving() { path.before_end(to_seconds(self.ago.max(0) as Ticks)) } else { path.to }
    }
}
