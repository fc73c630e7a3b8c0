//! Instances that nobody sees, and the time that they make up afterwards.

use core::mem::take;

use super::{Handle, Instance, World, WorldError};
use crate::program::Compiled;
use crate::time::{LONGEST_STEP, Substeps, TICKS_PER_SECOND, Ticks};

/// How often a sleeper whose emission should have ended is looked at again.
const LEAST_PATIENCE: Ticks = TICKS_PER_SECOND as Ticks;

impl World {
    /// Says whether anyone sees an instance. While nobody does, one whose
    /// [controls](super::Controls::sleeps_unseen) allow it sleeps, and one whose [effect](crate::Effect::pauses_unseen)
    /// asks for it stands still and does not catch up, unless it is to free itself.
    pub fn set_visible(&mut self, handle: Handle, visible: bool) -> Result<(), WorldError> {
        self.with_program(handle, |instance, _| instance.unseen = !visible)
    }
}

impl Instance {
    /// How long it can sleep, once the time `ahead` has passed, before it may have finished.
    pub(super) fn time_to_wake(&self, program: &Compiled, ahead: Ticks) -> Ticks {
        let end = match self.stops_at {
            _ if self.has_pending || self.has_calls => return 0,
            _ if self.finished => return LONGEST_STEP,
            // It may have stopped long ago.
            _ if self.is_stopping() => return LEAST_PATIENCE,
            Some(end) => end.get(),
            None if self.rig.player.repeats(&program.score) => return LONGEST_STEP,
            None => program.emission_end.max(program.first_pass_end),
        };
        end.saturating_sub(self.elapsed().saturating_add(ahead)).clamp(LEAST_PATIENCE, LONGEST_STEP)
    }

    /// Whether it sleeps through a step of `dt`.
    #[inline]
    pub fn sleeps_through(&mut self, dt: Ticks) -> bool {
        let sleeps = self.asleep && self.owed + self.own_time(dt) < self.patience;
        if sleeps {
            self.owed += self.own_time(dt);
        }
        sleeps
    }

    #[inline(never)]
    pub(super) fn catch_up(&mut self, program: &Compiled) {
        self.patience = self.time_to_wake(program, self.owed);
        if self.owed > 0 {
            let time = (take(&mut self.owed) + take(&mut self.queued).remaining()).min(LONGEST_STEP);
            self.queue(Substeps::of_catch_up(time, program.cadence));
            self.rig.jumped = true;
        }
    }
}
