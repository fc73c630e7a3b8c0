//! One instance's parameters, and the playing of its clips through a sub-step.

use alloc::vec::Vec;
use core::ops::Range;

use glam::Vec3;

use super::{Joint, Nodes};
use crate::base::{Backend, Path, Simd, Ticks, pass, prefetch, to_precise_seconds, to_seconds, with_simd};
use crate::compile::{Amount, Animation, Compiled, positive_area, sample};
use crate::effect::{Clip, Track};
use crate::storage::copy_fields;

/// An instance's parameters, nodes and clip player. Its lists keep their memory for the next instance.
#[derive(Default)]
#[repr(C)]
pub(crate) struct Rig {
    /// Each parameter at the end of the sub-step.
    pub values: Vec<f32>,
    /// Each parameter at the start of the sub-step, or at the start of the clip if that came since.
    pub earlier: Vec<f32>,
    /// For a keyed rate, the integral of its positive part over the sub-step.
    pub areas: Vec<f64>,
    pub nodes: Nodes,
    /// For each emitter, what cues have asked of it in this sub-step. Empty without triggered bursts.
    pub firings: Vec<Firing>,
    pub player: Player,
    /// Whether all that the player's clip keys is as the clip has left it.
    pub is_keyed: bool,
}

impl Rig {
    /// Sets up an empty rig for a new instance. Its lists must have the room already.
    pub fn initialise(&mut self, program: &Compiled) {
        for values in [&mut self.values, &mut self.earlier] {
            values.extend(program.parameters().iter().map(|parameter| parameter.initial));
        }
        self.areas.resize(program.parameters().len(), 0.0);
        self.nodes.joints.extend(program.nodes().iter().map(Joint::at_rest));
        self.nodes.swings.resize(program.room.swings, Default::default());
        self.firings.resize(program.room.firings, Firing::default());
    }

    /// Copies `other` into this rig's memory.
    #[inline(always)]
    pub fn copy_from(&mut self, other: &Self) {
        copy_fields!(self, other; lists: values, earlier, areas, firings; nested: nodes; plain: player, is_keyed;);
    }

    /// Undoes all that clips have done, and begins the opening clips. What the host has set or bound stays.
    pub fn restart(&mut self, program: &Compiled) {
        for (index, parameter) in program.parameters().iter().enumerate() {
            if program.animation.keys(index) {
                self.values[index] = parameter.initial;
            }
        }
        self.nodes.restart(program);
        self.player = Player::opening(program);
    }

    /// Sets each parameter and node that `clip` keys to its value at `time`, in seconds.
    pub fn apply(&mut self, program: &Compiled, clip: &Clip, time: f32) {
        self.nodes.apply_deferred(program);
        clip.tracks.iter().for_each(|track| self.key(track, time));
        self.is_keyed = true;
    }

    /// [`Rig::apply`] for the clip with this `index`, which has last been applied at the time `before`.
    #[inline]
    fn apply_changes(&mut self, program: &Compiled, index: usize, before: f32, time: f32) {
        let (clip, tracks) = (&program.clips()[index], &program.skeleton.clips[index]);
        if !self.is_keyed || !self.nodes.is_lazy() {
            return self.apply(program, clip, time);
        }
        for track in tracks.read.iter().filter(|track| before < track.until && track.from <= time) {
            self.key(&clip.tracks[track.index], time);
        }
        if !tracks.unread.is_empty() {
            self.nodes.defer(index, time);
        }
    }

    #[inline(always)]
    fn key(&mut self, track: &Track, time: f32) {
        match track {
            Track::Parameter(index, keys) => self.values[*index] = sample(keys, time),
            _ => self.nodes.key(track, time),
        }
    }

    /// Prefetches what a sub-step reads of the lists.
    #[inline(always)]
    pub fn prefetch(&self, program: &Compiled) {
        if !self.values.is_empty() {
            prefetch::lines(self.values.as_ptr(), 2);
            prefetch::far(self.earlier.as_ptr());
            prefetch::far(self.areas.as_ptr());
        }
        prefetch::far(self.firings.as_ptr());
        for &(node, _) in &program.skeleton.read {
            prefetch::lines(self.nodes.joints.as_ptr().wrapping_add(node as usize), 3);
        }
    }

    #[inline]
    pub fn advance(&mut self, program: &Compiled, mut input: RigStep<'_>) {
        if !self.values.is_empty() {
            self.earlier.copy_from_slice(&self.values);
        }
        program.animation.rates.iter().for_each(|&parameter| self.areas[parameter] = 0.0);
        if self.nodes.jumped || self.nodes.rearranged {
            self.place(program, &input);
        }
        let mut left = input.step;
        while let Some(clip) = self.player.clip.filter(|_| self.player.running && left > 0) {
            left = self.play(program, clip, left, &mut input);
        }
        for &parameter in &program.animation.rates {
            self.areas[parameter] += f64::from(self.values[parameter].max(0.0)) * to_precise_seconds(left);
        }

        if self.nodes.stale || self.nodes.moving || input.path.is_moving() || program.animation.sees_camera {
            let share = (input.step as f64 / (input.step + input.later) as f64) as f32;
            let root = input.path.before_end(0.0);
            let (camera, seconds) = (program.basis.own(input.camera), to_seconds(input.step));
            // It is no lane code, but the newer encodings of its instructions save a quarter of them.
            with_simd!(input.backend, simd => pass!(simd, || self.nodes.travel(program, root, camera, share, seconds)));
        }
    }

