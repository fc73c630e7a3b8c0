//! From columns in registers to a row of words for each particle.

use alloc::vec::Vec;

use crate::base::{Floats, Simd, prefetch};

/// How far ahead of the writing the destination is fetched.
const PREFETCH_BYTES: usize = 3584;

/// Four words of a row.
pub(super) type Group = [u32; 4];

/// The groups in four vertices.
pub(super) const QUAD_GROUPS: usize = size_of::<[super::Vertex; 4]>() / size_of::<Group>();

/// A register of the first of these words, which need not be aligned.
#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, words: &[impl bytemuck::NoUninit]) -> Floats<S> {
    Floats::new(simd, simd.load(bytemuck::pod_read_unaligned(bytemuck::cast_slice(&words[..S::WIDTH]))))
}

/// Writes each lane's `words` to a row of its own, in the order of their addresses. Rows start `stride` groups apart.
#[inline(always)]
pub(super) fn transpose<S: Simd, const N: usize>(
    words: [[Floats<S>; 4]; N],
    rows: &mut [Group],
    stride: usize,
) {
    let (simd, rows) = (words[0][0].simd, &mut rows[..(S::WIDTH - 1) * stride + N]);
    let mut zipped = [[simd.store(words[0][0].register); 4]; N];
    unrolled(
        #[inline(always)]
        |group| {
            let [a, b, c, d] = words[group];
            let [first, second, third, fourth] =
                swap_fours(simd, [a.register, b.register, c.register, d.register]);
            zipped[group] = [simd.store(first), simd.store(second), simd.store(third), simd.store(fourth)];
        },
        N,
    );
    if S::WIDTH == 16 && stride == N {
        // Four rows are then N whole registers, which are a quarter as many stores.
        let mut whole = [[zipped[0][0]; N]; 4];
        unrolled(
            #[inline(always)]
            |index| {
                let get = {
                    #[inline(always)]
                    |at: usize| simd.load(zipped[(4 * index + at) % N][(4 * index + at) / N])
                };
                let ((a, b), (c, d)) = (simd.unzip_fours(get(0), get(1)), simd.unzip_fours(get(2), get(3)));
                let ((first, third), (second, fourth)) = (simd.unzip_fours(a, c), simd.unzip_fours(b, d));
                for (four, register) in whole.iter_mut().zip([first, second, third, fourth]) {
                    four[index] = simd.store(register);
                }
            },
            N,
        );
        for (into, register) in rows.as_chunks_mut::<4>().0.iter_mut().zip(whole.as_flattened()) {
            into.copy_from_slice(bytemuck::cast_slice(core::slice::from_ref(register)));
        }
        return;
    }
    unrolled(
        #[inline(always)]
        |lane| {
            for (group, registers) in zipped.iter().enumerate() {
                rows[lane * stride + group] =
                    bytemuck::cast_slice(core::slice::from_ref(&registers[lane % 4]))[lane / 4];
            }
        },
        S::WIDTH,
    );
}

/// Like [`transpose`] for one group of the first few `lanes`, which are rounded up to fours.
#[inline(always)]
pub(super) fn transpose_some<S: Simd>(
    words: [Floats<S>; 4],
    lanes: usize,
    rows: &mut [[f32; 4]],
    stride: usize,
) {
    let ([a, b, c, d], simd) = (words, words[0].simd);
    let [a, b, c, d] = swap_fours(simd, [a.register, b.register, c.register, d.register]);
    let (zipped, rows) =
        ([simd.store(a), simd.store(b), simd.store(c), simd.store(d)], &mut rows[..=(S::WIDTH - 1) * stride]);
    unrolled(
        #[inline(always)]
        |lane| {
            if lane & !3 < lanes {
                rows[lane * stride] =
                    bytemuck::cast_slice(core::slice::from_ref(&zipped[lane % 4]))[lane / 4];
            }
        },
        S::WIDTH,
    );
}

/// The reverse of [`transpose`]: the words of the `group` that each lane has.
#[inline(always)]
pub(super) fn gather<S: Simd>(simd: S, group: impl Fn(usize) -> [f32; 4]) -> [Floats<S>; 4] {
    let mut stored = [simd.store(simd.broadcast(0.0)); 4];
    unrolled(
        #[inline(always)]
        |lane| bytemuck::cast_slice_mut(core::slice::from_mut(&mut stored[lane % 4]))[lane / 4] = group(lane),
        S::WIDTH,
    );
    let [a, b, c, d] = stored;
    let [a, b, c, d] = swap_fours(simd, [simd.load(a), simd.load(b), simd.load(c), simd.load(d)]);
    [Floats::new(simd, a), Floats::new(simd, b), Floats::new(simd, c), Floats::new(simd, d)]
}

/// Transposes each four lanes of four registers.
#[inline(always)]
fn swap_fours<S: Simd>(simd: S, [a, b, c, d]: [S::Register; 4]) -> [S::Register; 4] {
    let ((early, late), (next_early, next_late)) = (simd.zip(a, c), simd.zip(b, d));
    let ((first, second), (third, fourth)) = (simd.zip(early, next_early), simd.zip(late, next_late));
    [first, second, third, fourth]
}

/// Calls `body` with each number below `end`, which is a constant of at most 16. As a loop, which the compiler
/// might not unroll, it would keep all of a transposition's words in memory.
#[inline(always)]
fn unrolled(mut body: impl FnMut(usize), end: usize) {
    macro_rules! each {
        ($($number:literal)*) => { $(if $number < end { body($number); })* };
    }
    each!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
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

/// The first `len` of `list`, which grows to have them.
#[inline]
pub(super) fn room<T: Clone + Default>(list: &mut Vec<T>, len: usize) -> &mut [T] {
    if list.len() < len {
        list.resize(len, T::default());
    }
    &mut list[..len]
}
