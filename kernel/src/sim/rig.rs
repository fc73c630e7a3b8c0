//! One instance's nodes and parameters.

use alloc::vec::Vec;

use glam::{Quat, Vec3};

use super::{Firing, Player};
use crate::base::{Path, Pose, in_range, snap};
use crate::compile::{Compiled, sample};
use crate::effect::{Clip, Node, Track, Value};
use crate::storage::copy_list;

/// Its lists keep their memory from one instance to the next.
#[derive(Default)]
pub(crate) struct Rig {
    /// Each parameter at the end of the sub-step.
    pub values: Vec<f32>,
    /// Each parameter at the start of the sub-step, or at the start of the clip if that came since.
    pub earlier: Vec<f32>,
    /// For a keyed rate, the integral of its positive part over the sub-step.
    pub areas: Vec<f64>,
    pub joints: Vec<Joint>,
    /// For each emitter, what cues have asked of it in this sub-step. Empty without volleys.
    pub firings: Vec<Firing>,
    pub player: Player,
    /// Whether the nodes are to take their places without travelling there.
    pub jumped: bool,
    /// Whether the nodes that neither the host nor the camera holds are to take their places without travelling there.
    pub rearranged: bool,
    /// Whether a node's own transform or binding has changed since they were posed.
    pub stale: bool,
    /// Whether any node's path is under way.
    pub moving: bool,
}

/// One node.
#[derive(Clone, Copy)]
pub(crate) struct Joint {
    pub position: Vec3,
    pub rotation: Quat,
    pub scale: f32,
    /// The product of its scale and its ancestors'.
    total_scale: f32,
    /// Where the host wants it.
    pub binding: Option<Pose>,
    /// Its way through the world in this sub-step.
    pub path: Path,
}

impl Joint {
    /// Where the host or the camera holds it, if one does.
    pub fn held(&self, node: &Node, camera: Vec3) -> Option<Pose> {
        self.binding.or(node.at_camera.then(|| Pose { origin: camera, ..Pose::default() }))
    }

    fn at_rest(node: &Node) -> Self {
        let Node { position, rotation, scale, .. } = *node;
        Self { position, rotation, scale, total_scale: scale, binding: None, path: Path::default() }
    }

    /// Its pose under `parent`, whose positions are multiplied by `scale`.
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
    /// Makes an empty rig that of a new instance. Its lists have the room.
    pub fn initialise(&mut self, program: &Compiled) {
        for values in [&mut self.values, &mut self.earlier] {
            values.extend(program.parameters().iter().map(|parameter| parameter.initial));
        }
        self.areas.resize(program.parameters().len(), 0.0);
        self.joints.extend(program.nodes().iter().map(Joint::at_rest));
        self.firings.resize(program.room.firings, Firing::default());
    }

    /// Becomes the same as `other`, in its own memory.
    #[inline]
    pub fn copy_from(&mut self, other: &Self) {
        copy_list(&mut self.values, &other.values);
        copy_list(&mut self.earlier, &other.earlier);
        copy_list(&mut self.areas, &other.areas);
        copy_list(&mut self.joints, &other.joints);
        copy_list(&mut self.firings, &other.firings);
        let Self {
            player,
            jumped,
            rearranged,
            stale,
            moving,
            values: _,
            earlier: _,
            areas: _,
            joints: _,
            firings: _,
        } = *other;
        (self.player, self.jumped, self.rearranged, self.stale, self.moving) =
            (player, jumped, rearranged, stale, moving);
    }

    /// Undoes all that clips have done, and begins the opening. What the host has set or bound stays.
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

    /// Gives all that `clip` keys its value at `time`.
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

    /// Sends them there over `seconds`. Those that are held go `share` of their way.
    pub(super) fn travel(&mut self, nodes: &[Node], root: Pose, camera: Vec3, share: f32, seconds: f32) {
        let mut moving = false;
        self.pose(nodes, root, camera, share, |path, pose| {
            moving |= pose != path.to;
            if pose == path.to { Path::still(pose) } else { path.toward(pose, seconds) }
        });
        (self.moving, self.stale) = (moving, false);
    }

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
}
