//! The report, for a terminal.

use std::iter::once;

use super::baseline::{Change, Comparison};
use super::report::{EffectReport, Report};
use super::{figures::Figures, table::LONGEST_NAME, table::shortened, table::table};
use crate::console::{counted, units::bytes, units::duration, units::number, units::percent};
use crate::simulation::Costs;

/// The most columns of modules in a table.
const MOST_MODULES: usize = 7;
/// Replays that take this many times their best frames were disturbed. The first is always a little slow.
const HEAVY_NOISE: f64 = 2.0;

pub fn of(report: &Report) -> String {
    let mut sections = vec![summary(report)];
    match &report.effects[..] {
        [only] if only.pools.is_empty() => {}
        [only] => {
            let pools = only.pools.iter().map(|pool| (&pool.name, &pool.module_ns));
            sections.extend([pools_table(only), modules_table("pool", pools, &report.total.module_ns)]);
            sections.push(operations(only));
        }
        several => {
            let effects = several.iter().map(|effect| (&effect.file, &effect.figures.module_ns));
            sections
                .extend([effects_table(several), modules_table("effect", effects, &report.total.module_ns)]);
        }
    }
    let file = |effect: &EffectReport| match report.effects.len() {
        1 => String::new(),
        _ => format!("{}: ", effect.file),
    };
    let placements = report.effects.iter().filter(|effect| effect.wants_gpu).flat_map(|effect| {
        effect.simulation.iter().map(move |placement| format!("{}{placement}", file(effect)))
    });
    sections.push(Vec::from_iter(placements).join("\n"));
    sections.extend(report.baseline.iter().flat_map(comparison));
    let advice = report.effects.iter().flat_map(|effect| {
        effect.advice.iter().map(move |advice| format!("advice: {}{}", file(effect), advice.message))
    });
    let verdicts = report.budgets.iter().map(|verdict| {
        format!("{} {}", if verdict.met { "within budget:" } else { "OVER BUDGET:  " }, verdict.message)
    });
    sections.extend([Vec::from_iter(advice).join("\n"), Vec::from_iter(verdicts).join("\n")]);
    sections.retain(|section| !section.is_empty());
    sections.join("\n\n")
}

fn summary(Report { conditions, total, effects, .. }: &Report) -> String {
    let Figures { frame_ns, worst_frame, live_mean, live_peak, capacity, born, died, dropped, .. } = total;
    let instances = counted(conditions.instances as usize, "instance");
    let frames = counted(conditions.frames as usize, "frame");
    let title = match &effects[..] {
        [only] if only.warm_up_frames == 0 => format!("{}: {instances}, {frames} from the start", only.file),
        [only] => format!("{}: {instances}, {frames} after a warm-up of {}", only.file, only.warm_up_frames),
        several => format!("{} effects together: {instances} of each, {frames}", several.len()),
    };
    let threads = counted(conditions.threads, "thread");
    let build = if conditions.build == "release" { "" } else { ", debug build" };
    let [median, p99, worst] = [frame_ns.median, frame_ns.p99, frame_ns.worst].map(duration);
    let [all, reserved, used, peak] = [
        total.bytes as f64,
        total.bytes_reserved as f64,
        total.bytes_used_mean,
        total.bytes_used_peak as f64,
    ]
    .map(bytes);
    let phases = total.phase_ns.ranked().into_iter();
    let phases = phases.map(|(phase, time)| format!("{} {phase}", percent(time, total.phase_ns.total())));
    let mut lines = vec![
        format!("{title}, best of {}, {}, {threads}{build}", conditions.replays, conditions.simd),
        format!("frame     {median} p50, {p99} p99, {worst} worst (frame {worst_frame})"),
        format!("particle  {}", if *live_mean > 0.0 { duration(total.ns_per_particle) } else { "-".into() }),
        format!(
            "draw      {} a particle, in up to {}",
            if total.draw_ns_per_particle > 0.0 { duration(total.draw_ns_per_particle) } else { "-".into() },
            counted(total.batches as usize, "draw call")
        ),
        format!("phases    {}", Vec::from_iter(phases).join(", ")),
        format!("live      {live_mean:.1} mean, {live_peak} peak, room for {capacity}"),
        format!("births    {born} born, {died} died, {dropped} dropped"),
        format!("memory    {all} in all; for particles {reserved} reserved, {used} used, {peak} at the peak"),
    ];
    if let [EffectReport { overdraw: Some(overdraw), .. }] = &effects[..] {
        lines.push(format!(
            "overdraw  {} screens mean, {} peak, over {} of the picture and up to {} deep{}",
            number(overdraw.screens_mean),
            number(overdraw.screens_peak),
            percent(overdraw.covered, 1.0),
            overdraw.deepest,
            if conditions.instances > 1 { ", for one copy" } else { "" },
        ));
    }
    if total.noise >= HEAVY_NOISE {
        let factor = number(total.noise);
        lines.push(format!(
            "noise     replays took {factor} times their best frames; raise --replays for p99 and worst"
        ));
    }
    lines.join("\n")
}

fn pools_table(effect: &EffectReport) -> String {
    let rows = effect.pools.iter().enumerate().map(|(index, pool)| {
        let screens = effect.overdraw.as_ref().map_or("-".into(), |it| number(it.pool_screens[index]));
        let [peak, room] = [pool.live_peak, pool.capacity].map(|count| count.to_string());
        vec![pool.name.clone(), peak, room, bytes(pool.bytes_reserved as f64), screens]
    });
    table(once(cells(&["pool", "peak", "room", "reserved", "overdraw"])).chain(rows))
}

