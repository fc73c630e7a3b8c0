//! The values that follow a keyword. One that is missing or broken warns, and mostly reads as 0.

use emberlane_common::{Code, Quoted, Span};

use super::lines::{Lines, Word, starts_with_number};
use crate::{
    document::{Field, Mode},
    parse::{checks::Checks, name_field, optional_name},
};

/// The text, at the statement that is being read.
pub(super) struct Reader<'a> {
    pub lines: Lines<'a>,
    pub checks: Checks<'a>,
    /// The statement's first word, as written.
    pub keyword: Word<'a>,
}

impl<'a> Reader<'a> {
    /// Warns about the statement as a whole.
    pub fn warn(&mut self, code: Code, problem: &str) {
        let message = format_args!("{} {problem}", Quoted(self.keyword.text));
        self.checks.report.warn(code, self.keyword.span(), message);
    }

    /// Warns if the line has words that nothing has read.
    #[inline]
    pub fn end_line(&mut self) {
        if let Some(word) = self.lines.leftover() {
            self.warn_of_leftover(word);
        }
    }

    #[cold]
    fn warn_of_leftover(&mut self, word: Word<'_>) {
        let help = match starts_with_number(word.text.as_bytes()) {
            true => "remove it, or write the number without a space",
            false => "put each field on a line of its own, and start a comment with `#`",
        };
        let (keyword, text) = (Quoted(self.keyword.text), Quoted(word.text));
        let message = format_args!("{keyword} takes no more here; ignoring the line from {text} on");
        self.checks.report.warn(Code::NO_EFFECT, word.span(), message).help(help);
        self.lines.peek_line();
    }

    /// Passes over up to `count` words that exporters write and that mean nothing here.
    pub fn skip_words(&mut self, count: usize) {
        (0..count).for_each(|_| _ = self.lines.leftover());
    }

    pub fn name(&mut self) -> Field<String> {
        match self.required_word("a name") {
            Some(word) => name_field(word.text, word.span()),
            None => Field::bare(String::new(), self.keyword.span()),
        }
    }

    pub fn optional_name(&mut self) -> Option<Field<String>> {
        self.lines.word().and_then(|word| optional_name(word.text, word.span()))
    }

    /// The name of a file, which ends its line.
    pub fn file_name(&mut self) -> Option<Field<String>> {
        let name = self.optional_name()?;
        if let Some(rest) = self.lines.word() {
            let message = format_args!("a space ends a name, so this one is {}", Quoted(&name));
            self.checks.report.warn(Code::NO_EFFECT, rest.span(), message);
            self.lines.peek_line();
        }
        Some(name)
    }

    pub fn mode<T: Mode>(&mut self, key: &str) -> Field<T> {
        match self.required_word("a mode") {
            Some(word) => self.checks.mode(key, word.text, word.span()),
            None => Field::bare(T::default(), self.keyword.span()),
        }
    }

    pub fn float(&mut self) -> Field<f32> {
        self.number(Self::parse_float)
    }

    /// Fills `values` from this line. A short line warns once.
    #[inline]
    pub fn floats_into<'v>(&mut self, values: impl IntoIterator<Item = &'v mut f32>) {
        for value in values {
            let Some(word) = self.required_word("a number") else { return };
            *value = self.parse_float(word);
        }
    }

    #[inline]
    pub fn floats<const N: usize>(&mut self) -> [f32; N] {
        let mut values = [0.0; N];
        self.floats_into(&mut values);
        values
    }

    pub fn integer(&mut self) -> Field<i32> {
        self.number(Self::parse_integer)
            .map_value(|number| number.clamp(i32::MIN.into(), i32::MAX.into()) as i32)
    }

    pub fn flag(&mut self) -> Field<bool> {
        self.number(|reader, word| match word.text {
            "0" => false,
            text if text.eq_ignore_ascii_case("false") => false,
            text if text.eq_ignore_ascii_case("true") => true,
            _ => reader.parse_float(word) != 0.0,
        })
    }

    /// The words that are left on this line, with one space between them.
    pub fn rest_of_line(&mut self) -> String {
        let mut text = String::new();
        while let Some(word) = self.lines.word() {
            if !text.is_empty() {
                text.push(' ');
            }
            text.push_str(word.text);
        }
        text
    }

    #[inline]
    pub fn parse_integer(&mut self, word: Word<'_>) -> i64 {
        word.text.parse().unwrap_or_else(|_| {
            let number = self.parse_float(word);
            let whole = libm::truncf(number);
            if whole != number {
                let message = format_args!("{} should be a whole number; using {whole}", Quoted(word.text));
                self.checks.report.warn(Code::REPAIRED, word.span(), message);
            }
            whole as i64
        })
    }

    #[inline]
    fn parse_float(&mut self, word: Word<'_>) -> f32 {
        match word.text.parse::<f32>() {
            Ok(number) if number.is_finite() => number,
            parsed => self.repair_number(word, parsed.is_ok()),
        }
    }

    #[cold]
    fn repair_number(&mut self, word: Word<'_>, is_number: bool) -> f32 {
        // Only blanks set numbers apart, so one comma is an exporter's decimal mark.
        if let Some(number) =
            word.text.replacen(',', ".", 1).parse().ok().filter(|number: &f32| number.is_finite())
        {
            let message = format_args!("{} has a decimal comma; using {number}", Quoted(word.text));
            self.checks.report.warn(Code::REPAIRED, word.span(), message);
            return number;
        }
        // Microsoft's C library has printed these as `1.#QNAN`, `-1.#IND` and `-nan(ind)`.
        let (code, problem) = if is_number || word.text.contains(".#") || word.text.ends_with("(ind)") {
            (Code::REPAIRED, "is not a finite number")
        } else if word.text.contains(',') {
            (Code::WRONG_TYPE, "has a comma, but decimals take a point and numbers are set apart by spaces")
        } else {
            (Code::WRONG_TYPE, "is not a number")
        };
        self.checks.report.warn(code, word.span(), format_args!("{} {problem}; using 0", Quoted(word.text)));
        0.0
    }

    fn number<T: Default>(&mut self, parse: impl FnOnce(&mut Self, Word<'a>) -> T) -> Field<T> {
        match self.required_word("a number") {
            Some(word) => Field::bare(parse(self, word), word.span()),
            None => Field::bare(T::default(), self.keyword.span()),
        }
    }

    #[inline]
    pub fn required_word(&mut self, what: &str) -> Option<Word<'a>> {
        let word = self.lines.word();
        if word.is_none() {
            self.warn_of_missing(what, self.lines.here());
        }
        word
    }

    #[cold]
    fn warn_of_missing(&mut self, what: &str, span: Span) {
        let message = format_args!("the line ends where {} needs {what}", Quoted(self.keyword.text));
        self.checks.report.warn(Code::MISSING_KEY, span, message);
    }
}
