//! One frame of each workload and baseline, with throughput in particles.
#![allow(missing_docs, reason = "criterion's macros define public functions")]

use std::time::Duration;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use emberlane::SimdLevel;
use emberlane_benches::{Contender, Curves, Kernel, ScalarFountain, Sweep, Workload};

fn frames(criterion: &mut Criterion) {
    for workload in Workload::FOUNTAINS.into_iter().chain(Workload::VARIATIONS) {
        let mut group = criterion.benchmark_group(workload.name);
        let particles = Kernel::new(workload, SimdLevel::best(), false).particles();
        group.throughput(Throughput::Elements(particles));
        // Made on first use, so that a filtered run does not warm up what it skips.
        let mut time = |name: &str, make: &dyn Fn() -> Box<dyn Contender>| {
            let mut contender = None;
            group.bench_function(name, |bencher| {
                let contender = contender.get_or_insert_with(make);
                bencher.iter(|| contender.frame());
            });
        };
        for level in SimdLevel::available() {
            time(&level.to_string(), &|| Box::new(Kernel::new(workload, level, false)));
        }
        time("all threads", &|| Box::new(Kernel::new(workload, SimdLevel::best(), true)));
        if Workload::FOUNTAINS.contains(&workload) {
            time("sweep", &|| Box::new(Sweep::new(particles, false)));
            time("scalar", &|| Box::new(ScalarFountain::new(workload, Curves::Exact)));
        }
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(30).warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(2));
    targets = frames
}
criterion_main!(benches);
