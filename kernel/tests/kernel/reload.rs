//! Swapping and unloading programs under a running world.

use std::sync::Arc;

use emberlane::effect::{Custom, Expr, Node, Parameter};
use emberlane::glam::{Affine3A, Vec3};
use emberlane::{Batch, Budget, CompileOptions, Effect, Handle, Module, Program, Spawn, World, WorldError};

use crate::support::digest::{Digest, draw_hash};
use crate::support::effects::{burst, fountain};
use crate::support::rig::{compile, items_of};
use crate::support::{FRAME, with};

/// Its emitter stands at the node `nozzle`, and its rate is the parameter `rate`.
fn edition(parameters: [(&str, f32); 2], nodes: [&str; 2]) -> Effect {
    with(fountain(0.0), |effect| {
        effect.parameters = parameters.map(|(name, initial)| Parameter::new(name, initial)).into();
        effect.nodes = nodes.map(|name| Node::new(name, None)).into();
        effect.emitters[0].rate = Expr::parameter(effect.parameter("rate").unwrap());
        effect.emitters[0].node = effect.node("nozzle");
    })
}

fn start(world: &mut World, program: &Program) -> Handle {
    let spawn =
        Spawn::at(Vec3::X).seeded(5).adjusted(|controls| (controls.speed, controls.size) = (2.0, 0.5));
    let instance = world.spawn(program, spawn).unwrap();
    world.set_parameter(instance, "rate", 80.0).unwrap();
    world
        .bind_node(instance, &String::from("nozzle"), Some(Affine3A::from_translation(Vec3::Y * 7.0)))
        .unwrap();
    instance
}

#[test]
fn a_swapped_instance_is_a_new_one_with_all_that_the_host_did_to_the_old() {
    let old = compile(&edition([("rate", 100.0), ("heat", 1.0)], ["nozzle", "hull"]));
    let new = compile(&edition([("heat", 2.0), ("rate", 120.0)], ["fin", "nozzle"]));
    let (mut world, mut fresh) = (World::new(), World::new());
    let (ours, theirs) = (start(&mut world, &old), start(&mut fresh, &new));
    let bystander = world.spawn(&compile(&burst(9, 9.0)), Spawn::default()).unwrap();
    world.step(0.7);
    assert_eq!([(); 2].map(|()| world.swap_program(&old, &new)), [Ok(1), Ok(0)]);
    assert_eq!(world.program(ours), Ok(&new));
    assert_eq!(["rate", "heat"].map(|name| world.parameter(ours, name)), [Ok(80.0), Ok(2.0)]);
    assert_eq!(world.node_transform(ours, "hull"), Err(WorldError::UnknownName("node")));

    [&mut world, &mut fresh].into_iter().for_each(|world| world.step(0.25));
    assert_eq!(world.stats(ours).unwrap().live, 20);
    assert_eq!(draw_hash(items_of(&world, ours)), draw_hash(items_of(&fresh, theirs)));
    assert_eq!(world.stats(bystander).unwrap().live, 9);
}

#[test]
fn what_was_stopped_finished_or_released_does_not_start_again() {
    let [old, new] = [burst(9, 0.5), fountain(100.0)].map(|effect| compile(&effect));
    let mut world = World::new();
    let finished = world.spawn(&old, Spawn::default()).unwrap();
    world.step(1.0);
    let [stopped, released] = [(); 2].map(|()| world.spawn(&old, Spawn::default()).unwrap());
    world.step(FRAME);
    world.stop(stopped).and_then(|()| world.release(released)).unwrap();
    world.swap_program(&old, &new).unwrap();
    world.step(0.2);
    assert_eq!(world.events().iter().map(|event| event.instance).collect::<Vec<_>>(), [stopped, released]);
    world.step(0.2);
    assert_eq!(world.instances().map(|(handle, _)| handle).collect::<Vec<_>>(), [finished, stopped]);
    assert_eq!(world.live(), 0);
}

#[test]
fn a_swap_that_the_budget_refuses_changes_nothing() {
    let [old, new] = [100.0, 1000.0].map(|rate| compile(&fountain(rate)));
    let [mut world, mut untouched] = [(); 2].map(|()| {
        with(World::new(), |world| {
            (0..3).for_each(|_| _ = world.spawn(&old, Spawn::default()));
            world.set_budget(Budget::new(u64::MAX, 5 * world.particle_bytes())).unwrap();
            world.step(0.3);
        })
    });
    assert!(matches!(world.swap_program(&old, &new), Err(WorldError::OverBudget { .. })));
    [&mut world, &mut untouched].into_iter().for_each(|world| world.step(0.3));
    assert_eq!(Digest::of(&world), Digest::of(&untouched));
}

#[test]
fn the_number_reserved_goes_to_the_new_program() {
    let [old, new] = [100.0, 1000.0].map(|rate| compile(&fountain(rate)));
    let mut world = World::new();
    world.reserve(&old, 6).and_then(|()| world.swap_program(&old, &new)).unwrap();
    let bytes = world.bytes();
    (0..6).for_each(|_| _ = world.spawn(&new, Spawn::default()).unwrap());
    assert_eq!(world.bytes(), bytes);
}

/// Lives for as long as its program.
struct Witness(#[expect(dead_code, reason = "only its count matters")] Arc<()>);

impl Module for Witness {
    fn step(&self, _: Batch<'_>) {}
}

#[test]
fn a_swap_or_an_unload_drops_the_program_and_frees_its_memory() {
    for swaps in [true, false] {
        let (count, other) = (Arc::new(()), compile(&burst(9, 9.0)));
        let program = {
            let (mut options, count) = (CompileOptions::default(), count.clone());
            options.modules.register("witness", move |_| Some(Witness(count.clone())));
            let effect =
                with(burst(20_000, 9.0), |effect| effect.pools[0].custom.push(Custom::new("witness", "")));
            Program::compile_with(&effect, &options).unwrap()
        };
        let mut world = World::new();
        world.reserve(&program, 2).unwrap();
        let [ours, bystander] =
            [&program, &other].map(|program| world.spawn(program, Spawn::default()).unwrap());
        world.step(FRAME);
        let (bytes, seen) = (world.bytes(), draw_hash(items_of(&world, bystander)));
        assert_eq!(Arc::strong_count(&count), 2);

        if swaps {
            _ = world.swap_program(&program, &other).unwrap()
        } else {
            world.unload(&program)
        }
        drop(program);
        assert_eq!(Arc::strong_count(&count), 1);
        assert!(world.bytes() < bytes / 20);
        assert_eq!((world.stats(ours).is_ok(), draw_hash(items_of(&world, bystander))), (swaps, seen));
    }
}
