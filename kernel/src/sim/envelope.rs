//! Conservative bounds for offloaded particles, which the world cannot read.

use glam::Vec3;

use super::Instance;
use crate::base::{MAX_STATE, Path, length, to_seconds, unit_axis};
use crate::compile::Recipe;
use crate::effect::{Collider, Response, Solid, Space};
use crate::ops::{Operand, Placing, Ranges};
use crate::storage::Column;

/// Upper bounds on what a run of sub-steps can have done to a particle. The default is for no sub-steps.
#[derive(Clone, Copy)]
pub(crate) struct Envelope {
    /// The corners of a box around all births.
    pub low: Vec3,
    pub high: Vec3,
    /// The highest speed at birth, in units a second.
    pub speed: f32,
    /// The most that the emitter's axes can lengthen a unit vector, as a factor.
    pub scale: f32,
    pub acceleration: f32,
    /// How far a particle can be from where its velocity has taken it. See [`Ranges::offset`].
    pub offset: f32,
    pub longest_step: f32,
    pub births: u32,
    /// Whether the colliders have moved, or are turned or scaled.
    pub is_pushed: bool,
}

impl Default for Envelope {
    fn default() -> Self {
        Self {
            low: Vec3::INFINITY,
            high: Vec3::NEG_INFINITY,
            speed: 0.0,
            scale: 0.0,
            offset: 0.0,
            births: 0,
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
            scale: self.scale.max(other.scale),
            offset: self.offset.max(other.offset),
            births: self.births.saturating_add(other.births),
            acceleration: self.acceleration.max(other.acceleration),
            longest_step: self.longest_step.max(other.longest_step),
            is_pushed: self.is_pushed || other.is_pushed,
        }
    }

    /// The envelope of one source's births in an instance's sub-step, from the `ranges` of its launch.
    pub fn of_births(placing: &Placing, instance: &Instance, ranges: &Ranges) -> Self {
        let start = |path: &Path| if path.is_moving() { path.from } else { path.to };
        let span = |path: &Path| [Vec3::min, Vec3::max].map(|pick| pick(start(path).origin, path.to.origin));
        let emitter = instance.path_of(placing.emitter_node);
        let path = Some(emitter).filter(|_| placing.space != Space::Local);
        let [mut low, mut high] = path.map_or([Vec3::ZERO; 2], span);
        if placing.space == Space::Following {
            let [least, most] = span(instance.path_of(placing.pool_node));
            (low, high) = (low - most, high - least);
        }
        // However the axes are turned or sheared, no vector grows by more than the norm of their lengths.
        let scale = path.map_or(1.0, |path| {
            let longest = |axis: usize| length(path.to.axes[axis]).max(length(start(path).axes[axis]));
            length([0, 1, 2].map(longest).into())
        });
        let speed_scale = if placing.scales_velocity || path.is_none() { scale } else { length(Vec3::ONE) };
        let speed =
            ranges.length(Column::VELOCITY.map(Operand::Column)) * instance.launch_speed.abs() * speed_scale
                + length(placing.inherited(emitter));
        let radius = ranges.length(Column::POSITION.map(Operand::Column)) * scale;
        Self { low: low - radius, high: high + radius, speed, scale, ..Self::default() }
    }

    pub fn shift(&mut self, offset: Vec3) {
        (self.low, self.high) = (self.low + offset, self.high + offset);
    }

    /// The corners of a box around particles that are up to `age` seconds old, and their highest speed.
    /// `origin` is the origin of the pool's colliders.
    pub fn reach(mut self, recipe: &Recipe, age: f32, origin: Vec3) -> (Vec3, Vec3, f32) {
        let (colliders, code) = (&recipe.0.colliders, &recipe.compiled().code);
        let everywhere = (Vec3::splat(-MAX_STATE), Vec3::splat(MAX_STATE), MAX_STATE);
        let gains = |collider: &Collider| matches!(&collider.response, Response::Bounce(share) if share.as_constant().is_none_or(|share| share.abs() > 1.0));
        self.shift(-origin);
        let cuts_births = colliders.iter().any(|collider| self.allow_for(collider));
        // Colliders that hand a particle on from one to the next can take it any distance.
        if code.is_unbounded
            || self.is_pushed
            || colliders.iter().any(gains)
            || (cuts_births && colliders.len() > 1)
        {
            return everywhere;
        }
        self.shift(origin);

        let (drag, step) = (recipe.0.least_drag, self.longest_step.max(to_seconds(code.inputs.beat())));
        // The seconds for which a push keeps its effect.
        let memory = if drag * age > 1.0 { 1.0 / drag } else { age };
        let coasted = self.speed * (memory + if recipe.compiled().birth_lead > 0.0 { step } else { 0.0 });
        let pushed = self.acceleration * age * (memory + step / 2.0).min((age + step) / 2.0);
        let rounding = self.low.abs().max(self.high.abs()).max_element() * 1e-4;
        let travel = (coasted + pushed + self.offset) * 1.01 + rounding;
        if travel < MAX_STATE {
            (self.low - travel, self.high + travel, (self.speed + self.acceleration * memory) * 1.01)
        } else {
            everywhere
        }
    }

    /// Whether particles may be born inside a collider. If so, grows the box to hold where that pushes them.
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
