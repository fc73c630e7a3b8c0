//! This crate as the loader sees it.

use std::path::Path;

use emberlane_common::{Context, Format, Imported};

use crate::{baked::MAGIC, gltf::Files, include::Loader, meshes, text, textures};

/// The native [`Format`], in either form. What it imports is known to compile.
#[derive(Clone, Copy, Debug)]
pub struct Native;

impl Format for Native {
    fn name(&self) -> &'static str {
        "native"
    }

    fn matches_name(&self, file_name: &str) -> bool {
        file_name.ends_with(".ember") || file_name.ends_with(".emberc")
    }

    fn matches_content(&self, bytes: &[u8]) -> bool {
        bytes.starts_with(&MAGIC) || text::starts_like_text(bytes)
    }

    fn import(&self, path: &Path, bytes: &[u8], context: &mut Context<'_>) -> Option<Imported> {
        let location = context.location.clone();
        let mut files = Files::new(location.as_ref(), context.limits);
        let mut whole = Loader::new(context).load(path, bytes, location)?;
        meshes::load(&mut whole, &mut files, context)?;
        textures::load(whole, &mut files, context)
    }
}
