//! An instance's transform, and its path through one step.

use glam::{Affine3A, Vec3, Vec3A};
use wide::f32x4;

use super::{MAX_MAGNITUDE, MIN_MAGNITUDE, WorldError, checked, length, limited, snap, snapped};

/// A transform in plain `Vec3`s, whose arithmetic is the same on every platform.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pose {
    pub axes: [Vec3; 3],
    pub origin: Vec3,
}

impl Default for Pose {
    fn default() -> Self {
        Self { axes: Vec3::AXES, origin: Vec3::ZERO }
    }
}

impl Pose {
    pub fn new(transform: Affine3A) -> Result<Self, WorldError> {
        let (matrix, checked) = (transform.matrix3, |column: Vec3A| checked(column.into(), "transform"));
        let axes = [checked(matrix.x_axis)?, checked(matrix.y_axis)?, checked(matrix.z_axis)?];
        Ok(Self { axes, origin: checked(transform.translation)? })
    }

    #[inline]
    pub fn world_vector(&self, local: Vec3) -> Vec3 {
        self.axes[0] * local.x + self.axes[1] * local.y + self.axes[2] * local.z
    }

    #[inline]
    pub fn world_point(&self, local: Vec3) -> Vec3 {
        self.origin + self.world_vector(local)
    }

    /// A world vector in this frame, by Cramer's rule. A flattened frame has no inverse, and gives zero.
    pub fn local_vector(&self, world: Vec3) -> Vec3 {
        let ([x, y, z], world) =
            (self.axes, world.clamp(Vec3::splat(-MAX_MAGNITUDE), Vec3::splat(MAX_MAGNITUDE)));
        let coordinate = |axis: Vec3, across: Vec3| {
            let volume = across.dot(axis);
            if volume.abs() < 1e-27 {
                0.0
            } else {
                (across.dot(world) / volume).clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE)
            }
        };
        Vec3::new(coordinate(x, y.cross(z)), coordinate(y, z.cross(x)), coordinate(z, x.cross(y)))
    }

    /// Whether its axes differ from those of `other`, and whether its origin does.
    #[inline(always)]
    pub fn differences(&self, other: &Self) -> (bool, bool) {
        let fours = |&Self { axes: [x, y, z], origin }: &Self| {
            [[x.x, x.y, x.z, y.x], [y.y, y.z, z.x, z.y], [z.z, origin.x, origin.y, origin.z]].map(f32x4::from)
        };
        let ([a, b, c], [x, y, z]) = (fours(self), fours(other));
        let last = c.simd_ne(z).to_bitmask();
        ((a.simd_ne(x) | b.simd_ne(y)).to_bitmask() | last & 1 != 0, last > 1)
    }

    /// The mean length of its axes, without Z if `flat`.
    #[inline]
    pub fn mean_scale(&self, flat: bool) -> f32 {
        let (x, y, z) = (length(self.axes[0]), length(self.axes[1]), length(self.axes[2]));
        if flat { (x + y) / 2.0 } else { (x + y + z) / 3.0 }
    }

    /// The pose that is the fraction `share` of the way to `other`.
    pub fn toward(self, other: Self, share: f32) -> Self {
        if share <= 0.0 || self == other {
            return self;
        } else if share >= 1.0 {
            return other;
        }
        let origin = limited(self.origin + (other.origin - self.origin) * share, f32::INFINITY);
        if self.axes == other.axes {
            return Self { origin, ..self };
        }
        let axes = [0, 1, 2].map(|axis| {
            // A straight line between two directions cuts the corner, so restore the length.
            let (from, to) = (self.axes[axis], other.axes[axis]);
            let between = (from + (to - from) * share).map(snap);
            let wanted = length(from) + (length(to) - length(from)) * share;
            (between * (wanted / length(between).max(MIN_MAGNITUDE))).map(snap)
        });
        Self { axes, origin }
    }

    #[inline]
    pub fn to_affine(self) -> Affine3A {
        let [x, y, z] = self.axes;
        Affine3A::from_cols(x.into(), y.into(), z.into(), self.origin.into())
    }
}

