//! No field is dropped silently. A binary model's fields are those of the ASCII one that has its document.

use emberlane_aurora::{
    Aurora,
    document::{Controller, Owner},
};
use emberlane_common::{
    Limits, MemorySource,
    testing::{self, Expect, Fields, Trial},
};

use crate::{
    playing::text::{Text, emitter, nodes, pixel, triangle},
    support::parse,
};

/// Between them, these read every field of an emitter.
const MODES: [&str; 16] = [
    "update Fountain",
    "update Explosion;blastRadius 1",
    "update Single",
    "update Lightning;lightningSubDiv 4;lightningRadius 1",
    "p2p 1;drag 0.5;grav 2",
    "p2p 1;p2p_sel 1",
    "render Motion_Blur",
    "render Aligned_to_Particle_Dir",
    "xgrid 4;ygrid 4;frameEnd 9;fps 5",
    "sizeStart_y 1;sizeMid 2;alphaEnd 0",
    "scale 2;p2p 1;p2p_sel 1;orientation 1 0 0 1",
    "bounce 1;mass 1;lifeExp 3;velocity 5",
    "splat 1;mass 1",
    "inherit 1",
    "chunkName rock",
    "texture NULL",
];

/// Detonates, and moves the emitter within the model.
const MOVING: &str = "length 4;event 0 detonate;node dummy arm;positionkey;0 0 0 0;4 1 0 0;endnode";

const FIXED: &str = "
    update <Fountain|Single|Explosion|Lightning>
    spawntype <0|1>;loop <0|1>;blastRadius <1|2>;blastLength <1|2>
    render <Normal|Linked|Billboard_to_Local_Z|Billboard_to_World_Z|Aligned_to_World_Z|Aligned_to_Particle_Dir|Motion_Blur>
    blend <Normal|Punch-Through|Lighten>;renderorder <0|1>;twosidedtex <0|1>;m_isTinted <0|1>;deadspace <0|1>
    opacity <0|0.5>
    texture <dot|spot>
    chunkName <rock|stone>
    xgrid <1|2>;ygrid <1|2>
    random <0|1>
    p2p <0|1>
    p2p_sel <0|1>
    p2p_type <Gravity|Bezier>
    bounce <0|1>
    splat <0|1>
    affectedByWind <0|1>;inheritvel <0|1>
    inherit <0|1>
    inherit_part <0|1>
    inherit_local <0|1>";

/// Each is tried as a rest value and as keys, on an emitter.
const KEYED: &str = "birthrate lifeExp xsize ysize spread velocity randvel mass particleRot bounce_co grav drag \
    threshold combinetime p2p_bezier2 p2p_bezier3 lightningDelay lightningRadius lightningScale lightningSubDiv \
    colorStart colorMid colorEnd alphaStart alphaMid alphaEnd sizeStart sizeMid sizeEnd sizeStart_y sizeMid_y \
    sizeEnd_y percentStart percentMid percentEnd frameStart frameEnd fps blurlength position orientation scale";
const KEYED_ON_A_LIGHT: &str = "color radius multiplier shadowradius verticaldisplacement";

const ALIASES: &str = "
    chunk <rock|stone>
    twosidedtext <0|1>;m_istnited <0|1>;blend <Normal|PunchThrough>
    update Lightning;subdivision <1|2>";

const LEFTOVERS: &str = "
    wirecolor <0|1> 0 0;iconSize <0|1>;update_sel <0|1>;render_sel <0|1>;blend_sel <0|1>;spawntype_sel <0|1>
    chunky <0|1>;lockAxes <0|1>;gizmo <0|1>;center <0|1> 0 0;Dummy <0|1>;Cone_Angle_Manipulator <0|1>
    <|detonate 1|iconSizekey;0 1>";

const GEOMETRY: &str = "
    node <emitter|dummy> e;birthrate 5;lifeExp 1;<mass|velocity> 1;endnode
    node dummy a;position 1 0 0;endnode;node emitter e;parent <NULL|a>;birthrate 5;lifeExp 1;endnode";

