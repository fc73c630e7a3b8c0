//! The host's vertices for a mesh that is emitted from.

use std::sync::Arc;

use emberlane::effect::*;
use emberlane::glam::{Affine3A, Vec3};
use emberlane::offload::{Recipe, Runner, Substep, attach};
use emberlane::{Checkpoint, Effect, Handle, Program, Spawn, World, WorldError};

use crate::support::check::assert_near;
use crate::support::effects::burst;
use crate::support::rig::{Rig, compile, items_of, world_with};
use crate::support::{FRAME, with};

/// Two triangles that face +Z, of which the second has three times the area.
const REST: [Vec3; 6] =
    [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z, Vec3::new(3.0, 0.0, 1.0), Vec3::new(0.0, 1.0, 1.0)];

/// A burst from the second of two meshes, whose particles keep the normal as their velocity and do not move.
fn emitting(count: u32) -> Effect {
    let mesh = with(Mesh::default(), |mesh| {
        (mesh.positions, mesh.normals, mesh.triangles) =
            (REST.into(), vec![Vec3::Z; 6], vec![[0, 1, 2], [3, 4, 5]]);
    });
    with(burst(count, 100.0), |effect| {
        effect.meshes = vec![mesh; 2];
        let emitter = &mut effect.emitters[0];
        (emitter.shape, emitter.direction, emitter.speed) = (Shape::Mesh(1), Direction::Normal, 1.0.into());
    })
}

fn spawn(world: &mut World, program: &Program) -> Handle {
    world.spawn(program, Spawn::default().seeded(1)).unwrap()
}

/// The position and the velocity of each particle.
fn states(world: &World, handle: Handle) -> Vec<[Vec3; 2]> {
    let of_item = |item: emberlane::draw::Item<'_>| {
        Vec::from_iter(item.particles().map(|it| [it.position, it.velocity]))
    };
    items_of(world, handle).flat_map(of_item).collect()
}

/// Where each particle was a step ago, and its normal.
fn births(world: &mut World, handle: Handle) -> Vec<[Vec3; 2]> {
    world.step(FRAME);
    states(world, handle)
        .into_iter()
        .map(|[position, velocity]| [position - velocity * FRAME, velocity])
        .collect()
}

fn births_from(effect: &Effect, positions: Option<&[Vec3]>, normals: Option<&[Vec3]>) -> Vec<[Vec3; 2]> {
    let mut world = World::new();
    let handle = spawn(&mut world, &compile(effect));
    positions.inspect(|positions| world.set_mesh_positions(handle, 1, positions, normals).unwrap());
    births(&mut world, handle)
}

fn lifted(height: f32) -> [Vec3; 6] {
    REST.map(|position| position + Vec3::Y * height)
}

#[test]
fn each_birth_keeps_its_place_on_its_triangle_and_takes_the_new_normal() {
    let effect = emitting(1000);
    let at_rest = births_from(&effect, None, None);
    assert_eq!(births_from(&effect, Some(&REST), Some(&[Vec3::Z; 6])), at_rest);
    // Only the small triangle is moved, and grows to be the larger.
    let change = Affine3A::from_rotation_x(1.0) * Affine3A::from_scale(Vec3::splat(5.0));
    let moved = with(REST, |all| all[..3].iter_mut().for_each(|it| *it = change.transform_point3(*it)));
    let (flat, given) = (
        births_from(&effect, Some(&moved), None),
        births_from(&effect, Some(&moved), Some(&[Vec3::X * 2.0; 6])),
    );
    assert_eq!((flat.len(), given.len()), (1000, 1000));
    for (([rest, _], flat), given) in at_rest.into_iter().zip(flat).zip(given) {
        let change = if rest.z < 0.5 { change } else { Affine3A::IDENTITY };
        assert_near(flat[0], change.transform_point3(rest), 1e-4);
        assert_near(flat[1], change.transform_vector3(Vec3::Z).normalize(), 1e-5);
        assert_near(given[0], flat[0], 1e-4);
        assert_near(given[1], Vec3::X, 1e-5);
    }
}

