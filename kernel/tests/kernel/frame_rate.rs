//! An effect gives one result at any frame rate.

use std::f32::consts::{FRAC_PI_2, TAU};

use emberlane::draw::Sorter;
use emberlane::effect::*;
use emberlane::glam::{Affine3A, Quat, Vec3};
use emberlane::{Effect, EventKind, HeightField};

use crate::support::check::{assert_near, for_all};
use crate::support::effects::*;
use crate::support::formulas::{attractor, stretch};
use crate::support::likeness::{Look, among_scenery, assert_alike};
use crate::support::physics::Floor;
use crate::support::rig::{Rig, front_camera};
use crate::support::{FRAME, ordinary, with};

const RATES: [u32; 4] = [30, 60, 144, 240];
const GRAVITY: Vec3 = Vec3::new(0.0, -9.8, 0.0);

/// The effect after `seconds` at each rate.
fn played(effect: &Effect, seconds: f32) -> [Rig; 4] {
    RATES.map(|rate| {
        let steps = (seconds * rate as f32).round();
        with(Rig::new(effect), |rig| _ = rig.run(steps as u32, seconds / steps))
    })
}

fn falling(position: Vec3, velocity: Vec3, edit: impl FnOnce(&mut Pool)) -> Effect {
    with(shot(position, velocity), |effect| {
        (effect.pools[0].gravity, effect.pools[0].life) = (GRAVITY.into(), Some(30.0.into()));
        edit(&mut effect.pools[0]);
    })
}

fn ground(restitution: f32, edit: impl FnOnce(&mut Rebound)) -> Surface {
    let rebound = with(Rebound::new(restitution), edit);
    with(Surface::new(Obstruction::Ground), |surface| {
        (surface.rebound, surface.reports) = (Some(rebound), true)
    })
}

#[test]
fn any_effect_takes_the_same_paths_at_30_60_and_240_hz() {
    for_all(200, ordinary::effect(), |effect| {
        let [slow, usual, fast] = [30, 60, 240].map(|rate| {
            Look::of(among_scenery(&effect, Vec3::ZERO).run(rate, 1.0 / rate as f32), Vec3::ZERO)
        });
        [slow, usual].iter().for_each(|other| assert_alike(&fast, other, 0.03, &effect.name));
    });
}

#[test]
fn a_life_of_a_whole_number_of_steps_ends_with_the_last() {
    for life in [0.5, 1.0, 1.5, 2.0, 3.0] {
        assert_eq!(played(&burst(10, life), life).map(|rig| rig.stats().live), [0; 4], "{life} s");
    }
}

#[test]
fn a_throw_is_a_parabola() {
    for rig in played(&falling(Vec3::ZERO, Vec3::Y * 3.0, |_| ()), 0.3) {
        assert_near(rig.only().position.y, 0.459, 1e-5);
    }
}

#[test]
fn an_engines_effect_takes_that_engines_path() {
    for (drag, drags_last, starts_unforced) in [(0.0, false, false), (5.0, true, false), (20.0, true, true)] {
        let mut effect = falling(Vec3::ZERO, Vec3::ONE * 3.0, |pool| {
            (pool.drag, pool.drags_last, pool.starts_unforced) = (drag.into(), drags_last, starts_unforced);
        });
        effect.engine_step = Some(FRAME);
        let (mut position, mut velocity) = (Vec3::ZERO, Vec3::ONE * 3.0);
        for step in 0..30 {
            if step > 0 || !starts_unforced {
                velocity = (velocity + GRAVITY * FRAME) * (-drag * FRAME).exp();
            }
            position += velocity * FRAME;
        }
        for rig in played(&effect, 0.5) {
            assert_near(rig.only().position, position, 1e-4);
            assert_near(rig.only().velocity, velocity, 1e-4);
        }
    }
}

#[test]
fn a_perfect_bounce_keeps_its_height() {
    let on_collider =
        falling(Vec3::Y, Vec3::ZERO, |pool| pool.colliders.push(floor(0.0, Response::Bounce(1.0.into()))));
    let on_ground = falling(Vec3::Y, Vec3::ZERO, |pool| pool.surfaces.push(ground(1.0, |_| ())));
    for (mut rig, rate) in
        [on_collider, on_ground].iter().flat_map(|it| played(it, 9.0).into_iter().zip(RATES))
    {
        let highest = (0..rate).map(|_| rig.step(1.0 / rate as f32).only().position.y).fold(0.0, f32::max);
        assert_near(highest, 1.0, 3e-3);
    }
}

