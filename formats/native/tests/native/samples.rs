//! Files of each version that has been released. They have to mean the same for ever.

use emberlane::effect::*;
use emberlane::{Effect, Program};
use emberlane_common::Limits;
use emberlane_native::{unbake, write};

use crate::support::{BAKED_SAMPLE, BARE_SAMPLE, SAMPLE, assert_same, import, parsed};

const DRAWING: &str = include_str!("../samples/v2-drawing.ember");

#[test]
fn both_forms_of_version_1_hold_the_same_effect_as_ever() {
    let effect = parsed(SAMPLE);
    assert_same(&unbake(BAKED_SAMPLE).unwrap(), &effect);
    assert_eq!(effect.replaces, Some(0x438DCFE935135E60));
    Program::compile(&effect).unwrap();
}

#[test]
fn both_forms_of_version_2_hold_what_it_added() {
    let effect =
        import("v2.ember", include_bytes!("../samples/v2.ember"), Limits::default()).0.unwrap().effect;
    assert_same(&unbake(include_bytes!("../samples/v2.emberc")).unwrap(), &effect);
    assert_eq!((effect.engine_step, effect.pinned), (Some(0.02), true));
    assert_eq!(effect.pools[0].hits_per_beat, Some(4));
    assert!(effect.pools[0].drift.as_ref().unwrap().keeps_heading);
    assert!(matches!(effect.pools[1].guide, Some(Guide::Bolt(Bolt { longest_spacing: Some(0.5), .. }))));
    Program::compile(&effect).unwrap();
}

#[test]
fn the_defaults_of_version_1_stay() {
    let effect = parsed(BARE_SAMPLE);
    assert_eq!(effect.replaces, Some(0xFB8579A61FCFB7EC));
}

#[test]
fn both_forms_with_expressions_hold_the_same_effect_as_ever() {
    let effect = parsed(include_str!("../samples/v2-expressions.ember"));
    assert_same(&unbake(include_bytes!("../samples/v3.emberc")).unwrap(), &effect);
    assert_eq!(effect.fingerprint(), 0xF3141C2D51E4ADCF);
    Program::compile(&effect).unwrap();

    let mut terms = Vec::new();
    for mut effect in [effect, parsed(DRAWING)] {
        effect.visit_formulas(|_, formula| terms.append(&mut formula.0));
    }
    let calls = Function::ALL.iter().map(|&it| Term::Call(it));
    let words = calls.chain(Variable::ALL.iter().map(|&it| Term::Variable(it)));
    let missing = Vec::from_iter(words.filter(|word| !terms.contains(word)));
    assert_eq!(missing, [], "a new word needs a new sample");
}

#[test]
fn both_forms_with_ribbons_and_materials_hold_the_same_effect_as_ever() {
    let effect = parsed(DRAWING);

    assert_same(&unbake(include_bytes!("../samples/v4.emberc")).unwrap(), &effect);
    assert_same(&parsed(write(&effect)), &effect);
    assert_eq!(effect.fingerprint(), 0xBEC632942D313326);
    Program::compile(&effect).unwrap();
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
