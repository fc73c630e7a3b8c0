//! Where in its emitter's shape a particle starts.

use alloc::{vec, vec::Vec};
use core::ops::Range;

use glam::Vec3;

use super::{BlockState, Operand, Operation, Ranges, Rescale, SIGNED_UNIT, Spline};
use crate::base::{
    Channel, Floats, Interval, Ints, Simd, Vec3s, cbrt, length, sin_cos, snap, uniform, unit_axis, within,
    within_box,
};
use crate::effect::{Key, Mesh, Segment, Shape};
use crate::storage::{Block, Column, Lanes3};

/// Sets three columns to a point of a shape, or to its normal there, in the emitter's frame.
pub(crate) struct SampleShape {
    pub sampler: ShapeSampler,
    /// The column of birth numbers, for points that are taken in turn.
    pub number: Column,
    pub results: [Operand; 3],
    /// Whether it gives the normal.
    pub is_normal: bool,
}

impl SampleShape {
    /// Sets the results anew in some `lanes`: each keeps its triangle and its place on that, between other `corners`.
    #[inline(always)]
    pub fn resample<S: Simd>(
        &self,
        block: &Block<'_, S>,
        lanes: Range<usize>,
        corners: &dyn Fn(usize) -> [Vec3; 3],
    ) {
        let ShapeSampler::Triangles(rows, _) = &self.sampler else { return };
        for register in block.registers_of(&lanes) {
            let (id, first) = (block.load(Column::ID, register).to_bits(), register * S::WIDTH);
            let [u, v] = in_triangle(id);
            let (shares, u, v) = (uniform(id, Channel::ShapeA).to_array(), u.to_array(), v.to_array());
            for lane in lanes.start.max(first)..lanes.end.min(first + S::WIDTH) {
                let ([stored, scratch], at) = (block.lane(lane), lane - first);
                let [a, b, c] = corners(rows[1..].partition_point(|row| row[0] <= shares[at]));
                let vector = a + (b - a) * u[at] + (c - a) * v[at];
                for (result, part) in self.results.into_iter().zip(vector.to_array()) {
                    match result {
                        Operand::Column(column) => stored.set(column.0, part.to_bits()),
                        Operand::Temp(temp) => scratch.set(temp.0, part.to_bits()),
                        Operand::Constant(_) => {}
                    }
                }
            }
        }
    }
}

impl Operation for SampleShape {
    #[inline(always)]
    fn run<S: Simd>(&self, block: &Block<'_, S>, _: &mut BlockState<'_>) {
        let ([x, y, z], id, number) = (self.results, block.column(Column::ID), block.column(self.number));
        let results = Lanes3 { x: x.lanes(block), y: y.lanes(block), z: z.lanes(block) };
        for i in block.registers() {
            results.set(i, self.sampler.point(id.get(i), number.get(i)));
        }
    }

    fn bound(&self, ranges: &mut Ranges) {
        ranges.set_length(self.results, self.sampler.radius() * 1.000_01);
    }
}

/// The mesh that an emitter emits from, for the instances that have their own vertices for it.
pub(crate) struct SourceMesh {
    /// Its index among the effect's meshes.
    pub index: usize,
    pub vertices: usize,
    pub triangles: Vec<[u32; 3]>,
}

impl SourceMesh {
    pub fn of(shape: &Shape, meshes: &[Mesh]) -> Option<Self> {
        let &Shape::Mesh(index) = shape else { return None };
        Some(Self {
            index,
            vertices: meshes[index].positions.len(),
            triangles: meshes[index].triangles.clone(),
        })
    }
}

/// The shapes that are lists, and the commonest others with plain numbers. All the rest are formulas.
pub(crate) enum ShapeSampler {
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
    /// From the share of the chain's length to the vector there, and the longest of those.
    Polyline(Spline<3>, f32),
    /// For each triangle, the share of the whole area that lies before it, and a vector at each corner. Then the longest of those.
    Triangles(Vec<[f32; 10]>, f32),
    Points {
        points: Vec<[f32; 3]>,
        in_turn: bool,
        furthest: f32,
    },
}

impl ShapeSampler {
    /// The sampler of a shape's points, if it has one.
    pub fn new(shape: &Shape, meshes: &[Mesh]) -> Option<Self> {
        Some(match shape {
            Shape::Point => Self::Point,
            Shape::Sphere { radius } => {
                let Interval { min, max } = radius.as_interval()?;
                let radius = min.max(max);
                let hollow = if radius > 0.0 { snap(min.min(max) / radius) } else { 0.0 };
                Self::Sphere { radius, volume: Interval::new(hollow * hollow * hollow, 1.0) }
            }
            Shape::Cylinder { axis, radius, length } => {
                let (Interval { min, max }, length) = (radius.as_interval()?, length.as_constant()?);
                let (radius_squared, along) =
                    (Interval::new(min * min, max * max), Interval::new(length * -0.5, length * 0.5));
                Self::Cylinder { frame: frame_about(axis.as_vector()?), radius_squared, along }
            }
            Shape::Box { half_extents } => Self::Box { half_extents: half_extents.as_vector()? },
            Shape::Polyline(points) => Self::along(&keys_by_length(points)),
            Shape::Triangles(triangles) => Self::over(triangles, triangles),
            Shape::Mesh(mesh) => {
                let triangles = corners(&meshes[*mesh], &meshes[*mesh].positions);
                Self::over(&triangles, &triangles)
            }
            Shape::Points { points, .. } if points.is_empty() => Self::Point,
            Shape::Points { points, in_turn } => {
                let furthest = furthest(points.iter().copied());
                Self::Points {
                    points: points.iter().map(Vec3::to_array).collect(),
                    in_turn: *in_turn,
                    furthest,
                }
            }
            _ => return None,
        })
    }

