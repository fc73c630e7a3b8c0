//! How a text is laid out does not change its effect. TOML has no choice of letter case.

use emberlane_common::testing::Layout;
use emberlane_native::write;
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use crate::arbitrary::Dice;
use crate::support::{EXAMPLE, SAMPLE, assert_same, parsed};

/// Prints a text again with any spacing, order of keys, quoting of keys, comments and form of table.
struct Printer<'a> {
    original: &'a str,
    layout: &'a mut Layout,
}

impl Printer<'_> {
    /// The lines of the table under the header `path`, and then its own tables that get headers.
    fn section(&mut self, table: &DeTable<'_>, path: &str) -> String {
        let (mut lines, mut sections) = (Vec::new(), Vec::new());
        for (key, value) in table {
            if let Some(line) = self.in_order(key, value) {
                lines.push(line);
                continue;
            }
            let key = self.key(key);
            let inner = format!("{path}{key}");
            match (rows(value.get_ref()).filter(|_| self.layout.0.bool()), value.get_ref()) {
                (Some(rows), kind) => {
                    let header = if kind.is_table() { format!("[{inner}]") } else { format!("[[{inner}]]") };
                    let section =
                        |row| header.clone() + self.line_end() + &self.section(row, &format!("{inner}."));
                    sections.push(rows.into_iter().map(section).collect::<String>());
                }
                (None, _) => lines.extend(self.pairs(key, value)),
            }
        }
        self.layout.0.shuffle(&mut lines);
        self.layout.0.shuffle(&mut sections);
        lines.into_iter().map(|line| line + self.line_end()).chain(sections).collect()
    }

    /// `key = value`, or for a table perhaps a pair with a dotted key for each of its own.
    fn pairs(&mut self, key: String, value: &Spanned<DeValue<'_>>) -> Vec<String> {
        match value.get_ref() {
            DeValue::Table(table) if !table.is_empty() && self.layout.0.bool() => {
                self.inner_pairs(&format!("{key}."), table)
            }
            _ => vec![format!("{key}={}{}", self.layout.blanks(), self.value(value))],
        }
    }

    fn inner_pairs(&mut self, path: &str, table: &DeTable<'_>) -> Vec<String> {
        let mut pairs = Vec::new();
        for (key, value) in table {
            if let Some(pair) = self.in_order(key, value) {
                pairs.push(format!("{path}{pair}"));
                continue;
            }
            let key = format!("{path}{}", self.key(key));
            pairs.extend(self.pairs(key, value));
        }
        self.layout.0.shuffle(&mut pairs);
        pairs
    }

    fn value(&mut self, value: &Spanned<DeValue<'_>>) -> String {
        match value.get_ref() {
            DeValue::Table(table) => format!("{{{}}}", self.inner_pairs("", table).join(",")),
            DeValue::Array(items) => {
                let item = |item| {
                    let gap = if self.layout.0.bool() { self.layout.blanks() } else { self.line_end() };
                    gap.to_owned() + &self.value(item)
                };
                let items: Vec<_> = items.iter().map(item).collect();
                format!(
                    "[{}{}]",
                    items.join(","),
                    if items.is_empty() { "" } else { self.layout.pick(&["", ","]) }
                )
            }
            _ => self.original[value.span()].to_owned(),
        }
    }

    /// `key = value` for a table of assignments, whose order matters.
    fn in_order(&mut self, key: &Spanned<DeString<'_>>, value: &Spanned<DeValue<'_>>) -> Option<String> {
        let table = value.get_ref().as_table().filter(|_| matches!(&**key.get_ref(), "birth" | "step"))?;
        let mut entries = Vec::from_iter(table);
        entries.sort_by_key(|(key, _)| key.span().start);
        let pairs =
            Vec::from_iter(entries.into_iter().map(|(key, value)| self.key(key) + "=" + &self.value(value)));
        Some(format!("{}={{{}}}", self.key(key), pairs.join(",")))
    }

    fn key(&mut self, key: &Spanned<DeString<'_>>) -> String {
        let key = &self.original[key.span()];
        let quote = if key.starts_with('"') { "" } else { self.layout.pick(&["", "", "\"", "'"]) };
        format!("{}{quote}{key}{quote}{}", self.layout.blanks(), self.layout.blanks())
    }

    fn line_end(&mut self) -> &'static str {
        self.layout.pick(&["\n", "\n", " \t\n\n", " # rate = [1\n", "\n#[[pools]]\n"])
    }
}

/// The tables that a value is, if it can stand under headers.
fn rows<'a, 'i>(value: &'a DeValue<'i>) -> Option<Vec<&'a DeTable<'i>>> {
    match value {
        DeValue::Table(table) => Some(vec![table]),
        DeValue::Array(items) if !items.is_empty() => {
            items.iter().map(|item| item.get_ref().as_table()).collect()
        }
        _ => None,
    }
}

#[test]
fn any_layout_gives_the_same_effect() {
    let (mut dice, layout) = (Dice::new(3), &mut Layout::new(3));
    for round in 0..40 {
        let original = &match round % 10 {
            0 => SAMPLE.to_owned(),
            1 => EXAMPLE.to_owned(),
            _ => write(&dice.effect()),
        };
        let text = Printer { original, layout }.section(DeTable::parse(original).unwrap().get_ref(), "");
        assert_same(&parsed(layout.line_ends(&text)), &parsed(original));
    }
}
