//! Starting, moving and ending instances.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use emberlane::{Handle, Spawn, World};

use super::EmberWorld;
use super::controls::EmberControls;
use crate::boundary::{
    Def, EmberStatus, Outcome, given, guard, guard_for, pointers::init, put, read_or, slice,
};
use crate::math::{EmberTransform, ember_transform_at};
use crate::program::EmberProgram;

/// A playing effect, in the world that spawned it. The number holds across a restore and a save, also in
/// the world that takes those over. A world with another `tag` refuses it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct EmberInstance {
    /// Never 0 for one that exists.
    pub id: u64,
}

impl EmberInstance {
    pub(super) fn change<Call>(self, world: EmberWorld, call: Call) -> EmberStatus
    where
        Call: FnOnce(&mut World, Handle) -> Outcome,
    {
        guard_for::<Call>(|| world.write_labelled(|world, labels| call(world, labels.handle(self))))
    }

    pub(super) fn ask<Call>(self, world: EmberWorld, call: Call) -> EmberStatus
    where
        Call: FnOnce(&World, Handle) -> Outcome,
    {
        guard_for::<Call>(|| world.read_labelled(|world, labels| call(world, labels.handle(self))))
    }
}

/// How to start an instance.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmberSpawnDef {
    /// Set by `ember_spawn_def_init`.
    pub size: u32,
    /// From the effect's frame to the world.
    pub transform: EmberTransform,
    /// Whether it has `seed`. If not, it has the effect's, or the world picks one in a way that an upgrade may change.
    pub seeded: bool,
    /// Whether it is removed in the step after it has finished. One that would go on for ever is stopped after one pass.
    pub fire_and_forget: bool,
    /// Equal seeds give equal particles.
    pub seed: u64,
    /// Its controls from the start, or null.
    pub controls: *const EmberControls,
    /// Room for live particles in the first pools. The rest get the program's defaults. A pool that has its default
    /// grows with its controls, parameters and moves.
    pub capacities: *const u32,
    /// Their number.
    pub capacity_count: usize,
    /// The host's own pointer for the instance: see `ember_instance_set_user`.
    pub user: *mut c_void,
}

// SAFETY: it starts with its size, and has only numbers, flags and nullable pointers.
unsafe impl Def for EmberSpawnDef {
    fn defaults() -> Self {
        Self {
            size: 0,
            transform: ember_transform_at(0.0, 0.0, 0.0),
            seeded: false,
            fire_and_forget: false,
            seed: 0,
            controls: core::ptr::null(),
            capacities: core::ptr::null(),
            capacity_count: 0,
            user: core::ptr::null_mut(),
        }
    }
}

/// Sets the defaults: at the origin.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_spawn_def_init(out: *mut EmberSpawnDef, size: usize) -> EmberStatus {
    // SAFETY: the header's rule for sized outputs.
    guard(|| unsafe { init(out, size) })
}

/// Starts an instance. Its first particles, and its prewarm, come in the next step. `def` may be null, and so
/// may `out` if it is to be forgotten.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_instance_spawn(
    world: EmberWorld,
    program: EmberProgram,
    def: *const EmberSpawnDef,
    out: Option<&mut MaybeUninit<EmberInstance>>,
) -> EmberStatus {
    guard(|| {
        // SAFETY: the header's rules for defs and arrays.
        let (def, controls, capacities) = unsafe {
            let def = read_or(def, "def")?;
            (
                def,
                read_or(def.controls, "controls")?,
                slice(def.capacities, def.capacity_count, "capacities")?,
            )
        };
        let mut spawn = Spawn::with_transform(def.transform.into());
        (spawn.seed, spawn.fire_and_forget) = (def.seeded.then_some(def.seed), def.fire_and_forget);
        (spawn.controls, spawn.capacities) = (controls.to_controls()?, capacities);
        let out = if def.fire_and_forget { out } else { Some(given(out, "out")?) };
        let instance =
            world.write_labelled(|world, labels| labels.spawn(world, &program.get()?, spawn, def.user))?;
        out.map_or(Ok(()), |out| put(Some(out), instance))
    })
}

