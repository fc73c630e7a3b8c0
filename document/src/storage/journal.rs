//! Unsaved changes on disk, to be offered back after a crash.
//!
//! Each open document that has changes keeps a folder: `draft.json` with its text and the text that it started from,
//! each attached file under its number, and `lock`. A folder whose lock nobody holds has been left behind.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, sync::Arc, time::SystemTime};

use serde_json::{Value as Json, json};
use tempfile::{Builder, NamedTempFile};

use super::Version;
use crate::{Document, Error, assets::Attachment, text::Text};

const DRAFT: &str = "draft.json";

/// The user's own folder for unsaved changes, if the system names a home.
pub fn journal_folder() -> Option<PathBuf> {
    let named = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let state = if cfg!(target_os = "macos") { "Library/Application Support" } else { ".local/state" };
    let folder = named(if cfg!(windows) { "LOCALAPPDATA" } else { "XDG_STATE_HOME" });
    Some(folder.or_else(|| Some(env::home_dir()?.join(state)))?.join("emberlane").join("unsaved"))
}

/// Changes to the file that an editor had not saved when it ended.
pub struct Recovery {
    /// When the last of them was made.
    pub time: SystemTime,
    /// Whether the file has been changed since, so that the two have to be merged.
    pub file_has_changed: bool,
    base: Text,
    text: Text,
    attachments: Vec<Attachment>,
    folder: Folder,
}

pub(super) struct Journal {
    /// Where the folders are. With `None`, nothing is kept.
    home: Option<PathBuf>,
    /// The file that was opened, free of links.
    file: PathBuf,
    own: Option<Folder>,
    /// The base and the text that were last written, or tried.
    written: Option<[Text; 2]>,
    /// Why that failed.
    failure: Option<String>,
    recovery: Option<Recovery>,
}

/// A folder that no other editor takes for its own while this is held.
struct Folder {
    path: PathBuf,
    lock: File,
    /// The attached files that it has, in the order of their numbers.
    files: Vec<Arc<[u8]>>,
}

impl Folder {
    fn lock(path: PathBuf) -> io::Result<Self> {
        let lock = File::create(path.join("lock"))?;
        match lock.try_lock() {
            // Some network file systems have no locks.
            Ok(()) | Err(fs::TryLockError::Error(_)) => Ok(Self { path, lock, files: Vec::new() }),
            Err(held) => Err(held.into()),
        }
    }

    /// The draft goes first, so that what may be left is never offered.
    fn remove(self) {
        _ = fs::remove_file(self.path.join(DRAFT));
        drop(self.lock);
        _ = fs::remove_dir_all(self.path);
    }

    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let mut temporary = NamedTempFile::new_in(&self.path)?;
        temporary.write_all(bytes)?;
        temporary.persist(self.path.join(name))?;
        Ok(())
    }
}

impl Journal {
    pub fn open(home: Option<&Path>, file: &Path) -> Self {
        let file = file.canonicalize().unwrap_or_else(|_| file.into());
        Self { home: home.map(Path::to_owned), file, own: None, written: None, failure: None, recovery: None }
    }

    /// Removes what has been written, and goes on for `file`.
    pub fn restart(&mut self, file: Option<PathBuf>) {
        self.own.take().into_iter().for_each(Folder::remove);
        (self.written, self.failure) = (None, None);
        if let Some(file) = file {
            self.file = file.canonicalize().unwrap_or(file);
        }
    }

    /// What the names of this file's folders start with.
    fn prefix(&self) -> String {
        format!("{:08x}-", crc32fast::hash(self.file.as_os_str().as_encoded_bytes()))
    }

    fn write(&mut self, base: &Text, text: &Text, attachments: &[Attachment]) -> io::Result<()> {
        let Some(home) = &self.home else { return Ok(()) };
        // Somebody may have cleared the folders out.
        let mut own = match self.own.take().filter(|own| own.path.is_dir()) {
            Some(own) => own,
            None => {
                fs::create_dir_all(home)?;
                Folder::lock(Builder::new().prefix(&self.prefix()).tempdir_in(home)?.keep())?
            }
        };
        let mut write = || {
            let mut listed = Vec::new();
            for Attachment { name, files } in attachments.iter().filter(|it| it.is_named_in(&text.source)) {
                for (path, bytes) in files {
                    let known = own.files.iter().position(|known| Arc::ptr_eq(known, bytes));
                    let number = known.unwrap_or(own.files.len());
                    if known.is_none() {
                        own.write(&number.to_string(), bytes)?;
                        own.files.push(bytes.clone());
                    }
                    listed.push(json!({ "for": name, "path": path, "number": number }));
                }
            }
            let file = self.file.to_string_lossy();
            let draft =
                json!({ "file": file, "base": &*base.source, "text": &*text.source, "files": listed });
            own.write(DRAFT, draft.to_string().as_bytes())
        };
        let written = write();
        self.own = Some(own);
        written
    }

