//! The recorder without the `profiling` feature: nothing that takes a byte or an instruction.

use super::{Plan, Store};
use crate::base::{Phase, Stopwatch, WorldError};
use crate::compile::Program;
use crate::storage::MemoryTracker;

#[derive(Default)]
pub(crate) struct Recorder {}

#[rustfmt::skip]
impl Recorder {
    #[inline(always)] pub fn register(&mut self, _: &Program, _: &mut MemoryTracker) -> Result<(), WorldError> { Ok(()) }
    #[inline(always)] pub fn holders(&self, _: &Program) -> usize { 0 }
    #[inline(always)] pub fn retain(&mut self, _: impl Fn(&Program) -> bool, _: &mut MemoryTracker) {}
    #[inline(always)] pub fn stopwatch(&self) -> Stopwatch { Stopwatch }
    #[inline(always)] pub fn begin_step(&mut self, _: &mut Store) {}
    #[inline(always)] pub fn note_phase(&mut self, _: Phase, _: &Stopwatch) {}
    #[inline(always)] pub fn note_jobs(&mut self, _: &Plan, _: &Store) {}
    #[inline(always)] pub fn end_step(&mut self, _: &Store) {}
}
