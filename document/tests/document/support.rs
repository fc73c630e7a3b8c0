//! A document in a folder of its own.

use std::fs;
use std::ops::{Deref, DerefMut};
use std::path::PathBuf;

use emberlane::{Effect, Program, Spawn, World, glam::Vec3};
use emberlane_document::{Document, Field, Outside, Path, Value};
use emberlane_formats::{Loaded, load};
use tempfile::TempDir;

pub const GALLERY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../effects");

pub struct Open {
    pub document: Document,
    pub folder: TempDir,
}

impl Open {
    /// `effects/a.ember`, which holds `bytes`.
    pub fn bytes(bytes: impl AsRef<[u8]>) -> Self {
        let folder = empty_folder();
        fs::write(folder.path().join("effects/a.ember"), bytes).unwrap();
        Self::within(folder, "effects/a.ember")
    }

    /// A file with this text after its `version`.
    pub fn with(text: &str) -> Self {
        Self::bytes(format!("version = 2\n{text}"))
    }

    pub fn nothing() -> Self {
        Self::within(empty_folder(), "effects/a.ember")
    }

    pub fn within(folder: TempDir, file: &str) -> Self {
        Self { document: open_in(&folder, file), folder }
    }

    /// Another editor of the same file.
    pub fn again(&self) -> Document {
        open_in(&self.folder, self.file())
    }

    /// The text after the `version`.
    pub fn rest(&self) -> &str {
        self.text().strip_prefix("version = 2\n").unwrap()
    }

    /// Sets a value that is given as TOML, in a step of its own.
    #[track_caller]
    pub fn put(&mut self, path: &str, toml: &str) {
        self.set(&path.into(), toml.parse::<Value>().unwrap()).unwrap();
        self.finish_step();
    }

    #[track_caller]
    pub fn at(&self, path: &str) -> Field {
        self.field(&Path::from(path)).unwrap()
    }

    pub fn on_disk(&self) -> String {
        fs::read_to_string(self.file()).unwrap()
    }

    /// Changes the file as another program would.
    pub fn change_outside(&self, old: &str, new: &str) {
        assert!(self.on_disk().contains(old));
        fs::write(self.file(), self.on_disk().replacen(old, new, 1)).unwrap();
    }

    /// The first poll finds a change, and the second takes it in.
    pub fn poll_twice(&mut self) -> Outside {
        assert_eq!(self.poll().unwrap(), Outside::Unchanged);
        self.poll().unwrap()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// All files but the journal's, by their paths from the folder.
    pub fn files(&self) -> Vec<String> {
        let mut all = files_under(self.folder.path());
        all.retain(|name| !name.starts_with("journals"));
        all
    }

    #[track_caller]
    pub fn effect(&self) -> Effect {
        self.loaded().unwrap_or_else(|error| panic!("{error}\n{}", self.text())).effect.clone()
    }

    /// Fails unless the text loads without a warning.
    #[track_caller]
    pub fn assert_clean(&self) {
        let messages = Vec::from_iter(self.problems().iter().map(|it| it.diagnostic.to_string()));
        assert!(messages.is_empty(), "{messages:?}\n{}", self.text());
    }

    /// Saves, and fails unless a game would load what the editor has shown.
    #[track_caller]
    pub fn assert_saved_as_shown(&mut self) {
        let shown = self.loaded().unwrap().clone();
        self.save().unwrap();
        let Loaded { effect, images, .. } = load(self.file(), &Default::default()).unwrap();
        assert!(effect == shown.effect && images == shown.images, "{}", self.text());
        assert!(!self.is_modified());
    }
}

impl Deref for Open {
    type Target = Document;

    fn deref(&self) -> &Document {
        &self.document
    }
}

impl DerefMut for Open {
    fn deref_mut(&mut self) -> &mut Document {
        &mut self.document
    }
}

pub fn open_in(folder: &TempDir, file: impl AsRef<std::path::Path>) -> Document {
    let journals = folder.path().join("journals");
    Document::open(&folder.path().join(file), &Default::default(), Some(&journals)).unwrap()
}

pub fn empty_folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("effects")).unwrap();
    folder
}

/// A folder with a copy of the whole gallery.
pub fn gallery_copy() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for name in files_under(GALLERY.as_ref()) {
        let copy = folder.path().join(&name);
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(format!("{GALLERY}/{name}"), copy).unwrap();
    }
    folder
}

pub fn files_under(folder: &std::path::Path) -> Vec<String> {
    let mut all = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().into_string().unwrap();
        match entry.path().is_dir() {
            true => all.extend(files_under(&entry.path()).iter().map(|inner| format!("{name}/{inner}"))),
            false => all.push(name),
        }
    }
    all.sort();
    all
}

pub fn played(effect: &Effect, steps: u32) -> World {
    let mut world = World::new();
    world.spawn(&Program::compile(effect).unwrap(), Spawn::at(Vec3::ZERO).seeded(7)).unwrap();
    (0..steps).for_each(|_| world.step(0.05));
    world
}

/// `field` and all within it.
pub fn all_fields(field: Field) -> Vec<Field> {
    let children = field.children();
    [field].into_iter().chain(children.into_iter().flat_map(all_fields)).collect()
}
