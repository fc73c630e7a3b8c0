//! What a host can ask about instances.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use super::{EmberInstance, EmberWorld};
use crate::boundary::{EmberStatus, Sized, guard, put};
use crate::math::{EmberBounds, EmberTransform};
use crate::program::EmberProgram;

/// An instance's state, and its counts over all its pools.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmberInstanceInfo {
    /// What it plays. The id is 0 if that handle has been destroyed.
    pub program: EmberProgram,
    /// Particles that are alive now.
    pub live: u64,
    /// The most that can be.
    pub capacity: u64,
    /// Births since it was spawned.
    pub born: u64,
    /// Births that found their pool full or the budget spent.
    pub dropped: u64,
    /// Events that the host was not told of, as there were too many in a step.
    pub missed_events: u64,
    /// Where the host has last put it.
    pub transform: EmberTransform,
    /// Around all that it draws, or drew when it fell asleep.
    pub bounds: EmberBounds,
    /// The clip that is playing or has played last, or `EMBER_NONE`.
    pub clip: u32,
    /// Seconds into that.
    pub clip_time: f32,
    /// Whether it has been reported as finished, and not set going again.
    pub finished: bool,
    /// Whether it is not drawn because it has some of a prewarm, a seek or a sleep still to make up.
    pub warming: bool,
    /// The host's own pointer for it.
    pub user: *mut c_void,
}

/// Describes an instance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_instance_info(
    world: EmberWorld,
    instance: EmberInstance,
    out: *mut EmberInstanceInfo,
    size: usize,
) -> EmberStatus {
    guard(|| {
        world.read_labelled(|world, labels| {
            let handle = labels.handle(instance);
            let (stats, clip) = (world.stats(handle)?, world.clip(handle)?);
            // SAFETY: the header's rule for sized outputs.
            unsafe { Sized::new(out, size) }?.write(EmberInstanceInfo {
                program: EmberProgram::of(world.program(handle)?),
                live: stats.live,
                capacity: stats.capacity,
                born: stats.born,
                dropped: stats.dropped,
                missed_events: stats.missed_events,
                transform: world.transform(handle)?.into(),
                bounds: world.bounds(handle)?.into(),
                clip: crate::index_or_none(clip.map(|(clip, _)| clip)),
                clip_time: clip.map_or(0.0, |(_, seconds)| seconds),
                finished: world.is_finished(handle)?,
                warming: world.is_warming(handle)?,
                user: labels.user(handle),
            })
        })
    })
}

/// Writes up to `capacity` of the world's instances to `out`, and sets `total` to the number that there are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_world_instances(
    world: EmberWorld,
    out: *mut EmberInstance,
    capacity: u32,
    total: Option<&mut MaybeUninit<u32>>,
) -> EmberStatus {
    guard(|| {
        // SAFETY: the header's rule for arrays.
        let out =
            (capacity > 0).then(|| unsafe { Sized::new(out, size_of::<EmberInstance>()) }).transpose()?;
        world.read_labelled(|world, labels| {
            put(total, world.instances().count() as u32)?;
            let instances =
                world.instances().take(capacity as usize).map(|(handle, _)| labels.instance(handle));
            out.map_or(Ok(()), |out| out.write_all(instances))
        })
    })
}
