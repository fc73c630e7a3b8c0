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
    /// Sorts `entries`, which come in order of index, by their keys, and ties by each of `later_keys`.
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
        let digit = |entry, place: u32| (key_of(entry) >> (place * DIGIT_BITS)) as usize % BUCKETS;
        self.counts.clear();
        self.counts.resize(3, [0; BUCKETS]);
        let [low, middle, high] = &mut self.counts[..] else { return };
        let (mut least, mut most) = (Entry::MAX, 0);
        for &entry in &*entries {
            (least, most) = (least.min(entry), most.max(entry));
            low[digit(entry, 0)] += 1;
            middle[digit(entry, 1)] += 1;
        }
        if key_of(least) == key_of(most) {
            return;
        }

        self.spare.resize(self.spare.len().max(entries.len()), 0);
        let spare = &mut self.spare[..entries.len()];
        scatter(entries, spare, low, 0, |entry| digit(entry, 0));
        if (key_of(most) >> DIGIT_BITS) - (key_of(least) >> DIGIT_BITS) < BUCKETS as u32 {
            // The middle digit wraps at most once, so starting at the least key's does the high one's work.
            scatter(spare, entries, middle, digit(least, 1), |entry| digit(entry, 1));
        } else {
            scatter(spare, entries, middle, 0, |entry| digit(entry, 1));
            for (copy, &entry) in spare.iter_mut().zip(&*entries) {
                *copy = entry;
                high[digit(entry, 2)] += 1;
            }
            scatter(spare, entries, high, 0, |entry| digit(entry, 2));
        }
    }
}

/// One stable pass of a counting sort. The buckets follow one another from `first`, wrapping round.
fn scatter(
    from: &[Entry],
    to: &mut [Entry],
    counts: &mut [u32; BUCKETS],
    first: usize,
    digit: impl Fn(Entry) -> usize,
) {
    let (mut start, (wrapped, leading)) = (0, counts.split_at_mut(first));
    leading.iter_mut().chain(wrapped).for_each(|count| start += core::mem::replace(count, start));
    for &entry in from {
        let place = &mut counts[digit(entry)];
        to[*place as usize] = entry;
        *place += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_a_comparison_sort_for_any_spread_of_keys() {
        let (mut random, mut radix) = (fastrand::Rng::with_seed(1), Radix::default());
        // All equal, in large and small ties, across a wrap of the middle digit, either side of the
        // widest spread that two passes can sort, and anywhere.
        let spreads = [
            (7, 0),
            (0, 2),
            (5, 900),
            (0x00FF_F000, 0x2000),
            (0x0180_0800, 0x00FF_F7FF),
            (0x0180_0800, 0x00FF_FFFF),
            (0, u32::MAX),
        ];
        for (lowest, spread) in spreads {
            for len in [0, 1, FEWEST_FOR_RADIX - 1, FEWEST_FOR_RADIX, 30_000] {
                let keys: Vec<_> = (0..len)
                    .map(|_| [lowest + random.u32(..=spread), random.u32(..3), random.u32(..5000)])
                    .collect();
                let mut entries: Vec<_> =
                    keys.iter().zip(0..).map(|(keys, index)| entry(keys[0], index)).collect();
                radix.sort(
                    &mut entries,
                    &[&|index| keys[index as usize][1], &|index| keys[index as usize][2]],
                );

                let mut expected: Vec<_> = (0..len as u32).collect();
                expected.sort_by_key(|&index| keys[index as usize]);
                assert!(entries.into_iter().map(index_of).eq(expected), "{len} keys from {lowest:#x}");
            }
        }
    }
}
