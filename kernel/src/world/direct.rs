//! What a host can do to an instance's clips, signals, parameters and nodes. Rows are named by their
//! index in the effect, which [`Effect::clip`](crate::Effect::clip) and its siblings find by name.

use glam::{Affine3A, Vec3};

use super::path::{Pose, checked};
use super::spawn::Occasion;
use super::{Handle, Path, World, WorldError};
use crate::animation::Player;
use crate::time::to_seconds;

fn row(index: usize, rows: usize, name: &'static str) -> Result<usize, WorldError> {
    if index < rows { Ok(index) } else { Err(WorldError::OutOfRange(name)) }
}

impl World {
    /// Plays a clip from its start, in place of what was playing or was to come. Live particles live
    /// on, and a stopped instance emits again. Pools grow as in [`World::restart`].
    pub fn play(&mut self, handle: Handle, clip: usize) -> Result<(), WorldError> {
        row(clip, self.get(handle)?.0.effect().clips.len(), "clip")?;
        self.make_room(handle, Occasion::Replay)?;
        let instance = self.get_mut(handle)?;
        instance.rig.player = Player::alone(clip);
        (instance.emitting, instance.finished) = (true, false);
        Ok(())
    }

    /// The clip that is playing or has played last, and the seconds into it.
    pub fn clip(&self, handle: Handle) -> Result<Option<(usize, f32)>, WorldError> {
        let player = self.get(handle)?.1.rig.player;
        Ok(player.clip.map(|clip| (clip, to_seconds(player.time))))
    }

    /// Fires the volleys that listen for a signal, as a cue at the start of the next step would, unless
    /// the instance is stopped. The signal itself is not sent back. Pools grow as in [`World::emit`].
    pub fn signal(&mut self, handle: Handle, signal: usize) -> Result<(), WorldError> {
        let program = self.get(handle)?.0.clone();
        let (effect, listeners) = (program.effect(), &program.compiled().score.listeners);
        for &index in &listeners[row(signal, listeners.len(), "signal")?] {
            let (emitter, instance) = (&effect.emitters[index], self.get_mut(handle)?);
            let is_ready = instance.emitting && instance.is_ready(emitter.waits_for);
            if let Some(volley) = emitter.volley.as_ref().filter(|_| is_ready) {
                let count = volley.count.given(&instance.rig.values) as u32;
                // A firing with no births sets off the blast.
                instance.rig.firings[index].signals = 1;
                self.add_pending(handle, index, count)?;
            }
        }
        self.make_room(handle, Occasion::Request)
    }

    /// Has an emitter make `count` particles at the start of the next step, even if the instance is
    /// stopped. A pool whose effect states no capacity grows to hold them.
    ///
    /// # Errors
    /// If there is not enough memory for that. Those that fit are still made.
    pub fn emit(&mut self, handle: Handle, emitter: usize, count: u32) -> Result<(), WorldError> {
        self.add_pending(handle, emitter, count)?;
        self.make_room(handle, Occasion::Request)
    }

    fn add_pending(&mut self, handle: Handle, emitter: usize, count: u32) -> Result<(), WorldError> {
        let emitters = self.get(handle)?.0.effect().emitters.len();
        let (emitter, instance) =
            (row(emitter, emitters, "emitter")?, &mut self.state.slots[handle.index as usize].instance);
        self.budget.fill(&mut instance.pending, emitters, 0)?;
        instance.pending[emitter] = instance.pending[emitter].saturating_add(count);
        (instance.has_pending, instance.finished) = (true, false);
        Ok(())
    }

    /// A parameter's present value.
    pub fn parameter(&self, handle: Handle, parameter: usize) -> Result<f32, WorldError> {
        self.get(handle)?.1.rig.values.get(parameter).copied().ok_or(WorldError::OutOfRange("parameter"))
    }

    /// Sets a parameter. A clip that has keys for it overrides that while it runs.
    pub fn set_parameter(&mut self, handle: Handle, parameter: usize, value: f32) -> Result<(), WorldError> {
        let (value, instance) = (checked(Vec3::splat(value), "value")?.x, self.get_mut(handle)?);
        *instance.rig.values.get_mut(parameter).ok_or(WorldError::OutOfRange("parameter"))? = value;
        instance.restyled = true;
        Ok(())
    }

    /// Holds a node at a transform in the world, whatever its parent and keys do, or with `None` lets
    /// it go. It jumps when it is taken or let go, and otherwise travels there during the next step.
    pub fn bind_node(
        &mut self,
        handle: Handle,
        node: usize,
        transform: Option<Affine3A>,
    ) -> Result<(), WorldError> {
        let (binding, rig) = (transform.map(Pose::new).transpose()?, &mut self.get_mut(handle)?.rig);
        let joint = rig.joints.get_mut(node).ok_or(WorldError::OutOfRange("node"))?;
        let was_bound = core::mem::replace(&mut joint.binding, binding).is_some();
        if let Some(pose) = binding.filter(|_| !was_bound) {
            joint.path = Path::still(pose);
        }
        rig.stale = true;
        rig.rearranged |= was_bound != binding.is_some();
        Ok(())
    }

    /// From a node's frame to the world, as of the last step or teleport.
    pub fn node_transform(&self, handle: Handle, node: usize) -> Result<Affine3A, WorldError> {
        let joint = self.get(handle)?.1.rig.joints.get(node).ok_or(WorldError::OutOfRange("node"))?;
        Ok(joint.path.to.to_affine())
    }
}
