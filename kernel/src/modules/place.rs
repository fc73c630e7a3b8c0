//! Takes newborns from their emitter's frame into their pool's space.

#[path = "recipe/place.rs"]
mod recipe;

use core::ops::Range;

use glam::Vec3;

use crate::effect::{Emitter, Pool, Space};
use crate::simd::math::atan2;
use crate::simd::{Floats, Mask, Simd, Vec3s, pass};
use crate::storage::{Block, Column, Layout, Record, Temp};
use crate::world::{Instance, Path};

/// The part of a [`Placement`] that is the same for all of an emitter's births.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placing {
    space: Space,
    emitter_node: Option<usize>,
    pool_node: Option<usize>,
    inherit_velocity: f32,
    scales_velocity: bool,
    captured: Option<Captured>,
}

/// The columns that take something from the emitter's axes.
#[derive(Clone, Copy, Debug)]
struct Captured {
    scale: Option<Column>,
    /// Whether only X and Y count toward the scale.
    flat: bool,
    turn: Option<Column>,
    axis: Option<[Column; 3]>,
}

impl Placing {
    pub fn new(emitter: &Emitter, pool: &Pool, layout: &Layout, flat: bool) -> Self {
        let captured = Captured {
            scale: layout.scale,
            flat,
            turn: layout.turn.filter(|_| pool.look.takes_angle),
            axis: layout.axis,
        };
        Self {
            space: pool.space,
            emitter_node: emitter.node,
            pool_node: pool.node,
            inherit_velocity: emitter.inherit_velocity,
            scales_velocity: emitter.scales_velocity,
            captured: (captured.scale.or(captured.turn).is_some() || captured.axis.is_some())
                .then_some(captured),
        }
    }

    /// Where the emitter was at each one's instant, with a share of its velocity.
    #[inline(always)]
    pub fn at_emitter<'a>(&'a self, instance: &'a Instance) -> Placement<'a> {
        let (path, is_local) = (instance.path_of(self.emitter_node), self.space == Space::Local);
        let inherited = path.velocity() * self.inherit_velocity;
        Placement {
            placing: self,
            path: (!is_local).then_some(path),
            origin: match self.space {
                Space::Following => Origin::Beside(instance.path_of(self.pool_node)),
                Space::World | Space::Local => Origin::Emitter,
            },
            speed_scale: instance.launch_speed,
            inherited: if is_local && inherited != Vec3::ZERO {
                path.to.local_vector(inherited)
            } else {
                inherited
            },
        }
    }

    /// Turned and scaled as the emitter is, but where `parent` was, with a share of its velocity.
    #[inline(always)]
    pub fn at_parent<'a>(
        &'a self,
        instance: &'a Instance,
        parent: &Record,
        velocity_share: f32,
    ) -> Placement<'a> {
        let origin = Origin::Wake(Wake { end: parent.position, velocity: Vec3::ZERO, seconds: 0.0 });
        Placement { origin, inherited: parent.velocity * velocity_share, ..self.at_emitter(instance) }
    }

    /// Likewise, along a carrier's way.
    #[inline(always)]
    pub fn in_wake<'a>(&'a self, instance: &'a Instance, wake: Wake) -> Placement<'a> {
        Placement {
            origin: Origin::Wake(wake),
            inherited: wake.velocity * self.inherit_velocity,
            ..self.at_emitter(instance)
        }
    }
}

/// A straight way that would reach `end` at the end of the sub-step, and began `seconds` before that.
#[derive(Clone, Copy)]
pub(crate) struct Wake {
    pub end: Vec3,
    pub velocity: Vec3,
    pub seconds: f32,
}

/// What a run of newborns takes from its instance or its parent.
pub(crate) struct Placement<'a> {
    placing: &'a Placing,
    /// The emitter's way through this step. `None` in a local pool, which it does not affect.
    path: Option<&'a Path>,
    origin: Origin<'a>,
    speed_scale: f32,
    inherited: Vec3,
}

/// Where the emitter's origin is in the pool's space.
#[derive(Clone, Copy)]
enum Origin<'a> {
    Emitter,
    /// The emitter's, less that of the pool's node.
    Beside(&'a Path),
    Wake(Wake),
}

impl Placement<'_> {
    #[inline(always)]
    pub fn apply<S: Simd>(&self, block: &Block<'_, S>, lanes: Range<usize>) {
        let simd = block.simd;
        let (position, velocity) = (block.column3(Column::POSITION), block.column3(Column::VELOCITY));
        for i in block.registers_of(&lanes) {
            let (ours, time_left) = (simd.lanes_in(i, &lanes), block.temp(Temp::STEP).get(i));
            let (mut at, mut moving) = (position.get(i), velocity.get(i) * self.speed_scale);
            let mut origin = simd.splat3(Vec3::ZERO);
            if let Some(path) = self.path {
                let mut axes;
                (axes, origin) = pose_before_end(path, time_left);
                at = at.along(axes);
                if let Some(captured) = &self.placing.captured {
                    captured.take(block, i, ours, axes);
                }
                if !self.placing.scales_velocity {
                    for axis in &mut axes {
                        *axis = axis.normalize_or(*axis);
                    }
                }
                moving = moving.along(axes);
            }
            match self.origin {
                Origin::Emitter => {}
                Origin::Beside(path) => origin = origin - pose_before_end(path, time_left).1,
                Origin::Wake(wake) => {
                    origin = simd.splat3(wake.end) - simd.splat3(wake.velocity) * time_left.min(wake.seconds)
                }
            }
            position.set_where(i, ours, at + origin);
            velocity.set_where(i, ours, moving + simd.splat3(self.inherited));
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
        if let Some(turn) = self.turn {
            let (turn, has_angle) = (block.column(turn), (x.x.abs() + x.y.abs()).above(1e-12));
            turn.set_where(i, ours & has_angle, (turn.get(i) + atan2(x.y, x.x)).snapped());
        }
        if let Some(axis) = self.axis {
            let (axis, own) = (block.column3(axis), block.column3(axis).get(i));
            axis.set_where(i, ours, own.along([x, y, z]).normalize_or(own).snapped());
        }
    }
}

/// The axes and origin of a frame, this many seconds before the end of the sub-step.
#[inline(always)]
fn pose_before_end<S: Simd>(path: &Path, seconds: Floats<S>) -> ([Vec3s<S>; 3], Vec3s<S>) {
    let simd = seconds.simd;
    let [x, y, z] = path.to.axes;
    let (mut axes, mut origin) =
        ([simd.splat3(x), simd.splat3(y), simd.splat3(z)], simd.splat3(path.to.origin));
    if path.is_moving() {
        let back = (seconds * path.per_second + path.ahead).min(1.0);
        origin = origin.lerp(simd.splat3(path.from.origin), back);
        if path.turns {
            for (axis, from) in axes.iter_mut().zip(path.from.axes) {
                // A straight line between two directions cuts the corner, so restore the length.
                let from = simd.splat3(from);
                let length = axis.length() + (from.length() - axis.length()) * back;
                let between = axis.lerp(from, back);
                *axis = between * (length / between.length());
            }
        }
    }
    (axes, origin)
}

/// Brings positions and velocities back into the range in which nothing underflows or overflows.
pub(crate) fn tame<S: Simd>(block: &Block<'_, S>) {
    pass!(block.simd, move || {
        let (position, velocity) = (block.column3(Column::POSITION), block.column3(Column::VELOCITY));
        for i in block.registers() {
            position.set(i, position.get(i).tamed());
            velocity.set(i, velocity.get(i).tamed());
        }
    });
}
