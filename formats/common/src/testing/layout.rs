//! The many ways to write one text.

use fastrand::Rng;

use super::trees::is_generated_unknown;
use crate::json::{self, Json, Value};

/// Seeded choices of spacing, order, letter case and line ends.
#[derive(Debug)]
pub struct Layout(pub Rng);

impl Layout {
    /// The same choices for the same seed.
    pub fn new(seed: u64) -> Self {
        Self(Rng::with_seed(seed))
    }

    /// One of `choices`.
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.usize(..choices.len())]
    }

    /// Spaces and tabs, or nothing.
    pub fn blanks(&mut self) -> &'static str {
        self.pick(&["", "", " ", "\t", "  \t "])
    }

    /// `word` as it is, or with each ASCII letter in either case.
    pub fn any_case(&mut self, word: &str) -> String {
        let is_kept = self.0.bool();
        let respell = |letter: char| match self.0.bool() {
            _ if is_kept => letter,
            true => letter.to_ascii_uppercase(),
            false => letter.to_ascii_lowercase(),
        };
        word.chars().map(respell).collect()
    }

    /// `text` with each `\n` as LF, CRLF or CR, and perhaps without its last.
    pub fn line_ends(&mut self, text: &str) -> String {
        let text = if self.0.bool() { text.trim_end_matches('\n') } else { text };
        let mut lines = text.split('\n');
        let first = lines.next().unwrap_or_default().to_owned();
        lines.fold(first, |text, line| text + self.pick(&["\n", "\r\n", "\r"]) + line)
    }

    /// JSON with any spacing, comments, trailing commas, escapes and line ends. Members come in any
    /// order, but for those that a document keeps in theirs: the made-up ones with all that they hold,
    /// and those of an object that `is_opaque`.
    pub fn json(&mut self, json: &Json, is_opaque: fn(&Json) -> bool) -> String {
        let text = self.value(json, is_opaque);
        self.line_ends(&text)
    }

    fn value(&mut self, json: &Json, is_opaque: fn(&Json) -> bool) -> String {
        let text = match &json.value {
            Value::Array(items) => {
                let items = items.iter().map(|item| self.value(item, is_opaque)).collect();
                format!("[{}]", self.list(items))
            }
            Value::Object(members) => {
                let keeps_all = is_opaque(json);
                let (mut order, free): (Vec<_>, Vec<_>) =
                    members.iter().partition(|member| keeps_all || is_generated_unknown(member));
                free.into_iter().for_each(|member| order.insert(self.0.usize(..=order.len()), member));
                let members = order.into_iter().map(|member| {
                    let is_opaque =
                        if keeps_all || is_generated_unknown(member) { |_: &Json| true } else { is_opaque };
                    let key = self.value(&member.key.as_str().into(), is_opaque);
                    format!("{key}:{}", self.value(&member.value, is_opaque))
                });
                let members = members.collect();
                format!("{{{}}}", self.list(members))
            }
            Value::String(text) if self.0.u8(..8) == 0 => {
                format!(
                    "\"{}\"",
                    text.encode_utf16().map(|unit| format!("\\u{unit:04X}")).collect::<String>()
                )
            }
            _ => json::print(json).trim_end().to_owned(),
        };
        format!("{}{text}{}", self.gap(), self.gap())
    }

    fn list(&mut self, items: Vec<String>) -> String {
        let last_comma = if !items.is_empty() && self.0.u8(..8) == 0 { "," } else { "" };
        items.join(",") + last_comma + self.gap()
    }

    fn gap(&mut self) -> &'static str {
        match self.0.u8(..16) {
            0 => self.pick(&["/* \"a\": [1, */", "/*\n}*/", "// \"b\": {\n"]),
            1..4 => "\n",
            _ => self.blanks(),
        }
    }
}
