//! Starting and reading the profiler.

use super::World;
use crate::base::WorldError;
use crate::sim::{Profile, Profiler};

impl World {
    /// Starts measuring from the next step, with all peaks at 0, or with `None` stops. The profile's own
    /// memory counts in [`World::bytes`].
    ///
    /// # Errors
    /// If there is no memory for the profile. Nothing is then measured.
    pub fn set_profiler(&mut self, profiler: Option<Profiler>) -> Result<(), WorldError> {
        let mut recorder = core::mem::take(&mut self.state.recorder);
        recorder.stop(&mut self.tracker);
        let Some(profiler) = profiler else { return Ok(()) };
        let (registry, tracker) = (&self.registry, &mut self.tracker);
        let started = recorder.start(profiler, tracker).and_then(|()| {
            registry.entries.iter().try_for_each(|entry| recorder.register(&entry.program, tracker))
        });
        started.inspect_err(|_| recorder.stop(tracker))?;
        self.state.recorder = recorder;
        Ok(())
    }

    /// The measurements of the last step. They are empty without a profiler.
    pub fn profile(&self) -> &Profile {
        &self.state.recorder.profile
    }
}
