//! What a profiler measures, and the gathering of it after each phase.

use alloc::{sync::Arc, vec::Vec};
use core::fmt;

use super::{Plan, SlabKind, Store, Task};
use crate::base::{Clock, Laps, PageTiming, Pass, Phase, Stopwatch, WorldError};
use crate::compile::Program;
use crate::ops::Op;
use crate::storage::MemoryTracker;

/// What a world measures, and with which clock.
#[derive(Clone)]
#[non_exhaustive]
pub struct Profiler {
    /// The source of all times.
    pub clock: Arc<dyn Clock>,
    /// Whether each [`Pass`] is timed, as it is by default. That reads the clock once for each operation
    /// on every 384 particles. The cost of reading is taken off the passes, but not off the phases and jobs.
    pub passes: bool,
    /// The most [`Span`]s kept of one step: 1024 by default. Further spans still count in the times.
    pub most_spans: usize,
}

impl Profiler {
    /// A profiler that times everything with `clock`.
    pub fn new(clock: Arc<dyn Clock>) -> Self {
        Self { clock, passes: true, most_spans: 1024 }
    }
}

impl fmt::Debug for Profiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Profiler")
            .field("passes", &self.passes)
            .field("most_spans", &self.most_spans)
            .finish_non_exhaustive()
    }
}

/// The measurements of the last step. Times are in nanoseconds, added up over all threads and sub-steps.
///
/// What the host does between steps, such as a seek or a clear, is in none of its times, births or deaths.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Profile {
    /// The counts of the whole world.
    pub total: Counts,
    /// One profile for each program that the world holds, in no set order.
    pub effects: Vec<EffectProfile>,
    /// The span of each phase and job, sub-step by sub-step.
    pub spans: Vec<Span>,
    pub(super) phases: [u64; Phase::ALL.len()],
}

/// A stretch of work on one thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Span {
    /// The phase that the work belongs to.
    pub phase: Phase,
    /// When the work began, in nanoseconds on the profiler's clock.
    pub start: u64,
    /// When the work ended, in nanoseconds on the profiler's clock. It is never before `start`.
    pub end: u64,
    /// The thread that did the work, as the profiler's clock numbers threads.
    pub thread: u32,
    /// The particles that a job left alive in its pages. It is 0 for other phases.
    pub particles: u32,
}

/// Instances, particles and bytes at the end of the step. Peaks are taken over the ends of steps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// The number of instances that exist.
    pub instances: u64,
    /// The number of instances that are asleep.
    pub asleep: u64,
    /// The number of live particles.
    pub live: u64,
    /// The number of particles born in this step.
    pub born: u64,
    /// The number of particles that died in this step.
    pub died: u64,
    /// Births in this step that found no room.
    pub dropped: u64,
    /// The bytes of storage that live particles take.
    pub bytes_used: u64,
    /// The bytes of all particle storage, spare slabs included.
    pub bytes_reserved: u64,
    /// The peak of `instances` since the profiler was set.
    pub peak_instances: u64,
    /// The peak of `live` since the profiler was set.
    pub peak_live: u64,
    /// The peak of `bytes_used` since the profiler was set.
    pub peak_bytes_used: u64,
    /// The peak of `bytes_reserved` since the profiler was set.
    pub peak_bytes_reserved: u64,
}

/// The measurements of all the instances of one program.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EffectProfile {
    /// The program that was measured.
    pub program: Program,
    /// The counts, added up over the program's pools.
    pub counts: Counts,
    /// One profile for each pool, in the effect's order.
    pub pools: Vec<PoolProfile>,
}

/// The measurements of one pool, over all the instances of a program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PoolProfile {
    /// The number of live particles.
    pub live: u64,
    /// The number of particles that the instances have room for.
    pub capacity: u64,
    /// The peak of `live` since the profiler was set.
    pub peak_live: u64,
    /// The most live particles in any one instance since the profiler was set: a guide to the capacity.
    pub fullest: u64,
    /// The bytes of storage that live particles take.
    pub bytes_used: u64,
    /// The bytes of all the pool's storage, spare slabs included.
    pub bytes_reserved: u64,
    /// The nanoseconds that jobs spent on the pool, which are measured even if passes are not.
    pub job_time: u64,
    pub(super) laps: Laps,
}

impl Profile {
    /// The nanoseconds spent in a phase.
    pub fn time(&self, phase: Phase) -> u64 {
        self.phases[phase as usize]
    }
}

impl EffectProfile {
    /// The nanoseconds spent in a pass, added up over the program's pools.
    pub fn time(&self, pass: Pass) -> u64 {
        self.pools.iter().map(|pool| pool.time(pass)).fold(0, u64::saturating_add)
    }
}

