//! The host's size and tint, on draw columns that are filled.

use core::ops::Range;

use crate::Controls;
use crate::program::CompiledPool;
use crate::simd::{Floats, Simd, pass};
use crate::storage::{Block, ColorColumns};

/// A pass of its own, so that instances which keep their authored look pay nothing.
#[inline(never)]
pub(crate) fn restyle<S: Simd>(
    block: &Block<'_, S>,
    pool: &CompiledPool,
    lanes: Range<usize>,
    controls: &Controls,
) {
    let (layout, largest, tint) = (&pool.layout, pool.largest_size(), controls.tint.to_array());
    pass!(block.simd, move || {
        for i in block.registers_of(&lanes) {
            let ours = block.simd.lanes_in(i, &lanes);
            for column in [Some(layout.size), layout.height] {
                let Some(column) = column else { continue };
                let sizes = block.column(column);
                sizes.set_where(i, ours, (sizes.get(i) * controls.size).snapped().limited(largest));
            }
            match layout.color {
                ColorColumns::Float(columns) => {
                    for (column, factor) in columns.into_iter().zip(tint) {
                        let channel = block.column(column);
                        channel.set_where(i, ours, (channel.get(i).limited(1e27) * factor).snapped());
                    }
                }
                ColorColumns::Rgba8(column) => {
                    let (packed, mut tinted) = (block.column(column), block.simd.splat_int(0));
                    for (shift, factor) in [0, 8, 16, 24].into_iter().zip(tint) {
                        let level = ((packed.get_ints(i) >> shift) & 0xFF).to_floats() * factor;
                        tinted = tinted ^ ((level.min(255.0) + 0.5).truncate() << shift);
                    }
                    packed.set_where(i, ours, Floats::from_bits(tinted));
                }
            }
        }
    });
}
