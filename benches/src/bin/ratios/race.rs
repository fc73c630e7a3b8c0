//! Timing. The contenders take turns, so that a busy spell on the machine hits them alike.

use std::time::{Duration, Instant};

use emberlane::Checkpoint;
use emberlane_benches::{Contender, Kernel};

const ROUNDS: u32 = 60;
/// A contender that plays many unlike frames takes its turn in one of this many rounds.
const ROUNDS_IN_A_REPLAY: u32 = 5;
/// A turn is long enough for the contender to have the caches to itself.
const TURN: Duration = Duration::from_millis(15);
const FEWEST_FRAMES_IN_A_TURN: u32 = 3;
const REPLAYED_FRAMES: usize = 600;
const REPLAYS: u32 = 10;

/// The contenders, each with the best time so far of each of its frames.
#[derive(Default)]
pub struct Race(Vec<(Box<dyn Contender>, Vec<Best>)>);

#[derive(Clone, Copy)]
struct Best {
    nanoseconds: f64,
    particles: u64,
}

/// A contender's place in the [`Race`].
#[derive(Clone, Copy)]
pub struct Entry(usize);

impl Race {
    pub fn enter(&mut self, contender: impl Contender + 'static) -> Entry {
        let frames =
            vec![Best { nanoseconds: f64::INFINITY, particles: contender.particles() }; contender.frames()];
        self.0.push((Box::new(contender), frames));
        Entry(self.0.len() - 1)
    }

    /// The mean over its frames.
    pub fn particles(&self, entry: Entry) -> u64 {
        let frames = &self.0[entry.0].1;
        frames.iter().map(|best| best.particles).sum::<u64>() / frames.len() as u64
    }

    /// Nanoseconds a particle.
    pub fn time(&self, entry: Entry) -> f64 {
        let frames = &self.0[entry.0].1;
        frames.iter().map(|best| best.nanoseconds).sum::<f64>()
            / frames.iter().map(|best| best.particles as f64).sum::<f64>()
    }

    /// Nanoseconds a frame, on average.
    pub fn frame_time(&self, entry: Entry) -> f64 {
        let frames = &self.0[entry.0].1;
        frames.iter().map(|best| best.nanoseconds).sum::<f64>() / frames.len() as f64
    }

    pub fn run(&mut self) {
        for round in 0..ROUNDS {
            for (contender, frames) in &mut self.0 {
                if frames.len() > 1 && round % ROUNDS_IN_A_REPLAY > 0 {
                    continue;
                }
                let (turn, mut played) = (Instant::now(), 0);
                while played < FEWEST_FRAMES_IN_A_TURN || turn.elapsed() < TURN {
                    for best in frames.iter_mut() {
                        let (nanoseconds, particles) = (time_frame(&mut **contender), contender.particles());
                        if nanoseconds * best.particles.max(1) as f64
                            <= best.nanoseconds * particles.max(1) as f64
                        {
                            *best = Best { nanoseconds, particles };
                        }
                        played += 1;
                    }
                }
            }
        }
    }
}

fn time_frame(contender: &mut dyn Contender) -> f64 {
    contender.prepare();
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
