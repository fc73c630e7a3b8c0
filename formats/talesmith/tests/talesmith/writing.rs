//! The current serialisation.

use emberlane_common::{Diagnostics, Format, Limits};
use emberlane_talesmith::{Talesmith, write};

use crate::support::*;

#[test]
fn a_file_in_the_current_form_is_written_as_it_was() {
    let limits = Limits::default();
    let written =
        Talesmith.normalize(PRESET.as_ref(), FULL.as_bytes(), &limits, &mut Diagnostics::new(&limits));
    assert_eq!(String::from_utf8(written.unwrap()).unwrap(), FULL);
}

#[test]
fn old_forms_become_current_and_every_field_is_written() {
    let members = r#""culling": "AlwaysSimulate", "shape": { "offset": { "x": 0.1, "Y": "2" } },
        "initial": { "color": "f84" }, "renderer": { "texture": "{0123ABCD-0000-0000-0000-00000000000F}" },
        "sizeOverLifetime": { "size": { "keys": [{ "time": 1, "value": 0, "interpolation": "Smooth" }] } }"#;
    let written = write(&parse(PRESET, &preset(members)).value.unwrap());
    for expected in [
        r#""culling": "alwaysSimulate""#,
        r#""offset": [0.1, 2]"#,
        r##""color": { "from": "#FF8844", "to": "#FF8844" }"##,
        r#""texture": "0123abcd00000000000000000000000f""#,
        "\"size\": [\n        { \"time\": 1, \"value\": 0 }\n      ]",
        r#""drag": { "enabled": false, "drag": 1 }"#,
        r#""angle": -1.5707964"#,
    ] {
        assert!(written.contains(expected), "{expected} is not in {written}");
    }
    for key in FULL.lines().filter_map(|line| line.strip_prefix("      \"")?.split('"').next()) {
        assert!(written.contains(&format!("\"{key}\": ")), "{key}");
    }
}

#[test]
fn custom_modules_keep_their_place_order_and_digits() {
    let members = r#""customModules": [
        { "type": "b.Wind", "data": { "z": 1.50, "a": 9007199254740993 } }, { "type": "a", "data": 3 }]"#;
    let written: String = write(&parse(PRESET, &preset(members)).value.unwrap()).split_whitespace().collect();
    assert!(
        written
            .contains(r#"[{"type":"b.Wind","data":{"z":1.50,"a":9007199254740993}},{"type":"a","data":{}}]"#)
    );
}

#[test]
fn a_scene_keeps_what_we_do_not_read() {
    let scene = r#"{ "id": "s", "environment": { "fog": 0.50 }, "entities": [{ "editor": { "locked": true },
        "components": [{ "data": { "radius": 3.0 }, "type": "Light" }, { "type": "Transform", "data": { "rotation": 1.0 } }] }] }"#;
    let written: String = write(&parse(SCENE, scene).value.unwrap()).split_whitespace().collect();
    for kept in [
        r#""id":"s""#,
        r#""parent":null"#,
        r#""fog":0.50"#,
        r#""editor":{"locked":true}"#,
        r#"{"data":{"radius":3.0},"type":"Light"}"#,
        r#""rotation":1,"#,
    ] {
        assert!(written.contains(kept), "{kept} is not in {written}");
    }
}
