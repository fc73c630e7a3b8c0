//! Values that have to be of some kind. Each `None` comes with an error about `key`.

use super::{Json, Value};
use crate::{Code, DECIMAL_COMMA_HELP, Report, Span, warn_of_decimal_comma};

impl Json {
    /// Reports that `key` needs something else, such as "a number".
    pub fn wrong_type<T>(&self, key: &str, expected: &str, report: &mut Report<'_>) -> Option<T> {
        let message = format_args!("`{key}` needs {expected} here, not {}", self.kind());
        report.error(Code::WRONG_TYPE, self.span, message);
        None
    }

    /// The text of a string.
    pub fn into_string(self, key: &str, report: &mut Report<'_>) -> Option<String> {
        match self.value {
            Value::String(text) => Some(text),
            _ => self.wrong_type(key, "a string", report),
        }
    }

    /// `true` or `false`, or with a warning 1 or 0. A string stays an error: to JavaScript, "false" is true.
    pub fn into_flag(self, key: &str, report: &mut Report<'_>) -> Option<bool> {
        match (&self.value, self.as_f64()) {
            (Value::Bool(flag), _) => Some(*flag),
            (_, Some(number @ (0.0 | 1.0))) => {
                let flag = number == 1.0;
                report.warn(
                    Code::REPAIRED,
                    self.span,
                    format_args!("`{key}` is a number; reading it as {flag}"),
                );
                Some(flag)
            }
            _ => self.wrong_type(key, "true or false", report),
        }
    }

    /// The items of an array. `read` sees them all, so that one pass finds every error.
    pub fn into_list<T>(
        self,
        key: &'static str,
        report: &mut Report<'_>,
        read: impl Fn(Self, &'static str, &mut Report<'_>) -> Option<T>,
    ) -> Option<Vec<T>> {
        let Value::Array(items) = self.value else { return self.wrong_type(key, "an array", report) };
        let count = items.len();
        let list: Vec<T> = items.into_iter().filter_map(|item| read(item, key, report)).collect();
        (list.len() == count).then_some(list)
    }

    /// Warns if the array of numbers at `span` seems to have a decimal comma.
    pub fn check_commas(span: Span, report: &mut Report<'_>) {
        let file = report.file().clone();
        warn_of_decimal_comma(file.text().unwrap_or_default(), span, report);
    }

    /// An array of exactly `N` numbers.
    pub fn into_numbers<T, const N: usize>(
        self,
        key: &'static str,
        report: &mut Report<'_>,
        read: impl Fn(Self, &'static str, &mut Report<'_>) -> Option<T>,
    ) -> Option<[T; N]> {
        let span = self.span;
        let numbers = self.into_list(key, report, read)?;
        let count = numbers.len();
        if count == N {
            Self::check_commas(span, report);
        } else {
            let error =
                report.error(Code::WRONG_TYPE, span, format_args!("`{key}` needs {N} numbers, not {count}"));
            if count > N {
                error.help(DECIMAL_COMMA_HELP);
            }
        }
        numbers.try_into().ok()
    }
}
