use emberlane_common::{Code, Diagnostics, Limits, Position, Quoted, Severity, SourceFile, Span, nearest};

#[test]
fn a_place_is_a_line_and_a_column_or_else_a_byte() {
    let mut diagnostics = Diagnostics::new(&Limits::default());
    let text = SourceFile::with_text("a.txt", "one\néé two".into());
    diagnostics.about(&text).warn(Code::SYNTAX, Span::new(9, 12), "second");
    diagnostics.about(&SourceFile::without_text("b.bin")).error(Code::SYNTAX, Span::new(40, 44), "third");
    diagnostics.about(&text).warn(Code::SYNTAX, None, "first");
    let shown: Vec<_> = diagnostics.into_vec().iter().map(ToString::to_string).collect();
    assert_eq!(shown, ["a.txt: first", "a.txt:2:4: second", "b.bin: at byte 40: third"]);
}

#[test]
fn positions_are_right_all_through_a_long_file() {
    let file = SourceFile::with_text("a", "abc\n".repeat(3072));
    for offset in 0..=3072 * 4 {
        assert_eq!(file.position(offset), Some(Position { line: offset / 4 + 1, column: offset % 4 + 1 }));
    }
    assert_eq!(file.position(3072 * 4 + 1), None);
}

#[test]
fn past_the_cap_only_the_first_error_is_kept() {
    let mut limits = Limits::default();
    limits.diagnostics = 2;
    let mut diagnostics = Diagnostics::new(&limits);
    let file = SourceFile::without_text("a");
    for offset in 0..10 {
        diagnostics.about(&file).warn(Code::REPAIRED, Span::new(offset, offset), "warning");
    }
    for offset in 10..20 {
        diagnostics.about(&file).error(Code::SYNTAX, Span::new(offset, offset), "error");
    }
    diagnostics.about(&SourceFile::without_text("b")).warn(Code::NO_EFFECT, None, "has a cap of its own");

    let all = diagnostics.into_vec();
    let codes: Vec<_> = all.iter().map(|diagnostic| diagnostic.code).collect();
    assert_eq!(
        codes,
        [Code::REPAIRED, Code::REPAIRED, Code::SYNTAX, Code::TOO_MANY_DIAGNOSTICS, Code::NO_EFFECT]
    );
    assert_eq!(all[2].severity, Severity::Error);
    assert_eq!(all[3].message, "17 more diagnostics are not shown");
}

#[test]
fn only_a_near_word_is_suggested() {
    let known = ["startSize", "startSpeed", "drag"];
    assert_eq!(nearest("STARTSIZE", &known), Some("startSize"));
    assert_eq!(nearest("strat_speed", &known), Some("startSpeed"));
    assert_eq!(nearest("comment", &known), None);
}

#[test]
fn quoted_text_is_short_and_cannot_drive_a_terminal() {
    assert_eq!(Quoted("é\\a\n\x1b[2J").to_string(), r"`é\a\n\u{1b}[2J`");
    assert!(Quoted(&"x".repeat(10_000)).to_string().len() < 200);
}
