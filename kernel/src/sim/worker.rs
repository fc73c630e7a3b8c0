//! What one thread needs to work on pages.

use super::{Instance, Page, Slot, make_births, redraw_slab, update_page};
use crate::base::{Backend, Simd, pass, prefetch, scope, with_simd};
use crate::compile::CompiledPool;
use crate::ops::Context;
use crate::storage::{MAX_BLOCK_VECTORS, SCRATCH_VECTORS, Table, Vector};

/// All that a job reads besides its pages.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub slots: &'a [Slot],
    pub context: &'a Context<'a>,
}

impl<'a> Job<'a> {
    #[inline(always)]
    pub fn owner(self, page: &Page, slab: usize) -> &'a Instance {
        &self.slots[page.slabs[slab].owner as usize].instance
    }
}

pub(crate) struct Worker<'a> {
    backend: Backend,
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

    /// Runs a page's whole job: its particles move, die and are drawn, and then its spawn commands run.
    ///
    /// Meanwhile it fetches what the `next` page will need. That takes several stages, as each finds the addresses for
    /// the one after it.
    pub fn step(&mut self, page: &mut Page, next: Option<&Page>, job: Job<'_>) {
        let (backend, program) = (self.backend, page.program.clone());
        scope!("emberlane effect", program.compiled().name());
        job.context.stopwatch.begin_job(&mut page.timing);
        if !page.commands.is_empty() {
            page.touch();
        }
        let pool = program.pool(page.pool);

        for command in &page.commands {
            let (instance, source) =
                (job.owner(page, command.slab.into()), pool.source(command.emitter.into()));
            prefetch::lines(instance.path_of(source.placing.emitter_node), 2);
        }
        if let Some(command) = page.commands.first() {
            prefetch::whole(&pool.source(command.emitter.into()).launch[..]);
        }
        if let Some(next) = next {
            prefetch::whole(next.program.pool(next.pool));
            prefetch::whole(&next.commands[..]);
            for slab in next.slabs[next.active.clone()].iter().filter(|_| next.program != program) {
                job.slots[slab.owner as usize].instance.prefetch();
            }
        }
        with_simd!(backend, simd => update_page(simd, page, next, pool, job, &mut self.temps(pool)));
        if let Some(next) = next {
            let code = &next.program.pool(next.pool).code;
            code.prefetch();
            for slab in
                next.slabs[next.active.clone()].iter().filter(|slab| slab.live > 0 && !code.inputs.is_empty())
            {
                job.slots[slab.owner as usize].instance.prefetch_inputs(&code.inputs);
            }
        }
        with_simd!(backend, simd => make_births(simd, page, program.compiled(), job, &mut self.scratch(pool)));
        job.context.stopwatch.end_job(&mut page.timing);
    }

    pub fn run_commands(&mut self, page: &mut Page, job: Job<'_>) {
        page.touch();
        let (backend, program) = (self.backend, page.program.clone());
        let mut scratch = self.scratch(program.pool(page.pool));
        with_simd!(backend, simd => make_births(simd, page, program.compiled(), job, &mut scratch));
        job.context.stopwatch.credit(&mut page.timing);
    }

    /// Fills a slab's draw columns without stepping it.
    pub fn redraw(&mut self, page: &mut Page, slab: usize, job: Job<'_>) {
        let (backend, program) = (self.backend, page.program.clone());
        let pool = program.pool(page.pool);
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
