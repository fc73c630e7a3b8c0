//! What the step calls without the `profiling` feature: nothing that takes a byte or an instruction.

#[expect(dead_code, reason = "jobs are timed only with the feature")]
mod parts;

pub(crate) use parts::{Pass, Phase};

use crate::step::Plan;
use crate::storage::{Ledger, Page};
use crate::world::{Instance, Slot};
use crate::{Program, WorldError};

macro_rules! scope {
    ($($name_and_data:expr),+) => {};
}
pub(crate) use scope;

#[derive(Default)]
pub(crate) struct PageTiming {}

pub(crate) struct Stopwatch;

#[rustfmt::skip]
impl Stopwatch {
    #[inline(always)] pub fn lap(&self, _: Pass) {}
    #[inline(always)] pub fn charge(&self, _: Pass, _: &Instance, _: &mut [Page]) {}
    #[inline(always)] pub fn begin_job(&self, _: &mut Page) {}
    #[inline(always)] pub fn end_job(&self, _: &mut Page) {}
    #[inline(always)] pub fn credit(&self, _: &mut Page) {}
}

#[derive(Default)]
pub(crate) struct Recorder {}

#[rustfmt::skip]
impl Recorder {
    #[inline(always)] pub fn enrol(&mut self, _: &Program, _: &mut Ledger) -> Result<(), WorldError> { Ok(()) }
    #[inline(always)] pub fn holders(&self, _: &Program) -> usize { 0 }
    #[inline(always)] pub fn retain(&mut self, _: impl Fn(&Program) -> bool, _: &mut Ledger) {}
    #[inline(always)] pub fn stopwatch(&self) -> Stopwatch { Stopwatch }
    #[inline(always)] pub fn begin_step(&mut self, _: &[Slot], _: &mut [Page]) {}
    #[inline(always)] pub fn note_phase(&mut self, _: Phase, _: &Stopwatch) {}
    #[inline(always)] pub fn note_jobs(&mut self, _: &Plan, _: &[Page]) {}
    #[inline(always)] pub fn end_step(&mut self, _: &[Slot], _: &[Page]) {}
}
