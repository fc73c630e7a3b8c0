//! Worlds as bytes, for saved games and for joining one that is under way.
//!
//! A save is [`MAGIC`], a `u32` version, a [`Checkpoint`] as that version lays it out, and a `u64`
//! checksum of all before it. The checksum catches damage. Each value is checked as well, so that
//! made-up bytes cannot cause a panic or an endless step either. A [`tag`] may come first.
//!
//! Each version's reader finds the program of each instance, and which of its rows are which saved ones.
//! [`adopt`] makes a checkpoint of that.

mod adopt;
mod choice;
mod instance;
mod outline;
mod particles;
mod pipe;
mod scene;
mod tag;
mod v1;
mod v2;

use alloc::{string::String, vec::Vec};
use core::fmt;

use super::{Checkpoint, World};
use crate::base::{Handle, WorldError};
use crate::compile::Program;
use crate::ops::Context;
use crate::sim::{DrawState, Worker};
use adopt::Loader;
use pipe::{Pipe, checksum};

const MAGIC: &[u8; 8] = b"EMBRSAVE";
/// A later layout takes the next number, and the readers of the earlier ones stay.
const VERSION: u32 = 3;

/// Why a save was refused. The world is as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SaveError {
    /// The bytes are not a saved world.
    NotASave,
    /// A later release wrote the save, in this version of the format.
    TooNew(u32),
    /// The save has been cut short or changed.
    Damaged,
    /// The save is whole, but the named part of it is not one that a world could have.
    Invalid(&'static str),
    /// The save is of version 1 and plays an effect with this [fingerprint](crate::Effect::fingerprint), and
    /// no program is recognisably that effect.
    MissingProgram(u64),
    /// There is not enough memory for the saved world.
    Memory(WorldError),
    /// The save is of version 1, and cannot tell which of several programs is the effect with this
    /// fingerprint. To say which, give that one the fingerprint's 16 hexadecimal digits as its
    /// [key](Program::key).
    AmbiguousProgram(u64),
}

impl fmt::Display for SaveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotASave => f.write_str("the bytes are not a saved world"),
            Self::TooNew(version) => {
                write!(f, "the save has version {version}, and this release reads up to {VERSION}")
            }
            Self::Damaged => f.write_str("the save has been cut short or changed"),
            Self::Invalid(what) => write!(f, "the save has an impossible {what}"),
            Self::MissingProgram(print) => {
                write!(f, "the save plays an effect that was not given: fingerprint {print:016x}")
            }
            Self::Memory(error) => write!(f, "the save does not fit: {error}"),
            Self::AmbiguousProgram(print) => write!(
                f,
                "the save plays an effect that has changed, and cannot tell which program that is: \
                 give the right one the key `{print:016x}`"
            ),
        }
    }
}

impl core::error::Error for SaveError {}

/// An instance that a [load](World::load) could not bring back as it was.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoadNotice {
    /// The instance's handle in the saved world.
    pub instance: Handle,
    /// The [key](Program::key) of the program that the instance played.
    pub key: String,
    /// What has become of the instance.
    pub outcome: LoadOutcome,
}

/// What a [`LoadNotice`] tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoadOutcome {
    /// The effect has no pool left for some particles, so the instance starts afresh, as after a
    /// [swap](World::swap_program). Its handle holds.
    Restarted,
    /// The instance's program was not among those given. The instance is gone, and its handle is stale.
    Missing,
    /// Several programs could have been the instance's own. It is gone, and its handle is stale.
    Ambiguous,
}

impl World {
    /// All that a [`Checkpoint`] holds, as bytes that are the same on every platform and that later releases
    /// read. It names each program by its [key](Program::key). Needs the `serde` feature.
    pub fn save(&self) -> Vec<u8> {
        let (mut checkpoint, mut bytes) = (Checkpoint::new(), [&MAGIC[..], &VERSION.to_le_bytes()].concat());
        self.checkpoint(&mut checkpoint);
        checkpoint.recall();
        let written = v2::write(&mut Pipe::Out(&mut bytes), &mut checkpoint);
        debug_assert!(written.is_ok(), "only reading checks anything");
        bytes.extend(checksum(&bytes).to_le_bytes());
        bytes
    }

    /// [Restores](World::restore) the world from a save. `programs` has the effects that were playing, in any
    /// order, and may have others. The [`Config`](super::Config) is this world's own.
    ///
    /// An effect may have been edited since: its particles carry over where its pools still match.
    /// [`World::load_notices`] lists the instances that had to start afresh, or whose program is not there.
    ///
    /// # Errors
    /// If the bytes are not a whole save, or memory is short. A save of version 1 has no keys, so it also
    /// fails if one of its effects cannot be recognised.
    pub fn load(&mut self, bytes: &[u8], programs: &[Program]) -> Result<(), SaveError> {
        let (_, bytes) = tag::split(bytes);
        let (&version, rest) = match bytes.strip_prefix(MAGIC) {
            Some(rest) => rest.split_first_chunk().ok_or(SaveError::Damaged)?,
            None => return Err(SaveError::NotASave),
        };
        let (body, &sum) = rest.split_last_chunk().ok_or(SaveError::Damaged)?;
        if checksum(&bytes[..bytes.len() - sum.len()]) != u64::from_le_bytes(sum) {
            return Err(SaveError::Damaged);
        }
        let read = match u32::from_le_bytes(version) {
            0 => return Err(SaveError::Invalid("version")),
            1 => v1::read,
            2 => v2::read::<2>,
            3 => v2::read::<3>,
            later => return Err(SaveError::TooNew(later)),
        };
        let (mut loader, mut pipe) = (Loader::new(self), Pipe::In(body));
        pipe.scene(&mut loader.checkpoint)?;
        read(&mut pipe, programs, &mut loader)?;
        let unchecked = core::mem::take(&mut loader.unchecked);
        let (checkpoint, notices) = loader.finish(&mut pipe)?;

        self.restore(&checkpoint).map_err(SaveError::Memory)?;
        self.load_notices = notices;
        unchecked.into_iter().for_each(|handle| self.grow_for_all_inputs(handle));
        let stopwatch = &self.state.recorder.stopwatch();
        let context = &Context::new(&self.state.scenery, None, stopwatch);
        Worker::with(self.state.backend, &mut |worker| {
            for table in self.store.tables.iter_mut().map(|table| &mut **table) {
                let drawn = table.taken.filter(|row| table.rows[row].draw_state != DrawState::Missing);
                drawn.rows().for_each(|row| table.redraw(row, worker, context));
            }
        });
        Ok(())
    }

    /// The instances that the last successful [`World::load`] could not bring back as they were. If there are
    /// none, the save opened whole.
    pub fn load_notices(&self) -> &[LoadNotice] {
        &self.load_notices
    }
}
