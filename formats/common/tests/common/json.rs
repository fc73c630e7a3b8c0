use emberlane_common::{
    Code, Diagnostic, Diagnostics, Limits, SourceFile,
    json::{self, Json},
};

fn parse_within(text: &str, limits: &Limits) -> (Option<Json>, Vec<Diagnostic>) {
    let mut diagnostics = Diagnostics::new(limits);
    let json = json::parse(text, limits, &mut diagnostics.about(&SourceFile::with_text("a", text.into())));
    (json, diagnostics.into_vec())
}

fn parse(text: &str) -> (Option<Json>, Vec<Diagnostic>) {
    parse_within(text, &Limits::default())
}

#[test]
fn loose_syntax_warns_and_prints_as_strict() {
    let (json, warnings) = parse("[+1, -.5, /* why */ 5., 5.e3,]");
    assert_eq!(json::print(&json.unwrap()), "[1, -0.5, 5.0, 5.0e3]\n");
    assert_eq!(warnings.iter().map(|warning| warning.code).collect::<Vec<_>>(), [Code::LOOSE_SYNTAX; 6]);
}

#[test]
fn a_repeated_key_keeps_its_last_value() {
    let (json, warnings) = parse(r#"{"a": 1, "b": 2, "a": 3}"#);
    assert_eq!(json::print(&json.unwrap()), "{ \"a\": 3, \"b\": 2 }\n");
    assert_eq!(warnings[0].code, Code::DUPLICATE_KEY);
}

#[test]
fn syntax_errors_name_their_place_and_cause() {
    for (text, expected) in [
        ("", "a:1:1: the file is empty"),
        ("{\n\"a\": 1,5}", "a:2:7: a number has a decimal comma"),
        ("{\"a\": [\n1, 2\n", "a:2:5: the file ends before its brackets are closed"),
        ("[1 2]", "a:1:3: invalid JSON: Expected comma"),
        ("[NaN, 1]", "a:1:2: invalid JSON: `NaN` is not a value"),
        ("{} {}", "a:1:4: invalid JSON"),
    ] {
        let (json, errors) = parse(text);
        assert!(json.is_none() && errors[0].to_string().starts_with(expected), "{text}: {}", errors[0]);
    }
}

#[test]
fn nesting_and_size_are_limited() {
    let mut limits = Limits::default();
    (limits.nesting, limits.values) = (2, 4);
    assert!(parse_within(r#"{"a": [1], "b": 2}"#, &limits).0.is_some());
    for text in ["[[[]]]", "[1, 2, 3, 4]", &"[".repeat(1_000_000), &":".repeat(100)] {
        assert_eq!(parse_within(text, &limits).1[0].code, Code::OVER_LIMIT);
    }
}

#[test]
fn numbers_print_short_and_exact() {
    for (number, text) in [(0.1, "0.1"), (3.0, "3"), (1e30, "1e30"), (-1.5e-7, "-1.5e-7"), (f64::NAN, "null")]
    {
        assert_eq!(json::print(&Json::number(number)).trim_end(), text);
    }
}