#[test]
fn a_slide_ends_at_one_place_on_any_kind_of_ground() {
    let effect =
        falling(Vec3::ZERO, Vec3::X * 4.0, |pool| pool.surfaces.push(ground(0.0, |it| it.slide = 0.9)));
    let field = HeightField::new([0.0; 400], 20, Affine3A::from_scale(Vec3::splat(0.1))).unwrap();
    for (rate, kind) in RATES.into_iter().flat_map(|rate| [0, 1, 2].map(|kind| (rate, kind))) {
        let (mut rig, start) = (Rig::new(&effect), Vec3::new(0.05, 0.0, 0.93));
        rig.call(|world, handle| world.teleport(handle, Affine3A::from_translation(start)));
        rig.surround(|environment| environment.ground = environment.ground.filter(|_| kind == 0));
        rig.world.set_height_fields(&[field.clone()][..usize::from(kind == 1)]).unwrap();
        for _ in 0..3 * rate {
            let step = rig.world.begin(1.0 / rate as f32);
            if kind == 2 { step.against(&Floor(0.0)) } else { step }.finish();
        }
        assert_near(rig.only().position - start, Vec3::X * 4.0 * FRAME / 0.1, 2e-3);
    }
}

#[test]
fn lying_on_a_surface_wears_a_particle_at_each_beat() {
    let effect =
        falling(Vec3::ZERO, Vec3::ZERO, |pool| pool.surfaces.push(ground(0.0, |it| it.life_loss = 0.01)));
    played(&effect, 1.0).iter().for_each(|rig| assert_near(rig.only().age, 1.0 + 60.0 * 0.3, 1e-3));
}

#[test]
fn the_host_hears_of_each_landing_and_not_of_rest() {
    let effect = falling(Vec3::Y, Vec3::ZERO, |pool| pool.surfaces.push(ground(0.5, |_| ())));
    for rate in RATES {
        let (mut rig, mut speeds) = (Rig::new(&effect), Vec::new());
        for _ in 0..3 * rate {
            for event in rig.step(1.0 / rate as f32).world.events() {
                let EventKind::Hit { velocity, .. } = event.kind else { continue };
                speeds.push(-velocity.y);
            }
        }
        assert_eq!(speeds.len(), 5, "{rate} Hz: {speeds:?}");
        speeds
            .iter()
            .zip(0..)
            .for_each(|(&speed, n)| assert_near(speed, 19.6_f32.sqrt() * 0.5_f32.powi(n), 1e-3));
    }
}

#[test]
fn a_particle_swings_in_a_bowl_for_ever() {
    let bowl = container(Solid::Sphere { center: Vec3::Y, radius: 1.0 }, Response::Bounce(0.0.into()));
    let effect = falling(Vec3::ZERO, Vec3::X * 2.0, |pool| pool.colliders.push(bowl));
    for particle in played(&effect, 5.0).map(|rig| rig.only()) {
        assert_near(particle.velocity.length_squared() / 2.0 + 9.8 * particle.position.y, 2.0, 0.06);
    }
}

#[test]
fn a_particle_slides_along_a_groove() {
    let sides = [-1.0, 1.0].map(|x| Solid::Plane { point: Vec3::ZERO, normal: Vec3::new(x, 0.5, 0.0) });
    let effect = falling(Vec3::Y * 0.1, Vec3::Z, |pool| {
        pool.colliders = sides.map(|side| Collider::new(side, Response::Bounce(0.0.into()))).into();
    });
    played(&effect, 2.0).iter().for_each(|rig| assert_near(rig.only().position, Vec3::Z * 2.0, 1e-3));
}

#[test]
fn an_orbit_round_an_attractor_keeps_its_radius() {
    let effect = with(shot(Vec3::X, Vec3::Y * 2.0), |effect| {
        effect.pools[0].step.force = attractor(Vec3::ZERO, 4.0);
    });
    for rig in played(&effect, 6.0) {
        assert_near(rig.only().position, Vec3::new(12.0_f32.cos(), 12.0_f32.sin(), 0.0), 0.01);
    }
}

