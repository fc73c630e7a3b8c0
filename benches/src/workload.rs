//! What the kernel plays: the files in `workloads/`, and the project's sample effects.

use emberlane::Effect;
use emberlane_formats::{LoadOptions, load};

/// Effect files, and how many instances of them play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Workload {
    /// Its name in reports.
    pub name: &'static str,
    /// Each group gets an equal share of the instances, which take its files in turn.
    groups: &'static [&'static [&'static str]],
    /// In all.
    pub instances: u32,
}

impl Workload {
    /// A fountain with drag and curves, small enough for L2.
    pub const FOUNTAIN_10K: Self =
        Self::new("fountain 10k", &[&["benches/workloads/fountain-10k.particle.json"]], 1);
    /// The same, small enough for L3.
    pub const FOUNTAIN_100K: Self =
        Self::new("fountain 100k", &[&["benches/workloads/fountain-100k.particle.json"]], 1);
    /// The same, in main memory.
    pub const FOUNTAIN_1M: Self =
        Self::new("fountain 1M", &[&["benches/workloads/fountain-1m.particle.json"]], 1);
    /// 2000 fountains of 50 particles.
    pub const SWARM: Self = Self::new("swarm", &[&["benches/workloads/fountain-50.particle.json"]], 2000);
    /// The 100k fountain with noise, two forces and a floor.
    pub const STORM: Self = Self::new("storm", &[&["benches/workloads/storm-100k.particle.json"]], 1);
    /// The 100k fountain with a tenth of it replaced in each frame.
    pub const CHURN: Self = Self::new("churn", &[&["benches/workloads/churn-100k.particle.json"]], 1);
    /// A hundred instances of each of the five formats, from the samples that play by themselves and
    /// that a level could hold that many of.
    pub const MIXED: Self = Self::new(
        "mixed",
        &[
            &[
                "effects/aurora/aura.mdl",
                "effects/aurora/flame.mdl",
                "effects/aurora/mist.mdl",
                "effects/aurora/smoke.mdl",
            ],
            &["effects/fission/treasure.txt", "effects/fission/wisps.txt"],
            &[
                "effects/campfire.particle.json",
                "effects/debris.particle.json",
                "effects/petals.particle.json",
                "effects/sparks.particle.json",
            ],
            &["effects/rocket-club/lava.ini"],
            &["effects/talesmith/forge.tparticles", "effects/talesmith/portal.tscene"],
        ],
        500,
    );

    /// The workloads that differ in size alone.
    pub const FOUNTAINS: [Self; 3] = [Self::FOUNTAIN_10K, Self::FOUNTAIN_100K, Self::FOUNTAIN_1M];
    /// The workloads that differ from the 100k fountain in kind.
    pub const VARIATIONS: [Self; 4] = [Self::SWARM, Self::STORM, Self::CHURN, Self::MIXED];

    const fn new(name: &'static str, groups: &'static [&'static [&'static str]], instances: u32) -> Self {
        Self { name, groups, instances }
    }

    /// The same with another number of instances.
    #[must_use]
    pub const fn times(self, instances: u32) -> Self {
        Self { instances, ..self }
    }

    /// Loads the files of each group.
    pub fn effects(&self) -> Vec<Vec<Effect>> {
        let load =
            |file: &str| load(format!("{}/../{file}", env!("CARGO_MANIFEST_DIR")), &LoadOptions::default());
        let group = |files: &&[&str]| {
            files.iter().map(|file| load(file).expect("the workload loads").effect).collect()
        };
        self.groups.iter().map(group).collect()
    }

    /// Loads the first file.
    pub fn effect(&self) -> Effect {
        self.effects().swap_remove(0).swap_remove(0)
    }
}
