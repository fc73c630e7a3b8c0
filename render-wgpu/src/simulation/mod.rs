//! Simulates pools in compute shaders, in the very buffers that the renderer draws from.

mod backlog;
mod ineligible;
mod plan;
mod read_back;
mod resident;
mod sort;
mod source;

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};

use emberlane::{Handle, Program, Spawn, World, WorldError, offload};
use wgpu::BufferBindingType::{Storage, Uniform};

pub use ineligible::Ineligible;
use plan::Plan;
pub(crate) use resident::Resident;

/// Invocations in a workgroup: the most that every device with compute shaders allows.
const WORKGROUP_SIZE: u32 = 128;

/// Takes pools off the CPU. A world steps them and a [`Renderer`](crate::Renderer) of the same device draws
/// them through the usual calls. It can be shared between threads and worlds, and dropped before its pools.
///
/// ```
/// # use {emberlane::{Handle, Program, Spawn, World, WorldError}, emberlane_wgpu::Simulator};
/// fn start(simulator: &Simulator, world: &mut World, program: &Program) -> Result<Handle, WorldError> {
///     if program.effect().prefers_gpu {
///         simulator.spawn(world, program, Spawn::default())
///     } else {
///         world.spawn(program, Spawn::default())
///     }
/// }
/// ```
pub struct Simulator(Arc<Shared>);

/// What a simulator's pools need in order to grow.
pub(crate) struct Shared {
    device: wgpu::Device,
    queue: wgpu::Queue,
    /// Whether a renderer can draw from the device's storage buffers.
    has_vertex_storage: bool,
    /// Compiled pipelines by their WGSL source, which does not hold an effect's numbers.
    pipelines: Mutex<HashMap<String, [wgpu::ComputePipeline; 2]>>,
    sorting: OnceLock<sort::Pipelines>,
    residents: Mutex<Vec<Weak<Resident>>>,
}

impl Simulator {
    /// A simulator on any device. On one without compute shaders or vertex storage buffers, no pool is eligible.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let (device, queue) = (device.clone(), queue.clone());
        let (pipelines, sorting, residents) = Default::default();
        let has_vertex_storage = crate::device::has_vertex_storage(&device);
        Self(Arc::new(Shared { device, queue, has_vertex_storage, pipelines, sorting, residents }))
    }

    /// For each pool, whether [`Simulator::spawn`] would put it on the GPU, and if not, why.
    pub fn check(&self, program: &Program, spawn: &Spawn<'_>) -> Vec<Result<(), Ineligible>> {
        self.plans(program, spawn).map(|(_, plan)| plan.map(drop)).collect()
    }

    /// Like [`World::spawn`], but each eligible pool goes on the GPU. The rest stay on the CPU.
    ///
    /// The first pool with a new combination of operations compiles a shader.
    ///
    /// # Errors
    /// If [`World::spawn`] fails.
    pub fn spawn(
        &self,
        world: &mut World,
        program: &Program,
        spawn: Spawn<'_>,
    ) -> Result<Handle, WorldError> {
        if spawn.capacities.len() > program.capacities().len() {
            return world.spawn(program, spawn);
        }
        let plans: Vec<_> = self.plans(program, &spawn).collect();
        let capacities: Vec<_> =
            plans.iter().map(|(capacity, plan)| if plan.is_ok() { 0 } else { *capacity }).collect();
        let mut spawn = spawn;
        spawn.capacities = &capacities;
        let handle = world.spawn(program, spawn)?;
        for plan in plans.iter().flat_map(|(_, plan)| plan) {
            offload::attach(world, handle, &plan.recipe, plan.capacity, Resident::new(&self.0, plan))
                .inspect_err(|_| _ = world.remove(handle))?;
        }
        Ok(handle)
    }

    /// Sends the GPU all sub-steps that are waiting. A host that draws need not call it, since
    /// [`Renderer::prepare`](crate::Renderer::prepare) sends those of its items.
    pub fn submit(&self) {
        lock(&self.0.residents)
            .iter()
            .filter_map(Weak::upgrade)
            .for_each(|resident| resident.catch_up(u64::MAX));
    }

    /// Each pool's capacity, and its plan or the reason that it has none.
    fn plans(
        &self,
        program: &Program,
        spawn: &Spawn<'_>,
    ) -> impl Iterator<Item = (u32, Result<Plan, Ineligible>)> {
        let limits = self.0.device.limits();
        program.capacities().enumerate().map(move |(pool, default)| {
            let capacity = spawn.capacities.get(pool).copied().unwrap_or(default);
            let plan = Plan::new(program, pool, capacity, &limits);
            (
                capacity,
                plan.and_then(|plan| {
                    self.0.has_vertex_storage.then_some(plan).ok_or(Ineligible::NoVertexStorage)
                }),
            )
        })
    }
}

impl Shared {
    /// The pipeline that advances each lane, and the one that then counts the dropped births.
    fn pipelines(&self, source: String) -> [wgpu::ComputePipeline; 2] {
        let mut pipelines = lock(&self.pipelines);
        let make = |source: &String| {
            let (read, write) = (Storage { read_only: true }, Storage { read_only: false });
            compile(&self.device, source, &[Uniform, Uniform, read, write, write], ["advance", "count_drops"])
        };
        pipelines.entry(source).or_insert_with_key(make).clone()
    }
}

/// Pipelines that share one bind group, whose first binding has a dynamic offset.
fn compile<const N: usize>(
    device: &wgpu::Device,
    source: &str,
    bindings: &[wgpu::BufferBindingType],
    entry_points: [&str; N],
) -> [wgpu::ComputePipeline; N] {
    let label = Some("emberlane simulation");
    let bindings = bindings.iter().enumerate().map(|(index, &ty)| {
        let ty = wgpu::BindingType::Buffer { ty, has_dynamic_offset: index == 0, min_binding_size: None };
        (wgpu::ShaderStages::COMPUTE, ty)
    });
    let bind_group_layouts = &[Some(&crate::gpu::layout(device, &Vec::from_iter(bindings)))];
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label,
        bind_group_layouts,
        immediate_size: 0,
    });
    let source = wgpu::ShaderSource::Wgsl(source.into());
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
    entry_points.map(|entry_point| {
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(entry_point),
            layout: Some(&layout),
            module: &module,
            entry_point: Some(entry_point),
            // The sort writes all of its block before it reads any.
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        })
    })
}

fn buffer(device: &wgpu::Device, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(label),
        size,
        usage,
        mapped_at_creation: false,
    })
}

/// Locks a mutex even if it is poisoned, since a panic elsewhere leaves nothing here half done.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl fmt::Debug for Simulator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Simulator").finish_non_exhaustive()
    }
}
