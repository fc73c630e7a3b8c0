//! Expressions of a sub-step.

use super::*;

fn after(frames: u32, edit: impl FnOnce(&mut Pool, &mut Emitter)) -> Particle {
    Played::new(&burst(1, edit)).run(frames).particles(0)[0]
}

#[test]
fn a_force_is_read_in_the_middle_of_the_move() {
    let spring =
        after(120, |pool, emitter| (emitter.position, pool.step.force) = (Vec3::X.into(), -Expr::position()));
    assert_near(spring.position, Vec3::X * 2.0_f32.cos(), 1e-4);
    let rising = after(60, |pool, _| pool.step.force = Expr::vec(Expr::time(), Expr::age(), 1.0) * 6.0);
    assert_near(rising.position, Vec3::new(1.0, 1.0, 3.0), 1e-3);
}

#[test]
fn a_particle_moves_with_its_new_velocity_and_an_idle_limit_changes_nothing() {
    let fall = |velocity: Option<Expr<Vec3>>| {
        after(60, |pool, _| (pool.gravity, pool.step.velocity) = ((Vec3::Y * -10.0).into(), velocity))
    };
    assert_eq!(fall(Some(Expr::velocity().limit(11.0))), fall(None));
    assert_near(fall(Some(Vec3::X.into())).position, Vec3::X, 1e-5);
    let limited = fall(Some(Expr::velocity().limit(5.0)));
    assert_near(limited.velocity, Vec3::Y * -5.0, 1e-5);
    assert_near(limited.position, Vec3::Y * -3.75, 1e-2);
}

#[test]
fn the_axes_of_a_vector_can_trade_places() {
    let rolled = |it: Expr<Vec3>| Some(Expr::vec(it.clone().y(), it.clone().z(), it.x()));
    let start = Vec3::new(1.0, 2.0, 3.0);
    assert_eq!(
        after(1, |pool, it| (it.velocity, pool.step.velocity) = (start.into(), rolled(Expr::velocity())))
            .velocity,
        Vec3::new(2.0, 3.0, 1.0)
    );
    assert_eq!(
        after(1, |pool, it| (it.position, pool.step.position) = (start.into(), rolled(Expr::position())))
            .position,
        Vec3::new(2.0, 3.0, 1.0)
    );
}

#[test]
fn a_new_position_does_not_pass_through_a_collider() {
    let stopped = after(60, |pool, emitter| {
        (emitter.position, pool.step.position) = (Vec3::Y.into(), Some(Expr::position() - Vec3::Y * 0.1));
        pool.colliders.push(Collider::new(
            Solid::Plane { point: Vec3::ZERO, normal: Vec3::Y },
            Response::Bounce(0.0.into()),
        ));
    });
    assert_near(stopped.position, Vec3::ZERO, 1e-3);
}

#[test]
fn attributes_are_set_in_order_and_survive_deaths_a_rollback_and_a_kill() {
    let (way, twice) = (|| Expr::<f32>::attribute("way"), || Expr::<f32>::attribute("twice"));
    let effect = burst(500, |pool, emitter| {
        emitter.speed = Interval::new(1.0, 3.0).into();
        pool.birth = ["way", "twice"].map(|name| Assignment::new(name, Expr::<f32>::from(0.0))).into();
        pool.step.attributes = vec![
            Assignment::new("way", way() + Expr::speed() * Expr::dt()),
            Assignment::new("twice", way() * 2.0),
        ];
        pool.step.kill = twice().greater(4.0);
    });
    let (mut played, mut checkpoint) = (Played::new(&effect).run(30), emberlane::Checkpoint::new());
    played.world.checkpoint(&mut checkpoint);
    played = played.run(60);
    played.world.restore(&checkpoint).unwrap();
    played = played.run(30);
    let particles = played.particles(0);
    assert!((220..280).contains(&particles.len()), "{}", particles.len());
    for (particle, twice) in particles.iter().zip(played.attribute(0, "twice")) {
        assert!((twice.x - 2.0 * particle.position.y).abs() < 1e-3 && twice.x <= 4.0);
    }
}