#[test]
fn a_streak_is_as_long_as_its_lag() {
    let effect = with(shot(Vec3::ZERO, Vec3::X * 20.0), |effect| {
        effect.pools[0].draw.geometry = sprite(|sprite| sprite.facing = Facing::Streak);
        effect.pools[0].look.lag = 0.05.into();
    });
    for rig in played(&effect, 1.0) {
        assert_near(rig.item().runs().next().unwrap().tail().unwrap()[0][0], 19.0, 1e-3);
    }
}

#[test]
fn a_spinning_arm_draws_a_circle_whether_a_clip_or_the_host_turns_it() {
    let arm = with(stream(1000.0, 1.0), |effect| {
        let hub = add_node(effect, None, Vec3::ZERO);
        effect.emitters[0].node = Some(add_node(effect, Some(hub), Vec3::X));
    });
    let turn = keys((0..=4).map(|key| (key as f32 * 0.05, Quat::from_rotation_y(key as f32 * FRAC_PI_2))));
    let keyed =
        with(arm.clone(), |effect| add_opening(effect, 0.2, vec![Track::Rotation(0, turn)]).looping = true);
    let by_host = RATES.map(|rate| {
        with(Rig::new(&arm), |rig| {
            for step in 1..=rate {
                let turned = Affine3A::from_rotation_y(step as f32 / rate as f32 * 5.0 * TAU);
                rig.call(|world, handle| world.set_transform(handle, turned)).step(1.0 / rate as f32);
            }
        })
    });
    for rig in played(&keyed, 1.0).into_iter().chain(by_host) {
        assert!(rig.stats().live >= 999);
        rig.particles().iter().for_each(|particle| assert_near(particle.position.length(), 1.0, 0.02));
    }
}

#[test]
fn a_particle_a_month_old_is_as_old_and_as_far_as_it_should_be() {
    const MONTH: f32 = 30.0 * 86_400.0;
    let effect = with(shot(Vec3::ZERO, Vec3::Y), |effect| {
        (effect.pools[0].life, effect.pools[0].look.angle) = (None, Expr::age());
    });
    let mut rig = Rig::new(&effect);
    let before = rig.step(MONTH).only();
    let after = rig.run(240 * 10, 1.0 / 240.0).only();
    assert_near(before.age, MONTH, 1.0);
    for passed in [after.age - before.age, after.position.y - before.position.y, after.angle - before.angle] {
        assert_near(passed, 10.0, 0.25);
    }
}

#[test]
fn drift_and_wind_lose_nothing_to_rounding() {
    let effect = with(shot(Vec3::splat(3000.0), Vec3::ZERO), |effect| {
        let pool = &mut effect.pools[0];
        (pool.life, pool.wind) = (None, 1.0.into());
        pool.drift = Some(with(Drift::default(), |drift| drift.linear = (Vec3::X * 0.1).into()));
    });
    let mut rig = Rig::new(&effect);
    rig.surround(|environment| environment.wind = Vec3::Y * 0.1);
    assert_near(rig.run(2400, 1.0 / 240.0).only().position - 3000.0, Vec3::new(1.0, 1.0, 0.0), 1e-3);
}

#[test]
fn a_long_step_follows_a_dome_and_a_narrow_gap() {
    let ball = Collider::new(Solid::Sphere { center: Vec3::ZERO, radius: 1.0 }, Response::Bounce(0.0.into()));
    let dome = falling(Vec3::new(0.05, 1.0, 0.0), Vec3::ZERO, |pool| pool.colliders.push(ball));
    let gap = falling(Vec3::Y * 0.01, Vec3::new(4.0, 10.0, 0.0), |pool| {
        let wall = |normal, distance| {
            with(ground(1.0, |it| it.slide = 0.99), |it| {
                it.obstruction = Obstruction::plane(None, normal, distance)
            })
        };
        (pool.gravity, pool.surfaces) =
            (Vec3::ZERO.into(), vec![wall(Vec3::Y, 0.0), wall(Vec3::NEG_Y, 0.05)]);
    });
    for effect in [dome, gap] {
        let places = played(&effect, 1.5).map(|rig| rig.only().position);
        places.iter().for_each(|&place| assert_near(place, places[3], 0.06));
    }
}

#[test]
fn an_old_particles_turn_and_orbit_do_not_creep() {
    let effect = with(shot(Vec3::X, Vec3::ZERO), |effect| {
        let pool = &mut effect.pools[0];
        (pool.life, pool.look.spin) = (None, 1.0.into());
        pool.drift = Some(with(Drift::default(), |drift| drift.orbital = 1.0.into()));
    });
    let mut rig = Rig::new(&effect);
    let before = rig.step(1500.0).only();
    let after = rig.run(240 * 50, 1.0 / 240.0).only();
    assert_near(after.angle - before.angle, 50.0, 1e-3);
    assert_near(after.position.length(), 1.0, 2e-4);
}

