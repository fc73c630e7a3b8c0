//! Expressions of emitters and births.

use std::f32::consts::TAU;

use super::*;

/// Each particle's place and normal.
fn sampled(shape: Shape) -> Vec<[Vec3; 2]> {
    let mut effect = burst(2000, |pool, emitter| {
        emitter.shape = shape;
        pool.birth.push(Assignment::new("normal", Expr::shape_normal()));
    });
    let mut mesh = Mesh::default();
    (mesh.positions, mesh.triangles) = (vec![Vec3::ZERO, Vec3::X, Vec3::Y], vec![[0, 1, 2]]);
    mesh.normals = vec![Vec3::Z, Vec3::X, Vec3::Y];
    (effect.meshes, effect.parameters) = (vec![mesh], vec![Parameter::new("two", 2.0)]);
    let played = Played::new(&effect).run(1);
    played
        .particles(0)
        .iter()
        .zip(played.attribute(0, "normal"))
        .map(|(it, normal)| [it.position, normal.truncate()])
        .collect()
}

fn mean(points: &[[Vec3; 2]]) -> Vec3 {
    points.iter().map(|it| it[0]).sum::<Vec3>() / points.len() as f32
}

#[test]
fn the_shapes_fill_their_regions_and_their_normals_point_out() {
    let (x, two) = (|| Expr::from(Vec3::X * 3.0), || Expr::parameter(0));
    let dome = sampled(Shape::Hemisphere { axis: x(), radius: Span::new(0.0, two()) });
    assert!(dome.iter().all(|[p, n]| p.x >= 0.0 && p.length() < 2.001 && p.normalize().distance(*n) < 1e-3));
    assert_near(mean(&dome), Vec3::X * 0.75, 0.06);

    let cone = sampled(Shape::Cone { axis: x(), radius: 1.0.into(), length: two() });
    assert!(cone.iter().all(|[p, n]| p.x < 2.001
        && p.y.hypot(p.z) < p.x / 2.0 + 1e-3
        && (n.x + 0.2_f32.sqrt()).abs() < 1e-3));
    assert_near(mean(&cone), Vec3::X * 1.5, 0.04);

    for [p, n] in sampled(Shape::Torus { axis: x(), radius: two(), thickness: Span::new(0.5, 0.5) }) {
        assert_near(p, (p * Vec3::new(0.0, 1.0, 1.0)).normalize() * 2.0 + n * 0.5, 1e-3);
    }
    let line = sampled(Shape::Line { start: Vec3::X.into(), end: x() });
    assert!(
        line.iter()
            .all(|[p, n]| (1.0..=3.0).contains(&p.x) && p.y == 0.0 && n.x.abs() < 1e-4 && n.is_normalized())
    );
    assert_near(mean(&line), Vec3::X * 2.0, 0.04);

    for [p, n] in sampled(Shape::Mesh(0)) {
        assert_near(n, Vec3::new(p.x, p.y, 1.0 - p.x - p.y).normalize(), 1e-3);
    }
    assert!(
        sampled(Shape::Triangles(vec![[Vec3::ZERO, Vec3::Y, Vec3::X]])).iter().all(|it| it[1] == Vec3::NEG_Z)
    );
    let faces = sampled(Shape::BoxFaces { inner: x() + 1.0, outer: x() + 1.0 });
    assert!(faces.iter().all(|[p, n]| (p.dot(*n) - (n.x.abs() * 3.0 + 1.0)).abs() < 1e-4));
}

#[test]
fn a_shape_is_the_same_with_plain_numbers_and_with_a_parameter() {
    let shapes = |two: Expr| {
        [
            Shape::Sphere { radius: Span::new(0.5, two.clone()) },
            Shape::Cylinder {
                axis: Vec3::new(1.0, 2.0, 3.0).into(),
                radius: Span::new(1.0, two.clone()),
                length: 3.0.into(),
            },
            Shape::Box { half_extents: Expr::vec(1.0, two, 3.0) },
        ]
    };
    for (plain, driven) in shapes(2.0.into()).into_iter().zip(shapes(Expr::parameter(0))) {
        sampled(plain).into_iter().zip(sampled(driven)).for_each(|(a, b)| assert_near(a[0], b[0], 1e-4));
    }
}

