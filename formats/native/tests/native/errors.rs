//! What an author is told about a bad text.

use emberlane_common::{Code, Limits};

use crate::support::{EXAMPLE, SAMPLE, import};

/// Each diagnostic as `code line <snippet>: message (help)`.
pub fn told(text: &str, limits: Limits) -> Vec<String> {
    let (imported, diagnostics) = import("a.ember", text.as_bytes(), limits);
    assert!(imported.is_none(), "{text}");
    let told = diagnostics.iter().map(|fault| {
        let place = fault.position().zip(fault.span).map_or(String::new(), |(position, span)| {
            format!(" {} <{}>", position.line, &fault.file.text().unwrap()[span.range()])
        });
        let help = fault.help.as_ref().map_or(String::new(), |help| format!(" ({help})"));
        format!("{}{place}: {}{help}", fault.code, fault.message)
    });
    told.collect()
}

/// Each line has a file from its third line on, `=>`, and what is said about it.
#[track_caller]
fn expect(version: u32, section: &str, cases: &str) {
    // The expression keeps a file of version 2 from opening as an old one.
    let new = if version == 1 { "" } else { "birth.hue = 'rand()'\n[curves]\nfade = [[0, 1], [1, 0]]" };
    let mut wrong = String::new();
    for (line, expected) in cases.trim().lines().map(|case| case.trim().split_once(" => ").unwrap()) {
        let text = format!(
            "version = {version}\n{section}\n{}\n[[pools]]\nname = 'smoke'\n{new}\n[[parameters]]\nname = 'heat'",
            line.replace(" ⏎ ", "\n")
        );
        let told = told(&text, Limits::default()).join("; ");
        if told != expected {
            wrong += &format!("{line} => {told}\n");
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn a_fault_in_an_emitter_has_its_place_and_cause() {
    expect(2, "[[emitters]]", include_str!("errors/emitter.txt"));
}

#[test]
fn a_fault_in_a_pool_has_its_place_and_cause() {
    expect(2, "[[pools]]", include_str!("errors/pool.txt"));
}

#[test]
fn a_fault_elsewhere_has_its_place_and_cause() {
    expect(2, "", include_str!("errors/effect.txt"));
}

#[test]
fn a_fault_in_an_expression_has_its_place_within_the_string() {
    expect(2, "[[pools]]", include_str!("errors/expression.txt"));
}

#[test]
fn an_old_file_is_told_of_its_own_keys_or_to_upgrade() {
    expect(1, "[[emitters]]", include_str!("errors/old.txt"));
}

#[test]
fn each_removed_key_is_told_what_replaces_it() {
    let tables = |text| toml::de::DeTable::parse(text).unwrap().into_inner();
    let (old, new) = (
        tables(include_str!("../../src/v1/defaults.toml")),
        tables(include_str!("../../src/text/defaults.toml")),
    );
    for (name, header) in
        [("Emitter", "[[emitters]]"), ("Pool", "[[pools]]"), ("Look", "[[pools]]\n[pools.look]")]
    {
        let [old, new] = [&old, &new].map(|all| all[name].get_ref().as_table().unwrap());
        for key in old.keys().filter(|key| !new.contains_key(*key)).map(|key| key.get_ref()) {
            let told = told(&format!("version = 2\ncurves = {{}}\n{header}\n{key} = 1"), Limits::default());
            assert!(told[0].ends_with(')') && !told[0].contains("did you mean"), "{told:?}");
        }
    }
}

#[test]
fn what_the_compiler_refuses_has_its_place_too() {
    expect(2, "[[pools]]", include_str!("errors/compiler.txt"));
    let endless = "version = 1\n[[emitters]]\nrate = 1\n\n[[pools]]\nlife = false";
    assert!(
        told(endless, Limits::default())[0].starts_with("missing-key 5 <[[pools]]>: pools[0].capacity: ")
    );
}

#[test]
fn a_name_that_two_rows_share_calls_neither() {
    let told = told("version = 1\nnodes = ['a', 'a']\npools = [{ node = 'a' }]", Limits::default());
    assert!(told[0].starts_with("unknown-value 3 <'a'>: `nodes` has several rows named `a`"), "{told:?}");
}

#[test]
fn the_version_is_checked_before_the_keys() {
    let first = |text| told(text, Limits::default()).join("; ");
    assert_eq!(first(""), "missing-key: the file states no `version` (start it with `version = 2`)");
    assert_eq!(
        first("version = 3\nribbons = []"),
        "unknown-version 1 <3>: the file is of version `3`, and the newest that this release reads is 2"
    );
}

#[test]
fn size_and_nesting_are_limited() {
    let mut limits = Limits::default();
    limits.values = 20_000;
    let nested_keys = format!("{{ {} = ", ["a"; 40].join(".")).repeat(40);
    for value in [
        "[".repeat(100_000),
        "{a=".repeat(100_000),
        nested_keys,
        format!("1\n{} = 1", "a.".repeat(100_000)),
        format!("[{}]", "1,".repeat(20_000)),
        format!("[{}]", "{},".repeat(4097)),
        "\n".repeat(200_000),
    ] {
        let told = told(&format!("version = 1\npools = {value}"), limits);
        assert!(told[0].starts_with(Code::OVER_LIMIT.as_str()), "{}", told[0]);
    }
    let textures = format!("version = 1\ntextures = [{}]", "'a',".repeat(4097));
    assert!(told(&textures, limits)[0].starts_with("over-limit 2 <'a'>"));
    limits.file_bytes = 10;
    assert!(told("version = 1", limits)[0].starts_with(Code::OVER_LIMIT.as_str()));
}

#[test]
fn a_damaged_text_loads_or_has_an_error_inside_it() {
    const PIECES: [&str; 12] = ["", "[", "]", "{}", "\"", "é", ",", ".", "-", "\n", "false", "1e99"];
    let (mut random, mut loads) = (fastrand::Rng::with_seed(4), 0);
    for round in 0..1400 {
        let whole = if round < 1000 { SAMPLE } else { EXAMPLE };
        let start = whole.floor_char_boundary(random.usize(..whole.len()));
        let end =
            if round % 4 == 0 { whole.len() } else { whole.ceil_char_boundary(start + random.usize(..4)) };
        let text = [&whole[..start], PIECES[random.usize(..PIECES.len())], &whole[end..]].concat();
        let (imported, diagnostics) = import("a.ember", text.as_bytes(), Limits::default());
        loads += usize::from(imported.is_some());
        for fault in diagnostics {
            let is_placed = fault.span.is_some_and(|span| text.get(span.range()).is_some());
            assert!(is_placed || fault.message.contains("`version`"), "{fault}");
        }
    }
    assert!((14..1260).contains(&loads), "{loads}");
}
