//! Each module, after 60 steps.

use emberlane::effect::*;
use emberlane::glam::{Affine3A, Quat, Vec3, Vec4, vec3};

use super::twins::Twins;
use super::{expect_twins, field, stream, varied};
use crate::support::effects::{between, cubes, sprite, stretch, tints};
use crate::support::with;

#[test]
fn shapes_and_directions() {
    let (axis, radius) = (|| Expr::<Vec3>::from(vec3(1.0, 2.0, -0.5)), || Span::new(0.3, 1.0));
    let points = vec![Vec3::ZERO, Vec3::X, vec3(1.0, 2.0, 0.0), vec3(-1.0, 3.0, 0.5), vec3(-2.0, 0.0, 1.0)];
    let triangles = points.windows(3).map(|corners| corners.try_into().unwrap()).collect();
    let fan = || Direction::along(Expr::<Vec3>::from(Vec3::X).rotate(Vec3::Z, between(0.3, 2.5)));
    let arc = |steps: f32| Shape::Arc {
        axis: axis(),
        radius: radius(),
        angle: Span::new(1.0, 4.0),
        steps: steps.into(),
    };
    let cases = [
        (Shape::Point, Direction::Outward),
        (Shape::Sphere { radius: radius() }, Direction::Outward),
        (Shape::Sphere { radius: Span::new(0.2, Expr::time() + 0.5) }, Direction::Normal),
        (Shape::Hemisphere { axis: axis(), radius: radius() }, Direction::Normal),
        (
            Shape::Cylinder { axis: axis(), radius: radius(), length: 2.0.into() },
            Direction::cone(axis(), 0.6),
        ),
        (Shape::Cone { axis: axis(), radius: 0.8.into(), length: 2.0.into() }, Direction::Normal),
        (Shape::Torus { axis: axis(), radius: 2.0.into(), thickness: radius() }, Direction::Normal),
        (Shape::Box { half_extents: vec3(1.0, 0.5, 2.0).into() }, Direction::Along(axis())),
        (Shape::BoxFaces { inner: 0.5.into(), outer: vec3(1.0, 2.0, 3.0).into() }, Direction::along(Vec3::Y)),
        (Shape::Line { start: axis(), end: Vec3::NEG_X.into() }, Direction::Normal),
        (Shape::Polyline(points.clone()), Direction::Normal),
        (Shape::Polyline(points.clone()), fan()),
        (arc(0.0), fan()),
        (arc(7.0), Direction::Normal),
        (Shape::Triangles(triangles), Direction::Outward),
        (Shape::Mesh(0), Direction::Normal),
        (Shape::Points { points, in_turn: false }, Direction::Outward),
    ];
    expect_twins(cases.map(|(shape, direction)| {
        // A pool that is kept full has no turns to take.
        let takes_turns = shape == arc(7.0);
        let mut effect = cubes(if takes_turns { stream() } else { field(3000) });
        let name = format!("{direction:?} {shape:?}");
        (effect.emitters[0].shape, effect.emitters[0].direction) = (shape, direction);
        (name, effect)
    }));
}

#[test]
fn details_of_a_launch() {
    let detailed = varied(|emitter, _| {
        let scatter = Expr::vec(Expr::rand().sqrt() * 0.7, 0.0, 0.0).rotate(Vec3::Z, between(0.0, 6.3));
        emitter.position = Expr::shape_point() * vec3(2.0, 0.5, -1.0) + vec3(1.0, -2.0, 3.0) + scatter;
        emitter.direction = Direction::along(Expr::shape_normal().rotate(Vec3::Z, between(-0.6, 0.6)));
        emitter.speed = between(1.0, 4.0) * 1.5 - 0.5;
        emitter.velocity = Expr::vec(between(-1.0, 2.0), 0.0, 3.0);
    });
    expect_twins([("details".into(), detailed)]);
}

#[test]
fn gravity_and_drag() {
    let cases = [
        ("no drag", varied(|_, pool| pool.drag = 0.0.into())),
        ("strong drag", varied(|_, pool| pool.drag = 90.0.into())),
        ("drag last", varied(|_, pool| (pool.drag, pool.drags_last) = (9.0.into(), true))),
        (
            "unforced",
            varied(|_, pool| (pool.gravity, pool.starts_unforced) = ((Vec3::Y * 50.0).into(), true)),
        ),
    ];
    expect_twins(cases.map(|(name, effect)| (name.into(), effect)));
}

