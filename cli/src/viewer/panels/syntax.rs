//! Colours for expressions and for the file's text.

use std::ops::Range;

use egui::{Color32, FontId, Stroke, TextFormat, Ui, text::LayoutJob};

use super::widgets::ACCENT;

const NUMBER: Color32 = Color32::from_rgb(180, 215, 150);
const CALL: Color32 = Color32::from_rgb(130, 185, 245);
const QUOTED: Color32 = Color32::from_rgb(230, 190, 140);
const COMMENT: Color32 = Color32::from_rgb(120, 128, 140);
const PLAIN: Color32 = Color32::from_gray(215);

pub fn font() -> FontId {
    FontId::monospace(11.5)
}

/// Whether a character can be part of a name, such as `shape.point`, or of a number.
pub fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '.')
}

/// The length in bytes and the colour of the token that `rest` starts with.
fn token(rest: &str, starts_line: bool) -> (usize, Color32) {
    let line = rest.find('\n').unwrap_or(rest.len());
    let word = rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len());
    match rest.chars().next().unwrap_or_default() {
        '#' => (line, COMMENT),
        '[' if starts_line => (rest[..line].find('#').unwrap_or(line), ACCENT),
        '"' if rest.starts_with("\"\"\"") => {
            (rest[3..].find("\"\"\"").map_or(rest.len(), |end| end + 6), QUOTED)
        }
        quote @ ('"' | '\'') => (rest[1..line].find(quote).map_or(line, |end| end + 2), QUOTED),
        '0'..='9' => (word, NUMBER),
        letter if word == 0 => (letter.len_utf8(), PLAIN),
        _ if matches!(&rest[..word], "true" | "false" | "deg") => (word, NUMBER),
        _ => (word, if rest[word..].starts_with('(') { CALL } else { PLAIN }),
    }
}

/// Lays out `text`, with a line of their colour under the tokens in each of `faults`, which are ranges of bytes.
pub fn highlight(
    ui: &Ui,
    text: &str,
    faults: &[(Range<usize>, Color32)],
    width: f32,
) -> std::sync::Arc<egui::Galley> {
    let format = |color| TextFormat { line_height: Some(14.5), ..TextFormat::simple(font(), color) };
    let (mut job, mut start) = (LayoutJob::default(), 0);
    while start < text.len() {
        let (length, color) = token(&text[start..], text[..start].ends_with('\n'));
        let (end, mut format) = (start + length, format(color));
        // A fault with no length is where something is missing, and marks what stands before.
        let touches =
            |at: &Range<usize>| start < at.end && (at.start < end || at.is_empty() && at.start == end);
        if let Some(&(_, color)) = faults.iter().find(|fault| touches(&fault.0)) {
            (format.underline, format.background) = (Stroke::new(1.5, color), color.gamma_multiply(0.15));
        }
        job.append(&text[start..end], 0.0, format);
        start = end;
    }
    // An empty text still needs the height of a line.
    job.append("", 0.0, format(PLAIN));
    job.wrap.max_width = width;
    ui.painter().layout_job(job)
}
