//! What the host can change on a live instance, and its limits on all of them together.

use glam::Vec4;

use super::Store;
use crate::base::{WorldError, checked_amount, checked_number};

/// What the host can change on a live instance, with [`World::adjust`](crate::World::adjust). By default
/// the instance plays as authored. All the factors but `speed` are at least 0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Controls {
    /// Multiplies every emitter's rate, but not its bursts.
    pub rate: f32,
    /// Multiplies the births of every burst, which are then rounded.
    pub bursts: f32,
    /// Multiplies the speed at which particles are launched, children too.
    pub speed: f32,
    /// Multiplies the speed at which the instance's time passes.
    pub playback: f32,
    /// Whether the instance's time stands still, whatever `playback` is.
    pub paused: bool,
    /// Multiplies the drawn size of every particle.
    pub size: f32,
    /// Multiplies every particle's red, green, blue and alpha, in the effect's colour space. Packed colours
    /// stop at 1: to go above that, compile with [`float_colors`](crate::CompileOptions::float_colors).
    pub tint: Vec4,
    /// How much of the [`Budget`] the instance may use.
    pub priority: Priority,
    /// The level of detail, which reduces emission with distance from the camera.
    pub lod: Option<Lod>,
    /// Whether the instance sleeps while the host [reports](crate::World::set_visible) it unseen.
    ///
    /// Asleep, it costs almost nothing and is not in the view. It catches up when it is seen again, and once
    /// a second from the end of its emission until it has finished. That takes a bounded number of long
    /// sub-steps at its present position, which send no events.
    pub sleeps_unseen: bool,
}

impl Default for Controls {
    fn default() -> Self {
        Self {
            rate: 1.0,
            bursts: 1.0,
            speed: 1.0,
            playback: 1.0,
            paused: false,
            size: 1.0,
            tint: Vec4::ONE,
            priority: Priority::Normal,
            lod: None,
            sleeps_unseen: false,
        }
    }
}

impl Controls {
    /// Returns the controls with negligible numbers as 0, or an error that names the first one out of range.
    pub(crate) fn checked(self) -> Result<Self, WorldError> {
        let [r, g, b, a] = self.tint.to_array().map(|channel| checked_amount(channel, "tint"));
        let lod = self.lod.map(|Lod { near, far, least }| {
            match [near, far, least].map(|value| checked_amount(value, "level of detail")) {
                [Ok(near), Ok(far), Ok(least)] if near <= far && least <= 1.0 => Ok(Lod { near, far, least }),
                _ => Err(WorldError::OutOfRange("level of detail")),
            }
        });
        Ok(Self {
            rate: checked_amount(self.rate, "rate")?,
            bursts: checked_amount(self.bursts, "factor on bursts")?,
            speed: checked_number(self.speed, "speed")?,
            playback: checked_amount(self.playback, "playback")?,
            size: checked_amount(self.size, "size")?,
            tint: Vec4::new(r?, g?, b?, a?),
            lod: lod.transpose()?,
            ..self
        })
    }
}

/// Level of detail: less emission further from the [camera](crate::Environment::camera). It scales rates,
/// bursts, triggered bursts and pools that are kept full, but not kept counts, links or the host's requests.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lod {
    /// The distance up to which emission is full, in world units.
    pub near: f32,
    /// The distance from which emission is at `least`, in world units. It falls linearly from `near`.
    pub far: f32,
    /// The share of emission at `far` and beyond, from 0 to 1. Above 0, a burst keeps at least one birth.
    pub least: f32,
}

impl Lod {
    /// Full emission up to `near`, falling to a share of `least` at `far`.
    pub const fn new(near: f32, far: f32, least: f32) -> Self {
        Self { near, far, least }
    }

    pub(super) fn share_at(self, distance: f32) -> f32 {
        if distance <= self.near {
            1.0
        } else if distance >= self.far {
            self.least
        } else {
            self.least + (1.0 - self.least) * ((self.far - distance) / (self.far - self.near))
        }
    }
}

/// How much of a [`Budget`] an instance may help to use up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Priority {
    /// Ambience, which gives way first.
    Low,
    /// Most effects.
    #[default]
    Normal,
    /// What the player has to see. It may use the whole budget.
    High,
}

/// Limits on all instances together. No live particle is removed to meet them: what would go past a
/// limit is refused, and lower priorities reach it sooner, which keeps room for the higher ones.
///
/// Particles and bytes are counted alike on every platform and after a restore, so a budget keeps a world
/// deterministic.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Budget {
    /// The most live particles. Births past it are [dropped and counted](crate::Stats::dropped).
    pub particles: u64,
    /// The most bytes of particle storage in instances. Past it, spawning and growing fail.
    pub bytes: u64,
    /// The share of each limit that [`Priority::Low`] may fill, from 0 to 1. The default is 0.6.
    pub low_share: f32,
    /// The share of each limit that [`Priority::Normal`] may fill, from 0 to 1. The default is 0.9.
    pub normal_share: f32,
}

impl Budget {
    /// No limits, which is what a new world has.
    pub const UNLIMITED: Self = Self::new(u64::MAX, u64::MAX);

    /// A budget with these limits and the default shares. `u64::MAX` is no limit.
    pub const fn new(particles: u64, bytes: u64) -> Self {
        Self { particles, bytes, low_share: 0.6, normal_share: 0.9 }
    }

    pub(crate) fn is_valid(&self) -> bool {
        [self.low_share, self.normal_share].iter().all(|share| (0.0..=1.0).contains(share))
    }

    fn ceiling(&self, limit: u64, priority: Priority) -> u64 {
        let share = [self.low_share, self.normal_share, 1.0][priority as usize];
        if limit == u64::MAX { limit } else { limit.min((limit as f64 * f64::from(share) + 0.5) as u64) }
    }

    /// Whether an instance may take `needed` bytes on top of those that are `taken`.
    pub(crate) fn admit(&self, needed: u64, taken: u64, priority: Priority) -> Result<(), WorldError> {
        let available = self.ceiling(self.bytes, priority).saturating_sub(taken);
        if needed > available { Err(WorldError::OverBudget { needed, available }) } else { Ok(()) }
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self::UNLIMITED
    }
}

/// The births that a budget leaves for one sub-step. Deaths make room only in the next sub-step.
#[derive(Default)]
pub(crate) struct Quota {
    /// The most particles for each priority. `None` without a limit.
    ceilings: Option<[u64; 3]>,
    /// The particles at the start of the sub-step, plus the births promised since.
    pub taken: u64,
}

impl Quota {
    pub fn new(budget: &Budget, store: &Store) -> Self {
        if budget.particles == u64::MAX {
            return Self::default();
        }
        let ceilings = [Priority::Low, Priority::Normal, Priority::High]
            .map(|priority| budget.ceiling(budget.particles, priority));
        Self { ceilings: Some(ceilings), taken: store.live() }
    }

    pub fn is_limited(&self) -> bool {
        self.ceilings.is_some()
    }

    pub fn left(&self, priority: Priority) -> u32 {
        let left =
            self.ceilings.map_or(u64::MAX, |ceilings| ceilings[priority as usize].saturating_sub(self.taken));
        left.try_into().unwrap_or(u32::MAX)
    }
}
