//! Timing. The contenders take turns, so that a busy spell on the machine hits them alike.

use std::ops::Index;
use std::time::{Duration, Instant};

use emberlane::Checkpoint;
use emberlane_benches::{Contender, Kernel};

const ROUNDS: u32 = 60;
/// A turn is long enough for the contender to have the caches to itself.
const TURN: Duration = Duration::from_millis(15);
const FEWEST_FRAMES_IN_A_TURN: u32 = 3;
const REPLAYED_FRAMES: usize = 600;
const REPLAYS: u32 = 10;

/// The contenders, each with its fastest frame so far in nanoseconds a particle.
#[derive(Default)]
pub struct Race(Vec<(Box<dyn Contender>, f64)>);

/// A contender's place in the [`Race`].
#[derive(Clone, Copy)]
pub struct Entry(usize);

impl Race {
    pub fn enter(&mut self, contender: impl Contender + 'static) -> Entry {
        self.0.push((Box::new(contender), f64::INFINITY));
        Entry(self.0.len() - 1)
    }

    pub fn particles(&self, entry: Entry) -> u64 {
        self.0[entry.0].0.particles()
    }

    pub fn run(&mut self) {
        for _ in 0..ROUNDS {
            for (contender, best) in &mut self.0 {
                let (turn, mut frames) = (Instant::now(), 0);
                while frames < FEWEST_FRAMES_IN_A_TURN || turn.elapsed() < TURN {
                    *best = best.min(time_frame(&mut **contender) / contender.particles() as f64);
                    frames += 1;
                }
            }
        }
    }
}

impl Index<Entry> for Race {
    type Output = f64;

    fn index(&self, entry: Entry) -> &f64 {
        &self.0[entry.0].1
    }
}

fn time_frame(contender: &mut dyn Contender) -> f64 {
    let start = Instant::now();
    contender.frame();
    start.elapsed().as_nanos() as f64
}

/// The 99th-percentile frame over the median. Each frame counts with its best time over identical
/// replays, which leaves the spikes that are the kernel's own.
pub fn spikiness(mut kernel: Kernel) -> f64 {
    let (mut start, mut best) = (Checkpoint::new(), [f64::INFINITY; REPLAYED_FRAMES]);
    kernel.world.checkpoint(&mut start);
    for _ in 0..REPLAYS {
        kernel.world.restore(&start).expect("the memory is there");
        best.iter_mut().for_each(|best| *best = best.min(time_frame(&mut kernel)));
    }
    best.sort_by(f64::total_cmp);
    best[REPLAYED_FRAMES * 99 / 100] / best[REPLAYED_FRAMES / 2]
}
