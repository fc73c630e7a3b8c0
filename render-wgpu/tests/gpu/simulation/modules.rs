//! Each module, after 60 steps.

use emberlane::Effect;
use emberlane::effect::*;
use emberlane::glam::{Affine3A, Quat, Vec3, Vec4, vec3};

use super::twins::Twins;
use super::varied;
use crate::support::effects::sprite;
use crate::support::with;

fn expect_twins(cases: impl IntoIterator<Item = (String, Effect)>) {
    let Some(mut twins) = Twins::new() else { return };
    for (name, effect) in cases {
        twins.start(&effect).step(60).expect_alike(&name);
    }
}

#[test]
fn shapes_and_directions() {
    let (axis, radius) = (vec3(1.0, 2.0, -0.5), Interval::new(0.3, 1.0));
    let points = vec![Vec3::ZERO, Vec3::X, vec3(1.0, 2.0, 0.0), vec3(-1.0, 3.0, 0.5), vec3(-2.0, 0.0, 1.0)];
    let triangles = points.windows(3).map(|corners| corners.try_into().unwrap()).collect();
    let fan = Direction::Fan(Interval::new(0.3, 2.5));
    let cases = [
        (Shape::Point, Direction::Outward),
        (Shape::Sphere { radius }, Direction::Outward),
        (Shape::Cylinder { axis, radius, length: 2.0 }, Direction::cone_by_angle(axis, 0.6.into())),
        (Shape::Box { half_extents: vec3(1.0, 0.5, 2.0) }, Direction::Along(axis)),
        (Shape::BoxFaces { inner: Vec3::splat(0.5), outer: vec3(1.0, 2.0, 3.0) }, Direction::Along(Vec3::Y)),
        (Shape::Polyline(points.clone()), Direction::Across),
        (Shape::Polyline(points.clone()), fan),
        (Shape::Sector { radius, angle: Interval::new(1.0, 4.0) }, fan),
        (Shape::Triangles(triangles), Direction::Outward),
        (Shape::Points { points, in_turn: false }, Direction::Outward),
    ];
    expect_twins(cases.map(|(shape, direction)| {
        (
            format!("{direction:?} {shape:?}"),
            varied(|emitter, _| (emitter.shape, emitter.direction) = (shape, direction)),
        )
    }));
}

#[test]
fn details_of_a_launch() {
    let detailed = varied(|emitter, _| {
        emitter.shape_scale = [2.0, 0.5, -1.0].map(Value::from);
        emitter.shape_offset = [1.0, -2.0, 3.0].map(Value::from);
        (emitter.scatter, emitter.spread) = (0.7, 1.2);
        (emitter.speed_scale, emitter.speed_offset) = (1.5.into(), (-0.5).into());
        emitter.velocity = [Interval::new(-1.0, 2.0), Interval::constant(0.0), Interval::constant(3.0)];
    });
    expect_twins([("details".into(), detailed)]);
}

#[test]
fn gravity_and_drag() {
    let cases = [
        ("no drag", varied(|_, pool| pool.drag = Value::ZERO)),
        ("strong drag", varied(|_, pool| pool.drag = 90.0.into())),
        ("drag last", varied(|_, pool| (pool.drag, pool.drags_last) = (9.0.into(), true))),
        ("unforced", varied(|_, pool| (pool.gravity, pool.starts_unforced) = (Vec3::Y * 50.0, true))),
    ];
    expect_twins(cases.map(|(name, effect)| (name.into(), effect)));
}

#[test]
fn forces_and_noise() {
    let waves = with(Waves::new(6.0, 1.7), |waves| {
        (waves.sine_rates, waves.cosine_rates) = (vec3(1.0, 2.0, 3.0), vec3(-2.0, 0.5, 4.0))
    });
    let plane_waves = [Vec3::X, Vec3::Y].map(|axis| {
        with(PlaneWave::new(axis * 9.0, axis.cross(Vec3::ONE)), |wave| (wave.rate, wave.phase) = (2.0, 1.0))
    });
    let turbulence =
        with(Turbulence::new(plane_waves.into()), |it| it.strength = Curve::linear([(0.0, 0.2), (1.0, 2.0)]));
    let forces = [
        Force::Constant(vec3(3.0, 4.0, -5.0)),
        Force::Attractor(Attractor::new(vec3(1.0, 2.0, 0.0), 12.0)),
        Force::Waves(waves),
        Force::Random([Interval::new(-9.0, 9.0), Interval::new(0.0, 5.0), Interval::constant(0.0)]),
        Force::Turbulence(turbulence),
    ];
    expect_twins(forces.map(|force| (format!("{force:?}"), varied(|_, pool| pool.forces.push(force)))));
}

/// Each solid cuts into the emitter, so that some particles are born in it.
fn expect_twins_against(response: Response) {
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
        let collider = with(Collider::new(solid, response), |collider| collider.inverted = inverted);
        (format!("{collider:?}"), varied(|_, pool| pool.colliders.push(collider)))
    }));
}

#[test]
fn colliders_that_bounce() {
    expect_twins_against(Response::Bounce(0.6));
}

#[test]
fn colliders_that_kill() {
    expect_twins_against(Response::Kill);
}

