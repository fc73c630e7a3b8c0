//! The part of the game that a rollback takes back: one rocket, and the effects that go with it.

use std::error::Error;

use emberlane::glam::{Affine3A, Vec3};
use emberlane::{Budget, Checkpoint, Handle, HeightField, Priority, Program, Spawn, World, WorldError};

use crate::archive::ARCHIVE;

/// Seconds in one tick.
pub const TICK: f32 = 1.0 / 30.0;

const GRAVITY: Vec3 = Vec3::new(0.0, -9.8, 0.0);
/// The terrain's samples along each side. They are a metre apart.
const SIDE: u32 = 64;

/// A valley that runs along Z.
pub fn terrain_height(x: f32) -> f32 {
    (x - 24.0).abs() * 0.25
}

/// What the player does in one tick.
#[derive(Clone, Copy, Default)]
pub struct Input {
    pub boosts: bool,
}

#[derive(Clone, Copy)]
struct Rocket {
    position: Vec3,
    velocity: Vec3,
    /// Handles outlast a restore, so they can be part of the game's own state.
    exhaust: Handle,
}

pub struct Game {
    pub world: World,
    rocket: Option<Rocket>,
    explosion: Program,
}

/// The game at the start of one tick.
#[derive(Default)]
pub struct Snapshot {
    world: Checkpoint,
    rocket: Option<Rocket>,
}

impl Game {
    pub fn new() -> Result<Self, Box<dyn Error>> {
        let (exhaust, explosion) = (ARCHIVE.program("exhaust.ember")?, ARCHIVE.program("explosion.ember")?);
        let mut world = World::new();
        world.set_budget(Budget::new(2000, 1 << 20))?;
        world.reserve(&exhaust, 4)?;
        world.reserve(&explosion, 4)?;

        let heights: Vec<_> = (0..SIDE * SIDE).map(|sample| terrain_height((sample % SIDE) as f32)).collect();
        world.set_height_fields(&[HeightField::new(heights, SIDE, Affine3A::IDENTITY)?])?;
        let mut environment = world.environment();
        environment.wind = Vec3::new(0.0, 0.0, 1.5);
        world.set_environment(environment)?;

        let (position, velocity) = (Vec3::new(4.0, 6.0, 32.0), Vec3::new(12.0, 8.0, 0.0));
        let exhaust = world.spawn(&exhaust, Spawn::at(position))?;
        Ok(Self { world, rocket: Some(Rocket { position, velocity, exhaust }), explosion })
    }

    pub fn tick(&mut self, input: Input) -> Result<(), WorldError> {
        if let Some(rocket) = self.rocket {
            self.rocket = self.fly(rocket, input)?;
        }
        self.world.step(TICK);
        Ok(())
    }

    /// Returns the rocket, unless it has crashed.
    fn fly(&mut self, mut rocket: Rocket, input: Input) -> Result<Option<Rocket>, WorldError> {
        let (push, thrust) = if input.boosts { (Vec3::Y * 90.0, 240.0) } else { (Vec3::ZERO, 90.0) };
        rocket.velocity += (GRAVITY + push) * TICK;
        rocket.position += rocket.velocity * TICK;
        let ground = terrain_height(rocket.position.x);
        if rocket.position.y > ground {
            self.world.set_transform(rocket.exhaust, Affine3A::from_translation(rocket.position))?;
            self.world.set_parameter(rocket.exhaust, "thrust", thrust)?;
            return Ok(Some(rocket));
        }

        // The smoke lingers, and both instances free themselves when they are over.
        self.world.release(rocket.exhaust)?;
        let impact = Spawn::at(rocket.position.with_y(ground + 0.1))
            .fire_and_forget()
            .adjusted(|controls| controls.priority = Priority::High);
        match self.world.spawn(&self.explosion, impact) {
            // A game goes on without an effect that there is no room for.
            Ok(_) | Err(WorldError::OverBudget { .. }) => Ok(None),
            Err(error) => Err(error),
        }
    }

    pub fn snapshot(&self, snapshot: &mut Snapshot) {
        self.world.checkpoint(&mut snapshot.world);
        snapshot.rocket = self.rocket;
    }

    pub fn rewind(&mut self, snapshot: &Snapshot) -> Result<(), WorldError> {
        self.world.restore(&snapshot.world)?;
        self.rocket = snapshot.rocket;
        Ok(())
    }
}
