//! What the first release stored: saves of each format's effects in mid-play, and baked effects.
//!
//! `samples/effects` has the files as they then were, with blank images. `contents.tsv` says what each save held.

use std::fs;
use std::path::PathBuf;

use emberlane::effect::{Emitter, Expr, Interval, Node, Parameter, Pool, Variable};
use emberlane::{CompileOptions, Effect, Handle, Program, SaveError, World};
use emberlane_formats::{LoadOptions, load, native::unbake};

#[path = "../../../kernel/tests/support/forgery.rs"]
mod forgery;

const TOGETHER: &str = "together.embersave";

/// One instance of a save.
struct Held {
    save: &'static str,
    file: &'static str,
    handle: Handle,
    /// Live, born, and the digest.
    contents: (u64, u64, u32),
}

fn held() -> impl Iterator<Item = Held> {
    include_str!("../samples/v1/contents.tsv").lines().skip(1).map(|line| {
        let [save, file, handle, live, born, digest] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let contents =
            (live.parse().unwrap(), born.parse().unwrap(), u32::from_str_radix(digest, 16).unwrap());
        Held { save, file, handle: Handle::from_bits(handle.parse().unwrap()), contents }
    })
}

fn sample(path: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/samples", path].iter().collect()
}

fn stored(name: &str) -> Vec<u8> {
    fs::read(sample("v1").join(name)).unwrap()
}

fn effect(file: &str) -> Effect {
    let mut options = LoadOptions::default();
    options.asset_root = Some(sample("effects"));
    load(sample("effects").join(file), &options).unwrap().effect
}

/// The file's program with another fingerprint, whatever its importer does today.
fn edited(file: &str, edit: impl FnOnce(&mut Effect)) -> Program {
    let mut effect = effect(file);
    effect.properties.push(("edited".into(), file.into()));
    effect.replaces = None;
    edit(&mut effect);
    Program::compile(&effect).unwrap()
}

fn contents(world: &World, handle: Handle) -> (u64, u64, u32) {
    let (stats, mut digest) = (world.stats(handle).unwrap(), 0_u32);
    for run in world.view().items().filter(|item| item.instance() == handle).flat_map(|item| item.runs()) {
        for (lane, &id) in run.id().iter().enumerate() {
            let words = [id].into_iter().chain(run.position().map(|column| column[lane].to_bits()));
            let hash = words.fold(0, |hash, word| (hash ^ word).wrapping_mul(0x0100_0193).rotate_left(13));
            digest = digest.wrapping_add(hash);
        }
    }
    (stats.live, stats.born, digest)
}

/// Opens a save with the programs of its own files, last first, and then plays on and saves again.
fn assert_whole(save: &str, program_of: impl Fn(&str) -> Program) {
    let instances: Vec<_> = held().filter(|held| held.save == save).collect();
    let programs: Vec<_> = instances.iter().rev().map(|held| program_of(held.file)).collect();
    let mut world = World::new();
    assert_eq!((world.load(&stored(save), &programs), world.load_notices()), (Ok(()), &[][..]), "{save}");
    for (held, program) in instances.iter().zip(programs.iter().rev()) {
        let found = (world.program(held.handle), contents(&world, held.handle));
        assert_eq!(found, (Ok(program), held.contents), "{} in {save}", held.file);
    }
    let mut other = World::new();
    assert_eq!(other.load(&world.save(), &programs), Ok(()), "{save}");
    [&mut world, &mut other].into_iter().for_each(|world| world.step(0.1));
    assert_eq!(other.state_hash(), world.state_hash(), "{save}");
}

fn single_saves() -> impl Iterator<Item = &'static str> {
    held().map(|held| held.save).filter(|&save| save != TOGETHER)
}

#[test]
fn each_save_opens_whole_with_todays_importers() {
    for save in single_saves().chain([TOGETHER]) {
        assert_whole(save, |file| Program::compile(&effect(file)).unwrap());
    }
}

#[test]
fn each_save_opens_whole_when_every_fingerprint_has_changed() {
    single_saves().chain([TOGETHER]).for_each(|save| assert_whole(save, |file| edited(file, |_| {})));
}

#[test]
fn each_save_opens_whole_when_tables_or_columns_have_changed() {
    let edits: [fn(&mut Effect); 6] = [
        |effect| effect.parameters.push(Parameter::new("new", 3.0)),
        |effect| effect.nodes.push(Node::new("new", None)),
        |effect| {
            effect.pools.iter_mut().for_each(|pool| {
                let has_heading = pool.look.angle.reads(Variable::Heading);
                pool.look.angle = if has_heading { 0.0.into() } else { Expr::heading() };
            })
        },
        |effect| effect.pools.iter_mut().for_each(|pool| pool.draw.trail = None),
        |effect| effect.pools.iter_mut().for_each(|pool| pool.capacity = Some(3000)),
        |effect| {
            let mut emitter = Emitter::new(effect.pools.len());
            emitter.rate = 7.0.into();
            effect.emitters.push(emitter);
            effect.pools.push(Pool::default());
        },
    ];
    for (number, edit) in edits.into_iter().enumerate() {
        println!("edit {number}");
        single_saves().for_each(|save| assert_whole(save, |file| edited(file, edit)));
    }
}

