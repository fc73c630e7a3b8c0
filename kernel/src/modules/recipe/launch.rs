//! A [`Launch`] as operations.

use glam::Vec3;

use super::{ALONG, Aim, Details, Launch, Region, Scalar};
use crate::effect::Interval;
use crate::offload::{Live, Writer};
use crate::storage::Table;

impl Launch {
    pub fn write(&self, out: &mut Writer) {
        let Self { region, aim, speed, details, number: _, driven: _ } = self;
        write_region(region, out);
        match *aim {
            Aim::Along(axis) => out.op("aim_along").vector(axis),
            Aim::Cone { frame, tilt_turns } => out.op("aim_in_cone").frame(frame).interval(tilt_turns),
            Aim::DrivenCone { frame, angle } => driven(out.op("aim_in_driven_cone").frame(frame), [angle]),
            Aim::Outward => out.op("aim_outward"),
            Aim::Fan { turns, draw } => out.op("aim_in_fan").interval(turns).flag(draw as u8 == ALONG as u8),
            Aim::Across(ref normals) => normals.write(out.op("aim_across")),
        };
        let Some(details) = details else {
            out.op("launch").interval(*speed);
            return;
        };
        let &Details {
            shape_scale,
            shape_offset,
            scatter,
            spread_turns,
            speed_scale,
            speed_offset,
            velocity,
            axis: _,
            turn: _,
        } = details;
        driven(driven(out.op("reshape"), shape_scale), shape_offset).number(scatter);
        out.op("launch_in_detail").interval(*speed).number(spread_turns).ranges(velocity);
        driven(out, [speed_scale, speed_offset]);
    }

    /// The furthest from the origin that a particle starts in this sub-step, and the fastest.
    pub fn reach(&self, inputs: &Table<'_>) -> (f32, f32) {
        let (radius, speed) = (radius_of(&self.region), self.speed.magnitude());
        let Some(details) = &self.details else { return (radius, speed) };
        let most = |scalar| match scalar {
            Scalar::Constant(number) => number.abs(),
            Scalar::Column(temp) => {
                let lanes = inputs.column::<f32>(temp);
                lanes[Live::NOW].abs().max(lanes[Live::EARLIER].abs())
            }
        };
        let [scale, offset] =
            [details.shape_scale, details.shape_offset].map(|parts| Vec3::from(parts.map(most)));
        let added = Vec3::from(details.velocity.map(Interval::magnitude)).length();
        (
            radius * scale.max_element() + offset.length() + details.scatter.abs(),
            speed * most(details.speed_scale) + most(details.speed_offset) + added,
        )
    }
}

/// Two operands: the values at the end of the sub-step, and at its start.
fn driven<const N: usize>(out: &mut Writer, scalars: [Scalar; N]) -> &mut Writer {
    [Live::NOW, Live::EARLIER].into_iter().fold(out, |out, lane| Scalar::write(scalars, lane, out))
}

fn write_region(region: &Region, out: &mut Writer) {
    let row = |point: Vec3, fourth: f32| point.extend(fourth).to_array();
    match *region {
        Region::Point => out.op("start_at_origin"),
        Region::Sphere { radius, volume } => out.op("start_in_sphere").number(radius).interval(volume),
        Region::Cylinder { frame, radius_squared, along } => {
            out.op("start_in_cylinder").frame(frame).interval(radius_squared).interval(along)
        }
        Region::Box { half_extents } => out.op("start_in_box").vector(half_extents),
        Region::BoxFaces { inner, outer } => out.op("start_on_faces").vector(inner).vector(outer),
        Region::Polyline(ref chain) => chain.write(out.op("start_on_polyline")),
        Region::Sector { radius_squared, turns } => {
            out.op("start_in_sector").interval(radius_squared).interval(turns)
        }
        Region::Triangles(ref triangles) => {
            // Each has the share of the area that lies before it, as a curve's piece has its start.
            let before = [0.0].into_iter().chain(triangles.iter().map(|&(share, _)| share));
            let entries =
                triangles.iter().zip(before).map(|((_, corners), share)| corners.map(|at| row(at, share)));
            out.op("start_in_triangles").entries(entries)
        }
        Region::Points { ref points, in_turn: _ } => {
            out.op("start_at_any_point").entries(points.iter().map(|&point| [row(point, 0.0)]))
        }
    };
}

fn radius_of(region: &Region) -> f32 {
    let furthest = |most: f32, point: &Vec3| most.max(point.length());
    match *region {
        Region::Point => 0.0,
        Region::Sphere { radius, .. } => radius.abs(),
        Region::Cylinder { radius_squared, along, .. } => {
            libm::sqrtf(radius_squared.magnitude() + along.max * along.max)
        }
        Region::Box { half_extents } => half_extents.length(),
        Region::BoxFaces { inner, outer } => inner.length().max(outer.length()),
        Region::Polyline(ref chain) => chain.largest(),
        Region::Sector { radius_squared, .. } => libm::sqrtf(radius_squared.magnitude()),
        Region::Triangles(ref triangles) => {
            triangles.iter().flat_map(|(_, corners)| corners).fold(0.0, furthest)
        }
        Region::Points { ref points, .. } => points.iter().fold(0.0, furthest),
    }
}