/// Moves something from height −1 at time 0 to 1 at time 1.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Lift {
    Node,
    Ground,
    Plane,
    Box,
}

/// Resting particles from height −0.9 to 0.9 that a surface has risen through, with a mark for each death.
fn swept(lift: Lift, rate: u32, edit: impl FnOnce(&mut Surface)) -> Rig {
    let effect = with(burst(200, 9.0), |effect| {
        effect.emitters[0].shape = Shape::Box { half_extents: Vec3::splat(0.9).into() };
        let node = add_node(effect, None, Vec3::ZERO);
        let hold = (1.0 / rate as f32, Vec3::NEG_Y);
        add_opening(effect, 2.0, vec![Track::Position(node, keys([hold, (hold.0 + 1.0, Vec3::Y)]))]);
        let obstruction = match lift {
            Lift::Node => Obstruction::plane(Some(node), Vec3::Y, 0.0),
            Lift::Ground => Obstruction::Ground,
            Lift::Plane | Lift::Box => Obstruction::Solids(1),
        };
        effect.pools[0].surfaces.push(with(Surface::new(obstruction), edit));
        add_gravestones(effect, 0);
    });
    with(Rig::new(&effect), |rig| {
        for step in 0..=rate {
            let point = Vec3::Y * (2.0 * step as f32 / rate as f32 - 1.0);
            let sheet = Solid::Box { center: point, half_extents: Vec3::new(2.0, 0.0, 2.0) };
            let solid = if lift == Lift::Box { sheet } else { Solid::Plane { point, normal: Vec3::Y } };
            rig.surround(|environment| environment.ground = Some(point))
                .world
                .set_solids(&[(solid, 1)])
                .unwrap();
            rig.step(1.0 / rate as f32);
        }
    })
}

fn lifts() -> impl Iterator<Item = (Lift, u32)> {
    [Lift::Node, Lift::Ground, Lift::Plane, Lift::Box]
        .into_iter()
        .flat_map(|lift| RATES.map(|rate| (lift, rate)))
}

#[test]
fn nothing_falls_through_a_rising_surface() {
    for (lift, rate) in lifts() {
        let rebound = Some(Rebound::new(0.5));
        let rig =
            swept(lift, rate, |surface| (surface.approach, surface.rebound) = (Approach::Crossing, rebound));
        assert_eq!(rig.particles().len(), 200);
        assert!(
            rig.particles().iter().all(|particle| (particle.position.y - 1.0).abs() < 1e-3),
            "{lift:?}, {rate}"
        );
    }
}

#[test]
fn a_surface_that_sweeps_through_particles_meets_each_where_and_when_it_gets_there() {
    for (lift, rate) in lifts() {
        let marks = swept(lift, rate, |_| ()).pool(1);
        assert_eq!(marks.len(), 200, "{lift:?}, {rate}");
        marks.iter().for_each(|mark| assert_near(mark.position.y, 1.0 - 2.0 * mark.age, 1e-3));
        assert!(marks.chunk_by(|a, b| (a.age - b.age).abs() < 1e-5).count() > 190, "{lift:?}, {rate}");
    }
}

#[test]
fn a_falling_instance_does_not_take_its_own_particles_through_the_ground() {
    for space in [Space::Local, Space::Following] {
        let mut effect = with(shot(Vec3::Y, Vec3::ZERO), |effect| effect.pools[0].space = space);
        effect.pools[0].surfaces.push(with(ground(0.0, |_| ()), |it| it.approach = Approach::Crossing));
        let mut rig = Rig::new(&effect);
        (0..10).for_each(|step| _ = rig.move_to(Vec3::NEG_Y * 0.3 * step as f32).step(FRAME));
        assert_near(rig.only().position.y, 0.0, 1e-4);
    }
}

