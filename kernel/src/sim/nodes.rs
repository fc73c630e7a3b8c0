//! One instance's nodes.
//!
//! A step poses only the nodes that [something reads](crate::compile::Skeleton), and of those only the ones that
//! have changed. Any other is worked out when the host asks for it, to the same bits.

use alloc::vec::Vec;

use glam::{Quat, Vec3};

use super::Swing;
use crate::base::{Path, Pose, WidePose, in_range};
use crate::compile::{Compiled, sample};
use crate::effect::{Node, Track};
use crate::storage::copy_fields;

#[derive(Default)]
#[repr(C)]
pub(crate) struct Nodes {
    /// Those that nothing reads may be out of date: see [`Nodes::joint`].
    pub joints: Vec<Joint>,
    /// Whether the nodes are to take their places without travelling there.
    pub jumped: bool,
    /// Whether the nodes that neither the host nor the camera holds are to jump to their places.
    pub rearranged: bool,
    /// Whether a node's own transform or binding has changed since the nodes were posed.
    pub stale: bool,
    /// Whether the path of any node that is read or bound is under way.
    pub moving: bool,
    /// Whether each pose follows from its parent's and its own transform, and the host holds no unread node.
    is_derived: bool,
    /// Whether the unread nodes have been left out of a posing.
    is_unposed: bool,
    /// A clip and a time in seconds that have not been applied to the unread nodes.
    deferred: Option<(u32, f32)>,
    /// The instance's pose when the nodes were last posed.
    root: Pose,
    /// The move of each node while it is bound, and last that of the instance. Empty without ribbons.
    pub swings: Vec<Swing>,
}

/// The state of one node. What posing it after a plain move takes comes first.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Joint {
    /// The node's path through the world in this sub-step.
    pub path: Path,
    /// Whether a track has set its transform since it was posed, or the host or the camera holds it.
    is_driven: bool,
    pub position: Vec3,
    /// The product of the node's scale and its ancestors' scales.
    total_scale: f32,
    pub rotation: Quat,
    pub scale: f32,
    /// The pose that the host has bound the node to.
    pub binding: Option<Pose>,
}

impl Joint {
    pub fn at_rest(node: &Node) -> Self {
        let Node { position, rotation, scale, .. } = *node;
        Self {
            position,
            rotation,
            scale,
            total_scale: scale,
            binding: None,
            path: Path::default(),
            is_driven: true,
        }
    }

    /// Where the host or the camera holds the node, if one does.
    #[inline(always)]
    pub fn held(&self, node: &Node, camera: Vec3) -> Option<Pose> {
        self.binding.or(node.at_camera.then(|| Pose { origin: camera, ..Pose::default() }))
    }

    /// Where the node is held, and the share of the straight way there that it goes in a sub-step. That sub-step is
    /// `share` of what is left of the step, and takes its `swing` as far.
    #[inline(always)]
    fn goal(&self, node: &Node, camera: Vec3, swing: Option<&mut Swing>, share: f32) -> (Option<Pose>, f32) {
        match (swing, self.binding) {
            (Some(swing), Some(binding)) if swing.is_under_way() => {
                (Some(swing.advance(binding, share)), 1.0)
            }
            _ => (self.held(node, camera), share),
        }
    }

    #[inline]
    fn key(&mut self, track: &Track, time: f32) {
        match track {
            Track::Position(_, keys) => self.position = sample(keys, time),
            Track::Rotation(_, keys) => self.rotation = sample(keys, time),
            Track::Scale(_, keys) => self.scale = sample(keys, time),
            Track::Parameter(..) => {}
        }
        self.is_driven = true;
    }

    /// The node's pose under `parent`, with its position multiplied by `scale`.
    #[inline(always)]
    fn under(&self, parent: &Pose, scale: f32) -> Pose {
        let ([x, y, z, w], frame) = (self.rotation.to_array(), WidePose::of(parent));
        let axes = [
            frame.axis([1.0 - 2.0 * (y * y + z * z), 2.0 * (x * y + z * w), 2.0 * (x * z - y * w), 0.0]),
            frame.axis([2.0 * (x * y - z * w), 1.0 - 2.0 * (x * x + z * z), 2.0 * (y * z + x * w), 0.0]),
            frame.axis([2.0 * (x * z + y * w), 2.0 * (y * z - x * w), 1.0 - 2.0 * (x * x + y * y), 0.0]),
        ];
        Pose { axes, origin: frame.point(self.position * scale) }
    }

