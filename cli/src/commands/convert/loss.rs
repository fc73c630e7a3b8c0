//! What a JSON file would lose if its tidied form replaced it.

use emberlane_formats::common::{Quoted, decode_text};
use emberlane_formats::{Code, Normalized};
use serde_json::Value;

/// The first thing in `original` that the result does not have, in words.
pub fn in_json(original: &[u8], result: &Normalized) -> Option<String> {
    // Past the cap on diagnostics, a repeated key would go unseen.
    let is_repeat = |code| code == Code::DUPLICATE_KEY || code == Code::TOO_MANY_DIAGNOSTICS;
    if result.diagnostics.iter().any(|diagnostic| is_repeat(diagnostic.code)) {
        return Some("what the warnings point at".into());
    }
    match (serde_json::from_str(&decode_text(original)), serde_json::from_slice(&result.bytes)) {
        (Ok(old), Ok(new)) => lost_key("", &old, &new).map(|key| format!("the value of {}", Quoted(key))),
        _ => Some("its comments, or whatever else is not strict JSON".into()),
    }
}

/// The innermost key whose value in `old` is not in `new`. Both stand under `key`.
fn lost_key<'a>(key: &'a str, old: &'a Value, new: &Value) -> Option<&'a str> {
    let is_range = |min, max| is_same(min, &new["min"]) && is_same(max, &new["max"]);
    match (old, new) {
        (Value::Object(members), Value::Object(_)) => {
            // Putting the ends of a range in order loses neither.
            let is_swapped = is_range(&old["max"], &old["min"]);
            let mut others =
                members.iter().filter(|(key, _)| !(is_swapped && matches!(&key[..], "min" | "max")));
            others.find_map(|(key, old)| lost_key(key, old, &new[key]))
        }
        (Value::Array(old), Value::Array(new)) if old.len() <= new.len() => {
            old.iter().zip(new).find_map(|(old, new)| lost_key(key, old, new))
        }
        (Value::Null, _) => None,
        // The short forms of a range.
        (Value::Number(_), Value::Object(_)) if is_range(old, old) => None,
        (Value::Array(ends), Value::Object(_)) if matches!(&ends[..], [min, max] if is_range(min, max)) => {
            None
        }
        _ => (!is_same(old, new)).then_some(key),
    }
}

/// Whether two values are equal, where `1.0` counts as `1`.
fn is_same(old: &Value, new: &Value) -> bool {
    old == new || (old.is_f64() != new.is_f64() && old.as_f64() == new.as_f64())
}
