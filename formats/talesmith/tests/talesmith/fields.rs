//! No key is dropped silently.

use emberlane_common::{
    MemorySource,
    testing::{Expect, Fields, Trial, png},
};

use emberlane_talesmith::write;

use crate::support::*;

/// The GUIDs of `a.png`, `b.png`, `a.tparticles`, `b.tparticles` and `a.tprefab`.
const GUIDS: [(&str, u8); 5] =
    [("IMAGE_A", 1), ("IMAGE_B", 2), ("PRESET_A", 3), ("PRESET_B", 4), ("PREFAB_A", 5)];

const SETTINGS: &str = r#"
    "duration": 2, "looping": <true|false>, "prewarm": <false|true>
    "duration": <1|2>, "looping": false
    "startDelay": <0|1>, "simulationSpeed": <1|2>, "simulationSpace": "<world|local>"
    "maxParticles": <5|6>, "seed": <0|1|2>, "culling": "<automatic|alwaysSimulate>"
    "looping": false, "culling": "<automatic|pauseWhenOffscreen>"
    "emission": { "enabled": <true|false>, "rateOverTime": <1|2>, "rateOverDistance": <0|1> }
    "emission": { "bursts": [{ "time": <0|1>, "cycles": 0, "interval": 0.1, "count": { "min": <1|2>, "max": <3|4> }, "probability": <1|0.5> }] }
    "duration": 2, "emission": { "bursts": [{ "time": <1|2> }] }
    "emission": { "bursts": [{ "cycles": <2|3|0>, "interval": <0.1|0.2> }] }
    "shape": { "enabled": <true|false>, "kind": "<circle|point|line|rectangle|cone|tile>", "direction": "shape" }
    "shape": { "direction": "<fixed|shape|random>", "kind": "circle" }
    "velocityOverLifetime": { "enabled": <true|false>, "linear": [<1|2>, <1|2>], "orbital": <0|1>, "radial": <0|1> }
    "velocityOverLifetime": { "enabled": true, "linear": [5, 0], "linearOverLifetime": <1|2>, "speedMultiplier": <1|2> }
    "forces": { "enabled": <true|false>, "acceleration": [<0|1>, <0|1>], "gravityScale": <1|2> }
    "drag": { "enabled": <true|false>, "drag": <1|2> }
    "noise": { "enabled": <true|false>, "strength": <1|2>, "scale": <8|9>, "scrollSpeed": <1|2>, "strengthOverLifetime": <1|2> }
    "colorOverLifetime": { "enabled": <true|false>, "color": [{ "position": <0|0.5>, "color": "<FFF|0FF|80FFFFFF>" }, { "position": 1, "color": "000" }] }
    "sizeOverLifetime": { "enabled": <true|false>, "size": [{ "time": <0|0.5>, "value": <1|2>, "outTangent": <0|1> }, { "time": 1, "value": 3, "inTangent": <0|1> }] }
    "sizeOverLifetime": { "enabled": true, "size": [{ "time": 0, "value": 1, "interpolation": "<smooth|linear|constant>" }, { "time": 1, "value": 3 }] }
    "textureSheet": { "enabled": <true|false>, "mode": "<overLifetime|framesPerSecond>" }
    "forces": { "enabled": true }, "collision": { "enabled": <true|false>, "groundOffset": 1, "groundPlane": <true|false>, "killOnCollision": <false|true> }
    "collision": { "enabled": true, "worldColliders": <false|true> }
    "renderer": { "enabled": <true|false>, "builtInTexture": "<softCircle|glow|disc|smoke|sparkle|streak|square>" }
    "renderer": { "texture": "<IMAGE_A|IMAGE_B>", "sprite": <null|"a_0"|"a_1"> }
    "renderer": { "blend": "<alpha|additive|multiply|opaque>", "alignment": "<rotation|velocity|stretch>" }
    "renderer": { "layer": <1|2>, "sortOrder": <0|1>, "sortByEmitterY": <false|true> }
    "renderer": { "sortMode": "<none|oldestInFront|youngestInFront|byY>" }"#;

const EXPOSED: &str = r#"
    "playOnStart": <true|false>
    "customModules": [{ "type": "<a|b>", "data": { "strength": <1|2> } }]
    "renderer": { "texture": "IMAGE_A", "builtInTexture": "<softCircle|square>" }
    "shape": { "kind": "circle", "emitFrom": "edge", "innerRadius": <0|1> }"#;

