//! Curves, gradients and colours.

use egui::{Key, PointerButton, vec2};

use super::{Desk, FIRE};

const ALPHA: &str = "pools.0.look.alpha";
const COLOR: &str = "pools.0.look.color";

fn opened(key: &str) -> Desk {
    let mut desk = Desk::new(FIRE, "pools.0");
    desk.click(key);
    desk
}

#[test]
fn a_key_follows_the_pointer_as_far_as_its_neighbours() {
    let mut desk = opened("look.alpha");
    let across = desk.rect("look.alpha key 3").center() - desk.rect("look.alpha key 1").center();
    let up = desk.rect("look.alpha key 2").center().y - desk.rect("look.alpha key 1").center().y;
    desk.drag("look.alpha key 2", vec2(0.3 * across.x, -0.4 * up));
    assert_eq!(desk.written(ALPHA), "[[0, 0], [0.5, 0.6], [1, 0]]");
    desk.drag("look.alpha key 1", 0.9 * across);
    assert_eq!(desk.written(ALPHA), "[[0.5, 0], [0.5, 0.6], [1, 0]]");
    assert_eq!((desk.undo_all(), desk.document.text()), (2, FIRE));
}

#[test]
fn keys_are_added_and_removed_but_for_the_last() {
    let mut desk = opened("look.alpha");
    let halfway = desk.rect("look.alpha key 1").center().lerp(desk.rect("look.alpha key 3").center(), 0.5);
    desk.click_at(halfway, PointerButton::Primary, 2);
    assert_eq!(desk.written(ALPHA), "[[0, 0], [0.2, 1], [0.5, 0], [1, 0]]");
    desk.key(Key::Delete);
    assert_eq!(desk.document.text(), FIRE, "Delete means the key here, and not the pool");
    desk.click_at(desk.rect("look.alpha key 1").center(), PointerButton::Secondary, 1);
    (0..3).for_each(|_| desk.click("look.alpha remove key"));
    assert_eq!(desk.written(ALPHA), "[[1, 0]]");
    desk.assert_loads();
}

#[test]
fn a_smooth_segment_has_handles_which_move_with_their_key() {
    let mut desk = opened("look.alpha");
    desk.click("look.alpha key 2");
    desk.choose("look.alpha segment", "Smooth");
    desk.enter("look.alpha value", "0.8");
    assert_eq!(desk.written(ALPHA), "[[0, 0], [0.2, 0.8, { cubic = [0.8, 0] }], [1, 0]]");
    let down = desk.rect("look.alpha key 3").center().y - desk.rect("look.alpha key 2").center().y;
    desk.drag("look.alpha key 2 handle 1", vec2(0.0, 0.5 * down));
    assert_eq!(desk.written(ALPHA), "[[0, 0], [0.2, 0.8, { cubic = [0.4, 0] }], [1, 0]]");
    desk.choose("look.alpha menu", "Fall");
    assert_eq!(desk.written(ALPHA), "[[0, 0.8], [1, 0]]");
    desk.assert_loads();
}

#[test]
fn a_gradient_gets_a_key_whose_colour_is_above_one() {
    let mut desk = opened("look.color");
    desk.click_at(desk.rect("look.color gradient").center(), PointerButton::Primary, 2);
    assert_eq!(desk.written(COLOR), "[[0, [4, 2, 0.5]], [0.5, [2.5, 1, 0.25]], [1, [1, 0, 0]]]");
    desk.drag("look.color key 2", vec2(0.25 * desk.rect("look.color gradient").width(), 0.0));
    desk.click("look.color value");
    desk.enter("look.color value z", "12");
    assert_eq!(desk.written(COLOR), "[[0, [4, 2, 0.5]], [0.75, [2.5, 1, 12]], [1, [1, 0, 0]]]");
    desk.assert_loads();
}

#[test]
fn a_curve_that_cannot_be_drawn_leads_to_the_text() {
    for curve in [
        "[[0, inf], [1, 0]]",
        "[[nan, 1], [1, 1e38]]",
        "[[0, [1, 1, 1], { cubic = [1, 1] }], [1, [0, 0, 0]]]",
    ] {
        let mut desk = Desk::new(&format!("{FIRE}look.size = {curve}\ndrag = nan\n"), "pools.0");
        desk.click("look.size");
        assert!(desk.has("file text"), "{curve}");
    }
}

#[test]
fn intensity_scales_a_colour_and_keeps_its_tint() {
    let mut desk = opened("look.color");
    desk.click("look.color value");
    assert_eq!(desk.document.text(), FIRE, "opening the picker changes nothing");
    desk.enter("look.color value intensity", "8");
    assert_eq!(desk.written(COLOR), "[[0, [8, 4, 1]], [1, [1, 0, 0]]]");
}
