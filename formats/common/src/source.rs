//! Files and places in them.

use std::{
    fmt,
    ops::Range,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

/// A range of bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    /// Offset of the first byte.
    pub start: usize,
    /// Offset just past the last byte.
    pub end: usize,
}

impl Span {
    /// From `start` up to `end`.
    pub const fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    /// The same bytes, for slicing.
    pub const fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

/// A place in a text, as an editor shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// Counts from 1.
    pub line: usize,
    /// Counts characters, from 1.
    pub column: usize,
}

/// A file that diagnostics point into.
pub struct SourceFile {
    path: PathBuf,
    text: Option<String>,
    /// The line on which each chunk of the text starts. It is built on first use, and stays small
    /// even for a file of nothing but line ends.
    chunk_lines: OnceLock<Vec<usize>>,
}

impl SourceFile {
    /// A text file. `text` comes from [`decode_text`](crate::decode_text).
    pub fn with_text(path: impl Into<PathBuf>, text: String) -> Arc<Self> {
        Arc::new(Self { path: path.into(), text: Some(text), chunk_lines: OnceLock::new() })
    }

    /// A binary file, or one that could not be read.
    pub fn without_text(path: impl Into<PathBuf>) -> Arc<Self> {
        Arc::new(Self { path: path.into(), text: None, chunk_lines: OnceLock::new() })
    }

    /// The path to show to a person.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The decoded text, whose lines end in `\n` alone.
    pub fn text(&self) -> Option<&str> {
        self.text.as_deref()
    }

    /// The line and column of a byte offset into the text.
    pub fn position(&self, offset: usize) -> Option<Position> {
        const CHUNK_BYTES: usize = 4096;
        let line_ends = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte == b'\n').count();
        let text = self.text()?;
        let before = text.get(..offset)?;
        let chunk_lines = self.chunk_lines.get_or_init(|| {
            let mut lines = vec![1];
            for (index, chunk) in text.as_bytes().chunks(CHUNK_BYTES).enumerate() {
                lines.push(lines[index] + line_ends(chunk));
            }
            lines
        });
        let chunk = offset / CHUNK_BYTES;
        let line = chunk_lines[chunk] + line_ends(&before.as_bytes()[chunk * CHUNK_BYTES..]);
        let column = before.rsplit('\n').next()?.chars().count() + 1;
        Some(Position { line, column })
    }
}

impl fmt::Debug for SourceFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SourceFile").field("path", &self.path).finish_non_exhaustive()
    }
}
