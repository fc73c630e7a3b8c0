//! The dials of a live instance.

use glam::Vec4;

use super::{Handle, Instance, Lod, Priority, World, WorldError};
use crate::limits::MAX_MAGNITUDE;
use crate::numbers::{checked_amount, checked_number};
use crate::program::Compiled;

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
    pub(super) fn checked(self) -> Result<Self, WorldError> {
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

impl World {
    /// An instance's present controls.
    pub fn controls(&self, handle: Handle) -> Result<Controls, WorldError> {
        Ok(self.get(handle)?.1.controls)
    }

    /// Replaces an instance's controls. Live particles keep their age, place and velocity. A pool whose capacity
    /// nobody has stated grows for a higher `rate` or `bursts`, as far as the budget and the memory allow.
    pub fn set_controls(&mut self, handle: Handle, controls: Controls) -> Result<(), WorldError> {
        let controls = controls.checked()?;
        self.with_program(handle, |instance, _| {
            instance.restyled |=
                (controls.size, controls.tint) != (instance.controls.size, instance.controls.tint);
            instance.controls = controls;
        })?;
        self.follow_drive(handle, 0..0);
        Ok(())
    }

    /// Changes some of them, as in `world.adjust(fire, |controls| controls.paused = true)`.
    pub fn adjust(&mut self, handle: Handle, change: impl FnOnce(&mut Controls)) -> Result<(), WorldError> {
        let mut controls = self.controls(handle)?;
        change(&mut controls);
        self.set_controls(handle, controls)
    }
}

impl Instance {
    /// Works out all that follows from the controls and the visibility.
    pub fn refresh(&mut self, program: &Compiled) {
        let (effect, controls) = (&program.effect, self.controls);
        // One that frees itself would wait to be seen for ever.
        let stands_still = controls.paused || (self.unseen && effect.pauses_unseen && !self.frees_itself);
        self.pace = if stands_still { 0.0 } else { (controls.playback * effect.speed).min(MAX_MAGNITUDE) };
        self.launch_speed = controls.speed;
        self.styled = controls.size != 1.0 || controls.tint != Vec4::ONE;
        (self.asleep, self.has_lod) = (self.unseen && controls.sleeps_unseen, controls.lod.is_some());
        self.set_detail(if self.has_lod { self.detail } else { 1.0 }, program);
        if self.asleep {
            self.patience = self.time_to_wake(program, 0);
        }
    }
}
