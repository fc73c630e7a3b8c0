//! The checks on how a pool's particles live and move.

use glam::Vec3;

use super::{Checked, Checker};
use crate::base::{MAX_CAPACITY, MAX_MAGNITUDE, MAX_MODULES, MIN_SECONDS};
use crate::effect::validate::Problem;
use crate::effect::{
    Attractor, Collider, Domain, Force, Guide, Obstruction, Pool, Pull, Response, Solid, Surface, Turbulence,
};

impl Checker {
    pub fn pool(self, pool: &mut Pool) -> Checked {
        self.count("capacity", pool.capacity.unwrap_or(0) as usize, 0, MAX_CAPACITY as usize)?;
        self.count("capacity_limit", pool.capacity_limit.unwrap_or(0) as usize, 0, MAX_CAPACITY as usize)?;
        self.nodes("node", pool.node)?;
        self.values("shared_life", &mut pool.shared_life)?;
        self.at_least("shortest_life", &mut pool.shortest_life, 0.0)?;
        let least = if pool.shortest_life < MIN_SECONDS { MIN_SECONDS } else { -MAX_MAGNITUDE };
        self.at_least("life", &mut pool.life, least)?;
        self.numbers("gravity", &mut pool.gravity)?;
        self.value("gravity_scale", &mut pool.gravity_scale)?;
        self.value_at_least("drag", &mut pool.drag, 0.0)?;
        self.count("forces", pool.forces.len(), 0, MAX_MODULES)?;
        pool.forces.iter_mut().try_for_each(|force| self.force(force))?;
        self.count("colliders", pool.colliders.len(), 0, MAX_MODULES)?;
        pool.colliders.iter_mut().try_for_each(|collider| self.collider(collider))?;
        let waves = |force: &Force| if let Force::Turbulence(noise) = force { noise.waves.len() } else { 0 };
        self.count("forces.waves", pool.forces.iter().map(waves).sum(), 0, MAX_MODULES)?;
        self.count("surfaces", pool.surfaces.len(), 0, MAX_MODULES)?;
        pool.surfaces.iter_mut().try_for_each(|surface| self.surface(surface))?;
        self.count("custom", pool.custom.len(), 0, MAX_MODULES)?;
        self.steering(pool)?;
        self.guide(pool)?;
        self.look(&mut pool.look)?;
        self.draw(&mut pool.draw)
    }

    fn force(self, force: &mut Force) -> Checked {
        match force {
            Force::Constant(acceleration) => self.numbers("forces", acceleration),
            Force::Random(range) => self.numbers("forces", range),
            Force::Attractor(Attractor { center, strength }) => {
                self.numbers("forces.center", center).and(self.numbers("forces.strength", strength))
            }
            Force::Pull(Pull { node, strength }) => {
                self.nodes("forces.node", [*node]).and(self.value("forces.strength", strength))
            }
            Force::Waves(waves) => {
                self.numbers("forces.strength", &mut waves.strength)?;
                self.numbers("forces.frequency", &mut waves.frequency)?;
                self.numbers("forces.sine_rates", &mut waves.sine_rates)?;
                self.numbers("forces.cosine_rates", &mut waves.cosine_rates)
            }
            Force::Turbulence(Turbulence { waves, strength }) => {
                for wave in waves {
                    self.numbers("forces.waves.amplitude", &mut wave.amplitude)?;
                    self.numbers("forces.waves.frequency", &mut wave.frequency)?;
                    self.numbers("forces.waves.rate", &mut wave.rate)?;
                    self.numbers("forces.waves.phase", &mut wave.phase)?;
                }
                self.curve("forces.strength", strength)
            }
        }
    }

