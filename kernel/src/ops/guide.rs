//! Positions that are set outright: along a curve to a target, or along a bolt.

use glam::Vec3;

use super::{BlockState, Operand, Operation, Ranges};
use crate::base::{Channel, Floats, GOLDEN, Simd, Vec3s, mix_lanes, sin_cos, uniform};
use crate::storage::{Block, Column, Temp};

/// Puts each particle on a cubic curve from its birthplace to a target.
pub(crate) struct BezierGuide {
    pub birthplace: [Column; 3],
    /// From the birthplace to the second control point.
    pub departure: [Temp; 3],
    /// From the target to the third control point.
    pub arrival: [Temp; 3],
    pub target: [Temp; 3],
    /// The time that the way takes, or the life if this is not positive.
    pub seconds: Operand,
}

impl Operation for BezierGuide {
    #[inline(always)]
    fn run<S: Simd>(&self, block: &Block<'_, S>, _: &mut BlockState<'_>) {
        let (position, velocity) = (block.column3(Column::POSITION), block.column3(Column::VELOCITY));
        let (age, life) = (block.column(Column::AGE), block.column(Column::LIFE));
        for i in block.registers() {
            let given = self.seconds.at(block, i);
            let seconds = given.above(0.0).select(given, life.get(i));
            let t = (age.get(i) / seconds).saturated().snapped();
            let (start, end) = (block.column3(self.birthplace).get(i), block.read3(self.target, i));
            let (second, third) =
                (start + block.read3(self.departure, i), end + block.read3(self.arrival, i));
            // De Casteljau's construction, whose last line is also the tangent.
            let middle = second.lerp(third, t);
            let (from, to) = (start.lerp(second, t).lerp(middle, t), middle.lerp(third.lerp(end, t), t));
            let under_way = t.below(1.0);
            position.set(i, Vec3s::select(under_way, from.lerp(to, t), end).clamped());
            velocity.set(i, ((to - from) * under_way.select(block.simd.splat(3.0) / seconds, 0.0)).clamped());
        }
    }

    fn bound(&self, ranges: &mut Ranges) {
        ranges.offset = f32::INFINITY;
    }

    fn cost(&self) -> usize {
        4
    }
}

/// How far along a bolt of so many `points` the particle with this integer `number` is.
#[inline(always)]
pub(crate) fn bolt_fraction<S: Simd>(number: Floats<S>, points: Floats<S>) -> Floats<S> {
    let segments = (points - 1.0).max(1.0);
    ((segments - number.to_bits().to_floats()) / segments).saturated()
}

/// Spaces the particles along a jagged line.
pub(crate) struct BoltGuide {
    pub number: Column,
    pub points: Temp,
    pub ends: [[Temp; 3]; 2],
    pub radius: Temp,
    pub roughness: Operand,
    pub longest_spacing: Option<Temp>,
    /// A whole number that changes when the shape is to.
    pub epoch: Temp,
}

impl Operation for BoltGuide {
    #[inline(always)]
    fn run<S: Simd>(&self, block: &Block<'_, S>, _: &mut BlockState<'_>) {
        let (position, velocity) = (block.column3(Column::POSITION), block.column3(Column::VELOCITY));
        let (simd, id) = (block.simd, block.column(Column::ID));
        for i in block.registers() {
            let (from, to) = (block.read3(self.ends[0], i), block.read3(self.ends[1], i));
            let points = block.read(self.points, i);
            let (span, t) = (to - from, bolt_fraction(block.load(self.number, i), points));
            let axis = span.normalize_or(simd.splat3(Vec3::Z));
            let off_axis = Vec3s::select(axis.z.abs().below(0.9), simd.splat3(Vec3::Z), simd.splat3(Vec3::X));
            let across = axis.cross(off_axis).normalize_or(off_axis);

            let mut spacing = span.length() / (points - 1.0).max(1.0);
            if let Some(longest) = self.longest_spacing {
                spacing = spacing.min(block.read(longest, i));
            }
            let widest = block.read(self.radius, i) + self.roughness.at(block, i) * spacing;
            let draw = mix_lanes(id.get_ints(i) + block.read(self.epoch, i).truncate() * GOLDEN);
            // Measured from the nearer end, so that the sine is exactly 0 at both.
            let (envelope, _) = sin_cos(t.min(-t + 1.0) * 0.5);
            let distance = widest * envelope * uniform(draw, Channel::ShapeA).sqrt();
            let (sin, cos) = sin_cos(uniform(draw, Channel::ShapeB));
            let aside = (across * cos + axis.cross(across) * sin) * distance;
            position.set(i, (from.lerp(to, t) + aside).clamped());
            velocity.set(i, simd.splat3(Vec3::ZERO));
        }
    }

    fn bound(&self, ranges: &mut Ranges) {
        ranges.offset = f32::INFINITY;
    }

    fn cost(&self) -> usize {
        4
    }
}
