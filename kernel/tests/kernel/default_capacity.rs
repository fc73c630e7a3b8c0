//! A capacity that `compile` works out has room for every birth that the effect makes by itself.

use std::cell::Cell;

use emberlane::effect::{
    Action, Assignment, Burst, Cue, Cycle, Expiry, Expr, Interval, Link, Response, SignalBurst, Track,
    Trigger,
};
use emberlane::glam::Vec3;
use emberlane::{Config, Effect, Program, Spawn};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::check::for_all;
use crate::support::effects::{
    add_carried, add_children, add_opening, add_parameter, add_pool, burst, floor, keys, link, scatter,
    stream,
};
use crate::support::rig::Rig;
use crate::support::with;

/// Changes an effect, given one of its first three pools and some numbers from 0.01 to 1.
type Part = fn(&mut Effect, usize, [f32; 4]);

fn small() -> Expr {
    Expr::parameter(1)
}

const PARTS: &[(&str, Part)] = &[
    ("rate", |e, n, [a, ..]| e.emitters[n].rate = (a * 60.0).into()),
    ("keyed rate", |e, n, _| e.emitters[n].rate = Expr::parameter(0)),
    ("keyed scale", |e, n, _| e.emitters[n].rate = e.emitters[n].rate.clone() * small()),
    ("cycle", |e, n, [a, b, c, _]| {
        e.emitters[n].cycle = Some(with(Cycle::new(a, b < 0.7), |cycle| cycle.delay = c * c))
    }),
    ("burst", |e, n, [a, b, c, d]| {
        e.emitters[n].bursts.push(with(Burst::new(a * a, 2), |burst| {
            (burst.firings, burst.interval, burst.count) =
                (1 + (b * 5.0) as u32, c * c, Interval::new(2.0, 2.0 + d * 3.0).into());
        }))
    }),
    ("volley", |e, n, [a, ..]| {
        e.emitters[n].on_signal = Some(SignalBurst::new(vec![0], if a < 0.5 { small() } else { 3.0.into() }))
    }),
    ("upkeep", |e, n, [a, ..]| e.emitters[n].keep = Some(if a < 0.5 { small() } else { 3.0.into() })),
    ("clip", |e, _, [a, b, c, d]| {
        let rate = Track::Parameter(0, keys([(0.0, 0.0), (a * b, 200.0 * c), (a, -50.0)]));
        let clip = add_opening(e, a, vec![rate, Track::Parameter(1, keys([(0.0, 4.0 * b), (a * c, d)]))]);
        (clip.looping, clip.cues) = (d < 0.5, [0.0, a * c, a].map(|time| Cue::new(time, 0)).into());
    }),
    ("life", |e, n, [a, b, ..]| e.pools[n].life = Some(Interval::new(a * a, b * b).into())),
    ("shared life", |e, n, _| e.pools[n].step.life = Some(small())),
    ("swelling rate", |e, n, [a, ..]| e.emitters[n].rate = ((Expr::time() * 9.0).sin() + 1.0) * (a * 60.0)),
    ("computed life", |e, n, [a, ..]| e.pools[n].life = Some(Expr::speed().min(2.0) * a + 0.01)),
    ("life at birth", |e, n, [a, ..]| {
        e.pools[n].birth = vec![Assignment::new("life", Expr::life() * (a * 3.0))]
    }),
    ("kill", |e, n, [a, ..]| e.pools[n].step.kill = Expr::position().y().less(-a * 0.2)),
    ("time scale", |e, n, [a, ..]| e.emitters[n].time_scale = 0.25 + a * 3.0),
    ("family", |e, n, _| e.pools[n..n + 2].iter_mut().for_each(|pool| pool.family = Some(0))),
    ("hold", |e, n, _| e.pools[n].expiry = Expiry::Hold),
    ("floor", |e, n, _| e.pools[n].colliders.push(floor(-0.1, Response::Kill))),
    ("children", |e, n, [a, ..]| {
        e.links.push(link(n, if a < 0.5 { Trigger::Birth } else { Trigger::Death }, n + 1, 2, 0.0))
    }),
    ("move", |e, n, [a, ..]| {
        e.links.push(Link::new(n, Trigger::Death, Action::move_to(n + 1, Vec3::ONE, a < 0.5)))
    }),
    ("carry", |e, n, [a, b, ..]| {
        e.emitters[n + 1].rate = (b * 20.0).into();
        let head_start = (a - 0.5).max(0.0);
        e.links.push(Link::new(n, Trigger::Birth, Action::carry(n + 1, false, u32::MAX, head_start)))
    }),
];

