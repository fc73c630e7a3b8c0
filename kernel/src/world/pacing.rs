//! An instance's way through time: starting, stopping, sleeping, and the sub-steps of a step.

use core::mem::take;
use core::num::NonZero;

use glam::{Vec3, Vec4};

use super::Instance;
use super::path::{Path, Pose, length};
use crate::animation::Player;
use crate::limits::{MAX_LINGER_SECONDS, MAX_MAGNITUDE};
use crate::program::{Compiled, snap, tamed};
use crate::time::{LONGEST_STEP, Substeps, TICKS_PER_SECOND, Ticks, step_ticks, to_seconds};

/// How often a sleeper whose emission should have ended is looked at again.
const LEAST_PATIENCE: Ticks = TICKS_PER_SECOND as Ticks;

fn closing_time(program: &Compiled) -> Ticks {
    program.effect.closing.map_or(0, |clip| program.score.clips[clip].duration)
}

impl Instance {
    pub fn start_timeline(&mut self, program: &Compiled, prewarm_step: Ticks) {
        self.started_at = self.clock;
        let prewarm_step = program.effect.prewarm_step.map_or(prewarm_step, step_ticks);
        (self.prewarm, self.queued) =
            (Substeps::of_prewarm(program.prewarm, prewarm_step, program.cadence), Substeps::default());
        self.carries.fill(0.0);
        self.rig.restart(program);
        if program.effect.seed.is_some() {
            // Not where ids or numbers tie particles together, as the old ones live on.
            for (state, pool) in self.pools.iter_mut().zip(&program.pools) {
                if pool.layout.number.is_none() && !pool.logs.strides {
                    state.serial = 0;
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

    pub fn jump_to(&mut self, pose: Pose) {
        (self.target, self.path, self.moved) = (pose, Path::still(pose), false);
        self.rig.jumped = true;
    }

    /// Brings the nodes up to date after a jump that no sub-step follows.
    pub fn place_nodes(&mut self, program: &Compiled, camera: Vec3) {
        if program.is_directed && (self.rig.jumped || self.rig.rearranged) {
            let has_jumped = self.rig.jumped;
            self.rig.place(&program.effect, self.path.to, program.basis.own(camera));
            // The camera and the bindings may yet change before the next sub-step.
            self.rig.jumped = has_jumped;
        }
    }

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

    /// How long it can sleep, once the time `ahead` has passed, before it may have finished.
    fn time_to_wake(&self, program: &Compiled, ahead: Ticks) -> Ticks {
        let end = match self.stops_at {
            _ if self.has_pending => return 0,
            _ if self.finished => return LONGEST_STEP,
            // It may have stopped long ago.
            _ if self.is_stopping() => return LEAST_PATIENCE,
            Some(end) => end.get(),
            None if self.rig.player.repeats(&program.score) => return LONGEST_STEP,
            None => program.emission_end.max(program.first_pass_end),
        };
        end.saturating_sub(self.elapsed().saturating_add(ahead)).clamp(LEAST_PATIENCE, LONGEST_STEP)
    }

    fn set_detail(&mut self, detail: f32, program: &Compiled) {
        (self.detail, self.rate) = (detail, snap(self.controls.rate * detail));
        if program.tops_up {
            let filled = self.pools.iter_mut().zip(&program.pools).filter(|(_, pool)| pool.filler.is_some());
            filled.for_each(|(state, _)| state.lapsed = detail < 1.0);
        }
    }

    /// The share of `births` that its level of detail leaves, rounded up.
    #[inline]
    pub fn thinned(&self, births: u64) -> u64 {
        // The margin keeps a share that is a little over its decimal value from adding a birth.
        if self.detail < 1.0 {
            libm::ceil(births as f64 * f64::from(self.detail) * (1.0 - 1e-6)) as u64
        } else {
            births
        }
    }

    /// Its own time in the world's `dt`.
    #[inline]
    pub fn own_time(&self, dt: Ticks) -> Ticks {
        if self.pace == 1.0 {
            dt
        } else {
            ((dt as f64 * f64::from(self.pace) + 0.5) as Ticks).min(LONGEST_STEP)
        }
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

    /// Has `time` pass before it is seen again, after any that is to pass already.
    pub fn queue(&mut self, time: Substeps) {
        *if self.is_warming() { &mut self.queued } else { &mut self.prewarm } = time;
    }

    #[inline(never)]
    fn catch_up(&mut self, program: &Compiled) {
        self.patience = self.time_to_wake(program, self.owed);
        if self.owed > 0 {
            let time = (take(&mut self.owed) + take(&mut self.queued).remaining()).min(LONGEST_STEP);
            self.queue(Substeps::of_catch_up(time, program.cadence));
            self.rig.jumped = true;
        }
    }

    #[inline(never)]
    fn follow_camera(&mut self, program: &Compiled, camera: Vec3) {
        let distance = length(tamed(program.basis.in_world(self.target.origin) - camera));
        self.set_detail(self.controls.lod.map_or(1.0, |lod| snap(lod.share_at(distance)).min(1.0)), program);
    }

    /// Sets out the sub-steps and the path for a step of `dt`.
    #[inline]
    pub fn begin_step(&mut self, dt: Ticks, prewarm_allowance: u32, program: &Compiled, camera: Vec3) {
        if program.event_room > 0 {
            self.outbox.room = program.event_room;
            self.pools.iter_mut().for_each(|pool| pool.hits = 0);
        }
        if self.asleep || self.owed > 0 {
            self.catch_up(program);
        }
        if self.has_lod {
            self.follow_camera(program, camera);
        }
        let own_dt = self.own_time(dt);
        self.substeps = Substeps::of_step(own_dt, program.cadence);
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
        let pause =
            if program.is_directed || self.stops_at.is_some() { self.next_break(program) } else { None };
        self.warms = self.is_warming();
        self.step = if self.warms { self.take_warm_step(pause) } else { self.substeps.take(pause) };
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

    /// The time to the next moment that a sub-step must not run across: the end of a clip, where nodes
    /// jump and there would be no one path, or that at which it stops by itself.
    fn next_break(&mut self, program: &Compiled) -> Option<Ticks> {
        if self.is_overdue() && !self.is_stopping() {
            self.stop(program);
        }
        let to_stop =
            self.stops_at.filter(|_| !self.is_stopping()).map(|end| end.get().saturating_sub(self.elapsed()));
        self.rig.player.time_to_end(&program.score).into_iter().chain(to_stop).min()
    }

    fn take_warm_step(&mut self, pause: Option<Ticks>) -> Ticks {
        self.prewarm_allowance -= 1;
        let step = self.prewarm.take(pause);
        if !self.is_warming() {
            self.prewarm = take(&mut self.queued);
        }
        step
    }

    #[inline]
    fn is_in_last_substep(&self) -> bool {
        !self.is_warming() && self.substeps.remaining() == 0
    }

    /// Whether only live particles stand between it and being reported as finished.
    #[inline]
    pub fn may_finish(&self, program: &Compiled) -> bool {
        (!self.emitting || (self.elapsed() >= program.emission_end && !self.busy))
            && !self.finished
            && !self.has_pending
            && self.is_in_last_substep()
    }
}
