//! The list of things to draw.

use core::fmt;

use glam::{Affine3A, Vec3};

use super::item::{Header, Runs, slab_columns};
use super::{Frame, Item};
use crate::base::{MAX_STEP_SECONDS, prefetch};
use crate::compile::Program;
use crate::effect::{Facing, Space};
use crate::ops::TrailPhase;
use crate::sim::{DrawState, Instance, InstanceTable, Pages, Slot};
use crate::storage::{Claimable, Extent};

/// Everything that there is to draw after a step, borrowed from a [`World`](crate::World) or from
/// a [`Frame`]. It is the same for every camera.
#[derive(Clone, Copy)]
pub struct View<'a> {
    slots: &'a [Slot],
    tables: &'a [Claimable<InstanceTable>],
    frame: Option<&'a Frame>,
    lead: f32,
}

impl<'a> View<'a> {
    pub(crate) fn of_world(slots: &'a [Slot], tables: &'a [Claimable<InstanceTable>]) -> Self {
        Self { slots, tables, frame: None, lead: 0.0 }
    }

    pub(super) fn of_frame(frame: &'a Frame) -> Self {
        Self { slots: &[], tables: &[], frame: Some(frame), lead: 0.0 }
    }

    /// This view with each particle moved on along its velocity by `seconds`, for a game that draws between
    /// fixed ticks. A negative time moves it back, and NaN counts as 0.
    #[must_use]
    pub fn advanced(self, seconds: f32) -> Self {
        let lead = if seconds.is_nan() { self.lead } else { self.lead + seconds };
        Self { lead: lead.clamp(-MAX_STEP_SECONDS, MAX_STEP_SECONDS), ..self }
    }

    /// One item for each pool of each instance that has live particles, by instance and then by
    /// pool. Draw them in order of [`Item::sort_key`].
    pub fn items(self) -> impl Iterator<Item = Item<'a>> {
        let (mut slot, mut pool, mut copied) = (0, 0, 0);
        core::iter::from_fn(move || {
            let mut item = loop {
                if slot >= self.slots.len() {
                    copied += 1;
                    break self.frame?.item(copied - 1)?;
                }
                if pool == 0 {
                    self.prefetch_after(slot);
                }
                let is_shown = |it: &Instance| pool < it.pools.len() && !it.is_asleep() && it.sleep_debt == 0;
                let Some(row) = self.row(slot).filter(|(_, instance, _)| is_shown(instance)) else {
                    (slot, pool) = (slot + 1, 0);
                    continue;
                };
                pool += 1;
                if let Some(item) = item_of(row, pool - 1) {
                    break item;
                }
            };
            let lead = item.header.lead + self.lead * item.header.playback;
            item.header.lead = lead.clamp(-MAX_STEP_SECONDS, MAX_STEP_SECONDS);
            Some(item)
        })
    }

    #[inline(always)]
    fn row(self, slot: usize) -> Option<(&'a Program, &'a Instance, &'a Pages)> {
        let place = self.slots.get(slot)?.place?;
        Some(self.tables[place.table as usize].get(place.row as usize))
    }

    /// Prefetches the instances that a walk will soon reach, and then their lists.
    #[inline(always)]
    fn prefetch_after(self, slot: usize) {
        if let Some((_, instance, _)) = self.row(slot + 8) {
            prefetch::lines(instance, 4);
            prefetch::far(&instance.target.origin);
            prefetch::far(&instance.rig.nodes);
        }
        if let Some((program, instance, _)) = self.row(slot + 3) {
            for node in &program.compiled().skeleton.drawn {
                prefetch::far(instance.rig.nodes.joints.as_ptr().wrapping_add(*node));
            }
            prefetch::near(instance.slabs.as_ptr());
            prefetch::whole(&instance.pools[..]);
        }
    }
}

/// The item of one pool of an instance, if it has anything to show.
#[inline]
pub(crate) fn item_of<'a>(
    (program, instance, pages): (&'a Program, &'a Instance, &'a Pages),
    pool: usize,
) -> Option<Item<'a>> {
    if instance.draw_state == DrawState::Missing || instance.is_warming() {
        return None;
    }
    let (slabs, mut extent, mut len) = (instance.slabs_of(pool), Extent::default(), 0);
    let held = instance.pools[pool].offloaded.as_deref().filter(|held| !held.is_empty());
    if let Some(held) = held {
        (extent, len) = (held.shown.extent, held.capacity as usize);
    } else {
        for slab in slabs.iter().map(|at| at.get(pages)) {
            // The next slab mostly belongs to the next instance of this program.
            prefetch::far(core::ptr::from_ref(slab).wrapping_add(1));
            if slab.live > 0 {
                extent.include(slab.extent);
                len += usize::from(slab.live);
            }
        }
    }
    if len == 0 {
        return None;
    }
    let (compiled, draw, basis) =
        (program.pool(pool), program.compiled().draw(pool), &program.compiled().basis);
    let runs = match (held, slabs) {
        (Some(held), _) => Runs::Offloaded(&held.shown),
        (None, &[only]) => Runs::One(slab_columns(pages, only, &compiled.code.layout)),
        (None, _) => Runs::Slabs { pages, slabs },
    };
    let pose_of = |node| basis.frame_in_world(instance.pose_of(Some(node)));
    let is_in_world = compiled.space == Space::World && !basis.converts();
    let header = Header {
        instance: instance.handle(),
        pool,
        len,
        extent,
        is_in_world,
        transform: if is_in_world {
            Affine3A::IDENTITY
        } else {
            basis.frame_in_world(instance.frame_of(compiled)).to_affine()
        },
        anchor: basis.in_world(instance.target.origin),
        rank: draw.rank
            + if draw.ranks_by_y { instance.pose_of(compiled.code.inputs.node).origin.y } else { 0.0 },
        from_nodes: match draw.facing() {
            Some(Facing::NodePlane(node)) => {
                // A sheared frame would stretch sprites past their bounds.
                let [x, y, _] = pose_of(node).axes;
                [x, x.normalize_or_zero().cross(y.normalize_or_zero()).cross(x.normalize_or_zero())]
            }
            Some(Facing::Chain { ends: Some(ends) }) => ends.map(|node| pose_of(node).origin),
            _ => draw.between().map_or([Vec3::ZERO; 2], |ends| ends.map(|node| pose_of(node).origin)),
        },
        trail: compiled.trail.as_ref().map_or(TrailPhase::default(), |trail| trail.phase(instance.clock)),
        playback: instance.time_scale,
        lead: 0.0,
    };
    Some(Item { program, header, runs })
}

impl fmt::Debug for View<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("View").field("items", &self.items().count()).finish_non_exhaustive()
    }
}
