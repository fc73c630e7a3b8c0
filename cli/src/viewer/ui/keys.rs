//! The keyboard.

use egui::{Key, Modifiers, Ui};

use super::Controls;
use crate::viewer::{library::Library, session::Session};

/// Each input that the viewer and the editor share, and what it does.
const HELP: &[(&str, &str)] = &[
    ("Drag", "Orbit; pan in 2D"),
    ("Right drag", "Pan"),
    ("Wheel", "Zoom"),
    ("Ctrl+drag", "Move the effect"),
    ("+ Shift", "Along the ground"),
    ("Space", "Pause"),
    ("Left, Right", "Step"),
    ("R", "Restart"),
    ("F", "Frame"),
    ("G, O", "Grid, overdraw"),
    ("H", "Hide the panels"),
];
/// The inputs that only the viewer has.
pub const BROWSING: &[(&str, &str)] =
    &[("Drag ring", "Move the effect"), ("Up, Down", "Another effect"), ("Q", "Quit")];

/// Lists the shared inputs, and `more`.
pub fn help(ui: &mut Ui, more: &[(&str, &str)]) {
    egui::Grid::new("keys").show(ui, |ui| {
        for (input, effect) in HELP.iter().chain(more) {
            ui.strong(*input);
            ui.label(*effect);
            ui.end_row();
        }
    });
}

/// The keys that the viewer and the editor share. They are letters, so do not call it while the user types.
pub fn handle(ui: &Ui, controls: &mut Controls, session: &mut Session) {
    let toggles = |key| presses(ui, key) % 2 == 1;
    session.is_paused ^= toggles(Key::Space);
    controls.display.grid ^= toggles(Key::G);
    controls.display.overdraw ^= toggles(Key::O);
    controls.has_panels ^= toggles(Key::H);
    if presses(ui, Key::R) > 0 {
        session.restart();
    }
    if presses(ui, Key::F) > 0 {
        session.reframe();
    }
    let steps = presses(ui, Key::ArrowRight) - presses(ui, Key::ArrowLeft);
    if steps != 0 {
        session.pause_at(|now| now.saturating_add_signed(steps));
    }
}

/// The keys that only the viewer has.
pub fn browse(ui: &Ui, controls: &mut Controls, session: &mut Session, library: &Library) {
    controls.quits |= presses(ui, Key::Q) > 0;
    let places = presses(ui, Key::ArrowDown) - presses(ui, Key::ArrowUp);
    if let Some(file) = library.neighbour(session.file(), places as isize).filter(|_| places != 0) {
        session.open(file);
    }
}

pub fn presses(ui: &Ui, key: Key) -> i32 {
    ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) as i32
}
