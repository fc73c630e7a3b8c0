//! A saved world of each version that has been released, which plays the baked sample.
//!
//! The first two hold one world, with something in every part of the layout: a budget, scenery, a blast, a free slot, a released
//! sleeper, and a tinted instance with a bound node and births that the host has asked for.

use emberlane::glam::{Affine3A, Vec3, Vec4};
use emberlane::{Budget, Lod, Priority, Program, Spawn, World};
use emberlane_native::unbake;

use crate::support::BAKED_SAMPLE;

const SAVES: [&[u8]; 2] =
    [include_bytes!("../samples/v1.embersave"), include_bytes!("../samples/v2.embersave")];

fn loaded(save: &[u8]) -> World {
    let mut world = World::new();
    world.load(save, &[Program::compile(&unbake(BAKED_SAMPLE).unwrap()).unwrap()]).unwrap();
    world
}

#[test]
fn each_version_opens_whole() {
    for world in SAVES.map(loaded) {
        let handles: Vec<_> = world.instances().map(|(handle, _)| handle).collect();
        let controls = world.controls(handles[0]).unwrap();
        assert_eq!((world.live(), handles.len(), world.load_notices()), (185, 2, &[][..]));
        assert_eq!(
            (world.budget(), world.environment().camera),
            (Budget::new(5000, 1 << 24), Vec3::X * 64.0)
        );
        assert_eq!((controls.tint, controls.priority), (Vec4::new(1.0, 0.5, 0.25, 1.0), Priority::High));
        assert_eq!(controls.lod, Some(Lod::new(10.0, 500.0, 0.5)));
        assert!(world.controls(handles[1]).unwrap().sleeps_unseen);
    }
}

#[test]
fn all_versions_play_on_alike() {
    let hashes = SAVES.map(loaded).map(|mut world| {
        let at_first = world.state_hash();
        (0..30).for_each(|_| world.step(1.0 / 30.0));
        (at_first, world.state_hash())
    });
    assert!(hashes[0] == hashes[1] && hashes[0].0 != hashes[0].1, "{hashes:x?}");
}

/// Takes an instance round a circle, through these frames.
fn circle(world: &mut World, frames: std::ops::Range<u8>) {
    let (handle, _) = world.instances().next().unwrap();
    for frame in frames {
        let at = [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z][usize::from(frame % 4)];
        world.set_transform(handle, Affine3A::from_translation(at)).unwrap();
        world.step(0.125);
    }
}

#[test]
fn version_3_keeps_ribbons_in_mid_swing() {
    let program = Program::compile(&unbake(include_bytes!("../samples/v4.emberc")).unwrap()).unwrap();
    let (mut played, mut loaded) = (World::new(), World::new());
    played.spawn(&program, Spawn::default().seeded(7)).unwrap();
    circle(&mut played, 0..6);
    loaded.load(include_bytes!("../samples/v3.embersave"), &[program]).unwrap();
    assert_eq!((loaded.live(), loaded.load_notices()), (played.live(), &[][..]));
    [&mut played, &mut loaded].into_iter().for_each(|world| circle(world, 6..9));
    assert_eq!(loaded.state_hash(), played.state_hash());
}
