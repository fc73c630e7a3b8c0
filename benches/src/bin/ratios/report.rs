//! The tables. Each is one race, so every ratio in it is taken within one run.

use emberlane::SimdLevel;
use emberlane::draw::{ModelRecord, Vertex};
use emberlane_benches::{
    Cast, Contender, Curves, Drawn, Game, Kernel, Memcpy, Memset, Rollback, ScalarFountain, Segments, Sweep,
    Turnover, Workload,
};

use crate::chart::Bar;
use crate::race::{Race, spikiness};

fn header(title: &str, baseline: &str) {
    println!("\n| {title} | Time | {baseline} | Ratio |\n|---|---|---|---|");
}

fn row(name: &str, time: f64, baseline: f64) {
    println!("| {name} | {time:.2} | {baseline:.2} | {:.2} |", time / baseline);
}

/// Returns the bars of the chart.
pub fn speed(cast: &Cast, simd: SimdLevel) -> Vec<Bar> {
    let mut race = Race::default();
    let fountains = Workload::FOUNTAINS.map(|workload| {
        let kernel = race.enter(Kernel::new(workload, simd, false));
        let sweep = race.enter(Sweep::new(race.particles(kernel), false));
        (workload.name, [race.enter(ScalarFountain::new(workload, Curves::Exact)), kernel, sweep])
    });
    let others =
        Workload::VARIATIONS.map(|workload| (workload.name, race.enter(Kernel::new(workload, simd, false))));
    let portable = race.enter(Kernel::new(Workload::FOUNTAIN_100K, SimdLevel::Portable, false));
    let baked = race.enter(ScalarFountain::new(Workload::FOUNTAIN_100K, Curves::Baked));
    let (game, drawn) = (Game::new(cast, simd, false), Drawn::new(Game::new(cast, simd, false), cast, simd));
    let (instances, total) = (game.kernel.world.instances().count(), drawn.list.total());
    let (entries, batches) = (drawn.list.entries().len(), drawn.list.batches().len());
    let bytes = total.vertices * size_of::<Vertex>()
        + total.indices * size_of::<u32>()
        + total.models * size_of::<ModelRecord>();
    let memset = race.enter(Memset::new(bytes, drawn.particles()));
    let (game, drawn) = (race.enter(game), race.enter(drawn));
    let quads = race.enter(Drawn::new(Kernel::new(Workload::FOUNTAIN_100K, simd, false), cast, simd));
    race.run();

    let times = fountains.map(|(name, entries)| (name, entries.map(|entry| race.time(entry))));
    let [scalar, fountain, sweep] = times[1].1;
    println!(
        "\nThe game has {instances} instances of {} effects, and {} particles.",
        cast.0.len(),
        race.particles(game)
    );
    println!(
        "Its first frame has {entries} passes in {batches} batches, and {:.1} MB of geometry.",
        bytes as f64 / 1e6
    );
    header("Real effects", "Sweep of 100k");
    row("game", race.time(game), sweep);
    row("game, draw side", race.time(drawn), sweep);
    row("only filling as many bytes", race.time(memset), sweep);
    row("fountain 100k, draw side", race.time(quads), sweep);
    header("Against the memory limit", "Sweep");
    times.iter().for_each(|&(name, [_, time, sweep])| row(name, time, sweep));
    header("A scalar loop", "Kernel");
    times.iter().for_each(|&(name, [scalar, time, _])| row(name, scalar, time));
    row("fountain 100k, with baked curves", race.time(baked), fountain);
    header("Other kinds of work", "Fountain 100k");
    others.iter().for_each(|&(name, entry)| row(name, race.time(entry), fountain));
    row("fountain 100k, `portable`", race.time(portable), fountain);
    vec![
        Bar::ours(format!("{instances} instances of {} real effects", cast.0.len()), race.time(game)),
        Bar::ours("2000 fountains of 50 particles".into(), race.time(others[0].1)),
        Bar::ours("One fountain of 100,000".into(), fountain),
        Bar::baseline("That fountain in a scalar loop", scalar),
        Bar::baseline("Only reading and writing 52 bytes", sweep),
    ]
}

/// The effects of each folder, of all together and then one by one, each played as the game is.
pub fn folders(cast: &Cast, folders: &[(String, Cast)], simd: SimdLevel) {
    let mut race = Race::default();
    let mut enter = |cast: &Cast| race.enter(Game::new(cast, simd, false));
    let all = Cast(folders.iter().flat_map(|(_, cast)| cast.0.clone()).collect());
    let game = enter(cast);
    let scenes = folders.iter().map(|(name, cast)| (name.as_str(), cast));
    let scenes = scenes.chain((folders.len() > 1).then_some(("all together", &all)));
    let scenes = Vec::from_iter(scenes.map(|(name, cast)| (name, cast.0.len(), enter(cast))));
    let mut alone =
        Vec::from_iter(all.0.iter().map(|effect| (&effect.1, enter(&Cast(vec![effect.clone()])))));
    race.run();

    header("As the game is played", "The game");
    for (name, effects, entry) in scenes {
        let name = format!("{name}: {effects} effects, {} particles", race.particles(entry));
        row(&name, race.time(entry), race.time(game));
    }
    alone.sort_by(|a, b| race.frame_time(b.1).total_cmp(&race.frame_time(a.1)));
    println!(
        "\n| Each effect's instances alone | Format | Particles | Microseconds a frame | Time |\n|---|---|---|---|---|"
    );
    for (loaded, entry) in alone {
        let (particles, microseconds) = (race.particles(entry), race.frame_time(entry) / 1e3);
        let time = if particles > 0 { format!("{:.2}", race.time(entry)) } else { String::new() };
        println!("| {} | {} | {particles} | {microseconds:.1} | {time} |", loaded.effect.name, loaded.format);
    }
}

