//! The text that is compared between platforms.

use std::fmt::Write;

use emberlane::{Config, Effect, Program, SimdLevel, World};

use crate::bundle::Bundle;
use crate::scene::{Scene, TICKS};
use crate::{Result, every_function};

/// A line for each effect, and for one that has every function of expressions. The second half of each scene is
/// played from the bundle's save, if it has one, and so only agrees with an unbroken run if a save crosses
/// platforms. This platform's saves take their place.
pub fn report(bundle: &mut Bundle, simd: SimdLevel) -> Result<String> {
    let (mut config, mut text) = (Config::default(), String::new());
    config.simd = Some(simd);
    for (path, effect) in
        bundle.effects()?.into_iter().chain([("every function".into(), every_function::effect())])
    {
        let (line, save) =
            play(&effect, &config, bundle.saves.get(&path)).map_err(|error| format!("{path}: {error}"))?;
        writeln!(text, "{path}: {line}")?;
        bundle.saves.insert(path, save);
    }
    Ok(text)
}

fn play(effect: &Effect, config: &Config, foreign_save: Option<&Vec<u8>>) -> Result<(String, Vec<u8>)> {
    let (program, mut world) = (Program::compile(effect)?, World::with_config(config)?);
    let scene = Scene::new(&program);
    let instance = scene.start(&mut world)?;
    let first_half = scene.play(&mut world, instance, 0..TICKS / 2)?;
    let save = world.save();
    if let Some(bytes) = foreign_save {
        world = World::with_config(config)?;
        world.load(bytes, std::slice::from_ref(&program))?;
    }
    let second_half = scene.play(&mut world, instance, TICKS / 2..TICKS)?;
    let line = format!(
        "effect {:016x}, ticks {first_half:08x} {second_half:08x}, save {:08x}, state {:016x}, born {}",
        effect.fingerprint(),
        crc32fast::hash(&save),
        world.state_hash(),
        world.stats(instance)?.born,
    );
    Ok((line, save))
}
