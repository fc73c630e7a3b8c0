//! Values that belong to an instance and a sub-step, not to the effect.
//!
//! A block spans many instances, so each such value reaches an operation as a scratch column. The
//! operation then never asks whose lanes it is working on.

use alloc::vec::Vec;
use core::f32::consts::TAU;

use glam::Vec3;

use crate::base::{BEAT, Ticks, Timeline, to_seconds};
use crate::effect::{Basis, Space};
use crate::storage::Temp;

/// A number that an input takes as it is, with no operation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Value {
    Constant(f32),
    Parameter(usize),
}

impl Value {
    pub const ONE: Self = Self::Constant(1.0);
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Input {
    /// A constant, for an operation that takes only columns.
    Constant(f32),
    /// Seconds since the instance started.
    Time,
    /// Seconds in the sub-step.
    Step,
    /// The mean length of the instance's axes.
    Scale,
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
    /// A number times the instance's scale.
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

impl Input {
    /// The phase of a wave, given in radians.
    pub fn phase(frequency: Vec3, radians_per_second: f32, phase: f32) -> Self {
        Self::Phase { turns_per_unit: frequency / TAU, radians_per_second, turns: phase / TAU }
    }

    /// What a unit along each axis adds to it, if it is a phase.
    pub fn turns_per_unit(self) -> Vec3 {
        if let Self::Phase { turns_per_unit, .. } = self { turns_per_unit } else { Vec3::ZERO }
    }

    /// The parameter that it follows from, if any.
    pub fn parameter(self) -> Option<usize> {
        if let Self::Parameter(index) | Self::Length(Value::Parameter(index)) = self {
            Some(index)
        } else {
            None
        }
    }
}

/// For each axis, the phase of the sine that pushes along it in an Arnold–Beltrami–Childress flow. Then those of the cosines.
pub(crate) fn wave_phases(frequency: f32, sine_rates: Vec3, cosine_rates: Vec3) -> [[Input; 3]; 2] {
    // A cosine is a sine that is a quarter of a turn ahead.
    [(sine_rates, 1, 0.0), (cosine_rates, 2, TAU / 4.0)].map(|(rates, axes_on, phase)| {
        [0, 1, 2]
            .map(|pushed| Input::phase(Vec3::AXES[(pushed + axes_on) % 3] * frequency, rates[pushed], phase))
    })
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
    /// One of the pool's axes, in a node's frame.
    AxisInNode(Option<usize>, usize),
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
    Start,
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
            Input3::Node(node) | Input3::NodeInWorld(node) | Input3::AxisInNode(node, _) => node,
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
        self.request3_at(input, When::Rate)
    }

    pub fn request3_at(&mut self, input: Input3, when: When) -> [Temp; 3] {
        let before = core::mem::replace(&mut self.when, when);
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
