//! Files from a few words, and their effects at play.

use std::collections::BTreeMap;
use std::io::Write;

use base64::{Engine, prelude::BASE64_STANDARD};
use emberlane::glam::Affine3A;
use emberlane::{CompileOptions, Effect, Program, Spawn};
pub use emberlane_common::testing::{Outcome, Player, assert_near, mean, png, range};
use emberlane_common::{Limits, MemorySource, testing};
use emberlane_particle_designer::{Document, ParticleDesigner};
use flate2::{Compression, write::GzEncoder};

/// Where the file under test lies among the assets. Its content tells its syntax.
pub const LOCATION: &str = "fx/main.plist";
/// The colour of each pixel of `dot.png`, which is 4 wide and 2 high.
pub const PIXEL: [u8; 4] = [200, 100, 50, 128];
/// What a file has unless its words say otherwise. A word with no value takes its key out.
const USUAL: &str = "maxParticles=1000 duration=-1 particleLifespan=2 blendFuncSource=1 blendFuncDestination=771 \
    textureFileName=dot.png";

/// The keys and values of words such as `speed=5`.
pub fn entries(words: &str) -> Vec<(&str, &str)> {
    let words = USUAL.split_whitespace().chain(words.split_whitespace());
    let all = BTreeMap::from_iter(words.map(|word| word.split_once('=').unwrap()));
    all.into_iter().filter(|(_, value)| !value.is_empty()).collect()
}

pub fn plist(words: &str) -> String {
    let entry = |(key, value): (&str, &str)| {
        let tag = if value.parse::<f64>().is_ok() { "real" } else { "string" };
        format!("\t<key>{key}</key>\n\t<{tag}>{value}</{tag}>\n")
    };
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!DOCTYPE plist PUBLIC \"-//Apple//DTD PLIST 1.0//EN\" \"a.dtd\">\n\
        <plist version=\"1.0\">\n<dict>\n{}</dict>\n</plist>\n",
        String::from_iter(entries(words).into_iter().map(entry))
    )
}

pub fn binary(words: &str) -> Vec<u8> {
    let value = |text: &str| text.parse::<f64>().map_or_else(|_| text.into(), plist::Value::Real);
    binary_of(plist::Dictionary::from_iter(entries(words).into_iter().map(|(key, text)| (key, value(text)))))
}

pub fn binary_of(value: impl Into<plist::Value>) -> Vec<u8> {
    let mut bytes = Vec::new();
    value.into().to_writer_binary(&mut bytes).unwrap();
    bytes
}

/// The words have a property list's keys, whose endings become attributes.
pub fn pex(words: &str) -> String {
    const ENDINGS: [&str; 8] = ["x", "y", "Red", "Green", "Blue", "Alpha", "FileName", "ImageData"];
    const ATTRIBUTES: [&str; 8] = ["x", "y", "red", "green", "blue", "alpha", "name", "data"];
    let mut elements = BTreeMap::<_, String>::new();
    for (key, value) in entries(words) {
        let split = ENDINGS.iter().zip(ATTRIBUTES).find_map(|(end, it)| Some((key.strip_suffix(end)?, it)));
        let (element, attribute) = split.unwrap_or((key, "value"));
        *elements.entry(element).or_default() += &format!(" {attribute}=\"{value}\"");
    }
    let lines = elements.iter().map(|(element, attributes)| format!("  <{element}{attributes}/>\n"));
    format!("<particleEmitterConfig>\n{}</particleEmitterConfig>\n", String::from_iter(lines))
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// The word that embeds these bytes.
pub fn embedding(bytes: &[u8]) -> String {
    format!("textureImageData={}", BASE64_STANDARD.encode(bytes))
}

/// A PNG whose header has this size and colour type, whatever its `rows` hold.
pub fn forged_png(side: u32, color_type: u8, rows: &[u8]) -> Vec<u8> {
    let mut packed = flate2::write::ZlibEncoder::new(Vec::new(), Compression::fast());
    packed.write_all(rows).unwrap();
    let header = [&b"IHDR"[..], &side.to_be_bytes(), &side.to_be_bytes(), &[8, color_type, 0, 0, 0]].concat();
    let mut file = b"\x89PNG\r\n\x1a\n".to_vec();
    for chunk in [header, [b"IDAT", &packed.finish().unwrap()[..]].concat(), b"IEND".into()] {
        let mut sum = flate2::Crc::new();
        sum.update(&chunk);
        file.extend([&(chunk.len() as u32 - 4).to_be_bytes()[..], &chunk, &sum.sum().to_be_bytes()].concat());
    }
    file
}

/// An uncompressed TIFF of one pixel with straight alpha, but for the `changed` tags. A tag of 0 is left out.
pub fn tiff(pixel: [u8; 4], changed: &[(u16, u32)]) -> Vec<u8> {
    let usual = [(256, 1), (257, 1), (258, 8), (259, 1), (262, 2), (273, 8), (277, 4), (279, 4), (338, 2)];
    let mut tags = BTreeMap::from_iter(usual.iter().chain(changed).copied());
    tags.retain(|_, value| *value != 0);
    let mut file = [&b"II*\0\x0c\0\0\0"[..], &pixel, &(tags.len() as u16).to_le_bytes()].concat();
    for (tag, value) in tags {
        let kind = if [258, 259, 262, 277, 338].contains(&tag) { 3 } else { 4 };
        file.extend([&tag.to_le_bytes()[..], &[kind, 0, 1, 0, 0, 0], &value.to_le_bytes()].concat());
    }
    file.extend([0; 4]);
    file
}

pub fn import_with(bytes: impl AsRef<[u8]>, assets: &MemorySource, limits: Limits) -> Outcome {
    testing::import(&ParticleDesigner, LOCATION, bytes, assets, limits, |_| {})
}

pub fn import(bytes: impl AsRef<[u8]>) -> Outcome {
    import_with(
        bytes,
        &MemorySource::default().with("fx/dot.png", png(4, 2, |_, _| PIXEL)),
        Limits::default(),
    )
}

pub fn parse(bytes: impl AsRef<[u8]>) -> Outcome<Document> {
    testing::parse(emberlane_particle_designer::parse, LOCATION, bytes, Limits::default())
}

/// Spawns an effect with exact colours.
#[track_caller]
pub fn start(effect: &Effect, transform: Affine3A) -> Player {
    let mut options = CompileOptions::default();
    options.float_colors = true;
    Player::spawned(
        &Program::compile_with(effect, &options).unwrap(),
        Spawn::with_transform(transform).seeded(1),
    )
}

/// Plays a file at the origin. It must load without a warning.
#[track_caller]
pub fn play(bytes: impl AsRef<[u8]>) -> Player {
    start(&import(bytes).clean().effect, Affine3A::IDENTITY)
}
