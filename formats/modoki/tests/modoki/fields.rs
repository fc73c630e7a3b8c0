//! No key is dropped silently.

use emberlane_common::{
    Limits, MemorySource,
    testing::{Expect, Fields, Player, Trial, png},
};

use crate::support::{import_with, parse};

const CHILD: &str = "00000000-0000-0000-0000-00000000000c";

const EFFECT: &str = r#"
    "space": "<3d|2d>", "worldSpace": <false|true>, "maxParticles": <5|6>
    "duration": 2, "looping": <true|false>, "prewarm": <false|true>
    "duration": <1|2>, "looping": false
    "emission": { "rateOverTime": <1|2>, "bursts": [{ "time": <0|1>, "count": <3|4> }], "fillPool": <false|true> }
    "startLifetime": { "min": <1|2>, "max": <3|4> }, "startSpeed": { "min": <1|2>, "max": <3|4> }
    "startSize": { "min": <1|2>, "max": <3|4> }, "startRotation": { "min": <1|2>, "max": <3|4> }
    "rotationSpeed": { "min": <1|2>, "max": <3|4> }
    "startColor": { "r": <1|2>, "g": <1|2>, "b": <1|2> }, "startOpacity": <1|0.5>
    "gravity": [<0|1>, <0|1>, <0|1>], "drag": <0|1>, "worldSpace": <true|false>
    "gravity": <1|2|null>
    "forces": [{ "type": "<directional|point>", "x": <1|2>, "y": <1|2>, "z": <1|2>, "strength": <1|2> }]
    "forces": [{ "type": "point", "x": <1|2>, "y": <1|2>, "z": <1|2>, "strength": <1|2> }]
    "noise": { "strength": <1|2>, "frequency": <1|2>, "scrollSpeed": <1|2> }
    "sizeOverLife": { "points": [{ "t": <0|0.5>, "v": <1|2> }, { "t": <1|0.8>, "v": <3|4> }], "scale": <1|2> }
    "opacityOverLife": { "points": [{ "t": <0|0.5>, "v": <1|0.5> }, { "t": 1, "v": <0|0.2> }], "scale": <1|0.5> }
    "colorOverLife": { "alphaStops": [], "colorStops": [{ "t": <0|0.5>, "color": { "r": <1|2>, "g": <1|2>, "b": <1|2> } }, { "t": 1, "color": { "r": 0, "g": 0, "b": 0 } }] }
    "colorOverLife": { "colorStops": [], "alphaStops": [{ "t": <0|0.5>, "alpha": <1|0.5> }, { "t": 1, "alpha": 0 }] }
    "trail": { "enabled": <true|false>, "segments": <3|4> }
    "subEmitters": [{ "trigger": "<birth|death>", "effect": "<CHILD|main.particle.json>", "count": <1|2> }]
    "subEmitters": [{ "trigger": "death", "effect": "CHILD", "probability": <1|0.5>, "inheritVelocity": <0|1> }]
    "id": "<other|CHILD>", "subEmitters": [{ "trigger": "death", "effect": "CHILD" }]"#;

const EXPOSED: &str = r#"
    "name": "<a|b>"
    "simulation": "<cpu|gpu>", "emission": { "fillPool": true }"#;

/// Particles that start all around a collider, and fly every way.
const SWARM: &str = r#""shape": { "type": "sphere", "radius": 2 }, "emission": { "rateOverTime": 200 }"#;

const SHAPES: &str = r#"
    "type": "<cone|point|sphere|circle|cylinder|box>"
    "type": "cone", "angle": <10|20>, "radius": <1|2>, "fromShell": <false|true>, "axis": [<1|2>, <1|2>, <1|2>]
    "type": "sphere", "radiusStart": <1|2>, "radiusEnd": <3|4>
    "type": "cylinder", "length": <1|2>
    "type": "box", "size": [<1|2>, <1|2>, <1|2>]
    "type": "box", "sizeStart": [<1|2>, <1|2>, <1|2>], "sizeEnd": [<3|4>, <3|4>, <3|4>]
    "type": "polyline", "points": [[<0|1>, <0|1>], [<2|3>, <2|3>]]"#;

