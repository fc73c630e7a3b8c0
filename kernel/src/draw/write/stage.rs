//! Rows and indices on their way to the host's buffers.

use alloc::vec::Vec;

use super::{Buffers, Vertex};
use crate::base::{Floats, Simd, pass};

/// The bytes that are staged before they are sent on. Past twice this, `memcpy` turns to string instructions, which are
/// slow to start.
const STAGE_BYTES: usize = 1792;
/// The corners of a quad's two triangles.
const QUAD: [u32; 6] = [0, 1, 2, 0, 2, 3];

/// A row of words for each particle, in groups of four.
#[derive(Debug, Default)]
pub(super) struct Rows {
    /// There is more room than is in use, for the lanes past a run's end.
    groups: Vec<[u32; 4]>,
    len: usize,
}

impl Rows {
    pub fn words(&self) -> &[[u32; 4]] {
        &self.groups[..self.len]
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Room for so many more `groups`.
    #[inline(always)]
    pub fn room(&mut self, groups: usize) -> &mut [[u32; 4]] {
        if self.groups.len() < self.len + groups {
            self.grow(groups);
        }
        &mut self.groups[self.len..][..groups]
    }

    #[cold]
    fn grow(&mut self, groups: usize) {
        self.groups.resize(2 * (self.len + groups), [0; 4]);
    }

    /// Keeps so many `groups` of the room.
    #[inline(always)]
    pub fn keep(&mut self, groups: usize) {
        self.len += groups;
    }

    /// Adds a row of `N` groups for each of the first so many `lanes`.
    #[inline(always)]
    pub fn push<S: Simd, const N: usize>(&mut self, words: [[Floats<S>; 4]; N], lanes: usize) {
        transpose(words, self.room(S::WIDTH * N), N);
        self.keep(lanes * N);
    }

    /// Sends the rows on as vertices, if there are enough.
    #[inline(always)]
    pub fn spill(&mut self, buffers: &mut dyn Buffers) {
        if self.len >= STAGE_BYTES / 16 {
            self.flush(buffers);
        }
    }

    /// Sends the rows on as vertices.
    #[inline(never)]
    pub fn flush(&mut self, buffers: &mut dyn Buffers) {
        const { assert!(STAGE_BYTES.is_multiple_of(size_of::<[Vertex; 4]>())) };
        self.words()
            .chunks(2 * STAGE_BYTES / 16)
            .for_each(|part| buffers.vertices(bytemuck::cast_slice(part)));
        self.clear();
    }
}

/// Writes each lane's `words` to a row of its own. The rows start `stride` groups apart.
#[inline(always)]
pub(super) fn transpose<S: Simd, const N: usize>(
    words: [[Floats<S>; 4]; N],
    rows: &mut [[u32; 4]],
    stride: usize,
) {
    // A loop that is not unrolled would keep all the words in memory.
    macro_rules! groups {
($($group:literal)*) => {$(
if let Some(&four) = words.get($group) { transpose_group(four, &mut rows[$group..], stride); }
)*};
}
    const { assert!(N <= 7) };
    groups!(0 1 2 3 4 5 6);
}

#[inline(always)]
fn transpose_group<S: Simd>([a, b, c, d]: [Floats<S>; 4], rows: &mut [[u32; 4]], stride: usize) {
    let simd = a.simd;
    let ((early, late), (next_early, next_late)) =
        (simd.zip(a.register, c.register), simd.zip(b.register, d.register));
    let ((first, second), (third, fourth)) = (simd.zip(early, next_early), simd.zip(late, next_late));
    for (lane, register) in [(0, first), (1, second), (2, third), (3, fourth)] {
        let stored = [simd.store(register)];
        for (four, &group) in bytemuck::cast_slice::<_, [u32; 4]>(&stored).iter().enumerate() {
            rows[(4 * four + lane) * stride] = group;
        }
    }
}

#[derive(Debug)]
pub(super) struct Indices {
    /// Writes may run on past the stage, by up to eight quads.
    words: [u32; STAGE_BYTES / 4 + 54],
    len: usize,
}

impl Default for Indices {
    fn default() -> Self {
        Self { words: [0; _], len: 0 }
    }
}

impl Indices {
    /// Adds the first `len` of `pattern`, with `first` added to each.
    #[inline(always)]
    fn push<const N: usize>(
        &mut self,
        pattern: &[u32; N],
        first: u32,
        len: usize,
        buffers: &mut dyn Buffers,
    ) {
        let start = if self.len < STAGE_BYTES / 4 {
            self.len
        } else {
            self.flush(buffers);
            0
        };
        let mut words = *pattern;
        words.iter_mut().for_each(|word| *word = word.wrapping_add(first));
        self.words[start..start + N].copy_from_slice(&words);
        self.len = start + len;
    }

    /// Adds so many `quads` in a row, of which the first starts at the vertex `first`.
    #[inline]
    pub fn quads<S: Simd>(&mut self, simd: S, first: u32, quads: u32, buffers: &mut dyn Buffers) {
        const EIGHT: [u32; 48] = {
            let (mut corners, mut index) = ([0; 48], 0);
            while index < 48 {
                corners[index] = 4 * (index as u32 / 6) + QUAD[index % 6];
                index += 1;
            }
            corners
        };
        pass!(simd, move || {
            let mut done = 0;
            while done < quads as usize {
                if self.len >= STAGE_BYTES / 4 {
                    self.flush(buffers);
                }
                let count = (quads as usize - done).min((STAGE_BYTES / 4 - self.len).div_ceil(6));
                let mut base = simd.splat_int(first.wrapping_add(4 * done as u32));
                for eight in self.words[self.len..].as_chunks_mut::<48>().0.iter_mut().take(count.div_ceil(8))
                {
                    for (words, corners) in eight.chunks_exact_mut(S::WIDTH).zip(EIGHT.chunks_exact(S::WIDTH))
                    {
                        let corners = Floats::new(
                            simd,
                            simd.load(bytemuck::pod_read_unaligned(bytemuck::cast_slice(corners))),
                        );
                        words.copy_from_slice(bytemuck::cast_slice(&[
                            simd.store(Floats::from_bits(corners.to_bits() + base).register)
                        ]));
                    }
                    base = base + 32;
                }
                (self.len, done) = (self.len + 6 * count, done + count);
            }
        });
    }

    /// Adds the quads with these numbers, counted from the vertex `first`.
    #[inline]
    pub fn quads_in_order<S: Simd>(
        &mut self,
        simd: S,
        first: u32,
        order: impl Iterator<Item = u32>,
        buffers: &mut dyn Buffers,
    ) {
        const PADDED: [u32; 8] = {
            let [a, b, c, d, e, f] = QUAD;
            [a, b, c, d, e, f, 0, 0]
        };
        pass!(simd, move || {
            for quad in order {
                self.push(&PADDED, first.wrapping_add(4 * quad), 6, buffers);
            }
        });
    }

    /// Adds the quads between so many `edges` of two vertices each, from the vertex `first` on.
    #[inline]
    pub fn strip(&mut self, first: u32, edges: u32, buffers: &mut dyn Buffers) {
        for done in (0..edges - 1).step_by(2) {
            let len = 6 * (edges - 1 - done).min(2) as usize;
            self.push(&[0, 1, 3, 0, 3, 2, 2, 3, 5, 2, 5, 4], first.wrapping_add(2 * done), len, buffers);
        }
    }

    #[inline(never)]
    pub fn flush(&mut self, buffers: &mut dyn Buffers) {
        buffers.indices(&self.words[..core::mem::take(&mut self.len)]);
    }
}
