//! The system's own fields and its `InitialModule`.

use emberlane::glam::{Affine3A, Vec3};
use emberlane_common::testing::{Player, assert_near, range};

use crate::support::*;

#[test]
fn a_particle_has_its_start_values() {
    let system = system().main(&format!(
        "startLifetime: 2; startSpeed: 3; startSize: 0.5; startColor: {}",
        plain([1.0, 0.2, 0.0, 0.6])
    ));
    let particle = system.only(1.0);
    assert_near(particle.position, [0.0, 0.0, 3.0], 1e-3);
    assert_near([particle.size, particle.color.y, particle.color.w], [0.5, 0.2, 0.6], 0.005);
    assert_eq!([1.95, 2.05].map(|seconds| system.after(seconds).len()), [1, 0]);
}

#[test]
fn start_values_run_over_the_cycle_and_are_kept() {
    let bursts = "m_Bursts: [{time: 0, countCurve: 1}, {time: 1, countCurve: 1}]";
    let starts = format!("startSize: {}; startColor: {}", line(1.0, 3.0), fade(RED, CLEAR_BLUE));
    let system = system()
        .fields("lengthInSec: 2; looping: 1; startDelay: 0.5")
        .module("Emission", bursts)
        .main(&starts);
    let particles = system.after(4.0);
    assert_near(&Vec::from_iter(particles.iter().map(|it| it.size)), [1.0, 2.0, 1.0, 2.0], 0.01);
    assert_near(&Vec::from_iter(particles.iter().map(|it| it.color.x)), [1.0, 0.5, 1.0, 0.5], 0.01);
}

#[test]
fn local_particles_move_with_the_effect_and_old_files_say_so_in_reverse() {
    for (version, space, x) in [(8, 0, 2.0), (8, 1, 0.0), (8, 2, 2.0), (5, 1, 0.0), (4, 1, 2.0), (4, 0, 0.0)]
    {
        let system = system().fields(&format!("serializedVersion: {version}; moveWithTransform: {space}"));
        assert_near(system.play().moving(Vec3::X * 2.0).at(1.0).single().position.x, x, 0.05);
    }
}

#[test]
fn gravity_is_down_in_the_world_and_never_scaled() {
    for system in [system(), system().in_world()] {
        let particle = system.upright().scaled(3.0, 3.0, 3.0).main("gravityModifier: 0.5").only(2.0);
        assert_near(particle.position, [0.0, -9.81, 0.0], 0.01);
    }
}

#[test]
fn each_scaling_mode_takes_its_own_scale() {
    let parent = system().named("parent").scaled(3.0, 3.0, 3.0).burst(0);
    let child = system()
        .under(0)
        .scaled(2.0, 2.0, 2.0)
        .main("startSpeed: 1")
        .module("Shape", "type: 18; m_Scale: {x: 0, y: 0, z: 1}; m_Position: {x: 1, y: 0, z: 0}");
    // The place, the speed and the size.
    for (mode, space, expected) in
        [(0, 0, [6.0, 6.0, 6.0]), (1, 0, [2.0, 2.0, 2.0]), (2, 0, [6.0, 1.0, 1.0]), (0, 1, [6.0, 1.0, 6.0])]
    {
        let child = child.clone().fields(&format!("scalingMode: {mode}; moveWithTransform: {space}"));
        let mut player = play(&[parent.clone(), child], "");
        let at = player.at(1.0).only("a").position;
        assert_near([at.x, at.z, player.size("a").x], expected, 0.01);
    }
}

#[test]
fn an_uneven_or_negative_scale_stretches_and_mirrors_the_motion() {
    let system = system()
        .burst(2000)
        .main("startSpeed: 1")
        .module("Shape", "type: 2; radius: 0")
        .scaled(3.0, 1.0, -2.0);
    let particles = system.after(1.0);
    assert_near(range(&particles, |it| it.position.x), [-3.0, 3.0], 0.1);
    assert_near(range(&particles, |it| it.position.z), [-2.0, 0.0], 0.05);
}

#[test]
fn the_hosts_scale_acts_on_sizes_in_both_spaces() {
    for system in [system(), system().in_world()] {
        let mut player = Player::placed(&system.play().effect, Affine3A::from_scale(Vec3::splat(4.0)));
        assert_near(player.at(0.5).size("a"), [4.0, 4.0], 1e-3);
    }
}

#[test]
fn a_child_stands_where_the_hierarchy_puts_it() {
    let child = system().under(0).transform("m_LocalPosition: {x: 1, y: 0, z: 2}").main("startSpeed: 1");
    for child in [child.clone(), child.in_world()] {
        let mut player = play(&[system().named("root").upright(), child], "");
        assert_near(player.at(1.0).only("a").position, [1.0, 3.0, 0.0], 1e-3);
    }
}