#[test]
fn an_ordered_arc_gives_its_births_their_angles_in_turn() {
    let arc = Shape::Arc {
        axis: Vec3::Z.into(),
        radius: Span::new(2.0, 2.0),
        angle: Span::new(0.0, TAU),
        steps: 8.0.into(),
    };
    for ([p, _], n) in sampled(arc).into_iter().zip(0..) {
        let (sin, cos) = (TAU * (n % 8) as f32 / 8.0).sin_cos();
        assert_near(p, Vec3::new(cos, sin, 0.0) * 2.0, 1e-4);
    }
}

#[test]
fn assignments_run_in_order_in_the_pools_space() {
    let effect = burst(1, |pool, emitter| {
        (emitter.position, emitter.speed) = (Vec3::X.into(), 2.0.into());
        pool.birth = vec![
            Assignment::new("from", Expr::position()),
            Assignment::new("position", Expr::velocity()),
            Assignment::new("velocity", Expr::<Vec3>::attribute("from")),
            Assignment::new("life", Expr::life() + Expr::speed().min(100.0)),
        ];
    });
    let played = Played::at(&effect, Affine3A::from_translation(Vec3::X * 2.0), SimdLevel::best()).run(60);
    let particle = played.particles(0)[0];
    assert_near(particle.position, Vec3::new(3.0, 2.0, 0.0), 1e-4);
    assert_eq!((particle.life, played.attribute(0, "from")[0].x), (13.0, 3.0));
}

#[test]
fn an_emitter_sees_a_node_from_its_own_frame() {
    let mut effect = burst(1, |_, emitter| {
        (emitter.direction, emitter.speed) = (Direction::along(Expr::node(0)), 1.0.into())
    });
    effect.nodes.push(Node::new("target", None));
    let turned = Affine3A::from_translation(Vec3::X) * Affine3A::from_rotation_z(1.0);
    let mut played = Played::at(&effect, turned, SimdLevel::best());
    played
        .world
        .bind_node(played.handle, "target", Some(Affine3A::from_translation(Vec3::new(1.0, 0.0, 5.0))))
        .unwrap();
    assert_near(played.run(1).particles(0)[0].velocity, Vec3::Z, 1e-5);
}

#[test]
fn time_is_each_births_own_and_each_emitter_counts_its_own_births() {
    let mut effect = burst(0, |pool, emitter| {
        emitter.rate = 100.0.into();
        pool.birth =
            vec![Assignment::new("born", Expr::vec(Expr::time(), Expr::index(), Expr::position().x()))];
    });
    effect.emitters.push(effect.emitters[0].clone());
    (effect.emitters[1].rate, effect.emitters[1].position) = (25.0.into(), Vec3::X.into());
    let born = Played::new(&effect).run(31).attribute(0, "born");
    assert_eq!(born.len(), 51 + 12);
    born.iter().for_each(|it| {
        assert!((it.x - (it.y + 1.0) / if it.z > 0.0 { 25.0 } else { 100.0 }).abs() < 1e-5, "{it}")
    });
}

#[test]
fn rates_and_counts_follow_their_expressions_and_get_room() {
    let mut effect = burst(0, |_, emitter| {
        emitter.rate = Expr::time() * 200.0 * (-Expr::parameter(0) + 2.0);
        emitter.bursts[0].count = Expr::parameter(0) * -7.0 + 12.2;
    });
    effect.parameters.push(Parameter::new("calm", 1.0));
    for (calm, expected) in [(1.0, 105), (-8.0, 1068)] {
        let mut played = Played::new(&effect);
        played.world.set_parameter(played.handle, "calm", calm).unwrap();
        assert!(played.run(90).world.live().abs_diff(expected) <= 1, "{calm}");
    }
}

