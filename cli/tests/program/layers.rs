//! The program's modules keep the order of layers that `src/main.rs` states.

#[path = "../../../kernel/tests/support/layers.rs"]
mod checker;

use std::{fs, path::Path};

use checker::violations;

#[test]
fn no_layer_uses_a_later_one() {
    let rows = include_str!("../../src/main.rs").lines().filter_map(|line| line.strip_prefix("//! | `"));
    let layers = Vec::from_iter(rows.map(|row| row.split_once('`').unwrap().0));
    assert_eq!(violations(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &layers), [""; 0]);
}

/// The violations in a crate of the layers `low` and `high`, once `file` has been given this `text`.
fn violations_with(file: &str, text: &str) -> Vec<String> {
    let src = tempfile::tempdir().unwrap();
    fs::create_dir(src.path().join("low")).unwrap();
    let sound = [("lib.rs", "use crate::high::A;"), ("low/mod.rs", ""), ("high.rs", "use crate::low::B;")];
    for (file, text) in sound.into_iter().chain([(file, text)]) {
        fs::write(src.path().join(file), text).unwrap();
    }
    violations(src.path(), &["low", "high"])
}

#[test]
fn every_form_of_path_to_a_later_layer_is_reported() {
    for (file, text) in [
        ("low/mod.rs", "use crate::high::A;"),
        ("low/mod.rs", "use crate::{low::{a, b::{C, D}}, low as l, high::{self, A},};"),
        ("low/mod.rs", "fn f<'a>(_: &'a u8) { g('\"', '\\'', \"//\", crate::high::f::<u8>()) }"),
        ("low/mod.rs", "macro_rules! m { () => { $crate::high::f() } }"),
        ("low/mod.rs", "mod tests { fn f() {} } use super::high;"),
        ("low/mod.rs", "mod tests { use super::super::high; }"),
        ("low/inner.rs", "use super::super::high::A;"),
        ("low/inner.rs", "use super::{B, super::high::A};"),
    ] {
        let expected = format!("{file}:2: `crate::high` is a later layer");
        assert_eq!(violations_with(file, &format!("// A comment.\n{text}")), [expected], "{text}");
    }
}

#[test]
fn comments_strings_and_paths_within_a_layer_are_not_reported() {
    for (file, text) in [
        ("low/mod.rs", "/// [`crate::high`]\n/* /* nested */ crate::high */ pub(crate) struct B;"),
        ("low/mod.rs", r##"const TEXTS: [&str; 2] = ["\" crate::high", r#"" crate::high"#];"##),
        ("low/mod.rs", "mod tests { fn f() {} use super::high; }"),
        ("low/inner.rs", "use super::high; use crate::low::{high, a::high};"),
    ] {
        assert_eq!(violations_with(file, text), [""; 0], "{text}");
    }
}

#[test]
fn a_re_export_of_the_root_is_reported() {
    assert_eq!(
        violations_with("high.rs", "use crate::B;"),
        ["high.rs:1: `crate::B` goes through the crate root"]
    );
    assert_eq!(
        violations_with("high.rs", "use super::*;"),
        ["high.rs:1: `crate::*` goes through the crate root"]
    );
}

#[test]
fn the_list_has_to_match_the_modules() {
    assert_eq!(violations_with("extra.rs", ""), ["`extra` is not listed as a layer"]);
    let empty = tempfile::tempdir().unwrap();
    assert_eq!(violations(empty.path(), &["gone"]), ["the layer `gone` does not exist"]);
}
