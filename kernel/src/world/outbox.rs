//! An instance's share of the world's events.

use alloc::vec::Vec;

use super::Event;

#[derive(Clone, Copy, Default)]
pub(crate) struct Outbox {
    /// Events that it may still send in this step.
    pub room: u32,
    /// Events that found no room.
    pub missed: u64,
}

impl Outbox {
    /// Sends `event` so many `times`, as far as there is room.
    pub fn send(&mut self, events: &mut Vec<Event>, event: Event, times: u64) {
        let sent = times.min(self.room.into());
        events.extend((0..sent).map(|_| event));
        self.room -= sent as u32;
        self.missed = self.missed.saturating_add(times - sent);
    }
}
