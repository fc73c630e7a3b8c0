//! A tree that is parsed a level at a time.
//!
//! Indentation alone tells where each member of a block ends, so a block is cut up without reading its members.
//! Whatever else YAML has, such as braces, quotes and folded lines, goes to `granit-parser`.

use std::{cell::OnceCell, rc::Rc};

use emberlane_common::{Code, Quoted, Span};
use granit_parser::{Event, Parser};

use super::{File, line_end};

/// Members are sought one by one. Unity's largest objects have about a hundred.
const MOST_KEYS: usize = 1024;
/// The most bytes of a value that a diagnostic marks, so that finding its place is quick.
const LONGEST_MARK: usize = 256;

/// A value, and the key that it is under. Clones share what has been parsed.
#[derive(Clone)]
pub(crate) struct Node(pub(super) Rc<Inner>);

pub(super) struct Inner {
    pub file: Rc<File>,
    pub key: Text,
    /// The value's text, with any white space around it.
    pub body: Span,
    pub content: OnceCell<Content>,
}

#[derive(Clone)]
pub(super) enum Content {
    Scalar(Text),
    Map(Vec<Node>),
    List(Vec<Node>),
}

/// A part of the node's file, or what quotes and escapes have made of one.
#[derive(Clone)]
pub(super) enum Text {
    At(Span),
    Own(Rc<str>),
}

impl Content {
    pub const EMPTY: Self = Self::Scalar(Text::At(Span::new(0, 0)));
}

impl Node {
    pub(super) fn unread(file: &Rc<File>, key: Span, body: Span) -> Self {
        Self(Rc::new(Inner { file: file.clone(), key: Text::At(key), body, content: OnceCell::new() }))
    }

    pub(super) fn new(file: &Rc<File>, key: Text, body: Span, content: Content) -> Self {
        Self(Rc::new(Inner { file: file.clone(), key, body, content: content.into() }))
    }

    pub(super) fn key(&self) -> &str {
        self.resolve(&self.0.key)
    }

    pub(super) fn resolve<'a>(&'a self, text: &'a Text) -> &'a str {
        match text {
            Text::At(span) => &self.0.file.text()[span.range()],
            Text::Own(text) => text,
        }
    }

    pub(super) fn content(&self) -> &Content {
        self.0.content.get_or_init(|| parse(&self.0.file, self.0.body).unwrap_or(Content::EMPTY))
    }

    /// What a diagnostic marks: a value that is on its key's line, or else the key.
    pub(super) fn span(&self) -> Span {
        let Inner { file, key, body, .. } = &*self.0;
        let text = &file.text()[..file.text().floor_char_boundary(body.end.min(body.start + LONGEST_MARK))];
        let line = text[body.start..line_end(text, body.start)].trim_end();
        let start = body.start + line.len() - line.trim_start().len();
        match key {
            Text::At(key) if line.is_empty() && key.end > 0 => *key,
            _ => Span::new(start, body.start + line.len()),
        }
    }
}

/// `None` comes with a fault.
fn parse(file: &Rc<File>, body: Span) -> Option<Content> {
    let text = &file.text()[..body.end];
    let mut rest = text[body.start..].trim_ascii_start();
    while rest.starts_with('#') {
        rest = rest[line_end(rest, 0)..].trim_ascii_start();
    }
    let start = body.end - rest.len();
    let (rest, first_line) = (rest.trim_ascii_end(), rest[..line_end(rest, 0)].trim_ascii_end());
    let is_after_key = text[..body.start].ends_with(':') && !text[body.start..start].contains('\n');
    let is_plain = !rest.starts_with(['{', '[', '"', '\'']);
    let span = Span::new(start, start + rest.len());
    if is_plain && !is_after_key && (is_item(first_line) || key_length(first_line).is_some()) {
        split_block(file, span, is_item(first_line))
    } else if is_plain && rest.len() == first_line.len() && !rest.contains(" #") {
        Some(Content::Scalar(Text::At(span)))
    } else {
        parse_flow(file, span)
    }
}

fn is_item(line: &str) -> bool {
    matches!(line.as_bytes(), [b'-'] | [b'-', b' ', ..])
}

fn key_length(line: &str) -> Option<usize> {
    let bytes = line.as_bytes();
    (0..bytes.len()).find(|&at| bytes[at] == b':' && bytes.get(at + 1).is_none_or(u8::is_ascii_whitespace))
}

