//! The cost of changes of stage and of the ground, beside particles that only fall.

use std::time::Duration;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use emberlane::World;
use emberlane_common::{
    Limits, MemorySource,
    testing::{self, STEP},
};
use emberlane_rocket_club::RocketClub;

/// Long enough for births and deaths to balance.
const SETTLING_SECONDS: f32 = 6.0;

/// It keeps about 100,000 particles alive.
const EMITTER: &str = "[emitter0]\nspawnRate=50000\nmaxParticles=100000\nradiusScale=0.02\n\
    minPosX=-20\nmaxPosX=20\nminPosY=1\nmaxPosY=6\nminPosZ=-20\nmaxPosZ=20\n\
    minVelX=-1\nmaxVelX=1\nminVelY=-4\nmaxVelY=-2\n";

const WORKLOADS: [(&str, &str); 4] = [
    ("one stage", "[stage1]\nlifeTime=2\ngravity=1\nendOpacity=0"),
    (
        "four timed stages",
        "[stage1]\nlifeTime=0.5\ngravity=1\nstageOnTimeOut=2\n[stage2]\nlifeTime=0.5\ngravity=1\nstageOnTimeOut=3\n\
         [stage3]\nlifeTime=0.5\ngravity=1\nstageOnTimeOut=4\n[stage4]\nlifeTime=0.5\ngravity=1\nendOpacity=0",
    ),
    (
        "two bounces",
        "[stage1]\nlifeTime=5\ngravity=1\nstageOnCollision=2\n\
         [stage2]\nlifeTime=5\ngravity=1\ndeltaVelY=-0.5\nstageOnCollision=3\n\
         [stage3]\nlifeTime=5\ngravity=1\ndeltaVelY=-0.6\nstageOnCollision=0\nendOpacity=0",
    ),
    (
        "settling, wrapped",
        "[texture]\nwrapDist=30\n[stage1]\nlifeTime=5\nstageOnCollision=2\n[stage2]\ndeltaVelY=0\nendOpacity=0",
    ),
];

fn filled_world(stages: &str) -> World {
    let (text, no_files) = (format!("{EMITTER}{stages}"), MemorySource::default());
    let outcome = testing::import(&RocketClub, "bench.ini", text, &no_files, Limits::default(), |_| {});
    testing::played(&outcome.clean().effect, SETTLING_SECONDS)
}

fn stages(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("rocket club");
    group.sample_size(30).warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(1));
    for (name, stages) in WORKLOADS {
        let mut world = filled_world(stages);
        group.throughput(Throughput::Elements(world.live()));
        group.bench_function(name, |bencher| bencher.iter(|| world.step(STEP)));
    }
    group.finish();
}

criterion_group!(benches, stages);
criterion_main!(benches);
