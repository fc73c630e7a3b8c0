//! The state of one playing effect, apart from its particles.

use alloc::{boxed::Box, vec::Vec};
use core::mem::{offset_of, take};
use core::num::NonZero;
use core::ops::Range;

use super::calls::Calls;
use super::drive::Driven;
use super::event::Outbox;
use super::path::{Path, Pose};
use super::{Controls, Handle, copy_list};
use crate::Program;
use crate::animation::Rig;
use crate::effect::{Pool, Space};
use crate::offload::Offloaded;
use crate::program::Compiled;
use crate::random::IdSequence;
use crate::simd::prefetch;
use crate::step::Progress;
use crate::storage::{Page, SlabRef};
use crate::time::{Substeps, Ticks};

/// A place for an instance. It keeps its lists' memory from one instance to the next.
#[derive(Default)]
#[repr(C, align(64))]
pub(crate) struct Slot {
    /// That of its handles. Slots are in order of it, and it is their place until some are [parked](super::parking).
    pub index: u32,
    /// Goes up when an instance is removed, which makes its handles stale.
    pub generation: u32,
    /// `None` while the slot is free.
    pub program: Option<Program>,
    pub instance: Instance,
}

impl Slot {
    #[inline]
    pub fn handle(&self) -> Handle {
        Handle { index: self.index, generation: self.generation }
    }

    /// Starts to fetch the slots that a walk through them will soon come to, and then their lists. Between
    /// two steps the particles have pushed all of that out of the near caches.
    #[inline(always)]
    pub fn prefetch_after(slots: &[Self], index: usize, whole: bool) {
        prefetch::far(slots.as_ptr().wrapping_add(index + 12));
        let is_wanted = |slot: &&Self| whole || !slot.instance.asleep;
        if let Some(slot) = slots.get(index + 8).filter(is_wanted) {
            let bytes = if whole { size_of::<Self>() } else { offset_of!(Self, instance.path) + 1 };
            prefetch::lines(slot, bytes.div_ceil(64));
        }
        if let Some(Self { instance, .. }) = slots.get(index + 3).filter(is_wanted) {
            prefetch::near(instance.slabs.as_ptr());
            prefetch::near(instance.carries.as_ptr());
            prefetch::near(instance.pools.as_ptr());
        }
    }
}

/// What every step reads comes first, so that it takes few cache lines.
#[derive(Default)]
#[repr(C)]
pub(crate) struct Instance {
    /// Its seconds for each of the world's.
    pub pace: f32,
    pub asleep: bool,
    /// Whether its level of detail follows the camera.
    pub has_lod: bool,
    /// Whether its size or its tint is not the authored one.
    pub styled: bool,
    /// Its own time that it has slept through.
    pub owed: Ticks,
    /// It sleeps on until it owes this much.
    pub patience: Ticks,
    /// Time since it was spawned, at the end of the present sub-step.
    pub clock: Ticks,
    /// The clock when the timeline last started.
    pub started_at: Ticks,
    /// The length of the present sub-step.
    pub step: Ticks,
    pub substeps: Substeps,
    /// Time that passes before it is seen again: a prewarm, a seek, or what it has slept through.
    pub prewarm: Substeps,
    /// The time into its timeline at which it stops by itself, or ends if it has been stopped.
    pub stops_at: Option<NonZero<Ticks>>,
    /// Prewarm steps that this frame may still take.
    pub prewarm_allowance: u32,
    /// The factor on its rates, from its controls and its level of detail.
    pub rate: f32,
    /// The share of its emission that its level of detail leaves.
    pub detail: f32,
    /// Whether the host has said that nobody sees it.
    pub unseen: bool,
    /// Whether a clip is running, or has left an emitter on.
    pub busy: bool,
    /// Whether the present sub-step is part of a prewarm.
    pub warms: bool,
    /// Whether any of `pending` may be above 0.
    pub has_pending: bool,
    /// Whether any of `calls` waits.
    pub has_calls: bool,
    /// False once the host has stopped it.
    pub emitting: bool,
    /// Whether it has been through a step. Until then it has no place to move from.
    pub placed: bool,
    /// Whether it was there when the host's scenery set out on its way through this step.
    pub sees_scenery_travel: bool,
    /// Whether `target` has been set since the last step.
    pub moved: bool,
    /// Whether its pools that are kept full have had their first fill.
    pub filled: bool,
    /// Whether the host has been told that it has finished.
    pub finished: bool,
    /// Whether its draw columns are those of its present state.
    pub drawn: bool,
    /// Whether the host has changed something that they depend on.
    pub restyled: bool,
    /// In order of pool.
    pub slabs: Vec<SlabRef>,
    /// One for each schedule.
    pub carries: Vec<Progress>,
    pub pools: Vec<PoolState>,
    /// That of its controls, beside the place where births also look.
    pub launch_speed: f32,
    pub path: Path,
    pub controls: Controls,
    /// The host's latest transform.
    pub target: Pose,
    /// Where the world's origin is if its effect is pinned, and otherwise where it started, after the host's shifts.
    pub origin: [f64; 3],
    pub dropped: u64,
    /// For each emitter, the births that the host has asked for. Empty until it first does.
    pub pending: Vec<u32>,
    /// Restarts that have not set its random draws back.
    pub replays: u32,
    /// The seeks and swaps that have set its clock back. It keeps their events' ids apart.
    pub takes: u32,
    pub seed: u64,
    /// Whether it is removed once it has finished.
    pub frees_itself: bool,
    /// What becomes `prewarm` when that is over.
    pub queued: Substeps,
    pub outbox: Outbox,
    /// The work of the linked births since the last sub-step that was paid for.
    pub late_work: u64,
    pub calls: Calls,
    pub rig: Rig,
    pub driven: Driven,
}

