//! Textures and meshes for a native file in another place.

mod meshes;
mod textures;

const LONGEST_STEM: usize = 48;

/// What is left of a name without its folders, its extension and all that a file system might refuse.
fn stem_of(name: &str) -> String {
    let file_name = name.rsplit(['/', '\\']).next().unwrap_or(name);
    let stem = file_name.rsplit_once('.').map_or(file_name, |(stem, _)| stem);
    let plain = |character: char| {
        if character.is_ascii_alphanumeric() { character.to_ascii_lowercase() } else { '_' }
    };
    stem.chars().map(plain).take(LONGEST_STEM).collect()
}
