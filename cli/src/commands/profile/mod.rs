//! `emberlane profile`
//!
//! A [`replay`] measures one effect, and its [`drawing`] and [`overdraw`] apart. The [`report`] has the figures,
//! the [`advice`] that follows from them, and how they stand to a [`budget`] and a [`baseline`]. It is shown
//! as JSON or [`text`], and the frames behind it as a [`plot`] or a [`trace`].

mod advice;
mod baseline;
mod budget;
mod conditions;
mod drawing;
mod figures;
mod files;
mod overdraw;
mod plot;
mod replay;
mod report;
mod table;
mod text;
mod trace;

use std::io::Write;
use std::path::PathBuf;

use clap::{Args, value_parser};

use crate::args::{Shared, values};
use crate::console::{Failure, diagnostics::print_error, diagnostics::print_warning, print_json, print_line};
use crate::{auto_framing::Framing, input::drops};
use baseline::Baseline;
use budget::Budgets;
use conditions::Conditions;
use files::{Outputs, Source};
use overdraw::Overdraw;
use replay::{ParticleStats, Run, Schedule};
use report::{EffectReport, Report};
use trace::Trace;

/// Before a time counts as over its budget, there are up to this many times more replays.
const RETRIES: u32 = 3;

#[derive(Debug, Args)]
pub struct Profile {
    /// Effect files, or folders to search for them
    #[arg(required = true, value_name = "FILE")]
    paths: Vec<PathBuf>,
    /// Steps to time [default: 300, or more to cover a long loop or an effect that ends]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = value_parser!(u32).range(1..=1_000_000))]
    frames: Option<u32>,
    /// Seconds to play first [default: until an endless effect has filled out, and none for one that ends]
    #[arg(long, value_name = "S", allow_hyphen_values = true, value_parser = values::time)]
    warm_up: Option<f64>,
    /// Copies of each effect to play at once, each with its own seed and place
    #[arg(long, value_name = "N", default_value_t = 1, allow_negative_numbers = true)]
    #[arg(value_parser = value_parser!(u32).range(1..=1_000_000))]
    instances: u32,
    /// Identical runs, of which each frame's best time counts
    #[arg(long, value_name = "N", default_value_t = 3, allow_negative_numbers = true)]
    #[arg(value_parser = value_parser!(u32).range(1..=100))]
    replays: u32,
    /// Prints the report as JSON
    #[arg(long)]
    json: bool,
    /// Writes each thread's work as a trace for Perfetto or Chrome
    #[arg(long, value_name = "OUT.json")]
    trace: Option<PathBuf>,
    /// Writes a chart of frame times and live particles
    #[arg(long, value_name = "OUT.svg")]
    plot: Option<PathBuf>,
    /// Compares with a report that --json printed earlier
    #[arg(long, value_name = "REPORT.json")]
    baseline: Option<PathBuf>,
    #[command(flatten)]
    budgets: Budgets,
    #[command(flatten)]
    framing: Framing,
}

impl Profile {
    pub fn run(&self, shared: &Shared) -> Result<(), Failure> {
        let outputs = Outputs::check(self)?;
        let baseline = self.baseline.as_deref().map(Baseline::read).transpose()?;
        let mut sources = Source::open_all(&self.paths, shared)?;
        outputs.refuse_overwrite(&sources)?;
        let frames = self.frames.unwrap_or_else(|| {
            sources.iter().map(|source| Schedule::frames_for(source, shared)).max().unwrap_or(1)
        });
        let count = sources.len();
        let (mut runs, mut overdraws, mut trace) = (Vec::new(), Vec::new(), Trace::default());
        for (number, source) in (1..).zip(&mut sources) {
            if count > 1 {
                // It says which effect the notes and errors that follow are about.
                _ = writeln!(std::io::stderr(), "[{number}/{count}] {}", source.file);
            }
            source.prepare(shared);
            let schedule = Schedule::new(source, shared, self.instances, self.warm_up, frames)?;
            let run = Run::measure(schedule, self.replays)?;
            let ParticleStats { born, dropped, pools, .. } = &run.stats;
            let is_full = |pool: usize| pools.get(pool).is_some_and(|pool| pool.peak_live >= pool.capacity);
            drops::warning(&run.schedule.source.input, *born, *dropped, is_full)
                .inspect(|warning| print_warning(warning));
            overdraws.push(Overdraw::measure(&run, &self.framing)?);
            if outputs.trace.is_some() {
                trace.record(&run.schedule)?;
            }
            runs.push(run);
        }
        for _ in 0..RETRIES * self.replays {
            self.budgets.too_slow(&mut runs).try_for_each(Run::time_again)?;
        }

        let effects = runs.iter().zip(overdraws).map(|(run, overdraw)| EffectReport::new(run, overdraw));
        let mut report = Report::new(Conditions::new(self, shared, frames), &runs, effects.collect());
        report.budgets = self.budgets.judge(&report);
        report.baseline = baseline.map(|baseline| baseline.compare(&report));

        // One output that fails does not cost the others.
        let outcomes = [
            outputs.trace.map_or(Ok(()), |output| output.write(&trace.finish())),
            outputs.plot.map_or(Ok(()), |output| {
                output.write(plot::svg(&report, &runs, self.budgets.nanoseconds(count)).as_bytes())
            }),
            if self.json { print_json(&report) } else { print_line(&text::of(&report)) },
        ];
        conclude(&report, outcomes)
    }
}

/// Prints warnings, failed outputs and missed budgets. A closed pipe must not turn a miss into a pass.
fn conclude(report: &Report, outcomes: [Result<(), Failure>; 3]) -> Result<(), Failure> {
    report.baseline.iter().flat_map(|comparison| &comparison.warnings).for_each(|line| print_warning(line));
    let faults = outcomes.into_iter().filter_map(|outcome| match outcome {
        Err(Failure::Error(message)) => Some(message),
        _ => None,
    });
    let misses = report.budgets.iter().filter(|verdict| !verdict.met);
    let errors = Vec::from_iter(faults.chain(misses.map(|miss| format!("over budget: {}", miss.message))));
    errors.iter().for_each(|line| print_error(line));
    if errors.is_empty() { Ok(()) } else { Err(Failure::Diagnosed) }
}
