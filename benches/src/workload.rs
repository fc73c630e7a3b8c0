//! What the kernel plays: the files in `workloads/`.

use emberlane::Effect;
use emberlane_formats::{LoadOptions, load};

/// An effect file, and how many instances of it play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Workload {
    /// Its name in reports.
    pub name: &'static str,
    file: &'static str,
    /// How many play at once.
    pub instances: u32,
}

impl Workload {
    /// A fountain with drag and curves, small enough for L2.
    pub const FOUNTAIN_10K: Self = Self::new("fountain 10k", "fountain-10k.particle.json", 1);
    /// The same, small enough for L3.
    pub const FOUNTAIN_100K: Self = Self::new("fountain 100k", "fountain-100k.particle.json", 1);
    /// The same, in main memory.
    pub const FOUNTAIN_1M: Self = Self::new("fountain 1M", "fountain-1m.particle.json", 1);
    /// 2000 fountains of 50 particles.
    pub const SWARM: Self = Self::new("swarm", "fountain-50.particle.json", 2000);
    /// The 100k fountain with noise, two forces and a floor.
    pub const STORM: Self = Self::new("storm", "storm-100k.particle.json", 1);
    /// The 100k fountain with a tenth of it replaced in each frame.
    pub const CHURN: Self = Self::new("churn", "churn-100k.particle.json", 1);

    /// The 100k fountain with an expression in the place of each plain value.
    pub const EXPRESSIONS: Self = Self::new("expressions", "fountain-expressions.ember", 1);
    /// The same with curl noise, a speed limit and colour by speed.
    pub const CURL: Self = Self::new("curl", "fountain-curl.ember", 1);

    /// 6250 particles, each with a ribbon of 16 segments behind it.
    pub const TRAILS: Self = Self::new("trails", "ribbon-trails.ember", 1);
    /// The same with four segments each, which are subdivided into four.
    pub const SMOOTH_TRAILS: Self = Self::new("smooth trails", "ribbon-trails-smooth.ember", 1);
    /// 1000 carriers in one instance, each of which leaves a chain of 100 particles.
    pub const WAKES: Self = Self::new("wakes", "ribbon-wakes.ember", 1);
    /// 2000 instances of one chain of 50 particles.
    pub const CHAINS: Self = Self::new("chains", "ribbon-chain.ember", 2000);
    /// 2000 instances of a ribbon between two nodes, with 17 particles and three subdivisions.
    pub const BLADES: Self = Self::new("blades", "ribbon-blade.ember", 2000);

    /// Each ribbon of about 100,000 segments, and the workload that has as many quads in as many instances.
    pub const RIBBONS: [(Self, Self); 5] = [
        (Self::TRAILS, Self::FOUNTAIN_100K),
        (Self::SMOOTH_TRAILS, Self::FOUNTAIN_100K),
        (Self::WAKES, Self::FOUNTAIN_100K),
        (Self::CHAINS, Self::SWARM),
        (Self::BLADES, Self::SWARM),
    ];
    /// The workloads that differ in size alone.
    pub const FOUNTAINS: [Self; 3] = [Self::FOUNTAIN_10K, Self::FOUNTAIN_100K, Self::FOUNTAIN_1M];
    /// The workloads that differ from the 100k fountain in kind.
    pub const VARIATIONS: [Self; 5] = [Self::SWARM, Self::STORM, Self::CHURN, Self::EXPRESSIONS, Self::CURL];

    const fn new(name: &'static str, file: &'static str, instances: u32) -> Self {
        Self { name, file, instances }
    }

    /// The same with another number of instances.
    #[must_use]
    pub const fn times(self, instances: u32) -> Self {
        Self { instances, ..self }
    }

    /// Loads the file.
    pub fn effect(&self) -> Effect {
        let path = format!("{}/workloads/{}", env!("CARGO_MANIFEST_DIR"), self.file);
        load(path, &LoadOptions::default()).expect("the workload loads").effect
    }
}