#[test]
fn a_vector_parameter_is_set_whole() {
    let mut effect = burst(1, |pool, _| pool.look.color = Expr::vector_parameter(1).into());
    effect.parameters = [Parameter::parts("other", &[0.0]), Parameter::parts("tint", &[0.0; 3])].concat();
    let mut played = Played::new(&effect);
    assert!(played.world.set_vector_parameter(played.handle, "tint", &[1.0, f32::NAN, 1.0]).is_err());
    assert!(played.world.set_vector_parameter(played.handle, "tint", &[1.0]).is_err());
    played.world.set_vector_parameter(played.handle, "tint", &[2.0, 3.0, 4.0]).unwrap();
    assert_eq!(played.run(1).particles(0)[0].color, Vec4::new(2.0, 3.0, 4.0, 1.0));
}

#[test]
fn an_emitters_time_scale_and_prewarm_act_on_it_alone() {
    let mut effect = burst(0, |pool, emitter| {
        (emitter.rate, emitter.speed, pool.life) =
            (9.0.into(), Interval::new(1.0, 2.0).into(), Some(0.75.into()));
        (pool.gravity, pool.drag, pool.look.spin) = (Vec3::NEG_Y.into(), 0.5.into(), 1.0.into());
        (pool.step.force, pool.look.size) =
            (Expr::vec(Expr::age(), 0.0, Expr::speed()), (Expr::speed() + Expr::age()).into());
    });
    effect.looping = true;
    let same_pool = |effect: &Effect, frames, pool| {
        let mut all = Played::new(effect).run(frames).particles(pool);
        all.sort_by_key(|it| it.id);
        Vec::from_iter(all.iter().map(|it| [it.position, Vec3::new(it.size, it.angle, 0.0)]))
    };
    effect.pools.push(effect.pools[0].clone());
    effect.emitters.push(effect.emitters[0].clone());
    effect.emitters[1].pool = 1;
    let expected = [same_pool(&effect, 90, 0), same_pool(&effect, 30, 1)];
    (effect.emitters[0].time_scale, effect.emitters[0].prewarm) = (2.0, 0.5);
    for (pool, expected) in expected.into_iter().enumerate() {
        let found = same_pool(&effect, 30, pool);
        assert!(found.len() == expected.len() && found.len() > 3);
        found.iter().flatten().zip(expected.iter().flatten()).for_each(|(a, b)| assert_near(*a, *b, 0.01));
    }
}

#[test]
fn a_birth_reads_the_timeline_at_its_instant_whatever_is_prewarmed_and_a_rate_of_it_gets_room() {
    for prewarm in [0.0, 0.7] {
        let mut effect = burst(0, |pool, emitter| {
            emitter.rate = Expr::timeline() * 100.0;
            pool.birth.push(Assignment::new("clocks", Expr::vec(Expr::time(), Expr::timeline(), 0.0)));
        });
        (effect.looping, effect.duration) = (true, 0.5);
        effect.emitters.push(Emitter::new(0));
        effect.emitters[1].prewarm = prewarm;
        let clocks = Played::new(&effect).run(48).attribute(0, "clocks");
        assert!(clocks.len() > 12 && clocks.iter().all(|it| (it.x % 0.5 - it.y).abs() < 1e-4), "{clocks:?}");
    }
}

#[test]
fn a_name_shares_one_draw_with_ends_or_without_and_a_birth_reads_a_shared_life() {
    let effect = burst(20, |pool, _| {
        let draws =
            Expr::vec(Expr::rand().named("k"), Expr::<f32>::rand_between(2.0, 3.0).named("k"), Expr::life());
        (pool.step.life, pool.birth) = (Some(4.0.into()), vec![Assignment::new("v", draws)]);
    });
    let found = Played::new(&effect).run(1).attribute(0, "v");
    assert!(
        found.len() == 20 && found.iter().all(|it| (it.x + 2.0 - it.y).abs() < 1e-5 && it.z == 4.0),
        "{found:?}"
    );
}

#[test]
fn a_flat_boxs_normals_leave_its_flat_sides() {
    let points = sampled(Shape::Box { half_extents: Vec3::new(1.0, 0.0, 1.0).into() });
    assert!(points.iter().all(|[_, normal]| normal.abs() == Vec3::Y));
}
