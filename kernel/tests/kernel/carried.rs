//! Emitters that particles carry.

use std::collections::BTreeSet;

use emberlane::Effect;
use emberlane::effect::{Action, Burst, Collider, Cycle, Expiry, Interval, Link, Response, Solid, Trigger};
use emberlane::glam::Vec3;

use crate::support::check::assert_near;
use crate::support::effects::{add_carried, aim, burst, scatter, shot};
use crate::support::rig::{Rig, compile};
use crate::support::{FRAME, with};

const STEPS: [u32; 4] = [1, 7, 60, 250];

/// A particle that flies along X at a speed of 10 for 0.95 seconds.
fn comet(rate: f32, life: f32, follow: bool) -> Effect {
    with(shot(Vec3::ZERO, Vec3::X * 10.0), |effect| {
        effect.pools[0].life = Some(0.95.into());
        add_carried(effect, 0, rate, life, follow);
    })
}

fn carrying(mut effect: Effect, limit: u32, head_start: f32) -> Effect {
    effect.links[0].action = Action::carry(1, false, limit, head_start);
    effect
}

/// After `seconds`, whatever the step, pool 1 has particles that were born at these times on the comet's way.
#[track_caller]
fn assert_wake(effect: &Effect, seconds: f32, times: &[f32]) {
    for steps in STEPS {
        let mut rig = Rig::new(effect);
        let children = rig.run(steps, seconds / steps as f32).pool(1);
        assert_eq!((children.len(), rig.stats().dropped), (times.len(), 0), "in {steps} steps");
        for (child, &time) in children.iter().zip(times) {
            assert_near(seconds - child.age, time, 1e-4);
            assert_near(child.position, Vec3::X * 10.0 * time.max(0.0), 1e-3);
        }
    }
}

#[test]
fn a_rate_runs_on_the_carriers_age_along_its_way_until_it_dies() {
    let times: Vec<_> = (1..=66_u8).map(|birth| f32::from(birth) / 70.0).collect();
    assert_wake(&comet(70.0, 8.0, false), 2.0, &times);
}

#[test]
fn a_carrier_that_lives_for_less_than_a_step_leaves_its_children() {
    let effect = with(comet(1000.0, 8.0, false), |effect| effect.pools[0].life = Some(0.0035.into()));
    assert_wake(&effect, 1.0, &[0.001, 0.002, 0.003]);
}

#[test]
fn bursts_and_cycles_run_on_the_carriers_age_and_not_for_the_instance() {
    let mut effect = comet(0.0, 8.0, false);
    effect.emitters[1].bursts = vec![Burst::new(0.0, 2), Burst::new(0.3, 1)];
    assert_wake(&effect, 2.0, &[0.0, 0.0, 0.3]);
    effect.emitters[1].cycle = Some(with(Cycle::new(0.5, true), |cycle| cycle.delay = 0.2));
    assert_wake(&effect, 2.0, &[0.2, 0.2, 0.5, 0.7, 0.7]);
    effect.emitters[0].bursts.clear();
    assert_wake(&effect, 2.0, &[]);
}

#[test]
fn a_head_start_has_run_at_the_birthplace() {
    assert_wake(&carrying(comet(10.0, 8.0, false), u32::MAX, 0.35), 0.2, &[-0.25, -0.15, -0.05, 0.05, 0.15]);
    assert_wake(&carrying(comet(10.0, 0.3, false), u32::MAX, 0.35), 0.2, &[-0.05, 0.05, 0.15]);
}

#[test]
fn the_limit_skips_births_until_the_first_child_has_died() {
    let effect = carrying(comet(10.0, 0.35, false), 2, 0.0);
    assert_wake(&effect, 0.42, &[0.1, 0.2]);
    assert_wake(&effect, 0.82, &[0.5, 0.6]);
    assert_wake(&carrying(comet(10.0, f32::INFINITY, false), 3, 0.0), 2.0, &[0.1, 0.2, 0.3]);
    assert_wake(&carrying(comet(10.0, 8.0, false), 0, 0.0), 2.0, &[]);
}

#[test]
fn children_take_a_share_of_the_carriers_velocity() {
    let effect = with(comet(70.0, 8.0, false), |effect| effect.emitters[1].inherit_velocity = 0.5);
    let children = Rig::new(&effect).step(0.51).pool(1);
    assert_eq!(children.len(), 35);
    children.iter().for_each(|child| assert_near(child.velocity, Vec3::X * 5.0, 1e-3));
}

#[test]
fn followers_move_with_their_carrier_until_it_dies() {
    let effect = with(comet(70.0, 8.0, true), |effect| aim(&mut effect.emitters[1], Vec3::Y));
    for steps in STEPS {
        let mut rig = Rig::new(&effect);
        for (x, count) in [(6.1, 42), (9.5, 66)] {
            let children = rig.run(steps, 0.61 / steps as f32).pool(1);
            assert_eq!(children.len(), count);
            children.iter().for_each(|child| assert_near(child.position, Vec3::new(x, child.age, 0.0), 1e-3));
        }
    }
}

