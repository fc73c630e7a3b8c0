//! A pool's particles in a save: the live lanes of each column of state.

use alloc::vec::Vec;
use core::ops::Range;

use glam::Vec3;

use super::SaveError;
use super::pipe::{Pipe, Piped};
use crate::base::{Interval, MAX_CAPACITY, MAX_MAGNITUDE, MAX_STATE, MIN_SECONDS, clamped, snap, unit_axis};
use crate::compile::{Compiled, Life};
use crate::effect::fingerprint::word_of;
use crate::effect::{Expiry, Space};
use crate::ops::{SNAPPED, Tiling};
use crate::sim::{PoolState, RequestedRoom, Slab};
use crate::storage::{Column, LANES, Layout, PAGE_LANES, Vector};

/// What a velocity and a position can reach between two clampings to [`MAX_STATE`].
const MAX_SPEED: f32 = 1e24;
const MAX_PLACE: f32 = 1e32;
/// The most that a position or a velocity may be in the world, under any transform, for finite bounds.
const MAX_IN_WORLD: f32 = 1e37;

/// The hash of a [tag](Layout::tagged), and where its columns are among a saved pool's.
pub(super) type Tagged = (u64, Range<usize>);

/// The columns that this release saves.
pub(super) fn columns_of(layout: &Layout) -> Vec<Tagged> {
    let declared = layout.declared.iter().map(|it| (tag_of(&it.name), it.kind.width()));
    in_a_row(layout.tagged().map(|(tag, columns)| (word_of(tag), columns.len())).chain(declared))
}

/// The hash of a declared attribute's tag, which is none of the kernel's own.
fn tag_of(name: &str) -> u64 {
    word_of(&("attribute", name))
}

/// Lays out tags one after another, given their numbers of columns.
pub(super) fn in_a_row(widths: impl Iterator<Item = (u64, usize)>) -> Vec<Tagged> {
    let place = |end: &mut usize, (tag, width)| {
        *end += width;
        Some((tag, *end - width..*end))
    };
    widths.scan(0, place).collect()
}

#[derive(Clone, Default)]
pub(super) struct SavedPool<'a> {
    pub serial: u32,
    pub kept_count: u32,
    pub lapsed: bool,
    pub requested: RequestedRoom,
    pub slabs: Vec<SavedSlab<'a>>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct SavedSlab<'a> {
    pub slab: Slab,
    /// The live particles' values, one column after another.
    bytes: &'a [u8],
}

impl SavedPool<'_> {
    pub fn live(&self) -> u32 {
        self.slabs.iter().map(|saved| u32::from(saved.slab.live)).sum()
    }

    pub fn capacity(&self) -> u32 {
        self.slabs.iter().map(|saved| u32::from(saved.slab.capacity)).sum()
    }
}

