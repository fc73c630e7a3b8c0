//! No command is dropped silently.

use emberlane_common::testing::{Expect, Fields, Trial};

use crate::support::*;

const COMMANDS: &str = "
    imageFileName = <dot.png|bar.png|dot.png, bar.png,|bar.png, dot.png,>;
    animFileName = <dot.png|bar.png>;
    particleFileName = <child.txt|other.txt>;
    sfxFileName = <a.wav|b.wav>;
    alphaMode = <normal|none|add|subtract>; pivot = <1|2>, <3|4>; velocityUV = <0|0.1>, <0|0.1>;
    colour = <ffffffff|80ffffff|ff80ffff|ffff80ff|ffffff80>;
    colourGraph = <ffffffff|80ffffff|ffffff80>, <00000000|80000000|00000080>, <100|200>, 10203040, <300|400>;
    pulse = <false|true>; maxParticles = <5|6>; emitSpeed = <7|8>; prerun = <0|64>;
    particleLifeMs = <0|100|200|-100>; emitterLifeMs = <0|300|500>;
    linkToEmitter = <false|true>;
    emitPosXY = <1|2>, <3|4> rndRangeXY = <5|6>, <7|8>;
    velocityXY = <1|2>, <3|4> rndRangeXY = <5|6>, <7|8>;
    velocityDeltaXY = <1|2>, <3|4> rndRangeXY = <0|6>, <0|8>;
    oscillationX = 0, <1|2>, <100|200>, 0, <300|400>, rndRangeOT = <0|0.5>, <0|0.5>;
    oscillationY = 0, <1|2>, <100|200>, 0, <300|400>, rndRangeOT = <0|0.5>, <0|0.5>;
    scale = <1|2> rndRange = <0|0.5>; scaleDelta = <0|1> rndRange = <0|0.5>;
    scaleX = <1|2> rndRange = <0|0.5>; scaleXDelta = <0|1> rndRange = <0|0.5>;
    scaleY = <1|2> rndRange = <0|0.5>; scaleYDelta = <0|1> rndRange = <0|0.5>;
    angle = <0|10> rndRange = <0|5>; angleDelta = <0|10> rndRange = <0|5>;
    scaleParam = <1|2>, <3|4>, <100|200>, <5|6>, <300|400>;
    scaleXParam = <1|2>, <3|4>, <100|200>, <5|6>, <300|400>;
    scaleYParam = <1|2>, <3|4>, <100|200>, <5|6>, <300|400>;
    angleParam = <1|2>, <3|4>, <100|200>, <5|6>, <300|400>;";

/// Values that the engine, or another command, leaves with nothing to do.
const OVERRIDDEN: &str = "
    oscillationX = <0|1>, 5, 100; oscillationY = <0|1>, 5, 100;
    colour = <ffffffff|80ffffff>; colourGraph = ffffffff, 00000000, 100;
    scale = <1|2>; scaleDelta = <0|1>; scaleParam = 1, 2, 100;
    scaleY = <1|2>; scaleYDelta = <0|1>; scaleYParam = 1, 2, 100;
    angle = <0|1>; angleDelta = <0|1>; angleParam = 1, 2, 100;";

/// Whatever the particles show, none of these may be lost.
const WITH_ANY_CONTENT: &str = "
    alphaMode = <normal|add>; pivot = <0|1>, 0; velocityUV = <0|0.1>, 0; colour = <ffffffff|80ffffff>;
    scale = <1|2>; scaleDelta = <0|1>; scaleY = <1|2>; scaleYDelta = <0|1>; angle = <0|1>; angleDelta = <0|1>;
    <|colourGraph = ffffffff, 00000000, 9;|scaleParam = 1, 2, 9;|scaleYParam = 1, 2, 9;|angleParam = 1, 2, 9;>
    <|imageFileName = bar.png;|sfxFileName = a.wav;|collectable = 1;|collectableType = gem;|linkToEmitter = 1;>
    prerun = <0|64>; emitterLifeMs = <0|300>; particleLifeMs = <100|200>; emitPosXY = <0|1>, 0;";

const EMITS: &str = "maxParticles = 5; emitSpeed = 7; particleLifeMs = 900;";

#[test]
fn each_command_acts_or_warns() {
    let files = files().with("other.txt", format!("{EMITS} imageFileName = bar.png;"));
    let outermost = |text: String| Trial::new(parse(&text), import_among(&text, &files));
    let nested = |text: String| {
        let outer = format!("{EMITS} velocityXY = 9, 0; particleFileName = inner.txt;");
        Trial::new(parse(&text), import_among(outer, &files.clone().with("inner.txt", text)))
    };
    let plain = |row: &str| outermost(format!("{EMITS} imageFileName = dot.png; {row}"));

    let mut fields = Fields::default();
    fields.check(Expect::Acts, plain, COMMANDS);
    fields.check(Expect::IsExposed, plain, "collectable = <0|1|2>; collectableType = <coin|gem>;");
    fields.check(Expect::Warns, plain, OVERRIDDEN);
    for content in ["imageFileName = dot.png", "animFileName = dot.png", "particleFileName = child.txt"] {
        let text = |row: &str| format!("{EMITS} {content}; {row}");
        fields.check(Expect::ActsOrWarns, |row| outermost(text(row)), WITH_ANY_CONTENT);
        fields.check(Expect::ActsOrWarns, |row| nested(text(row)), WITH_ANY_CONTENT);
    }
    fields.finish(&[]);
}

/// A file has one emitter and no graph on its rate, so this nests a second and ramps their sizes.
#[test]
fn two_emitters_keep_their_own_values_and_ramps_from_zero() {
    let outer = format!("{ONE} particleFileName = inner.txt; scaleParam = 0, 2, 2000;");
    let inner =
        "imageFileName = bar.png; maxParticles = 50; emitSpeed = 10; scaleParam = 0, 1, 500, 4, 1000;";
    let mut player = start(import_among(outer, &files().with("inner.txt", inner)).clean());
    player.at(1.05);
    assert_eq!([player.pool(0).len(), player.pool(1).len()], [1, 10]);
    assert!((player.oldest(0).size - 1.05).abs() < 1e-3);
    for child in player.pool(1) {
        let scale = if child.age < 0.5 { 2.0 * child.age } else { 1.0 + 3.0 * (child.age - 0.5) };
        assert!((child.size - scale).abs() < 1e-3, "{child:?}");
    }
}
