use emberlane_aurora::{
    Document,
    document::{Controller, Node, Tracks},
};
use emberlane_common::{Code, Diagnostic, Diagnostics, Limits, Severity};

pub struct Outcome {
    pub document: Option<Document>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Outcome {
    /// The document, which must have exactly these warnings: each a code and the text that it marks,
    /// which is empty in a binary model.
    #[track_caller]
    pub fn with_warnings(self, expected: &[(Code, &str)]) -> Document {
        assert_eq!(found(&self.diagnostics), expected, "{:#?}", self.diagnostics);
        assert!(self.diagnostics.iter().all(|diagnostic| diagnostic.span.is_some()));
        self.document.expect("warnings should not fail the parse")
    }

    #[track_caller]
    pub fn clean(self) -> Document {
        self.with_warnings(&[])
    }

    /// The error, which a failed parse must have, with a place.
    #[track_caller]
    pub fn error(&self) -> &Diagnostic {
        assert!(self.document.is_none(), "the parse should fail");
        let error =
            self.diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error).unwrap();
        assert!(error.span.is_some(), "{error:?}");
        error
    }
}

/// Each diagnostic's code, and the text that it marks.
pub fn found(diagnostics: &[Diagnostic]) -> Vec<(Code, &str)> {
    fn marked(diagnostic: &Diagnostic) -> Option<&str> {
        diagnostic.file.text()?.get(diagnostic.span?.range())
    }
    diagnostics.iter().map(|diagnostic| (diagnostic.code, marked(diagnostic).unwrap_or_default())).collect()
}

pub fn parse_with(bytes: impl AsRef<[u8]>, limits: Limits) -> Outcome {
    let mut diagnostics = Diagnostics::new(&limits);
    let document = emberlane_aurora::parse("fx.mdl", bytes.as_ref(), &limits, &mut diagnostics);
    assert_eq!(document.is_none(), diagnostics.has_error());
    Outcome { document, diagnostics: diagnostics.into_vec() }
}

pub fn parse(bytes: impl AsRef<[u8]>) -> Outcome {
    parse_with(bytes, Limits::default())
}

/// Parses text in which `;` stands for a line end.
pub fn parse_lines(text: &str) -> Outcome {
    parse(text.replace(';', "\n"))
}

pub fn geometry(nodes: &str) -> Outcome {
    parse_lines(&format!("newmodel m;beginmodelgeom m;{nodes};endmodelgeom m;donemodel m"))
}

/// The only node of a model, which must have exactly these warnings.
#[track_caller]
pub fn node(node_type: &str, fields: &str, warnings: &[(Code, &str)]) -> Node {
    geometry(&format!("node {node_type} n;{fields};endnode")).with_warnings(warnings).nodes.remove(0)
}

/// A model with the emitter `e` and the dummy `d`, and an animation with this content.
pub fn animated(content: &str) -> Outcome {
    let nodes = "node emitter e;endnode;node dummy d;endnode";
    parse_lines(&format!(
        "newmodel m;beginmodelgeom m;{nodes};endmodelgeom m;newanim a m;{content};doneanim a m;donemodel m"
    ))
}

/// The time and the first number of each key.
pub fn keys(tracks: &Tracks, controller: Controller) -> Vec<(f32, f32)> {
    tracks
        .get(controller)
        .map_or(&[][..], |track| track.keys())
        .iter()
        .map(|key| (key.time, key.value[0]))
        .collect()
}

pub fn parents(document: &Document) -> Vec<Option<usize>> {
    document.nodes.iter().map(|node| node.parent).collect()
}

#[track_caller]
pub fn assert_near(found: &[f32], expected: &[f32], tolerance: f32) {
    let is_near =
        found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(is_near, "{found:?} should be {expected:?}");
}