impl PoolProfile {
    /// The nanoseconds spent in a pass.
    pub fn time(&self, pass: Pass) -> u64 {
        self.laps.passes[pass as usize]
    }

    /// The nanoseconds spent in each kind of operation that took any, by its name in the
    /// [listing](Program::explain). They are part of the time in the passes.
    pub fn operations(&self) -> impl Iterator<Item = (&'static str, u64)> + use<> {
        Op::NAMES.iter().copied().zip(self.laps.operations).filter(|&(_, time)| time > 0)
    }
}

impl Counts {
    /// Sets all counts but the peaks to 0.
    pub(super) fn reset(&mut self) {
        let Self { peak_instances, peak_live, peak_bytes_used, peak_bytes_reserved, .. } = *self;
        *self = Self { peak_instances, peak_live, peak_bytes_used, peak_bytes_reserved, ..Self::default() };
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.instances += other.instances;
        self.asleep += other.asleep;
        self.live += other.live;
        self.born = self.born.wrapping_add(other.born);
        self.died = self.died.wrapping_add(other.died);
        self.dropped = self.dropped.saturating_add(other.dropped);
        self.bytes_used += other.bytes_used;
        self.bytes_reserved += other.bytes_reserved;
    }

    pub(super) fn raise_peaks(&mut self) {
        self.peak_instances = self.peak_instances.max(self.instances);
        self.peak_live = self.peak_live.max(self.live);
        self.peak_bytes_used = self.peak_bytes_used.max(self.bytes_used);
        self.peak_bytes_reserved = self.peak_bytes_reserved.max(self.bytes_reserved);
    }
}

/// Gathers a [`Profile`] during a step. Without a profiler, each method returns at once.
#[derive(Default)]
pub(crate) struct Recorder {
    pub profiler: Option<Profiler>,
    overhead: u64,
    pub profile: Profile,
}

impl Recorder {
    pub fn start(&mut self, profiler: Profiler, tracker: &mut MemoryTracker) -> Result<(), WorldError> {
        tracker.reserve_exact(&mut self.profile.spans, profiler.most_spans)?;
        let clock = &profiler.clock;
        let readings = [(); 33].map(|()| clock.now());
        let mut gaps: [u64; 32] = core::array::from_fn(|n| readings[n + 1].saturating_sub(readings[n]));
        self.overhead = *gaps.select_nth_unstable(16).1;
        self.profiler = Some(profiler);
        Ok(())
    }

    pub fn stop(&mut self, tracker: &mut MemoryTracker) {
        self.retain(|_| false, tracker);
        tracker.release(&mut self.profile.effects);
        tracker.release(&mut self.profile.spans);
        *self = Self::default();
    }

    fn search(&self, program: &Program) -> Result<usize, usize> {
        self.profile.effects.binary_search_by_key(&program.id(), |effect| effect.program.id())
    }

    fn effect(&mut self, program: &Program) -> Option<&mut EffectProfile> {
        self.search(program).ok().map(|index| &mut self.profile.effects[index])
    }

    pub fn register(&mut self, program: &Program, tracker: &mut MemoryTracker) -> Result<(), WorldError> {
        let (Some(_), Err(index)) = (&self.profiler, self.search(program)) else { return Ok(()) };
        let (mut pools, total) = (Vec::new(), self.profile.effects.len() + 1);
        tracker.reserve(&mut self.profile.effects, total)?;
        tracker.fill(&mut pools, program.capacities().len(), PoolProfile::default())?;
        let (program, counts) = (program.clone(), Default::default());
        self.profile.effects.insert(index, EffectProfile { program, counts, pools });
        Ok(())
    }

    /// The number of references to `program` that the profile holds.
    pub fn holders(&self, program: &Program) -> usize {
        self.search(program).is_ok().into()
    }

    pub fn retain(&mut self, keep: impl Fn(&Program) -> bool, tracker: &mut MemoryTracker) {
        for mut effect in self.profile.effects.extract_if(.., |effect| !keep(&effect.program)) {
            tracker.release(&mut effect.pools);
        }
    }

    /// Starts a stopwatch, which is idle without a profiler.
    #[inline]
    pub fn stopwatch(&self) -> Stopwatch {
        self.profiler.as_ref().map_or_else(Stopwatch::default, |profiler| {
            Stopwatch::start(profiler.clock.clone(), profiler.passes, self.overhead)
        })
    }

