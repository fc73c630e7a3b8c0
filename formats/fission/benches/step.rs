//! One step of about 100,000 particles with each of the format's heaviest modules, against none.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use emberlane::World;
use emberlane_common::{
    Limits, MemorySource,
    testing::{self, STEP},
};
use emberlane_fission::Fission;

/// Long enough for births and deaths to balance.
const SETTLING_SECONDS: f32 = 5.0;

const MOTION: &str =
    "particleLifeMs = 2000; velocityXY = 0, -200 rndRangeXY = 80, 40; velocityDeltaXY = 0, 150;";
const FOUNTAIN: &str = "maxParticles = 101000; emitSpeed = 50000;";
const CARRIERS: &str = "maxParticles = 1010; emitSpeed = 500; particleFileName = child.txt;";
const CARRIED: &str = "maxParticles = 110; emitSpeed = 50;";
const GRAPHS: &str = "
    scaleXParam = 0, 1, 200, 0.5, 300, 1, 300;
    scaleYParam = 1, 2, 400, 1, 400;
    angleParam = 0, 20, 500, -20, 1000, 0, 500;
    colourGraph = ffffff00, ffe080ff, 150, ff4000c0, 850, 20202000, 1000;";
const OSCILLATION: &str = "
    oscillationX = 0, -10, 250, 0, 250, 10, 250, 0, 250, rndRangeOT = 0.8, 0.2;
    oscillationY = 0, 5, 300, -5, 600, 0, 300, rndRangeOT = 0.5, 0.5;";

fn settled_world(outer: &str, child: &str) -> World {
    let files = MemorySource::default().with("child.txt", format!("{MOTION} {CARRIED} {child}"));
    let text = format!("{MOTION} {outer}");
    let outcome = testing::import(&Fission, "bench.txt", text, &files, Limits::default(), |_| {});
    testing::played(&outcome.value.unwrap().effect, SETTLING_SECONDS)
}

fn step(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("fission");
    for (name, outer, child) in [
        ("plain", FOUNTAIN, ""),
        ("graphs", &format!("{FOUNTAIN} {GRAPHS}"), ""),
        ("oscillation", &format!("{FOUNTAIN} {OSCILLATION}"), ""),
        ("nested", CARRIERS, ""),
        ("nested-linked", CARRIERS, "linkToEmitter = true;"),
    ] {
        let mut world = settled_world(outer, child);
        group.throughput(Throughput::Elements(world.live()));
        group.bench_function(name, |bencher| bencher.iter(|| world.step(STEP)));
    }
    group.finish();
}

criterion_group!(benches, step);
criterion_main!(benches);
