//! The order of the particles in chains.

use alloc::vec::Vec;

use glam::Vec3;

use super::radix::{Entry, entry, index_of, key_of};
use super::sort::{descending, key_from, place_of};
use super::{Columns, Item, ParticleIndex, Sorter};
use crate::storage::Column;

/// Marks a place that no particle has taken.
const GAP: Entry = Entry::MAX;
/// The places of the table that are tried for one strand. It keeps the work linear.
const MOST_PROBES: usize = 16;

impl Sorter {
    /// The chains of a pool that is drawn as [chains](crate::effect::Facing::Chain) or as ribbons through its particles,
    /// each from its newest particle to its oldest. One also ends where a pool that wraps has taken it across its box.
    pub fn chains<'a>(
        &mut self,
        item: &Item<'a>,
    ) -> impl Iterator<
        Item = impl DoubleEndedIterator<Item = ParticleIndex> + ExactSizeIterator + Clone + use<'_>,
    > + use<'_, 'a> {
        self.ends.clear();
        let wraps = item.program.pool(item.pool()).wrap != Vec3::ZERO;
        if wraps || self.numbering.place(item, &mut self.entries, &mut self.ends).is_none() {
            self.sort_chains(item);
        }
        let (entries, mut start) = (&self.entries, 0);
        let chains = self.ends.iter().map(move |&end| &entries[core::mem::replace(&mut start, end)..end]);
        chains.map(|chain| chain.iter().map(|&entry| place_of(index_of(entry))))
    }

    /// Sorts by strand, then by age, then by falling number and then by id.
    fn sort_chains(&mut self, item: &Item<'_>) {
        let pool = item.program.pool(item.pool());
        let (strands, size) = (pool.code.layout.strand(), pool.wrap);
        self.entries.clear();
        for (run, first) in item.runs().zip((0..).step_by(Columns::MAX_LEN)) {
            match strands {
                Some(strands) => {
                    self.entries.extend(run.get(strands).iter().zip(first..).map(|(&it, at)| entry(it, at)))
                }
                None => self.add(first, run.age().iter().map(|age| -age)),
            }
        }
        let by_age = key_from(item, |run, lane| descending(-run.age()[lane]));
        let by_number =
            key_from(item, |run, lane| !run.layout.number().map_or(0, |number| run.get::<u32>(number)[lane]));
        let by_id = key_from(item, |run, lane| run.id()[lane]);
        let keys: [&dyn Fn(u32) -> u32; 3] = [&by_age, &by_number, &by_id];
        self.radix.sort(&mut self.entries, &keys[usize::from(strands.is_none())..]);

        let strand = key_from(item, |run, lane| strands.map_or(0, |strands| run.get::<u32>(strands)[lane]));
        let position = |index| {
            let ParticleIndex { run, lane } = place_of(index);
            item.run(run as usize).vec3(Column::POSITION, lane as usize)
        };
        let are_joined = |&a: &Entry, &b: &Entry| {
            let (a, b) = (index_of(a), index_of(b));
            let is_across =
                || (size.cmpgt(Vec3::ZERO) & (position(a) - position(b)).abs().cmpgt(size / 2.0)).any();
            (strands.is_none() || strand(a) == strand(b)) && (size == Vec3::ZERO || !is_across())
        };
        self.ends.clear();
        self.ends.extend(self.entries.chunk_by(are_joined).scan(0, |end, chain| {
            *end += chain.len();
            Some(*end)
        }));
    }
}

/// Finds the order without sorting. A strand's births are mostly numbered in a row, so each number names a place.
#[derive(Debug, Default)]
pub(super) struct Numbering {
    strands: Vec<Strand>,
    /// A hash table of indices into the strands.
    table: Vec<u32>,
    /// The index of each particle's strand.
    owners: Vec<u32>,
    /// Each strand's id and index, in order.
    order: Vec<Entry>,
}

#[derive(Clone, Copy, Debug)]
struct Strand {
    id: u32,
    least: u32,
    most: u32,
    /// A particle's place plus its number.
    base: u32,
}

impl Strand {
    fn new(id: u32) -> Self {
        Self { id, least: u32::MAX, most: 0, base: 0 }
    }

    #[inline(always)]
    fn include(&mut self, number: u32) {
        (self.least, self.most) = (self.least.min(number), self.most.max(number));
    }
}

