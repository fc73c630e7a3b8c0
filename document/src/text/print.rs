//! New values, laid out as a person would.

use toml_writer::ToTomlKey;

use crate::{Step, Value, value::pair};

/// Longer lists are broken over lines.
const WIDTH: usize = 110;
const INDENT: &str = "    ";

/// The keys among `steps`, with dots between them.
pub(super) fn dotted(steps: &[Step]) -> String {
    let keys = steps.iter().filter_map(|step| if let Step::Key(key) = step { Some(key) } else { None });
    Vec::from_iter(keys.map(ToTomlKey::to_toml_key)).join(".")
}

/// The lines that give `key` a value, without the last line end. Small innermost tables stay whole.
pub(super) fn lines(key: &str, value: &Value) -> String {
    let is_group = matches!(key, "birth" | "step" | "look" | "draw")
        || value.entries().iter().any(|(_, inner)| inner.entries().len() > 1);
    match value.entries() {
        [] => format!("{key} = {}", wrapped(value, key.len() + 3)),
        [_, _, ..] if !is_group && pair(key, value).len() <= WIDTH => pair(key, value),
        entries => {
            let line =
                |(inner, value): &(String, Value)| lines(&format!("{key}.{}", inner.to_toml_key()), value);
            Vec::from_iter(entries.iter().map(line)).join("\n")
        }
    }
}

/// A header and the lines of its table, without the last line end.
pub(super) fn section(header: String, table: &Value) -> String {
    table.entries().iter().fold(header, |text, (key, value)| text + "\n" + &lines(&key.to_toml_key(), value))
}

/// The sections for one of the effect's own keys, if that is how it is usually written.
pub(super) fn sections(key: &str, value: &Value) -> Option<String> {
    match (key, value.items()) {
        ("curves", _) if value.is_table() => Some(section(format!("[{key}]"), value)),
        ("emitters" | "pools" | "links" | "clips", rows @ [_, ..]) if rows.iter().all(Value::is_table) => {
            Some(Vec::from_iter(rows.iter().map(|row| section(format!("[[{key}]]"), row))).join("\n\n"))
        }
        _ => None,
    }
}

/// A value that starts at `column`.
pub(super) fn wrapped(value: &Value, column: usize) -> String {
    let line = value.to_string();
    if column + line.len() <= WIDTH || value.items().iter().all(Value::is_scalar) && value.items().len() <= 4
    {
        return line;
    }
    let (mut text, mut end) = ("[".to_owned(), WIDTH);
    for item in value.items() {
        let element = item.to_string();
        if item.is_table() || end + element.len() + 2 > WIDTH {
            text += &format!("\n{INDENT}{element},");
            end = INDENT.len() + element.len() + 1;
        } else {
            text += &format!(" {element},");
            end += element.len() + 2;
        }
    }
    text + "\n]"
}
