//! Particles that move from pool to pool, and pools that share their room.

use emberlane::Effect;
use emberlane::effect::{Action, Expr, Interval, Link, Response, Trigger};
use emberlane::glam::{Affine3A, Vec3};

use crate::support::check::assert_near;
use crate::support::effects::{add_children, add_pool, add_stage, burst, floor, shot, stream};
use crate::support::rig::Rig;
use crate::support::{FRAME, with};

fn moving(from: usize, trigger: Trigger, pool: usize, velocity_scale: Vec3, keeps_age: bool) -> Link {
    Link::new(from, trigger, Action::move_to(pool, velocity_scale, keeps_age))
}

fn with_room(effect: Effect, capacity: u32) -> Effect {
    with(effect, |effect| effect.pools.iter_mut().for_each(|pool| pool.capacity = Some(capacity)))
}

#[test]
fn a_moved_particle_spends_the_rest_of_the_step_in_its_new_pool() {
    for (keeps_age, age) in [(false, 0.02), (true, 0.05)] {
        let mut effect = shot(Vec3::ZERO, Vec3::ONE * 100.0);
        effect.pools[0].life = Some(0.03.into());
        let next = add_pool(&mut effect, 8.0);
        effect.links.push(moving(0, Trigger::TimeOut, next, Vec3::new(1.0, 0.0, -2.0), keeps_age));
        let born_there = add_children(&mut effect, next, Trigger::Birth, 1, 8.0);
        let mut rig = Rig::new(&effect);
        let (id, moved) = (rig.step(0.01).only().id, rig.step(0.04).only_in(next));
        assert_near(moved.position, Vec3::new(5.0, 3.0, -1.0), 1e-4);
        assert_near(moved.age, age, 1e-6);
        assert_near(rig.only_in(born_there).position, Vec3::splat(3.0), 1e-4);
        assert_eq!((moved.id, moved.life, rig.pool(0).len()), (id, 8.0, 0));
    }
}

#[test]
fn a_moved_particle_keeps_what_it_drew_and_the_angle_that_it_has_turned() {
    let mut effect = burst(50, 0.5);
    let next = add_stage(&mut effect, 0, Trigger::Death, 8.0);
    let first = &mut effect.pools[0].look;
    (first.size, first.spin) = (Interval::new(0.0, 1.0).into(), 2.0.into());
    effect.pools[next].look.size = Interval::new(0.0, 10.0).into();
    let mut rig = Rig::new(&effect);
    let (before, after) = (rig.step(0.27).by_id(), rig.step(0.5).pool(next));
    assert_eq!(after.len(), 50);
    for particle in after {
        assert_near(particle.size, before[&particle.id].size * 10.0, 1e-5);
        assert_near(particle.angle, 1.0, 1e-4);
    }
}

#[test]
fn each_trigger_takes_its_own_deaths() {
    for (velocity, expected) in [(Vec3::Y, [1, 1, 0]), (Vec3::NEG_Y, [1, 0, 1])] {
        let mut effect = shot(Vec3::Y, velocity);
        (effect.pools[0].life, effect.pools[0].colliders) =
            (Some(2.0.into()), vec![floor(0.0, Response::Kill)]);
        let pools = [Trigger::Death, Trigger::TimeOut, Trigger::Collision]
            .map(|trigger| add_children(&mut effect, 0, trigger, 1, 8.0));
        let mut rig = Rig::new(&effect);
        rig.step(3.0);
        assert_eq!(pools.map(|pool| rig.pool(pool).len()), expected);
    }
}

#[test]
fn a_cycle_of_stages_keeps_time_at_any_step() {
    let mut effect = with(shot(Vec3::ZERO, Vec3::X), |effect| effect.pools[0].life = Some(0.013.into()));
    let back = add_stage(&mut effect, 0, Trigger::Death, 0.007);
    effect.links.push(moving(back, Trigger::Death, 0, Vec3::ONE, false));
    for steps in [1, 61, 400] {
        let mut rig = Rig::new(&with_room(effect.clone(), 4));
        let particle = rig.run(steps, 1.005 / steps as f32).only();
        assert_near(particle.age, 0.005, 1e-4);
        assert_near(particle.position.x, 1.005, 1e-4);
    }
}

