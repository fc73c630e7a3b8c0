//! Values that belong to an instance and a sub-step, not to the effect.
//!
//! A block spans many instances, so each such value reaches a module as a scratch column. The
//! module then never asks whose lanes it is working on.

use alloc::vec::Vec;
use core::f64::consts::TAU;
use core::ops::Range;

use glam::Vec3;

use crate::effect::Space;
use crate::limits::MAX_MAGNITUDE;
use crate::program::snap;
use crate::storage::{Table, Temp};
use crate::time::{Ticks, Timeline, to_precise_seconds, to_seconds};
use crate::world::Instance;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Input {
    /// Seconds along the timeline at the end of the sub-step, modulo `period`.
    Timeline { period: Ticks },
    /// One coordinate of a fixed point of the pool's space, which shifts with the world's origin.
    Point { axis: usize, value: f32 },
    /// The phase, in turns, of a wave that travels along `axis`, at the origin.
    Phase { axis: usize, radians_per_second: f32, turns_per_unit: f32, turns: f32 },
    /// One coordinate of a world vector, in the instance's frame.
    LocalVector { axis: usize, world: Vec3 },
}

/// All the inputs of one pool.
#[derive(Debug)]
pub(crate) struct Inputs {
    space: Space,
    timeline: Timeline,
    inputs: Vec<Input>,
}

impl Inputs {
    pub fn new(space: Space, timeline: Timeline) -> Self {
        Self { space, timeline, inputs: Vec::new() }
    }

    /// The scratch column that will hold `input`.
    pub(super) fn request(&mut self, input: Input) -> Temp {
        let index = self.inputs.iter().position(|known| *known == input).unwrap_or_else(|| {
            self.inputs.push(input);
            self.inputs.len() - 1
        });
        Temp(Temp::FIRST_INPUT + index)
    }

    pub(super) fn request_point(&mut self, point: Vec3) -> [Temp; 3] {
        [0, 1, 2].map(|axis| self.request(Input::Point { axis, value: point[axis] }))
    }

    pub fn is_empty(&self) -> bool {
        self.inputs.is_empty()
    }

    /// Scratch columns that the pool needs in all.
    pub fn temps(&self) -> usize {
        Temp::FIRST_INPUT + self.inputs.len()
    }

    /// Writes one instance's values into these lanes.
    #[inline(always)]
    pub fn fill(&self, scratch: &mut Table<'_>, lanes: Range<usize>, instance: &Instance) {
        for (index, input) in self.inputs.iter().enumerate() {
            let value = snap(self.value(*input, instance));
            scratch.column_mut(Temp::FIRST_INPUT + index)[lanes.clone()].fill(value);
        }
    }

    fn value(&self, input: Input, instance: &Instance) -> f32 {
        let origin = if self.space == Space::World { instance.origin } else { [0.0; 3] };
        match input {
            Input::Timeline { period } => to_seconds(self.timeline.position(instance.elapsed()) % period),
            Input::Point { axis, value } => (f64::from(value) + origin[axis]) as f32,
            Input::Phase { axis, radians_per_second, turns_per_unit, turns } => {
                let by_time =
                    to_precise_seconds(instance.clock) * f64::from(radians_per_second) * (1.0 / TAU);
                let turns = by_time - origin[axis] * f64::from(turns_per_unit) + f64::from(turns);
                (turns - libm::floor(turns)) as f32
            }
            Input::LocalVector { axis, world } => {
                // Cramer's rule. A flattened frame has no inverse, and gets no vector.
                let axes = instance.path.to.axes;
                let across = axes[(axis + 1) % 3].cross(axes[(axis + 2) % 3]);
                let volume = across.dot(axes[axis]);
                if volume.abs() < 1e-27 {
                    return 0.0;
                }
                (across.dot(world) / volume).clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE)
            }
        }
    }
}
