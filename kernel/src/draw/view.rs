//! The list of things to draw.

use core::fmt;

use glam::Vec3;

use super::item::{Header, Runs};
use super::{Frame, Item};
use crate::base::MAX_STEP_SECONDS;
use crate::effect::Facing;
use crate::ops::TrailPhase;
use crate::sim::{DrawState, Page, Slot};
use crate::storage::Extent;

/// Everything that there is to draw after a step, borrowed from a [`World`](crate::World) or from
/// a [`Frame`]. It is the same for every camera.
#[derive(Clone, Copy)]
pub struct View<'a> {
    slots: &'a [Slot],
    pages: &'a [Page],
    frame: Option<&'a Frame>,
    lead: f32,
}

impl<'a> View<'a> {
    pub(crate) fn of_world(slots: &'a [Slot], pages: &'a [Page]) -> Self {
        Self { slots, pages, frame: None, lead: 0.0 }
    }

    pub(super) fn of_frame(frame: &'a Frame) -> Self {
        Self { slots: &[], pages: &[], frame: Some(frame), lead: 0.0 }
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
        let is_current = |slot: &Slot| !slot.instance.is_asleep() && slot.instance.sleep_debt == 0;
        let live = self.slots.iter().filter(move |slot| is_current(slot));
        let live = live.flat_map(move |slot| items_of(slot, self.pages));
        live.chain(self.frame.into_iter().flat_map(Frame::items)).map(move |mut item| {
            let lead = item.header.lead + self.lead * item.header.playback;
            item.header.lead = lead.clamp(-MAX_STEP_SECONDS, MAX_STEP_SECONDS);
            item
        })
    }
}

/// The items of the instance in one slot.
pub(crate) fn items_of<'a>(slot: &'a Slot, pages: &'a [Page]) -> impl Iterator<Item = Item<'a>> {
    let Slot { program, instance, .. } = slot;
    let is_shown = instance.draw_state != DrawState::Missing && !instance.is_warming();
    let pools = if is_shown { instance.pools.len() } else { 0 };
    (0..pools).filter_map(move |pool| {
        let program = program.as_ref()?;
        let (slabs, mut extent, mut len) = (instance.slabs_of(pool), Extent::default(), 0);
        let mut runs = Runs::Slabs { pages, slabs };
        if let Some(held) = instance.pools[pool].offloaded.as_deref().filter(|held| !held.is_empty()) {
            (extent, len, runs) = (held.shown.extent, held.capacity as usize, Runs::Offloaded(&held.shown));
        } else {
            for slab in slabs.iter().map(|at| at.get(pages)).filter(|slab| slab.live > 0) {
                extent.include(slab.extent);
                len += usize::from(slab.live);
            }
        }
        let (compiled, basis) =
            (program.compiled().pools.get(pool).filter(|_| len > 0)?, &program.compiled().basis);
        let (draw, pose_of) =
            (program.compiled().draw(pool), |node| basis.frame_in_world(instance.pose_of(Some(node))));
        let header = Header {
            instance: slot.handle(),
            pool,
            len,
            extent,
            transform: basis.frame_in_world(instance.frame_of(compiled)).to_affine(),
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
                _ => [Vec3::ZERO; 2],
            },
            trail: compiled.trail.map_or(TrailPhase::default(), |trail| trail.phase(instance.clock)),
            playback: instance.time_scale,
            lead: 0.0,
        };
        Some(Item { program, header, runs })
    })
}

impl fmt::Debug for View<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("View").field("items", &self.items().count()).finish_non_exhaustive()
    }
}