/// The room that the host has asked for in one pool.
#[derive(Clone, Copy, Default)]
pub(crate) struct Asked {
    pub capacity: u32,
    /// Whether it gave that at the spawn, in place of the default. If not, it is only the least.
    pub is_exact: bool,
}

impl Asked {
    pub fn or(self, default: u32) -> u32 {
        if self.is_exact { self.capacity } else { self.capacity.max(default) }
    }
}

#[derive(Clone)]
pub(crate) struct PoolState {
    pub ids: IdSequence,
    /// The serial number of the next birth. It wraps.
    pub serial: u32,
    /// The sum of its slabs'.
    pub capacity: u32,
    pub asked: Asked,
    /// Indices into the instance's slabs.
    pub slabs: Range<u32>,
    /// The slabs before this one have no room.
    pub first_open: u32,
    /// Scratch for making room: births that the host and live particles will still cause here.
    pub owed: u32,
    /// The number of particles that its upkeep wants.
    pub upkept: u32,
    /// Whether its deaths are not replaced at once, as its upkeep's timeline is over or its fill is thinned.
    pub lapsed: bool,
    /// How many of the reports that all beats so far allow have been made or have lapsed.
    pub hits: u64,
    /// Its particles are a host's, and it has no slabs.
    pub offloaded: Option<Box<Offloaded>>,
}

impl PoolState {
    /// A pool with no slabs, whose first will have this index.
    pub fn new(ids: IdSequence, first_slab: u32) -> Self {
        let (slabs, first_open) = (first_slab..first_slab, first_slab);
        Self {
            ids,
            serial: 0,
            capacity: 0,
            asked: Asked::default(),
            slabs,
            first_open,
            owed: 0,
            upkept: 0,
            lapsed: false,
            hits: 0,
            offloaded: None,
        }
    }

    pub fn reopen(&mut self) {
        self.first_open = self.slabs.start;
    }
}

impl Instance {
    /// Becomes the same as `other`, in its own memory, but keeps its own list of slabs.
    #[inline]
    pub fn copy_from(&mut self, other: &Self) {
        copy_list(&mut self.carries, &other.carries);
        copy_list(&mut self.pools, &other.pools);
        copy_list(&mut self.pending, &other.pending);
        self.rig.copy_from(&other.rig);
        self.driven.copy_from(&other.driven);
        let Self { slabs, carries, pools, pending, rig, driven, .. } = self;
        let (slabs, carries, pools, pending, rig, driven) =
            (take(slabs), take(carries), take(pools), take(pending), take(rig), take(driven));
        *self = Self { slabs, carries, pools, pending, rig, driven, ..*other };
    }

    /// Time since the timeline started.
    #[inline]
    pub fn elapsed(&self) -> Ticks {
        self.clock - self.started_at
    }

