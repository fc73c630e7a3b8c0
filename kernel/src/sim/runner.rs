//! What a world tells whoever holds an offloaded pool.

use core::any::Any;

use glam::Vec3;

/// Holds the particles of one pool of one instance, and steps them.
pub trait Runner: Any + Send + Sync {
    /// Does a sub-step, now or later, in the order of the calls. They come on the world's thread.
    ///
    /// Returns any number that stands for the state after it. [`runner_of`]
    /// hands that back, so that a render thread knows how far to catch up.
    fn run(&self, substep: &Substep<'_>) -> u64;
}

/// What happens to each lane of an offloaded pool, in the order of the fields.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Substep<'a> {
    /// What the recipe's `value` function is to return.
    pub values: &'a [f32],
    /// Whether every lane is free, whatever it holds. It is so in the first.
    pub starts_empty: bool,
    /// Is added to each position, birthplace and tail.
    pub shift: Vec3,
    /// Each particle is stepped for so long. With 0 it is not, and only its look may have changed.
    pub seconds: f32,
    /// New particles, which take the place of whatever their lanes hold. Of two for one lane, the later counts.
    pub births: &'a [Births],
    /// Whether a particle that dies is replaced at that instant, by one whose seed is its id plus 0x9E3779B9.
    /// That one is stepped for the rest of the sub-step.
    pub replaces: bool,
    /// Among this many lanes from the first, those that are free by now get a birth each, which is held and not
    /// stepped. It is 0 unless the pool is being kept full, and below the capacity at a lower level of detail.
    pub filled_lanes: u32,
    /// Whether the births that fill lanes start at a random part of their lives.
    pub staggers: bool,
    /// Whether the births that fill lanes are numbered from 0 again. Which lane gets which number does not matter.
    pub renumbers: bool,
    /// The seed of the birth with number n that fills a lane is `first_id` + n × `id_stride`, wrapping.
    pub first_id: u32,
    /// What one birth's seed adds to the last, wrapping.
    pub id_stride: u32,
}

/// Births in a row from one emitter. Birth n, from 0, is stepped for `last` + ⌊(`count` − 1 − n) ÷ `together`⌋ × `interval` seconds.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Births {
    /// The argument of the recipe's `run_launch`.
    pub source: u32,
    /// The lane of the first. The others follow, and go on at 0 after the pool's last lane.
    pub first_lane: u32,
    /// How many there are.
    pub count: u32,
    /// The seed of the first one's id.
    pub first_id: u32,
    /// What each one's seed adds to the last, wrapping.
    pub id_stride: u32,
    /// How many are born at each instant.
    pub together: u32,
    /// Seconds from the last birth to the end of the sub-step.
    pub last: f32,
    /// Seconds between two instants.
    pub interval: f32,
}
