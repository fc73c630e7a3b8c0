//! The triangles of quads and strips. Each function fills all of `indices`, and counts from the vertex `first`.

use super::rows::load;
use crate::base::{Floats, Simd, pass};

const QUADS: [u32; 48] = eight([0, 1, 2, 0, 2, 3], 4);
/// A strip's segments share their edges.
const SEGMENTS: [u32; 48] = eight([0, 1, 3, 0, 3, 2], 2);

/// The corners of eight quads that are `stride` vertices apart, which are a whole number of registers.
const fn eight(six: [u32; 6], stride: u32) -> [u32; 48] {
    let (mut corners, mut index) = ([0; 48], 0);
    while index < 48 {
        corners[index] = stride * (index as u32 / 6) + six[index % 6];
        index += 1;
    }
    corners
}

#[inline(always)]
fn quad(first: u32) -> [u32; 6] {
    core::array::from_fn(|corner| first.wrapping_add(QUADS[corner]))
}

/// Repeats a `pattern` of [`eight`] quads.
#[inline(always)]
fn repeat<S: Simd>(simd: S, pattern: &[u32; 48], indices: &mut [u32], mut first: u32) {
    let ((eights, rest), stride) = (indices.as_chunks_mut::<48>(), pattern[6]);
    for eight in eights {
        for (words, corners) in eight.chunks_exact_mut(S::WIDTH).zip(pattern.chunks_exact(S::WIDTH)) {
            words.copy_from_slice(bytemuck::cast_slice(&[
                simd.store(Floats::from_bits(load(simd, corners).to_bits() + first).register)
            ]));
        }
        first = first.wrapping_add(8 * stride);
    }
    for six in rest.as_chunks_mut::<6>().0 {
        *six = core::array::from_fn(|corner| first.wrapping_add(pattern[corner]));
        first = first.wrapping_add(stride);
    }
}

/// Quads in the order of their vertices.
#[inline]
pub(super) fn quads<S: Simd>(simd: S, indices: &mut [u32], first: u32) {
    pass!(simd, move || repeat(simd, &QUADS, indices, first));
}

/// The quads with these numbers.
#[inline(always)]
pub(super) fn quads_in_order(indices: &mut [u32], first: u32, order: impl Iterator<Item = u32>) {
    indices
        .as_chunks_mut()
        .0
        .iter_mut()
        .zip(order)
        .for_each(|(six, number)| *six = quad(first.wrapping_add(4 * number)));
}

/// Strips with a pair of vertices for each point. Each has its own indices and its own first vertex.
#[inline]
pub(super) fn strips<'a, S: Simd>(simd: S, strips: impl Iterator<Item = (&'a mut [u32], u32)>) {
    pass!(simd, move || {
        for (indices, first) in strips {
            repeat(simd, &SEGMENTS, indices, first);
        }
    });
}
