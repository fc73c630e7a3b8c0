//! Settings of a pool's room, life and motion that do nothing.

use emberlane::effect::{Expiry, Obstruction, Pool, Surface};
use emberlane_common::Code;

use super::{Row, changed, has_life};

pub(super) fn check(pool: &Pool, row: &mut Row<'_, '_>) {
    let plain = Pool::default();
    if pool.capacity.is_some() {
        row.ignores(changed!(pool, plain; capacity_limit), "beside `capacity`", "remove `capacity`");
    }
    if pool.step.life.is_some() {
        let life = changed!(pool, plain; life).filter(|_| pool.life.is_some());
        row.ignores(life, "beside `step.life`", "remove `step.life`");
    } else if !has_life(pool) {
        // Holding is what a particle without a life does anyway.
        row.needs(changed!(pool, plain; expiry).filter(|_| pool.expiry != Expiry::Hold), "life");
        let wears =
            |surface: &Surface| surface.rebound.as_ref().is_some_and(|rebound| rebound.life_loss > 0.0);
        let surfaces = pool.surfaces.iter().enumerate().filter(|(_, surface)| wears(surface));
        row.needs(surfaces.map(|(index, _)| format!("surfaces.{index}.rebound.life_loss")), "life");
    }
    if pool.capacity == Some(0) {
        row.warn(
            Code::NO_EFFECT,
            "capacity",
            "this pool has room for nothing",
            "raise `capacity`, or remove it",
        );
    }
    if !pool.surfaces.iter().any(|surface| surface.reports) {
        let help = "give a surface `reports = true`, or remove it";
        row.ignores(changed!(pool, plain; hits_per_beat), "while no surface reports", help);
    }
    if pool.drag == 0.0 {
        row.needs(changed!(pool, plain; drags_last), "drag");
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
    if pool.sink.as_ref().is_some_and(|sink| sink.radius == 0.0) {
        row.needs(["sink"], "sink.radius");
    }
}
