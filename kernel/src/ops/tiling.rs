//! Length along a ribbon, in the tiles of its texture.

use glam::Vec3;

use crate::base::{clamped, length, snap};
use crate::effect::Draw;
use crate::storage::{Column, Layout};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Tiling {
    pub distance: Column,
    tiles_per_unit: f32,
}

impl Tiling {
    /// The tiles after which a distance starts again from 0, so that an old ribbon is as precise as a new one.
    pub const PERIOD: f32 = 256.0;
    /// The distance of a chain's newborn until the end of its sub-step.
    pub const UNMEASURED: f32 = -1.0;
    /// What measuring a chain takes for each particle of capacity.
    pub const SCRATCH_BYTES: usize = 16;

    /// `None` unless the pool is drawn as tiled ribbons.
    pub fn of(draw: &Draw, layout: &Layout) -> Option<Self> {
        Some(Self { distance: layout.distance()?, tiles_per_unit: 1.0 / draw.ribbon()?.tile? })
    }

    /// The distance that is a `way` further than another.
    #[inline(always)]
    pub fn after(self, distance: f32, way: Vec3) -> f32 {
        // From this many tiles on, a float has no fraction of one left.
        const MOST: f32 = (1 << 24) as f32;
        let sum = snap(distance + length(clamped(way)) * self.tiles_per_unit).min(MOST);
        sum - (sum / Self::PERIOD) as i32 as f32 * Self::PERIOD
    }
}
