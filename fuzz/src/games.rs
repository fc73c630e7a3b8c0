//! Arbitrary effects and calls, from the generators of the kernel's property tests.
//!
//! An input is a list of records, each a kind and a seed for one generator. So a mutation adds, drops or changes
//! one part of an effect or one call, and leaves the others as they were.

use emberlane::glam::{Affine3A, Vec3};
use emberlane::{Checkpoint, Effect, SimdLevel};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{RngAlgorithm, TestRng, TestRunner};

use crate::support::FRAME;
use crate::support::arbitrary::base_effect;
use crate::support::arbitrary::parts::{PARTS, add_parts};
use crate::support::digest::Digest;
use crate::support::host::{Call, Host, InstanceCall, call};

const RECORD_BYTES: usize = 5;
const MOST_RECORDS: usize = 64;
/// Seconds. Each step of it can have 64 sub-steps, and each of those 64 parts of a head start.
const LONGEST_PREWARM: f32 = 0.1;
const SPAWN: Call = Call::Spawn { program: 0, transform: Affine3A::IDENTITY, fire_and_forget: false };

thread_local! {
    static BASES: BoxedStrategy<Effect> = base_effect().boxed();
    static CALLS: BoxedStrategy<Call> = call().boxed();
}

type Record = (u8, u32);

/// The first record picks an effect, and the others add parts to it. Every SIMD level must give the same bits.
pub fn any_effect(input: &[u8]) -> bool {
    let effect = [effect_of(&records(input))];
    let mut hosts: Vec<_> = SimdLevel::available().map(|level| Host::new(&effect, level)).collect();
    let (best, others) = hosts.split_last_mut().unwrap();
    let step = |dt| Call::Step { dt, drawn: true };
    let moved = Affine3A::from_translation(Vec3::X) * Affine3A::from_scale(Vec3::new(-2.0, 0.5, 1.0));
    let [go, play, signal, stop] =
        [InstanceCall::Move(moved), InstanceCall::Play(1), InstanceCall::Signal(0), InstanceCall::Stop]
            .map(|call| Call::On(0, call));
    let scenery = Call::Surround { wind: Vec3::X, camera: Vec3::Z, ground: Some(Vec3::NEG_Y * 0.1) };
    for call in [scenery, SPAWN, step(FRAME), go, play, signal, step(0.14), step(FRAME), stop, step(0.2)] {
        let expected = (best.call_and_check(call), Digest::of(&best.world));
        for host in &mut *others {
            assert_eq!((host.call(call), Digest::of(&host.world)), expected, "after {call:?} on {effect:?}");
        }
    }
    !best.programs.is_empty()
}

/// Records build two effects, make calls, or roll back or reload a twin of the game, which must go on alike.
pub fn any_calls(input: &[u8]) -> bool {
    const KINDS: u8 = 16;
    const CHECKPOINT: u8 = 4;
    const SAVE: u8 = 5;
    let records = records(input);
    let effects = [0..2, 2..CHECKPOINT].map(|kinds| {
        let own = records.iter().filter(|(kind, _)| kinds.contains(&(kind % KINDS)));
        effect_of(&own.map(|&(_, seed)| ((seed >> 24) as u8, seed)).collect::<Vec<_>>())
    });
    let [mut host, mut twin] = [(); 2].map(|()| Host::new(&effects, SimdLevel::best()));
    assert_eq!(host.call_and_check(SPAWN), twin.call(SPAWN));
    for (kind, seed) in records {
        match kind % KINDS {
            ..CHECKPOINT => {}
            CHECKPOINT => {
                let mut checkpoint = Checkpoint::new();
                twin.world.checkpoint(&mut checkpoint);
                _ = twin.call(call_of(seed));
                twin.world.restore(&checkpoint).unwrap();
                twin.recall(&host);
            }
            SAVE => twin.world.load(&host.world.save(), &twin.programs).unwrap(),
            _ => {
                let call = call_of(seed);
                assert_eq!(host.call_and_check(call), twin.call(call), "{call:?}");
            }
        }
        assert_eq!(host.world.state_hash(), twin.world.state_hash(), "after the record ({kind}, {seed})");
    }
    !host.programs.is_empty()
}

pub fn seeds() -> Vec<Vec<u8>> {
    random_inputs(16, 30).collect()
}

/// Effects that have most kinds of part between them.
pub fn sample_effects(count: usize) -> Vec<Effect> {
    random_inputs(count, 14).map(|input| effect_of(&records(&input))).collect()
}

pub fn call_of(seed: u32) -> Call {
    CALLS.with(|calls| sample(calls, seed))
}

fn random_inputs(count: usize, records: usize) -> impl Iterator<Item = Vec<u8>> {
    let mut rng = fastrand::Rng::with_seed(1);
    (0..count).map(move |_| (0..records * RECORD_BYTES).map(|_| rng.u8(..)).collect())
}

fn records(input: &[u8]) -> Vec<Record> {
    let whole = input.as_chunks::<RECORD_BYTES>().0.iter().take(MOST_RECORDS);
    whole.map(|&[kind, seed @ ..]| (kind, u32::from_le_bytes(seed))).collect()
}

fn effect_of(records: &[Record]) -> Effect {
    let base = BASES.with(|bases| sample(bases, records.first().map_or(0, |&(_, seed)| seed)));
    let parts = records.iter().skip(1).map(|&(kind, seed)| (usize::from(kind) % PARTS.len(), seed));
    let mut effect = add_parts(base, &parts.collect::<Vec<_>>());
    effect.prewarm = effect.prewarm.min(LONGEST_PREWARM);
    for emitter in &mut effect.emitters {
        emitter.prewarm = emitter.prewarm.min(LONGEST_PREWARM * emitter.time_scale);
    }
    effect
}

fn sample<S: Strategy>(strategy: &S, seed: u32) -> S::Value {
    // This generator's first numbers show its seed, so that is spread out first.
    let state = fastrand::Rng::with_seed(seed.into()).u128(..).to_le_bytes();
    let config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::from_seed(RngAlgorithm::XorShift, &state));
    strategy.new_tree(&mut runner).unwrap().current()
}
