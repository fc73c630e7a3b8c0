//! From saved instances to those of today's programs, in a checkpoint.

use alloc::{collections::BTreeMap, string::String, vec, vec::Vec};
use core::mem::take;

use super::instance::{Rows, Saved};
use super::particles::{SavedPool, Tagged};
use super::pipe::{Pipe, Piped};
use super::{LoadNotice, LoadOutcome, SaveError};
use crate::base::{Handle, IdSequence, Interval, Path, WorldError, to_seconds};
use crate::compile::{Compiled, Program};
use crate::effect::Track;
use crate::sim::{
    Calls, HostRanges, Instance, InstanceTable, Place, Player, PoolState, Rig, Slab, SlabKind, Slot,
};
use crate::storage::{LANES, PAGE_LANES, Vector};
use crate::world::checkpoint::{RowCopy, TableCopy};
use crate::world::drive::FACTORS;
use crate::world::growth::{extra_events, slab_bytes};
use crate::world::reload::start_after;
use crate::world::{Checkpoint, World};

/// For each row of a table of today's effect, the saved row that it is.
pub(super) type Pairs = Vec<Option<usize>>;

/// How a saved instance fits a program.
#[derive(Clone, Default)]
pub(super) struct Fit {
    /// Whether the effect is not the very one that was saved.
    pub changed: bool,
    pub schedules: Pairs,
    pub emitters: Pairs,
    pub parameters: Pairs,
    pub nodes: Pairs,
    pub clips: Pairs,
    pub pools: Pairs,
    /// For each saved pool, its columns.
    pub columns: Vec<Vec<Tagged>>,
    /// For each saved pool, its effect's default capacity, or none if that is not known.
    pub capacities: Vec<u32>,
}

impl Fit {
    /// Whether each saved particle has a pool.
    pub fn holds(&self, saved: &Saved<'_>) -> bool {
        let live = |pool: &SavedPool<'_>| u64::from(pool.live());
        let kept: u64 = self.pools.iter().flatten().map(|&pool| live(&saved.pools[pool])).sum();
        kept == saved.pools.iter().map(live).sum()
    }

    /// The saved player, on today's clips. If its clip is gone the opening starts again.
    pub fn player(&self, saved: Player, program: &Compiled) -> Player {
        let Some(old) = saved.clip else { return Player { time: 0, ..saved } };
        match self.clips.iter().position(|&clip| clip == Some(old)) {
            Some(clip) => {
                let time = saved.time.min(program.animation.clips[clip].duration);
                Player { clip: Some(clip), time, ..saved }
            }
            None if saved.closing => Player { closing: true, ..Player::default() },
            None => Player::opening(program),
        }
    }
}

/// The nodes and parameters that the opening and the `player`'s clip give an instance by themselves.
pub(super) fn rig_at(player: Player, program: &Compiled) -> Rig {
    let (effect, mut rig) = (&program.effect, Rig { player, ..Rig::default() });
    rig.initialise(program);
    if let Some(present) = player.clip {
        let earlier =
            effect.opening.iter().take(player.next.map_or(usize::MAX, |next| next.saturating_sub(1)));
        earlier.map(|&clip| &effect.clips[clip]).for_each(|clip| rig.apply(program, clip, clip.duration));
        rig.apply(program, &effect.clips[present], to_seconds(player.time));
    }
    rig
}

/// Takes a save's slots in their order.
pub(super) struct Loader<'world> {
    pub checkpoint: Checkpoint,
    world: &'world World,
    notices: Vec<LoadNotice>,
    /// The instances whose room may not allow for their controls and parameters.
    pub unchecked: Vec<Handle>,
    /// The slots whose instances are gone.
    lost: Vec<u32>,
    /// For each program's id, the index of its latest table in the checkpoint, and the rows that this is to have.
    latest: BTreeMap<usize, (usize, usize)>,
    /// The least bytes of the world's memory that the instances so far will take.
    bytes: u64,
}

impl<'world> Loader<'world> {
    pub fn new(world: &'world World) -> Self {
        let (checkpoint, notices, unchecked, lost) = Default::default();
        Self { checkpoint, world, notices, unchecked, lost, latest: BTreeMap::new(), bytes: 0 }
    }

    pub fn memory_left(&self) -> usize {
        self.world.tracker.available()
    }

    pub fn add_free(&mut self, generation: u32) -> Piped {
        self.admit(size_of::<Slot>() as u64).map(|()| self.push(generation, None))
    }

    fn push(&mut self, generation: u32, place: Option<Place>) {
        let handle = Handle { index: self.checkpoint.slots.len() as u32, generation };
        self.checkpoint.slots.push(Slot { handle, place });
    }

