//! Keeps particles in a box around the camera.

use glam::Vec3;

use super::input::{Input3, Inputs};
use crate::limits::MAX_STATE;
use crate::simd::{Simd, pass};
use crate::storage::{Block, Column, Layout, Temp};

#[derive(Clone, Copy, Debug)]
pub(super) struct Wrapping {
    camera: [Temp; 3],
    size: Vec3,
    tail: Option<[Column; 3]>,
    /// For a pool with a trail, how far each particle has jumped. The trail has to jump with it.
    pub jump: Option<[Temp; 3]>,
}

impl Wrapping {
    pub fn new(size: Vec3, layout: &Layout, inputs: &mut Inputs) -> Self {
        let jump = (!layout.trail.is_empty()).then(|| inputs.reserve());
        Self { camera: inputs.request3(Input3::Camera), size, tail: layout.tail, jump }
    }

    pub fn wrap<S: Simd>(&self, block: &Block<'_, S>) {
        pass!(block.simd, move || {
            for axis in (0..3).filter(|&axis| self.size[axis] > 0.0) {
                let (position, camera) =
                    (block.column(Column::POSITION[axis]), block.temp(self.camera[axis]));
                let tail = self.tail.map(|tail| block.column(tail[axis]));
                let start = self.jump.map(|_| block.temp(Temp::START[axis]));
                for i in block.registers() {
                    let boxes_out = ((position.get(i) - camera.get(i)) / self.size[axis]).round();
                    let jump = (boxes_out * -self.size[axis]).limited(MAX_STATE);
                    for place in [Some(position), tail, start] {
                        let Some(place) = place else { continue };
                        place.set(i, (place.get(i) + jump).limited(MAX_STATE));
                    }
                    if let Some(jumps) = self.jump {
                        block.temp(jumps[axis]).set(i, jump);
                    }
                }
            }
        });
    }
}
