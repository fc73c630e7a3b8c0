//! What the C API adds to a world's instances: a tag in their numbers, and the host's pointers.

use alloc::vec::Vec;
use core::ffi::c_void;
use core::sync::atomic::{AtomicU32, Ordering};

use emberlane::{Handle, Program, Spawn, World};

use super::EmberInstance;
use crate::EMBER_NONE;
use crate::boundary::{Outcome, with_spare_lists};

static NEXT_TAG: AtomicU32 = AtomicU32::new(0);

#[derive(Default)]
pub struct Labels {
    /// `None` in a checkpoint or a frame that has copied no world.
    tag: Option<u32>,
    /// For each slot, the last instance that was given a pointer, and that pointer.
    users: Vec<(Handle, usize)>,
    /// The number of slots that spawns have used, and so the highest that the next can get.
    slots: usize,
    /// The instances that are reserved, by [`Program::id`].
    reserved: Vec<(usize, u32)>,
}

impl Labels {
    /// With `EMBER_NONE`, its tag is one that no world has had.
    pub fn new(tag: u32) -> Self {
        let mut labels = Self::default();
        labels.adopt(if tag == EMBER_NONE { NEXT_TAG.fetch_add(1, Ordering::Relaxed) } else { tag });
        labels
    }

    /// Takes this tag, which later worlds then avoid, and forgets all pointers.
    pub fn adopt(&mut self, tag: u32) {
        NEXT_TAG.fetch_max(tag.wrapping_add(1), Ordering::Relaxed);
        self.tag = Some(tag);
        self.users.clear();
    }

    /// The tag flips the top bits of a handle's generation. In another world that is one which no slot has reached.
    fn mask(&self) -> u64 {
        u64::from(self.tag.unwrap_or(0)).reverse_bits()
    }

    pub fn instance(&self, handle: Handle) -> EmberInstance {
        EmberInstance { id: handle.to_bits() ^ self.mask() }
    }

    pub fn handle(&self, instance: EmberInstance) -> Handle {
        Handle::from_bits(instance.id ^ self.mask())
    }

    pub fn user(&self, handle: Handle) -> *mut c_void {
        let entry = self.users.get(slot(handle)).filter(|(owner, _)| *owner == handle);
        core::ptr::with_exposed_provenance_mut(entry.map_or(0, |&(_, user)| user))
    }

    /// Spawns an instance with a pointer. The room for that comes first, as a spawn uses up a seed and a handle.
    pub fn spawn(
        &mut self,
        world: &mut World,
        program: &Program,
        spawn: Spawn<'_>,
        user: *mut c_void,
    ) -> Outcome<EmberInstance> {
        if !user.is_null() {
            self.make_room(self.slots + 1)?;
        }
        let handle = with_spare_lists(|| world.spawn(program, spawn))?;
        self.slots = self.slots.max(slot(handle) + 1);
        // Only a load brings slots that were not counted.
        self.set_user(handle, user).inspect_err(|_| _ = world.remove(handle))?;
        Ok(self.instance(handle))
    }

    /// Takes no memory for a null pointer.
    pub fn set_user(&mut self, handle: Handle, user: *mut c_void) -> Outcome {
        if user != self.user(handle) {
            let len = self.users.len().max(slot(handle) + 1);
            self.make_room(len)?;
            self.users.resize(len, (Handle::from_bits(0), 0));
            self.users[slot(handle)] = (handle, user.expose_provenance());
        }
        Ok(())
    }

    /// Makes room for the pointers of all reserved instances, beside so many `live` ones.
    pub fn reserve(&mut self, program: &Program, instances: u32, live: usize) -> Outcome {
        self.reserved.retain(|&(id, _)| id != program.id());
        if instances > 0 {
            self.reserved.try_reserve(1)?;
            self.reserved.push((program.id(), instances));
        }
        let total = self.reserved.iter().fold(live, |sum, &(_, more)| sum.saturating_add(more as usize));
        self.make_room(total.max(self.slots).saturating_add(1))
    }

    /// Forgets a program's reservation, and the pointers of the instances that went with it.
    pub fn unload(&mut self, program: &Program, world: &World) {
        self.reserved.retain(|&(id, _)| id != program.id());
        self.users
            .iter_mut()
            .filter(|(owner, _)| world.program(*owner).is_err())
            .for_each(|(_, user)| *user = 0);
    }

    /// A reservation follows the instances.
    pub fn swap_program(&mut self, from: &Program, to: &Program) {
        self.reserved.iter_mut().filter(|(id, _)| *id == from.id()).for_each(|(id, _)| *id = to.id());
    }

    fn make_room(&mut self, total: usize) -> Outcome {
        Ok(self.users.try_reserve(total.saturating_sub(self.users.len()))?)
    }

    /// Copies `other`'s tag and pointers if `change` succeeds. Nothing can fail after that.
    pub fn copy_after(&mut self, other: &Self, change: impl FnOnce() -> Outcome) -> Outcome {
        self.make_room(other.users.len())?;
        change()?;
        (self.tag, self.slots) = (other.tag.or(self.tag), other.slots);
        self.users.clone_from(&other.users);
        Ok(())
    }

    /// The tag goes with it, so that its instances have the same numbers in the world that loads it.
    pub fn save(&self, world: &World) -> Vec<u8> {
        world.save_tagged(self.tag.unwrap_or(0))
    }
}

fn slot(handle: Handle) -> usize {
    (handle.to_bits() as u32).wrapping_sub(1) as usize
}
