//! Many engines set the CPU to treat denormal floats as zero. That must not change a bit.
//!
//! This is a binary of its own, so that the setting can reach no other test.
#![cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#![expect(unsafe_code)]

#[allow(dead_code, reason = "the other test binaries use the rest")]
mod support;

use std::arch::asm;
use std::hint::black_box;

use emberlane::SimdLevel;
use emberlane::effect::{Curve, Key, Segment};
use emberlane::glam::Vec3;
use emberlane::limits::{MAX_MAGNITUDE, MIN_MAGNITUDE};

use support::FRAME;
use support::check::for_all;
use support::digest::Digest;
use support::effects::stream;
use support::executors::{Threads, Wrapped};
use support::host::{Host, game};
use support::rig::{Rig, compile};
use support::scene::{SCRIPTS, Scene, plain::syrup};

/// Sets or clears FTZ, which flushes results, and DAZ, which flushes inputs, for this thread.
#[cfg(target_arch = "x86_64")]
fn set_flushing(on: bool) {
    const DEFAULT: u32 = 0x1F80;
    const FTZ_AND_DAZ: u32 = 1 << 15 | 1 << 6;
    let control = if on { DEFAULT | FTZ_AND_DAZ } else { DEFAULT };
    // SAFETY: it reads four bytes that are ours, and exceptions stay masked. The compiler assumes
    // that nothing flushes, as it does in those engines; surviving that is what is tested.
    unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const control, options(nostack, readonly)) }
}

/// Sets or clears FZ, which flushes both results and inputs, for this thread.
#[cfg(target_arch = "aarch64")]
fn set_flushing(on: bool) {
    // SAFETY: the register's other bits keep their default of 0. See also the x86-64 version.
    unsafe { asm!("msr fpcr, {}", in(reg) u64::from(on) << 24, options(nostack)) }
}

/// Whether denormal results, and denormal inputs, count as zero.
#[inline(never)]
fn flushes() -> [bool; 2] {
    let (normal, denormal) = (black_box(f32::MIN_POSITIVE), black_box(f32::from_bits(1 << 20)));
    [normal * black_box(0.5), denormal * black_box(1e10)].map(|product| black_box(product).to_bits() == 0)
}

fn with_flushing<T>(on: bool, work: impl FnOnce() -> T) -> T {
    let [was_on, _] = flushes();
    set_flushing(on);
    assert_eq!(flushes(), [on; 2], "the setting did not take effect");
    let result = black_box(black_box(work)());
    set_flushing(was_on);
    result
}

#[test]
fn each_scene_has_the_pinned_bits_whichever_threads_flush() {
    for (level, script) in SimdLevel::available().flat_map(|level| SCRIPTS.map(|script| (level, script))) {
        for (caller, workers) in [(true, true), (true, false), (false, true)] {
            let executor = Wrapped(Threads(2), |job: &dyn Fn()| with_flushing(workers, job));
            let digest = with_flushing(caller, || {
                Scene::new(script, level).play(|world, _, dt| world.step_on(dt, &executor))
            });
            assert_eq!(
                digest, script.pinned,
                "{level}, flushing in the caller: {caller}, in workers: {workers}"
            );
        }
    }
}

#[test]
fn strong_drag_never_leads_into_the_denormals() {
    const STEPS: usize = 60;
    let effect = syrup();
    let kept = (-effect.pools[0].drag.as_constant().unwrap() * FRAME).exp();
    let mut unguarded = std::iter::successors(Some(1.0_f32), |speed| Some(speed * kept)).take(STEPS);
    assert!(unguarded.any(f32::is_subnormal), "the drag is too weak to prove anything");

    let play = || {
        let rigs = Rig::on_every_level(&compile(&effect)).collect::<Vec<_>>();
        rigs.into_iter()
            .map(|mut rig| [(); STEPS].map(|()| Digest::of(&rig.step(FRAME).world)))
            .collect::<Vec<_>>()
    };
    assert_eq!(with_flushing(true, play), with_flushing(false, play));
}

#[test]
fn the_start_of_a_very_flat_curve_is_no_denormal() {
    let flat = Key::with_segment(0.0, Vec3::ZERO, Segment::Cubic(Vec3::ZERO, Vec3::ZERO));
    let mut effect = stream(600.0, 1.0);
    effect.pools[0].look.color =
        Curve::new(vec![flat, Key::new(MAX_MAGNITUDE, Vec3::Z * MIN_MAGNITUDE)]).into();
    let play = || Digest::of(&Rig::new(&effect).step(1.0).world);
    assert_eq!(with_flushing(true, play), with_flushing(false, play));
}

#[test]
fn any_game_has_the_same_bits_with_flushing() {
    for_all(300, game(), |(effects, calls)| {
        let mut hosts =
            [false, true].map(|on| (on, with_flushing(on, || Host::new(&effects, SimdLevel::best()))));
        for call in calls {
            let [exact, flushed] = hosts
                .each_mut()
                .map(|(on, host)| with_flushing(*on, || (host.call(call), Digest::of(&host.world))));
            assert_eq!(exact, flushed, "after {call:?}");
        }
    });
}