#[test]
fn forces_and_noise() {
    let wave = |axis: Vec3| Expr::<Vec3>::from(axis * 9.0) * Expr::wave(axis.cross(Vec3::ONE), 2.0, 1.0);
    let forces = [
        vec3(3.0, 4.0, -5.0).into(),
        Expr::attract(Expr::placed(vec3(1.0, 2.0, 0.0)), 12.0),
        Expr::waves(6.0, 1.7, vec3(1.0, 2.0, 3.0), vec3(-2.0, 0.5, 4.0)),
        Expr::vec(between(-9.0, 9.0), between(0.0, 5.0), 0.0),
        (wave(Vec3::X) + wave(Vec3::Y)) * Curve::linear([(0.0, 0.2), (1.0, 2.0)]),
        Expr::vortex(Vec3::X * 3.0, vec3(0.2, 1.0, 0.1), 7.0),
        Expr::curl(Expr::position() * 0.8, Expr::time()) * 4.0,
        Expr::velocity() * Expr::speed() * -0.3
            + Expr::up() * Expr::noise(Expr::position(), Expr::time()) * 9.0,
    ];
    expect_twins(forces.map(|force| (format!("{force:?}"), varied(|_, pool| pool.step.force = force))));
}

/// Each solid cuts into the emitter, so that some particles are born in it.
fn expect_twins_against(response: &Response) {
    let (center, axis) = (vec3(0.2, -1.3, 0.1), vec3(0.3, 1.0, 0.2));
    let solids = |size: f32| {
        [
            Solid::Sphere { center, radius: size },
            Solid::Box { center, half_extents: vec3(1.2, 0.8, 1.0) * size },
            Solid::Cylinder { center, axis, radius: size, half_height: size * 0.9 },
        ]
    };
    let outside = solids(1.0).into_iter().chain([Solid::Plane { point: Vec3::NEG_Y * 0.8, normal: axis }]);
    let colliders = outside.map(|solid| (solid, false)).chain(solids(2.1).map(|solid| (solid, true)));
    expect_twins(colliders.map(|(solid, inverted)| {
        let collider = with(Collider::new(solid, response.clone()), |collider| collider.inverted = inverted);
        (format!("{collider:?}"), varied(|_, pool| pool.colliders.push(collider)))
    }));
}

#[test]
fn colliders_that_bounce() {
    expect_twins_against(&Response::Bounce(0.6.into()));
}

#[test]
fn colliders_that_kill() {
    expect_twins_against(&Response::Kill);
}

#[test]
fn an_engines_step() {
    let effect = varied(|_, pool| {
        (pool.drag, pool.drags_last, pool.starts_unforced) = (8.0.into(), true, true);
        pool.step.force = Expr::waves(3.0, 1.0, Vec3::ONE, Vec3::ZERO);
        let floor = Solid::Plane { point: Vec3::NEG_Y * 0.2, normal: Vec3::Y };
        pool.colliders.push(Collider::new(floor, Response::Bounce(0.6.into())));
    });
    expect_twins([("engine".into(), with(effect, |effect| effect.engine_step = Some(0.025)))]);
}

#[test]
fn colliders_that_move_with_the_instance_or_are_pinned() {
    let Some(mut twins) = Twins::new() else { return };
    for pinned in [false, true] {
        let tray = Solid::Box { center: Vec3::NEG_Y, half_extents: vec3(2.0, 0.5, 2.0) };
        let effect = varied(|_, pool| pool.colliders.push(Collider::new(tray, Response::Bounce(0.5.into()))));
        let pose =
            |time: f32| Affine3A::from_rotation_translation(Quat::from_rotation_z(time), Vec3::ONE * time);
        twins.start(&with(effect, |effect| effect.pinned = pinned));
        twins.steer(|world, handle, time| world.set_transform(handle, pose(time))).expect_alike("tray");
    }
}

#[test]
fn old_particles_go_on_ageing() {
    let Some(mut twins) = Twins::new() else { return };
    let effect = varied(|_, pool| (pool.life, pool.gravity) = (Some(1e7.into()), Vec3::ZERO.into()));
    let ages =
        |twins: &Twins| Vec::from_iter(twins.read_back(twins.rig.world.view()).iter().map(|it| it.age));
    let before = ages(twins.start(&effect).step(1));
    let after = ages(twins.step_by(60, 0.05));
    let on_time = before.iter().zip(&after).filter(|&(before, after)| (after - before - 3.0).abs() <= 1.0);
    assert!(on_time.count() * 100 > before.len() * 99 && before.iter().any(|&age| age > 9e6));
}

