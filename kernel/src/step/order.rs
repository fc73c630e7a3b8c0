//! Requests for births, and the sharing out of an instance's free lanes among them.

use crate::program::snap;
use crate::storage::{Page, Record};
use crate::world::Instance;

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

#[derive(Clone, Copy)]
pub(crate) enum Cause {
    /// A rate or a burst.
    Schedule(Instants),
    /// The link with this index.
    Link { link: u16, parent: Record },
    /// The deaths in the slab's vacancy columns.
    Vacancies,
    /// Free lanes in a pool that is kept full. These are born at the end of the sub-step.
    TopUp { staggered: bool },
}

/// Births that one slab has promised room for.
#[derive(Clone, Copy)]
pub(crate) struct Order {
    pub cause: Cause,
    pub emitter: u16,
    pub slab: u16,
    pub count: u16,
    /// Births of the same request that come after the first of these.
    pub later: u32,
    /// The serial number of the first.
    pub serial: u32,
}

/// Births that are wanted, and have no lanes yet.
#[derive(Clone, Copy)]
pub(crate) struct Request {
    pub cause: Cause,
    pub emitter: u16,
    pub pool: u16,
    pub wanted: u32,
}

impl Request {
    pub fn new(cause: Cause, emitter: u16, pool: u16, wanted: u32) -> Self {
        Self { cause, emitter, pool, wanted }
    }

    /// Promises as many as fit to the first slab with room, and returns the index of its page,
    /// which must have space for one more order. `None` when all are placed, or the pool is full.
    #[inline]
    pub fn place_next(&mut self, instance: &mut Instance, pages: &mut [Page]) -> Option<usize> {
        let pool = &mut instance.pools[usize::from(self.pool)];
        while self.wanted > 0 && pool.first_open < pool.slabs.end {
            let at = instance.slabs[pool.first_open as usize];
            let room = &mut at.get_mut(pages).room;
            let count = self.wanted.min((*room).into()) as u16;
            if count == 0 {
                pool.first_open += 1;
                continue;
            }
            *room -= count;
            let Self { cause, emitter, wanted, .. } = *self;
            let page = &mut pages[at.page as usize];
            page.orders.push(Order {
                cause,
                emitter,
                slab: at.slab,
                count,
                later: wanted - 1,
                serial: pool.serial,
            });
            page.load += usize::from(count);
            pool.serial = pool.serial.wrapping_add(count.into());
            self.wanted -= u32::from(count);
            return Some(at.page as usize);
        }
        None
    }
}
