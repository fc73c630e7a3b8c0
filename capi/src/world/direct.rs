//! An instance's clips, signals, parameters, nodes, emitters and pools.

use core::ffi::c_char;
use core::mem::MaybeUninit;

use emberlane::Which;

use super::{EmberInstance, EmberWorld};
use crate::boundary::{EmberStatus, Outcome, given, put, slice, text, with_spare_lists};
use crate::math::EmberTransform;

/// A clip, signal, parameter or node: make one with `ember_named` or `ember_indexed`. A name is searched for in each
/// call, but still holds after a swap.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmberWhich {
    /// The first that has this name.
    pub name: *const c_char,
    /// If that is null, its place in the effect's list.
    pub index: u32,
}

impl EmberWhich {
    /// # Safety
    /// Its name is null, or a C string that stays as it is for `'a`.
    unsafe fn get<'a>(self) -> Outcome<Which<'a>> {
        // SAFETY: the caller's promise.
        Ok(unsafe { text(self.name, "name") }?.map_or(Which::Index(self.index as usize), Which::Name))
    }
}

/// By name. It does not copy the text.
#[unsafe(no_mangle)]
pub extern "C" fn ember_named(name: *const c_char) -> EmberWhich {
    EmberWhich { name, index: crate::EMBER_NONE }
}

/// By index.
#[unsafe(no_mangle)]
pub extern "C" fn ember_indexed(index: u32) -> EmberWhich {
    EmberWhich { name: core::ptr::null(), index }
}

/// Plays a clip from its start. Live particles live on, and a stopped instance emits again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_instance_play(
    world: EmberWorld,
    instance: EmberInstance,
    clip: EmberWhich,
) -> EmberStatus {
    // SAFETY: the header's rule for strings.
    instance.change(world, |world, handle| Ok(world.play(handle, unsafe { clip.get() }?)?))
}

/// Fires the volleys that listen for a signal, at the start of the next step, unless the instance is stopped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_instance_signal(
    world: EmberWorld,
    instance: EmberInstance,
    signal: EmberWhich,
) -> EmberStatus {
    // SAFETY: the header's rule for strings.
    instance.change(world, |world, handle| Ok(world.signal(handle, unsafe { signal.get() }?)?))
}

/// A parameter's present value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_instance_parameter(
    world: EmberWorld,
    instance: EmberInstance,
    parameter: EmberWhich,
    out: Option<&mut MaybeUninit<f32>>,
) -> EmberStatus {
    // SAFETY: the header's rule for strings.
    instance.ask(world, |world, handle| put(out, world.parameter(handle, unsafe { parameter.get() }?)?))
}

/// Sets a parameter. A clip that has keys for it overrides that while it runs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_instance_set_parameter(
    world: EmberWorld,
    instance: EmberInstance,
    parameter: EmberWhich,
    value: f32,
) -> EmberStatus {
    instance.change(world, |world, handle| {
        // SAFETY: the header's rule for strings.
        let parameter = unsafe { parameter.get() }?;
        Ok(with_spare_lists(|| world.set_parameter(handle, parameter, value))?)
    })
}

/// Sets a parameter that is a vector or a colour, from `count` numbers. Each part is also a parameter by itself, whose
/// name ends in `.x`, `.y` or `.z`, or in `.r`, `.g`, `.b` or `.a`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_instance_set_vector_parameter(
    world: EmberWorld,
    instance: EmberInstance,
    name: *const c_char,
    parts: *const f32,
    count: usize,
) -> EmberStatus {
    instance.change(world, |world, handle| {
        // SAFETY: the header's rules for strings and arrays.
        let (name, parts) = unsafe { (text(name, "name")?, slice(parts, count, "parts")?) };
        with_spare_lists(|| Ok(world.set_vector_parameter(handle, given(name, "name")?, parts)?))
    })
}

/// Holds a node, such as a target, at a transform in the world, or with null lets it go. It jumps when it is taken
/// or let go, and otherwise travels there during the next step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_instance_bind_node(
    world: EmberWorld,
    instance: EmberInstance,
    node: EmberWhich,
    transform: Option<&EmberTransform>,
) -> EmberStatus {
    let transform = transform.map(|&transform| transform.into());
    // SAFETY: the header's rule for strings.
    instance.change(world, |world, handle| Ok(world.bind_node(handle, unsafe { node.get() }?, transform)?))
}

/// From a node's frame to the world, as of the last step or teleport.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_instance_node_transform(
    world: EmberWorld,
    instance: EmberInstance,
    node: EmberWhich,
    out: Option<&mut MaybeUninit<EmberTransform>>,
) -> EmberStatus {
    // SAFETY: the header's rule for strings.
    instance
        .ask(world, |world, handle| put(out, world.node_transform(handle, unsafe { node.get() }?)?.into()))
}

/// Has an emitter make `count` particles at the start of the next step, even if the instance is stopped.
#[unsafe(no_mangle)]
pub extern "C" fn ember_instance_emit(
    world: EmberWorld,
    instance: EmberInstance,
    emitter: u32,
    count: u32,
) -> EmberStatus {
    instance.change(world, |world, handle| Ok(world.emit(handle, emitter as usize, count)?))
}

/// Gives a pool room for at least `capacity` live particles.
#[unsafe(no_mangle)]
pub extern "C" fn ember_instance_grow(
    world: EmberWorld,
    instance: EmberInstance,
    pool: u32,
    capacity: u32,
) -> EmberStatus {
    instance.change(world, |world, handle| Ok(world.grow(handle, pool as usize, capacity)?))
}

/// Removes the particle of a pool that has this id, without firing its links, and says whether there was one.
#[unsafe(no_mangle)]
pub extern "C" fn ember_instance_remove_particle(
    world: EmberWorld,
    instance: EmberInstance,
    pool: u32,
    id: u32,
    found: Option<&mut MaybeUninit<bool>>,
) -> EmberStatus {
    instance.change(world, |world, handle| {
        given(found, "found")?.write(world.remove_particle(handle, pool as usize, id)?);
        Ok(())
    })
}