    /// Puts the nodes where they are at the start of the sub-step.
    fn place(&mut self, program: &Compiled, input: &RigStep<'_>) {
        self.nodes.place(
            program,
            input.path.before_end(to_seconds(input.step)),
            program.basis.own(input.camera),
        );
    }

    /// Plays up to the end of the clip, and returns the time that is then `left` of the sub-step.
    fn play(&mut self, program: &Compiled, index: usize, mut left: Ticks, input: &mut RigStep<'_>) -> Ticks {
        let timing = &program.animation.clips[index];
        let (clip, start) = (&program.clips()[index], self.player.time);
        if start == 0 {
            // A clip starts with a jump, along which nothing is born and no speed is inherited.
            self.apply(program, clip, 0.0);
            self.earlier.copy_from_slice(&self.values);
            self.place(program, input);
        }

        let reaches_end = left >= timing.duration - start;
        let end = if reaches_end { timing.duration } else { start + left };
        self.pass(program, index, start..end + Ticks::from(reaches_end), left, 1, input);
        self.apply_changes(program, index, to_seconds(start), to_seconds(end));
        (self.player.time, left) = (end, left - (end - start));
        if !reaches_end {
            return 0;
        }

        let sequel = self.player.next.and_then(|next| Some((next, *program.settings.opening.get(next)?)));
        if timing.repeats && !self.player.closing {
            let whole = left / timing.duration;
            if whole > 0 {
                self.pass(program, index, 0..timing.duration + 1, left, whole, input);
            }
            (self.player.time, left) = (0, left - whole * timing.duration);
        } else if let Some((next, clip)) = sequel {
            self.player = Player { next: Some(next + 1), ..Player::alone(clip) };
        } else {
            self.player.running = false;
        }
        left
    }

    /// Adds up the rates and the cues in a `window` of a clip that plays `times` in a row. The first
    /// repeat starts `left` before the end of the sub-step.
    #[inline(always)]
    fn pass(
        &mut self,
        program: &Compiled,
        index: usize,
        window: Range<Ticks>,
        left: Ticks,
        times: u64,
        input: &mut RigStep<'_>,
    ) {
        let animation = &program.animation;
        let (clip, timing) = (&program.clips()[index], &animation.clips[index]);
        for &parameter in &animation.rates {
            let (from, to) =
                (to_precise_seconds(window.start), to_precise_seconds(window.end.min(timing.duration)));
            self.areas[parameter] += times as f64
                * match timing.keys_of(clip, parameter) {
                    Some(keys) => positive_area(keys, from, to),
                    None => f64::from(self.values[parameter].max(0.0)) * (to - from),
                };
        }

        if timing.cues.last().is_some_and(|&last| last >= window.start) {
            self.raise_cues(program, index, window, left, times, input);
        }
    }

    /// The cues' part of [`Rig::pass`].
    #[inline(never)]
    fn raise_cues(
        &mut self,
        program: &Compiled,
        index: usize,
        window: Range<Ticks>,
        left: Ticks,
        times: u64,
        input: &mut RigStep<'_>,
    ) {
        let (animation, clip) = (&program.animation, &program.clips()[index]);
        let timing = &animation.clips[index];
        let cues = timing.cues.partition_point(|&time| time < window.start)
            ..timing.cues.partition_point(|&time| time < window.end);
        for (cue, &time) in clip.cues[cues.clone()].iter().zip(&timing.cues[cues]) {
            (input.raise)(cue.signal, times);
            for &emitter in &animation.listeners[cue.signal] {
                let count = match program.emitters[emitter].on_signal.0 {
                    Amount::Constant(count) => count,
                    Amount::Parameter(index) | Amount::Keyed(index) => {
                        timing.keys_of(clip, index).map_or(self.values[index], |keys| sample(keys, cue.time))
                    }
                    // The scheduler multiplies by it.
                    Amount::Formula(_) => 1.0,
                } as u64;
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
        let first = program.settings.opening.first();
        first.map_or(Self::default(), |&clip| Self { next: Some(1), ..Self::alone(clip) })
    }

    /// The time to the end of the clip's present pass, if any is left.
    #[inline]
    pub fn time_to_end(&self, animation: &Animation) -> Option<Ticks> {
        let clip = self.clip.filter(|_| self.running)?;
        Some(animation.clips[clip].duration - self.time).filter(|&left| left > 0)
    }

    /// Whether a looping clip is playing.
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
    /// Whether the host has raised a signal. Its births are pending, so this only sets off the blast.
    pub by_host: bool,
    pub births: u64,
    /// The time from the first signal that made births to the end of the sub-step. `last` is from the last.
    pub first: Ticks,
    pub last: Ticks,
}

/// What a sub-step of a rig needs from outside.
pub(crate) struct RigStep<'a> {
    pub backend: Backend,
    pub step: Ticks,
    /// What is left of the step after the sub-step.
    pub later: Ticks,
    /// The instance's path.
    pub path: &'a Path,
    /// The camera's position in the world.
    pub camera: Vec3,
    /// Is called with each signal, and the number of times in a row that it is raised.
    pub raise: &'a mut dyn FnMut(usize, u64),
}
