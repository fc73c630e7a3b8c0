//! From other formats and older versions to a text of the present one.

use std::path::{Path, PathBuf};

use emberlane_common::{Code, Diagnostics, Image, Limits, decode_text, read_regular_file};
use emberlane_formats::{Conversion, Diagnostic, LoadOptions, load};
use image::{ExtendedColorType, ImageEncoder, codecs::png::PngEncoder};

use crate::{Error, Result, Value, assets::Attachment, text::Text};

/// A text with the keys of version 1 in those of the present version, with its comments. `None` if it is no such text,
/// or has an error.
pub(crate) fn upgraded(text: &str, limits: &Limits) -> Option<String> {
    let mut diagnostics = Diagnostics::new(limits);
    let effect = emberlane_native::parse(Path::new(""), text.as_bytes(), limits, &mut diagnostics)?;
    let is_old = Value::of_document(text)?.get("version") == Some(&1.into())
        || diagnostics.into_vec().iter().any(|found| found.code == Code::new("outdated"));
    is_old.then(|| emberlane_native::upgrade(text.as_bytes(), &effect, limits)).flatten()
}

/// The usual name for the native form of `file`, beside it.
pub(super) fn first_name(file: &Path) -> PathBuf {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let stem = [".particle", ".ember"].iter().find_map(|second| stem.strip_suffix(second)).unwrap_or(&stem);
    file.with_file_name(format!("{stem}.ember"))
}

/// That name, or with the first number that no file has.
pub(super) fn free_name(file: &Path) -> PathBuf {
    let first = first_name(file);
    let stem = first.file_stem().unwrap_or_default().display();
    let numbered = (2..).map(|number| first.with_file_name(format!("{stem}-{number}.ember")));
    [first.clone()]
        .into_iter()
        .chain(numbered)
        .find(|path| path.symlink_metadata().is_err())
        .unwrap_or_default()
}

/// The effect in `file` as a text for `target`, the images and meshes that this needs, and the importer's warnings.
pub(super) fn converted(
    file: &Path,
    target: &Path,
    options: &LoadOptions,
) -> Result<(Text, Vec<Attachment>, Vec<Diagnostic>)> {
    // Each load of the text converts the axes.
    let (mut options, limits) = (options.clone(), &options.limits);
    options.conversion = Conversion::default();
    let mut loaded = load(file, &options).map_err(Error::new)?;
    // A native text under another name keeps its comments.
    let bytes =
        (loaded.format == "native").then(|| read_regular_file(file, limits.text_bytes).ok()).flatten();
    if let Some(text) =
        bytes.map(|bytes| decode_text(&bytes)).filter(|text| Value::of_document(text).is_some())
    {
        return Ok((Text::new(upgraded(&text, limits).unwrap_or(text)), Vec::new(), Vec::new()));
    }
    let meshes = loaded.relocate_meshes(file, Some(target), &options).map_err(Error::new)?;
    let meshes = Vec::from_iter(meshes.into_iter().map(|(name, bytes)| (name, bytes.into())));
    let mut attachments = Vec::from_iter(
        meshes.iter().map(|(name, _)| Attachment { name: name.clone(), files: meshes.clone() }),
    );
    for row in loaded.relocate_textures(target, limits).map_err(Error::new)? {
        let (Image { width, height, pixels, .. }, mut png) = (&loaded.images[row], Vec::new());
        let encoded =
            PngEncoder::new(&mut png).write_image(pixels, *width, *height, ExtendedColorType::Rgba8);
        encoded.map_err(|cause| Error::cannot("convert", file, cause))?;
        let name = loaded.effect.textures[row].name.clone();
        attachments.push(Attachment { files: vec![(name.clone(), png.into())], name });
    }
    Ok((Text::new(emberlane_native::write(&loaded.effect)), attachments, loaded.diagnostics))
}
