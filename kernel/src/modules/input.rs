//! Values that belong to an instance and a sub-step, not to the effect.
//!
//! A block spans many instances, so each such value reaches a module as a scratch column. The
//! module then never asks whose lanes it is working on.

use alloc::vec::Vec;
use core::f64::consts::TAU;
use core::ops::Range;

use glam::Vec3;

use super::scalar::Scalar;
use crate::effect::{Pool, Space, Value};
use crate::numbers::{in_range, snap, tamed};
use crate::program::Basis;
use crate::random::mix;
use crate::storage::{Table, Temp};
use crate::time::{Ticks, Timeline, step_ticks, to_precise_seconds, to_seconds};
use crate::world::{Instance, Surroundings};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Input {
    /// Seconds along the timeline at the end of the sub-step, modulo `period`.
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
}

/// An input of three columns. It is in the pool's space unless it says otherwise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Input3 {
    /// A fixed point, which shifts with the world's origin.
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
    Camera,
}

/// All the inputs of one pool.
#[derive(Debug)]
pub(crate) struct Inputs {
    pool: usize,
    pub(super) space: Space,
    pub(super) node: Option<usize>,
    pub(super) basis: Basis,
    timeline: Timeline,
    scalars: Vec<(Input, Temp)>,
    vectors: Vec<(Input3, [Temp; 3])>,
    work: Vec<Temp>,
    temps: usize,
}

impl Inputs {
    pub fn new(index: usize, pool: &Pool, timeline: Timeline, basis: Basis) -> Self {
        let (scalars, vectors, work) = (Vec::new(), Vec::new(), Vec::new());
        let (space, node, temps) = (pool.space, pool.node, Temp::FIRST_INPUT);
        Self { pool: index, space, node, basis, timeline, scalars, vectors, work, temps }
    }

    /// The scratch column that will hold `input`.
    pub(super) fn request(&mut self, input: Input) -> Temp {
        self.scalars.iter().find(|(known, _)| *known == input).map(|&(_, temp)| temp).unwrap_or_else(|| {
            let [temp] = self.reserve();
            self.scalars.push((input, temp));
            temp
        })
    }

    pub(super) fn request3(&mut self, input: Input3) -> [Temp; 3] {
        self.vectors.iter().find(|(known, _)| *known == input).map(|&(_, temps)| temps).unwrap_or_else(|| {
            let temps = self.reserve();
            self.vectors.push((input, temps));
            temps
        })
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
        for &(input, temp) in &self.scalars {
            scratch.column_mut(temp)[lanes.clone()].fill(snap(self.value(input, instance)));
        }
        for &(input, temps) in &self.vectors {
            for (temp, coordinate) in
                temps.into_iter().zip(tamed(self.vector(input, instance, surroundings)).to_array())
            {
                scratch.column_mut(temp)[lanes.clone()].fill(coordinate);
            }
        }
    }

    fn value(&self, input: Input, instance: &Instance) -> f32 {
        let given = |value: Value| value.given(&instance.rig.values);
        match input {
            Input::Timeline { period } => to_seconds(self.timeline.position(instance.elapsed()) % period),
            Input::Phase { turns_per_unit, radians_per_second, turns } => {
                let by_time =
                    to_precise_seconds(instance.clock) * f64::from(radians_per_second) * (1.0 / TAU);
                let origin = self.origin(instance);
                let [x, y, z] = [0, 1, 2].map(|axis| origin[axis] * f64::from(turns_per_unit[axis]));
                let turns = by_time - (x + y + z) + f64::from(turns);
                (turns - libm::floor(turns)) as f32
            }
            Input::Parameter(index) => instance.rig.values[index],
            Input::Length(length) if self.space == Space::Local => given(length),
            Input::Length(length) => in_range(given(length) * instance.path.to.mean_scale(false)),
            Input::Upkept => instance.pools[self.pool].upkept as f32,
            Input::Warm => f32::from(!instance.warms),
            Input::Epoch { period } => {
                let ticks = step_ticks(given(period)).max(1);
                // The last tick of the sub-step, so that each shape lasts for equally many.
                let epoch = instance.clock.saturating_sub(1) / ticks;
                (mix(epoch as u32 ^ (epoch >> 32) as u32) >> 8) as f32
            }
        }
    }

    fn vector(&self, input: Input3, instance: &Instance, surroundings: &Surroundings) -> Vec3 {
        let frame = || instance.pose_now(self.node);
        let vector =
            |world: Vec3| if self.space == Space::Local { frame().local_vector(world) } else { world };
        let point =
            |world: Vec3| if self.space == Space::World { world } else { vector(world - frame().origin) };
        match input {
            Input3::Point(fixed) => {
                let origin = self.origin(instance);
                [0, 1, 2].map(|axis| (f64::from(fixed[axis]) + origin[axis]) as f32).into()
            }
            Input3::WorldVector(world, factor) => {
                vector((world * factor.given(&instance.rig.values)).map(in_range))
            }
            Input3::ScaledVector(world, factor) => vector(
                (world * factor.given(&instance.rig.values) * instance.path.to.mean_scale(false))
                    .map(in_range),
            ),
            Input3::Node(node) => point(instance.pose_now(node).origin),
            Input3::NodeInWorld(node) => self.basis.in_world(instance.pose_now(node).origin),
            Input3::AlongNode(node, length) => {
                vector(instance.pose_now(Some(node)).axes[2] * length.given(&instance.rig.values))
            }
            Input3::AxisInWorld(axis) => self.basis.in_world(if self.space == Space::Local {
                frame().axes[axis]
            } else {
                Vec3::AXES[axis]
            }),
            Input3::Camera => point(self.basis.own(surroundings.environment.camera)),
        }
    }

    /// Where the pool's node is in the pool's space.
    pub fn node_position(&self, instance: &Instance) -> Vec3 {
        if self.space == Space::World { instance.pose_now(self.node).origin } else { Vec3::ZERO }
    }

    /// Where the host's shifts have taken the origin of the pool's space.
    fn origin(&self, instance: &Instance) -> [f64; 3] {
        if self.space == Space::World { instance.origin } else { [0.0; 3] }
    }
}
