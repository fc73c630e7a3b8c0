//! Checkpoints in memory, and saves as bytes.

use core::ffi::{c_char, c_void};
use core::mem::MaybeUninit;

use emberlane::{Checkpoint, LoadNotice, LoadOutcome, World};

use super::{EmberInstance, EmberWorld, Labels};
use crate::boundary::spare::with_spare;
use crate::boundary::{EmberStatus, Kind, Registry, collect, fallibly, given, guard, refill, slice};
use crate::program::EmberProgram;

/// A world's whole state at one moment, for this process only. Keep a ring of them and write into them in turn:
/// they reuse their memory.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmberCheckpoint {
    /// Never 0 for one that exists.
    pub id: u64,
}

impl Kind for (Checkpoint, Labels) {
    const NOUN: &'static str = "checkpoint";
}

static CHECKPOINTS: Registry<(Checkpoint, Labels)> = Registry::new();

/// Makes that of an empty world.
#[unsafe(no_mangle)]
pub extern "C" fn ember_checkpoint_create(out: Option<&mut MaybeUninit<EmberCheckpoint>>) -> EmberStatus {
    guard(|| {
        given(out, "out")?.write(EmberCheckpoint { id: CHECKPOINTS.add(|_| Ok(Default::default()))? });
        Ok(())
    })
}

/// Frees a checkpoint.
#[unsafe(no_mangle)]
pub extern "C" fn ember_checkpoint_destroy(checkpoint: EmberCheckpoint) -> EmberStatus {
    guard(|| CHECKPOINTS.destroy(checkpoint.id))
}

/// Replaces a checkpoint's contents with the world's present state. If memory runs short, it is left as that of an
/// empty world.
#[unsafe(no_mangle)]
pub extern "C" fn ember_world_checkpoint(world: EmberWorld, checkpoint: EmberCheckpoint) -> EmberStatus {
    guard(|| {
        world.read_labelled(|world, labels| {
            CHECKPOINTS.write(checkpoint.id, |held| {
                refill(held, |(checkpoint, copy)| {
                    copy.copy_after(labels, || {
                        world.checkpoint(checkpoint);
                        Ok(())
                    })
                })
            })
        })
    })
}

/// Puts the world back as it was, ready to be drawn. From there the same calls give the same bits. The instances of
/// that time hold again; forget those that came later, as their numbers will be given out again.
#[unsafe(no_mangle)]
pub extern "C" fn ember_world_restore(world: EmberWorld, checkpoint: EmberCheckpoint) -> EmberStatus {
    guard(|| {
        world.write_labelled(|world, labels| {
            CHECKPOINTS.read(checkpoint.id, |(checkpoint, copy)| {
                labels.copy_after(copy, || Ok(world.restore(checkpoint)?))
            })
        })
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
        let write = given(write, "write")?;
        let bytes = world.read_labelled(|world, labels| fallibly(|| Ok(labels.save(world))))?;
        // SAFETY: the header's rule for hooks.
        unsafe { write(user, bytes.as_ptr(), bytes.len()) };
        Ok(())
    })
}

/// Restores the world from a save. `programs` has the effects that were playing, in any order. They may have been
/// edited: `ember_world_load_notices` lists what did not carry over. A save that is refused leaves the world as it was.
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
        let programs = collect(programs.iter().map(|program| program.get()))?;
        world.write_labelled(|world, labels| {
            // It cannot be undone, so it succeeds even if it has taken spare memory.
            with_spare(|| world.load(bytes, &programs)).0?;
            labels.adopt(emberlane::World::tag_of_save(bytes));
            Ok(())
        })
    })
}

/// What has become of an instance that a load could not bring back as it was.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum EmberLoadOutcome {
    /// None of the others.
    Other = 0,
    /// Its effect has no pool left for some of its particles, so it starts afresh.
    Restarted = 1,
    /// Its program was not among those given, so it is gone.
    Missing = 2,
    /// Several programs could have been its own, so it is gone.
    Ambiguous = 3,
}

/// An instance that a load could not bring back as it was.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmberLoadNotice {
    /// As it was in the saved world.
    pub instance: EmberInstance,
    pub outcome: EmberLoadOutcome,
    /// The key of the program that it played, with no NUL at its end. It lasts until the world's next load.
    pub key: *const c_char,
    /// Its bytes.
    pub key_length: usize,
}

impl EmberLoadNotice {
    fn new(LoadNotice { instance, key, outcome, .. }: &LoadNotice, labels: &Labels) -> Self {
        let outcome = match outcome {
            LoadOutcome::Restarted => EmberLoadOutcome::Restarted,
            LoadOutcome::Missing => EmberLoadOutcome::Missing,
            LoadOutcome::Ambiguous => EmberLoadOutcome::Ambiguous,
            _ => EmberLoadOutcome::Other,
        };
        Self {
            instance: labels.instance(*instance),
            outcome,
            key: key.as_ptr().cast(),
            key_length: key.len(),
        }
    }
}

/// Writes up to `capacity` of the last successful load's notices to `out`, from number `first` on, and sets `count`
/// to the number written. `size` is that of one notice. If there are none, the save opened whole.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_world_load_notices(
    world: EmberWorld,
    first: u32,
    out: *mut EmberLoadNotice,
    size: usize,
    capacity: u32,
    count: Option<&mut MaybeUninit<u32>>,
) -> EmberStatus {
    // SAFETY: the header's rules for sized outputs and arrays.
    guard(|| unsafe {
        world.write_list((World::load_notices, EmberLoadNotice::new), first, out, size, capacity, count)
    })
}