fn effects() -> impl Strategy<Value = Effect> {
    let part = (0..PARTS.len(), 0_usize..3, proptest::array::uniform4(0.01_f32..1.0)).no_shrink();
    vec(part, 0..18).prop_map(|parts| {
        with(Effect::default(), |effect| {
            (0..4).for_each(|_| _ = add_pool(effect, 0.3));
            effect.emitters[0].bursts.push(Burst::new(0.0, 1));
            effect.emitters.iter_mut().for_each(|emitter| scatter(emitter, 0.0, Interval::new(0.0, 2.0)));
            [0.0, 1.0].into_iter().for_each(|initial| _ = add_parameter(effect, initial));
            effect.signals.push(String::new());
            for (part, pool, numbers) in parts {
                PARTS[part].1(effect, pool, numbers);
                effect.name += &format!("{} {pool} {numbers:?}; ", PARTS[part].0);
            }
        })
    })
}

/// Other births, or a keyed count, can have a kept count replace its pool in every sub-step, however short.
/// Nothing bounds the children of those.
fn disturbs_a_kept_count(effect: &Effect) -> bool {
    effect.emitters.iter().filter(|emitter| emitter.keep.is_some()).any(|emitter| {
        let is_fed = effect.pools[emitter.pool].family.is_some()
            || effect.links.iter().any(|link| link.pool + 1 == emitter.pool);
        let flickers =
            emitter.keep == Some(small()) && effect.links.iter().any(|link| link.pool == emitter.pool);
        is_fed || flickers || emitter.rate != 0.0 || !emitter.bursts.is_empty() || emitter.on_signal.is_some()
    })
}

#[test]
fn no_birth_is_dropped_at_any_step() {
    let born = Cell::new(0);
    for_all(
        1000,
        (effects().prop_filter("unbounded", |effect| !disturbs_a_kept_count(effect)), 0.004_f32..0.12),
        |(effect, dt)| {
            let Some(program) =
                Program::compile(&effect).ok().filter(|program| program.capacities().sum::<u32>() < 20_000)
            else {
                return;
            };
            let stats =
                Rig::start(&program, &Config::default(), Spawn::default()).run((3.0 / dt) as u32, dt).stats();
            assert_eq!(
                stats.dropped,
                0,
                "{} has room for {:?}",
                effect.name,
                program.capacities().collect::<Vec<_>>()
            );
            born.set(born.get() + stats.born);
        },
    );
    assert!(born.get() > 50_000, "only {born:?} births were checked");
}

#[track_caller]
fn assert_room(effect: &Effect, dt: f32) {
    let stats = Rig::new(effect).run(200, dt).stats();
    assert!(stats.dropped == 0 && stats.born > 10, "{stats:?}");
}

#[test]
fn there_is_room_for_the_children_of_a_kept_count_with_short_lives() {
    let mut effect = stream(0.0, 1.0);
    (effect.pools[0].life, effect.emitters[0].keep) =
        (Some(Interval::new(0.001, 0.13).into()), Some(1.0.into()));
    add_children(&mut effect, 0, Trigger::Birth, 2, 0.3);
    assert_room(&effect, 0.004);
}

#[test]
fn there_is_room_for_a_head_start_at_the_peak_of_a_keyed_rate() {
    let mut effect = burst(1, 0.3);
    let emitter = add_carried(&mut effect, 0, 0.0, 0.3, false);
    effect.links[0].action = Action::carry(emitter, false, u32::MAX, 0.25);
    effect.emitters[emitter].rate = add_parameter(&mut effect, 0.0);
    add_opening(
        &mut effect,
        0.12,
        vec![Track::Parameter(0, keys([(0.0, 0.0), (0.04, 100.0), (0.12, -50.0)]))],
    );
    assert_room(&effect, 0.04);
}
