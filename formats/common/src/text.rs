//! Text as editors really save it.

use std::mem;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark, or else Windows-1252.
///
/// CRLF and CR become LF, and the NULs and Ctrl-Z that old tools leave at the end are dropped.
/// Bytes that break the encoding named by a byte-order mark become U+FFFD.
pub fn decode_text(bytes: &[u8]) -> String {
    let (encoding, mark_length) = Encoding::for_bom(bytes).unwrap_or_else(|| (guess_encoding(bytes), 0));
    let mut bytes = &bytes[mark_length..];
    if (encoding == UTF_16LE || encoding == UTF_16BE) && bytes.len() % 2 == 1 {
        bytes = bytes.strip_suffix(&[0]).unwrap_or(bytes);
    }
    let mut text = encoding.decode_without_bom_handling(bytes).0.into_owned();
    text.truncate(text.trim_end_matches(['\0', '\x1a']).len());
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

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    // Every format starts with ASCII, which in UTF-16 has a zero in every other byte.
    match bytes {
        [1..=255, 0, 1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, 0, 1..=255, ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}
