//! Bounds for particles that cannot be looked at.

use glam::Vec3;

use crate::effect::{Collider, Pool, Response, Solid};
use crate::limits::MAX_STATE;
use crate::numbers::unit_axis;

/// The most that some sub-steps can have done to a particle. The default is that of none.
#[derive(Clone, Copy)]
pub(super) struct Envelope {
    /// The corners of a box around all births.
    pub low: Vec3,
    pub high: Vec3,
    /// At birth.
    pub speed: f32,
    pub acceleration: f32,
    pub longest_step: f32,
    /// Whether the colliders have moved, or are turned or scaled.
    pub is_pushed: bool,
}

impl Default for Envelope {
    fn default() -> Self {
        Self {
            low: Vec3::INFINITY,
            high: Vec3::NEG_INFINITY,
            speed: 0.0,
            acceleration: 0.0,
            longest_step: 0.0,
            is_pushed: false,
        }
    }
}

impl Envelope {
    pub fn with(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            speed: self.speed.max(other.speed),
            acceleration: self.acceleration.max(other.acceleration),
            longest_step: self.longest_step.max(other.longest_step),
            is_pushed: self.is_pushed || other.is_pushed,
        }
    }

    pub fn shift(&mut self, offset: Vec3) {
        (self.low, self.high) = (self.low + offset, self.high + offset);
    }

    /// The corners of a box around particles that are up to `age` old, and their greatest speed. The
    /// pool's colliders have their origin at `origin`.
    pub fn reach(mut self, pool: &Pool, age: f32, origin: Vec3, beat: f32) -> (Vec3, Vec3, f32) {
        let everywhere = (Vec3::splat(-MAX_STATE), Vec3::splat(MAX_STATE), MAX_STATE);
        let gains =
            |collider: &Collider| matches!(collider.response, Response::Bounce(share) if share.abs() > 1.0);
        self.shift(-origin);
        let cuts_births = pool.colliders.iter().any(|collider| self.allow_for(collider));
        // Colliders that hand a particle on from one to the next can take it any distance.
        if self.is_pushed || pool.colliders.iter().any(gains) || (cuts_births && pool.colliders.len() > 1) {
            return everywhere;
        }
        self.shift(origin);

        let (drag, step) = (pool.drag.as_constant().unwrap_or(0.0), self.longest_step.max(beat));
        // The seconds for which a push keeps its effect.
        let memory = if drag * age > 1.0 { 1.0 / drag } else { age };
        let coasted = self.speed * (memory + if pool.starts_unforced { step } else { 0.0 });
        let pushed = self.acceleration * age * memory.min((age + step) / 2.0);
        let rounding = self.low.abs().max(self.high.abs()).max_element() * 1e-4;
        let travel = (coasted + pushed) * 1.01 + rounding;
        if travel < MAX_STATE {
            (self.low - travel, self.high + travel, (self.speed + self.acceleration * memory) * 1.01)
        } else {
            everywhere
        }
    }

    /// Whether particles may be born in a collider. If so, it takes in the places to which that moves them.
    /// Any later hit only shortens a move.
    fn allow_for(&mut self, collider: &Collider) -> bool {
        let (center, half, inner_radius) = match collider.solid {
            Solid::Plane { point, normal } => {
                let normal = unit_axis(normal) * if collider.inverted { -1.0 } else { 1.0 };
                let deepest = Vec3::select(normal.cmpgt(Vec3::ZERO), self.low, self.high);
                let push = normal * (point - deepest).dot(normal).max(0.0);
                (self.low, self.high) = (self.low + push.min(Vec3::ZERO), self.high + push.max(Vec3::ZERO));
                return push != Vec3::ZERO;
            }
            Solid::Sphere { center, radius } => (center, Vec3::splat(radius), radius),
            Solid::Box { center, half_extents } => (center, half_extents, half_extents.min_element()),
            Solid::Cylinder { center, radius, half_height, .. } => {
                (center, Vec3::splat(radius + half_height), radius.min(half_height))
            }
        };
        let (low, high) = (center - half, center + half);
        let cuts_births = match collider.inverted {
            true => (self.low - center).abs().max((self.high - center).abs()).length() > inner_radius,
            false => self.low.cmple(high).all() && self.high.cmpge(low).all(),
        };
        if cuts_births {
            (self.low, self.high) = (self.low.min(low), self.high.max(high));
        }
        cuts_births
    }
}
