//! Four scenes that use every feature between them, and the bits that they must end with.
//!
//! Their inputs come from + − × ÷ alone, since a platform's `sin` would change them.

pub mod animated;
pub mod computed;
pub mod hosted;
pub mod plain;

use emberlane::glam::{Affine3A, Vec3A};
use emberlane::{Effect, Handle, SimdLevel, Spawn, World};

use super::FRAME;
use super::digest::{Digest, event_hash};
use super::rig::{compile, config_for};

pub const FRAMES: u32 = 48;

pub const SCRIPTS: [&Script; 4] = [&plain::SCRIPT, &animated::SCRIPT, &hosted::SCRIPT, &computed::SCRIPT];

pub struct Script {
    /// Each effect, with its number of copies.
    pub cast: fn() -> Vec<(Effect, usize)>,
    /// What the game does before a frame.
    pub direct: fn(&mut World, &[Handle], u32),
    /// Changing these breaks every replay that users have stored, so do it only on purpose.
    pub pinned: Digest,
}

/// The effects of all the scenes, with their numbers of copies.
pub fn whole_cast() -> Vec<(Effect, usize)> {
    SCRIPTS.iter().flat_map(|script| (script.cast)()).collect()
}

pub struct Scene {
    pub world: World,
    pub instances: Vec<Handle>,
    script: &'static Script,
}

impl Scene {
    pub fn new(script: &'static Script, level: SimdLevel) -> Self {
        let mut world = World::with_config(&config_for(level)).unwrap();
        let mut instances = Vec::new();
        for (effect, copies) in (script.cast)() {
            let program = compile(&effect);
            for _ in 0..copies {
                let number = instances.len();
                let spawn = Spawn::with_transform(pose(number, 0)).seeded(number as u64 * 0x1_0000_0001);
                instances.push(world.spawn(&program, spawn).unwrap());
            }
        }
        Self { world, instances, script }
    }

    /// Plays to the end. `step` gets the world, the frame's number and its length. The digest covers
    /// the events of all the frames.
    pub fn play(&mut self, mut step: impl FnMut(&mut World, u32, f32)) -> Digest {
        let mut events = 0_u64;
        for frame in 0..FRAMES {
            (self.script.direct)(&mut self.world, &self.instances, frame);
            let dt = match frame {
                9 => 0.0,
                20 => 0.13,
                _ if frame % 7 == 3 => 0.0071,
                _ => FRAME,
            };
            step(&mut self.world, frame, dt);
            events = events.rotate_left(7) ^ event_hash(self.world.events());
        }
        Digest { events, ..Digest::of(&self.world) }
    }
}

/// Moves, turns and stretches from frame to frame. Every fifth instance is mirrored.
pub fn pose(instance: usize, frame: u32) -> Affine3A {
    let (place, time) = ((instance % 17) as f32 * 0.125, frame as f32 / 40.0);
    let half_tangent = place - time;
    let squared = half_tangent * half_tangent;
    let (sin, cos) = (2.0 * half_tangent / (1.0 + squared), (1.0 - squared) / (1.0 + squared));
    let depth = if instance % 5 == 4 { -1.0 } else { 1.0 + time * 0.25 };
    let origin = Vec3A::new(place - time, 0.5 * time * time, 0.3 * place);
    Affine3A::from_cols(Vec3A::new(cos, sin, 0.0), Vec3A::new(-sin, cos, 0.0), Vec3A::Z * depth, origin)
}
