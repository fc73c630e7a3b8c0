use emberlane_common::{Code, testing::assert_near};

use super::text::{emitter, nodes, single};

fn properties(model: &super::text::Text) -> Vec<String> {
    model.effect().properties.iter().map(|(name, value)| format!("{name} = {value}")).collect()
}

#[test]
fn the_host_detonates_and_hears_every_event() {
    let mut player = emitter("update Explosion;birthrate 3").play();
    player.at(0.5).signal("detonate");
    assert_eq!(player.at(0.6).count(), 3);

    let mut player =
        emitter("").animation("default", "length 1;event 0.75 Hit;event 0.25 snd_footstep").play();
    assert_eq!(player.at(1.5).signals(), ["snd_footstep", "hit", "snd_footstep"]);
}

#[test]
fn a_lights_values_are_parameters_or_properties() {
    let model = nodes("node dummy root;endnode;node light lamp;color 1 0.5 0;radius 4;endnode");
    let model = model.animation("impact", "length 2;node light lamp;radiuskey;0 0;2 10;endnode");
    assert_eq!(properties(&model), ["lamp.light = 1", "lamp.color = 1 0.5 0"]);
    assert_near(model.play().at(1.0).parameter("lamp.radius"), 5.0, 0.1);
}

#[test]
fn references_and_animation_roots_are_properties() {
    let model = nodes(
        "node reference a;refModel FX_Ref;reattachable 1;endnode;node reference b;refModel Sword;endnode",
    );
    let expected = ["walk.animroot = b", "a.reattachable = 1", "b.refmodel = sword"];
    assert_eq!(properties(&model.animation("walk", "animroot B")), expected);
}

#[test]
fn fields_that_an_emitters_modes_do_not_read_are_exposed() {
    let model = single("blastRadius 3;deadspace 0.5;spawntype 1;blurlength 10;drag 0;loop 1").keyed("grav 2");
    assert_eq!(
        properties(&model),
        ["e.spawntype = 1", "e.blastradius = 3", "e.deadspace = 0.5", "e.blurlength = 10"]
    );
    assert_eq!(model.play().at(0.1).parameter("e.grav"), 2.0);
}

#[test]
fn two_sidedness_is_passed_on() {
    let is_one_sided =
        |flag| emitter(&format!("twosidedtex {flag}")).effect().pools[0].draw.material.one_sided;
    assert_eq!([0, 1].map(is_one_sided), [true, false]);
}

#[test]
fn a_misspelt_detonate_warns_and_still_reaches_the_host() {
    let model = emitter("").animation("impact", "event 0 detonat;event 0 detonat;event 0 donefade");
    let effect = model.warned(&[(Code::UNKNOWN_VALUE, "detonat")]).effect;
    assert_eq!(effect.signals, ["detonate", "detonat", "donefade"]);
}
