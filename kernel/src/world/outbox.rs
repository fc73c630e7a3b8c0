//! An instance's share of the world's events.

use alloc::vec::Vec;

use super::Event;

#[derive(Clone, Copy, Default)]
pub(crate) struct Outbox {
    /// Events that it may still send in this step.
    pub room: u32,
    /// Events that found no room.
    pub missed: u32,
}

impl Outbox {
    pub fn send(&mut self, events: &mut Vec<Event>, event: Event) {
        match self.room.checked_sub(1) {
            Some(room) => {
                self.room = room;
                events.push(event);
            }
            None => self.missed = self.missed.saturating_add(1),
        }
    }
}
