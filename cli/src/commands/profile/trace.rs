//! Each thread's work, in the Trace Event format that Perfetto and Chrome read. An effect is a process.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Instant;

use emberlane::profile::{Clock, Phase, Profiler, SystemClock};
use serde_json::{Value, json};

use super::replay::Schedule;
use crate::console::{Failure, diagnostics::print_warning};

/// The size at which a trace is cut, since trace viewers give up at a few hundred megabytes.
const MOST_BYTES: usize = 128 << 20;
const MOST_SPANS_IN_A_STEP: usize = 1 << 14;

#[derive(Default)]
pub struct Trace {
    /// The events so far, as JSON objects with commas between.
    events: String,
    effects: u32,
    is_cut: bool,
}

/// A clock that counts from a known instant, so that a frame and its spans are on one scale.
struct EpochClock(Instant, SystemClock);

impl Clock for EpochClock {
    fn now(&self) -> u64 {
        self.0.elapsed().as_nanos() as u64
    }

    fn thread(&self) -> u32 {
        self.1.thread()
    }
}

impl Trace {
    /// Plays a replay of its own, in which passes are not timed and so do not stretch the jobs.
    pub fn record(&mut self, schedule: &Schedule<'_>) -> Result<(), Failure> {
        let clock = Arc::new(EpochClock(Instant::now(), SystemClock::default()));
        let mut profiler = Profiler::new(clock.clone());
        (profiler.passes, profiler.most_spans) = (false, MOST_SPANS_IN_A_STEP);
        self.effects += 1;
        let (pid, caller, mut threads) = (self.effects, clock.thread(), BTreeSet::from([clock.thread()]));
        // Frames follow each other at once, without the time that it took to write them down.
        let mut elapsed = 0;
        schedule.play(Some(profiler), |simulation, frame, start| {
            let (start, end) = ((start - clock.0).as_nanos() as u64, clock.now());
            let (Some(frame), profile) = (frame, simulation.world().profile()) else { return Ok(()) };
            self.is_cut |= self.events.len() > MOST_BYTES || profile.spans.len() == MOST_SPANS_IN_A_STEP;
            if self.events.len() > MOST_BYTES {
                return Ok(());
            }
            let at = |time: u64| (elapsed + time.saturating_sub(start)) as f64 / 1e3;
            let slice = |name: &str, thread: u32, start: u64, end: u64, args: Value| {
                let (ts, dur) = (at(start), end.saturating_sub(start) as f64 / 1e3);
                json!({ "ph": "X", "name": name, "pid": pid, "tid": thread + 1, "ts": ts, "dur": dur, "args": args })
            };
            let counts = profile.total;
            let args = json!({ "frame": frame, "born": counts.born, "died": counts.died, "dropped": counts.dropped });
            self.push(slice("frame", caller, start, end, args));
            for span in &profile.spans {
                let args = if span.phase == Phase::Job { json!({ "particles": span.particles }) } else { json!({}) };
                self.push(slice(span.phase.name(), span.thread, span.start, span.end, args));
                threads.insert(span.thread);
            }
            self.push(json!({ "ph": "C", "name": "particles", "pid": pid, "ts": at(start), "args": { "live": counts.live } }));
            // A gap, so that rounding cannot make two frames overlap.
            elapsed += end - start + 1;
            Ok(())
        })?;

        self.push(json!({ "ph": "M", "name": "process_name", "pid": pid, "args": { "name": schedule.source.file } }));
        for thread in threads {
            let name = if thread == caller { "caller".into() } else { format!("worker {thread}") };
            self.push(json!({ "ph": "M", "name": "thread_name", "pid": pid, "tid": thread + 1, "args": { "name": name } }));
        }
        Ok(())
    }

    /// The bytes of the trace file. It warns if events were left out.
    pub fn finish(self) -> Vec<u8> {
        if self.is_cut {
            print_warning("the trace would be too large, so some of it is left out; lower --frames");
        }
        format!("{{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n{}\n]}}\n", self.events).into_bytes()
    }

    fn push(&mut self, event: Value) {
        self.events += if self.events.is_empty() { "" } else { ",\n" };
        self.events += &event.to_string();
    }
}
