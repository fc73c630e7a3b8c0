//! Loading and stepping models with many emitters, and stepping each of the costly kinds of emitter.

use std::{hint::black_box, time::Duration};

use criterion::{
    BenchmarkGroup, BenchmarkId, Criterion, Throughput, criterion_group, criterion_main,
    measurement::WallTime,
};
use emberlane::{Effect, Program, World};
use emberlane_aurora::Aurora;
use emberlane_common::{
    Limits, MemorySource,
    testing::{self, STEP},
};

/// Fields are set apart by `;`.
const COMMON: &str = "texture dot;blend Lighten;lifeExp 2;xsize 200;ysize 200;spread 1.5;velocity 3;randvel 1;\
    colorEnd 1 0.2 0;alphaEnd 0;sizeStart 0.1;sizeEnd 0.3;position 0 0 1";
const KINDS: [(&str, &str); 8] = [
    ("fountain", "mass 0.2"),
    (
        "middle stops, flipbook, spin",
        "colorMid 0 1 0;alphaMid 1;sizeMid 1;xgrid 4;ygrid 4;frameEnd 15;fps 9;random 1;particleRot 2",
    ),
    ("inherit, wind", "inherit 1;affectedByWind 1;mass 0.2"),
    ("bounce", "bounce 1;bounce_co 0.3;mass 2"),
    ("motion blur", "render Motion_Blur;blurlength 0.1;mass 0.2"),
    ("gravity target", "p2p 1;grav 4;drag 1;threshold 0.3"),
    ("bezier target", "p2p 1;p2p_sel 1;p2p_bezier2 2;p2p_bezier3 2"),
    ("lightning", "update Lightning;birthrate 257;lightningRadius 0.3"),
];

/// Emitters of these kinds, each with a reference, and with keys on its place and its alpha.
fn model<'a>(kinds: impl Iterator<Item = &'a str>, birthrate: usize) -> Vec<u8> {
    let (mut nodes, mut keys) = (String::new(), String::new());
    for (index, fields) in kinds.enumerate() {
        nodes += &format!("node emitter e{index};parent fx;{COMMON};birthrate {birthrate};{fields};endnode;");
        nodes += &format!("node reference r{index};parent e{index};position 3 0 -1;endnode;");
        keys += &format!(
            "node emitter e{index};positionkey;0 0 0 1;1 1 0 1;2 0 0 1;alphaStartkey;0 1;1 0.5;2 1;endnode;"
        );
    }
    let geometry = format!("beginmodelgeom fx;node dummy fx;endnode;{nodes}endmodelgeom fx");
    format!("newmodel fx;{geometry};newanim default fx;length 2;{keys}doneanim default fx;donemodel fx")
        .replace(';', "\n")
        .into_bytes()
}

fn import(bytes: &[u8]) -> Effect {
    let no_files = MemorySource::default();
    testing::import(&Aurora, "fx.mdl", bytes, &no_files, Limits::default(), |_| {}).value.unwrap().effect
}

/// A world in which the model has filled out.
fn warmed(bytes: &[u8]) -> World {
    testing::played(&import(bytes), 3.0)
}

fn group<'a>(criterion: &'a mut Criterion, name: &str) -> BenchmarkGroup<'a, WallTime> {
    let mut group = criterion.benchmark_group(name);
    group.sample_size(20).warm_up_time(Duration::from_millis(200)).measurement_time(Duration::from_secs(1));
    group
}

/// The rates are in emitters, so they should agree at both sizes.
fn sizes(criterion: &mut Criterion) {
    let mut group = group(criterion, "aurora emitters");
    for emitters in [50, 500] {
        let bytes = model(KINDS.iter().map(|kind| kind.1).cycle().take(emitters), 20);
        let (effect, mut world) = (import(&bytes), warmed(&bytes));
        group.throughput(Throughput::Elements(emitters as u64));
        let id = |name| BenchmarkId::new(name, emitters);
        group.bench_function(id("import"), |bencher| bencher.iter(|| import(black_box(&bytes))));
        group.bench_function(id("compile"), |bencher| bencher.iter(|| Program::compile(black_box(&effect))));
        group.bench_function(id("step"), |bencher| bencher.iter(|| world.step(STEP)));
    }
    group.finish();
}

/// The rates are in particles, of which there are about 20,000.
fn kinds(criterion: &mut Criterion) {
    let mut group = group(criterion, "aurora step");
    for (name, fields) in KINDS {
        let emitters = if name == "lightning" { 80 } else { 1 };
        let mut world = warmed(&model(std::iter::repeat_n(fields, emitters), 10_000));
        group.throughput(Throughput::Elements(world.live() as u64));
        group.bench_function(name, |bencher| bencher.iter(|| world.step(STEP)));
    }
    group.finish();
}

criterion_group!(benches, sizes, kinds);
criterion_main!(benches);
