//! A saved world of each version that has been released, which plays the baked sample.

use emberlane::effect::{Blast, Solid};
use emberlane::glam::{Affine3A, Vec3, Vec4};
use emberlane::{Budget, HeightField, Lod, Priority, Program, Spawn, World, WorldError};
use emberlane_native::unbake;

use crate::support::BAKED_SAMPLE;

const SAVE: &[u8] = include_bytes!("../samples/v1.embersave");

fn program() -> Program {
    Program::compile(&unbake(BAKED_SAMPLE).unwrap()).unwrap()
}

/// What the sample was saved from: something in every part of the layout.
fn played(program: &Program) -> Result<World, WorldError> {
    let mut world = World::new();
    world.set_budget(Budget::new(5000, 1 << 24))?;
    world.set_solids(&[(Solid::Sphere { center: Vec3::X * 90.0, radius: 40.0 }, 1)])?;
    let terrain =
        Affine3A::from_cols_array_2d(&[[900.0, 0.0, 0.0], [0.0, 0.0, 1.0], [0.0, 900.0, 0.0], [-450.0; 3]]);
    world.set_height_fields(&[HeightField::new([400.0, 420.0, 380.0, 410.0], 2, terrain)?.on_layers(4)])?;
    let [removed, main, sleeper] = [1, 2, 3].map(|seed| world.spawn(program, Spawn::default().seeded(seed)));
    let (main, sleeper) = (main?, sleeper?);
    world.remove(removed?)?;
    world.adjust(main, |controls| {
        (controls.tint, controls.priority) = (Vec4::new(1.0, 0.5, 0.25, 1.0), Priority::High);
        controls.lod = Some(Lod::new(10.0, 500.0, 0.5));
    })?;
    world.bind_node(main, "tip", Some(Affine3A::from_translation(Vec3::Z * 100.0)))?;
    world.step(0.3);
    world.release(sleeper)?;
    world.adjust(sleeper, |controls| controls.sleeps_unseen = true)?;
    world.clear(sleeper)?;
    world.set_visible(sleeper, false)?;
    world.shift_origin(Vec3::X * 64.0)?;
    world.step(0.1);
    world.blast(Vec3::ZERO, Blast::new(300.0, 50.0, 1.0))?;
    world.set_transform(main, Affine3A::from_translation(Vec3::Y * 30.0))?;
    world.emit(main, 1, 3)?;
    Ok(world)
}

#[test]
fn version_1_loads_and_plays_on_as_ever() {
    let mut world = World::new();
    world.load(SAVE, &[program()]).unwrap();
    let (live, loaded) = (world.live(), world.state_hash());
    (0..30).for_each(|_| world.step(1.0 / 30.0));
    assert_eq!((live, loaded, world.state_hash()), (185, 0x46900D9391E70816, 0x598F9830A3C639A7));
}

/// When the layout has to change, raise the version and add a sample.
#[test]
fn version_1_is_what_a_world_writes() {
    assert!(played(&program()).unwrap().save() == SAVE);
}
