//! Converting between JSON and Rust values, with the conversions of numbers, flags, strings and lists.

use super::{Json, Member, Value};
use crate::{Code, DECIMAL_COMMA_HELP, Dimensions, Field, Quoted, Report, Span, warn_of_decimal_comma};

/// A type that can be read from JSON.
pub trait FromJson: Sized {
    /// The most values of this type that one array may hold.
    const MAX_ITEMS: usize = usize::MAX;

    /// Reads the value of `key`. `None` comes with an error in `report`.
    fn from_json(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self>;

    /// Whether `json` reads as `None` where the value is optional.
    fn is_none(json: &Json) -> bool {
        json.is_null()
    }
}

/// A function that reads as [`FromJson::from_json`] does.
pub type Reader<T> = fn(Json, &'static str, &mut Report<'_>) -> Option<T>;

/// A type that can be written as JSON.
pub trait ToJson {
    /// The JSON that reads back as an equal value.
    fn to_json(&self) -> Json;
}

impl Json {
    /// Reports that `key` needs another kind of value, such as "a number".
    pub fn wrong_type<T>(&self, key: &str, expected: &str, report: &mut Report<'_>) -> Option<T> {
        let message = format_args!("`{key}` needs {expected} here, not {}", self.kind());
        report.error(Code::WRONG_TYPE, self.span, message);
        None
    }

    /// The value of a flag. Anything else gives `default`, with a warning.
    pub fn flag_or(&self, key: &str, default: bool, report: &mut Report<'_>) -> bool {
        if let Value::Bool(flag) = self.value {
            return flag;
        }
        report.warn(Code::REPAIRED, self.span, format_args!("`{key}` is not true or false; using {default}"));
        default
    }

    /// Warns that this is none of the `words` that `key` takes, so that `default` is used.
    pub fn warn_unknown_word(&self, key: &str, words: &[&str], default: &str, report: &mut Report<'_>) {
        let message = format_args!("this is not a known `{key}`; using `{default}`");
        report
            .warn(Code::UNKNOWN_VALUE, self.span, message)
            .suggest(self.as_str().unwrap_or_default(), words);
    }

