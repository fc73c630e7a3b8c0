//! [`Json`] to text.

use super::{Json, Value};

/// Most scalars that share a line: enough for a vector, a range or a colour.
const MOST_INLINE: usize = 4;
/// No real file is deeper, and indenting further would multiply the size of one that is.
const DEEPEST_INDENT: usize = 16;

/// Prints strict JSON, indented by two spaces and ending in a newline.
pub fn print(json: &Json) -> String {
    let mut text = String::new();
    push_value(&mut text, json, 0);
    text.push('\n');
    text
}

fn push_value(text: &mut String, json: &Json, depth: usize) {
    match &json.value {
        Value::Null => text.push_str("null"),
        Value::Bool(flag) => text.push_str(if *flag { "true" } else { "false" }),
        Value::Number(digits) => text.push_str(digits),
        Value::String(string) => push_string(text, string),
        Value::Array(items) => push_items(text, ['[', ']'], items.iter().map(|item| (None, item)), depth),
        Value::Object(members) => {
            let items = members.iter().map(|member| (Some(member.key.as_str()), &member.value));
            push_items(text, ['{', '}'], items, depth);
        }
    }
}

fn push_items<'a>(
    text: &mut String,
    [open, close]: [char; 2],
    items: impl ExactSizeIterator<Item = (Option<&'a str>, &'a Json)> + Clone,
    depth: usize,
) {
    let is_inline = items.len() <= MOST_INLINE
        && items.clone().all(|(_, item)| !matches!(item.value, Value::Array(_) | Value::Object(_)));
    let pads_brackets = open == '{' && items.len() > 0;
    let push_gap = |text: &mut String, depth: usize, is_at_bracket: bool| {
        if !is_inline {
            text.push('\n');
            text.extend(std::iter::repeat_n("  ", depth.min(DEEPEST_INDENT)));
        } else if pads_brackets || !is_at_bracket {
            text.push(' ');
        }
    };
    text.push(open);
    for (index, (key, item)) in items.enumerate() {
        if index > 0 {
            text.push(',');
        }
        push_gap(text, depth + 1, index == 0);
        if let Some(key) = key {
            push_string(text, key);
            text.push_str(": ");
        }
        push_value(text, item, depth + 1);
    }
    push_gap(text, depth, true);
    text.push(close);
}

fn push_string(text: &mut String, string: &str) {
    text.push('"');
    for character in string.chars() {
        match character {
            '"' | '\\' => text.extend(['\\', character]),
            '\n' => text.push_str("\\n"),
            '\t' => text.push_str("\\t"),
            _ if character.is_control() => text.push_str(&format!("\\u{:04x}", u32::from(character))),
            _ => text.push(character),
        }
    }
    text.push('"');
}
