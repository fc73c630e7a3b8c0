//! Numbers, flags, strings, words and lists.

use emberlane_common::{Code, Quoted, Report, json::Json};

use super::object::FromJson;
use crate::document::{
    Anchor, Blend, ColliderShape, CollisionMode, ForceType, MeshPrimitive, RenderMode, ShapeType, Simulation,
    SpriteMode, Trigger, Word,
};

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
            return None;
        }
        Some(number)
    }
}

impl FromJson for bool {
    fn from_json(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
        json.into_flag(key, report)
    }
}

impl FromJson for String {
    fn from_json(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
        json.into_string(key, report)
    }
}

impl FromJson for Json {
    fn from_json(json: Json, _: &'static str, _: &mut Report<'_>) -> Option<Self> {
        Some(json)
    }
}

impl<T: FromJson> FromJson for Vec<T> {
    fn from_json(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
        json.into_list(key, report, T::from_json)
    }
}

impl<const N: usize> FromJson for [f64; N] {
    fn from_json(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
        json.into_numbers(key, report, f64::from_json)
    }
}

fn read_word<T: Word>(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<T> {
    let span = json.span;
    let word = String::from_json(json, key, report)?;
    if !T::KNOWN.contains(&word.as_str()) {
        let (quoted, otherwise) = (Quoted(&word), T::OTHERWISE);
        report
            .warn(Code::UNKNOWN_VALUE, span, format_args!("{quoted} is not a known `{key}`; {otherwise}"))
            .suggest(&word, T::KNOWN);
    }
    Some(T::from_word(word))
}

macro_rules! from_json_as_word {
    ($($name:ident)*) => {$(
        impl FromJson for $name {
            fn from_json(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
                read_word(json, key, report)
            }
        }
    )*};
}

from_json_as_word! {
    Anchor Blend ColliderShape CollisionMode ForceType MeshPrimitive RenderMode ShapeType Simulation
    SpriteMode Trigger
}
