//! Trails that are measured in pixels, and chains of sprites, as [`Item::ribbon`] and [`Item::chain`] define them.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec3A};

use super::rows::{Group, QUAD_GROUPS, Rows, transpose};
use super::sprites::four_vertices;
use super::{Reader, Vertex, Writer, row_of};
use crate::base::{Simd, pass};
use crate::draw::{Camera, Columns, Item};
use crate::effect::Geometry;

/// Writes two vertices for each point of each particle's trail. An odd number of points ends in a spare pair.
/// `staged` has room for one register's trails.
#[inline(never)]
pub(super) fn write_trails<S: Simd>(
    simd: S,
    item: &Item<'_>,
    run: Columns<'_>,
    camera: &Camera,
    staged: &mut [Group],
    vertices: &mut [Group],
) {
    let (layout, phase) = (run.layout, item.header.trail);
    let (points, width) = (layout.trail.len() / 3, item.draw().trail.map_or(0.0, |trail| trail.pixel_width));
    let (stride, half_width) = (QUAD_GROUPS * points.div_ceil(2), 0.5 * width * camera.pixel_size);
    pass!(simd, move || {
        let run = Reader::new(simd, item, run);
        for i in run.registers() {
            let ([rg, ba], zero) = (run.half_color(i), simd.splat(0.0));
            let (mut point, mut across, mut slot) = (run.position(i), simd.splat3(camera.up), phase.newest);
            let (mut newer, mut sample, mut upper) =
                (point, run.get3(layout.trail_sample(slot), i), (point, point, ba));
            for number in 0..points {
                let mut older = point;
                if number + 1 < points {
                    slot = slot.checked_sub(1).unwrap_or(points - 1);
                    let earlier = run.get3(layout.trail_sample(slot), i);
                    (older, sample) = (run.in_world(earlier.lerp(sample, simd.splat(phase.since))), earlier);
                }
                // Where the trail stands still or points at the camera, it keeps its last direction.
                across = camera.rights_of(point, newer - older, across);
                let depth = (point - simd.splat3(camera.position)).dot(simd.splat3(camera.forward)).abs();
                let half =
                    across * if camera.orthographic { simd.splat(half_width) } else { depth * half_width };
                let edge = (
                    point - half,
                    point + half,
                    Reader::faded(ba, simd.splat(1.0 - number as f32 / (points - 1) as f32)),
                );
                if number % 2 == 0 {
                    upper = edge;
                }
                if number % 2 == 1 || number + 1 == points {
                    let words =
                        four_vertices([upper.0, upper.1, edge.0, edge.1], [zero; 4], rg, [upper.2, edge.2]);
                    transpose(words, &mut staged[number / 2 * QUAD_GROUPS..], stride);
                }
                (newer, point) = (point, older);
            }
            let len = run.lanes(i) * stride;
            vertices[i * S::WIDTH * stride..][..len].copy_from_slice(&staged[..len]);
        }
    });
}

/// All that a chain takes from one particle.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ChainPoint {
    position: [f32; 3],
    half_width: f32,
    uvs: [f32; 4],
    color: [u16; 4],
    unused: [u32; 2],
}

/// Writes a [`ChainPoint`] for each particle.
#[inline(never)]
pub(super) fn write_chain_points<S: Simd>(simd: S, item: &Item<'_>, run: Columns<'_>, mut rows: Rows<'_>) {
    let Geometry::Sprite(ref sprite) = item.draw().geometry else { return };
    let scale = 0.5 * sprite.extent.x * item.mean_scale();
    pass!(simd, move || {
        let run = Reader::new(simd, item, run);
        for i in run.registers() {
            let (at, [size, _], cells, [rg, ba]) =
                (run.position(i), run.size(i), run.cells(&run.sheet(sprite), i), run.half_color(i));
            let width = if let Some([wide, _]) = cells.extent { size * wide } else { size };
            rows.put(i, [[at.x, at.y, at.z, width * scale], cells.uvs, [rg, ba, rg, ba]]);
        }
    });
}

impl Item<'_> {
    /// The most quads that its chains can have, without sorting them. Those that are left over get no area.
    #[inline]
    pub(in crate::draw) fn most_chain_quads(&self) -> usize {
        let pool = self.program.pool(self.pool());
        let is_single = pool.code.layout.strand().is_none() && pool.wrap == Vec3::ZERO;
        match self.chain_ends() {
            None => self.count() - 1,
            Some(_) if is_single => self.count() + 1,
            Some(_) => 2 * self.count(),
        }
    }
}

impl Writer {
    /// Joins the staged points into `quads`. Each depends on its neighbours in the chain, so this takes one at a time.
    pub(super) fn write_chains(&mut self, item: &Item<'_>, camera: &Camera, quads: &mut [[Vertex; 4]]) {
        let all: &[ChainPoint] = bytemuck::cast_slice(&self.staged[..3 * item.count()]);
        let (ends, handedness, mut quads) = (item.chain_ends(), camera.handedness(), quads.iter_mut());
        for order in self.sorter.chains(item) {
            self.chain.clear();
            self.chain.extend(order.map(|at| all[row_of(&self.offsets, at) as usize]));
            if let (Some([start, end]), Some(&first), Some(&last)) =
                (ends, self.chain.first(), self.chain.last())
            {
                self.chain.insert(0, ChainPoint { position: start.into(), ..first });
                self.chain.push(ChainPoint { position: end.into(), ..last });
            }
            let (mut arriving, mut across, mut upper) =
                (Vec3A::ZERO, Vec3A::from(camera.right), [Vec3A::ZERO; 2]);
            for (number, point) in self.chain.iter().enumerate() {
                let at = Vec3A::from(point.position);
                let leaving = (at - Vec3A::from(self.chain.get(number + 1).unwrap_or(point).position))
                    .normalize_or_zero();
                let sight = Vec3A::from(camera.line_of_sight(at.into()));
                // Where the chain stands still or points at the camera, it keeps its last direction.
                across = (sight.cross(arriving + leaving) * handedness).normalize_or(across);
                let lower = [at - across * point.half_width, at + across * point.half_width];
                if let Some(&ChainPoint { uvs: [u0, v0, u1, v1], color, .. }) =
                    number.checked_sub(1).map(|top| &self.chain[top])
                    && let Some(quad) = quads.next()
                {
                    let vertex = |at: Vec3A, uv, color| Vertex { position: at.into(), uv, color };
                    *quad = [
                        vertex(upper[0], [u0, v0], color),
                        vertex(upper[1], [u1, v0], color),
                        vertex(lower[1], [u1, v1], point.color),
                        vertex(lower[0], [u0, v1], point.color),
                    ];
                }
                (arriving, upper) = (leaving, lower);
            }
        }
        quads.for_each(|unused| *unused = Default::default());
    }
}
