//! Sorts indices by several integer keys.
//!
//! A least-significant-digit radix sort (Knuth, "The Art of Computer Programming", 5.2.5) orders the
//! first key. The later ones are fetched only for the few entries that tie.

use alloc::vec::Vec;

/// Two digits this wide cover floats that lie within a factor of 4, as the depths in most pools do.
const DIGIT_BITS: u32 = 12;
const BUCKETS: usize = 1 << DIGIT_BITS;
/// Below this many entries, clearing the counts costs more than comparing.
const FEWEST_FOR_RADIX: usize = 1000;

/// A key above an index, so that entries compare by key and then by index.
pub(super) type Entry = u64;

pub(super) fn entry(key: u32, index: u32) -> Entry {
    u64::from(key) << 32 | u64::from(index)
}

pub(super) fn index_of(entry: Entry) -> u32 {
    entry as u32
}

fn key_of(entry: Entry) -> u32 {
    (entry >> 32) as u32
}

/// The memory that sorting reuses.
#[derive(Debug, Default)]
pub(super) struct Radix {
    spare: Vec<Entry>,
    counts: Vec<[u32; BUCKETS]>,
}

impl Radix {
    /// Sorts `entries`, which come in order of index, by their keys, and those that tie by each of `later_keys`.
    pub fn sort(&mut self, entries: &mut [Entry], later_keys: &[&dyn Fn(u32) -> u32]) {
        if entries.len() < FEWEST_FOR_RADIX {
            entries.sort_unstable();
        } else {
            self.sort_by_digits(entries);
        }
        let Some((next_key, later_keys)) = later_keys.split_first() else { return };
        let mut rest = entries;
        while let Some(start) = rest.windows(2).position(|pair| key_of(pair[0]) == key_of(pair[1])) {
            let key = key_of(rest[start]);
            let len = rest[start..].iter().take_while(|&&entry| key_of(entry) == key).count();
            let tied;
            (tied, rest) = rest[start..].split_at_mut(len);
            tied.iter_mut().for_each(|tied| *tied = entry(next_key(index_of(*tied)), index_of(*tied)));
            self.sort(tied, later_keys);
        }
    }

    fn sort_by_digits(&mut self, entries: &mut [Entry]) {
        let (lowest, highest) = (entries.iter().map(|&entry| key_of(entry)))
            .fold((u32::MAX, 0), |(lowest, highest), key| (lowest.min(key), highest.max(key)));
        if lowest == highest {
            return;
        }
        let digit = |entry, place: u32| ((key_of(entry) - lowest) >> (place * DIGIT_BITS)) as usize % BUCKETS;

        self.counts.clear();
        self.counts.resize(3, [0; BUCKETS]);
        let [low, middle, high] = &mut self.counts[..] else { return };
        for &entry in &*entries {
            low[digit(entry, 0)] += 1;
            middle[digit(entry, 1)] += 1;
        }
        self.spare.resize(self.spare.len().max(entries.len()), 0);
        let spare = &mut self.spare[..entries.len()];
        scatter(entries, spare, low, |entry| digit(entry, 0));
        scatter(spare, entries, middle, |entry| digit(entry, 1));
        if (highest - lowest) >> (2 * DIGIT_BITS) != 0 {
            entries.iter().for_each(|&entry| high[digit(entry, 2)] += 1);
            scatter(entries, spare, high, |entry| digit(entry, 2));
            entries.copy_from_slice(spare);
        }
    }
}

/// One stable pass of a counting sort.
fn scatter(from: &[Entry], to: &mut [Entry], counts: &mut [u32; BUCKETS], digit: impl Fn(Entry) -> usize) {
    let mut start = 0;
    for count in counts.iter_mut() {
        start += core::mem::replace(count, start);
    }
    for &entry in from {
        let place = &mut counts[digit(entry)];
        to[*place as usize] = entry;
        *place += 1;
    }
}
