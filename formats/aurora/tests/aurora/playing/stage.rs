//! One instance in a world of its own, stepped 60 times a second.

use emberlane::{
    Effect, Event, EventKind, Handle, Program, Spawn, World,
    draw::{Camera, Item, Particle, Quad, Sorter},
    glam::{Affine3A, Vec2, Vec3},
};
use emberlane_common::testing::STEP;

pub struct Stage {
    pub effect: Effect,
    pub world: World,
    pub handle: Handle,
    /// All so far.
    pub events: Vec<Event>,
    /// The instance moves steadily from the origin at this.
    pub velocity: Vec3,
    steps: u32,
}

/// Looks north and a little down, from far away.
pub fn camera() -> Camera {
    Camera::orthographic(Vec3::new(0.0, -80.0, 60.0), Vec3::new(0.0, 0.8, -0.6), Vec3::Z, 10.0, 100)
}

impl Stage {
    #[track_caller]
    pub fn new(effect: &Effect) -> Self {
        Self::placed(effect, Affine3A::IDENTITY)
    }

    #[track_caller]
    pub fn placed(effect: &Effect, transform: Affine3A) -> Self {
        let mut world = World::new();
        let program = Program::compile(effect).unwrap();
        let handle = world.spawn(&program, Spawn::with_transform(transform).seeded(1)).unwrap();
        Self { effect: effect.clone(), world, handle, events: Vec::new(), velocity: Vec3::ZERO, steps: 0 }
    }

    pub fn moving(self, velocity: Vec3) -> Self {
        Self { velocity, ..self }
    }

    /// Steps on to `seconds` from the start.
    pub fn at(&mut self, seconds: f32) -> &mut Self {
        let last = (seconds / STEP).round() as u32;
        assert!(last >= self.steps, "time should not run backward");
        while self.steps < last {
            self.steps += 1;
            if self.velocity != Vec3::ZERO {
                let place = Affine3A::from_translation(self.velocity * STEP * self.steps as f32);
                self.world.set_transform(self.handle, place).unwrap();
            }
            self.world.step(STEP);
            self.events.extend_from_slice(self.world.events());
        }
        self
    }

    pub fn count(&self) -> usize {
        self.world.view().items().map(|item| item.count()).sum()
    }

    /// The particles of the pool with this name, oldest first.
    #[track_caller]
    pub fn pool(&self, name: &str) -> Vec<Particle> {
        let mut particles: Vec<_> = self.find(name).iter().flat_map(Item::particles).collect();
        particles.sort_by(|a, b| b.age.total_cmp(&a.age));
        particles
    }

    /// The one particle of a pool.
    #[track_caller]
    pub fn only(&self, name: &str) -> Particle {
        let particles = self.pool(name);
        assert_eq!(particles.len(), 1, "`{name}` should have one particle");
        particles[0]
    }

