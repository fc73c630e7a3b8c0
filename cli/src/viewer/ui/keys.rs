//! The keyboard.

use egui::{Key, Modifiers, Ui};

use super::Controls;
use crate::viewer::{library::Library, session::Session};

/// Each input, and what it does.
pub const HELP: &[(&str, &str)] = &[
    ("Drag", "Orbit; pan in 2D"),
    ("Right drag", "Pan"),
    ("Wheel", "Zoom"),
    ("Drag ring", "Move the emitter"),
    ("Ctrl+drag", "Likewise"),
    ("+ Shift", "Along the ground"),
    ("Space", "Pause"),
    ("Left, Right", "Step"),
    ("Up, Down", "Another effect"),
    ("R", "Restart"),
    ("F", "Frame"),
    ("G, O", "Grid, overdraw"),
    ("H", "Hide the panels"),
    ("Q", "Quit"),
];

pub fn handle(ui: &Ui, controls: &mut Controls, session: &mut Session, library: &Library) {
    if ui.ctx().egui_wants_keyboard_input() {
        return;
    }
    let presses = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
    let toggles = |key| presses(key) % 2 == 1;
    session.is_paused ^= toggles(Key::Space);
    controls.display.grid ^= toggles(Key::G);
    controls.display.overdraw ^= toggles(Key::O);
    controls.has_panels ^= toggles(Key::H);
    controls.quits |= presses(Key::Q) > 0;
    if presses(Key::R) > 0 {
        session.restart();
    }
    if presses(Key::F) > 0 {
        session.reframe();
    }

    let balance = |on, back| presses(on) as i32 - presses(back) as i32;
    let steps = balance(Key::ArrowRight, Key::ArrowLeft);
    if steps != 0 {
        session.pause_at(|now| now.saturating_add_signed(steps));
    }
    let places = balance(Key::ArrowDown, Key::ArrowUp);
    if let Some(file) = library.neighbour(session.file(), places as isize).filter(|_| places != 0) {
        session.open(file);
    }
}
