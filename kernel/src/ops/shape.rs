//! Where in its emitter's shape a particle starts.

use alloc::{vec, vec::Vec};
use core::f32::consts::TAU;

use glam::Vec3;

use super::{BlockState, Operation, Ranges, Rescale, Spline};
use crate::base::{
    Channel, Floats, Interval, Ints, Simd, Vec3s, cbrt, length, sin_cos, snap, uniform, unit_axis, within,
    within_box,
};
use crate::effect::{Key, Shape};
use crate::storage::{Block, Column};

const SIGNED_UNIT: Interval = Interval::new(-1.0, 1.0);

/// The draw that says how far along a polyline a particle starts.
pub(crate) const ALONG: Channel = Channel::ShapeA;

/// Sets each position to a point of a shape, in the emitter's frame.
pub(crate) struct SampleShape {
    sampler: ShapeSampler,
    /// The column of birth numbers, for points that are taken in turn.
    number: Column,
    radius: f32,
}

impl SampleShape {
    pub fn new(shape: &Shape, number: Column) -> Self {
        Self { sampler: ShapeSampler::new(shape), number, radius: radius_of(shape) }
    }
}

impl Operation for SampleShape {
    #[inline(always)]
    fn run<S: Simd>(&self, block: &Block<'_, S>, _: &mut BlockState<'_>) {
        let (id, position, number) =
            (block.column(Column::ID), block.column3(Column::POSITION), block.column(self.number));
        for i in block.registers() {
            position.set(i, self.sampler.point(id.get(i), number.get(i)));
        }
    }

    fn bound(&self, ranges: &mut Ranges) {
        ranges.radius = self.radius;
    }
}

enum ShapeSampler {
    Point,
    /// `volume` is the share of the ball's volume that lies nearer the middle than the particle.
    Sphere {
        radius: f32,
        volume: Interval,
    },
    Cylinder {
        frame: [Vec3; 3],
        radius_squared: Interval,
        along: Interval,
    },
    Box {
        half_extents: Vec3,
    },
    BoxFaces {
        inner: Vec3,
        outer: Vec3,
    },
    /// From the share of the chain's length to the point there.
    Polyline(Spline<3>),
    Sector {
        radius_squared: Interval,
        turns: Interval,
    },
    /// For each triangle, the share of the whole area that lies before it, and its corners.
    Triangles(Vec<[f32; 10]>),
    Points {
        points: Vec<[f32; 3]>,
        in_turn: bool,
    },
}

impl ShapeSampler {
    pub fn new(shape: &Shape) -> Self {
        match *shape {
            Shape::Point => Self::Point,
            Shape::Sphere { radius: Interval { min, max } } => {
                let radius = min.max(max);
                let hollow = if radius > 0.0 { snap(min.min(max) / radius) } else { 0.0 };
                Self::Sphere { radius, volume: Interval::new(hollow * hollow * hollow, 1.0) }
            }
            Shape::Cylinder { axis, radius: Interval { min, max }, length } => Self::Cylinder {
                frame: frame_about(axis),
                radius_squared: Interval::new(min * min, max * max),
                along: Interval::new(length * -0.5, length * 0.5),
            },
            Shape::Box { half_extents } => Self::Box { half_extents },
            Shape::BoxFaces { inner, outer } => Self::BoxFaces { inner, outer },
            Shape::Polyline(ref points) => {
                Self::Polyline(Spline::new(&keys_by_length(points), Rescale::NONE, 1.0))
            }
            Shape::Sector { radius: Interval { min, max }, angle } => Self::Sector {
                radius_squared: Interval::new(min * min, max * max),
                turns: Interval::new(angle.min / TAU, angle.max / TAU),
            },
            Shape::Triangles(ref triangles) => Self::Triangles(by_area(triangles)),
            Shape::Points { ref points, .. } if points.is_empty() => Self::Point,
            Shape::Points { ref points, in_turn } => {
                Self::Points { points: points.iter().map(Vec3::to_array).collect(), in_turn }
            }
        }
    }

    /// `number` is the particle's column of that name, if the pool has it.
    #[inline(always)]
    pub fn point<S: Simd>(&self, id: Floats<S>, number: Floats<S>) -> Vec3s<S> {
        use Channel::{ShapeA, ShapeB, ShapeC, ShapeD};
        let (simd, id) = (id.simd, id.to_bits());
        match *self {
            Self::Point => simd.splat3(Vec3::ZERO),
            Self::Sphere { radius, volume } => {
                any_direction(id, ShapeA, ShapeB) * (cbrt(within(volume, id, ShapeC)) * radius)
            }
            Self::Cylinder { frame, radius_squared, along } => {
                let distance = within(radius_squared, id, ShapeA).max(0.0).sqrt();
                around(frame, uniform(id, ShapeB), distance, within(along, id, ShapeC))
            }
            Self::Box { half_extents } => in_cube(id).scaled(simd.splat3(half_extents)),
            Self::BoxFaces { inner, outer } => {
                // The third coordinate picks the face, and the first two the point on it.
                let Vec3s { x: a, y: b, z: pick } = in_cube(id);
                let (side, axis) = (pick.below(0.0).select(-1.0, 1.0), pick.abs() * 3.0);
                let on_y_or_z =
                    Vec3s::select(axis.below(2.0), Vec3s::new(a, side, b), Vec3s::new(a, b, side));
                let on_cube = Vec3s::select(axis.below(1.0), Vec3s::new(side, a, b), on_y_or_z);
                on_cube.scaled(simd.splat3(inner).lerp(simd.splat3(outer), uniform(id, ShapeD)))
            }
            Self::Polyline(ref chain) => {
                let [x, y, z] = chain.at(uniform(id, ALONG));
                Vec3s::new(x, y, z)
            }
            Self::Sector { radius_squared, turns } => {
                let distance = within(radius_squared, id, ShapeA).max(0.0).sqrt();
                around(Vec3::AXES, within(turns, id, ShapeB), distance, simd.splat(0.0))
            }
            Self::Triangles(ref triangles) => {
                let [_, ax, ay, az, bx, by, bz, cx, cy, cz] = simd.search(triangles, uniform(id, ShapeA));
                let (a, b, c) = (Vec3s::new(ax, ay, az), Vec3s::new(bx, by, bz), Vec3s::new(cx, cy, cz));
                // The other half of the parallelogram folds onto this one.
                let (u, v) = (uniform(id, ShapeB), uniform(id, ShapeC));
                let folds = (u + v).above(1.0);
                a + (b - a) * folds.select(-u + 1.0, u) + (c - a) * folds.select(-v + 1.0, v)
            }
            Self::Points { ref points, in_turn } => {
                let [x, y, z] = simd.pick(points, if in_turn { number.to_bits() } else { id });
                Vec3s::new(x, y, z)
            }
        }
    }
}

