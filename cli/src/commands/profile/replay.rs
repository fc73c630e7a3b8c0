//! Measures an effect by playing the same frames several times.
//!
//! Every replay has the same particles, so each can measure one thing without disturbing it: frame times
//! with no profiler at all, and modules with one. Other programs only ever add time, so the best counts.

use std::sync::Arc;
use std::time::Instant;

use emberlane::draw;
use emberlane::profile::{Counts, PoolProfile, Profiler, SystemClock};

use super::{drawing::Drawing, files::Source};
use crate::args::Shared;
use crate::auto_framing::{LONGEST_RANGE, Lifecycle};
use crate::console::{Failure, Progress};
use crate::input::Input;
use crate::simulation::{Breakdown, Simulation};

/// An endless effect plays at least this long before it is timed.
const SHORTEST_WARM_UP: f64 = 3.0;
/// The most steps in a default warm-up.
const LONGEST_WARM_UP: f64 = 300_000.0;
/// The least and the most steps that are timed by default.
const DEFAULT_FRAMES: [f64; 2] = [300.0, 2400.0];
/// The last steps of a warm-up are drawn, to bring the draw columns into the caches.
const DRAWN_WARM_UP: u32 = 8;
/// Modules' times are kept for so many stretches of frames, which bounds their memory.
const MOST_STRETCHES: u32 = 1024;

/// What each replay plays.
pub struct Schedule<'a> {
    pub source: &'a Source,
    pub shared: &'a Shared,
    pub instances: u32,
    /// Steps that are played before the timed frames.
    pub warm_up: u32,
    pub frames: u32,
    /// The steps in which an endless effect does all that it ever does, if that is known.
    loop_steps: Option<u32>,
}

/// The particles of one timed frame.
#[derive(Clone, Copy, Default)]
pub struct Frame {
    pub live: u64,
    pub born: u64,
    pub bytes_used: u64,
    /// The pool that gained the most particles in this frame.
    pub growing_pool: usize,
}

/// All that the replays have found. Counts and peaks include the warm-up.
pub struct Run<'a> {
    pub schedule: Schedule<'a>,
    /// Each frame's best time over the replays, in nanoseconds.
    pub times: Vec<f64>,
    /// Each replay's time over all frames, in nanoseconds.
    pub replay_times: Vec<f64>,
    /// The memory that the world holds without a profiler.
    pub bytes: u64,
    pub stats: ParticleStats,
    pub breakdown: Breakdown,
    pub drawing: Drawing,
}

/// Particle counts, which are the same in every replay.
#[derive(Default)]
pub struct ParticleStats {
    pub frames: Vec<Frame>,
    pub born: u64,
    pub died: u64,
    pub dropped: u64,
    /// The world's counts after the last frame, which include all the peaks.
    pub counts: Counts,
    pub pools: Vec<PoolProfile>,
    /// The pools after half of the frames.
    pub pools_halfway: Vec<PoolProfile>,
    /// The step in which a copy first came to its end.
    pub finished_at: Option<u32>,
    /// The indices of the pools on the GPU.
    on_gpu: Vec<usize>,
}

impl<'a> Schedule<'a> {
    /// The default number of timed frames: enough to cover one loop, or all of an effect that ends.
    pub fn frames_for(Source { input, .. }: &Source, shared: &Shared) -> u32 {
        let seconds = match Lifecycle::of(&input.program, &input.playback) {
            Lifecycle::OneShot { seconds } => seconds,
            Lifecycle::Looping { loops } => loops.end - loops.start,
        };
        (seconds / shared.dt).round().clamp(DEFAULT_FRAMES[0], DEFAULT_FRAMES[1]) as u32
    }

    /// An effect that ends gets no warm-up unless that is asked for, since its start is its worst frame.
    pub fn new(
        source: &'a Source,
        shared: &'a Shared,
        instances: u32,
        warm_up: Option<f64>,
        frames: u32,
    ) -> Result<Self, Failure> {
        let steps = |seconds: f64| (seconds / shared.dt).round().min(LONGEST_WARM_UP) as u32;
        let input = &source.input;
        let (settled, loop_steps) = match Lifecycle::of(&input.program, &input.playback) {
            Lifecycle::OneShot { .. } => (0, None),
            Lifecycle::Looping { loops } => {
                let is_whole = loops.end < loops.start + LONGEST_RANGE;
                (steps(loops.start.max(SHORTEST_WARM_UP)), is_whole.then(|| steps(loops.end)))
            }
        };
        let warm_up = warm_up.map_or(Ok(settled), |seconds| shared.steps_in(seconds))?;
        Ok(Self { source, shared, instances, warm_up, frames, loop_steps })
    }

    /// Plays once. After each step `observe` gets the frame's number, unless it is of the warm-up, and the
    /// time at which the step began.
    pub fn play(
        &self,
        profiler: Option<Profiler>,
        mut observe: impl FnMut(&Simulation, Option<u32>, Instant) -> Result<(), Failure>,
    ) -> Result<Simulation, Failure> {
        let input = &self.source.input;
        let mut simulation =
            Simulation::with_copies(&input.program, &input.playback, self.shared, self.instances)?;
        // The GPU's particles are counted through the view, which has none after an undrawn step.
        let draws_all = profiler.is_some() && input.playback.accelerator.takes(&input.program);
        simulation.set_profiler(profiler)?;
        let mut progress = Progress::new("profiling", (self.warm_up + self.frames).into());
        for step in 0..self.warm_up + self.frames {
            simulation.restart_finished()?;
            let start = Instant::now();
            simulation.step(draws_all || step + DRAWN_WARM_UP >= self.warm_up)?;
            input.playback.accelerator.wait()?;
            observe(&simulation, step.checked_sub(self.warm_up), start)?;
            progress.tick();
        }
        Ok(simulation)
    }
}

