//! The tables. Each is one race, so every ratio in it is taken within one run.

use emberlane::SimdLevel;
use emberlane_benches::{Curves, Kernel, Memcpy, Rollback, ScalarFountain, Sweep, Turnover, Workload};

use crate::race::{Race, spikiness};

fn header(title: &str, baseline: &str) {
    println!("\n| {title} | Time | {baseline} | Ratio | Target |\n|---|---|---|---|---|");
}

#[derive(Clone, Copy)]
enum Target {
    /// Of the time over the baseline.
    AtMost(f64),
    /// Of the baseline over the time.
    Faster(f64),
    None,
}

fn row(name: &str, time: f64, baseline: f64, target: Target) {
    let (ratio, wanted, is_met) = match target {
        Target::AtMost(most) => {
            (format!("{:.2}", time / baseline), format!("≤ {most}"), time / baseline <= most)
        }
        Target::Faster(least) => {
            (format!("{:.2} as fast", baseline / time), format!("≥ {least:.2}"), baseline / time >= least)
        }
        Target::None => (format!("{:.2} as fast", baseline / time), String::new(), true),
    };
    println!(
        "| {name} | {time:.2} | {baseline:.2} | {ratio} | {wanted}{} |",
        if is_met { "" } else { ", **missed**" }
    );
}

/// Returns the scalar loop's, the kernel's and the sweep's time on each fountain.
pub fn speed(simd: SimdLevel) -> [(&'static str, [f64; 3]); 3] {
    let mut race = Race::default();
    let fountains = Workload::FOUNTAINS.map(|workload| {
        let kernel = race.enter(Kernel::new(workload, simd, false));
        let sweep = race.enter(Sweep::new(race.particles(kernel), false));
        (workload.name, [race.enter(ScalarFountain::new(workload, Curves::Exact)), kernel, sweep])
    });
    let [swarm, storm, churn] =
        Workload::VARIATIONS.map(|workload| race.enter(Kernel::new(workload, simd, false)));
    let portable = race.enter(Kernel::new(Workload::FOUNTAIN_100K, SimdLevel::Portable, false));
    let baked = race.enter(ScalarFountain::new(Workload::FOUNTAIN_100K, Curves::Baked));
    race.run();
    let times = fountains.map(|(name, entries)| (name, entries.map(|entry| race.time(entry))));
    let [scalar, fountain, _] = times[1].1;

    header("Against the memory limit", "Sweep");
    for ((name, [_, time, sweep]), most) in times.into_iter().zip([2.0, 2.0, 1.3]) {
        row(name, time, sweep, Target::AtMost(most));
    }
    header("Against a scalar loop", "Scalar");
    for (name, [scalar, time, _]) in times {
        row(name, time, scalar, Target::None);
    }
    row("fountain 100k, `portable`", race.time(portable), scalar, Target::Faster(4.0));
    row("fountain 100k, and the loop with baked curves", fountain, race.time(baked), Target::None);
    header("Other kinds of work", "Baseline");
    for (name, entry, most) in [("swarm", swarm, 1.5), ("storm", storm, 2.0), ("churn", churn, 2.0)] {
        row(&format!("{name} ÷ fountain 100k"), race.time(entry), fountain, Target::AtMost(most));
    }

    times
}

pub fn threads(simd: SimdLevel) {
    let mut race = Race::default();
    let pairs = [Workload::FOUNTAIN_1M, Workload::SWARM].map(|workload| {
        let kernels = [false, true].map(|parallel| race.enter(Kernel::new(workload, simd, parallel)));
        let particles = race.particles(kernels[0]);
        (workload.name, kernels, [false, true].map(|parallel| race.enter(Sweep::new(particles, parallel))))
    });
    race.run();
    header("Two threads", "One thread");
    for (name, [one, two], [sweep, shared_sweep]) in pairs {
        let gain = race.time(sweep) / race.time(shared_sweep);
        row(
            &format!("{name} (the sweep gains {gain:.2})"),
            race.time(two),
            race.time(one),
            Target::Faster((0.9 * gain).min(1.7)),
        );
    }
}

pub fn scale(simd: SimdLevel) {
    let mut race = Race::default();
    let pairs = [(Workload::FOUNTAIN_1M, "10 × 1M ÷ 1M"), (Workload::SWARM, "20,000 × 50 ÷ 2000 × 50")].map(
        |(workload, name)| {
            let kernels = [workload, workload.times(10 * workload.instances)]
                .map(|workload| Kernel::new(workload, simd, false));
            let bytes = kernels.each_ref().map(Kernel::bytes_per_particle);
            let kernels = kernels.map(|kernel| race.enter(kernel));
            (
                name,
                bytes,
                kernels,
                kernels.map(|kernel| race.enter(Sweep::new(race.particles(kernel), false))),
            )
        },
    );
    let asleep = race.enter(Kernel::new(Workload::SWARM.times(20_000), simd, false).asleep());
    race.run();
    println!(
        "\n| Ten times as much | Time | Before | Ratio | The sweep's ratio | Bytes a particle | Before |\n|---|---|---|---|---|---|---|"
    );
    for (name, [bytes_before, bytes], [before, time], [small, large]) in pairs {
        let (time, before, sweep) = (race.time(time), race.time(before), race.time(large) / race.time(small));
        println!(
            "| {name} | {time:.2} | {before:.2} | {:.2} | {sweep:.2} | {bytes:.1} | {bytes_before:.1} |",
            time / before
        );
    }
    header("Sleep", "Awake");
    row("20,000 × 50", race.time(asleep), race.time(pairs[1].2[1]), Target::AtMost(0.05));
}

pub fn steadiness(simd: SimdLevel) {
    println!("\n| Steadiness | 99th percentile ÷ median | Target |\n|---|---|---|");
    for workload in [Workload::FOUNTAIN_10K, Workload::FOUNTAIN_100K] {
        let ratio = spikiness(Kernel::new(workload, simd, false));
        println!(
            "| {} | {ratio:.2} | ≤ 1.5{} |",
            workload.name,
            if ratio <= 1.5 { "" } else { ", **missed**" }
        );
    }
}

pub fn host_calls(simd: SimdLevel) {
    let mut race = Race::default();
    let copies = [Workload::FOUNTAIN_100K, Workload::FOUNTAIN_1M, Workload::SWARM].map(|workload| {
        let ways = [false, true]
            .map(|restores| race.enter(Rollback::new(Kernel::new(workload, simd, false), restores)));
        (workload.name, ways, race.enter(Memcpy::new(race.particles(ways[0]))))
    });
    let (turnover, swarm) =
        (race.enter(Turnover::new(simd)), race.enter(Kernel::new(Workload::SWARM, simd, false)));
    race.run();
    header("Rollback", "`memcpy`");
    for (name, [checkpoint, restore], memcpy) in copies {
        row(&format!("{name}, checkpoint"), race.time(checkpoint), race.time(memcpy), Target::AtMost(2.0));
        row(&format!("{name}, restore"), race.time(restore), race.time(memcpy), Target::AtMost(2.0));
    }
    header("Nanoseconds an instance of the swarm", "One step");
    let step = race.time(swarm) * race.particles(swarm) as f64 / f64::from(Workload::SWARM.instances);
    row("spawn and remove, reserved", race.time(turnover), step, Target::AtMost(10.0));
}
