//! Whatever parses must play. A failure names the seed that repeats it.

use emberlane::{Program, Spawn, World, glam::Vec3};
use emberlane_aurora::Aurora;
use emberlane_common::{Context, Format, Imported, Limits, MemorySource, Severity, testing::is_finite};
use fastrand::Rng;

use super::text::pixel;
use crate::fixture::{Model, Style};

/// A random model's supermodel and chunk, which are random too. Its texture is seldom missing, as painting
/// the stand-in would take most of the test's time.
fn files(seed: u64) -> MemorySource {
    let [base, chunk] = [1, 2].map(|index| Model::random(seed + (index << 32)).to_binary());
    let files = MemorySource::default().with("base.mdl", base).with("sixteen_letters!.mdl", chunk);
    if seed.is_multiple_of(32) { files } else { files.with("spark.tga", pixel(255)) }
}

fn import(bytes: &[u8], files: &MemorySource) -> Option<Imported> {
    let mut context = Context::new(files, Limits::default());
    let imported = Aurora.import("fx.mdl".as_ref(), bytes, &mut context);
    let diagnostics = context.diagnostics.into_vec();
    let error = diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error);
    assert_eq!(error.map(|error| error.span.is_some()), imported.is_none().then_some(true), "{error:?}");
    imported
}

/// Plays each clip, detonates and stops, and returns the number of births.
fn play(Imported { effect, images, .. }: &Imported, seed: u64) -> u64 {
    assert_eq!(images.len(), effect.textures.len());
    let program = Program::compile(effect).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
    // Small pools keep the test quick.
    let mut small = effect.clone();
    for (pool, capacity) in small.pools.iter_mut().zip(program.capacities()) {
        pool.capacity = Some(capacity.min(200));
    }
    let mut world = World::new();
    let handle = world.spawn(&Program::compile(&small).unwrap(), Spawn::at(Vec3::Z).seeded(seed)).unwrap();
    let run = |world: &mut World| {
        for seconds in [0.02, 0.3, 0.02, 1.0] {
            world.step(seconds);
            assert!(is_finite(world), "seed {seed}");
        }
    };
    for node in effect.emitters.iter().filter_map(|emitter| emitter.waits_for) {
        world.bind_node(handle, node, Some(Default::default())).unwrap();
    }
    for clip in 0..effect.clips.len() {
        run(&mut world);
        world.play(handle, clip).unwrap();
        world.signal(handle, 0).unwrap();
    }
    run(&mut world);
    world.stop(handle).unwrap();
    run(&mut world);
    world.stats(handle).unwrap().born
}

#[test]
fn a_random_model_plays_and_is_the_same_effect_in_both_encodings() {
    let mut with_births = 0;
    for seed in 0..400 {
        let (model, files) = (Model::random(seed), files(seed));
        let imported = import(&model.to_binary(), &files).unwrap_or_else(|| panic!("seed {seed}"));
        assert_eq!(
            import(model.to_ascii(Style::Tidy).as_bytes(), &files).as_ref(),
            Some(&imported),
            "seed {seed}"
        );
        with_births += usize::from(play(&imported, seed) > 0);
    }
    assert!(with_births > 100, "only {with_births} models made particles");
}

#[test]
fn a_damaged_model_plays_or_gives_a_located_error() {
    let mut played = 0;
    for seed in 0..400 {
        let (model, rng) = (Model::random(seed), &mut Rng::with_seed(seed));
        let mut bytes = if rng.bool() { model.to_binary() } else { model.to_ascii(Style::Tidy).into_bytes() };
        for _ in 0..rng.usize(1..30) {
            let (from, to) = (rng.usize(..bytes.len() - 4), rng.usize(..bytes.len() - 4));
            bytes.copy_within(from..from + 4, to);
        }
        played += import(&bytes, &files(seed)).map(|imported| play(&imported, seed)).iter().count();
    }
    assert!((100..390).contains(&played), "both outcomes should be common, not {played} effects");
}
