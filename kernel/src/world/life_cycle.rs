//! Stopping an instance, starting it again, and letting it sleep.
//!
//! Only a step has the host's collision world and a bound on its work. So a sleeping instance queues the
//! calls that change what it emits, wakes for the next step, and applies them once it has caught up.

use super::World;
use super::growth::Occasion;
use crate::base::{Handle, LONGEST_STEP, Substeps, WorldError, checked_amount, step_ticks};
use crate::sim::{Calls, Visibility};

impl World {
    /// Adds to an instance's queued calls, and applies them unless it is behind.
    pub(super) fn call(&mut self, handle: Handle, add: impl FnOnce(&mut Calls)) -> Result<(), WorldError> {
        let index = self.index_of(handle)?;
        let instance = &mut self.state.slots[index].instance;
        let has_waited = instance.calls.is_some();
        let calls = instance.calls.get_or_insert_default();
        add(calls);
        if calls.restarts || calls.clip.is_some() {
            instance.set_finished(false);
        }
        if instance.sleep_debt > 0 || (has_waited && instance.is_warming()) {
            instance.wake_after = 0;
        } else {
            self.state.answer(index, &mut self.store.pages);
        }
        Ok(())
    }

    /// Says whether anyone sees an instance. While nobody does, one whose
    /// [controls](crate::Controls::sleeps_unseen) allow it sleeps, and one whose
    /// [effect](crate::Effect::pauses_unseen) asks for it stands still and does not catch up, unless it is to
    /// free itself.
    pub fn set_visible(&mut self, handle: Handle, visible: bool) -> Result<(), WorldError> {
        self.with_program(handle, |instance, _| {
            instance.visibility = if visible { Visibility::Seen } else { Visibility::Unseen }
        })
    }

    /// Ends emission and lets the particles live out their lives. Their links still fire. An effect
    /// that has a closing clip plays that first.
    pub fn stop(&mut self, handle: Handle) -> Result<(), WorldError> {
        self.call(handle, |calls| calls.stops = true)
    }

    /// Stops an instance, and has it removed in the step after it has finished. This is the call for a trail
    /// whose owner is gone. Particles that never die do not [keep it](crate::limits::MAX_LINGER_SECONDS).
    pub fn release(&mut self, handle: Handle) -> Result<(), WorldError> {
        let instance = self.get_mut(handle)?;
        instance.frees_itself = true;
        self.state.has_spent |= instance.is_finished();
        self.stop(handle)
    }

    /// Whether an instance has been reported as finished, and has not been set going again.
    pub fn is_finished(&self, handle: Handle) -> Result<bool, WorldError> {
        Ok(self.get(handle)?.1.is_finished())
    }

    /// Whether an instance is out of the view, with some of a prewarm, a seek or a sleep still to make up.
    pub fn is_warming(&self, handle: Handle) -> Result<bool, WorldError> {
        Ok(self.get(handle)?.1.is_warming())
    }

    /// Removes an instance's particles without firing their links. Emission goes on.
    pub fn clear(&mut self, handle: Handle) -> Result<(), WorldError> {
        let index = self.index_of(handle)?;
        self.state.slots[index].instance.clear(&mut self.store.pages);
        self.call(handle, |calls| calls.clears = true)
    }

    /// Plays the timeline and the opening again from their start, prewarm included, and keeps the live
    /// particles. As with a new instance, it starts where it is put, with no path from where it was.
    ///
    /// A pool whose effect states no capacity grows to hold both the old particles and the new.
    ///
    /// # Errors
    /// If there is not enough memory for that.
    pub fn restart(&mut self, handle: Handle) -> Result<(), WorldError> {
        self.make_room(handle, Occasion::Replay)?;
        self.call(handle, |calls| *calls = Calls { clears: calls.clears, restarts: true, ..Calls::default() })
    }

    /// Makes an instance what it would be `seconds` after its spawn, had it always had its present place,
    /// controls and parameters, but a `playback` of 1 and no pause. The time passes at the start of the next
    /// step, as a prewarm does, so a step of 0 shows the result, unless that is [too much
    /// work](super::Config::work_per_step) for one.
    ///
    /// Up to [`MAX_PREWARM_STEPS`](crate::limits::MAX_PREWARM_STEPS) of
    /// [`Config::prewarm_step`](super::Config::prewarm_step), the particles are those that stepping gives.
    /// Past that, the steps get longer.
    pub fn seek(&mut self, handle: Handle, seconds: f32) -> Result<(), WorldError> {
        checked_amount(seconds, "time")?;
        let (index, prewarm_step) = (self.index_of(handle)?, self.state.prewarm_step);
        let instance = &mut self.state.slots[index].instance;
        (instance.sleep_debt, instance.calls) = (0, None);
        instance.clear(&mut self.store.pages);
        instance.slabs.iter().for_each(|at| at.get_mut(&mut self.store.pages).born = 0);
        self.with_program(handle, |instance, program| {
            (instance.clock, instance.restart_count) = (0, 0);
            (instance.dropped, instance.outbox.missed, instance.rewinds) =
                (0, 0, instance.rewinds.wrapping_add(1));
            instance.pending.clear();
            instance.progress.fill(Default::default());
            instance.rig.firings.fill(Default::default());
            for pool in &mut instance.pools {
                (pool.serial, pool.kept_count, pool.lapsed) = (0, 0, false);
            }
            instance.start_timeline(program, prewarm_step);
            // As if it were playing, also while it is paused.
            instance.time_scale = program.effect.speed;
            // Each whole step is rounded to its own time by itself, as in stepping.
            let (steps, rest) = (step_ticks(seconds) / prewarm_step, step_ticks(seconds) % prewarm_step);
            let step = instance.own_time(prewarm_step);
            let time = step.saturating_mul(steps).saturating_add(instance.own_time(rest)).min(LONGEST_STEP);
            instance.queue(Substeps::of_prewarm(time, step.max(1), program.substep_limits));
        })
    }
}
