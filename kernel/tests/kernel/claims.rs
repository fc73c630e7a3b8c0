//! Threads that race for the tables and pages of a step. It is small enough for Miri, and reaches all of the kernel's `unsafe`.

use emberlane::effect::{Action, Link, Trigger};
use emberlane::{Checkpoint, SimdLevel, Spawn, World};

use crate::support::digest::Digest;
use crate::support::effects::{add_children, burst};
use crate::support::executors::Threads;
use crate::support::rig::{compile, world_with};
use crate::support::{FRAME, with};

/// Two programs of so many are enough for a job.
const PARTICLES: u32 = if cfg!(miri) { 20 } else { 5000 };
const PROGRAMS: usize = 8;

/// Its particles die in the second step, and each leaves a child. The tables that report deaths are cut into pages.
fn crowd() -> World {
    let effect =
        with(burst(PARTICLES, 1.5 * FRAME), |effect| _ = add_children(effect, 0, Trigger::Death, 1, 1.0));
    let reporting =
        with(effect.clone(), |effect| effect.links.push(Link::new(0, Trigger::Death, Action::Report)));
    with(world_with(|config| config.simd = Some(SimdLevel::Portable)), |world| {
        for effect in [&effect, &reporting].into_iter().cycle().take(PROGRAMS) {
            world.spawn(&compile(effect), Spawn::default()).unwrap();
        }
    })
}

#[test]
fn threads_that_race_for_every_job_give_the_serial_bits() {
    let (mut serial, mut raced) = (crowd(), crowd());
    for _ in 0..2 {
        let step = raced.begin(FRAME);
        let jobs = step.jobs();
        assert!(jobs >= PROGRAMS / 2, "{jobs}");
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
