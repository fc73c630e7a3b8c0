//! Shapes and directions. Each is mapped to coordinates in which equal measures are equal boxes, so
//! that one test covers both where particles may start and how they are spread.

use std::f32::consts::TAU;

use emberlane::draw::Particle;
use emberlane::effect::{Direction, Interval, Shape, Span};
use emberlane::glam::Vec3;
use proptest::collection::vec;

use super::{axes, intervals, share_of, vectors};
use crate::support::check::{assert_near, assert_uniform, for_all};
use crate::support::effects::burst;
use crate::support::rig::{Rig, compile};
use crate::support::with;

const FEW: u32 = 6000;
const MANY: u32 = 100_000;

/// The newborns of a burst on each SIMD level. They have had no time to move.
fn launch(count: u32, shape: Shape, direction: Direction) -> Vec<Vec<Particle>> {
    let effect = with(burst(count, 1.0), |effect| {
        let emitter = &mut effect.emitters[0];
        (emitter.shape, emitter.direction, emitter.speed) = (shape, direction, 1.0.into());
    });
    Rig::on_every_level(&compile(&effect))
        .map(|mut rig| rig.step(2e-9).item().particles().collect())
        .collect()
}

#[track_caller]
fn assert_even<const N: usize>(count: u32, shape: Shape, coordinates: impl Fn(Vec3) -> [f32; N]) {
    for particles in launch(count, shape, Direction::along(Vec3::Y)) {
        assert_uniform(particles.iter().map(|particle| coordinates(particle.position)));
    }
}

/// From 0 to 1, once round `axis`.
fn azimuth(axis: Vec3, vector: Vec3) -> f32 {
    let (x, y) = axis.normalize().any_orthonormal_pair();
    vector.dot(y).atan2(vector.dot(x)) / TAU + 0.5
}

/// Equal bands of a sphere's height have equal areas.
fn on_sphere(vector: Vec3) -> [f32; 2] {
    [vector.normalize().x * 0.5 + 0.5, azimuth(Vec3::X, vector)]
}

/// The share of a ring's area or a shell's volume that lies on one side of `distance`.
fn enclosed(radius: Interval, distance: f32, dimensions: i32) -> f32 {
    share_of(
        Interval::new(radius.min.powi(dimensions), radius.max.powi(dimensions)),
        distance.powi(dimensions),
    )
}

fn assert_even_ball(count: u32, radius: Interval) {
    assert_even(count, Shape::Sphere { radius: radius.into() }, |at| {
        let [height, azimuth] = on_sphere(at);
        [height, azimuth, enclosed(radius, at.length(), 3)]
    });
}

#[test]
fn a_ball_and_its_surface_are_covered_evenly() {
    assert_even_ball(MANY, Interval::new(0.0, 2.0));
    assert_even(MANY, Shape::Sphere { radius: Span::new(2.0, 2.0) }, |at| {
        assert_near(at.length(), 2.0, 1e-5);
        on_sphere(at)
    });
}

#[test]
fn a_disc_is_covered_evenly() {
    let radius = Interval::new(0.0, 2.0);
    assert_even(
        MANY,
        Shape::Cylinder { axis: Vec3::Z.into(), radius: radius.into(), length: 0.0.into() },
        |at| {
            assert_near(at.z, 0.0, 1e-6);
            [enclosed(radius, at.length(), 2), azimuth(Vec3::Z, at)]
        },
    );
}

#[test]
fn shells_are_filled_evenly() {
    for_all(6, intervals(0.0..3.0), |radius| assert_even_ball(FEW, radius));
}

#[test]
fn tubes_are_filled_evenly() {
    for_all(10, (axes(), intervals(0.0..3.0), 0.1_f32..5.0), |(axis, radius, length)| {
        assert_even(
            FEW,
            Shape::Cylinder { axis: axis.into(), radius: radius.into(), length: length.into() },
            |at| {
                let along = at.dot(axis.normalize()) / length + 0.5;
                [enclosed(radius, at.reject_from(axis).length(), 2), azimuth(axis, at), along]
            },
        );
    });
}

#[test]
fn half_shells_are_filled_evenly() {
    for_all(6, (axes(), intervals(0.0..3.0)), |(axis, radius)| {
        assert_even(FEW, Shape::Hemisphere { axis: axis.into(), radius: radius.into() }, |at| {
            [at.normalize().dot(axis.normalize()), azimuth(axis, at), enclosed(radius, at.length(), 3)]
        });
    });
}

#[test]
fn cones_are_filled_evenly() {
    for_all(6, (axes(), 0.1_f32..3.0, 0.5_f32..5.0), |(axis, radius, length)| {
        assert_even(
            FEW,
            Shape::Cone { axis: axis.into(), radius: radius.into(), length: length.into() },
            |at| {
                let along = at.dot(axis.normalize()) / length;
                [along.powi(3), (at.reject_from(axis).length() / (radius * along)).powi(2), azimuth(axis, at)]
            },
        );
    });
}

#[test]
fn a_torus_is_even_round_its_circle_and_across_its_tube() {
    for_all(6, (axes(), 4.0_f32..6.0, intervals(0.0..1.0)), |(axis, radius, thickness)| {
        let torus = Shape::Torus { axis: axis.into(), radius: radius.into(), thickness: thickness.into() };
        assert_even(FEW, torus, |at| {
            let (out, up) = (at.reject_from(axis).length() - radius, at.dot(axis.normalize()));
            [azimuth(axis, at), enclosed(thickness, out.hypot(up), 2), up.atan2(out) / TAU + 0.5]
        });
    });
}

