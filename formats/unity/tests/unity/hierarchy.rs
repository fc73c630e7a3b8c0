//! Which systems play, under what names, and where.

use emberlane::effect::Handedness;
use emberlane_common::testing::{assert_near, import};
use emberlane_common::{Code, Limits, MemorySource};
use emberlane_unity::{NO_SYSTEMS, Unity};

use crate::support::*;

fn inactive(object: String) -> String {
    edit(&object, "m_IsActive: 1", "m_IsActive: 0")
}

#[test]
fn a_prefab_root_keeps_its_rotation_and_scale_and_a_scene_its_position_too() {
    let root =
        edit(&empty(10, "Root", 0), "{x: 0, y: 0, z: 0, w: 1}", "{x: 0, y: 0, z: 0.7071068, w: 0.7071068}");
    let root = edit(&root, "{x: 1, y: 1, z: 1}", "{x: 3, y: 3, z: 3}");
    let text = format!("{HEADER}{}{root}", system(20, "Child", 11));
    let prefab = load(&text).clean();
    assert_near(place(&prefab, "Child"), [0.0, 3.0, 0.0], 1e-4);
    assert_eq!((&*prefab.effect.name, prefab.effect.axes.handedness), ("a", Handedness::Left));

    let scene = import(&Unity, "a.unity", text, &MemorySource::default(), Limits::default(), |_| {});
    assert_near(place(&scene.clean(), "Child"), [1.0, 3.0, 0.0], 1e-4);
}

#[test]
fn a_rect_transform_places_its_children() {
    let canvas = edit(&empty(20, "Canvas", 11), "!u!4 ", "!u!224 ");
    let imported = load([HEADER, &empty(10, "Root", 0), &canvas, &system(30, "Stars", 21)].concat()).clean();
    assert_near(place(&imported, "Stars"), [2.0, 0.0, 0.0], 1e-4);
}

#[test]
fn an_inactive_object_hides_its_descendants_unless_nothing_is_left() {
    let hidden = inactive(empty(20, "Off", 0)) + &system(30, "Hidden", 21);
    assert_eq!(names(&load(sparks() + &hidden).clean()), ["Sparks"]);
    let imported = load([HEADER, &hidden].concat()).with_warnings(&[(Code::REPAIRED, "ParticleSystem")]);
    assert_eq!(play(&imported).pool("Hidden").len(), 1);
}

#[test]
fn parents_come_first_and_names_differ() {
    let objects =
        [system(30, "A", 11), system(10, "A", 0), system(20, "'it''s: \n      odd'", 31), system(40, "", 11)];
    let imported = load([HEADER, &objects.concat()].concat()).clean();
    assert_eq!(names(&imported), ["A", "A 2", "Particle System", "it's: odd"]);
    assert_near(place(&imported, "A 2"), [1.0, 0.0, 0.0], 1e-4);
}

#[test]
fn a_name_need_not_be_valid_yaml() {
    for (written, name) in
        [("[FX] Fire", "[FX] Fire"), ("Fire: big", "Fire: big"), (r#""\u706B""#, "火"), ("'a' b", "'a' b")]
    {
        assert_eq!(names(&load(edit(&sparks(), "Sparks", written)).clean()), [name]);
    }
}

#[test]
fn other_components_are_not_read() {
    let script = "--- !u!114 &5\nMonoBehaviour:\n  m_Text: 'two\n\nlines\n'\n  broken: {\n";
    assert_eq!(load(sparks() + script).clean(), load(sparks()).clean());
    let header = "--- !u!114 &18446744073709551615";
    load(sparks() + &script.replace("--- !u!114 &5", header)).with_warnings(&[(Code::LOOSE_SYNTAX, header)]);
}

#[test]
fn a_file_without_systems_is_an_empty_effect_with_a_warning() {
    let imported = load([HEADER, &empty(10, "Rock", 0)].concat()).with_warnings(&[(NO_SYSTEMS, "")]);
    assert_eq!(play(&imported).count(), 0);
}
