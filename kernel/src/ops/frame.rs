//! Between two spaces, of which the inner may move through the outer.

use glam::Vec3;

use super::{Flight, Input3, Inputs, Value};
use crate::base::{Floats, Simd, Vec3s};
use crate::effect::Space;
use crate::storage::{Block, Temp};

/// An inner space in an outer one, at the end of the sub-step. A part that is `None` changes nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SpaceFrame {
    pub origin: Option<[Temp; 3]>,
    /// The inner axes in the outer space.
    pub axes: Option<[[Temp; 3]; 3]>,
    /// The outer axes in the inner space.
    pub inverse: Option<[[Temp; 3]; 3]>,
    /// What a second adds to the origin.
    pub velocity: Option<[Temp; 3]>,
    /// What a second adds to the axes.
    pub turning: Option<[[Temp; 3]; 3]>,
}

impl SpaceFrame {
    /// The pool's space in the host's world. Its motion is left out unless it `is_swept`.
    pub fn of_pool(is_swept: bool, inputs: &mut Inputs) -> Self {
        let (basis, is_local) = (inputs.basis, inputs.space == Space::Local);
        let origin = (inputs.space != Space::World).then_some(Input3::NodeInWorld(inputs.node));
        let axes = (is_local || basis.converts()).then(|| [0, 1, 2].map(Input3::AxisInWorld));
        let inverse = Vec3::AXES.map(|axis| Input3::WorldVector(basis.own(axis), Value::ONE));
        Self {
            origin: origin.map(|origin| inputs.request3(origin)),
            axes: axes.map(|axes| axes.map(|axis| inputs.request3(axis))),
            inverse: axes.map(|_| inverse.map(|axis| inputs.request3(axis))),
            velocity: origin.filter(|_| is_swept).map(|origin| inputs.rate_of(origin)),
            turning: axes.filter(|_| is_swept && is_local).map(|axes| axes.map(|axis| inputs.rate_of(axis))),
        }
    }

    /// The space of the pool's colliders in its own.
    pub fn of_colliders(inputs: &mut Inputs) -> Self {
        if inputs.space != Space::World {
            return Self::default();
        }
        let (origin, axes) = (Input3::Point(Vec3::ZERO), [0, 1, 2].map(Input3::InstanceAxis));
        let follows = !inputs.is_pinned;
        Self {
            origin: Some(inputs.request3(origin)),
            axes: follows.then(|| axes.map(|axis| inputs.request3(axis))),
            inverse: follows.then(|| [0, 1, 2].map(|axis| inputs.request3(Input3::AxisInInstance(axis)))),
            velocity: follows.then(|| inputs.rate_of(origin)),
            turning: follows.then(|| axes.map(|axis| inputs.rate_of(axis))),
        }
    }

    #[inline(always)]
    pub fn outer_vector<S: Simd>(&self, block: &Block<'_, S>, i: usize, vector: Vec3s<S>) -> Vec3s<S> {
        along(&self.axes, block, i, vector)
    }

    #[inline(always)]
    pub fn outer_point<S: Simd>(&self, block: &Block<'_, S>, i: usize, point: Vec3s<S>) -> Vec3s<S> {
        match self.origin {
            Some(origin) => self.outer_vector(block, i, point) + block.read3(origin, i),
            None => self.outer_vector(block, i, point),
        }
    }

    #[inline(always)]
    pub fn inner_vector<S: Simd>(&self, block: &Block<'_, S>, i: usize, vector: Vec3s<S>) -> Vec3s<S> {
        along(&self.inverse, block, i, vector)
    }

    #[inline(always)]
    pub fn inner_point<S: Simd>(&self, block: &Block<'_, S>, i: usize, point: Vec3s<S>) -> Vec3s<S> {
        match self.origin {
            Some(origin) => self.inner_vector(block, i, point - block.read3(origin, i)),
            None => self.inner_vector(block, i, point),
        }
    }

