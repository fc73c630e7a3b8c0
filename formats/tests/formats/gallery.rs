//! Each sample effect is the same wherever it is placed, and at any frame rate.

use std::collections::BTreeMap;

use emberlane::glam::Vec3;
use emberlane::{Program, Spawn, World};
use emberlane_formats::{LoadOptions, MemorySource, load_from};

use crate::support::samples;

const SECONDS: u32 = 2;

fn gallery() -> Vec<(String, Program)> {
    let files = samples();
    let source =
        files.iter().fold(MemorySource::default(), |source, (path, bytes)| source.with(path, bytes.clone()));
    let loaded = files.into_iter().filter(|(path, _)| !path.contains("parts/")).filter_map(|(path, _)| {
        let effect = load_from(&source, &path, &LoadOptions::default()).ok()?.effect;
        Some((path, Program::compile(&effect).unwrap()))
    });
    let loaded = Vec::from_iter(loaded);
    assert!(loaded.len() >= 35, "{}", loaded.len());
    loaded
}

/// Where each particle is from `place`, by its pool and id. The ground and the camera go with the instance.
fn played(program: &Program, place: Vec3, rate: u32) -> BTreeMap<(usize, u32), Vec3> {
    let (mut world, mut environment) = (World::new(), World::new().environment());
    (environment.ground, environment.camera) = (Some(place), place);
    world.set_environment(environment).unwrap();
    world.spawn(program, Spawn::at(place).seeded(3)).unwrap();
    (0..SECONDS * rate).for_each(|_| world.step(1.0 / rate as f32));
    let items = world.view().items();
    items
        .flat_map(|item| item.particles().map(move |it| ((item.pool(), it.id), it.position - place)))
        .collect()
}

/// The effects in which more than one particle in twenty has no twin within 3% of the furthest one's distance.
fn that_differ(runs: [(Vec3, u32); 2]) -> Vec<String> {
    let differs = |(path, program): (String, Program)| {
        let [one, other] = runs.map(|(place, rate)| played(&program, place, rate));
        let reach = one.values().map(|at| at.length()).fold(0.0, f32::max);
        let has_twin = |(key, at): &(&(usize, u32), &Vec3)| {
            other.get(key).is_some_and(|twin| twin.distance(**at) <= 0.03 * reach)
        };
        let (twins, all) = (one.iter().filter(has_twin).count(), one.len().max(other.len()));
        (all - twins > 1 + all / 20).then(|| format!("{path}: {twins} of {all}"))
    };
    gallery().into_iter().filter_map(differs).collect()
}

#[test]
fn each_is_the_same_wherever_it_is_placed() {
    assert_eq!(that_differ([(Vec3::ZERO, 60), (Vec3::new(35.0, -20.0, 12.0), 60)]), [""; 0]);
}

#[test]
fn each_is_the_same_at_30_and_240_hz() {
    assert_eq!(that_differ([(Vec3::ZERO, 30), (Vec3::ZERO, 240)]), [""; 0]);
}
