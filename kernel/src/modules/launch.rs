//! A newborn's life, starting point and velocity, in its emitter's own frame.

use alloc::{vec, vec::Vec};
use core::f32::consts::TAU;

use glam::Vec3;

use super::curve::{Rescale, Spline};
use super::unit_axis;
use crate::effect::{Direction, Emitter, Interval, Key, Shape};
use crate::program::snap;
use crate::random::{Channel, mix_lanes, uniform, within};
use crate::simd::math::{cbrt, sin_cos};
use crate::simd::{Floats, Ints, Simd, Vec3s, pass};
use crate::storage::{Block, Column, Layout};

const SIGNED_UNIT: Interval = Interval::new(-1.0, 1.0);

/// Finishes each id, and draws the life that goes with it.
pub(crate) fn begin_life<S: Simd>(
    block: &Block<'_, S>,
    span: Option<Interval>,
    shortest: f32,
    layout: &Layout,
) {
    pass!(block.simd, move || {
        let (id, age, life) =
            (block.column(Column::ID), block.column(Column::AGE), block.column(Column::LIFE));
        let zero = block.simd.splat(0.0);
        for i in block.registers() {
            let mixed = mix_lanes(id.get_ints(i));
            id.set_ints(i, mixed);
            age.set(i, zero);
            life.set(
                i,
                match span {
                    Some(span) => within(span, mixed, Channel::Life).max(shortest),
                    None => zero + f32::INFINITY,
                },
            );
            if let Some(heading) = layout.heading {
                block.column(heading).set(i, zero);
            }
        }
    });
}

/// Puts each particle at a random point of its life, which must be finite.
pub(crate) fn stagger_ages<S: Simd>(block: &Block<'_, S>) {
    pass!(block.simd, move || {
        let (id, age, life) =
            (block.column(Column::ID), block.column(Column::AGE), block.column(Column::LIFE));
        for i in block.registers() {
            age.set(i, life.get(i) * uniform(id.get_ints(i), Channel::Stagger));
        }
    });
}

#[derive(Debug)]
pub(crate) struct Launch {
    region: Region,
    aim: Aim,
    speed: Interval,
}

#[derive(Debug)]
enum Region {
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
}

#[derive(Debug)]
enum Aim {
    Along(Vec3),
    Cone { frame: [Vec3; 3], tilt_turns: Interval },
    Outward,
}

impl Launch {
    pub fn new(emitter: &Emitter) -> Self {
        let region = match emitter.shape {
            Shape::Point => Region::Point,
            Shape::Sphere { radius: Interval { min, max } } => {
                let radius = min.max(max);
                let hollow = if radius > 0.0 { snap(min.min(max) / radius) } else { 0.0 };
                Region::Sphere { radius, volume: Interval::new(hollow * hollow * hollow, 1.0) }
            }
            Shape::Cylinder { axis, radius: Interval { min, max }, length } => Region::Cylinder {
                frame: frame_about(axis),
                radius_squared: Interval::new(min * min, max * max),
                along: Interval::new(length * -0.5, length * 0.5),
            },
            Shape::Box { half_extents } => Region::Box { half_extents },
            Shape::BoxFaces { inner, outer } => Region::BoxFaces { inner, outer },
            Shape::Polyline(ref points) => {
                Region::Polyline(Spline::new(&keys_by_length(points), Rescale::NONE, 1.0))
            }
        };
        let aim = match emitter.direction {
            Direction::Along(axis) => Aim::Along(unit_axis(axis)),
            Direction::ConeByAngle { axis, angle } => {
                Aim::Cone { frame: frame_about(axis), tilt_turns: Interval::new(0.0, angle / TAU) }
            }
            Direction::Outward => Aim::Outward,
        };
        Self { region, aim, speed: emitter.speed }
    }

