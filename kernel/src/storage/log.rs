//! What a job records about particles, in bounded lists that the end of the sub-step reads.

use alloc::vec::Vec;

use glam::Vec3;

use super::{MemoryTracker, Table, Temp};
use crate::base::{GOLDEN, IdSequence, WorldError};

/// Room for each lane: a record for the hop that links are reading, and one for the next.
const RECORDS_PER_LANE: usize = 2;

/// Which logs a pool keeps.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LogKinds {
    pub births: bool,
    pub deaths: bool,
    pub carrier_moves: bool,
    pub hits: bool,
    /// The numbers that go with each record of a particle, for the expressions of links and children.
    pub cargo: usize,
}

impl LogKinds {
    pub fn any(self) -> bool {
        self.births || self.deaths || self.carrier_moves || self.hits
    }

    pub fn bytes_per_lane(self) -> usize {
        let records = (usize::from(self.births) + usize::from(self.deaths)) * size_of::<Record>();
        let others = usize::from(self.carrier_moves) * size_of::<CarrierMove>()
            + usize::from(self.hits) * size_of::<Hit>();
        let logs = usize::from(self.births) + usize::from(self.deaths) + usize::from(self.carrier_moves);
        RECORDS_PER_LANE * (records + others + logs * self.cargo * size_of::<f32>())
    }
}

/// All of a page's logs. A log that is not kept has no memory.
#[derive(Default)]
pub(crate) struct Logs {
    pub births: Log<Record>,
    pub deaths: Log<Record>,
    pub carrier_moves: Log<CarrierMove>,
    pub hits: Log<Hit>,
}

impl Logs {
    pub fn allocate(
        &mut self,
        kept: LogKinds,
        slabs: usize,
        slab_lanes: usize,
        tracker: &mut MemoryTracker,
    ) -> Result<(), WorldError> {
        let (share, slabs_if) = (RECORDS_PER_LANE * slab_lanes, |kept| if kept { slabs } else { 0 });
        self.births.allocate(slabs_if(kept.births), [share, kept.cargo], tracker)?;
        self.deaths.allocate(slabs_if(kept.deaths), [share, kept.cargo], tracker)?;
        self.carrier_moves.allocate(slabs_if(kept.carrier_moves), [share, kept.cargo], tracker)?;
        self.hits.allocate(slabs_if(kept.hits), [share, 0], tracker)
    }

    /// Fills the memory that the logs have reserved.
    pub fn touch(&mut self) {
        self.births.touch();
        self.deaths.touch();
        self.carrier_moves.touch();
        self.hits.touch();
    }

    pub fn release(&mut self, tracker: &mut MemoryTracker) {
        self.births.release(tracker);
        self.deaths.release(tracker);
        self.carrier_moves.release(tracker);
        self.hits.release(tracker);
    }

    pub fn clear(&mut self, slab: usize) {
        self.births.clear(slab);
        self.deaths.clear(slab);
        self.carrier_moves.clear(slab);
        self.hits.clear(slab);
    }

    pub fn has_records(&self, slab: usize) -> bool {
        let cursors =
            [&self.births.cursors, &self.deaths.cursors, &self.carrier_moves.cursors, &self.hits.cursors];
        cursors.iter().any(|cursors| cursors.get(slab).is_some_and(|cursor| cursor.len > 0))
    }

    /// Moves each [`Log::hop`] on to the records that are new, and says whether there are any.
    pub fn next_hop(&mut self, slab: usize) -> bool {
        self.births.next_hop(slab)
            | self.deaths.next_hop(slab)
            | self.carrier_moves.next_hop(slab)
            | self.hits.next_hop(slab)
    }
}

/// One page's records of one kind in one sub-step. Each slab has its own share, so that no
/// instance can crowd out another's. Records that do not fit are counted.
#[derive(Default)]
pub(crate) struct Log<T> {
    records: Vec<T>,
    cursors: Vec<Cursor>,
    share: usize,
    /// For each slab, a ring of as many runs of `width` numbers as it has room for records.
    cargo: Vec<f32>,
    width: usize,
}

#[derive(Clone, Default)]
struct Cursor {
    /// The number of records, from the first, that links act on now. The rest wait for the next hop.
    hop: u32,
    len: u32,
    /// Records that did not fit: of this hop, and of the next.
    missed: [u32; 2],
    /// The place in the ring of the next cargo.
    slot: u16,
}

impl<T: Copy + Default> Log<T> {
    fn allocate(
        &mut self,
        slabs: usize,
        [share, width]: [usize; 2],
        memory: &mut MemoryTracker,
    ) -> Result<(), WorldError> {
        (self.share, self.width) = (share, width);
        memory.reserve_exact(&mut self.cargo, slabs * share * width)?;
        memory.reserve_exact(&mut self.records, slabs * share)?;
        memory.fill(&mut self.cursors, slabs, Cursor::default())
    }

