//! The kernel, playing the files in `workloads/`.

use emberlane::glam::Vec3;
use emberlane::{Config, Effect, Program, Rayon, SimdLevel, Spawn, World};
use emberlane_formats::{LoadOptions, load};

use crate::{Contender, DT, warmed_up};

/// An effect file, and how many instances of it play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Workload {
    /// Its name in reports.
    pub name: &'static str,
    file: &'static str,
    instances: u32,
}

impl Workload {
    /// A fountain with drag and curves, small enough for L2.
    pub const FOUNTAIN_10K: Self = Self { name: "fountain 10k", file: "fountain-10k", instances: 1 };
    /// The same, small enough for L3.
    pub const FOUNTAIN_100K: Self = Self { name: "fountain 100k", file: "fountain-100k", instances: 1 };
    /// The same, in main memory.
    pub const FOUNTAIN_1M: Self = Self { name: "fountain 1M", file: "fountain-1m", instances: 1 };
    /// 2000 fountains of 50 particles.
    pub const SWARM: Self = Self { name: "swarm", file: "fountain-50", instances: 2000 };
    /// The 100k fountain with noise, two forces and a floor.
    pub const STORM: Self = Self { name: "storm", file: "storm-100k", instances: 1 };
    /// The 100k fountain with a tenth of it replaced in each frame.
    pub const CHURN: Self = Self { name: "churn", file: "churn-100k", instances: 1 };

    /// The workloads that differ in size alone.
    pub const FOUNTAINS: [Self; 3] = [Self::FOUNTAIN_10K, Self::FOUNTAIN_100K, Self::FOUNTAIN_1M];
    /// The workloads that are compared with the 100k fountain.
    pub const VARIATIONS: [Self; 3] = [Self::SWARM, Self::STORM, Self::CHURN];

    /// Loads the file.
    pub fn effect(&self) -> Effect {
        let path = format!("{}/workloads/{}.particle.json", env!("CARGO_MANIFEST_DIR"), self.file);
        load(path, &LoadOptions::default()).expect("the workload loads").effect
    }
}

/// A world that plays one workload, on as many threads as the current `rayon` pool has.
#[derive(Debug)]
pub struct Kernel {
    world: World,
    capacity: u64,
    parallel: bool,
}

impl Kernel {
    /// Spawns the instances on a grid, each with its own seed, and warms them up.
    pub fn new(workload: Workload, simd: SimdLevel, parallel: bool) -> Self {
        let program = Program::compile(&workload.effect()).expect("the workload compiles");
        let mut config = Config::default();
        config.simd = Some(simd);
        let mut world = World::with_config(&config).expect("the level is available");
        for number in 0..workload.instances {
            let place = Vec3::new((number % 50) as f32, 0.0, (number / 50) as f32) * 4.0;
            world.spawn(&program, Spawn::at(place).seeded(number.into())).expect("there is memory");
            // Instances that start together also give birth together, and the fastest frame would
            // then be one without births. So they start in small groups, as they would in a game.
            if number % 20 == 19 {
                world.step(0.0004);
            }
        }
        let capacity = program.capacities().map(u64::from).sum::<u64>() * u64::from(workload.instances);
        warmed_up(Self { world, capacity, parallel })
    }

    /// All that the world holds, for each particle of capacity.
    pub fn bytes_per_particle(&self) -> f64 {
        self.world.bytes() as f64 / self.capacity as f64
    }
}

impl Contender for Kernel {
    fn frame(&mut self) {
        if self.parallel { self.world.step_on(DT, &Rayon) } else { self.world.step(DT) }
    }

    fn particles(&self) -> u64 {
        self.world.live()
    }
}