#[test]
fn a_mesh_that_collapses_or_is_huge_gives_finite_particles() {
    for (positions, normals) in
        [([Vec3::ONE; 6], None), (REST.map(|it| it * 3e8), Some(&[Vec3::ZERO; 6][..]))]
    {
        let all = births_from(&emitting(50), Some(&positions), normals);
        assert!(
            all.len() == 50
                && all.iter().all(|[position, normal]| position.is_finite() && normal.is_normalized()),
            "{all:?}"
        );
    }
}

#[test]
fn instances_that_share_a_block_have_their_own_vertices_on_every_level() {
    let (effect, heights) = (emitting(7), [Some(10.0), None, Some(20.0), Some(30.0), None, Some(40.0)]);
    let program = compile(&effect);
    let alone =
        heights.map(|height| births_from(&effect, height.map(lifted).as_ref().map(|it| &it[..]), None));
    assert!(alone[2].iter().all(|[position, _]| (19.9..21.1).contains(&position.y)));
    for Rig { mut world, .. } in Rig::on_every_level(&program) {
        let handles = heights.map(|height| {
            let handle = spawn(&mut world, &program);
            height.inspect(|&height| world.set_mesh_positions(handle, 1, &lifted(height), None).unwrap());
            handle
        });
        world.step(FRAME);
        for (handle, alone) in handles.into_iter().zip(&alone) {
            let back = |[position, velocity]: [Vec3; 2]| [position - velocity * FRAME, velocity];
            assert_eq!(&Vec::from_iter(states(&world, handle).into_iter().map(back)), alone);
        }
    }
}

#[test]
fn meshes_are_set_and_reset_one_by_one() {
    let mut effect = emitting(20);
    effect.emitters.push(with(effect.emitters[0].clone(), |emitter| emitter.shape = Shape::Mesh(0)));
    let mut world = World::new();
    let handle = spawn(&mut world, &compile(&effect));
    let heights = |world: &mut World| {
        world.clear(handle).and_then(|()| world.restart(handle)).unwrap();
        let heights =
            births(world, handle).into_iter().map(|[position, _]| ((position.y + 1.0) / 10.0) as u32);
        Vec::from_iter(std::collections::BTreeSet::from_iter(heights))
    };
    world.set_mesh_positions(handle, 0, &lifted(10.0), None).unwrap();
    world.set_mesh_positions(handle, 1, &lifted(20.0), None).unwrap();
    assert_eq!(heights(&mut world), [1, 2]);
    world.set_mesh_positions(handle, 0, &lifted(30.0), Some(&[Vec3::X; 6])).unwrap();
    assert_eq!(heights(&mut world), [2, 3]);
    world.reset_mesh_positions(handle, 1).unwrap();
    assert_eq!(heights(&mut world), [0, 3]);
}

#[test]
fn a_refused_call_changes_nothing() {
    let program = compile(&emitting(20));
    let mut world = World::new();
    let handle = spawn(&mut world, &program);
    let mut tight = world_with(|config| config.memory_limit = world.bytes() + 16);
    let short = spawn(&mut tight, &program);
    assert!(matches!(
        tight.set_mesh_positions(short, 1, &REST, None),
        Err(WorldError::OverMemoryLimit { .. })
    ));

    world.set_mesh_positions(handle, 1, &lifted(10.0), None).unwrap();
    let mut set = |mesh, positions: &[Vec3], normals| {
        world.set_mesh_positions(handle, mesh, positions, normals).unwrap_err()
    };
    let bad = [f32::NAN, f32::INFINITY, -2e9].map(|number| with(REST, |all| all[5].z = number));
    for bad in &bad {
        assert_eq!(set(1, bad, None), WorldError::OutOfRange("position of a vertex"));
        assert_eq!(set(1, &REST, Some(bad)), WorldError::OutOfRange("normal of a vertex"));
    }
    assert_eq!(set(2, &REST, None), WorldError::OutOfRange("mesh"));
    assert_eq!(set(0, &REST, None), WorldError::Conflict("no emitter emits from the mesh"));
    for error in [set(1, &REST[1..], None), set(1, &REST, Some(&[]))] {
        assert!(error.to_string().ends_with("for each of the mesh's vertices"));
    }
    assert_eq!(births(&mut world, handle), births_from(&emitting(20), Some(&lifted(10.0)), None));
}

