//! Finding a handle's slot, and free slots that have given their memory back.
//!
//! A handle's index names a slot for good, and its generation must outlast the instance. So [`World::trim`]
//! keeps those two numbers of the free slots in runs, and moves the other slots together. Their order
//! and that in which free ones are reused stay the same, so nothing can tell.

use alloc::vec::Vec;

use super::World;
use crate::base::{Handle, WorldError};
use crate::sim::{Place, Slot};
use crate::storage::MemoryTracker;

/// The most free slots that are not worth parking.
const FEW: usize = 64;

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

/// The position of the slot with this `index`, if it is not parked.
#[inline]
pub(super) fn position_of(slots: &[Slot], index: u32) -> Option<usize> {
    match slots.get(index as usize) {
        Some(slot) if slot.handle.index == index => Some(index as usize),
        _ => slots.binary_search_by_key(&index, |slot| slot.handle.index).ok(),
    }
}

/// Notes where the instance with this `handle` now is.
#[inline]
pub(super) fn set_place(slots: &mut [Slot], handle: Handle, place: Place) {
    if let Some(position) = position_of(slots, handle.index) {
        slots[position].place = Some(place);
    }
}

impl World {
    #[inline]
    pub(crate) fn place_of(&self, handle: Handle) -> Result<Place, WorldError> {
        let slot = position_of(&self.slots, handle.index).map(|position| self.slots[position]);
        slot.filter(|slot| slot.handle == handle).and_then(|slot| slot.place).ok_or(WorldError::StaleHandle)
    }

    /// Parks the free slots, if most are free.
    pub(super) fn park(&mut self) {
        if 2 * self.free_slots.len() <= self.slots.len() + FEW {
            return;
        }
        // The slots that are reused last go first, so the loop can stop anywhere.
        let mut parked = 0;
        for &position in &self.free_slots {
            let handle = &mut self.slots[position as usize].handle;
            if push(&mut self.parked, *handle, &mut self.tracker).is_err() {
                break;
            }
            (handle.index, parked) = (u32::MAX, parked + 1);
        }
        self.free_slots.drain(..parked);
        self.free_slots.iter_mut().for_each(|free| *free = self.slots[*free as usize].handle.index);
        self.slots.retain(|slot| slot.handle.index != u32::MAX);
        self.sort_slots();
    }

    /// The number of slots that one more instance needs. When parked ones come back, many do at once.
    pub(super) fn slots_for_one_more(&self) -> usize {
        let used = self.slots.len();
        match (self.free_slots.is_empty(), self.parked.is_empty()) {
            (false, _) => used,
            (true, false) if self.slots.capacity() == used => used + used / 2 + 1,
            (true, _) => used + 1,
        }
    }

    /// Takes a free slot for the instance at `place`. There must be [enough](World::slots_for_one_more).
    pub(super) fn take_slot(&mut self, place: Place) -> Handle {
        if self.free_slots.is_empty() && !self.parked.is_empty() {
            let room = self.slots.capacity().min(self.free_slots.capacity()) - self.slots.len();
            for handle in core::iter::from_fn(|| pop(&mut self.parked)).take(room) {
                self.slots.push(Slot { handle, place: None });
                self.free_slots.push(handle.index);
            }
            self.free_slots.reverse();
            self.sort_slots();
        }
        let position = self.free_slots.pop().unwrap_or_else(|| {
            let index = self.slots.len() as u32;
            self.slots.push(Slot { handle: Handle { index, generation: 0 }, place: None });
            index
        });
        let slot = &mut self.slots[position as usize];
        slot.place = Some(place);
        slot.handle
    }

    /// Puts the slots in order. The list of free ones goes from their indices to their positions.
    fn sort_slots(&mut self) {
        self.slots.sort_unstable_by_key(|slot| slot.handle.index);
        for free in &mut self.free_slots {
            *free = self.slots.partition_point(|slot| slot.handle.index < *free) as u32;
        }
    }
}
