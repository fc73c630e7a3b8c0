//! What is wrong with a text, on its way to being a diagnostic.

use std::fmt::{self, Display};

use emberlane::limits::MAX_ROWS;
use emberlane_common::{Code, DECIMAL_COMMA_HELP, Quoted, Report, Span, nearest};

use super::{Item, Kind, rows::LONGEST_NAME};

/// Boxed, since every step of the reader returns a result with room for one.
#[derive(Debug)]
pub(crate) struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    code: Code,
    span: Option<Span>,
    message: String,
    help: Option<String>,
    /// A word from the file, and those that it should have been.
    choices: Option<(String, Vec<String>)>,
}

impl Error {
    pub fn new(code: Code, message: impl Display) -> Self {
        Self(Box::new(Details { code, span: None, message: message.to_string(), help: None, choices: None }))
    }

    pub fn wrong_type(key: &str, expected: impl Display, found: &Item) -> Self {
        Self::new(
            Code::WRONG_TYPE,
            format_args!("{} takes {expected}, not {}", Quoted(key), found.describe()),
        )
        .at(found.span)
    }

    pub fn code(&self) -> Code {
        self.0.code
    }

    /// Gives it a place, unless it has one: the innermost is the most exact.
    pub fn at(mut self, span: Option<Span>) -> Self {
        self.0.span = self.0.span.or(span);
        self
    }

    pub fn help(mut self, help: impl Display) -> Self {
        self.0.help.get_or_insert_with(|| help.to_string());
        self
    }

    /// Replaces any help.
    pub fn instead(mut self, help: impl Display) -> Self {
        self.0.help = Some(help.to_string());
        self
    }

    /// Gives help unless one of the words that it [suggests](Self::suggest) is near.
    pub fn otherwise(self, help: impl Display) -> Self {
        let has_near = self.0.choices.as_ref().is_some_and(|(word, known)| {
            nearest(word, &Vec::from_iter(known.iter().map(String::as_str))).is_some()
        });
        if has_near { self } else { self.help(help) }
    }

    /// Names the likely cause if `found` is a list of more than `most` numbers.
    pub fn hint_decimal_comma(self, most: usize, found: &Item) -> Self {
        let numbers = found.items().iter().filter(|item| matches!(item.kind, Kind::Number(_)));
        if numbers.count() > most { self.help(DECIMAL_COMMA_HELP) } else { self }
    }

    pub fn suggest(mut self, word: &str, known: &[&str]) -> Self {
        // The known words may be names from the file.
        let short = known.iter().filter(|known| known.len() <= LONGEST_NAME).take(2 * MAX_ROWS);
        self.0.choices = Some((word.to_owned(), short.map(|&known| known.to_owned()).collect()));
        self
    }

    pub fn report(self, report: &mut Report<'_>) {
        let Details { code, span, message, help, choices } = *self.0;
        let added = report.error(code, span, message);
        match (choices.filter(|(_, known)| !known.is_empty()), help) {
            (_, Some(help)) => added.help(help),
            (Some((word, known)), None) => {
                added.suggest(&word, &known.iter().map(String::as_str).collect::<Vec<_>>())
            }
            (None, None) => {}
        }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {}

impl serde::de::Error for Error {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(Code::WRONG_TYPE, message)
    }

    fn missing_field(field: &'static str) -> Self {
        Self::new(Code::MISSING_KEY, format_args!("`{field}` is missing, and has no default"))
    }
}
