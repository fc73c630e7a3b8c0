//! What a world tells its host after a step.

use alloc::vec::Vec;

use glam::Vec3;

use crate::base::{Handle, fold};
use crate::effect::Blast;

/// Something that happened in a step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// An id that is practically unique, but the same when a step is run again after a restore or a load.
    /// Keep the recent ones, so as not to play a sound twice.
    pub id: u64,
    /// The instance that sent the event.
    pub instance: Handle,
    /// The world position of the particle or the blast, or else of the instance.
    pub position: Vec3,
    /// What happened.
    pub kind: EventKind,
}

/// The kinds of [`Event`].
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
    /// A triggered burst has set off a blast. Its radius includes the instance's scale.
    Blast(Blast),
    /// A particle has hit a surface that reports.
    #[non_exhaustive]
    Hit {
        /// The index of the particle's pool.
        pool: usize,
        /// The particle's [id](crate::draw::Columns::id).
        particle: u32,
        /// The particle's velocity before the hit, in units a second along the world's axes.
        velocity: Vec3,
        /// The surface's normal, at unit length.
        normal: Vec3,
    },
    /// A particle has entered a pool with a link that [reports](crate::effect::Action::Report) it.
    #[non_exhaustive]
    Birth {
        /// The index of the particle's pool.
        pool: usize,
        /// The particle's [id](crate::draw::Columns::id).
        particle: u32,
        /// The particle's velocity at launch, in units a second along the world's axes.
        velocity: Vec3,
    },
    /// A particle has died in a pool with a link that [reports](crate::effect::Action::Report) it.
    #[non_exhaustive]
    Death {
        /// The index of the particle's pool.
        pool: usize,
        /// The particle's [id](crate::draw::Columns::id).
        particle: u32,
        /// The particle's velocity at its death, in units a second along the world's axes.
        velocity: Vec3,
        /// Whether the particle died in a collision, and not of age.
        collided: bool,
    },
}

/// What sets an event apart from the others of its instance.
#[derive(Clone, Copy)]
pub(crate) enum Origin {
    /// A link has fired on a particle. The seconds left of the sub-step are given only if the particle can
    /// come by again, so that an impact which a corrected input moves by a tick is still the same event.
    Link { link: usize, particle: u32, time_left: Option<f32> },
    /// A particle has hit a surface that reports.
    Hit { pool: usize, particle: u32 },
    /// A cue has raised `signal`. `number` counts the events of the sub-step's cues.
    Cue { signal: usize, number: u64 },
    /// An emitter's triggered burst has set off its blast.
    Blast { emitter: usize },
    /// The instance has finished.
    Finish,
}

/// An instance's share of the world's events.
#[derive(Clone, Copy, Default)]
pub(crate) struct Outbox {
    /// Events that the instance may still send in this step.
    pub room: u32,
    /// Room for events in a step beyond the program's default, added as the instance's pools have grown.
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
    /// Sends `count` events, as far as there is room, and counts the rest as missed.
    pub fn send(&mut self, events: &mut Vec<Event>, count: u64, make: impl FnMut() -> Event) {
        let sent = count.min(self.room.into());
        events.extend(core::iter::repeat_with(make).take(sent as usize));
        self.room -= sent as u32;
        self.missed = self.missed.saturating_add(count - sent);
    }
}