/// Gives an instance a pointer of the host's, which comes back in its info, its events and its items. The library never
/// follows it. A checkpoint and a frame keep it. A save does not, so after a load all are null. Once you have removed
/// the instance or unloaded its program, its events have null, so you may free what it points to.
#[unsafe(no_mangle)]
pub extern "C" fn ember_instance_set_user(
    world: EmberWorld,
    instance: EmberInstance,
    user: *mut c_void,
) -> EmberStatus {
    guard(|| {
        world.write_labelled(|world, labels| {
            let handle = labels.handle(instance);
            world.program(handle)?;
            labels.set_user(handle, user)
        })
    })
}

/// Ends an instance at once, with its particles. Its memory is kept for later ones.
#[unsafe(no_mangle)]
pub extern "C" fn ember_instance_remove(world: EmberWorld, instance: EmberInstance) -> EmberStatus {
    guard(|| {
        world.write_labelled(|world, labels| {
            let handle = labels.handle(instance);
            world.remove(handle)?;
            labels.set_user(handle, core::ptr::null_mut())
        })
    })
}

/// Ends emission and lets the particles live out their lives. An effect that has a closing clip plays that first.
#[unsafe(no_mangle)]
pub extern "C" fn ember_instance_stop(world: EmberWorld, instance: EmberInstance) -> EmberStatus {
    instance.change(world, |world, handle| Ok(world.stop(handle)?))
}

/// Stops it, and has it removed in the step after it has finished: for a trail whose owner is gone.
#[unsafe(no_mangle)]
pub extern "C" fn ember_instance_release(world: EmberWorld, instance: EmberInstance) -> EmberStatus {
    instance.change(world, |world, handle| Ok(world.release(handle)?))
}

/// Removes its particles without firing their links. Emission goes on.
#[unsafe(no_mangle)]
pub extern "C" fn ember_instance_clear(world: EmberWorld, instance: EmberInstance) -> EmberStatus {
    instance.change(world, |world, handle| Ok(world.clear(handle)?))
}

/// Plays it again from its start, and keeps the live particles.
#[unsafe(no_mangle)]
pub extern "C" fn ember_instance_restart(world: EmberWorld, instance: EmberInstance) -> EmberStatus {
    instance.change(world, |world, handle| Ok(world.restart(handle)?))
}

/// Makes it what it would be `seconds` after its spawn, had it always had its present place, controls and
/// parameters. The time passes at the start of the next step, so a step of 0 shows the result.
#[unsafe(no_mangle)]
pub extern "C" fn ember_instance_seek(
    world: EmberWorld,
    instance: EmberInstance,
    seconds: f32,
) -> EmberStatus {
    instance.change(world, |world, handle| Ok(world.seek(handle, seconds)?))
}

/// Moves it. It travels there during the next step, and births are spread along the way.
#[unsafe(no_mangle)]
pub extern "C" fn ember_instance_set_transform(
    world: EmberWorld,
    instance: EmberInstance,
    transform: Option<&EmberTransform>,
) -> EmberStatus {
    instance.change(world, |world, handle| {
        Ok(world.set_transform(handle, (*given(transform, "transform")?).into())?)
    })
}

/// Puts it somewhere at once: nothing is born on the way, or inherits speed from it.
#[unsafe(no_mangle)]
pub extern "C" fn ember_instance_teleport(
    world: EmberWorld,
    instance: EmberInstance,
    transform: Option<&EmberTransform>,
) -> EmberStatus {
    instance
        .change(world, |world, handle| Ok(world.teleport(handle, (*given(transform, "transform")?).into())?))
}

/// Says whether anyone sees it. While nobody does, it sleeps if its controls allow that.
#[unsafe(no_mangle)]
pub extern "C" fn ember_instance_set_visible(
    world: EmberWorld,
    instance: EmberInstance,
    visible: bool,
) -> EmberStatus {
    instance.change(world, |world, handle| Ok(world.set_visible(handle, visible)?))
}
