use emberlane::{Event, EventKind, glam::Vec3};
use emberlane_common::{
    Code,
    testing::{Player, assert_near},
};

use super::text::{Text, emitter, nodes, single};

fn explosions() -> Text {
    emitter("update Explosion;birthrate 1").node("emitter f", "update Explosion;birthrate 10;lifeExp -1")
}

fn with_animations(names: &str) -> Text {
    names.split_whitespace().fold(emitter(""), |model, name| model.animation(name, "length 1"))
}

fn opening(model: &Text) -> String {
    let effect = model.effect();
    effect.opening.iter().map(|&clip| effect.clips[clip].name.as_str()).collect::<Vec<_>>().join(" ")
}

#[test]
fn only_what_an_animation_changes_becomes_a_parameter() {
    let effect = emitter("birthrate 5;mass 1")
        .keyed("birthrate 6;mass 1;colorEndkey;0 1 1 1;1 1 0 1;position 0 0 0")
        .effect();
    let names: Vec<_> = effect.parameters.iter().map(|parameter| parameter.name.as_str()).collect();
    assert_eq!(names, ["e.birthrate", "e.colorend.r", "e.colorend.g", "e.colorend.b"]);
    assert_eq!((effect.parameters[0].initial, effect.clips[0].tracks.len()), (5.0, 4));
}

#[test]
fn keys_replace_the_rest_value_and_hold_at_both_ends() {
    let mut player = single("position 9 9 9")
        .animation("impact", "length 4;node dummy E;positionkey;2 2 0 0;1 0 0 0;endnode")
        .play();
    for (time, x) in [(0.5, 0.0), (1.5, 1.0), (3.0, 2.0), (5.0, 2.0)] {
        assert_near(player.at(time).position_of("e"), [x, 0.0, 0.0], 1e-4);
    }
}

#[test]
fn bezier_handles_are_relative_to_their_key() {
    let mut player = single("")
        .keyed("positionbezierkey;0 1 0 0 0 0 0 0 0 8;2 3 0 0 0 8 0 0 0 0;massbezierkey;0 1 0 8;2 1 0 0")
        .play();
    assert_near(player.at(1.0).position_of("e"), [2.0, 3.0, 3.0], 1e-3);
    assert_near(player.parameter("e.mass"), 4.0, 0.03);
}

#[test]
fn an_orientation_takes_the_shorter_arc() {
    let model = single("")
        .node("reference r", "parent e;position 1 0 0")
        .keyed("orientationkey;0 0 0 1 0;3 0 0 1 4.712389");
    assert_near(model.play().at(1.0).position_of("r"), [0.866, -0.5, 0.0], 1e-3);
}

#[test]
fn a_birthrate_is_interpolated_before_it_is_clamped() {
    assert_near(emitter("").keyed("birthratekey;0 200;1 -800").play().at(2.0).count(), 20.0, 1.0);
}

#[test]
fn the_nth_use_of_a_name_drives_the_nth_node() {
    let model = emitter("").node("emitter e", "lifeExp -1");
    let mut player =
        model.animation("impact", "node emitter e;endnode;node emitter e;birthrate 4;endnode").play();
    assert_eq!((player.at(1.1).count(), player.pool("e").len()), (4, 0));
}

#[test]
fn each_detonate_fires_every_explosion_even_at_the_ends_and_at_equal_times() {
    let events = "length 1;event 0 detonate;event 0.5 detonate;event 0.5 detonate;event 1.00001 detonate";
    let mut once = explosions().animation("impact", events).play();
    assert_eq!([0.1, 0.6, 1.1, 3.0].map(|time| once.at(time).count()), [11, 33, 44, 44]);
    assert_eq!(explosions().animation("default", events).play().at(2.1).count(), 99);
}

#[test]
fn a_detonatekey_fires_its_own_emitter() {
    let model = explosions()
        .animation("impact", "length 2;event 1 detonate;node emitter e;detonatekey;0.5;1.5;endnode");
    let mut player = model.play();
    assert_eq!([0.4, 0.6, 1.1, 1.6].map(|time| player.at(time).count()), [0, 1, 12, 13]);
    assert_eq!(explosions().keyed("detonatekey 1").play().at(0.02).count(), 1);
    assert_eq!(explosions().keyed("detonatekey 0").play().at(1.0).count(), 0);
}