    /// Gives an instance the next row of its program's tables. It starts with those that the world has memory for.
    fn place(&mut self, program: &Program, copy: RowCopy) -> Place {
        let (tables, store) = (&mut self.checkpoint.tables, &self.world.store);
        let index = match self.latest.get(&program.id()) {
            Some(&(index, rows)) if tables[index].rows.len() < rows => index,
            latest => {
                let next = latest.map_or(0, |&(index, _)| tables[index].number + 1);
                let known =
                    store.tables_of(program).find(|table| table.number >= next && !table.rows.is_empty());
                let (number, rows) =
                    known.map_or((next, InstanceTable::most_rows(program)), |it| (it.number, it.rows.len()));
                tables.push(TableCopy { program: Some(program.clone()), number, ..TableCopy::default() });
                self.latest.insert(program.id(), (tables.len() - 1, rows));
                tables.len() - 1
            }
        };
        let (table, mut slabs) = (&mut tables[index], self.checkpoint.slabs[copy.first.0..].iter());
        for (pool, state) in copy.instance.pools.iter().enumerate() {
            let slabs = slabs.by_ref().take(state.slabs.len());
            table.kinds.extend(slabs.map(|slab| (SlabKind::new(pool, slab.capacity.into()), 1)));
        }
        [&mut table.taken, &mut table.grown].into_iter().for_each(|rows| rows.insert(table.rows.len()));
        table.rows.push(copy);
        Place { table: index as u32, row: table.rows.len() as u32 - 1 }
    }

    /// Adds the slot of an instance whose program was not found.
    pub fn add_lost(&mut self, generation: u32, key: &str, outcome: LoadOutcome) -> Piped {
        self.notify(generation, key, outcome)?;
        self.lost.push(self.checkpoint.slots.len() as u32);
        self.add_free(generation)
    }

    fn notify(&mut self, generation: u32, key: &str, outcome: LoadOutcome) -> Piped {
        self.admit(key.len() as u64)?;
        let instance = Handle { index: self.checkpoint.slots.len() as u32, generation };
        self.notices.push(LoadNotice { instance, key: String::from(key), outcome });
        Ok(())
    }

    /// Counts `bytes` against the memory limit before they are taken, as a small save can ask for many.
    fn admit(&mut self, bytes: u64) -> Piped {
        self.bytes = self.bytes.saturating_add(bytes);
        self.world.tracker.allows(self.bytes).map_err(SaveError::Memory)
    }

    pub fn add(&mut self, generation: u32, program: &Program, saved: &Saved<'_>, fit: &Fit) -> Piped {
        let (compiled, mut instance) = (program.compiled(), Instance::default());
        self.admit(compiled.room.bytes())?;
        instance.copy_from(&saved.head);
        take_rows(&mut instance, &saved.rows, fit, compiled);

        let before = (self.checkpoint.slabs.len(), self.checkpoint.vectors.len());
        if !(fit.holds(saved) && self.add_pools(&mut instance, program, &saved.pools, fit)?) {
            if !fit.changed {
                return Err(SaveError::Invalid("particle"));
            }
            self.checkpoint.slabs.truncate(before.0);
            self.checkpoint.vectors.truncate(before.1);
            self.notify(generation, program.key(), LoadOutcome::Restarted)?;
            instance = self.restarted(instance, program, saved, fit)?;
        }
        let wake_after = instance.wake_after;
        instance.refresh(compiled);
        instance.wake_after = if fit.changed { 0 } else { wake_after };
        instance.outbox.extra = extra_events(compiled, instance.pools.iter().map(|pool| pool.capacity));
        self.checkpoint.extra_events += instance.outbox.extra as usize;
        if fit.changed || fit.capacities.is_empty() {
            self.unchecked.push(Handle { index: self.checkpoint.slots.len() as u32, generation });
        }
        (instance.index, instance.generation) = (self.checkpoint.slots.len() as u32, generation);
        let place = self.place(program, RowCopy { instance, first: before });
        self.push(generation, Some(place));
        Ok(())
    }

    /// A new instance that has only what the host has done to `old`.
    fn restarted(
        &mut self,
        old: Instance,
        program: &Program,
        saved: &Saved<'_>,
        fit: &Fit,
    ) -> Result<Instance, SaveError> {
        let (&Instance { seed, target, origin, .. }, compiled) = (&old, program.compiled());
        let mut instance = Instance { seed, target, origin, detail: 1.0, ..Instance::default() };
        instance.progress.resize(compiled.schedules.len(), Default::default());
        instance.rig.copy_from(&old.rig);
        instance.rig.firings.fill(Default::default());
        let empty =
            saved.pools.iter().map(|pool| SavedPool { requested: pool.requested, ..SavedPool::default() });
        self.add_pools(&mut instance, program, &empty.collect::<Vec<_>>(), fit)?;
        start_after(&mut instance, &old, compiled, self.world.state.prewarm_step);
        Ok(instance)
    }

