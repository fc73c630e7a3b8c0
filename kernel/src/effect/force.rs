//! Accelerations that depend on nothing but a particle's place and the clock.

use glam::Vec3;

/// An acceleration in the pool's own space, in units a second squared.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Force {
    /// The same everywhere. In a local pool it turns with the instance, which gravity does not.
    Constant(Vec3),
    /// Toward a point.
    Attractor(Attractor),
    /// A smooth, moving swirl.
    Waves(Waves),
}

/// A pull that is equally strong at any distance. It fades out within 0.0001 units of the point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Attractor {
    /// The point.
    pub center: Vec3,
    /// The acceleration. A negative one repels.
    pub strength: f32,
}

impl Attractor {
    /// A pull of `strength` toward `center`.
    pub const fn new(center: Vec3, strength: f32) -> Self {
        Self { center, strength }
    }
}

/// Divergence-free noise made of six travelling waves (an Arnold–Beltrami–Childress flow).
///
/// With P = position × `frequency` and T the instance's clock, it adds `strength` times:
///
/// ```text
/// x: sin(P.y + sine_rates.x T) + cos(P.z + cosine_rates.x T)
/// y: sin(P.z + sine_rates.y T) + cos(P.x + cosine_rates.y T)
/// z: sin(P.x + sine_rates.z T) + cos(P.y + cosine_rates.z T)
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Waves {
    /// The acceleration at the crest of one wave.
    pub strength: f32,
    /// Radians a unit of length.
    pub frequency: f32,
    /// Radians a second of each axis's sine.
    pub sine_rates: Vec3,
    /// Radians a second of each axis's cosine.
    pub cosine_rates: Vec3,
}

impl Waves {
    /// Waves that stand still.
    pub const fn new(strength: f32, frequency: f32) -> Self {
        Self { strength, frequency, sine_rates: Vec3::ZERO, cosine_rates: Vec3::ZERO }
    }
}
