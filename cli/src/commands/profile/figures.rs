//! The figures of one effect, or of several as if they played together.

use serde::{Deserialize, Serialize};

use super::replay::{Frame, Run};
use crate::{simulation::Costs, statistics::Sorted};

/// The quantile of the time a particle that is reported. Other programs only ever slow a frame down,
/// so a low quantile repeats better than the mean, and unlike the minimum it is not one lucky frame.
const QUIET_QUANTILE: f64 = 0.1;
/// Frames averaged for one sample of the time a particle. The quietest single frames have no births.
const FRAMES_IN_A_RUN: usize = 12;

/// The measurements in a report. `docs/profiling.md` defines each field.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Figures {
    pub frame_ns: FrameTimes,
    pub worst_frame: usize,
    pub noise: f64,
    pub ns_per_particle: f64,
    #[serde(default)]
    pub draw_ns_per_particle: f64,
    #[serde(default)]
    pub batches: u64,
    pub live_mean: f64,
    pub live_peak: u64,
    pub capacity: u64,
    pub born: u64,
    pub died: u64,
    pub dropped: u64,
    pub bytes: u64,
    pub bytes_reserved: u64,
    pub bytes_used_mean: f64,
    pub bytes_used_peak: u64,
    pub phase_ns: Costs,
    pub module_ns: Costs,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct FrameTimes {
    pub best: f64,
    pub median: f64,
    pub mean: f64,
    pub p99: f64,
    pub worst: f64,
}

/// Frame by frame, the sum over `runs` of something about a run's frame.
pub fn series(runs: &[Run<'_>], of: impl Fn(f64, &Frame) -> f64) -> Vec<f64> {
    let sum = |frame: usize| runs.iter().map(|run| of(run.times[frame], &run.stats.frames[frame])).sum();
    (0..runs.first().map_or(0, |run| run.times.len())).map(sum).collect()
}

impl Figures {
    pub fn of(runs: &[Run<'_>]) -> Self {
        let times = series(runs, |time, _| time);
        let live = series(runs, |_, frame| frame.live as f64);
        let used = series(runs, |_, frame| frame.bytes_used as f64);
        let sum = |of: fn(&Run<'_>) -> u64| runs.iter().map(of).fold(0, u64::saturating_add);
        // An effect's own peak may have been in its warm-up.
        let peak = |timed: &[f64], own: fn(&Run<'_>) -> u64| {
            timed.iter().map(|&value| value as u64).chain(runs.iter().map(own)).max().unwrap_or(0)
        };
        let (frame_ns, drawn) =
            (FrameTimes::of(&times), runs.iter().map(|run| run.drawing.particles).sum::<f64>());
        Self {
            frame_ns,
            worst_frame: times.iter().position(|&time| time == frame_ns.worst).unwrap_or(0),
            noise: runs.iter().map(|run| mean(&run.replay_times)).sum::<f64>()
                / times.iter().sum::<f64>().max(1.0),
            ns_per_particle: per_particle(&times, &live),
            draw_ns_per_particle: if drawn > 0.0 {
                runs.iter().map(|run| run.drawing.nanoseconds).sum::<f64>() / drawn
            } else {
                0.0
            },
            batches: sum(|run| run.drawing.batches),
            live_mean: mean(&live),
            live_peak: peak(&live, |run| run.stats.counts.peak_live),
            capacity: sum(|run| run.stats.pools.iter().map(|pool| pool.capacity).sum()),
            born: sum(|run| run.stats.born),
            died: sum(|run| run.stats.died),
            dropped: sum(|run| run.stats.dropped),
            bytes: sum(|run| run.bytes),
            bytes_reserved: sum(|run| run.stats.counts.peak_bytes_reserved),
            bytes_used_mean: mean(&used),
            bytes_used_peak: peak(&used, |run| run.stats.counts.peak_bytes_used),
            phase_ns: runs.iter().map(|run| run.breakdown.phases()).sum(),
            module_ns: runs.iter().map(|run| run.breakdown.modules()).sum(),
        }
    }
}

impl FrameTimes {
    fn of(times: &[f64]) -> Self {
        let sorted = Sorted::new(times.iter().copied());
        let [best, median, p99, worst] = [0.0, 0.5, 0.99, 1.0].map(|fraction| sorted.quantile(fraction));
        Self { best, median, mean: mean(times), p99, worst }
    }
}

/// Nanoseconds a particle in a quiet run of frames, or 0 if no frame had a live particle.
fn per_particle(times: &[f64], live: &[f64]) -> f64 {
    let runs = times.chunks(FRAMES_IN_A_RUN).zip(live.chunks(FRAMES_IN_A_RUN));
    let busy = runs.filter(|(_, live)| mean(live) > 0.0);
    Sorted::new(busy.map(|(times, live)| mean(times) / mean(live))).quantile(QUIET_QUANTILE)
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len().max(1) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_slow_frame_in_two_hundred_is_the_worst_and_not_the_p99() {
        let times = Vec::from_iter((1..=200).map(f64::from).chain([5226.0]).rev());
        let FrameTimes { best, median, mean, p99, worst } = FrameTimes::of(&times);
        assert_eq!([best, median, mean, p99, worst], [1.0, 101.0, 126.0, 199.0, 5226.0]);
    }

    #[test]
    fn empty_frames_are_left_out_of_the_time_a_particle() {
        assert_eq!(per_particle(&[[1.0; 12], [60.0; 12]].concat(), &[[0.0; 12], [20.0; 12]].concat()), 3.0);
        assert_eq!(per_particle(&[5.0], &[0.0]), 0.0);
    }
}