    /// The changes in a folder that has been left behind, if they are to this file.
    fn read(&self, path: PathBuf, stored: &Version) -> Option<Recovery> {
        let draft: Json = serde_json::from_slice(&fs::read(path.join(DRAFT)).ok()?).ok()?;
        let time = fs::metadata(path.join(DRAFT)).and_then(|found| found.modified()).ok()?;
        let folder = (draft["file"] == *self.file.to_string_lossy()).then(|| Folder::lock(path))?.ok()?;
        let (base, text) = (Text::new(draft["base"].as_str()?), Text::new(draft["text"].as_str()?));
        let attachment = |file: &Json| {
            let bytes = fs::read(folder.path.join(file["number"].as_u64()?.to_string())).ok()?;
            let files = vec![(file["path"].as_str()?.into(), bytes.into())];
            Some(Attachment { name: file["for"].as_str()?.into(), files })
        };
        let attachments = draft["files"].as_array()?.iter().filter_map(attachment).collect();
        let file_has_changed = stored.bytes.is_some() && base != stored.text;
        Some(Recovery { time, file_has_changed, base, text, attachments, folder })
    }
}

impl Document {
    /// Changes that an earlier editor left unsaved, until they are [recovered](Self::recover) or
    /// [discarded](Self::discard_recovery). If neither is done, they are offered again the next time.
    pub fn recovery(&self) -> Option<&Recovery> {
        self.storage.journal.recovery.as_ref()
    }

    /// Takes those changes back in, as a step of undo. If the file has changed since, they are merged with it, which
    /// may leave a [`conflict`](Self::conflict).
    pub fn recover(&mut self) {
        let Some(Recovery { base, text, attachments, folder, .. }) = self.storage.journal.recovery.take()
        else {
            return;
        };
        self.attachments.extend(attachments);
        self.step_to("Recover unsaved changes", text);
        if self.storage.stored.bytes.is_some() && base != self.storage.stored.text {
            // It is as if the editor had stayed open, and found the file changed only now.
            let earlier = Version { bytes: Some(base.source.as_bytes().into()), text: base };
            let present = std::mem::replace(&mut self.storage.stored, earlier);
            self.merge_with(present);
        }
        self.write_journal();
        if self.journal_failure().is_none() {
            folder.remove();
        }
    }

    /// Deletes those changes. If another editor has left some too, those are offered next.
    pub fn discard_recovery(&mut self) {
        self.storage.journal.recovery.take().into_iter().for_each(|recovery| recovery.folder.remove());
        self.find_recovery();
    }

    /// Gives up the unsaved changes, before the document is closed. One that is just dropped leaves them to be offered.
    pub fn discard(&mut self) {
        let texts = [self.storage.stored.text.clone(), self.text.clone()];
        self.storage.journal.restart(None);
        self.storage.journal.written = Some(texts);
    }

    pub(super) fn find_recovery(&mut self) {
        let (journal, stored) = (&self.storage.journal, &self.storage.stored);
        let entries = journal.home.iter().filter_map(|home| fs::read_dir(home).ok()).flatten().flatten();
        let own = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(&journal.prefix()));
        let found = own.filter_map(|entry| journal.read(entry.path(), stored));
        // An editor may have ended between its save and the removal of its journal.
        let (saved, unsaved): (Vec<_>, Vec<_>) = found.partition(|found| found.text == stored.text);
        saved.into_iter().for_each(|found| found.folder.remove());
        self.storage.journal.recovery = unsaved.into_iter().max_by_key(|found| found.time);
    }

    /// Why the unsaved changes would not outlive a crash, for as long as that holds. Each poll tries again.
    pub fn journal_failure(&self) -> Option<&str> {
        self.storage.journal.failure.as_deref()
    }

    pub(crate) fn write_journal(&mut self) {
        let (is_modified, journal) = (self.is_modified(), &mut self.storage.journal);
        let texts = [self.storage.stored.text.clone(), self.text.clone()];
        if !is_modified {
            journal.restart(None);
        } else if journal.written.as_ref() != Some(&texts) || journal.failure.is_some() {
            let (written, home) =
                (journal.write(&texts[0], &texts[1], &self.attachments), journal.home.clone());
            let explain =
                |cause| Error::cannot("keep unsaved changes in", &home.unwrap_or_default(), cause).0;
            (journal.written, journal.failure) = (Some(texts), written.err().map(explain));
        }
    }
}

impl Drop for Document {
    fn drop(&mut self) {
        self.write_journal();
    }
}
