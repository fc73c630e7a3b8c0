//! The list of the folder's effects.

use std::path::{Path, PathBuf};

use egui::{Button, ScrollArea, TextEdit, Ui};

use super::heading;
use crate::console::plain;
use crate::viewer::{library::Library, session::Session};

/// A list of this many effects gets a filter box.
const LONG_LIST: usize = 16;

#[derive(Default)]
pub struct Files {
    filter: String,
    /// The last file that was scrolled into sight.
    revealed: PathBuf,
}

impl Files {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, library: &Library) {
        heading(ui, "Effects");
        if library.effects.len() >= LONG_LIST || !self.filter.is_empty() {
            ui.add(TextEdit::singleline(&mut self.filter).hint_text("Filter").desired_width(f32::INFINITY));
        }
        let name = |file: &Path| plain(&file.strip_prefix(&library.folder).unwrap_or(file).to_string_lossy());
        let filter = self.filter.to_lowercase();
        let is_wanted = |file: &&PathBuf| filter.is_empty() || name(file).to_lowercase().contains(&filter);
        let listed: Vec<_> = library.effects.iter().filter(is_wanted).collect();

        ui.spacing_mut().item_spacing.y = 1.0;
        let height = ui.spacing().interact_size.y;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, height, listed.len(), |ui, rows| {
            if self.revealed != session.file()
                && let Some(row) = listed.iter().position(|&file| file == session.file())
            {
                self.revealed = session.file().into();
                let top = ui.cursor().top() + (row as f32 - rows.start as f32) * (height + 1.0);
                ui.scroll_to_rect(
                    egui::Rect::from_x_y_ranges(ui.max_rect().x_range(), top..=top + height),
                    None,
                );
            }
            ui.with_layout(egui::Layout::top_down_justified(egui::Align::LEFT), |ui| {
                for &file in &listed[rows] {
                    if ui.add(Button::selectable(file == session.file(), name(file)).truncate()).clicked() {
                        session.open(file);
                    }
                }
            });
        });
    }
}
