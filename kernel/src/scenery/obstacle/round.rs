//! Spheres and the walls of cylinders.

use glam::Vec3;

use super::{Contact, Overlap, Slack};
use crate::base::{Floats, Mask, Simd, Vec3s};

/// An endless cylinder along `axis`, or a sphere if that is zero.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RoundBound {
    pub center: Vec3,
    pub axis: Vec3,
    pub radius: f32,
}

impl RoundBound {
    /// `vector` without its part along the axis.
    #[inline(always)]
    pub fn across<S: Simd>(&self, vector: Vec3s<S>) -> Vec3s<S> {
        let axis = vector.x.simd.splat3(self.axis);
        vector - axis * vector.dot(axis)
    }

    #[inline(always)]
    pub fn radial<S: Simd>(&self, point: Vec3s<S>) -> Vec3s<S> {
        self.across(point - point.x.simd.splat3(self.center))
    }

    /// The overlap of a path that starts at `radial` and moves by `travel`, both across the axis. For a line
    /// that misses, entry and exit are equal.
    #[inline(always)]
    pub fn span<S: Simd>(&self, radial: Vec3s<S>, travel: Vec3s<S>, radius: Floats<S>) -> Overlap<S> {
        let per_unit = radial.x.simd.splat(1.0) / travel.length();
        let heading = travel * per_unit;
        let to_nearest = -radial.dot(heading);
        // Measured at the nearest point, which stays accurate for a small solid and a long path.
        let nearest = radial + heading * to_nearest;
        let half_chord = (-nearest.dot(nearest) + radius * radius).max(0.0).sqrt();
        Overlap { entry: (to_nearest - half_chord) * per_unit, exit: (to_nearest + half_chord) * per_unit }
    }

    /// The outward normal and the offset of the tangent plane nearest to `radial`.
    #[inline(always)]
    pub fn tangent<S: Simd>(&self, radial: Vec3s<S>) -> (Vec3s<S>, Floats<S>) {
        let simd = radial.x.simd;
        let normal = radial.normalize_or(simd.splat3(Vec3::Y));
        (normal, normal.dot(simd.splat3(self.center)) + self.radius)
    }

    #[inline(always)]
    pub fn excludes<S: Simd>(&self, point: Vec3s<S>) -> Mask<S> {
        let radial = self.radial(point);
        radial.dot(radial).above(self.radius * self.radius)
    }

    /// The contact of a path that leaves the bound.
    #[inline(always)]
    pub fn contact_from_inside<S: Simd>(
        &self,
        start: Vec3s<S>,
        end: Vec3s<S>,
        slack: Slack<S>,
    ) -> Contact<S> {
        let (radial, travel) = (self.radial(start), self.across(end - start));
        let span = self.span(radial, travel, start.x.simd.splat(self.radius));
        let leaves = span.entry.below(span.exit) & span.entry.below(1.0);
        let buried = radial.length().above(slack.buried + self.radius);
        let fraction = (leaves & !buried).select(span.exit.max(0.0).min(1.0), 0.0);
        let (normal, offset) = self.tangent(radial + travel * fraction);
        let hit = buried | self.radial(end).length().above(slack.skin + self.radius);
        let height = offset - start.dot(normal);
        let (height, rise) = (buried.select(height, height.max(0.0)), start.x.simd.splat(0.0));
        Contact { hit, normal: normal * -1.0, offset: -offset, rise, height, fraction }
    }
}
