//! The time from an edit to a frame that is ready to draw, for each effect of the gallery, on one thread.
//!
//! It does what the editor's window does: sets a value, loads the text, compiles the effect, and plays it from its
//! start to the moment that is shown. `cargo bench -p emberlane-document -- FILTER` takes only some of the files.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, error::Error, fs, hint::black_box};

use emberlane::{Config, Program, Serial, Spawn, World, glam::Vec3};
use emberlane_document::Document;
use emberlane_formats::format_of_file;

const STEP: f32 = 1.0 / 60.0;
/// Seconds on the timeline at which an edit is shown. The editor's loop ends at the last.
const MOMENTS: [u32; 3] = [1, 4, 8];
/// Each stage and each step counts with the least that it takes in this many edits. They are short, so that leaves out
/// the time in which the thread waits for other work on the machine.
const EDITS: u32 = 25;
/// Setting, loading, compiling and the prewarm.
const STAGES: usize = 4;

fn main() -> Result<(), Box<dyn Error>> {
    let gallery = Path::new(env!("CARGO_MANIFEST_DIR")).join("../effects");
    let filter = env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let mut rows = Vec::new();
    for file in effects(&gallery)?.iter().filter(|file| file.to_string_lossy().contains(&filter)) {
        let mut document = Document::open(file, &Default::default(), None)?;
        let (mut least, live) = time_an_edit(&mut document, 0)?;
        for edit in 1..EDITS {
            let (times, _) = time_an_edit(&mut document, edit)?;
            least.iter_mut().zip(times).for_each(|(least, time)| *least = time.min(*least));
        }
        let ends = (1..=STAGES).chain(MOMENTS.map(|seconds| STAGES + seconds as usize * 60));
        let times = Vec::from_iter(ends.map(|end| least[..end].iter().sum::<Duration>()));
        rows.push((times, file.strip_prefix(&gallery)?.display().to_string(), document.text().len(), live));
    }
    rows.sort_by_key(|(times, ..)| std::cmp::Reverse(times[times.len() - 1]));

    println!("Milliseconds from an edit until each stage is done\n");
    let moments = String::from_iter(MOMENTS.map(|seconds| format!("   at {seconds} s")));
    println!(
        "{:32}{:>7}{:>10}{:>9}{:>9}{:>9}{:>9}{moments}",
        "effect", "bytes", "particles", "set", "load", "compile", "prewarm"
    );
    for (times, name, bytes, live) in rows {
        let times = String::from_iter(times.iter().map(|time| format!("{:9.2}", time.as_secs_f64() * 1e3)));
        println!("{name:32}{bytes:7}{live:10}{times}");
    }
    Ok(())
}

/// The time of each stage and then of each step, and the most particles at any of the moments.
fn time_an_edit(document: &mut Document, edit: u32) -> Result<(Vec<Duration>, usize), Box<dyn Error>> {
    let before = document.last_good().ok_or("the effect does not load")?;
    let path = if document.rows("pools").is_empty() { "includes.0.position.0" } else { "pools.0.look.angle" };
    let (mut start, mut times) = (Instant::now(), Vec::new());
    let mut lap = || times.push(std::mem::replace(&mut start, Instant::now()).elapsed());
    document.set(&path.into(), 0.01 * (edit + 1) as f32)?;
    lap();

    // The window takes a copy, and compares its images with those that the GPU has.
    let loaded = document.loaded().map_err(Clone::clone)?.clone();
    black_box((document.problems(), loaded.images == before.images));
    lap();
    let program = Program::compile(&loaded.effect)?;
    lap();

    let mut config = Config::default();
    config.prewarm_step = STEP;
    let mut world = World::with_config(&config)?;
    let instance = world.spawn(&program, Spawn::at(Vec3::ZERO).seeded(1))?;
    while world.is_warming(instance) == Ok(true) {
        world.step(0.0);
    }
    lap();
    let mut live = 0;
    for step in 1..=MOMENTS[MOMENTS.len() - 1] * 60 {
        if MOMENTS.iter().any(|seconds| seconds * 60 == step) {
            world.step(STEP);
            live = live.max(black_box(world.view()).items().map(|item| item.count()).sum());
        } else {
            world.begin_undrawn(STEP).finish_on(&Serial);
        }
        lap();
    }
    Ok((times, live))
}

/// The effects in a folder and in those within it, but for the parts of others.
fn effects(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut all = Vec::new();
    for entry in fs::read_dir(folder)? {
        match entry?.path() {
            path if path.ends_with("parts") => {}
            path if path.is_dir() => all.extend(effects(&path)?),
            path => all.extend(format_of_file(&path)?.map(|_| path)),
        }
    }
    Ok(all)
}
