//! Gathers a step's times and counts on the calling thread.

use alloc::vec::Vec;

use super::{EffectProfile, Page, Plan, PoolProfile, Profile, Profiler, SlabKind, Slot, Span};
use crate::base::{PageTiming, Phase, Stopwatch, WorldError};
use crate::compile::Program;
use crate::storage::MemoryTracker;

/// Without a profiler, each method returns at once.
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

    /// The number of its rows that hold on to a program.
    pub fn holders(&self, program: &Program) -> usize {
        self.search(program).is_ok().into()
    }

    pub fn retain(&mut self, keep: impl Fn(&Program) -> bool, tracker: &mut MemoryTracker) {
        for mut effect in self.profile.effects.extract_if(.., |effect| !keep(&effect.program)) {
            tracker.release(&mut effect.pools);
        }
    }

    /// One that is running.
    #[inline]
    pub fn stopwatch(&self) -> Stopwatch {
        self.profiler.as_ref().map_or_else(Stopwatch::default, |profiler| {
            Stopwatch::start(profiler.clock.clone(), profiler.passes, self.overhead)
        })
    }

    /// The totals of births and drops are left in the counts, for [`Recorder::end_step`] to take away.
    pub fn begin_step(&mut self, slots: &[Slot], pages: &mut [Page]) {
        if self.profiler.is_some() {
            self.profile.spans.clear();
            self.profile.phases = Default::default();
            pages.iter_mut().for_each(|page| page.timing = PageTiming::default());
            self.profile.effects.iter_mut().for_each(|effect| effect.counts.reset());
            self.count(slots, pages, |sum, part| sum.wrapping_sub(part));
        }
    }

    pub fn note_phase(&mut self, phase: Phase, stopwatch: &Stopwatch) {
        if let Some(clock) = &stopwatch.clock {
            self.note(Span {
                phase,
                start: stopwatch.started,
                end: clock.now(),
                thread: clock.thread(),
                particles: 0,
            });
        }
    }

    pub fn note_jobs(&mut self, plan: &Plan, pages: &[Page]) {
        for job in 0..if self.profiler.is_some() { plan.jobs() } else { 0 } {
            let all = || plan.pages_of(job).iter().map(|&page| &pages[page as usize]);
            let Some((first, last)) = all().next().zip(all().next_back()) else { continue };
            let particles = all()
                .flat_map(|page| &page.slabs[page.active.clone()])
                .map(|slab| u32::from(slab.live))
                .sum();
            let (start, thread) = (first.timing.start, first.timing.thread);
            self.note(Span { phase: Phase::Job, start, end: last.timing.end, thread, particles });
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

    pub fn end_step(&mut self, slots: &[Slot], pages: &[Page]) {
        if self.profiler.is_none() {
            return;
        }
        self.count(slots, pages, u64::wrapping_add);
        for pool in self.profile.effects.iter_mut().flat_map(|effect| &mut effect.pools) {
            *pool =
                PoolProfile { peak_live: pool.peak_live, fullest: pool.fullest, ..PoolProfile::default() };
        }
        for Slot { program, instance, .. } in slots {
            let Some(effect) = program.as_ref().and_then(|program| self.effect(program)) else { continue };
            effect.counts.instances += 1;
            effect.counts.asleep += u64::from(instance.is_asleep());
            for (index, pool) in effect.pools.iter_mut().enumerate() {
                let live = u64::from(instance.live_in(&[index], pages));
                (pool.live, pool.fullest) = (pool.live + live, pool.fullest.max(live));
                pool.capacity += u64::from(instance.pools[index].capacity);
            }
        }
        for page in pages {
            let Some(effect) = self.effect(&page.program) else { continue };
            let pool = &mut effect.pools[page.pool];
            pool.bytes_reserved += SlabKind::of_page(page).slab_bytes() * page.slabs.len() as u64;
            pool.job_time = pool.job_time.saturating_add(page.timing.in_jobs);
            pool.laps.add(page.timing.laps.all().copied());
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
    fn count(&mut self, slots: &[Slot], pages: &[Page], apply: fn(u64, u64) -> u64) {
        for Slot { program, instance, .. } in slots {
            let Some(effect) = program.as_ref().and_then(|program| self.effect(program)) else { continue };
            let counts = &mut effect.counts;
            counts.dropped = apply(counts.dropped, instance.dropped);
            for slab in instance.slabs.iter().map(|at| at.get(pages)) {
                counts.born = apply(counts.born, slab.born);
                counts.died = apply(counts.died, slab.born.wrapping_sub(slab.live.into()));
            }
        }
    }
}