const EXPOSED_GEOMETRY: &str = "
    node <dummy|light> <a|b>;endnode
    node reference r;refModel <fx_ref|sword|axe>;reattachable <0|1>;endnode
    node light l;<lightpriority|ambientonly> <1|2>;texturenames 1;<flare|glare>;endnode";

const HEADER: &str = "
    setsupermodel m <base|NULL>
    setsupermodel m base;setanimationscale <1|2>";

const ANIMATION: &str = "
    length <1|2>;event <0|0.5> <detonate|hit>
    event 0 detonate;node emitter <e|r>;position 1 0 0;endnode
    length 1;node emitter e;detonatekey;<0|0.5>;endnode
    length 1;event 0 detonate;node emitter e;mass<key;0 1;1 4|bezierkey;0 1 2 3;1 4 5 6>;endnode
    length 1;event 0 detonate;node emitter e;massbezierkey;0 1 0 <0|1>;1 4 <0|1> 0;endnode";

const UNKEYABLE: &str = "
    node emitter e;<|xgridkey;0 2|bouncekey;0 1|renderorder 2|deadspacekey;0 1|blastRadiuskey;0 1>;endnode
    node emitter e;<|alphakey;0 0|radiuskey;0 1|nonsense 1>;endnode";

const CHUNK: &str = "
    verts;<0|2> <0|2> <0|2>;1 0 0;0 1 0;0 0 1;faces;<0|3> 1 2 <0|1> 0 0 0 0;1 0 3 1 0 0 0 0
    tverts;<0|1> <0|1> 0;0.5 0.5 0;faces;0 1 2 0 <0|1> 0 0 0
    bitmap <dot|spot>;diffuse <1|0> <1|0> <1|0>;alpha <1|0.5>;render <1|0>
    texture0 <dot|spot>
    position <0|1> 0 0;orientation 0 0 1 <0|1>;scale <1|2>";

const EXPOSED_CHUNK: &str = "
    selfillumcolor <0|1> <0|1> <0|1>
    setfillumcolor <0|1> 0 0";

fn load(model: Text) -> Trial {
    let model = model
        .file("textures/spot.tga", pixel(9))
        .model("rock", &triangle(""))
        .model("stone", &triangle("alpha 0.5"))
        .model(
            "base",
            &nodes("node dummy e;endnode").animation("default", "node dummy e;position 1 0 0;endnode"),
        );
    Trial::new(parse(model.named("m")), model.import_with(|_| {}))
}

/// The emitter `e`, which has a target.
fn aimed(fields: &str) -> Text {
    let model = emitter(&format!("parent arm;birthrate 5;lifeExp 1;velocity 1;sizeEnd 2;{fields}"));
    model.node("dummy arm", "").node("reference r", "parent e;position 0 0 1")
}

fn controller(keyword: &str) -> Controller {
    *Controller::ALL.iter().find(|known| known.name().eq_ignore_ascii_case(keyword)).unwrap()
}

/// A value with a mark on each of its numbers.
fn marks(keyword: &str) -> String {
    let is_count = ["frameStart", "frameEnd", "fps", "birthrate", "lightningSubDiv"].contains(&keyword);
    let mark = if is_count { "<2|3>" } else { "<0.25|0.75>" };
    vec![mark; controller(keyword).width()].join(" ")
}

fn zeros(keyword: &str) -> String {
    vec!["0"; controller(keyword).width()].join(" ")
}