#[test]
fn a_line_is_covered_evenly_and_its_normals_go_every_way_round_it() {
    for_all(6, (vectors(-3.0..3.0), axes()), |(start, way)| {
        let line = Shape::Line { start: start.into(), end: (start + way).into() };
        for particles in launch(FEW, line, Direction::Normal) {
            assert_uniform(particles.iter().map(|&Particle { position, velocity, .. }| {
                assert_near((position - start).reject_from(way), Vec3::ZERO, 1e-5);
                assert_near(velocity.reject_from(way).length(), 1.0, 1e-5);
                [(position - start).dot(way) / way.length_squared(), azimuth(way, velocity)]
            }));
        }
    });
}

#[test]
fn boxes_are_filled_evenly() {
    for_all(6, vectors(0.1..5.0), |half_extents| {
        assert_even(FEW, Shape::Box { half_extents: half_extents.into() }, |at| {
            (at / half_extents * 0.5 + 0.5).to_array()
        });
    });
}

#[test]
fn each_face_and_size_of_a_box_is_equally_likely() {
    for_all(6, (vectors(0.1..2.0), vectors(0.5..3.0)), |(inner, growth)| {
        // The point is on a face of the smallest box that holds it.
        let locate = |at: Vec3| {
            let sizes = (at.abs() - inner) / growth;
            let (size, axis) = (sizes.max_element(), sizes.max_position());
            let face = (axis as f32 + if at[axis] < 0.0 { 0.25 } else { 0.75 }) / 3.0;
            let on_cube = at / (inner + growth * size) * 0.5 + 0.5;
            (face, size, on_cube[(axis + 1) % 3], on_cube[(axis + 2) % 3])
        };
        let shape = Shape::BoxFaces { inner: inner.into(), outer: (inner + growth).into() };
        for particles in launch(FEW, shape, Direction::Outward) {
            let places = || particles.iter().map(|particle| locate(particle.position));
            assert_uniform(places().map(|(face, _, u, v)| [face, u, v]));
            assert_uniform(places().map(|(face, size, u, _)| [face, size, u]));
        }
    });
}

#[test]
fn polylines_are_covered_evenly_by_length() {
    for_all(10, vec((vectors(0.1..2.0), 1_usize..3), 2..40), |strides| {
        // Each stride goes toward +X, so X tells the segment. Some points are repeated.
        let mut points = Vec::new();
        for (stride, repeats) in strides {
            let next = points.last().unwrap_or(&Vec3::ZERO) + stride - Vec3::new(0.0, 1.0, 1.0);
            points.extend(vec![next; repeats]);
        }
        let length = |chain: &[Vec3]| chain.windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f32>();
        assert_even(FEW, Shape::Polyline(points.clone()), |at| {
            let last = points.partition_point(|point| point.x <= at.x).max(1) - 1;
            let (from, to) = (points[last], points[(last + 1).min(points.len() - 1)]);
            assert_near(from.distance(at) + at.distance(to), from.distance(to), 1e-4);
            [(length(&points[..=last]) + from.distance(at)) / length(&points)]
        });
    });
}

#[test]
fn a_polyline_without_length_is_its_first_point() {
    for (points, place) in [(vec![], Vec3::ZERO), (vec![Vec3::ONE], Vec3::ONE), (vec![Vec3::X; 3], Vec3::X)] {
        for particle in launch(20, Shape::Polyline(points), Direction::Outward).concat() {
            assert_near(particle.position, place, 1e-6);
        }
    }
}

#[test]
fn a_cone_is_even_in_tilt_and_azimuth_wherever_a_particle_starts() {
    for_all(10, (axes(), 0.2_f32..3.0), |(axis, angle)| {
        let ring = Shape::Cylinder { axis: axis.into(), radius: Span::new(1.0, 1.0), length: 0.0.into() };
        for particles in launch(FEW, ring, Direction::cone(axis, angle)) {
            assert_uniform(particles.iter().map(|&Particle { position, velocity, .. }| {
                assert_near(velocity.length(), 1.0, 1e-5);
                let tilt = velocity.cross(axis).length().atan2(velocity.dot(axis));
                [tilt / angle, azimuth(axis, velocity), azimuth(axis, position)]
            }));
        }
    });
}

#[test]
fn along_and_outward_give_unit_directions() {
    for_all(10, (axes(), vectors(1.0..3.0)), |(axis, half_extents)| {
        for particle in
            launch(50, Shape::Box { half_extents: half_extents.into() }, Direction::along(axis)).concat()
        {
            assert_near(particle.velocity, axis.normalize(), 1e-6);
        }
        for particle in
            launch(50, Shape::Box { half_extents: half_extents.into() }, Direction::Outward).concat()
        {
            assert_near(particle.velocity, particle.position.normalize(), 1e-5);
        }
    });
}

#[test]
fn outward_from_the_origin_is_any_way_with_equal_chance() {
    for particles in launch(MANY, Shape::Point, Direction::Outward) {
        assert_uniform(particles.iter().map(|particle| on_sphere(particle.velocity)));
    }
}
