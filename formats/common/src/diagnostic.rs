//! One thing that is wrong with a file.

use std::{fmt, sync::Arc};

use crate::{Code, Position, SourceFile, Span, plain};

/// Whether a diagnostic stops a load.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// The effect loads, but perhaps not as its author meant.
    Warning,
    /// The effect does not load.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// A problem and its place. It displays as `file:line:column: message`, in [`plain`] text.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether the problem stops the load.
    pub severity: Severity,
    /// The kind of problem, for programs to match on.
    pub code: Code,
    /// The cause, on one line. Text from the file is escaped and shortened.
    pub message: String,
    /// What to do about the problem.
    pub help: Option<String>,
    /// The file, with its text for printing a snippet.
    pub file: Arc<SourceFile>,
    /// The place in [`SourceFile::text`], or in the raw bytes of a file that has no text. `None`
    /// means the whole file.
    pub span: Option<Span>,
}

impl Diagnostic {
    /// A diagnostic with no help.
    pub fn new(
        severity: Severity,
        code: Code,
        file: Arc<SourceFile>,
        span: Option<Span>,
        message: impl Into<String>,
    ) -> Self {
        Self { severity, code, message: plain(&message.into()), help: None, file, span }
    }

    /// The line and column at which the span starts, if there is one and the file is text.
    pub fn position(&self) -> Option<Position> {
        self.file.position(self.span?.start)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", plain(&self.file.path().to_string_lossy()))?;
        match (self.position(), self.span) {
            (Some(Position { line, column }), _) => write!(f, ":{line}:{column}")?,
            (None, Some(span)) => write!(f, ": at byte {}", span.start)?,
            (None, None) => {}
        }
        write!(f, ": {}", self.message)
    }
}
