//! Particles do not pass through solids, show behind them, or shiver on them.

use emberlane::Effect;
use emberlane::effect::{Collider, Direction, Interval, Response, Shape, Solid};
use emberlane::glam::Vec3;

use crate::support::check::assert_near;
use crate::support::effects::{add_gravestones, aim, burst, container, floor, scatter};
use crate::support::rig::Rig;
use crate::support::{FRAME, with};

const GROUND: f32 = -1.3;
const ROUNDING: f32 = 1e-4;

/// Wide solids whose top is the ground.
fn floors(thickness: f32) -> [Solid; 3] {
    let (half_height, center) = (thickness / 2.0, Vec3::Y * (GROUND - thickness / 2.0));
    [
        Solid::Plane { point: Vec3::Y * GROUND, normal: Vec3::Y },
        Solid::Box { center, half_extents: Vec3::new(1e4, half_height, 1e4) },
        Solid::Cylinder { center, axis: Vec3::Y, radius: 1e4, half_height },
    ]
}

fn rain(speed: Interval, tilt: f32, collider: Collider) -> Effect {
    with(burst(200, f32::INFINITY), |effect| {
        let emitter = &mut effect.emitters[0];
        emitter.shape = Shape::Box { half_extents: Vec3::ONE.into() };
        (emitter.direction, emitter.speed) = (Direction::cone(Vec3::NEG_Y, tilt), speed.into());
        (effect.pools[0].gravity, effect.pools[0].colliders) = ((Vec3::NEG_Y * 9.8).into(), vec![collider]);
    })
}

/// Steps, and checks after each step that every particle is alive and free.
#[track_caller]
fn assert_stays(effect: &Effect, steps: u32, is_free: impl Fn(Vec3) -> bool) -> Rig {
    let mut rig = Rig::new(effect);
    for step in 0..steps {
        for particle in rig.step(FRAME).particles() {
            assert!(
                is_free(particle.position),
                "step {step}: {particle:?} in {:?}",
                effect.pools[0].colliders
            );
        }
    }
    assert_eq!(rig.stats().live, 200);
    rig
}

#[test]
fn fast_particles_never_end_a_step_below_a_thin_floor() {
    for solid in floors(0.001) {
        let effect =
            rain(Interval::new(1.0, 1000.0), 1.0, Collider::new(solid, Response::Bounce(0.3.into())));
        assert_stays(&effect, 60, |at| at.y >= GROUND - ROUNDING);
    }
}

#[test]
fn particles_come_to_rest_on_a_floor_of_no_thickness() {
    // The side that a particle lies on must not be left to rounding, which varies with the height.
    for (down, depth) in [-1.0, 1.0].into_iter().flat_map(|down| [1e-3, 0.25, 0.3].map(|depth| (down, depth)))
    {
        let sheet = Solid::Box { center: Vec3::Y * down * depth, half_extents: Vec3::new(1e4, 0.0, 1e4) };
        let effect = with(burst(200, f32::INFINITY), |effect| {
            scatter(&mut effect.emitters[0], 0.0, Interval::new(0.0, 10.0));
            effect.pools[0].gravity = (Vec3::Y * down * 9.8).into();
            effect.pools[0].colliders.push(Collider::new(sheet, Response::Bounce(0.2.into())));
        });
        let rested = assert_stays(&effect, 240, |at| at.y * down <= depth + ROUNDING).particles();
        rested.iter().for_each(|particle| assert_near(particle.position.y * down, depth, 1e-3));
    }
}

#[test]
fn a_fast_particle_cannot_jump_over_a_small_ball() {
    let mut effect = with(burst(1, 9.0), |effect| aim(&mut effect.emitters[0], Vec3::X * 6000.0));
    let ball = Solid::Sphere { center: Vec3::X * 50.0, radius: 0.01 };
    effect.pools[0].colliders.push(Collider::new(ball, Response::Bounce(0.5.into())));
    let particle = Rig::new(&effect).step(FRAME).only();
    assert_near(particle.position, Vec3::X * (49.99 - 50.01 / 2.0), 1e-3);
    assert_near(particle.velocity, Vec3::X * -3000.0, 0.1);
}

#[test]
fn splashes_lie_on_the_surface() {
    for solid in floors(0.001) {
        let mut effect = rain(Interval::new(1.0, 1000.0), 1.0, Collider::new(solid, Response::Kill));
        let splashes = add_gravestones(&mut effect, 0);
        let splashes = Rig::new(&effect).run(60, FRAME).pool(splashes);
        assert_eq!(splashes.len(), 200);
        splashes.iter().for_each(|splash| assert_near(splash.position.y, GROUND, 1e-5));
    }
}

#[test]
fn a_resting_particle_stays_still() {
    for (solid, hertz) in floors(0.5).into_iter().flat_map(|solid| [(solid, 30), (solid, 240)]) {
        let effect = rain(Interval::new(0.0, 3.0), 0.0, Collider::new(solid, Response::Bounce(0.7.into())));
        let (mut rig, dt) = (Rig::new(&effect), 1.0 / hertz as f32);
        let rested = rig.run(6 * hertz, dt).particles();
        for _ in 0..50 {
            for (now, then) in rig.step(dt).particles().iter().zip(&rested) {
                assert_near(now.position, then.position.with_y(GROUND), 1e-5);
                assert_eq!((now.position, now.velocity), (then.position, Vec3::ZERO));
            }
        }
    }
}

