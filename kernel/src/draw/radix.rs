//! Sorts indices by several integer keys.
//!
//! Two passes of a least-significant-digit radix sort (Knuth, "The Art of Computer Programming", 5.2.5) order the
//! leading bits in which the first keys differ. Few entries then still tie, and only those are compared, or have their
//! later keys fetched.

use alloc::vec::Vec;
use core::mem::replace;

/// The values of the widest digit. Two of these cover floats that lie within a factor of 4, as the depths in most
/// pools do.
const MOST_BUCKETS: usize = 1 << 12;
/// Below this many entries, going through the counts costs more than comparing.
const FEWEST_FOR_RADIX: usize = 24;

/// A key above an index, so that entries compare by key and then by index.
pub(super) type Entry = u64;

#[inline]
pub(super) fn entry(key: u32, index: u32) -> Entry {
    u64::from(key) << 32 | u64::from(index)
}

#[inline]
pub(super) fn index_of(entry: Entry) -> u32 {
    entry as u32
}

#[inline]
pub(super) fn key_of(entry: Entry) -> u32 {
    (entry >> 32) as u32
}

/// The memory that sorting reuses.
#[derive(Debug, Default)]
pub(super) struct Radix {
    spare: Vec<Entry>,
    counts: Vec<u32>,
}

impl Radix {
    /// Sorts `entries`, which come in order of index, by their keys, and ties by each of `later_keys`.
    pub fn sort(&mut self, entries: &mut [Entry], later_keys: &[&dyn Fn(u32) -> u32]) {
        let (least, shift) = if entries.len() < FEWEST_FOR_RADIX {
            entries.sort_unstable();
            (0, 0)
        } else {
            self.sort_by_digits(entries)
        };
        let leading = |entry: Entry| (key_of(entry) - least) >> shift;
        let mut rest = entries;
        while let Some(start) = rest.windows(2).position(|pair| leading(pair[0]) == leading(pair[1])) {
            let len =
                rest[start..].iter().take_while(|&&entry| leading(entry) == leading(rest[start])).count();
            let tied;
            (tied, rest) = rest[start..].split_at_mut(len);
            if shift > 0 {
                // Their keys lie closer together than those of all, so this ends.
                self.sort(tied, later_keys);
            } else if let Some((next_key, later_keys)) = later_keys.split_first() {
                tied.iter_mut().for_each(|tied| *tied = entry(next_key(index_of(*tied)), index_of(*tied)));
                self.sort(tied, later_keys);
            }
        }
    }

    /// Sorts by (key − `least`) >> `shift`, and returns those two.
    fn sort_by_digits(&mut self, entries: &mut [Entry]) -> (u32, u32) {
        let (mut least, mut most) = (Entry::MAX, 0);
        entries.iter().for_each(|&entry| (least, most) = (least.min(entry), most.max(entry)));
        let (least, Some(top_bit)) = (key_of(least), (key_of(most) - key_of(least)).checked_ilog2()) else {
            return (key_of(least), 0);
        };
        let shift = match entries.len() {
            ..128 => self.sort_by_two::<64>(entries, least, top_bit),
            128..2048 => self.sort_by_two::<256>(entries, least, top_bit),
            _ => self.sort_by_two::<MOST_BUCKETS>(entries, least, top_bit),
        };
        (least, shift)
    }

    /// Sorts by the two digits from `top_bit` down, and returns the number of bits below those.
    fn sort_by_two<const BUCKETS: usize>(&mut self, entries: &mut [Entry], least: u32, top_bit: u32) -> u32 {
        let shift = (top_bit + 1).saturating_sub(2 * BUCKETS.ilog2());
        let digits = |entry: Entry| ((key_of(entry) - least) >> shift) as usize;
        self.counts.clear();
        self.counts.resize(2 * BUCKETS, 0);
        self.spare.resize(self.spare.len().max(entries.len()), 0);
        let ([low, high], spare) =
            (self.counts.as_chunks_mut::<BUCKETS>().0, &mut self.spare[..entries.len()])
        else {
            return shift;
        };
        for digits in entries.iter().map(|&entry| digits(entry)) {
            low[digits % BUCKETS] += 1;
            high[digits / BUCKETS % BUCKETS] += 1;
        }
        let mut starts = [0; 2];
        for counts in low.iter_mut().zip(&mut *high) {
            starts = [starts[0] + replace(counts.0, starts[0]), starts[1] + replace(counts.1, starts[1])];
        }
        scatter(entries, spare, low, digits);
        scatter(spare, entries, high, |entry| digits(entry) / BUCKETS);
        shift
    }
}

/// One stable pass of a counting sort. `starts` has the place of the first entry with each digit.
#[inline(always)]
fn scatter<const BUCKETS: usize>(
    from: &[Entry],
    to: &mut [Entry],
    starts: &mut [u32; BUCKETS],
    digit: impl Fn(Entry) -> usize,
) {
    for &entry in from {
        let place = &mut starts[digit(entry) % BUCKETS];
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
        // All equal, in large and small ties, either side of the widest spread that two digits cover, and anywhere.
        let spreads = [
            (7, 0),
            (0, 2),
            (5, 900),
            (0x00FF_F000, 0x2000),
            (0x0180_0800, 0x00FF_FFFF),
            (0x0180_0800, 0x0100_0FFF),
            (0, u32::MAX),
        ];
        for (lowest, spread) in spreads {
            for len in [0, 1, FEWEST_FOR_RADIX - 1, FEWEST_FOR_RADIX, 700, 30_000] {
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
