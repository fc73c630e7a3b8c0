//! Requests for births, and the sharing out of an instance's free lanes among them.

use super::{Instance, Pages, Quota};
use crate::base::IdSequence;
use crate::compile::{Compiled, CompiledPool, Instants};
use crate::ops::Trajectory;
use crate::storage::Record;

#[derive(Clone, Copy)]
pub(crate) enum Cause {
    /// A rate, a burst, a triggered burst or a request of the host.
    Schedule(Instants),
    /// A schedule that numbers its own births. `last` is the number of this request's last birth.
    Numbered { instants: Instants, ids: IdSequence, last: u32 },
    /// The birth of all `count` particles of a kept count.
    KeptCount { instants: Instants, count: u32 },
    /// The link with this index emits from `parent`.
    Link { link: u16, parent: Record },
    /// The link with this index moves `particle` to another pool.
    Move { link: u16, particle: Record },
    /// The schedule of an emitter that a particle carries.
    Carried(Carried),
    /// The replacement of the deaths in the slab's vacancy columns.
    Vacancies,
    /// Free lanes in a pool that is kept full. These are born at the end of the sub-step.
    TopUp { staggered: bool },
}

#[derive(Clone, Copy)]
pub(crate) struct Carried {
    pub instants: Instants,
    pub trajectory: Trajectory,
    pub carrier: u32,
    pub ids: IdSequence,
    /// The number of the last birth, among the schedule's births on this carrier.
    pub last: u32,
    /// The births are stepped in 2^`halvings` parts, as a head start can be longer than a sub-step.
    pub halvings: u8,
}

/// Births that one slab has promised room for.
#[derive(Clone, Copy)]
pub(crate) struct SpawnCommand {
    pub cause: Cause,
    pub emitter: u16,
    pub slab: u16,
    pub count: u16,
    /// For births from a link, the number of commands before it in its page that have cargo.
    pub cargo: u16,
    /// Births of the same request that come after this command's first.
    pub later: u32,
    /// The serial number of the first birth.
    pub serial: u32,
    /// The pool's id sequence, copied so that the job need not read the instance.
    pub ids: IdSequence,
}

/// Births that are wanted, and have no lanes yet.
#[derive(Clone, Copy)]
pub(crate) struct Request {
    pub cause: Cause,
    pub emitter: u16,
    pub pool: u16,
    pub wanted: u32,
    /// The most births that may still be placed, whatever room there is.
    allowed: u32,
    /// The schedule whose progress numbers the births, in place of their pool.
    counter: Option<u32>,
}

impl Request {
    pub fn new(cause: Cause, emitter: u16, pool: u16, wanted: u32) -> Self {
        Self { cause, emitter, pool, wanted, allowed: u32::MAX, counter: None }
    }

    /// Cuts what may be placed to what the budget and the pool's family have left. Call it before each try.
    #[inline]
    pub fn ration(&mut self, program: &Compiled, instance: &Instance, pages: &Pages, quota: &Quota) {
        let CompiledPool { family, counts_births, .. } = program.pools[usize::from(self.pool)];
        if family.is_none() && !counts_births && !quota.is_limited() {
            return;
        }
        if counts_births && !matches!(self.cause, Cause::Move { .. }) {
            self.counter =
                program.emitters[usize::from(self.emitter)].counter.map(|schedule| schedule as u32);
        }
        self.allowed =
            if self.adds_particles(program) { quota.left(instance.controls.priority) } else { u32::MAX };
        if let Some(family) = family.filter(|_| !matches!(self.cause, Cause::Move { .. })) {
            let taken = instance.lanes_taken(&program.families[family], pages);
            self.allowed =
                self.allowed.min(instance.pools[usize::from(self.pool)].capacity.saturating_sub(taken));
        }
    }

    /// Whether the births raise the particle count. A move does only if the pool that it leaves replaces it.
    #[inline]
    pub fn adds_particles(&self, program: &Compiled) -> bool {
        let Cause::Move { link, .. } = self.cause else { return true };
        program.pools[program.links[usize::from(link)].pool].replacer.is_some()
    }

    /// Promises as many births as fit to the first slab with room, and returns the index of its page,
    /// which must have space for one more command. `None` when all are placed, or the pool is full.
    #[inline]
    pub fn place_next(&mut self, instance: &mut Instance, pages: &mut Pages) -> Option<usize> {
        let pool = &mut instance.pools[usize::from(self.pool)];
        while self.wanted.min(self.allowed) > 0 && pool.first_open < pool.slabs.end {
            let at = instance.slabs[pool.first_open as usize];
            let room = &mut at.get_mut(pages).room;
            let count = self.wanted.min(self.allowed).min((*room).into()) as u16;
            if count == 0 {
                pool.first_open += 1;
                continue;
            }
            *room -= count;
            let Self { cause, emitter, wanted, .. } = *self;
            let page = &mut *pages[at.page as usize];
            let (mut serial, mut ids) = (pool.serial, pool.ids);
            if let Some(counter) = self.counter {
                let births = &mut instance.progress[counter as usize].births;
                (serial, ids) =
                    (core::mem::replace(births, births.wrapping_add(count.into())), ids.branch(!counter));
            }
            page.commands.push(SpawnCommand {
                cause,
                emitter,
                slab: at.slab,
                count,
                cargo: 0,
                later: wanted - 1,
                serial,
                ids,
            });
            page.load += usize::from(count);
            pool.serial = pool.serial.wrapping_add(count.into());
            self.wanted -= u32::from(count);
            self.allowed -= u32::from(count);
            return Some(at.page as usize);
        }
        None
    }
}
