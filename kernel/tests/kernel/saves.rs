//! Worlds as bytes.

use std::cell::Cell;

use emberlane::draw::Particle;
use emberlane::effect::{Assignment, Expr};
use emberlane::glam::Vec3;
use emberlane::{Program, SaveError, SimdLevel, Spawn, World, WorldError};
use proptest::prelude::any;
use proptest::sample::Index;

use crate::rollback::{Standing, answer};
use crate::support::check::for_all;
use crate::support::effects::{burst, fountain};
use crate::support::forgery::reseal;
use crate::support::host::{Call, Host, game};
use crate::support::invariants::{assert_bounds_hold, assert_numbers_finite, has_finite_numbers};
use crate::support::rig::{compile, front_camera, world_with};
use crate::support::{FRAME, with};

fn particles(world: &World) -> Vec<Particle> {
    world.view().items().flat_map(|item| item.particles()).collect()
}

#[test]
fn any_game_goes_on_bit_for_bit_in_a_new_world_on_another_simd_level() {
    for_all(200, (game(), any::<Index>()), |((effects, calls), cut)| {
        let [mut host, mut unbroken] =
            [SimdLevel::Portable, SimdLevel::best()].map(|level| Host::new(&effects, level));
        let (before, after) = calls.split_at(cut.index(calls.len()));
        before.iter().for_each(|&call| _ = unbroken.call(call));
        let programs = with(host.programs.clone(), |programs| programs.reverse());
        host.world.load(&unbroken.world.save(), &programs).unwrap();
        host.recall(&unbroken);
        assert_eq!(Standing::of(&host), Standing::of(&unbroken));

        for &call in after {
            assert_bounds_hold(host.world.view(), &front_camera());
            assert_eq!(answer(&mut host, call), answer(&mut unbroken, call), "after {call:?}");
            // A load draws afresh, and so shows a new tint or parameter before the next step does.
            if let Call::Step { drawn: true, .. } = call {
                assert_eq!(particles(&host.world), particles(&unbroken.world), "after {call:?}");
            }
        }
    });
}

#[test]
fn every_state_of_any_game_loads() {
    for_all(100, game(), |(effects, calls)| {
        let (mut host, mut other) = (Host::new(&effects, SimdLevel::best()), World::new());
        for call in calls {
            _ = host.call(call);
            let save = host.world.save();
            assert_eq!(other.load(&save, &host.programs), Ok(()), "after {call:?}");
            assert!(other.save() == save, "after {call:?}");
        }
    });
}

fn playing(program: &Program, seconds: f32) -> World {
    with(World::new(), |world| {
        world.spawn(program, Spawn::default()).unwrap();
        world.step(seconds);
    })
}

#[test]
fn an_attribute_keeps_the_sign_of_its_zero() {
    let zeros = Assignment::new("zeros", Expr::hit_normal() * Vec3::new(2.0, -2.0, 0.0));
    let program = compile(&with(burst(1, 9.0), |effect| effect.pools[0].birth.push(zeros)));
    let (saved, mut world) = (playing(&program, FRAME), World::new());
    world.load(&saved.save(), &[program]).unwrap();
    assert_eq!(world.state_hash(), saved.state_hash());
}

#[test]
fn a_loaded_world_is_ready_to_be_drawn() {
    let program = compile(&fountain(100.0));
    let (saved, mut world) = (playing(&program, 0.5), World::new());
    world.load(&saved.save(), &[program]).unwrap();
    assert_eq!((particles(&world).len(), particles(&world)), (50, particles(&saved)));
}

