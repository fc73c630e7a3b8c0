//! Where in its emitter's shape a particle starts.

use alloc::{vec, vec::Vec};
use core::f32::consts::TAU;

use glam::Vec3;

use super::curve::{Rescale, Spline};
use crate::effect::{Interval, Key, Shape};
use crate::numbers::{snap, unit_axis};
use crate::random::{Channel, uniform, within, within_box};
use crate::simd::math::{cbrt, sin_cos};
use crate::simd::{Floats, Ints, Simd, Vec3s};

const SIGNED_UNIT: Interval = Interval::new(-1.0, 1.0);

/// The draw that says how far along a polyline a particle starts.
pub(super) const ALONG: Channel = Channel::ShapeA;

#[derive(Debug)]
pub(super) enum Region {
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
    /// Each with the share of the whole area that lies in it and before it.
    Triangles(Vec<(f32, [Vec3; 3])>),
    Points {
        points: Vec<Vec3>,
        in_turn: bool,
    },
}

impl Region {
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
            Shape::Points { ref points, in_turn } => Self::Points { points: points.clone(), in_turn },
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
                let draws = [
                    uniform(id, ShapeA).to_array(),
                    uniform(id, ShapeB).to_array(),
                    uniform(id, ShapeC).to_array(),
                ];
                from_arrays(simd, &in_triangles(triangles, &draws))
            }
            Self::Points { ref points, in_turn } => {
                let keys = if in_turn { number } else { Floats::from_bits(id) };
                from_arrays(simd, &pick(points, keys.to_array().map(f32::to_bits)))
            }
        }
    }
}

/// The point at cylindrical coordinates about a frame's last axis.
#[inline(always)]
pub(super) fn around<S: Simd>(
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
pub(super) fn any_direction<S: Simd>(id: Ints<S>, height: Channel, azimuth: Channel) -> Vec3s<S> {
    let (y, (sin, cos)) = (within(SIGNED_UNIT, id, height), sin_cos(uniform(id, azimuth)));
    let across = (-(y * y) + 1.0).sqrt();
    Vec3s::new(cos * across, y, sin * across)
}

#[inline(always)]
fn in_cube<S: Simd>(id: Ints<S>) -> Vec3s<S> {
    within_box([SIGNED_UNIT; 3], id, [Channel::ShapeA, Channel::ShapeB, Channel::ShapeC])
}

/// One register of points, by axis. Tables are read lane by lane, as not every back end can gather.
type Gathered = [[f32; 16]; 3];

fn gather(point: impl Fn(usize) -> Vec3) -> Gathered {
    let points: [Vec3; 16] = core::array::from_fn(point);
    [0, 1, 2].map(|axis| points.map(|point| point[axis]))
}

#[inline(always)]
fn from_arrays<S: Simd>(simd: S, [x, y, z]: &Gathered) -> Vec3s<S> {
    Vec3s::new(simd.lanes(x), simd.lanes(y), simd.lanes(z))
}

#[inline(never)]
fn pick(points: &[Vec3], keys: [u32; 16]) -> Gathered {
    gather(|lane| points[keys[lane] as usize % points.len()])
}

#[inline(never)]
fn in_triangles(triangles: &[(f32, [Vec3; 3])], [which, u, v]: &[[f32; 16]; 3]) -> Gathered {
    gather(|lane| {
        let index = triangles.partition_point(|&(share, _)| share <= which[lane]);
        let (_, [a, b, c]) = triangles[index.min(triangles.len() - 1)];
        // The other half of the parallelogram folds onto this one.
        let (u, v) =
            if u[lane] + v[lane] > 1.0 { (1.0 - u[lane], 1.0 - v[lane]) } else { (u[lane], v[lane]) };
        a + (b - a) * u + (c - a) * v
    })
}

fn by_area(triangles: &[[Vec3; 3]]) -> Vec<(f32, [Vec3; 3])> {
    let area = |&[a, b, c]: &[Vec3; 3]| {
        let squares = (b - a).cross(c - a).to_array().map(|side| f64::from(side) * f64::from(side));
        libm::sqrt(squares[0] + squares[1] + squares[2])
    };
    let total: f64 = triangles.iter().map(area).sum();
    if total < 1e-24 {
        return vec![(1.0, [triangles.first().map_or(Vec3::ZERO, |corners| corners[0]); 3])];
    }
    let mut so_far = 0.0;
    let with_shares = triangles.iter().map(|corners| {
        so_far += area(corners);
        (snap((so_far / total) as f32), *corners)
    });
    with_shares.collect()
}

/// Two unit vectors across `axis`, then the axis itself.
pub(super) fn frame_about(axis: Vec3) -> [Vec3; 3] {
    let axis = unit_axis(axis);
    let across = unit_axis(axis.cross(if axis.z.abs() < 0.9 { Vec3::Z } else { Vec3::X }));
    [across, axis.cross(across).map(snap), axis]
}

/// A chain's points, each at its share of the whole length.
pub(super) fn keys_by_length(points: &[Vec3]) -> Vec<Key<Vec3>> {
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
