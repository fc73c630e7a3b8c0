//! The arcs on which the host's moves take an instance with ribbons, and its bound nodes, through a step.
//!
//! A ribbon shows the whole of a way, so straight moves from frame to frame would make it a polygon. An arc only bulges
//! to the side of such a move: it ends at the host's pose, and never runs on past that.

use glam::Vec3;

use super::Instance;
use crate::base::{
    BEAT, MAX_MAGNITUDE, MAX_STATE, Path, Pose, Ticks, length, limited, snap, to_seconds, unit_axis,
};
use crate::compile::Compiled;

/// Radians that an arc may turn in one sub-step. Its chord is then within 0.5% of its radius.
const WIDEST: f32 = 0.2;
/// An arc asks for no sub-step that is shorter than this.
const SHORTEST: Ticks = BEAT / 4;

/// One step's move. A turn by θ is kept as its axis times tan(θ/4) ÷ 2: a chord crossed with that is the way from the
/// chord's middle to the arc's.
#[derive(Clone, Copy, Default)]
pub(crate) struct Swing {
    /// How far the origin went in the latest step, or 0 after a jump. The rest lasts for one step.
    pub way: Vec3,
    from: Pose,
    /// The turn of the origin's arc, and that of the axes.
    bend: Vec3,
    spin: Vec3,
    /// The share of the arc that is still ahead.
    left: f32,
}

impl Swing {
    /// Sets out the next move, on the circle through its ends and the start of the last one. Where there is no such
    /// circle, what `is_hinged` turns about the axis that its own axes turn about, as a bone does.
    fn begin(&mut self, from: Pose, to: Pose, is_hinged: bool) {
        let (way, spin) =
            (limited(to.origin - from.origin, 2.0 * MAX_MAGNITUDE), turn_of(from.axes, to.axes));
        let bend = bend_of(self.way, way).unwrap_or(if is_hinged { spin } else { Vec3::ZERO });
        *self = Self { way, from, bend, spin, left: 1.0 };
    }

    /// About how far it turns, in radians.
    fn angle(&self) -> f32 {
        8.0 * length(self.bend).max(length(self.spin))
    }

    pub fn is_under_way(&self) -> bool {
        self.left > 0.0
    }

    /// Goes a `share` of what is left of the arc that ends at `to`, and returns the pose there.
    pub fn advance(&mut self, to: Pose, share: f32) -> Pose {
        self.left = snap(self.left * (1.0 - share));
        self.pose(to)
    }

    fn pose(&self, to: Pose) -> Pose {
        let Self { from, bend, spin, left, .. } = *self;
        if left <= 0.0 || left >= 1.0 {
            return to.toward(from, left);
        }
        // A parabola through the arc's middle, which for an eighth of a turn is within 0.1% of the radius.
        let along = |from: Vec3, to: Vec3, turn: Vec3, limit| {
            let chord = (to - from).map(snap);
            let bulge = chord.cross(turn).map(snap) * (4.0 * left * (1.0 - left));
            limited(to - chord * left + bulge, limit)
        };
        let axes = if spin == Vec3::ZERO {
            to.toward(from, left).axes
        } else {
            [0, 1, 2].map(|axis| along(from.axes[axis], to.axes[axis], spin, MAX_MAGNITUDE))
        };
        Pose { axes, origin: along(from.origin, to.origin, bend, MAX_STATE) }
    }
}

/// The turn of a `way`, on the circle through its ends and the start of the way `before` it. There is none from rest or
/// round a corner.
fn bend_of(before: Vec3, way: Vec3) -> Option<Vec3> {
    // The angle between the earlier way and both together is half of the arc's.
    let both = (before + way).map(snap);
    let ([earlier, later, whole], along) = ([before, way, both].map(length), before.dot(both));
    let is_smooth = before.dot(way) > 0.25 * earlier * later && along > 0.75 * earlier * whole;
    (is_smooth && 32.0 * earlier > later).then(|| {
        let [before, both] = [before, both].map(unit_axis);
        (before.cross(both).map(snap) / (2.0 + 2.0 * before.dot(both))).map(snap)
    })
}

/// The turn that takes some axes to others. It is 0 if none does, and near half a turn, which could go either way.
fn turn_of(from: [Vec3; 3], to: [Vec3; 3]) -> Vec3 {
    if from == to {
        return Vec3::ZERO;
    }
    let ([a, b, c], [x, y, z]) = (from.map(unit_axis), to.map(unit_axis));
    // The cosine of half the angle, and the axis times its sine, as in a quaternion.
    let cos = libm::sqrtf((1.0 + a.dot(x) + b.dot(y) + c.dot(z)).max(0.0)) / 2.0;
    let sin = (a.cross(x) + b.cross(y) + c.cross(z)).map(snap) / (4.0 * cos.max(0.05));
    let is_turn = cos > 0.05 && (sin.dot(sin) + cos * cos - 1.0).abs() < 0.25;
    if is_turn { (sin / (2.0 + 2.0 * cos)).map(snap) } else { Vec3::ZERO }
}

impl Instance {
    /// Sets out the arcs of a `step` whose path has been set out, and returns the longest sub-step that follows them.
    #[inline(never)]
    pub fn begin_swings(&mut self, program: &Compiled, step: Ticks) -> Ticks {
        let (path, nodes) = (&self.path, &mut self.rig.nodes);
        let Some((own, of_nodes)) = nodes.swings.split_last_mut() else { return step };
        own.begin(if path.is_moving() { path.from } else { path.to }, path.to, false);
        let mut angle = own.angle();
        for &(index, _) in program.skeleton.read.iter().filter(|_| !nodes.jumped) {
            let (joint, swing) = (&nodes.joints[index as usize], &mut of_nodes[index as usize]);
            if let Some(binding) = joint.binding {
                swing.begin(joint.path.to, binding, true);
                angle = angle.max(swing.angle());
            }
        }
        step.div_ceil((angle / WIDEST) as Ticks + 1).max(SHORTEST)
    }

    /// Makes the path the chord of the sub-step that has just begun.
    #[inline(never)]
    pub fn follow_swing(&mut self) {
        let Some(swing) = self.rig.nodes.swings.last_mut() else { return };
        let share = (self.step as f64 / (self.step + self.substeps.remaining()) as f64) as f32;
        let start = Path::still(swing.pose(self.target));
        self.path = start.toward(swing.advance(self.target, share), to_seconds(self.step));
    }
}