fn effects_table(effects: &[EffectReport]) -> String {
    let rows = effects.iter().map(|EffectReport { file, figures, overdraw, .. }| {
        let times = [figures.frame_ns.median, figures.frame_ns.p99, figures.frame_ns.worst].map(duration);
        let counts = [figures.live_peak, figures.capacity, figures.dropped].map(|count| count.to_string());
        let screens = overdraw.as_ref().map_or("-".into(), |overdraw| number(overdraw.screens_peak));
        once(file.clone()).chain(times).chain(counts).chain([bytes(figures.bytes as f64), screens]).collect()
    });
    let head = ["effect", "p50", "p99", "worst", "peak", "room", "dropped", "memory", "overdraw"];
    table(once(cells(&head)).chain(rows))
}

fn modules_table<'a>(
    noun: &str,
    parts: impl Iterator<Item = (&'a String, &'a Costs)>,
    total: &Costs,
) -> String {
    let ranked = Vec::from_iter(total.ranked().into_iter().map(|(module, _)| module));
    let (shown, rest) =
        ranked.split_at(if ranked.len() > MOST_MODULES { MOST_MODULES - 1 } else { ranked.len() });
    let mut columns = Vec::from_iter(shown.chunks(1).map(|module| (module[0], module)));
    columns.extend(Some(("other", rest)).filter(|_| !rest.is_empty()));
    columns.push(("all", &ranked));
    let row = |name: &str, costs: &Costs, show: &dyn Fn(f64) -> String| {
        let sums = columns.iter().map(|(_, modules)| modules.iter().map(|module| costs.of(module)).sum());
        Vec::from_iter(
            once(name.into()).chain(sums.map(|sum| if sum > 0.0 { show(sum) } else { "-".into() })),
        )
    };
    let mut rows =
        vec![once(format!("µs a frame, by {noun}")).chain(columns.iter().map(|it| it.0.into())).collect()];
    rows.extend(parts.map(|(name, costs)| row(name, costs, &microseconds)));
    if rows.len() > 2 {
        rows.push(row("all", total, &microseconds));
    }
    rows.push(row("share", total, &|time| percent(time, total.total())));
    table(rows)
}

/// A line for each pool, costliest first. Pools have too few kinds of operation in common for a table.
fn operations(effect: &EffectReport) -> String {
    let timed = || effect.pools.iter().filter(|pool| pool.operation_ns.total() > 0.0);
    let names = Vec::from_iter(timed().map(|pool| shortened(&pool.name, LONGEST_NAME)));
    let Some(width) = names.iter().map(|name| name.chars().count()).max() else { return String::new() };
    let lines = timed().zip(&names).map(|(pool, name)| {
        let times = pool.operation_ns.ranked().into_iter();
        let times = times.map(|(operation, time)| format!("{} {operation}", microseconds(time)));
        format!("\n{name:width$}  {}", Vec::from_iter(times).join(", "))
    });
    format!("µs a frame, by operation{}", String::from_iter(lines))
}

fn microseconds(nanoseconds: f64) -> String {
    format!("{:.2}", nanoseconds / 1e3)
}

/// One effect or the total in full, and then each of several in brief.
fn comparison(Comparison { file, total, effects, .. }: &Comparison) -> Vec<String> {
    let (mut tables, title) = (Vec::new(), format!("against {file}"));
    let full = if let [only] = &effects[..] { &only.changes } else { total };
    if !full.is_empty() {
        let rows = full.iter().map(|change| {
            let (label, show) = presented(&change.figure);
            vec![label.into(), show(change.before), show(change.now), relative(change)]
        });
        tables.push(table(once(cells(&[&title, "before", "now", "change"])).chain(rows)));
    }
    if let [first, _, ..] = &effects[..] {
        let is_main = |change: &&Change| !change.figure.starts_with("module_ns.");
        let labels = first.changes.iter().filter(is_main).map(|change| presented(&change.figure).0.into());
        let rows = effects.iter().map(|effect| {
            once(effect.file.clone()).chain(effect.changes.iter().filter(is_main).map(relative)).collect()
        });
        tables.push(table(once(once(title).chain(labels).collect()).chain(rows)));
    }
    tables
}

/// A figure's label, and how to write it.
fn presented(figure: &str) -> (&str, fn(f64) -> String) {
    let count = |count: f64| format!("{count:.0}");
    match figure {
        "frame_ns.median" => ("p50", duration),
        "ns_per_particle" => ("particle", duration),
        "live_peak" => ("peak", count),
        "dropped" => ("dropped", count),
        "bytes" => ("memory", bytes),
        "overdraw.screens_peak" => ("overdraw", number),
        time => (time.split_once('.').map_or(time, |(_, name)| name), duration),
    }
}

fn relative(&Change { before, now, .. }: &Change) -> String {
    // Reading JSON can change a number's last bit.
    if (now - before).abs() <= 1e-12 * before {
        "same".into()
    } else if before <= 0.0 {
        "new".into()
    } else {
        format!("{:+.1}%", 100.0 * (now / before - 1.0))
    }
}

fn cells(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.into()).collect()
}
