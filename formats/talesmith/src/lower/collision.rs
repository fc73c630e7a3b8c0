//! The ground, and the host's solids.

use emberlane::{
    effect::{Obstruction, Rebound, Surface},
    glam::Vec3,
};

use super::check::Check;
use crate::document::Collision;

/// The most hits that Talesmith reports for one emitter in a frame.
pub(super) const HITS_PER_FRAME: u32 = 16;

pub(super) fn lower(collision: &Collision, check: &mut Check<'_>) -> Vec<Surface> {
    if !*collision.enabled {
        return Vec::new();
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
        (surface.radius, surface.rebound, surface.reports) = (radius, rebound, *collision.send_events);
        surface
    });
    surfaces.collect()
}

fn rebound(collision: &Collision, check: &mut Check<'_>) -> Rebound {
    let mut rebound = Rebound::new(check.number(&collision.bounce).into());
    rebound.slide = check.report.bounded(&collision.friction, 1.0 - f64::from(*collision.friction));
    rebound.wear = check.unsigned(&collision.lifetime_loss, Check::number);
    rebound
}
