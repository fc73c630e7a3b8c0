//! From a tree to TOML 1.0, laid out as a person would.

use super::{Entry, Item, Kind};

/// Longer lists are broken over lines.
const WIDTH: usize = 110;
const INDENT: &str = "    ";

/// The plain keys, the `[curves]`, and then a `[[section]]` for each row of the effect's tables.
pub(crate) fn document(entries: &[Entry]) -> String {
    let has_rows = |entry: &&Entry| {
        let is_brief = matches!(entry.key.as_str(), "parameters" | "textures");
        !is_brief && !entry.item.items().is_empty() && entry.item.items().iter().all(Item::is_table)
    };
    let mut text = String::new();
    let (curves, others): (Vec<_>, Vec<_>) = entries.iter().partition(|entry| entry.key == "curves");
    others.into_iter().filter(|entry| !has_rows(entry)).for_each(|entry| lines(&mut text, "", entry));
    for curves in curves {
        text += "\n[curves]\n";
        curves.item.entries().iter().for_each(|entry| lines(&mut text, "", entry));
    }
    for table in entries.iter().filter(has_rows) {
        for row in table.item.items() {
            text += &format!("\n[[{}]]\n", table.key);
            row.entries().iter().for_each(|entry| lines(&mut text, "", entry));
        }
    }
    text
}

/// A line for each value inside an entry, with dotted keys. Small innermost tables stay whole.
fn lines(text: &mut String, prefix: &str, entry: &Entry) {
    let (key, inner) = (format!("{prefix}{}", key(entry)), entry.item.entries());
    let is_group = matches!(key.as_str(), "birth" | "step" | "look" | "draw")
        || inner.iter().any(|entry| entry.item.is_table());
    let is_whole = inner.len() > 1 && !is_group && key.len() + 3 + one_line(&entry.item).len() <= WIDTH;
    if inner.is_empty() || is_whole {
        *text += &format!("{key} = {}\n", wrapped(&entry.item, key.len() + 3, 0));
    } else {
        inner.iter().for_each(|entry| lines(text, &format!("{key}."), entry));
    }
}

/// A value that starts at `column`, within lists that are broken `depth` deep.
fn wrapped(item: &Item, column: usize, depth: usize) -> String {
    let line = one_line(item);
    if column + line.len() < WIDTH {
        return line;
    }
    match &item.kind {
        Kind::List(items) if !items.is_empty() => {
            let indent = INDENT.repeat(depth + 1);
            let (mut text, mut end) = ("[".to_owned(), WIDTH);
            for item in items {
                let element = wrapped(item, indent.len(), depth + 1);
                if item.is_table() || end + element.len() + 2 > WIDTH {
                    text += &format!("\n{indent}{element},");
                    end = indent.len() + element.len() + 1;
                } else {
                    text += &format!(" {element},");
                    end += element.len() + 2;
                }
            }
            format!("{text}\n{}]", INDENT.repeat(depth))
        }
        // Only the lists inside an inline table can be broken.
        Kind::Table(entries) => {
            table(entries, |entry| wrapped(&entry.item, column + entry.key.len() + 5, depth))
        }
        _ => line,
    }
}

pub(crate) fn one_line(item: &Item) -> String {
    match &item.kind {
        Kind::Flag(flag) => flag.to_string(),
        Kind::Number(digits) => digits.clone(),
        Kind::Text(text) => quoted(text),
        Kind::List(items) => format!("[{}]", items.iter().map(one_line).collect::<Vec<_>>().join(", ")),
        Kind::Table(entries) => table(entries, |entry| one_line(&entry.item)),
    }
}

fn table(entries: &[Entry], value: impl Fn(&Entry) -> String) -> String {
    let pairs: Vec<_> = entries.iter().map(|entry| format!("{} = {}", key(entry), value(entry))).collect();
    if pairs.is_empty() { "{}".to_owned() } else { format!("{{ {} }}", pairs.join(", ")) }
}

fn key(Entry { key, .. }: &Entry) -> String {
    let is_bare = !key.is_empty() && key.chars().all(|it| it.is_ascii_alphanumeric() || "_-".contains(it));
    if is_bare { key.clone() } else { quoted(key) }
}

fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' | '\n' | '\t' => quoted.extend(character.escape_default()),
            _ if character.is_control() => quoted += &format!("\\u{:04X}", u32::from(character)),
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}
