//! Free slots that have given their memory back.
//!
//! A handle's index names a slot for good, and its generation must outlast the instance. So [`World::trim`]
//! keeps only those two numbers of each free slot, in runs, and moves the other slots together. Their order
//! and that in which free ones are reused stay the same, so nothing can tell.

use alloc::vec::Vec;

use super::World;
use crate::base::{Handle, WorldError};
use crate::sim::State;
use crate::storage::MemoryTracker;

/// The most free slots that are not worth parking.
pub(super) const FEW: usize = 64;

/// Slots of one generation whose indices rise or fall by one.
#[derive(Clone, Copy)]
pub(super) struct ParkedRun {
    generation: u32,
    first: u32,
    last: u32,
}

impl ParkedRun {
    /// The run's handles, in the reverse of the order in which they are reused.
    #[cfg(feature = "serde")]
    pub fn handles(self) -> impl Iterator<Item = Handle> {
        let Self { generation, first, last } = self;
        (0..=first.abs_diff(last))
            .map(move |n| Handle { index: if first < last { first + n } else { first - n }, generation })
    }
}

fn push(runs: &mut Vec<ParkedRun>, handle: Handle, tracker: &mut MemoryTracker) -> Result<(), WorldError> {
    let Handle { index, generation } = handle;
    match runs.last_mut() {
        // A run cannot turn back, as no slot comes twice.
        Some(run) if run.generation == generation && run.last.abs_diff(index) == 1 => run.last = index,
        _ => {
            tracker.reserve(runs, runs.len() + 1)?;
            runs.push(ParkedRun { generation, first: index, last: index });
        }
    }
    Ok(())
}

fn pop(runs: &mut Vec<ParkedRun>) -> Option<Handle> {
    let run @ ParkedRun { generation, first, last } = runs.pop()?;
    if first != last {
        runs.push(ParkedRun { last: if first < last { last - 1 } else { last + 1 }, ..run });
    }
    Some(Handle { index: last, generation })
}

impl World {
    /// The position of an instance's slot in the list of slots.
    #[inline]
    pub(crate) fn index_of(&self, handle: Handle) -> Result<usize, WorldError> {
        let (slots, usual) = (&self.state.slots[..self.state.used], handle.index as usize);
        let index = match slots.get(usual) {
            Some(slot) if slot.index == handle.index => Some(usual),
            _ => slots.binary_search_by_key(&handle.index, |slot| slot.index).ok(),
        };
        let is_its =
            |&index: &usize| slots[index].generation == handle.generation && slots[index].program.is_some();
        index.filter(is_its).ok_or(WorldError::StaleHandle)
    }

    /// Makes spare slots of the free ones, if most are free.
    pub(super) fn park(&mut self) {
        let (slots, used) = (&mut self.state.slots, self.state.used);
        if 2 * self.free_slots.len() <= used + FEW {
            return;
        }
        // The slots that are reused last go first, so the loop can stop anywhere.
        let mut parked = 0;
        for &index in &self.free_slots {
            if push(&mut self.parked, slots[index as usize].handle(), &mut self.tracker).is_err() {
                break;
            }
            (slots[index as usize].index, slots[index as usize].generation) = (u32::MAX, 0);
            parked += 1;
        }
        self.free_slots.drain(..parked);
        self.free_slots.iter_mut().for_each(|index| *index = slots[*index as usize].index);
        self.sort_slots(used, used - parked);
    }

    /// The number of slots that one more instance needs. When parked ones come back, many do at once.
    pub(super) fn slots_for_one_more(&self) -> usize {
        let State { slots, used, .. } = &self.state;
        match (self.free_slots.is_empty(), self.parked.is_empty()) {
            (false, _) => *used,
            (true, false) if slots.len() == *used => used + used / 2 + 1,
            (true, _) => used + 1,
        }
    }

    /// The position of the slot for the next instance. There must be enough slots.
    pub(super) fn next_slot(&mut self) -> usize {
        let mut used = self.state.used;
        if self.free_slots.is_empty() && !self.parked.is_empty() {
            let handles = core::iter::from_fn(|| pop(&mut self.parked));
            for (slot, handle) in self.state.slots[used..].iter_mut().zip(handles) {
                (slot.index, slot.generation, used) = (handle.index, handle.generation, used + 1);
                self.free_slots.push(handle.index);
            }
            self.free_slots.reverse();
            self.sort_slots(used, used);
        }
        if let Some(&index) = self.free_slots.last() {
            return index as usize;
        }
        self.state.slots[used].index = used as u32;
        used
    }

    /// Puts the first so many `slots` in order, of which `used` stay in use. The list of free ones goes from
    /// their indices to their places.
    fn sort_slots(&mut self, slots: usize, used: usize) {
        self.state.slots[..slots].sort_unstable_by_key(|slot| slot.index);
        self.state.used = used;
        let slots = &self.state.slots[..used];
        for (slot, owner) in slots.iter().zip(0..) {
            slot.instance.slabs.iter().for_each(|at| at.get_mut(&mut self.store.pages).owner = owner);
        }
        self.free_slots
            .iter_mut()
            .for_each(|index| *index = slots.partition_point(|slot| slot.index < *index) as u32);
    }
}
