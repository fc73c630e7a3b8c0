//! The steps of a frame.

use std::fmt;

use emberlane::Program;
use emberlane::draw::{Item, Sorter};

use crate::batch::{Batcher, Gap, finish_all};
use crate::finished::Finished;
use crate::gpu::Gpu;
use crate::library::Library;
use crate::offloaded::{self, Simulators};
use crate::particles::{Particles, Visible};
use crate::pipeline::Pipelines;
use crate::records::particle_number;
use crate::{DrawList, Error, Image, Shader, Viewpoint, device};

/// What one [`Renderer::prepare`] did, for all its views together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Items that were uploaded, or are on the GPU already.
    pub items: usize,
    /// Items that were not, because they are outside every view.
    pub culled: usize,
    /// Their particles.
    pub particles: usize,
    /// Draw calls.
    pub draws: usize,
    /// Bytes written to the queue.
    pub bytes_uploaded: u64,
    /// Buffers, bind groups, shaders and pipelines that had to be made. In a steady frame there are none.
    pub objects_created: usize,
}

/// Holds the textures, meshes, pipelines and particle buffers. It can live on any thread.
pub struct Renderer {
    gpu: Gpu,
    library: Library,
    pipelines: Pipelines,
    particles: Particles,
    sorter: Sorter,
    order: Vec<u32>,
    finished: Finished,
    simulators: Simulators,
}

impl Renderer {
    /// A renderer that knows no programs. The device needs no features, and WebGL2's limits will do.
    ///
    /// # Errors
    /// If the device's limits on vertices are lower than those.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self, Error> {
        let gpu = Gpu::new(device, queue)?;
        Ok(Self {
            library: Library::new(&gpu)?,
            finished: Finished::new(gpu.buffer_limit),
            simulators: Simulators::default(),
            gpu,
            pipelines: Pipelines::new(),
            particles: Particles::new(),
            sorter: Sorter::new(),
            order: Vec::new(),
        })
    }

    /// Uploads a program's meshes and `images`, one for each of its effect's textures. Programs with equal
    /// images share them. Adding a program again replaces its images, and keeps its shaders.
    ///
    /// # Errors
    /// If the images do not match the textures, or one of them or a mesh is too large for the device.
    /// Nothing has changed then.
    pub fn add_program(&mut self, program: &Program, images: &[Image<'_>]) -> Result<(), Error> {
        self.library.add(&self.gpu, program, images)
    }

    /// Compiles a fragment function of the host's, as [`Shader`] describes it. `bindings` is its group 3, if any.
    ///
    /// # Errors
    /// If the WGSL is not valid, has no such function, or declares what the layout does not have.
    pub fn create_shader(
        &mut self,
        wgsl: &str,
        bindings: Option<(&wgpu::BindGroupLayout, &wgpu::BindGroup)>,
    ) -> Result<Shader, Error> {
        Shader::new(&mut self.gpu, wgsl, bindings)
    }

    /// Draws the pool with this index through one of this renderer's shaders, or with `None` by its material alone.
    /// It holds from the next [`prepare`](Self::prepare) on.
    ///
    /// # Errors
    /// If the program has not been added or has no such pool, or the shader is of another device.
    pub fn set_shader(
        &mut self,
        program: &Program,
        pool: usize,
        shader: Option<&Shader>,
    ) -> Result<(), Error> {
        if shader.is_some_and(|shader| !device::is_same(&shader.device, &self.gpu.device)) {
            return Err(Error::Shader { message: "it was made on another device".into() });
        }
        self.library.set_shader(&self.gpu, program, pool, shader)
    }

    /// Frees what only this program used.
    pub fn remove_program(&mut self, program: &Program) {
        self.library.remove(program);
    }

    /// Uploads the `items` that any view may see, and fills each view's list. They may come from several
    /// worlds or frames. The steps that pools on the GPU have yet to take are submitted here.
    ///
    /// The data goes through the queue, so submit the commands that draw these lists before the next call.
    ///
    /// # Errors
    /// If an item's program was not added or it is simulated on another device, the device cannot draw into a
    /// target, or something that cannot be split is too large for it. The lists are empty then.
    pub fn prepare<'a>(
        &mut self,
        items: impl IntoIterator<Item = Item<'a>>,
        views: &mut [(&mut DrawList, &Viewpoint<'_>)],
    ) -> Result<Stats, Error> {
        self.gpu.stats = Stats::default();
        let mut all = Vec::with_capacity(self.particles.runs.len() * 5 / 4);
        all.extend(items);
        self.fill_lists(&all, views).inspect_err(|_| views.iter_mut().for_each(|(list, _)| list.clear()))?;
        Ok(self.gpu.stats)
    }

    fn fill_lists(
        &mut self,
        items: &[Item<'_>],
        views: &mut [(&mut DrawList, &Viewpoint<'_>)],
    ) -> Result<(), Error> {
        let Self { gpu, library, pipelines, particles, sorter, order, finished, simulators } = self;
        views.iter().try_for_each(|(_, viewpoint)| viewpoint.check(gpu))?;
        let tables = library.tables(gpu)?;

        let mut visible: Vec<Visible<'_>> = Vec::with_capacity(items.len());
        let mut pools = &[][..];
        for item in items {
            if visible.last().is_none_or(|last| last.item.program() != item.program()) {
                pools = library.pools_of(item)?;
            }
            let held = if item.is_offloaded() { simulators.catch_up(gpu, item)? } else { Vec::new() };
            visible.push(Visible { item, pool: &pools[item.pool()], is_seen: false, held, runs: 0..0 });
        }
        for (list, viewpoint) in &mut *views {
            let mut options = viewpoint.options();
            options.sprite_records = !gpu.has_storage();
            list.claim(gpu);
            list.listed.fill(items, &options, |_, entry| {
                visible[entry.item].is_seen = true;
                visible[entry.item].pool.passes[entry.pass].key
            });
        }
        for Visible { item, pool, is_seen, .. } in &visible {
            gpu.stats.items += usize::from(*is_seen);
            gpu.stats.particles += if *is_seen { item.count() } else { 0 };
            gpu.stats.culled += usize::from(!is_seen && !pool.passes.is_empty());
        }
        if let Some((layout, storage)) = gpu.particles_layout.clone().zip(tables.storage) {
            particles.upload(gpu, &mut visible, &layout, storage)?;
        }

        for (list, viewpoint) in views {
            let (batches, gaps) = if gpu.has_storage() {
                Batcher::new(&particles.runs, sorter, order, finished).batch(
                    &list.listed,
                    &visible,
                    viewpoint,
                )?
            } else {
                (finish_all(finished, &list.listed, items, &visible, viewpoint)?, Vec::new())
            };
            let order = list.upload(gpu, viewpoint, order, finished)?;
            list.set_draws(gpu, viewpoint, &batches, pipelines, particles, &tables.materials);
            let Some(order) = order else { continue };
            for Gap { visible: Visible { item, runs, .. }, entries } in gaps {
                offloaded::sort(
                    item,
                    &viewpoint.camera,
                    particle_number(runs.start as u32, 0),
                    &order,
                    &entries,
                );
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Renderer").finish_non_exhaustive()
    }
}