// What the modes do not read is a property, so each of these tables holds in every mode.
const SHAPE: &str = r#"
    "emitFrom": "<volume|edge>", "radius": <16|9>, "innerRadius": <0|1>, "arc": <1|2>, "size": [<1|2>, 3]
    "coneAngle": <1|2>, "tile": "<hexPointyTop|hexFlatTop|square>", "cellSize": [<1|2>, <3|4>]
    "offset": [<0|1>, <0|1>], "rotation": <0|1>, "angle": <0|1>, "spread": <0|1>, "randomizePosition": <0|1>
    "emitFrom": "edge", "points": [[<0|1>, <0|1>], [9, 0], [0, 9]]"#;

const MODULES: &str = r#"
    "initial": { "lifetime": [<1|2>, <3|4>], "speed": [<1|2>, <3|4>], "size": [<1|2>, <3|4>] }
    "initial": { "rotation": [<0|1>, <0|2>], "angularVelocity": [<0|1>, <0|2>], "alignToDirection": <false|true> }
    "initial": { "color": { "from": "<FFF|0FF>", "to": "<FFF|80FFFFFF>" }, "inheritVelocity": <0|1> }
    "rotationOverLifetime": { "enabled": <true|false>, "angularVelocity": <1|2>, "overLifetime": <1|2> }"#;

const SHEET: &str = r#"
    "columns": <2|3>, "rows": <2|3>, "frameCount": <0|3>, "framesPerSecond": <1|2>, "cycles": <1|2>, "randomStartFrame": <false|true>"#;

const COLLISION: &str = r#"
    "groundOffset": <1|2>, "groundAngle": <0|1>, "layerMask": <-1|2>, "radiusScale": <1|2>, "sendEvents": <false|true>
    "bounce": <0|1>, "friction": <0|1>, "lifetimeLoss": <0|1>"#;

const STRETCH: &str = r#""stretchSpeedScale": <1|2>, "stretchLengthScale": <1|2>"#;

const WARNED: &str = r#"
    "renderer": { "sprite": <null|"a"> }
    "looping": false, "prewarm": <false|true>
    "duration": 2, "emission": { "bursts": [{ "time": <1|3> }] }"#;

const SWITCHED_OFF: &str = r#"
    "drag": { "enabled": false, "drag": <1|2> }, "shape": { "enabled": false, "radius": <1|2> }
    "renderer": { "enabled": false, "blend": "<alpha|additive>" }"#;

const SCENES: &str = r#"
    "environment": { "gravity": [<0|1>, <0|1>] }, "entities": [{ "components": [FALLING] }]
    "entities": [{ "active": <true|false>, "components": [FALLING] }]
    "entities": [{ "id": "<a|b>", "components": [MOVED] }, { "parent": <"a"|null>, "components": [FALLING] }]
    "entities": [{ "components": [FALLING, { "type": "Transform", "data": { "position": [<0|1>, <0|1>] } }] }]
    "entities": [{ "components": [FALLING, { "type": "Transform", "data": { "rotation": <0|1>, "scale": [<1|2>, <1|2>] } }] }]
    "entities": [{ "prefab": { "asset": "<PREFAB_A|PRESET_A>", "removedComponents": [{ "entity": "<a|b>", "component": "Transform" }] } }]
    "entities": [{ "prefab": { "asset": "PREFAB_A", "overrides": [{ "entity": "<a|b>", "component": "<Transform|Sprite>", "path": "<rotation|position.x>", "value": <1|2> }] } }]
    "entities": [{ "components": [{ "type": "ParticleEmitter", "data": { "preset": "<PRESET_A|PRESET_B>" } }] }]
    "entities": [{ "components": [{ "type": "ParticleEmitter", "data": { "settings": { "startDelay": <1|2> } } }] }]"#;

const WARNED_SCENES: &str = r#"
    "entities": [{ "prefab": <null|{}>, "components": [FALLING] }]
    "entities": [{ "components": [{ "type": "ParticleEmitter", "data": { "preset": "PRESET_A", "settings": <null|{ "duration": 1 }> } }] }]"#;

