//! Unity's YAML, read only as far as it is asked for.
//!
//! A particle system is about 115 kB of text, nearly all of it the stale curves of modules that are off. So a file is
//! first cut into objects, and each [`Node`] is parsed when something looks inside it.

mod modify;
mod node;
mod value;

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::{fmt::Display, rc::Rc, sync::Arc};

use emberlane_common::{Code, Limits, Quoted, SourceFile, Span, decode_start};
use memchr::{memchr, memmem};

use crate::scene::class;
pub(crate) use node::Node;
pub(crate) use value::{Guid, Reference, Value};

/// What the files of one load share: a bound on work, and the faults that have turned up.
pub(crate) struct Reader {
    limits: Limits,
    steps_left: Cell<Option<usize>>,
    faults: RefCell<Vec<Fault>>,
    faulty_places: RefCell<HashSet<(*const SourceFile, Span)>>,
}

/// Something that is wrong in a text.
pub(crate) struct Fault {
    pub source: Arc<SourceFile>,
    pub span: Span,
    pub code: Code,
    pub message: String,
}

impl Reader {
    pub fn new(limits: Limits) -> Rc<Self> {
        let steps_left = Cell::new(Some(Self::most_steps(&limits)));
        Rc::new(Self { limits, steps_left, faults: RefCell::default(), faulty_places: RefCell::default() })
    }

    /// As with their bytes, the files that an effect refers to have as much again as its own.
    fn most_steps(limits: &Limits) -> usize {
        limits.values.saturating_mul(2)
    }

    /// Whether the bound on work has been passed. Values then read as absent.
    pub fn is_spent(&self) -> bool {
        self.steps_left.get().is_none()
    }

    pub fn take_faults(&self) -> Vec<Fault> {
        self.faults.take()
    }
}

/// A text that nodes point into.
pub(crate) struct File {
    pub source: Arc<SourceFile>,
    reader: Rc<Reader>,
}

/// One of a file's objects, each of which starts with a line such as `--- !u!198 &42`.
pub(crate) struct Document {
    pub class: u32,
    pub id: i64,
    /// Whether it only stands in for an object of a nested prefab.
    pub is_stripped: bool,
    /// What is under the name of its class.
    pub fields: Node,
}

impl File {
    pub fn new(source: Arc<SourceFile>, reader: &Rc<Reader>) -> Rc<Self> {
        Rc::new(Self { source, reader: reader.clone() })
    }

    pub fn text(&self) -> &str {
        self.source.text().unwrap_or_default()
    }

    /// The whole of a file that has no objects, as a `.meta` file is.
    pub fn root(self: &Rc<Self>) -> Node {
        Node::unread(self, Span::default(), Span::new(0, self.text().len()))
    }

    /// Cuts the file into its objects.
    pub fn documents(self: &Rc<Self>) -> Vec<Document> {
        let text = self.text();
        let later = memmem::find_iter(text.as_bytes(), "\n--- ").map(|at| at + 1);
        let mut starts = text.starts_with("--- ").then_some(0).into_iter().chain(later).peekable();
        let mut documents = Vec::new();
        while let Some(start) = starts.next() {
            let end = starts.peek().copied().unwrap_or(text.len());
            let header = Span::new(start, line_end(text, start));
            if !self.spend(1, header) {
                break;
            }
            let name = text[header.end..end].trim_start();
            let name = Span::new(end - name.len(), line_end(text, end - name.len()).min(end));
            match (parse_header(&text[header.range()]), text[name.range()].find(':')) {
                (Some((class, id, is_stripped)), Some(colon)) => {
                    let name = Span::new(name.start, name.start + colon);
                    let fields = Node::unread(self, name, Span::new(name.end + 1, end));
                    documents.push(Document { class, id, is_stripped, fields });
                }
                (Some(_), None) => self.fault(Code::SYNTAX, header, "the object has no content"),
                (None, _) => {
                    let found = Quoted(&text[header.range()]);
                    let class = text[header.range()].split([' ', '!']).find_map(|word| word.parse().ok());
                    let is_used = class.is_some_and(|it| it == class::INSTANCE || class::USED.contains(&it));
                    self.fault(
                        if is_used { Code::SYNTAX } else { Code::LOOSE_SYNTAX },
                        header,
                        format_args!("expected `--- !u!CLASS &ID`, but found {found}"),
                    );
                }
            }
        }
        documents
    }

    /// Counts values that are made, copied or gone through. Nested prefabs multiply them, so the file's size is no bound.
    pub fn spend(&self, steps: usize, at: Span) -> bool {
        let Some(left) = self.reader.steps_left.get() else { return false };
        self.reader.steps_left.set(left.checked_sub(steps));
        if steps > left {
            let limit = Reader::most_steps(&self.reader.limits);
            let message =
                format!("with its nested prefabs, the effect has more than the limit of {limit} values");
            let fault = Fault { source: self.source.clone(), span: at, code: Code::OVER_LIMIT, message };
            self.reader.faults.borrow_mut().push(fault);
        }
        steps <= left
    }

    /// Notes a fault, once for each place.
    pub fn fault(&self, code: Code, span: Span, message: impl Display) {
        /// Each fault costs about as much memory as this many values.
        const STEPS: usize = 4;
        let place = (Arc::as_ptr(&self.source), span);
        if self.reader.faulty_places.borrow_mut().insert(place) && self.spend(STEPS, span) {
            let fault = Fault { source: self.source.clone(), span, code, message: message.to_string() };
            self.reader.faults.borrow_mut().push(fault);
        }
    }
}

/// The class, the id and whether the object is stripped.
fn parse_header(line: &str) -> Option<(u32, i64, bool)> {
    let mut words = line.split_ascii_whitespace().skip(1);
    let class = words.next()?.strip_prefix("!u!")?.parse().ok()?;
    let id = words.next()?.strip_prefix('&')?.parse().ok()?;
    Some((class, id, words.next() == Some("stripped")))
}

fn line_end(text: &str, from: usize) -> usize {
    memchr(b'\n', &text.as_bytes()[from..]).map_or(text.len(), |length| from + length)
}

/// Why a file does not hold what its name says.
#[derive(Clone, Copy)]
pub(crate) enum NotText {
    Binary,
    LfsPointer,
}

impl NotText {
    pub fn of(bytes: &[u8]) -> Option<Self> {
        let start = decode_start(bytes, 64);
        if start.starts_with("version https://git-lfs") {
            Some(Self::LfsPointer)
        } else {
            // A binary file starts with a size of 32 bits, high byte first. In UTF-16 every other byte is a letter.
            let is_wide_text = start.replace('\0', "").starts_with("%YAML");
            ((start.contains('\0') || bytes.starts_with(&[0; 4])) && !is_wide_text).then_some(Self::Binary)
        }
    }

    /// The cause, and the cure.
    pub fn message(self) -> &'static str {
        match self {
            Self::Binary => {
                "it is in Unity's binary form; in Project Settings > Editor, set Asset Serialization to Force Text"
            }
            Self::LfsPointer => "it is only a Git LFS pointer; fetch the file with `git lfs pull`",
        }
    }
}
