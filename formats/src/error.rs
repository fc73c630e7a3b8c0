//! Why a file did not load.

use std::{error::Error, fmt, io, path::Path};

use emberlane_common::{Code, Diagnostic, Severity, SourceFile};

/// A failed load. It displays its first error, as `file:line:column: cause`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LoadError {
    /// All that was found, warnings included. At least one is an error.
    pub diagnostics: Vec<Diagnostic>,
}

impl LoadError {
    /// The first error, which is the one that is displayed.
    pub fn first_error(&self) -> Option<&Diagnostic> {
        self.diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error)
    }

    pub(crate) fn about_file(code: Code, path: &Path, message: String) -> Self {
        let file = SourceFile::without_text(path);
        Self { diagnostics: vec![Diagnostic::new(Severity::Error, code, file, None, message)] }
    }

    pub(crate) fn unreadable(path: &Path, error: &io::Error) -> Self {
        Self::about_file(
            Code::UNREADABLE.or_over_limit(error),
            path,
            format!("cannot read the file: {error}"),
        )
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.first_error() {
            Some(error) => error.fmt(f),
            None => f.write_str("the effect did not load"),
        }
    }
}

impl Error for LoadError {}
