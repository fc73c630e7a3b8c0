//! From a text back to a file's bytes, with the file's own line ends and byte-order mark.

use diffy::{DiffOptions, Line};
use emberlane_common::decode_text;

const UTF8_MARK: &[u8] = b"\xef\xbb\xbf";

/// The bytes of `text` for a file that has held `original`. Each line that stays keeps its bytes, and a new one ends as
/// most of those do. A file in a code page becomes UTF-8 once a new line has more than ASCII.
pub(super) fn encode(text: &str, original: &[u8]) -> Vec<u8> {
    if let [first @ (0xff | 0xfe), 0xfe | 0xff, units @ ..] = original {
        let is_big = *first == 0xfe;
        let unit = if is_big { u16::from_be_bytes } else { u16::from_le_bytes };
        let units = Vec::from_iter(units.as_chunks().0.iter().copied().map(unit));
        let narrow = encode(text, String::from_utf16_lossy(&units).as_bytes());
        let units =
            Vec::from_iter([0xfeff].into_iter().chain(String::from_utf8_lossy(&narrow).encode_utf16()));
        return units
            .into_iter()
            .flat_map(if is_big { u16::to_be_bytes } else { u16::to_le_bytes })
            .collect();
    }
    let (mark, body) = original.split_at(if original.starts_with(UTF8_MARK) { UTF8_MARK.len() } else { 0 });
    let (old_text, old_lines) = (decode_text(original), lines(body));
    let endings = ["\r", "\r\n", "\n"].into_iter();
    let ending =
        endings.max_by_key(|&ending| old_lines.iter().filter(|line| ending_of(line) == ending).count());
    let new_line = |line: &str| line.replace('\n', ending.unwrap_or("\n")).into_bytes();

    // With this much context, all the lines are in one hunk.
    let patch = DiffOptions::new().set_context_len(old_lines.len() + 1).create_patch(&old_text, text);
    let (mut bytes, mut old_lines) = (mark.to_vec(), old_lines.iter());
    for line in patch.hunks().iter().flat_map(|hunk| hunk.lines()) {
        match line {
            Line::Context(_) => bytes.extend_from_slice(old_lines.next().copied().unwrap_or_default()),
            Line::Delete(_) => _ = old_lines.next(),
            Line::Insert(line) => bytes.extend(new_line(line)),
        }
    }
    if decode_text(&bytes) == text { bytes } else { [mark, &new_line(text)].concat() }
}

/// Each line with its end, which is CRLF, LF or CR.
fn lines(bytes: &[u8]) -> Vec<&[u8]> {
    bytes.chunk_by(|&last, &next| !(last == b'\n' || (last == b'\r' && next != b'\n'))).collect()
}

fn ending_of(line: &[u8]) -> &'static str {
    ["\r\n", "\n", "\r"].into_iter().find(|ending| line.ends_with(ending.as_bytes())).unwrap_or_default()
}
