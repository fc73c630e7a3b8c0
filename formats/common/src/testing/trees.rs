//! Looking into JSON.

use crate::{
    Limits,
    json::{self, Json, Member, Value},
};

/// The value in a text that has to parse.
#[track_caller]
pub fn tree(text: &str) -> Json {
    json::parse_quietly(text.as_bytes(), &Limits::default()).expect("the text should be JSON")
}

/// The members at any depth that a generator made up, printed and sorted.
pub fn unknown_members(json: &Json) -> Vec<String> {
    let of_member = |member: &Member| match is_generated_unknown(member) {
        true => vec![format!("{}: {}", member.key, json::print(&member.value))],
        false => unknown_members(&member.value),
    };
    let mut found: Vec<_> = match &json.value {
        Value::Array(items) => items.iter().flat_map(unknown_members).collect(),
        Value::Object(members) => members.iter().flat_map(of_member).collect(),
        _ => Vec::new(),
    };
    found.sort();
    found
}

/// Generators start the keys that no format has with `_`.
pub(super) fn is_generated_unknown(member: &Member) -> bool {
    member.key.starts_with('_')
}
