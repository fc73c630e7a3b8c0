//! Between a pool's space and the world's, for the modules that deal with the host's things.

use glam::Vec3;

use super::input::{Input3, Inputs};
use crate::effect::{Space, Value};
use crate::simd::{Simd, Vec3s};
use crate::storage::{Block, Temp};

/// A part that is `None` changes nothing.
#[derive(Clone, Copy, Debug)]
pub(super) struct PoolFrame {
    origin: Option<[Temp; 3]>,
    /// The pool's axes in the world.
    axes: Option<[[Temp; 3]; 3]>,
    /// The world's axes in the pool's space.
    inverse: Option<[[Temp; 3]; 3]>,
}

impl PoolFrame {
    pub fn new(inputs: &mut Inputs) -> Self {
        let basis = inputs.basis;
        let turns = inputs.space == Space::Local || basis.converts();
        Self {
            origin: (inputs.space != Space::World).then(|| inputs.request3(Input3::NodeInWorld(inputs.node))),
            axes: turns.then(|| [0, 1, 2].map(|axis| inputs.request3(Input3::AxisInWorld(axis)))),
            inverse: turns.then(|| {
                Vec3::AXES.map(|axis| inputs.request3(Input3::WorldVector(basis.own(axis), Value::ONE)))
            }),
        }
    }

    #[inline(always)]
    pub fn world_vector<S: Simd>(&self, block: &Block<'_, S>, i: usize, vector: Vec3s<S>) -> Vec3s<S> {
        along(&self.axes, block, i, vector)
    }

    #[inline(always)]
    pub fn world_point<S: Simd>(&self, block: &Block<'_, S>, i: usize, point: Vec3s<S>) -> Vec3s<S> {
        match self.origin {
            Some(origin) => self.world_vector(block, i, point) + block.read3(origin, i),
            None => self.world_vector(block, i, point),
        }
    }

    #[inline(always)]
    pub fn own_vector<S: Simd>(&self, block: &Block<'_, S>, i: usize, vector: Vec3s<S>) -> Vec3s<S> {
        along(&self.inverse, block, i, vector)
    }

    #[inline(always)]
    pub fn own_point<S: Simd>(&self, block: &Block<'_, S>, i: usize, point: Vec3s<S>) -> Vec3s<S> {
        match self.origin {
            Some(origin) => self.own_vector(block, i, point - block.read3(origin, i)),
            None => self.own_vector(block, i, point),
        }
    }
}

#[inline(always)]
fn along<S: Simd>(
    axes: &Option<[[Temp; 3]; 3]>,
    block: &Block<'_, S>,
    i: usize,
    vector: Vec3s<S>,
) -> Vec3s<S> {
    let Some([x, y, z]) = *axes else { return vector };
    vector.along([block.read3(x, i), block.read3(y, i), block.read3(z, i)]).tamed()
}
