//! The records that shaded passes have besides their geometry.

use super::reader::{Reader, Sheet};
use super::rows::{Rows, room};
use super::{Piece, VertexShading, Writer, row_of};
use crate::base::{Simd, pass};
use crate::draw::geometry::CORNERS;
use crate::draw::{Columns, Item, Primitive, ShadingInputs};
use crate::effect::Geometry;
use crate::storage::Column;

impl Writer {
    /// Stages a record for each particle, and fills `shading` from those. A ribbon's are written with its vertices.
    #[inline(never)]
    pub(super) fn write_shading<S: Simd>(
        &mut self,
        simd: S,
        piece: &Piece<'_, '_>,
        shading: &mut [VertexShading],
    ) {
        let (Self { sorter, shades, spare, offsets, .. }, &Piece { item, pass, camera, count, .. }) =
            (self, piece);
        let shades = room(shades, piece.runs(offsets).map(|(run, _)| run.len()).sum());
        for (run, before) in piece.runs(offsets) {
            stage(simd, item, run, Rows { groups: bytemuck::cast_slice_mut(&mut shades[before..]), spare });
        }
        let at = |index| &shades[row_of(offsets, index) as usize];
        let quad = |upper: &VertexShading, lower: &VertexShading| {
            let inputs = [upper.inputs, upper.inputs, lower.inputs, lower.inputs];
            [0, 1, 2, 3].map(|corner| VertexShading {
                inputs: inputs[corner],
                local: CORNERS[corner].into(),
                ..*upper
            })
        };
        match pass.primitive {
            Primitive::Ribbons => {}
            Primitive::Chain => {
                let (mut quads, ends) =
                    (shading.as_chunks_mut().0.iter_mut(), usize::from(item.chain_ends().is_some()));
                for order in sorter.chains(item) {
                    let points = order.clone().take(ends).chain(order.clone()).chain(order.rev().take(ends));
                    let segments = points.clone().zip(points.skip(1)).zip(&mut quads);
                    segments.for_each(|((upper, lower), four)| *four = quad(at(upper), at(lower)));
                }
                quads.for_each(|unused| *unused = Default::default());
            }
            _ if count.vertices > 0 => {
                shading
                    .as_chunks_mut()
                    .0
                    .iter_mut()
                    .zip(&*shades)
                    .for_each(|(four, it)| *four = quad(it, it));
            }
            _ if pass.is_sorted => {
                shading
                    .iter_mut()
                    .zip(sorter.sort(item, camera))
                    .for_each(|(record, index)| *record = *at(index));
            }
            _ => shading.copy_from_slice(shades),
        }
    }
}

/// Writes a record for each particle.
#[inline(never)]
fn stage<S: Simd>(simd: S, item: &Item<'_>, run: Columns<'_>, mut rows: Rows<'_>) {
    let layout = run.layout;
    let (ShadingInputs { constants, varying }, columns) =
        layout.shading.as_deref().cloned().unwrap_or_default();
    pass!(simd, move || {
        let (run, zero, one) = (Reader::new(simd, item, run), simd.splat(0.0), simd.splat(1.0));
        for i in run.registers() {
            let (mut words, mut column) = ([[zero; 4]; 7], columns.start);
            let numbers = words.as_flattened_mut().iter_mut().zip(bytemuck::cast::<_, [f32; 16]>(constants));
            for (index, (word, constant)) in numbers.enumerate() {
                let varies = varying >> index & 1 == 1;
                *word = if varies { run.get(Column(column), i) } else { simd.splat(constant) };
                column += usize::from(varies);
            }
            words[4] = [zero, zero, one, one];
            words[5] = words[4];
            if let Geometry::Sprite(sprite) = &item.draw().geometry {
                let sheet = run.sheet(sprite);
                words[4] = run.cells(&sheet, i).uvs;
                words[5] = words[4];
                if let Some([frame, share]) = layout.next_frame {
                    words[5] = run.cells(&Sheet { frame: Some(frame), ..sheet }, i).uvs;
                    words[6][2] = run.get(share, i);
                }
            }
            rows.put(i, words);
        }
    });
}
