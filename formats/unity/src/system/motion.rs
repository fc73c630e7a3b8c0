//! Gravity, forces, velocities and their limits.
//!
//! Unity moves a particle by its own velocity plus a flow that it works out afresh in each step. Where nothing sees
//! their sum, the flow is the kernel's drift. Otherwise the kernel's velocity is the sum, and gets each change in the
//! flow.

use std::f32::consts::PI;

use emberlane::{
    effect::{Assignment, Drift, Expr},
    glam::Vec3,
};

use super::{
    builder::Builder,
    frame::turned,
    min_max::{MinMax, chance},
    tidy::{folded, rounded},
};
use crate::Value;

const GRAVITY: Vec3 = Vec3::new(0.0, -9.81, 0.0);
/// How often in a second a force that is random in each frame is drawn.
const REDRAWS: f32 = 60.0;
/// How often in a second a limit's `dampen` acts.
const DAMPINGS: f32 = 30.0;

const XYZ: [&str; 3] = ["x", "y", "z"];

fn is_zero(parts: &[MinMax; 3]) -> bool {
    parts.iter().all(|part| part.is(0.0))
}

fn magnitude(parts: &[MinMax; 3]) -> f32 {
    Vec3::from(parts.each_ref().map(MinMax::magnitude)).length()
}

