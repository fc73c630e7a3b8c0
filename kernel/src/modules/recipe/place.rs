//! A [`Placing`] as operations.

use glam::Vec3;

use super::{Placement, Placing};
use crate::effect::Space;
use crate::offload::{Live, Writer};
use crate::world::{Instance, Path};

impl Placing {
    pub fn write(&self, out: &mut Writer) {
        let Self { space, emitter_node, pool_node, scales_velocity, inherit_velocity: _, captured: _ } =
            *self;
        let mut along =
            |name, node| _ = out.op(name).live(Live::Poses(node), &[3; 8]).live(Live::Pace(node), &[3]);
        if space != Space::Local {
            along(if scales_velocity { "place" } else { "place_unscaled" }, emitter_node);
        }
        if space == Space::Following {
            along("leave_origin", pool_node);
        }
        out.op("add_impetus").live(Live::Impetus, &[1, 3]);
    }

    /// See [`Live::Impetus`].
    pub fn impetus(&self, instance: &Instance) -> [f32; 4] {
        let Placement { speed_scale, inherited, .. } = self.at_emitter(instance);
        [speed_scale, inherited.x, inherited.y, inherited.z]
    }

    /// From a launch's reach to a box around this sub-step's births, and their greatest speed.
    pub fn reach(&self, instance: &Instance, (radius, speed): (f32, f32)) -> (Vec3, Vec3, f32) {
        let Placement { path, speed_scale, inherited, .. } = self.at_emitter(instance);
        let start = |path: &Path| if path.is_moving() { path.from } else { path.to };
        let span = |path: &Path| [Vec3::min, Vec3::max].map(|pick| pick(start(path).origin, path.to.origin));
        let [mut low, mut high] = path.map_or([Vec3::ZERO; 2], span);
        if self.space == Space::Following {
            let [least, most] = span(instance.path_of(self.pool_node));
            (low, high) = (low - most, high - least);
        }
        // However the axes are turned or sheared, no vector grows by more than the length of their lengths.
        let stretch = path.map_or(1.0, |path| {
            let longest = |axis: usize| path.to.axes[axis].length().max(start(path).axes[axis].length());
            Vec3::from([0, 1, 2].map(longest)).length()
        });
        let hastening = if self.scales_velocity || path.is_none() { stretch } else { Vec3::ONE.length() };
        let speed = speed * speed_scale.abs() * hastening + inherited.length();
        (low - radius * stretch, high + radius * stretch, speed)
    }
}