    /// An object of the `known` keys and values, followed by the `unknown` members.
    pub fn object(known: impl IntoIterator<Item = (&'static str, Self)>, unknown: &[Member]) -> Self {
        known.into_iter().map(|(key, value)| Member::new(key, value)).chain(unknown.iter().cloned()).collect()
    }

    /// Warns if the array of numbers at `span` seems to have a decimal comma.
    pub fn check_commas(span: Span, report: &mut Report<'_>) {
        let file = report.file().clone();
        warn_of_decimal_comma(file.text().unwrap_or_default(), span, report);
    }

    /// Reads an array, going on after a bad item so that one pass finds all errors.
    fn into_list<T>(self, key: &'static str, report: &mut Report<'_>, read: Reader<T>) -> Option<Vec<T>> {
        let Value::Array(items) = self.value else { return self.wrong_type(key, "an array", report) };
        let count = items.len();
        let list: Vec<T> = items.into_iter().filter_map(|item| read(item, key, report)).collect();
        (list.len() == count).then_some(list)
    }

    /// Reads an array of exactly `N` numbers. `None` comes with an error in `report`.
    pub fn into_numbers<T, const N: usize>(
        self,
        key: &'static str,
        report: &mut Report<'_>,
        read: Reader<T>,
    ) -> Option<[T; N]> {
        let span = self.span;
        let numbers = self.into_list(key, report, read)?;
        let count = numbers.len();
        if count == N {
            Self::check_commas(span, report);
        } else {
            let message = format_args!("`{key}` needs {N} numbers, not {count}");
            let error = report.error(Code::WRONG_TYPE, span, message);
            if count > N {
                error.help(DECIMAL_COMMA_HELP);
            }
        }
        numbers.try_into().ok()
    }
}

/// A finite number. One in quotes gets a warning.
impl FromJson for f64 {
    fn from_json(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
        let in_quotes = json.as_str().and_then(|text| text.trim().parse().ok());
        if let Some(number) = in_quotes.filter(|number: &f64| number.is_finite()) {
            report.warn(Code::REPAIRED, json.span, format_args!("`{key}` has its number in quotes"));
            return Some(number);
        }
        let Some(number) = json.as_f64() else { return json.wrong_type(key, "a number", report) };
        if !number.is_finite() {
            report.error(Code::OUT_OF_RANGE, json.span, format_args!("`{key}` is too large to be a number"));
        }
        number.is_finite().then_some(number)
    }
}

/// A finite number, rounded once from its digits.
impl FromJson for f32 {
    fn from_json(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
        let digits = match &json.value {
            Value::Number(digits) => digits,
            Value::String(word) if matches!(word.as_str(), "NaN" | "Infinity" | "-Infinity") => word,
            _ => return json.wrong_type(key, "a number", report),
        };
        let number = digits.parse().ok().filter(|number: &Self| number.is_finite());
        if number.is_none() {
            let message = format_args!("`{key}` needs a finite number, not {}", Quoted(digits));
            report.error(Code::OUT_OF_RANGE, json.span, message);
        }
        number
    }
}

impl FromJson for i32 {
    fn from_json(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
        let Some(number) = json.as_f64() else { return json.wrong_type(key, "a whole number", report) };
        if number.trunc() != number {
            let message = format_args!("`{key}` needs a whole number, not {number}");
            report.error(Code::WRONG_TYPE, json.span, message);
        } else if f64::from(number as Self) != number {
            let message = format_args!("`{key}` needs a number from {} to {}", Self::MIN, Self::MAX);
            report.error(Code::OUT_OF_RANGE, json.span, message);
        } else {
            return Some(number as Self);
        }
        None
    }
}

/// `true` or `false`, or with a warning 1 or 0. A string is an error: to JavaScript, "false" is true.
impl FromJson for bool {
    fn from_json(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
        match (&json.value, json.as_f64()) {
            (Value::Bool(flag), _) => Some(*flag),
            (_, Some(number @ (0.0 | 1.0))) => {
                let flag = number == 1.0;
                let message = format_args!("`{key}` is a number; reading it as {flag}");
                report.warn(Code::REPAIRED, json.span, message);
                Some(flag)
            }
            _ => json.wrong_type(key, "true or false", report),
        }
    }
}

impl FromJson for String {
    fn from_json(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
        let Value::String(text) = json.value else { return json.wrong_type(key, "a string", report) };
        Some(text)
    }
}

impl FromJson for Json {
    fn from_json(json: Json, _: &'static str, _: &mut Report<'_>) -> Option<Self> {
        Some(json)
    }
}

impl<T: FromJson> FromJson for Option<T> {
    fn from_json(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
        if T::is_none(&json) { Some(None) } else { T::from_json(json, key, report).map(Some) }
    }
}

impl<T: FromJson> FromJson for Vec<T> {
    fn from_json(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
        report.fits(&Field::new((), key, json.span), json.items().len(), T::MAX_ITEMS, key).then_some(())?;
        json.into_list(key, report, T::from_json)
    }
}

impl<const N: usize> FromJson for [f64; N] {
    fn from_json(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
        json.into_numbers(key, report, f64::from_json)
    }
}

macro_rules! to_json {
    ($($(<$item:ident>)? for $type:ty: |$value:ident| $json:expr;)*) => {$(
        impl$(<$item: ToJson>)? ToJson for $type {
            fn to_json(&self) -> Json {
                let $value = self;
                $json
            }
        }
    )*};
}

to_json! {
    for f64: |number| Json::number(*number);
    // The fewest digits that tell it from other `f32`s: 0.1, not 0.10000000149011612.
    for f32: |number| Json::number(number.to_string().parse().unwrap_or(f64::from(*number)));
    for i32: |number| Json::number(f64::from(*number));
    for u32: |number| Json::number(f64::from(*number));
    for bool: |flag| Value::Bool(*flag).into();
    for String: |text| text.as_str().into();
    for Json: |json| json.clone();
    for Dimensions: |dimensions| Json::from(if *dimensions == Self::Two { "2d" } else { "3d" });
    <T> for Option<T>: |option| option.as_ref().map_or(Value::Null.into(), T::to_json);
    <T> for Vec<T>: |items| items.iter().map(T::to_json).collect();
    <T> for [T; 2]: |items| items.iter().map(T::to_json).collect();
    <T> for [T; 3]: |items| items.iter().map(T::to_json).collect();
}