    /// The sampler of a list's normals, which need not have unit length.
    pub fn of_normals(shape: &Shape, meshes: &[Mesh]) -> Option<Self> {
        Some(match shape {
            Shape::Polyline(points) => {
                let corners = keys_by_length(points);
                Self::along(&Vec::from_iter(corners.iter().enumerate().map(|(index, corner)| {
                    let side = corners.get(index + 1).map_or(Vec3::X, |next| next.value - corner.value);
                    Key::with_segment(corner.time, unit_axis(Vec3::new(side.y, -side.x, 0.0)), Segment::Hold)
                })))
            }
            Shape::Triangles(triangles) => {
                let normals = triangles.iter().map(|&corners| [face_normal(corners); 3]);
                Self::over(triangles, &Vec::from_iter(normals))
            }
            Shape::Mesh(mesh) => {
                let mesh = &meshes[*mesh];
                Self::over(&corners(mesh, &mesh.positions), &corners(mesh, &mesh.normals))
            }
            _ => return None,
        })
    }

    fn along(keys: &[Key<Vec3>]) -> Self {
        Self::Polyline(
            Spline::new(keys, Rescale::NONE, Interval::UNIT),
            furthest(keys.iter().map(|key| key.value)),
        )
    }

    fn over(triangles: &[[Vec3; 3]], values: &[[Vec3; 3]]) -> Self {
        Self::Triangles(by_area(triangles, values), furthest(values.as_flattened().iter().copied()))
    }

    /// Nothing that it gives is longer than this.
    pub fn radius(&self) -> f32 {
        match *self {
            Self::Point => 0.0,
            Self::Cylinder { radius_squared, along, .. } => {
                libm::hypotf(libm::sqrtf(radius_squared.magnitude()), along.max)
            }
            Self::Box { half_extents } => length(half_extents),
            Self::Sphere { radius, .. }
            | Self::Polyline(_, radius)
            | Self::Triangles(_, radius)
            | Self::Points { furthest: radius, .. } => radius,
        }
    }

    /// `number` is the particle's column of that name, if the pool has it.
    #[inline(always)]
    pub fn point<S: Simd>(&self, id: Floats<S>, number: Floats<S>) -> Vec3s<S> {
        use Channel::{ShapeA, ShapeB, ShapeC};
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
            Self::Polyline(ref chain, _) => {
                let [x, y, z] = chain.at(uniform(id, ShapeA));
                Vec3s::new(x, y, z)
            }
            Self::Triangles(ref triangles, _) => {
                let [_, ax, ay, az, bx, by, bz, cx, cy, cz] = simd.search(triangles, uniform(id, ShapeA));
                let (a, b, c) = (Vec3s::new(ax, ay, az), Vec3s::new(bx, by, bz), Vec3s::new(cx, cy, cz));
                let [u, v] = in_triangle(id);
                a + (b - a) * u + (c - a) * v
            }
            Self::Points { ref points, in_turn, .. } => {
                let [x, y, z] = simd.pick(points, if in_turn { number.to_bits() } else { id });
                Vec3s::new(x, y, z)
            }
        }
    }
}

/// The shares of a triangle's two edges that lead from its first corner to a point in it.
#[inline(always)]
fn in_triangle<S: Simd>(id: Ints<S>) -> [Floats<S>; 2] {
    // The other half of the parallelogram folds onto this one.
    let (u, v) = (uniform(id, Channel::ShapeB), uniform(id, Channel::ShapeC));
    let folds = (u + v).above(1.0);
    [folds.select(-u + 1.0, u), folds.select(-v + 1.0, v)]
}

/// The unit vector toward the side from which the corners run anticlockwise.
pub(crate) fn face_normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    let side = |to: Vec3| unit_axis((to - a).map(snap));
    unit_axis(side(b).cross(side(c)).map(snap))
}

fn furthest(points: impl Iterator<Item = Vec3>) -> f32 {
    points.map(length).fold(0.0, f32::max)
}

/// The `values` of each triangle's vertices.
fn corners(mesh: &Mesh, values: &[Vec3]) -> Vec<[Vec3; 3]> {
    mesh.triangles.iter().map(|triangle| triangle.map(|vertex| values[vertex as usize])).collect()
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

fn by_area(triangles: &[[Vec3; 3]], values: &[[Vec3; 3]]) -> Vec<[f32; 10]> {
    let row = |share, corners: [Vec3; 3]| {
        core::array::from_fn(|n| if n == 0 { share } else { corners[(n - 1) / 3][(n - 1) % 3] })
    };
    let area = |&[a, b, c]: &[Vec3; 3]| {
        let squares = (b - a).cross(c - a).to_array().map(|side| f64::from(side) * f64::from(side));
        libm::sqrt(squares[0] + squares[1] + squares[2])
    };
    let total: f64 = triangles.iter().map(area).sum();
    if total < 1e-24 {
        return vec![row(0.0, [values.first().map_or(Vec3::ZERO, |corners| corners[0]); 3])];
    }
    let mut so_far = 0.0;
    let with_shares = triangles.iter().zip(values).map(|(corners, values)| {
        let before = snap((so_far / total) as f32);
        so_far += area(corners);
        row(before, *values)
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
