//! Less emission further from the camera.

use glam::Vec3;

use super::Instance;
use crate::numbers::{length, snap, tamed};
use crate::program::Compiled;

/// Less emission further from the [camera](super::Environment::camera). It scales rates, bursts, volleys
/// and pools that are kept full, but not upkeeps, links or what the host asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lod {
    /// Up to this distance, in the world's units, it emits in full.
    pub near: f32,
    /// From this one on, it emits its least. In between the share falls in a straight line.
    pub far: f32,
    /// That share, from 0 to 1. Above 0, a burst keeps at least one birth.
    pub least: f32,
}

impl Lod {
    /// Full emission up to `near`, falling to a share of `least` at `far`.
    pub const fn new(near: f32, far: f32, least: f32) -> Self {
        Self { near, far, least }
    }

    fn share_at(self, distance: f32) -> f32 {
        if distance <= self.near {
            1.0
        } else if distance >= self.far {
            self.least
        } else {
            self.least + (1.0 - self.least) * ((self.far - distance) / (self.far - self.near))
        }
    }
}

impl Instance {
    pub(super) fn set_detail(&mut self, detail: f32, program: &Compiled) {
        (self.detail, self.rate) = (detail, snap(self.controls.rate * detail));
        if program.tops_up {
            let filled = self.pools.iter_mut().zip(&program.pools).filter(|(_, pool)| pool.filler.is_some());
            filled.for_each(|(state, _)| state.lapsed = detail < 1.0);
        }
    }

    /// The share of `births` that its level of detail leaves, rounded up.
    #[inline]
    pub fn thinned(&self, births: u64) -> u64 {
        // The margin keeps a share that is a little over its decimal value from adding a birth.
        if self.detail < 1.0 {
            libm::ceil(births as f64 * f64::from(self.detail) * (1.0 - 1e-6)) as u64
        } else {
            births
        }
    }

    #[inline(never)]
    pub(super) fn follow_camera(&mut self, program: &Compiled, camera: Vec3) {
        let distance = length(tamed(program.basis.in_world(self.target.origin) - camera));
        self.set_detail(self.controls.lod.map_or(1.0, |lod| snap(lod.share_at(distance)).min(1.0)), program);
    }
}
