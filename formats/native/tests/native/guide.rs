//! The manual's page is true and complete.

use emberlane::{Program, Spawn, World, glam::Vec3};

use crate::arbitrary::Dice;
use crate::support::parsed;

const GUIDE: &str = include_str!("../../../../docs/formats/native.md");
const DEFAULTS: &str = include_str!("../../src/text/defaults.toml");

#[test]
fn every_example_compiles_and_shows_particles() {
    let examples: Vec<_> =
        GUIDE.split("```toml").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert!(examples.len() >= 4);
    for example in examples {
        let program =
            Program::compile(&parsed(example)).unwrap_or_else(|error| panic!("{error} in {example}"));
        let mut world = World::new();
        world.spawn(&program, Spawn::at(Vec3::ZERO)).unwrap();
        let mut fed = vec![false; program.effect().pools.len()];
        for _ in 0..90 {
            world.step(1.0 / 30.0);
            world.view().items().for_each(|item| fed[item.pool()] = true);
        }
        assert!(!fed.contains(&false), "{example}");
    }
}

#[test]
fn every_variant_and_every_field_is_in_the_reference() {
    let mut dice = Dice::new(5);
    (0..100).for_each(|_| drop(dice.effect()));
    let is_in = |text: &str, name: &str| {
        [format!("`{name}`"), format!("{name} = ")].iter().any(|it| text.contains(it))
    };
    assert_eq!(dice.variants.iter().find(|variant| !is_in(GUIDE, variant)), None);
    assert_eq!(dice.fields.iter().find(|field| !is_in(DEFAULTS, field)), None);
}
