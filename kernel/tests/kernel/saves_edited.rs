//! Saves whose effects have been edited since, or are not there.

use emberlane::effect::{Expr, Facing, Geometry, Node, Parameter, Space, Sprite};
use emberlane::glam::{Affine3A, Vec3};
use emberlane::{CompileOptions, Effect, Handle, LoadOutcome, Program, Spawn, World, WorldError};

use crate::support::effects::{add_pool, burst, filled, fountain, stream};
use crate::support::rig::{Rig, compile, items_of};
use crate::support::{FRAME, with};

fn keyed(effect: &Effect, key: &str) -> Program {
    let options = with(CompileOptions::default(), |options| options.key = Some(key.into()));
    Program::compile_with(effect, &options).unwrap()
}

/// The id and the position of each particle of a pool.
fn places(world: &World, handle: Handle, pool: usize) -> Vec<(u32, Vec3)> {
    let items = items_of(world, handle).filter(|item| item.pool() == pool);
    items.flat_map(|item| item.particles()).map(|particle| (particle.id, particle.position)).collect()
}

fn playing<const N: usize>(programs: [Program; N]) -> (World, [Handle; N]) {
    let mut world = World::new();
    let handles = programs.map(|program| world.spawn(&program, Spawn::default()).unwrap());
    world.step(0.5);
    (world, handles)
}

fn reloaded(saved: &World, programs: &[Program]) -> World {
    with(World::new(), |world| world.load(&saved.save(), programs).unwrap())
}

fn outcomes(world: &World) -> Vec<(Handle, LoadOutcome)> {
    world.load_notices().iter().map(|notice| (notice.instance, notice.outcome)).collect()
}

#[test]
fn particles_carry_over_an_edit_and_get_the_new_room() {
    let (saved, [handle]) = playing([compile(&fountain(100.0))]);
    let edited = with(fountain(400.0), |effect| effect.pools[0].look.size = 3.0.into());
    let mut rig = Rig { world: reloaded(&saved, &[compile(&edited)]), handle };
    assert_eq!((places(&rig.world, handle, 0), outcomes(&rig.world)), (places(&saved, handle, 0), vec![]));
    assert_eq!(rig.particles()[0].size, 3.0);
    assert_eq!((rig.run(120, FRAME).stats().born, rig.stats().dropped), (850, 0));
}

#[test]
fn a_column_that_the_save_lacks_starts_as_at_a_birth_and_one_that_is_gone_is_skipped() {
    let streaks = with(fountain(100.0), |effect| {
        let sprite = with(Sprite::default(), |sprite| sprite.facing = Facing::Streak);
        effect.pools[0].draw.geometry = Geometry::Sprite(sprite);
        effect.pools[0].look.size = Expr::birth_scale().into();
    });
    let (saved, [handle]) = playing([keyed(&fountain(100.0), "a")]);
    let world = reloaded(&saved, &[keyed(&streaks, "a")]);
    let run = items_of(&world, handle).next().unwrap().runs().next().unwrap();
    assert_eq!((run.tail(), run.size()), (Some(run.position()), &[1.0; 50][..]));
    assert_eq!(
        places(&reloaded(&world, &[keyed(&fountain(100.0), "a")]), handle, 0),
        places(&saved, handle, 0)
    );
}

#[test]
fn shortened_lives_end_in_time() {
    let (saved, [handle]) = playing([keyed(&burst(10, f32::INFINITY), "a")]);
    let mut rig = Rig { world: reloaded(&saved, &[keyed(&burst(10, 1.0), "a")]), handle };
    assert_eq!([0.4, 0.2].map(|dt| rig.step(dt).stats().live), [10, 0]);
}

