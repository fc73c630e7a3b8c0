//! Stopping an instance, and starting it again.

use core::num::NonZero;

use super::calls::Calls;
use super::growth::Occasion;
use super::{Handle, Instance, World, WorldError};
use crate::animation::Player;
use crate::limits::MAX_LINGER_SECONDS;
use crate::numbers::checked_amount;
use crate::program::Compiled;
use crate::time::{LONGEST_STEP, Substeps, Ticks, step_ticks};

impl World {
    /// Ends emission and lets the particles live out their lives. Their links still fire. An effect
    /// that has a closing clip plays that first.
    pub fn stop(&mut self, handle: Handle) -> Result<(), WorldError> {
        self.call(handle, |calls| calls.stops = true)
    }

    /// Stops an instance, and has it removed in the step after it has finished. This is the call for a
    /// trail whose owner is gone. Particles that never die do not [keep it](crate::limits::MAX_LINGER_SECONDS).
    pub fn release(&mut self, handle: Handle) -> Result<(), WorldError> {
        let instance = self.get_mut(handle)?;
        instance.frees_itself = true;
        self.state.has_spent |= instance.finished;
        self.stop(handle)
    }

    /// Whether an instance has been reported as finished, and has not been set going again.
    pub fn is_finished(&self, handle: Handle) -> Result<bool, WorldError> {
        Ok(self.get(handle)?.1.finished)
    }

    /// Whether an instance is out of the view because it has some of a prewarm, a seek or a sleep still to make up.
    pub fn is_warming(&self, handle: Handle) -> Result<bool, WorldError> {
        Ok(self.get(handle)?.1.is_warming())
    }

    /// Removes an instance's particles without firing their links. Emission goes on.
    pub fn clear(&mut self, handle: Handle) -> Result<(), WorldError> {
        let index = self.index_of(handle)?;
        self.state.slots[index].instance.clear(&mut self.store.pages);
        self.call(handle, |calls| calls.clears = true)
    }

    /// Plays the timeline and the opening again from their start, prewarm included, and keeps the live particles. As
    /// with a new instance, it starts where it is put, with no path from where it was.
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
    /// controls and parameters, but a `playback` of 1 and no pause. The time passes at the start of the next step, as a prewarm does, so a
    /// step of 0 shows the result, unless that is [too much work](super::Config::work_per_step) for one.
    ///
    /// Up to [`MAX_PREWARM_STEPS`](crate::limits::MAX_PREWARM_STEPS) of [`Config::prewarm_step`](super::Config::prewarm_step),
    /// the particles are those that stepping gives. Past that, the steps get longer.
    pub fn seek(&mut self, handle: Handle, seconds: f32) -> Result<(), WorldError> {
        checked_amount(seconds, "time")?;
        let (index, prewarm_step) = (self.index_of(handle)?, self.state.prewarm_step);
        let instance = &mut self.state.slots[index].instance;
        (instance.owed, instance.calls, instance.has_calls) = (0, Calls::default(), false);
        instance.clear(&mut self.store.pages);
        instance.slabs.iter().for_each(|at| at.get_mut(&mut self.store.pages).born = 0);
        self.with_program(handle, |instance, program| {
            (instance.clock, instance.replays, instance.has_pending) = (0, 0, false);
            (instance.dropped, instance.outbox.missed, instance.takes) =
                (0, 0, instance.takes.wrapping_add(1));
            instance.pending.clear();
            instance.carries.fill(Default::default());
            instance.rig.firings.fill(Default::default());
            instance
                .pools
                .iter_mut()
                .for_each(|pool| (pool.serial, pool.upkept, pool.lapsed) = (0, 0, false));
            instance.start_timeline(program, prewarm_step);
            // As if it were playing, also while it is paused.
            instance.pace = program.effect.speed;
            // Each whole step is rounded to its own time by itself, as in stepping.
            let (steps, rest) = (step_ticks(seconds) / prewarm_step, step_ticks(seconds) % prewarm_step);
            let step = instance.own_time(prewarm_step);
            let time = step.saturating_mul(steps).saturating_add(instance.own_time(rest)).min(LONGEST_STEP);
            instance.queue(Substeps::of_prewarm(time, step.max(1), program.cadence));
        })
    }
}

impl Instance {
    pub fn start_timeline(&mut self, program: &Compiled, prewarm_step: Ticks) {
        self.started_at = self.clock;
        let prewarm_step = program.effect.prewarm_step.map_or(prewarm_step, step_ticks);
        (self.prewarm, self.queued) = (program.prewarm_in_steps_of(prewarm_step), Substeps::default());
        self.carries.iter_mut().for_each(|progress| progress.carry = 0.0);
        self.rig.restart(program);
        if program.effect.seed.is_some() {
            // Not where ids or numbers tie particles together, as the old ones live on.
            for (state, pool) in self.pools.iter_mut().zip(&program.pools) {
                if pool.layout.number.is_none() && !pool.logs.strides {
                    state.serial = 0;
                }
            }
            for (progress, schedule) in self.carries.iter_mut().zip(&program.schedules) {
                if self.pools[usize::from(schedule.pool)].serial == 0 {
                    progress.births = 0;
                }
            }
        } else {
            self.replays = self.replays.wrapping_add(1);
        }
        self.jump_to(self.target);
        (self.placed, self.emitting, self.finished, self.filled) = (false, true, false, false);
        self.limit_to(program.first_pass_end);
    }

    /// Has an instance that frees itself stop after so much more time, or end if it is stopping.
    pub fn limit_to(&mut self, time: Ticks) {
        self.stops_at =
            NonZero::new(self.elapsed().saturating_add(time).max(1)).filter(|_| self.frees_itself);
    }

    pub fn stop(&mut self, program: &Compiled) {
        if !self.is_stopping() || self.stops_at.is_none() {
            // Particles can come to rest for good, or give birth in a cycle.
            let lives = Some(program.cadence.memory).filter(|&memory| memory < Ticks::MAX).unwrap_or(0);
            self.limit_to(closing_time(program).saturating_add(lives.max(step_ticks(MAX_LINGER_SECONDS))));
        }
        match program.effect.closing {
            Some(_) if self.rig.player.closing => {}
            Some(clip) if self.emitting => self.rig.player = Player { closing: true, ..Player::alone(clip) },
            _ => self.emitting = false,
        }
    }

    pub fn is_stopping(&self) -> bool {
        !self.emitting || self.rig.player.closing
    }

    /// Whether it has reached `stops_at`.
    pub fn is_overdue(&self) -> bool {
        self.stops_at.is_some_and(|end| self.elapsed() >= end.get())
    }

    /// Whether only live particles stand between it and being reported as finished.
    #[inline]
    pub fn may_finish(&self, program: &Compiled) -> bool {
        (!self.emitting || (self.elapsed() >= program.emission_end && !self.busy))
            && !self.finished
            && !self.has_pending
            && !self.has_calls
            && self.is_in_last_substep()
    }
}

fn closing_time(program: &Compiled) -> Ticks {
    program.effect.closing.map_or(0, |clip| program.score.clips[clip].duration)
}
