//! The effects to start from, which are built into the program with their textures and meshes.

use std::{io, path::Path};

use crate::{Document, Result, assets::Source, text::Text};

/// Each file by its path in the gallery, such as `textures/glow.png`.
pub(crate) static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/gallery.rs"));

/// The folder of the effects among those files.
pub(crate) const FOLDER: &str = "native";

/// An effect of the gallery.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Template {
    /// Its file's name without the extension, such as `muzzle-flash`.
    pub name: &'static str,
    /// Its name for people.
    pub title: String,
    /// One sentence on what it shows.
    pub summary: &'static str,
    pub(crate) text: &'static str,
}

/// The native effects of the gallery, in the order of their names.
pub fn gallery() -> Vec<Template> {
    let template = |&(path, bytes): &(&'static str, &'static [u8])| {
        let name = path.strip_prefix(FOLDER)?.strip_prefix('/')?.strip_suffix(".ember")?;
        let text = str::from_utf8(bytes).ok()?;
        let comment = text.lines().next()?.trim_start_matches(['#', ' ']);
        let summary = comment.find(". ").map_or(comment, |end| &comment[..=end]);
        let title = text.lines().find_map(|line| line.strip_prefix("name = ")).unwrap_or(name);
        Some(Template { name, title: title.trim_matches('"').into(), summary, text })
    };
    FILES.iter().filter_map(template).collect()
}

pub(crate) fn read(path: &Path) -> io::Result<Vec<u8>> {
    let found = FILES.iter().find(|(name, _)| Path::new(name) == path);
    found.map(|(_, bytes)| bytes.to_vec()).ok_or(io::ErrorKind::NotFound.into())
}

impl Document {
    /// Replaces the whole text with an effect of the gallery, as an edit. A save writes its textures, meshes and
    /// includes beside the file.
    pub fn start_from(&mut self, template: &Template) -> Result<()> {
        self.edit(format_args!("Start from {}", template.title), |this| {
            let text = Text::new(template.text.replace("\r\n", "\n"));
            this.text = this.carried(&text, Source::Gallery, Path::new(FOLDER), 0)?.0;
            Ok(())
        })
    }
}
