//! Whatever Unity's editor lets an author type has to load and play.

use emberlane_common::{Severity, testing::is_finite};
use fastrand::Rng;

use crate::support::*;

#[test]
fn lives_may_be_zero_or_endless_and_caps_huge() {
    let count =
        |keys: &str| system().fields("looping: 1; prewarm: 1").rate(10.0).main(keys).after(1.05).len();
    assert_eq!(count("startLifetime: 0"), 0);
    assert_eq!(count(&format!("startLifetime: {}", between(0.0, 0.01))), 0);
    assert_eq!(count("startLifetime: Infinity; maxNumParticles: 30"), 30);
    assert_eq!(count("startLifetime: 2; maxNumParticles: 2147483647"), 20);
    assert_eq!(count("maxNumParticles: 0"), 0);
    let flood = system().fields("looping: 1").rate(1e7).main("maxNumParticles: 2147483647");
    assert_eq!(flood.warned("cap is lowered").effect.pools[0].capacity_limit, Some(1 << 20));
}

/// Each module's keys. A letter after a key is its kind: a curve, a gradient, a number, a vector, or a digit for so
/// many choices.
const KEYS: [(&str, &str); 17] = [
    (
        "Shape",
        "type 21 radius s arc s angle n length n radiusThickness n donutRadius n boxThickness v m_Position v \
         m_Rotation v m_Scale v randomDirectionAmount n sphericalDirectionAmount n randomPositionAmount n \
         alignToDirection 2",
    ),
    ("Size", "curve c y c z c separateAxes 2"),
    ("SizeBySpeed", "curve c y c z c separateAxes 2 range v"),
    ("Rotation", "curve c x c y c separateAxes 2"),
    ("RotationBySpeed", "curve c x c y c separateAxes 2 range v"),
    ("Color", "gradient g"),
    ("ColorBySpeed", "gradient g range v"),
    (
        "UV",
        "tilesX 5 tilesY 5 timeMode 3 fps n frameOverTime c startFrame c speedRange v animationType 2 \
         rowMode 3 rowIndex 9 cycles n",
    ),
    (
        "Velocity",
        "x c y c z c orbitalX c orbitalY c orbitalZ c orbitalOffsetX c radial c speedModifier c inWorldSpace 2",
    ),
    ("InheritVelocity", "m_Mode 2 m_Curve c"),
    ("LifetimeByEmitterSpeed", "m_Curve c m_Range v"),
    ("Force", "x c y c z c inWorldSpace 2 randomizePerFrame 2"),
    (
        "ClampVelocity",
        "x c y c z c magnitude c separateAxis 2 inWorldSpace 2 dampen n drag c multiplyDragByParticleSize 2 \
         multiplyDragByParticleVelocity 2",
    ),
    (
        "Noise",
        "strength c strengthY c separateAxes 2 frequency n damping 2 octaves 5 octaveMultiplier n \
         octaveScale n quality 3 scrollSpeed c remapEnabled 2 remap c positionAmount c rotationAmount c \
         sizeAmount c",
    ),
    (
        "Collision",
        "type 2 m_Dampen c m_Bounce c m_EnergyLossOnCollision c minKillSpeed n maxKillSpeed n radiusScale n",
    ),
    (
        "Trail",
        "mode 2 ratio n lifetime c minVertexDistance n textureMode 4 ribbonCount 3 dieWithParticles 2 \
         sizeAffectsLifetime 2 colorOverLifetime g widthOverTrail c colorOverTrail g",
    ),
    ("Emission", "rateOverTime c rateOverDistance c m_Bursts b"),
];
const MAIN: &str = "startLifetime c startSpeed c startColor g startSize c startSizeY c size3D 2 \
    startRotation c startRotationX c startRotationY c rotation3D 2 randomizeRotationDirection n \
    gravityModifier c";
