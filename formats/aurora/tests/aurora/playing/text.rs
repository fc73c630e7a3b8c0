//! Models as text in which `;` stands for a line end, and their import.

use emberlane::Effect;
use emberlane_aurora::Aurora;
use emberlane_common::{
    Code, Context, Imported, Limits, MemorySource,
    testing::{self, Outcome, Player},
};

/// A TGA file of one grey pixel.
pub fn pixel(grey: u8) -> [u8; 19] {
    [0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 8, 0, grey]
}

/// A model's parts, and the files around it. Its own file is `fx/m.mdl`, and the texture `dot` exists.
#[derive(Clone)]
pub struct Text {
    header: String,
    nodes: String,
    animations: String,
    files: MemorySource,
    pub limits: Limits,
}

pub fn nodes(nodes: &str) -> Text {
    let files = MemorySource::default().with("textures/dot.tga", pixel(255));
    Text {
        header: String::new(),
        nodes: nodes.into(),
        animations: String::new(),
        files,
        limits: Limits::default(),
    }
}

/// The emitter `e`. Unless `fields` say otherwise, its sprites are 1 m wide and live for ever.
pub fn emitter(fields: &str) -> Text {
    nodes(&format!("node emitter e;texture dot;sizeStart 1;sizeEnd 1;lifeExp -1;{fields};endnode"))
}

/// An emitter of one particle, which is born at the start.
pub fn single(fields: &str) -> Text {
    emitter(&format!("update Single;birthrate 1;{fields}"))
}

/// An emitter of 2,000 particles, which are born at the start.
pub fn cloud(fields: &str) -> Text {
    emitter(&format!("update Explosion;birthrate 2000;{fields}")).animation("impact", "event 0 detonate")
}

/// A model of one triangle, with these fields besides.
pub fn triangle(fields: &str) -> Text {
    nodes(&format!("node trimesh t;verts;0 0 0;1 0 0;0 1 0;faces;0 1 2 0 0 0 0 0;{fields};endnode"))
}

impl Text {
    pub fn header(mut self, lines: &str) -> Self {
        self.header += &format!("{lines};");
        self
    }

    pub fn node(mut self, type_and_name: &str, fields: &str) -> Self {
        self.nodes += &format!(";node {type_and_name};{fields};endnode");
        self
    }

    pub fn animation(mut self, name: &str, content: &str) -> Self {
        self.animations += &format!("newanim {name} m;{content};doneanim {name} m;");
        self
    }

    /// Adds an `impact` of 10 s with these keys for `e`.
    pub fn keyed(self, keys: &str) -> Self {
        self.animation("impact", &format!("length 10;node emitter e;{keys};endnode"))
    }

    pub fn file(mut self, path: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.files = self.files.with(path, bytes);
        self
    }

    /// Adds another model as `NAME.mdl`.
    pub fn model(self, name: &str, model: &Self) -> Self {
        self.file(&format!("models/{name}.mdl"), model.named(name))
    }

    pub fn named(&self, name: &str) -> String {
        let Self { header, nodes, animations, .. } = self;
        format!("newmodel {name};{header}beginmodelgeom m;{nodes};endmodelgeom m;{animations}donemodel m")
            .replace(';', "\n")
    }

    /// The import, without the warning that immortal particles pile up, which most tests' do.
    pub fn import_with(&self, prepare: impl FnOnce(&mut Context<'_>)) -> Outcome {
        let mut outcome = self.import_whole(prepare);
        outcome.diagnostics.retain(|warning| !warning.message.starts_with("these particles never die"));
        outcome
    }

    pub fn import_whole(&self, prepare: impl FnOnce(&mut Context<'_>)) -> Outcome {
        testing::import(&Aurora, "fx/m.mdl", self.named("m"), &self.files, self.limits, prepare)
    }

    /// The import, which must have exactly these warnings: each a code and the text that it marks.
    #[track_caller]
    pub fn warned(&self, expected: &[(Code, &str)]) -> Imported {
        self.import_with(|_| {}).with_warnings(expected)
    }

    /// Checks that the import fails for being over a limit, and says so at `marked`.
    #[track_caller]
    pub fn assert_over_limit(&self, marked: &str) {
        let outcome = self.import_with(|_| {});
        assert!(outcome.value.is_none());
        assert_eq!(outcome.found(), [(Code::OVER_LIMIT, marked)]);
    }

    #[track_caller]
    pub fn effect(&self) -> Effect {
        self.warned(&[]).effect
    }

    #[track_caller]
    pub fn play(&self) -> Player {
        Player::new(&self.effect())
    }
}
