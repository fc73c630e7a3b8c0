//! Numbers, forms, lists, expressions, the search and the text.

use egui::{Key, Modifiers, vec2};

use super::{Desk, FIRE};

#[test]
fn a_drag_is_one_undo_step_and_changes_only_its_number() {
    let mut desk = Desk::new(FIRE, "emitters.0");
    assert_eq!(desk.document.text(), FIRE);
    desk.drag("rate", vec2(60.0, 0.0));
    let rate = desk.written("emitters.0.rate");
    assert!(rate.parse::<f32>().unwrap() > 90.0, "{rate}");
    assert_eq!(desk.document.text(), FIRE.replace("70", &rate));
    desk.drag("rate", vec2(-400.0, 0.0));
    assert_eq!(desk.written("emitters.0.rate"), "0", "a rate is at least 0");
    assert_eq!((desk.undo_all(), desk.document.text()), (2, FIRE));
}

#[test]
fn entering_and_leaving_a_field_keeps_the_digits_that_it_does_not_show() {
    let text = FIRE.replace("70", "70.12345");
    let mut desk = Desk::new(&text, "emitters.0");
    desk.click("rate");
    desk.key(Key::Enter);
    assert_eq!(desk.document.text(), text);
}

#[test]
fn a_number_is_shown_in_few_letters() {
    for (number, text) in [
        (0.0, "0"),
        (-9.8, "-9.8"),
        (1.0 / 3.0, "0.3333"),
        (4e-8, "4e-8"),
        (1200.0, "1200"),
        (2.5e14, "2.5e14"),
    ] {
        assert_eq!(super::super::number::digits(number), text);
    }
}

#[test]
fn only_a_key_that_is_set_has_a_reset() {
    let mut desk = Desk::new(FIRE, "pools.0");
    assert!(!desk.has("drag reset"));
    desk.enter("drag", "1.5");
    assert_eq!(desk.written("pools.0.drag"), "1.5");
    desk.click("drag reset");
    assert_eq!(desk.document.text(), FIRE);
}