const PREFAB: &str = r#"{ "entities": [{ "id": "a", "components": [MOVED, FALLING] },
    { "id": "b", "parent": "a", "components": [MOVED, FALLING] }] }"#;

const SIDECAR: &str = r#"
    "filter": "<linear|nearest>", "premultipliedAlpha": <false|true>, "spriteMode": "<multiple|single>", "slices": [{ "name": "<s3|b>", "rect": [<0|1>, <0|1>, <2|3>, <2|3>] }]
    "spriteMode": "multiple", "grid": { "namePrefix": "<s|b>", "cellWidth": <2|3>, "cellHeight": <2|3>, "columns": <2|3>, "rows": <2|1> }
    "spriteMode": "multiple", "grid": { "namePrefix": "s", "cellWidth": 2, "cellHeight": 2, "columns": 2, "offsetX": <0|1>, "offsetY": <0|1>, "spacingX": <0|1>, "spacingY": <0|1> }"#;

/// Replaces the names that keep the rows short.
fn spelt_out(text: &str) -> String {
    let falling =
        r#"{ "type": "ParticleEmitter", "data": { "settings": { "forces": { "enabled": true } } } }"#;
    let moved = r#"{ "type": "Transform", "data": { "position": [5, 6] } }"#;
    let text = text.replace("FALLING", falling).replace("MOVED", moved);
    GUIDS.iter().fold(text, |text, (name, guid)| text.replace(name, &format!("{guid:032}")))
}