#[test]
fn each_field_acts_is_exposed_or_warns() {
    let mut fields = Fields::default();
    for mode in MODES {
        let at_rest = |row: &str| load(aimed(&format!("{mode};{row}")).animation("impact", MOVING));
        fields.check(Expect::ActsInSomeMode, at_rest, FIXED);
        for keyword in KEYED.split(' ') {
            fields.check(Expect::ActsInSomeMode, at_rest, &format!("{keyword} {}", marks(keyword)));
            let keys = format!("{keyword}key;0 {};<1|2> {}", zeros(keyword), marks(keyword));
            fields.check(Expect::ActsInSomeMode, |row| load(aimed(mode).keyed(row)), &keys);
        }
    }
    for keyword in KEYED_ON_A_LIGHT.split(' ') {
        let rest = format!("{keyword} {}", marks(keyword));
        fields.check(Expect::IsExposed, |row| load(nodes(&format!("node light e;{row};endnode"))), &rest);
        fields.check(Expect::IsExposed, |row| load(nodes("node light e;endnode").keyed(row)), &rest);
    }
    let animated = |row: &str| load(aimed("update Explosion").animation("duration", row));
    let chunk = |row: &str| {
        let import =
            aimed("chunkName c").model("c", &triangle(row)).file("spot.tga", pixel(9)).import_with(|_| {});
        Trial::new(parse(triangle(row).named("c")), import)
    };
    let txi = |row: &str| load(aimed("").file("textures/dot.txi", row.replace(';', "\n")));
    fields.check(Expect::Acts, |row| load(aimed(row)), ALIASES);
    fields.check(Expect::Acts, |row| load(nodes(row)), GEOMETRY);
    fields.check(Expect::Acts, |row| load(aimed("").header(row)), HEADER);
    fields.check(
        Expect::Acts,
        |name| load(aimed("update Explosion").animation(name, MOVING)),
        "<impact|duration>",
    );
    fields.check(Expect::IsExposed, |row| load(nodes(row)), EXPOSED_GEOMETRY);
    fields.check(Expect::IsExposed, animated, "transtime <0|1>;animroot <e|r>");
    fields.check(Expect::IsExposed, chunk, EXPOSED_CHUNK);
    fields.check(Expect::Acts, animated, ANIMATION);
    fields.check(Expect::Acts, chunk, CHUNK);
    fields.check(Expect::Acts, txi, "filter <1|0>;mipmap <1|0>");
    fields.check(Expect::Warns, txi, "<|blending additive|cycle 1>");
    fields.check(Expect::Warns, animated, UNKEYABLE);
    fields.check(Expect::Nothing, txi, "downsamplemin <0|1>;downsamplemax <0|1>");
    fields.check(Expect::Nothing, |row| load(aimed(row)), LEFTOVERS);
    let header = "classification <effect|tile|character|door>;filedependancy <a|b>";
    fields.check(Expect::Nothing, |row| load(aimed("").header(row)), header);
    let own_mesh = "node <trimesh|danglymesh|skin|animmesh|aabb> t;diffuse <1|0> 1 1;endnode";
    fields.check(Expect::Nothing, |row| load(nodes(row)), own_mesh);
    let named = |name: &str| {
        let text = aimed("texture NULL").named(name);
        Trial::new(
            parse(&text),
            testing::import(&Aurora, "m.mdl", text, &MemorySource::default(), Limits::default(), |_| {}),
        )
    };
    fields.check(Expect::IsExposed, named, "<a|b>");
    // Only a binary model has them.
    fields.finish(&["Mesh.normals"]);
}

#[test]
fn each_controller_is_in_a_table() {
    let listed: Vec<_> = KEYED.split(' ').chain(KEYED_ON_A_LIGHT.split(' ')).map(controller).collect();
    for known in Controller::ALL.iter().filter(|known| !listed.contains(known)) {
        let table =
            if known.owner() == Owner::Mesh { [CHUNK, EXPOSED_CHUNK].concat() } else { ANIMATION.into() };
        assert!(table.contains(known.name()), "{known:?}");
    }
}

#[test]
fn two_emitters_keep_their_own_values_and_a_rate_that_ramps_from_zero() {
    let model = emitter("birthrate 0").node("emitter f", "birthrate 10;lifeExp -1;velocity 2");
    let mut stage = model.keyed("birthratekey;0 0;2 100").play();
    for (seconds, ramped, steady) in [(0.55, 7, 5), (1.05, 27, 10), (1.95, 95, 19)] {
        stage.at(seconds);
        assert!(stage.pool("e").len().abs_diff(ramped) <= 1, "{} at {seconds}", stage.pool("e").len());
        assert_eq!(stage.pool("f").len(), steady);
    }
    assert_eq!([stage.pool("e")[0].velocity.z, stage.pool("f")[0].velocity.z], [0.0, 2.0]);
}
