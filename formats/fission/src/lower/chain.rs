//! Following `particleFileName` from file to file.

use std::borrow::Cow;

use emberlane_common::{AssetError, AssetPath, Code, Context, Quoted};

use crate::{Document, document::named, parse, references::Search};

/// The most files that may be nested below the first.
const DEEPEST: usize = 8;

/// Particle files nest one another without end.
const NESTING_CYCLE: Code = Code::new("nesting-cycle");

/// A document and its place among the assets.
pub(super) struct File<'a> {
    pub document: Cow<'a, Document>,
    pub search: Search,
    location: Option<AssetPath>,
}

impl<'a> File<'a> {
    fn new(document: Cow<'a, Document>, location: Option<AssetPath>) -> Self {
        Self { document, search: Search::new(location.as_ref()), location }
    }

    /// The file's name without its extension.
    pub fn name(&self) -> String {
        self.document.origin.0.path().file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    fn quoted_path(&self) -> String {
        let shown = self.document.origin.0.path().to_string_lossy();
        Quoted(self.location.as_ref().map_or(&shown, AssetPath::as_str)).to_string()
    }
}

/// `first`, the file that it nests, and so on. `None` comes with an error.
pub(super) fn follow<'a>(first: &'a Document, context: &mut Context<'_>) -> Option<Vec<File<'a>>> {
    let mut files = vec![File::new(Cow::Borrowed(first), context.location.clone())];
    loop {
        let last = &files[files.len() - 1];
        let Some(reference) = named(&last.document.content.nested) else { return Some(files) };
        let mut report = context.diagnostics.about(&last.document.origin.0);
        let asset = match last.search.read_text(reference, &mut context.assets) {
            Ok(asset) => asset,
            Err(AssetError { code, cause, .. }) => {
                let message = format_args!("skipping the particle file {}: {cause}", Quoted(reference));
                report.warn(code, reference.span, message);
                return Some(files);
            }
        };
        let chain = || {
            let paths = files.iter().map(File::quoted_path).chain([Quoted(asset.path.as_str()).to_string()]);
            paths.collect::<Vec<_>>().join(" -> ")
        };
        if files.iter().any(|file| file.location.as_ref() == Some(&asset.path)) {
            report.error(
                NESTING_CYCLE,
                reference.span,
                format_args!("particle files form a cycle: {}", chain()),
            );
            return None;
        }
        if files.len() > DEEPEST {
            let message = format_args!("particle files are nested more than {DEEPEST} deep: {}", chain());
            report.error(Code::OVER_LIMIT, reference.span, message);
            return None;
        }
        let shown = context.assets.source().display_path(&asset.path);
        let document = parse(shown, &asset.bytes, &context.limits, &mut context.diagnostics)?;
        files.push(File::new(Cow::Owned(document), Some(asset.path)));
    }
}
