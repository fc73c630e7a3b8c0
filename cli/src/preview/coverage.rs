//! How many times each sample is covered: the fragments that a GPU would have to shade.

use emberlane::{draw::View, effect::Blend};

use super::{Lens, assemble::Assembler, pass::passes};

/// Fragment counts for one picture. Clear and hidden ones count: there is no texture and no depth test.
pub struct Coverage {
    /// The fragments of each sample, row by row.
    pub layers: Vec<u64>,
    /// The fragments of each of the effect's pools.
    pub pools: Vec<u64>,
}

impl Coverage {
    /// Counts a view of one effect with so many `pools`. The work goes by triangles' heights, not areas.
    pub fn of(view: View<'_>, lens: &Lens, pools: usize) -> Self {
        let (width, mut pools) = (lens.samples().x as usize, vec![0; pools]);
        // What each sample has more than its left neighbour.
        let mut rises = vec![0_i64; (width + 1) * lens.samples().y as usize];
        for item in view.items() {
            for mut pass in passes(&item, &lens.camera) {
                // What cannot fade is not widened to the samples, so its share of any picture is the same.
                (pass.material.blend, pass.is_plain) = (Blend::Opaque, true);
                Assembler::new(item, &pass, *lens, false).for_each(&pass.kind, 1, |triangle| {
                    for row in triangle.rows.clone() {
                        let (span, rises) = (triangle.span(row), &mut rises[row as usize * (width + 1)..]);
                        rises[span.start as usize] += 1;
                        rises[span.end as usize] -= 1;
                        pools[item.pool()] += span.len() as u64;
                    }
                });
            }
        }
        let rows = rises.chunks(width + 1).flat_map(|row| {
            row[..width].iter().scan(0, |layers, rise| {
                *layers += rise;
                Some(*layers as u64)
            })
        });
        Self { layers: rows.collect(), pools }
    }
}
