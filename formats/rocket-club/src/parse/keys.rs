//! Typed values out of one section.

use std::ops::RangeInclusive;

use emberlane::limits::MAX_MAGNITUDE;
use emberlane_common::{Code, Field, Quoted, Report, Span};

use super::{lines::Text, sections::Section};

/// Reads a section's keys, and remembers which there are. After an error it returns the default, so
/// that parsing goes on and finds the others.
pub(super) struct Keys<'a, 'r, 'd> {
    report: &'r mut Report<'d>,
    heading: Span,
    entries: Vec<(Text<'a>, Text<'a>)>,
    strays: Vec<Text<'a>>,
    known: Vec<&'static str>,
}

impl<'a, 'r, 'd> Keys<'a, 'r, 'd> {
    /// A missing section has no keys.
    pub fn new(section: Option<Section<'a>>, report: &'r mut Report<'d>) -> Self {
        let parts = section.map(|section| (section.name.span(), section.entries, section.strays));
        let (heading, entries, strays) = parts.unwrap_or_default();
        Self { report, heading, entries, strays, known: Vec::new() }
    }

    /// The text of a key, which is empty if the key is missing.
    pub fn text(&mut self, key: &'static str) -> Field<String> {
        let found = self.take(key).unwrap_or(self.default(key, ""));
        if found.contains('=') {
            let message = format_args!("all of {} is read as the `{key}`", Quoted(&found));
            self.report
                .warn(Code::LOOSE_SYNTAX, found.span, message)
                .help("put each key on a line of its own");
        }
        found.with(found.value.to_owned())
    }

    pub fn number(&mut self, key: &'static str, default: f32) -> Field<f32> {
        self.find_number(key).map_or(self.default(key, default), |number| number.with(*number as f32))
    }

    pub fn not_negative(&mut self, key: &'static str, default: f32) -> Field<f32> {
        let number = self.number(key, default);
        if *number < 0.0 {
            self.report.warn(Code::REPAIRED, number.span, format_args!("`{key}` is negative; using 0"));
            return number.with(0.0);
        }
        number
    }

    /// A whole number, which is repaired if it has a fraction or is below `least`.
    pub fn find_whole(&mut self, key: &'static str, least: u32) -> Option<Field<u32>> {
        let number = self.find_number(key)?;
        let whole = (*number as u32).max(least);
        if f64::from(whole) != *number {
            let message = format_args!("`{key}` is not a whole number of at least {least}; using {whole}");
            self.report.warn(Code::REPAIRED, number.span, message);
        }
        Some(number.with(whole))
    }

    pub fn whole(&mut self, key: &'static str, least: u32, default: u32) -> Field<u32> {
        self.find_whole(key, least).unwrap_or(self.default(key, default))
    }

    /// A whole number that cannot be repaired, since other things depend on it. `why` explains `range`.
    pub fn find_within(
        &mut self,
        key: &'static str,
        range: RangeInclusive<u32>,
        why: &str,
    ) -> Option<Field<u32>> {
        let number = self.find_number(key)?;
        let whole = *number as u32;
        if f64::from(whole) == *number && range.contains(&whole) {
            return Some(number.with(whole));
        }
        let (least, most) = range.into_inner();
        let message =
            format_args!("`{key}` is {}, but must be a whole number from {least} to {most}{why}", *number);
        self.report.error(Code::OUT_OF_RANGE, number.span, message);
        None
    }

    /// 0 or 1, or a word for them.
    pub fn flag(&mut self, key: &'static str, default: bool) -> Field<bool> {
        let Some(text) = self.take_filled(key) else { return self.default(key, default) };
        let is = |words: [&str; 3], number| {
            words.iter().any(|word| text.eq_ignore_ascii_case(word)) || parse_number(&text) == Some(number)
        };
        let (on, off) = (is(["true", "yes", "on"], 1.0), is(["false", "no", "off"], 0.0));
        if !on && !off {
            let message =
                format_args!("`{key}` is {}, not 0 or 1; using {}", Quoted(&text), u8::from(default));
            self.report.warn(Code::UNKNOWN_VALUE, text.span, message);
        }
        text.with(on || (default && !off))
    }

    pub fn default<T>(&self, key: &'static str, value: T) -> Field<T> {
        Field::new(value, key, self.heading)
    }

    /// Warns about all that was not read.
    pub fn finish(self) {
        for (key, _) in self.entries {
            self.report
                .warn(Code::UNKNOWN_KEY, key.span(), format_args!("unknown key {}", Quoted(key.text)))
                .suggest(key.text, &self.known);
        }
        for line in self.strays {
            self.report
                .warn(Code::SYNTAX, line.span(), "this line is ignored: it has no `=`")
                .help("write `key = value`, or start a comment with `;`");
        }
    }

    fn find_number(&mut self, key: &'static str) -> Option<Field<f64>> {
        let text = self.take_filled(key)?;
        let Some(number) = parse_number(&text) else {
            let message = format_args!("`{key}` is {}, which is not a number", Quoted(&text));
            let error = self.report.error(Code::WRONG_TYPE, text.span, message);
            if text.contains('=') {
                error.help("put each key on a line of its own");
            } else if text.contains(',') {
                error.help("write a number with a decimal point and no commas, such as 1200.5");
            } else if text.contains(['#', '/']) {
                error.help("a comment after a value starts with `;`");
            }
            return None;
        };
        if number.abs() > f64::from(MAX_MAGNITUDE) {
            let message = format_args!("`{key}` is {}, and the limit is ±{MAX_MAGNITUDE:e}", Quoted(&text));
            self.report.error(Code::OUT_OF_RANGE, text.span, message);
            return None;
        }
        Some(text.with(number))
    }

    fn take_filled(&mut self, key: &'static str) -> Option<Field<&'a str>> {
        let text = self.take(key)?;
        if text.is_empty() {
            self.report.warn(Code::REPAIRED, text.span, format_args!("`{key}` has no value; leaving it out"));
            return None;
        }
        Some(text)
    }

    fn take(&mut self, key: &'static str) -> Option<Field<&'a str>> {
        self.known.push(key);
        let mut last = None;
        for (found, value) in self.entries.extract_if(.., |(found, _)| found.is(key)) {
            if last.replace(Field::new(value.text, key, value.span())).is_some() {
                let message = format_args!("`{key}` comes twice in this section; the last one wins");
                self.report.warn(Code::DUPLICATE_KEY, found.span(), message);
            }
        }
        last
    }
}

/// A decimal number, with or without C's `f` after it. The words `inf` and `nan` are not numbers.
fn parse_number(text: &str) -> Option<f64> {
    let text = text.strip_suffix(['f', 'F']).unwrap_or(text);
    text.parse().ok().filter(|_| text.ends_with(|last: char| last.is_ascii_digit() || last == '.'))
}
