//! A number of the host's that travels with a save.

use alloc::vec::Vec;

use super::World;

/// Comes before the save, with the tag and its complement, unless the tag is 0.
const MAGIC: [u8; 4] = *b"ETAG";

impl World {
    /// A [save](World::save) with a number of the host's, which a load passes over. The C API keeps a world's tag there.
    pub fn save_tagged(&self, tag: u32) -> Vec<u8> {
        let mut save = self.save();
        if tag != 0 {
            save.reserve_exact(12);
            save.splice(..0, [MAGIC, tag.to_le_bytes(), (!tag).to_le_bytes()].into_iter().flatten());
        }
        save
    }

    /// The number that was given to [`World::save_tagged`], or else 0.
    pub fn tag_of_save(save: &[u8]) -> u32 {
        split(save).0
    }
}

/// The tag and the rest. A tag that is damaged stays in the rest, which is then no save.
pub(super) fn split(save: &[u8]) -> (u32, &[u8]) {
    match save.as_chunks().0 {
        [MAGIC, tag, check, ..] if *tag == check.map(|byte| !byte) => (u32::from_le_bytes(*tag), &save[12..]),
        _ => (0, save),
    }
}
