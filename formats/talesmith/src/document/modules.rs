//! What acts on particles during their lives. Each built-in module is off by default.

use std::f32::consts::PI;

use emberlane_common::json::{Member, Value};

use super::{Color, Curve, Field, Gradient, Vector};
use crate::serial::object;

object! {
    /// Movement that never enters the velocity.
    VelocityOverLifetime {
        /// Whether the module is on.
        "enabled" enabled: bool = false,
        /// Movement along X and Y, in pixels a second.
        "linear" linear: Vector = Vector::new(0.0, 0.0),
        /// Multiplies `linear`.
        "linearOverLifetime" linear_over_lifetime: Curve = Curve::constant(1.0),
        /// Radians a second about the emitter.
        "orbital" orbital: f32 = 0.0,
        /// Pixels a second away from the emitter.
        "radial" radial: f32 = 0.0,
        /// Multiplies the distance that the velocity moves a particle.
        "speedMultiplier" speed_multiplier: Curve = Curve::constant(1.0),
    }
}

object! {
    /// Constant accelerations, along the world's axes.
    Forces {
        /// Whether the module is on.
        "enabled" enabled: bool = false,
        /// Acceleration besides gravity, in pixels a second squared.
        "acceleration" acceleration: Vector = Vector::new(0.0, 0.0),
        /// Multiplies the scene's gravity.
        "gravityScale" gravity_scale: f32 = 1.0,
    }
}

object! {
    /// Decay of velocity.
    Drag {
        /// Whether the module is on.
        "enabled" enabled: bool = false,
        /// The rate at which velocity decays, a second.
        "drag" drag: f32 = 1.0,
    }
}

object! {
    /// A swirling acceleration.
    Noise {
        /// Whether the module is on.
        "enabled" enabled: bool = false,
        /// The acceleration, in pixels a second squared.
        "strength" strength: f32 = 60.0,
        /// The size of the largest swirls.
        "scale" scale: f32 = 96.0,
        /// How many of the largest swirls pass in a second.
        "scrollSpeed" scroll_speed: f32 = 0.3,
        /// Multiplies `strength`.
        "strengthOverLifetime" strength_over_lifetime: Curve = Curve::constant(1.0),
    }
}

object! {
    /// A factor on colour.
    ColorOverLifetime {
        /// Whether the module is on.
        "enabled" enabled: bool = false,
        /// Multiplies a particle's colour over its life.
        "color" color: Gradient = Gradient::solid(Color::WHITE),
    }
}

object! {
    /// A factor on size.
    SizeOverLifetime {
        /// Whether the module is on.
        "enabled" enabled: bool = false,
        /// Multiplies a particle's size over its life.
        "size" size: Curve = Curve::constant(1.0),
    }
}

object! {
    /// Spin on top of the initial one.
    RotationOverLifetime {
        /// Whether the module is on.
        "enabled" enabled: bool = false,
        /// The added spin, in radians a second.
        "angularVelocity" angular_velocity: f32 = PI,
        /// Multiplies `angular_velocity` over a particle's life.
        "overLifetime" over_lifetime: Curve = Curve::constant(1.0),
    }
}

object! {
    /// What particles run into.
    Collision {
        /// Whether the module is on.
        "enabled" enabled: bool = false,
        /// Whether there is a ground that follows the emitter.
        "groundPlane" ground_plane: bool = true,
        /// How far the emitter is above the ground.
        "groundOffset" ground_offset: f32 = 64.0,
        /// The ground's tilt.
        "groundAngle" ground_angle: f32 = 0.0,
        /// Whether particles collide with the host's solids.
        "worldColliders" world_colliders: bool = false,
        /// A bit for each layer of the host's solids that particles collide with.
        "layerMask" layer_mask: i32 = -1,
        /// The share of the speed into a surface that is returned.
        "bounce" bounce: f32 = 0.4,
        /// The share of the speed along a surface that is lost.
        "friction" friction: f32 = 0.2,
        /// The share of a whole life that a hit costs.
        "lifetimeLoss" lifetime_loss: f32 = 0.0,
        /// Whether a hit kills.
        "killOnCollision" kill_on_collision: bool = false,
        /// A particle's radius, as a share of its size at birth.
        "radiusScale" radius_scale: f32 = 0.25,
        /// Whether the host hears of hits.
        "sendEvents" send_events: bool = false,
    }
}

/// A plugin's module.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CustomModule {
    /// The module's `type`.
    pub kind: Field<String>,
    /// The module's settings, with their order and digits.
    pub data: Vec<Member>,
    /// The members whose keys are not read, kept for writing.
    pub unknown: Vec<Member>,
}

impl CustomModule {
    /// Whether it runs, which it does unless its data has `"enabled": false`.
    pub fn is_enabled(&self) -> bool {
        !self.data.iter().any(|member| member.key == "enabled" && member.value.value == Value::Bool(false))
    }
}
