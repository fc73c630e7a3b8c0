//! Vectors, ranges and colours.

use emberlane_common::{
    Code, Quoted, Report,
    json::{Json, Object, Value},
};

use super::{Serial, scalars::quotable, with_unknown};
use crate::document::{Color, ColorRange, Range, Vector};

impl Serial for Vector {
    fn read(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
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

    fn write(&self) -> Json {
        match self.unknown.is_empty() {
            true => vec![self.x, self.y].write(),
            false => with_unknown([("x", self.x.write()), ("y", self.y.write())], &self.unknown),
        }
    }
}

impl Serial for Range {
    fn read(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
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

    fn write(&self) -> Json {
        with_unknown([("min", self.min.write()), ("max", self.max.write())], &self.unknown)
    }
}

impl Serial for ColorRange {
    fn read(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
        if !matches!(json.value, Value::Object(_)) {
            return Color::read(json, key, report).map(Self::constant);
        }
        let mut object = Object::open(json, key, report)?;
        let [from, to] = ends(&mut object, ["from", "to"], Color::WHITE, Color::read);
        Some(Self { from, to, unknown: object.finish() })
    }

    fn write(&self) -> Json {
        with_unknown([("from", self.from.write()), ("to", self.to.write())], &self.unknown)
    }
}

/// Two ends, of which a missing one copies the other.
fn ends<T: Copy>(
    object: &mut Object<'_, '_>,
    keys: [&'static str; 2],
    neither: T,
    read: fn(Json, &'static str, &mut Report<'_>) -> Option<T>,
) -> [T; 2] {
    let [first, second] = keys.map(|key| read(object.take(key)?, object.key, object.report));
    [first.or(second), second.or(first)].map(|end| end.unwrap_or(neither))
}

impl Serial for Color {
    fn read(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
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

    fn write(&self) -> Json {
        match self.0 {
            [r, g, b, 255] => format!("#{r:02X}{g:02X}{b:02X}").write(),
            [r, g, b, a] => format!("#{a:02X}{r:02X}{g:02X}{b:02X}").write(),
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