    /// Subtracts the lifelong totals from the counts. [`Recorder::end_step`] adds the new totals.
    pub fn begin_step(&mut self, store: &mut Store) {
        if self.profiler.is_some() {
            self.profile.spans.clear();
            self.profile.phases = Default::default();
            let pages = store.tables.iter_mut().flat_map(|table| &mut table.pages);
            pages.for_each(|page| page.timing = PageTiming::default());
            self.profile.effects.iter_mut().for_each(|effect| effect.counts.reset());
            self.count(store, |sum, part| sum.wrapping_sub(part));
        }
    }

    pub fn note_phase(&mut self, phase: Phase, stopwatch: &Stopwatch) {
        if let Some(clock) = &stopwatch.clock {
            let (start, end, thread) = (stopwatch.started, clock.now(), clock.thread());
            self.note(Span { phase, start, end, thread, particles: 0 });
        }
    }

    pub fn note_jobs(&mut self, plan: &Plan, store: &Store) {
        for job in 0..if self.profiler.is_some() { plan.jobs() } else { 0 } {
            let all = plan.tasks_of(job).iter().map(|&Task { table, page }| {
                let table = &*store.tables[table as usize];
                match page.map(|page| page as usize) {
                    Some(page) => (&table.pages[page].timing, &table.pages[page..=page]),
                    None => (&table.timing, &table.pages[..]),
                }
            });
            let Some(((first, _), (last, _))) = all.clone().next().zip(all.clone().next_back()) else {
                continue;
            };
            let slabs = all.flat_map(|(_, pages)| pages).flat_map(|page| &page.slabs);
            let particles = slabs.map(|slab| u32::from(slab.live)).sum();
            let (start, thread) = (first.start, first.thread);
            self.note(Span { phase: Phase::Job, start, end: last.end, thread, particles });
        }
    }

    fn note(&mut self, mut span: Span) {
        // Cores' clocks can disagree, and two threads that are given one job share out its pages.
        span.end = span.end.max(span.start);
        let sum = &mut self.profile.phases[span.phase as usize];
        *sum = sum.saturating_add(span.end - span.start);
        if self.profiler.as_ref().is_some_and(|profiler| self.profile.spans.len() < profiler.most_spans) {
            self.profile.spans.push(span);
        }
    }

    pub fn end_step(&mut self, store: &Store) {
        if self.profiler.is_none() {
            return;
        }
        self.count(store, u64::wrapping_add);
        for pool in self.profile.effects.iter_mut().flat_map(|effect| &mut effect.pools) {
            *pool =
                PoolProfile { peak_live: pool.peak_live, fullest: pool.fullest, ..PoolProfile::default() };
        }
        for table in &store.tables {
            let Some(effect) = self.effect(&table.program) else { continue };
            for instance in table.instances() {
                effect.counts.instances += 1;
                effect.counts.asleep += u64::from(instance.is_asleep());
                for (index, pool) in effect.pools.iter_mut().enumerate() {
                    let live = u64::from(instance.live_in(&[index], &table.pages));
                    (pool.live, pool.fullest) = (pool.live + live, pool.fullest.max(live));
                    pool.capacity += u64::from(instance.pools[index].capacity);
                }
            }
            for page in &table.pages {
                let pool = &mut effect.pools[page.pool];
                pool.bytes_reserved +=
                    SlabKind::of_page(page).slab_bytes(&table.program) * page.slabs.len() as u64;
                pool.job_time = pool.job_time.saturating_add(page.timing.in_jobs);
                pool.laps.add(page.timing.laps.all().copied());
            }
        }
        let Profile { effects, total, .. } = &mut self.profile;
        total.reset();
        for EffectProfile { program, counts, pools } in effects {
            for (pool, compiled) in pools.iter_mut().zip(&program.compiled().pools) {
                (pool.peak_live, pool.bytes_used) =
                    (pool.peak_live.max(pool.live), pool.live * compiled.particle_bytes() as u64);
                counts.live += pool.live;
                counts.bytes_used += pool.bytes_used;
                counts.bytes_reserved += pool.bytes_reserved;
            }
            counts.raise_peaks();
            total.add(counts);
        }
        total.raise_peaks();
    }

    /// Applies each instance's lifelong totals to its effect's counts.
    fn count(&mut self, store: &Store, apply: fn(u64, u64) -> u64) {
        for table in &store.tables {
            let Some(EffectProfile { counts, .. }) = self.effect(&table.program) else { continue };
            counts.dropped = table.instances().map(|instance| instance.dropped).fold(counts.dropped, apply);
            for slab in table.pages.iter().flat_map(|page| &page.slabs) {
                counts.born = apply(counts.born, slab.born);
                counts.died = apply(counts.died, slab.born.wrapping_sub(slab.live.into()));
            }
        }
    }
}