impl Builder<'_> {
    pub fn add_motion(&mut self) {
        self.add_gravity();
        self.system.module("ForceModule").into_iter().for_each(|module| self.add_force(module));

        let (module, limit) =
            (self.system.module("VelocityModule"), self.system.module("ClampVelocityModule"));
        let is_summed = self.reads_whole_velocity(limit);
        let (mut flow, mut drift) = (Vec::new(), Drift::default());
        if let Some(module) = module {
            flow.extend(self.linear_flow(module));
            flow.extend(self.orbital_flow(module, (!is_summed).then_some(&mut drift)));
        }
        flow.extend(self.noise_flow());
        flow.extend(self.inherited_flow());
        flow.retain(|part| folded(part.clone()) != 0.0);

        let factor =
            module.map_or(MinMax::constant(1.0), |module| MinMax::read(module.get("speedModifier"), 1.0));
        drift.speed_factor = factor.at(&self.t, "haste");
        let mut velocity = Expr::velocity();
        if is_summed && !flow.is_empty() {
            let (flow, none) = (Expr::sum(flow), Expr::<Vec3>::from(Vec3::ZERO));
            let (last, change) = (self.declare("flow", flow.clone()), self.declare("change", none));
            self.update("change", flow - last.clone());
            self.update("flow", last.clone() + change.clone());
            self.kicks.push(last);
            velocity = velocity + change;
        } else if !flow.is_empty() {
            drift.linear = Expr::sum(flow) * drift.speed_factor.clone();
        }
        drift.radial = folded(drift.radial * drift.speed_factor.clone());
        drift.orbital = folded(drift.orbital * drift.speed_factor.clone());
        self.pool.drift = Some(drift).filter(|drift| *drift != Drift::default());
        if let Some(limit) = limit {
            self.add_drag(limit);
            velocity = self.limited(velocity, limit);
        }
        self.pool.step.velocity = Some(velocity).filter(|velocity| *velocity != Expr::velocity());
        if !self.kicks.is_empty() {
            let kicked = Expr::sum([Expr::velocity()].into_iter().chain(self.kicks.drain(..)));
            self.pool.birth.push(Assignment::new("velocity", kicked));
        }
    }

    /// Whether anything acts on the sum of the velocity and the flow, or shows it.
    fn reads_whole_velocity(&self, limit: Option<Value<'_>>) -> bool {
        const READERS: [&str; 5] = [
            "CollisionModule",
            "SizeBySpeedModule",
            "RotationBySpeedModule",
            "ColorBySpeedModule",
            "SubModule",
        ];
        let (system, renderer) = (self.system, self.system.renderer());
        limit.is_some_and(|it| {
            it.get("dampen").number_or(0.0) > 0.0 || !MinMax::read(it.get("drag"), 0.0).is(0.0)
        }) || READERS.iter().any(|module| system.module(module).is_some())
            || system.module("UVModule").is_some_and(|sheet| sheet.get("timeMode").integer() == Some(1))
            || renderer.get("m_RenderMode").integer() == Some(1)
            || renderer.get("m_RenderAlignment").integer() == Some(4)
    }

    fn add_gravity(&mut self) {
        let mut factor = self.start("gravityModifier", 0.0, "weight");
        if self.parent.is_some() {
            factor = self.kept("weight", factor);
        }
        self.pool.gravity = Expr::<Vec3>::from(GRAVITY) * factor;
        self.top_speed +=
            MinMax::read(self.main.get("gravityModifier"), 0.0).magnitude() * -GRAVITY.y * self.lives[0];
    }

    fn add_force(&mut self, module: Value<'_>) {
        let parts = MinMax::read3(module, XYZ, 0.0);
        if is_zero(&parts) {
            return;
        }
        let force = if module.get("randomizePerFrame").flag() {
            // The last digits of a sine are as good as a new draw.
            let [x, y, z] = [0, 1, 2].map(|axis| {
                let seed = chance(&format!("force_{}", XYZ[axis])) * 100.0
                    + (Expr::time() * REDRAWS).floor() % 1000.0;
                parts[axis].mixed_at(&self.t, (seed.sin() * 1000.0).fract())
            });
            Expr::vec(x, y, z)
        } else {
            self.over_life(&parts, "force_")
        };
        self.top_speed += magnitude(&parts) * self.frame.speed_scale() * self.lives[0];
        // Gravity is along the world's axes in every space.
        match module.get("inWorldSpace").flag() {
            true if self.frame.is_local => {
                self.pool.gravity = self.pool.gravity.clone() + force * self.frame.speed_scale()
            }
            is_in_world => self.pool.step.force = self.frame.vector(force, is_in_world),
        }
    }

    /// A flow that never changes is the same as a start with that much more velocity.
    fn linear_flow(&mut self, module: Value<'_>) -> Option<Expr<Vec3>> {
        let (parts, is_in_world) = (MinMax::read3(module, XYZ, 0.0), module.get("inWorldSpace").flag());
        if is_zero(&parts) {
            return None;
        }
        self.top_speed += magnitude(&parts) * self.frame.speed_scale();
        let own = self.over_life(&parts, "");
        let in_pool = self.frame.vector(own.clone(), is_in_world);
        if !parts.iter().all(MinMax::is_steady) {
            return Some(in_pool);
        }
        if self.is_aligned() || (is_in_world && !self.frame.is_local) {
            self.kicks.push(in_pool);
        } else {
            let in_emitter = if self.frame.is_local { in_pool } else { own * self.frame.motion_scale };
            self.emitter.velocity = self.emitter.velocity.clone() + in_emitter;
        }
        None
    }

    /// The flow round the system's origin and away from it, but for what a `drift` has fields for.
    fn orbital_flow(&mut self, module: Value<'_>, drift: Option<&mut Drift>) -> Vec<Expr<Vec3>> {
        let rates = MinMax::read3(module, ["orbitalX", "orbitalY", "orbitalZ"], 0.0);
        let offsets = MinMax::read3(module, ["orbitalOffsetX", "orbitalOffsetY", "orbitalOffsetZ"], 0.0);
        let speeds = MinMax::read(module.get("radial"), 0.0);
        self.top_speed += (speeds.magnitude() + magnitude(&rates)) * self.frame.speed_scale();
        let mut radial = folded(speeds.at(&self.t, "radial") * self.frame.speed_scale());
        let mut axes = Vec::from_iter((0..3).filter(|&axis| !rates[axis].is(0.0)));

        let mut center = self.frame.origin();
        if !is_zero(&offsets) {
            center = center + self.frame.vector(self.over_life(&offsets, "center_"), false);
        } else if let Some(drift) = drift {
            if radial != 0.0 {
                (drift.radial, self.pool.node) =
                    (std::mem::replace(&mut radial, 0.0.into()), self.frame.node);
            }
            if self.frame.is_local && axes == [2] {
                drift.orbital = rates[axes.remove(0)].at(&self.t, "orbit");
            }
        }
        let arm = Expr::position() - center;
        let orbit = match axes[..] {
            [] => None,
            [axis] => Some((Vec3::AXES[axis].into(), rates[axis].at(&self.t, "orbit"))),
            _ => Some((self.over_life(&rates, "orbit_"), self.over_life(&rates, "orbit_").length())),
        };
        // It goes along the chord, as a step along the tangent would widen the orbit.
        let orbit = orbit.map(|(axis, rate)| {
            (arm.clone().rotate(self.frame.direction(axis), rate * Expr::dt()) - arm.clone()) / Expr::dt()
        });
        orbit.into_iter().chain((radial != 0.0).then(|| arm.normalize() * radial)).collect()
    }

    fn inherited_flow(&mut self) -> Option<Expr<Vec3>> {
        let (shares, is_current) = match self.system.module("InheritVelocityModule") {
            Some(module) => {
                (MinMax::read(module.get("m_Curve"), 0.0), module.get("m_Mode").integer() == Some(1))
            }
            None => (MinMax::read(self.main.get("inheritVelocity"), 0.0), false),
        };
        let share = shares.at(&self.t, "inheritance");
        if shares.is(0.0) || (self.frame.is_local && self.parent.is_none()) {
            return None;
        }
        self.top_speed += self.parent.map_or(0.0, |parent| parent.top_speed * shares.magnitude());
        match share.as_constant() {
            _ if self.parent.is_some() && shares.is_steady() => {
                self.kicks.push(Expr::parent_velocity() * share)
            }
            _ if self.parent.is_none() && is_current => {
                let way = self.frame.origin() - self.declare("last_origin", self.frame.origin());
                self.update("last_origin", self.frame.origin());
                self.pool.step.position = Some(Expr::position() + way * share);
            }
            Some(share) => self.emitter.inherit_velocity = rounded(share),
            None => return Some(self.emitter_velocity() * share),
        }
        None
    }

    fn add_drag(&mut self, module: Value<'_>) {
        let mut drag = MinMax::read(module.get("drag"), 0.0).at(&self.t, "drag");
        if module.get("multiplyDragByParticleSize").flag() {
            drag = drag * (PI / 4.0) * self.widest().pow(2.0);
        }
        if module.get("multiplyDragByParticleVelocity").flag() {
            drag = drag * self.frame.speed_scale().recip() * Expr::speed();
        }
        self.pool.drag = drag;
    }

    /// `velocity` with a share of its excess over the limit taken off.
    fn limited(&mut self, velocity: Expr<Vec3>, module: Value<'_>) -> Expr<Vec3> {
        let dampen = module.get("dampen").number_or(0.0).min(1.0);
        if dampen <= 0.0 {
            return velocity;
        }
        let (decay, scale) = (-DAMPINGS * libm::logf(1.0 - dampen), self.frame.speed_scale());
        let within = if module.get("separateAxis").flag() {
            let most = self.over_life(&MinMax::read3(module, XYZ, 1.0), "limit_").abs() * scale;
            let turn = self.frame.turn_to_pool(module.get("inWorldSpace").flag());
            turned(turned(velocity.clone(), turn.conjugate()).clamp(-most.clone(), most), turn)
        } else {
            let most = MinMax::read(module.get("magnitude"), 1.0);
            if most.is(0.0) && dampen < 1.0 {
                self.pool.drag = self.pool.drag.clone() + decay;
                return velocity;
            }
            velocity.clone().limit(most.at(&self.t, "limit") * scale)
        };
        if dampen < 1.0 { within.mix(velocity, (Expr::dt() * -decay).exp()) } else { within }
    }
}
