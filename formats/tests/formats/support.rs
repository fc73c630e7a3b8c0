//! A small effect in each format, and the sample effects.

use std::{fs, ops::Range, path::Path};

use emberlane_formats::{Code, Diagnostic, LoadError, LoadOptions, Loaded, MemorySource, load_from};
use tempfile::TempDir;

/// An effect whose numbers are of every kind. `IMAGE` stands for the path of its texture.
#[derive(Clone, Copy)]
pub struct Example {
    pub file: &'static str,
    pub text: &'static str,
}

pub const AURORA: Example = Example {
    file: "a.mdl",
    text: "newmodel a\nbeginmodelgeom a\nnode emitter jet\ntexture IMAGE\ninherit 1\nxgrid 2\nlifeExp 0.5\n\
           endnode\nendmodelgeom a\nnewanim on a\nlength 1\nnode emitter jet\nbirthratekey 2\n0 10\n1 20\n\
           endnode\ndoneanim on a\ndonemodel a\n",
};
pub const FISSION: Example = Example {
    file: "a.txt",
    text: "maxParticles = 20;\nimageFileName = IMAGE;\nemitSpeed = 0.5;\nparticleLifeMs = 900;\n\
           velocityXY = 1.5, -2.5;\n",
};
pub const MODOKI: Example = Example {
    file: "a.particle.json",
    text: r#"{ "maxParticles": 20, "looping": true, "drag": 0.5, "gravity": [0, -9.8, 0],
        "render": { "texture": "IMAGE" } }"#,
};
pub const NATIVE: Example = Example {
    file: "a.ember",
    text: "version = 1\ntextures = [\"IMAGE\"]\nlooping = true\n[[emitters]]\nrate = 0.5\n\
           bursts = [{ count = 20, time = 0.25 }]\n[[pools]]\ngravity = [0, -9.8, 0]\n",
};
pub const ROCKET_CLUB: Example = Example {
    file: "a.ini",
    text: "[texture]\nname = IMAGE\nrows = 2\n[emitter0]\nspawnRate = 0.5\nmaxParticles = 20\n\
           [stage1]\nlifeTime = 1.5\n",
};
/// It names its image by the GUID in [`sidecar`].
pub const TALESMITH: Example = Example {
    file: "a.tparticles",
    text: r#"{ "settings": { "maxParticles": 20, "looping": true, "duration": 0.5, "initial": { "size": [1.5, 2] },
        "renderer": { "texture": "ab0000000000000000000000000000cd" } } }"#,
};
pub const EXAMPLES: [Example; 6] = [AURORA, FISSION, MODOKI, NATIVE, ROCKET_CLUB, TALESMITH];

/// The files of a tree, by path.
pub type Files = Vec<(String, Vec<u8>)>;

impl Example {
    /// The text, naming the image whose path is `stem` and the format's usual extension.
    pub fn naming(self, stem: &str) -> String {
        let extension = if self.file == AURORA.file { "" } else { ".png" };
        self.text.replace("IMAGE", &format!("{stem}{extension}"))
    }

    /// Loads `bytes` in the example's place, beside an image `glow`.
    pub fn load(self, bytes: impl AsRef<[u8]>, options: &LoadOptions) -> Result<Loaded, LoadError> {
        load_from(&source(&image_files("glow")).with(self.file, bytes.as_ref()), self.file, options)
    }
}

/// One image of 2 × 2 pixels, as each format needs it.
pub fn image_files(stem: &str) -> Files {
    [("png", png()), ("tga", tga()), ("png.meta", sidecar())]
        .map(|(extension, bytes)| (format!("{stem}.{extension}"), bytes))
        .into()
}

/// The colour of each of its pixels.
pub const PIXEL: [u8; 4] = [10, 20, 10, 128];

fn png() -> Vec<u8> {
    let (mut file, pixels) = (Vec::new(), PIXEL.repeat(4));
    let mut encoder = png::Encoder::new(&mut file, 2, 2);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    file
}

fn tga() -> Vec<u8> {
    [&[0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 2, 0, 32, 8][..], &PIXEL.repeat(4)].concat()
}

fn sidecar() -> Vec<u8> {
    br#"{ "guid": "ab0000000000000000000000000000cd" }"#.into()
}

pub fn source(files: &Files) -> MemorySource {
    files.iter().fold(MemorySource::default(), |source, (path, bytes)| source.with(path, bytes.as_slice()))
}

/// The files of `effects/`. Each image is the small one, which is far quicker to decode.
pub fn samples() -> Files {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../effects");
    let (mut files, mut folders) = (Files::new(), vec![String::new()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(root.join(&folder)).unwrap().map(Result::unwrap) {
            let path = format!("{folder}{}", entry.file_name().display());
            match path.rsplit_once('.') {
                None => folders.push(format!("{path}/")),
                Some((_, "md")) => {}
                Some((_, "png")) => files.push((path, png())),
                Some((_, "tga")) => files.push((path, tga())),
                Some(_) => files.push((path, fs::read(entry.path()).unwrap())),
            }
        }
    }
    files
}

/// The same on disk.
pub fn tree(files: &[(impl AsRef<Path>, impl AsRef<[u8]>)]) -> TempDir {
    let root = tempfile::tempdir().unwrap();
    for (path, bytes) in files {
        let path = root.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    root
}

/// Where the decimal numbers are, without their minus signs. What is in quotes, and what is as long as a
/// colour in hex, is left out.
pub fn numbers(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut start, mut is_quoted) = (Vec::new(), 0, false);
    for piece in text.split_inclusive([' ', '\n', ',', ';', '=', ':', '[', ']', '{', '}', '"']) {
        let word = piece.get(..piece.len() - 1).unwrap_or_default();
        let digits = word.strip_prefix('-').unwrap_or(word);
        let is_decimal = digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
        if !is_quoted && is_decimal && digits.len() < 8 && digits.parse::<f64>().is_ok() {
            found.push(start + word.len() - digits.len()..start + word.len());
        }
        is_quoted = (is_quoted != piece.ends_with('"')) && !piece.ends_with('\n');
        start += piece.len();
    }
    found
}

/// What a load has said, whether or not it has failed.
pub fn diagnostics(result: &Result<Loaded, LoadError>) -> &[Diagnostic] {
    result.as_ref().map_or_else(|error| &error.diagnostics, |loaded| &loaded.diagnostics)
}

pub fn has(result: &Result<Loaded, LoadError>, code: Code) -> bool {
    diagnostics(result).iter().any(|diagnostic| diagnostic.code == code)
}