pub fn threads(cast: &Cast, simd: SimdLevel) {
    let mut race = Race::default();
    let mut pairs = vec![("game", [false, true].map(|parallel| race.enter(Game::new(cast, simd, parallel))))];
    for workload in [Workload::FOUNTAIN_1M, Workload::SWARM] {
        pairs.push((
            workload.name,
            [false, true].map(|parallel| race.enter(Kernel::new(workload, simd, parallel))),
        ));
    }
    for (name, particles) in [("sweep 100k", 100_000), ("sweep 1M", 1_000_000)] {
        pairs.push((name, [false, true].map(|parallel| race.enter(Sweep::new(particles, parallel)))));
    }
    race.run();
    header("One thread", "Two threads");
    pairs.iter().for_each(|&(name, [one, two])| row(name, race.time(one), race.time(two)));
}

pub fn scale(cast: &Cast, simd: SimdLevel) {
    let mut race = Race::default();
    let mut pairs =
        vec![("game", [1.0, 10.0].map(|scale| race.enter(Game::scaled(cast, scale, simd, false))))];
    for workload in [Workload::FOUNTAIN_1M, Workload::SWARM] {
        let sizes = [workload, workload.times(10 * workload.instances)];
        pairs.push((workload.name, sizes.map(|workload| race.enter(Kernel::new(workload, simd, false)))));
    }
    let sweeps = Vec::from_iter(
        pairs.iter().map(|(_, pair)| pair.map(|it| race.enter(Sweep::new(race.particles(it), false)))),
    );
    let asleep = race.enter(Kernel::new(Workload::SWARM.times(20_000), simd, false).asleep());
    race.run();
    header("Ten times as much", "Before");
    for (&(name, [before, after]), [small, large]) in pairs.iter().zip(sweeps) {
        row(name, race.time(after), race.time(before));
        row("a sweep of as many", race.time(large), race.time(small));
    }
    header("Asleep", "Awake");
    row("20,000 × 50", race.time(asleep), race.time(pairs[2].1[1]));
}

pub fn steadiness(_: &Cast, simd: SimdLevel) {
    println!("\n| Steadiness | 99th percentile ÷ median |\n|---|---|");
    for workload in [Workload::FOUNTAIN_10K, Workload::FOUNTAIN_100K] {
        println!("| {} | {:.2} |", workload.name, spikiness(Kernel::new(workload, simd, false)));
    }
}

pub fn ribbons(cast: &Cast, simd: SimdLevel) {
    let mut race = Race::default();
    let mut enter =
        |workload| race.enter(Segments(Drawn::new(Kernel::new(workload, simd, false), cast, simd)));
    let pairs =
        Workload::RIBBONS.map(|(ribbons, quads)| (ribbons.name, quads.name, enter(ribbons), enter(quads)));
    race.run();
    header("Nanoseconds a ribbon's segment, draw side", "A quad");
    for (name, against, ribbons, quads) in pairs {
        let name = format!("{name}, {} segments, against {against}", race.particles(ribbons));
        row(&name, race.time(ribbons), race.time(quads));
    }
}

pub fn host_calls(cast: &Cast, simd: SimdLevel) {
    let mut race = Race::default();
    let workloads = [None, Some(Workload::SWARM), Some(Workload::FOUNTAIN_100K), Some(Workload::FOUNTAIN_1M)];
    let copies = workloads.map(|workload| {
        let kernel = || {
            workload.map_or_else(|| Game::new(cast, simd, false).kernel, |it| Kernel::new(it, simd, false))
        };
        let ways = [false, true].map(|restores| race.enter(Rollback::new(kernel(), restores)));
        (workload.map_or("game", |it| it.name), ways, race.enter(Memcpy::new(race.particles(ways[0]))))
    });
    let (turnover, swarm) =
        (race.enter(Turnover::new(simd)), race.enter(Kernel::new(Workload::SWARM, simd, false)));
    race.run();
    header("Rollback", "`memcpy`");
    for (name, [checkpoint, restore], memcpy) in copies {
        row(&format!("{name}, checkpoint"), race.time(checkpoint), race.time(memcpy));
        row(&format!("{name}, restore"), race.time(restore), race.time(memcpy));
    }
    header("Nanoseconds an instance of the swarm", "One step");
    let step = race.time(swarm) * race.particles(swarm) as f64 / f64::from(Workload::SWARM.instances);
    row("spawn and remove, reserved", race.time(turnover), step);
}
