//! Prints the hash that the C and C++ programs in `tests/` have to reach, through the Rust API alone. Given a
//! second path, it also bakes the effect to that.

use emberlane::glam::{Affine3A, Vec3};
use emberlane::{Environment, Program, Spawn, World};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("usage: reference FILE [BAKED]")?;
    let effect = emberlane_formats::load(path, &Default::default())?.effect;
    if let Some(baked) = std::env::args().nth(2) {
        std::fs::write(baked, emberlane_native::bake(&effect))?;
    }
    let program = Program::compile(&effect)?;
    let (mut world, mut environment) = (World::new(), Environment::default());
    environment.wind = Vec3::new(2.0, 0.0, 1.0);
    world.set_environment(environment)?;
    let spawn = |seed| world.spawn(&program, Spawn::at(Vec3::X * seed as f32).seeded(seed));
    let instances = (0..4).map(spawn).collect::<Result<Vec<_>, _>>()?;
    for tick in 0..60 {
        world.set_transform(instances[0], Affine3A::from_translation(Vec3::Z * 0.25 * tick as f32))?;
        world.step(1.0 / 60.0);
    }
    println!("{:016x}", world.state_hash());
    Ok(())
}
