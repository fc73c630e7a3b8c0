//! Adding, copying, renaming and deleting rows.

use emberlane_document::{Document, Path};

use crate::support::{GALLERY, Open, gallery_copy, open_in, played};

const EFFECT: &str = r#"parameters = [{ name = "power", initial = -2 }, { name = "tint", initial = [1, 2, 3] }, "last"]
nodes = ["hand", { name = "tip", parent = "hand" }]

[curves]
fade = [[0, 1], [1, 0]]

[[clips]]
tracks = [{ parameter = ["tint.y", [[0, 1]]] }, { position = [1, [[0, [0, 1, 0]]]] }, { parameter = [4, [[0, 1]]] }]

# The source.
[[emitters]]
rate = "power^2 + parameter(4)" # fast

[[emitters]]
name = "burst"
pool = 1
node = "tip"

[[pools]]
name = "a"
birth.power = "power + tint.x"
step.power = "power * fade(t)"
look.color = "tint * power * distance(node.hand, node(1))"

[[pools]]
name = "b"
birth.own = "parent.power"
look.size = "own"

[[links]]
pool = "a"
trigger = "death"
action.emit.emitter = "burst"
"#;

/// The lines that `edit` takes out of the effect, and those that it puts in.
#[track_caller]
fn changes<T>(edit: impl FnOnce(&mut Document) -> emberlane_document::Result<T>) -> Vec<String> {
    let mut open = Open::with(EFFECT);
    edit(&mut open).unwrap();
    open.effect();
    let patch = diffy::DiffOptions::new().set_context_len(0).create_patch(EFFECT, open.rest()).to_string();
    patch.lines().skip(2).filter(|line| line.len() > 1 && !line.starts_with('@')).map(str::to_owned).collect()
}

#[track_caller]
fn added<T>(edit: impl FnOnce(&mut Document) -> emberlane_document::Result<T>) -> Vec<String> {
    changes(edit).iter().filter_map(|line| Some(line.strip_prefix('+')?.into())).collect()
}

#[test]
fn every_call_follows_a_new_name() {
    let renamed = |path: &str, name| added(|it| it.rename(&path.into(), name));
    assert_eq!(renamed("pools.0", "x y"), ["name = \"x y\"", "pool = \"x y\""]);
    assert_eq!(renamed("emitters.1", "x"), ["name = \"x\"", "action.emit.emitter = \"x\""]);
    assert_eq!(renamed("curves.fade", "x"), ["x = [[0, 1], [1, 0]]", "step.power = \"power * x(t)\""]);
    assert_eq!(renamed("nodes.0", "x y")[1], "look.color = \"tint * power * distance(node.`x y`, node(1))\"");
    // Once a birth has set the attribute, that hides the parameter.
    assert_eq!(
        renamed("parameters.0", "x")[1..],
        ["rate = \"x^2 + parameter(4)\" # fast", "birth.power = \"x + tint.x\""]
    );
    assert_eq!(
        renamed("pools.0.birth.power", "size"),
        [
            "birth.size = \"power + tint.x\"",
            "step.size = \"size * fade(t)\"",
            "look.color = \"tint * size * distance(node.hand, node(1))\"",
            "birth.own = \"parent.`size`\"",
        ]
    );
    let lines = renamed("parameters.1", "hue");
    assert!(
        lines[1].contains("[\"hue.y\", ")
            && lines[2].contains("power + hue.x")
            && lines[3].contains("\"hue * ")
    );
}

#[test]
fn a_name_that_would_change_a_meaning_is_refused() {
    let mut open = Open::with(EFFECT);
    let cases = [
        ("pools.0", "b"),
        ("parameters.0", "time"),
        ("parameters.0", "own"),
        ("parameters.0", "tint.x"),
        ("parameters.0", ""),
        ("curves.fade", "sin"),
        ("pools.1.birth.own", "tint"),
        ("pools.1.birth.own", "force"),
        ("links.0", "x"),
    ];
    for (path, name) in cases {
        let result = open.rename(&path.into(), name);
        assert_eq!(result.is_ok(), (path, name) == ("parameters.0", "own"), "{path} to {name}");
        open.undo();
    }
    assert!(open.reset(&"curves.fade".into()).is_err() && open.reset(&"pools.1.birth.own".into()).is_err());
    assert_eq!(open.rest(), EFFECT);
}

