//! Text as lines of words.

use emberlane_common::Span;

/// A run of characters between blanks.
#[derive(Clone, Copy)]
pub(super) struct Word<'a> {
    pub text: &'a str,
    pub start: usize,
}

impl Word<'_> {
    pub fn span(self) -> Span {
        Span::new(self.start, self.start + self.text.len())
    }
}

/// A cursor that never goes back. Comments and empty lines are invisible through it.
pub(super) struct Lines<'a> {
    text: &'a str,
    position: usize,
    /// Whether `position` is at a line's first word, which has been looked at but not taken.
    at_first_word: bool,
}

impl<'a> Lines<'a> {
    /// `text` has lines that end in `\n` alone.
    pub fn new(text: &'a str) -> Self {
        let mut lines = Self { text, position: 0, at_first_word: false };
        lines.seek_word();
        lines
    }

    /// Drops what is left of this line, and returns the text from the next line's first word on.
    #[inline]
    pub fn peek_line(&mut self) -> &'a [u8] {
        if !self.at_first_word {
            self.skip_to_line_end();
            self.seek_word();
        }
        &self.text.as_bytes()[self.position..]
    }

    /// Drops what is left of this line, and takes the next line's first word.
    pub fn next_line(&mut self) -> Option<Word<'a>> {
        self.peek_line();
        self.word()
    }

    /// Takes the next word, if this line has one.
    #[inline]
    pub fn word(&mut self) -> Option<Word<'a>> {
        self.at_first_word = false;
        self.skip_while(|byte| is_blank(byte) && byte != b'\n');
        let start = self.position;
        if matches!(self.text.as_bytes().get(start), None | Some(b'\n' | b'#')) {
            return None;
        }
        self.skip_while(|byte| !is_blank(byte));
        Some(Word { text: &self.text[start..self.position], start })
    }

    /// Takes the next word of the line that is being read. There is none once the next has been looked at.
    #[inline]
    pub fn leftover(&mut self) -> Option<Word<'a>> {
        if self.at_first_word { None } else { self.word() }
    }

    /// The empty span at the cursor.
    pub fn here(&self) -> Span {
        Span::new(self.position, self.position)
    }

    fn seek_word(&mut self) {
        self.skip_while(is_blank);
        while self.text.as_bytes().get(self.position) == Some(&b'#') {
            self.skip_to_line_end();
            self.skip_while(is_blank);
        }
        self.at_first_word = true;
    }

    fn skip_to_line_end(&mut self) {
        self.skip_while(|byte| byte != b'\n');
    }

    #[inline]
    fn skip_while(&mut self, skips: impl Fn(u8) -> bool) {
        let rest = &self.text.as_bytes()[self.position..];
        self.position += rest.iter().position(|&byte| !skips(byte)).unwrap_or(rest.len());
    }
}

/// Control characters count as blanks, since old tools leave NULs about.
fn is_blank(byte: u8) -> bool {
    byte <= b' '
}

/// Whether the first word of `text` is `keyword`, in any letter case.
pub(super) fn starts_with_word(text: &[u8], keyword: &str) -> bool {
    text.split_at_checked(keyword.len()).is_some_and(|(word, rest)| {
        word.eq_ignore_ascii_case(keyword.as_bytes()) && rest.first().is_none_or(|&byte| is_blank(byte))
    })
}

/// Whether the first word of `text` is meant as a number, though it may be a broken one.
#[inline]
pub(super) fn starts_with_number(text: &[u8]) -> bool {
    match text.first() {
        Some(b'0'..=b'9' | b'-' | b'+' | b'.') => true,
        Some(b'n' | b'N' | b'i' | b'I') => {
            ["nan", "nan(ind)", "inf", "infinity"].iter().any(|word| starts_with_word(text, word))
        }
        _ => false,
    }
}
