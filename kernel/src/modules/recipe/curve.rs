//! A [`Spline`] as entries of the table.

use core::iter::once;

use super::{Piece, Rescale, Spline};
use crate::offload::Writer;

impl<const N: usize> Spline<N> {
    pub fn write<'a>(&self, out: &'a mut Writer) -> &'a mut Writer {
        self.write_unscaled(Rescale::NONE, out)
    }

    /// A piece has a row for each power. The fourth numbers of the first two are its start and its scale.
    pub fn write_unscaled<'a>(&self, Rescale { gain, bias }: Rescale, out: &'a mut Writer) -> &'a mut Writer {
        out.entries(once(&self.first).chain(&self.later).map(|&Piece { start, scale, mut terms }| {
            terms[0] = terms[0].map(|term| term - bias);
            let mut rows = [[0.0; 4]; 4];
            for (row, terms) in rows.iter_mut().zip(terms) {
                row[..N].copy_from_slice(&terms.map(|term| term / gain));
            }
            (rows[0][3], rows[1][3]) = (start, if self.cubic { scale } else { 1.0 });
            rows
        }))
    }

    /// Its value is never longer than this.
    pub fn largest(&self) -> f32 {
        let length = |channels: [f32; N]| libm::sqrtf(channels.iter().map(|part| part * part).sum());
        let pieces =
            once(&self.first).chain(&self.later).map(|&Piece { scale, terms: [a, b, c, d], .. }| {
                // A piece lies within the hull of its Bézier points.
                let width = if self.cubic || scale == 0.0 { 1.0 } else { 1.0 / scale };
                let point = |[linear, square, cube]: [f32; 3]| {
                    length(core::array::from_fn(|i| {
                        a[i] + b[i] * width * linear + c[i] * square + d[i] * cube
                    }))
                };
                let weights = [[0.0; 3], [1.0 / 3.0, 0.0, 0.0], [2.0 / 3.0, 1.0 / 3.0, 0.0], [1.0; 3]];
                weights.map(point).into_iter().fold(0.0, f32::max)
            });
        pieces.fold(0.0, f32::max)
    }
}
