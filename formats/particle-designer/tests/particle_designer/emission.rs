//! Rates, capacity, duration and life.

use emberlane_common::Code;

use crate::support::*;

#[test]
fn the_rate_keeps_the_pool_about_full() {
    assert_near(play(plist("maxParticles=100")).at(1.01).count(), 50_usize, 0.0);
    assert_near(play(pex("maxParticles=101")).at(1.01).count(), 50_usize, 0.0);
    assert_near(play(plist("maxParticles=100")).at(5.0).count(), 100_usize, 1.0);
}

#[test]
fn a_positive_emission_rate_takes_its_place_in_a_property_list() {
    assert_eq!(play(plist("emissionRate=10")).at(1.05).count(), 10);
    assert_eq!(import(plist("emissionRate=-10")).clean().effect.emitters[0].rate, 500.0);
    let imported = import(pex("emissionRate=10")).with_warnings(&[(Code::UNKNOWN_KEY, "emissionRate")]);
    assert_eq!(imported.effect.emitters[0].rate, 499.5);
}

#[test]
fn births_are_spread_evenly() {
    let particles = play(plist("maxParticles=800")).at(0.1).pool(0);
    assert!(particles.len() > 30);
    particles.windows(2).for_each(|pair| assert_near(pair[0].age - pair[1].age, 1.0 / 400.0, 1e-5));
}

#[test]
fn a_full_pool_drops_births_and_a_fraction_of_a_particle_is_cut_off() {
    let mut player = play(plist("maxParticles=20.9 emissionRate=100"));
    assert_eq!(player.at(1.0).count(), 20);
    assert!(range(&player.particles(), |it| it.age)[0] > 0.75);
}

#[test]
fn the_rate_at_most_fills_the_pool_in_each_frame() {
    for words in ["particleLifespan=0", "particleLifespan=0.001", "emissionRate=1e8"] {
        let effect = import(plist(&format!("{words} particleLifespanVariance=3"))).clean().effect;
        assert_eq!(effect.emitters[0].rate, 60_000.0, "{words}");
    }
}

#[test]
fn emission_lasts_for_whole_frames_and_does_not_come_again() {
    for (duration, frames) in [(0.0, 1.0), (0.01, 1.0), (0.1, 7.0), (0.11, 7.0), (0.7, 43.0)] {
        let mut player = play(plist(&format!("duration={duration} emissionRate=600")));
        assert_near(player.at(1.5).count(), 10.0 * frames, 0.0);
        assert!(player.at(3.0).has_finished() && player.count() == 0);
    }
    assert!(play(plist("duration=-0.5")).at(6.0).count() > 990);
}

#[test]
fn one_frame_is_enough_for_a_single_particle() {
    assert_eq!(play(plist("maxParticles=1 duration=0.01 emissionRate=1000")).at(0.5).count(), 1);
}

#[test]
fn a_life_of_nothing_uses_up_its_birth_unseen() {
    let mut player = play(plist("duration=0.01 particleLifespan=0 particleLifespanVariance=-10"));
    assert_near(player.at(1.0 / 60.0).count(), 500_usize, 50.0);
    assert_near(player.at(5.0).count(), 250_usize, 45.0);
    import(plist("particleLifespan=0")).with_warnings(&[(Code::NO_EFFECT, "0")]);
}

#[test]
fn a_negative_lifespan_gives_no_rate() {
    let outcome = import(plist("particleLifespan=-2 particleLifespanVariance=5"));
    assert_eq!(outcome.with_warnings(&[(Code::NO_EFFECT, "-2")]).effect.emitters[0].rate, 0.0);
}

#[test]
fn a_huge_time_means_for_ever() {
    let mut player = play(plist("duration=3.4e38 particleLifespan=1e10 emissionRate=10"));
    assert_eq!(player.at(5.05).count(), 50);
}

#[test]
fn starling_has_a_shortest_lifespan_and_a_largest_pool() {
    let effect = import(pex("maxParticles=2 particleLifespan=0")).clean().effect;
    assert!(effect.emitters[0].rate == 100.0 && effect.pools[0].life == Some(0.01.into()));
    let effect = import(pex("maxParticles=20000")).with_warnings(&[(Code::REPAIRED, "20000")]).effect;
    assert!(effect.emitters[0].rate == 8191.0 && effect.pools[0].capacity == Some(16383));
}

#[test]
fn a_pool_too_small_for_any_birth_is_pointed_out() {
    for (file, count) in
        [(plist("maxParticles=0"), "0"), (plist("maxParticles=-3"), "-3"), (pex("maxParticles=1"), "1")]
    {
        let effect = import(file).with_warnings(&[(Code::NO_EFFECT, count)]).effect;
        assert_eq!(Player::new(&effect).at(3.0).count(), 0);
    }
}
