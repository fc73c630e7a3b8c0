//! The machine's limit: reading and writing 52 bytes a particle, and doing almost nothing else.

use std::hint::black_box;

use fearless_simd::{Level, dispatch, prelude::*};
use rayon::prelude::*;

use crate::Contender;

const ARRAYS: usize = 13;
/// Cache lines in one parallel job.
const JOB_LINES: usize = 8192;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Line([f32; 16]);

/// Thirteen `f32` arrays, each updated in place with the widest vectors that the CPU has.
pub struct Sweep {
    /// The arrays, one after another: a single stream is the kindest case for the prefetcher.
    lines: Vec<Line>,
    particles: u64,
    level: Level,
    parallel: bool,
}

impl Sweep {
    /// With `parallel`, it runs on the current `rayon` pool.
    pub fn new(particles: u64, parallel: bool) -> Self {
        let lines = vec![Line([1.0; 16]); ARRAYS * (particles as usize).div_ceil(16)];
        Self { lines, particles, level: Level::new(), parallel }
    }
}

impl Contender for Sweep {
    fn frame(&mut self) {
        let level = self.level;
        let update = |lines: &mut [Line]| dispatch!(level, simd => scale_and_add(simd, lines));
        if self.parallel {
            self.lines.par_chunks_mut(JOB_LINES).for_each(update)
        } else {
            update(&mut self.lines)
        }
    }

    fn particles(&self) -> u64 {
        self.particles
    }
}

#[inline(always)]
fn scale_and_add<S: Simd>(simd: S, lines: &mut [Line]) {
    let (a, b) = black_box((0.5, 0.5));
    for Line(line) in lines {
        for lanes in line.chunks_exact_mut(S::f32s::LEN) {
            (S::f32s::from_slice(simd, lanes) * a + b).store_slice(lanes);
        }
    }
}
