//! The kernel's source keeps the order of layers that `lib.rs` gives it.

#[path = "../support/layers.rs"]
mod checker;

use std::fs;
use std::path::{Path, PathBuf};

fn source() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

#[test]
fn no_layer_uses_a_later_one() {
    let lines = include_str!("../../src/lib.rs").lines();
    let layers = Vec::from_iter(
        lines.filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';')),
    );
    assert_eq!(layers[..3], ["base", "effect", "storage"]);
    assert_eq!(checker::violations(&source(), &layers), [""; 0]);
}

#[test]
fn nothing_that_steps_or_draws_names_the_effect_or_its_rows() {
    let files = Vec::from_iter(
        ["storage", "scenery", "ops", "sim", "draw"]
            .iter()
            .flat_map(|layer| checker::rust_files(&source().join(layer))),
    );
    assert!(files.len() > 40);
    for file in files {
        for line in fs::read_to_string(&file).unwrap().lines() {
            let code = line.split("//").next().unwrap();
            let mut words = code.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
            // The pass and the operation that work out the look share its name.
            let is_variant = ["Pass::Look", "=> Look("].iter().any(|variant| code.contains(variant));
            let names_type = words
                .any(|word| ["Effect", "Pool", "Emitter"].contains(&word) || (word == "Look" && !is_variant));
            let reads_effect = [".effect()", ".effect.", "program.effect", "compiled.effect"]
                .iter()
                .any(|it| code.contains(it));
            assert!(!names_type && !reads_effect, "{}: {line}", file.display());
        }
    }
}
