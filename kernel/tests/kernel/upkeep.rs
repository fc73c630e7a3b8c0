//! Emitters that keep a set number of particles.

use emberlane::Effect;
use emberlane::effect::{Cycle, Expr, Interval, Shape, Trigger};
use emberlane::glam::Vec3;

use crate::support::check::assert_near;
use crate::support::effects::{add_node, add_parameter, add_stage, filled, stream};
use crate::support::rig::Rig;
use crate::support::{FRAME, with};

/// Parameter 0 is the count, and parameter 1 a gate that is open from 1.
fn kept(count: f32, life: f32) -> Effect {
    with(stream(0.0, life), |effect| {
        let (count, gate) = (add_parameter(effect, count), add_parameter(effect, 1.0));
        effect.emitters[0].keep = Some(Expr::select(gate.greater_or_equal(1.0), count, 0.0));
        effect.pools[0].capacity = Some(10);
    })
}

#[test]
fn a_death_is_replaced_at_its_own_instant() {
    let mut rig = Rig::new(&kept(3.9, 0.26));
    assert!((0..60).all(|_| rig.step(FRAME).stats().live == 3));
    assert_eq!((rig.stats().born, rig.stats().dropped), (12, 0));
    rig.particles().iter().for_each(|particle| assert_near(particle.age, 1.0 - 3.0 * 0.26, 1e-5));
}

#[test]
fn lives_shorter_than_a_step_leave_no_gap() {
    let mut rig = Rig::new(&with(kept(5.0, 1.0), |effect| {
        effect.pools[0].life = Some(Interval::new(0.001, 0.1).into())
    }));
    (0..60).for_each(|frame| assert_eq!(rig.step(FRAME).stats().live, 5, "in frame {frame}"));
}

#[test]
fn a_new_count_replaces_them_all_and_is_cut_to_the_capacity() {
    let mut rig = Rig::new(&kept(3.0, 8.0));
    for (count, live) in [(3.0, 3), (5.0, 5), (2.0, 2), (1e9, 10), (-4.0, 0)] {
        let particles = rig.set(0, count).step(0.5).particles();
        assert_eq!(particles.len(), live);
        particles.iter().for_each(|particle| assert_near(particle.age, 0.5, 1e-5));
    }
}

#[test]
fn a_closed_gate_empties_the_pool() {
    let mut rig = Rig::new(&kept(3.0, f32::INFINITY));
    assert_eq!([1.0, 0.999, 7.0].map(|gate| rig.set(1, gate).step(FRAME).stats().live), [3, 0, 3]);
}

#[test]
fn the_particles_outlive_the_timeline_and_a_stop_but_are_not_replaced() {
    let timed = with(kept(3.0, 0.3), |effect| {
        effect.emitters[0].cycle = Some(with(Cycle::new(0.375, false), |cycle| cycle.delay = 0.125))
    });
    let mut rig = Rig::new(&timed);
    let states = [0.125, 0.375, 0.2, 0.1].map(|dt| (rig.step(dt).stats().live, rig.has_finished()));
    assert_eq!(states, [(0, false), (3, false), (3, false), (0, true)]);

    let mut rig = Rig::new(&kept(3.0, 0.3));
    assert_eq!(rig.step(0.1).stop().step(0.1).stats().live, 3);
    assert!(rig.step(0.2).has_finished() && rig.stats().born == 3);
}

#[test]
fn the_count_covers_the_whole_family() {
    let mut effect = kept(2.0, 0.25);
    add_stage(&mut effect, 0, Trigger::Death, 0.5);
    effect.pools.iter_mut().for_each(|pool| pool.family = Some(0));
    let mut rig = Rig::new(&effect);
    let mut counts = |gate, dt| [rig.set(1, gate).step(dt).pool(0).len(), rig.pool(1).len()];
    assert_eq!([counts(1.0, 0.125), counts(1.0, 0.5), counts(1.0, 0.25)], [[2, 0], [0, 2], [2, 0]]);
    assert_eq!([counts(1.0, 0.25), counts(0.0, FRAME)], [[0, 2], [0, 0]]);
}

#[test]
fn a_constant_count_finishes_after_its_timeline() {
    let effect = with(stream(0.0, 0.3), |effect| {
        (effect.looping, effect.emitters[0].keep) = (false, Some(3.0.into()))
    });
    let mut rig = Rig::new(&effect);
    assert_eq!((1..20).find(|_| rig.step(0.25).has_finished()), Some(5));
}

#[test]
fn replacements_take_the_next_points_in_turn() {
    let points = (0..7_u8).map(|x| Vec3::X * f32::from(x)).collect();
    let mut rig = Rig::new(&with(kept(2.0, 0.25), |effect| {
        effect.emitters[0].shape = Shape::Points { points, in_turn: true }
    }));
    rig.step(0.125);
    for expected in [[2.0, 3.0], [4.0, 5.0], [0.0, 6.0]] {
        let places: Vec<_> = rig.step(0.25).particles().iter().map(|particle| particle.position.x).collect();
        assert_eq!(with(places, |places| places.sort_by(f32::total_cmp)), expected);
    }
}

#[test]
fn neither_a_fill_nor_a_kept_count_starts_before_the_node_that_it_waits_for_is_bound() {
    for mut effect in [filled(3, 0.1), kept(3.0, 0.1)] {
        effect.emitters[0].waits_for = Some(add_node(&mut effect, None, Vec3::ZERO));
        let mut rig = Rig::new(&effect);
        assert_eq!(rig.step(1.0).stats().born, 0);
        assert_eq!(rig.bind(0, Vec3::X).step(1.03).stats().live, 3);
    }
}
