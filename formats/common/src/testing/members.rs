//! The members of any document, read from its `Debug` form, which names them all.

use std::collections::BTreeMap;

/// These say where a value was, or hold what the format does not have.
const IGNORED: [&str; 5] = ["key", "key_span", "origin", "span", "unknown"];

/// The values of each member wherever it occurs, under a name such as `Shape.radius`. A `Field` with
/// a key is there under that too, which tells the items of an array apart.
pub(super) type Members = BTreeMap<String, Vec<String>>;

/// `shown` is a document as `{:#?}` prints it.
pub(super) fn members(shown: &str) -> Members {
    let mut members = Members::new();
    contents("", &mut shown.lines().map(str::trim), &mut members);
    members
}

/// Takes the lines up to the bracket that closes `owner`, and returns them without what is passed over.
fn contents<'a>(owner: &str, lines: &mut impl Iterator<Item = &'a str>, members: &mut Members) -> String {
    let (mut text, mut key) = (String::new(), None);
    while let Some(line) = lines.next().filter(|line| !line.starts_with(['}', ']', ')'])) {
        let (name, head) = line.split_once(": ").filter(|_| !line.starts_with('"')).unwrap_or(("", line));
        let is_ignored = IGNORED.contains(&name);
        let mut value = head.to_owned();
        if let Some(kind) = head.strip_suffix(['{', '[', '(']) {
            let members = if is_ignored { &mut Members::new() } else { &mut *members };
            value += &contents(kind.trim_end(), lines, members);
        }
        if (owner, name) == ("Field", "key") {
            key = Some(head.trim_matches(['"', ','])).filter(|key| !key.is_empty());
        }
        if !is_ignored {
            text += &value;
            if !name.is_empty() {
                members.entry(format!("{owner}.{name}")).or_default().push(value);
            }
        }
    }
    if let Some(key) = key {
        members.entry(format!("`{key}`")).or_default().push(text.clone());
    }
    text
}
