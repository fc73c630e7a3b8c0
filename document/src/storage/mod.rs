//! The file on disk: opening it, saving it, and taking in what others do to it.

pub(crate) mod convert;
mod disk;
mod encoding;
mod journal;
mod merge;

use std::path::{Path, PathBuf};
use std::{fs, io, mem, sync::Arc};

use emberlane_common::{Limits, decode_text, read_regular_file};
use emberlane_formats::{Diagnostic, LoadOptions};

use crate::assets::{Source, real};
use crate::{Document, Error, Result, text::Text};
use journal::Journal;
pub use journal::{Recovery, journal_folder};
pub use merge::Keep;
use merge::{WHOLE, merge};

/// The text of an effect that starts from nothing.
const EMPTY: &str = "version = 2\n";

pub(crate) struct Storage {
    file: PathBuf,
    /// The file as it was last read or written, from which the edits start.
    stored: Version,
    /// The file as it was last read. Lines that it has are saved with its bytes.
    original: Version,
    /// Whether the file was there, and has gone.
    is_removed: bool,
    /// What the last poll found in the file, if that was new.
    arriving: Option<Option<Arc<[u8]>>>,
    conflict: Option<Conflict>,
    notice: Option<String>,
    journal: Journal,
    /// What the importer of another format had to say, until the effect is saved as a native one.
    pub import_warnings: Vec<Diagnostic>,
}

#[derive(Clone)]
struct Version {
    /// `None` if there is no file.
    bytes: Option<Arc<[u8]>>,
    /// Decoded, and of the present version if it can be upgraded.
    text: Text,
}

/// What has happened to the file outside the editor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outside {
    /// Nothing since the last look.
    Unchanged,
    /// It has changed, and the document has taken that text.
    Reloaded,
    /// It has changed, and the document has both those changes and its own.
    Merged,
    /// It is gone. The document keeps its text, and a save makes the file again.
    Removed,
    /// It has changed in ways that clash with the document's own. See [`Document::conflict`].
    Conflict,
}

/// Changes to the file that clash with the document's own.
#[derive(Clone)]
pub struct Conflict {
    /// For each clash, where it is and what either side has there.
    pub places: Vec<String>,
    /// Whether nothing can be merged, so that the side which is kept replaces all of the other.
    pub is_whole: bool,
    theirs: Version,
}

impl Version {
    fn of(bytes: Arc<[u8]>, limits: &Limits) -> Self {
        let text = decode_text(&bytes);
        Self { text: Text::new(convert::upgraded(&text, limits).unwrap_or(text)), bytes: Some(bytes) }
    }
}

impl Document {
    /// Opens an effect. An `.ember` file opens whatever errors it has, and one that does not exist starts empty. A file
    /// of another format is converted, to be saved under a free name beside it. Nothing is written until a save.
    ///
    /// Unsaved changes are kept in the folder `journals`, usually [`journal_folder`], to be [recovered](Self::recover).
    pub fn open(file: &Path, options: &LoadOptions, journals: Option<&Path>) -> Result<Self> {
        let journal =
            Journal::open(journals, &real(file).map_err(|cause| Error::cannot("open", file, cause))?);
        let (mut target, mut attachments, mut import_warnings) = (file.to_owned(), Vec::new(), Vec::new());
        let (stored, notice) = if !is_text(file) {
            target = convert::free_name(file);
            let text;
            (text, attachments, import_warnings) = convert::converted(file, &target, options)?;
            let [old, new] = [file, &target].map(|path| path.file_name().unwrap_or_default().display());
            let notice = match convert::first_name(file) {
                first if first == target => format!("Saving writes {new}, and leaves {old} as it is."),
                first => {
                    let first = first.file_name().unwrap_or_default().display();
                    format!("{first} exists: open that to go on with it. Saving this writes {new}.")
                }
            };
            (Version { bytes: None, text }, Some(notice))
        } else if let Some(bytes) = read(file, &options.limits)? {
            let stored = Version::of(bytes.clone(), &options.limits);
            let is_upgraded = *stored.text.source != decode_text(&bytes);
            (stored, is_upgraded.then(|| "The file is of version 1. Saving a change upgrades it.".into()))
        } else {
            (Version { bytes: None, text: Text::new(EMPTY) }, None)
        };
        let (text, original) = (stored.text.clone(), stored.clone());
        let storage = Storage {
            file: target,
            stored,
            original,
            is_removed: false,
            arriving: None,
            conflict: None,
            notice,
            journal,
            import_warnings,
        };
        let mut document = Self::new(text, storage, attachments, options);
        document.find_recovery();
        Ok(document)
    }

    /// The `.ember` file that a save writes.
    pub fn file(&self) -> &Path {
        &self.storage.file
    }

