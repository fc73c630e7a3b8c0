//! The timers without the `profiling` feature: nothing that takes a byte or an instruction.

use crate::base::Pass;

macro_rules! scope {
    ($($name_and_data:expr),+) => {};
}
pub(crate) use scope;

#[derive(Default)]
pub(crate) struct PageTiming {}

pub(crate) struct Stopwatch;

#[rustfmt::skip]
impl Stopwatch {
    pub fn idle() -> Self { Self }
    #[inline(always)] pub fn lap(&self, _: Pass) {}
    #[inline(always)] pub fn lap_operation(&self, _: Pass, _: usize) {}
    #[inline(always)] pub fn charge<'a>(&self, _: Pass, _: impl FnOnce() -> Option<&'a mut PageTiming>) {}
    #[inline(always)] pub fn begin_job(&self, _: &mut PageTiming) {}
    #[inline(always)] pub fn end_job(&self, _: &mut PageTiming) {}
    #[inline(always)] pub fn credit(&self, _: &mut PageTiming) {}
}