impl<'a> Run<'a> {
    pub fn measure(schedule: Schedule<'a>, replays: u32) -> Result<Self, Failure> {
        let (frames, stats, breakdown) = (schedule.frames, ParticleStats::default(), Breakdown::default());
        let times = vec![f64::INFINITY; frames as usize];
        let mut run = Self {
            schedule,
            times,
            replay_times: Vec::new(),
            bytes: 0,
            stats,
            breakdown,
            drawing: Drawing::default(),
        };
        let mut best = vec![Breakdown::default(); frames.min(MOST_STRETCHES) as usize];
        // The two kinds take turns, so that a busy spell of the machine does not hit all of one.
        for _ in 0..replays {
            run.time_again()?;
            let stretches = run.break_down(best.len())?;
            best.iter_mut().zip(&stretches).for_each(|(best, stretch)| best.keep_best(stretch));
        }
        best.iter().for_each(|stretch| run.breakdown.add(stretch, 1.0));
        run.drawing = Drawing::measure(&run, replays)?;
        Ok(run)
    }

    /// Plays one more replay, and keeps each frame's time if it is the best so far.
    pub fn time_again(&mut self) -> Result<(), Failure> {
        let mut sum = 0.0;
        let simulation = self.schedule.play(None, |_, frame, start| {
            let time = start.elapsed().as_nanos() as f64;
            if let Some(best) = frame.map(|frame| &mut self.times[frame as usize]) {
                (*best, sum) = (best.min(time), sum + time);
            }
            Ok(())
        })?;
        self.replay_times.push(sum);
        self.bytes = simulation.world().bytes() as u64;
        Ok(())
    }

    /// Whether the frames have shown all that the effect does by itself.
    pub fn has_seen_all(&self) -> bool {
        let Schedule { warm_up, frames, loop_steps, .. } = self.schedule;
        self.stats.finished_at.is_some() || loop_steps.is_some_and(|steps| warm_up + frames >= steps)
    }

    fn break_down(&mut self, stretches: usize) -> Result<Vec<Breakdown>, Failure> {
        let mut profiler = Profiler::new(Arc::new(SystemClock::default()));
        profiler.most_spans = 0;
        let (frames, mut sums) = (self.times.len(), vec![Breakdown::default(); stretches]);
        let input = &self.schedule.source.input;
        let placements = input.playback.accelerator.placements(&input.program);
        let on_gpu = placements.iter().filter(|it| it.is_on_gpu()).map(|it| it.pool).collect();
        self.stats = ParticleStats { on_gpu, ..ParticleStats::default() };
        self.schedule.play(Some(profiler), |simulation, frame, _| {
            self.stats.note(simulation, input, frame.is_some())?;
            let Some(frame) = frame.map(|frame| frame as usize) else { return Ok(()) };
            sums[frame * stretches / frames].add(&Breakdown::of(simulation.world().profile()), 1.0);
            if frame == frames / 2 {
                self.stats.pools_halfway.clone_from(&self.stats.pools);
            }
            Ok(())
        })?;
        Ok(sums)
    }
}

impl ParticleStats {
    fn note(&mut self, simulation: &Simulation, input: &Input, is_timed: bool) -> Result<(), Failure> {
        let profile = simulation.world().profile();
        let mut pools = profile.effects.first().map_or(Vec::new(), |effect| effect.pools.clone());
        let mut total = profile.total;
        self.add_offloaded(simulation.world().view(), input, &mut pools, &mut total)?;
        let Counts { live, born, died, dropped, bytes_used, .. } = total;
        if is_timed {
            let gain =
                |&pool: &usize| pools[pool].live.saturating_sub(self.pools.get(pool).map_or(0, |it| it.live));
            let growing_pool = (0..pools.len()).max_by_key(gain).unwrap_or(0);
            self.frames.push(Frame { live, born, bytes_used, growing_pool });
        }
        (self.born, self.died) = (self.born + born, self.died + died);
        (self.dropped, self.counts) = (self.dropped.saturating_add(dropped), total);
        self.pools = pools;
        if self.finished_at.is_none() && simulation.has_finished() {
            self.finished_at = Some(simulation.steps());
        }
        Ok(())
    }

    /// Adds the pools on the GPU, which the world does not count. Unless they are kept full, they are read back.
    fn add_offloaded(
        &self,
        view: draw::View<'_>,
        Input { program, playback, .. }: &Input,
        pools: &mut [PoolProfile],
        total: &mut Counts,
    ) -> Result<(), Failure> {
        let analysis = &program.analysis().pools;
        let are_full = self.on_gpu.iter().all(|&pool| analysis[pool].is_kept_full);
        let read_back = if are_full { None } else { playback.accelerator.read_back(view)? };
        let view = read_back.as_ref().map_or(view, draw::Frame::view);
        for &index in &self.on_gpu {
            let (pool, before) = (&mut pools[index], self.pools.get(index).copied().unwrap_or_default());
            let counts = || view.items().filter(|item| item.pool() == index).map(|item| item.count() as u64);
            // A pool that has outgrown the GPU has particles in the world too, which are in both counts.
            let unseen = counts().sum::<u64>().saturating_sub(pool.live);
            (pool.live, total.live) = (pool.live + unseen, total.live + unseen);
            pool.peak_live = before.peak_live.max(pool.live);
            pool.fullest = counts().fold(before.fullest, u64::max);
            if pool.capacity == 0 {
                pool.capacity = total.instances * u64::from(analysis[index].capacity.unwrap_or(0));
            }
        }
        total.peak_live = self.counts.peak_live.max(total.live);
        Ok(())
    }
}