/// A pose with each vector in a register, for placing a node under it. Its results are within the range of an input.
pub(crate) struct WidePose([f32x4; 4]);

impl WidePose {
    #[inline(always)]
    pub fn of(&Pose { axes: [x, y, z], origin }: &Pose) -> Self {
        // The fourth lanes are never read, and these make each register one load.
        Self(
            [
                [x.x, x.y, x.z, y.x],
                [y.x, y.y, y.z, z.x],
                [z.x, z.y, z.z, origin.x],
                [origin.x, origin.y, origin.z, 0.0],
            ]
            .map(f32x4::from),
        )
    }

    /// One of a child's axes in the world, from its X, Y and Z in this frame.
    #[inline(always)]
    pub fn axis(&self, own: [f32; 4]) -> Vec3 {
        let [x, y, z, _] = snapped(own.into()).to_array();
        Self::finish(self.0[0] * x + self.0[1] * y + self.0[2] * z)
    }

    #[inline(always)]
    pub fn point(&self, Vec3 { x, y, z }: Vec3) -> Vec3 {
        Self::finish(self.0[3] + (self.0[0] * x + self.0[1] * y + self.0[2] * z))
    }

    /// Products of inputs are finite, and neither limit is 0, so every platform's `min` and `max` agree.
    #[inline(always)]
    fn finish(vector: f32x4) -> Vec3 {
        let most = f32x4::splat(MAX_MAGNITUDE);
        Vec3::from_slice(&snapped(vector).fast_min(most).fast_max(-most).to_array())
    }
}

/// A straight path from one pose to another, at constant speed.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct Path {
    /// The fraction of the path that one second covers. It is 0 for an instance that stands still.
    pub per_second: f32,
    /// The fraction of the path that is still ahead at the end of the present sub-step.
    pub ahead: f32,
    /// Whether the axes change along the path, and not only the origin.
    pub turns: bool,
    pub to: Pose,
    pub from: Pose,
}

impl Path {
    #[inline]
    pub fn still(pose: Pose) -> Self {
        Self { to: pose, from: pose, ..Self::default() }
    }

    /// The path from the end of this one to `target`, in `seconds`.
    #[inline]
    pub fn toward(&self, target: Pose, seconds: f32) -> Self {
        let (turns, _) = target.differences(&self.to);
        Self { per_second: 1.0 / seconds, ahead: 0.0, turns, to: target, from: self.to }
    }

    /// The pose this many seconds before the end of the sub-step.
    #[inline]
    pub fn before_end(&self, seconds: f32) -> Pose {
        let back = seconds * self.per_second + self.ahead;
        if self.is_moving() && back > 0.0 { self.to.toward(self.from, back) } else { self.to }
    }

    /// The origin of [`Path::before_end`], without the work for its axes.
    #[inline]
    pub fn origin_before_end(&self, seconds: f32) -> Vec3 {
        let (back, to, from) = (seconds * self.per_second + self.ahead, self.to.origin, self.from.origin);
        match back {
            _ if !self.is_moving() || back <= 0.0 => to,
            1.0.. => from,
            _ => limited(to + (from - to) * back, f32::INFINITY),
        }
    }

    /// The axes and origin at the path's end, then at its start, then `per_second` with `ahead`.
    #[inline(always)]
    pub fn parts(&self) -> [Vec3; 9] {
        let (Pose { axes: [a, b, c], origin: end }, Pose { axes: [x, y, z], origin: start }) =
            (self.to, self.from);
        [a, b, c, end, x, y, z, start, Vec3::new(self.per_second, self.ahead, 0.0)]
    }

    #[inline]
    pub fn is_moving(&self) -> bool {
        self.per_second > 0.0
    }

    #[inline(always)]
    pub fn velocity(&self) -> Vec3 {
        if self.is_moving() { (self.to.origin - self.from.origin) * self.per_second } else { Vec3::ZERO }
    }
}
