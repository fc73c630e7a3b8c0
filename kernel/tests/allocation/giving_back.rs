//! Memory that is not needed is not held.

use emberlane::{Checkpoint, Config, Handle, Program, Spawn, World, WorldError};

use super::{allocations, growth, spawn};
use crate::support::effects::{add_parameter, burst, stream};
use crate::support::rig::{compile, world_with};
use crate::support::{FRAME, with};

#[test]
fn programs_that_are_fired_forgotten_and_dropped_are_freed() {
    for steps_between in [0, 3] {
        let mut world = World::new();
        let held = growth(|| {
            for _ in 0..4000 {
                world.spawn(&compile(&burst(100, 0.01)), Spawn::default().fire_and_forget()).unwrap();
                (0..steps_between).for_each(|_| world.step(FRAME));
            }
            assert_eq!(allocations(|| (0..3).for_each(|_| world.step(FRAME))), 0);
        });
        // The slots stay for the next such crowd, until a trim.
        assert!(held < if steps_between == 0 { 6 << 20 } else { 1 << 14 }, "{held}");
    }
}

#[test]
fn a_program_is_kept_until_the_host_drops_it() {
    let (program, mut world) = (compile(&burst(10_000, 0.01)), World::new());
    world.spawn(&program, Spawn::default().fire_and_forget()).unwrap();
    let [kept, freed] = [None, Some(program)].map(|dropped| {
        drop(dropped);
        (0..3).for_each(|_| world.step(FRAME));
        world.bytes()
    });
    assert!(kept > 400_000 && freed < 10_000, "{kept} and {freed}");
}

/// Many instances, of which only these are left.
fn cut_down(many: usize, kept: &[usize]) -> (World, Vec<Handle>) {
    let (program, mut world) = (compile(&stream(10.0, 1.0)), World::new());
    let handles: Vec<_> = (0..many).map(|_| spawn(&mut world, &program)).collect();
    world.step(0.2);
    let gone = handles.iter().enumerate().filter(|(number, _)| !kept.contains(number));
    gone.for_each(|(_, &handle)| world.remove(handle).unwrap());
    (world, handles)
}

#[test]
fn trim_leaves_the_last_of_a_crowd_one_page_and_one_slot() {
    for kept in [0, 50_000, 99_999] {
        let (mut world, handles) = cut_down(100_000, &[kept]);
        world.trim();
        assert!(world.bytes() < 600_000, "{}", world.bytes());
        assert_eq!(allocations(|| world.step(0.2)), 0);
        assert_eq!(world.stats(handles[kept]).unwrap().live, 4);
        assert_eq!(world.stats(handles[7]), Err(WorldError::StaleHandle));
    }
}

#[test]
fn trim_changes_no_handle_and_no_result() {
    let [trimmed, untouched] = [true, false].map(|trims| {
        let (mut world, handles) = cut_down(1000, &[3, 500, 998]);
        let (program, mut checkpoint) = (world.program(handles[3]).unwrap().clone(), Checkpoint::new());
        let mut story = Vec::new();
        for round in 0..4 {
            if trims {
                world.trim();
            }
            world.checkpoint(&mut checkpoint);
            (0..50).for_each(|_| _ = spawn(&mut world, &program));
            world.restore(&checkpoint).unwrap();
            let later: Vec<_> = (0..[5, 300, 1200, 20][round]).map(|_| spawn(&mut world, &program)).collect();
            world.step(0.3);
            story.push((
                world.state_hash(),
                world.view().items().map(|item| item.instance()).collect::<Vec<_>>(),
            ));
            later
                .iter()
                .rev()
                .filter(|handle| handle.to_bits() % 17 != 0)
                .for_each(|&handle| world.remove(handle).unwrap());
        }
        if trims {
            world.trim();
        }
        #[cfg(feature = "serde")]
        let story = (story, world.save());
        story
    });
    assert!(trimmed == untouched);
}

#[test]
fn a_parameter_that_stays_within_its_earlier_values_allocates_nothing() {
    let effect = with(stream(0.0, 1.0), |effect| effect.emitters[0].rate = add_parameter(effect, 100.0));
    let mut world = World::new();
    let handle = spawn(&mut world, &compile(&effect));
    let mut set = |rates: [f32; 3]| {
        allocations(|| rates.into_iter().for_each(|rate| world.set_parameter(handle, 0, rate).unwrap()))
    };
    assert_eq!(
        [[0.0, 50.0, 100.0], [900.0; 3], [20.0, 500.0, 900.0]].map(|rates| set(rates) > 0),
        [false, true, false]
    );
}