#[test]
fn a_prewarm_lasts_the_longest_life_ends_at_a_cycles_start_and_has_no_delay() {
    let looping =
        system().fields("lengthInSec: 1; looping: 1; prewarm: 1; startDelay: 3").main("startLifetime: 2.5");
    assert_near(looping.clone().rate(100.0).after(0.1).len(), 250.0, 1.0);
    let ages = Vec::from_iter(looping.clone().after(0.1).iter().map(|it| it.age));
    assert_near(&ages, [2.1, 1.1, 0.1], 0.01);
    assert_near(looping.clone().fields("lengthInSec: 100000").only(0.1).age, 0.1, 0.01);
    // The last 2.4 seconds of a cycle of 4 have 84 of its 100 births.
    let rising = looping
        .clone()
        .fields("lengthInSec: 4")
        .module("Emission", &format!("rateOverTime: {}", line(0.0, 50.0)));
    assert_near(rising.after(0.1).len(), 84.0, 1.0);
    assert!(looping.fields("looping: 0").after(2.9).is_empty());
}

#[test]
fn each_system_has_its_own_speed_delay_and_prewarm() {
    let fast = system().named("fast").fields("simulationSpeed: 2; startDelay: 1").main("startSpeed: 1");
    let old = system().named("old").fields("speed: 0.5").main("startSpeed: 1");
    let warm = system().named("warm").fields("looping: 1; prewarm: 1").rate(10.0);
    let mut player = play(&[fast.clone(), old, warm], "");
    player.at(2.0);
    assert_near([player.only("fast").position.z, player.only("old").position.z], [3.0, 1.0], 0.01);
    assert_near(player.pool("warm").len(), 100.0, 1.0);
    assert_near(fast.only(2.0).position.z, 3.0, 0.01);
}

#[test]
fn a_random_delay_is_its_mean_with_a_warning() {
    let mut player = system().fields(&format!("startDelay: {}", between(1.0, 2.0))).warned("random delay");
    assert_near(player.at(2.0).single().age, 0.5, 0.01);
}

#[test]
fn births_past_the_cap_are_dropped() {
    let particles = system().rate(10.0).main("maxNumParticles: 5").after(3.0);
    assert_near(range(&particles, |it| it.age), [2.5, 2.9], 0.01);
}

#[test]
fn a_ring_buffer_keeps_particles_at_their_end_until_they_are_replaced() {
    let ring = system().rate(4.0).fields("ringBufferMode: 1").main("startLifetime: 1; maxNumParticles: 8");
    let ring = ring.module("Size", &format!("curve: {}", line(1.0, 2.0)));
    let particles = ring.clone().fields("looping: 1").after(10.1);
    assert_near(
        [particles.len() as f32, particles[0].age, particles[0].size, particles[7].size],
        [8.0, 1.85, 2.0, 1.1],
        0.01,
    );
    // Nothing replaces the last of a system that ends.
    assert_near(ring.after(30.0).len(), 8.0, 1.0);
}

#[test]
fn a_looping_ring_buffer_repeats_a_part_of_the_life_and_then_ends_it() {
    let ring =
        system().rate(1.0).fields("looping: 1; ringBufferMode: 2; ringBufferLoopRange: {x: 0.2, y: 0.6}");
    let mut player = ring
        .main("startLifetime: 1; maxNumParticles: 2")
        .module("Size", &format!("curve: {}", line(0.0, 1.0)))
        .play();
    let sizes = [1.1, 1.5, 1.7, 2.9, 3.5].map(|seconds| player.at(seconds).oldest("a").size);
    assert_near(sizes, [0.1, 0.5, 0.3, 0.3, 0.9], 0.01);
    assert_near(player.at(3.7).oldest("a").age, 1.7, 0.01);
}

#[test]
fn the_lifetime_follows_the_emitters_speed() {
    let curve = format!("m_Curve: {}; m_Range: {{x: 0, y: 4}}", line(1.0, 0.2));
    let system = system().main("startLifetime: 2").module("LifetimeByEmitterSpeed", &curve);
    let system = system.module("Emission", "m_Bursts: [{time: 0.5, countCurve: 1}]");
    let mut player = system.clone().in_world().play().moving(Vec3::X * 2.0);
    assert_eq!([1.6, 1.8].map(|seconds| player.at(seconds).count()), [1, 0]);
    assert_eq!(system.warned("at rest").at(2.4).count(), 1);
}

#[test]
fn modules_that_need_the_scene_or_a_shader_are_named() {
    for (module, words) in
        [("ExternalForces", "external forces"), ("Trigger", "triggers"), ("CustomData", "custom data")]
    {
        assert_eq!(system().module(module, "").warned(words).at(1.0).count(), 1);
    }
}

#[test]
fn a_system_that_only_holds_others_has_no_pool_and_one_for_a_script_waits() {
    let holder = system().named("holder").burst(0).renderer("m_Enabled: 0");
    let effect = play(&[holder, system().under(0).burst(0)], "").effect;
    assert_eq!(Vec::from_iter(effect.pools.iter().map(|it| &it.name)), ["a"]);
    assert!(effect.property("preview_emit").is_some());
}
