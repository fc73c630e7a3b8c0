//! What an author is told about a text that loads, but does not do what it says.

use emberlane_common::{Code, Limits};

use crate::support::import;

/// Each warning as `code line <snippet>: message (help)`, but for those about missing textures.
fn told(text: &str) -> String {
    let (imported, diagnostics) = import("a.ember", text.as_bytes(), Limits::default());
    assert!(imported.is_some(), "{text}: {diagnostics:?}");
    let told = diagnostics.iter().filter(|warning| warning.code != Code::MISSING_ASSET).map(|warning| {
        let (line, snippet) = (warning.position().unwrap().line, &text[warning.span.unwrap().range()]);
        format!(
            "{} {line} <{snippet}>: {} ({})",
            warning.code,
            warning.message,
            warning.help.as_ref().unwrap()
        )
    });
    told.collect::<Vec<_>>().join("; ")
}

/// Each case has a file's lines with `|` between them, `=>`, and what is said. An emitter and a pool are
/// added if it has none, and a mesh or a texture if it names one.
#[test]
fn a_setting_that_does_nothing_or_is_misread_has_its_place_and_cure() {
    let mut wrong = String::new();
    for (lines, expected) in include_str!("warnings.txt").lines().map(|case| case.split_once(" =>").unwrap())
    {
        let version = if lines.starts_with("version") { "" } else { "version = 2\n" };
        let mut text = format!("{version}{}\n", lines.replace(" | ", "\n"));
        for (is_needed, line) in [
            (!lines.contains("emitters"), "emitters = [{ bursts = [{}] }]\n"),
            (!lines.contains("pools"), "pools = [{}]\n"),
            (lines.contains("model"), "meshes = [{}]\n"),
            (lines.contains("texture = 0"), "textures = ['a.png']\n"),
        ] {
            text += if is_needed { line } else { "" };
        }
        let told = told(&text);
        if told != expected.trim() {
            wrong += &format!("{lines} => {told}\n");
        }
    }
    assert!(wrong.is_empty(), "\n{wrong}");
}
