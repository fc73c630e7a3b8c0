//! Particles that share behaviour and look.

use alloc::{string::String, vec::Vec};

use glam::Vec3;

use super::{Collider, Draw, Force, Interval, Look};

/// A kind of particle. Each pool is one set of columns.
///
/// In each step a particle is accelerated by gravity and `forces` at its old position, slowed by
/// `drag`, moved with its new velocity, and swept against `colliders`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pool {
    /// A label for tools.
    pub name: String,
    /// Most live particles in one instance. With `None`, `compile` works it out from the emitters.
    pub capacity: Option<u32>,
    /// The frame that the particles, `forces` and `colliders` live in.
    pub space: Space,
    /// Seconds from birth to death. With `None`, particles never die of age; their age is an
    /// `f32`, which at 60 steps a second stops growing after about six days.
    pub life: Option<Interval>,
    /// A drawn life that is shorter than this many seconds is raised to it.
    pub shortest_life: f32,
    /// Acceleration in units a second squared, along the world's axes in both spaces.
    pub gravity: Vec3,
    /// Velocity decays as e^(−`drag` × seconds). At least 0.
    pub drag: f32,
    /// More accelerations.
    pub forces: Vec<Force>,
    /// What particles run into, tested once each in this order. So in a wedge sharper than a
    /// right angle, a later collider can push a particle a little way into an earlier one.
    pub colliders: Vec<Collider>,
    /// Size, angle, colour and flipbook frame.
    pub look: Look,
    /// How a renderer shows them.
    pub draw: Draw,
}

impl Default for Pool {
    /// White world-space sprites of size 1 that drift for a second.
    fn default() -> Self {
        Self {
            name: String::new(),
            capacity: None,
            space: Space::World,
            life: Some(Interval::constant(1.0)),
            shortest_life: 0.0,
            gravity: Vec3::ZERO,
            drag: 0.0,
            forces: Vec::new(),
            colliders: Vec::new(),
            look: Look::default(),
            draw: Draw::default(),
        }
    }
}

impl Pool {
    /// The shortest and the longest life that a particle can have. Both are infinite if it has none.
    pub(crate) fn life_limits(&self) -> Interval {
        let Interval { min, max } = self.life.unwrap_or(Interval::constant(f32::INFINITY));
        Interval::new(min.min(max).max(self.shortest_life), min.max(max).max(self.shortest_life))
    }
}

/// The frame that a pool is simulated in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Space {
    /// The instance's transform acts once, at birth, on position and velocity. Its scale does not
    /// change sizes.
    World,
    /// The instance's transform acts when drawing, on positions and sizes alike.
    Local,
}