#[test]
#[cfg(target_os = "linux")]
fn room_that_is_never_used_is_not_resident_and_the_default_limit_ends_it() {
    let resident = || {
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        let line = status.lines().find(|line| line.starts_with("VmRSS")).unwrap();
        line.split_whitespace().nth(1).unwrap().parse::<usize>().unwrap() << 10
    };
    let program = compile(&with(stream(10.0, 1.0), |effect| effect.pools[0].capacity = Some(16_000_000)));
    let (mut world, before) = (World::new(), resident());
    let error = (0..9).find_map(|_| world.spawn(&program, Spawn::default()).err());
    world.step(0.2);
    assert!(matches!(error, Some(WorldError::OverMemoryLimit { .. })), "{error:?}");
    assert!(world.live() >= 2 && world.bytes() <= Config::default().memory_limit);
    // The other tests of this process take some too.
    assert!(
        resident().saturating_sub(before) < world.bytes() / 4,
        "{} of {}",
        resident() - before,
        world.bytes()
    );
}

#[test]
fn freeing_the_last_of_many_dropped_programs_allocates_nothing() {
    let mut world = World::new();
    for life in [0.01; 80].into_iter().chain([0.1]) {
        world.spawn(&compile(&burst(10, life)), Spawn::default().fire_and_forget()).unwrap();
    }
    assert_eq!(allocations(|| (0..12).for_each(|_| world.step(FRAME))), 0);
    assert_eq!(world.instances().count(), 0);
}

/// A world that has no memory left for another instance of `program`.
fn filled_with(program: &Program) -> (World, Vec<Handle>) {
    let mut world = world_with(|config| config.memory_limit = 1 << 20);
    let handles = Vec::from_iter(core::iter::from_fn(|| world.spawn(program, Spawn::default()).ok()));
    assert!(handles.len() > 300, "{}", handles.len());
    (world, handles)
}

#[test]
fn any_removed_instance_makes_room_in_a_full_world() {
    let program = compile(&stream(10.0, 1.0));
    let (mut world, handles) = filled_with(&program);
    for handle in [handles[3], handles[200]] {
        world.remove(handle).unwrap();
        assert_eq!(allocations(|| _ = spawn(&mut world, &program)), 0);
    }
}

#[test]
#[cfg(feature = "serde")]
fn a_world_loads_its_own_save_into_the_memory_that_it_has() {
    let (program, mut world) = (compile(&stream(10.0, 1.0)), World::new());
    let handles = Vec::from_iter((0..256).map(|_| spawn(&mut world, &program)));
    handles[..128].iter().for_each(|&handle| world.remove(handle).unwrap());
    world.trim();
    let before = world.bytes();
    world.load(&world.save(), &[program]).unwrap();
    assert_eq!((world.bytes(), world.instances().count()), (before, 128));
}

#[test]
fn the_hosts_vertices_take_tracked_memory_once_and_give_it_back() {
    use emberlane::effect::{Mesh, Shape};
    let vertices = vec![emberlane::glam::Vec3::X; 10_000];
    let effect = with(stream(600.0, 0.1), |effect| {
        let mut mesh = Mesh::default();
        (mesh.positions, mesh.normals, mesh.triangles) =
            (vertices.clone(), vertices.clone(), vec![[0, 1, 2]]);
        (effect.meshes, effect.emitters[0].shape) = (vec![mesh], Shape::Mesh(0));
    });
    let (program, mut world, mut checkpoint) = (compile(&effect), World::new(), Checkpoint::new());
    let handle = world.spawn(&program, Spawn::default()).unwrap();
    let before = world.bytes();
    let taken = growth(|| world.set_mesh_positions(handle, 0, &vertices, Some(&vertices)).unwrap());
    assert!(taken >= 240_000 && world.bytes() - before == taken as usize, "{taken}");
    world.checkpoint(&mut checkpoint);
    for normals in [Some(&vertices[..]), None, Some(&vertices[..])] {
        let frame = || {
            world.set_mesh_positions(handle, 0, &vertices, normals).unwrap();
            world.step(FRAME);
            world.restore(&checkpoint).unwrap();
            world.checkpoint(&mut checkpoint);
        };
        assert_eq!(allocations(frame), 0);
    }
    world.reset_mesh_positions(handle, 0).unwrap();
    world.trim();
    assert!(world.bytes() <= before);
    world.restore(&checkpoint).unwrap();
    assert!(world.bytes() > 240_000);
}
