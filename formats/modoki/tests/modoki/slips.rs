//! Valid files that cannot do what their author meant.

use emberlane_common::{Code, Limits, MemorySource};

use crate::support::import_with;

#[test]
fn each_warns_at_its_place() {
    for (members, code, marked) in [
        (r#""gravity": [0, -9,8]"#, Code::LOOSE_SYNTAX, "-9,8"),
        (r#""shape": { "type": "box", "size": [1,5, 2] }"#, Code::LOOSE_SYNTAX, "1,5"),
        (r#""looping": false, "emission": { "fillPool": true }"#, Code::NO_EFFECT, "false"),
        (r#""noise": {}"#, Code::NO_EFFECT, "{}"),
        (
            r#""forces": [{ "type": "directional", "x": 0, "y": 0, "z": 0, "strength": 3 }]"#,
            Code::NO_EFFECT,
            "3",
        ),
    ] {
        let outcome = import_with(format!("{{ {members} }}"), &MemorySource::default(), Limits::default());
        outcome.with_warnings(&[(code, marked)]);
    }
}

#[test]
fn commas_that_are_all_alike_are_no_slip() {
    for gravity in ["[0,-9,8]", "[0, -9, 8]", "[0,\n-9,\n8]"] {
        import_with(format!(r#"{{ "gravity": {gravity} }}"#), &MemorySource::default(), Limits::default())
            .clean();
    }
}