#[test]
fn an_empty_pool_may_go_and_lives_may_change() {
    assert_whole("confetti.embersave", |file| {
        edited(file, |effect| {
            effect.pools.pop();
            effect.emitters.retain(|emitter| emitter.pool < 3);
            effect.links.clear();
        })
    });
    assert_whole("forge.embersave", |file| {
        edited(file, |effect| effect.pools[0].life = Some(Interval::new(3.0, 4.0).into()))
    });
}

#[test]
fn keyed_values_are_those_of_todays_clips_whatever_their_order() {
    let mut world = World::new();
    world.load(&stored("keyed.embersave"), &[edited("corrected/keyed.mdl", |_| {})]).unwrap();
    let (handle, program) = world.instances().next().unwrap();
    let value = |suffix| {
        let index = program.effect().parameters.iter().position(|known| known.name.ends_with(suffix));
        world.parameter(handle, index.unwrap()).unwrap()
    };
    assert_eq!(world.clip(handle), Ok(Some((1, 0.75))));
    assert_eq!([value("birthrate"), value("velocity")], [40.0, 2.375]);
}

#[test]
fn among_all_the_effects_a_save_finds_its_own() {
    let singles: Vec<_> = held().filter(|held| held.save != TOGETHER).collect();
    let programs: Vec<_> = singles.iter().map(|held| edited(held.file, |_| {})).collect();
    for (held, program) in
        singles.iter().zip(&programs).filter(|(held, _)| !held.file.starts_with("corrected"))
    {
        let mut world = World::new();
        assert_eq!(world.load(&stored(held.save), &programs), Ok(()), "{}", held.file);
        assert_eq!(world.program(held.handle), Ok(program), "{}", held.file);
    }
}

#[test]
fn no_other_effect_is_taken_for_one_that_is_missing() {
    let singles: Vec<_> =
        held().filter(|held| held.save != TOGETHER && !held.file.starts_with("corrected")).collect();
    let programs: Vec<_> = singles.iter().map(|held| edited(held.file, |_| {})).collect();
    for (index, held) in singles.iter().enumerate() {
        let others = [&programs[..index], &programs[index + 1..]].concat();
        let mut world = World::new();
        let outcome = world.load(&stored(held.save), &others);
        let taken = world.program(held.handle);
        assert!(matches!(outcome, Err(SaveError::MissingProgram(_))), "{}: {outcome:?} {taken:?}", held.file);
    }
}

#[test]
fn effects_that_differ_only_in_their_motion_are_told_apart() {
    let programs = [0.5, 1.0, 2.0].map(|scale| {
        edited("aurora/smoke.mdl", |effect| {
            let gravity = &mut effect.pools[0].gravity;
            *gravity = gravity.clone() * scale;
        })
    });
    let mut world = World::new();
    world.load(&stored("smoke.embersave"), &programs).unwrap();
    assert_eq!(world.instances().next().unwrap().1, &programs[1]);
}

#[test]
fn a_choice_that_cannot_be_made_is_an_error_which_a_key_settles() {
    let (save, file, mut world) = (stored("forge.embersave"), "talesmith/forge.tparticles", World::new());
    let [small, large] =
        [1.0, 2.0].map(|size| edited(file, |effect| effect.pools[0].look.size = size.into()));
    let error = world.load(&save, &[small.clone(), large.clone()]).unwrap_err();
    let SaveError::AmbiguousProgram(print) = error else { panic!("{error}") };
    let mut options = CompileOptions::default();
    options.key = Some(format!("{print:016x}"));
    assert!(error.to_string().contains(options.key.as_deref().unwrap()) && world.live() == 0);

    let large = Program::compile_with(large.effect(), &options).unwrap();
    world.load(&save, &[small, large.clone()]).unwrap();
    assert_eq!(world.instances().next().unwrap().1, &large);
}

#[test]
fn a_forged_save_is_refused_or_plays_on() {
    let files = ["aurora/aura.mdl", "aurora/lightning.mdl", "corrected/keyed.mdl", "talesmith/portal.tscene"];
    let (programs, mut counts) = (files.map(|file| edited(file, |_| {})), [0, 0]);
    for held in held().filter(|held| held.save != TOGETHER && files.contains(&held.file)) {
        let save = stored(held.save);
        for at in (12..save.len() - 8).step_by(7) {
            let (mut forged, mut world) = (save.clone(), World::new());
            forged[at] = [0, 1, 2, 0x7F, 0xFF][at % 5];
            forgery::reseal(&mut forged);
            counts[usize::from(world.load(&forged, &programs).is_ok())] += 1;
            world.step(0.05);
            let mut particles = world.view().items().flat_map(|item| item.particles());
            assert!(particles.all(|particle| particle.position.is_finite()), "byte {at} of {}", held.save);
        }
    }
    assert!(counts.iter().all(|&count| count > 50), "refused and loaded: {counts:?}");
}

#[test]
fn each_baked_effect_is_what_its_text_says() {
    let natives: Vec<_> =
        held().filter(|held| held.save != TOGETHER && held.file.ends_with(".ember")).collect();
    assert_eq!(natives.len(), 8);
    for held in natives {
        let baked = unbake(&stored(&held.save.replace(".embersave", ".emberc"))).unwrap();
        assert_eq!(baked, effect(held.file), "{}", held.file);
        assert_whole(held.save, |_| Program::compile(&baked).unwrap());
    }
}
