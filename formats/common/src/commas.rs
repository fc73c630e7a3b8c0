//! Decimal commas in lists whose items are parted by commas.

use crate::{Code, Quoted, Report, Span};

/// The first number in a list that seems to have a decimal comma, as `-9,8` has in `0, -9,8`.
///
/// The sign is a bare comma between digits, in a list whose other commas have white space after them.
/// `list` is the span in `text` of one flat list, with or without its brackets.
pub fn find_decimal_comma(text: &str, list: Span) -> Option<Span> {
    let inside = text.get(list.range())?.trim_end_matches([']', ',', ' ', '\t', '\n']);
    let is_spaced = |comma: usize| inside[comma + 1..].starts_with(char::is_whitespace);
    let mut spaced = inside.match_indices(',').map(|(comma, _)| comma).filter(|&at| is_spaced(at)).peekable();
    spaced.peek()?;
    let mut start = 0;
    spaced.chain([inside.len()]).find_map(|end| {
        let item = inside[start..end].trim_start_matches(['[', ' ', '\t', '\n']);
        start = end + 1;
        let (at, item) = (list.start + end - item.len(), item.trim_end());
        has_decimal_comma(item).then(|| Span::new(at, at + item.len()))
    })
}

/// Warns of what [`find_decimal_comma`] finds, in a list that is read with every comma as a separator.
pub fn warn_of_decimal_comma(text: &str, list: Span, report: &mut Report<'_>) {
    if let Some(span) = find_decimal_comma(text, list) {
        let number = &text[span.range()];
        let [one, two] = [".", ", "].map(|mark| number.replace(',', mark));
        let message =
            format_args!("{} looks like a decimal comma, but is read as two values", Quoted(number));
        let help = format_args!("write {} for one number, or {} for two", Quoted(&one), Quoted(&two));
        report.warn(Code::LOOSE_SYNTAX, span, message).help(help);
    }
}

/// Whether `item` would be a number with a point in place of its one comma.
fn has_decimal_comma(item: &str) -> bool {
    let is_digit = |character: char| character.is_ascii_digit();
    item.split_once(',').is_some_and(|(whole, fraction)| {
        whole.ends_with(is_digit)
            && fraction.starts_with(is_digit)
            && format!("{whole}.{fraction}").parse::<f64>().is_ok()
    })
}
