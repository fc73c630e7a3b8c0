//! The lines of an INI file, with their places. The INI crates keep none.

use emberlane_common::Span;

/// A piece of the file, without blanks around it.
#[derive(Clone, Copy)]
pub(super) struct Text<'a> {
    pub text: &'a str,
    start: usize,
}

/// A line that is neither blank nor a comment.
#[derive(Clone, Copy)]
pub(super) enum Line<'a> {
    /// `[name]`, and whatever follows the bracket. That is `None` if the bracket is missing.
    Heading { name: Text<'a>, rest: Option<Text<'a>> },
    /// `key = value`
    Entry { key: Text<'a>, value: Text<'a> },
    /// Anything else.
    Stray(Text<'a>),
}

pub(super) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut start = 0;
    text.split_inclusive('\n').filter_map(move |text| {
        let line = Text { text, start };
        start += text.len();
        classify(line.without_comment().trimmed())
    })
}

fn classify(line: Text<'_>) -> Option<Line<'_>> {
    if line.text.is_empty() {
        return None;
    }
    if line.text.starts_with('[') {
        let inside = line.after(1);
        return Some(match inside.split_once(']') {
            Some((name, rest)) => Line::Heading { name, rest: Some(rest) },
            None => Line::Heading { name: inside.trimmed(), rest: None },
        });
    }
    Some(match line.split_once('=') {
        Some((key, value)) => Line::Entry { key, value: value.unquoted() },
        None => Line::Stray(line),
    })
}

impl<'a> Text<'a> {
    pub fn span(self) -> Span {
        Span::new(self.start, self.start + self.text.len())
    }

    pub fn is(self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word)
    }

    /// The number in a name such as `stage2`. One that is too large is as large as can be.
    pub fn number_after(self, word: &str) -> Option<u32> {
        let (start, digits) = self.text.split_at_checked(word.len())?;
        let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        (is_number && start.eq_ignore_ascii_case(word)).then(|| digits.parse().unwrap_or(u32::MAX))
    }

    fn after(self, bytes: usize) -> Self {
        Self { text: &self.text[bytes..], start: self.start + bytes }
    }

    /// The game's comments start with `;`. People also write `#` and `//`, which a name may hold too.
    fn without_comment(self) -> Self {
        let starts_word =
            |&(at, _): &(usize, &str)| self.text[..at].chars().next_back().is_none_or(char::is_whitespace);
        let habits = ["#", "//"].map(|mark| Some(self.text.match_indices(mark).find(starts_word)?.0));
        let end = habits.into_iter().chain([self.text.find(';')]).flatten().min();
        Self { text: &self.text[..end.unwrap_or(self.text.len())], ..self }
    }

    fn trimmed(self) -> Self {
        // Joining files leaves byte-order marks at the starts of lines.
        let is_blank = |character: char| character.is_whitespace() || character == '\u{feff}';
        let text = self.text.trim_end_matches(is_blank);
        Self { text, ..self }.after(text.len() - text.trim_start_matches(is_blank).len())
    }

    fn split_once(self, separator: char) -> Option<(Self, Self)> {
        let (before, _) = self.text.split_once(separator)?;
        Some((Self { text: before, ..self }.trimmed(), self.after(before.len() + 1).trimmed()))
    }

    /// Windows' own INI reader drops a pair of quotes.
    fn unquoted(self) -> Self {
        let inside = |quote| self.text.strip_prefix(quote)?.strip_suffix(quote);
        inside('"').or(inside('\'')).map_or(self, |text| Self { text, start: self.start + 1 }.trimmed())
    }
}
