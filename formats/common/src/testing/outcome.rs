//! What comes of parsing or importing a file.

use crate::{
    AssetPath, AssetSource, Code, Context, Diagnostic, Diagnostics, Format, Imported, Limits, Severity,
};

/// An importer's `parse`.
pub type Parser<D> = fn(&'static str, &[u8], &Limits, &mut Diagnostics) -> Option<D>;

/// An import or a document, with its diagnostics.
#[derive(Debug)]
pub struct Outcome<T = Imported> {
    /// The import or the document, or `None` after an error.
    pub value: Option<T>,
    /// The warnings and errors, file by file and from the top of each.
    pub diagnostics: Vec<Diagnostic>,
}

/// Imports a file that lies at `path` among `assets`. `prepare` may change the defaults.
#[track_caller]
pub fn import(
    format: &dyn Format,
    path: &str,
    bytes: impl AsRef<[u8]>,
    assets: &dyn AssetSource,
    limits: Limits,
    prepare: impl FnOnce(&mut Context<'_>),
) -> Outcome {
    let mut context = Context::new(assets, limits);
    context.location = AssetPath::new(path);
    prepare(&mut context);
    Outcome::new(format.import(path.as_ref(), bytes.as_ref(), &mut context), context.diagnostics)
}

/// Parses a file.
#[track_caller]
pub fn parse<D>(
    parser: Parser<D>,
    path: &'static str,
    bytes: impl AsRef<[u8]>,
    limits: Limits,
) -> Outcome<D> {
    let mut diagnostics = Diagnostics::new(&limits);
    Outcome::new(parser(path, bytes.as_ref(), &limits, &mut diagnostics), diagnostics)
}

impl<T> Outcome<T> {
    #[track_caller]
    fn new(value: Option<T>, diagnostics: Diagnostics) -> Self {
        assert_eq!(value.is_none(), diagnostics.has_error(), "only an error should fail: {diagnostics:#?}");
        Self { value, diagnostics: diagnostics.into_vec() }
    }

    /// Each diagnostic's code, and the text that it marks.
    pub fn found(&self) -> Vec<(Code, &str)> {
        found(&self.diagnostics)
    }

    /// The value, which must have come with exactly these warnings.
    #[track_caller]
    pub fn with_warnings(self, expected: &[(Code, &str)]) -> T {
        assert_eq!(self.found(), expected, "{:#?}", self.diagnostics);
        self.value.expect("these should be warnings, not errors")
    }

    /// The value, which must have come with no warning.
    #[track_caller]
    pub fn clean(self) -> T {
        self.with_warnings(&[])
    }

    /// The first error, which there must be, with its place.
    #[track_caller]
    pub fn error(&self) -> &Diagnostic {
        let error = self.diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error);
        let error = error.expect("there should be an error");
        let is_binary = error.file.text().is_none();
        assert!(if is_binary { error.span.is_some() } else { marked_text(error).is_some() }, "{error:?}");
        error
    }
}

/// Each diagnostic's code, and the text that it marks, which is empty in a binary file.
pub fn found(diagnostics: &[Diagnostic]) -> Vec<(Code, &str)> {
    diagnostics
        .iter()
        .map(|diagnostic| (diagnostic.code, marked_text(diagnostic).unwrap_or_default()))
        .collect()
}

/// The text that a diagnostic points at, if its span is a part of its file's text.
pub fn marked_text(diagnostic: &Diagnostic) -> Option<&str> {
    diagnostic.file.text()?.get(diagnostic.span?.range())
}