const ON_ANY_SHAPE: &str = r#"
    "angle": <20|30>, "radius": <0.3|1>, "fromShell": <false|true>, "axis": [<0|1>, 1, 0], "length": <1|2>
    "radiusStart": <0|0.1>, "radiusEnd": <0.3|1>, "radius": <0.3|2>, "fromShell": <false|true>
    "size": [<1|2>, 1, 1], "sizeStart": [<0|0.5|-1>, 0, 0], "points": <[]|[[1, 2], [3, 4]]>
    "sizeEnd": [<1|3>, 1, 1], "size": [<1|2>, 1, 1]"#;

const COLLISIONS: &str = r#"
    "mode": "<bounce|kill|none>", "bounce": <0|1>, "shape": "<plane|sphere|box|cylinder>", "invert": <false|true>
    "mode": "kill", "shape": "plane", "planeNormal": [<1|2>, <1|2>, <1|2>], "planePoint": [<1|2>, <1|2>, <1|2>]
    "mode": "kill", "shape": "plane", "planeY": <0|1>
    "mode": "kill", "planeY": <0|1>
    "mode": "kill", "shape": "sphere", "center": [<1|2>, <1|2>, <1|2>], "radius": <1|2>
    "mode": "kill", "shape": "box", "width": <1|2>, "height": <1|2>, "depth": <1|2>
    "mode": "kill", "shape": "cylinder", "center": [0, 4, 0], "axis": [<1|2>, <1|2>, <1|2>], "radius": <2|3>, "height": <2|3>"#;

const ON_ANY_COLLIDER: &str = r#"
    "bounce": <0|1>, "invert": <false|true>, "planeNormal": [<0|1>, 1, 0], "planeY": <0|1>, "center": [<0|1>, 0, 0]
    "planePoint": [0, <0|1>, 0], "planeY": <0|1>, "axis": [<0|1>, 1, 0]
    "radius": <1|2>, "width": <1|2>, "height": <1|2>, "depth": <1|2>"#;

const RENDERS: &str = r#"
    "blend": "<additive|normal>", "mode": "<billboard|mesh>", "texture": "<a.png|b.png>", "renderOrder": <0|1>
    "aspect": <1|2>, "anchor": "<center|bottom>", "offset": [<0|1>, <0|1>], "alignToVelocity": <false|true>
    "tilesX": <2|3>, "tilesY": <2|3>, "spriteMode": "<loop|once|pingpong>", "spriteCycles": <2|3>
    "tilesX": 2, "spriteRandomStart": <false|true>, "softParticles": <false|true>
    "mode": "mesh", "meshPrimitive": "<box|sphere|cone|tetra|torus>", "meshLit": <false|true>"#;

const IN_ANY_RENDER_MODE: &str = r#"
    "blend": "<normal|additive|multiply|screen>", "texture": "<|a.png>", "renderOrder": <0|1>
    "aspect": <1|2>, "anchor": "<center|bottom>", "offset": [<0|1>, <0|1>], "alignToVelocity": <false|true>
    "tilesX": <1|2>, "tilesY": <1|2>, "spriteMode": "<once|loop>", "spriteCycles": <1|2>
    "spriteRandomStart": <false|true>, "softParticles": <false|true>
    "meshPrimitive": "<box|torus>", "meshLit": <false|true>"#;

const SIDECAR: &str = r#"
    "colorspace": "<srgb|linear>", "mipmaps": <true|false>, "flipY": <false|true>, "maxSize": <2048|4>
    "wrapS": "<clamp|repeat|mirror>", "wrapT": "<clamp|repeat|mirror>""#;

const WARNED: &str = r#"
    "version": <1|2>
    "rotationOverLife": <null|{ "points": [{ "t": 0, "v": 1 }] }>
    "simulation": "<cpu|gpu>"
    "emission": { "fillPool": true, "rateOverTime": <0|9>, "bursts": <[]|[{ "time": 0, "count": 1 }]> }
    "noise": { "frequency": <1|2>, "scrollSpeed": <1|2> }, "trail": { "segments": <8|9> }
    "sizeOverLife": { "points": [], "scale": <1|2> }"#;

const SWITCHED_OFF: &str = r#"
    "collision": { "mode": "none", "shape": "<sphere|box>", "bounce": <0|1> }
    "trail": { "enabled": false, "segments": <3|4> }
    "noise": { "strength": 0, "frequency": <1|2> }
    "forces": [{ "type": "point", "x": <1|2>, "y": 0, "z": 0, "strength": 0 }]"#;

