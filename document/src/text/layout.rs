//! Where each key and value stands in a text.

use std::{borrow::Cow, collections::HashMap, mem, ops::Range};

use toml_parser::Source;
use toml_parser::parser::{Event, EventKind, parse_document};

use crate::{Path, Step};

/// The places in a text that is TOML.
#[derive(Default)]
pub(super) struct Layout {
    /// In the order in which they start.
    pub parts: Vec<Part>,
    pub comments: Vec<Range<usize>>,
}

/// A header, a key with its value, or an item of a list in brackets.
pub(super) struct Part {
    pub path: Path,
    pub kind: Kind,
    /// Where it starts. It ends with its value.
    pub start: usize,
    /// For a header, all from there to the end of its section's last value.
    pub value: Range<usize>,
    /// Each key that is written, with its index in the path.
    pub keys: Vec<(usize, Range<usize>)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Header,
    /// A pair on a line of its own.
    Line,
    /// A pair between braces.
    Inline,
    Item,
}

impl Part {
    pub fn is_header(&self) -> bool {
        self.kind == Kind::Header
    }

    /// The length of the path of the section or the braces that it is written in.
    pub fn table_depth(&self) -> usize {
        self.path.depth() - self.keys.len().max(1)
    }
}

impl Layout {
    pub fn of(text: &str) -> Self {
        let (source, mut events) = (Source::new(text), Vec::<Event>::new());
        parse_document(&source.lex().into_vec(), &mut events, &mut ());
        let mut layout = Self::default();
        // The rows that each `[[header]]` has had, and each open bracket's part with its items so far.
        let (mut rows, mut open) = (HashMap::<Path, usize>::new(), Vec::<(usize, usize)>::new());
        let (mut keys, mut header, mut start, mut awaits_value) = (Vec::new(), None::<usize>, 0, false);
        for event in events {
            let (kind, span, parts) =
                (event.kind(), event.span().start()..event.span().end(), &mut layout.parts);
            match kind {
                EventKind::Comment => layout.comments.push(span.clone()),
                EventKind::StdTableOpen | EventKind::ArrayTableOpen => start = span.start,
                EventKind::SimpleKey => {
                    let mut key = Cow::Borrowed("");
                    source.get(event).inspect(|raw| raw.decode_key(&mut key, &mut ()));
                    keys.push((key, span.clone()));
                }
                EventKind::StdTableClose | EventKind::ArrayTableClose => {
                    let mut part = Part::new(Path::default(), Kind::Header, start..span.end);
                    let count = keys.len();
                    for (key, span) in keys.drain(..) {
                        part.add_key(&key, span);
                        if kind == EventKind::ArrayTableClose && part.keys.len() == count {
                            *rows.entry(part.path.clone()).or_default() += 1;
                        }
                        if let Some(rows) = rows.get(&part.path) {
                            part.path = part.path.index(rows - 1);
                        }
                    }
                    header = Some(parts.len());
                    parts.push(part);
                }
                EventKind::KeyValSep => {
                    let table =
                        open.last().map(|open| open.0).or(header).map(|table| parts[table].path.clone());
                    let kind = if open.is_empty() { Kind::Line } else { Kind::Inline };
                    let mut part = Part::new(table.unwrap_or_default(), kind, keys[0].1.clone());
                    keys.drain(..).for_each(|(key, span)| part.add_key(&key, span));
                    parts.push(part);
                    awaits_value = true;
                }
                EventKind::Scalar | EventKind::ArrayOpen | EventKind::InlineTableOpen => {
                    if let (false, Some((list, items))) = (mem::take(&mut awaits_value), open.last_mut()) {
                        parts.push(Part::new(parts[*list].path.index(*items), Kind::Item, span.clone()));
                        *items += 1;
                    }
                    let last = parts.len() - 1;
                    parts[last].value = span.clone();
                    open.extend((kind != EventKind::Scalar).then_some((last, 0)));
                }
                EventKind::ArrayClose | EventKind::InlineTableClose => {
                    open.pop().inspect(|&(closed, _)| parts[closed].value.end = span.end);
                }
                _ => {}
            }
            if matches!(kind, EventKind::Scalar | EventKind::ArrayClose | EventKind::InlineTableClose) {
                header.inspect(|&header| layout.parts[header].value.end = span.end);
            }
        }
        layout
    }

    /// The part that has just this path. A table of dotted keys has none, and nor has a list of sections.
    pub fn part(&self, path: &Path) -> Option<&Part> {
        self.parts.iter().find(|part| part.path == *path)
    }

    /// The parts at `path` and within it, but for those that stand inside others of them.
    pub fn under(&self, path: &Path) -> Vec<&Part> {
        let mut parts = Vec::from_iter(self.parts.iter().filter(|part| part.path.starts_with(path)));
        parts.dedup_by(|inner, outer| inner.start < outer.value.end);
        parts
    }

    /// The innermost part that has this byte, or that ends just before it.
    pub fn at(&self, offset: usize) -> Option<&Part> {
        self.parts.iter().rfind(|part| (part.start..=part.value.end).contains(&offset))
    }
}

impl Part {
    fn new(path: Path, kind: Kind, span: Range<usize>) -> Self {
        Self { path, kind, start: span.start, value: span, keys: Vec::new() }
    }

    fn add_key(&mut self, key: &str, span: Range<usize>) {
        self.keys.push((self.path.depth(), span));
        self.path = self.path.with(Step::Key(key.into()));
    }
}