#[test]
fn drag_and_bounce_can_differ_between_particles() {
    let effect = burst(100, |pool, emitter| {
        (emitter.position, emitter.velocity) = ((Vec3::Y * 0.1).into(), Vec3::new(1.0, -1.0, 0.0).into());
        (pool.birth, pool.drag) =
            (vec![Assignment::new("k", Expr::<f32>::rand_between(0.3, 1.0))], Expr::attribute("k"));
        pool.colliders.push(Collider::new(
            Solid::Plane { point: Vec3::ZERO, normal: Vec3::Y },
            Response::Bounce(Expr::attribute("k")),
        ));
    });
    let played = Played::new(&effect).run(60);
    for (particle, k) in played.particles(0).iter().zip(played.attribute(0, "k")) {
        assert_near(particle.velocity, Vec3::new(1.0, k.x, 0.0) * (-k.x).exp(), 2e-3);
    }
}

#[test]
fn a_fountain_that_is_written_with_arithmetic_is_still_one_loop_for_its_move_and_one_for_its_look() {
    let effect = burst(1, |pool, _| {
        pool.step.force = Expr::vec(0.0, Expr::from(-9.0) - 0.81, 0.0);
        pool.look.size = (Expr::<f32>::rand_between(0.05, 0.15) * (-Expr::t() + 1.0)).into();
        pool.look.angle =
            Expr::<f32>::rand_between(0.0, 6.0) + Expr::age() * Expr::<f32>::rand_between(-1.0, 1.0);
        (pool.look.color, pool.look.alpha) =
            (Expr::<Vec3>::from(Vec3::ONE).mix(Vec3::X, Expr::t()).into(), (-Expr::t() + 1.0) * 0.5);
    });
    let listing = Program::compile(&effect).unwrap().explain(0).unwrap();
    let words =
        listing.lines().skip_while(|&line| line != "step").filter_map(|line| line.split_whitespace().next());
    assert_eq!(Vec::from_iter(words), ["step", "integrate", "look", "look"], "{listing}");
}

#[test]
fn a_curl_force_and_a_speed_limit_do_the_same_in_their_own_loops_as_in_parts() {
    let play = |hide: fn(Expr<Vec3>) -> Expr<Vec3>| {
        let effect = burst(50, |pool, emitter| {
            emitter.shape = Shape::Box { half_extents: 3.0.into() };
            let point = (hide(Expr::position()) - Vec3::X) * 0.7 + Expr::up() * Expr::time();
            pool.step.force = Expr::curl(point, Expr::time()) * 3.0 * Expr::rand()
                + Expr::curl(hide(Expr::position()), 0.0)
                + Expr::up() * -2.0;
            pool.step.velocity = Some(hide(Expr::velocity()).limit(1.0));
        });
        let listing = Program::compile(&effect).unwrap().explain(0).unwrap();
        (
            listing.lines().filter(|line| line.trim().starts_with("vector")).count(),
            Played::new(&effect).run(30),
        )
    };
    let ((vectors, fused), (parts, apart)) = (play(|it| it), play(|it| it.max(Vec3::splat(-99.0))));
    assert_eq!((vectors, parts), (0, 3));
    assert!(fused.particles(0).iter().any(|it| it.velocity.length() > 0.999));
    for (one, other) in fused.particles(0).into_iter().zip(apart.particles(0)) {
        assert_near(one.position, other.position, 1e-4);
        assert_near(one.velocity, other.velocity, 1e-4);
    }
}

#[test]
fn a_colour_by_speed_holds_its_ends() {
    let heat = Curve::linear([(0.5, Vec3::X), (1.0, Vec3::Y), (2.0, Vec3::Z * 2.0)]);
    for (speed, color) in [
        (1.0, Vec3::X),
        (3.0, Vec3::new(0.5, 0.5, 0.0)),
        (6.0, Vec3::new(0.0, 0.5, 1.0)),
        (99.0, Vec3::Z * 2.0),
    ] {
        let particle = after(1, |pool, emitter| {
            (emitter.speed, pool.look.color) =
                (speed.into(), Expr::gradient(heat.clone(), Expr::speed() / 4.0).into())
        });
        assert_near(particle.color.truncate(), color, 1e-5);
    }
}

#[test]
fn a_look_follows_the_world_while_its_instance_stands_still() {
    let mut played =
        Played::new(&burst(1, |pool, _| pool.look.size = (Expr::position().x() + 5.0).into())).run(1);
    played.world.adjust(played.handle, |controls| controls.speed = 0.0).unwrap();
    played = played.run(1);
    played.world.shift_origin(Vec3::X * 2.0).unwrap();
    let particle = played.run(1).particles(0)[0];
    assert_eq!((particle.position.x.abs(), particle.size), (2.0, particle.position.x + 5.0));
}
