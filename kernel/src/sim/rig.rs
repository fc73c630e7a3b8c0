//! One instance's nodes and parameters, and the playing of its clips through a sub-step.

use alloc::vec::Vec;
use core::ops::Range;

use glam::{Quat, Vec3};

use crate::base::{Path, Pose, Ticks, in_range, snap, to_precise_seconds, to_seconds};
use crate::compile::{Animation, Compiled, positive_area, sample};
use crate::effect::{Clip, Node, Track, Value};
use crate::storage::copy_list;

/// An instance's parameters, nodes and clip player. Its lists keep their memory for the next instance.
#[derive(Default)]
pub(crate) struct Rig {
    /// Each parameter at the end of the sub-step.
    pub values: Vec<f32>,
    /// Each parameter at the start of the sub-step, or at the start of the clip if that came since.
    pub earlier: Vec<f32>,
    /// For a keyed rate, the integral of its positive part over the sub-step.
    pub areas: Vec<f64>,
    pub joints: Vec<Joint>,
    /// For each emitter, what cues have asked of it in this sub-step. Empty without triggered bursts.
    pub firings: Vec<Firing>,
    pub player: Player,
    /// Whether the nodes are to take their places without travelling there.
    pub jumped: bool,
    /// Whether the nodes that neither the host nor the camera holds are to jump to their places.
    pub rearranged: bool,
    /// Whether a node's own transform or binding has changed since the nodes were posed.
    pub stale: bool,
    /// Whether any node's path is under way.
    pub moving: bool,
}

/// The state of one node.
#[derive(Clone, Copy)]
pub(crate) struct Joint {
    pub position: Vec3,
    pub rotation: Quat,
    pub scale: f32,
    /// The product of the node's scale and its ancestors' scales.
    total_scale: f32,
    /// The pose that the host has bound the node to.
    pub binding: Option<Pose>,
    /// The node's path through the world in this sub-step.
    pub path: Path,
}

impl Joint {
    /// Where the host or the camera holds the node, if one does.
    pub fn held(&self, node: &Node, camera: Vec3) -> Option<Pose> {
        self.binding.or(node.at_camera.then(|| Pose { origin: camera, ..Pose::default() }))
    }

    fn at_rest(node: &Node) -> Self {
        let Node { position, rotation, scale, .. } = *node;
        Self { position, rotation, scale, total_scale: scale, binding: None, path: Path::default() }
    }

    /// The node's pose under `parent`, with its position multiplied by `scale`.
    fn under(&self, parent: &Pose, scale: f32) -> Pose {
        let [x, y, z, w] = self.rotation.to_array();
        let axes = [
            Vec3::new(1.0 - 2.0 * (y * y + z * z), 2.0 * (x * y + z * w), 2.0 * (x * z - y * w)),
            Vec3::new(2.0 * (x * y - z * w), 1.0 - 2.0 * (x * x + z * z), 2.0 * (y * z + x * w)),
            Vec3::new(2.0 * (x * z + y * w), 2.0 * (y * z - x * w), 1.0 - 2.0 * (x * x + y * y)),
        ];
        Pose {
            axes: axes.map(|axis| parent.world_vector(axis.map(snap)).map(in_range)),
            origin: (parent.origin + parent.world_vector(self.position * scale)).map(in_range),
        }
    }
}

impl Rig {
    /// Sets up an empty rig for a new instance. Its lists must have the room already.
    pub fn initialise(&mut self, program: &Compiled) {
        for values in [&mut self.values, &mut self.earlier] {
            values.extend(program.parameters().iter().map(|parameter| parameter.initial));
        }
        self.areas.resize(program.parameters().len(), 0.0);
        self.joints.extend(program.nodes().iter().map(Joint::at_rest));
        self.firings.resize(program.room.firings, Firing::default());
    }

    /// Copies `other` into this rig's memory.
    #[inline]
    pub fn copy_from(&mut self, other: &Self) {
        copy_list(&mut self.values, &other.values);
        copy_list(&mut self.earlier, &other.earlier);
        copy_list(&mut self.areas, &other.areas);
        copy_list(&mut self.joints, &other.joints);
        copy_list(&mut self.firings, &other.firings);
        let Self { values, earlier, areas, joints, firings, .. } = core::mem::take(self);
        *self = Self { values, earlier, areas, joints, firings, ..*other };
    }

    /// Undoes all that clips have done, and begins the opening clips. What the host has set or bound stays.
    pub fn restart(&mut self, program: &Compiled) {
        for (index, parameter) in program.parameters().iter().enumerate() {
            if program.animation.keys(Value::Parameter(index)) {
                self.values[index] = parameter.initial;
            }
        }
        for (joint, node) in self.joints.iter_mut().zip(program.nodes()) {
            *joint = Joint { binding: joint.binding, path: joint.path, ..Joint::at_rest(node) };
        }
        (self.player, self.jumped) = (Player::opening(program), true);
    }

