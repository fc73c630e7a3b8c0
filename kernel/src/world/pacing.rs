//! Cuts a step of the world into an instance's own sub-steps.

use core::mem::take;

use glam::Vec3;

use super::Instance;
use crate::program::Compiled;
use crate::time::{Cut, LONGEST_STEP, Substeps, Ticks, to_seconds};

impl Instance {
    /// Its own time in the world's `dt`.
    #[inline]
    pub fn own_time(&self, dt: Ticks) -> Ticks {
        if self.pace == 1.0 {
            dt
        } else {
            ((dt as f64 * f64::from(self.pace) + 0.5) as Ticks).min(LONGEST_STEP)
        }
    }

    /// Has `time` pass before it is seen again, after any that is to pass already.
    pub fn queue(&mut self, time: Substeps) {
        *if self.is_warming() { &mut self.queued } else { &mut self.prewarm } = time;
    }

    /// Sets out the sub-steps and the path for a step of `dt`.
    #[inline]
    pub fn begin_step(&mut self, dt: Ticks, prewarm_allowance: u32, program: &Compiled, camera: Vec3) {
        if program.event_room > 0 {
            self.outbox.room = program.event_room + self.outbox.extra;
        }
        if self.asleep || self.owed > 0 {
            self.catch_up(program);
        }
        if self.has_lod {
            self.follow_camera(program, camera);
        }
        let own_dt = self.own_time(dt);
        self.late_work = 0;
        self.substeps = Substeps::of_step(own_dt, program.cadence);
        if !self.placed && !program.effect.pinned {
            self.origin = self.target.origin.to_array().map(f64::from);
        }
        self.sees_scenery_travel = self.placed;
        (self.prewarm_allowance, self.placed, self.path.per_second) = (prewarm_allowance, true, 0.0);
        if dt > 0 && own_dt == 0 {
            // The camera and the bindings may move on meanwhile.
            self.rig.jumped = true;
        }
        if self.moved {
            if self.is_warming() || (dt > 0 && own_dt == 0) {
                // A prewarm happens where the instance is now, and a paused one leaves no wake.
                self.jump_to(self.target);
            } else if own_dt > 0 {
                (self.path, self.moved) = (self.path.toward(self.target, to_seconds(own_dt)), false);
            }
        }
    }

    #[inline]
    pub fn is_warming(&self) -> bool {
        self.prewarm.remaining() > 0
    }

    /// Whether this step has another sub-step. A prewarm that is spread out holds back the rest.
    #[inline]
    pub fn has_substep(&self) -> bool {
        if self.is_warming() { self.prewarm_allowance > 0 } else { self.substeps.remaining() > 0 }
    }

    /// Advances the clock by the next sub-step, and says whether there was one.
    #[inline]
    pub fn begin_substep(&mut self, draws: bool, program: &Compiled) -> bool {
        if !self.has_substep() {
            return false;
        }
        let cut = (program.is_directed || self.stops_at.is_some()).then(|| self.next_cut(program));
        self.warms = self.is_warming();
        self.step = if self.warms { self.take_warm_step(cut) } else { self.substeps.take(cut) };
        if self.clock.checked_add(self.step).is_none() {
            // After 800 years the clock is full, and the instance starts counting again.
            (self.clock, self.started_at) = (self.elapsed() / 2, 0);
        }
        self.clock += self.step;
        if self.path.is_moving() {
            self.path.ahead = to_seconds(self.substeps.remaining()) * self.path.per_second;
        }
        self.drawn = draws && self.is_in_last_substep();
        true
    }

    /// A sub-step must not run across the end of a clip, where nodes jump and there would be no one path,
    /// or the moment at which it stops by itself. Nor should it take a node straight across a bend.
    fn next_cut(&mut self, program: &Compiled) -> Cut {
        if self.is_overdue() && !self.is_stopping() {
            self.stop(program);
        }
        let to_stop =
            self.stops_at.filter(|_| !self.is_stopping()).map(|end| end.get().saturating_sub(self.elapsed()));
        let (player, path, bends) = (self.rig.player, &self.path, &program.score.bends);
        let in_clip =
            player.clip.filter(|_| player.running).and_then(|clip| bends.in_clip(clip, player.time));
        let turns = path.is_moving() && path.turns;
        let in_turn = turns.then(|| bends.in_turn(path.from.axes, path.to.axes, path.per_second)).flatten();
        let soonest = |times: [Option<Ticks>; 2]| times.into_iter().flatten().min().unwrap_or(Ticks::MAX);
        Cut {
            pause: soonest([player.time_to_end(&program.score), to_stop]),
            bend: soonest([in_clip, in_turn]),
        }
    }

    fn take_warm_step(&mut self, cut: Option<Cut>) -> Ticks {
        self.prewarm_allowance -= 1;
        let step = self.prewarm.take(cut);
        if !self.is_warming() {
            self.prewarm = take(&mut self.queued);
        }
        step
    }

    #[inline]
    pub(super) fn is_in_last_substep(&self) -> bool {
        !self.is_warming() && self.substeps.remaining() == 0
    }
}