    /// Gives an instance its pools, and returns whether the saved particles suit them.
    fn add_pools(
        &mut self,
        instance: &mut Instance,
        program: &Program,
        saved: &[SavedPool<'_>],
        fit: &Fit,
    ) -> Result<bool, SaveError> {
        let (first, empty) = (self.checkpoint.slabs.len(), SavedPool::default());
        for (pool, (compiled, &old)) in program.compiled().pools.iter().zip(&fit.pools).enumerate() {
            let (start, from) = (self.checkpoint.slabs.len(), old.map_or(&empty, |old| &saved[old]));
            let asked = from.requested.or(compiled.capacity);
            let has_grown = |&default: &u32| from.requested.or(default) < from.capacity();
            let capacity = match old {
                Some(_) if !fit.changed => from.capacity(),
                // A pool whose old default is not known may have grown too.
                Some(old) if fit.capacities.get(old).is_none_or(has_grown) => from.capacity().max(asked),
                _ => asked,
            };
            self.admit(slab_bytes(program, pool, from.capacity().max(capacity) as usize))?;
            for saved in from.slabs.iter() {
                let (vectors, columns) =
                    (&mut self.checkpoint.vectors, old.map_or(&[][..], |old| &fit.columns[old]));
                let len = usize::from(saved.slab.live).div_ceil(LANES) * compiled.code.layout.trail.end;
                let (before, tracker) = (vectors.len(), &self.world.tracker);
                tracker.allows(((before + len) * size_of::<Vector>()) as u64).map_err(SaveError::Memory)?;
                vectors.try_reserve(len).map_err(|_| SaveError::Memory(WorldError::OutOfMemory))?;
                vectors.resize(before + len, Vector::ZERO);
                if !saved.unpack(columns, (program.compiled(), pool), fit.changed, &mut vectors[before..]) {
                    return Ok(false);
                }
                self.checkpoint.slabs.push(saved.slab);
            }
            let (wanted, capacity) = (capacity, resize(&mut self.checkpoint.slabs, start, capacity));
            // A pool that is kept full would stay too full for ever.
            if capacity > wanted && compiled.filler.is_some() {
                return Ok(false);
            }
            instance.pools.push(PoolState {
                serial: from.serial,
                kept_count: from.kept_count.min(capacity),
                lapsed: from.lapsed,
                requested: from.requested,
                capacity,
                slabs: (start - first) as u32..(self.checkpoint.slabs.len() - first) as u32,
                ..PoolState::new(IdSequence::of_pool(instance.seed, pool), (start - first) as u32)
            });
        }
        Ok(true)
    }

    /// Reads what every version ends with: the free slots, with the next to be reused last.
    pub fn finish(self, pipe: &mut Pipe<'_>) -> Result<(Checkpoint, Vec<LoadNotice>), SaveError> {
        let Self { mut checkpoint, notices, lost, .. } = self;
        pipe.list(&mut checkpoint.free_slots, 4, Pipe::u32)?;
        pipe.check("length", pipe.left().is_empty())?;
        for index in lost {
            let generation = &mut checkpoint.slots[index as usize].handle.generation;
            if let Some(next) = generation.checked_add(1) {
                *generation = next;
                checkpoint.free_slots.push(index);
            }
        }
        let mut is_free: Vec<_> = checkpoint.slots.iter().map(|slot| slot.place.is_none()).collect();
        let mut listed = checkpoint.free_slots.iter();
        let are_free = listed.all(|&index| is_free.get_mut(index as usize).is_some_and(take));
        pipe.check("list of free slots", are_free)?;
        checkpoint.list_programs();
        Ok((checkpoint, notices))
    }
}

/// Gives the slabs from `start` on this `capacity` between them, or as near as their particles allow. Returns
/// the one that they then have.
pub(super) fn resize(slabs: &mut Vec<Slab>, start: usize, capacity: u32) -> u32 {
    let mut total: u32 = slabs[start..].iter().map(|slab| u32::from(slab.capacity)).sum();
    for slab in slabs[start..].iter_mut().rev() {
        let cut = total.saturating_sub(capacity).min((slab.capacity - slab.live.max(1)).into());
        (slab.capacity, total) = (slab.capacity - cut as u16, total - cut);
    }
    while total < capacity {
        let share = (capacity - total).min(PAGE_LANES as u32);
        slabs.push(Slab { capacity: share as u16, ..Slab::default() });
        total += share;
    }
    total
}

impl Checkpoint {
    /// Lists the programs of one that has been read, and sorts its kinds of slab.
    fn list_programs(&mut self) {
        self.blast_room = self.scenery.blasts.len();
        for TableCopy { program, rows, kinds, .. } in &mut self.tables {
            let Some(program) = program else { continue };
            kinds.sort_unstable();
            self.blast_room += rows.len() * program.compiled().blasts;
            match self.programs.iter_mut().find(|(known, _)| known == program) {
                Some((_, live)) => *live += rows.len(),
                None => self.programs.push((program.clone(), rows.len())),
            }
        }
    }