    /// Whether that file has yet to be written for the first time.
    pub fn is_new(&self) -> bool {
        self.storage.stored.bytes.is_none() && !self.storage.is_removed
    }

    /// Whether closing the document would lose anything.
    pub fn is_modified(&self) -> bool {
        self.text != self.storage.stored.text || self.storage.is_removed
    }

    /// What a save will do besides the obvious, for the user.
    pub fn notice(&self) -> Option<&str> {
        self.storage.notice.as_deref()
    }

    /// Writes the journal, and looks at the file. Call it a few times a second. A change is taken in, as a step of
    /// undo, when two calls have found it, so that another program can finish its save.
    pub fn poll(&mut self) -> Result<Outside> {
        self.write_journal();
        let found = read(self.file(), &self.options.limits)?;
        let known = self.storage.conflict.as_ref().map_or(&self.storage.stored, |conflict| &conflict.theirs);
        let is_known = found == known.bytes;
        let has_settled = self.storage.arriving.take().as_ref() == Some(&found);
        if !is_known && has_settled {
            return Ok(self.take_in(found));
        }
        self.storage.arriving = (!is_known).then_some(found);
        Ok(Outside::Unchanged)
    }

    /// Whether the last poll has found a change, which the next may take in. An editor then hands over any text that
    /// is still being typed, so that it is merged with the change and not written over it.
    pub fn is_changing_outside(&self) -> bool {
        self.storage.arriving.is_some()
    }

    /// The clash that has to be [resolved](Self::resolve) before a save.
    pub fn conflict(&self) -> Option<&Conflict> {
        self.storage.conflict.as_ref()
    }

    /// Ends a conflict with one side's values where they clash, and both sides' changes elsewhere. One step of undo
    /// then gives the other choice, and another the text as it was.
    pub fn resolve(&mut self, keep: Keep) {
        let Some(Conflict { theirs, .. }) = self.storage.conflict.take() else { return };
        let (base, mine) = (self.base(), self.text.clone());
        let other = if keep == Keep::Mine { Keep::Theirs } else { Keep::Mine };
        for side in [other, keep] {
            let label = if side == Keep::Mine { "Keep my changes" } else { "Take the file's changes" };
            self.step_to(label, merge(base.as_ref(), &mine, &theirs.text, side).0);
        }
        self.adopt(theirs);
    }

    /// Writes the file, whole or not at all, and before it the textures and meshes that it needs. A link is followed,
    /// and permissions stay. A change that has come from outside is merged first. If it clashes, nothing is written,
    /// and there is a [`conflict`](Self::conflict).
    pub fn save(&mut self) -> Result<()> {
        /// A file that changes again during each of these is given up on.
        const ATTEMPTS: usize = 3;
        self.finish_step();
        for _ in 0..ATTEMPTS {
            if self.take_in(read(self.file(), &self.options.limits)?) == Outside::Conflict {
                break;
            }
            // Another file may have taken the name of a texture that is to be written.
            if !self.attached_to(self.text()).all(|file| self.has_room_for(file)) {
                let before = self.text.clone();
                let names = self.carry_files(&self.folder(), &[])?;
                self.rename_in_history(&before, &names);
            }
            if self.storage.is_removed {
                // If this fails, so does the write, which says why.
                _ = fs::create_dir_all(self.file().parent().unwrap_or(self.file()));
            }
            let expected = self.storage.stored.bytes.clone();
            if self.write_files(expected.as_deref())? {
                return Ok(());
            }
        }
        Err(Error::cannot("save", self.file(), "another program has changed it"))
    }

    /// Saves under another name, which is the document's from then on. It replaces a file that is there. Textures,
    /// meshes and includes that cannot be reached from there are copied along.
    pub fn save_as(&mut self, file: &Path) -> Result<()> {
        let target = real(file).map_err(|cause| Error::cannot("save", file, cause))?;
        if !is_text(file) {
            return Err(Error::cannot("save", file, "the name has to end in .ember"));
        }
        if real(self.file()).is_ok_and(|own| own == target) {
            return self.save();
        }
        self.finish_step();
        let reads = &Vec::from_iter(self.reads().iter().filter_map(|read| real(read).ok()));
        let (folder, text, attachments) = (self.folder(), self.text.clone(), self.attachments.clone());
        let old_file = mem::replace(&mut self.storage.file, file.into());
        let saved = self.carry_files(&folder, reads).and_then(|names| {
            let is_written = self.write_files(read(file, &self.options.limits)?.as_deref())?;
            is_written
                .then_some(names)
                .ok_or_else(|| Error::cannot("save", file, "another program is changing it"))
        });
        match saved {
            Ok(ref names) => self.rename_in_history(&text, names),
            Err(_) => (self.storage.file, self.text, self.attachments) = (old_file, text, attachments),
        }
        saved.map(drop)
    }

