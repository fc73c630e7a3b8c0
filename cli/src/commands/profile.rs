//! `emberlane profile`

use std::{path::PathBuf, time::Instant};

use clap::{Args, value_parser};
use emberlane::CompileOptions;
use serde::Serialize;

use super::{counted, print_json, print_line};
use crate::{args::Shared, failure::Failure, input::Input, progress::Progress, simulation::Simulation};
use crate::{diagnostics::plain, statistics::Sorted};

/// Effect time that passes before the clock starts, so that pools have filled.
const WARM_UP_SECONDS: f64 = 3.0;
/// Which of the frames' times a particle is reported. Other programs only ever slow a frame down,
/// so a low quantile repeats better than the mean, and unlike the minimum it is not one lucky frame.
const QUIET_QUANTILE: f64 = 0.1;
/// Frames are judged in runs. Copies give birth in step, so the quietest single frames have no births.
const FRAMES_IN_A_RUN: usize = 12;

#[derive(Debug, Args)]
pub struct Profile {
    /// The effect
    file: PathBuf,
    /// Steps to time
    #[arg(long, value_name = "N", default_value_t = 300, allow_negative_numbers = true)]
    #[arg(value_parser = value_parser!(u32).range(1..=1_000_000))]
    frames: u32,
    /// Copies to play at once, each with its own seed and place
    #[arg(long, value_name = "N", default_value_t = 1, allow_negative_numbers = true)]
    #[arg(value_parser = value_parser!(u32).range(1..=1_000_000))]
    instances: u32,
    /// Prints the figures as JSON
    #[arg(long)]
    json: bool,
}

/// One timed step.
struct Sample {
    nanoseconds: f64,
    live: u64,
}

#[derive(Serialize)]
struct Report {
    file: String,
    simd: String,
    threads: usize,
    instances: u32,
    frames: u32,
    dt: f64,
    live_mean: f64,
    live_peak: u64,
    capacity: u64,
    bytes: usize,
    /// 0 if no frame had a live particle.
    ns_per_particle: f64,
    frame_ns: FrameTimes,
}

#[derive(Serialize)]
struct FrameTimes {
    best: f64,
    median: f64,
    mean: f64,
    worst: f64,
}

impl Profile {
    pub fn run(&self, shared: &Shared) -> Result<(), Failure> {
        let warm_up = shared.steps_in(WARM_UP_SECONDS)?;
        let Input { program, mut staging, .. } = Input::open(&self.file, shared, &CompileOptions::default())?;
        staging.emit_if_asked(program.effect());
        staging.say_what_waits(program.effect());
        let mut simulation = Simulation::with_copies(&program, &staging, shared, self.instances)?;
        let samples = self.measure(&mut simulation, warm_up)?;

        let times = Sorted::new(samples.iter().map(|sample| sample.nanoseconds));
        let particle_times = Sorted::new(samples.chunks(FRAMES_IN_A_RUN).filter_map(|run| {
            let live: u64 = run.iter().map(|sample| sample.live).sum();
            (live > 0).then(|| run.iter().map(|sample| sample.nanoseconds).sum::<f64>() / live as f64)
        }));
        let mean = |of: fn(&Sample) -> f64| samples.iter().map(of).sum::<f64>() / f64::from(self.frames);
        let report = Report {
            file: self.file.to_string_lossy().into(),
            simd: shared.simd_level().to_string(),
            threads: shared.threads(),
            instances: self.instances,
            frames: self.frames,
            dt: shared.dt,
            live_mean: mean(|sample| sample.live as f64),
            live_peak: samples.iter().map(|sample| sample.live).max().unwrap_or(0),
            capacity: simulation.capacity(),
            bytes: simulation.world().bytes(),
            ns_per_particle: particle_times.quantile(QUIET_QUANTILE),
            frame_ns: FrameTimes {
                best: times.quantile(0.0),
                median: times.quantile(0.5),
                mean: mean(|sample| sample.nanoseconds),
                worst: times.quantile(1.0),
            },
        };
        if self.json { print_json(&report) } else { print_line(&report.table()) }
    }

    fn measure(&self, simulation: &mut Simulation, warm_up: u32) -> Result<Vec<Sample>, Failure> {
        let mut progress = Progress::new("profiling", (warm_up + self.frames).into());
        let mut samples = Vec::with_capacity(self.frames as usize);
        for step in 0..warm_up + self.frames {
            simulation.restart_finished()?;
            let start = Instant::now();
            simulation.step(true)?;
            let nanoseconds = start.elapsed().as_nanos() as f64;
            if step >= warm_up {
                samples.push(Sample { nanoseconds, live: simulation.world().live() });
            }
            progress.tick();
        }
        Ok(samples)
    }
}

impl Report {
    fn table(&self) -> String {
        let Self { simd, live_mean, live_peak, capacity, bytes, ns_per_particle, .. } = self;
        let FrameTimes { best, median, mean, worst } = self.frame_ns;
        let [best, median, mean, worst] = [best, median, mean, worst].map(|nanoseconds| nanoseconds / 1e3);
        let (instances, frames) =
            (counted(self.instances as usize, "instance"), counted(self.frames as usize, "frame"));
        [
            format!(
                "{}: {instances}, {frames}, {simd}, {}",
                plain(&self.file),
                counted(self.threads, "thread")
            ),
            format!("live      {live_mean:.1} mean, {live_peak} peak, room for {capacity}"),
            format!("memory    {bytes} bytes, {:.1} a particle", *bytes as f64 / (*capacity).max(1) as f64),
            format!("frame     {best:.2} µs best, {median:.2} median, {mean:.2} mean, {worst:.2} worst"),
            format!("particle  {ns_per_particle:.3} ns"),
        ]
        .join("\n")
    }
}
