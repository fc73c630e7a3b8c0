//! The game's own archive, which the loader reads in place of a disk.

use std::error::Error;
use std::io;

use emberlane::Program;
use emberlane_formats::{AssetPath, AssetSource, Entry, LoadOptions, load_from};

/// Files by name, with no folders.
pub struct Archive(&'static [(&'static str, &'static [u8])]);

pub const ARCHIVE: Archive = Archive(&[
    ("exhaust.ember", include_bytes!("effects/exhaust.ember")),
    ("explosion.ember", include_bytes!("effects/explosion.ember")),
]);

impl Archive {
    /// A game that draws also uploads the `images` that come with the effect.
    pub fn program(&self, name: &str) -> Result<Program, Box<dyn Error>> {
        let loaded = load_from(self, name, &LoadOptions::default())?;
        loaded.diagnostics.iter().for_each(|warning| eprintln!("warning: {warning}"));
        Ok(Program::compile(&loaded.effect)?)
    }
}

impl AssetSource for Archive {
    fn read(&self, path: &AssetPath, max_bytes: u64) -> io::Result<Vec<u8>> {
        match self.0.iter().find(|(name, _)| *name == path.as_str()) {
            None => Err(io::ErrorKind::NotFound.into()),
            Some((_, bytes)) if bytes.len() as u64 > max_bytes => Err(io::ErrorKind::FileTooLarge.into()),
            Some((_, bytes)) => Ok(bytes.to_vec()),
        }
    }

    fn list(&self, folder: &AssetPath, max_entries: usize) -> io::Result<Vec<Entry>> {
        let files = if folder.as_str().is_empty() { self.0 } else { &[] };
        Ok(files.iter().take(max_entries).map(|(name, _)| Entry::new(*name, false)).collect())
    }
}
