//! Telling a particle file from any other text.
//!
//! A file with mistakes has to pass, so that they get reported, and a manual that quotes a few
//! commands must not. So this weighs the evidence, and does not parse.

use emberlane_common::{decode_start, nearest};

use super::{COMMAND_NAMES, RANGE_NAMES, find_name, tokens::is_comment};

const SAMPLE_BYTES: usize = 64 << 10;
/// How many commands it takes to outweigh a line of prose that comes before the first of them.
const PREFACE_WEIGHT: usize = 4;
/// Commands that any settings file might have too.
const COMMON_WORDS: [&str; 7] = ["angle", "colour", "pivot", "pulse", "scale", "scaleX", "scaleY"];

/// What the text up to a `;` or a line's end looks like.
enum Piece {
    /// A command, which `is_distinctive` if other formats are unlikely to have it.
    Command { is_distinctive: bool },
    /// An INI file's `[section]`.
    Section,
    /// Prose, or a setting in another syntax.
    Foreign,
    /// The rest of a command, or one that we do not know.
    Neutral,
}

pub(crate) fn is_particle_file(bytes: &[u8]) -> bool {
    let text = decode_start(bytes, SAMPLE_BYTES);
    let pieces = text
        .lines()
        .flat_map(|line| line.split_inclusive(';').map(str::trim).take_while(|piece| !is_comment(piece)));
    let (mut commands, mut against, mut has_distinctive) = (0, 0, false);
    for piece in pieces {
        match classify(piece) {
            Piece::Command { is_distinctive } => {
                (commands, has_distinctive) = (commands + 1, has_distinctive || is_distinctive)
            }
            Piece::Section => return false,
            Piece::Foreign if commands == 0 => against += PREFACE_WEIGHT,
            Piece::Foreign => against += 1,
            Piece::Neutral => {}
        }
    }
    has_distinctive && commands >= against
}

fn classify(piece: &str) -> Piece {
    let (word, rest) = piece.split_at(piece.find([' ', '\t', '=', ';']).unwrap_or(piece.len()));
    let (assigns, ends) = (rest.trim_start().starts_with('='), piece.ends_with([';', ',']));
    match find_name(word, &COMMAND_NAMES) {
        Some(name) if assigns || piece.ends_with(';') || piece == name => {
            Piece::Command { is_distinctive: piece.ends_with(';') || !COMMON_WORDS.contains(&name) }
        }
        None if assigns && ends && nearest(word, &COMMAND_NAMES).is_some() => {
            Piece::Command { is_distinctive: piece.ends_with(';') }
        }
        _ if piece.starts_with('[') && piece.ends_with(']') => Piece::Section,
        _ if ends || !word.starts_with(char::is_alphabetic) => Piece::Neutral,
        _ if find_name(word, &RANGE_NAMES).is_some() => Piece::Neutral,
        _ => Piece::Foreign,
    }
}
