//! What the host can change on a live instance, and its limits on all of them together.

use glam::Vec4;

use super::Page;
use crate::base::{WorldError, checked_amount, checked_number};

/// What the host can change on a live instance, with [`World::adjust`]. By default
/// it plays as authored. All the factors but `speed` are at least 0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Controls {
    /// Multiplies every emitter's rate, but not its bursts.
    pub rate: f32,
    /// Multiplies the births of every burst, which are then rounded.
    pub bursts: f32,
    /// Multiplies the speed at which particles are launched, children too.
    pub speed: f32,
    /// Multiplies time.
    pub playback: f32,
    /// Whether it stands still, whatever `playback` is.
    pub paused: bool,
    /// Multiplies the drawn size of all its particles.
    pub size: f32,
    /// Multiplies their red, green, blue and alpha, in the effect's colour space. Packed colours stop
    /// at 1: to go above that, compile with [`float_colors`](crate::CompileOptions::float_colors).
    pub tint: Vec4,
    /// Its claim on the [`Budget`](super::Budget).
    pub priority: Priority,
    /// Thins its emission with distance.
    pub lod: Option<Lod>,
    /// Whether it sleeps while the host [reports](World::set_visible) it unseen.
    ///
    /// Asleep, it costs almost nothing and is not in the view. When it is seen again, and once a
    /// second from the end of its emission until it has finished, it makes up the time in a bounded number of long sub-steps, where it
    /// then stands, and sends no events for them.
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
    /// With negligible numbers as 0, or an error that names the first which is out of range.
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

/// Less emission further from the [camera](super::Environment::camera). It scales rates, bursts, volleys
/// and pools that are kept full, but not upkeeps, links or what the host asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lod {
    /// Up to this distance, in the world's units, it emits in full.
    pub near: f32,
    /// From this one on, it emits its least. In between the share falls in a straight line.
    pub far: f32,
    /// That share, from 0 to 1. Above 0, a burst keeps at least one birth.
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
    /// What the player has to see.
    High,
}

/// Limits on all instances together. Nothing that lives is taken away for them: what would go past a
/// limit is refused, and lower priorities meet it sooner, which keeps room for the higher ones.
///
/// Both are counted in a way that is the same on every platform and after a restore, so a budget is an
/// input like any other.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Budget {
    /// The most live particles. Births past it are [dropped and counted](super::Stats::dropped).
    pub particles: u64,
    /// The most bytes of particle storage in instances. Past it, spawning and growing fail.
    pub bytes: u64,
    /// [`Priority::Low`] gets no more once this share of a limit is in use. From 0 to 1, and 0.6 by default.
    pub low_share: f32,
    /// Likewise for [`Priority::Normal`], and 0.9 by default. [`Priority::High`] may use all.
    pub normal_share: f32,
}

impl Budget {
    /// No limits, which is what a new world has.
    pub const UNLIMITED: Self = Self::new(u64::MAX, u64::MAX);

    /// These limits, with the default shares. `u64::MAX` is no limit.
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

/// The births that a budget leaves for one sub-step. Its deaths make room in the next.
#[derive(Default)]
pub(crate) struct Quota {
    /// By priority. `None` without a limit.
    ceilings: Option<[u64; 3]>,
    /// The particles at its start, and the births that have been promised since.
    pub taken: u64,
}

impl Quota {
    pub fn new(budget: &Budget, pages: &[Page]) -> Self {
        if budget.particles == u64::MAX {
            return Self::default();
        }
        let ceilings = [Priority::Low, Priority::Normal, Priority::High]
            .map(|priority| budget.ceiling(budget.particles, priority));
        Self { ceilings: Some(ceilings), taken: live_in(pages) }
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

pub(crate) fn live_in(pages: &[Page]) -> u64 {
    pages.iter().flat_map(|page| &page.slabs).map(|slab| u64::from(slab.live)).sum()
}