    /// Sets each parameter and node that `clip` keys to its value at `time`, in seconds.
    pub fn apply(&mut self, clip: &Clip, time: f32) {
        for track in &clip.tracks {
            match *track {
                Track::Parameter(index, ref keys) => self.values[index] = sample(keys, time),
                Track::Position(node, ref keys) => self.joints[node].position = sample(keys, time),
                Track::Rotation(node, ref keys) => self.joints[node].rotation = sample(keys, time),
                Track::Scale(node, ref keys) => self.joints[node].scale = sample(keys, time),
            }
            self.stale |= !matches!(track, Track::Parameter(..));
        }
    }

    /// Puts the nodes where they belong under `root`, at once. Those that the host or the camera
    /// holds stay where they are, unless the rig has jumped.
    pub fn place(&mut self, nodes: &[Node], root: Pose, camera: Vec3) {
        let share = if core::mem::take(&mut self.jumped) { 1.0 } else { 0.0 };
        self.pose(nodes, root, camera, share, |_, pose| Path::still(pose));
        (self.stale, self.rearranged) = (true, false);
    }

    /// Gives each node a path to its pose under `root`. Those that are held go `share` of their way.
    fn pose(
        &mut self,
        nodes: &[Node],
        root: Pose,
        camera: Vec3,
        share: f32,
        mut path_to: impl FnMut(&Path, Pose) -> Path,
    ) {
        for (index, node) in nodes.iter().enumerate() {
            let (parent, scale) = match node.parent {
                Some(parent) => (self.joints[parent].path.to, self.joints[parent].total_scale),
                None => (root, 1.0),
            };
            let joint = &mut self.joints[index];
            let held = joint.held(node, camera);
            let pose =
                held.map_or_else(|| joint.under(&parent, scale), |held| joint.path.to.toward(held, share));
            joint.total_scale = in_range(scale * joint.scale);
            joint.path = path_to(&joint.path, pose);
        }
    }

    pub fn advance(&mut self, program: &Compiled, mut input: RigStep<'_>) {
        self.earlier.copy_from_slice(&self.values);
        program.animation.rates.iter().for_each(|&parameter| self.areas[parameter] = 0.0);
        if self.jumped || self.rearranged {
            self.place(program.nodes(), input.poses[0], input.camera);
        }

        let mut left = input.step;
        while let Some(clip) = self.player.clip.filter(|_| self.player.running && left > 0) {
            left = self.play(program, clip, left, &mut input);
        }
        for &parameter in &program.animation.rates {
            self.areas[parameter] += f64::from(self.values[parameter].max(0.0)) * to_precise_seconds(left);
        }

        if self.stale || self.moving || input.instance_moves || program.animation.sees_camera {
            let (mut moving, seconds) = (false, to_seconds(input.step));
            self.pose(program.nodes(), input.poses[1], input.camera, input.share, |path, pose| {
                moving |= pose != path.to;
                if pose == path.to { Path::still(pose) } else { path.toward(pose, seconds) }
            });
            (self.moving, self.stale) = (moving, false);
        }
    }

    /// Plays up to the end of the clip, and returns the time that is then `left` of the sub-step.
    fn play(&mut self, program: &Compiled, index: usize, mut left: Ticks, input: &mut RigStep<'_>) -> Ticks {
        let timing = &program.animation.clips[index];
        let (clip, start) = (&program.clips()[index], self.player.time);
        if start == 0 {
            // A clip starts with a jump, along which nothing is born and no speed is inherited.
            self.apply(clip, 0.0);
            self.earlier.copy_from_slice(&self.values);
            self.place(program.nodes(), input.poses[0], input.camera);
        }

        let reaches_end = left >= timing.duration - start;
        let end = if reaches_end { timing.duration } else { start + left };
        self.pass(program, index, start..end + Ticks::from(reaches_end), left, 1, input);
        self.apply(clip, to_seconds(end));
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
            (input.raise)(cue.signal, times);
            for &emitter in &animation.listeners[cue.signal] {
                let count = program.emitters[emitter].on_signal.0;
                let keys = match count {
                    Value::Parameter(parameter) => timing.keys_of(clip, parameter),
                    _ => None,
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
    pub step: Ticks,
    /// The instance at the start and at the end of the sub-step.
    pub poses: [Pose; 2],
    pub instance_moves: bool,
    pub camera: Vec3,
    /// The sub-step's share of what was left of the step.
    pub share: f32,
    /// Is called with each signal, and the number of times in a row that it is raised.
    pub raise: &'a mut dyn FnMut(usize, u64),
}
