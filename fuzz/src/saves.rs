//! Saved worlds: each is refused and changes nothing, or plays on finitely.

use std::sync::LazyLock;

use emberlane::glam::Affine3A;
use emberlane::{Program, SaveError, SimdLevel, World};
use emberlane_formats::native::unbake;

use crate::games::{call_of, sample_effects};
use crate::play::frugal_world;
use crate::seeds::repository;
use crate::support::FRAME;
use crate::support::forgery::reseal;
use crate::support::host::{Call, Host};
use crate::support::invariants::{assert_numbers_finite, has_finite_numbers};

/// The magic, the version and the checksum.
const SHORTEST: usize = 20;

/// The effect of the stored save among the seeds.
const SAMPLE: &str = "formats/native/tests/samples/v1.emberc";

/// What the seeds play.
static PROGRAMS: LazyLock<Vec<Program>> = LazyLock::new(|| {
    let sample = unbake(&std::fs::read(repository().join(SAMPLE)).unwrap()).unwrap();
    hosts().flat_map(|host| host.programs).chain(Program::compile(&sample)).collect()
});

fn hosts() -> impl Iterator<Item = Host> {
    sample_effects(10).into_iter().map(|effect| Host::new(&[effect], SimdLevel::best()))
}

pub fn seeds() -> Vec<Vec<u8>> {
    const CALLS: u32 = 16;
    let spawn = Call::Spawn { program: 0, transform: Affine3A::IDENTITY, fire_and_forget: false };
    let played = hosts().zip(0..).map(|(mut host, game)| {
        let calls = (0..CALLS).map(|number| call_of(game * CALLS + number));
        [spawn, Call::Step { dt: FRAME, drawn: true }]
            .into_iter()
            .chain(calls)
            .for_each(|call| _ = host.call(call));
        host.world.save()
    });
    played.collect()
}

pub fn check(input: &[u8]) -> bool {
    let (mut save, mut world) = (input.to_owned(), frugal_world());
    if save.len() >= SHORTEST {
        reseal(&mut save);
    }
    let before = world.save();
    if let Err(error) = world.load(&save, &PROGRAMS) {
        assert!(error != SaveError::Damaged || save.len() < SHORTEST, "the checksum was not made good");
        assert!(world.save() == before, "the world has changed despite: {error}");
        return false;
    }
    assert_round_trip(&world);
    for seconds in [0.0, FRAME, 0.12] {
        step(&mut world, seconds);
    }
    for (number, instance) in world.instances().map(|(handle, _)| handle).enumerate().collect::<Vec<_>>() {
        _ = if (number + save.len()).is_multiple_of(2) {
            world.release(instance)
        } else {
            world.restart(instance)
        };
    }
    step(&mut world, FRAME);
    true
}

fn assert_round_trip(world: &World) {
    let (save, mut other) = (world.save(), World::new());
    assert_eq!(other.load(&save, &PROGRAMS), Ok(()));
    assert!(other.save() == save && other.state_hash() == world.state_hash());
}

/// A made-up particle may be past its life or its bounds, so this asks less than `assert_sound`.
fn step(world: &mut World, seconds: f32) {
    world.step(seconds);
    assert!(world.events().iter().all(has_finite_numbers), "{:?}", world.events());
    assert_numbers_finite(world.view());
}