    #[track_caller]
    pub fn item(&self, name: &str) -> Item<'_> {
        self.find(name).expect("the pool should have particles")
    }

    /// The width and height of a pool's oldest particle.
    #[track_caller]
    pub fn size(&self, name: &str) -> Vec2 {
        self.item(name).drawn_size(&self.pool(name)[0])
    }

    /// The quad of a pool's oldest particle, as [`camera`] sees it.
    #[track_caller]
    pub fn quad(&self, name: &str) -> Quad {
        self.item(name).quad(&self.pool(name)[0], &camera()).expect("the particle should be drawn")
    }

    /// That quad's bottom edge and its left one.
    #[track_caller]
    pub fn sides(&self, name: &str) -> [Vec3; 2] {
        let [top_left, _, bottom_right, bottom_left] = self.quad(name).corners;
        [bottom_right - bottom_left, top_left - bottom_left]
    }

    /// Its unit normal, on the side of its front.
    #[track_caller]
    pub fn normal(&self, name: &str) -> Vec3 {
        let [right, up] = self.sides(name);
        right.cross(up).normalize()
    }

    /// The points along the middle of a pool's ribbon.
    #[track_caller]
    pub fn ribbon(&self, name: &str) -> Vec<Vec3> {
        let quads: Vec<_> =
            self.item(name).chain(&camera(), &mut Sorter::new()).map(|quad| quad.corners).collect();
        let start = quads.first().map(|corners| corners[0].midpoint(corners[1]));
        start.into_iter().chain(quads.iter().map(|corners| corners[2].midpoint(corners[3]))).collect()
    }

    pub fn play(&mut self, clip: &str) {
        self.world.play(self.handle, self.effect.clip(clip).unwrap()).unwrap();
    }

    pub fn stop(&mut self) {
        self.world.stop(self.handle).unwrap();
    }

    pub fn detonate(&mut self) {
        self.world.signal(self.handle, self.effect.signal("detonate").unwrap()).unwrap();
    }

    pub fn bind(&mut self, node: &str, position: Vec3) {
        let node = self.effect.node(node).unwrap();
        self.world.bind_node(self.handle, node, Some(Affine3A::from_translation(position))).unwrap();
    }

    pub fn position_of(&self, node: &str) -> Vec3 {
        self.world.node_transform(self.handle, self.effect.node(node).unwrap()).unwrap().translation.into()
    }

    pub fn parameter(&self, name: &str) -> f32 {
        self.world.parameter(self.handle, self.effect.parameter(name).unwrap()).unwrap()
    }

    pub fn change_environment(&mut self, change: impl FnOnce(&mut emberlane::Environment)) {
        let mut environment = self.world.environment();
        change(&mut environment);
        self.world.set_environment(environment).unwrap();
    }

    /// The names of the signals so far.
    pub fn signals(&self) -> Vec<&str> {
        let name = |event: &Event| match event.kind {
            EventKind::Signal { signal, .. } => Some(self.effect.signals[signal].as_str()),
            _ => None,
        };
        self.events.iter().filter_map(name).collect()
    }

    pub fn blasts(&self) -> usize {
        self.events.iter().filter(|event| matches!(event.kind, EventKind::Blast(_))).count()
    }

    #[track_caller]
    fn find(&self, name: &str) -> Option<Item<'_>> {
        let pool =
            self.effect.pools.iter().position(|pool| pool.name == name).expect("the pool should exist");
        self.world.view().items().find(|item| item.pool() == pool)
    }
}

/// Whether every number of every particle is finite.
pub fn is_finite(world: &World) -> bool {
    world.view().items().all(|item| {
        item.particles().all(|particle| {
            let Particle { position, velocity, age, angle, color, .. } = particle;
            [position, velocity, item.drawn_size(&particle).extend(age)]
                .iter()
                .all(|vector| vector.is_finite())
                && angle.is_finite()
                && color.is_finite()
        })
    })
}

pub fn mean(particles: &[Particle], measure: impl Fn(&Particle) -> f32) -> f32 {
    assert!(!particles.is_empty());
    particles.iter().map(measure).sum::<f32>() / particles.len() as f32
}

/// The least and the greatest.
pub fn range(particles: &[Particle], measure: impl Fn(&Particle) -> f32) -> [f32; 2] {
    assert!(!particles.is_empty());
    particles.iter().map(measure).fold([f32::MAX, f32::MIN], |[least, most], n| [least.min(n), most.max(n)])
}

/// A number or a vector.
pub trait Numbers {
    fn numbers(self) -> Vec<f32>;
}

macro_rules! numbers {
    ($($type:ty => $convert:expr,)*) => {$(
        impl Numbers for $type {
            fn numbers(self) -> Vec<f32> {
                $convert(self).to_vec()
            }
        }
    )*};
}

numbers! {
    f32 => |number| [number],
    usize => |count| [count as f32],
    Vec2 => <[f32; 2]>::from,
    Vec3 => <[f32; 3]>::from,
    emberlane::glam::Vec4 => <[f32; 4]>::from,
}

impl<const N: usize> Numbers for [f32; N] {
    fn numbers(self) -> Vec<f32> {
        self.to_vec()
    }
}

#[track_caller]
pub fn near(found: impl Numbers, expected: impl Numbers, tolerance: f32) {
    crate::support::assert_near(&found.numbers(), &expected.numbers(), tolerance);
}
