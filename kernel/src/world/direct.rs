//! What a host can do to an instance's clips, signals, parameters, nodes and single particles.

use alloc::string::String;

use glam::Affine3A;

use super::World;
use super::growth::Occasion;
use crate::base::{Handle, WorldError, checked_number, to_seconds};
use crate::effect::Effect;
use crate::sim::Row;
use crate::storage::Column;

/// A clip, signal, parameter or node of an instance's effect: a `&str` or a `usize`.
///
/// A name is searched for in each call, but still holds after a [swap](World::swap_program).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Which<'a> {
    /// The first row that has this name.
    Name(&'a str),
    /// The row at this index in the effect's list.
    Index(usize),
}

impl<'a> From<&'a str> for Which<'a> {
    fn from(name: &'a str) -> Self {
        Self::Name(name)
    }
}

impl<'a> From<&'a String> for Which<'a> {
    fn from(name: &'a String) -> Self {
        Self::Name(name)
    }
}

impl From<usize> for Which<'_> {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

/// One of an effect's lists.
struct List {
    what: &'static str,
    len: fn(&Effect) -> usize,
    find: fn(&Effect, &str) -> Option<usize>,
}

const CLIPS: List = List { what: "clip", len: |effect| effect.clips.len(), find: Effect::clip };
const SIGNALS: List = List { what: "signal", len: |effect| effect.signals.len(), find: Effect::signal };
const PARAMETERS: List =
    List { what: "parameter", len: |effect| effect.parameters.len(), find: Effect::parameter };
const NODES: List = List { what: "node", len: |effect| effect.nodes.len(), find: Effect::node };

impl World {
    fn index_in(&self, list: &List, handle: Handle, which: Which<'_>) -> Result<usize, WorldError> {
        let effect = self.get(handle)?.0.effect();
        match which {
            Which::Name(name) => (list.find)(effect, name).ok_or(WorldError::UnknownName(list.what)),
            Which::Index(index) if index < (list.len)(effect) => Ok(index),
            Which::Index(_) => Err(WorldError::OutOfRange(list.what)),
        }
    }

