//! Keeps particles in a box around the camera.

use glam::Vec3;

use crate::limits::MAX_STATE;
use crate::simd::{Simd, pass};
use crate::storage::{Block, Column, Temp};

pub(super) fn wrap<S: Simd>(block: &Block<'_, S>, camera: [Temp; 3], size: Vec3) {
    pass!(block.simd, move || {
        for axis in (0..3).filter(|&axis| size[axis] > 0.0) {
            let (position, camera) = (block.column(Column::POSITION[axis]), block.temp(camera[axis]));
            for i in block.registers() {
                let boxes_out = ((position.get(i) - camera.get(i)) / size[axis]).round();
                position.set(i, (position.get(i) - boxes_out * size[axis]).limited(MAX_STATE));
            }
        }
    });
}
