//! From an asset's name to its file.
//!
//! A name starts with its author's serial number: `00000001.glow.png` is
//! `assets/00000001/Textures/00000001.glow.png`.

use std::{io, iter};

use emberlane_common::{Asset, AssetPath, Assets};

/// The folder of an author's images.
pub(crate) const TEXTURES: &str = "Textures";
/// The folder of an author's particle files.
pub(crate) const PARTICLES: &str = "Particle";

/// The file in a name of the form `particle:<file>`.
pub(crate) fn particle_file(name: &str) -> Option<&str> {
    let (scheme, file) = name.split_once(':')?;
    scheme.trim_end().eq_ignore_ascii_case("particle").then(|| file.trim_start())
}

/// The folders that may hold the asset `name` of this `kind`, for a file in `beside`.
///
/// The asset root may be `assets` itself, the game's folder or something further up, so the author's
/// folder is sought from each folder on the way to it.
pub(crate) fn folders(name: &str, kind: &str, beside: &AssetPath) -> Vec<AssetPath> {
    let mut folders = Vec::new();
    if let Some(serial) = serial(name) {
        let places = [format!("assets/{serial}/{kind}"), format!("{serial}/{kind}")];
        let is_root = |folder: &AssetPath| folder.as_str().is_empty();
        for above in iter::successors(Some(beside.clone()), |at| (!is_root(at)).then(|| at.parent())) {
            folders.extend(places.iter().filter_map(|place| above.join(place)));
        }
    }
    folders.push(beside.clone());
    // An author's folder that was copied out of the game, under any name.
    folders.extend(beside.parent().join(kind));
    folders
}

/// Reads an asset. If it is missing, the error says where it belongs.
pub(crate) fn read(name: &str, kind: &str, beside: &AssetPath, assets: &mut Assets<'_>) -> io::Result<Asset> {
    assets.find(name, &folders(name, kind, beside)).map_err(|error| match (error.kind(), serial(name)) {
        (io::ErrorKind::NotFound, Some(serial)) => {
            io::Error::other(format!("it is neither in `assets/{serial}/{kind}` nor beside this file"))
        }
        _ => error,
    })
}

/// The game writes a serial number as eight digits. Letters are let in, in case they are hexadecimal.
fn serial(name: &str) -> Option<&str> {
    const LONGEST: usize = 16;
    let (serial, rest) = name.split_once('.')?;
    let is_number =
        (1..=LONGEST).contains(&serial.len()) && serial.bytes().all(|byte| byte.is_ascii_hexdigit());
    (is_number && rest.contains('.')).then_some(serial)
}
