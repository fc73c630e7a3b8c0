//! Pieces of messages. Text from a file reaches the user only through these.

use emberlane_formats::common::Quoted;
pub use emberlane_formats::common::plain;

/// Most names that a message lists.
const LONGEST_LIST: usize = 200;

/// A count with its noun, such as "1 file" or "2 files".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Names from a file, quoted and with commas between.
pub fn listed(names: &[impl AsRef<str>]) -> String {
    let shown: Vec<_> =
        names.iter().take(LONGEST_LIST).map(|name| Quoted(name.as_ref()).to_string()).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
