//! The programs that a world plays or has reserved for, and what they may ask of its lists.

use alloc::vec::Vec;

use crate::base::WorldError;
use crate::compile::Program;
use crate::storage::MemoryTracker;

#[derive(Default)]
pub(crate) struct Registry {
    /// The programs, in order of id.
    pub entries: Vec<Entry>,
    pub demand: Demand,
    /// The part of `demand.events` that is for pools which have more than their default capacity.
    pub extra_events: usize,
    /// The number of entries that have instances, live or reserved.
    busy: usize,
}

pub(crate) struct Entry {
    pub program: Program,
    pub count: Count,
}

/// Instances of one program.
#[derive(Clone, Copy, Default)]
pub(crate) struct Count {
    pub live: usize,
    pub reserved: usize,
}

impl Count {
    pub fn is_idle(self) -> bool {
        self.live == 0 && self.reserved == 0
    }
}

/// What all the instances, live or reserved, may need in one sub-step.
#[derive(Clone, Copy, Default)]
pub(crate) struct Demand {
    pub instances: usize,
    pub events: usize,
    pub blasts: usize,
}

impl Demand {
    /// The demand with `after` instances of `program` in place of `before`. A saturated sum cannot be
    /// reserved.
    pub fn changed(self, program: &Program, before: Count, after: Count) -> Self {
        let (program, [before, after]) =
            (program.compiled(), [before, after].map(|count| count.live.max(count.reserved)));
        let change =
            |sum: usize, each: usize| (sum - before * each).saturating_add(after.saturating_mul(each));
        Self {
            instances: change(self.instances, 1),
            events: change(self.events, program.event_room as usize + 1),
            blasts: change(self.blasts, program.blasts),
        }
    }
}

impl Registry {
    fn search(&self, program: &Program) -> Result<usize, usize> {
        self.entries.binary_search_by_key(&program.id(), |entry| entry.program.id())
    }

    pub fn find(&self, program: &Program) -> Option<usize> {
        self.search(program).ok()
    }

    /// The index of a program's entry, which holds until the next is added.
    pub fn enter(&mut self, program: &Program, tracker: &mut MemoryTracker) -> Result<usize, WorldError> {
        self.search(program).or_else(|index| {
            let total = self.entries.len() + 1;
            tracker.reserve(&mut self.entries, total)?;
            self.entries.insert(index, Entry { program: program.clone(), count: Count::default() });
            Ok(index)
        })
    }

    /// What the demand would be if an entry had this count.
    pub fn demand_with(&self, index: usize, count: Count) -> Demand {
        self.demand.changed(&self.entries[index].program, self.entries[index].count, count)
    }

    pub fn set(&mut self, index: usize, count: Count) {
        self.busy =
            self.busy + usize::from(!count.is_idle()) - usize::from(!self.entries[index].count.is_idle());
        (self.demand, self.entries[index].count) = (self.demand_with(index, count), count);
    }

    pub fn set_live(&mut self, program: &Program, live: impl FnOnce(usize) -> usize) {
        if let Some(index) = self.find(program) {
            let count = self.entries[index].count;
            self.set(index, Count { live: live(count.live), ..count });
        }
    }

    pub fn change_extra_events(&mut self, before: usize, after: usize) {
        self.extra_events = self.extra_events - before + after;
        self.demand.events = self.demand.events - before + after;
    }

    pub fn has_idle(&self) -> bool {
        self.busy < self.entries.len()
    }

    /// Lets go of the programs that have no instances and are `unwanted`.
    pub fn trim(&mut self, unwanted: impl Fn(&Program) -> bool) {
        self.entries.retain(|entry| !(entry.count.is_idle() && unwanted(&entry.program)));
    }
}