    fn steering(self, pool: &mut Pool) -> Checked {
        self.numbers("wind", &mut pool.wind)?;
        self.at_least("wrap", &mut pool.wrap, 0.0)?;
        if let Some(drift) = &mut pool.drift {
            self.numbers("drift.linear", &mut drift.linear)?;
            self.curve("drift.linear_curve", &mut drift.linear_curve)?;
            self.curve("drift.speed_curve", &mut drift.speed_curve)?;
            self.numbers("drift.radial", &mut drift.radial)?;
            self.numbers("drift.orbital", &mut drift.orbital)?;
        }
        self.count("sways", pool.sways.len(), 0, MAX_MODULES)?;
        for sway in &mut pool.sways {
            self.numbers("sways.axis", &mut sway.axis)?;
            self.curve("sways.curve", &mut sway.curve)?;
            let is_own_clock = sway.curve.domain != Domain::Timeline;
            self.agrees(is_own_clock, "sways.curve", "its domain must be the particle's life or age")?;
            self.numbers("sways.amplitude_range", &mut sway.amplitude_range)?;
            self.numbers("sways.tempo_range", &mut sway.tempo_range)?;
        }
        if let Some(sink) = &mut pool.sink {
            self.nodes("sink.node", [sink.node])?;
            self.value_at_least("sink.radius", &mut sink.radius, 0.0)?;
        }
        Ok(())
    }

    fn guide(self, pool: &mut Pool) -> Checked {
        let (ends, values) = match &mut pool.guide {
            Some(Guide::Bezier(arc)) => {
                ([arc.from, arc.to], [&mut arc.departure, &mut arc.arrival, &mut arc.seconds])
            }
            Some(Guide::Bolt(bolt)) => {
                self.at_least("guide.longest_spacing", &mut bolt.longest_spacing, 0.0)?;
                ([bolt.from, bolt.to], [&mut bolt.radius, &mut bolt.roughness, &mut bolt.period])
            }
            None => return Ok(()),
        };
        self.nodes("guide", ends).and(self.values("guide", values))?;
        let motions = [
            ("gravity", pool.gravity != Vec3::ZERO && pool.gravity_scale != 0.0),
            ("drag", pool.drag != 0.0),
            ("forces", !pool.forces.is_empty()),
            ("drift", pool.drift.is_some()),
            ("wind", pool.wind != 0.0),
            ("colliders", !pool.colliders.is_empty()),
            ("surfaces", !pool.surfaces.is_empty()),
            ("sink", pool.sink.is_some()),
        ];
        let unused = Problem::Conflict("it cannot act on particles that a guide places");
        motions.into_iter().try_for_each(|(field, is_set)| self.require(!is_set, field, unused))
    }

    fn surface(self, surface: &mut Surface) -> Checked {
        self.at_least("surfaces.radius", &mut surface.radius, 0.0)?;
        self.numbers("surfaces.clearance", &mut surface.clearance)?;
        if let Obstruction::Plane { node, normal, distance } = &mut surface.obstruction {
            self.nodes("surfaces.node", *node)?;
            self.numbers("surfaces.normal", normal)?;
            self.numbers("surfaces.distance", distance)?;
        }
        let Some(rebound) = &mut surface.rebound else { return Ok(()) };
        self.value("surfaces.restitution", &mut rebound.restitution)?;
        self.numbers("surfaces.slide", &mut rebound.slide)?;
        self.numbers("surfaces.least_speed", &mut rebound.least_speed)?;
        self.at_least("surfaces.wear", &mut rebound.wear, 0.0)
    }

    fn collider(self, collider: &mut Collider) -> Checked {
        if let Response::Bounce(restitution) = &mut collider.response {
            self.numbers("colliders.response", restitution)?;
        }
        self.solid(&mut collider.solid)
    }

    pub fn solid(self, solid: &mut Solid) -> Checked {
        match solid {
            Solid::Plane { point, normal } => {
                self.numbers("colliders.point", point)?;
                self.numbers("colliders.normal", normal)
            }
            Solid::Sphere { center, radius } => {
                self.numbers("colliders.center", center)?;
                self.at_least("colliders.radius", radius, 0.0)
            }
            Solid::Box { center, half_extents } => {
                self.numbers("colliders.center", center)?;
                self.at_least("colliders.half_extents", half_extents, 0.0)
            }
            Solid::Cylinder { center, axis, radius, half_height } => {
                self.numbers("colliders.center", center)?;
                self.numbers("colliders.axis", axis)?;
                self.at_least("colliders.radius", radius, 0.0)?;
                self.at_least("colliders.half_height", half_height, 0.0)
            }
        }
    }
}
