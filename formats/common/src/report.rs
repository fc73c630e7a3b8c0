//! Collecting diagnostics.

use std::{collections::HashMap, fmt::Display, path::PathBuf, sync::Arc};

use crate::{Code, Diagnostic, Limits, Severity, SourceFile, Span, nearest, plain};

/// The diagnostics of one load, capped for each file.
#[derive(Debug)]
pub struct Diagnostics {
    limit: usize,
    files: Vec<FileDiagnostics>,
    index_of_path: HashMap<PathBuf, usize>,
}

#[derive(Debug, Default)]
struct FileDiagnostics {
    kept: Vec<Diagnostic>,
    omitted: usize,
    has_error: bool,
}

impl Diagnostics {
    /// An empty collection that keeps [`Limits::diagnostics`] for each file.
    pub fn new(limits: &Limits) -> Self {
        Self { limit: limits.diagnostics.max(1), files: Vec::new(), index_of_path: HashMap::new() }
    }

    /// Starts or goes on reporting about `file`.
    pub fn about<'a>(&'a mut self, file: &'a Arc<SourceFile>) -> Report<'a> {
        let index = *self.index_of_path.entry(file.path().to_owned()).or_insert_with(|| {
            self.files.push(FileDiagnostics::default());
            self.files.len() - 1
        });
        Report { file, limit: self.limit, list: &mut self.files[index] }
    }

    /// Whether any file has an error.
    pub fn has_error(&self) -> bool {
        self.files.iter().any(|file| file.has_error)
    }

    /// All diagnostics, file by file and from the top of each.
    pub fn into_vec(self) -> Vec<Diagnostic> {
        let mut all = Vec::new();
        for FileDiagnostics { mut kept, omitted, .. } in self.files {
            kept.sort_by_key(|diagnostic| diagnostic.span.map(|span| span.start));
            if let Some(last) = kept.last().filter(|_| omitted > 0) {
                let message = format!("{omitted} more diagnostics are not shown");
                let file = last.file.clone();
                kept.push(Diagnostic::new(
                    Severity::Warning,
                    Code::TOO_MANY_DIAGNOSTICS,
                    file,
                    None,
                    message,
                ));
            }
            all.append(&mut kept);
        }
        all
    }
}

/// Adds diagnostics about one file.
///
/// Past the cap, a message is not even formatted, so pass `format_args!`. A file's first error is
/// kept whatever the cap, since it is the reason that the load fails.
#[derive(Debug)]
pub struct Report<'a> {
    file: &'a Arc<SourceFile>,
    limit: usize,
    list: &'a mut FileDiagnostics,
}

impl Report<'_> {
    /// Adds a warning.
    pub fn warn(&mut self, code: Code, span: impl Into<Option<Span>>, message: impl Display) -> Added<'_> {
        self.add(Severity::Warning, code, span.into(), &message)
    }

    /// Adds an error. The caller may go on, to find more.
    pub fn error(&mut self, code: Code, span: impl Into<Option<Span>>, message: impl Display) -> Added<'_> {
        self.add(Severity::Error, code, span.into(), &message)
    }

    /// The file that it is about.
    pub fn file(&self) -> &Arc<SourceFile> {
        self.file
    }

    /// Whether this file has an error.
    pub fn has_error(&self) -> bool {
        self.list.has_error
    }

    fn add(
        &mut self,
        severity: Severity,
        code: Code,
        span: Option<Span>,
        message: &dyn Display,
    ) -> Added<'_> {
        let is_first_error = severity == Severity::Error && !self.list.has_error;
        self.list.has_error |= is_first_error;
        if self.list.kept.len() >= self.limit && !is_first_error {
            self.list.omitted += 1;
            return Added(None);
        }
        self.list.kept.push(Diagnostic::new(severity, code, self.file.clone(), span, message.to_string()));
        Added(self.list.kept.last_mut())
    }
}

/// The diagnostic that was just added, unless it was past the cap.
#[derive(Debug)]
pub struct Added<'a>(Option<&'a mut Diagnostic>);

impl Added<'_> {
    /// Says what to do about it.
    pub fn help(self, help: impl Display) {
        if let Some(diagnostic) = self.0 {
            diagnostic.help = Some(plain(&help.to_string()));
        }
    }

    /// Offers the known word nearest to `word`. If none is near, a short list is given whole.
    pub fn suggest(self, word: &str, known: &[&str]) {
        const LONGEST_LIST: usize = 8;
        if let Some(diagnostic) = self.0 {
            let help = match nearest(word, known) {
                Some(meant) => Some(format!("did you mean `{meant}`?")),
                None if known.len() <= LONGEST_LIST => Some(format!("expected `{}`", known.join("`, `"))),
                None => None,
            };
            // The known words may be names from a file.
            diagnostic.help = help.as_deref().map(plain);
        }
    }
}
