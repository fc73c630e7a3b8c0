//! Takes children along with the particles that carry their emitters.

use glam::Vec3;

use crate::numbers::tamed;
use crate::program::Compiled;
use crate::storage::{Column, Page, Stride};
use crate::world::Instance;

const MOST_BUCKETS: usize = 2048;

/// Moves each follower by as much as its carrier has just moved.
pub(super) fn take_followers_along(instance: &Instance, program: &Compiled, pages: &mut [Page]) {
    for link in program.followed.iter().map(|&link| &program.effect.links[link]) {
        let Some(pool) = link.destination(&program.effect) else { continue };
        let Some(carrier) = program.pools[pool].layout.carrier else { continue };
        for carriers in instance.slabs_of(link.pool) {
            for followers in instance.slabs_of(pool) {
                // Links on birth form no cycle, so the two pools and their pages differ.
                let both = pages.get_disjoint_mut([carriers.page as usize, followers.page as usize]);
                let Ok([theirs, ours]) = both else { continue };
                let strides = theirs.logs.strides.written(carriers.slab.into());
                if !strides.is_empty() {
                    follow(ours, followers.slab.into(), carrier, &Ways::new(strides));
                }
            }
        }
    }
}

/// Moves one slab of followers, and the strides of those that are carriers in their turn.
fn follow(page: &mut Page, slab: usize, carrier: Column, ways: &Ways<'_>) {
    let (lanes, mut table) = (page.live_lanes(slab), page.table());
    for lane in lanes {
        if let Some(way) = ways.of(table.column(carrier)[lane]) {
            table.set_vec3(Column::POSITION, lane, tamed(table.vec3(Column::POSITION, lane) + way));
        }
    }
    for stride in page.logs.strides.written(slab) {
        stride.to = ways.of(stride.carrier).map_or(stride.to, |way| tamed(stride.to + way));
    }

    let all = || ways.strides.iter().map(|stride| stride.to - stride.from);
    let before = page.slabs[slab].extent;
    for furthest in [all().fold(Vec3::ZERO, Vec3::min), all().fold(Vec3::ZERO, Vec3::max)] {
        let mut shifted = before;
        shifted.shift(furthest);
        page.slabs[slab].extent.include(shifted);
    }
}

/// Finds a carrier's stride by its id. Ids are hashes, so their top bits spread them over buckets.
struct Ways<'a> {
    /// In order of id.
    strides: &'a [Stride],
    /// For each bucket, its first stride, or the end if it has none.
    starts: [u16; MOST_BUCKETS],
    buckets: u64,
}

impl<'a> Ways<'a> {
    fn new(strides: &'a mut [Stride]) -> Self {
        strides.sort_unstable_by_key(|stride| stride.id);
        let buckets = MOST_BUCKETS.min(4 * strides.len()) as u64;
        let mut ways = Self { starts: [strides.len() as u16; MOST_BUCKETS], strides, buckets };
        for (index, stride) in ways.strides.iter().enumerate().rev() {
            ways.starts[ways.bucket(stride.id)] = index as u16;
        }
        ways
    }

    fn bucket(&self, id: u32) -> usize {
        ((u64::from(id) * self.buckets) >> 32) as usize
    }

    #[inline]
    fn of(&self, id: u32) -> Option<Vec3> {
        let found =
            self.strides[self.starts[self.bucket(id)].into()..].iter().find(|stride| stride.id >= id)?;
        (found.id == id).then(|| found.to - found.from)
    }
}
