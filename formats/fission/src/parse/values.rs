//! The values of one command: lists, ranges and text.

use emberlane_common::{Code, Field, Quoted, Report, Span, warn_of_decimal_comma};

use super::{
    recognize,
    statements::Statement,
    tokens::{Token, span_of},
};
use crate::document::{Setting, Spread};

/// The clauses that may end a command.
pub(super) const RANGE_NAMES: [&str; 3] = ["rndRange", "rndRangeXY", "rndRangeOT"];

/// Reads one command. Whatever returns `None` has first reported an error.
pub(super) struct Values<'a, 'r> {
    pub key: &'static str,
    /// All the values, or the command's name if it has none.
    pub span: Span,
    pub report: &'a mut Report<'r>,
    file_text: &'a str,
    /// The tokens that have not been read.
    rest: &'a [Token<'a>],
}

impl<'a, 'r> Values<'a, 'r> {
    pub fn new(
        key: &'static str,
        statement: Statement<'a>,
        file_text: &'a str,
        report: &'a mut Report<'r>,
    ) -> Self {
        let span = span_of(statement.values).unwrap_or(statement.name.span());
        Self { key, span, report, file_text, rest: statement.values }
    }

    /// Puts what `read` makes of the values in `setting`, in place of an earlier command's.
    pub fn store<T: PartialEq>(&mut self, setting: &mut Setting<T>, read: fn(&mut Self) -> Option<T>) {
        let Some(value) = read(self) else { return };
        self.skip_ranges(None);
        if let Some(earlier) = setting.as_ref().filter(|earlier| earlier.value != value) {
            let message = format_args!("this `{}` is overridden by a later `{}`", earlier.key, self.key);
            self.report.warn(Code::DUPLICATE_KEY, earlier.span, message);
        }
        *setting = Some(Field::new(value, self.key, self.span));
    }

    /// All the values as one text, with their spaces.
    pub fn text(&mut self) -> Option<String> {
        let tokens = std::mem::take(&mut self.rest);
        Some(self.text_of(tokens).map(|text| text.value).unwrap_or_default())
    }

    /// Texts between commas.
    pub fn paths(&mut self) -> Option<Vec<Field<String>>> {
        let tokens = std::mem::take(&mut self.rest);
        let paths: Vec<_> = tokens.split(is_comma).filter_map(|path| self.text_of(path)).collect();
        if let ([_, .., last], false) = (&paths[..], tokens.last().is_some_and(is_comma)) {
            let message = "a list of images needs a comma after the last, or Fission leaves that one out";
            self.report.warn(Code::LOOSE_SYNTAX, last.span, message);
        }
        Some(paths)
    }

    /// `value rndRange = r`
    pub fn spread(&mut self) -> Option<Spread> {
        let (center, [range]) = (self.single()?, self.range("rndRange")?);
        Some(Spread { center, range })
    }

    /// `x, y rndRangeXY = rx, ry`
    pub fn spreads(&mut self) -> Option<[Spread; 2]> {
        let (centers, ranges) = (self.pair()?, self.range::<2>("rndRangeXY")?);
        Some([0, 1].map(|axis| Spread { center: centers[axis], range: ranges[axis] }))
    }

    /// The sizes of the numbers in the clause `name`, or zeros if there is none.
    pub fn range<const N: usize>(&mut self, name: &'static str) -> Option<[f64; N]> {
        let mut sizes = [0.0; N];
        while let Some(clause) = self.skip_ranges(Some(name)) {
            if sizes != [0.0; N] {
                self.report.warn(
                    Code::DUPLICATE_KEY,
                    clause.span(),
                    "this range overrides the one before it",
                );
            }
            for (size, word) in sizes.iter_mut().zip(self.exactly::<N>(name)?) {
                let number = self.number(word)?;
                if number < 0.0 {
                    self.report.warn(Code::REPAIRED, word.span(), "a range is negative; using its size");
                }
                *size = number.abs();
            }
        }
        Some(sizes)
    }

    /// The words up to the next clause, which must be `N`. `owner` is the command or clause that takes them.
    pub fn exactly<const N: usize>(&mut self, owner: &str) -> Option<[Token<'a>; N]> {
        let words = self.list()?;
        if let Ok(words) = words[..].try_into() {
            return Some(words);
        }
        let (wanted, found) = (if N == 1 { "1 value" } else { "2 values" }, words.len());
        let message = format_args!("`{owner}` takes {wanted}, and has {found}");
        let error = self.report.error(Code::SYNTAX, span_of(&words).unwrap_or(self.span), message);
        if found > N && words.iter().all(|word| word.text.parse::<f64>().is_ok()) {
            error.help("a comma separates values; write a fraction with a point, as in `0.5`");
        }
        None
    }

    /// The words up to the next clause, with commas between them and perhaps after the last.
    pub fn list(&mut self) -> Option<Vec<Token<'a>>> {
        let tokens = self.take_until_range();
        for (index, token) in tokens.iter().enumerate() {
            let (fits, expected) = match index % 2 {
                0 => (token.is_word(), "a value"),
                _ => (is_comma(token), "`,` or `;`"),
            };
            if !fits {
                let message = format_args!("expected {expected}, found {}", Quoted(token.text));
                self.report.error(Code::SYNTAX, token.span(), message);
                return None;
            }
        }
        Some(tokens.iter().copied().step_by(2).collect())
    }

    /// Warns if a list of numbers that has a valid length seems to have got it from a decimal comma.
    pub fn check_commas(&mut self, words: &[Token<'_>]) {
        if let Some(list) = span_of(words) {
            warn_of_decimal_comma(self.file_text, list, self.report);
        }
    }

    /// Goes on to the values of the clause `wanted`, and returns its name. Any other gets a warning.
    fn skip_ranges(&mut self, wanted: Option<&'static str>) -> Option<Token<'a>> {
        while let [name, _equals, rest @ ..] = self.rest {
            self.rest = rest;
            if recognize(*name, wanted.as_slice(), self.report).is_some() {
                return Some(*name);
            }
            let message = format_args!("`{}` has no {}; skipping it", self.key, Quoted(name.text));
            let warning = self.report.warn(Code::UNKNOWN_KEY, name.span(), message);
            if let Some(wanted) = wanted {
                warning.help(format_args!("did you mean `{wanted}`?"));
            }
            self.take_until_range();
        }
        None
    }

    fn take_until_range(&mut self) -> &'a [Token<'a>] {
        let clause = self.rest.windows(2).position(|pair| pair[0].is_word() && pair[1].text == "=");
        let taken;
        (taken, self.rest) = self.rest.split_at(clause.unwrap_or(self.rest.len()));
        taken
    }

    fn text_of(&mut self, tokens: &[Token<'_>]) -> Option<Field<String>> {
        let span = span_of(tokens)?;
        let text = &self.file_text[span.range()];
        // Windows puts quotes around a path that it copies.
        let unquoted = text.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
        if unquoted.is_some() {
            self.report.warn(Code::LOOSE_SYNTAX, span, "Fission has no quotes; reading what is inside them");
        }
        Some(Field::new(unquoted.unwrap_or(text).to_owned(), self.key, span))
    }
}

fn is_comma(token: &Token<'_>) -> bool {
    token.text == ","
}
