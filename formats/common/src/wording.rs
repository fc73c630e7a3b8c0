//! Pieces of messages.

use std::fmt::{self, Write};

/// Most characters of a file's text that a message repeats or compares.
const LONGEST_WORD: usize = 120;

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
