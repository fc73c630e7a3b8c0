//! What a world tells its host after a step.

use alloc::vec::Vec;

use glam::Vec3;

use crate::base::{Handle, fold};
use crate::effect::Blast;

/// Something that happened in a step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// The same when a step is run again after a restore or a load, and otherwise as good as unique. Keep the
    /// recent ones, so as not to play a sound twice.
    pub id: u64,
    /// Whose it is.
    pub instance: Handle,
    /// In the world: where the particle or the blast was, or else the instance.
    pub position: Vec3,
    /// What it is.
    pub kind: EventKind,
}

/// What an [`Event`] is. A `particle` is an [id](crate::draw::Columns::id), and a `velocity` is in units a
/// second along the world's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum EventKind {
    /// The instance's last particle has died and its emitters are spent. It is reported once, until
    /// the host sets it going again.
    Finished,
    /// A cue or a link has raised a signal, such as a sound.
    #[non_exhaustive]
    Signal {
        /// Index into the effect's signals.
        signal: usize,
    },
    /// A volley has set off a blast, which has the instance's scale in its radius.
    Blast(Blast),
    /// A particle has hit a surface that reports.
    #[non_exhaustive]
    Hit {
        /// Index of its pool.
        pool: usize,
        /// Which one.
        particle: u32,
        /// Before the hit.
        velocity: Vec3,
        /// The surface's, at unit length.
        normal: Vec3,
    },
    /// A particle has entered a pool with a link that [reports](crate::effect::Action::Report) it.
    #[non_exhaustive]
    Birth {
        /// Index of the pool.
        pool: usize,
        /// Which one.
        particle: u32,
        /// At launch.
        velocity: Vec3,
    },
    /// Likewise, one has died.
    #[non_exhaustive]
    Death {
        /// Index of its pool.
        pool: usize,
        /// Which one.
        particle: u32,
        /// At its end.
        velocity: Vec3,
        /// Whether it died in a collision, and not of age.
        collided: bool,
    },
}

/// What sets an event apart from the others of its instance.
#[derive(Clone, Copy)]
pub(crate) enum Origin {
    /// A link has fired on a particle. Time is left out where a particle comes by only once, so that an
    /// impact which a corrected input moves by a tick is still the same event.
    Link {
        link: usize,
        particle: u32,
        /// If it can come by again: the seconds that were left of the sub-step.
        time_left: Option<f32>,
    },
    Hit {
        pool: usize,
        particle: u32,
    },
    /// The signal, and the event's number among those of the sub-step's cues.
    Cue {
        signal: usize,
        number: u64,
    },
    Blast {
        emitter: usize,
    },
    Finish,
}

/// An instance's share of the world's events.
#[derive(Clone, Copy, Default)]
pub(crate) struct Outbox {
    /// Events that it may still send in this step.
    pub room: u32,
    /// What it has room for in a step beyond its program's default, as its pools have grown.
    pub extra: u32,
    /// Events that found no room.
    pub missed: u64,
}

/// Makes the events of one instance in one sub-step.
#[derive(Clone, Copy)]
pub(crate) struct Sender {
    pub handle: Handle,
    pub seed: u64,
    pub rewinds: u32,
    pub started_at: u64,
    pub clock: u64,
}

impl Sender {
    pub fn event(self, origin: Origin, position: Vec3, kind: EventKind) -> Event {
        let words = match origin {
            Origin::Link { link, particle, time_left } => {
                let instant = time_left.map_or(0, |left| fold(self.clock, left.to_bits().into()));
                [0, link as u64, particle.into(), instant]
            }
            Origin::Hit { pool, particle } => [1, pool as u64, particle.into(), self.clock],
            Origin::Cue { signal, number } => [2, signal as u64, number, self.clock],
            Origin::Blast { emitter } => [3, emitter as u64, 0, self.clock],
            Origin::Finish => [4, 0, 0, self.clock],
        };
        let id = [self.handle.to_bits(), self.rewinds.into(), self.started_at]
            .into_iter()
            .chain(words)
            .fold(fold(0, self.seed), fold);
        Event { id, instance: self.handle, position, kind }
    }
}

impl Outbox {
    /// Sends so many events, as far as there is room.
    pub fn send(&mut self, events: &mut Vec<Event>, count: u64, make: impl FnMut() -> Event) {
        let sent = count.min(self.room.into());
        events.extend(core::iter::repeat_with(make).take(sent as usize));
        self.room -= sent as u32;
        self.missed = self.missed.saturating_add(count - sent);
    }
}
