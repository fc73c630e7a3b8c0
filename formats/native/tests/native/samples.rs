//! Files of each version that has been released. They have to mean the same for ever.

use emberlane::effect::*;
use emberlane::{Effect, Program};
use emberlane_native::{unbake, write};

use crate::support::{BAKED_SAMPLE, BARE_SAMPLE, SAMPLE, assert_same, parsed};

#[test]
fn both_forms_of_version_1_hold_the_same_effect_as_ever() {
    let effect = parsed(SAMPLE);
    assert_same(&unbake(BAKED_SAMPLE).unwrap(), &effect);
    assert_eq!(effect.fingerprint(), 0x438DCFE935135E60);
    Program::compile(&effect).unwrap();
}

#[test]
fn both_forms_of_version_2_hold_what_it_added() {
    let effect = parsed(include_str!("../samples/v2.ember"));
    assert_same(&unbake(include_bytes!("../samples/v2.emberc")).unwrap(), &effect);
    assert_eq!((effect.engine_step, effect.pinned), (Some(0.02), true));
    assert_eq!(effect.pools[0].hits_per_beat, Some(4));
    assert!(effect.pools[0].drift.as_ref().unwrap().keeps_heading);
    assert!(matches!(effect.pools[1].guide, Some(Guide::Bolt(Bolt { longest_spacing: Some(0.5), .. }))));
    Program::compile(&effect).unwrap();
}

#[test]
fn the_defaults_of_version_1_stay_and_are_never_written() {
    let effect = parsed(BARE_SAMPLE);
    assert_eq!(effect.fingerprint(), 0xFB8579A61FCFB7EC);
    for (key, _) in write(&effect).lines().filter_map(|line| line.split_once(" = ")) {
        assert!(key.split('.').all(|part| BARE_SAMPLE.contains(part.trim_matches([' ', '{']))), "{key}");
    }
}

#[test]
fn the_defaults_are_those_of_the_kernels_constructors() {
    let mut effect = Effect::default();
    effect.pools.push(Pool::default());
    effect.emitters.push(Emitter::new(0));
    effect.emitters[0].bursts.push(Burst::new(0.0, 1));
    effect.nodes.push(Node::new("", None));
    effect.textures.push(Texture::new("a.png"));
    let text =
        "version = 2\ntextures = [\"a.png\"]\n\n[[emitters]]\nbursts = [{}]\n\n[[pools]]\n\n[[nodes]]\n";
    assert_eq!(write(&effect), text);
    assert_same(&parsed(text), &effect);
}
