//! When births happen within a sub-step.

use crate::base::{Ticks, snap, to_seconds};

/// Evenly spaced instants of birth, as seconds before the end of the sub-step. They count back from
/// the last, since the latest births are the ones that a very long step has to get right.
#[derive(Clone, Copy)]
pub(crate) struct Instants {
    pub last: f32,
    pub interval: f32,
    /// Births at each instant.
    pub together: u32,
}

impl Instants {
    /// `births` shared out over `groups` instants, from `first` to `last` before the end.
    pub fn spread(first: Ticks, last: Ticks, groups: u64, births: u64) -> Self {
        if groups <= 1 {
            return Self { last: to_seconds(last), interval: 0.0, together: 1 };
        }
        let together = births.div_ceil(groups).clamp(1, u32::MAX.into()) as u32;
        Self { last: to_seconds(last), interval: to_seconds((first - last) / (groups - 1)), together }
    }

    /// All at the start of a sub-step of this length.
    pub fn at_start(step: Ticks) -> Self {
        Self::spread(step, step, 1, 1)
    }

    /// Writes the instants of births in a row, of which the first has `later` births after it.
    #[inline(always)]
    pub fn write(self, later: u32, times_left: &mut [f32]) {
        let back = |instants: u32| snap(self.last + instants as i32 as f32 * self.interval);
        let births = times_left.iter_mut().enumerate().map(|(n, time_left)| (time_left, later - n as u32));
        if self.together == 1 {
            births.for_each(|(time_left, later)| *time_left = back(later));
        } else {
            births.for_each(|(time_left, later)| *time_left = back(later / self.together));
        }
    }
}
