//! Trails and lights, which follow the system's particles.

use emberlane::{
    effect::{Geometry, Ribbon, RibbonPath},
    glam::Vec3,
};
use emberlane_common::testing::{Player, assert_near};

use crate::support::*;

fn ribbon<'a>(player: &'a Player, pool: &str) -> &'a Ribbon {
    match &player.effect.pools.iter().find(|it| it.name == pool).unwrap().draw.geometry {
        Geometry::Ribbon(ribbon) => ribbon,
        other => panic!("{other:?} should be a ribbon"),
    }
}

fn trail(player: &Player, pool: &str) -> Vec<Vec3> {
    player.item(pool).trail(&player.oldest(pool)).collect()
}

#[test]
fn a_trail_stays_on_its_particle_whatever_moves_that() {
    let random = between(0.5, 2.0);
    let restless = system().rate(30.0).upright().module("Shape", "type: 4").module("Trail", "lifetime: 0.3");
    let restless = restless.main(&format!(
        "startLifetime: {random}; startSpeed: {random}; startSize: {random}; gravityModifier: {random}"
    ));
    let restless = restless
        .module("Noise", &format!("strength: {random}"))
        .module("Force", &format!("x: {random}; randomizePerFrame: 1"));
    let limited = restless.clone().module(
        "ClampVelocity",
        &format!("magnitude: {random}; dampen: 0.1; drag: 1; multiplyDragByParticleSize: 1"),
    );
    for system in [restless.clone(), restless.in_world().fields("simulationSpeed: 2"), limited] {
        let mut player = play(&[system, crate::support::system().named("other")], "");
        let (particles, trails) = (player.at(1.51).pool("a"), player.pool("a trail"));
        assert!(particles.len() > 20 && particles.len() == trails.len());
        for (particle, trail) in particles.iter().zip(trails) {
            assert_near(trail.position.extend(trail.size), particle.position.extend(particle.size), 2e-3);
        }
    }
}

#[test]
fn a_trail_lasts_a_share_of_the_life_and_a_share_of_the_particles_has_one() {
    let system = system().main("startSpeed: 1; startSize: 0.5");
    for (keys, length) in [("lifetime: 0.2", 2.0), ("lifetime: 0.2; sizeAffectsLifetime: 1", 1.0)] {
        let points = trail(system.clone().module("Trail", keys).play().at(5.0), "a trail");
        assert_near([points[0].z, points[points.len() - 1].z], [5.0, 5.0 - length], 0.01);
    }
    assert_near(
        system.burst(1000).module("Trail", "ratio: 0.3").play().at(0.1).pool("a trail").len(),
        300.0,
        50.0,
    );
}

#[test]
fn a_trail_can_outlive_its_particle() {
    let system = system()
        .main("startSpeed: 1; startLifetime: 2")
        .module("Size", &format!("curve: {}", line(1.0, 3.0)));
    assert_eq!(system.clone().module("Trail", "lifetime: 0.5").play().at(2.1).count(), 0);
    let mut player = system.module("Trail", "lifetime: 0.5; dieWithParticles: 0").play();
    let points = trail(player.at(2.5), "a trail");
    assert_near([points[0].z, points[points.len() - 1].z, player.single().size], [2.0, 1.5, 3.0], 0.03);
    assert_eq!(player.at(3.1).count(), 0);
}