    /// How fast the frame takes an inner `point` through the outer space.
    #[inline(always)]
    pub fn velocity_at<S: Simd>(&self, block: &Block<'_, S>, i: usize, point: Vec3s<S>) -> Vec3s<S> {
        match (self.velocity, self.turning) {
            (Some(velocity), Some(_)) => block.read3(velocity, i) + along(&self.turning, block, i, point),
            (Some(velocity), None) => block.read3(velocity, i),
            _ => block.simd.splat3(Vec3::ZERO),
        }
    }

    /// In the outer space, a bound on how far a way there and back shifts the start of an `inner` flight. It is
    /// of the second order in the frame's turn, which a sub-step keeps small.
    #[inline(always)]
    pub fn round_trip_error<S: Simd>(&self, block: &Block<'_, S>, i: usize, inner: &Flight<S>) -> Vec3s<S> {
        (self.velocity_at(block, i, inner.start) * (inner.seconds * 0.25)).clamped()
    }

    /// The ends of an outer move of so many `seconds`, as the frame saw each in its time.
    #[inline(always)]
    pub fn inner_ends<S: Simd>(
        &self,
        block: &Block<'_, S>,
        i: usize,
        [start, end]: [Vec3s<S>; 2],
        seconds: Floats<S>,
    ) -> [Vec3s<S>; 2] {
        let mut start = self.inner_point(block, i, start);
        if self.velocity.is_some() {
            start = start + self.inner_vector(block, i, self.velocity_at(block, i, start) * seconds);
        }
        [start, self.inner_point(block, i, end)]
    }

    /// The reverse of [`SpaceFrame::inner_ends`].
    #[inline(always)]
    pub fn outer_ends<S: Simd>(
        &self,
        block: &Block<'_, S>,
        i: usize,
        [start, end]: [Vec3s<S>; 2],
        seconds: Floats<S>,
    ) -> [Vec3s<S>; 2] {
        let carried = (self.velocity_at(block, i, start) * seconds).clamped();
        [self.outer_point(block, i, start) - carried, self.outer_point(block, i, end)]
    }

    /// An outer flight in the inner space. Velocities are only turned: a moving surface pushes, and gives no speed.
    #[inline(always)]
    pub fn inner_flight<S: Simd>(&self, block: &Block<'_, S>, i: usize, mut flight: Flight<S>) -> Flight<S> {
        [flight.start, flight.end] = self.inner_ends(block, i, [flight.start, flight.end], flight.seconds);
        turn(&self.inverse, block, i, flight)
    }

    /// The reverse of [`SpaceFrame::inner_flight`].
    #[inline(always)]
    pub fn outer_flight<S: Simd>(&self, block: &Block<'_, S>, i: usize, mut flight: Flight<S>) -> Flight<S> {
        [flight.start, flight.end] = self.outer_ends(block, i, [flight.start, flight.end], flight.seconds);
        turn(&self.axes, block, i, flight)
    }
}

#[inline(always)]
fn turn<S: Simd>(
    axes: &Option<[[Temp; 3]; 3]>,
    block: &Block<'_, S>,
    i: usize,
    mut flight: Flight<S>,
) -> Flight<S> {
    if axes.is_some() {
        for vector in [&mut flight.start_velocity, &mut flight.velocity, &mut flight.acceleration] {
            *vector = along(axes, block, i, *vector);
        }
        flight.support = along(axes, block, i, flight.support).normalize_or(block.simd.splat3(Vec3::ZERO));
    }
    flight
}

#[inline(always)]
fn along<S: Simd>(
    axes: &Option<[[Temp; 3]; 3]>,
    block: &Block<'_, S>,
    i: usize,
    vector: Vec3s<S>,
) -> Vec3s<S> {
    let Some([x, y, z]) = *axes else { return vector };
    vector.along([block.read3(x, i), block.read3(y, i), block.read3(z, i)]).clamped()
}
