//! The document's state, and the one way in which it changes.

use std::{fmt::Display, mem, sync::Arc};

use emberlane_formats::LoadOptions;

use crate::storage::{Storage, convert};
use crate::{Error, Field, Path, Result, Value};
use crate::{assets::Attachment, history::History, playback::Playback, text::Text};

/// An effect's file, with the changes that have not been saved.
pub struct Document {
    pub(crate) text: Text,
    pub(crate) history: History,
    /// Textures, meshes and includes that are not on disk yet. Undo leaves them, and a save writes those in use.
    pub(crate) attachments: Vec<Attachment>,
    pub(crate) options: LoadOptions,
    pub(crate) storage: Storage,
    pub(crate) playback: Playback,
    /// Whether an edit is under way, of which any other is a part.
    is_editing: bool,
}

impl Document {
    pub(crate) fn new(
        text: Text,
        storage: Storage,
        attachments: Vec<Attachment>,
        options: &LoadOptions,
    ) -> Self {
        let (mut options, history, playback) = (options.clone(), History::default(), Playback::default());
        options.images.get_or_insert_default();
        Self { text, history, attachments, options, storage, playback, is_editing: false }
    }

    /// The file's text, whose lines end in `\n` alone. A save puts the file's own line ends back.
    pub fn text(&self) -> &str {
        &self.text.source
    }

    /// Replaces the whole text, which need not be free of errors.
    pub fn set_text(&mut self, text: &str) {
        self.replace("Edit the text", Text::new(text.replace("\r\n", "\n").replace('\r', "\n")));
    }

    /// Whether the text is TOML with the keys of the present version. If not, it has no fields or rows, and only
    /// [`set_text`](Self::set_text) can change it.
    pub fn is_readable(&self) -> bool {
        self.root().is_ok()
    }

    /// What is at `path`, if the file has such a row and its table has such a key.
    pub fn field(&self, path: &Path) -> Option<Field> {
        Field::at(self.root().ok()?, path)
    }

    /// Ends a step of undo. All edits since the last call are one step, so a drag calls this when it is over.
    pub fn finish_step(&mut self) {
        if !self.history.is_open() {
            return;
        }
        // A file of version 1 can be upgraded once its errors are mended.
        if self.text.root().is_ok() && !self.is_readable() {
            let upgraded = convert::upgraded(self.text(), &self.options.limits);
            upgraded.into_iter().for_each(|text| self.replace("Upgrade", Text::new(text)));
        }
        self.history.finish(&self.text.source);
        self.write_journal();
    }

    /// Takes back the last step, and says whether there was one.
    pub fn undo(&mut self) -> bool {
        self.finish_step();
        let text = self.history.undo(&self.text.source);
        self.go_to(text)
    }

    /// Makes the last step that was undone again, and says whether there was one.
    pub fn redo(&mut self) -> bool {
        self.finish_step();
        let text = self.history.redo(&self.text.source);
        self.go_to(text)
    }

    /// What [`undo`](Self::undo) would take back, such as `Set look.size`.
    pub fn undo_label(&self) -> Option<&str> {
        self.history.undo_label()
    }

    /// What [`redo`](Self::redo) would make again.
    pub fn redo_label(&self) -> Option<&str> {
        self.history.redo_label()
    }

    pub(crate) fn root(&self) -> Result<&Arc<Value>> {
        let root = self.text.root()?;
        if root.get("version") == Some(&Value::Number(1.0)) {
            return Err(Error::new(
                "the file is of version 1, and its error has to be mended in the text first",
            ));
        }
        Ok(root)
    }

    pub(crate) fn existing(&self, path: &Path) -> Result<Field> {
        Field::at(self.root()?, path).ok_or_else(|| Error::new(format_args!("there is no `{path}`")))
    }

    /// Makes all that `change` does to the text one edit, or none if it fails.
    pub(crate) fn edit<T>(
        &mut self,
        label: impl Display,
        change: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let (before, is_inner) = (self.text.clone(), mem::replace(&mut self.is_editing, true));
        let result = change(self);
        self.is_editing = is_inner;
        if result.is_err() {
            self.text = before;
        } else if !is_inner && self.text != before {
            self.history.record(&before.source, label.to_string());
            self.playback.follow(&before, &self.text);
        }
        result
    }

    /// Makes `text` the whole text, as an edit.
    pub(crate) fn replace(&mut self, label: &str, text: Text) {
        _ = self.edit(label, |this| Ok(mem::replace(&mut this.text, text)));
    }

    /// Within an edit, gives fields new values, or with `None` their defaults.
    pub(crate) fn write(&mut self, values: impl IntoIterator<Item = (Path, Option<Value>)>) -> Result<()> {
        let mut root = self.root()?.clone();
        for (path, value) in values {
            let new = Field::of_file(&root).with(path.steps(), value)?.filter(Value::is_table);
            root = Arc::new(new.ok_or_else(|| Error::new("the file as a whole has to stay a table"))?);
        }
        self.text = self.text.holding(&root)?;
        Ok(())
    }

    fn go_to(&mut self, text: Option<Arc<str>>) -> bool {
        let Some(text) = text else { return false };
        let before = mem::replace(&mut self.text, Text::new(text));
        self.playback.follow(&before, &self.text);
        self.write_journal();
        true
    }
}
