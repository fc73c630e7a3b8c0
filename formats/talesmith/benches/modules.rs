//! What the heaviest modules add to a step, on one thread, as particles a second.

use std::time::Duration;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use emberlane::World;
use emberlane_common::{
    Limits, MemorySource,
    testing::{self, STEP},
};
use emberlane_talesmith::Talesmith;

/// About 100,000 particles that fall, fade and shrink.
const FOUNTAIN: &str = r#"
    "duration": 3, "prewarm": true, "maxParticles": 110000, "emission": { "rateOverTime": 50000 },
    "shape": { "kind": "cone", "direction": "shape" },
    "initial": { "lifetime": [1.5, 2.5], "speed": [300, 500] },
    "forces": { "enabled": true },
    "colorOverLifetime": {
        "enabled": true,
        "color": [{ "position": 0, "color": "FC8" }, { "position": 1, "color": "00FF2000" }]
    },
    "sizeOverLifetime": { "enabled": true, "size": [{ "time": 0, "value": 1 }, { "time": 1, "value": 0.2 }] }"#;
const NOISE: &str = r#""noise": {
    "enabled": true, "strengthOverLifetime": [{ "time": 0, "value": 0 }, { "time": 1, "value": 1 }]
}"#;
const DRIFT: &str = r#""velocityOverLifetime": {
    "enabled": true, "linear": [20, 0], "orbital": 0.5, "radial": 10,
    "speedMultiplier": [{ "time": 0, "value": 1 }, { "time": 1, "value": 0.5 }]
}"#;
const COLLISION: &str = r#""collision": { "enabled": true, "groundAngle": 0.1 }"#;

fn fountain_with(modules: &[&str]) -> World {
    let text = format!(r#"{{ "settings": {{ {} }} }}"#, [&[FOUNTAIN], modules].concat().join(","));
    let no_files = MemorySource::default();
    let outcome = testing::import(&Talesmith, "a.tparticles", text, &no_files, Limits::default(), |_| {});
    testing::played(&outcome.clean().effect, STEP)
}

fn modules(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("talesmith");
    group.warm_up_time(Duration::from_millis(500)).measurement_time(Duration::from_secs(2));
    for (name, modules) in [
        ("plain", &[][..]),
        ("noise", &[NOISE]),
        ("drift", &[DRIFT]),
        ("collision", &[COLLISION]),
        ("all", &[NOISE, DRIFT, COLLISION]),
    ] {
        let mut world = fountain_with(modules);
        group.throughput(Throughput::Elements(world.live()));
        group.bench_function(name, |bencher| bencher.iter(|| world.step(STEP)));
    }
    group.finish();
}

criterion_group!(benches, modules);
criterion_main!(benches);
