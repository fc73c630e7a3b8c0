//! Each key that the format describes can be reached and changed in the inspector.

use egui::{Key, vec2};
use emberlane_document::{Control, Field, Path};
use emberlane_native::keys;
use rayon::prelude::*;

use super::Desk;
use crate::viewer::panels::{Panels, controls::is_inline, hints};

/// The field whose control edits the key at `path`: that key's own, or that of the curve, range or choice it is in.
fn field_for(field: Field, path: &str) -> Field {
    let leads_there = |child: &Field| {
        child.written.is_some() && format!("{path}.").starts_with(&format!("{}.", child.key.path))
    };
    if field.key.path == path || matches!(field.control(), Control::Curve(_) | Control::Range) {
        return field;
    }
    let within = field.children().into_iter().filter(leads_there).map(|child| field_for(child, path));
    within.max_by_key(|found| found.key.path.len()).unwrap_or(field)
}

/// Does to the widget with this name what a user would do to change it.
fn change(desk: &mut Desk, field: &Field, name: &str) {
    let control = field.control();
    match &control {
        Control::Flag(_) => desk.click(name),
        Control::Whole(_) | Control::Number(_) => desk.drag(name, vec2(40.0, 0.0)),
        Control::Text(_) | Control::Expression(_) => {
            desk.click(name);
            desk.frame([egui::Event::Text("2".into())]);
            desk.key(Key::Enter);
        }
        Control::Vector(_) => {
            if field.is_color() {
                desk.click(name);
            }
            desk.drag(&format!("{name} x"), vec2(40.0, 0.0));
        }
        Control::Range | Control::Tuple if is_inline(field, &control) => {
            let part = &field.children()[0];
            change(desk, part, &format!("{name} {}", part.name));
        }
        Control::Table | Control::Range | Control::Tuple | Control::Parts => {
            let part = field.children().into_iter().find(|part| part.written.is_some()).unwrap();
            if !desk.says(&hints::within_row(&part.path)) {
                desk.click(&format!("{name} label"));
            }
            change(desk, &part, &hints::within_row(&part.path));
        }
        Control::Curve(_) => {
            if !desk.has(&format!("{name} menu")) {
                desk.click(name);
            }
            let first = format!("{name} key 1");
            desk.drag(&if desk.has(&first) { first } else { first + " x" }, vec2(20.0, 0.0));
        }
        Control::Row { table: "textures", .. } => desk.choose(name, "other.png"),
        Control::Row { .. } => desk.choose(name, "other"),
        Control::Kinds { kinds, chosen } => {
            desk.choose(name, &hints::title(kinds[(chosen + 1) % kinds.len()].name))
        }
        Control::List => desk.click(&format!("{name} add")),
        Control::Off | Control::Invalid(_) => panic!("`{}` has no control: {control:?}", field.path),
    }
}

/// The name of a field's widget. A member of a tuple may share its line.
fn name_of(desk: &Desk, field: &Field) -> String {
    match desk.document.field(&field.path.parent().unwrap()) {
        Some(tuple) if is_inline(&tuple, &tuple.control()) => {
            format!("{} {}", hints::within_row(&tuple.path), field.name)
        }
        _ => hints::within_row(&field.path),
    }
}

fn check(desk: &mut Desk, key: &keys::Key) {
    // Each table gets another row to choose.
    let mut text = key.sample.replace("[\"bang\"]\n", "[\"bang\", \"other\"]\n");
    for table in ["pools", "emitters", "nodes", "parameters", "clips", "textures", "meshes"] {
        let line = text.lines().find(|line| line.starts_with(table)).unwrap().to_owned();
        let name = if table == "textures" { "other.png" } else { "other" };
        text = text.replace(&line, &format!("{}, {{ name = \"{name}\" }}]", line.strip_suffix(']').unwrap()));
    }
    desk.document.set_text(&text);
    let field = field_for(desk.document.field(&Path::default()).unwrap(), &key.path);
    let (name, path) = (name_of(desk, &field), field.path.to_string());
    desk.panels = Panels::default();
    egui::Popup::close_all(&desk.context);
    desk.panels.reveal(field.path.clone());
    // With fewer lines the test is quicker.
    desk.panels.search = name.clone();

    // A kind is to be chosen, coming from another.
    if let Control::Kinds { kinds, .. } = field.control()
        && field.key.path != key.path
    {
        let chosen = kinds.iter().position(|kind| kind.name == key.name).unwrap();
        desk.document.choose(&field.path, kinds[(chosen + 1) % kinds.len()].name).unwrap();
        desk.frame([]);
        desk.choose(&name, &hints::title(key.name));
        let now = desk.document.field(&field.path).unwrap().control();
        return assert!(matches!(now, Control::Kinds { chosen: now, .. } if now == chosen), "{}", key.path);
    }
    let before = desk.written(&path);
    desk.frame([]);
    change(desk, &field, &name);
    let after = desk.document.field(&field.path).map(|_| desk.written(&path));
    assert_ne!(Some(before), after, "`{}` did not change in\n{text}", key.path);
}

#[test]
fn every_described_key_has_a_widget_that_changes_it() {
    // The outline has the tables of rows, and the version is not the user's to change.
    let is_inspected = |key: &&keys::Key| key.path != "version" && hints::table(&key.path).is_none();
    let keys = Vec::from_iter(keys::all().into_iter().filter(is_inspected));
    assert!(keys.len() > 300);
    keys.par_chunks(50).for_each(|keys| {
        let mut desk = Desk { has_outline: false, ..Desk::new("version = 2", "") };
        for name in ["glow.png", "other.png"] {
            image::RgbaImage::new(1, 1).save(desk.folder.path().join(name)).unwrap();
        }
        keys.iter().for_each(|key| check(&mut desk, key));
    });
}

#[test]
fn the_hints_name_only_keys_that_there_are() {
    let paths = Vec::from_iter(keys::all().into_iter().map(|key| &*key.path));
    for group in hints::GROUPS {
        for name in group.common.iter().chain(group.others) {
            let path = format!("{}.{name}", group.table);
            assert!(paths.contains(&path.trim_start_matches('.')), "{path}");
        }
    }
}
