//! The dials of a live instance.

use emberlane::{Controls, Lod, Priority};

use super::{EmberInstance, EmberWorld};
use crate::boundary::{
    Def, EmberStatus, Outcome, Sized, choose, guard, pointers::init, read, with_spare_lists,
};
use crate::math::EmberColor;

/// How much of the budget an instance may help to use up.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum EmberPriority {
    /// Ambience, which gives way first.
    Low = 0,
    Normal = 1,
    /// What the player has to see.
    High = 2,
}

/// What the host can change on a live instance. By default it plays as authored. All factors but `speed` are at least 0.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmberControls {
    /// Set by `ember_controls_init` and `ember_instance_controls`.
    pub size: u32,
    /// Multiplies every emitter's rate, but not its bursts.
    pub rate: f32,
    /// Multiplies the births of every burst.
    pub bursts: f32,
    /// Multiplies the speed at which particles are launched.
    pub speed: f32,
    /// Multiplies time.
    pub playback: f32,
    /// Multiplies the drawn size of its particles.
    pub particle_size: f32,
    /// Multiplies their colour. Packed colours stop at 1: to go above that, load with `float_colors`.
    pub tint: EmberColor,
    /// An `EmberPriority`.
    pub priority: u32,
    /// With `lod`: up to this distance from the environment's camera it emits in full.
    pub lod_near: f32,
    /// From this one on, it emits its least. In between the share falls in a straight line.
    pub lod_far: f32,
    /// That share, from 0 to 1.
    pub lod_least: f32,
    /// Whether its emission thins with distance.
    pub lod: bool,
    /// Whether it stands still.
    pub paused: bool,
    /// Whether it sleeps while the host reports it unseen, and makes up the time afterwards.
    pub sleeps_unseen: bool,
}

// SAFETY: it starts with its size, and has only numbers and flags.
unsafe impl Def for EmberControls {
    fn defaults() -> Self {
        Controls::default().into()
    }
}

impl From<Controls> for EmberControls {
    fn from(controls: Controls) -> Self {
        let lod = controls.lod.unwrap_or(Lod::new(0.0, 0.0, 1.0));
        let priority = match controls.priority {
            Priority::Low => EmberPriority::Low,
            Priority::High => EmberPriority::High,
            _ => EmberPriority::Normal,
        };
        Self {
            size: 0,
            rate: controls.rate,
            bursts: controls.bursts,
            speed: controls.speed,
            playback: controls.playback,
            particle_size: controls.size,
            tint: controls.tint.into(),
            priority: priority as u32,
            lod_near: lod.near,
            lod_far: lod.far,
            lod_least: lod.least,
            lod: controls.lod.is_some(),
            paused: controls.paused,
            sleeps_unseen: controls.sleeps_unseen,
        }
    }
}

impl EmberControls {
    pub(super) fn to_controls(self) -> Outcome<Controls> {
        let priorities = [
            (EmberPriority::Low as u32, Priority::Low),
            (EmberPriority::Normal as u32, Priority::Normal),
            (EmberPriority::High as u32, Priority::High),
        ];
        let mut controls = Controls::default();
        (controls.rate, controls.bursts, controls.speed) = (self.rate, self.bursts, self.speed);
        (controls.playback, controls.size, controls.tint) =
            (self.playback, self.particle_size, self.tint.into());
        (controls.paused, controls.sleeps_unseen) = (self.paused, self.sleeps_unseen);
        controls.priority = choose(self.priority, priorities, "priority")?;
        controls.lod = self.lod.then(|| Lod::new(self.lod_near, self.lod_far, self.lod_least));
        Ok(controls)
    }
}

/// Sets the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_controls_init(out: *mut EmberControls, size: usize) -> EmberStatus {
    // SAFETY: the header's rule for sized outputs.
    guard(|| unsafe { init(out, size) })
}

/// An instance's present controls, ready to be changed and passed back.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_instance_controls(
    world: EmberWorld,
    instance: EmberInstance,
    out: *mut EmberControls,
    size: usize,
) -> EmberStatus {
    instance.ask(world, |world, handle| {
        // SAFETY: the header's rule for sized outputs.
        let out = unsafe { Sized::new(out, size) }?;
        out.write_def(world.controls(handle)?.into())
    })
}

/// Replaces them. Live particles keep their age, place and velocity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_instance_set_controls(
    world: EmberWorld,
    instance: EmberInstance,
    controls: *const EmberControls,
) -> EmberStatus {
    instance.change(world, |world, handle| {
        // SAFETY: the header's rule for defs.
        let controls = unsafe { read(controls, world.controls(handle)?.into(), "controls") }?;
        with_spare_lists(|| Ok(world.set_controls(handle, controls.to_controls()?)?))
    })
}
