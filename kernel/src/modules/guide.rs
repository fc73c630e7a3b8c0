//! Positions that are set outright: along a curve to a target, or along a bolt.

use glam::Vec3;

use super::input::{Input, Input3, Inputs};
use super::scalar::Scalar;
use crate::effect::{Bezier, Bolt};
use crate::random::{Channel, GOLDEN, mix_lanes, uniform};
use crate::simd::math::sin_cos;
use crate::simd::{Floats, Simd, Vec3s, pass};
use crate::storage::{Block, Column, Temp};

#[derive(Debug)]
pub(super) struct Arcing {
    birthplace: [Column; 3],
    departure: [Temp; 3],
    arrival: [Temp; 3],
    target: [Temp; 3],
    seconds: Scalar,
}

impl Arcing {
    pub fn new(arc: Bezier, birthplace: [Column; 3], inputs: &mut Inputs) -> Self {
        Self {
            birthplace,
            departure: inputs.request3(Input3::AlongNode(arc.from, arc.departure)),
            arrival: inputs.request3(Input3::AlongNode(arc.to, arc.arrival)),
            target: inputs.request3(Input3::Node(Some(arc.to))),
            seconds: inputs.scalar(arc.seconds),
        }
    }

    pub fn place<S: Simd>(&self, block: &Block<'_, S>) {
        pass!(block.simd, move || {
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
                position.set(i, Vec3s::select(under_way, from.lerp(to, t), end).tamed());
                velocity
                    .set(i, ((to - from) * under_way.select(block.simd.splat(3.0) / seconds, 0.0)).tamed());
            }
        });
    }
}

/// How far along its bolt each particle is.
#[derive(Clone, Copy, Debug)]
pub(super) struct AlongBolt {
    number: Column,
    points: Temp,
}

impl AlongBolt {
    pub fn new(number: Column, inputs: &mut Inputs) -> Self {
        Self { number, points: inputs.request(Input::Upkept) }
    }

    #[inline(always)]
    fn segments<S: Simd>(self, block: &Block<'_, S>, i: usize) -> Floats<S> {
        (block.read(self.points, i) - 1.0).max(1.0)
    }

    #[inline(always)]
    pub fn fraction<S: Simd>(self, block: &Block<'_, S>, i: usize) -> Floats<S> {
        let segments = self.segments(block, i);
        ((segments - block.column(self.number).get_ints(i).to_floats()) / segments).saturated()
    }
}

#[derive(Debug)]
pub(super) struct Bolting {
    along: AlongBolt,
    ends: [[Temp; 3]; 2],
    radius: Temp,
    roughness: Scalar,
    longest_spacing: Option<Temp>,
    epoch: Temp,
}

impl Bolting {
    pub fn new(bolt: Bolt, number: Column, inputs: &mut Inputs) -> Self {
        Self {
            along: AlongBolt::new(number, inputs),
            ends: [bolt.from, bolt.to].map(|node| inputs.request3(Input3::Node(Some(node)))),
            radius: inputs.request(Input::Length(bolt.radius)),
            roughness: inputs.scalar(bolt.roughness),
            longest_spacing: bolt.longest_spacing.map(|length| inputs.request(Input::Length(length.into()))),
            epoch: inputs.request(Input::Epoch { period: bolt.period }),
        }
    }

    pub fn place<S: Simd>(&self, block: &Block<'_, S>) {
        pass!(block.simd, move || {
            let (position, velocity) = (block.column3(Column::POSITION), block.column3(Column::VELOCITY));
            let (simd, id) = (block.simd, block.column(Column::ID));
            for i in block.registers() {
                let (from, to) = (block.read3(self.ends[0], i), block.read3(self.ends[1], i));
                let (span, t) = (to - from, self.along.fraction(block, i));
                let axis = span.normalize_or(simd.splat3(Vec3::Z));
                let off_axis =
                    Vec3s::select(axis.z.abs().below(0.9), simd.splat3(Vec3::Z), simd.splat3(Vec3::X));
                let across = axis.cross(off_axis).normalize_or(off_axis);

                let mut spacing = span.length() / self.along.segments(block, i);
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
                position.set(i, (from.lerp(to, t) + aside).tamed());
                velocity.set(i, simd.splat3(Vec3::ZERO));
            }
        });
    }
}