#[test]
fn rows_are_found_by_name_wherever_they_have_moved() {
    let effect = |pools: &[&str], names: &[&str], initial: f32| {
        with(Effect::default(), |effect| {
            effect.parameters = names.iter().map(|&name| Parameter::new(name, initial)).collect();
            effect.nodes = names.iter().map(|&name| Node::new(name, None)).collect();
            for &name in pools {
                let pool = add_pool(effect, 1.0);
                (effect.pools[pool].name, effect.emitters[pool].rate) =
                    (name.into(), (20.0 * name.len() as f32).into());
            }
        })
    };
    let (mut saved, [handle]) = playing([keyed(&effect(&["smoke", "ash"], &["set", "left"], 1.0), "fire")]);
    let there = Affine3A::from_translation(Vec3::X);
    saved.set_parameter(handle, "set", 5.0).unwrap();
    saved.bind_node(handle, "set", Some(there)).unwrap();

    let edited = keyed(&effect(&["glow", "ash", "smoke"], &["new", "left", "set"], 2.0), "fire");
    let mut rig = Rig { world: reloaded(&saved, &[edited]), handle };
    assert_eq!([0, 1, 2].map(|pool| rig.pool(pool).len()), [0, 30, 50]);
    assert_eq!([0, 1, 2].map(|parameter| rig.parameter(parameter)), [2.0, 2.0, 5.0]);
    assert_eq!((rig.step(0.25).node(2), rig.node(0), rig.pool(0).len()), (there, Affine3A::IDENTITY, 20));
}

#[test]
fn an_instance_whose_pools_no_longer_match_starts_afresh_and_the_host_is_told() {
    let local = with(stream(100.0, 1.0), |effect| effect.pools[0].space = Space::Local);
    for (before, after, live) in [(stream(100.0, 1.0), local, 25), (filled(100, 1.0), filled(10, 1.0), 10)] {
        let (mut saved, [edited, other]) = playing([keyed(&before, "a"), keyed(&fountain(40.0), "b")]);
        saved.adjust(edited, |controls| controls.size = 2.0).unwrap();
        let mut world = reloaded(&saved, &[keyed(&fountain(40.0), "b"), keyed(&after, "a")]);
        assert_eq!(
            (outcomes(&world), &*world.load_notices()[0].key),
            (vec![(edited, LoadOutcome::Restarted)], "a")
        );
        assert_eq!((places(&world, other, 0), world.live()), (places(&saved, other, 0), 20));
        world.step(0.25);
        assert_eq!((world.stats(edited).unwrap().live, world.controls(edited).unwrap().size), (live, 2.0));
    }
}

#[test]
fn a_missing_effect_costs_only_its_own_instances() {
    let kept = keyed(&fountain(40.0), "kept");
    let (saved, [gone, other]) = playing([keyed(&fountain(41.0), "gone"), kept.clone()]);
    let mut world = reloaded(&saved, &[kept.clone(), keyed(&fountain(42.0), "another")]);
    assert_eq!(outcomes(&world), [(gone, LoadOutcome::Missing)]);
    assert_eq!(places(&world, other, 0), places(&saved, other, 0));
    world.spawn(&kept, Spawn::default()).unwrap();
    assert_eq!(world.stats(gone), Err(WorldError::StaleHandle));
}

#[test]
fn a_key_outranks_likeness_and_a_save_from_before_the_keys_still_opens() {
    let (saved, [handle]) = playing([keyed(&fountain(40.0), "a")]);
    let programs = [keyed(&fountain(40.0), "b"), keyed(&stream(5.0, 2.0), "a")];
    assert_eq!(reloaded(&saved, &programs).program(handle), Ok(&programs[1]));
    assert_eq!(reloaded(&saved, &programs[..1]).program(handle), Ok(&programs[0]));

    let named = |rate| with(fountain(rate), |effect| effect.name = "jet".into());
    let (saved, [handle]) = playing([compile(&named(40.0))]);
    let programs = [compile(&fountain(40.0)), keyed(&named(50.0), "fx/jet")];
    assert_eq!(reloaded(&saved, &programs).program(handle), Ok(&programs[1]));
}

#[test]
fn effects_that_share_a_key_are_told_apart_by_likeness_and_never_by_a_guess() {
    let (saved, [jet, puff]) = playing([compile(&fountain(40.0)), compile(&burst(9, 2.0))]);
    let programs = [burst(10, 2.0), fountain(41.0), fountain(42.0)].map(|effect| compile(&effect));
    let world = reloaded(&saved, &programs[..2]);
    assert_eq!([jet, puff].map(|handle| world.program(handle)), [Ok(&programs[1]), Ok(&programs[0])]);
    let world = reloaded(&saved, &programs);
    assert_eq!((outcomes(&world), world.live()), (vec![(jet, LoadOutcome::Ambiguous)], 9));
}
