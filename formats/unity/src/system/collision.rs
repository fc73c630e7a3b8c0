//! Collision with planes and with the host's world.

use emberlane::{
    effect::{Approach, Expr, Obstruction, Rebound, Surface},
    glam::Vec3,
};

use super::{
    builder::Builder,
    min_max::MinMax,
    tidy::{folded, rounded, snapped},
};
use crate::Project;

/// The planes that files before Unity 2020.3 have keys for.
const OLD_PLANES: usize = 6;
const MOST_PLANES: usize = 32;
/// Unity's default `maxKillSpeed`, which means none.
const ANY_SPEED: f32 = 10_000.0;

/// Whether the particle has hit something in this sub-step.
pub(super) fn has_hit() -> Expr<bool> {
    Expr::hit_normal().length().greater(0.0)
}

impl Builder<'_> {
    pub fn add_collision(&mut self, project: &mut Project<'_, '_>) {
        let Some(module) = self.system.module("CollisionModule") else { return };
        let obstructions = if module.get("type").integer() == Some(1) {
            let layers = module.get("collidesWith").get("m_Bits").integer_or(-1) as u32;
            Vec::from_iter((layers != 0).then_some(Obstruction::Solids(layers)))
        } else {
            let old = (0..OLD_PLANES).map(|index| module.get(&format!("plane{index}")));
            let planes = module.get("m_Planes").items().chain(old).filter(|plane| plane.is_set());
            let planes = planes.filter_map(|plane| {
                let Some(placement) = self.scene.placement(self.system, plane) else {
                    self.lose(project, plane, "a collision plane is left out, as it is not in this file");
                    return None;
                };
                let normal = (placement.rotation * Vec3::Y).map(snapped).map(rounded);
                Some(Obstruction::plane(None, normal, rounded(-placement.position.dot(normal))))
            });
            planes.take(MOST_PLANES).collect()
        };
        if obstructions.is_empty() {
            return;
        }

        let read = |key, old_key, default| MinMax::read(module.get(key).or(module.get(old_key)), default);
        let kept = 1.0 - read("m_Dampen", "dampen", 0.0).mean().clamp(0.0, 1.0);
        let mut rebound = Rebound::new(folded(read("m_Bounce", "bounce", 1.0).at(&self.t, "bounce") * kept));
        rebound.slide = rounded(kept);
        rebound.life_loss =
            rounded(read("m_EnergyLossOnCollision", "energyLossOnCollision", 0.0).mean().max(0.0));
        rebound.least_speed = module.get("minKillSpeed").number_or(0.0).max(0.0);
        if rebound.least_speed > 0.0 {
            // With a least speed, the kernel kills whatever does not bounce at all.
            rebound.restitution = rebound.restitution.max(1e-4);
        }
        let fastest = module.get("maxKillSpeed").number_or(ANY_SPEED);
        let survives = rebound.life_loss < 1.0 && fastest > 0.0;
        if survives && fastest < ANY_SPEED {
            self.pool.step.kill = self.pool.step.kill.clone() | (has_hit() & Expr::speed().greater(fastest));
        }

        let scale = self.frame.size_scale.map_or(1.0, |scale| scale.abs().max_element());
        let radius = match module.get("radiusScale").number() {
            Some(share) => self.widest() * (0.5 * share * scale),
            None => module.get("particleRadius").number_or(0.0).into(),
        };
        self.pool.surfaces.extend(obstructions.into_iter().map(|obstruction| {
            let mut surface = Surface::new(obstruction);
            surface.approach = Approach::Inward;
            surface.particle_radius = radius.clone();
            surface.rebound = survives.then(|| rebound.clone());
            surface
        }));
    }
}