#[test]
fn the_default_animation_goes_by_name() {
    let mut names = vec!["pause1", "cpause1", "closed", "equip", "on", "conjure01", "default", "duration"];
    assert_eq!(opening(&with_animations("duration default impact")), "impact duration");
    assert_eq!(opening(&with_animations("default impact")), "impact");
    while let Some(&expected) = names.last() {
        assert_eq!(opening(&with_animations(&format!("walk {}", names.join(" ")))), expected);
        names.pop();
    }
}

#[test]
fn without_such_a_name_it_is_the_first_that_drives_an_emitter() {
    let idle = emitter("").animation("a", "event 0 hit;node emitter e;position 1 0 0;endnode");
    let (keys, event) = ("node dummy e;mass 1;endnode", "event 0 detonate");
    assert_eq!(opening(&idle), "");
    assert_eq!(opening(&idle.clone().animation("b", keys).animation("c", event)), "b");
    assert_eq!(opening(&idle.animation("c", event).animation("b", keys)), "c");
}

#[test]
fn the_name_and_the_length_say_whether_an_animation_loops() {
    let once = "impact cessation fade equip unequip die damage on2off off2on opening1 closing2";
    assert!(
        with_animations(once)
            .animation("default", "length 0")
            .effect()
            .clips
            .iter()
            .all(|clip| !clip.looping)
    );
    assert!(with_animations("duration on opened1 dead walk").effect().clips.iter().all(|clip| clip.looping));
}

#[test]
fn duration_follows_impact_and_emitters_outlast_a_clip() {
    let impact = emitter("").animation("impact", "length 1;node emitter e;birthrate 10;endnode");
    assert_near(impact.play().at(3.05).count(), 30.0, 0.0);
    let both = impact.animation("duration", "length 0.5;node emitter e;birthrate 100;endnode");
    assert_near(both.play().at(3.0).count(), 210.0, 2.0);
}

#[test]
fn a_switch_keeps_particles_and_unkeyed_values_and_does_not_blend() {
    let model = emitter("").keyed("birthrate 10;position 1 0 0");
    let mut player =
        model.animation("other", "length 1;transtime 5;node emitter e;position 2 0 0;endnode").play();
    player.at(1.0).play("other");
    assert_near(player.at(1.02).position_of("e"), Vec3::X * 2.0, 0.0);
    assert_eq!((player.at(2.05).count(), player.effect.clips[1].transition), (20, 5.0));
}

#[test]
fn stopping_plays_the_closing_clip_and_then_removes_what_would_never_die() {
    for closing in ["cessation", "fade"] {
        let model = emitter("birthrate 10;lifeExp 1")
            .node("emitter immortal", "birthrate 10;lifeExp -1")
            .node("emitter single", "update Single;birthrate 1;lifeExp 9")
            .node("emitter bolt", "update Lightning;birthrate 3")
            .node("reference r", "parent bolt");
        let mut player = model.animation(closing, "length 1").play();
        player.at(1.0).stop();
        assert_eq!(player.at(1.95).count(), 10 + 19 + 1 + 3);
        assert_eq!(player.at(2.05).count(), player.pool("e").len());
        assert_near(player.count(), 10.0, 1.0);
        assert!(matches!(player.at(3.1).events[..], [Event { kind: EventKind::Finished, .. }]));
    }
}

#[test]
fn bones_that_lead_to_nothing_are_not_animated() {
    let model = nodes("node dummy arm;endnode;node light lamp;parent arm;endnode;node dummy leg;endnode");
    let mut player = model
        .animation("impact", "node dummy arm;position 1 0 0;endnode;node dummy leg;position 1 0 0;endnode")
        .play();
    assert_eq!([player.at(0.1).position_of("lamp"), player.position_of("leg")], [Vec3::X, Vec3::ZERO]);
}

#[test]
fn what_cannot_play_warns_and_the_rest_plays() {
    let keys = "node emitter e;birthrate 10;alpha 0;detonatekey;0;endnode;node dummy ghost;scale 2;endnode;node dummy idle;endnode";
    let model = emitter("").animation("impact", &format!("length 1;event 2 late;event -1 early;{keys}"));
    let model =
        model.animation("IMPACT", "node emitter e;birthrate 99;endnode").animation("back", "length -1");
    let idle = ["late", "early", "alpha", "detonatekey", "ghost"].map(|marked| (Code::NO_EFFECT, marked));
    let effect = model
        .warned(&[&idle[..], &[(Code::DUPLICATE_KEY, "IMPACT"), (Code::REPAIRED, "-1")]].concat())
        .effect;
    let mut player = Player::new(&effect);
    assert_eq!((player.at(3.05).count(), player.signals().len()), (30, 0));
}
