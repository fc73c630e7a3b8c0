//! What `--json` prints, and the text is made from.

use serde::Serialize;

use super::advice::{Advice, advise};
use super::{baseline::Comparison, budget::Verdict, conditions::Conditions};
use super::{figures::Figures, overdraw::Overdraw, replay::Run};
use crate::console::plain;
use crate::simulation::{Costs, Placement};

pub const FORMAT: &str = "emberlane-profile";
/// The report's version. It rises when a key goes or changes its meaning, and not when one is added.
pub const VERSION: u64 = 1;

#[derive(Serialize)]
pub struct Report {
    format: &'static str,
    version: u64,
    #[serde(flatten)]
    pub conditions: Conditions,
    #[serde(flatten)]
    pub total: Figures,
    pub effects: Vec<EffectReport>,
    pub budgets: Vec<Verdict>,
    pub baseline: Option<Comparison>,
}

#[derive(Default, Serialize)]
pub struct EffectReport {
    pub file: String,
    pub warm_up_frames: u32,
    #[serde(flatten)]
    pub figures: Figures,
    /// The overdraw of one copy, or `None` if no frame had a particle or its ribbons are too large to draw.
    pub overdraw: Option<Overdraw>,
    pub pools: Vec<PoolReport>,
    pub simulation: Vec<Placement>,
    pub advice: Vec<Advice>,
    /// Whether the file or the user has asked for the GPU.
    #[serde(skip)]
    pub wants_gpu: bool,
    #[serde(skip)]
    pub instances: u32,
    /// The births of the worst frame, and the pool that gained the most in it.
    #[serde(skip)]
    pub worst_births: (u64, usize),
}

#[derive(Default, Serialize)]
pub struct PoolReport {
    pub name: String,
    pub live_peak: u64,
    pub capacity: u64,
    /// The most live particles that the pool had in any one instance.
    pub fullest: u64,
    pub bytes_reserved: u64,
    pub module_ns: Costs,
    /// The part of `module_ns` that is in operations, by their names in the listing.
    pub operation_ns: Costs,
    /// The room that one instance has needed: `fullest`, with that of the pools that share the room.
    #[serde(skip)]
    pub needs: u64,
    /// Whether the pool ended the run at its peak, which had risen in the second half.
    #[serde(skip)]
    pub still_grows: bool,
    /// Whether a longer run would be unlikely to raise the pool's peak.
    #[serde(skip)]
    pub has_peaked: bool,
    /// Whether births can have found the pool full. A pool that is kept full drops none.
    #[serde(skip)]
    pub overflows: bool,
}

impl Report {
    pub fn new(conditions: Conditions, runs: &[Run<'_>], effects: Vec<EffectReport>) -> Self {
        let total = Figures::of(runs);
        Self {
            format: FORMAT,
            version: VERSION,
            conditions,
            total,
            effects,
            budgets: Vec::new(),
            baseline: None,
        }
    }
}

impl EffectReport {
    pub fn new(run: &Run<'_>, overdraw: Option<Overdraw>) -> Self {
        let figures = Figures::of(std::slice::from_ref(run));
        let worst = run.stats.frames[figures.worst_frame];
        let input = &run.schedule.source.input;
        let mut report = Self {
            file: run.schedule.source.file.clone(),
            warm_up_frames: run.schedule.warm_up,
            figures,
            overdraw,
            pools: (0..run.stats.pools.len()).map(|pool| PoolReport::new(run, pool)).collect(),
            simulation: input.playback.accelerator.placements(&input.program),
            wants_gpu: run.schedule.shared.simulate.wants_gpu(&input.program),
            advice: Vec::new(),
            instances: run.schedule.instances,
            worst_births: (worst.born, worst.growing_pool),
        };
        report.advice = advise(&report);
        report
    }
}

impl PoolReport {
    fn new(run: &Run<'_>, index: usize) -> Self {
        let program = &run.schedule.source.input.program;
        let (effect, stats) = (program.effect(), &run.stats);
        let (pool, measured) = (&effect.pools[index], &stats.pools[index]);
        let shares_room = |other: usize| {
            other == index || (pool.family.is_some() && effect.pools[other].family == pool.family)
        };
        let sharers = (0..effect.pools.len()).filter(|&other| shares_room(other));
        let needs: u64 = sharers.map(|other| stats.pools[other].fullest).sum();
        let is_kept_full = program.analysis().pools[index].is_kept_full;
        let growth = measured.peak_live - stats.pools_halfway[index].peak_live;
        let has_risen = stats.finished_at.is_none() && growth * 20 > measured.peak_live && growth >= 16;
        Self {
            name: if pool.name.is_empty() { format!("pool {index}") } else { plain(&pool.name) },
            live_peak: measured.peak_live,
            capacity: measured.capacity,
            fullest: measured.fullest,
            bytes_reserved: measured.bytes_reserved,
            module_ns: run.breakdown.pool(index),
            operation_ns: run.breakdown.operations(index),
            needs,
            still_grows: has_risen && measured.live == measured.peak_live,
            has_peaked: run.has_seen_all() && !has_risen,
            overflows: !is_kept_full && needs * u64::from(run.schedule.instances) >= measured.capacity,
        }
    }
}
