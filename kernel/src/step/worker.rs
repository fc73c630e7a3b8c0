//! What one thread needs to work on pages.

use super::nursery::make_births;
use super::update::{redraw_slab, update_page};
use crate::modules::Context;
use crate::profile::scope;
use crate::program::CompiledPool;
use crate::simd::{Backend, prefetch, with_simd};
use crate::storage::{MAX_BLOCK_VECTORS, Page, Table, Vector};
use crate::world::{Instance, Slot};

/// 40 KiB. A pool with very many columns or inputs gets shorter blocks.
const SCRATCH_VECTORS: usize = 640;

/// With this many, a block is one vector long.
pub(crate) const MAX_SCRATCH_COLUMNS: usize = SCRATCH_VECTORS;

/// All that a job reads besides its pages.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    pub slots: &'a [Slot],
    pub context: &'a Context<'a>,
}

impl<'a> Scene<'a> {
    #[inline(always)]
    pub fn owner(self, page: &Page, slab: usize) -> &'a Instance {
        &self.slots[page.slabs[slab].owner as usize].instance
    }
}

pub(super) struct Worker<'a> {
    backend: Backend,
    memory: &'a mut [Vector; SCRATCH_VECTORS],
}

/// A worker's memory, cut into columns for one pool.
pub(super) struct Scratch<'a> {
    pub temps: Table<'a>,
    /// The state and draw columns of newborns that are not in their slabs yet.
    pub nursery: Table<'a>,
}

impl Worker<'_> {
    /// Lends `work` a worker whose memory is on the stack, where it is warm and needs no owner.
    #[inline(never)]
    pub fn with(backend: Backend, work: impl FnOnce(&mut Worker<'_>)) {
        work(&mut Worker { backend, memory: &mut [Vector::ZERO; SCRATCH_VECTORS] });
    }

    /// A page's whole job: its particles move, die and are drawn, and then its orders are filled.
    pub fn step(&mut self, page: &mut Page, scene: Scene<'_>) {
        let (backend, program) = (self.backend, page.program.clone());
        scope!("emberlane effect", program.effect().name.as_str());
        scene.context.stopwatch.begin_job(page);
        if page.stride == 0 && !page.orders.is_empty() {
            page.touch();
        }
        for order in &page.orders {
            prefetch::lines(&scene.owner(page, order.slab.into()).launch_speed, 2);
        }
        let pool = program.pool(page.pool);
        with_simd!(backend, simd => {
            update_page(simd, page, pool, scene, &mut self.temps(pool));
            make_births(simd, page, program.compiled(), scene, &mut self.scratch(pool));
        });
        scene.context.stopwatch.end_job(page);
    }

    pub fn fill_orders(&mut self, page: &mut Page, scene: Scene<'_>) {
        if !page.orders.is_empty() {
            page.touch();
            let (backend, program) = (self.backend, page.program.clone());
            let mut scratch = self.scratch(program.pool(page.pool));
            with_simd!(backend, simd => make_births(simd, page, program.compiled(), scene, &mut scratch));
            scene.context.stopwatch.credit(page);
        }
    }

    /// Fills a slab's draw columns without stepping it.
    pub fn redraw(&mut self, page: &mut Page, slab: usize, scene: Scene<'_>) {
        let (backend, program) = (self.backend, page.program.clone());
        let pool = program.pool(page.pool);
        with_simd!(backend, simd => redraw_slab(simd, page, slab, pool, scene, &mut self.temps(pool)));
        scene.context.stopwatch.credit(page);
    }

    /// Without newborns to hold, blocks can be longer.
    fn temps(&mut self, pool: &CompiledPool) -> Table<'_> {
        Table { vectors: self.memory, stride: MAX_BLOCK_VECTORS.min(SCRATCH_VECTORS / pool.inputs.temps()) }
    }

    fn scratch(&mut self, pool: &CompiledPool) -> Scratch<'_> {
        let stride = MAX_BLOCK_VECTORS.min(SCRATCH_VECTORS / (pool.inputs.temps() + pool.layout.trail.start));
        let (temps, nursery) = self.memory.split_at_mut(stride * pool.inputs.temps());
        Scratch { temps: Table { vectors: temps, stride }, nursery: Table { vectors: nursery, stride } }
    }
}
