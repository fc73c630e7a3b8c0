//! Flat shapes, lists of points and triangles, and all that then acts on a launch.

use std::f32::consts::{PI, TAU};

use emberlane::draw::Particle;
use emberlane::effect::{Direction, Emitter, Expr, Interval, Shape, Span};
use emberlane::glam::{Affine3A, Vec3};

use crate::support::check::{assert_near, assert_uniform};
use crate::support::effects::{aim, burst, stream};
use crate::support::formulas::{fan, in_disc, spread};
use crate::support::rig::Rig;
use crate::support::with;

const MANY: usize = 6000;

fn as_launched(particle: &Particle) -> (Vec3, Vec3) {
    (particle.position - particle.velocity * particle.age, particle.velocity)
}

/// The starting points and velocities of many particles with a speed of 1.
fn launch(shape: Shape, direction: Direction, edit: impl FnOnce(&mut Emitter)) -> Vec<(Vec3, Vec3)> {
    let mut effect = burst(MANY as u32, 1.0);
    let emitter = &mut effect.emitters[0];
    (emitter.shape, emitter.direction, emitter.speed) = (shape, direction, 1.0.into());
    edit(emitter);
    with(Rig::new(&effect).step(0.001).particles().iter().map(as_launched).collect(), |all: &mut Vec<_>| {
        assert_eq!(all.len(), MANY)
    })
}

fn points(shape: Shape) -> Vec<Vec3> {
    let still = |emitter: &mut Emitter| emitter.speed = 0.0.into();
    launch(shape, Direction::Outward, still).into_iter().map(|(point, _)| point).collect()
}

/// From 0 to a whole turn.
fn bearing(vector: Vec3) -> f32 {
    vector.y.atan2(vector.x).rem_euclid(TAU)
}

/// Three units along X, and then one along Y.
fn corner() -> Shape {
    Shape::Polyline(vec![Vec3::ZERO, Vec3::X * 3.0, Vec3::new(3.0, 1.0, 0.0)])
}

#[test]
fn an_arc_is_uniform_by_area() {
    let points = points(Shape::Arc {
        axis: Vec3::Z.into(),
        radius: Span::new(1.0, 3.0),
        angle: Span::new(1.0, 5.0),
        steps: 0.0.into(),
    });
    assert!(points.iter().all(|point| point.z == 0.0));
    assert_uniform(
        points.iter().map(|&point| [(point.length_squared() - 1.0) / 8.0, (bearing(point) - 1.0) / 4.0]),
    );
}

#[test]
fn triangles_are_uniform_by_area() {
    // A unit square, cut into many triangles of unequal area and one of none.
    let at = |x: f32, y: f32| Vec3::new(x, y, 2.0 * x);
    for strips in [1_u8, 50] {
        let edge = |strip: u8| (f32::from(strip) / f32::from(strips)).powi(2);
        let fan = (0..strips).map(|strip| [at(0.0, 1.0), at(edge(strip), 0.0), at(edge(strip + 1), 0.0)]);
        let rest = [[Vec3::splat(9.0); 3], [at(1.0, 0.0), at(1.0, 1.0), at(0.0, 1.0)]];
        let points = points(Shape::Triangles(fan.chain(rest).collect()));
        points.iter().for_each(|point| assert_near(point.z, 2.0 * point.x, 1e-5));
        assert_uniform(points.iter().map(|point| [point.x, point.y]));
    }
}

#[test]
fn empty_shapes_are_their_first_point_or_the_origin() {
    let cases = [
        (Shape::Triangles(vec![]), Vec3::ZERO),
        (Shape::Triangles(vec![[Vec3::X, Vec3::X * 2.0, Vec3::X * 3.0]]), Vec3::X),
        (Shape::Points { points: vec![], in_turn: true }, Vec3::ZERO),
        (Shape::Points { points: vec![], in_turn: false }, Vec3::ZERO),
    ];
    for (shape, expected) in cases {
        assert!(points(shape.clone()).iter().all(|&point| point == expected), "{shape:?}");
    }
}

#[test]
fn listed_points_are_taken_at_random_or_in_turn() {
    let row = |count: u8, in_turn| Shape::Points {
        points: (0..count).map(|x| Vec3::X * f32::from(x)).collect(),
        in_turn,
    };
    assert_uniform(points(row(64, false)).iter().map(|point| [(point.x + 0.5) / 64.0]));

    let mut rig = Rig::new(&with(stream(100.0, 8.0), |effect| effect.emitters[0].shape = row(7, true)));
    let taken: Vec<_> =
        rig.run(10, 0.05).particles().iter().map(|particle| particle.position.x as u32).collect();
    assert_eq!(taken, (0..50).map(|birth| birth % 7).collect::<Vec<_>>());
}

