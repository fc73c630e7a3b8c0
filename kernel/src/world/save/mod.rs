//! Worlds as bytes, for saved games and for joining one that is under way.
//!
//! A save is [`MAGIC`], a `u32` version, a [`Checkpoint`] as [`Pipe::world`] lays it out, and a `u64`
//! checksum of all before it. The checksum catches damage. Each value is checked as well, so that
//! made-up bytes cannot cause a panic or an endless step either.

mod instance;
mod offloaded;
mod pipe;
mod scene;

use alloc::{vec, vec::Vec};
use core::fmt;

use super::{Checkpoint, Slot, World, WorldError};
use crate::Program;
use crate::storage::Kind;
use instance::Particles;
use pipe::{Pipe, Piped, checksum};

const MAGIC: &[u8; 8] = b"EMBRSAVE";
/// A later layout takes the next number, and [`Pipe`] goes on reading this one.
const VERSION: u32 = 1;

/// Why a save was refused. The world is as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SaveError {
    /// The bytes are something else.
    NotASave,
    /// A later release wrote it, in this version of the format.
    TooNew(u32),
    /// It has been cut short or changed.
    Damaged,
    /// It is whole, but this part of it is not one that a world could have.
    Invalid(&'static str),
    /// It plays an effect with this [fingerprint](crate::Effect::fingerprint), and no program has that.
    MissingProgram(u64),
    /// There is not enough memory for it.
    Memory(WorldError),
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
        }
    }
}

impl core::error::Error for SaveError {}

impl World {
    /// All that a [`Checkpoint`] holds, as bytes that are the same on every platform and that later releases
    /// read. It names each program by its effect's [fingerprint](crate::Effect::fingerprint). Needs the `serde` feature.
    pub fn save(&self) -> Vec<u8> {
        let (mut checkpoint, mut bytes) = (Checkpoint::new(), [&MAGIC[..], &VERSION.to_le_bytes()].concat());
        self.checkpoint(&mut checkpoint);
        checkpoint.recall();
        let written = Pipe::Out(&mut bytes).world(&mut checkpoint, &[]);
        debug_assert!(written.is_ok(), "only reading checks anything");
        bytes.extend(checksum(&bytes).to_le_bytes());
        bytes
    }

    /// [Restores](World::restore) the world from a save. `programs` must have each effect that was playing, unchanged,
    /// in any order. The [`Config`](super::Config) is this world's own.
    ///
    /// # Errors
    /// If the bytes are not a whole save, a program is missing, or memory is short. A few bytes can ask for
    /// large pools, so give a world that loads strangers' saves a [`memory_limit`](super::Config::memory_limit).
    pub fn load(&mut self, bytes: &[u8], programs: &[Program]) -> Result<(), SaveError> {
        let (&version, rest) = match bytes.strip_prefix(MAGIC) {
            Some(rest) => rest.split_first_chunk().ok_or(SaveError::Damaged)?,
            None => return Err(SaveError::NotASave),
        };
        let (body, &sum) = rest.split_last_chunk().ok_or(SaveError::Damaged)?;
        if checksum(&bytes[..bytes.len() - sum.len()]) != u64::from_le_bytes(sum) {
            return Err(SaveError::Damaged);
        }
        match u32::from_le_bytes(version) {
            VERSION => {}
            0 => return Err(SaveError::Invalid("version")),
            later => return Err(SaveError::TooNew(later)),
        }
        let (mut checkpoint, mut pipe) = (Checkpoint::new(), Pipe::In(body));
        pipe.world(&mut checkpoint, programs)?;
        pipe.check("length", matches!(pipe, Pipe::In([])))?;
        self.restore(&checkpoint).map_err(SaveError::Memory)?;
        let stopwatch = self.state.recorder.stopwatch();
        for index in (0..self.state.used).filter(|&index| self.state.slots[index].instance.drawn) {
            self.state.redraw(index, &mut self.store.pages, &stopwatch);
        }
        Ok(())
    }
}

