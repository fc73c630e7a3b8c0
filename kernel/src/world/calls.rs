//! The calls that change what an instance emits, which a sleeper has to catch up for.
//!
//! Only a step has the host's collision world and a bound on its work. So a sleeper keeps such calls, wakes for
//! the next step, and answers them there once it has made up its time.

use super::{Handle, Instance, Slot, State, World, WorldError};
use crate::animation::Player;
use crate::program::Compiled;
use crate::storage::Page;
use crate::time::{Ticks, step_ticks};

/// What all the calls of one moment come to. They take effect in this order.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Calls {
    pub clears: bool,
    pub restarts: bool,
    pub clip: Option<usize>,
    pub stops: bool,
}

impl World {
    /// Adds to an instance's calls, and answers them unless it is behind.
    pub(super) fn call(&mut self, handle: Handle, add: impl FnOnce(&mut Calls)) -> Result<(), WorldError> {
        let index = self.index_of(handle)?;
        let instance = &mut self.state.slots[index].instance;
        add(&mut instance.calls);
        instance.finished &= !instance.calls.restarts && instance.calls.clip.is_none();
        if instance.owed > 0 || (instance.has_calls && instance.is_warming()) {
            (instance.has_calls, instance.patience) = (true, 0);
        } else {
            self.state.answer(index, &mut self.store.pages);
        }
        Ok(())
    }
}

impl State {
    /// Answers the calls that have waited, if the instance has caught up.
    #[cold]
    pub fn answer_calls(&mut self, index: usize, pages: &mut [Page]) {
        if !self.slots[index].instance.is_warming() {
            self.answer(index, pages);
        }
    }

    fn answer(&mut self, index: usize, pages: &mut [Page]) {
        let Slot { program: Some(program), instance, .. } = &mut self.slots[index] else { return };
        let (program, calls) = (program.compiled(), core::mem::take(&mut instance.calls));
        instance.has_calls = false;
        if calls.clears {
            instance.clear(pages);
        }
        instance.answer(calls, program, self.prewarm_step);
        instance.refresh(program);
        instance.place_nodes(program, self.surroundings.environment.camera);
    }
}

impl Instance {
    /// All but the clearing.
    fn answer(&mut self, calls: Calls, program: &Compiled, prewarm_step: Ticks) {
        if calls.restarts {
            self.start_timeline(program, prewarm_step);
        }
        if let Some(clip) = calls.clip {
            (self.rig.player, self.emitting) = (Player::alone(clip), true);
            self.limit_to(self.prewarm.remaining() + step_ticks(program.effect.clips[clip].duration).max(1));
        }
        if calls.stops {
            self.stop(program);
        }
    }

    /// Whether it has been stopped, or will have been once it has answered its calls.
    pub fn is_to_stop(&self) -> bool {
        self.calls.stops || (self.is_stopping() && !self.calls.restarts && self.calls.clip.is_none())
    }

    pub fn clear(&mut self, pages: &mut [Page]) {
        self.filled = false;
        self.clear_offloaded();
        self.slabs.iter().for_each(|at| at.get_mut(pages).live = 0);
    }

    /// A copy of a sleeper whose clips have run on to the present, and which has answered its calls.
    pub(super) fn in_the_present(&self, program: &Compiled, prewarm_step: Ticks) -> Self {
        let mut copy = Self::default();
        copy.copy_from(self);
        let step = self.owed + self.prewarm.remaining() + self.queued.remaining();
        let pose = self.target;
        let cued = crate::animation::Cued {
            step,
            poses: [pose; 2],
            instance_moves: false,
            camera: pose.origin,
            share: 1.0,
            raise: &mut |_, _| {},
        };
        copy.rig.advance(program, cued);
        copy.clock = copy.clock.saturating_add(step);
        copy.emitting &= (copy.rig.player.running || !copy.rig.player.closing) && !copy.is_overdue();
        copy.answer(self.calls, program, prewarm_step);
        copy
    }
}
