//! Adding, copying, renaming, deleting and muting rows.

use egui::{Key, Modifiers, PointerButton};
use emberlane::effect::Geometry;

use super::{Desk, FIRE};
use crate::viewer::panels::{hints, starts};

#[test]
fn each_kind_of_row_is_added_and_selected() {
    let mut desk = Desk::new("version = 2\n", "");
    for (item, row) in [
        ("Emitter", "emitters.0"),
        ("Link", "links.0"),
        ("Parameter", "parameters.0"),
        ("Node", "nodes.0"),
        ("Clip", "clips.0"),
        ("Signal", "signals.0"),
    ] {
        desk.choose("Add", item);
        assert_eq!(desk.panels.selection.to_string(), row);
        assert!(desk.has(&format!("{item} heading")));
        desk.assert_loads();
    }
    assert_eq!((desk.undo_all(), desk.panels.selection.to_string()), (6, String::new()));
}

#[test]
fn the_ready_made_emitters_load_without_a_warning() {
    let mut desk = Desk::new("version = 2\n", "");
    for start in starts::all().iter().chain(&starts::all()[..1]) {
        desk.choose("Add emitter", &hints::title(&start.name));
        assert!(desk.document.problems().is_empty(), "{:?}", desk.document.problems());
    }
    let loaded = desk.document.last_good().unwrap();
    let pools = &loaded.effect.pools;
    assert_eq!(
        Vec::from_iter(pools.iter().map(|it| &*it.name)),
        ["flames", "smoke", "sparks", "burst", "trails", "flames 2"]
    );
    assert!(pools.iter().all(|pool| pool.draw.material.texture.is_some()));
    assert_eq!(desk.undo_all(), pools.len());
}

#[test]
fn a_name_is_given_once_it_is_whole_and_references_follow() {
    let mut desk = Desk::new(FIRE, "");
    desk.click_at(desk.rect("pool flames").center(), PointerButton::Primary, 2);
    desk.type_text("blue fire");
    assert_eq!(desk.document.text(), FIRE);
    desk.click("Effect");
    assert_eq!(desk.document.text(), FIRE.replace("flames", "blue fire"));

    desk.click("pool blue fire");
    desk.key(Key::F2);
    desk.type_text("never mind");
    desk.key(Key::Escape);
    desk.enter("name", "flames");
    assert_eq!(desk.document.text(), FIRE);
}

#[test]
fn a_row_is_duplicated_and_deleted() {
    let mut desk = Desk::new(FIRE, "");
    desk.click("pool flames");
    desk.press(Modifiers::COMMAND, Key::D);
    assert!(desk.has("emitter flames 2") && desk.panels.selection == "pools.1".into());
    desk.key(Key::Delete);
    assert_eq!((desk.document.text(), desk.panels.selection.to_string()), (FIRE, "pools.0".into()));
    desk.click_at(desk.rect("emitter flames").center(), PointerButton::Secondary, 1);
    desk.click("Delete Del");
    assert!(desk.document.rows("emitters").is_empty());
}

#[test]
fn mute_and_solo_hide_pools_and_leave_the_file_alone() {
    let text = format!("{FIRE}\n[[pools]]\nname = \"smoke\"\n");
    let mut desk = Desk::new(&text, "");
    for (button, shown) in [
        ("pool flames mute", [false, true]),
        ("pool flames mute", [true, true]),
        ("pool flames solo", [true, false]),
    ] {
        desk.click(button);
        let pools = &desk.document.loaded().unwrap().effect.pools;
        assert_eq!(Vec::from_iter(pools.iter().map(|pool| pool.draw.geometry != Geometry::Hidden)), shown);
    }
    assert_eq!(desk.document.text(), text);
}
