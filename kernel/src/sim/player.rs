//! Runs an instance's clips through a sub-step.

use core::ops::Range;

use glam::Vec3;

use super::Rig;
use crate::base::{Pose, Ticks, to_precise_seconds, to_seconds};
use crate::compile::{Animation, Compiled, positive_area, sample};
use crate::effect::Value;

#[derive(Clone, Copy, Default)]
pub(crate) struct Player {
    pub clip: Option<usize>,
    pub time: Ticks,
    /// Whether the clip has yet to reach its end for the last time.
    pub running: bool,
    /// The place in the effect's opening of the clip that comes next.
    pub next: Option<usize>,
    /// Whether emission ends with this clip.
    pub closing: bool,
}

impl Player {
    pub fn opening(program: &Compiled) -> Self {
        program
            .settings
            .opening
            .first()
            .map_or(Self::default(), |&clip| Self { next: Some(1), ..Self::alone(clip) })
    }

    /// The time to the end of the clip's present pass, if it has any left.
    pub fn time_to_end(&self, animation: &Animation) -> Option<Ticks> {
        self.clip
            .filter(|_| self.running)
            .map(|clip| animation.clips[clip].duration - self.time)
            .filter(|&left| left > 0)
    }

    /// Whether it is in a clip that loops.
    pub fn repeats(&self, animation: &Animation) -> bool {
        self.running && self.clip.is_some_and(|clip| animation.clips[clip].repeats)
    }

    pub fn alone(clip: usize) -> Self {
        Self { clip: Some(clip), running: true, ..Self::default() }
    }
}

/// The signals that have reached one emitter in a sub-step.
#[derive(Clone, Copy, Default)]
pub(crate) struct Firing {
    pub signals: u64,
    /// Whether the host has raised one. Its births are pending, so this only sets off the blast.
    pub by_host: bool,
    pub births: u64,
    /// From the first and the last that made births to the end of the sub-step.
    pub first: Ticks,
    pub last: Ticks,
}

/// What a sub-step of a rig needs from outside.
pub(crate) struct RigStep<'a> {
    pub step: Ticks,
    /// The instance at the start and at the end of the sub-step.
    pub poses: [Pose; 2],
    pub instance_moves: bool,
    pub camera: Vec3,
    /// The sub-step's share of what was left of the step.
    pub share: f32,
    /// Hears of each signal, and of how many times in a row it is raised.
    pub raise: &'a mut dyn FnMut(usize, u64),
}

impl Rig {
    pub fn advance(&mut self, program: &Compiled, mut rig_step: RigStep<'_>) {
        self.earlier.copy_from_slice(&self.values);
        program.animation.rates.iter().for_each(|&parameter| self.areas[parameter] = 0.0);
        if self.jumped || self.rearranged {
            self.place(program.nodes(), rig_step.poses[0], rig_step.camera);
        }

        let mut left = rig_step.step;
        while let Some(clip) = self.player.clip.filter(|_| self.player.running && left > 0) {
            left = self.play(program, clip, left, &mut rig_step);
        }
        for &parameter in &program.animation.rates {
            self.areas[parameter] += f64::from(self.values[parameter].max(0.0)) * to_precise_seconds(left);
        }

        if self.stale || self.moving || rig_step.instance_moves || program.animation.sees_camera {
            self.travel(
                program.nodes(),
                rig_step.poses[1],
                rig_step.camera,
                rig_step.share,
                to_seconds(rig_step.step),
            );
        }
    }

    /// Plays up to the end of the clip, and returns the time that is then `left` of the sub-step.
    fn play(
        &mut self,
        program: &Compiled,
        index: usize,
        mut left: Ticks,
        rig_step: &mut RigStep<'_>,
    ) -> Ticks {
        let timing = &program.animation.clips[index];
        let (clip, start) = (&program.clips()[index], self.player.time);
        if start == 0 {
            // A clip starts with a jump, along which nothing is born and no speed is inherited.
            self.apply(clip, 0.0);
            self.earlier.copy_from_slice(&self.values);
            self.place(program.nodes(), rig_step.poses[0], rig_step.camera);
        }

        let reaches_end = left >= timing.duration - start;
        let end = if reaches_end { timing.duration } else { start + left };
        self.pass(program, index, start..end + Ticks::from(reaches_end), left, 1, rig_step);
        self.apply(clip, to_seconds(end));
        (self.player.time, left) = (end, left - (end - start));
        if !reaches_end {
            return 0;
        }

        let sequel = self.player.next.and_then(|next| Some((next, *program.settings.opening.get(next)?)));
        if timing.repeats && !self.player.closing {
            let whole = left / timing.duration;
            if whole > 0 {
                self.pass(program, index, 0..timing.duration + 1, left, whole, rig_step);
            }
            (self.player.time, left) = (0, left - whole * timing.duration);
        } else if let Some((next, clip)) = sequel {
            self.player = Player { next: Some(next + 1), ..Player::alone(clip) };
        } else {
            self.player.running = false;
        }
        left
    }

    /// Adds up the rates and the cues in a `window` of a clip, `times` in a row. The first of them
    /// starts `left` before the end of the sub-step.
    fn pass(
        &mut self,
        program: &Compiled,
        index: usize,
        window: Range<Ticks>,
        left: Ticks,
        times: u64,
        rig_step: &mut RigStep<'_>,
    ) {
        let animation = &program.animation;
        let (clip, timing) = (&program.clips()[index], &animation.clips[index]);
        let [from, to] = [window.start, window.end.min(timing.duration)].map(to_precise_seconds);
        for &parameter in &animation.rates {
            self.areas[parameter] += times as f64
                * match timing.keys_of(clip, parameter) {
                    Some(keys) => positive_area(keys, from, to),
                    None => f64::from(self.values[parameter].max(0.0)) * (to - from),
                };
        }

        let cues = timing.cues.partition_point(|&time| time < window.start)
            ..timing.cues.partition_point(|&time| time < window.end);
        for (cue, &time) in clip.cues[cues.clone()].iter().zip(&timing.cues[cues]) {
            (rig_step.raise)(cue.signal, times);
            for &emitter in &animation.listeners[cue.signal] {
                let count = program.emitters[emitter].on_signal.0;
                let keys = if let Value::Parameter(parameter) = count {
                    timing.keys_of(clip, parameter)
                } else {
                    None
                };
                let count = keys.map_or(count.given(&self.values), |keys| sample(keys, cue.time)) as u64;

                let (firing, first) = (&mut self.firings[emitter], left - (time - window.start));
                firing.signals = firing.signals.saturating_add(times);
                if count > 0 {
                    firing.first = firing.first.max(first);
                    firing.last = first - (times - 1) * timing.duration;
                    firing.births = firing.births.saturating_add(count.saturating_mul(times));
                }
            }
        }
    }
}
