//! Bringing images, meshes and other effects in, from a dialog or by a drop.

use egui::Ui;
use egui_file_dialog::FileDialog;
use emberlane_document::{Document, Path};

use super::{Editor, Notice, Panels};

/// The tables whose rows are files, each with a name for those and their extensions.
const KINDS: [(&str, &str, &[&str]); 3] = [
    ("textures", "Images", &["png", "jpg", "jpeg", "webp"]),
    ("meshes", "glTF files", &["glb", "gltf"]),
    ("includes", "Effects", &["ember"]),
];

pub fn is_of_files(table: &str) -> bool {
    KINDS.iter().any(|kind| kind.0 == table)
}

pub struct Dialog {
    window: FileDialog,
    table: &'static str,
    /// The key that is to name the file.
    field: Option<Path>,
}

impl Panels {
    /// Adds a file, has `pool` show it, and says so.
    pub(super) fn import(
        &mut self,
        document: &mut Document,
        file: &std::path::Path,
        pool: Option<usize>,
    ) -> Option<Path> {
        let row = self.report(document.import(file, pool))?;
        let name = file.file_name().unwrap_or_default().display();
        let pool = pool
            .filter(|_| !row.starts_with(&"includes".into()))
            .and_then(|pool| document.rows("pools").into_iter().nth(pool));
        let text = match pool {
            Some(pool) => format!("`{}` now shows `{name}`.", pool.label),
            None => {
                self.selection = row.clone();
                format!("Added `{name}`.")
            }
        };
        self.notice = Some(Notice { text, is_failure: false });
        Some(row)
    }
}

impl Editor<'_> {
    /// Opens a dialog for a new row of `table`.
    pub(super) fn ask_for_file(&mut self, table: &str, field: Option<Path>) {
        let Some(&(table, title, extensions)) = KINDS.iter().find(|kind| kind.0 == table) else { return };
        let file = std::path::absolute(self.document.file()).unwrap_or_default();
        let mut window = FileDialog::new()
            .title(&format!("Add to the effect's {table}"))
            .initial_directory(file.parent().unwrap_or(&file).to_owned())
            .add_file_filter_extensions(title, extensions.to_vec())
            .default_file_filter(title)
            .show_new_folder_button(false)
            .anchor(egui::Align2::CENTER_CENTER, egui::Vec2::ZERO);
        window.pick_file();
        self.panels.dialog = Some(Dialog { window, table, field });
    }

    pub(super) fn file_dialog(&mut self, ui: &Ui) {
        let Some(dialog) = &mut self.panels.dialog else { return };
        dialog.window.update(ui);
        let picked = dialog.window.take_picked();
        let is_over = |dialog: &mut Dialog| *dialog.window.state() != egui_file_dialog::DialogState::Open;
        let (Some(Dialog { table, field, .. }), Some(file)) = (self.panels.dialog.take_if(is_over), picked)
        else {
            return;
        };
        let selection = self.panels.selection.clone();
        let (Some(row), Some(field)) = (self.panels.import(self.document, &file, None), field) else {
            return;
        };
        // The dialog's filter can be turned off, so the file may be of another kind.
        if row.starts_with(&table.into()) {
            self.panels.selection = selection;
            self.refer(&field, &row);
        }
    }
}
