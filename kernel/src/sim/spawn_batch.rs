//! Cuts a page's orders into blocks of newborns that can be made alike.

use core::ops::Range;

use super::{Cause, SpawnCommand};
use crate::storage::LANES;

/// The next block's worth of births. They all come from one emitter.
#[derive(Clone, Copy)]
pub(crate) struct SpawnBatch<'a> {
    /// From the first that has a birth in this brood.
    pub commands: &'a [SpawnCommand],
    /// Births of that first order that were in earlier broods.
    done: usize,
    pub lanes: usize,
}

/// One order's part of a brood.
pub(crate) struct SpawnRun<'a> {
    pub command: &'a SpawnCommand,
    /// The number of its first birth within the order.
    pub first: usize,
    pub lanes: Range<usize>,
}

impl<'a> SpawnBatch<'a> {
    /// Before the first births.
    pub fn new(commands: &'a [SpawnCommand]) -> Self {
        Self { commands, done: 0, lanes: 0 }
    }

    /// Moves on to the following births, at most `most` of them. False when there are none.
    pub fn advance(&mut self, most: usize) -> bool {
        self.done += self.lanes;
        while let [command, rest @ ..] = self.commands
            && self.done >= usize::from(command.count)
        {
            (self.commands, self.done) = (rest, self.done - usize::from(command.count));
        }
        let Some(first) = self.commands.first() else { return false };
        let mut available = 0;
        for command in self.commands.iter().take_while(|command| {
            command.emitter == first.emitter && SpawnKind::of(command) == SpawnKind::of(first)
        }) {
            available += usize::from(command.count);
            if available >= self.done + most {
                break;
            }
        }
        self.lanes = most.min(available - self.done);
        true
    }

    #[inline(always)]
    pub fn runs(self) -> impl Iterator<Item = SpawnRun<'a>> {
        let (mut first, mut lane) = (self.done, 0);
        self.commands.iter().map_while(move |command| {
            let lanes = lane..self.lanes.min(lane + usize::from(command.count) - first);
            lane = lanes.end;
            (!lanes.is_empty()).then_some(SpawnRun { command, first: core::mem::take(&mut first), lanes })
        })
    }

    pub fn vectors(self) -> Range<usize> {
        0..self.lanes.div_ceil(LANES)
    }
}

/// What sets some births apart, besides their emitter.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SpawnKind {
    /// They fly for the rest of the sub-step, in 2 to the power of `halvings` parts.
    Launched {
        halvings: u8,
    },
    /// They stay where they are born.
    TopUp {
        staggered: bool,
    },
    Moved,
}

impl SpawnKind {
    #[inline(always)]
    pub fn of(command: &SpawnCommand) -> Self {
        match command.cause {
            Cause::TopUp { staggered } => Self::TopUp { staggered },
            Cause::Move { .. } => Self::Moved,
            Cause::Carried(carried) => Self::Launched { halvings: carried.halvings },
            _ => Self::Launched { halvings: 0 },
        }
    }
}