#[test]
fn nothing_escapes_from_a_container() {
    let (center, axis, limit) = (Vec3::ZERO, Vec3::new(0.6, 0.8, 0.0), 2.0 + ROUNDING);
    let within = |solid, is_inside: &dyn Fn(Vec3) -> bool| {
        let mut effect = rain(Interval::default(), 0.0, container(solid, Response::Bounce(0.9.into())));
        scatter(&mut effect.emitters[0], 1.0, Interval::new(0.0, 500.0));
        assert_stays(&effect, 120, is_inside);
    };
    within(Solid::Sphere { center, radius: 2.0 }, &|at| at.length() <= limit);
    within(Solid::Box { center, half_extents: Vec3::splat(2.0) }, &|at| at.abs().max_element() <= limit);
    within(Solid::Cylinder { center, axis, radius: 2.0, half_height: 2.0 }, &|at| {
        at.dot(axis).abs().max(at.reject_from(axis).length()) <= limit
    });
}

#[test]
fn a_particle_that_is_born_in_a_solid_leaves_by_the_nearest_face() {
    let (center, axis) = (Vec3::ZERO, Vec3::X);
    let exits = [
        (Solid::Plane { point: Vec3::X, normal: Vec3::X * 7.0 }, Vec3::X),
        (Solid::Sphere { center: Vec3::Z, radius: 3.0 }, Vec3::Z * -2.0),
        (Solid::Sphere { center, radius: 3.0 }, Vec3::Y * 3.0),
        (Solid::Box { center: Vec3::Z, half_extents: Vec3::splat(3.0) }, Vec3::Z * -2.0),
        (Solid::Box { center, half_extents: Vec3::ONE }, Vec3::X),
        (Solid::Box { center, half_extents: Vec3::new(2.0, 1.0, 1.0) }, Vec3::Y),
        (Solid::Cylinder { center: Vec3::Z, axis, radius: 3.0, half_height: 2.0 }, Vec3::Z * -2.0),
        (Solid::Cylinder { center, axis, radius: 1.0, half_height: 5.0 }, Vec3::X * 5.0),
    ];
    for (solid, exit) in exits {
        let play = |response| {
            let effect =
                with(burst(1, 9.0), |effect| effect.pools[0].colliders.push(Collider::new(solid, response)));
            Rig::new(&effect).step(FRAME).particles()
        };
        assert_near(play(Response::Bounce(1.0.into()))[0].position, exit, 1e-4);
        assert_eq!(play(Response::Kill), [], "{solid:?}");
    }
}

#[test]
fn touching_a_surface_is_not_a_hit() {
    let mut effect = with(burst(1, 9.0), |effect| aim(&mut effect.emitters[0], Vec3::X));
    let slab = Solid::Box { center: Vec3::NEG_Y, half_extents: Vec3::new(9.0, 1.0, 9.0) };
    effect.pools[0].colliders = vec![floor(0.0, Response::Kill), Collider::new(slab, Response::Kill)];
    assert_near(Rig::new(&effect).run(60, FRAME).only().position, Vec3::X, 1e-5);
}

#[test]
fn the_nearer_of_two_deadly_solids_is_the_place_of_death() {
    for heights in [[-1.0, -2.0], [-2.0, -1.0]] {
        let mut effect = with(burst(1, 9.0), |effect| aim(&mut effect.emitters[0], Vec3::Y * -600.0));
        effect.pools[0].colliders = heights.map(|height| floor(height, Response::Kill)).into();
        let marks = add_gravestones(&mut effect, 0);
        let mark = Rig::new(&effect).step(FRAME).pool(marks)[0];
        assert_near(mark.position, Vec3::NEG_Y, 1e-5);
        assert_near(mark.age, FRAME - 1.0 / 600.0, 1e-6);
    }
}

#[test]
fn a_floor_shields_particles_from_a_deadly_solid_below_it() {
    let (ground, lava) = (floor(GROUND, Response::Bounce(0.0.into())), floor(GROUND - 0.5, Response::Kill));
    let effect =
        with(rain(Interval::new(1.0, 1000.0), 1.0, ground), |effect| effect.pools[0].colliders.push(lava));
    assert_stays(&effect, 60, |at| at.y >= GROUND - ROUNDING);
}

#[test]
fn particles_from_the_centre_of_a_solid_leave_it_the_way_they_were_going() {
    let center = Vec3::ZERO;
    for solid in [
        Solid::Sphere { center, radius: 1.0 },
        Solid::Box { center, half_extents: Vec3::ONE },
        Solid::Cylinder { center, axis: Vec3::Y, radius: 1.0, half_height: 1.0 },
    ] {
        let effect = with(burst(499, 9.0), |effect| {
            // This one is born at the very end of the step.
            effect.emitters[0].rate = 60.0.into();
            scatter(&mut effect.emitters[0], 0.0, Interval::constant(3.0));
            effect.pools[0].colliders.push(Collider::new(solid, Response::Bounce(0.5.into())));
        });
        let particles = Rig::new(&effect).step(FRAME).particles();
        assert_eq!(particles.len(), 500);
        for particle in particles {
            assert!(particle.position.length() > 1.0 - ROUNDING, "{solid:?} holds {particle:?}");
            assert!(particle.position.dot(particle.velocity) > 0.0, "{solid:?} turned {particle:?} back");
            assert!((particle.velocity.length() - 3.0).abs() < ROUNDING, "{solid:?} slowed {particle:?}");
        }
    }
}
