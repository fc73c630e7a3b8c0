//! Limits for a build to hold its effects to.

use clap::Args;
use serde::Serialize;

use super::figures::{Figures, series};
use super::{replay::Run, report::Report};
use crate::{args::values, console::units};

#[derive(Debug, Args)]
#[command(next_help_heading = "Budgets (exit status 1 on a miss)")]
#[group(skip)]
#[command(group(clap::ArgGroup::new("budget").multiple(true)))]
pub struct Budgets {
    /// The most milliseconds for the worst frame
    #[arg(long, value_name = "MS", group = "budget", allow_hyphen_values = true)]
    #[arg(value_parser = values::within(0.0, 1e6))]
    budget_ms: Option<f64>,
    /// The most memory, such as 65536, 500KiB or 1.5MB
    #[arg(long, value_name = "BYTES", group = "budget", allow_hyphen_values = true, value_parser = values::bytes)]
    budget_bytes: Option<u64>,
    /// The most particles that are alive at once
    #[arg(long, value_name = "N", group = "budget", allow_negative_numbers = true)]
    budget_particles: Option<u64>,
    /// Holds each effect to the budgets, and not their total
    #[arg(long, requires = "budget")]
    each: bool,
}

/// How one budget stands.
#[derive(Serialize)]
pub struct Verdict {
    /// The flag without `--budget-`, which is also the unit of `limit` and `actual`.
    pub budget: &'static str,
    /// The effect that was judged, or `None` for the total of several.
    pub file: Option<String>,
    pub limit: f64,
    pub actual: f64,
    pub met: bool,
    pub message: String,
}

/// A budget's name, the figure that it limits, and how to word that figure.
type Kind = (&'static str, fn(&Figures) -> f64, fn(&Figures) -> String);

const KINDS: [Kind; 3] = [
    (
        "ms",
        |figures| figures.frame_ns.worst / 1e6,
        |figures| format!("{} ms in frame {}", figures.frame_ns.worst / 1e6, figures.worst_frame),
    ),
    (
        "bytes",
        |figures| figures.bytes as f64,
        |figures| format!("{} bytes ({})", figures.bytes, units::bytes(figures.bytes as f64)),
    ),
    (
        "particles",
        |figures| figures.live_peak as f64,
        |figures| format!("a peak of {} alive", figures.live_peak),
    ),
];

impl Budgets {
    /// The budget for the total frame, if there is one.
    pub fn nanoseconds(&self, effects: usize) -> Option<f64> {
        self.budget_ms.filter(|_| !self.each || effects == 1).map(|milliseconds| milliseconds * 1e6)
    }

    /// The runs that have a part in a frame which is over its budget so far.
    pub fn too_slow<'a, 'run>(&self, runs: &'a mut [Run<'run>]) -> impl Iterator<Item = &'a mut Run<'run>> {
        let limit = self.budget_ms.unwrap_or(f64::INFINITY) * 1e6;
        let groups = runs.chunks_mut(if self.each { 1 } else { usize::MAX });
        groups.filter(move |runs| series(runs, |time, _| time).iter().any(|&time| time > limit)).flatten()
    }

    pub fn judge(&self, report: &Report) -> Vec<Verdict> {
        let limits = [
            self.budget_ms,
            self.budget_bytes.map(|it| it as f64),
            self.budget_particles.map(|it| it as f64),
        ];
        let mut verdicts = Vec::new();
        for ((budget, figure, words), limit) in KINDS.into_iter().zip(limits) {
            let Some(limit) = limit else { continue };
            let verdict = |file: Option<&String>, label: &str, figures: &Figures, more: &str| {
                let (actual, found) = (figure(figures), words(figures));
                let message = format!("{label}: {found}, and --budget-{budget} is {limit}{more}");
                Verdict { budget, file: file.cloned(), limit, actual, met: actual <= limit, message }
            };
            let effects = report.effects.iter();
            if self.each || effects.len() == 1 {
                verdicts.extend(effects.map(|it| verdict(Some(&it.file), &it.file, &it.figures, "")));
            } else if let Some(most) =
                effects.max_by(|a, b| figure(&a.figures).total_cmp(&figure(&b.figures)))
            {
                let label = format!("the {} effects together", report.effects.len());
                let largest = format!("; the largest is {}", most.file);
                verdicts.push(verdict(None, &label, &report.total, &largest));
            }
        }
        verdicts
    }
}