    /// Gives each file that the text names from `folder` a name that holds from the present one. Returns the old and
    /// the new names. A text that is not TOML keeps its names and its attachments.
    fn carry_files(&mut self, folder: &Path, reads: &[PathBuf]) -> Result<Vec<(String, String)>> {
        if self.text.root().is_err() {
            return Ok(Vec::new());
        }
        let attachments = mem::take(&mut self.attachments);
        let source = Source::Moved { folder, attachments: &attachments, reads };
        let carried = self.carried(&self.text.clone(), source, folder, 0);
        // Undo may still lead to the others.
        let others = attachments.into_iter().filter(|old| {
            carried.is_err()
                || (self.attachments.iter().all(|new| new.name != old.name)
                    && old.files.iter().all(|file| self.has_room_for(file)))
        });
        self.attachments.extend(Vec::from_iter(others));
        let names;
        (self.text, names) = carried?;
        Ok(names)
    }

    /// Keeps undo from leading back to the names that the text had `before`.
    fn rename_in_history(&mut self, before: &Text, names: &[(String, String)]) {
        let rename = |text: String, (old, new): &(String, String)| {
            text.replace(&format!("\"{old}\""), &format!("\"{new}\""))
        };
        for text in self.history.texts_mut() {
            *text = names.iter().fold(text.to_string(), rename).into();
        }
        self.playback.follow(before, &self.text);
    }

    /// Says whether the file was written, which it is only while it still holds what is `expected`.
    fn write_files(&mut self, expected: Option<&[u8]>) -> Result<bool> {
        let (file, Version { bytes: original, text }) = (self.file(), &self.storage.original);
        let bytes = match original {
            Some(original) if *text == self.text => original.clone(),
            _ => encoding::encode(self.text(), original.as_deref().unwrap_or_default()).into(),
        };
        // The effect comes last, so that it is never without what it names.
        for (name, bytes) in self.unsaved() {
            let path = file.with_file_name(name);
            disk::add(&path, bytes).map_err(|cause| Error::cannot("write", &path, cause))?;
        }
        if expected != Some(&bytes)
            && !disk::replace(file, expected, &bytes).map_err(|it| Error::cannot("save", file, it))?
        {
            return Ok(false);
        }
        self.attachments.retain(|attachment| !attachment.is_named_in(&self.text.source));
        let storage = &mut self.storage;
        storage.notice.take_if(|_| expected != Some(&bytes));
        storage.stored = Version { bytes: Some(bytes), text: self.text.clone() };
        (storage.is_removed, storage.arriving, storage.conflict) = (false, None, None);
        storage.import_warnings.clear();
        storage.journal.restart(real(&storage.file).ok());
        self.reload();
        Ok(true)
    }

    /// Takes in the file as it has been `found`.
    fn take_in(&mut self, found: Option<Arc<[u8]>>) -> Outside {
        self.storage.conflict = None;
        if found == self.storage.stored.bytes {
            return Outside::Unchanged;
        }
        let Some(bytes) = found else {
            (self.storage.stored.bytes, self.storage.is_removed) = (None, true);
            return Outside::Removed;
        };
        self.merge_with(Version::of(bytes, &self.options.limits))
    }

    fn merge_with(&mut self, theirs: Version) -> Outside {
        let (merged, places) = merge(self.base().as_ref(), &self.text, &theirs.text, Keep::Mine);
        if !places.is_empty() {
            self.storage.conflict = Some(Conflict { is_whole: places == [WHOLE], places, theirs });
            return Outside::Conflict;
        }
        let outcome = if merged == theirs.text { Outside::Reloaded } else { Outside::Merged };
        self.step_to("Change from outside", merged);
        self.adopt(theirs);
        outcome
    }

    /// The text from which both the document and the file have come. A file that appears under the name of a new effect
    /// has nothing in common with that.
    fn base(&self) -> Option<Text> {
        (!self.is_new() || self.text() == EMPTY).then(|| self.storage.stored.text.clone())
    }

    fn adopt(&mut self, theirs: Version) {
        let storage = &mut self.storage;
        (storage.stored, storage.original, storage.is_removed) = (theirs.clone(), theirs, false);
        self.write_journal();
    }

    /// Replaces the text, in a step of undo of its own.
    fn step_to(&mut self, label: &str, text: Text) {
        self.history.finish(&self.text.source);
        self.replace(label, text);
        self.history.finish(&self.text.source);
    }
}

fn is_text(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ember"))
}

/// `None` if there is no such file.
fn read(file: &Path, limits: &Limits) -> Result<Option<Arc<[u8]>>> {
    match read_regular_file(file, limits.text_bytes) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map(|bytes| Some(bytes.into())).map_err(|cause| Error::cannot("read", file, cause)),
    }
}
