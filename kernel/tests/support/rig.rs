//! A world with one instance in it.

use std::collections::BTreeMap;

use emberlane::draw::{Camera, Item, Particle};
use emberlane::glam::{Affine3A, Vec3};
use emberlane::{
    Config, Controls, Effect, Environment, Event, EventKind, Handle, Program, SimdLevel, Spawn, Stats, World,
    WorldError,
};

use super::{modules, with};

pub const SEED: u64 = 7;

pub fn compile(effect: &Effect) -> Program {
    Program::compile_with(effect, &modules::options()).unwrap_or_else(|error| panic!("{error}"))
}

pub fn config_for(level: SimdLevel) -> Config {
    with(Config::default(), |config| config.simd = Some(level))
}

pub fn world_with(edit: impl FnOnce(&mut Config)) -> World {
    World::with_config(&with(Config::default(), edit)).unwrap()
}

/// At z = 10, looking at the origin with Y up.
pub fn front_camera() -> Camera {
    Camera::perspective(Vec3::Z * 10.0, Vec3::NEG_Z, Vec3::Y, 1.0, 1000)
}

pub fn items_of(world: &World, instance: Handle) -> impl Iterator<Item = Item<'_>> {
    world.view().items().filter(move |item| item.instance() == instance)
}

pub struct Rig {
    pub world: World,
    pub handle: Handle,
}

impl Rig {
    pub fn new(effect: &Effect) -> Self {
        Self::placed(effect, Affine3A::IDENTITY)
    }

    pub fn placed(effect: &Effect, transform: Affine3A) -> Self {
        Self::start(&compile(effect), &Config::default(), Spawn::with_transform(transform).seeded(SEED))
    }

    pub fn start(program: &Program, config: &Config, spawn: Spawn<'_>) -> Self {
        let mut world = World::with_config(config).unwrap();
        let handle = world.spawn(program, spawn).unwrap();
        Self { world, handle }
    }

    /// One rig for each SIMD level that this CPU has.
    pub fn on_every_level(program: &Program) -> impl Iterator<Item = Self> {
        SimdLevel::available()
            .map(|level| Self::start(program, &config_for(level), Spawn::default().seeded(SEED)))
    }

    pub fn step(&mut self, dt: f32) -> &mut Self {
        self.run(1, dt)
    }

    pub fn run(&mut self, steps: u32, dt: f32) -> &mut Self {
        (0..steps).for_each(|_| self.world.step(dt));
        self
    }

    pub fn move_to(&mut self, position: Vec3) -> &mut Self {
        self.world.set_transform(self.handle, Affine3A::from_translation(position)).unwrap();
        self
    }

    pub fn control(&mut self, edit: impl FnOnce(&mut Controls)) -> &mut Self {
        let controls = with(self.world.controls(self.handle).unwrap(), edit);
        self.world.set_controls(self.handle, controls).unwrap();
        self
    }

    pub fn set(&mut self, parameter: usize, value: f32) -> &mut Self {
        self.call(|world, handle| world.set_parameter(handle, parameter, value))
    }

    pub fn bind(&mut self, node: usize, position: Vec3) -> &mut Self {
        self.call(|world, handle| world.bind_node(handle, node, Some(Affine3A::from_translation(position))))
    }

    pub fn surround(&mut self, edit: impl FnOnce(&mut Environment)) -> &mut Self {
        self.call(|world, _| world.set_environment(with(world.environment(), edit)))
    }

    /// Makes a call that must succeed.
    #[track_caller]
    pub fn call(&mut self, call: impl FnOnce(&mut World, Handle) -> Result<(), WorldError>) -> &mut Self {
        call(&mut self.world, self.handle).unwrap();
        self
    }

    pub fn stop(&mut self) -> &mut Self {
        self.call(World::stop)
    }

    /// Whether the last step reported the end.
    pub fn has_finished(&self) -> bool {
        self.world
            .events()
            .iter()
            .any(|event| (event.instance, event.kind) == (self.handle, EventKind::Finished))
    }

    /// The index and position of each signal of the last step.
    pub fn signals(&self) -> Vec<(usize, Vec3)> {
        let signal = |event: &Event| match event.kind {
            EventKind::Signal { signal, .. } if event.instance == self.handle => {
                Some((signal, event.position))
            }
            _ => None,
        };
        self.world.events().iter().filter_map(signal).collect()
    }

    pub fn node(&self, node: usize) -> Affine3A {
        self.world.node_transform(self.handle, node).unwrap()
    }

    pub fn parameter(&self, parameter: usize) -> f32 {
        self.world.parameter(self.handle, parameter).unwrap()
    }

    pub fn restart(&mut self) -> &mut Self {
        self.world.restart(self.handle).unwrap();
        self
    }

    pub fn stats(&self) -> Stats {
        self.world.stats(self.handle).unwrap()
    }

    /// The first pool that has anything to draw.
    pub fn item(&self) -> Item<'_> {
        items_of(&self.world, self.handle).next().expect("nothing is drawn")
    }

    /// The particles of a pool, oldest first.
    pub fn pool(&self, pool: usize) -> Vec<Particle> {
        let items = items_of(&self.world, self.handle).filter(|item| item.pool() == pool);
        with(items.flat_map(|item| item.particles()).collect(), |particles: &mut Vec<Particle>| {
            particles.sort_by(|a, b| b.age.total_cmp(&a.age).then(a.id.cmp(&b.id)));
        })
    }

    /// The particles of the first pool, oldest first.
    pub fn particles(&self) -> Vec<Particle> {
        self.pool(0)
    }

    /// The particles of the first pool, for following them from step to step.
    pub fn by_id(&self) -> BTreeMap<u32, Particle> {
        self.particles().into_iter().map(|particle| (particle.id, particle)).collect()
    }

    /// The one particle of the first pool.
    #[track_caller]
    pub fn only(&self) -> Particle {
        self.only_in(0)
    }

    #[track_caller]
    pub fn only_in(&self, pool: usize) -> Particle {
        let particles = self.pool(pool);
        assert_eq!(particles.len(), 1);
        particles[0]
    }
}