fn meta(guid: &str, settings: &str) -> String {
    spelt_out(&format!(r#"{{ "guid": "{guid}", "settings": {{ {settings} }} }}"#))
}

fn files() -> MemorySource {
    let grid = r#""spriteMode": "multiple", "grid": { "cellWidth": 4, "cellHeight": 4 }"#;
    MemorySource::default()
        .with("a.png", png(8, 8, |_, _| [40, 50, 60, 128]))
        .with("a.png.meta", meta("IMAGE_A", grid))
        .with("b.png", png(2, 2, |_, _| [255; 4]))
        .with("b.png.meta", meta("IMAGE_B", ""))
        .with("a.tparticles", preset(r#""duration": 1"#))
        .with("a.tparticles.meta", meta("PRESET_A", ""))
        .with("b.tparticles", preset(r#""duration": 2, "startDelay": 1"#))
        .with("b.tparticles.meta", meta("PRESET_B", ""))
        .with("a.tprefab", spelt_out(PREFAB))
        .with("a.tprefab.meta", meta("PREFAB_A", ""))
}

#[test]
fn each_key_acts_or_warns() {
    let files = files();
    let file = |path, members: &str| {
        let text = spelt_out(&format!("{{ {members} }}"));
        Trial::new(parse(path, &text), import_with(path, &text, &files, |_| {}))
    };
    let settings = |members: &str| file(PRESET, &format!(r#""settings": {{ {members} }}"#));
    let sidecar = |row: &str| {
        let text = spelt_out(&preset(r#""renderer": { "texture": "IMAGE_A", "sprite": "s3" }"#));
        Trial::of_import(import_with(
            PRESET,
            text,
            &files.clone().with("a.png.meta", meta("IMAGE_A", row)),
            |_| {},
        ))
    };

    let mut fields = Fields::default();
    fields.check(Expect::IsExposed, |row| file(PRESET, row), r#""name": "<a|b>""#);
    fields.check(Expect::Warns, |row| file(PRESET, row), r#""version": <1|2>"#);
    fields.check(Expect::Acts, settings, SETTINGS);
    fields.check(Expect::IsExposed, settings, EXPOSED);
    fields.check(
        Expect::IsExposed,
        |row| file(SCENE, row),
        r#""entities": [{ "name": "<a|b>", "components": [FALLING] }]"#,
    );
    fields.check(Expect::Warns, settings, WARNED);
    fields.check(Expect::Nothing, settings, SWITCHED_OFF);
    fields.check(Expect::Acts, |row| file(SCENE, row), SCENES);
    fields.check(Expect::Warns, |row| file(SCENE, row), WARNED_SCENES);
    fields.check(Expect::Acts, sidecar, SIDECAR);

    let mut check_module = |module: &str, mode: &str, rows| {
        let load = |row: &str| settings(&format!(r#""{module}": {{ "enabled": true, {mode}, {row} }}"#));
        fields.check(Expect::ActsInSomeMode, load, rows);
    };
    for kind in ["point", "line", "rectangle", "circle", "cone", "tile", "polygon"] {
        for direction in ["shape", "fixed", "random"] {
            let points = r#""points": [[0, 0], [9, 0], [0, 9]]"#;
            check_module(
                "shape",
                &format!(r#""kind": "{kind}", "direction": "{direction}", {points}"#),
                SHAPE,
            );
        }
    }
    check_module("shape", r#""kind": "rectangle""#, r#""size": [1, <3|4>]"#);
    for mode in [r#""mode": "overLifetime""#, r#""mode": "framesPerSecond""#] {
        check_module("textureSheet", mode, SHEET);
    }
    for mode in [
        r#""killOnCollision": false"#,
        r#""groundPlane": false, "worldColliders": true"#,
        r#""killOnCollision": true, "groundPlane": false, "worldColliders": true"#,
    ] {
        check_module("collision", mode, COLLISION);
    }
    for alignment in ["rotation", "velocity", "stretch"] {
        check_module("renderer", &format!(r#""alignment": "{alignment}""#), STRETCH);
    }
    for mode in [
        r#""simulationSpace": "world""#,
        r#""simulationSpace": "local", "renderer": { "alignment": "stretch" }"#,
    ] {
        fields.check(Expect::ActsInSomeMode, |row| settings(&format!("{mode}, {row}")), MODULES);
    }
    fields.finish(&[]);
}

#[test]
fn a_preset_wins_over_inline_settings() {
    let data = r#"{ "preset": "PRESET_B", "settings": { "duration": 7 } }"#;
    let text = format!(
        r#"{{ "entities": [{{ "components": [{{ "type": "ParticleEmitter", "data": {data} }}] }}] }}"#
    );
    assert_eq!(import_with(SCENE, spelt_out(&text), &files(), |_| {}).value.unwrap().effect.duration, 2.0);
}

#[test]
fn only_what_the_modes_do_not_read_is_a_property() {
    let shape =
        |kind| format!(r#""shape": {{ "kind": "{kind}", "radius": 3, "size": [4, 5], "arc": 6.2831855 }}"#);
    let unread = |text: &str, path| {
        let properties =
            import(path, write(&parse(path, text).value.unwrap())).clean().effect.properties.into_iter();
        properties
            .map(|(name, value)| format!("{name} = {value}"))
            .filter(|it| it.starts_with("shape"))
            .collect::<Vec<_>>()
    };
    assert_eq!(unread(&preset(&shape("circle")), PRESET), ["shape.size = [4, 5]"]);
    assert_eq!(
        unread(&scene_of([&shape("line"), &shape("cone")]), SCENE),
        ["shape.radius.0 = 3", "shape.size.1 = [4, 5]"]
    );
}

fn scene_of(settings: [&str; 2]) -> String {
    let entity = |members| {
        format!(r#"{{ "components": [{{ "type": "ParticleEmitter", "data": {} }}] }}"#, preset(members))
    };
    format!(r#"{{ "entities": [{}] }}"#, settings.map(entity).join(","))
}

/// The format has no curve on a rate, so this ramps the sizes.
#[test]
fn two_emitters_keep_their_own_values_and_ramps_from_zero() {
    let emitter = |rate: u32, size: u32| {
        format!(
            r#""emission": {{ "rateOverTime": {rate} }}, "initial": {{ "lifetime": 2, "size": {size} }},
            "sizeOverLifetime": {{ "enabled": true,
                "size": [{{ "time": 0, "value": 0, "interpolation": "linear" }}, {{ "time": 1, "value": 1 }}] }}"#
        )
    };
    let effect = import(SCENE, scene_of([&emitter(3, 10), &emitter(7, 40)])).clean().effect;
    let mut player = Player::new(&effect);
    player.after(1.1);
    let pools: Vec<Vec<_>> = player.world.view().items().map(|item| item.particles().collect()).collect();
    assert_eq!(pools.iter().map(Vec::len).collect::<Vec<_>>(), [3, 7]);
    for (particles, size) in pools.iter().zip([10.0, 40.0]) {
        particles.iter().for_each(|it| assert_near(it.size, size * it.age / 2.0, 0.01));
    }
}
