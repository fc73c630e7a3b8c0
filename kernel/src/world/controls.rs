//! The calls that set an instance's controls and the world's budget.

use super::World;
use crate::base::{Handle, WorldError};
use crate::sim::{Budget, Controls, live_in};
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
            if (controls.size, controls.tint) != (instance.controls.size, instance.controls.tint) {
                instance.outdate();
            }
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

    /// What the host has last set.
    pub fn budget(&self) -> Budget {
        self.state.budget
    }

    /// Changes it from now on. If more is in use than it allows, that stays until it ends by itself.
    pub fn set_budget(&mut self, budget: Budget) -> Result<(), WorldError> {
        if !budget.is_valid() {
            return Err(WorldError::OutOfRange("share of the budget"));
        }
        self.state.budget = budget;
        Ok(())
    }

    /// The live particles of all instances, which [`Budget::particles`] limits.
    pub fn live(&self) -> u64 {
        live_in(&self.store.pages)
    }

    /// The bytes of particle storage in all instances, which [`Budget::bytes`] limits.
    pub fn particle_bytes(&self) -> u64 {
        self.store.taken_bytes()
    }

    /// All the bytes that the world holds, spare ones included, which [`Config::memory_limit`](super::Config::memory_limit)
    /// limits. Programs and height fields are not counted.
    pub fn bytes(&self) -> usize {
        self.tracker.used()
    }
}