    /// Plays a clip from its start, in place of what was playing or was to come. Live particles live
    /// on, and a stopped instance emits again. Pools grow as in [`World::restart`].
    pub fn play<'a>(&mut self, handle: Handle, clip: impl Into<Which<'a>>) -> Result<(), WorldError> {
        let clip = self.index_in(&CLIPS, handle, clip.into())?;
        self.make_room(handle, Occasion::Replay)?;
        self.call(handle, |calls| (calls.clip, calls.stops) = (Some(clip as u16), false))
    }

    /// The clip that is playing or has played last, and the seconds into it.
    pub fn clip(&self, handle: Handle) -> Result<Option<(usize, f32)>, WorldError> {
        let player = self.get(handle)?.1.rig.player;
        Ok(player.clip.map(|clip| (clip, to_seconds(player.time))))
    }

    /// Fires a signal's [triggered bursts](crate::effect::SignalBurst), as a cue at the start of the next step
    /// would, unless the instance is stopped. The signal is not sent back. Pools grow as in [`World::emit`].
    pub fn signal<'a>(&mut self, handle: Handle, signal: impl Into<Which<'a>>) -> Result<(), WorldError> {
        let (signal, program) =
            (self.index_in(&SIGNALS, handle, signal.into())?, self.get(handle)?.0.clone());
        let (compiled, instance) = (program.compiled(), self.get(handle)?.1);
        let is_behind = instance.sleep_debt > 0 || instance.calls.is_some();
        let present = is_behind.then(|| instance.in_the_present(compiled, self.state.prewarm_step));
        for &index in &compiled.animation.listeners[signal] {
            let (emitter, present) =
                (&compiled.emitters[index], present.as_ref().unwrap_or(self.get(handle)?.1));
            if present.is_emitting() && present.is_ready(emitter.waits_for) {
                let count = present.signal_count(emitter.on_signal.0, index, compiled, &self.state.scenery);
                self.get_mut(handle)?.rig.firings[index].by_host = true;
                self.add_pending(handle, index, count)?;
            }
        }
        self.make_room(handle, Occasion::Request)
    }

    /// Has the emitter with this index make `count` particles at the start of the next step, even if
    /// the instance is stopped. A pool whose effect states no capacity grows to hold them.
    ///
    /// # Errors
    /// If there is not enough memory for that. The particles that fit are still made.
    pub fn emit(&mut self, handle: Handle, emitter: usize, count: u32) -> Result<(), WorldError> {
        if emitter >= self.get(handle)?.0.effect().emitters.len() {
            return Err(WorldError::OutOfRange("emitter"));
        }
        self.add_pending(handle, emitter, count)?;
        self.make_room(handle, Occasion::Request)
    }

    fn add_pending(&mut self, handle: Handle, emitter: usize, count: u32) -> Result<(), WorldError> {
        let emitters = self.get(handle)?.0.effect().emitters.len();
        let instance = self.get_mut(handle)?;
        instance.pending.resize(emitters, 0);
        instance.pending[emitter] = instance.pending[emitter].saturating_add(count);
        instance.wake_after = 0;
        instance.set_finished(false);
        Ok(())
    }

    /// A parameter's present value.
    pub fn parameter<'a>(&self, handle: Handle, parameter: impl Into<Which<'a>>) -> Result<f32, WorldError> {
        Ok(self.get(handle)?.1.rig.values[self.index_in(&PARAMETERS, handle, parameter.into())?])
    }

    /// Sets a parameter. A clip that has keys for it overrides that while it runs. A pool whose capacity
    /// nobody has stated grows to hold what follows, as far as the budget and the memory allow.
    pub fn set_parameter<'a>(
        &mut self,
        handle: Handle,
        parameter: impl Into<Which<'a>>,
        value: f32,
    ) -> Result<(), WorldError> {
        let value = checked_number(value, "value")?;
        let (parameter, instance) =
            (self.index_in(&PARAMETERS, handle, parameter.into())?, self.get_mut(handle)?);
        (instance.rig.values[parameter], instance.rig.is_keyed) = (value, false);
        instance.outdate();
        self.grow_for_inputs(handle, parameter..parameter + 1);
        Ok(())
    }

    /// Sets each part of the vector or colour parameter with this name, or the number if `value` has one part.
    ///
    /// # Errors
    /// If there is no such parameter, or `value` has another number of parts. A colour's alpha may be left out.
    pub fn set_vector_parameter(
        &mut self,
        handle: Handle,
        name: &str,
        value: &[f32],
    ) -> Result<(), WorldError> {
        let parts = match self.get(handle)?.0.effect().parameter_parts(name) {
            Some(parts) if parts.len() == value.len() || (parts.len(), value.len()) == (4, 3) => parts,
            Some(_) => return Err(WorldError::OutOfRange("number of parts")),
            None => return self.index_in(&PARAMETERS, handle, name.into()).map(|_| ()),
        };
        value.iter().try_for_each(|&part| checked_number(part, "value").map(|_| ()))?;
        parts.zip(value).try_for_each(|(index, &part)| self.set_parameter(handle, index, part))
    }

    /// Holds a node, such as a target, at a transform in the world, whatever its parent and keys do, or with
    /// `None` lets it go. It jumps when it is taken or let go, and otherwise travels there during the next
    /// step.
    pub fn bind_node<'a>(
        &mut self,
        handle: Handle,
        node: impl Into<Which<'a>>,
        transform: Option<Affine3A>,
    ) -> Result<(), WorldError> {
        let binding = transform.map(|transform| self.own_pose(handle, transform)).transpose()?;
        let (node, Row { program, instance, .. }) =
            (self.index_in(&NODES, handle, node.into())?, self.row(handle)?);
        instance.rig.nodes.bind(program.compiled(), node, binding);
        self.grow_for_travel(handle);
        Ok(())
    }

    /// The transform from a node's frame to the world, as of the last step or teleport.
    pub fn node_transform<'a>(
        &self,
        handle: Handle,
        node: impl Into<Which<'a>>,
    ) -> Result<Affine3A, WorldError> {
        let (node, (program, instance)) = (self.index_in(&NODES, handle, node.into())?, self.get(handle)?);
        Ok(program
            .compiled()
            .basis
            .world_pose(instance.rig.nodes.joint(program.compiled(), node).path.to)
            .to_affine())
    }

    /// Removes the particle of a pool that has this [id](crate::draw::Columns::id), without firing its
    /// links, and says whether there was one.
    pub fn remove_particle(&mut self, handle: Handle, pool: usize, id: u32) -> Result<bool, WorldError> {
        let Row { program, instance, pages } = self.row(handle)?;
        let layout = &program.compiled().pools.get(pool).ok_or(WorldError::OutOfRange("pool"))?.code.layout;
        for at in instance.slabs_of(pool) {
            let (page, slab) = (&mut *pages[at.page as usize], usize::from(at.slab));
            if let Some(found) = page.live_words(slab, Column::ID.0).iter().position(|&known| known == id) {
                let lanes = page.live_lanes(slab);
                page.table().copy_lane(0..layout.trail.end, lanes.end - 1, lanes.start + found);
                page.slabs[slab].live -= 1;
                return Ok(true);
            }
        }
        Ok(false)
    }
}
