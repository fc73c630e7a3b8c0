//! An earlier report, and what has changed since.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::report::{FORMAT, Report, VERSION};
use super::{conditions::Conditions, figures::Figures, overdraw::Overdraw};
use crate::console::{Failure, listed, plain};

/// As much of a stored [`Report`] as is compared.
#[derive(Deserialize)]
pub struct Baseline {
    #[serde(skip)]
    file: String,
    #[serde(flatten)]
    conditions: Conditions,
    #[serde(flatten)]
    total: Figures,
    effects: Vec<Earlier>,
}

#[derive(Deserialize)]
struct Earlier {
    file: String,
    #[serde(flatten)]
    figures: Figures,
    overdraw: Option<Overdraw>,
}

#[derive(Serialize)]
pub struct Comparison {
    pub file: String,
    /// Why the report and the baseline may not be comparable.
    pub warnings: Vec<String>,
    /// The changes in the totals. Empty unless the report and the baseline have the same effects.
    pub total: Vec<Change>,
    /// The changes in each effect that is in both the report and the baseline.
    pub effects: Vec<EffectChanges>,
}

#[derive(Serialize)]
pub struct EffectChanges {
    pub file: String,
    pub changes: Vec<Change>,
}

#[derive(Serialize)]
pub struct Change {
    /// The figure's path in a JSON report, such as `frame_ns.median`.
    pub figure: String,
    pub before: f64,
    pub now: f64,
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self, Failure> {
        let file = plain(&path.to_string_lossy());
        let fail = |why: String| Failure::Error(format!("cannot use {file} as a baseline: {why}"));
        let reader = BufReader::new(File::open(path).map_err(|error| fail(error.to_string()))?);
        let json: serde_json::Value =
            serde_json::from_reader(reader).map_err(|error| match error.is_io() {
                true => fail(std::io::Error::from(error).to_string()),
                false => fail(format!("it is not JSON: {error}")),
            })?;
        if json["format"] != FORMAT {
            return Err(fail("it is not a report that `emberlane profile --json` printed".into()));
        } else if json["version"] != VERSION {
            return Err(fail(format!(
                "it is of version {}, and this program reads {VERSION}",
                json["version"]
            )));
        }
        let baseline = Self::deserialize(json).map_err(|error| fail(format!("it is damaged: {error}")))?;
        Ok(Self { file, ..baseline })
    }

    /// The changes in `report`. Effects are matched by path, unless each side has only one.
    pub fn compare(self, report: &Report) -> Comparison {
        let is_pair = self.effects.len() == 1 && report.effects.len() == 1;
        let is_same = |before: &str, now: &str| is_pair || parts(before).eq(parts(now));
        let (mut effects, mut added) = (Vec::new(), Vec::new());
        for now in &report.effects {
            match self.effects.iter().find(|before| is_same(&before.file, &now.file)) {
                Some(before) => {
                    let mut changes = changes(&before.figures, &now.figures);
                    let [before, peak] = [&before.overdraw, &now.overdraw]
                        .map(|it| it.as_ref().map_or(0.0, |it| it.screens_peak));
                    changes.push(Change { figure: "overdraw.screens_peak".into(), before, now: peak });
                    effects.push(EffectChanges { file: now.file.clone(), changes });
                }
                None => added.push(&now.file),
            }
        }
        let files = self.effects.iter().map(|before| &before.file);
        let gone =
            Vec::from_iter(files.filter(|file| !report.effects.iter().any(|now| is_same(file, &now.file))));

        let conditions = report.conditions.changes_since(&self.conditions).into_iter();
        let mut warnings =
            Vec::from_iter(conditions.map(|it| format!("the baseline is not comparable: {it}")));
        for (files, words) in [(&added, "does not have"), (&gone, "also has")] {
            if !files.is_empty() {
                warnings.push(plain(&format!(
                    "the baseline {words} {}, so totals are not compared",
                    listed(files)
                )));
            }
        }
        let total = if added.is_empty() && gone.is_empty() {
            changes(&self.total, &report.total)
        } else {
            Vec::new()
        };
        Comparison { file: self.file, warnings, total, effects }
    }
}

/// A path's components, which are the same however a system or a shell writes it.
fn parts(path: &str) -> impl Iterator<Item = &str> {
    path.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."))
}

fn changes(before: &Figures, now: &Figures) -> Vec<Change> {
    let change = |figure: &str, of: &dyn Fn(&Figures) -> f64| Change {
        figure: plain(figure),
        before: of(before),
        now: of(now),
    };
    let mut all = vec![
        change("frame_ns.median", &|figures| figures.frame_ns.median),
        change("frame_ns.p99", &|figures| figures.frame_ns.p99),
        change("frame_ns.worst", &|figures| figures.frame_ns.worst),
        change("ns_per_particle", &|figures| figures.ns_per_particle),
        change("live_peak", &|figures| figures.live_peak as f64),
        change("dropped", &|figures| figures.dropped as f64),
        change("bytes", &|figures| figures.bytes as f64),
    ];
    let modules: crate::simulation::Costs = [before, now].into_iter().map(|it| it.module_ns.clone()).sum();
    for (module, _) in modules.ranked() {
        all.push(change(&format!("module_ns.{module}"), &|figures| figures.module_ns.of(module)));
    }
    all
}
