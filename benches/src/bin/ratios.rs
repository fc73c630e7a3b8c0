//! Prints each workload's time a particle, and its ratios to the baselines and the targets.
//!
//! Usage: `ratios [portable|avx2|avx512]`. The contenders take turns, so that a busy spell on the
//! machine hits them alike, and each is judged by its fastest frame.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use emberlane::SimdLevel;
use emberlane_benches::{Contender, Curves, Kernel, ScalarFountain, Sweep, Workload};

const ROUNDS: u32 = 80;
/// A turn is long enough for the contender to have the caches to itself.
const TURN: Duration = Duration::from_millis(15);
const FEWEST_FRAMES_IN_A_TURN: u32 = 3;

/// The contenders, each with its fastest frame so far in nanoseconds a particle.
#[derive(Default)]
struct Race(Vec<(Box<dyn Contender>, f64)>);

/// A contender's place in the [`Race`].
#[derive(Clone, Copy)]
struct Entry(usize);

impl Race {
    fn enter(&mut self, contender: impl Contender + 'static) -> Entry {
        self.0.push((Box::new(contender), f64::INFINITY));
        Entry(self.0.len() - 1)
    }

    fn run(&mut self) {
        for _ in 0..ROUNDS {
            for (contender, best) in &mut self.0 {
                let (turn, mut frames) = (Instant::now(), 0);
                while frames < FEWEST_FRAMES_IN_A_TURN || turn.elapsed() < TURN {
                    let start = Instant::now();
                    contender.frame();
                    let nanoseconds = start.elapsed().as_nanos() as f64;
                    *best = best.min(nanoseconds / contender.particles() as f64);
                    frames += 1;
                }
            }
        }
    }

    fn time(&self, entry: Entry) -> f64 {
        self.0[entry.0].1
    }
}

fn at_most(value: f64, target: f64) -> String {
    format!("{value:.2}{}", if value <= target { "" } else { " MISSED" })
}

fn at_least(value: f64, target: f64) -> String {
    format!("{value:.2}{}", if value >= target { "" } else { " MISSED" })
}

fn report(simd: SimdLevel) {
    let mut race = Race::default();
    let fountains = Workload::FOUNTAINS.map(|workload| {
        let kernel = Kernel::new(workload, simd, false);
        let (particles, bytes) = (kernel.particles(), kernel.bytes_per_particle());
        let scalars =
            [Curves::Exact, Curves::Baked].map(|curves| race.enter(ScalarFountain::new(workload, curves)));
        (workload, bytes, race.enter(kernel), race.enter(Sweep::new(particles, false)), scalars)
    });
    let variations =
        Workload::VARIATIONS.map(|workload| (workload, race.enter(Kernel::new(workload, simd, false))));
    let parallel = Kernel::new(Workload::FOUNTAIN_1M, simd, true);
    let (parallel_sweep, parallel) =
        (race.enter(Sweep::new(parallel.particles(), true)), race.enter(parallel));
    race.run();

    println!("SIMD level {simd}. Times are nanoseconds a live particle, on one thread unless stated.\n");
    println!(
        "| Workload | Time | Sweep | Scalar | Time ÷ sweep (≤ 3) | Scalar ÷ time (≥ 5) | Baked scalar ÷ time | Bytes a particle (≤ 80) |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    for (workload, bytes, kernel, sweep, [exact, baked]) in fountains {
        let [time, sweep, exact, baked] = [kernel, sweep, exact, baked].map(|entry| race.time(entry));
        let ratios = [
            at_most(time / sweep, 3.0),
            at_least(exact / time, 5.0),
            format!("{:.2}", baked / time),
            at_most(bytes, 80.0),
        ];
        println!("| {} | {time:.2} | {sweep:.2} | {exact:.2} | {} |", workload.name, ratios.join(" | "));
    }

    let [_, (_, _, medium, ..), (_, _, large, large_sweep, _)] = fountains;
    println!("\n| Workload | Time | Time ÷ fountain 100k (≤ 2.5) |\n|---|---|---|");
    for (workload, kernel) in variations {
        let time = race.time(kernel);
        println!("| {} | {time:.2} | {} |", workload.name, at_most(time / race.time(medium), 2.5));
    }

    let (time, sweep_gain) = (race.time(parallel), race.time(large_sweep) / race.time(parallel_sweep));
    println!("\n| Two threads | Time | Speed-up (≥ 1.5) | The sweep's speed-up |\n|---|---|---|---|");
    println!("| fountain 1M | {time:.2} | {} | {sweep_gain:.2} |", at_least(race.time(large) / time, 1.5));
}

fn main() -> ExitCode {
    let simd = match std::env::args().nth(1) {
        None => Some(SimdLevel::best()),
        Some(name) => SimdLevel::available().find(|level| level.to_string() == name),
    };
    let Some(simd) = simd else {
        let names: Vec<_> = SimdLevel::available().map(|level| level.to_string()).collect();
        eprintln!("usage: ratios [{}]", names.join("|"));
        return ExitCode::from(2);
    };
    if cfg!(debug_assertions) {
        eprintln!("warning: this is a debug build, so the figures mean nothing; add --release");
    }
    let two_threads = rayon::ThreadPoolBuilder::new().num_threads(2).build().expect("two threads can start");
    two_threads.install(|| report(simd));
    ExitCode::SUCCESS
}
