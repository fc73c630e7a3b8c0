//! Values that belong to an instance and a sub-step, not to the effect.
//!
//! A block spans many instances, so each such value reaches an operation as a scratch column. The
//! operation then never asks whose lanes it is working on.

use alloc::vec::Vec;

use glam::Vec3;

use super::Operand;
use crate::base::{BEAT, Ticks, Timeline, to_seconds};
use crate::effect::{Basis, Space, Value};
use crate::storage::Temp;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Input {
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
    /// The number of particles that the pool is to keep.
    KeptCount,
    /// 0 in a prewarm, and then 1.
    Warm,
    /// A whole number that changes once in each `period` of seconds.
    Epoch {
        period: Value,
    },
    /// Seconds since the last beat.
    SinceBeat,
    /// The world's seconds in one of the instance's, while it sees the host's scenery travel. Otherwise 0.
    WorldRate,
    /// The world's seconds from the end of the sub-step to that of the step, while it sees the host's scenery travel.
    WorldAhead,
}

/// An input of three columns. It is in the pool's space unless it says otherwise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Input3 {
    /// A point of the effect's own.
    Point(Vec3),
    /// A multiple of a vector along the world's axes.
    WorldVector(Vec3, Value),
    /// A multiple of a vector along the world's axes, times the instance's scale.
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
    /// The host's ambient colour.
    Ambient,
}

/// The instant of a sub-step at which an input is read.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum When {
    #[default]
    End,
    Midway,
    /// At both ends, for its change in a second.
    Rate,
}

/// All the inputs of one pool, and the scratch columns that it has taken.
#[derive(Default)]
pub(crate) struct Inputs {
    pub pool: usize,
    pub space: Space,
    pub node: Option<usize>,
    pub basis: Basis,
    pub is_pinned: bool,
    pub timeline: Timeline,
    pub engine_step: Option<Ticks>,
    /// When the inputs that are requested now will be read.
    pub when: When,
    pub scalars: Vec<((Input, When), Temp)>,
    pub vectors: Vec<((Input3, When), [Temp; 3])>,
    /// The nodes that `vectors` follow.
    pub nodes: Vec<usize>,
    /// The columns of every request so far, in turn.
    pub requested: Vec<Temp>,
    /// The columns that [`Inputs::work`] has handed out.
    pub work: Vec<Temp>,
    /// The columns that it has beyond the fixed ones.
    pub reserved: usize,
}

impl Inputs {
    /// The scratch column that will hold `input`.
    pub fn request(&mut self, input: Input) -> Temp {
        let input = (input, self.when);
        let known = self.scalars.iter().find(|(known, _)| *known == input);
        let temp = known.map(|&(_, temp)| temp).unwrap_or_else(|| {
            let [temp] = self.reserve();
            self.scalars.push((input, temp));
            temp
        });
        self.requested.push(temp);
        temp
    }

    pub fn request3(&mut self, input: Input3) -> [Temp; 3] {
        let followed = match input {
            Input3::Node(node) | Input3::NodeInWorld(node) => node,
            Input3::AlongNode(node, _) => Some(node),
            _ => None,
        };
        for node in [followed, self.node.filter(|_| self.space != Space::World)].into_iter().flatten() {
            if !self.nodes.contains(&node) {
                self.nodes.push(node);
            }
        }
        let input = (input, self.when);
        let known = self.vectors.iter().find(|(known, _)| *known == input);
        let temps = known.map(|&(_, temps)| temps).unwrap_or_else(|| {
            let temps = self.reserve();
            self.vectors.push((input, temps));
            temps
        });
        self.requested.extend(temps);
        temps
    }

    /// The columns that will hold what a second adds to `input`.
    pub fn rate_of(&mut self, input: Input3) -> [Temp; 3] {
        let before = core::mem::replace(&mut self.when, When::Rate);
        let temps = self.request3(input);
        self.when = before;
        temps
    }

    /// The length of one of the effect's [beats](crate::effect::Pool#beats).
    pub fn beat(&self) -> Ticks {
        self.engine_step.unwrap_or(BEAT)
    }

    /// Seconds by which the velocity that moves a particle is ahead of its own: half of an engine's step.
    pub fn lead(&self) -> f32 {
        to_seconds(self.engine_step.unwrap_or(0) / 2)
    }

    /// A constant costs no column.
    pub fn operand(&mut self, value: Value) -> Operand {
        match value {
            Value::Constant(number) => Operand::Constant(number),
            Value::Parameter(index) => Operand::Temp(self.request(Input::Parameter(index))),
        }
    }

    /// Scratch columns that belong to the caller alone.
    pub fn reserve<const N: usize>(&mut self) -> [Temp; N] {
        self.reserved += N;
        core::array::from_fn(|column| Temp(self.temps() - N + column))
    }

    /// Scratch columns, from number `first` on, that all operations share. None finds in them what it left.
    pub fn work<const N: usize>(&mut self, first: usize) -> [Temp; N] {
        while self.work.len() < first + N {
            let [temp] = self.reserve();
            self.work.push(temp);
        }
        core::array::from_fn(|column| self.work[first + column])
    }

    /// The scratch columns that hold inputs.
    pub fn columns(&self) -> impl Iterator<Item = Temp> {
        self.scalars.iter().map(|&(_, temp)| temp).chain(self.vectors.iter().flat_map(|&(_, temps)| temps))
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.scalars.is_empty() && self.vectors.is_empty()
    }

    /// Scratch columns that the pool needs in all.
    pub fn temps(&self) -> usize {
        Temp::FIRST_INPUT + self.reserved
    }
}
