//! Sets and removes keys in a TOML text, and leaves every other byte where it is. `toml_edit` would regroup dotted keys.
//!
//! A path joins keys and indices with dots, as in `pools.2.look.size`.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use toml_parser::Source;
use toml_parser::lexer::TokenKind;
use toml_parser::parser::{Event, EventKind, parse_document};

use crate::text::{Item, print};

/// A part of a text, and what takes its place.
pub(super) type Edit = (Range<usize>, String);

/// A key's new value.
pub(super) struct Change {
    path: String,
    /// What follows the key, such as `.radius = 1`. With `None` the key is removed.
    value: Option<String>,
    /// Whether the key has that value already.
    pub is_kept: bool,
    /// The paths of the keys that are removed with it, whose comments it gets.
    pub absorbed: Vec<String>,
}

impl Change {
    pub fn of(path: &str, value: Option<&Item>) -> Self {
        Self { path: path.into(), value: value.map(assignment), is_kept: false, absorbed: Vec::new() }
    }
}

/// A key with its value, or a header.
struct Pair {
    span: Range<usize>,
    /// The length of the path of the table that it is written in. A header has none.
    table: Option<usize>,
    is_inline: bool,
    /// The start of the line above which a comment on it goes.
    line: usize,
}

/// A table that has a header or braces, or the root.
#[derive(Clone, Copy)]
struct Table {
    /// Where a new key goes.
    room: usize,
    /// For braces, the start of the line above which a comment on a key in them goes.
    line: Option<usize>,
}

/// What is open while a value is read.
enum Open {
    Pair(String, Pair),
    List(String, usize),
    Braces(String),
}

/// A decoded text without errors, and where its keys and comments are.
#[derive(Default)]
pub(super) struct Editor {
    text: String,
    keys: Vec<Range<usize>>,
    comments: Vec<Range<usize>>,
    pairs: BTreeMap<String, Pair>,
    tables: HashMap<String, Table>,
}

impl Editor {
    pub fn new(text: &str) -> Self {
        let mut editor = Self { text: text.into(), ..Self::default() };
        if !text.ends_with('\n') {
            editor.text.push('\n');
        }
        let mut events = Vec::<Event>::new();
        parse_document(&Source::new(&editor.text).lex().into_vec(), &mut events, &mut ());
        editor.outline(&events);
        editor
    }

    fn outline(&mut self, events: &[Event]) {
        let (mut section, mut rows, mut open) = (String::new(), HashMap::<String, usize>::new(), Vec::new());
        // The keys before a `=` or a header's end, where they start, and whether a statement ends with this line.
        let (mut keys, mut start, mut line, mut has_statement) = (Vec::new(), 0, 0, false);
        for event in events {
            let span = event.span().start()..event.span().end();
            match event.kind() {
                EventKind::Comment => self.comments.push(span.clone()),
                EventKind::Newline if open.is_empty() => {
                    if std::mem::take(&mut has_statement) {
                        self.tables.insert(section.clone(), Table { room: span.end, line: None });
                    }
                    line = span.end;
                }
                EventKind::SimpleKey => {
                    start = if keys.is_empty() { span.start } else { start };
                    keys.push(self.text[span.clone()].trim_matches(['"', '\'']));
                    self.keys.push(span.clone());
                }
                kind @ (EventKind::StdTableClose | EventKind::ArrayTableClose) => {
                    section.clear();
                    for (index, key) in keys.iter().enumerate() {
                        section = join(&section, key);
                        if kind == EventKind::ArrayTableClose && index + 1 == keys.len() {
                            rows.entry(section.clone()).and_modify(|last| *last += 1).or_insert(0);
                        }
                        section = rows.get(&section).map_or(section.clone(), |last| join(&section, last));
                    }
                    self.pairs.insert(
                        section.clone(),
                        Pair { span: line..span.end, table: None, is_inline: false, line },
                    );
                    (keys, has_statement) = (Vec::new(), true);
                }
                EventKind::KeyValSep => {
                    let table = if let Some(Open::Braces(path)) = open.last() { path } else { &section };
                    let pair = Pair {
                        span: start..start,
                        table: Some(table.len()),
                        is_inline: !open.is_empty(),
                        line,
                    };
                    open.push(Open::Pair(join(table, keys.join(".")), pair));
                    (keys, has_statement) = (Vec::new(), true);
                }
                kind @ (EventKind::ArrayOpen | EventKind::InlineTableOpen) => {
                    let path = match open.last() {
                        Some(Open::List(path, index)) => join(path, index),
                        Some(Open::Pair(path, _)) => path.clone(),
                        _ => continue,
                    };
                    if kind == EventKind::InlineTableOpen {
                        self.tables.insert(path.clone(), Table { room: span.end, line: Some(line) });
                    }
                    open.push(if kind == EventKind::ArrayOpen {
                        Open::List(path, 0)
                    } else {
                        Open::Braces(path)
                    });
                }
                kind @ (EventKind::Scalar | EventKind::ArrayClose | EventKind::InlineTableClose) => {
                    open.pop_if(|_| kind != EventKind::Scalar);
                    if let Some(Open::List(_, index)) = open.last_mut() {
                        *index += 1;
                    } else if let Some(Open::Pair(path, pair)) = open.pop() {
                        self.pairs.insert(path, Pair { span: pair.span.start..span.end, ..pair });
                    }
                }
                _ => {}
            }
        }
    }

