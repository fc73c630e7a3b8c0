//! An upgraded text keeps all that its author wrote.

use std::fs;

use emberlane::effect::Axes;
use emberlane_common::Limits;
use emberlane_native::upgrade;

use crate::migration::COMBINATIONS;
use crate::support::{BARE_SAMPLE, EXAMPLE, SAMPLE, parsed};

#[track_caller]
fn upgraded(text: &str) -> String {
    let effect = parsed(text);
    let new = upgrade(text.as_bytes(), &effect, &Limits::default()).unwrap_or_else(|| panic!("{text}"));
    assert_eq!(parsed(&new), effect);
    new
}

/// The lines after those of the version and the fingerprint.
fn rows(text: &str) -> String {
    upgraded(&format!("version = 1\n{text}")).lines().skip(2).flat_map(|line| [line, "\n"]).collect()
}

#[test]
fn the_samples_and_the_first_gallery_keep_their_effects_and_every_comment() {
    let gallery =
        fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/samples/effects/native")).unwrap();
    let gallery = Vec::from_iter(gallery.map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap()));
    assert_eq!(gallery.len(), 8);
    for old in gallery.iter().map(String::as_str).chain([SAMPLE, BARE_SAMPLE, COMBINATIONS]) {
        let new = upgraded(old);
        for comment in old.lines().filter_map(|line| Some(&line[line.find("# ")?..])) {
            assert_eq!(new.matches(comment).count(), old.matches(comment).count(), "{comment} in\n{new}");
        }
        assert_eq!(upgraded(&new), new);
        assert_eq!(upgraded(&old.replace('\n', "\r\n")), new.replace('\n', "\r\n"));
    }
}

#[test]
fn untouched_keys_keep_their_order_and_spelling() {
    let old = "[[emitters]]\nname = 'unused'\nspeed=[ 1.0, 2e0 ]\npool = 0\ndirection.cone_by_angle.angle = '12.5°' # Wide.\n\
               [[pools]]\n  look.size = 0.50\n  drag = 0\n  look.alpha = [\n    [0, 1], # Full.\n    [1, 0],\n  ]\n";
    assert_eq!(rows(old), old.replace("cone_by_angle", "cone"));
}

#[test]
fn the_comments_of_a_key_that_is_gone_go_with_its_heir() {
    let old = "[[pools]]\n# Small.\nlook.size = 2 # Two.\ndrag = 1\n# Grows.\nlook.growth = 3 # Fast.\n\
               # Idle.\nshortest_life = 0\nforces = [\n  { constant = [1, 0, 0] }, # Wind.\n]\n";
    let new = "[[pools]]\n# Small.\n# Grows.\n# Fast.\nlook.size = \"2 + 3 * age\" # Two.\ndrag = 1\n\
               # Idle.\n# Wind.\nstep.force = [1, 0, 0]\n";
    assert_eq!(rows(old), new);
}

#[test]
fn keys_are_found_under_headers_and_in_braces() {
    assert_eq!(
        rows(
            "[[pools]]\nlook = { angle = 1, growth = 3, size = 2, takes_angle = true }\n# Up.\n[[pools.forces]]\nconstant = [0, 1, 0]"
        ),
        "[[pools]]\nlook = { angle = \"1 + turn\", size = \"2 + 3 * age\" }\n# Up.\nstep.force = [0, 1, 0]\nbirth.turn = \"emitter_angle\"\n"
    );
}

#[test]
fn a_text_can_take_other_axes_and_textures_but_no_other_change() {
    let text = "version = 2 # Mine.\ntextures = ['a.png']\npools = [{ draw.material.texture = 'a.png' }]\n";
    let mut effect = parsed(text);
    effect.convert(Axes::Z_UP, 2.0);
    effect.textures[0].name = "b.png".into();
    let new = upgrade(text.as_bytes(), &effect, &Limits::default()).unwrap();
    assert_eq!(new, text.replace("'a.png'", "\"b.png\"") + "axes = \"z_up\"\nauthored.scale = 2\n");
    assert_eq!(upgrade(EXAMPLE.as_bytes(), &effect, &Limits::default()), None);
    assert_eq!(upgraded(EXAMPLE), EXAMPLE);
}
