//! Playing one instance of an effect, and reading its particles.

use emberlane::{
    Effect, Environment, Event, EventKind, Handle, Program, Spawn, World,
    draw::{Camera, Item, Particle, Quad, Sorter},
    glam::{Affine3A, Vec2, Vec3},
};

use crate::{Image, Imported};

/// Seconds in a [`Player`]'s step, by default.
pub const STEP: f32 = 1.0 / 60.0;

/// One instance in a world of its own.
pub struct Player {
    /// The effect that it plays.
    pub effect: Effect,
    /// The pixels of the effect's textures, if it was made by [`Player::of_import`].
    pub images: Vec<Image>,
    /// The instance's world.
    pub world: World,
    /// The instance.
    pub handle: Handle,
    /// The events of all steps so far.
    pub events: Vec<Event>,
    /// What quads and ribbons are seen through. By default it looks along +Y and a little down, with Z up.
    pub camera: Camera,
    velocity: Vec3,
    step: f32,
    steps_taken: u32,
}

/// A pool's row or its name.
pub trait PoolKey: Copy {
    /// The pool's row in `effect`.
    fn row(self, effect: &Effect) -> usize;
}

impl PoolKey for usize {
    fn row(self, _: &Effect) -> usize {
        self
    }
}

impl PoolKey for &str {
    #[track_caller]
    fn row(self, effect: &Effect) -> usize {
        effect.pools.iter().position(|pool| pool.name == self).expect("the pool should exist")
    }
}

impl Player {
    /// Spawns `effect` at the origin, with a fixed seed.
    #[track_caller]
    pub fn new(effect: &Effect) -> Self {
        Self::placed(effect, Affine3A::IDENTITY)
    }

    /// Spawns an import at the origin, with a fixed seed, and keeps its images.
    #[track_caller]
    pub fn of_import(imported: Imported) -> Self {
        Self { images: imported.images, ..Self::new(&imported.effect) }
    }

    /// Spawns `effect` at `transform`, with a fixed seed.
    #[track_caller]
    pub fn placed(effect: &Effect, transform: Affine3A) -> Self {
        Self::spawned(&Program::compile(effect).unwrap(), Spawn::with_transform(transform).seeded(1))
    }

    /// Spawns `program` as `spawn` says.
    #[track_caller]
    pub fn spawned(program: &Program, spawn: Spawn<'_>) -> Self {
        let mut world = World::new();
        Self {
            effect: program.effect().clone(),
            images: Vec::new(),
            handle: world.spawn(program, spawn).unwrap(),
            world,
            events: Vec::new(),
            camera: Camera::orthographic(
                Vec3::new(0.0, -80.0, 60.0),
                Vec3::new(0.0, 0.8, -0.6),
                Vec3::Z,
                10.0,
                100,
            ),
            velocity: Vec3::ZERO,
            step: STEP,
            steps_taken: 0,
        }
    }

    /// Takes steps of this many seconds.
    pub fn with_step(self, step: f32) -> Self {
        Self { step, ..self }
    }

    /// Moves the instance from the origin at a steady velocity.
    pub fn moving(self, velocity: Vec3) -> Self {
        Self { velocity, ..self }
    }

    /// Steps on to `seconds` from the start.
    #[track_caller]
    pub fn at(&mut self, seconds: f32) -> &mut Self {
        let steps = ((seconds / self.step).round() as u32).checked_sub(self.steps_taken);
        self.take_steps(steps.expect("time should not run backward"))
    }

    /// Steps on for `seconds` more.
    pub fn after(&mut self, seconds: f32) -> &mut Self {
        self.take_steps((seconds / self.step).round() as u32)
    }

    fn take_steps(&mut self, count: u32) -> &mut Self {
        for _ in 0..count {
            self.steps_taken += 1;
            if self.velocity != Vec3::ZERO {
                let place = Affine3A::from_translation(self.velocity * self.step * self.steps_taken as f32);
                self.world.set_transform(self.handle, place).unwrap();
            }
            self.world.step(self.step);
            self.events.extend_from_slice(self.world.events());
        }
        self
    }
}

/// The host's calls.
impl Player {
    /// Starts the clip with this name.
    pub fn play(&mut self, clip: &str) {
        self.world.play(self.handle, self.effect.clip(clip).unwrap()).unwrap();
    }

    /// Stops the instance.
    pub fn stop(&mut self) {
        self.world.stop(self.handle).unwrap();
    }

    /// Sends the signal with this name.
    pub fn signal(&mut self, name: &str) {
        self.world.signal(self.handle, self.effect.signal(name).unwrap()).unwrap();
    }

    /// Binds the node with this name to a position in the world.
    pub fn bind(&mut self, node: &str, position: Vec3) {
        let node = self.effect.node(node).unwrap();
        self.world.bind_node(self.handle, node, Some(Affine3A::from_translation(position))).unwrap();
    }

    /// Edits the world's environment.
    pub fn change_environment(&mut self, change: impl FnOnce(&mut Environment)) {
        let mut environment = self.world.environment();
        change(&mut environment);
        self.world.set_environment(environment).unwrap();
    }