    /// The text with a new name for each key that has an old one.
    pub fn with_keys_renamed(&self, names: &[(&str, &str)]) -> String {
        let edit = |key: &Range<usize>| {
            let (_, new) =
                names.iter().find(|(old, _)| *old == self.text[key.clone()].trim_matches(['"', '\'']))?;
            Some((key.clone(), (*new).to_owned()))
        };
        spliced(&self.text, self.keys.iter().filter_map(edit).collect())
    }

    /// The text with these changes, and an `appendix` of whole lines after the root's own keys.
    pub fn changed(&self, changes: &[Change], appendix: &str) -> String {
        let mut edits = Vec::new();
        changes.iter().for_each(|change| self.change(change, &mut edits));
        edits.extend(self.tables.get("").map(|root| (root.room..root.room, appendix.into())));
        without_last_commas(&spliced(&self.text, edits))
    }

    fn change(&self, Change { path, value, is_kept, absorbed }: &Change, edits: &mut Vec<Edit>) {
        let mut removed =
            Vec::from_iter(absorbed.iter().chain((!is_kept).then_some(path)).flat_map(|it| self.under(it)));
        removed.sort_by_key(|(_, pair)| pair.span.start);
        removed.dedup_by(|(_, inner), (_, outer)| inner.span.start < outer.span.end);
        let mut ends = path.rmatch_indices('.').map(|(dot, _)| dot).chain([0]);
        let Some((end, table)) = ends.find_map(|end| Some((end, self.tables.get(&path[..end])?))) else {
            return;
        };
        let written = value
            .as_ref()
            .filter(|_| !is_kept)
            .map(|value| format!("{}{value}", path[end..].trim_start_matches('.')));

        // The new key stands where it stood, or else where the first that it absorbs did.
        let places =
            removed.iter().enumerate().filter(|(_, (_, pair))| pair.table == Some(end) && written.is_some());
        let place = places.min_by_key(|(_, (key, _))| *key != path).map(|(index, _)| index);
        let place = place.map(|index| removed.remove(index).1);
        let kept = self.under(path).next().filter(|_| *is_kept).map(|(_, pair)| pair);
        let mut comments = place.map_or_else(String::new, |pair| self.comments_in(pair.span.clone()));
        for (_, pair) in removed {
            let extent = self.extent(pair);
            match self.comments_in(extent.clone()) {
                own if value.is_some() => comments += &own,
                own if pair.is_inline => edits.push((pair.line..pair.line, own)),
                own => edits.push((extent.start..extent.start, own)),
            }
            edits.push((extent, String::new()));
        }
        // With no such place it stands by the last key of its table.
        let siblings = path.rsplit_once('.').into_iter().flat_map(|(parent, _)| self.under(parent));
        let sibling =
            siblings.filter(|(key, pair)| key.len() > end && pair.table == Some(end)).map(|(_, pair)| pair);
        let sibling = sibling.max_by_key(|pair| pair.span.start);
        let room = sibling.filter(|pair| !pair.is_inline).map_or(table.room, |pair| self.extent(pair).end);
        let line = place.or(kept).map(|pair| pair.line).or(table.line).unwrap_or(room);
        edits.push((line..line, comments));
        edits.extend(written.map(|pair| match (place, table.line, sibling) {
            (Some(place), ..) => (place.span.clone(), pair),
            (None, Some(_), Some(next)) => (next.span.start..next.span.start, pair + ", "),
            (None, Some(_), None) => (room..room, format!(" {pair},")),
            (None, None, _) => (room..room, pair + "\n"),
        }));
    }

