//! Limits on all of a world's instances together.

use super::Page;
use crate::base::WorldError;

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