impl Numbering {
    /// Gives what sorting would, or `None` if a strand's numbers repeat, lie far apart or do not follow its ages.
    fn place(&mut self, item: &Item<'_>, entries: &mut Vec<Entry>, ends: &mut Vec<usize>) -> Option<()> {
        let numbers = item.program.pool(item.pool()).code.layout.number()?;
        self.find_strands(item, numbers)?;
        let Self { strands, owners, order, .. } = self;
        order.clear();
        order.extend(strands.iter().zip(0..).map(|(strand, index)| entry(strand.id, index)));
        order.sort_unstable();
        let mut places = 0;
        for &next in &*order {
            let strand = &mut strands[index_of(next) as usize];
            strand.base = strand.most.wrapping_add(places as u32);
            let after = places as u64 + u64::from(strand.most.checked_sub(strand.least)?) + 1;
            places = (after <= 4 * item.count() as u64).then_some(after as usize)?;
            ends.push(places);
        }

        entries.clear();
        entries.resize(places, GAP);
        let (entries, mut owners) = (&mut entries[..], &owners[..]);
        for (run, first) in item.runs().zip((0..).step_by(Columns::MAX_LEN)) {
            let (numbers, ages) = (run.get::<u32>(numbers), &run.age()[..run.len()]);
            // Ages are not negative, so their bits rise with them.
            let mut put = |lane: usize, strand: &Strand| {
                entries[strand.base.wrapping_sub(numbers[lane]) as usize] =
                    entry(ages[lane].to_bits(), first + lane as u32);
            };
            match strands[..] {
                [only] => (0..numbers.len()).for_each(|lane| put(lane, &only)),
                ref several => {
                    let owners = owners.split_off(..numbers.len())?;
                    (0..numbers.len()).for_each(|lane| put(lane, &several[owners[lane] as usize]));
                }
            }
        }

        let is_whole =
            |chain: &[Entry]| chain.last() != Some(&GAP) && chain.is_sorted_by_key(|&it| key_of(it));
        let (mut from, mut to) = (0, 0);
        for end in ends {
            let start = to;
            if from == to && is_whole(&entries[from..*end]) {
                to = *end;
            } else {
                for place in from..*end {
                    let next = entries[place];
                    entries[to] = next;
                    to += usize::from(next != GAP);
                }
                is_whole(&entries[start..to]).then_some(())?;
            }
            (from, *end) = (*end, to);
        }
        (to == item.count()).then_some(())
    }

    /// Lists the strands with the range of each one's numbers, unless they are too many.
    fn find_strands(&mut self, item: &Item<'_>, numbers: Column) -> Option<()> {
        let Self { strands, table, owners, .. } = self;
        strands.clear();
        let Some(ids) = item.program.pool(item.pool()).code.layout.strand() else {
            let mut only = Strand::new(0);
            item.runs().for_each(|run| run.get(numbers).iter().for_each(|&number| only.include(number)));
            strands.push(only);
            return Some(());
        };
        table.clear();
        table.resize(item.count().next_power_of_two(), u32::MAX);
        owners.resize(item.count(), 0);
        let (table, mut owners) = (&mut table[..], &mut owners[..]);
        for run in item.runs() {
            let (ids, numbers, owners) =
                (run.get::<u32>(ids), run.get(numbers), owners.split_off_mut(..run.len())?);
            for ((&id, &number), owner) in ids.iter().zip(numbers).zip(owners) {
                // Ids are hashes already.
                *owner = table[id as usize & (table.len() - 1)];
                match strands.get_mut(*owner as usize) {
                    Some(strand) if strand.id == id => strand.include(number),
                    _ => {
                        *owner = probe(table, strands, id)?;
                        strands[*owner as usize].include(number);
                    }
                }
            }
        }
        Some(())
    }
}

/// The index of the strand with this id, which is added if it is new.
#[cold]
fn probe(table: &mut [u32], strands: &mut Vec<Strand>, id: u32) -> Option<u32> {
    (0..MOST_PROBES).find_map(|probe| {
        let index = &mut table[(id as usize).wrapping_add(probe) & (table.len() - 1)];
        if *index == u32::MAX {
            *index = strands.len() as u32;
            strands.push(Strand::new(id));
        }
        (strands[*index as usize].id == id).then_some(*index)
    })
}
