//! The triangles of quads and strips. Each function fills all of `indices`, and counts from the vertex `first`.

use crate::base::{Floats, Simd, pass};

/// The corners of eight quads in a row, which are a whole number of registers.
const QUADS: [u32; 48] = {
    let (mut corners, mut index) = ([0; 48], 0);
    while index < 48 {
        corners[index] = 4 * (index as u32 / 6) + [0, 1, 2, 0, 2, 3][index % 6];
        index += 1;
    }
    corners
};

#[inline(always)]
fn quad(first: u32) -> [u32; 6] {
    core::array::from_fn(|corner| first.wrapping_add(QUADS[corner]))
}

/// Quads in the order of their vertices.
#[inline]
pub(super) fn quads<S: Simd>(simd: S, indices: &mut [u32], first: u32) {
    pass!(simd, move || {
        let ((eights, rest), mut base) = (indices.as_chunks_mut::<48>(), simd.splat_int(first));
        for eight in &mut *eights {
            for (words, corners) in eight.chunks_exact_mut(S::WIDTH).zip(QUADS.chunks_exact(S::WIDTH)) {
                let corners =
                    Floats::new(simd, simd.load(bytemuck::pod_read_unaligned(bytemuck::cast_slice(corners))));
                words.copy_from_slice(bytemuck::cast_slice(&[
                    simd.store(Floats::from_bits(corners.to_bits() + base).register)
                ]));
            }
            base = base + 32;
        }
        quads_in_order(rest, first, 8 * eights.len() as u32..);
    });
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

/// The strips with these numbers. Each has a pair of vertices for so many `points`, rounded up to an even number.
#[inline]
pub(super) fn strips(indices: &mut [u32], first: u32, points: u32, order: impl Iterator<Item = u32>) {
    for (strip, number) in indices.chunks_exact_mut(6 * (points as usize - 1)).zip(order) {
        let mut pair = first.wrapping_add(number.wrapping_mul(4 * points.div_ceil(2)));
        for six in strip.as_chunks_mut().0 {
            *six = [0, 1, 3, 0, 3, 2].map(|corner| pair.wrapping_add(corner));
            pair = pair.wrapping_add(2);
        }
    }
}