    fn touch(&mut self) {
        self.records.resize(self.cursors.len() * self.share, T::default());
        self.cargo.resize(self.records.len() * self.width, 0.0);
    }

    fn release(&mut self, tracker: &mut MemoryTracker) {
        tracker.release(&mut self.records);
        tracker.release(&mut self.cargo);
        tracker.release(&mut self.cursors);
    }

    fn clear(&mut self, slab: usize) {
        if let Some(cursor) = self.cursors.get_mut(slab) {
            *cursor = Cursor::default();
        }
    }

    /// Keeps one `lane` of some scratch columns for the slab's next record, and returns the slot that finds them again.
    #[inline(always)]
    pub fn keep_cargo(&mut self, slab: usize, scratch: &Table<'_>, columns: &[Temp], lane: usize) -> u16 {
        if columns.is_empty() || self.cursors[slab].len as usize >= self.share {
            return 0;
        }
        let slot = self.cursors[slab].slot;
        self.cursors[slab].slot = ((usize::from(slot) + 1) % self.share) as u16;
        let cargo = &mut self.cargo[(slab * self.share + usize::from(slot)) * self.width..];
        cargo.iter_mut().zip(columns).for_each(|(number, &column)| *number = scratch.get(column, lane));
        slot
    }

    #[inline]
    pub fn cargo(&self, slab: usize, slot: u16) -> &[f32] {
        &self.cargo[(slab * self.share + usize::from(slot)) * self.width..][..self.width]
    }

    pub fn push(&mut self, slab: usize, record: T) {
        let cursor = &mut self.cursors[slab];
        if (cursor.len as usize) < self.share {
            self.records[slab * self.share + cursor.len as usize] = record;
            cursor.len += 1;
        } else {
            cursor.missed[1] += 1;
        }
    }

    fn next_hop(&mut self, slab: usize) -> bool {
        let Some(cursor) = self.cursors.get_mut(slab) else { return false };
        if cursor.hop > 0 {
            self.records[slab * self.share..].copy_within(cursor.hop as usize..cursor.len as usize, 0);
        }
        let len = cursor.len - cursor.hop;
        *cursor = Cursor { hop: len, len, missed: [cursor.missed[1], 0], ..*cursor };
        len > 0 || cursor.missed[0] > 0
    }

    /// The records of the present hop.
    pub fn hop(&self, slab: usize) -> &[T] {
        &self.records[slab * self.share..][..self.cursors[slab].hop as usize]
    }

    /// The number of records of the present hop that did not fit.
    pub fn missed(&self, slab: usize) -> u32 {
        self.cursors[slab].missed[0]
    }

    /// All of a slab's records. There are none if the log is not kept.
    pub fn written(&mut self, slab: usize) -> &mut [T] {
        match self.cursors.get(slab) {
            Some(cursor) => &mut self.records[slab * self.share..][..cursor.len as usize],
            None => &mut [],
        }
    }
}

/// One particle at its birth or death.
#[derive(Clone, Copy, Default)]
pub(crate) struct Record {
    pub position: Vec3,
    pub velocity: Vec3,
    pub id: u32,
    /// Seconds from the birth or death to the end of the sub-step.
    pub time_left: f32,
    pub age: f32,
    /// The particle's turn in radians, or 0 if the pool has no such column.
    pub turn: f32,
    /// The instance's scale at the particle's birth, or 1 if the pool has no such column.
    pub scale: f32,
    /// How often links have moved the particle, or 0 if the pool has no such column.
    pub moves: u32,
    /// The id of the particle's ribbon, or 0 if the pool has no such column.
    pub strand: u32,
    pub collided: bool,
    /// Where its log has its cargo.
    pub slot: u16,
}

impl Record {
    /// The ids of the children that a link gives the particle on this occasion.
    pub fn children(&self, link: usize) -> IdSequence {
        IdSequence::of_children(self.id.wrapping_add(self.moves.wrapping_mul(GOLDEN)), link)
    }
}

/// One sub-step of a particle that carries an emitter.
#[derive(Clone, Copy, Default)]
pub(crate) struct CarrierMove {
    pub id: u32,
    /// The id of the particle's own carrier, if it follows one.
    pub carrier: u32,
    pub from: Vec3,
    pub to: Vec3,
    pub from_age: f32,
    pub to_age: f32,
    /// Seconds from the end of the move to the end of the sub-step: 0 unless the particle died.
    pub time_left: f32,
    /// Where its log has its cargo.
    pub slot: u16,
}

/// A collision that the host hears of, in world space.
#[derive(Clone, Copy, Default)]
pub(crate) struct Hit {
    pub id: u32,
    pub point: Vec3,
    pub normal: Vec3,
    /// The particle's velocity before the hit.
    pub velocity: Vec3,
}
