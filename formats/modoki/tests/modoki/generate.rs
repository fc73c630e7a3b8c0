//! Random effect files, for property tests.

use emberlane_common::json::{self, Json, Member, Value};
use proptest::{
    collection::{btree_map, vec},
    option,
    prelude::*,
    sample::select,
    test_runner::RngSeed,
};

type Values = BoxedStrategy<Json>;

/// The same cases on every run.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// The text of a file that parses. About one number in `rarity` is absurd.
pub fn effect_file(rarity: u32) -> impl Strategy<Value = String> {
    let edges =
        [1e9, -1e9, 999_999_999.0, 1.1e9, 1e-6, 9.9e-7, 1e-9, 1e-12, 1e-40, 1e6, 65_536.0, 1024.0, -0.0];
    let number = prop_oneof![
        rarity => (-8..40).prop_map(|eighths| f64::from(eighths) / 8.0),
        rarity => 0.0..3.0,
        1 => select(edges.to_vec()),
        1 => prop::num::f64::NORMAL | prop::num::f64::SUBNORMAL,
    ];
    effect(&number.prop_map(Json::number).boxed()).prop_map(|effect| json::print(&effect))
}

fn effect(number: &Values) -> Values {
    let numbers =
        |keys: &'static str| -> Vec<_> { keys.split(' ').map(|key| (key, number.clone())).collect() };
    let vector = array(number, 3..=3);
    let range = object(vec![], numbers("min max"));
    let color = object(numbers("r g b"), vec![]);
    let points = array(&object(numbers("t v"), vec![]), 0..=5);
    let curve = object(vec![], vec![("points", points), ("scale", number.clone())]);
    let curve = prop_oneof![9 => curve, 1 => Just(Json::from(Value::Null))].boxed();
    let color_stops = array(&object(vec![("t", number.clone()), ("color", color.clone())], vec![]), 0..=4);
    let alpha_stops = array(&object(numbers("t alpha"), vec![]), 0..=4);
    let bursts = array(&object(numbers("time count"), vec![]), 0..=3);
    let force =
        object([numbers("x y z strength"), vec![("type", word("directional point"))]].concat(), vec![]);
    let sub_emitter = object(
        vec![("trigger", word("birth death")), ("effect", word("me"))],
        numbers("count probability inheritVelocity"),
    );
    let shape = [
        vec![("type", word("point cone sphere circle cylinder box polyline"))],
        vec![("points", array(&array(number, 2..=2), 0..=4)), ("fromShell", flag())],
        numbers("angle radius radiusStart radiusEnd length"),
        each("axis size sizeStart sizeEnd", &vector),
    ];
    let collision = [
        vec![("shape", word("plane sphere box cylinder")), ("invert", flag())],
        numbers("planeY radius width height depth"),
        each("planeNormal planePoint center axis", &vector),
    ];
    let render = [
        vec![("blend", word("normal additive multiply screen")), ("mode", word("billboard mesh"))],
        vec![("anchor", word("center bottom")), ("spriteMode", word("once loop pingpong"))],
        vec![("meshPrimitive", word("box sphere cone tetra torus")), ("texture", string())],
        vec![("offset", array(number, 2..=2))],
        numbers("aspect tilesX tilesY spriteCycles renderOrder"),
        each("alignToVelocity spriteRandomStart softParticles meshLit", &flag()),
    ];
    let emission = vec![("rateOverTime", number.clone()), ("bursts", bursts), ("fillPool", flag())];
    let response = vec![("mode", word("none kill bounce")), ("bounce", number.clone())];
    let top = [
        numbers("version duration maxParticles startOpacity drag"),
        each("looping prewarm worldSpace", &flag()),
        each("startLifetime startSpeed startSize startRotation rotationSpeed", &range),
        each("sizeOverLife opacityOverLife rotationOverLife", &curve),
        vec![
            ("id", word("me")),
            ("name", string()),
            ("space", word("2d 3d")),
            ("simulation", word("cpu gpu")),
            ("emission", object(vec![], emission)),
            ("shape", object(vec![], shape.concat())),
            ("startColor", color),
            ("gravity", prop_oneof![number.clone(), vector].boxed()),
            ("forces", array(&force, 0..=3)),
            ("noise", object(vec![], numbers("strength frequency scrollSpeed"))),
            ("collision", object(response, collision.concat())),
            ("colorOverLife", object(vec![], vec![("colorStops", color_stops), ("alphaStops", alpha_stops)])),
            ("trail", object(vec![], vec![("enabled", flag()), ("segments", number.clone())])),
            ("subEmitters", array(&sub_emitter, 0..=3)),
            ("render", object(vec![], render.concat())),
        ],
    ];
    object(vec![], top.concat())
}

fn each(keys: &'static str, values: &Values) -> Vec<(&'static str, Values)> {
    keys.split(' ').map(|key| (key, values.clone())).collect()
}

/// An object with its members in any order, and now and then an unknown one, whose key starts with `_`.
fn object(required: Vec<(&'static str, Values)>, optional: Vec<(&'static str, Values)>) -> Values {
    let member =
        |(key, values): (&'static str, Values)| values.prop_map(move |value| Member::new(key, value));
    let required: Vec<_> = required.into_iter().map(member).collect();
    let optional: Vec<_> = optional.into_iter().map(|entry| option::weighted(0.7, member(entry))).collect();
    let unknown = option::weighted(
        0.1,
        (text(), anything()).prop_map(|(key, value)| Member::new(format!("_{key}"), value)),
    );
    (required, optional, unknown)
        .prop_map(|(required, optional, unknown)| {
            required.into_iter().chain(optional.into_iter().flatten()).chain(unknown).collect::<Vec<_>>()
        })
        .prop_shuffle()
        .prop_map(|members| Value::Object(members).into())
        .boxed()
}

fn array(items: &Values, length: std::ops::RangeInclusive<usize>) -> Values {
    vec(items.clone(), length).prop_map(|items| Value::Array(items).into()).boxed()
}

/// One of the given words, or rarely an unknown one.
fn word(words: &'static str) -> Values {
    prop_oneof![19 => select(words.split(' ').collect::<Vec<_>>()), 1 => Just("other")]
        .prop_map(|word| Value::String(word.into()).into())
        .boxed()
}

fn flag() -> Values {
    any::<bool>().prop_map(|flag| Value::Bool(flag).into()).boxed()
}

fn text() -> impl Strategy<Value = String> {
    vec(any::<char>(), 0..6).prop_map(String::from_iter)
}

fn string() -> Values {
    text().prop_map(|text| Value::String(text).into()).boxed()
}

fn anything() -> Values {
    let digits = any::<u128>().prop_map(|digits| Json::from(Value::Number(format!("{digits}.10"))));
    let scalar = prop_oneof![Just(Json::from(Value::Null)), flag(), string(), digits].boxed();
    let members = btree_map(text(), array(&scalar, 0..=5), 0..3);
    let nested = members.prop_map(|members| {
        Json::from(Value::Object(members.into_iter().map(|(key, value)| Member::new(key, value)).collect()))
    });
    prop_oneof![scalar, nested].boxed()
}
