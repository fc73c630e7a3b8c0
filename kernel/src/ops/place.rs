//! Takes newborns from their emitter's frame into their pool's space.
//!
//! It is done for one instance's newborns at a time, since the frame is too many numbers to spread over lanes.

use core::ops::Range;

use glam::Vec3;

use super::Operand;
use crate::base::{Floats, Mask, Path, Simd, Vec3s, atan2, pass};
use crate::effect::Space;
use crate::storage::{Block, Column, Lanes3, Temp};

/// How an emitter's frame acts on its births.
#[derive(Clone, Copy)]
pub(crate) struct Placing {
    pub space: Space,
    pub emitter_node: Option<usize>,
    pub pool_node: Option<usize>,
    pub inherit_velocity: f32,
    pub scales_velocity: bool,
    /// Whether the birth adds an origin of its own, so that the emitter gives only an offset from that.
    pub is_offset: bool,
    pub captured: Option<Captured>,
}

/// The columns that take something from the emitter's axes.
#[derive(Clone, Copy)]
pub(crate) struct Captured {
    pub scale: Option<Column>,
    /// Whether only X and Y count toward the scale.
    pub flat: bool,
    /// The angle of the emitter's X axis.
    pub angle: Option<Temp>,
    /// Directions that turn with the emitter: the launch axis and the shape's normal.
    pub directions: [Option<[Operand; 3]>; 2],
}

/// A straight way that would reach `end` at the end of the sub-step, and began `seconds` before that.
#[derive(Clone, Copy)]
pub(crate) struct Trajectory {
    pub end: Vec3,
    pub velocity: Vec3,
    pub seconds: f32,
}

/// Where the emitter's origin is in the pool's space.
#[derive(Clone, Copy)]
pub(crate) enum Anchor<P> {
    /// At the origin of the emitter's own frame.
    Frame,
    /// The emitter's origin, less that of the pool's node, which takes this path.
    Beside(P),
    /// On a parent particle.
    Along(Trajectory),
}

/// A [`Path`] in every lane: the CPU has the path itself, and a GPU is given its [`Path::parts`].
pub(crate) trait PathLanes<S: Simd>: Copy {
    /// Whether it may move, and whether it may turn too.
    fn changes(self) -> [bool; 2];
    fn part(self, simd: S, index: usize) -> Vec3s<S>;
}

impl<S: Simd> PathLanes<S> for &Path {
    #[inline(always)]
    fn changes(self) -> [bool; 2] {
        [self.is_moving(), self.turns]
    }

    #[inline(always)]
    fn part(self, simd: S, index: usize) -> Vec3s<S> {
        simd.splat3(self.parts()[index])
    }
}

impl<S: Simd> PathLanes<S> for &[Vec3s<S>] {
    fn changes(self) -> [bool; 2] {
        [true; 2]
    }

    fn part(self, _: S, index: usize) -> Vec3s<S> {
        self[index]
    }
}

impl Placing {
    /// The share of the emitter's velocity that its births take along, in the pool's space.
    #[inline(always)]
    pub fn inherited(&self, path: &Path) -> Vec3 {
        let inherited = path.velocity() * self.inherit_velocity;
        if self.space == Space::Local && inherited != Vec3::ZERO {
            path.to.local_vector(inherited)
        } else {
            inherited
        }
    }