    /// Sets each position and velocity from the particle's id.
    pub fn launch<S: Simd>(&self, block: &Block<'_, S>) {
        pass!(block.simd, move || {
            let (id, position) = (block.column(Column::ID), block.column3(Column::POSITION));
            for i in block.registers() {
                position.set(i, self.region.point(id.get(i)));
            }
            let velocity = block.column3(Column::VELOCITY);
            for i in block.registers() {
                let speed = within(self.speed, id.get_ints(i), Channel::Speed);
                velocity.set(i, self.aim.direction(id.get_ints(i), position.get(i)) * speed);
            }
        });
    }
}

impl Region {
    #[inline(always)]
    fn point<S: Simd>(&self, id: Floats<S>) -> Vec3s<S> {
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
            Self::Box { half_extents } => scale(in_cube(id), simd.splat3(half_extents)),
            Self::BoxFaces { inner, outer } => {
                // The third coordinate picks the face, and the first two the point on it.
                let Vec3s { x: a, y: b, z: pick } = in_cube(id);
                let (side, axis) = (pick.below(0.0).select(-1.0, 1.0), pick.abs() * 3.0);
                let on_y_or_z =
                    Vec3s::select(axis.below(2.0), Vec3s::new(a, side, b), Vec3s::new(a, b, side));
                let on_cube = Vec3s::select(axis.below(1.0), Vec3s::new(side, a, b), on_y_or_z);
                scale(on_cube, simd.splat3(inner).lerp(simd.splat3(outer), uniform(id, ShapeD)))
            }
            Self::Polyline(ref chain) => {
                let [x, y, z] = chain.at(uniform(id, ShapeA));
                Vec3s::new(x, y, z)
            }
        }
    }
}

impl Aim {
    #[inline(always)]
    fn direction<S: Simd>(&self, id: Ints<S>, position: Vec3s<S>) -> Vec3s<S> {
        match *self {
            Self::Along(axis) => position.x.simd.splat3(axis),
            Self::Cone { frame, tilt_turns } => {
                let (across, along) = sin_cos(within(tilt_turns, id, Channel::Tilt));
                around(frame, uniform(id, Channel::Azimuth), across, along)
            }
            Self::Outward => position.normalize_or(any_direction(id, Channel::Tilt, Channel::Azimuth)),
        }
    }
}

/// The point at cylindrical coordinates about a frame's last axis.
#[inline(always)]
fn around<S: Simd>([x, y, z]: [Vec3; 3], turns: Floats<S>, across: Floats<S>, along: Floats<S>) -> Vec3s<S> {
    let (simd, (sin, cos)) = (turns.simd, sin_cos(turns));
    Vec3s::new(cos * across, sin * across, along).along([simd.splat3(x), simd.splat3(y), simd.splat3(z)])
}

/// Uniform over the unit sphere: equal bands of height have equal areas.
#[inline(always)]
fn any_direction<S: Simd>(id: Ints<S>, height: Channel, azimuth: Channel) -> Vec3s<S> {
    let (y, (sin, cos)) = (within(SIGNED_UNIT, id, height), sin_cos(uniform(id, azimuth)));
    let across = (-(y * y) + 1.0).sqrt();
    Vec3s::new(cos * across, y, sin * across)
}

#[inline(always)]
fn in_cube<S: Simd>(id: Ints<S>) -> Vec3s<S> {
    use Channel::{ShapeA, ShapeB, ShapeC};
    Vec3s::new(
        within(SIGNED_UNIT, id, ShapeA),
        within(SIGNED_UNIT, id, ShapeB),
        within(SIGNED_UNIT, id, ShapeC),
    )
}

#[inline(always)]
fn scale<S: Simd>(point: Vec3s<S>, factors: Vec3s<S>) -> Vec3s<S> {
    Vec3s::new(point.x * factors.x, point.y * factors.y, point.z * factors.z)
}

/// Two unit vectors across `axis`, then the axis itself.
fn frame_about(axis: Vec3) -> [Vec3; 3] {
    let axis = unit_axis(axis);
    let across = unit_axis(axis.cross(if axis.z.abs() < 0.9 { Vec3::Z } else { Vec3::X }));
    [across, axis.cross(across).map(snap), axis]
}

/// A chain's points, each at its share of the whole length.
fn keys_by_length(points: &[Vec3]) -> Vec<Key<Vec3>> {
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
