//! Textures for a native file in another place.

use std::{collections::HashMap, path::Path};

use emberlane_common::{Assets, Image, Limits};
use emberlane_native::find_texture;

use super::stem_of;
use crate::{LoadError, Loaded, root};

/// Beside the native file.
const FOLDER: &str = "textures";

impl Loaded {
    /// Renames each texture for which a native file at `path` would find other pixels or none, such as one
    /// that an importer has made. The new name is `textures/NAME-HASH.png`, so effects can share the folder.
    ///
    /// Returns the rows whose images the caller has to write under their names, as PNGs, from the folder
    /// of `path`. No file has those names yet. Missing textures keep their names.
    ///
    /// # Errors
    /// If the folder of `path` cannot be opened.
    pub fn relocate_textures(&mut self, path: &Path, limits: &Limits) -> Result<Vec<usize>, LoadError> {
        let (source, location) = root::open(path, None)?;
        let finds = |name: &str, image: &Image| {
            find_texture(name, location.as_ref(), &mut Assets::new(&source, *limits))
                .is_ok_and(|found| found == *image)
        };
        let mut unwritten = HashMap::<String, usize>::new();
        for (row, (texture, image)) in self.effect.textures.iter_mut().zip(&self.images).enumerate() {
            // The host may well have a texture that we did not find, and would need its name.
            if image.is_stand_in || finds(&texture.name, image) {
                continue;
            }
            let (stem, mut hash) = (stem_of(&texture.name), crc32fast::hash(&image.pixels));
            texture.name = loop {
                let name = format!("{FOLDER}/{stem}-{hash:08x}.png");
                let fits = if path.with_file_name(&name).symlink_metadata().is_ok() {
                    finds(&name, image)
                } else {
                    self.images[*unwritten.entry(name.clone()).or_insert(row)] == *image
                };
                if fits {
                    break name;
                }
                hash = hash.wrapping_add(1);
            };
        }
        let mut rows: Vec<_> = unwritten.into_values().collect();
        rows.sort_unstable();
        Ok(rows)
    }
}