    /// Gives each offloaded pool of a new checkpoint empty slabs, as [`World::recall`](crate::World::recall) would.
    pub(super) fn recall(&mut self) {
        let mut old = take(&mut self.slabs).into_iter();
        for RowCopy { instance, first: (first, _) } in
            self.tables.iter_mut().flat_map(|table| &mut table.rows)
        {
            *first = self.slabs.len();
            for pool in &mut instance.pools {
                let start = self.slabs.len();
                self.slabs.extend(old.by_ref().take(pool.slabs.len()));
                if let Some(offloaded) = pool.offloaded.take() {
                    resize(&mut self.slabs, start, offloaded.capacity);
                    pool.requested.capacity = offloaded.capacity;
                    instance.filled = false;
                }
                pool.slabs = (start - *first) as u32..(self.slabs.len() - *first) as u32;
            }
        }
    }
}

/// Copies the saved rows into an instance. A row that was not saved gets what the effect gives it.
fn take_rows(instance: &mut Instance, saved: &Rows, fit: &Fit, program: &Compiled) {
    fn pick<T: Copy>(saved: &[T], pairs: &Pairs, ours: impl Iterator<Item = impl FnOnce(T)>) {
        for (take, old) in ours.zip(pairs) {
            old.and_then(|old| saved.get(old).copied()).map(take);
        }
    }
    instance.progress.resize(program.schedules.len(), Default::default());
    instance.pending.resize(if instance.pending.is_empty() { 0 } else { program.effect.emitters.len() }, 0);
    instance.rig = rig_at(fit.player(saved.player, program), program);
    let clip = saved.calls.clip.and_then(|old| fit.clips.iter().position(|&clip| clip == Some(old.into())));
    instance.calls = Some(Calls { clip: clip.map(|clip| clip as u16), ..saved.calls })
        .filter(|&calls| calls != Calls::default());
    if !fit.changed && saved.reach.len() == FACTORS + program.effect.parameters.len() {
        instance.host_ranges =
            HostRanges::new(saved.reach.iter().map(|&[min, max]| Interval::new(min, max)).collect(), program);
    }
    let Instance { progress, pending, rig, .. } = instance;
    pick(&saved.progress, &fit.schedules, progress.iter_mut().map(|it| |saved| it.carry = saved));
    pick(&saved.births, &fit.schedules, progress.iter_mut().map(|it| |saved| it.births = saved));
    pick(&saved.pending, &fit.emitters, pending.iter_mut().map(|count| |saved| *count = saved));
    pick(&saved.values, &fit.parameters, rig.values.iter_mut().map(|value| |saved| *value = saved));
    pick(&saved.signalled, &fit.emitters, rig.firings.iter_mut().map(|it| |saved| it.by_host = saved));
    if let Some(((own, swings), (&way, ways))) =
        rig.nodes.swings.split_last_mut().zip(saved.ways.split_last())
    {
        pick(ways, &fit.nodes, swings.iter_mut().map(|swing| |saved| swing.way = saved));
        own.way = way;
    }
    rig.earlier.copy_from_slice(&rig.values);
    [rig.nodes.jumped, rig.nodes.rearranged, rig.nodes.stale, rig.nodes.moving] = saved.flags;
    rig.is_keyed = false;

    // Only clips move a node from where the effect has it, and that may be what was edited.
    let mut is_kept = vec![!fit.changed; rig.nodes.joints.len()];
    for track in program.effect.clips.iter().filter(|_| fit.changed).flat_map(|clip| &clip.tracks) {
        if let Track::Position(node, _) | Track::Rotation(node, _) | Track::Scale(node, _) = *track {
            is_kept[node] = true;
        }
    }
    for ((joint, old), is_kept) in rig.nodes.joints.iter_mut().zip(&fit.nodes).zip(is_kept) {
        let saved = old.and_then(|old| saved.joints.get(old));
        if let Some(saved) = saved.filter(|_| is_kept) {
            (joint.rotation, joint.position, joint.scale) = saved.local;
        }
        joint.binding = saved.and_then(|saved| saved.binding);
        joint.path = Path::still(saved.map_or(instance.path.to, |saved| saved.pose));
        rig.nodes.rearranged |=
            saved.is_none_or(|saved| saved.local != (joint.rotation, joint.position, joint.scale));
    }
}
