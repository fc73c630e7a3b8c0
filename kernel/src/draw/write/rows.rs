//! From columns in registers to a row of words for each particle.

use alloc::vec::Vec;

use crate::base::{Floats, Simd, prefetch};

/// How far ahead of the writing the destination is fetched.
const PREFETCH_BYTES: usize = 3584;

/// Four words of a row.
pub(super) type Group = [u32; 4];

/// The groups in four vertices.
pub(super) const QUAD_GROUPS: usize = size_of::<[super::Vertex; 4]>() / size_of::<Group>();

/// Writes each lane's `words` to a row of its own, in the order of their addresses. Rows start `stride` groups apart.
#[inline(always)]
pub(super) fn transpose<S: Simd, const N: usize>(
    words: [[Floats<S>; 4]; N],
    rows: &mut [Group],
    stride: usize,
) {
    // Loops that the compiler does not unroll would keep all the words in memory.
    macro_rules! unrolled {
($index:ident below $end:expr, $body:block) => { unrolled!($index, $end, $body, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15) };
($index:ident, $end:expr, $body:block, $($value:literal)*) => {$(
let $index: usize = $value;
if const { $value < $end } $body
)*};
}
    let (simd, rows) = (words[0][0].simd, &mut rows[..(S::WIDTH - 1) * stride + N]);
    let mut zipped = [[simd.store(words[0][0].register); 4]; N];
    unrolled!(group below N, {
    let [a, b, c, d] = words[group % N];
    let ((early, late), (next_early, next_late)) = (simd.zip(a.register, c.register), simd.zip(b.register, d.register));
    let ((first, second), (third, fourth)) = (simd.zip(early, next_early), simd.zip(late, next_late));
    zipped[group % N] = [simd.store(first), simd.store(second), simd.store(third), simd.store(fourth)];
    });
    unrolled!(lane below S::WIDTH, {
    for (group, registers) in zipped.iter().enumerate() {
    rows[lane * stride + group] = bytemuck::cast_slice(core::slice::from_ref(&registers[lane % 4]))[lane / 4];
    }
    });
}

/// Rows that are written a whole register at a time. That may run on past the last, as far as there is room.
pub(super) struct Rows<'a> {
    pub groups: &'a mut [Group],
    /// For a register that would run on past the end.
    pub spare: &'a mut [Group; 16 * QUAD_GROUPS],
}

impl Rows<'_> {
    /// Writes the rows of the register with this index.
    #[inline(always)]
    pub fn put<S: Simd, const N: usize>(&mut self, register: usize, words: [[Floats<S>; 4]; N]) {
        let rest = &mut self.groups[register * S::WIDTH * N..];
        // The CPU's own prefetcher stops at each page's end.
        for line in 0..S::WIDTH * N * size_of::<Group>() / 64 {
            prefetch::near(rest.as_ptr().wrapping_byte_add(PREFETCH_BYTES + 64 * line));
        }
        let fits = rest.len() >= S::WIDTH * N;
        transpose(words, if fits { &mut *rest } else { self.spare }, N);
        if !fits {
            rest.copy_from_slice(&self.spare[..rest.len()]);
        }
    }
}

/// The first `len` of `groups`, which grows to have them.
#[inline]
pub(super) fn room(groups: &mut Vec<Group>, len: usize) -> &mut [Group] {
    if groups.len() < len {
        groups.resize(len, [0; 4]);
    }
    &mut groups[..len]
}
