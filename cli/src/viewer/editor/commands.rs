//! The menus, their shortcuts, and what each does.

use egui::{Align, Button, Key, KeyboardShortcut, Label, Layout, MenuBar, Modifiers, RichText, Ui};

use super::Editor;
use super::dialogs::{Dialog, Leave, Purpose};
use crate::console::plain;
use crate::viewer::{session::Session, ui::Controls, ui::keys};

/// The inputs that only the editor has, and that no menu shows.
const HELP: &[(&str, &str)] = &[
    ("W, E", "Move or turn with the gizmo"),
    ("Ctrl", "Snap, while on a gizmo"),
    ("Click a dot", "Select what it stands for"),
    ("Double-click a track", "Add a burst"),
    ("F2", "Rename"),
    ("Ctrl+F", "Search the keys"),
    ("Ctrl+Plus, Minus", "Larger or smaller controls"),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Command {
    New,
    Open,
    Save,
    SaveAs,
    Quit,
    Undo,
    Redo,
    Duplicate,
    Delete,
    ChooseModel,
}

/// Those with Shift come first, since the others match with it too.
const SHORTCUTS: [(Command, KeyboardShortcut); 8] = {
    let (plain, shifted) = (Modifiers::COMMAND, Modifiers::COMMAND.plus(Modifiers::SHIFT));
    [
        (Command::SaveAs, KeyboardShortcut::new(shifted, Key::S)),
        (Command::Redo, KeyboardShortcut::new(shifted, Key::Z)),
        (Command::Redo, KeyboardShortcut::new(plain, Key::Y)),
        (Command::Undo, KeyboardShortcut::new(plain, Key::Z)),
        (Command::New, KeyboardShortcut::new(plain, Key::N)),
        (Command::Open, KeyboardShortcut::new(plain, Key::O)),
        (Command::Save, KeyboardShortcut::new(plain, Key::S)),
        (Command::Quit, KeyboardShortcut::new(plain, Key::Q)),
    ]
};

/// The command whose keys were pressed. A field that is being typed in is made to give up its text first.
pub fn shortcut(ui: &Ui) -> Option<Command> {
    let is_pressed = |(_, keys): &(Command, KeyboardShortcut)| ui.input_mut(|it| it.consume_shortcut(keys));
    // Such a field has an undo of its own.
    let is_open = |(command, _): &(Command, _)| {
        !matches!(command, Command::Undo | Command::Redo) || !ui.ctx().text_edit_focused()
    };
    let (command, _) = SHORTCUTS.into_iter().filter(is_open).find(is_pressed)?;
    ui.memory_mut(|memory| memory.stop_text_input());
    Some(command)
}

impl Editor {
    pub(super) fn menu_bar(
        &mut self,
        ui: &mut Ui,
        controls: &mut Controls,
        session: &mut Session,
    ) -> Option<Command> {
        let mut chosen = None;
        let mut item = |ui: &mut Ui, command, text: &str, is_enabled| {
            // The outline has the keys for its own two.
            let keys = match command {
                Command::Duplicate => Some(KeyboardShortcut::new(Modifiers::COMMAND, Key::D)),
                Command::Delete => Some(KeyboardShortcut::new(Modifiers::NONE, Key::Delete)),
                _ => SHORTCUTS.into_iter().find(|&(other, _)| other == command).map(|(_, keys)| keys),
            };
            let keys = keys.map(|keys| ui.ctx().format_shortcut(&keys)).unwrap_or_default();
            if ui.add_enabled(is_enabled, Button::new(text).shortcut_text(keys)).clicked() {
                chosen = Some(command);
            }
        };
        MenuBar::new().ui(ui, |ui| {
            ui.menu_button("File", |ui| {
                item(ui, Command::New, "New…", true);
                item(ui, Command::Open, "Open…", true);
                ui.separator();
                item(ui, Command::Save, "Save", true);
                item(ui, Command::SaveAs, "Save as…", true);
                ui.separator();
                item(ui, Command::Quit, "Quit", true);
            });
            ui.menu_button("Edit", |ui| {
                let (undo, redo) = (self.document.undo_label(), self.document.redo_label());
                item(
                    ui,
                    Command::Undo,
                    &plain(&format!("Undo {}", undo.unwrap_or_default())),
                    undo.is_some(),
                );
                item(
                    ui,
                    Command::Redo,
                    &plain(&format!("Redo {}", redo.unwrap_or_default())),
                    redo.is_some(),
                );
                ui.separator();
                let has_row = self.panels.selection.as_row().is_some();
                item(ui, Command::Duplicate, "Duplicate", has_row);
                item(ui, Command::Delete, "Delete", has_row);
            });
            ui.menu_button("View", |ui| {
                ui.checkbox(&mut controls.display.grid, "Grid");
                ui.checkbox(&mut controls.display.overdraw, "Overdraw");
                ui.checkbox(&mut self.shows_details, "Details: light, counts and timings");
                ui.separator();
                item(ui, Command::ChooseModel, "Stand a model in the scene…", true);
                if ui.add_enabled(session.prop.is_some(), Button::new("Take the model away")).clicked() {
                    session.prop = None;
                }
            });
            ui.menu_button("Help", |ui| keys::help(ui, HELP));
            ui.separator();
            self.gizmos.tools(ui);
            ui.separator();
            if ui.button("Frame").on_hover_text("Fit the camera to the effect (F)").clicked() {
                session.reframe();
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                // Under Wayland, the window's frame may have no title.
                ui.strong(format!("{}{}", self.file_name(), if self.is_modified() { "*" } else { "" }));
                let status = match self.document.journal_failure() {
                    Some(failure) => RichText::new(plain(failure)).color(ui.visuals().warn_fg_color),
                    None => RichText::new(plain(&self.status)).italics(),
                };
                ui.add(Label::new(status).truncate())
            });
        });
        chosen
    }

    pub(super) fn obey(&mut self, command: Command, controls: &mut Controls, session: &mut Session) {
        self.document.finish_step();
        match command {
            Command::New => self.choose_file(Purpose::New),
            Command::Open => self.choose_file(Purpose::Open),
            Command::Save => _ = self.save(None),
            Command::SaveAs => self.choose_file(Purpose::SaveAs),
            Command::Quit => self.ask_to_leave(Leave::Quit, controls, session),
            Command::Undo => {
                self.status = self.document.undo_label().map_or("".into(), |it| format!("Undone: {it}"));
                self.document.undo();
            }
            Command::Redo => {
                self.status = self.document.redo_label().map_or("".into(), |it| format!("Redone: {it}"));
                self.document.redo();
            }
            Command::Duplicate => self.panels.duplicate(&mut self.document),
            Command::Delete => self.panels.delete(&mut self.document),
            Command::ChooseModel => self.choose_file(Purpose::Model),
        }
        self.document.finish_step();
    }

    /// Saves, under a new name if there is one, and says whether that worked. If not, a dialog says why.
    pub(super) fn save(&mut self, name: Option<&std::path::Path>) -> bool {
        let saved = match name {
            Some(name) => self.document.save_as(name),
            None => self.document.save(),
        };
        match &saved {
            Ok(()) => {
                (self.status, self.start, self.shown) = ("Saved".into(), None, None);
            }
            Err(_) if self.document.conflict().is_some() => {}
            Err(error) => self.dialog = Some(Dialog::Failure(error.to_string())),
        }
        saved.is_ok()
    }
}