impl Pipe<'_> {
    /// To read one, pass an empty checkpoint and the programs that are `known`.
    fn world(&mut self, checkpoint: &mut Checkpoint, known: &[Program]) -> Piped {
        self.u64(&mut checkpoint.time)?;
        self.u64(&mut checkpoint.next_seed)?;
        self.budget(&mut checkpoint.budget)?;
        self.surroundings(&mut checkpoint.surroundings)?;
        let programs = self.programs(&checkpoint.slots, known)?;

        let Checkpoint { slots, slabs, vectors, .. } = checkpoint;
        let mut particles = Particles { slabs, vectors, next_slab: 0, next_vector: 0 };
        for index in 0..self.count(slots.len(), 5)? {
            slots.extend(self.is_reading().then(Slot::default));
            let Slot { generation, program, instance } = &mut slots[index];
            let mut number =
                program.as_ref().and_then(|program| programs.iter().position(|other| other == program));
            self.u32(generation)?;
            self.option(&mut number, 0, |pipe, number| pipe.index("program", number, programs.len()))?;
            let Some(program) = number.map(|number| program.insert(programs[number].clone()).compiled())
            else {
                continue;
            };
            self.instance(instance, program)?;
            (0..program.pools.len())
                .try_for_each(|pool| self.pool(instance, program, pool, &mut particles))?;
            let patience = instance.patience;
            instance.refresh(program);
            instance.patience = patience;
        }

        let free = self.count(checkpoint.free_slots.len(), 4)?;
        checkpoint.free_slots.resize(free, 0);
        self.words(&mut checkpoint.free_slots)?;
        let mut is_free: Vec<_> = checkpoint.slots.iter().map(|slot| slot.program.is_none()).collect();
        let mut listed = checkpoint.free_slots.iter();
        self.check(
            "list of free slots",
            listed.all(|&index| is_free.get_mut(index as usize).is_some_and(core::mem::take)),
        )?;
        if self.is_reading() {
            checkpoint.take_stock();
        }
        Ok(())
    }

    /// Their fingerprints, in the order in which the slots first play them.
    fn programs(&mut self, slots: &[Slot], known: &[Program]) -> Result<Vec<Program>, SaveError> {
        let mut programs = vec![];
        for program in slots.iter().filter_map(|slot| slot.program.as_ref()) {
            programs.extend((!programs.contains(program)).then(|| program.clone()));
        }
        let prints: Vec<_> = known.iter().map(|program| program.effect().fingerprint()).collect();
        for index in 0..self.count(programs.len(), 8)? {
            let mut print = programs.get(index).map_or(0, |program| program.effect().fingerprint());
            self.u64(&mut print)?;
            if self.is_reading() {
                let found = prints
                    .iter()
                    .position(|&other| other == print)
                    .ok_or(SaveError::MissingProgram(print))?;
                programs.push(known[found].clone());
            }
        }
        Ok(programs)
    }
}

impl Checkpoint {
    /// Lists the programs and the kinds of slab of one that has been read.
    fn take_stock(&mut self) {
        let mut slabs = self.slabs.iter();
        self.blast_room = self.surroundings.blasts.len();
        for Slot { program, instance, .. } in &self.slots {
            let Some(program) = program else { continue };
            self.blast_room += program.compiled().blasts;
            match self.programs.iter_mut().find(|(known, _)| known == program) {
                Some((_, live)) => *live += 1,
                None => self.programs.push((program.clone(), 1)),
            }
            for (pool, state) in instance.pools.iter().enumerate() {
                let classes = slabs
                    .by_ref()
                    .take(state.slabs.len())
                    .map(|slab| Kind::new(program, pool, slab.capacity.into()).class);
                self.kinds.extend(classes.map(|class| (program.clone(), pool, class, 1)));
            }
        }
        self.sort_kinds();
    }
}