#[test]
fn renaming_every_row_of_the_gallery_changes_no_particle() {
    let folder = gallery_copy();
    for template in emberlane_document::gallery() {
        let mut document = open_in(&folder, format!("native/{}.ember", template.name));
        let hash = |document: &Document| {
            let mut effect = document.loaded().unwrap().effect.clone();
            effect.pools.iter_mut().for_each(|it| it.name.clear());
            effect.nodes.iter_mut().for_each(|it| it.name.clear());
            effect.parameters.iter_mut().for_each(|it| it.name.clear());
            effect.clips.iter_mut().for_each(|it| it.name.clear());
            effect.signals.iter_mut().for_each(String::clear);
            effect.fingerprint()
        };
        let before = hash(&document);
        let tables = ["emitters", "pools", "nodes", "parameters", "clips", "signals"];
        let rows = tables.iter().flat_map(|table| document.rows(table)).map(|row| row.path);
        let curves = document.field(&"curves".into()).unwrap().children().into_iter().map(|curve| curve.path);
        for (number, path) in Vec::from_iter(rows.chain(curves)).iter().enumerate() {
            document.rename(path, &format!("new name {number}")).unwrap();
        }
        assert_eq!(hash(&document), before, "{GALLERY}/{}", template.name);
    }
}

#[test]
fn nothing_dangles_after_a_deletion() {
    let deleted = |path: &str| changes(|it| it.delete(&path.into()));
    let lines = deleted("pools.0");
    assert!(
        ["-# The source.", "-[[links]]", "+pool = 0", "+birth.own = \"(-1)\""]
            .iter()
            .all(|line| lines.contains(&line.to_string())),
        "{lines:?}"
    );
    assert_eq!(deleted("emitters.1").len(), 10);
    let kept = |path: &str| added(|it| it.delete(&path.into()));
    assert_eq!(
        kept("parameters.0")[2..],
        ["rate = \"(-2)^2 + parameter(3)\" # fast", "birth.power = \"(-2) + tint.x\""]
    );
    assert_eq!(
        kept("parameters.1")[1..],
        [
            "tracks = [{ position = [1, [[0, [0, 1, 0]]]] }, { parameter = [1, [[0, 1]]] }]",
            "rate = \"power^2 + parameter(1)\" # fast",
            "birth.power = \"power + 1\"",
            "look.color = \"vec(1, 2, 3) * power * distance(node.hand, node(1))\"",
        ]
    );
    assert_eq!(kept("nodes.0")[2], "look.color = \"tint * power * distance(placed(0), node(0))\"");
    assert_eq!(kept("nodes.1")[2], "look.color = \"tint * power * distance(node.hand, placed(0))\"");
}

#[test]
fn a_copy_has_its_own_name_emitters_and_links() {
    let mut open = Open::with(EFFECT);
    assert_eq!(open.duplicate(&"pools.1".into()).unwrap(), Path::from("pools.2"));
    assert_eq!(open.duplicate(&"pools.0".into()).unwrap(), Path::from("pools.1"));
    let labels = |table| Vec::from_iter(open.rows(table).into_iter().map(|row| row.label));
    assert_eq!(labels("pools"), ["a", "a 2", "b", "b 2"]);
    assert_eq!(labels("emitters"), ["a", "a 2", "burst", "burst 2"]);
    assert_eq!(labels("links"), ["death of a: emit burst", "death of a: emit burst 2"]);
    assert_eq!(Vec::from_iter(open.effect().emitters.iter().map(|it| it.pool)), [0, 1, 2, 3]);
    assert_eq!(open.text().matches("# fast").count(), 2);
}

#[test]
fn what_is_added_plays_at_once() {
    for start in ["", "axes = \"screen\"\n", "pools = []\n"] {
        let mut open = Open::with(start);
        for table in ["links", "emitters", "pools", "nodes", "parameters", "signals", "clips"] {
            open.add(table).unwrap();
        }
        open.assert_clean();
        let world = played(&open.effect(), 30);
        assert_eq!(world.view().items().filter(|item| item.count() > 0).count(), 4);
        let is_up = |y: &f32| if start.contains("screen") { *y < -50.0 } else { (0.5..3.0).contains(y) };
        assert!(
            world
                .view()
                .items()
                .flat_map(|item| item.particles())
                .any(|particle| is_up(&particle.position.y))
        );
    }
    let mut open = Open::nothing();
    open.add("emitters").unwrap();
    let text = "\n[[emitters]]\npool = \"particles\"\nrate = 30\ndirection.cone.angle = \"20 deg\"\nspeed = [1, 2]\n\n\
        [[pools]]\nname = \"particles\"\nlife = [0.8, 1.2]\nlook.size = 0.1\nlook.alpha = [[0.5, 1], [1, 0]]\n";
    assert_eq!(open.rest(), text);
    open.delete(&"pools.0".into()).unwrap();
    assert_eq!(open.rest(), "");
}
