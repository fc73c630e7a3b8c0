//! What one thread needs to work on pages.

use super::{Instance, Page, make_births, redraw_slab, update_page};
use crate::base::{Backend, Simd, pass, prefetch, scope, with_simd};
use crate::compile::{Compiled, CompiledPool};
use crate::ops::Context;
use crate::storage::{MAX_BLOCK_VECTORS, SCRATCH_VECTORS, Table, Vector};

/// All that a job reads besides its pages.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub program: &'a Compiled,
    pub rows: &'a [Instance],
    pub context: &'a Context<'a>,
}

impl<'a> Job<'a> {
    #[inline(always)]
    pub fn owner(self, page: &Page, slab: usize) -> &'a Instance {
        &self.rows[page.slabs[slab].owner as usize]
    }
}

pub(crate) struct Worker<'a> {
    pub backend: Backend,
    memory: &'a mut [Vector; SCRATCH_VECTORS],
}

/// A worker's memory, cut into columns for one pool.
pub(crate) struct Scratch<'a> {
    pub temps: Table<'a>,
    /// The state and draw columns of newborns that are not in their slabs yet.
    pub newborns: Table<'a>,
}

impl Worker<'_> {
    /// Lends `work` a worker whose memory is on the stack, where it is warm and needs no owner.
    #[inline(never)]
    pub fn with(backend: Backend, work: &mut dyn FnMut(&mut Worker<'_>)) {
        // No result depends on what the memory starts with. Zeros would be a call to `memset`, which is slower.
        with_simd!(backend, simd => pass!(simd, || {
            work(&mut Worker { backend, memory: &mut [Vector::ONES; SCRATCH_VECTORS] })
        }));
    }

    /// Steps a page: its particles move, die and are drawn, and then its spawn commands run. Meanwhile it fetches
    /// what the `next` page of the table will need.
    pub fn step(&mut self, page: &mut Page, next: Option<&Page>, job: Job<'_>) {
        let (backend, pool) = (self.backend, &job.program.pools[page.pool]);
        scope!("emberlane effect", job.program.name());
        job.context.stopwatch.begin_job(&mut page.timing);
        if let Some(command) = page.commands.first() {
            prefetch::whole(&pool.source(command.emitter.into()).launch[..]);
            page.touch();
        }
        let next_pool =
            next.map(|next| next.pool).filter(|&next| next != page.pool).map(|next| &job.program.pools[next]);
        next_pool.into_iter().for_each(prefetch::whole);
        with_simd!(backend, simd => update_page(simd, page, next, pool, job, &mut self.temps(pool)));
        next_pool.iter().for_each(|pool| pool.code.prefetch());
        if !page.commands.is_empty() {
            with_simd!(backend, simd => make_births(simd, page, job, &mut self.scratch(pool)));
        }
        job.context.stopwatch.end_job(&mut page.timing);
    }

    pub fn run_commands(&mut self, page: &mut Page, job: Job<'_>) {
        page.touch();
        let (backend, pool) = (self.backend, &job.program.pools[page.pool]);
        with_simd!(backend, simd => make_births(simd, page, job, &mut self.scratch(pool)));
        job.context.stopwatch.credit(&mut page.timing);
    }

    /// Fills a slab's draw columns without stepping it.
    pub fn redraw(&mut self, page: &mut Page, slab: usize, job: Job<'_>) {
        let (backend, pool) = (self.backend, &job.program.pools[page.pool]);
        with_simd!(backend, simd => redraw_slab(simd, page, slab, pool, job, &mut self.temps(pool)));
        job.context.stopwatch.credit(&mut page.timing);
    }

    /// The scratch columns for an update. Without newborns to hold, its blocks can be longer.
    fn temps(&mut self, pool: &CompiledPool) -> Table<'_> {
        let stride = MAX_BLOCK_VECTORS.min(SCRATCH_VECTORS / pool.code.inputs.temps());
        Table { vectors: self.memory, stride }
    }

    fn scratch(&mut self, pool: &CompiledPool) -> Scratch<'_> {
        let columns = pool.code.inputs.temps();
        let stride = MAX_BLOCK_VECTORS.min(SCRATCH_VECTORS / (columns + pool.code.layout.trail.start));
        let (temps, newborns) = self.memory.split_at_mut(stride * columns);
        Scratch { temps: Table { vectors: temps, stride }, newborns: Table { vectors: newborns, stride } }
    }
}