#[test]
fn lives_shorter_than_a_step() {
    expect_twins([("brief".into(), varied(|_, pool| pool.life = Some(Interval::new(0.001, 0.05).into())))]);
}

#[test]
fn curves() {
    let cubic = Curve::new(vec![
        Key::with_segment(0.0, 0.2, Segment::Cubic(2.0, -0.5)),
        Key::with_segment(0.5, 1.0, Segment::Hold),
        Key::new(0.7, 0.4),
        Key::new(1.0, 0.0),
    ]);
    let long = Curve::linear((0..=40).map(|key| (key as f32 / 40.0, (key * key % 7) as f32 / 7.0)));
    let rainbow = |top| Curve::linear([(0.0, Vec3::X), (0.3, Vec3::Y * top), (1.0, Vec3::Z)]);
    let repeating = |clock| {
        let curve = Curve::linear([(0.0, 0.3), (0.11, 1.0), (0.23, 0.3)]);
        Expr::curve(with(curve, |curve| curve.repeat = Repeat::Loop), clock)
    };
    let cases: [(_, Expr, Expr<Vec3>, Expr); 4] = [
        ("packed", cubic.clone().into(), rainbow(1.0).into(), long.clone().into()),
        ("float", long.clone().into(), rainbow(3.0).into(), cubic.into()),
        ("clocks", repeating(Expr::age()), rainbow(1.0).into(), repeating(Expr::timeline())),
        (
            "any number",
            repeating(Expr::position().x()),
            Expr::gradient(rainbow(2.0), Expr::speed() / 4.0),
            Expr::curve(long, Expr::position().y()),
        ),
    ];
    expect_twins(cases.map(|(name, size, color, alpha)| {
        let effect = varied(|_, Pool { look, .. }| {
            (look.size, look.color, look.alpha) = ((between(0.1, 0.3) * size).into(), color.into(), alpha);
            look.angle = between(-1.0, 2.0) + between(-3.0, 3.0) * Expr::age() + Expr::heading();
        });
        (name.into(), effect)
    }));
}

#[test]
fn elaborate_looks() {
    let plain = varied(|_, Pool { look, .. }| {
        let height =
            (between(1.0, 2.0) + between(-0.5, 0.5) * Expr::age()) * Curve::linear([(0.0, 1.0), (1.0, 0.3)]);
        look.size = Expr::vec(between(0.1, 0.3) + between(0.1, 0.9) * Expr::age(), height, 1.0);
        (look.spin, look.angle) = (between(1.0, 2.0), Curve::linear([(0.0, 0.0), (1.0, 2.0)]).into());
        look.color = tints(Vec4::new(1.0, 0.5, 0.2, 1.0), Vec4::new(0.4, 1.0, 1.0, 0.5)) * Expr::ambient();
    });
    let stretched = with(plain.clone(), |effect| stretch(&mut effect.pools[0].look, 1.0, 0.8));
    let Some(mut twins) = Twins::new() else { return };
    for (name, effect) in [("plain", plain), ("stretched", stretched)] {
        let dim = |world: &mut emberlane::World, _| {
            world.set_environment(with(world.environment(), |it| it.ambient = vec3(0.9, 0.6, 0.3)))
        };
        twins.start(&effect).both(dim).step(60).expect_alike(name);
    }
}

#[test]
fn flipbooks() {
    let cases = [
        (Playback::Once, FrameRate::PerLife(1.0.into()), FirstFrame::Same),
        (Playback::Loop, FrameRate::PerLife(2.5.into()), FirstFrame::Random),
        (Playback::PingPong, FrameRate::PerLife(3.0.into()), FirstFrame::Same),
        (Playback::PingPong, FrameRate::PerSecond(17.0.into()), FirstFrame::Random),
        (Playback::Loop, FrameRate::Played(Curve::linear([(0.0, 9.0), (1.0, 0.0)]).into()), FirstFrame::Same),
    ];
    expect_twins(cases.map(|(playback, rate, start)| {
        let flipbook =
            with(Flipbook::new(6, playback), |it| (it.first, it.rate, it.start) = (1.0.into(), rate, start));
        let (name, mut effect) =
            (format!("{flipbook:?}"), varied(|_, pool| pool.look.flipbook = Some(flipbook)));
        (sprite(&mut effect).columns, sprite(&mut effect).rows) = (3, 2);
        (name, effect)
    }));
}
