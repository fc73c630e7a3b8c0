//! What the host can change on a live instance.

use glam::Vec4;

use super::Priority;
use crate::base::{WorldError, checked_amount, checked_number};

/// What the host can change on a live instance, with [`World::adjust`]. By default
/// it plays as authored. All the factors but `speed` are at least 0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Controls {
    /// Multiplies every emitter's rate, but not its bursts.
    pub rate: f32,
    /// Multiplies the births of every burst, which are then rounded.
    pub bursts: f32,
    /// Multiplies the speed at which particles are launched, children too.
    pub speed: f32,
    /// Multiplies time.
    pub playback: f32,
    /// Whether it stands still, whatever `playback` is.
    pub paused: bool,
    /// Multiplies the drawn size of all its particles.
    pub size: f32,
    /// Multiplies their red, green, blue and alpha, in the effect's colour space. Packed colours stop
    /// at 1: to go above that, compile with [`float_colors`](crate::CompileOptions::float_colors).
    pub tint: Vec4,
    /// Its claim on the [`Budget`](super::Budget).
    pub priority: Priority,
    /// Thins its emission with distance.
    pub lod: Option<Lod>,
    /// Whether it sleeps while the host [reports](World::set_visible) it unseen.
    ///
    /// Asleep, it costs almost nothing and is not in the view. When it is seen again, and once a
    /// second from the end of its emission until it has finished, it makes up the time in a bounded number of long sub-steps, where it
    /// then stands, and sends no events for them.
    pub sleeps_unseen: bool,
}

impl Default for Controls {
    fn default() -> Self {
        Self {
            rate: 1.0,
            bursts: 1.0,
            speed: 1.0,
            playback: 1.0,
            paused: false,
            size: 1.0,
            tint: Vec4::ONE,
            priority: Priority::Normal,
            lod: None,
            sleeps_unseen: false,
        }
    }
}

impl Controls {
    /// With negligible numbers as 0, or an error that names the first which is out of range.
    pub(crate) fn checked(self) -> Result<Self, WorldError> {
        let [r, g, b, a] = self.tint.to_array().map(|channel| checked_amount(channel, "tint"));
        let lod = self.lod.map(|Lod { near, far, least }| {
            match [near, far, least].map(|value| checked_amount(value, "level of detail")) {
                [Ok(near), Ok(far), Ok(least)] if near <= far && least <= 1.0 => Ok(Lod { near, far, least }),
                _ => Err(WorldError::OutOfRange("level of detail")),
            }
        });
        Ok(Self {
            rate: checked_amount(self.rate, "rate")?,
            bursts: checked_amount(self.bursts, "factor on bursts")?,
            speed: checked_number(self.speed, "speed")?,
            playback: checked_amount(self.playback, "playback")?,
            size: checked_amount(self.size, "size")?,
            tint: Vec4::new(r?, g?, b?, a?),
            lod: lod.transpose()?,
            ..self
        })
    }
}

/// Less emission further from the [camera](super::Environment::camera). It scales rates, bursts, volleys
/// and pools that are kept full, but not upkeeps, links or what the host asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lod {
    /// Up to this distance, in the world's units, it emits in full.
    pub near: f32,
    /// From this one on, it emits its least. In between the share falls in a straight line.
    pub far: f32,
    /// That share, from 0 to 1. Above 0, a burst keeps at least one birth.
    pub least: f32,
}

impl Lod {
    /// Full emission up to `near`, falling to a share of `least` at `far`.
    pub const fn new(near: f32, far: f32, least: f32) -> Self {
        Self { near, far, least }
    }

    pub(super) fn share_at(self, distance: f32) -> f32 {
        if distance <= self.near {
            1.0
        } else if distance >= self.far {
            self.least
        } else {
            self.least + (1.0 - self.least) * ((self.far - distance) / (self.far - self.near))
        }
    }
}
