//! The time that steps take, by phase, pool, module and operation. `profile` and the viewer both show it.

use std::collections::BTreeMap;

use emberlane::profile::{Pass, Phase, Profile};
use serde::{Deserialize, Serialize};

/// Nanoseconds summed over some steps of a world that plays one effect. A module is a kernel [`Pass`].
#[derive(Clone, Default)]
pub struct Breakdown {
    /// The total weight of the steps, by which a sum is divided to give a mean.
    steps: f64,
    phases: [f64; Phase::ALL.len()],
    pools: Vec<[f64; Pass::ALL.len()]>,
    /// By the index of a pool and the name of a kind of operation.
    operations: BTreeMap<(usize, &'static str), f64>,
}

/// Nanoseconds in a step, over all threads, by the name of a phase, module or operation. Names that took no
/// time are left out.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Costs(BTreeMap<String, f64>);

impl Breakdown {
    /// The times of the one step that `profile` describes.
    pub fn of(profile: &Profile) -> Self {
        let pools = profile.effects.iter().flat_map(|effect| &effect.pools);
        let operations = pools.clone().enumerate().flat_map(|(index, pool)| {
            pool.operations().map(move |(name, time)| ((index, name), time as f64))
        });
        Self {
            steps: 1.0,
            operations: operations.collect(),
            phases: std::array::from_fn(|index| profile.time(Phase::ALL[index]) as f64),
            pools: pools
                .map(|pool| std::array::from_fn(|index| pool.time(Pass::ALL[index]) as f64))
                .collect(),
        }
    }

    /// Adds the steps of `more`, after scaling the earlier ones by `kept`: 1 for a plain mean, less for a moving one.
    pub fn add(&mut self, more: &Self, kept: f64) {
        self.combine(more, |old, new| old * kept + new);
    }

    /// Lowers each time to that of `replay`, which is another run of the same steps.
    pub fn keep_best(&mut self, replay: &Self) {
        match self.steps == 0.0 {
            true => self.clone_from(replay),
            false => self.combine(replay, f64::min),
        }
    }

    /// The mean time of a step in each phase.
    pub fn phases(&self) -> Costs {
        self.means(Phase::ALL.iter().map(|phase| phase.name()), &self.phases)
    }

    /// The mean time of a step in each module, for the pool with this index.
    pub fn pool(&self, pool: usize) -> Costs {
        self.means(Pass::ALL.iter().map(|pass| pass.name()), self.pools.get(pool).map_or(&[], |times| times))
    }

    /// The mean time of a step in each kind of operation, for the pool with this index.
    pub fn operations(&self, pool: usize) -> Costs {
        let sums = self.operations.range((pool, "")..(pool + 1, ""));
        sums.map(|(&(_, name), sum)| (name, sum / self.steps)).collect()
    }

    /// The mean time of a step in each module, summed over all pools.
    pub fn modules(&self) -> Costs {
        (0..self.pools.len()).map(|pool| self.pool(pool)).sum()
    }

    fn means(&self, names: impl Iterator<Item = &'static str>, sums: &[f64]) -> Costs {
        names.zip(sums).map(|(name, sum)| (name, sum / self.steps)).collect()
    }

    fn combine(&mut self, other: &Self, combine: impl Fn(f64, f64) -> f64) {
        self.pools.resize(other.pools.len(), Default::default());
        self.steps = combine(self.steps, other.steps);
        let ours = self.phases.iter_mut().chain(self.pools.as_flattened_mut());
        for (ours, &theirs) in ours.zip(other.phases.iter().chain(other.pools.as_flattened())) {
            *ours = combine(*ours, theirs);
        }
        other.operations.keys().for_each(|&key| _ = self.operations.entry(key).or_default());
        for (key, ours) in &mut self.operations {
            *ours = combine(*ours, other.operations.get(key).copied().unwrap_or(0.0));
        }
    }
}

impl Costs {
    pub fn of(&self, name: &str) -> f64 {
        self.0.get(name).copied().unwrap_or(0.0)
    }

    pub fn total(&self) -> f64 {
        self.0.values().fold(0.0, |sum, time| sum + time)
    }

    /// Each name with its time, the costliest first.
    pub fn ranked(&self) -> Vec<(&str, f64)> {
        let mut all = Vec::from_iter(self.0.iter().map(|(name, &time)| (name.as_str(), time)));
        all.sort_by(|a, b| b.1.total_cmp(&a.1));
        all
    }
}

impl<S: Into<String>> FromIterator<(S, f64)> for Costs {
    fn from_iter<I: IntoIterator<Item = (S, f64)>>(times: I) -> Self {
        let mut sums = BTreeMap::new();
        for (name, time) in times.into_iter().filter(|&(_, time)| time > 0.0) {
            *sums.entry(name.into()).or_default() += time;
        }
        Self(sums)
    }
}

impl std::iter::Sum for Costs {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.flat_map(|part| part.0).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One step, with these times in the forces of two pools, all of it in turbulence.
    fn step(forces: [f64; 2]) -> Breakdown {
        let pool =
            |time| std::array::from_fn(|index| if Pass::ALL[index] == Pass::Forces { time } else { 0.0 });
        let operations = [0, 1].map(|index| ((index, "turbulence"), forces[index])).into();
        Breakdown { steps: 1.0, pools: forces.map(pool).into(), operations, ..Breakdown::default() }
    }

    #[test]
    fn each_time_is_the_best_of_its_replays() {
        let mut best = Breakdown::default();
        [[900.0, 2.0], [10.0, 700.0]].into_iter().for_each(|times| best.keep_best(&step(times)));
        assert_eq!((best.pool(0).total(), best.modules().ranked()), (10.0, vec![("forces", 12.0)]));
        assert_eq!([0, 1].map(|pool| best.operations(pool).total()), [10.0, 2.0]);
    }

    #[test]
    fn means_go_by_the_weight_that_steps_keep() {
        for (kept, mean) in [(1.0, 25.0), (0.5, 30.0), (0.0, 40.0)] {
            let mut sum = Breakdown::default();
            [10.0, 40.0].into_iter().for_each(|time| sum.add(&step([time, 0.0]), kept));
            assert_eq!([sum.modules().of("forces"), sum.operations(0).of("turbulence")], [mean; 2]);
        }
        assert!(Breakdown::default().phases().ranked().is_empty());
    }
}
