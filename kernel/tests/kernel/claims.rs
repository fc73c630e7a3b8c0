//! Threads that race for the pages of a step. It is small enough for Miri, and reaches all of the kernel's `unsafe`.

use emberlane::effect::Trigger;
use emberlane::{Checkpoint, SimdLevel, Spawn, World};

use crate::support::digest::Digest;
use crate::support::effects::{add_children, burst};
use crate::support::executors::Threads;
use crate::support::rig::{compile, world_with};
use crate::support::{FRAME, with};

/// Enough for a job of its own.
const PARTICLES: u32 = if cfg!(miri) { 20 } else { 8000 };
const PROGRAMS: usize = 4;

/// Its particles die in the second step, and each leaves a child.
fn crowd() -> World {
    let effect =
        with(burst(PARTICLES, 1.5 * FRAME), |effect| _ = add_children(effect, 0, Trigger::Death, 1, 1.0));
    with(world_with(|config| config.simd = Some(SimdLevel::Portable)), |world| {
        (0..PROGRAMS).for_each(|_| _ = world.spawn(&compile(&effect), Spawn::default()).unwrap());
    })
}

#[test]
fn threads_that_race_for_every_job_give_the_serial_bits() {
    let (mut serial, mut raced) = (crowd(), crowd());
    for _ in 0..2 {
        let step = raced.begin(FRAME);
        let jobs = step.jobs();
        assert!(jobs >= PROGRAMS, "{jobs}");
        std::thread::scope(|scope| {
            scope.spawn(|| (0..=jobs).for_each(|job| step.run_job(job)));
            scope.spawn(|| (0..=jobs).rev().for_each(|job| step.run_job(job)));
        });
        step.finish();
        serial.step(FRAME);
    }
    // Two sub-steps, between which the pages are opened again.
    raced.step_on(0.06, &Threads(3));
    serial.step(0.06);
    assert_eq!(Digest::of(&raced), Digest::of(&serial));
    assert_eq!(raced.live(), PROGRAMS as u64 * u64::from(PARTICLES));

    let checkpoint = with(Checkpoint::new(), |checkpoint| raced.checkpoint(checkpoint));
    let restored = with(World::new(), |world| world.restore(&checkpoint).unwrap());
    assert_eq!(restored.state_hash(), serial.state_hash());
}
