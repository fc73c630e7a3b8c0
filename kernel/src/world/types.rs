//! What a host passes to a world and gets back.

use core::fmt;

use glam::{Affine3A, Vec3};

use crate::SimdLevel;
use crate::effect::Blast;

/// Names an instance in the [`World`](super::World) that spawned it. Once that instance has been
/// removed the handle is stale for good, even when another takes its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Handle {
    pub(crate) index: u32,
    pub(crate) generation: u32,
}

/// The settings of a [`World`](super::World).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Config {
    /// The vector instructions to use. With `None`, the fastest that the CPU has.
    pub simd: Option<SimdLevel>,
    /// The most bytes that the world may hold. By default there is no limit.
    pub memory_budget: usize,
    /// Starts the sequence of seeds for instances that are spawned without one.
    pub seed: u64,
    /// Seconds in one step of a prewarm: 1/60 by default. Set it to the game's own step to get
    /// exactly the state that stepping would give.
    pub prewarm_step: f32,
    /// The most prewarm steps, at least 1, that an instance takes in one step of the world. Until it
    /// has taken them all it is not in the view. By default it takes them all at once.
    pub prewarm_steps_per_frame: u32,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            simd: None,
            memory_budget: usize::MAX,
            seed: 0,
            prewarm_step: 1.0 / 60.0,
            prewarm_steps_per_frame: u32::MAX,
        }
    }
}

/// How to start an instance.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Spawn<'a> {
    /// From the effect's frame to the world.
    pub transform: Affine3A,
    /// Equal seeds give equal particles. With `None` it is the effect's, or the world picks one; those that it picks can
    /// change with the version of the `fastrand` crate, so set seeds for anything that you store.
    pub seed: Option<u64>,
    /// Room for live particles in the first pools. The rest get the program's defaults.
    pub capacities: &'a [u32],
}

impl Spawn<'_> {
    /// Unturned and unscaled, at `position`.
    pub fn at(position: Vec3) -> Self {
        Self::with_transform(Affine3A::from_translation(position))
    }

    /// With any transform, mirrored and flattened ones included.
    pub fn with_transform(transform: Affine3A) -> Self {
        Self { transform, ..Self::default() }
    }

    /// The same, with a seed.
    #[must_use]
    pub fn seeded(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }
}

/// Factors that the host can change on a live instance. All are 1 at first.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Controls {
    /// Multiplies every emitter's rate, but not its bursts. At least 0.
    pub rate: f32,
    /// Multiplies the births of every burst, which are then rounded. At least 0.
    pub bursts: f32,
    /// Multiplies the speed at which particles are launched, children too.
    pub speed: f32,
    /// Multiplies time. At least 0, which pauses the instance.
    pub playback: f32,
}

impl Default for Controls {
    fn default() -> Self {
        Self { rate: 1.0, bursts: 1.0, speed: 1.0, playback: 1.0 }
    }
}

/// Counts of particles, over all of an instance's pools.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Alive now.
    pub live: u64,
    /// The most that can be alive.
    pub capacity: u64,
    /// Born since the instance was spawned.
    pub born: u64,
    /// Births that were due but found their pool full, or were past the limit on linked births. A
    /// step of many lifetimes adds those of its births that would not all have fitted at once.
    pub dropped: u64,
    /// Signals and blasts that the host was not told of, as there were [too many](crate::limits::MAX_SIGNALS) in a step.
    pub missed_events: u64,
}

/// Something that happened in a step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// The instance's last particle has died and its emitters are spent. It is reported once, until
    /// the host sets it going again. The instance stays until it is removed.
    Finished(Handle),
    /// A cue or a link has raised a signal.
    #[non_exhaustive]
    Signal {
        /// Whose.
        instance: Handle,
        /// Index into the effect's signals.
        signal: usize,
        /// Where the particle was, or for a cue the instance, in the world.
        position: Vec3,
    },
    /// A volley has set off a blast.
    #[non_exhaustive]
    Blast {
        /// Whose.
        instance: Handle,
        /// Its middle, in the world.
        center: Vec3,
        /// With the instance's scale in its radius.
        blast: Blast,
    },
    /// A particle has hit a surface that reports. A pool reports [a few](crate::limits::MAX_HITS) in a step.
    #[non_exhaustive]
    Hit {
        /// Whose.
        instance: Handle,
        /// Index of the particle's pool.
        pool: usize,
        /// On the surface, in the world.
        point: Vec3,
        /// The surface's, at unit length.
        normal: Vec3,
        /// The particle's before the hit, along the world's axes.
        velocity: Vec3,
    },
}

/// Why a call was refused. The world's particles and instances are as they were, but a call that
/// grows pools may have done part of its work when memory ran out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WorldError {
    /// The handle's instance has been removed.
    StaleHandle,
    /// The named argument is NaN, infinite or past one of the [`limits`](crate::limits).
    OutOfRange(&'static str),
    /// The memory budget is too small.
    OverBudget {
        /// Bytes of the allocation that was refused.
        needed: usize,
        /// Bytes that were left.
        available: usize,
    },
    /// The allocator refused.
    OutOfMemory,
    /// This CPU or this build does not have the level.
    SimdUnavailable(SimdLevel),
}

impl fmt::Display for WorldError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::StaleHandle => f.write_str("the instance has been removed"),
            Self::OutOfRange(name) => write!(f, "the {name} is not finite or is out of range"),
            Self::OverBudget { needed, available } => {
                write!(f, "{needed} more bytes are needed, and the memory budget has {available} left")
            }
            Self::OutOfMemory => f.write_str("out of memory"),
            Self::SimdUnavailable(level) => write!(f, "this CPU or build does not support {level}"),
        }
    }
}

impl core::error::Error for WorldError {}
