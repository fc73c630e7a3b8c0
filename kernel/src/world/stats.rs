//! What a world counts for one instance, and one number that stands for its whole simulated state.

use super::World;
use crate::base::{Handle, WorldError};
use crate::sim::Calls;

/// Counts of particles, over all of an instance's pools.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The particles that are alive now.
    pub live: u64,
    /// The most particles that can be alive at once.
    pub capacity: u64,
    /// The particles born since the instance was spawned.
    pub born: u64,
    /// Births that found their pool full or the budget spent, or were past the limit on linked births.
    pub dropped: u64,
    /// Events that the host missed, as there were [too many](crate::limits::MAX_EVENTS) in a step.
    pub missed_events: u64,
}

impl World {
    /// An instance's counts of particles.
    pub fn stats(&self, handle: Handle) -> Result<Stats, WorldError> {
        let (_, instance, pages) = self.store.get(self.place_of(handle)?);
        let mut stats =
            Stats { dropped: instance.dropped, missed_events: instance.outbox.missed, ..Stats::default() };
        for slab in instance.slabs.iter().map(|at| at.get(pages)) {
            stats.live += u64::from(slab.live);
            stats.capacity += u64::from(slab.capacity);
            stats.born += slab.born;
        }
        Ok(stats)
    }

    /// A hash of every instance's clock, emission state, nodes, parameters and particles, for finding where
    /// two runs part. It is the same on every platform, SIMD level and thread count, and does not depend on
    /// where particles lie in memory or on which steps were drawn.
    ///
    /// The host's inputs, such as transforms, controls and the environment, count once they have changed
    /// a particle or a node. Those that only change how it is drawn never do.
    pub fn state_hash(&self) -> u64 {
        // FNV-1a, a word at a time, with a rotation so that high bits reach low ones.
        let mut hash = 0xCBF2_9CE4_8422_2325_u64;
        let mut add = |word: u64| hash = (hash ^ word).wrapping_mul(0x0100_0000_01B3).rotate_left(29);
        for (program, instance, pages) in
            self.slots.iter().filter_map(|slot| Some(self.store.get(slot.place?)))
        {
            let program = program.compiled();
            let head = [instance.clock, instance.started_at, instance.dropped, instance.is_emitting().into()];
            head.into_iter().for_each(&mut add);
            let ahead = [instance.sleep_debt, instance.prewarm.remaining(), instance.queued.remaining()];
            let to_come = ahead.into_iter().chain(instance.pending.iter().map(|&births| births.into()));
            for (amount, which) in to_come.zip(0..).filter(|&(amount, _)| amount > 0) {
                [which, amount].into_iter().for_each(&mut add);
            }
            if let Some(Calls { clears, restarts, clip, stops }) = instance.calls {
                let clip = clip.map_or(0, |clip| u64::from(clip) + 1);
                [clears.into(), restarts.into(), clip, stops.into()].into_iter().for_each(&mut add);
            }
            instance.progress.iter().for_each(|it| add(it.carry.to_bits() ^ u64::from(it.births)));
            instance.pools.iter().for_each(|pool| add(pool.serial.into()));
            let (rig, player) = (&instance.rig, instance.rig.player);
            player.clip.iter().for_each(|&clip| [clip as u64, player.time].into_iter().for_each(&mut add));
            let poses = (0..program.nodes().len()).map(|node| rig.nodes.joint(program, node).path.to);
            let nodes = poses.flat_map(|pose| pose.axes.into_iter().chain([pose.origin]));
            let numbers = rig.values.iter().copied().chain(nodes.flat_map(|vector| vector.to_array()));
            numbers.for_each(|number| add(number.to_bits().into()));
            for at in &instance.slabs {
                let page = &pages[at.page as usize];
                let layout = &program.pools[page.pool].code.layout;
                add(at.get(pages).live.into());
                for column in (0..layout.state_end).chain(layout.trail.clone()) {
                    page.live_words(at.slab.into(), column).iter().for_each(|&word| add(word.into()));
                }
            }
        }
        self.state.scenery.blasts.iter().for_each(|live| add(live.remaining));
        hash
    }
}
