//! Counting what a baked file holds, before anything is allocated for it.

/// CBOR's major types, from RFC 8949, section 3.1.
const BYTES: u8 = 2;
const TEXT: u8 = 3;
const ARRAY: u8 = 4;

/// The items in all the lists of a baked file's body, each of which may take one byte there and dozens in memory.
/// It stops at any damage, which is for `unbake` to report.
pub(crate) fn list_items(body: &[u8]) -> usize {
    let (mut rest, mut items) = (body, 0_usize);
    while let Some((kind, length)) = take_head(&mut rest) {
        match (kind, length) {
            // Each item takes a byte at least, which also bounds a list that does not state its length.
            (ARRAY, _) => items = items.saturating_add(length.unwrap_or(usize::MAX).min(rest.len())),
            (BYTES | TEXT, Some(length)) => rest = rest.get(length..).unwrap_or_default(),
            _ => {}
        }
    }
    items
}

/// A value's major type, and the number that follows that unless its length is indefinite.
fn take_head(bytes: &mut &[u8]) -> Option<(u8, Option<usize>)> {
    let first = *bytes.split_off_first()?;
    let number = match first & 0x1f {
        small @ 0..24 => Some(small.into()),
        width @ 24..28 => {
            let digits = bytes.split_off(..1 << (width - 24))?;
            Some(
                digits.iter().fold(0_usize, |number, &digit| number.saturating_mul(256) | usize::from(digit)),
            )
        }
        _ => None,
    };
    Some((first >> 5, number))
}
