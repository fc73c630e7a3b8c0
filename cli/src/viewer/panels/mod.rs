//! The editor's outline and inspector. They hold no part of the effect: each frame is drawn from the [`Document`].
//!
//! The [`inspector`] sorts the keys of the selected row into sections. Each key is a [`row`], whose [`controls`] follow
//! from the key's description alone. [`hints`] only says which keys come first and what they are called.

mod color;
mod controls;
mod curve;
mod expression;
mod files;
mod forces;
mod hints;
mod inspector;
mod number;
mod outline;
mod row;
mod starts;
mod syntax;
#[cfg(test)]
mod tests;
mod text;
mod textures;
mod typing;
mod widgets;

use std::collections::HashMap;

use egui::{Context, Id, Ui};
use emberlane_document::{Document, Error, Path, Problem, Value};

/// What the panels remember from frame to frame.
#[derive(Default)]
pub struct Panels {
    /// The row that the inspector shows. The empty path is the effect itself.
    pub selection: Path,
    /// A key that the inspector is to unfold and scroll to.
    revealed: Option<Path>,
    /// The selection that the outline last scrolled to.
    listed: Path,
    search: String,
    shows_text: bool,
    has_shown_text: bool,
    /// Whether each thing that the user has folded or unfolded is open.
    folds: HashMap<Id, bool>,
    typing: Option<typing::Typing>,
    /// The curve that was last touched, and its selected key.
    curve_key: Option<(Path, usize)>,
    /// Whether the last press was in the inspector, where Delete means a curve's key and not the selected row.
    is_in_inspector: bool,
    /// The widget that had the keyboard in the last frame.
    focus: Option<Id>,
    notice: Option<Notice>,
    thumbnails: textures::Thumbnails,
    dialog: Option<files::Dialog>,
}

/// What came of something that the user did, if the panels do not show it otherwise.
struct Notice {
    text: String,
    is_failure: bool,
}

impl Panels {
    /// Draws the list of the effect's rows.
    pub fn outline(&mut self, ui: &mut Ui, document: &mut Document) {
        self.frame(ui, document, |editor, ui| editor.outline(ui));
    }

    /// Draws the keys of the selected row, or the file's text.
    pub fn inspector(&mut self, ui: &mut Ui, document: &mut Document) {
        self.frame(ui, document, |editor, ui| {
            editor.inspector(ui);
            editor.file_dialog(ui);
        });
    }

    /// Selects the row that `path` lies in, and brings that key into view.
    pub fn reveal(&mut self, path: Path) {
        self.selection =
            hints::row_of(&path).map_or_else(Path::default, |(table, index)| Path::row(table, index));
        self.search.clear();
        self.revealed = Some(path);
    }

    /// Copies the selected row, and selects the copy.
    pub fn duplicate(&mut self, document: &mut Document) {
        if self.selection.as_row().is_some()
            && let Some(copy) = self.report(document.duplicate(&self.selection))
        {
            self.selection = copy;
        }
    }

    /// Deletes the selected row, and selects its neighbour.
    pub fn delete(&mut self, document: &mut Document) {
        if self.selection.as_row().is_some() && self.report(document.delete(&self.selection)).is_some() {
            self.mend_selection(document);
        }
    }

    /// Adds an image, a glTF file or an effect that was dropped on the window. The selected pool then shows it.
    pub fn drop_file(&mut self, document: &mut Document, file: &std::path::Path) {
        document.finish_step();
        self.import(document, file, pool_of(document, &self.selection));
        document.finish_step();
    }

    fn frame(&mut self, ui: &mut Ui, document: &mut Document, draw: impl FnOnce(&mut Editor<'_>, &mut Ui)) {
        let (context, revision) = (ui.ctx().clone(), document.revision());
        self.finish_typing(&context, document);
        self.finish_step(&context, document);
        self.mend_selection(document);
        let problems = document.problems().to_vec();
        // A bar that floats would cover the buttons at the right edge.
        ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
        draw(&mut Editor { panels: self, document, problems }, ui);
        self.finish_typing(&context, document);
        if document.revision() != revision {
            context.request_repaint();
        }
    }

    /// One undo step lasts while a button is held, or while one field has the keyboard.
    fn finish_step(&mut self, context: &Context, document: &mut Document) {
        let focus = context.memory(|memory| memory.focused());
        let (is_pressed, is_held) = context.input(|it| (it.pointer.any_pressed(), it.pointer.any_down()));
        if is_pressed || !is_held && (focus.is_none() || focus != self.focus) {
            document.finish_step();
        }
        self.focus = focus;
    }

    /// Moves the selection off a row that a deletion or an undo has taken away.
    fn mend_selection(&mut self, document: &Document) {
        if let Some((table, index)) = self.selection.as_row().filter(|_| document.is_readable()) {
            let last = document.rows(table).len().checked_sub(1);
            self.selection = last.map_or_else(Path::default, |last| Path::row(table, index.min(last)));
        }
    }

    /// Tells the user why an edit failed.
    fn report<T>(&mut self, result: Result<T, Error>) -> Option<T> {
        self.notice = result.as_ref().err().map(|error| Notice { text: error.to_string(), is_failure: true });
        result.ok()
    }
}

/// The panels and their document, for one frame.
struct Editor<'a> {
    panels: &'a mut Panels,
    document: &'a mut Document,
    /// Those that the document had at the start of the frame.
    problems: Vec<Problem>,
}

impl Editor<'_> {
    fn edit<T>(&mut self, edit: impl FnOnce(&mut Document) -> Result<T, Error>) -> Option<T> {
        self.panels.report(edit(self.document))
    }

    fn set(&mut self, path: &Path, value: impl Into<Value>) {
        self.edit(|document| document.set(path, value));
    }

    fn is_open(&self, id: Id, at_first: bool) -> bool {
        self.panels.folds.get(&id).copied().unwrap_or(at_first)
    }

    /// The worst problem at or under `path`.
    fn problem_under(&self, path: &Path) -> Option<&Problem> {
        let under = self.problems.iter().filter(|problem| problem.path.starts_with(path));
        under.max_by_key(|problem| widgets::is_error(problem))
    }
}

/// The pool that `path` lies in, or that its emitter feeds.
fn pool_of(document: &Document, path: &Path) -> Option<usize> {
    match path.as_row()? {
        ("pools", index) => Some(index),
        ("emitters", index) => match document.field(&Path::row("emitters", index).key("pool"))?.control() {
            emberlane_document::Control::Row { row, .. } => row,
            _ => None,
        },
        _ => None,
    }
}
