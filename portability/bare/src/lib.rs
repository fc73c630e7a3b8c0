//! What a game does with an effect, on a machine that has an allocator and nothing else.
#![no_std]

extern crate alloc;

use alloc::boxed::Box;
use core::error::Error;

use emberlane::draw::Columns;
use emberlane::glam::{Affine3A, Vec3};
use emberlane::{Effect, Program, Spawn, World};

/// Like [`play`], from the bytes of an `.emberc` file.
pub fn play_baked(bytes: &[u8], frames: u32, draw: fn(Columns<'_>)) -> Result<u64, Box<dyn Error>> {
    play(&emberlane_native::unbake(bytes)?, frames, draw)
}

/// Plays a moving instance for so many frames, hands each frame's columns to `draw`, and returns
/// the number of births.
pub fn play(effect: &Effect, frames: u32, draw: fn(Columns<'_>)) -> Result<u64, Box<dyn Error>> {
    let mut world = World::new();
    let instance = world.spawn(&Program::compile(effect)?, Spawn::at(Vec3::ZERO).seeded(1))?;
    for frame in 0..frames {
        world.set_transform(instance, Affine3A::from_translation(Vec3::X * 0.01 * frame as f32))?;
        world.step(1.0 / 60.0);
        world.view().items().flat_map(|item| item.runs()).for_each(draw);
    }
    let born = world.stats(instance)?.born;
    world.remove(instance)?;
    Ok(born)
}

#[cfg(test)]
mod tests {
    use emberlane::effect::{Emitter, Pool};

    #[test]
    fn plays_a_baked_effect() {
        let (mut effect, mut emitter) = (emberlane::Effect::default(), Emitter::new(0));
        emitter.rate = 100.5.into();
        effect.emitters.push(emitter);
        effect.pools.push(Pool::default());
        let born = super::play_baked(&emberlane_native::bake(&effect), 60, |_| {}).unwrap();
        assert!((100..=101).contains(&born), "{born}");
    }
}
