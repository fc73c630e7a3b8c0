//! One bit for each lane of a block.

use core::ops::Range;

use super::{LANES, MAX_BLOCK_VECTORS};
use crate::base::{Mask, Simd};

const BYTES: usize = MAX_BLOCK_VECTORS * LANES / 8;
/// Bits in a word. Wide words mean few loops, and so few mispredicted branches, in going through the set.
const WORD: usize = u128::BITS as usize;

#[derive(Clone, Copy, Default)]
pub(crate) struct LaneSet([u128; BYTES * 8 / WORD]);

impl LaneSet {
    /// The first `len` lanes.
    #[inline(always)]
    pub fn first(len: usize) -> Self {
        Self::from_bytes(run_of(len))
    }

    /// The lanes of some ranges in rising order, each of which starts at the start of a vector.
    #[inline(always)]
    pub fn of_slabs(ranges: impl Iterator<Item = Range<usize>>) -> Self {
        let mut bytes = [0; 64 + BYTES];
        for lanes in ranges {
            bytes[lanes.start / 8 % 64..][..BYTES].copy_from_slice(run_of(lanes.len()));
        }
        Self::from_bytes(&bytes)
    }

    #[inline(always)]
    fn from_bytes(bytes: &[u8]) -> Self {
        Self(core::array::from_fn(|word| u128::from_le_bytes(bytes.as_chunks().0[word])))
    }

    #[inline(always)]
    pub fn insert(&mut self, lane: usize) {
        self.0[lane / WORD] |= 1 << (lane % WORD);
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Adds those of one register's lanes that `mask` selects and that are members of `among`.
    #[inline(always)]
    pub fn insert_among<S: Simd>(&mut self, among: &Self, register: usize, mask: Mask<S>) {
        let (word, bit) = (register * S::WIDTH / WORD, register * S::WIDTH % WORD);
        self.0[word] |= among.0[word] & (u128::from(mask.bits()) << bit);
    }

    /// Selects the members in one register.
    #[inline(always)]
    pub fn mask<S: Simd>(&self, simd: S, register: usize) -> Mask<S> {
        const BITS: [f32; 16] = {
            let (mut bits, mut lane) = ([0.0; 16], 0);
            while lane < 16 {
                bits[lane] = f32::from_bits(1 << lane);
                lane += 1;
            }
            bits
        };
        let (word, bit) = (register * S::WIDTH / WORD, register * S::WIDTH % WORD);
        simd.lanes(&BITS).to_bits().has_any((self.0[word] >> bit) as u32)
    }

    /// The members that `keep` does not select. It is called once for each of `registers`.
    #[inline(always)]
    pub fn except<S: Simd>(
        &self,
        registers: impl Iterator<Item = usize>,
        keep: impl Fn(usize) -> Mask<S>,
    ) -> Self {
        // Each mask goes to a place that is known early. A list of only the interesting ones would
        // make each store's address, and with it every later load, wait for the comparison.
        // There is room for any index that fits in a byte, so none has to be checked.
        let mut kept = [0_u8; 256 * LANES / 8];
        for register in registers {
            let bytes = S::WIDTH / 8;
            kept[usize::from(register as u8) * bytes..][..bytes]
                .copy_from_slice(&keep(register).bits().to_le_bytes()[..bytes]);
        }
        self.without(Self::from_bytes(&kept))
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    #[inline(always)]
    pub fn with(self, other: Self) -> Self {
        Self(core::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    #[inline(always)]
    pub fn without(self, other: Self) -> Self {
        Self(core::array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    /// Calls `visit` for each register that has a member.
    #[inline(always)]
    pub fn for_each_register<S: Simd>(self, mut visit: impl FnMut(usize)) {
        for (index, mut word) in self.0.into_iter().enumerate() {
            while word != 0 {
                let register = word.ilog2() as usize / S::WIDTH;
                word &= (1 << (register * S::WIDTH)) - 1;
                visit(index * WORD / S::WIDTH + register);
            }
        }
    }

    /// Calls `visit` for each member, highest first.
    #[inline(always)]
    pub fn for_each_descending(self, mut visit: impl FnMut(usize)) {
        for (index, mut word) in self.0.into_iter().enumerate().rev() {
            while word != 0 {
                let bit = word.ilog2();
                word ^= 1 << bit;
                visit(index * WORD + bit as usize);
            }
        }
    }

    /// Takes out the lowest member, if it is below `end`.
    #[inline(always)]
    pub fn pop_below(&mut self, end: usize) -> Option<usize> {
        let (index, word) = self.0.iter_mut().enumerate().find(|(_, word)| **word != 0)?;
        let lane = index * WORD + word.trailing_zeros() as usize;
        (lane < end).then(|| {
            *word &= *word - 1;
            lane
        })
    }
}

/// The bytes of a set of the first `len` lanes.
#[inline(always)]
fn run_of(len: usize) -> &'static [u8] {
    // For each number of lanes past a whole byte: full bytes, that byte, and empty ones.
    static RUNS: [[u8; 2 * BYTES]; 8] = {
        let (mut runs, mut at) = ([[0; 2 * BYTES]; 8], 0);
        while at < 8 * BYTES {
            (runs[at % 8][at / 8], runs[at % 8][BYTES]) = (u8::MAX, (1 << (at % 8)) - 1);
            at += 1;
        }
        runs
    };
    &RUNS[len % 8][BYTES - len / 8..][..BYTES]
}