/// Cuts a block at each line that is indented as its first is.
fn split_block(file: &Rc<File>, block: Span, is_list: bool) -> Option<Content> {
    let text = &file.text()[..block.end];
    let line_start = text[..block.start].rfind('\n').map_or(0, |at| at + 1);
    if text[line_start..block.start].contains('\t') {
        file.fault(
            Code::SYNTAX,
            Span::new(line_start, block.start),
            "YAML is indented with spaces, not tabs",
        );
        return None;
    }
    let (indent, mut members) = (block.start - line_start, Vec::new());
    let mut open: Option<(Span, usize)> = None;
    let later = memchr::memchr_iter(b'\n', &text.as_bytes()[block.start..]).filter_map(|at| {
        let start = block.start + at + 1;
        let spaces =
            text.as_bytes()[start..].iter().take(indent + 1).take_while(|&&byte| byte == b' ').count();
        (spaces <= indent).then_some((start + spaces, spaces))
    });
    for (start, spaces) in [(block.start, indent)].into_iter().chain(later) {
        // The end of a quoted string may be anywhere, and the items of a list are level with its key.
        let line = &text[start..line_end(text, start)];
        if line.trim_ascii().is_empty()
            || line.starts_with(['#', '\'', '"', '}', ']'])
            || (!is_list && spaces == indent && is_item(line))
        {
            continue;
        }
        let (span, length) = (Span::new(start, start + line.len()), key_length(line));
        let member = match length {
            _ if spaces < indent => None,
            _ if is_list => is_item(line).then_some((Span::default(), start + 1)),
            Some(length) => Some((Span::new(start, start + length), start + length + 1)),
            None => None,
        };
        if member.is_none() {
            let expected = if is_list { "an item" } else { "a key" };
            let message =
                format_args!("expected {expected} in column {}, but found {}", indent + 1, Quoted(line));
            file.fault(Code::SYNTAX, span, message);
            return None;
        }
        file.spend(1, span).then_some(())?;
        members.extend(open.map(|(key, body)| Node::unread(file, key, Span::new(body, start))));
        open = member;
    }
    members.extend(open.map(|(key, body)| Node::unread(file, key, Span::new(body, block.end))));
    collection(file, block, members, is_list)
}

fn collection(file: &File, span: Span, members: Vec<Node>, is_list: bool) -> Option<Content> {
    if !is_list && members.len() > MOST_KEYS {
        let message = format_args!("there are {} keys here, and the limit is {MOST_KEYS}", members.len());
        file.fault(Code::OVER_LIMIT, Span::new(span.start, span.start), message);
        return None;
    }
    Some(if is_list { Content::List(members) } else { Content::Map(members) })
}

/// A map or a list whose end is yet to come.
struct Open {
    start: usize,
    is_list: bool,
    members: Vec<Node>,
    key: Option<Text>,
}

/// Parses a whole value.
fn parse_flow(file: &Rc<File>, span: Span) -> Option<Content> {
    let text = &file.text()[span.range()];
    let place = |offset: Option<usize>| span.start + text.floor_char_boundary(offset.unwrap_or(0));
    let fail = |code, at: Span, message: &str| {
        file.fault(code, at, message);
        None
    };
    let (mut open, mut root) = (Vec::<Open>::new(), None);
    for event in Parser::new_from_str(text) {
        let (event, at) = match event {
            Ok((event, at)) => (event, [at.start, at.end].map(|marker| place(marker.byte_offset()))),
            // A name such as `[FX] Fire` is not always quoted. If it should be a list, reading it as one says so.
            Err(_) if !text.starts_with('{') && !text.contains('\n') => {
                return Some(Content::Scalar(Text::At(span)));
            }
            Err(error) => {
                let at = place(error.marker().byte_offset());
                return fail(Code::SYNTAX, Span::new(at, at), &error.info());
            }
        };
        let mut at = Span::new(at[0], at[1].max(at[0]));
        let content = match event {
            Event::Scalar { value, .. } if file.text()[at.range()] == *value => Content::Scalar(Text::At(at)),
            Event::Scalar { value, .. } => Content::Scalar(Text::Own(value.into())),
            Event::SequenceStart { .. } | Event::MappingStart { .. } => {
                let limit = file.reader.limits.nesting;
                if open.len() >= limit {
                    return fail(
                        Code::OVER_LIMIT,
                        at,
                        &format!("brackets are nested more than {limit} deep"),
                    );
                }
                let is_list = matches!(event, Event::SequenceStart { .. });
                open.push(Open { start: at.start, is_list, members: Vec::new(), key: None });
                continue;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let Open { start, is_list, members, .. } = open.pop()?;
                at = Span::new(start.min(at.end), at.end);
                collection(file, at, members, is_list)?
            }
            Event::Alias { .. } => return fail(Code::SYNTAX, at, "Unity's files have no aliases"),
            _ => continue,
        };
        let Some(parent) = open.last_mut() else {
            root = Some(content);
            continue;
        };
        if parent.is_list || parent.key.is_some() {
            file.spend(1, at).then_some(())?;
        }
        match (parent.key.take(), content) {
            (Some(key), content) => parent.members.push(Node::new(file, key, at, content)),
            (None, content) if parent.is_list => {
                parent.members.push(Node::new(file, Text::At(Span::default()), at, content));
            }
            // `{x: 1,5}` is valid YAML, with a key `5`.
            (None, Content::Scalar(_)) if is_after_decimal_comma(file.text(), at.start) => {
                return fail(
                    Code::SYNTAX,
                    at,
                    "the comma before this is a decimal comma; write a point: `1.5`",
                );
            }
            (None, Content::Scalar(key)) => parent.key = Some(key),
            (None, _) => return fail(Code::SYNTAX, at, "expected a key"),
        }
    }
    root
}

fn is_after_decimal_comma(text: &str, at: usize) -> bool {
    let bytes = text.as_bytes();
    matches!((&bytes[..at], bytes.get(at)), ([.., b'0'..=b'9', b','], Some(b'0'..=b'9')))
}
