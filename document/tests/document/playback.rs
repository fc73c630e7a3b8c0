//! What plays, and what is wrong.

use std::fs;

use emberlane::effect::Geometry;
use emberlane_document::{Path, gallery};

use crate::support::{GALLERY, Open, gallery_copy, open_in, played};

/// The path of the first problem, and what it marks of an expression.
fn first_problem(open: &Open) -> (String, Option<String>) {
    let problem = &open.problems()[0];
    let text = open.field(&problem.path).and_then(|field| field.expression());
    (problem.path.to_string(), text.zip(problem.within.clone()).map(|(text, within)| text[within].into()))
}

#[test]
fn a_problem_is_tied_to_its_field() {
    let cases = [
        ("emitters.0.rate", "'2 * rat + 1'", "emitters.0.rate", Some("rat")),
        ("emitters.0.rate", "'''é +\n1'''", "emitters.0.rate", Some("é")),
        ("emitters.0.rate", "'2 * age'", "emitters.0.rate", Some("age")),
        ("emitters.0.rate", "''", "emitters.0.rate", Some("")),
        ("emitters.0.shape.arc.radius", "[0, 'x']", "emitters.0.shape.arc.radius.max", Some("x")),
        ("emitters.0.direction", "[0, '1 +', 0]", "emitters.0.direction.along.1", Some("")),
        ("emitters.0.pool", "'none'", "emitters.0.pool", None),
        ("emitters.0.time_scale", "-1", "emitters.0.time_scale", None),
        ("pools.0.look", "{ sise = 1 }", "pools.0.look.sise", None),
    ];
    for (path, value, blamed, marked) in cases {
        let mut open = Open::with("[[emitters]]\nrate = 1\nspeed = 1\n[[pools]]\n");
        let good = open.last_good().unwrap();
        open.put(path, value);
        assert_eq!(first_problem(&open), (blamed.into(), marked.map(str::to_owned)), "{value}");
        assert!(open.loaded().is_err() && open.last_good().unwrap().effect == good.effect);
    }
}

#[test]
fn a_text_that_is_not_toml_opens_and_can_be_mended() {
    let mut open = Open::with("[[pools]]\nlife = [1,\n");
    assert!(!open.is_readable() && open.rows("pools").is_empty() && open.add("pools").is_err());
    assert_eq!(open.problems()[0].diagnostic.position().unwrap().line, 3);
    open.set_text("version = 2\r\n[[pools]]\r\nlife = [1, 2]\r\n");
    open.assert_saved_as_shown();
    assert!(open.undo() && !open.is_readable());
}

#[test]
fn solo_and_mute_change_what_plays_and_follow_their_rows() {
    let mut open = Open::nothing();
    open.add("links").unwrap();
    open.add("pools").unwrap();
    open.finish_step();
    let text = open.text().to_owned();
    let shown = |open: &Open| {
        let effect = open.effect();
        let world = played(&effect, 30);
        let pools =
            world.view().items().filter(|it| it.count() > 0).map(|it| effect.pools[it.pool()].clone());
        Vec::from_iter(pools.filter(|it| it.draw.geometry != Geometry::Hidden).map(|it| it.name)).join(", ")
    };
    let cases = [
        ("pools.0", "children, particles 2", "particles"),
        ("emitters.0", "particles 2", "particles"),
        ("emitters.1", "particles, particles 2", "children"),
        ("links.0", "particles, particles 2", "children"),
    ];
    for (row, muted, solo) in cases.map(|(row, muted, solo)| (Path::from(row), muted, solo)) {
        open.set_muted(&row, true);
        assert_eq!(shown(&open), muted);
        open.set_muted(&row, false);
        open.set_solo(&row, true);
        assert_eq!(shown(&open), solo);
        open.set_solo(&row, false);
    }
    open.set_solo(&"pools.2".into(), true);
    assert_eq!(open.text(), text);
    open.delete(&"pools.0".into()).unwrap();
    assert!(open.rows("pools")[1].is_solo);
    open.undo();
    assert_eq!(shown(&open), "particles 2");
}

#[test]
fn the_gallery_compiles_with_everything_muted() {
    let folder = gallery_copy();
    for template in gallery() {
        let mut document = open_in(&folder, format!("native/{}.ember", template.name));
        let rows =
            Vec::from_iter(["emitters", "pools", "links"].iter().flat_map(|table| document.rows(table)));
        rows.iter().for_each(|row| document.set_muted(&row.path, true));
        let live = played(&document.loaded().unwrap().effect, 2).live();
        assert_eq!(live == 0, document.rows("includes").is_empty(), "{}", template.name);
    }
}

#[test]
fn a_texture_that_changes_is_seen_after_a_reload() {
    let mut open = Open::with("textures = ['a.png']\n");
    for name in ["glow.png", "flame.png"] {
        fs::copy(format!("{GALLERY}/textures/{name}"), open.path("effects/a.png")).unwrap();
        open.reload();
        assert!(open.reads().iter().any(|read| read.ends_with("a.png")));
        assert!(
            open.loaded().unwrap().images
                == emberlane_formats::load(open.file(), &Default::default()).unwrap().images
        );
    }
}
