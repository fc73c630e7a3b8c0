//! What is accepted, with or without a warning.

use emberlane_common::Code;

use crate::support::*;

#[test]
fn commands_may_span_lines_or_share_one() {
    let tidy = warned("scale = 2 rndRange = 1;\nvelocityXY = 3, 4;", &[]);
    assert_ne!(tidy, warned("", &[]));
    assert_eq!(warned("scale=2 rndRange=1;velocityXY=3,4;;", &[]), tidy);
    assert_eq!(warned("scale\n=\n+2.0\n\trndRange\n= 1e0\n;\n\nvelocityXY = 3.\n, 4,;", &[]), tidy);
}

#[test]
fn comment_lines_are_skipped_even_within_a_command() {
    let commented = "// scale = 5;\n  # angle = 9;\nangleParam = 0,\n  // Up; then down.\n  20, 100;";
    assert_eq!(warned(commented, &[]), warned("angleParam = 0, 20, 100;", &[]));
}

#[test]
fn a_comment_after_a_command_warns_and_hides_no_later_line() {
    assert_acts_as("angle = 5; // a = b;\nscale = 2;", Code::LOOSE_SYNTAX, "//", "angle = 5; scale = 2;");
    assert_acts_as("angle = 5; # why\nscale = 2;", Code::LOOSE_SYNTAX, "#", "angle = 5; scale = 2;");
    assert_acts_as("pivot = 1, //x\n2;", Code::LOOSE_SYNTAX, "//x", "pivot = 1, 2;");
}

#[test]
fn booleans_are_words_or_digits() {
    let linked = |flag: &str| warned(&format!("linkToEmitter = {flag};"), &[]);
    assert_eq!((linked("1"), linked("0")), (linked("true"), linked("false")));
    assert_ne!(linked("1"), linked("0"));
}

#[test]
fn a_repeated_command_or_its_alias_overrides() {
    assert_acts_as(
        "scale = 2 rndRange = 1; scaleX = 3;",
        Code::DUPLICATE_KEY,
        "2 rndRange = 1",
        "scale = 3;",
    );
    assert_eq!(warned("angle = 4; angle = 4;", &[]), warned("angle = 4;", &[]));
    let aliases = warned("scaleXParam = 1, 2, 50;", &[]);
    assert_eq!(aliases, warned("scaleParam = 1, 2, 50;", &[]));
    assert_eq!(warned("scaleXDelta = 2;", &[]), warned("scaleDelta = 2;", &[]));
}

#[test]
fn paths_may_have_backslashes_spaces_and_marks() {
    let files = files().with("my art/spark #2 a=b.png", png(3, 5, |_, _| RED));
    let text = r"imageFileName = My Art\spark #2 a=b.png ; maxParticles = 1; pulse = 1;";
    assert_eq!(import_among(text, &files).clean().effect.textures[0].name, "my art/spark #2 a=b.png");
}

#[test]
fn an_unknown_command_warns_with_its_line_and_the_nearest_real_one() {
    assert_acts_as("velocityYX = 1, 2; scale = 2;", Code::UNKNOWN_KEY, "velocityYX", "scale = 2;");
    for (command, help) in [
        ("colorGraph = 1;", "did you mean `colourGraph`?"),
        ("scale = 1 rndRang = 2;", "did you mean `rndRange`?"),
        ("velocityXY = 1, 1 rndRange = 2;", "did you mean `rndRangeXY`?"),
        ("scale = 1; rndRange = 2;", "a range is part of the command before it: remove the `;` between them"),
    ] {
        let outcome = import(format!("{ONE}\n\n{command}"));
        let [warning] = &outcome.diagnostics[..] else { panic!("{:#?}", outcome.diagnostics) };
        assert!(warning.to_string().starts_with("game/fx/main.txt:3:"), "{warning}");
        assert_eq!((warning.help.as_deref(), outcome.value.is_some()), (Some(help), true));
    }
}

#[test]
fn wrong_letter_case_is_read_as_meant() {
    assert_acts_as("AngleDelta = 3;", Code::LOOSE_SYNTAX, "AngleDelta", "angleDelta = 3;");
    assert_acts_as("alphaMode = ADD;", Code::LOOSE_SYNTAX, "ADD", "alphaMode = add;");
    assert_acts_as("linkToEmitter = True;", Code::LOOSE_SYNTAX, "True", "linkToEmitter = 1;");
    assert_acts_as("angle = 1 rndrange = 2;", Code::LOOSE_SYNTAX, "rndrange", "angle = 1 rndRange = 2;");
}

#[test]
fn the_last_command_may_lack_its_semicolon() {
    assert_acts_as("scale = 2\n// The end.", Code::LOOSE_SYNTAX, "2", "scale = 2;");
}

#[test]
fn an_image_list_without_its_last_comma_uses_every_name() {
    let list = |names: &str| import(format!("maxParticles = 1; pulse = 1; imageFileName = {names};"));
    let loose = list("dot.png, bar.png").with_warnings(&[(Code::LOOSE_SYNTAX, "bar.png")]);
    assert_eq!(loose, list("dot.png, bar.png,").clean());
    assert_eq!(list("dot.png,").clean(), list("dot.png").clean());
}

#[test]
fn unusable_numbers_are_repaired() {
    assert_acts_as("scale = 1 rndRange = -2;", Code::REPAIRED, "-2", "scale = 1 rndRange = 2;");
    assert_acts_as(
        "emitPosXY = 0, 0 rndRangeXY = 1, -2;",
        Code::REPAIRED,
        "-2",
        "emitPosXY = 0, 0 rndRangeXY = 1, 2;",
    );
    assert_acts_as("particleLifeMs = 10.7;", Code::REPAIRED, "10.7", "particleLifeMs = 10.0;");
    assert_acts_as("prerun = -5;", Code::REPAIRED, "-5", "");
    assert_acts_as("emitSpeed = -5;", Code::REPAIRED, "-5", "");
    assert_acts_as("prerun = 64 rndRange = 3;", Code::UNKNOWN_KEY, "rndRange", "prerun = 64;");
}

#[test]
fn encodings_and_line_ends_do_not_matter() {
    let utf16: Vec<u8> = format!("\u{feff}{FULL}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows = format!("\u{feff}{}", FULL.replace('\n', "\r\n"));
    for bytes in [utf16, windows.into(), FULL.replace('\n', "\r").into()] {
        assert_eq!(import(bytes).clean(), import(FULL).clean());
    }
}

#[test]
fn a_decimal_comma_that_leaves_a_graph_whole_warns() {
    for (command, marked) in [("scaleParam = 0,5, 1,5, 1000;", "0,5"), ("oscillationX = 0, 2,5, 7,5;", "2,5")]
    {
        parse(command).with_warnings(&[(Code::LOOSE_SYNTAX, marked)]);
    }
    parse("scaleParam = 0,5,1,5,1000; velocityXY = 1,5 rndRangeXY = 2, 3;").clean();
    parse("colourGraph = ffffffff, 00000000,500;").clean();
}