    pub fn slabs_of(&self, pool: usize) -> &[SlabRef] {
        let slabs = &self.pools[pool].slabs;
        &self.slabs[slabs.start as usize..slabs.end as usize]
    }

    /// The way of a node, or of the instance itself.
    #[inline(always)]
    pub fn path_of(&self, node: Option<usize>) -> &Path {
        node.map_or(&self.path, |node| &self.rig.joints[node].path)
    }

    /// Where one is at the end of the present sub-step.
    pub fn pose_now(&self, node: Option<usize>) -> Pose {
        self.path_of(node).before_end(0.0)
    }

    /// Where a node is drawn. The instance itself is where the host has last put it.
    pub fn pose_of(&self, node: Option<usize>) -> Pose {
        node.map_or(self.target, |node| self.rig.joints[node].path.to)
    }

    /// From a pool's space to the world.
    pub fn frame_of(&self, pool: &Pool) -> Pose {
        match pool.space {
            Space::World => Pose::default(),
            Space::Local => self.pose_of(pool.node),
            Space::Following => Pose { origin: self.pose_of(pool.node).origin, ..Pose::default() },
        }
    }

    /// Whether the host has bound the node that an emitter waits for, if it waits.
    pub fn is_ready(&self, waits_for: Option<usize>) -> bool {
        waits_for.is_none_or(|node| self.rig.joints[node].binding.is_some())
    }

    /// Whether deaths in a pool that is kept full or kept up are replaced now.
    #[inline]
    pub fn replaces(&self, pool: usize) -> bool {
        self.emitting && !self.pools[pool].lapsed
    }

    pub fn live_in(&self, pools: &[usize], pages: &[Page]) -> u32 {
        self.slabs_of_all(pools).map(|at| u32::from(at.get(pages).live)).fold(0, u32::saturating_add)
    }

    /// The lanes that are live or promised.
    pub fn lanes_taken(&self, pools: &[usize], pages: &[Page]) -> u32 {
        self.slabs_of_all(pools)
            .map(|at| u32::from(at.get(pages).capacity - at.get(pages).room))
            .fold(0, u32::saturating_add)
    }

    /// Removes the particles of some pools, in a sub-step that has not reached its jobs.
    pub fn empty(&self, pools: &[usize], pages: &mut [Page]) {
        for at in self.slabs_of_all(pools) {
            let slab = at.get_mut(pages);
            slab.room += take(&mut slab.live);
        }
    }

    fn slabs_of_all(&self, pools: &[usize]) -> impl Iterator<Item = &SlabRef> {
        pools.iter().flat_map(|&pool| self.slabs_of(pool))
    }

    pub fn add_slab(&mut self, pool: usize, slab: SlabRef) {
        self.slabs.insert(self.pools[pool].slabs.end as usize, slab);
        self.pools[pool].slabs.end += 1;
        for later in &mut self.pools[pool + 1..] {
            later.slabs = later.slabs.start + 1..later.slabs.end + 1;
        }
    }

    /// Of more births than the whole pool can hold, the latest are kept: they are still alive.
    #[inline]
    pub fn cut_to_capacity(&mut self, pool: u16, births: u64, program: &Compiled) -> u32 {
        let kept = births.min(self.pools[usize::from(pool)].capacity.into());
        if kept < births {
            self.leave_out(pool, births - kept, true, program);
        }
        kept as u32
    }

    /// Counts births as dropped, unless a long sub-step only skips them in a pool that the kernel has sized. That loses
    /// nothing if they are `surplus` to the whole pool, and so dead by its end, or if it is a leap.
    #[cold]
    pub fn leave_out(&mut self, pool: u16, births: u64, surplus: bool, program: &Compiled) {
        let (described, asked) =
            (&program.effect.pools[usize::from(pool)], self.pools[usize::from(pool)].asked);
        let is_limited = described.capacity.or(described.capacity_limit).is_some() || asked.is_exact;
        let is_forgotten = self.prewarm.remaining() + self.substeps.remaining() >= program.cadence.memory;
        if is_limited || self.step <= program.cadence.longest || !(surplus || is_forgotten) {
            self.count_dropped(births);
        }
    }

    pub fn count_dropped(&mut self, births: u64) {
        self.dropped = self.dropped.saturating_add(births);
    }
}
