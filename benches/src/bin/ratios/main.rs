//! Prints each workload's time a particle, and its ratios to the baselines, as Markdown.

mod chart;
mod race;
mod report;

use std::path::Path;
use std::process::ExitCode;

use emberlane::SimdLevel;
use emberlane_benches::Cast;

const TABLES: [&str; 6] = ["speed", "threads", "scale", "steadiness", "ribbons", "calls"];

fn main() -> ExitCode {
    let (mut simd, mut tables, mut chart, mut folders) = (SimdLevel::best(), Vec::new(), None, Vec::new());
    let mut arguments = Vec::from_iter(std::env::args().skip(1));
    let Ok(cast) = Cast::from_arguments(&mut arguments).inspect_err(|error| eprintln!("error: {error}"))
    else {
        return ExitCode::from(2);
    };
    for argument in arguments {
        if let Some(level) = SimdLevel::available().find(|level| level.to_string() == argument) {
            simd = level;
        } else if TABLES.contains(&argument.as_str()) {
            tables.push(argument);
        } else if argument.ends_with(".svg") {
            chart = Some(argument);
        } else if Path::new(&argument).is_dir() {
            let Ok(effects) =
                Cast::of_folder(argument.as_ref()).inspect_err(|error| eprintln!("error: {error}"))
            else {
                return ExitCode::from(2);
            };
            folders.push((argument, effects));
        } else {
            let levels: Vec<_> = SimdLevel::available().map(|level| level.to_string()).collect();
            eprintln!(
                "usage: ratios [{}] [{}]... [CHART.svg] [FOLDER]... [--list FILE [--root FOLDER]]",
                levels.join("|"),
                TABLES.join("|")
            );
            return ExitCode::from(2);
        }
    }
    if cfg!(debug_assertions) {
        eprintln!("warning: this is a debug build, so the figures mean nothing; add --release");
    }
    println!("SIMD level {simd}. Times are nanoseconds a live particle, on one thread unless stated.");
    if !folders.is_empty() {
        report::folders(&cast, &folders, simd);
    }
    let is_wanted = |table: &str| {
        (tables.is_empty() && folders.is_empty()) || tables.iter().any(|wanted| wanted == table)
    };
    let headline = (is_wanted(TABLES[0]) || chart.is_some()).then(|| report::speed(&cast, simd));
    let two_threads = rayon::ThreadPoolBuilder::new().num_threads(2).build().expect("two threads can start");
    let others = [report::threads, report::scale, report::steadiness, report::ribbons, report::host_calls];
    for (_, table) in TABLES[1..].iter().zip(others).filter(|(name, _)| is_wanted(name)) {
        two_threads.install(|| table(&cast, simd));
    }
    if let Some((path, headline)) = chart.zip(headline)
        && let Err(error) = std::fs::write(&path, chart::svg(&headline))
    {
        eprintln!("error: cannot write {path}: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