#[test]
fn an_engines_step() {
    let effect = varied(|_, pool| {
        (pool.drag, pool.drags_last, pool.starts_unforced) = (8.0.into(), true, true);
        pool.forces.push(Force::Waves(with(Waves::new(3.0, 1.0), |waves| waves.sine_rates = Vec3::ONE)));
        let floor = Solid::Plane { point: Vec3::NEG_Y * 0.2, normal: Vec3::Y };
        pool.colliders.push(Collider::new(floor, Response::Bounce(0.6)));
    });
    expect_twins([("engine".into(), with(effect, |effect| effect.engine_step = Some(0.025)))]);
}

#[test]
fn colliders_that_move_with_the_instance_or_are_pinned() {
    let Some(mut twins) = Twins::new() else { return };
    for pinned in [false, true] {
        let tray = Solid::Box { center: Vec3::NEG_Y, half_extents: vec3(2.0, 0.5, 2.0) };
        let effect = varied(|_, pool| pool.colliders.push(Collider::new(tray, Response::Bounce(0.5))));
        let pose =
            |time: f32| Affine3A::from_rotation_translation(Quat::from_rotation_z(time), Vec3::ONE * time);
        twins.start(&with(effect, |effect| effect.pinned = pinned));
        twins.steer(|world, handle, time| world.set_transform(handle, pose(time))).expect_alike("tray");
    }
}

#[test]
fn old_particles_go_on_ageing() {
    let Some(mut twins) = Twins::new() else { return };
    let effect = varied(|_, pool| (pool.life, pool.gravity) = (Some(Interval::constant(1e7)), Vec3::ZERO));
    let ages =
        |twins: &Twins| Vec::from_iter(twins.read_back(twins.rig.world.view()).iter().map(|it| it.age));
    let before = ages(twins.start(&effect).step(1));
    let after = ages(twins.step_by(60, 0.05));
    let on_time = before.iter().zip(&after).filter(|&(before, after)| (after - before - 3.0).abs() <= 1.0);
    assert!(on_time.count() * 100 > before.len() * 99 && before.iter().any(|&age| age > 9e6));
}

#[test]
fn lives_shorter_than_a_step() {
    expect_twins([("brief".into(), varied(|_, pool| pool.life = Some(Interval::new(0.001, 0.05))))]);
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
    let repeating = |domain| {
        let curve = Curve::linear([(0.0, 0.3), (0.11, 1.0), (0.23, 0.3)]);
        with(curve, |curve| (curve.domain, curve.repeat) = (domain, Repeat::Loop))
    };
    let cases = [
        ("packed", cubic.clone(), rainbow(1.0), long.clone()),
        ("float", long, rainbow(3.0), cubic),
        ("clocks", repeating(Domain::Age), rainbow(1.0), repeating(Domain::Timeline)),
    ];
    expect_twins(cases.map(|(name, size, color, alpha)| {
        let effect = varied(|_, Pool { look, .. }| {
            (look.size_curve, look.color, look.alpha) = (size, color, alpha);
            (look.angle, look.spin, look.align_to_velocity) =
                (Interval::new(-1.0, 2.0), Interval::new(-3.0, 3.0), true);
        });
        (name.into(), effect)
    }));
}

#[test]
fn elaborate_looks() {
    let effect = |stretch| {
        varied(|_, Pool { look, .. }| {
            (look.growth, look.stretch) = (Interval::new(0.1, 0.9), stretch);
            look.height = Some(with(Extension::default(), |height| {
                (height.size, height.growth) = (Interval::new(1.0, 2.0), Interval::new(-0.5, 0.5));
                height.curve = Curve::linear([(0.0, 1.0), (1.0, 0.3)]);
            }));
            (look.spin, look.angle_curve) =
                (Interval::new(1.0, 2.0), Curve::linear([(0.0, 0.0), (1.0, 2.0)]));
            (look.tints, look.takes_ambient) =
                ([Vec4::new(1.0, 0.5, 0.2, 1.0), Vec4::new(0.4, 1.0, 1.0, 0.5)], true);
        })
    };
    let Some(mut twins) = Twins::new() else { return };
    for stretch in [None, Some(Stretch::new(1.0, 0.8))] {
        let dim = |world: &mut emberlane::World, _| {
            world.set_environment(with(world.environment(), |it| it.ambient = vec3(0.9, 0.6, 0.3)))
        };
        twins.start(&effect(stretch)).both(dim).step(60).expect_alike(&format!("{stretch:?}"));
    }
}

#[test]
fn flipbooks() {
    let cases = [
        (Playback::Once, Pace::PerLife(1.0), FirstFrame::Same),
        (Playback::Loop, Pace::PerLife(2.5), FirstFrame::Random),
        (Playback::PingPong, Pace::PerLife(3.0), FirstFrame::Same),
        (Playback::PingPong, Pace::PerSecond(17.0.into()), FirstFrame::Random),
        (Playback::Loop, Pace::Keyed(Curve::linear([(0.0, 9.0), (1.0, 0.0)])), FirstFrame::Same),
    ];
    expect_twins(cases.map(|(playback, pace, start)| {
        let flipbook =
            with(Flipbook::new(6, playback), |it| (it.first, it.pace, it.start) = (1.0.into(), pace, start));
        let (name, mut effect) =
            (format!("{flipbook:?}"), varied(|_, pool| pool.look.flipbook = Some(flipbook)));
        (sprite(&mut effect).columns, sprite(&mut effect).rows) = (3, 2);
        (name, effect)
    }));
}