    /// The position in the world of the node with this name.
    pub fn position_of(&self, node: &str) -> Vec3 {
        self.world.node_transform(self.handle, self.effect.node(node).unwrap()).unwrap().translation.into()
    }

    /// The value of the parameter with this name.
    pub fn parameter(&self, name: &str) -> f32 {
        self.world.parameter(self.handle, self.effect.parameter(name).unwrap()).unwrap()
    }

    /// The names of the signals that the instance has raised.
    pub fn signals(&self) -> Vec<&str> {
        let name = |event: &Event| match event.kind {
            EventKind::Signal { signal, .. } => Some(self.effect.signals[signal].as_str()),
            _ => None,
        };
        self.events.iter().filter_map(name).collect()
    }

    /// The number of blasts that the instance has raised.
    pub fn blasts(&self) -> usize {
        self.events.iter().filter(|event| matches!(event.kind, EventKind::Blast(_))).count()
    }

    /// Whether the instance has reported its end.
    pub fn has_finished(&self) -> bool {
        self.events.iter().any(|event| event.kind == EventKind::Finished)
    }
}

/// The live particles, and how they are drawn.
impl Player {
    /// The number of particles in all pools.
    pub fn count(&self) -> usize {
        self.world.view().items().map(|item| item.count()).sum()
    }

    /// The particles of all pools, in the view's order.
    pub fn particles(&self) -> Vec<Particle> {
        self.world.view().items().flat_map(|item| item.particles()).collect()
    }

    /// The only particle of the whole effect.
    #[track_caller]
    pub fn single(&self) -> Particle {
        assert_eq!(self.count(), 1, "the effect should have one particle");
        self.particles()[0]
    }

    /// A pool's particles, oldest first.
    #[track_caller]
    pub fn pool(&self, pool: impl PoolKey) -> Vec<Particle> {
        let mut particles: Vec<_> = self.items(pool).flat_map(|item| item.particles()).collect();
        particles.sort_by(|a, b| b.age.total_cmp(&a.age));
        particles
    }

    /// A pool's oldest particle.
    #[track_caller]
    pub fn oldest(&self, pool: impl PoolKey) -> Particle {
        self.pool(pool)[0]
    }

    /// A pool's only particle.
    #[track_caller]
    pub fn only(&self, pool: impl PoolKey) -> Particle {
        assert_eq!(self.pool(pool).len(), 1, "the pool should have one particle");
        self.oldest(pool)
    }

    /// A pool's item in the view.
    #[track_caller]
    pub fn item(&self, pool: impl PoolKey) -> Item<'_> {
        self.items(pool).next().expect("the pool should have particles")
    }

    /// The drawn width and height of a pool's oldest particle.
    #[track_caller]
    pub fn size(&self, pool: impl PoolKey) -> Vec2 {
        self.item(pool).drawn_size(&self.oldest(pool))
    }

    /// The quad of a pool's oldest particle.
    #[track_caller]
    pub fn quad(&self, pool: impl PoolKey) -> Quad {
        self.item(pool).quad(&self.oldest(pool), &self.camera).expect("the particle should be drawn")
    }

    /// The bottom edge and the left edge of [`Player::quad`].
    #[track_caller]
    pub fn sides(&self, pool: impl PoolKey) -> [Vec3; 2] {
        let [top_left, _, bottom_right, bottom_left] = self.quad(pool).corners;
        [bottom_right - bottom_left, top_left - bottom_left]
    }

    /// The unit normal on the front of [`Player::quad`].
    #[track_caller]
    pub fn normal(&self, pool: impl PoolKey) -> Vec3 {
        let [right, up] = self.sides(pool);
        right.cross(up).normalize()
    }

    /// The points along the middle of a pool's ribbon.
    #[track_caller]
    pub fn ribbon(&self, pool: impl PoolKey) -> Vec<Vec3> {
        let quads: Vec<_> =
            self.item(pool).chain(&self.camera, &mut Sorter::new()).map(|quad| quad.corners).collect();
        let start = quads.first().map(|corners| corners[0].midpoint(corners[1]));
        start.into_iter().chain(quads.iter().map(|corners| corners[2].midpoint(corners[3]))).collect()
    }

    /// The first image's texel at a `share` of the way across and down the quad of a particle of the first
    /// pool, with a wrapping sampler.
    pub fn texel(&self, particle: &Particle, share: [f32; 2]) -> [u8; 4] {
        let [from, _, to, _] = self.item(0).quad(particle, &self.camera).unwrap().uvs;
        let Image { width, height, pixels, .. } = &self.images[0];
        let place =
            (from + (to - from) * Vec2::from(share)).fract_gl() * Vec2::new(*width as f32, *height as f32);
        pixels.as_chunks().0[place.y as usize * *width as usize + place.x as usize]
    }

    #[track_caller]
    fn items(&self, pool: impl PoolKey) -> impl Iterator<Item = Item<'_>> {
        let row = pool.row(&self.effect);
        self.world.view().items().filter(move |item| item.pool() == row)
    }
}

/// A world in which one instance of `effect` has played for `seconds`, for a benchmark to step on.
pub fn played(effect: &Effect, seconds: f32) -> World {
    let mut player = Player::new(effect);
    player.at(seconds);
    player.world
}