#[test]
fn a_cycle_that_takes_no_time_or_too_many_hops_loses_no_particle() {
    let resting = with(shot(Vec3::Y * 0.1, Vec3::ZERO), |effect| {
        (effect.pools[0].gravity, effect.pools[0].colliders) =
            ((Vec3::NEG_Y * 9.8).into(), vec![floor(0.0, Response::Kill)]);
        effect.links.push(moving(0, Trigger::Collision, 0, Vec3::splat(-0.5), false));
    });
    let hurried = |keeps_age| {
        with(burst(1, 1e-4), |effect| effect.links.push(moving(0, Trigger::Death, 0, Vec3::ONE, keeps_age)))
    };
    for (number, effect) in [resting, hurried(false), hurried(true)].into_iter().enumerate() {
        let mut rig = Rig::new(&with_room(effect, 1));
        for frame in 0..200 {
            let stats = rig.step(FRAME).stats();
            assert_eq!((stats.live, stats.dropped), (1, 0), "effect {number} in frame {frame}");
        }
        assert_near(rig.only().position, Vec3::ZERO, 0.01);
    }
}

#[test]
fn a_move_into_a_full_pool_is_counted() {
    let mut effect = burst(5, 0.1);
    add_stage(&mut effect, 0, Trigger::Death, 8.0);
    effect.pools[1].capacity = Some(3);
    let stats = Rig::new(&effect).step(0.2).stats();
    assert_eq!((stats.live, stats.dropped), (3, 2));
}

#[test]
fn a_family_shares_its_room_and_a_move_within_it_is_always_taken() {
    let mut effect = stream(1000.0, 0.1);
    add_stage(&mut effect, 0, Trigger::Death, 0.5);
    effect.pools.iter_mut().for_each(|pool| pool.family = Some(3));
    let mut rig = Rig::new(&with_room(effect, 10));
    let mut counts = |dt| [rig.step(dt).pool(0).len(), rig.pool(1).len()];
    assert_eq!([0.05, 0.1, 0.4, 0.13].map(&mut counts), [[10, 0], [0, 10], [0, 10], [10, 0]]);
    assert!((0..100).all(|_| counts(FRAME).iter().sum::<usize>() <= 10));
}

#[test]
fn a_family_also_limits_the_children_of_links() {
    let mut effect = burst(4, 8.0);
    add_children(&mut effect, 0, Trigger::Birth, 5, 8.0);
    effect.pools.iter_mut().for_each(|pool| pool.family = Some(0));
    let stats = Rig::new(&with_room(effect, 10)).step(FRAME).stats();
    assert_eq!((stats.live, stats.dropped), (10, 14));
}

#[test]
fn of_two_moves_on_one_death_the_first_takes_the_particle() {
    let mut effect = burst(1000, 0.1);
    let pools = [(); 2].map(|()| add_stage(&mut effect, 0, Trigger::Death, 8.0));
    effect.links[0].probability = 0.3;
    let mut rig = Rig::new(&effect);
    assert_eq!(rig.step(0.2).stats().live, 1000);
    assert_near(rig.pool(pools[0]).len() as f32, 300.0, 60.0);
}

#[test]
fn a_particle_keeps_its_scale_and_its_turn_through_several_stages() {
    let mut effect = burst(1, 0.5);
    let middle = add_stage(&mut effect, 0, Trigger::Death, 0.5);
    let last = add_stage(&mut effect, middle, Trigger::Death, 8.0);
    effect.pools[0].look.spin = 2.0.into();
    effect.pools.iter_mut().for_each(|pool| pool.look.size = Expr::birth_scale().into());
    let mut rig = Rig::placed(&effect, Affine3A::from_scale(Vec3::splat(3.0)));
    let particle = rig.step(0.1).move_to(Vec3::ZERO).step(1.0).only_in(last);
    assert_near(particle.size, 3.0, 1e-5);
    assert_near(particle.angle, 1.0, 1e-4);
}

#[test]
fn chance_is_rolled_anew_on_each_round_of_a_cycle() {
    let mut effect = burst(1600, 0.1);
    effect.links.push(with(moving(0, Trigger::Death, 0, Vec3::ONE, false), |link| link.probability = 0.5));
    let mut rig = Rig::new(&with_room(effect, 1600));
    rig.step(0.05);
    for live in [800.0_f64, 400.0, 200.0, 100.0] {
        assert_near(rig.step(0.1).stats().live as f64, live, 4.0 * live.sqrt());
    }
}
