//! Sub-emitters.

use emberlane::glam::Vec3;
use emberlane_common::testing::{Player, assert_near, range};

use crate::{motion::falling, support::*};

const BIRTH: u8 = 0;
const COLLISION: u8 = 1;
const DEATH: u8 = 2;

fn child() -> System {
    system().named("child").under(0).in_world()
}

fn entry(number: usize, event: u8, more: &str) -> String {
    format!("subEmitters: [{{emitter: {}, type: {event}{more}}}]", reference(number))
}

/// A parent that flies along X at 2 for 2 seconds.
fn rocket() -> System {
    system().main("startLifetime: 2").module("Velocity", "x: 2")
}

fn family(parent: System, event: u8, properties: u8, child: System) -> Player {
    play(&[parent.module("Sub", &entry(1, event, &format!(", properties: {properties}"))), child], "")
}

fn places(player: &Player) -> Vec<f32> {
    player.pool("child").iter().map(|it| it.position.x).collect()
}

#[test]
fn a_birth_sub_emitter_runs_its_own_cycle_on_each_parent_and_never_by_itself() {
    let late = rocket().fields("startDelay: 1");
    let emission = "rateOverTime: 2; m_Bursts: [{time: 0.25, countCurve: 1}]";
    let mut player = family(
        late,
        BIRTH,
        0,
        child().fields("lengthInSec: 1.2; startDelay: 0.1").module("Emission", emission),
    );
    assert_eq!(player.at(0.9).count(), 0);
    assert_near(&places(player.at(5.0)), [0.7, 1.2, 2.2], 0.01);
}

#[test]
fn a_carried_rate_can_follow_a_curve_or_the_distance() {
    let rising =
        child().fields("lengthInSec: 2").module("Emission", &format!("rateOverTime: {}", line(0.0, 100.0)));
    let mut player = family(rocket(), BIRTH, 0, rising);
    assert_near([1.0, 3.0].map(|seconds| player.at(seconds).pool("child").len() as f32), [25.0, 100.0], 3.0);
    let by_distance =
        child().module("Emission", "rateOverDistance: 10; m_Bursts: [{time: 0, countCurve: 5}]");
    let mut player =
        family(rocket().module("ClampVelocity", "magnitude: 1; dampen: 1"), BIRTH, 0, by_distance);
    assert_near(player.at(3.0).count(), 25.0, 2.0);
}

#[test]
fn a_death_sub_emitter_fires_its_first_burst_once_in_new_and_old_files() {
    let bursts =
        "rateOverTime: 9; m_Bursts: [{time: 1, countCurve: 3, cycleCount: 5}, {time: 0, countCurve: 50}]";
    for keys in [entry(1, DEATH, ""), format!("subEmitterDeath1: {}", reference(1))] {
        let mut player = play(&[rocket().module("Sub", &keys), child().module("Emission", bursts)], "");
        assert_eq!(player.at(1.9).count(), 1);
        assert_near(&places(player.at(6.0)), [4.0; 3], 0.01);
    }
}

#[test]
fn a_collision_sub_emitter_fires_at_a_bounce_and_at_a_kill() {
    for (loss, step) in [(0, 1.0 / 60.0), (0, 1.0 / 144.0), (1, 1.0 / 60.0)] {
        let [parent, floor] = falling(&format!(
            "m_Planes: [{}]; m_EnergyLossOnCollision: {loss}; particleRadius: 0.03",
            transform_of(1)
        ));
        let mut player =
            play(&[parent.module("Sub", &entry(2, COLLISION, "")), floor, child().burst(10)], "")
                .with_step(step);
        let children = player.at(2.0).pool("child");
        assert_near(children.len(), 10.0, 1.0);
        assert_near(
            range(&children, |it| it.position.distance(Vec3::new(0.485, -0.97, 0.0))),
            [0.0; 2],
            0.04,
        );
    }
}

