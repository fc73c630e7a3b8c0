//! The births and deaths that links want to know about.

use alloc::vec::Vec;
use core::ops::Range;

use glam::Vec3;

use super::Budget;
use crate::WorldError;

/// One particle at its birth or death.
#[derive(Clone, Copy, Default)]
pub(crate) struct Record {
    pub position: Vec3,
    pub velocity: Vec3,
    pub id: u32,
    /// Seconds from then to the end of the sub-step.
    pub time_left: f32,
}

/// One page's records of one trigger in one sub-step. Each slab has its own share, so that no
/// instance can crowd out another's.
#[derive(Default)]
pub(crate) struct Log {
    records: Vec<Record>,
    cursors: Vec<Cursor>,
    share: usize,
}

#[derive(Clone, Default)]
struct Cursor {
    /// The records that links act on now. Those that this causes wait for the next hop.
    hop: Range<u32>,
    /// Counts on past the share, so that the reader knows what it has missed.
    written: u32,
}

impl Log {
    /// In a sub-step a lane can hold one particle in its job, and one more that a link puts there.
    /// Only the top-up of a pool that is kept full can add a third; what does not fit is counted.
    pub const RECORDS_PER_LANE: usize = 2;

    pub fn allocate(
        &mut self,
        slabs: usize,
        slab_lanes: usize,
        budget: &mut Budget,
    ) -> Result<(), WorldError> {
        self.share = Self::RECORDS_PER_LANE * slab_lanes;
        budget.fill(&mut self.records, slabs * self.share, Record::default())?;
        budget.fill(&mut self.cursors, slabs, Cursor::default())
    }

    pub fn release(&mut self, budget: &mut Budget) {
        budget.release(&mut self.records);
        budget.release(&mut self.cursors);
    }

    pub fn clear(&mut self, slab: usize) {
        if let Some(cursor) = self.cursors.get_mut(slab) {
            *cursor = Cursor::default();
        }
    }

    pub fn push(&mut self, slab: usize, record: Record) {
        let written = &mut self.cursors[slab].written;
        if (*written as usize) < self.share {
            self.records[slab * self.share + *written as usize] = record;
        }
        *written += 1;
    }

    /// Moves [`Log::hop`] on to the records that are new, and says whether there are any.
    pub fn next_hop(&mut self, slab: usize) -> bool {
        self.cursors.get_mut(slab).is_some_and(|cursor| {
            cursor.hop = cursor.hop.end..cursor.written;
            !cursor.hop.is_empty()
        })
    }

    pub fn hop(&self, slab: usize) -> Range<u32> {
        self.cursors[slab].hop.clone()
    }

    /// `None` for a record that did not fit.
    pub fn get(&self, slab: usize, number: u32) -> Option<Record> {
        ((number as usize) < self.share).then(|| self.records[slab * self.share + number as usize])
    }
}
