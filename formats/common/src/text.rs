//! Text as editors really save it.

use std::mem;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// What to say about a text that [`is_unmarked_utf16`].
pub(crate) const UNMARKED_UTF16: &str =
    "the text has NULs between its letters, as UTF-16 without a byte-order mark has; save it as UTF-8";

/// Decodes by the byte-order mark, or else as a web browser in Western Europe would a local file: as UTF-8 or
/// Windows-1252, unless the text is clearly in another script.
///
/// CRLF and CR become LF, and the NULs, Ctrl-Z and broken characters that old tools leave at the end are dropped.
pub fn decode_text(bytes: &[u8]) -> String {
    /// The detector is slow, so it reads only this much from about the first byte that is not ASCII.
    const SAMPLE_BYTES: usize = 16 << 10;
    let rest = &bytes[Encoding::ascii_valid_up_to(bytes).saturating_sub(2)..];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&rest[..rest.len().min(SAMPLE_BYTES)], rest.len() <= SAMPLE_BYTES);
    let mut text = detector.guess(Some(b"fr"), Utf8Detection::Allow).decode(bytes).0.into_owned();
    text.truncate(text.trim_end_matches(['\0', '\x1a', char::REPLACEMENT_CHARACTER]).len());
    // In place, since the text may be three times as long as the file.
    let (mut bytes, mut previous) = (text.into_bytes(), 0);
    if bytes.contains(&b'\r') {
        bytes.retain_mut(|byte| {
            let ends_pair = (mem::replace(&mut previous, *byte), *byte) == (b'\r', b'\n');
            *byte = if *byte == b'\r' { b'\n' } else { *byte };
            !ends_pair
        });
    }
    bytes.shrink_to_fit();
    String::from_utf8(bytes).expect("only ASCII has changed")
}

/// Decodes up to `most_bytes` from the start of a file, to tell its format by.
pub fn decode_start(bytes: &[u8], most_bytes: usize) -> String {
    decode_text(&bytes[..bytes.len().min(most_bytes)])
}

/// Whether a decoded text is UTF-16 or UTF-32 that was read as something narrower, and so cannot be parsed.
pub(crate) fn is_unmarked_utf16(text: &str) -> bool {
    text.chars().take(4).filter(|&character| character == '\0').count() >= 2
}