#[test]
fn each_kind_of_bad_save_is_refused_by_name_and_leaves_the_world_as_it_was() {
    let programs = [compile(&fountain(20.0))];
    let (save, mut world) = (playing(&programs[0], 0.5).save(), playing(&programs[0], 0.2));
    let before = world.save();
    let expected = |at: usize| Err(if at < 8 { SaveError::NotASave } else { SaveError::Damaged });
    for len in 0..save.len() {
        assert_eq!(world.load(&save[..len], &programs), expected(len));
    }
    for bit in 0..8 * save.len() {
        assert_eq!(
            world.load(&with(save.clone(), |save| save[bit / 8] ^= 1 << (bit % 8)), &programs),
            expected(bit / 8)
        );
    }
    let forged = |edit: &dyn Fn(&mut Vec<u8>)| with(with(save.clone(), edit), |save| reseal(save));
    for len in (20..save.len()).chain([save.len() + 1]) {
        assert_eq!(
            world.load(&forged(&|save| save.resize(len, 0)), &programs),
            Err(SaveError::Invalid("length"))
        );
    }
    assert_eq!(world.load(&forged(&|save| save[8] = 4), &programs), Err(SaveError::TooNew(4)));
    assert!(world.save() == before);
}

#[test]
fn a_save_that_does_not_fit_leaves_the_world_as_it_was() {
    let programs = [100_000, 10].map(|count| compile(&burst(count, 9.0)));
    let mut world = world_with(|config| config.memory_limit = 1 << 20);
    world.load(&playing(&programs[1], FRAME).save(), &programs).unwrap();
    let (before, outcome) = (world.save(), world.load(&playing(&programs[0], 0.0).save(), &programs));
    assert!(matches!(outcome, Err(SaveError::Memory(WorldError::OverMemoryLimit { .. }))), "{outcome:?}");
    assert!(world.save() == before);
}

/// Overwrites a few bytes with a number from the edge of some field's range.
fn mutate(save: &mut [u8], rng: &mut fastrand::Rng) {
    let floats = [
        f32::NAN,
        f32::INFINITY,
        -1.0,
        1e-40,
        1e-12,
        1.0,
        1e9,
        -2e9,
        1e15,
        1e20,
        -1e24,
        1e28,
        1e32,
        f32::MAX,
    ];
    let bytes = match rng.u32(..4) {
        0 => vec![rng.u8(..3)],
        1 => vec![rng.u8(..)],
        2 => floats[rng.usize(..floats.len())].to_le_bytes().into(),
        _ => (u64::MAX >> [0, 1, 13, 32, 63][rng.usize(..5)]).to_le_bytes().into(),
    };
    // The header, the outlines and the first instance hold most of the kinds of field.
    let end = if rng.bool() { save.len() - 16 } else { 2500.min(save.len() - 16) };
    save[rng.usize(12..end)..][..bytes.len()].copy_from_slice(&bytes);
}

#[test]
fn a_made_up_save_is_refused_or_plays_on_finitely() {
    let counts = [Cell::new(0), Cell::new(0)];
    for_all(50, (game(), any::<u64>()), |((effects, calls), seed)| {
        let (mut host, mut rng) = (Host::new(&effects, SimdLevel::best()), fastrand::Rng::with_seed(seed));
        calls.into_iter().take(20).for_each(|call| _ = host.call(call));
        let (save, mut world) = (host.world.save(), world_with(|config| config.memory_limit = 1 << 24));
        for _ in 0..60 {
            let (forged, before) = (with(save.clone(), |save| mutate(save, &mut rng)), world.save());
            let outcome = world.load(&with(forged, |save| reseal(save)), &host.programs);
            counts[usize::from(outcome.is_ok())].update(|count| count + 1);
            if outcome.is_err() {
                assert!(outcome != Err(SaveError::Damaged) && world.save() == before, "{outcome:?}");
                continue;
            }
            for dt in [0.0, FRAME, 0.2] {
                world.step(dt);
                assert!(world.events().iter().all(has_finite_numbers), "{:?}", world.events());
                assert_numbers_finite(world.view());
            }
            for handle in world.instances().map(|(handle, _)| handle).collect::<Vec<_>>() {
                _ = if rng.bool() { world.release(handle) } else { world.restart(handle) };
            }
            world.step(FRAME);
        }
    });
    assert!(counts.iter().all(|count| count.get() > 500), "refused and loaded: {counts:?}");
}