const FIELDS: &str = "lengthInSec n simulationSpeed n looping 2 startDelay c moveWithTransform 3 scalingMode \
    3 ringBufferMode 3 ringBufferLoopRange v";
const RENDERER: &str =
    "m_RenderMode 6 m_RenderAlignment 5 m_SortMode 7 m_LengthScale n m_VelocityScale n m_Pivot v m_Flip v";

fn number(random: &mut Rng) -> f32 {
    random.choice([0.0, 0.0, 1.0, 1.0, -1.0, 0.5, 0.25, 3.0, 1e-7, 1e5, -1e5, 1e9]).unwrap()
}

fn value(kind: &str, random: &mut Rng) -> String {
    let [a, b, c] = [(); 3].map(|()| number(random));
    match (kind, random.u8(..4)) {
        ("n", _) => a.to_string(),
        ("v", _) => xyz(a, b, c),
        ("c", 0) => constant(a),
        ("c", 1) => between(a, b),
        ("c", 2) => line(a, b),
        ("c", _) => format!(
            "{{minMaxState: 2, scalar: {c}, minCurve: {}, maxCurve: {}}}",
            straight(a, b),
            straight(b, 0.0)
        ),
        ("g", mode) => {
            let (state, stops) = (random.u8(..5), stops([a, b, c, 1.0], RED, mode));
            format!(
                "{{minMaxState: {state}, minColor: {}, minGradient: {stops}, maxGradient: {stops}}}",
                rgba([a, b, c, a])
            )
        }
        ("s", mode) => format!("{{value: {a}, mode: {mode}, spread: {b}, speed: {c}}}"),
        ("b", cycles) => format!(
            "[{{time: {a}, countCurve: {}, cycleCount: {cycles}, repeatInterval: {b}}}]",
            value("c", random)
        ),
        (choices, _) => random.u8(..choices.parse::<u8>().unwrap()).to_string(),
    }
}

fn some_of(keys: &str, random: &mut Rng) -> String {
    let words = Vec::from_iter(keys.split(' '));
    String::from_iter(words.chunks(2).map(|pair| {
        if random.bool() { format!("{}: {};", pair[0], value(pair[1], random)) } else { String::new() }
    }))
}

fn any_system(random: &mut Rng) -> System {
    let mut system =
        system().main("maxNumParticles: 20").main(&some_of(MAIN, random)).fields(&some_of(FIELDS, random));
    system = system
        .renderer("m_Mesh: {fileID: 10202, guid: 0000000000000000e000000000000000}")
        .renderer(&some_of(RENDERER, random));
    system = system.transform(&some_of("m_LocalScale v m_LocalPosition v", random));
    for (module, keys) in KEYS {
        if random.u8(..3) == 0 {
            system = system.module(module, &some_of(keys, random));
        }
    }
    if random.bool() { system.upright() } else { system }
}

#[test]
fn any_mix_of_modules_and_values_loads_and_stays_finite() {
    let cases = std::env::var("EMBERLANE_CASES").map_or(80, |it| it.parse().unwrap());
    let mut refused = Vec::new();
    for seed in 0..cases {
        let random = &mut Rng::with_seed(seed);
        let entry = format!(
            "subEmitters: [{{emitter: {}, type: {}, properties: {}}}]",
            reference(1),
            random.u8(..5),
            random.u8(..32)
        );
        let mut systems = [any_system(random), any_system(random).named("b").under(0)];
        if random.bool() {
            systems[0] = systems[0].clone().module("Sub", &entry);
        }
        let outcome = load(&systems, "");
        match outcome.value {
            Some(imported) => assert!(is_finite(&player(&imported.effect).at(0.1).world), "{seed}"),
            None => refused.extend(
                outcome
                    .diagnostics
                    .iter()
                    .filter(|it| it.severity == Severity::Error)
                    .map(|it| format!("{seed}: {}", it.message)),
            ),
        }
    }
    assert!(refused.is_empty(), "{}", refused.join("\n"));
}
