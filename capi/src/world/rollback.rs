//! Checkpoints in memory, and saves as bytes.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use emberlane::Checkpoint;

use super::EmberWorld;
use crate::boundary::{EmberStatus, Outcome, Registry, given, guard, slice};
use crate::program::EmberProgram;

/// A world's whole state at one moment, for this process only. Keep a ring of them and write into them in turn:
/// they reuse their memory.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmberCheckpoint {
    /// Never 0 for one that exists.
    pub id: u64,
}

static CHECKPOINTS: Registry<Checkpoint> = Registry::new("checkpoint");

/// Makes that of an empty world.
#[unsafe(no_mangle)]
pub extern "C" fn ember_checkpoint_create(out: Option<&mut MaybeUninit<EmberCheckpoint>>) -> EmberStatus {
    guard(|| {
        given(out, "out").map(|out| _ = out.write(EmberCheckpoint { id: CHECKPOINTS.add(Checkpoint::new()) }))
    })
}

/// Frees a checkpoint.
#[unsafe(no_mangle)]
pub extern "C" fn ember_checkpoint_destroy(checkpoint: EmberCheckpoint) -> EmberStatus {
    guard(|| CHECKPOINTS.destroy(checkpoint.id))
}

/// Replaces a checkpoint's contents with the world's present state.
#[unsafe(no_mangle)]
pub extern "C" fn ember_world_checkpoint(world: EmberWorld, checkpoint: EmberCheckpoint) -> EmberStatus {
    guard(|| {
        world.read(|world| {
            CHECKPOINTS.write(checkpoint.id, |checkpoint| {
                world.checkpoint(checkpoint);
                Ok(())
            })
        })
    })
}

/// Puts the world back as it was, ready to be drawn. From there the same calls give the same bits. The instances of
/// that time hold again; forget those that came later, as their numbers will be given out again.
#[unsafe(no_mangle)]
pub extern "C" fn ember_world_restore(world: EmberWorld, checkpoint: EmberCheckpoint) -> EmberStatus {
    guard(|| {
        CHECKPOINTS.read(checkpoint.id, |checkpoint| world.write(|world| Ok(world.restore(checkpoint)?)))
    })
}

/// Takes a whole save, whose bytes last for the call.
pub type EmberWriteFn = Option<unsafe extern "C" fn(user: *mut c_void, bytes: *const u8, length: usize)>;

/// Calls `write` once, with all that a checkpoint holds as bytes that every platform and later release reads.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_world_save(
    world: EmberWorld,
    write: EmberWriteFn,
    user: *mut c_void,
) -> EmberStatus {
    guard(|| {
        let (write, bytes) = (given(write, "write")?, world.read(|world| Ok(world.save()))?);
        // SAFETY: the header's rule for hooks.
        unsafe { write(user, bytes.as_ptr(), bytes.len()) };
        Ok(())
    })
}

/// Restores the world from a save. `programs` must have each effect that was playing, unchanged, in any order. A save
/// that is refused leaves the world as it was. Give a world that loads strangers' saves a `memory_limit`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_world_load(
    world: EmberWorld,
    bytes: *const u8,
    length: usize,
    programs: *const EmberProgram,
    program_count: u32,
) -> EmberStatus {
    guard(|| {
        // SAFETY: the header's rule for arrays.
        let (bytes, programs) =
            unsafe { (slice(bytes, length, "bytes")?, slice(programs, program_count as usize, "programs")?) };
        let programs = programs.iter().map(|program| program.get()).collect::<Outcome<Vec<_>>>()?;
        world.write(|world| Ok(world.load(bytes, &programs)?))
    })
}
