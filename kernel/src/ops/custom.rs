//! Modules that the host writes.

use alloc::{boxed::Box, string::String, sync::Arc, vec::Vec};
use core::fmt;
use core::ops::Range;

use glam::Vec3;

use crate::base::{MAX_STATE, snap};
use crate::effect::Custom;
use crate::storage::{Column, Table};

/// A host's own pass over a pool's columns. It is called on runs of up to a few hundred particles of
/// one instance, while they are in cache, and from any thread.
///
/// The promises of equal bits and of no allocation hold if the module keeps them too. So each
/// particle's result must not depend on how the runs are cut.
pub trait Module: Send + Sync {
    /// Sees newborns at the instant of their birth, with a `step` of 0.
    fn born(&self, _particles: Batch<'_>) {}

    /// Sees the particles that are alive at the start of a sub-step, before its forces.
    fn step(&self, particles: Batch<'_>);
}

/// Some particles, in their pool's space. All the slices are equally long. What a module writes is
/// clamped to [`MAX_STATE`], with NaN as 0.
#[derive(Debug)]
#[non_exhaustive]
pub struct Batch<'a> {
    /// The X, Y and Z of each position.
    pub position: [&'a mut [f32]; 3],
    /// The X, Y and Z of each velocity, in units a second.
    pub velocity: [&'a mut [f32]; 3],
    /// Seconds since birth. Raising it to the life ends that life.
    pub age: &'a mut [f32],
    /// The age in seconds at which each particle's life ends.
    pub life: &'a [f32],
    /// A random number that stays with each particle.
    pub id: &'a [u32],
    /// Seconds in the sub-step.
    pub step: f32,
    /// Seconds from the start of the timeline to the end of the sub-step.
    pub time: f64,
    /// Where the pool's node is.
    pub origin: Vec3,
}

type Factory = dyn Fn(&str) -> Option<Box<dyn Module>> + Send + Sync;

/// The [`Module`]s that a host offers, by type name.
#[derive(Clone, Default)]
pub struct Modules(Vec<(String, Arc<Factory>)>);

impl Modules {
    /// Has `make` build a module from the `data` of each [`Custom`] of this `kind`, in place of any
    /// earlier one. If it returns `None`, the effect does not compile.
    pub fn register<M: Module + 'static>(
        &mut self,
        kind: impl Into<String>,
        make: impl Fn(&str) -> Option<M> + Send + Sync + 'static,
    ) {
        self.0.push((kind.into(), Arc::new(move |data| make(data).map(|module| Box::new(module) as _))));
    }

    /// Makes a pool's modules, or returns `None` if one refuses its data.
    pub(crate) fn build(&self, customs: &[Custom]) -> Option<HostModules> {
        let made = customs.iter().filter_map(|custom| {
            self.0.iter().rfind(|(kind, _)| *kind == custom.kind).map(|(_, make)| make(&custom.data))
        });
        made.collect::<Option<_>>().map(HostModules)
    }
}

impl fmt::Debug for Modules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.iter().map(|(kind, _)| kind)).finish()
    }
}

/// The host's modules of one pool.
pub(crate) struct HostModules(Vec<Box<dyn Module>>);

/// The part of a [`Batch`] that is not columns.
#[derive(Clone, Copy)]
pub(crate) struct ModuleCall {
    /// Seconds in the sub-step, or `None` at birth.
    pub step: Option<f32>,
    pub time: f64,
    pub origin: Vec3,
}

impl HostModules {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn run(
        &self,
        table: &mut Table<'_>,
        lanes: Range<usize>,
        ModuleCall { step, time, origin }: ModuleCall,
    ) {
        for module in self.0.iter().filter(|_| !lanes.is_empty()) {
            let mut columns = table.vectors.chunks_mut(table.stride).map(bytemuck::cast_slice_mut::<_, f32>);
            let [x, y, z, vx, vy, vz, age, life, id]: [&mut [f32]; Column::ALWAYS] =
                core::array::from_fn(|_| {
                    columns.next().map_or(&mut [][..], |column| &mut column[lanes.clone()])
                });
            let (position, velocity, id) = ([x, y, z], [vx, vy, vz], bytemuck::cast_slice(id));
            let batch = Batch { position, velocity, age, life, id, step: step.unwrap_or(0.0), time, origin };
            if step.is_some() {
                module.step(batch)
            } else {
                module.born(batch)
            }

            for column in 0..=Column::AGE.0 {
                let least = if column == Column::AGE.0 { 0.0 } else { -MAX_STATE };
                for value in &mut table.column_mut::<f32>(Column(column))[lanes.clone()] {
                    *value = if value.is_nan() { 0.0 } else { snap(value.clamp(least, MAX_STATE)) };
                }
            }
        }
    }
}
