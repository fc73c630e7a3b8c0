//! Numbers, flags, strings, GUIDs and lists.

use emberlane::limits::MAX_ROWS;
use emberlane_common::{
    Code, Field, Quoted, Report, Span,
    json::{Json, Value},
};

use super::Serial;
use crate::document::Guid;

impl Serial for f32 {
    fn read(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
        match &json.value {
            Value::Number(digits) => from_digits(digits, json.span, key, report),
            Value::String(word) if matches!(word.as_str(), "NaN" | "Infinity" | "-Infinity") => {
                from_digits(word, json.span, key, report)
            }
            _ => json.wrong_type(key, "a number", report),
        }
    }

    /// The fewest digits that tell it from other `f32`s: 0.1, not 0.10000000149011612.
    fn write(&self) -> Json {
        Json::number(self.to_string().parse().unwrap_or(f64::from(*self)))
    }
}

/// A number that may be in quotes, as in a vector or a range.
pub(super) fn quotable(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<f32> {
    match json.as_str() {
        Some(text) => from_digits(text.trim(), json.span, key, report),
        None => f32::read(json, key, report),
    }
}

fn from_digits(digits: &str, span: Span, key: &str, report: &mut Report<'_>) -> Option<f32> {
    let quoted = Quoted(digits);
    match digits.parse::<f32>() {
        Ok(number) if number.is_finite() => return Some(number),
        Ok(_) => report.error(
            Code::OUT_OF_RANGE,
            span,
            format_args!("`{key}` needs a finite number, not {quoted}"),
        ),
        Err(_) => report.error(Code::WRONG_TYPE, span, format_args!("`{key}` needs a number, not {quoted}")),
    };
    None
}

impl Serial for i32 {
    fn read(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
        let Some(number) = json.as_f64() else { return json.wrong_type(key, "a whole number", report) };
        if libm::trunc(number) != number {
            report.error(
                Code::WRONG_TYPE,
                json.span,
                format_args!("`{key}` needs a whole number, not {number}"),
            );
            return None;
        }
        if f64::from(number as Self) != number {
            let message = format_args!("`{key}` needs a number from {} to {}", Self::MIN, Self::MAX);
            report.error(Code::OUT_OF_RANGE, json.span, message);
            return None;
        }
        Some(number as Self)
    }

    fn write(&self) -> Json {
        Json::number(f64::from(*self))
    }
}

impl Serial for bool {
    fn read(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
        json.into_flag(key, report)
    }

    fn write(&self) -> Json {
        Value::Bool(*self).into()
    }
}

impl Serial for String {
    fn read(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
        json.into_string(key, report)
    }

    fn write(&self) -> Json {
        self.as_str().into()
    }
}

impl Serial for Json {
    fn read(json: Json, _: &'static str, _: &mut Report<'_>) -> Option<Self> {
        Some(json)
    }

    fn write(&self) -> Json {
        self.clone()
    }
}

impl<T: Serial> Serial for Option<T> {
    fn read(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
        if json.value == Value::Null { Some(None) } else { T::read(json, key, report).map(Some) }
    }

    fn write(&self) -> Json {
        self.as_ref().map_or(Value::Null.into(), T::write)
    }
}

/// `null`, an empty string and all zeros are no GUID.
impl Serial for Option<Guid> {
    fn read(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
        let span = json.span;
        let text = Option::<String>::read(json, key, report)?.unwrap_or_default();
        let guid = if text.trim().is_empty() { Some(Guid(0)) } else { Guid::parse(&text) };
        if guid.is_none() {
            report
                .error(Code::WRONG_TYPE, span, format_args!("`{key}` needs a GUID, not {}", Quoted(&text)))
                .help("it is the 32 hex digits under `guid` in the file's `.meta`");
        }
        guid.map(|guid| (guid.0 != 0).then_some(guid))
    }

    fn write(&self) -> Json {
        self.map(|guid| guid.to_string()).write()
    }
}

impl<T: Serial> Serial for Vec<T> {
    fn read(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
        // Even `{}` is a whole burst, and many times that when it is written.
        if let ("bursts", Value::Array(items)) = (key, &json.value) {
            report.fits(&Field::new((), key, json.span), items.len(), MAX_ROWS, "bursts").then_some(())?;
        }
        json.into_list(key, report, T::read)
    }

    fn write(&self) -> Json {
        self.iter().map(T::write).collect()
    }
}