    /// Places some `lanes` where the emitter's `path` was at each one's instant. Each velocity is multiplied by the
    /// host's `speed_scale` before that, and gets `inherited` added after.
    #[inline(always)]
    pub fn apply<S: Simd, P: PathLanes<S>>(
        &self,
        block: &Block<'_, S>,
        lanes: Range<usize>,
        (path, anchor): (P, Anchor<P>),
        (speed_scale, inherited): (Floats<S>, Vec3s<S>),
    ) {
        let simd = block.simd;
        let (position, velocity) = (block.column3(Column::POSITION), block.column3(Column::VELOCITY));
        for i in block.registers_of(&lanes) {
            let (ours, time_left) = (simd.lanes_in(i, &lanes), block.temp(Temp::STEP).get(i));
            let (mut at, mut moving) = (position.get(i), velocity.get(i) * speed_scale);
            let mut origin = simd.splat3(Vec3::ZERO);
            if self.space != Space::Local {
                let mut axes;
                (axes, origin) = pose_before_end(path, time_left);
                at = at.along(axes);
                if let Some(captured) = &self.captured {
                    captured.take(block, i, ours, axes);
                }
                if !self.scales_velocity {
                    for axis in &mut axes {
                        *axis = axis.normalize_or(*axis);
                    }
                }
                moving = moving.along(axes);
            }
            match anchor {
                _ if self.is_offset => origin = simd.splat3(Vec3::ZERO),
                Anchor::Frame => {}
                Anchor::Beside(path) => origin = origin - pose_before_end(path, time_left).1,
                Anchor::Along(Trajectory { end, velocity, seconds }) => {
                    origin = simd.splat3(end) - simd.splat3(velocity) * time_left.min(seconds)
                }
            }
            position.set_where(i, ours, at + origin);
            velocity.set_where(i, ours, moving + inherited);
        }
    }
}

impl Captured {
    #[inline(always)]
    fn take<S: Simd>(&self, block: &Block<'_, S>, i: usize, ours: Mask<S>, [x, y, z]: [Vec3s<S>; 3]) {
        if let Some(scale) = self.scale {
            let across = x.length() + y.length();
            block.column(scale).set_where(
                i,
                ours,
                if self.flat { across / 2.0 } else { (across + z.length()) / 3.0 },
            );
        }
        if let Some(angle) = self.angle {
            let has_angle = (x.x.abs() + x.y.abs()).above(1e-12);
            block.temp(angle).set_where(i, ours, has_angle.select(atan2(x.y, x.x).snapped(), 0.0));
        }
        for direction in &self.directions {
            let Some([a, b, c]) = direction else { continue };
            let lanes = Lanes3 { x: a.lanes(block), y: b.lanes(block), z: c.lanes(block) };
            let own = lanes.get(i);
            lanes.set_where(i, ours, own.along([x, y, z]).normalize_or(own).snapped());
        }
    }
}

/// The axes and origin of a frame, this many seconds before the end of the sub-step.
#[inline(always)]
fn pose_before_end<S: Simd>(path: impl PathLanes<S>, seconds: Floats<S>) -> ([Vec3s<S>; 3], Vec3s<S>) {
    let (simd, [moves, turns]) = (seconds.simd, path.changes());
    let (mut axes, mut origin) =
        ([path.part(simd, 0), path.part(simd, 1), path.part(simd, 2)], path.part(simd, 3));
    if moves {
        let Vec3s { x: per_second, y: ahead, .. } = path.part(simd, 8);
        let back = (seconds * per_second + ahead).min(1.0);
        origin = origin.lerp(path.part(simd, 7), back);
        if turns {
            for (axis, from) in
                axes.iter_mut().zip([path.part(simd, 4), path.part(simd, 5), path.part(simd, 6)])
            {
                // A straight line between two directions cuts the corner, so restore the length.
                let length = axis.length() + (from.length() - axis.length()) * back;
                let between = axis.lerp(from, back);
                *axis = between * (length / between.length());
            }
        }
    }
    (axes, origin)
}

/// Brings positions and velocities back into the range in which nothing underflows or overflows.
pub(crate) fn clamp_state<S: Simd>(block: &Block<'_, S>) {
    pass!(block.simd, move || {
        let (position, velocity) = (block.column3(Column::POSITION), block.column3(Column::VELOCITY));
        for i in block.registers() {
            position.set(i, position.get(i).clamped());
            velocity.set(i, velocity.get(i).clamped());
        }
    });
}
