//! Vectors, ranges, colours and GUIDs.

use emberlane_common::{
    Code, Quoted, Report,
    json::{FromJson, Json, Object, Reader, ToJson, Value},
};

use crate::document::{Color, ColorRange, Guid, Range, Vector};

/// Reads a number that may be in quotes, as in a vector or a range.
fn quotable(mut json: Json, key: &'static str, report: &mut Report<'_>) -> Option<f32> {
    if let Some(digits) = json.as_str().map(str::trim) {
        if digits.parse::<f32>().is_err() {
            let message = format_args!("`{key}` needs a number, not {}", Quoted(digits));
            report.error(Code::WRONG_TYPE, json.span, message);
            return None;
        }
        json.value = Value::Number(digits.to_owned());
    }
    f32::from_json(json, key, report)
}

impl FromJson for Vector {
    fn from_json(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
        match json.value {
            Value::Array(_) => json.into_numbers(key, report, quotable).map(|[x, y]| Self::new(x, y)),
            Value::Object(_) => {
                let mut object = Object::open(json, key, report)?;
                let [x, y] = ["x", "y"].map(|axis| {
                    object.ignore_case(axis);
                    quotable(object.require(axis)?, key, object.report)
                });
                let unknown = object.finish();
                Some(Self { x: x?, y: y?, unknown })
            }
            _ => json.wrong_type(key, "`[x, y]`", report),
        }
    }
}

impl ToJson for Vector {
    fn to_json(&self) -> Json {
        match self.unknown.is_empty() {
            true => [self.x, self.y].to_json(),
            false => Json::object([("x", self.x.to_json()), ("y", self.y.to_json())], &self.unknown),
        }
    }
}

impl FromJson for Range {
    fn from_json(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
        let constant = |number| Self::new(number, number);
        match &json.value {
            Value::Number(_) | Value::String(_) => quotable(json, key, report).map(constant),
            Value::Array(items) if items.len() == 1 => quotable(items[0].clone(), key, report).map(constant),
            Value::Array(_) => json.into_numbers(key, report, quotable).map(|[min, max]| Self::new(min, max)),
            Value::Object(_) => {
                let mut object = Object::open(json, key, report)?;
                let [min, max] = ends(&mut object, ["min", "max"], 0.0, quotable);
                Some(Self { min, max, unknown: object.finish() })
            }
            _ => json.wrong_type(key, "a number or a range", report),
        }
    }
}

impl ToJson for Range {
    fn to_json(&self) -> Json {
        Json::object([("min", self.min.to_json()), ("max", self.max.to_json())], &self.unknown)
    }
}

impl FromJson for ColorRange {
    fn from_json(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
        if !matches!(json.value, Value::Object(_)) {
            return Color::from_json(json, key, report).map(Self::constant);
        }
        let mut object = Object::open(json, key, report)?;
        let [from, to] = ends(&mut object, ["from", "to"], Color::WHITE, Color::from_json);
        Some(Self { from, to, unknown: object.finish() })
    }
}

impl ToJson for ColorRange {
    fn to_json(&self) -> Json {
        Json::object([("from", self.from.to_json()), ("to", self.to.to_json())], &self.unknown)
    }
}

/// Two ends, of which a missing one copies the other.
fn ends<T: Copy>(
    object: &mut Object<'_, '_>,
    keys: [&'static str; 2],
    neither: T,
    read: Reader<T>,
) -> [T; 2] {
    let [first, second] = keys.map(|key| read(object.take(key)?, object.key, object.report));
    [first.or(second), second.or(first)].map(|end| end.unwrap_or(neither))
}

impl FromJson for Color {
    fn from_json(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
        let Some(text) = json.as_str() else { return json.wrong_type(key, "a colour in hex", report) };
        let color = from_hex(text.trim());
        if color.is_none() {
            report
                .error(
                    Code::WRONG_TYPE,
                    json.span,
                    format_args!("`{key}` needs a colour, not {}", Quoted(text)),
                )
                .help("write `#RGB`, `#RRGGBB` or `#AARRGGBB`");
        }
        color
    }
}

impl ToJson for Color {
    fn to_json(&self) -> Json {
        match self.0 {
            [r, g, b, 255] => format!("#{r:02X}{g:02X}{b:02X}").to_json(),
            [r, g, b, a] => format!("#{a:02X}{r:02X}{g:02X}{b:02X}").to_json(),
        }
    }
}

fn from_hex(text: &str) -> Option<Color> {
    const TOO_MANY_DIGITS: usize = 9;
    let digits = text.strip_prefix('#').unwrap_or(text).chars().take(TOO_MANY_DIGITS);
    let digits: Vec<u8> = digits.map(|digit| Some(digit.to_digit(16)? as u8)).collect::<Option<_>>()?;
    let byte = |index: usize| digits[index] << 4 | digits[index + 1];
    Some(Color(match digits[..] {
        [r, g, b] => [r * 17, g * 17, b * 17, 255],
        [_, _, _, _, _, _] => [byte(0), byte(2), byte(4), 255],
        [_, _, _, _, _, _, _, _] => [byte(2), byte(4), byte(6), byte(0)],
        _ => return None,
    }))
}

impl FromJson for Guid {
    fn from_json(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
        let Some(text) = json.as_str() else { return json.wrong_type(key, "a string", report) };
        let guid = Self::parse(text);
        if guid.is_none() {
            report
                .error(
                    Code::WRONG_TYPE,
                    json.span,
                    format_args!("`{key}` needs a GUID, not {}", Quoted(text)),
                )
                .help("it is the 32 hex digits under `guid` in the file's `.meta`");
        }
        guid
    }

    /// `null`, an empty string and all zeros are no GUID.
    fn is_none(json: &Json) -> bool {
        let is_empty = |text: &str| text.trim().is_empty() || Self::parse(text) == Some(Self(0));
        json.is_null() || json.as_str().is_some_and(is_empty)
    }
}

impl ToJson for Guid {
    fn to_json(&self) -> Json {
        self.to_string().to_json()
    }
}
