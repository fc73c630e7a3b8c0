//! Pieces of messages.

use std::fmt::{self, Write};

/// Most characters of a file's text that a message repeats or compares.
const LONGEST_WORD: usize = 120;

/// What to say about a list of numbers that is too long.
pub const DECIMAL_COMMA_HELP: &str = "if one of the commas is a decimal comma, write a point: `1.5`";
/// What to say about an escape that a string's grammar does not have.
pub const BACKSLASH_HELP: &str = "a backslash starts an escape; in a path, write `/` or `\\\\`";

/// Displays text from a file between backticks, shortened and with no terminal controls.
#[derive(Clone, Copy, Debug)]
pub struct Quoted<'a>(pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut characters = self.0.chars();
        f.write_char('`')?;
        for character in characters.by_ref().take(LONGEST_WORD) {
            match character {
                '\\' | '"' | '\'' => f.write_char(character)?,
                _ => write!(f, "{}", character.escape_debug())?,
            }
        }
        f.write_str(if characters.next().is_some() { "...`" } else { "`" })
    }
}

/// Whether a character could steer a terminal, or break or reorder a line.
pub fn steers(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` with nothing in it that [`steers`]. Columns are kept.
pub fn plain(text: &str) -> String {
    text.replace('\t', " ").replace(steers, "\u{fffd}")
}

/// The known word that `word` most likely misspells, whatever its letter case.
pub fn nearest<'a>(word: &str, known: &[&'a str]) -> Option<&'a str> {
    const LEAST_SIMILARITY: f64 = 0.6;
    if word.len() > LONGEST_WORD {
        return None;
    }
    let word = word.to_lowercase();
    known
        .iter()
        .map(|&known| (strsim::normalized_damerau_levenshtein(&word, &known.to_lowercase()), known))
        .filter(|&(similarity, _)| similarity >= LEAST_SIMILARITY)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, known)| known)
}
