//! Valid settings that cannot do what their author meant.

use emberlane_common::Code;

use crate::support::*;

#[test]
fn a_value_that_nothing_reads_warns_with_its_cure_until_the_editor_saves_it() {
    for (members, marked, cure) in [
        (r#""prewarm": true, "looping": false"#, "true", "`looping`"),
        (r#""noise": { "strength": 9 }"#, "{", r#"`"enabled": true`"#),
        (r#""shape": { "radius": 9 }"#, "9", "`circle`"),
        (r#""shape": { "kind": "cone", "coneAngle": 2 }"#, "2", "`direction`"),
        (
            r#""initial": { "angularVelocity": 3 }, "renderer": { "alignment": "velocity" }"#,
            "3",
            "`rotation`",
        ),
        (r#""emission": { "bursts": [{}, { "time": 5 }] }"#, "5", "`duration`"),
        (r#""emission": { "bursts": [{ "interval": 2 }] }"#, "2", "`cycles`"),
        (r#""collision": { "enabled": true, "groundPlane": false }"#, "true", "`worldColliders`"),
        (r#""velocityOverLifetime": { "enabled": true, "linearOverLifetime": 2 }"#, "2", "`linear`"),
    ] {
        let outcome = import(PRESET, preset(members));
        assert!(outcome.diagnostics[0].help.as_ref().unwrap().contains(cure), "{members}");
        assert_eq!(outcome.with_warnings(&[(Code::NO_EFFECT, marked)]).effect, saved(members));
    }
    clean(r#""noise": { "enabled": false, "strength": 9 }"#);
}

#[test]
fn an_angle_in_degrees_warns() {
    for (members, marked) in [
        (r#""shape": { "angle": -90 }"#, "-90"),
        (r#""shape": { "spread": 22.5 }"#, "22.5"),
        (r#""shape": { "kind": "circle", "arc": 180 }"#, "180"),
        (r#""initial": { "rotation": [0, 360] }"#, "[0, 360]"),
    ] {
        warned(members, &[(Code::new("degrees"), marked)]);
    }
    clean(r#""shape": { "angle": 7.853982, "spread": 7 }"#);
}

#[test]
fn a_custom_module_that_is_not_enabled_does_not_run() {
    let modules =
        |enabled| format!(r#""customModules": [{{ "type": "a", "data": {{ "enabled": {enabled} }} }}]"#);
    assert_eq!(clean(&modules(false)), clean(""));
    assert_eq!(warned(&modules(true), &[(Code::new("custom-module"), r#""a""#)]).pools[0].custom.len(), 1);
}