#[test]
fn a_checkpoint_has_the_vertices_and_a_new_instance_a_swap_and_a_save_do_not() {
    let effect = emitting(20);
    let (at_rest, moved) =
        (births_from(&effect, None, None), births_from(&effect, Some(&lifted(10.0)), None));
    let (program, mut world, [mut before, mut after]) =
        (compile(&effect), World::new(), [(); 2].map(|()| Checkpoint::new()));
    let handle = spawn(&mut world, &program);
    world.checkpoint(&mut before);
    world.set_mesh_positions(handle, 1, &lifted(10.0), None).unwrap();
    world.checkpoint(&mut after);
    world.set_mesh_positions(handle, 1, &lifted(20.0), Some(&REST)).unwrap();
    for world in [&mut world, &mut World::new()] {
        for (checkpoint, expected) in [(&after, &moved), (&before, &at_rest), (&after, &moved)] {
            world.restore(checkpoint).unwrap();
            assert_eq!(&births(world, handle), expected);
        }
        world.remove(handle).unwrap();
        let next = spawn(world, &program);
        assert_eq!(births(world, next), at_rest);
    }
    #[cfg(feature = "serde")]
    {
        world.restore(&after).unwrap();
        world.load(&world.save(), std::slice::from_ref(&program)).unwrap();
        assert_eq!(births(&mut world, handle), at_rest);
    }
    world.restore(&after).unwrap();
    world.swap_program(&program, &compile(&effect)).unwrap();
    assert_eq!(births(&mut world, handle), at_rest);
}

#[test]
fn a_converted_effect_takes_vertices_in_the_worlds_axes() {
    let (effect, moved) = (emitting(50), REST.map(|it| Vec3::new(it.z + 4.0, it.x, it.y)));
    let converted = with(effect.clone(), |it| {
        it.convert(with(Axes::Z_UP, |axes| axes.handedness = Handedness::Left), 100.0)
    });
    let basis = converted.basis();
    for normal in [None, Some(Vec3::Y)] {
        let own = births_from(&effect, Some(&moved), normal.map(|it| [it; 6]).as_ref().map(|it| &it[..]));
        let normals = normal.map(|it| [basis * it / 100.0; 6]);
        let found =
            births_from(&converted, Some(&moved.map(|it| basis * it)), normals.as_ref().map(|it| &it[..]));
        assert_eq!(found.len(), 50);
        own.as_flattened()
            .iter()
            .zip(found.as_flattened())
            .for_each(|(&own, &found)| assert_near(found, basis * own, 1e-2));
    }
}

#[test]
fn a_pool_is_offloaded_or_has_the_hosts_vertices_but_not_both() {
    struct Idle;
    impl Runner for Idle {
        fn run(&self, _: &Substep<'_>) -> u64 {
            0
        }
    }
    let (program, mut world) = (compile(&emitting(20)), World::new());
    let handle = world.spawn(&program, with(Spawn::default(), |spawn| spawn.capacities = &[0])).unwrap();
    let offload =
        |world: &mut World| attach(world, handle, &Recipe::new(&program, 0).unwrap(), 20, Arc::new(Idle));
    let conflict = Err(WorldError::Conflict("an offloaded pool cannot emit from the host's mesh positions"));
    world.set_mesh_positions(handle, 1, &REST, None).unwrap();
    assert_eq!(offload(&mut world), conflict);
    world.reset_mesh_positions(handle, 1).and_then(|()| offload(&mut world)).unwrap();
    assert_eq!(world.set_mesh_positions(handle, 1, &REST, None), conflict);
    world.recall(handle).and_then(|()| world.set_mesh_positions(handle, 1, &REST, None)).unwrap();
}