fn files() -> MemorySource {
    let child = r#""maxParticles": 99, "startSize": { "min": 3, "max": 3 },
        "sizeOverLife": { "points": [{ "t": 0, "v": 0 }, { "t": 0.5, "v": 1 }, { "t": 1, "v": 0 }] }"#;
    MemorySource::default()
        .with("game/fx/a.png", png(8, 8, |_, y| [9, y as u8, 9, 9]))
        .with("game/fx/b.png", png(4, 4, |_, _| [9; 4]))
        .with("game/fx/main.particle.json", "{}")
        .with("game/fx/child.particle.json", format!(r#"{{ "id": "{CHILD}", {child} }}"#))
}

#[test]
fn each_key_acts_or_warns() {
    let files = files();
    let load = |members: &str| {
        let text = format!("{{ {} }}", members.replace("CHILD", CHILD));
        Trial::new(parse(&text), import_with(&text, &files, Limits::default()))
    };
    let under = |key: &str, members: &str| load(&format!(r#""{key}": {{ {members} }}"#));
    let colliding = |members: &str| load(&format!(r#"{SWARM}, "collision": {{ {members} }}"#));
    let sidecar = |row: &str| {
        let files = files.clone().with("game/fx/a.png.meta.json", format!(r#"{{ "texture": {{ {row} }} }}"#));
        Trial::of_import(import_with(r#"{ "render": { "texture": "a.png" } }"#, &files, Limits::default()))
    };

    let mut fields = Fields::default();
    fields.check(Expect::Acts, load, EFFECT);
    fields.check(Expect::Acts, |row| under("shape", row), SHAPES);
    fields.check(Expect::Acts, colliding, COLLISIONS);
    fields.check(Expect::Acts, |row| under("render", row), RENDERS);
    fields.check(Expect::Acts, load, r#""space": "2d", "render": { "blend": "<normal|multiply|screen>" }"#);
    fields.check(Expect::Acts, sidecar, SIDECAR);
    fields.check(Expect::IsExposed, load, EXPOSED);
    fields.check(Expect::Warns, load, WARNED);
    fields.check(Expect::Nothing, load, SWITCHED_OFF);
    for kind in ["cone", "point", "sphere", "circle", "cylinder", "box", "polyline"] {
        let load = |row: &str| under("shape", &format!(r#""type": "{kind}", {row}"#));
        fields.check(Expect::ActsOrWarns, load, ON_ANY_SHAPE);
    }
    for shape in ["plane", "sphere", "box", "cylinder"] {
        let load = |row: &str| colliding(&format!(r#""mode": "kill", "shape": "{shape}", {row}"#));
        fields.check(Expect::ActsOrWarns, load, ON_ANY_COLLIDER);
    }
    for (space, mode) in [("3d", "billboard"), ("3d", "mesh"), ("2d", "billboard")] {
        let load =
            |row: &str| load(&format!(r#""space": "{space}", "render": {{ "mode": "{mode}", {row} }}"#));
        fields.check(Expect::ActsOrWarns, load, IN_ANY_RENDER_MODE);
    }
    // Whatever it holds, it gets the one warning.
    fields.finish(&["`rotationOverLife`"]);
}

/// A file has one emitter and no curve on its rate, so this adds a child and ramps their sizes.
#[test]
fn two_emitters_keep_their_own_values_and_ramps_from_zero() {
    let text = format!(
        r#"{{ "emission": {{ "rateOverTime": 4 }}, "startSize": {{ "min": 2, "max": 2 }},
        "sizeOverLife": {{ "points": [{{ "t": 0, "v": 0 }}, {{ "t": 1, "v": 1 }}] }},
        "startLifetime": {{ "min": 4, "max": 4 }},
        "subEmitters": [{{ "trigger": "birth", "effect": "{CHILD}", "count": 3 }}] }}"#
    );
    let mut player = Player::new(&import_with(text, &files(), Limits::default()).clean().effect);
    let [parents, children] = [0, 1].map(|pool| player.at(0.9).pool(pool));
    assert_eq!([parents.len(), children.len()], [3, 9]);
    assert!(parents.iter().all(|it| (it.size - 2.0 * it.age / 4.0).abs() < 1e-3), "{parents:?}");
    // A child lives for 1.5 to 2.5 s, and has its full size of 3 half way.
    assert!(children.iter().all(|it| (2.4..=4.0).contains(&(it.size / it.age))), "{children:?}");
}
