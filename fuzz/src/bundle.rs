//! One input as an effect file, the files beside it, and the host's choices.
//!
//! A line `>>> NAME` ends one file and starts the next, so any plain file is a bundle too. The words in a file
//! named `options` set the [`LoadOptions`].

use emberlane::effect::Axes;
use emberlane::glam::Vec2;
use emberlane_formats::{AssetPath, Cloud, Conversion, Dimensions, LoadOptions, MemorySource};

const SEPARATOR: &[u8] = b"\n>>> ";
/// That of the effect file, from which the other names count.
const FOLDER: &str = "fx";

/// Small images under the names that the seeds use. Painting a stand-in takes longer than all the rest of a load.
const IMAGES: [(&[u8], &str); 2] = [
    (
        include_bytes!("../seeds/textures/rgba.png"),
        "dot.png bar.png lava.png textures/glow.png textures/star.png run1.png run_2.png",
    ),
    (
        include_bytes!("../seeds/textures/rgba.tga"),
        "spark.tga fx_arc.tga fx_cloud.tga fx_flame.tga fx_flare.tga fx_rings.tga fx_stone.tga",
    ),
];

pub struct Bundle<'a> {
    pub main: &'a [u8],
    /// Of `main`, in `source`.
    pub path: String,
    pub source: MemorySource,
    pub options: LoadOptions,
}

impl<'a> Bundle<'a> {
    /// The first file gets this `name`.
    pub fn new(name: &str, input: &'a [u8]) -> Self {
        let (path, mut source, mut options) =
            (format!("{FOLDER}/{name}"), MemorySource::default(), options());
        for (bytes, names) in IMAGES {
            source =
                names.split(' ').fold(source, |source, name| source.with(&format!("{FOLDER}/{name}"), bytes));
        }
        let (main, mut rest) = split(input, SEPARATOR);
        while !rest.is_empty() {
            let (file, after) = split(rest, SEPARATOR);
            let (name, bytes) = split(file, b"\n");
            let path = format!("{FOLDER}/{}", String::from_utf8_lossy(name));
            if name == b"options" {
                bytes.split(u8::is_ascii_whitespace).for_each(|word| choose(word, &mut options));
            } else if AssetPath::new(&path).is_some() {
                source = source.with(&path, bytes);
            }
            rest = after;
        }
        Self { main, source: source.with(&path, main), path, options }
    }
}

/// What comes before and after the first `separator`. Without one, all comes before.
fn split<'a>(bytes: &'a [u8], separator: &[u8]) -> (&'a [u8], &'a [u8]) {
    let found = (0..bytes.len()).find(|&at| bytes[at] == separator[0] && bytes[at..].starts_with(separator));
    found.map_or((bytes, &[]), |at| (&bytes[..at], &bytes[at + separator.len()..]))
}

/// The defaults, but for images that are quick to fill.
pub fn options() -> LoadOptions {
    let mut options = LoadOptions::default();
    (options.limits.image_pixels, options.limits.asset_bytes) = (256 * 256, 1 << 20);
    options
}

fn choose(word: &[u8], LoadOptions { choices, conversion, limits, .. }: &mut LoadOptions) {
    match word {
        b"2d" => choices.dimensions = Some(Dimensions::Two),
        b"3d" => choices.dimensions = Some(Dimensions::Three),
        b"unmirrored" => choices.unmirrored_targets = true,
        b"gravity" => choices.gravity = Some(Vec2::new(3.0, -50.0)),
        b"brightness" => choices.brightness_as_alpha = true,
        b"image" => choices.cloud = Some(Cloud::Image("cloud.png".into())),
        b"entity" => {
            choices.cloud = Some(Cloud::Entity { name: "dot".into(), folders: vec!["level".into()] })
        }
        b"points" => choices.cloud = Some(Cloud::Points(vec![Vec2::ZERO, Vec2::ONE])),
        b"ordered" => choices.cloud_in_order = true,
        b"convert" => *conversion = Conversion::to(Axes::Z_UP, 100.0),
        b"few-values" => (limits.values, limits.nesting, limits.model_bytes) = (60, 4, 6000),
        b"few-bytes" => (limits.asset_bytes, limits.walk_entries, limits.walk_bytes) = (600, 4, 100),
        b"few-characters" => (limits.file_bytes, limits.text_bytes) = (1200, 800),
        b"few-diagnostics" => limits.diagnostics = 2,
        _ => {}
    }
}
