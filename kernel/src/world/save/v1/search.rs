//! Reads one instance against a program whose tables may have other lengths than the save's.
//!
//! It is a depth-first search that tries the program's own lengths first. A reading counts only if what comes
//! after it is another slot or the end of the save.

use alloc::{collections::BTreeSet, vec::Vec};

use super::super::instance::{Rows, Saved};
use super::super::pipe::{Pipe, Piped};
use super::{SaveError, columns};
use crate::base::MAX_ROWS;
use crate::compile::Compiled;
use crate::sim::Instance;
use crate::storage::Column;

/// The most rows that a table may have gained or lost, and the most columns besides a trail's.
const SLACK: usize = 64;
/// The values that a search may read, besides a few times the program's own.
const FUEL: usize = 1 << 14;

/// The bytes of a pool and its first slab before any that depend on the number of columns.
const BEFORE_COLUMNS: usize = 25;

/// What the save says is still to come after an instance.
#[derive(Clone, Copy)]
pub(super) struct Following {
    pub slots: usize,
    /// The length of the save's list of fingerprints.
    pub programs: usize,
}

pub(super) struct Reading<'a> {
    pub saved: Saved<'a>,
    /// For each pool, its number of columns.
    pub widths: Vec<usize>,
    /// The bytes after the instance.
    pub left: &'a [u8],
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Carries,
    Values,
    Joints,
    Signalled,
    Pool(usize),
}

struct Search<'a, 'program> {
    program: &'program Compiled,
    following: Following,
    /// How far the lengths of the tables may be from the program's.
    slack: usize,
    fuel: usize,
    /// The parts that have been tried, each with the number of bytes that were left.
    dead_ends: BTreeSet<(Part, usize)>,
    reading: Reading<'a>,
}

impl<'a> Reading<'a> {
    /// Reads an instance. Its tables may have other lengths only if `is_loose`; its columns always may.
    pub fn of(bytes: &'a [u8], program: &Compiled, following: Following, is_loose: bool) -> Option<Self> {
        let slacks = if is_loose { &[1, 2, 4, 16, SLACK][..] } else { &[0] };
        slacks.iter().find_map(|&slack| Self::within(bytes, program, following, slack))
    }

    pub fn nearest(bytes: &'a [u8], program: &Compiled, following: Following) -> Option<Self> {
        Self::of(bytes, program, following, false).or_else(|| Self::of(bytes, program, following, true))
    }

    fn within(bytes: &'a [u8], program: &Compiled, following: Following, slack: usize) -> Option<Self> {
        let (mut pipe, mut saved) = (Pipe::In(bytes), Saved::default());
        pipe.head(&mut saved.head).ok()?;
        let mut search = Search {
            program,
            following,
            slack,
            fuel: FUEL + following.slots + program.room.bytes() as usize,
            dead_ends: BTreeSet::new(),
            reading: Self { saved, widths: Vec::new(), left: bytes },
        };
        search.from(Part::Carries, pipe.left()).map(|()| search.reading)
    }
}

/// The numbers up to `slack` from `expected`, nearest first.
fn around(expected: usize, slack: usize) -> impl Iterator<Item = usize> {
    let others = (1..=slack).flat_map(move |by| [expected.checked_sub(by), Some(expected + by)]);
    [expected].into_iter().chain(others.flatten())
}