impl SavedSlab<'_> {
    /// The values in one of its columns.
    pub fn words(&self, column: usize) -> impl Iterator<Item = u32> {
        let live = usize::from(self.slab.live);
        self.bytes.as_chunks().0[column * live..][..live].iter().copied().map(u32::from_le_bytes)
    }

    /// Its particles as a checkpoint holds them, in `vectors`, which are zero. The columns that it lacks get
    /// what a particle that was born where it is would have. With `adapts`, lives are held to the pool's.
    /// Returns whether they are sound.
    pub fn unpack(
        &self,
        columns: &[Tagged],
        (program, pool): (&Compiled, usize),
        adapts: bool,
        vectors: &mut [Vector],
    ) -> bool {
        let (compiled, live) = (&program.pools[pool], usize::from(self.slab.live));
        let (words, stride): (&mut [u32], _) =
            (bytemuck::cast_slice_mut(vectors), live.next_multiple_of(LANES));
        let at = |column: Column, lane: usize| column.0 * stride + lane;
        for (tag, ours) in compiled.code.layout.tagged() {
            let hash = word_of(tag);
            let theirs = columns.iter().find(|(known, theirs)| *known == hash && theirs.len() == ours.len());
            for (part, column) in ours.enumerate() {
                let (earlier, lanes) = words.split_at_mut(column * stride);
                let lanes = lanes[..live].iter_mut();
                if let Some((_, theirs)) = theirs {
                    lanes.zip(self.words(theirs.start + part)).for_each(|(lane, word)| *lane = word);
                    continue;
                }
                for (lane, word) in lanes.enumerate() {
                    *word = match tag {
                        "number" => lane as u32,
                        "scale" => 1.0_f32.to_bits(),
                        "birthplace" | "tail" | "trail" => earlier[at(Column::POSITION[part % 3], lane)],
                        "axis" => {
                            let velocity =
                                Column::VELOCITY.map(|part| f32::from_bits(earlier[at(part, lane)]));
                            unit_axis(clamped(Vec3::from(velocity)).map(snap))[part].to_bits()
                        }
                        _ => 0,
                    };
                }
            }
        }

        let floats: &mut [f32] = bytemuck::cast_slice_mut(words);
        for declared in &compiled.code.layout.declared {
            // An attribute may take the place of a column of the kernel's that the pool no longer has.
            let is_free = compiled.code.layout.tagged().all(|(tag, _)| tag != declared.name);
            let find = |hash| {
                columns.iter().find(|(known, theirs)| *known == hash && theirs.len() == declared.kind.width())
            };
            let theirs = find(tag_of(&declared.name)).or(find(word_of(&declared.name)).filter(|_| is_free));
            for (part, (column, Interval { min, max })) in declared.columns().zip(declared.ranges).enumerate()
            {
                let mut saved = theirs
                    .into_iter()
                    .flat_map(|(_, theirs)| self.words(theirs.start + part).map(f32::from_bits));
                for value in &mut floats[at(Column(column), 0)..][..live] {
                    let found = saved.next().filter(|it| *it == 0.0 || it.abs() >= SNAPPED).unwrap_or(0.0);
                    // Unlike `max` and `min`, this keeps the sign of a zero.
                    *value = if found < min {
                        min
                    } else if found > max {
                        max
                    } else {
                        found
                    };
                }
            }
        }
        if adapts && matches!(compiled.life, Life::Drawn(..) | Life::Endless) {
            for lane in 0..live {
                // A drawn life can pass the longest by rounding.
                let (limits, life) = (compiled.life_limits, floats[at(Column::LIFE, lane)]);
                let life = if life > limits.max * 1.001 { limits.max } else { life.max(limits.min) };
                floats[at(Column::LIFE, lane)] = life;
                if compiled.expiry == Expiry::Die {
                    floats[at(Column::AGE, lane)] = floats[at(Column::AGE, lane)].min(life);
                }
            }
        }
        let floats = &*floats;
        are_sound(program, pool, |column| &floats[at(column, 0)..][..live])
    }
}