#[test]
fn a_heading_and_a_stretch_follow_the_orbit_unless_the_drift_keeps_them() {
    for (stretches, keeps_heading) in [(false, false), (true, false), (false, true)] {
        let effect = with(shot(Vec3::X * 100.0, Vec3::ZERO), |effect| {
            let pool = &mut effect.pools[0];
            pool.drift = Some(with(Drift::default(), |it| {
                (it.orbital, it.keeps_heading) = (6.0.into(), keeps_heading)
            }));
            if stretches {
                stretch(&mut pool.look, 1.0, 1.0, 0.01)
            } else {
                pool.look.angle = Expr::heading()
            }
        });
        for particle in played(&effect, 0.5).map(|rig| rig.only()) {
            assert_near(particle.angle, if keeps_heading { 0.0 } else { -1.712 }, 1e-3);
            assert_near(particle.size, if stretches { 7.0 } else { 1.0 }, 1e-3);
        }
    }
}

#[test]
fn a_trail_a_tail_and_a_wake_wrap_with_their_particle() {
    let effect = with(shot(Vec3::ZERO, Vec3::X * 4.0), |effect| {
        let pool = &mut effect.pools[0];
        (pool.wrap, pool.draw.trail) = (Vec3::X * 8.0, Some(Trail::new(8, 0.25)));
        pool.draw.geometry = sprite(|sprite| sprite.facing = Facing::Streak);
        pool.look.lag = 0.1.into();
        add_carried(effect, 0, 500.0, 0.2, false);
    });
    for rig in played(&effect, 1.1) {
        let (item, head) = (rig.item(), rig.only());
        assert_near(head.position.x, -3.6, 1e-4);
        assert_near(item.trail(&head).last().unwrap().x, -4.6, 1e-3);
        assert_near(item.runs().next().unwrap().tail().unwrap()[0][0], -4.0, 1e-3);
        assert!(rig.pool(1).iter().all(|child| child.position.x.abs() > 3.5));
    }
}

#[test]
fn a_trail_follows_an_offset() {
    let effect = with(shot(Vec3::ZERO, Vec3::ZERO), |effect| {
        (effect.pools[0].offset, effect.pools[0].draw.trail) =
            (Expr::vec(Expr::age(), 0.0, 0.0), Some(Trail::new(8, 0.5)));
    });
    for rig in played(&effect, 1.0) {
        assert_near(rig.item().trail(&rig.only()).last().unwrap().x, 0.5, 1e-3);
    }
}

#[test]
fn each_parent_and_each_emitter_has_a_chain_of_its_own() {
    let chain = sprite(|sprite| sprite.facing = Facing::chain(None));
    let parents =
        with(burst(3, 2.0), |effect| scatter(&mut effect.emitters[0], 0.0, Interval::constant(30.0)));
    let carried = with(parents.clone(), |effect| _ = add_carried(effect, 0, 10.0, 1.0, false));
    let emitted = with(parents, |effect| _ = add_children(effect, 0, Trigger::Birth, 5, 1.0));
    let three = with(burst(0, 1.0), |effect| {
        add_pool(effect, 1.0);
        effect.emitters = vec![with(Emitter::new(1), |emitter| emitter.rate = 10.0.into()); 3];
    });
    let moved = with(three.clone(), |effect| {
        effect.emitters.iter_mut().for_each(|emitter| emitter.pool = 0);
        effect.pools[0].life = Some(0.02.into());
        effect.links.push(Link::new(0, Trigger::Death, Action::move_to(1, Vec3::ONE, false)));
    });
    for mut effect in [carried, emitted, three, moved] {
        effect.pools[1].draw.geometry = chain.clone();
        let (rig, mut sorter) = (with(Rig::new(&effect), |rig| _ = rig.run(33, FRAME)), Sorter::new());
        let item = rig.world.view().items().find(|item| item.pool() == 1).unwrap();
        assert_eq!(Vec::from_iter(sorter.chains(&item).map(Iterator::count)), [5; 3]);
        assert_eq!(item.chain(&front_camera(), &mut sorter).count(), 3 * 4);
    }
}

#[test]
fn a_chain_does_not_cross_the_box_in_which_it_wraps() {
    let effect = with(stream(10.0, 2.0), |effect| {
        aim(&mut effect.emitters[0], Vec3::X * 4.0);
        effect.pools[0].wrap = Vec3::X * 8.0;
        effect.pools[0].draw.geometry = sprite(|sprite| sprite.facing = Facing::chain(None));
    });
    let rig = with(Rig::new(&effect), |rig| _ = rig.step(1.55));
    assert_eq!(Vec::from_iter(Sorter::new().chains(&rig.item()).map(Iterator::count)), [10, 5]);
}
