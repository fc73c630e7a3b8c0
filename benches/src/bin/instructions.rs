//! Runs a few frames of one workload for Valgrind to count, and prints the particles that they stepped.
//!
//! Unlike a time, a count is the same in every run and on every machine. Collect it in `counted_frames` only.

use std::process::ExitCode;

use emberlane::SimdLevel;
use emberlane_benches::{Contender, Kernel, Workload};

const FRAMES: u32 = 30;
/// Small, as Valgrind is slow, and with no cache to miss a count does not depend on the size.
const WORKLOADS: [Workload; 4] =
    [Workload::FOUNTAIN_10K, Workload::SWARM.times(200), Workload::STORM, Workload::CHURN];

#[inline(never)]
fn counted_frames(kernel: &mut Kernel) {
    kernel.frame();
}

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let workload =
        WORKLOADS.into_iter().find(|workload| arguments.first().is_some_and(|name| name == workload.name));
    let simd = SimdLevel::available().find(|level| arguments.get(1) == Some(&level.to_string()));
    let Some((workload, simd)) = workload.zip(simd) else {
        let levels: Vec<_> = SimdLevel::available().map(|level| level.to_string()).collect();
        eprintln!(
            "usage: instructions '{}' {}",
            WORKLOADS.map(|workload| workload.name).join("'|'"),
            levels.join("|")
        );
        return ExitCode::from(2);
    };
    let mut kernel = Kernel::new(workload, simd, false);
    let stepped = (0..FRAMES).map(|_| {
        counted_frames(&mut kernel);
        kernel.particles()
    });
    println!("{}", stepped.sum::<u64>());
    ExitCode::SUCCESS
}
