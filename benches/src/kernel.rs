//! The kernel, playing a workload.

use emberlane::glam::Vec3;
use emberlane::{Config, EventKind, Handle, Program, Rayon, SimdLevel, Spawn, World};

use crate::{Contender, DT, Workload, warmed_up};

/// A world that plays one workload, on as many threads as the current `rayon` pool has.
#[derive(Debug)]
pub struct Kernel {
    /// Warmed up.
    pub world: World,
    /// Those that play again, so that the load stays level.
    finished: Vec<Handle>,
    parallel: bool,
}

impl Kernel {
    /// Spawns the instances on a grid, each with its own seed, and warms them up.
    pub fn new(workload: Workload, simd: SimdLevel, parallel: bool) -> Self {
        let program = Program::compile(&workload.effect()).expect("the workload compiles");
        let mut config = Config::default();
        config.simd = Some(simd);
        let mut world = World::with_config(&config).expect("the level is available");
        let instances = workload.instances as usize;
        for number in 0..instances {
            let place = Vec3::new((number % 50) as f32, 0.0, (number / 50) as f32) * 4.0;
            world.spawn(&program, Spawn::at(place).seeded(number as u64)).expect("there is memory");
            // Instances that start together also give birth together, and the fastest frame would
            // then be one without births. So they start in a hundred groups, as they would in a game.
            if instances >= 100 && (number + 1) % (instances / 100) == 0 {
                world.step(0.0004);
            }
        }
        warmed_up(Self::of(world, parallel))
    }

    /// Plays a world as it is.
    pub fn of(world: World, parallel: bool) -> Self {
        Self { world, finished: Vec::new(), parallel }
    }

    /// The same with every instance asleep.
    #[must_use]
    pub fn asleep(mut self) -> Self {
        for handle in self.handles() {
            self.world.adjust(handle, |controls| controls.sleeps_unseen = true).expect("it is there");
            self.world.set_visible(handle, false).expect("it is there");
        }
        self
    }

    fn handles(&self) -> Vec<Handle> {
        self.world.instances().map(|(handle, _)| handle).collect()
    }
}

impl Contender for Kernel {
    fn frame(&mut self) {
        if self.parallel {
            self.world.step_on(DT, &Rayon)
        } else {
            self.world.step(DT)
        }
        let ends = self.world.events().iter().filter(|event| event.kind == EventKind::Finished);
        self.finished.extend(ends.map(|event| event.instance));
        for handle in self.finished.drain(..) {
            self.world.restart(handle).expect("there is memory");
        }
    }

    fn particles(&self) -> u64 {
        self.world.live()
    }
}

/// Starts and ends reserved instances of the swarm's effect, among the swarm. It counts instances, not particles.
pub struct Turnover {
    world: World,
    program: Program,
    handles: Vec<Handle>,
}

impl Turnover {
    const INSTANCES: usize = 200;

    /// With the swarm warmed up.
    pub fn new(simd: SimdLevel) -> Self {
        let mut world = Kernel::new(Workload::SWARM, simd, false).world;
        let program = world.instances().next().expect("the swarm has instances").1.clone();
        world
            .reserve(&program, Workload::SWARM.instances as usize + Self::INSTANCES)
            .expect("there is memory");
        Self { world, program, handles: Vec::new() }
    }
}

impl Contender for Turnover {
    fn frame(&mut self) {
        for number in 0..Self::INSTANCES {
            self.handles.push(
                self.world.spawn(&self.program, Spawn::at(Vec3::X * number as f32)).expect("it is reserved"),
            );
        }
        self.handles.drain(..).for_each(|handle| self.world.remove(handle).expect("it is there"));
    }

    fn particles(&self) -> u64 {
        Self::INSTANCES as u64
    }
}
