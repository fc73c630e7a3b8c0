//! How long a life is, and what happens at its end.

use emberlane::Effect;
use emberlane::effect::{Curve, Expiry, Expr, Interval};
use emberlane::glam::Vec3;

use crate::support::check::assert_near;
use crate::support::effects::{add_gravestones, add_parameter, burst, shot, stream};
use crate::support::rig::Rig;
use crate::support::{FRAME, with};

/// It moves at a speed of 1, and its size is its life fraction. Its life is 0.52 seconds.
fn expiring(expiry: Expiry) -> Effect {
    with(shot(Vec3::ZERO, Vec3::X), |effect| {
        let pool = &mut effect.pools[0];
        (pool.expiry, pool.life) = (expiry, Some(0.52.into()));
        pool.look.size = Curve::linear([(0.0, 0.0), (2.0, 2.0)]).into();
        add_gravestones(effect, 0);
    })
}

fn sharing(life: f32) -> Effect {
    with(stream(8.0, 100.0), |effect| {
        (effect.pools[0].step.life, effect.pools[0].capacity) =
            (Some(add_parameter(effect, life)), Some(100));
        effect.pools[0].look.size = Curve::linear([(0.0, 0.0), (1.0, 1.0)]).into();
    })
}

#[test]
fn a_particle_can_hold_repeat_or_freeze_and_none_of_those_is_a_death() {
    let outcomes = [
        (Expiry::Hold, [1.3, 1.3, 1.0]),
        (Expiry::Repeat, [1.3, 0.26, 0.5]),
        (Expiry::Freeze, [0.52, 0.52, 1.0]),
    ];
    for (expiry, expected) in outcomes {
        for steps in [1, 78] {
            let mut rig = Rig::new(&expiring(expiry));
            let particle = rig.run(steps, 1.3 / steps as f32).only();
            assert_near(Vec3::new(particle.position.x, particle.age, particle.size), expected.into(), 1e-4);
            assert_eq!(rig.pool(1), []);
        }
    }
}

#[test]
fn only_a_frozen_particle_lets_its_instance_finish() {
    for (expiry, finish) in [(Expiry::Freeze, Some(3)), (Expiry::Hold, None), (Expiry::Repeat, None)] {
        let mut rig = Rig::new(&expiring(expiry));
        assert_eq!((1..20).find(|_| rig.step(0.25).has_finished()), finish, "{expiry:?}");
        assert_eq!(rig.step(1.0).particles().len(), 1);
    }
}

#[test]
fn a_frozen_particle_stays_still_under_forces_in_the_wind_and_between_ticks() {
    let effect = with(expiring(Expiry::Freeze), |effect| {
        let pool = &mut effect.pools[0];
        (pool.gravity, pool.wind, pool.look.spin) = (Vec3::Y.into(), 1.0.into(), 1.0.into());
    });
    let mut rig = Rig::new(&effect);
    let frozen = rig.surround(|environment| environment.wind = Vec3::Z).step(1.0).only();
    assert_eq!(rig.step(1.0).only(), frozen);
    let ahead = rig.world.view().advanced(0.5).items().flat_map(|item| item.particles());
    assert_eq!(ahead.map(|particle| particle.position).collect::<Vec<_>>(), [frozen.position]);
}

#[test]
fn a_stop_can_remove_those_that_would_never_die() {
    let endless = with(expiring(Expiry::Die), |effect| effect.pools[0].life = None);
    let shared =
        with(expiring(Expiry::Die), |effect| effect.pools[0].step.life = Some(add_parameter(effect, -1.0)));
    for (mut effect, left) in
        [(expiring(Expiry::Die), 1), (expiring(Expiry::Repeat), 0), (endless, 0), (shared, 0)]
    {
        effect.pools[0].ends_with_emission = true;
        let mut rig = Rig::new(&effect);
        assert_eq!(rig.step(0.25).stats().live, 1);
        assert_eq!((rig.stop().step(FRAME).stats().live, rig.has_finished()), (left, left == 0));
    }
}

#[test]
fn a_short_life_is_raised_to_the_shortest() {
    let effect = with(burst(2000, 1.0), |effect| {
        effect.pools[0].life = Some(Expr::<f32>::from(Interval::new(-1.0, 3.0)).max(1.0))
    });
    let particles = Rig::new(&effect).step(FRAME).particles();
    assert!(particles.len() == 2000 && particles.iter().all(|particle| (1.0..=3.0).contains(&particle.life)));
    assert_near(particles.iter().filter(|particle| particle.life == 1.0).count() as f32, 1000.0, 100.0);
}

#[test]
fn a_shared_life_acts_on_live_particles() {
    let mut rig = Rig::new(&sharing(-1.0));
    assert_eq!(rig.step(4.0).stats().live, 32);
    assert!(rig.particles().iter().all(|particle| particle.size == 0.0));
    for (life, live) in [(8.0, 32), (1.0, 8), (2.0, 8)] {
        let particles = rig.set(0, life).step(0.001).particles();
        assert_eq!(particles.len(), live);
        particles.iter().for_each(|particle| assert_near(particle.size, particle.age / life, 1e-5));
    }
    assert_eq!((rig.set(0, 0.0).step(1.0).stats().live, rig.stats().born), (0, 40));
}

#[test]
fn a_constant_shared_life_takes_the_place_of_the_drawn_one() {
    for (life, live) in [(0.95, 8), (0.0, 0), (-1.0, 16)] {
        let effect = with(sharing(0.0), |effect| effect.pools[0].step.life = Some(life.into()));
        assert_eq!(Rig::new(&effect).step(2.01).stats().live, live, "{life}");
    }
}