    /// The pairs and headers at `path` and within it.
    fn under(&self, path: &str) -> impl Iterator<Item = (&String, &Pair)> {
        self.pairs
            .get_key_value(path)
            .into_iter()
            .chain(self.pairs.range(format!("{path}.")..format!("{path}/")))
    }

    /// All that goes with a pair: its comma, or its lines and the comments just above them.
    fn extent(&self, Pair { span, is_inline, line, .. }: &Pair) -> Range<usize> {
        let rest = &self.text[span.end..];
        if *is_inline {
            let after =
                rest.trim_start_matches(' ').strip_prefix(',').map_or(rest, |it| it.trim_start_matches(' '));
            return span.start..self.text.len() - after.len();
        }
        let mut start = *line;
        for comment in self.comments[..self.comments.partition_point(|it| it.start < *line)].iter().rev() {
            let before = self.text[..comment.start].trim_end_matches([' ', '\t']);
            if &self.text[comment.end..start] != "\n" || !before.ends_with('\n') {
                break;
            }
            start = before.len();
        }
        start..span.end + rest.find('\n').map_or(rest.len(), |end| end + 1)
    }

    /// The comments in a part of the text, each as a line.
    fn comments_in(&self, part: Range<usize>) -> String {
        let [first, end] = [part.start, part.end].map(|at| self.comments.partition_point(|it| it.start < at));
        self.comments[first..end].iter().flat_map(|comment| [&self.text[comment.clone()], "\n"]).collect()
    }
}

/// A table with one key goes into the dotted key.
fn assignment(value: &Item) -> String {
    match value.entries() {
        [only] => format!(".{}{}", only.key, assignment(&only.item)),
        _ => format!(" = {}", print::one_line(value)),
    }
}

fn join(path: &str, key: impl std::fmt::Display) -> String {
    if path.is_empty() { key.to_string() } else { format!("{path}.{key}") }
}

/// `text` with edits that do not overlap. Those that insert at one place keep their order.
pub(super) fn spliced(text: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|(part, _)| (part.start, part.end));
    let (mut result, mut done) = (String::new(), 0);
    for (part, new) in edits {
        result.extend([&text[done..part.start.max(done)], &new]);
        done = done.max(part.end);
    }
    result + &text[done..]
}

/// Takes out each comma that stands just before a `}`, which TOML 1.0 does not allow.
fn without_last_commas(text: &str) -> String {
    let tokens =
        Vec::from_iter(Source::new(text).lex().filter(|token| token.kind() != TokenKind::Whitespace));
    let last = tokens
        .windows(2)
        .filter(|it| [it[0].kind(), it[1].kind()] == [TokenKind::Comma, TokenKind::RightCurlyBracket]);
    spliced(text, last.map(|it| (it[0].span().start()..it[1].span().start(), " ".into())).collect())
}
