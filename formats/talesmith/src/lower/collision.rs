//! The ground, and the host's solids.

use emberlane::{
    effect::{Obstruction, Pool, Rebound, Surface},
    glam::Vec3,
};

use super::check::Check;
use crate::document::Collision;

/// The most hits that Talesmith reports for one emitter in a frame.
const HITS_PER_FRAME: u32 = 16;

/// Adds the pool's surfaces, and returns a particle's radius as a share of its size at birth.
pub(super) fn lower(collision: &Collision, pool: &mut Pool, check: &mut Check<'_>) -> f32 {
    if !*collision.enabled {
        return 0.0;
    }
    let ground = collision.ground_plane.then(|| {
        let (sin, cos) = libm::sincosf(*collision.ground_angle);
        let distance = check.number(&collision.ground_offset);
        Obstruction::plane(None, Vec3::new(sin, -cos, 0.0), distance)
    });
    let solids = collision.world_colliders.then(|| Obstruction::Solids(collision.layer_mask.cast_unsigned()));
    let radius = check.unsigned(&collision.radius_scale, Check::number);
    let rebound = (!*collision.kill_on_collision).then(|| rebound(collision, check));
    let surfaces = ground.into_iter().chain(solids).map(|obstruction| {
        let mut surface = Surface::new(obstruction);
        (surface.rebound, surface.reports) = (rebound.clone(), *collision.send_events);
        surface
    });
    pool.surfaces = surfaces.collect();
    pool.hits_per_beat = pool.surfaces.iter().any(|surface| surface.reports).then_some(HITS_PER_FRAME);
    radius
}

fn rebound(collision: &Collision, check: &mut Check<'_>) -> Rebound {
    let mut rebound = Rebound::new(check.number(&collision.bounce));
    rebound.slide = check.report.bounded(&collision.friction, 1.0 - f64::from(*collision.friction));
    rebound.life_loss = check.unsigned(&collision.lifetime_loss, Check::number);
    rebound
}
