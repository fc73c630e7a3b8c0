//! Moves children along with the particles that carry their emitters.

use glam::Vec3;

use super::{Instance, Page, Pages};
use crate::base::clamped;
use crate::compile::Compiled;
use crate::storage::{CarrierMove, Column, LANES};

const MOST_BUCKETS: usize = 2048;

/// Moves each follower by as much as its carrier has just moved.
pub(crate) fn take_followers_along(instance: &Instance, program: &Compiled, pages: &mut Pages) {
    for &(parents, pool) in &program.followed {
        let Some(carrier) = program.pools[pool].code.layout.carrier() else { continue };
        for carriers in instance.slabs_of(parents) {
            for followers in instance.slabs_of(pool) {
                // Links on birth form no cycle, so the two pools and their pages differ.
                let both = pages.get_disjoint_mut([carriers.page as usize, followers.page as usize]);
                let Ok([theirs, ours]) = both else { continue };
                let carrier_moves = theirs.logs.carrier_moves.written(carriers.slab.into());
                if !carrier_moves.is_empty() {
                    follow(ours, followers.slab.into(), carrier, &Displacements::new(carrier_moves));
                }
            }
        }
    }
}

/// Moves one slab of followers, and the logged moves of those that are carriers themselves.
fn follow(page: &mut Page, slab: usize, carrier: Column, displacements: &Displacements<'_>) {
    let (lanes, stride) = (page.live_lanes(slab), page.stride * LANES);
    let (positions, rest) = bytemuck::cast_slice_mut::<_, f32>(&mut page.vectors).split_at_mut(3 * stride);
    let mut columns = positions.chunks_mut(stride.max(1)).map(|column| &mut column[lanes.clone()]);
    if let (Some(x), Some(y), Some(z)) = (columns.next(), columns.next(), columns.next()) {
        let carriers = &rest[(carrier.0 - 3) * stride..][lanes.clone()];
        for (((x, y), z), carrier) in x.iter_mut().zip(y).zip(z).zip(carriers) {
            if let Some(offset) = displacements.of(carrier.to_bits()) {
                (*x, *y, *z) = clamped(Vec3::new(*x, *y, *z) + offset).into();
            }
        }
    }
    for moved in page.logs.carrier_moves.written(slab) {
        moved.to = displacements.of(moved.carrier).map_or(moved.to, |offset| clamped(moved.to + offset));
    }

    let all = || displacements.carrier_moves.iter().map(|moved| moved.to - moved.from);
    let before = page.slabs[slab].extent;
    for furthest in [all().fold(Vec3::ZERO, Vec3::min), all().fold(Vec3::ZERO, Vec3::max)] {
        let mut shifted = before;
        shifted.shift(furthest);
        page.slabs[slab].extent.include(shifted);
    }
}

/// Finds a carrier's displacement by its id. Ids are hashes, so their top bits spread them over buckets.
struct Displacements<'a> {
    /// The carriers' moves, sorted by id.
    carrier_moves: &'a [CarrierMove],
    /// For each bucket, the index of its first move, or the number of moves if it has none.
    starts: [u16; MOST_BUCKETS],
    buckets: u64,
}

impl<'a> Displacements<'a> {
    fn new(carrier_moves: &'a mut [CarrierMove]) -> Self {
        carrier_moves.sort_unstable_by_key(|moved| moved.id);
        let buckets = MOST_BUCKETS.min(4 * carrier_moves.len()) as u64;
        let mut table = Self { starts: [carrier_moves.len() as u16; MOST_BUCKETS], carrier_moves, buckets };
        for (index, moved) in table.carrier_moves.iter().enumerate().rev() {
            table.starts[table.bucket(moved.id)] = index as u16;
        }
        table
    }

    fn bucket(&self, id: u32) -> usize {
        ((u64::from(id) * self.buckets) >> 32) as usize
    }

    #[inline]
    fn of(&self, id: u32) -> Option<Vec3> {
        let found =
            self.carrier_moves[self.starts[self.bucket(id)].into()..].iter().find(|moved| moved.id >= id)?;
        (found.id == id).then(|| found.to - found.from)
    }
}
