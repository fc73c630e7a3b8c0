//! A saved world of each version that has been released, which plays the baked sample.
//!
//! Both hold one world, with something in every part of the layout: a budget, scenery, a blast, a free slot, a released
//! sleeper, and a tinted instance with a bound node and births that the host has asked for.

use emberlane::glam::{Vec3, Vec4};
use emberlane::{Budget, Lod, Priority, Program, World};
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
