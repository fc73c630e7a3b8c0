//! A world that is restored or loaded goes on as if nothing had happened.

use std::cell::Cell;

use emberlane::{Checkpoint, Event, Handle, SimdLevel, Spawn, Stats, World, WorldError};
use proptest::collection::vec;
use proptest::prelude::any;
use proptest::sample::Index;

use crate::support::check::for_all;
use crate::support::digest::{Digest, draw_hash};
use crate::support::effects::fountain;
use crate::support::host::{Call, Host, call, game};
use crate::support::rig::{Rig, compile};
use crate::support::scene::{SCRIPTS, Scene};
use crate::support::{FRAME, with};

/// All that a game can learn of its world, but for events and drawing.
#[derive(Debug, PartialEq)]
pub struct Standing {
    hash: u64,
    time: f64,
    instances: Vec<(Handle, Result<Stats, WorldError>)>,
    #[cfg(feature = "serde")]
    save: Vec<u8>,
}

impl Standing {
    pub fn of(Host { world, spawned, .. }: &Host) -> Self {
        Self {
            hash: world.state_hash(),
            time: world.time(),
            instances: spawned.iter().map(|&handle| (handle, world.stats(handle))).collect(),
            #[cfg(feature = "serde")]
            save: world.save(),
        }
    }
}

/// Makes a call, and returns its outcome with the events of a step.
pub fn answer(host: &mut Host, call: Call) -> (Result<(), WorldError>, Vec<Event>, Standing) {
    let outcome = host.call(call);
    let events = if let Call::Step { .. } = call { host.world.events().to_vec() } else { Vec::new() };
    (outcome, events, Standing::of(host))
}

#[test]
fn any_game_goes_on_bit_for_bit_after_a_detour_and_a_restore() {
    let particles_restored = Cell::new(0);
    for_all(200, (game(), any::<Index>(), vec(call(), 0..25)), |((effects, calls), cut, detour)| {
        let [mut host, mut unbroken] = [(); 2].map(|()| Host::new(&effects, SimdLevel::best()));
        let (before, after) = calls.split_at(cut.index(calls.len()));
        before.iter().for_each(|&call| assert_eq!(host.call(call), unbroken.call(call)));
        let mut checkpoint = Checkpoint::new();
        // What a checkpoint has held before makes no difference.
        with(Host::new(&effects, SimdLevel::best()), |other| {
            after.iter().for_each(|&call| _ = other.call(call))
        })
        .world
        .checkpoint(&mut checkpoint);
        host.world.checkpoint(&mut checkpoint);
        detour.iter().for_each(|&call| _ = host.call(call));
        host.world.restore(&checkpoint).unwrap();
        host.recall(&unbroken);
        assert_eq!((Standing::of(&host), host.world.events()), (Standing::of(&unbroken), &[][..]));
        particles_restored.set(particles_restored.get() + host.world.live());

        for &call in after {
            assert_eq!(
                draw_hash(host.world.view().items()),
                draw_hash(unbroken.world.view().items()),
                "before {call:?}"
            );
            assert_eq!(answer(&mut host, call), answer(&mut unbroken, call), "after {call:?}");
        }
    });
    assert!(particles_restored.get() > 3000, "only {particles_restored:?} particles were restored");
}

#[test]
fn the_scenes_have_the_pinned_bits_if_they_keep_moving_to_another_world() {
    for script in SCRIPTS {
        let (mut spare, mut checkpoint) = (World::new(), Checkpoint::new());
        let digest = Scene::new(script, SimdLevel::best()).play(|world, frame, dt| {
            if frame % 5 == 2 {
                world.checkpoint(&mut checkpoint);
                world.step(0.1);
                std::mem::swap(world, &mut spare);
                world.restore(&checkpoint).unwrap();
            }
            world.step(dt);
        });
        assert_eq!(digest, script.pinned);
    }
}

#[test]
fn old_handles_hold_again_and_later_ones_are_given_out_again() {
    let program = compile(&fountain(100.0));
    let (mut world, mut checkpoint) = (World::new(), Checkpoint::new());
    let old = world.spawn(&program, Spawn::default()).unwrap();
    world.checkpoint(&mut checkpoint);
    let [first, second] = [(); 2].map(|()| {
        world.remove(old).unwrap();
        let later = [(); 2].map(|()| world.spawn(&program, Spawn::default()).unwrap());
        world.step(FRAME);
        let digest = Digest::of(&world);
        world.restore(&checkpoint).unwrap();
        assert!(later.iter().all(|&handle| world.stats(handle) == Err(WorldError::StaleHandle)));
        (later, digest)
    });
    assert_eq!(first, second);
    assert_eq!(world.remove(Handle::from_bits(0)), Err(WorldError::StaleHandle));
    assert_eq!(world.remove(Handle::from_bits(old.to_bits())), Ok(()));
}

#[test]
fn the_state_hash_shows_each_call_that_changes_what_is_to_come() {
    type Change = fn(&mut World, Handle) -> Result<(), WorldError>;
    let calls: [Change; 9] = [
        |_, _| Ok(()),
        World::stop,
        World::clear,
        World::restart,
        World::remove,
        |world, handle| world.emit(handle, 0, 1),
        |world, handle| world.emit(handle, 0, 2),
        |world, handle| world.seek(handle, 0.1),
        |world, handle| world.seek(handle, 0.2),
    ];
    let hashes = calls.map(|call| Rig::new(&fountain(100.0)).step(0.3).call(call).world.state_hash());
    assert_eq!(std::collections::HashSet::from(hashes).len(), hashes.len());
}
