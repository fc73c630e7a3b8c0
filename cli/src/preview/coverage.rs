//! How many times each sample is covered: the fragments that a GPU would have to shade.

use emberlane::draw::{Sorter, View};
use emberlane::effect::Blend;

use super::assemble::Assembler;
use super::pass::{Kind, passes};
use super::{Lens, triangle::Triangle};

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
        let mut triangles = Vec::new();
        for item in view.items() {
            let mut count = |triangles: &mut Vec<Triangle>| {
                for triangle in triangles.drain(..) {
                    for row in triangle.rows.clone() {
                        let (span, rises) = (triangle.span(row), &mut rises[row as usize * (width + 1)..]);
                        rises[span.start as usize] += 1;
                        rises[span.end as usize] -= 1;
                        pools[item.pool()] += span.len() as u64;
                    }
                }
            };
            for mut pass in passes(&item) {
                // What cannot fade is not widened to the samples, so its share of any picture is the same.
                pass.material.blend = Blend::Opaque;
                let assembler = Assembler::new(item, &pass.material, *lens);
                if let Kind::Chain = pass.kind {
                    for quad in item.chain(&lens.camera, &mut Sorter::new()) {
                        assembler.link(&quad, &mut triangles);
                        count(&mut triangles);
                    }
                    continue;
                }
                for particle in item.particles() {
                    assembler.particle(&pass.kind, &particle, &mut triangles);
                    count(&mut triangles);
                }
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