#[test]
fn a_trail_has_its_own_width_and_colour_and_may_take_its_particles() {
    let particle = system().main(&format!("startSize: 3; startColor: {}", plain([0.5, 1.0, 1.0, 1.0])));
    let own = format!(
        "widthOverTrail: 2; colorOverLifetime: {}; colorOverTrail: {}",
        fade(RED, CLEAR_BLUE),
        plain([1.0, 1.0, 1.0, 0.5])
    );
    for (flag, size, red) in [(1, 6.0, 0.25), (0, 2.0, 0.5)] {
        let keys = format!("{own}; sizeAffectsWidth: {flag}; inheritParticleColor: {flag}");
        let trail = particle.clone().module("Trail", &keys).play().at(5.0).only("a trail");
        assert_near([trail.size, trail.color.x, trail.color.w], [size, red, 0.25], 0.01);
    }
    let along = format!(
        "widthOverTrail: {}; colorOverTrail: {}; textureMode: 1",
        line(2.0, 0.0),
        fade(RED, CLEAR_BLUE)
    );
    let player = particle.module("Trail", &along).play();
    let (ribbon, u) = (ribbon(&player, "a trail"), emberlane::effect::Expr::u);
    assert_eq!(
        ribbon.width,
        emberlane::effect::Expr::curve(emberlane::effect::Curve::linear([(0.0, 2.0), (1.0, 0.0)]), u())
    );
    assert_eq!(
        ribbon.alpha,
        emberlane::effect::Expr::curve(emberlane::effect::Curve::linear([(0.0, 1.0), (1.0, 0.0)]), u())
    );
    assert_eq!(ribbon.tile, Some(1.0));
}

#[test]
fn a_system_that_shows_only_trails_needs_no_second_pool() {
    let player = system().renderer("m_RenderMode: 5").module("Trail", "").play();
    assert!(player.effect.pools.len() == 1 && matches!(ribbon(&player, "a").path, RibbonPath::Trail { .. }));
}

#[test]
fn ribbons_join_the_particles_by_age_and_take_turns() {
    let mut player =
        system().rate(2.0).main("startSpeed: 1").module("Trail", "mode: 1; ribbonCount: 2").play();
    player.at(3.2);
    for (pool, places) in [("a ribbon 1", [2.7, 1.7, 0.7]), ("a ribbon 2", [2.2, 1.2, 0.2])] {
        assert_eq!(ribbon(&player, pool).path, RibbonPath::Chain);
        assert_near(&Vec::from_iter(player.pool(pool).iter().map(|it| it.position.z)), places, 0.01);
    }
}

const LIGHT: &str = "--- !u!108 &99\nLight:\n  m_GameObject: {fileID: 10}\n  m_Type: 2\n  m_Color: {r: 0, g: 1, b: 0, a: 1}\n  m_Intensity: 0.8\n  m_Range: 4\n";

fn lit(system: System, keys: &str) -> Player {
    play(&[system.module("Lights", &format!("light: {{fileID: 99}}; {keys}"))], LIGHT)
}

#[test]
fn a_light_is_its_template_times_its_curves_and_its_particle() {
    let particle =
        system().main(&format!("startSpeed: 1; startSize: 2; startColor: {}", plain([1.0, 0.0, 0.0, 0.5])));
    let curves = format!("ratio: 1; rangeCurve: {}; intensityCurve: 0.5", line(0.0, 1.0));
    for (flag, size, color) in [(1, 4.0, [0.4, 0.0, 0.0, 0.5]), (0, 2.0, [0.0, 0.4, 0.0, 1.0])] {
        let mut player =
            lit(particle.clone(), &format!("{curves}; color: {flag}; range: {flag}; intensity: {flag}"));
        let light = player.at(5.0).only("a light");
        assert_eq!(player.item("a light").draw().geometry, Geometry::Light);
        assert_near([light.position.z, light.size], [5.0, size], 0.01);
        assert_near(light.color, color, 0.01);
    }
}

#[test]
fn a_share_of_the_particles_has_a_light_up_to_a_limit() {
    let count = |keys: &str| lit(system().burst(400), keys).at(0.1).pool("a light").len();
    assert_eq!(
        [count("ratio: 0.25; maxLights: 999; randomDistribution: 0"), count("ratio: 1; maxLights: 7")],
        [100, 7]
    );
    assert_near(count("ratio: 0.25; maxLights: 999"), 100.0, 30.0);
}