/// No point of `shape` is further than this from the origin.
fn radius_of(shape: &Shape) -> f32 {
    let furthest = |points: &[Vec3]| points.iter().copied().map(length).fold(0.0, f32::max);
    match *shape {
        Shape::Point => 0.0,
        Shape::Sphere { radius } | Shape::Sector { radius, .. } => radius.magnitude(),
        Shape::Cylinder { radius, length, .. } => libm::hypotf(radius.magnitude(), length / 2.0),
        Shape::Box { half_extents } => length(half_extents),
        Shape::BoxFaces { inner, outer } => furthest(&[inner, outer]),
        Shape::Polyline(ref points) | Shape::Points { ref points, .. } => furthest(points),
        Shape::Triangles(ref triangles) => furthest(triangles.as_flattened()),
    }
}

/// The point at cylindrical coordinates about a frame's last axis.
#[inline(always)]
pub(crate) fn around<S: Simd>(
    [x, y, z]: [Vec3; 3],
    turns: Floats<S>,
    across: Floats<S>,
    along: Floats<S>,
) -> Vec3s<S> {
    let (simd, (sin, cos)) = (turns.simd, sin_cos(turns));
    Vec3s::new(cos * across, sin * across, along).along([simd.splat3(x), simd.splat3(y), simd.splat3(z)])
}

/// Uniform over the unit sphere: equal bands of height have equal areas.
#[inline(always)]
pub(crate) fn any_direction<S: Simd>(id: Ints<S>, height: Channel, azimuth: Channel) -> Vec3s<S> {
    let (y, (sin, cos)) = (within(SIGNED_UNIT, id, height), sin_cos(uniform(id, azimuth)));
    let across = (-(y * y) + 1.0).sqrt();
    Vec3s::new(cos * across, y, sin * across)
}

#[inline(always)]
fn in_cube<S: Simd>(id: Ints<S>) -> Vec3s<S> {
    within_box([SIGNED_UNIT; 3], id, [Channel::ShapeA, Channel::ShapeB, Channel::ShapeC])
}

fn by_area(triangles: &[[Vec3; 3]]) -> Vec<[f32; 10]> {
    let row = |share, corners: [Vec3; 3]| {
        core::array::from_fn(|n| if n == 0 { share } else { corners[(n - 1) / 3][(n - 1) % 3] })
    };
    let area = |&[a, b, c]: &[Vec3; 3]| {
        let squares = (b - a).cross(c - a).to_array().map(|side| f64::from(side) * f64::from(side));
        libm::sqrt(squares[0] + squares[1] + squares[2])
    };
    let total: f64 = triangles.iter().map(area).sum();
    if total < 1e-24 {
        return vec![row(0.0, [triangles.first().map_or(Vec3::ZERO, |corners| corners[0]); 3])];
    }
    let mut so_far = 0.0;
    let with_shares = triangles.iter().map(|corners| {
        let before = snap((so_far / total) as f32);
        so_far += area(corners);
        row(before, *corners)
    });
    with_shares.collect()
}

/// Two unit vectors across `axis`, then the axis itself.
pub(crate) fn frame_about(axis: Vec3) -> [Vec3; 3] {
    let axis = unit_axis(axis);
    let across = unit_axis(axis.cross(if axis.z.abs() < 0.9 { Vec3::Z } else { Vec3::X }));
    [across, axis.cross(across).map(snap), axis]
}

/// A chain's points, each at its share of the whole length.
pub(crate) fn keys_by_length(points: &[Vec3]) -> Vec<Key<Vec3>> {
    let length = |pair: &[Vec3]| libm::sqrt(pair[0].distance_squared(pair[1]).into());
    let total: f64 = points.windows(2).map(length).sum();
    let mut keys = vec![Key::new(0.0, points.first().copied().unwrap_or_default())];
    if total > 1e-12 {
        let mut so_far = 0.0;
        keys.extend(points.windows(2).map(|pair| {
            so_far += length(pair);
            Key::new(snap((so_far / total) as f32), pair[1])
        }));
    }
    keys
}
