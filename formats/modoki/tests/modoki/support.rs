use emberlane::{
    Effect,
    effect::{Geometry, Pool, Sprite},
};
use emberlane_common::{
    AssetPath, AssetSource, Code, Context, Diagnostic, Diagnostics, Format, Imported, Limits, MemorySource,
    Severity,
};
use emberlane_modoki::{Document, Modoki};

/// An effect that uses most fields, and loads without a warning.
pub const FULL: &str = include_str!("full.particle.json");
/// Where the file under test lies among the assets.
pub const LOCATION: &str = "game/fx/main.particle.json";

pub struct Outcome {
    pub imported: Option<Imported>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Outcome {
    /// Each diagnostic's code, and the text that it points at.
    pub fn found(&self) -> Vec<(Code, &str)> {
        let marked = |diagnostic| marked_text(diagnostic).unwrap_or_default();
        self.diagnostics.iter().map(|diagnostic| (diagnostic.code, marked(diagnostic))).collect()
    }

    /// The import, which must have succeeded with exactly these warnings.
    #[track_caller]
    pub fn with_warnings(self, expected: &[(Code, &str)]) -> Imported {
        assert_eq!(self.found(), expected, "{:#?}", self.diagnostics);
        self.imported.expect("warnings should not fail the import")
    }

    /// The first error, which a failed import must have, with a line.
    #[track_caller]
    pub fn error(&self) -> &Diagnostic {
        assert!(self.imported.is_none(), "the import should fail");
        let error =
            self.diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error).unwrap();
        assert!(error.position().is_some() && marked_text(error).is_some(), "{error:?}");
        error
    }
}

pub fn marked_text(diagnostic: &Diagnostic) -> Option<&str> {
    diagnostic.file.text()?.get(diagnostic.span?.range())
}

pub fn import_with(bytes: impl AsRef<[u8]>, assets: &dyn AssetSource, limits: Limits) -> Outcome {
    let mut context = Context::new(assets, limits);
    context.location = AssetPath::new(LOCATION);
    let imported = Modoki.import(LOCATION.as_ref(), bytes.as_ref(), &mut context);
    Outcome { imported, diagnostics: context.diagnostics.into_vec() }
}

pub fn import(bytes: impl AsRef<[u8]>) -> Outcome {
    import_with(bytes, &MemorySource::default(), Limits::default())
}

/// The effect of an object with these members, which must load with exactly these warnings.
#[track_caller]
pub fn warned(members: &str, expected: &[(Code, &str)]) -> Effect {
    import(format!("{{{members}}}")).with_warnings(expected).effect
}

#[track_caller]
pub fn clean(members: &str) -> Effect {
    warned(members, &[])
}

#[track_caller]
pub fn pool(members: &str) -> Pool {
    clean(members).pools.remove(0)
}

/// Checks that `members` gives one warning at `marked`, and the same effect as `meant`.
#[track_caller]
pub fn assert_acts_as(members: &str, code: Code, marked: &str, meant: &str) {
    assert_eq!(warned(members, &[(code, marked)]), clean(meant), "{members}");
}

pub fn parse(text: &str) -> Option<Document> {
    let limits = Limits::default();
    emberlane_modoki::parse(LOCATION, text.as_bytes(), &limits, &mut Diagnostics::new(&limits))
}

#[track_caller]
pub fn sprite(pool: &Pool) -> Sprite {
    let Geometry::Sprite(sprite) = pool.draw.geometry else { panic!("the pool should draw sprites") };
    sprite
}