#[test]
fn two_levels_of_followers_stay_with_their_own_carrier_while_others_die() {
    let mut effect = burst(100, 1.0);
    scatter(&mut effect.emitters[0], 0.0, Interval::new(5.0, 10.0));
    effect.pools[0].life = Some(Interval::new(0.1, 1.0).into());
    let children = add_carried(&mut effect, 0, 0.0, 8.0, true);
    let grandchildren = add_carried(&mut effect, children, 0.0, 8.0, true);
    [children, grandchildren]
        .into_iter()
        .for_each(|pool| effect.emitters[pool].bursts.push(Burst::new(0.02, 2)));
    let mut rig = Rig::new(&effect);
    let carriers = rig.run(30, FRAME).particles();
    assert!((30..80).contains(&carriers.len()));
    for carrier in carriers {
        let beside = |pool| {
            rig.pool(pool).iter().filter(|each| each.position.distance(carrier.position) < 1e-3).count()
        };
        assert_eq!([children, grandchildren].map(beside), [2, 4]);
    }
}

#[test]
fn a_child_can_carry_an_emitter_of_its_own() {
    let mut effect = with(comet(10.0, 0.35, false), |effect| aim(&mut effect.emitters[1], Vec3::Y));
    let sparks = add_carried(&mut effect, 1, 10.0, 8.0, false);
    let grid = (1..=9).flat_map(|x| (1..=3).map(move |y| [x * 100, y * 10]));
    for steps in STEPS {
        let sparks = Rig::new(&effect).run(steps, 2.0 / steps as f32).pool(sparks);
        let hundredths = sparks
            .iter()
            .map(|spark| [spark.position.x, spark.position.y].map(|part| (part * 100.0).round() as i32));
        assert_eq!(
            with(hundredths.collect::<Vec<_>>(), |places| places.sort()),
            grid.clone().collect::<Vec<_>>()
        );
    }
}

#[test]
fn chance_decides_once_for_each_carrier_and_a_stop_does_not_end_its_emitter() {
    let mut effect =
        with(comet(10.0, 8.0, false), |effect| effect.emitters[0].bursts[0].count = 1000.0.into());
    effect.links[0].probability = 0.3;
    let mut rig = Rig::new(&effect);
    let carriers = rig.step(0.15).pool(1).len();
    assert_near(carriers as f32, 300.0, 60.0);
    assert_eq!(rig.stop().run(60, FRAME).pool(1).len(), carriers * 9);
}

#[test]
fn the_children_of_one_carrier_draw_the_same_at_any_step() {
    let mut effect = comet(70.0, 8.0, false);
    effect.emitters[1]
        .bursts
        .push(with(Burst::new(0.0, 3), |burst| (burst.firings, burst.interval) = (9, 0.1)));
    let ids = STEPS.map(|steps| {
        let children = Rig::new(&effect).run(steps, 1.0 / steps as f32).pool(1);
        children.iter().map(|child| child.id).collect::<BTreeSet<_>>()
    });
    assert!(ids.iter().all(|each| each.len() == 66 + 27 && *each == ids[0]));
}

#[test]
fn the_host_scales_carried_bursts_and_their_children_still_differ() {
    let mut effect = comet(0.0, 8.0, false);
    effect.emitters[1]
        .bursts
        .push(with(Burst::new(0.0, 3), |burst| (burst.firings, burst.interval) = (5, 0.1)));
    effect.pools[1].capacity = Some(100);
    let mut rig = Rig::new(&effect);
    // The carrier is born first, so that there is only one.
    rig.step(FRAME).control(|controls| controls.bursts = 3.0).run(60, FRAME);
    assert_eq!(rig.pool(1).iter().map(|child| child.id).collect::<BTreeSet<_>>().len(), 3 + 4 * 9);
}

#[test]
fn a_child_that_is_killed_during_its_head_start_dies_where_it_hit() {
    for expiry in [Expiry::Die, Expiry::Hold, Expiry::Repeat] {
        let effect = with(carrying(comet(40.0, 8.0, false), u32::MAX, 0.5), |effect| {
            aim(&mut effect.emitters[1], Vec3::NEG_Y);
            let floor = Solid::Plane { point: Vec3::NEG_Y * 0.11, normal: Vec3::Y };
            let pool = &mut effect.pools[1];
            (pool.expiry, pool.wind, pool.colliders) =
                (expiry, 1.0.into(), vec![Collider::new(floor, Response::Kill)]);
            effect.links.push(Link::new(1, Trigger::Collision, Action::Report));
        });
        for mut rig in Rig::on_every_level(&compile(&effect)) {
            let events = rig.surround(|environment| environment.wind = Vec3::Z).step(FRAME).world.events();
            assert_eq!(events.len(), 16, "{expiry:?}");
            events.iter().for_each(|death| assert_near(death.position, Vec3::new(0.0, -0.11, 0.11), 1e-4));
        }
    }
}
