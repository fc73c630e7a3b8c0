use emberlane_aurora::{
    Document,
    document::{Controller, Node, Tracks},
};
use emberlane_common::{Code, Diagnostic, Limits, testing};

pub type Outcome = testing::Outcome<Document>;

pub fn parse_with(bytes: impl AsRef<[u8]>, limits: Limits) -> Outcome {
    let is_too_large = bytes.as_ref().len() as u64 > limits.file_bytes;
    let outcome = testing::parse(emberlane_aurora::parse, "fx.mdl", bytes, limits);
    let has_place = |it: &Diagnostic| it.span.is_some() || it.code == Code::TOO_MANY_DIAGNOSTICS;
    assert!(is_too_large || outcome.diagnostics.iter().all(has_place), "{:#?}", outcome.diagnostics);
    outcome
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