#[test]
fn a_fan_runs_evenly_along_a_polyline_and_is_uniform_elsewhere() {
    let angles = Interval::new(3.0, 1.0);
    for (point, velocity) in launch(corner(), fan(angles, "along"), |_| ()) {
        let angle = 3.0 - (point.x + point.y) / 2.0;
        assert_near(velocity, Vec3::new(angle.cos(), angle.sin(), 0.0), 1e-3);
    }
    let launches =
        launch(Shape::Box { half_extents: Vec3::splat(0.5).into() }, fan(angles, "azimuth"), |_| ());
    assert_uniform(
        launches
            .iter()
            .map(|&(point, velocity)| [point.x + 0.5, point.y + 0.5, (bearing(velocity) - 1.0) / 2.0]),
    );
}

#[test]
fn a_normal_is_square_to_a_polyline_and_outward_on_a_sphere() {
    for (point, velocity) in launch(corner(), Direction::Normal, |_| ())
        .into_iter()
        .filter(|(point, _)| point.distance(Vec3::X * 3.0) > 1e-4)
    {
        assert_near(velocity, if point.y > 1e-5 { Vec3::X } else { Vec3::NEG_Y }, 1e-5);
    }
    for (point, velocity) in launch(Shape::Sphere { radius: Span::new(1.0, 1.0) }, Direction::Normal, |_| ())
    {
        assert_near(velocity, point, 1e-3);
    }
}

#[test]
fn the_direction_is_taken_before_the_point_is_scaled_offset_and_scattered() {
    let point = Shape::Points { points: vec![Vec3::new(3.0, 0.0, 4.0)], in_turn: false };
    let launches = launch(point, Direction::Outward, |emitter| {
        emitter.position = Expr::shape_point() * Vec3::new(2.0, 1.0, -1.0) + Vec3::ONE + in_disc(2.0);
    });
    assert_uniform(launches.into_iter().map(|(point, velocity)| {
        let scattered = point - Vec3::new(7.0, 1.0, -3.0);
        assert_near(velocity.extend(scattered.z), Vec3::new(0.6, 0.0, 0.8).extend(0.0), 1e-5);
        [scattered.length_squared() / 4.0, bearing(scattered) / TAU]
    }));
}

#[test]
fn spread_turns_the_direction_about_z() {
    let launches = launch(Shape::Point, spread(Vec3::new(-3.0, 0.0, 4.0), 2.0), |emitter| {
        emitter.position = in_disc(1.0)
    });
    assert_uniform(launches.into_iter().map(|(point, velocity)| {
        assert_near(velocity.z, 0.8, 1e-5);
        [(bearing(velocity) - PI + 1.0) / 2.0, point.length_squared(), bearing(point) / TAU]
    }));
}

#[test]
fn each_axis_of_an_added_velocity_is_drawn_by_itself() {
    let launches = launch(Shape::Point, Direction::along(Vec3::Y), |emitter| {
        emitter.speed = 5.0.into();
        emitter.velocity =
            [Interval::new(0.0, 1.0), Interval::new(-5.0, -4.0), Interval::new(4.0, 0.0)].into();
    });
    assert_uniform(launches.iter().map(|(_, velocity)| [velocity.x, velocity.y, velocity.z / 4.0]));
}

#[test]
fn an_emitter_can_keep_the_instances_scale_from_its_velocity() {
    let transform = Affine3A::from_rotation_z(PI / 2.0) * Affine3A::from_scale(Vec3::splat(3.0));
    for (scales, speed) in [(true, 6.0), (false, 2.0)] {
        let effect = with(burst(1, 1.0), |effect| {
            aim(&mut effect.emitters[0], Vec3::X * 2.0);
            (effect.emitters[0].scales_velocity, effect.emitters[0].position) = (scales, Vec3::Z.into());
        });
        let (point, velocity) = as_launched(&Rig::placed(&effect, transform).step(0.01).only());
        assert_near(point, Vec3::Z * 3.0, 1e-5);
        assert_near(velocity, Vec3::Y * speed, 1e-5);
    }
}
