//! An `.ember` file that is being edited: its values, outline, undo and safe saving. It has no widgets.
//!
//! ```
//! use emberlane_document::{Document, Path};
//!
//! # let folder = tempfile::tempdir()?;
//! # let file = folder.path().join("sparks.ember");
//! std::fs::write(&file, "version = 2\n\n[[pools]]\nlife = 2   # seconds\n")?;
//! let mut document = Document::open(&file, &Default::default(), None)?;
//! document.set(&Path::from("pools.0.life"), 0.1_f32 + 0.2)?;
//! document.set(&Path::from("pools.0.look.size"), "1 - t")?;
//! document.save()?;
//!
//! let saved = std::fs::read_to_string(&file)?;
//! assert_eq!(saved, "version = 2\n\n[[pools]]\nlife = 0.3   # seconds\nlook.size = \"1 - t\"\n");
//! assert!(document.undo() && document.is_modified());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The text is the only state. An edit works out the file's new values, and `text` changes the bytes that differ. So a
//! step of undo is an earlier text, and what plays is what a load of the saved file would give.
#![forbid(unsafe_code)]

mod align;
mod assets;
mod curve;
mod document;
mod edit;
mod field;
mod gallery;
mod history;
mod modes;
mod outline;
mod path;
mod pictures;
mod playback;
mod references;
mod rename;
mod storage;
mod text;
mod value;

use std::fmt;

pub use curve::{Curve, Point, Segment};
pub use document::Document;
pub use field::{Control, Field, Mode};
pub use gallery::{Template, gallery};
pub use outline::Row;
pub use path::{Path, Step};
pub use pictures::Picture;
pub use playback::Problem;
pub use storage::{Conflict, Keep, Outside, Recovery, journal_folder};
pub use value::Value;

/// Why something was not done, in words for the user. What fails changes nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(String);

/// The result of an edit or of a save.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    fn new(message: impl fmt::Display) -> Self {
        Self(message.to_string())
    }

    /// A failure to do something, such as `read`, with a file.
    fn cannot(verb: &str, file: &std::path::Path, cause: impl fmt::Display) -> Self {
        Self(format!("cannot {verb} {}: {cause}", file.display()))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
