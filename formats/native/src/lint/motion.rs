//! Settings of a pool's room, life and motion that do nothing.

use emberlane::effect::{Curve, Domain, Drift, Expiry, Force, Obstruction, Pool, Repeat};
use emberlane::glam::Vec3;
use emberlane_common::Code;

use super::{Row, changed};

pub(super) fn check(pool: &Pool, row: &mut Row<'_, '_>) {
    let plain = Pool::default();
    if pool.capacity.is_some() {
        row.ignores(changed!(pool, plain; capacity_limit), "beside `capacity`", "remove `capacity`");
    }
    if pool.shared_life.is_some() {
        let lives = changed!(pool, plain; life, shortest_life).filter(|_| pool.life.is_some());
        row.ignores(lives, "beside `shared_life`", "remove `shared_life`");
    } else if pool.life.is_none() {
        row.needs(changed!(pool, plain; shortest_life), "life");
        // Holding is what a particle without a life does anyway.
        row.needs(changed!(pool, plain; expiry).filter(|_| pool.expiry != Expiry::Hold), "life");
        let wears =
            pool.surfaces.iter().enumerate().filter(|(_, it)| it.rebound.is_some_and(|it| it.wear > 0.0));
        row.needs(wears.map(|(index, _)| format!("surfaces.{index}.rebound.wear")), "life");
    }
    if pool.capacity == Some(0) {
        row.warn(
            Code::NO_EFFECT,
            "capacity",
            "this pool has room for nothing",
            "raise `capacity`, or remove it",
        );
    }
    if pool.gravity == Vec3::ZERO {
        row.needs(changed!(pool, plain; gravity_scale, gravity_takes_scale), "gravity");
    }
    if !pool.surfaces.iter().any(|surface| surface.reports) {
        let help = "give a surface `reports = true`, or remove it";
        row.ignores(changed!(pool, plain; hits_per_beat), "while no surface reports", help);
    }
    if pool.drag == 0.0 {
        row.needs(changed!(pool, plain; drags_last), "drag");
    }
    for (index, force) in pool.forces.iter().enumerate() {
        if let Some(help) = cure_if_nothing(force) {
            let path = format!("forces.{index}");
            row.warn(Code::NO_EFFECT, &path, "this force is always 0", format_args!("{help}, or remove it"));
        }
    }
    if let Some(drift) = &pool.drift {
        if drift.linear == Vec3::ZERO && drift.linear_curve != Drift::default().linear_curve {
            row.needs(["drift.linear_curve"], "drift.linear");
        }
        clock(&drift.linear_curve, "drift.linear_curve", pool, row);
        clock(&drift.speed_curve, "drift.speed_curve", pool, row);
    }
    for (index, sway) in pool.sways.iter().enumerate() {
        if sway.axis == Vec3::ZERO {
            row.needs([format!("sways.{index}.curve")], "axis");
        }
        clock(&sway.curve, &format!("sways.{index}.curve"), pool, row);
    }
    for (index, surface) in pool.surfaces.iter().enumerate() {
        if surface.obstruction == Obstruction::Solids(0) {
            row.ignores(
                [format!("surfaces.{index}.obstruction.solids")],
                "with no layers",
                "set a bit for each",
            );
        }
    }
    if pool.sink.is_some_and(|sink| sink.radius == 0.0) {
        row.needs(["sink"], "sink.radius");
    }
}

fn cure_if_nothing(force: &Force) -> Option<&'static str> {
    let is_weak = match force {
        Force::Constant(acceleration) => return (*acceleration == Vec3::ZERO).then_some("give it a vector"),
        Force::Random(axes) => {
            return axes.iter().all(|axis| axis.min == 0.0 && axis.max == 0.0).then_some("give it a range");
        }
        Force::Turbulence(turbulence) if turbulence.waves.iter().all(|wave| wave.amplitude == Vec3::ZERO) => {
            return Some(
                "give it `waves`, such as `[{ amplitude = [1, 0, 0], frequency = [0, 2, 3], rate = 1 }]`",
            );
        }
        Force::Turbulence(turbulence) => turbulence.strength.keys.iter().all(|key| key.value == 0.0),
        Force::Attractor(attractor) => attractor.strength == 0.0,
        Force::Waves(waves) => waves.strength == 0.0,
        Force::Pull(pull) => pull.strength == 0.0,
        _ => false,
    };
    is_weak.then_some("give it a `strength`")
}

/// Warns of a curve over the life whose keys the life never reaches.
pub(super) fn clock<T: PartialEq>(curve: &Curve<T>, path: &str, pool: &Pool, row: &mut Row<'_, '_>) {
    if curve.domain != Domain::Life || curve.keys.iter().all(|key| key.value == curve.keys[0].value) {
        return;
    }
    let help = "for times in seconds, write `{ keys = [...], domain = \"age\" }`";
    // A bolt's points have a life fraction and no life.
    if pool.life.is_none() && pool.shared_life.is_none() && pool.guide.is_none() {
        row.warn(
            Code::NO_EFFECT,
            path,
            "this curve runs over a life, and the pool's particles have none",
            help,
        );
    } else if curve.repeat == Repeat::Hold && curve.keys.iter().any(|key| key.time > 1.0) {
        row.warn(
            Code::NO_EFFECT,
            path,
            "this curve runs over a life from 0 to 1, so it never reaches its last key",
            help,
        );
    }
}