    /// Poses the node under `parent`, or takes it `share` of the way to where it is `held`. Without `seconds` it jumps.
    #[inline(always)]
    fn pose(&mut self, (parent, scale): (Pose, f32), held: Option<Pose>, share: f32, seconds: Option<f32>) {
        let pose =
            if let Some(held) = held { self.path.to.toward(held, share) } else { self.under(&parent, scale) };
        (self.total_scale, self.is_driven) = (in_range(scale * self.scale), held.is_some());
        let (turns, moves) = self.path.to.differences(&pose);
        self.path = match seconds {
            Some(seconds) if turns || moves => {
                Path { per_second: 1.0 / seconds, ahead: 0.0, turns, to: pose, from: self.path.to }
            }
            _ => Path::still(pose),
        };
    }
}

impl Nodes {
    /// Copies `other` into this list's memory.
    #[inline(always)]
    pub fn copy_from(&mut self, other: &Self) {
        copy_fields!(self, other;
            lists: joints, swings;
            nested: ;
            plain: jumped, rearranged, stale, moving, is_derived, is_unposed, deferred, root;
        );
    }

    /// Undoes all that clips have done. What the host has bound stays.
    pub fn restart(&mut self, program: &Compiled) {
        for (joint, node) in self.joints.iter_mut().zip(program.nodes()) {
            *joint = Joint { binding: joint.binding, path: joint.path, ..Joint::at_rest(node) };
        }
        (self.jumped, self.deferred) = (true, None);
    }

    /// A node as it is now, whether or not steps keep it up to date.
    pub fn joint(&self, program: &Compiled, index: usize) -> Joint {
        let mut joint = self.joints[index];
        if !self.is_unposed || program.skeleton.is_read[index] {
            return joint;
        }
        if let Some((clip, time)) = self.deferred {
            let unread = &program.skeleton.clips[clip as usize].unread;
            let own = unread[unread.partition_point(|&(node, _)| node < index)..]
                .iter()
                .take_while(|it| it.0 == index);
            own.for_each(|&(_, track)| joint.key(&program.clips()[clip as usize].tracks[track], time));
        }
        let parent = program.nodes()[index].parent.map(|parent| self.joint(program, parent));
        joint.pose(self.frame(parent.as_ref()), None, 0.0, None);
        joint
    }

    /// The pose and the scale that a node gives its children, or for `None` that the instance does.
    #[inline]
    fn frame(&self, parent: Option<&Joint>) -> (Pose, f32) {
        parent.map_or((self.root, 1.0), |parent| (parent.path.to, parent.total_scale))
    }

    /// Gives the unread nodes the values of the tracks that have been left out.
    pub fn apply_deferred(&mut self, program: &Compiled) {
        let Some((clip, time)) = self.deferred.take() else { return };
        for &(node, track) in &program.skeleton.clips[clip as usize].unread {
            self.joints[node].key(&program.clips()[clip as usize].tracks[track], time);
        }
    }

    /// All the nodes, up to date, for the host to change.
    pub fn edit(&mut self, program: &Compiled) -> &mut [Joint] {
        self.apply_deferred(program);
        if core::mem::take(&mut self.is_unposed) {
            for (index, node) in
                program.nodes().iter().enumerate().filter(|it| !program.skeleton.is_read[it.0])
            {
                let parent = self.frame(node.parent.map(|parent| &self.joints[parent]));
                self.joints[index].pose(parent, None, 0.0, None);
            }
        }
        self.is_derived = false;
        &mut self.joints
    }

    /// Holds the node with this `index` at a pose, or lets it go.
    pub fn bind(&mut self, program: &Compiled, index: usize, binding: Option<Pose>) {
        if self.joints[index].binding.is_some() != binding.is_some() {
            let joint = &mut self.edit(program)[index];
            joint.path = binding.map_or(joint.path, Path::still);
            self.swings.get_mut(index).into_iter().for_each(|swing| *swing = Swing::default());
            self.rearranged = true;
        }
        (self.joints[index].binding, self.stale) = (binding, true);
    }

    /// Whether the next posing can leave nodes out.
    #[inline]
    pub fn is_lazy(&self) -> bool {
        self.is_derived || self.joints.is_empty()
    }

