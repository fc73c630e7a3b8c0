//! Numbers, words and colours.

use emberlane::limits::MAX_MAGNITUDE;
use emberlane_common::{Code, Quoted};

use super::{recognize, tokens::Token, values::Values};
use crate::document::Rgba;

/// Half the kernel's limit, so that a value plus its range is still within it.
const LARGEST_NUMBER: f64 = MAX_MAGNITUDE as f64 / 2.0;

impl Values<'_, '_> {
    pub fn single(&mut self) -> Option<f64> {
        let [word] = self.exactly(self.key)?;
        self.number(word)
    }

    pub fn pair(&mut self) -> Option<[f64; 2]> {
        self.pair_within(LARGEST_NUMBER)
    }

    pub fn pair_within(&mut self, limit: f64) -> Option<[f64; 2]> {
        let [x, y] = self.exactly(self.key)?;
        Some([self.number_within(x, limit)?, self.number_within(y, limit)?])
    }

    /// A number of at least 0.
    pub fn rate(&mut self) -> Option<f64> {
        self.single().map(|number| self.not_negative(number))
    }

    pub fn integer(&mut self) -> Option<i32> {
        let [word] = self.exactly(self.key)?;
        let number = self.number_within(word, i32::MAX.into())?;
        let whole = number as i32;
        if f64::from(whole) != number {
            let message = format_args!("`{}` is not a whole number; using {whole}", self.key);
            self.report.warn(Code::REPAIRED, self.span, message);
        }
        Some(whole)
    }

    /// An integer of at least 0.
    pub fn count(&mut self) -> Option<u32> {
        self.integer().map(|integer| self.not_negative(integer.into()) as u32)
    }

    pub fn flag(&mut self) -> Option<bool> {
        self.word([("true", true), ("false", false), ("1", true), ("0", false)])
    }

    /// The meaning of one of a few words.
    pub fn word<T, const N: usize>(&mut self, meanings: [(&'static str, T); N]) -> Option<T> {
        let ([word], names) = (self.exactly(self.key)?, meanings.each_ref().map(|(name, _)| *name));
        let name = recognize(word, &names, self.report);
        if name.is_none() {
            let message = format_args!("{} is not a value of `{}`", Quoted(word.text), self.key);
            self.report.error(Code::UNKNOWN_VALUE, word.span(), message).suggest(word.text, &names);
        }
        meanings.into_iter().find(|(known, _)| Some(*known) == name).map(|(_, meaning)| meaning)
    }

    pub fn color(&mut self) -> Option<Rgba> {
        let [word] = self.exactly(self.key)?;
        self.rgba(word)
    }

    pub fn rgba(&mut self, word: Token<'_>) -> Option<Rgba> {
        if word.text.len() == 8 && word.text.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return u32::from_str_radix(word.text, 16).ok().map(u32::to_be_bytes);
        }
        let message = format_args!("{} is not a colour of eight hex digits", Quoted(word.text));
        self.report.error(Code::WRONG_TYPE, word.span(), message).help("write RRGGBBAA, as in `ff8000ff`");
        None
    }

    pub fn number(&mut self, word: Token<'_>) -> Option<f64> {
        self.number_within(word, LARGEST_NUMBER)
    }

    fn number_within(&mut self, word: Token<'_>, limit: f64) -> Option<f64> {
        let (text, span) = (Quoted(word.text), word.span());
        match word.text.parse::<f64>() {
            Ok(number) if number.abs() <= limit => return Some(number),
            Ok(number) if !number.is_nan() => self.report.error(
                Code::OUT_OF_RANGE,
                span,
                format_args!("{text} is past the limit of ±{limit}"),
            ),
            _ => self.report.error(Code::WRONG_TYPE, span, format_args!("expected a number, found {text}")),
        };
        None
    }

    fn not_negative(&mut self, number: f64) -> f64 {
        if number < 0.0 {
            self.report.warn(Code::REPAIRED, self.span, format_args!("`{}` is negative; using 0", self.key));
            return 0.0;
        }
        number
    }
}
