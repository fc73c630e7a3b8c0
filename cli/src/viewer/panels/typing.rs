//! The text that is being typed. A name reaches the document only when it is whole, since references follow it.

use egui::text::{CCursor, CCursorRange};
use egui::{Align, Context, Id, Key, Rect, TextEdit, Ui};
use emberlane_document::{Document, Path};

use super::{Editor, Panels, widgets::Slot};

/// What a text is typed for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Purpose {
    /// The key's value.
    Text,
    /// The key's value, which is set at each keystroke.
    Expression,
    /// A new name for the row, attribute or curve.
    Rename,
    /// The name of a new key in the table.
    Add,
}

pub struct Typing {
    path: Path,
    purpose: Purpose,
    pub text: String,
    /// The text before the typing began.
    pub original: String,
    /// Where a press does not end it.
    pub area: Rect,
    /// Whether its field has yet to be given the keyboard.
    is_new: bool,
}

pub fn field_id(path: &Path, purpose: Purpose) -> Id {
    Id::new((path, purpose))
}

/// Selects the characters from `start` up to `end` in a text field.
pub fn select(context: &Context, id: Id, start: usize, end: usize) {
    let mut state = TextEdit::load_state(context, id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(start), CCursor::new(end))));
    state.store(context, id);
}

/// Drops the undo history of a text field that is not in use. egui keeps it by id, so it would bring back the text of
/// another row or another file.
pub fn forget_when_idle(context: &Context, id: Id) {
    if let Some(mut state) =
        TextEdit::load_state(context, id).filter(|_| !context.memory(|it| it.has_focus(id)))
    {
        state.clear_undoer();
        state.store(context, id);
    }
}

impl Panels {
    /// Gives the keyboard to a field when it is next drawn, with all of `text` selected.
    pub(super) fn start_typing(&mut self, path: &Path, purpose: Purpose, text: &str) {
        let (path, text, original) = (path.clone(), text.to_owned(), text.to_owned());
        self.typing = Some(Typing { path, purpose, text, original, area: Rect::NOTHING, is_new: true });
    }

    pub(super) fn typing(&mut self, path: &Path, purpose: Purpose) -> Option<&mut Typing> {
        self.typing.as_mut().filter(|typing| typing.purpose == purpose && typing.path == *path)
    }

    /// Ends the typing if the user has left it. The field cannot, as a click elsewhere may take it off the screen.
    pub(super) fn finish_typing(&mut self, context: &Context, document: &mut Document) {
        let Some(typing) = self.typing.as_ref().filter(|typing| !typing.is_new) else { return };
        let id = field_id(&typing.path, typing.purpose);
        let press = context.input(|it| it.pointer.interact_pos().filter(|_| it.pointer.any_pressed()));
        if press.is_some_and(|at| !typing.area.contains(at)) || !context.memory(|it| it.has_focus(id)) {
            context.memory_mut(|memory| memory.surrender_focus(id));
            context.request_repaint();
            self.commit(document, context.input(|input| input.key_pressed(Key::Escape)));
        }
    }

    fn commit(&mut self, document: &mut Document, is_cancelled: bool) {
        let Some(Typing { path, purpose, text, original, .. }) = self.typing.take() else { return };
        let result = match (purpose, is_cancelled) {
            _ if text == original => return,
            (Purpose::Expression, true) => document.set(&path, original),
            (Purpose::Expression, _) | (_, true) => return,
            (Purpose::Text, _) => document.set(&path, text),
            (Purpose::Rename, _) => document.rename(&path, text.trim()),
            (Purpose::Add, _) => document.add_named(&path, text.trim()).map(|new| self.revealed = Some(new)),
        };
        self.report(result);
    }
}

impl Editor<'_> {
    /// Has `show` draw a text field with this id, which holds `present` unless the user is typing into it.
    pub(super) fn text_field(
        &mut self,
        ui: &mut Ui,
        (path, purpose): (&Path, Purpose),
        present: &str,
        show: impl FnOnce(&mut Ui, Id, &mut String) -> egui::Response,
    ) -> egui::Response {
        let (id, mut text) = (field_id(path, purpose), present.to_owned());
        forget_when_idle(ui, id);
        if let Some(typing) = self.panels.typing(path, purpose) {
            text.clone_from(&typing.text);
            if std::mem::take(&mut typing.is_new) {
                ui.memory_mut(|memory| memory.request_focus(id));
                select(ui, id, 0, text.chars().count());
            }
        }
        let response = show(ui, id, &mut text);
        if self.panels.typing(path, purpose).is_none() && ui.memory(|memory| memory.has_focus(id)) {
            self.panels.commit(self.document, false);
            self.panels.start_typing(path, purpose, present);
        }
        if let Some(typing) = self.panels.typing(path, purpose) {
            (typing.text, typing.area, typing.is_new) = (text, response.rect, false);
        }
        response
    }

    /// A field for one line of text.
    pub(super) fn text_line(
        &mut self,
        ui: &mut Ui,
        slot: &Slot,
        target: (&Path, Purpose),
        present: &str,
        hint: &str,
    ) {
        self.text_field(ui, target, present, |ui, id, text| {
            let field = TextEdit::singleline(text)
                .id(id)
                .hint_text(hint.to_owned())
                .vertical_align(Align::Center)
                .text_color(ui.visuals().strong_text_color());
            slot.label(slot.ui(ui).add_sized(slot.rect.size(), field))
        });
    }
}