    /// Gives a node the value of one of its tracks.
    #[inline]
    pub fn key(&mut self, track: &Track, time: f32) {
        let (Track::Position(node, _) | Track::Rotation(node, _) | Track::Scale(node, _)) = *track else {
            return;
        };
        self.joints[node].key(track, time);
        self.stale = true;
    }

    /// Notes that the unread nodes are to be as the clip with this `index` has them at `time`.
    #[inline]
    pub fn defer(&mut self, index: usize, time: f32) {
        (self.deferred, self.is_unposed, self.stale) = (Some((index as u32, time)), true, true);
    }

    /// Puts the nodes where they belong under `root`, at once. Those that the host or the camera
    /// holds stay where they are, unless the nodes have jumped.
    pub fn place(&mut self, program: &Compiled, root: Pose, camera: Vec3) {
        let share = if core::mem::take(&mut self.jumped) { 1.0 } else { 0.0 };
        if share > 0.0 {
            self.swings.iter_mut().take(self.joints.len()).for_each(|swing| *swing = Swing::default());
        }
        if self.is_derived {
            (self.root, self.is_unposed) = (root, program.skeleton.read.len() < self.joints.len());
            for &(index, _) in &program.skeleton.read {
                self.pose_one(program, index as usize, camera, share, None);
            }
        } else {
            self.pose_all(program, root, camera, share, None);
        }
        (self.stale, self.rearranged) = (true, false);
    }

    #[inline(never)]
    fn pose_all(&mut self, program: &Compiled, root: Pose, camera: Vec3, share: f32, seconds: Option<f32>) {
        self.apply_deferred(program);
        (self.root, self.is_derived, self.is_unposed) = (root, true, false);
        for index in 0..self.joints.len() {
            self.pose_one(program, index, camera, share, seconds);
            self.is_derived &= self.joints[index].binding.is_none() || program.skeleton.is_read[index];
        }
    }

    fn pose_one(&mut self, program: &Compiled, index: usize, camera: Vec3, share: f32, seconds: Option<f32>) {
        let node = &program.nodes()[index];
        let parent = self.frame(node.parent.map(|parent| &self.joints[parent]));
        let joint = &mut self.joints[index];
        let swing = self.swings.get_mut(index).filter(|_| seconds.is_some());
        let (held, share) = joint.goal(node, camera, swing, share);
        joint.pose(parent, held, share, seconds);
    }

    /// Gives each node a path of so many `seconds` to its pose under `root`. Those that are held go `share` of
    /// their way.
    #[inline(always)]
    pub fn travel(&mut self, program: &Compiled, root: Pose, camera: Vec3, share: f32, seconds: f32) {
        // A swing may be too slow to move a node in one sub-step, and still has to arrive.
        self.stale = share < 1.0 && !self.swings.is_empty();
        if !self.is_derived {
            self.pose_all(program, root, camera, share, Some(seconds));
            let mut joints = self.joints.iter().zip(&program.skeleton.is_read);
            self.moving = joints
                .any(|(joint, &is_read)| (is_read || joint.binding.is_some()) && joint.path.is_moving());
            return;
        }
        let (turns, moves) = root.differences(&self.root);
        let of_root = [moves, turns];
        (self.root, self.moving) = (root, false);
        self.is_unposed = program.skeleton.read.len() < self.joints.len();
        let mut is_rescaled = false;
        for &(index, parent) in &program.skeleton.read {
            let (earlier, [joint, ..]) = self.joints.split_at_mut(index as usize) else { break };
            let (parent, scale, [moves, turns]) = match parent.map(|parent| &earlier[parent as usize]) {
                Some(Joint { path, total_scale, .. }) => {
                    (&path.to, *total_scale, [path.is_moving(), path.turns])
                }
                None => (&root, 1.0, of_root),
            };
            if joint.is_driven || turns || is_rescaled {
                let (node, swing) = (&program.nodes()[index as usize], self.swings.get_mut(index as usize));
                let ((held, share), before) = (joint.goal(node, camera, swing, share), joint.total_scale);
                joint.pose((*parent, scale), held, share, Some(seconds));
                is_rescaled |= joint.total_scale != before;
            } else if moves || joint.path.is_moving() {
                let (origin, path) = (WidePose::of(parent).point(joint.position * scale), &mut joint.path);
                (path.from, path.to.origin, path.turns) = (path.to, origin, false);
                path.per_second = if origin == path.from.origin { 0.0 } else { 1.0 / seconds };
            }
            self.moving |= joint.path.is_moving();
        }
    }
}
