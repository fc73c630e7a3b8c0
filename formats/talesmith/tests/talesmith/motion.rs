//! Spaces, forces, velocity over lifetime and custom modules.

use std::f32::consts::FRAC_PI_2;

use emberlane::{
    Batch, CompileOptions, Module, Program, Spawn,
    glam::{Affine3A, Quat, Vec2, Vec3},
};
use emberlane_common::{Code, MemorySource};

use crate::support::*;

/// One particle that leaves (10, 0) at 60 pixels a second along +X, and lives for two seconds.
fn shot(members: &str) -> String {
    format!(
        r#"{ONE}, "shape": {{ "offset": [10, 0], "angle": 0 }},
        "initial": {{ "lifetime": 2, "speed": 60, "size": 8, "inheritVelocity": 0.5 }}, {members}"#
    )
}

/// A quarter turn clockwise, with scales of 2 and 4.
fn turned() -> Affine3A {
    Affine3A::from_scale_rotation_translation(
        Vec3::new(2.0, 4.0, 1.0),
        Quat::from_rotation_z(FRAC_PI_2),
        Vec3::X * 100.0,
    )
}

#[test]
fn in_world_space_the_place_and_size_take_the_scale_but_the_speed_does_not() {
    let particle =
        Player::placed(&clean(&shot(r#""simulationSpace": "world""#)), turned()).after(0.5).single();
    assert_at(particle.position, [100.0, 50.0], 1e-2);
    assert_near(particle.size, 24.0, 1e-3);
    assert_near(particle.angle, FRAC_PI_2, 1e-3);
}

#[test]
fn in_local_space_forces_keep_to_the_worlds_axes() {
    let members = r#""simulationSpace": "local", "forces": { "enabled": true, "acceleration": [40, 0], "gravityScale": 0 }"#;
    let turn = Affine3A::from_rotation_z(FRAC_PI_2);
    let mut player = Player::placed(&saved(&shot(members)), turn);
    assert_at(player.after(1.0).single().velocity, [40.0, 60.0], 1.0);
}

#[test]
fn only_world_space_inherits_the_emitters_velocity() {
    for (space, inherited) in [("world", 30.0), ("local", 0.0)] {
        let mut player =
            Player::new(&saved(&shot(&format!(r#""simulationSpace": "{space}", "startDelay": 0.025"#))));
        player.after(STEP);
        player.world.set_transform(player.handle, Affine3A::from_translation(Vec3::Y)).unwrap();
        assert_at(player.after(STEP).single().velocity, [60.0, inherited], 1e-2);
    }
}

#[test]
fn gravity_is_the_hosts() {
    let text = preset(r#""forces": { "enabled": true, "acceleration": [1, 2], "gravityScale": -0.5 }"#);
    let chosen = import_with(PRESET, &text, &MemorySource::default(), |it| {
        it.choices.gravity = Some(Vec2::new(10.0, 0.0))
    });
    assert_eq!(chosen.clean().effect.pools[0].gravity.as_vector(), Some(Vec3::new(-4.0, 2.0, 0.0)));
    assert_eq!(
        import(PRESET, text).clean().effect.pools[0].gravity.as_vector(),
        Some(Vec3::new(1.0, -488.0, 0.0))
    );
}

#[test]
fn drag_is_a_rate() {
    let particle =
        Player::new(&clean(&shot(r#""drag": { "enabled": true, "drag": 2 }"#))).after(1.0).single();
    assert_near(particle.velocity.x, 60.0 * (-2.0_f32).exp(), 0.3);
}

#[test]
fn velocity_over_lifetime_moves_a_particle_and_leaves_its_velocity() {
    let ramp = r#"[{ "time": 0, "value": 0, "interpolation": "linear" }, { "time": 1, "value": 2 }]"#;
    for (module, position) in [
        (format!(r#""linear": [0, 40], "linearOverLifetime": {ramp}"#), [70.0, 20.0]),
        (r#""speedMultiplier": 0.25"#.to_owned(), [25.0, 0.0]),
        (r#""radial": -20"#.to_owned(), [50.0, 0.0]),
        (format!(r#""speedMultiplier": 0, "radial": 30, "orbital": {FRAC_PI_2}"#), [0.0, 40.0]),
    ] {
        let particle = Player::new(&clean(&shot(&format!(
            r#""velocityOverLifetime": {{ "enabled": true, {module} }}"#
        ))))
        .after(1.0)
        .single();
        assert_at(particle.position, position, 1.5);
        assert_at(particle.velocity, [60.0, 0.0], 1e-3);
    }
}

/// Sets the downward speed at birth, and adds as much to it each second.
struct Sink(f32);

impl Module for Sink {
    fn born(&self, particles: Batch<'_>) {
        particles.velocity[1].fill(self.0);
    }

    fn step(&self, particles: Batch<'_>) {
        particles.velocity[1].iter_mut().for_each(|down| *down += self.0 * particles.step);
    }
}

#[test]
fn a_custom_module_warns_and_runs_only_if_the_host_supplies_it() {
    let members =
        r#""customModules": [{ "type": "my.sink", "data": { "speed": 12.50 } }, { "type": "My.Sink" }]"#;
    let code = Code::new("custom-module");
    let effect = warned(&shot(members), &[(code, r#""my.sink""#), (code, r#""My.Sink""#)]);
    let data: Vec<_> = effect.pools[0].custom.iter().map(|module| module.data.as_str()).collect();
    assert_eq!(data, [r#"{ "speed": 12.50 }"#, "{}"]);
    assert_at(Player::new(&effect).after(1.0).single().velocity, [60.0, 0.0], 1e-3);

    let mut options = CompileOptions::default();
    options.modules.register("my.sink", |data| data.split(' ').find_map(|word| word.parse().ok()).map(Sink));
    let program = Program::compile_with(&effect, &options).unwrap();
    assert_at(Player::spawned(&program, Spawn::default()).after(1.0).single().velocity, [60.0, 25.0], 0.3);
}

#[test]
fn drag_acts_on_the_steps_whole_acceleration() {
    let mut player = Player::new(&clean(&format!(
        r#"{ONE}, "initial": {{ "speed": 0, "lifetime": 9 }},
        "forces": {{ "enabled": true }}, "drag": {{ "enabled": true, "drag": 12 }}"#
    )));
    // The fixed point of v = (v + a h) e^(-drag h), where a ÷ drag would be 81.7.
    assert_near(player.after(2.0).single().velocity.y, 980.0 * STEP / (12.0 * STEP).exp_m1(), 0.01);
}

#[test]
fn a_prewarm_takes_the_path_of_sixty_steps_a_second() {
    let mut player = Player::new(&clean(
        r#""prewarm": true, "duration": 1, "emission": { "rateOverTime": 0, "bursts": [{ "count": 1 }] },
        "initial": { "speed": 0, "lifetime": 9 }, "forces": { "enabled": true }"#,
    ));
    player.world.step(0.0);
    // After n steps, the first of them straight, a fall is g h² n (n − 1) ÷ 2.
    assert_near(player.single().position.y, 490.0 * 59.0 / 60.0, 0.01);
}
