//! The editor in a real window, with real clicks and keys.

use crate::desktop::Desktop;
use crate::support::{EFFECT, Folder, dot};

const FILE: &str = "campfire.ember";
/// It is paused, so that each act comes to rest.
const EDIT: &str = "edit campfire.ember --time 2 --size 1100x760";

/// Whether the screen has the pale yellow of a fire's heart, which no control has.
fn burns(desktop: &Desktop) -> bool {
    desktop.pixels(|[r, g, b]| r > 225 && (190..240).contains(&g) && (70..170).contains(&b)) > 200
}

#[track_caller]
fn save(desktop: &mut Desktop, folder: &Folder) -> String {
    desktop.key("ctrl+s");
    assert_eq!(desktop.title(), format!("{FILE} - emberlane"));
    String::from_utf8(folder.read(FILE)).unwrap()
}

/// The lines of `after` that `before` does not have.
fn new_lines<'a>(before: &str, after: &'a str) -> Vec<&'a str> {
    after.lines().filter(|line| before.lines().all(|old| old != *line)).collect()
}

#[test]
fn a_campfire_is_built_from_nothing_and_outlives_a_crash() {
    let Some(mut desktop) = Desktop::start() else { return };
    let folder = Folder::with("");
    desktop.begin(&folder, EDIT);
    desktop.click("Start from nothing");
    assert!(!burns(&desktop));
    for start in ["Smoke", "Sparks", "Flames"] {
        desktop.click("Add");
        desktop.click(start);
    }
    desktop.key("f");
    desktop.expect("the fire shows", burns);
    assert_eq!(desktop.title(), format!("{FILE}* - emberlane"));
    let built = save(&mut desktop, &folder);

    // Each of these letters is a key of the viewer's too. H would hide the field.
    desktop.key("F2");
    desktop.write("hog");
    desktop.key("Return");
    desktop.click("emitter hog");
    desktop.key("ctrl+z");

    desktop.drag("radius handle", [-30, 0]);
    desktop.click("pool flames");
    desktop.click("look.alpha");
    desktop.drag("look.alpha key 2", [30, 14]);
    let shaped = save(&mut desktop, &folder);
    let changed = new_lines(&built, &shaped);
    assert!(matches!(changed[..], [a, b] if a.contains("radius") && b.contains("alpha")), "{changed:?}");

    desktop.click("emitter smoke");
    desktop.drag("smoke gizmo", [40, -30]);
    assert_eq!(desktop.title(), format!("{FILE}* - emberlane"));
    desktop.key("ctrl+z");
    assert_eq!(desktop.title(), format!("{FILE} - emberlane"));
    desktop.key("ctrl+shift+z");
    let moved = save(&mut desktop, &folder);
    assert!(
        matches!(new_lines(&shaped, &moved)[..], [line] if line.starts_with("position = [0.")),
        "{moved}"
    );
    desktop.press("ctrl+q");
    assert_eq!(desktop.exit_status(), Some(0), "{}", desktop.log());
    assert_eq!(folder.expect(0, "check --strict campfire.ember").stderr, "");

    desktop.begin(&folder, EDIT);
    desktop.expect("the saved fire shows", burns);
    desktop.click("emitter sparks");
    desktop.click("rate");
    desktop.write("77");
    desktop.key("Return");
    desktop.pull("sparks gizmo", [-50, -50]);
    desktop.expect("the drag is kept", |desktop| desktop.has_journalled("shape.point + vec(-"));
    desktop.kill();
    desktop.xdotool(&["mouseup", "1"]);
    assert_eq!(folder.read(FILE), moved.as_bytes());

    desktop.begin(&folder, EDIT);
    desktop.click("Recover");
    desktop.key("ctrl+q");
    desktop.press("Return");
    assert_eq!(desktop.exit_status(), Some(0), "{}", desktop.log());
    let recovered = String::from_utf8(folder.read(FILE)).unwrap();
    let changed = new_lines(&moved, &recovered);
    assert!(
        matches!(changed[..], ["rate = 77", line] if line.contains("shape.point + vec(-")),
        "{changed:?}"
    );
    assert!(!desktop.has_journalled("version"));
}

#[test]
fn another_format_is_saved_beside_itself() {
    let Some(mut desktop) = Desktop::start() else { return };
    let original = dot(serde_json::json!({}));
    let folder = Folder::with(&original);
    desktop.begin(&folder, "edit FILE --time 1 --size 400x300");
    desktop.key("ctrl+s");
    assert_eq!(desktop.title(), "effect.ember - emberlane");
    assert_eq!(folder.read(EFFECT), original.as_bytes());
    let [theirs, ours] =
        ["FILE", "effect.ember"].map(|file| folder.expect(0, &format!("dump {file} --time 1")));
    assert!(ours.rows().len() == 1 && ours.stdout == theirs.stdout, "{}", ours.stdout);
}

#[test]
fn a_name_that_cannot_be_an_effect_is_refused_before_a_window_opens() {
    let folder = Folder::with("");
    for (line, cause) in [
        ("edit gone.mdl", "gone.mdl"),
        ("edit a.ember --model gone.glb", "gone.glb"),
        ("edit .", "cannot open ."),
    ] {
        let stderr = folder.expect(1, line).stderr;
        assert!(stderr.contains(cause) && !stderr.contains("display"), "{stderr}");
    }
}