#[test]
fn a_sub_emitter_fires_with_its_probability() {
    let parents = rocket().burst(1000).module("Sub", &entry(1, DEATH, ", emitProbability: 0.2"));
    assert_near(play(&[parents, child()], "").at(3.0).count(), 200.0, 45.0);
}

#[test]
fn a_sub_emitters_z_is_along_its_parents_way() {
    for way in [Vec3::X, Vec3::NEG_Z, Vec3::Z, Vec3::new(0.0, -0.6, 0.8)] {
        let parent = rocket().module("Velocity", &format!("x: {}; y: {}; z: {}", way.x, way.y, way.z));
        for child in [
            child(),
            child().module("Shape", "type: 4; angle: 0; radius: 0").upright(),
            child().upright().fields("moveWithTransform: 0"),
        ] {
            let child = family(parent.clone(), DEATH, 0, child.main("startSpeed: 1")).at(3.0).single();
            assert_near(child.position, way * 3.0, 0.01);
        }
    }
}

#[test]
fn children_inherit_what_their_entry_says() {
    let parent = rocket()
        .main(&format!("startSize: 3; startRotation: 0.5; startColor: {}", plain([0.5, 1.0, 1.0, 1.0])));
    let parent =
        parent.module("Color", &format!("gradient: {}", fade(RED, CLEAR_BLUE))).renderer("m_RenderMode: 5");
    let midway = child()
        .main("startSize: 2; startRotation: 0.25")
        .module("Emission", "m_Bursts: [{time: 1.005, countCurve: 1}]");
    let inherited = |properties| {
        let child = family(parent.clone(), BIRTH, properties, midway.clone()).at(3.0).only("child");
        [child.color.x, child.color.w, child.size, -child.angle, child.life / 10.0]
    };
    assert_near(inherited(0), [1.0, 1.0, 2.0, 0.25, 1.0], 0.02);
    assert_near(inherited(1 | 4), [0.25, 0.5, 2.0, 0.75, 1.0], 0.02);
    assert_near(inherited(2 | 8), [1.0, 1.0, 6.0, 0.25, 0.5], 0.02);
    let brief = child().fields("lengthInSec: 0.5").rate(10.0);
    assert_near(
        [0, 16].map(|it| family(rocket(), BIRTH, it, brief.clone()).at(3.0).count() as f32),
        [5.0, 20.0],
        1.0,
    );
}

#[test]
fn children_inherit_their_parents_velocity() {
    for (event, curve, x) in
        [(DEATH, constant(0.5), 5.0), (BIRTH, constant(0.5), 3.0), (DEATH, line(0.0, 10.0), 5.0)]
    {
        let child = child().module("InheritVelocity", &format!("m_Curve: {curve}"));
        assert_near(&places(family(rocket(), event, 0, child).at(3.0)), [x], 0.02);
    }
}

#[test]
fn a_prewarm_covers_the_sub_emitters_too() {
    let parent = rocket().fields("looping: 1; prewarm: 1").rate(10.0);
    assert_near(family(parent, DEATH, 0, child()).at(0.05).pool("child").len(), 100.0, 1.0);
}

#[test]
fn a_cycle_of_sub_emitters_is_cut_and_a_scripts_waits_for_the_host() {
    let looped = [rocket().module("Sub", &entry(1, DEATH, "")), child().module("Sub", &entry(1, BIRTH, ""))];
    for (systems, words, count) in
        [(looped, "back to itself", 1), ([rocket().module("Sub", &entry(1, 4, "")), child()], "the host", 0)]
    {
        let outcome = load(&systems, "");
        assert!(
            matches!(&outcome.diagnostics[..], [only] if only.message.contains(words)),
            "{:#?}",
            outcome.diagnostics
        );
        let mut player = player(&outcome.value.unwrap().effect);
        assert_eq!((player.effect.pools.len(), player.at(3.0).count()), (2, count));
    }
}
