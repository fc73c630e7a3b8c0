//! The frame that a particle shows.

use std::collections::BTreeMap;

use emberlane::draw::Particle;
use emberlane::effect::{Curve, FirstFrame, Flipbook, FrameRate, Interval, Playback, Term, Variable};
use proptest::prelude::*;
use proptest::sample::select;

use super::steps;
use crate::support::check::for_all;
use crate::support::effects::{add_flipbook, burst};
use crate::support::rig::{Rig, compile};
use crate::support::with;

/// The frames that `flipbook` has, and the first of them.
fn run_of(flipbook: &Flipbook) -> (u32, u32) {
    let [first, last] = [&flipbook.first, &flipbook.last].map(|end| end.as_constant().unwrap() as u32);
    (last - first + 1, first)
}

/// The frames from the first that a particle has come to at `age`, before any head start.
fn frame(flipbook: &Flipbook, age: f64, life: f64) -> u32 {
    let (frames, _) = run_of(flipbook);
    let mut pass: Vec<u32> = (0..frames).collect();
    if flipbook.playback == Playback::PingPong {
        pass.extend((1..frames - 1).rev());
    }
    let played = match &flipbook.rate {
        FrameRate::PerLife(passes) => {
            age / life * f64::from(passes.as_constant().unwrap()) * pass.len() as f64
        }
        FrameRate::PerSecond(rate) => age * f64::from(rate.as_constant().unwrap()),
        FrameRate::Played(line) => match &line.0[..] {
            [Term::Variable(Variable::T), Term::Curve(line)] => age / life * f64::from(line.keys[1].value),
            other => unimplemented!("{other:?}"),
        },
        other => unimplemented!("{other:?}"),
    } as usize;
    pass[if flipbook.playback == Playback::Once { played.min(pass.len() - 1) } else { played % pass.len() }]
}

/// How far a particle's frame is ahead of the plain one. `None` at the very moment of a change.
fn head_start(flipbook: &Flipbook, particle: &Particle) -> Option<u32> {
    let (frames, first) = run_of(flipbook);
    let [before, after] =
        [-1e-6, 1e-6].map(|nudge| frame(flipbook, f64::from(particle.age) + nudge, particle.life.into()));
    assert!((first..first + frames).contains(&particle.frame), "{particle:?}");
    (before == after).then_some((particle.frame - first + frames - before) % frames)
}

fn flipbooks() -> impl Strategy<Value = Flipbook> {
    let playback = select(vec![Playback::Once, Playback::Loop, Playback::PingPong]);
    let pace = prop_oneof![
        (0.0_f32..4.0).prop_map(|passes| FrameRate::PerLife(passes.into())),
        (0.0_f32..40.0).prop_map(|rate| FrameRate::PerSecond(rate.into())),
        (0.0_f32..30.0)
            .prop_map(|played| FrameRate::Played(Curve::linear([(0.0, 0.0), (1.0, played)]).into())),
    ];
    let start = select(vec![FirstFrame::Same, FirstFrame::Random, FirstFrame::InTurn]);
    (0.0_f32..7.0, 0.0_f32..9.0, playback, pace, start).prop_map(|(first, more, playback, pace, start)| {
        with(Flipbook::new(1, playback), |book| {
            (book.first, book.last, book.rate, book.start) =
                (first.into(), (first + more).into(), pace, start);
        })
    })
}

#[test]
fn flipbooks_play_by_the_rules() {
    for_all(80, (flipbooks(), steps(30)), |(flipbook, steps)| {
        let effect = with(burst(150, 1.0), |effect| {
            effect.pools[0].life = Some(Interval::new(0.2, 1.0).into());
            add_flipbook(&mut effect.pools[0], flipbook.clone());
        });
        for mut rig in Rig::on_every_level(&compile(&effect)) {
            let mut starts = BTreeMap::new();
            for particle in steps.iter().flat_map(|&dt| rig.step(dt).particles()) {
                let Some(start) = head_start(&flipbook, &particle) else { continue };
                assert_eq!(*starts.entry(particle.id).or_insert(start), start, "{particle:?}");
            }
            let (frames, _) = run_of(&flipbook);
            let used = (0..frames).filter(|frame| starts.values().any(|start| start == frame));
            assert!(used.eq(0..if flipbook.start == FirstFrame::Same { 1 } else { frames }));
        }
    });
}
