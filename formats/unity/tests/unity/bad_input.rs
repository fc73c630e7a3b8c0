//! Damaged files, and files that are made to cost too much.

use std::{env, process::Command};

use emberlane_common::Code;
use emberlane_common::testing::marked_text;
use emberlane_unity::CYCLE;

use crate::support::*;

#[test]
fn a_binary_file_or_a_pointer_is_refused_with_the_cure() {
    for (bytes, cure) in [
        (&b"\0\0\x12\x34\0\0\x56\x78\0\0\0\x11\0\0\x10\0\0\0\0\x002017.4.1f1\0"[..], "Force Text"),
        (&[0; 48], "Force Text"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 115000\n", "git lfs pull"),
    ] {
        let outcome = load(bytes);
        assert!(outcome.value.is_none() && outcome.diagnostics[0].message.contains(cure), "{outcome:?}");
    }
}

#[test]
fn damage_is_an_error_at_its_place() {
    for (old, new, code, marked) in [
        ("lengthInSec: 5", "lengthInSec: five", Code::WRONG_TYPE, "five"),
        ("lengthInSec: 5", "lengthInSec: [5]", Code::WRONG_TYPE, "[5]"),
        ("looping: 0", "looping: 0.5", Code::WRONG_TYPE, "0.5"),
        ("{x: 1, y: 1, z: 1}", "2", Code::WRONG_TYPE, "2"),
        ("{x: 1, y: 1, z: 1}", "{x: 1,5, y: 1, z: 1}", Code::SYNTAX, "5"),
        ("{x: 1, y: 1, z: 1}", "{x: 1, y: 1", Code::SYNTAX, ""),
        ("- {fileID: 0}", "- {fileID: 5, guid: 12g}", Code::WRONG_TYPE, "12g"),
        ("  looping: 0", "<<<<<<< HEAD\n  looping: 0", Code::SYNTAX, "<<<<<<< HEAD"),
        ("  looping: 0", " looping: 0", Code::SYNTAX, "looping: 0"),
        ("!u!199 &13", "!u!199 &x", Code::SYNTAX, "--- !u!199 &x"),
        ("m_Father: {fileID: 0}", "m_Father: {fileID: 11}", CYCLE, "{fileID: 11}"),
    ] {
        let outcome = load(edit(&sparks(), old, new));
        assert_eq!((outcome.error().code, marked_text(outcome.error())), (code, Some(marked)), "{new}");
    }
    assert_eq!(load("{ \"entities\": [] }").error().code, Code::SYNTAX);
}

#[test]
fn a_decimal_comma_that_can_mean_nothing_else_is_read_with_a_warning() {
    let with = |seconds| load(edit(&sparks(), "lengthInSec: 5", &format!("lengthInSec: {seconds}")));
    assert_eq!(with("2,5").with_warnings(&[(Code::LOOSE_SYNTAX, "2,5")]), with("2.5").clean());
}

#[test]
fn damage_in_a_material_is_a_warning() {
    let outcome = Files::default().load_material(&material(211, &[("_Mode", "fade")]));
    outcome.with_warnings(&[(Code::WRONG_TYPE, "fade")]);
}

#[test]
fn a_file_that_ends_before_a_listed_component_is_warned_of() {
    let text = edit(
        &sparks(),
        "  m_Name",
        "  m_Component:\n  - component: {fileID: 12}\n  - component: {fileID: 13}\n  m_Name",
    );
    load(&text).clean();
    load(text.split_once("--- !u!199").unwrap().0).with_warnings(&[(Code::MISSING_KEY, "ParticleSystem")]);
}

/// Prefabs 1 to `levels`, each with `copies` of the next, and the last with `leaf`.
fn tower(levels: u32, copies: i64, leaf: &str) -> (Files, String) {
    let nest = |source| {
        [HEADER, &String::from_iter((1..=copies).map(|id| instance(id << (source % 40 + 8), source, 0, &[])))]
            .concat()
    };
    let files =
        (1..levels).fold(Files::default(), |files, at| files.with(at, &format!("{at}.prefab"), nest(at + 1)));
    (files.with(levels, "leaf.prefab", leaf), nest(1))
}

#[test]
fn cycles_and_multiplied_nestings_are_refused_under_a_cap_on_memory() {
    const CAPPED: &str = "EMBERLANE_IS_CAPPED";
    if cfg!(target_os = "linux") && env::var_os(CAPPED).is_none() {
        let mut shell = Command::new("sh");
        shell
            .args(["-c", "ulimit -v 500000 && exec \"$0\" under_a_cap_on_memory"])
            .arg(env::current_exe().unwrap());
        let output = shell.env(CAPPED, "1").output().unwrap();
        return assert!(String::from_utf8_lossy(&output.stdout).contains("ok. 1 passed"), "{output:?}");
    }
    let cycle = sparks() + &instance(1000, 1, 0, &[]);
    let grown =
        [HEADER, &instance(9, 1, 0, &[(12, "EmissionModule.m_Bursts.Array.size", "2000000000")])].concat();
    for ((files, text), code) in [
        (tower(1, 1, &cycle), CYCLE),
        (tower(30, 3, &cycle.replace(&system(10, "Sparks", 0), "")), CYCLE),
        (tower(40, 10, &sparks()), Code::OVER_LIMIT),
        (tower(13, 2, &sparks()), Code::OVER_LIMIT),
        (tower(100, 1, &sparks()), Code::OVER_LIMIT),
        ((tower(1, 1, &sparks()).0, grown), Code::OVER_LIMIT),
        (
            (Files::default(), edit(&sparks(), "{x: 1, y: 1, z: 1}", &("[".repeat(100) + &"]".repeat(100)))),
            Code::OVER_LIMIT,
        ),
        (
            (Files::default(), edit(&sparks(), "  looping", &("  a:\n".repeat(2000) + "  looping"))),
            Code::OVER_LIMIT,
        ),
    ] {
        assert_eq!(files.load(text).error().code, code);
    }
    // Scenery is not copied, however much of it there is.
    let (files, text) = tower(40, 10, &[HEADER, &empty(10, "Rock", 0)].concat());
    assert_eq!(names(&files.load(text + &system(10, "Sparks", 0)).clean()), ["Sparks"]);
}