#[test]
fn a_value_goes_through_all_its_forms() {
    let mut desk = Desk::new(FIRE, "pools.0");
    desk.enter("look.angle", "30");
    for (form, written) in [
        ("Range", r#"["30 deg", "30 deg"]"#),
        ("Constant", r#""30 deg""#),
        ("Expression", r#""(30 deg)""#),
        ("Curve", r#"[[0, "30 deg"], [1, "30 deg"]]"#),
        ("Expression", r#""flames_angle(t)""#),
    ] {
        desk.choose("look.angle form", &format!("look.angle form {form}"));
        assert_eq!(desk.written("pools.0.look.angle"), written, "{form}");
        desk.assert_loads();
    }
    assert!(desk.has("curves.flames_angle"), "the curve shows under the expression that calls it");
}

#[test]
fn an_expression_shows_its_error_as_it_is_typed() {
    let mut desk = Desk::new(FIRE, "emitters.0");
    desk.choose("rate form", "rate form Expression");
    desk.type_text("20 * intensitx");
    assert!(desk.says("did you mean intensity"), "{:?}", desk.widgets);
    desk.key(Key::Backspace);
    desk.key(Key::Tab);
    desk.type_text(" + 1");
    assert!(!desk.says("did you mean"));
    desk.key(Key::Enter);
    assert_eq!(desk.written("emitters.0.rate"), r#""20 * intensity + 1""#);
    desk.assert_loads();
    assert!(desk.undo_all() <= 2 && desk.document.text() == FIRE);
}

#[test]
fn a_stretch_of_typing_is_one_undo_step_and_escape_takes_it_back() {
    let text = FIRE.replace("70", "\"intensity\"");
    let mut desk = Desk::new(&text, "emitters.0");
    desk.enter("rate", "1 + 2 + intensity");
    assert_eq!(desk.written("emitters.0.rate"), r#""1 + 2 + intensity""#);
    assert_eq!(desk.undo_all(), 1);
    desk.click("rate");
    desk.type_text(" * 3");
    assert_ne!(desk.document.text(), text);
    desk.key(Key::Escape);
    assert_eq!(desk.document.text(), text);
}

#[test]
fn undo_in_a_field_does_not_bring_back_an_older_text() {
    for (tab, name) in [("Keys", "rate"), ("Text", "file text")] {
        let mut desk = Desk::new(&FIRE.replace("70", "\"intensity\""), "emitters.0");
        desk.click(tab);
        desk.click(name);
        desk.key(Key::Escape);
        let other = FIRE.replace("70", "\"time\"");
        desk.document.set_text(&other);
        desk.settle();
        desk.click(name);
        desk.press(Modifiers::COMMAND, Key::Z);
        assert_eq!(desk.document.text(), other, "{name}");
    }
}

#[test]
fn the_bounds_of_a_field_are_those_of_its_meaning() {
    let keys = emberlane_native::keys::all();
    for (path, range) in [
        ("pools.look.alpha", 0.0..=1.0),
        ("links.probability", 0.0..=1.0),
        ("emitters.time_scale", 0.001..=1000.0),
        ("pools.draw.geometry.sprite.columns", 1.0..=f64::MAX),
        ("emitters.cycle.delay", 0.0..=f64::MAX),
        ("emitters.speed", f64::MIN..=f64::MAX),
        ("pools.step.life", f64::MIN..=f64::MAX),
    ] {
        let key = keys.iter().find(|key| key.path == path).unwrap();
        assert_eq!(super::super::number::Measure::of(key, false, "m").range, range, "{path}");
    }
}

#[test]
fn an_expression_is_offered_only_what_it_can_read() {
    let mut desk = Desk::new(FIRE, "emitters.0");
    desk.choose("rate form", "rate form Expression");
    desk.type_text("a");
    assert!(desk.has("abs(x)") && !desk.has("age"));
    desk.click("abs(x)");
    desk.type_text("time)");
    assert_eq!(desk.written("emitters.0.rate"), r#""abs(time)""#);
    desk.choose("drag form", "drag form Expression");
    desk.type_text("a");
    assert!(desk.has("age"));
}

#[test]
fn rare_keys_are_behind_more_and_the_search_finds_them() {
    let mut desk = Desk::new(FIRE, "pools.0");
    assert!(desk.has("gravity y") && !desk.has("wind"));
    desk.click("Motion more");
    assert!(desk.has("wind"));
    desk.press(Modifiers::COMMAND, Key::F);
    desk.type_text("opacity");
    assert!(desk.has("look.alpha") && !desk.has("gravity y"), "it reads the meanings too");
    desk.enter("search", "edge width");
    assert!(desk.has("draw.material.erosion on"), "it finds a key in a table that is off");
    desk.enter("search", "zzz");
    assert!(desk.says("No key here matches"));
}

#[test]
fn a_label_explains_its_key_under_the_pointer() {
    let mut desk = Desk::new(FIRE, "pools.0");
    desk.frame([egui::Event::PointerMoved(desk.rect("gravity label").center())]);
    for _ in 0..3 {
        desk.time += 1.0;
        desk.settle();
    }
    assert!(
        desk.says("Acceleration in") && desk.says("Unit: units a second squared") && desk.says("[0, 0, 0]")
    );
}

#[test]
fn a_list_is_added_to_and_removed_from() {
    let mut desk = Desk::new(FIRE, "pools.0");
    desk.click("colliders add");
    desk.click("colliders add");
    desk.choose("colliders.1.solid", "Sphere");
    desk.enter("colliders.1.solid.sphere.radius", "2");
    desk.click("colliders.0 remove");
    assert_eq!(desk.written("pools.0.colliders.0.solid"), "{ sphere.radius = 2 }");
    desk.click("colliders.0 remove");
    assert_eq!(desk.written("pools.0.colliders"), "");
}

#[test]
fn forces_are_terms_of_one_expression() {
    let mut desk = Desk::new(FIRE, "pools.0");
    desk.enter("step.force y", "1");
    for force in ["Vortex", "Turbulence", "Attractor", "Push"] {
        desk.choose("force add", force);
    }
    desk.enter("force 2", "-7");
    desk.enter("force 5", "0.5");
    for force in ["force 4", "force 3", "force 1"] {
        desk.click(&format!("{force} remove"));
        desk.assert_loads();
    }
    assert_eq!(desk.written("pools.0.step.force"), r#""vortex(placed(0), up, -7) + 0.5 * vec(1, 0, 0)""#);
    (0..2).for_each(|_| desk.click("force 1 remove"));
    assert_eq!(desk.document.text(), FIRE);
}

#[test]
fn only_the_outermost_signs_part_forces() {
    for (force, count) in [("1e+1 * (up + up) + up", 2), ("t < 1 ? up + up : up", 1), ("up * rand('a+b')", 1)]
    {
        let mut desk = Desk::new(&format!("{FIRE}step.force = \"{force}\"\n"), "pools.0");
        desk.choose("force add", "Push");
        assert!(
            desk.has(&format!("force {}", count + 1)) && !desk.has(&format!("force {} remove", count + 2)),
            "{force}"
        );
    }
}

#[test]
fn an_attribute_is_added_by_its_name() {
    let mut desk = Desk::new(FIRE, "pools.0");
    desk.click("Attributes, set at birth add");
    desk.type_text("heat");
    desk.key(Key::Enter);
    desk.enter("birth.heat", "3");
    assert_eq!(desk.written("pools.0.birth"), "{ heat = 3 }");
}

#[test]
fn a_rotation_is_edited_in_degrees() {
    let mut desk = Desk::new("version = 2\nnodes = [\"hand\"]\n", "nodes.0");
    desk.enter("rotation y", "90");
    assert_eq!(desk.written("nodes.0.rotation"), "[0, 0.7071, 0, 0.7071]");
    // Past a quarter turn about Y, the other two angles must not flip.
    desk.enter("rotation y", "120");
    desk.enter("rotation y", "180");
    assert_eq!(desk.written("nodes.0.rotation"), "[0, 1, 0, 0]");
}

#[test]
fn a_file_that_is_not_toml_is_mended_in_the_text() {
    let mut desk = Desk::new(&FIRE.replace("rate = 70", "rate 70"), "");
    assert!(desk.says("Line 6: ") && !desk.has("emitter flames"));
    desk.click("problem 1");
    desk.type_text("= ");
    assert_eq!(desk.document.text(), FIRE);
    assert!(desk.has("file text") && !desk.has("problem 1"));
    desk.click("emitter flames");
    assert!(desk.has("rate"));
}

#[test]
fn a_value_or_a_key_that_does_not_fit_is_shown_and_can_be_reset() {
    let mut desk = Desk::new(&format!("{FIRE}drg = 1\nspace = 7\n"), "");
    desk.click("pool flames problem");
    assert!(desk.says("did you mean drag"));
    desk.click("drg reset");
    desk.click("space reset");
    assert_eq!(desk.document.text(), FIRE);
}

#[test]
fn looking_at_the_gallery_changes_nothing() {
    let mut desk = Desk::new(FIRE, "");
    for template in
        emberlane_document::gallery().into_iter().filter(|it| ["fire", "slash", "shield"].contains(&it.name))
    {
        desk.document.start_from(&template).unwrap();
        let (revision, tables) = (desk.document.revision(), super::super::hints::TABLES);
        for row in Vec::from_iter(tables.iter().flat_map(|table| desk.document.rows(table.name))) {
            desk.panels.selection = row.path;
            desk.frame([]);
        }
        assert!(desk.widgets.len() > 30 && desk.document.revision() == revision, "{}", template.name);
    }
    assert_ne!(desk.document.text(), FIRE);
}
