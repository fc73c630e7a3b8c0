//! Runs a few frames of one workload for Valgrind to count, and prints the particles or segments that they stepped or drew.
//!
//! Unlike a time, a count is the same in every run and on every machine. Collect it in `counted_frames` only.

use std::process::ExitCode;

use emberlane::SimdLevel;
use emberlane_benches::{Cast, Contender, Drawn, Game, Kernel, Segments, Workload};

const FRAMES: u32 = 30;

/// Small, as Valgrind is slow, and with no cache to miss a count does not depend on the size.
const WORKLOADS: [Workload; 8] = [
    Workload::FOUNTAIN_10K,
    Workload::SWARM.times(200),
    Workload::STORM,
    Workload::CHURN,
    Workload::CURL,
    Workload::TRAILS,
    Workload::WAKES,
    Workload::CHAINS.times(200),
];
const GAME_SCALE: f32 = 0.25;

#[inline(never)]
fn counted_frames(contender: &mut dyn Contender) {
    contender.frame();
}

fn contender(mut arguments: Vec<String>) -> Result<Box<dyn Contender>, String> {
    let cast = Cast::from_arguments(&mut arguments)?;
    let usage = || {
        let (names, levels) =
            (WORKLOADS.map(|it| it.name), Vec::from_iter(SimdLevel::available().map(|it| it.to_string())));
        format!(
            "usage: instructions 'game|{}[, drawn]' {} [--list FILE [--root FOLDER]]",
            names.join("|"),
            levels.join("|")
        )
    };
    let [name, level] = &arguments[..] else { return Err(usage()) };
    let simd = SimdLevel::available().find(|known| known.to_string() == *level).ok_or_else(usage)?;
    let (name, is_drawn) = name.strip_suffix(", drawn").map_or((&name[..], false), |name| (name, true));
    let game = || Game::scaled(&cast, GAME_SCALE, simd, false);
    Ok(match WORKLOADS.into_iter().find(|workload| workload.name == name) {
        Some(workload) if is_drawn => {
            Box::new(Segments(Drawn::new(Kernel::new(workload, simd, false), &cast, simd)))
        }
        Some(workload) => Box::new(Kernel::new(workload, simd, false)),
        None if name != "game" => return Err(usage()),
        None if is_drawn => Box::new(Drawn::new(game(), &cast, simd)),
        None => Box::new(game()),
    })
}

fn main() -> ExitCode {
    let Ok(mut contender) =
        contender(std::env::args().skip(1).collect()).inspect_err(|error| eprintln!("{error}"))
    else {
        return ExitCode::from(2);
    };
    let stepped = (0..FRAMES).map(|_| {
        contender.prepare();
        counted_frames(&mut *contender);
        contender.particles()
    });
    println!("{}", stepped.sum::<u64>());
    ExitCode::SUCCESS
}
