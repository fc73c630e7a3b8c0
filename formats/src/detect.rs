//! Which format a file is in.

use std::path::Path;

use emberlane_common::{Code, Format};

use crate::LoadError;

/// The enabled formats, in the order in which they are tried.
const FORMATS: &[&dyn Format] = &[
    #[cfg(feature = "modoki")]
    &emberlane_modoki::Modoki,
    #[cfg(feature = "talesmith")]
    &emberlane_talesmith::Talesmith,
    #[cfg(feature = "aurora")]
    &emberlane_aurora::Aurora,
    #[cfg(feature = "rocket-club")]
    &emberlane_rocket_club::RocketClub,
    #[cfg(feature = "fission")]
    &emberlane_fission::Fission,
];

/// Whether a file's name marks it as an effect in an enabled format. The file is not opened.
pub fn is_effect_path(path: impl AsRef<Path>) -> bool {
    by_name(path.as_ref()).is_some()
}

/// Goes by the name, or else by the content.
pub(crate) fn detect(path: &Path, bytes: &[u8]) -> Result<&'static dyn Format, LoadError> {
    by_name(path).or_else(|| FORMATS.iter().copied().find(|format| format.matches_content(bytes))).ok_or_else(
        || {
            let names: Vec<_> = FORMATS.iter().map(|format| format.name()).collect();
            let message = format!("this is not an effect in a known format ({})", names.join(", "));
            LoadError::about_file(Code::UNKNOWN_FORMAT, path, message)
        },
    )
}

fn by_name(path: &Path) -> Option<&'static dyn Format> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    FORMATS.iter().copied().find(|format| format.matches_name(&name))
}
