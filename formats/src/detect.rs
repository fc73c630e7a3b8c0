//! Which format a file is in.

use std::io::{self, Read};
use std::{fs::File, path::Path};

use emberlane_common::{AssetPath, Code, Format};

use crate::{LoadError, LoadOptions, list::FORMATS};

/// How much of a file [`format_of_file`] reads.
const SAMPLE_BYTES: u64 = 256 << 10;

/// The enabled format that a file's name alone marks it as, such as `modoki`. The file is not opened.
/// Extensions that other kinds of file have too, such as `.ini` and `.txt`, mark none.
pub fn format_of_name(path: impl AsRef<Path>) -> Option<&'static str> {
    by_name(path.as_ref()).map(Format::name)
}

/// The enabled format that a file is in, by its name or else by the start of its content. `None`
/// means that it is not an effect, and so sorts a folder of mixed files.
///
/// # Errors
/// If the name does not tell and the file cannot be read.
pub fn format_of_file(path: impl AsRef<Path>) -> io::Result<Option<&'static str>> {
    format_of_file_with(path, &LoadOptions::default())
}

/// Like [`format_of_file`], for a file that would be loaded with `options`. A Unity prefab may be an effect only through
/// the prefabs that it nests, so give the files of one folder the same [index](LoadOptions::index).
///
/// # Errors
/// If the name does not tell and the file cannot be read.
#[cfg_attr(not(feature = "unity"), expect(unused_variables))]
pub fn format_of_file_with(
    path: impl AsRef<Path>,
    options: &LoadOptions,
) -> io::Result<Option<&'static str>> {
    let path = path.as_ref();
    let named = format_of_name(path);
    // Opening a pipe could block for ever.
    if named.is_some() || !path.is_file() {
        return Ok(named);
    }
    let mut sample = Vec::new();
    File::open(path)?.take(path.metadata()?.len().min(SAMPLE_BYTES)).read_to_end(&mut sample)?;
    let found = by_content(path, &sample).map(Format::name);
    #[cfg(feature = "unity")]
    if found.is_none() && has_unity_name(path) {
        return Ok((!crate::load::lacks_unity_systems(path, options)?).then_some("unity"));
    }
    Ok(found)
}

/// Whether a file is named as Unity's prefabs and scenes are.
pub(crate) fn has_unity_name(path: &Path) -> bool {
    by_shared_name(path).is_some_and(|format| format.name() == "unity")
}

/// Goes by the name, then by the content, and then by an extension that is only a hint.
pub(crate) fn detect(path: &Path, bytes: &[u8]) -> Result<&'static dyn Format, LoadError> {
    by_name(path).or_else(|| by_content(path, bytes)).or_else(|| by_shared_name(path)).ok_or_else(|| {
        let names: Vec<_> = formats().map(Format::name).collect();
        let message = format!("this is not an effect in a known format ({})", names.join(", "));
        LoadError::about_file(Code::UNKNOWN_FORMAT, path, message)
    })
}

/// Where the file may be if `name` is an asset name of some format's engine. Otherwise it is empty.
pub(crate) fn asset_paths(name: &str) -> Vec<AssetPath> {
    formats().flat_map(|format| format.asset_paths(name)).collect()
}

fn formats() -> impl Iterator<Item = &'static dyn Format> {
    FORMATS.iter().copied()
}

fn by_name(path: &Path) -> Option<&'static dyn Format> {
    let name = lower_case_name(path)?;
    formats().find(|format| format.matches_name(&name))
}

fn by_shared_name(path: &Path) -> Option<&'static dyn Format> {
    let name = lower_case_name(path)?;
    formats().find(|format| format.shares_name(&name))
}

fn by_content(path: &Path, bytes: &[u8]) -> Option<&'static dyn Format> {
    // A script's fields may hold any text, such as another format's.
    if bytes.starts_with(b"%YAML") {
        return formats().find(|format| format.name() == "unity" && format.matches_content(bytes));
    }
    // A page of Markdown may quote a whole effect.
    if bytes.split(|&byte| byte == b'\n').any(|line| line.starts_with(b"```")) {
        return None;
    }
    by_shared_name(path).into_iter().chain(formats()).find(|format| format.matches_content(bytes))
}

fn lower_case_name(path: &Path) -> Option<String> {
    Some(path.file_name()?.to_string_lossy().to_lowercase())
}