impl<'a> Search<'a, '_> {
    fn spend(&mut self, fuel: usize) -> Option<()> {
        let left = self.fuel.checked_sub(fuel);
        self.fuel = left.unwrap_or(0);
        left.map(drop)
    }

    /// Reads the rest of the instance, whose next `part` is at the start of `bytes`.
    fn from(&mut self, part: Part, bytes: &'a [u8]) -> Option<()> {
        self.spend(1)?;
        self.dead_ends.insert((part, bytes.len())).then_some(())?;
        let (program, effect) = (self.program, &self.program.effect);
        match part {
            Part::Carries => {
                let expected = program.schedules.len();
                self.reading.saved.rows.progress =
                    self.table(bytes, expected, Pipe::carry, |search, mut pipe| {
                        let requests = pipe.count(0, 4).ok().filter(|&requests| requests <= MAX_ROWS)?;
                        search.spend(requests)?;
                        let Rows { pending, flags, .. } = &mut search.reading.saved.rows;
                        pending.resize(requests, 0);
                        pipe.words(pending).and_then(|()| pipe.flags(flags.each_mut())).ok()?;
                        search.from(Part::Values, pipe.left())
                    })?;
            }
            Part::Values => {
                let rest = |search: &mut Self, pipe: Pipe<'a>| search.from(Part::Joints, pipe.left());
                self.reading.saved.rows.values =
                    self.table(bytes, effect.parameters.len(), Pipe::value, rest)?;
            }
            Part::Joints => {
                let joint = |pipe: &mut Pipe<'a>, joint: &mut _| {
                    pipe.joint(joint)?;
                    let length_squared: f32 = joint.local.0.to_array().iter().map(|part| part * part).sum();
                    pipe.check("node", length_squared > 0.9)
                };
                let rest = |search: &mut Self, pipe: Pipe<'a>| search.from(Part::Signalled, pipe.left());
                self.reading.saved.rows.joints = self.table(bytes, effect.nodes.len(), joint, rest)?;
            }
            Part::Signalled => {
                let expected = program.room.firings;
                self.reading.saved.rows.signalled =
                    self.table(bytes, expected, Pipe::flag, |search, mut pipe| {
                        let player = &mut search.reading.saved.rows.player;
                        pipe.player(player).ok().filter(|()| player.clip.is_some() || player.time == 0)?;
                        search.from(Part::Pool(0), pipe.left())
                    })?;
            }
            Part::Pool(_) => self.pools(bytes)?,
        }
        Some(())
    }

    /// A list of about `expected` items, after which the `rest` can be read.
    fn table<T: Default>(
        &mut self,
        bytes: &'a [u8],
        expected: usize,
        each: impl Fn(&mut Pipe<'a>, &mut T) -> Piped,
        rest: impl Fn(&mut Self, Pipe<'a>) -> Option<()>,
    ) -> Option<Vec<T>> {
        let (mut pipe, mut items, mut ends) = (Pipe::In(bytes), Vec::new(), Vec::from([bytes]));
        while items.len() < expected + self.slack {
            let mut item = T::default();
            if each(&mut pipe, &mut item).is_err() {
                break;
            }
            items.push(item);
            ends.push(pipe.left());
        }
        self.spend(items.len())?;
        let len = around(expected, self.slack)
            .find(|&len| ends.get(len).is_some_and(|&end| rest(self, Pipe::In(end)).is_some()))?;
        items.truncate(len);
        Some(items)
    }

    fn pools(&mut self, mut bytes: &'a [u8]) -> Option<()> {
        let expected = self.program.pools.len();
        // Each pool's bytes and number of widths tried so far. Effects have too many pools to recurse.
        let mut trail = Vec::new();
        let (mut index, mut tried) = (0, 0);
        loop {
            self.reading.saved.pools.truncate(index);
            self.reading.widths.truncate(index);
            if tried == 0 && index >= expected && self.ends_at(bytes) {
                return Some(());
            }
            let next = (index < expected + self.slack).then(|| self.pool(index, bytes, &mut tried)).flatten();
            if let Some(left) = next {
                if self.dead_ends.insert((Part::Pool(index + 1), left.len())) {
                    trail.push((bytes, tried));
                    (index, bytes, tried) = (index + 1, left, 0);
                }
            } else if (expected.saturating_sub(self.slack)..expected).contains(&index) && self.ends_at(bytes)
            {
                return Some(());
            } else {
                self.spend(1)?;
                ((bytes, tried), index) = (trail.pop()?, index - 1);
            }
        }
    }

    /// Reads a pool with the next width that suits it, and returns the bytes after it.
    fn pool(&mut self, index: usize, bytes: &'a [u8], tried: &mut usize) -> Option<&'a [u8]> {
        let expected =
            self.program.pools.get(index).map_or(Column::ALWAYS, |pool| columns::width(&pool.code.layout));
        let widths = around(expected, expected.max(3 * SLACK)).filter(|&width| width >= Column::ALWAYS);
        for width in widths.skip(*tried) {
            *tried += 1;
            let mut pipe = Pipe::In(bytes);
            let pool = pipe.read_pool(width);
            let read = bytes.len() - pipe.left().len();
            self.spend(1 + (read / 1024).min(16))?;
            let pool = match pool {
                // A pool without room has had no births.
                Ok(pool) if pool.serial == 0 || !pool.slabs.is_empty() => pool,
                Err(error)
                    if read > BEFORE_COLUMNS
                        || (read == BEFORE_COLUMNS && error == SaveError::Invalid("length")) =>
                {
                    continue;
                }
                _ => return None,
            };
            if pool.live() == 0 {
                *tried = usize::MAX;
            }
            self.reading.saved.pools.push(pool);
            self.reading.widths.push(width);
            return Some(pipe.left());
        }
        None
    }

    /// Whether `bytes` start with what follows the instance.
    fn ends_at(&mut self, bytes: &'a [u8]) -> bool {
        let mut pipe = Pipe::In(bytes);
        self.reading.left = bytes;
        for _ in 0..self.following.slots {
            let (mut generation, mut number) = (0, None);
            if pipe.slot(&mut generation, &mut number, self.following.programs).is_err()
                || self.spend(1).is_none()
            {
                return false;
            }
            // A slot is only free once it has had an instance.
            if number.is_some() || generation == 0 {
                return number.is_some() && pipe.head(&mut Instance::default()).is_ok();
            }
        }
        pipe.count(0, 4).is_ok_and(|free| 4 * free == pipe.left().len())
    }
}