impl<'a> Pipe<'a> {
    /// Writes a pool from the start of a checkpoint's `vectors`, and returns those that are left.
    pub fn write_pool<'v>(
        &mut self,
        state: &mut PoolState,
        layout: &Layout,
        slabs: &mut [Slab],
        mut vectors: &'v mut [Vector],
    ) -> Result<&'v mut [Vector], SaveError> {
        self.pool(&mut state.serial, &mut state.kept_count, &mut state.lapsed, slabs.len())?;
        for slab in slabs {
            self.slab(slab)?;
            let (live, ours) =
                (usize::from(slab.live), usize::from(slab.live).div_ceil(LANES) * layout.trail.end);
            let words: &mut [u32] =
                bytemuck::cast_slice_mut(vectors.split_off_mut(..ours).unwrap_or_default());
            for column in layout
                .tagged()
                .flat_map(|(_, columns)| columns)
                .chain(layout.declared.iter().flat_map(|it| it.columns()))
            {
                self.words(&mut words[column * live.next_multiple_of(LANES)..][..live])?;
            }
        }
        Ok(vectors)
    }

    /// Reads a pool that was written with so many `columns`.
    pub fn read_pool(&mut self, columns: usize) -> Result<SavedPool<'a>, SaveError> {
        let (mut pool, mut capacity) = (SavedPool::default(), 0);
        for _ in 0..self.pool(&mut pool.serial, &mut pool.kept_count, &mut pool.lapsed, 0)? {
            let mut slab = Slab::default();
            self.slab(&mut slab)?;
            capacity += u32::from(slab.capacity);
            self.check("capacity", capacity <= MAX_CAPACITY)?;
            let bytes = self.borrow(columns.saturating_mul(4 * usize::from(slab.live)))?;
            pool.slabs.push(SavedSlab { slab, bytes });
        }
        self.check("upkeep", pool.kept_count <= capacity).map(|()| pool)
    }

    pub fn requested_room(&mut self, RequestedRoom { capacity, is_exact }: &mut RequestedRoom) -> Piped {
        self.u32(capacity)?;
        self.flag(is_exact)?;
        self.check("capacity", *capacity <= MAX_CAPACITY)
    }

    /// Writes or reads a pool's counters, and returns its number of slabs.
    fn pool(
        &mut self,
        serial: &mut u32,
        kept_count: &mut u32,
        lapsed: &mut bool,
        slabs: usize,
    ) -> Result<usize, SaveError> {
        [serial, kept_count].into_iter().try_for_each(|word| self.u32(word))?;
        self.flag(lapsed)?;
        self.count(slabs, 12)
    }

    fn slab(&mut self, Slab { capacity, live, born, .. }: &mut Slab) -> Piped {
        [&mut *capacity, live].into_iter().try_for_each(|count| self.u16(count))?;
        self.u64(born)?;
        let fits = (1..=PAGE_LANES).contains(&usize::from(*capacity)) && live <= capacity;
        self.check("slab", fits && *born < 1 << 48)
    }
}

/// Whether a step could have left these values, so that all that follows from them is finite.
fn are_sound<'a>(program: &Compiled, pool: usize, column: impl Fn(Column) -> &'a [f32]) -> bool {
    let (described, compiled) = (&program.effect.pools[pool], &program.pools[pool]);
    let (layout, lives) = (&compiled.code.layout, compiled.life_limits);
    let within = |which: Column, limit: f32| column(which).iter().all(|value| value.abs() <= limit);
    let factors = [layout.heading(), layout.turn(), layout.scale(), layout.turn_residual()];
    let mut factors = factors.into_iter().flatten().chain(layout.drift().into_iter().flatten());
    let is_driven = matches!(compiled.life, Life::Shared(_));
    let can_outlive = described.expiry != Expiry::Die || is_driven || !described.custom.is_empty();
    let shortest = match compiled.life {
        Life::Shared(_) => 0.0,
        Life::Computed(_) => MIN_SECONDS,
        _ => lives.min,
    };
    let mut spans = column(Column::AGE).iter().zip(column(Column::LIFE));
    let scale = program.basis.scale * if described.space == Space::Local { MAX_MAGNITUDE } else { 1.0 };
    let furthest = MAX_IN_WORLD / scale.max(1.0);
    layout.points().flatten().all(|place| within(place, MAX_PLACE.min(furthest)))
        && Column::VELOCITY.into_iter().all(|part| within(part, MAX_SPEED.min(furthest)))
        && layout.axis().into_iter().flatten().all(|part| within(part, 1.001))
        && layout.span().into_iter().flatten().all(|part| within(part, MAX_STATE))
        && layout.distance().is_none_or(|it| column(it).iter().all(|it| (0.0..Tiling::PERIOD).contains(it)))
        && factors.all(|factor| within(factor, 2.0 * MAX_STATE))
        && layout.residuals().is_none_or(|[x, y, z, age]| {
            [x, y, z].into_iter().all(|part| within(part, MAX_PLACE.min(furthest) * f32::EPSILON))
                && within(age, MAX_STATE * f32::EPSILON)
        })
        && spans.all(|(&age, &life)| {
            (0.0..=2.0 * MAX_STATE).contains(&age) && life >= shortest && (can_outlive || age <= life)
        })
}
