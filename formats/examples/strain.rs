//! Writes the files behind the figures in `docs/limits.md`, about 1.5 GB of them, into a folder.
//!
//! A name starts with `large` for an ordinary effect of some size, `past` for one that is just past a
//! default limit, and `worst` for one that costs all that we know how to make it.

use std::{env, error::Error, fs, io, path::PathBuf};

use emberlane::Effect;
use emberlane_formats::{Limits, native};

/// The extension, and the text before, in and after a list of any length.
type Pattern = (&'static str, [&'static str; 3]);

/// Each has a curve, a mesh or a section that is repeated, and the bytes of the largest real file that we know.
#[rustfmt::skip]
const ORDINARY: [(Pattern, usize); 6] = [
    (("mdl", ["newmodel a\nbeginmodelgeom a\nnode trimesh a\nverts\n", "0.125 -1.5 2.75\n", "endnode\nendmodelgeom a\ndonemodel a\n"]), 838_548),
    (("txt", ["maxParticles = 9;\nscaleParam = 1", ",\n    1.25, 100", ";"]), 377),
    (("particle.json", ["{ \"sizeOverLife\": { \"points\": [", "{ \"t\": 0.5, \"v\": 1.25 },\n", "{ \"t\": 1, \"v\": 1 }] } }"]), 1776),
    (("ini", ["[emitter0]\n[stage1]\n", "lifeTime = 1.25\n", ""]), 983),
    (("tparticles", ["{ \"settings\": { \"sizeOverLifetime\": { \"size\": [", "{ \"time\": 0.5, \"value\": 1.25 },\n", "{ \"time\": 1, \"value\": 1 }] } } }"]), 4418),
    (("ember", ["version = 2\n[[pools]]\nlook.alpha = [", "    [0.5, 1.25],\n", "]"]), 5000),
];

struct Folder(PathBuf);

fn main() -> Result<(), Box<dyn Error>> {
    let folder = Folder(env::args_os().nth(1).ok_or("name a folder to write to")?.into());
    fs::create_dir_all(&folder.0)?;
    let limits = Limits::default();
    let [text_bytes, file_bytes] = [limits.text_bytes, limits.file_bytes].map(|bytes| bytes as usize);

    for (pattern @ (extension, [_, item, _]), real_bytes) in ORDINARY {
        for bytes in [10 * real_bytes, 80_000, 800_000] {
            folder.repeat(&format!("large-{bytes}"), pattern, bytes / item.len())?;
        }
        folder.repeat("past-text", pattern, text_bytes / item.len())?;
        folder.repeat("past-values", pattern, limits.values)?;
        fs::File::create(folder.0.join(format!("past-file.{extension}")))?.set_len(limits.file_bytes + 1)?;
        folder.write(&format!("past-decoded.{extension}"), vec![0x80; text_bytes])?;
    }
    fs::remove_file(folder.0.join("past-values.mdl"))?;
    folder.repeat(
        "past-model",
        ("mdl", ["newmodel a\nbeginmodelgeom a\n", "node dummy a\nendnode\n", ""]),
        1_500_000,
    )?;
    for (extension, start) in [("particle.json", "{\"a\":"), ("tparticles", "{\"a\":"), ("ember", "a = ")] {
        folder.repeat("past-nesting", (extension, [start, "[", ""]), text_bytes - 9)?;
    }
    let scene = ["{\"entities\":[", "{\"components\":[{\"type\":\"ParticleEmitter\"}]},", "{}]}"];
    folder.repeat("past-emitters", ("tscene", scene), limits.values / 8 - 9)?;
    folder.write("past-values.emberc", baked(|effect| effect.opening = vec![0; file_bytes - 999]))?;
    for bytes in [80_000, 800_000] {
        folder.write(
            &format!("large-{bytes}.emberc"),
            baked(|effect| effect.properties = vec![("name".into(), "value".into()); bytes / 12]),
        )?;
    }
    folder.write("huge.png", png(8192, 4097)?)?;
    folder.write("past-image.ember", "version = 2\ntextures = ['huge.png']")?;
    for image in images() {
        folder.write(&image, png(8192, 672)?)?;
    }
    worst(&folder, &limits, "long", text_bytes - (6 << 20))?;
    worst(&folder, &limits, "middling", text_bytes / 4)?;
    worst(&folder, &limits, "short", 0)
}

/// Together they just fit the limit on assets.
fn images() -> Vec<String> {
    (0..12).map(|index| format!("{index}.png")).collect()
}

/// Each has this many bytes of padding, fills its text with what is dearest to parse or to keep, and fills all
/// that is left with pixels.
fn worst(folder: &Folder, limits: &Limits, kind: &str, padding_bytes: usize) -> Result<(), Box<dyn Error>> {
    let (values, padding, images) = (limits.values - 999, "a".repeat(padding_bytes), images());
    let write = |extension: &str, text: String| folder.write(&format!("worst-{kind}.{extension}"), text);
    let ember = format!("version = 2\ntextures = {images:?}\nname = '{padding}'\nproperties = [");
    write("ember", ember + &"['a' , 'a' ] , # a\n".repeat(values / 3) + "]")?;
    let text = "a".repeat(1 + padding_bytes / 760_000);
    folder.write(
        &format!("worst-{kind}.emberc"),
        baked(|effect| {
            effect.textures = images.iter().map(emberlane::effect::Texture::new).collect();
            effect.properties = vec![(text.clone(), text); values * 5 / 3];
        }),
    )?;

    // The last child is parsed while the other images are held.
    let unknown = format!("\"name\":\"{padding}\",\"a\":[{}0]", "{\"a\":[[0]]},".repeat(values / 4));
    let mut entries = Vec::new();
    for (index, image) in images.iter().enumerate() {
        let (child, rest) =
            (format!("{kind}{index}.particle.json"), if index == 11 { &unknown } else { "\"a\":0" });
        folder.write(&child, format!("{{\"render\":{{\"texture\":\"{image}\"}},{rest}}}"))?;
        entries.push(format!("{{\"trigger\":\"death\",\"effect\":\"{child}\"}}"));
        folder.write(&format!("{image}.meta"), format!("{{\"guid\":\"{:032}\"}}", index + 1))?;
    }
    write("particle.json", format!("{{\"subEmitters\":[{}],{unknown}}}", entries.join(",")))?;

    // Each burst is held with all its defaults, in the scene and in a prefab.
    let emitter = |guid, bursts| {
        let bursts = vec!["{}"; bursts].join(",");
        let settings = format!(
            r#""renderer":{{"texture":"{guid:032}"}},"emission":{{"enabled":false,"bursts":[{bursts}]}}"#
        );
        format!(r#"{{"type":"ParticleEmitter","data":{{"settings":{{{settings}}}}}}}"#)
    };
    let (guid, heavy) =
        (format!("{:032}", 99 + padding_bytes), vec![emitter(12, 4096); values / 4 / 4200].join(","));
    let entity = format!(r#"{{"components":[{heavy}],"name":"{padding}"}}"#);
    folder.write(&format!("{kind}.tprefab"), format!(r#"{{"entities":[{entity}]}}"#))?;
    folder.write(&format!("{kind}.tprefab.meta"), format!(r#"{{"guid":"{guid}"}}"#))?;
    let light = Vec::from_iter((1..=12).map(|guid| emitter(guid, 0))).join(",");
    write(
        "tscene",
        format!(r#"{{"entities":[{{"components":[{light}]}},{entity},{{"prefab":{{"asset":"{guid}"}}}}]}}"#),
    )?;

    let crowd = format!(
        r#"{{"entities":[{}{{"components":[{light}],"name":"{padding}"}}]}}"#,
        "{},".repeat(values / 4)
    );
    folder.write(&format!("worst-{kind}-crowd.tscene"), crowd)?;

    write(
        "txt",
        format!("maxParticles = 9;\nimageFileName = {},;\nsfxFileName = a{padding};", images.join(", ")),
    )?;
    let mut plan = format!("[General]\nname = a{padding}\nnumParticles = 12\n");
    for (index, image) in images.iter().enumerate() {
        let sections = "[a]\na=1\n".repeat(if index == 11 { values / 2 } else { 0 });
        folder.write(
            &format!("{index}.ini"),
            format!("[texture]\nname = {image}\n[emitter0]\n[stage1]\n{sections}"),
        )?;
        plan += &format!("[Particle{index}]\nassetName = particle:{index}.ini\n");
    }
    write("ini", plan)?;

    // Runs of 128 black pixels.
    let tga = [
        &[0, 0, 10, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 32, 128, 2, 32, 8][..],
        &[255, 0, 0, 0, 0].repeat(64 * 640),
    ]
    .concat();
    let mut model = format!("newmodel a\nbeginmodelgeom a\n# {padding}\n");
    for index in 0..12 {
        folder.write(&format!("{index}.tga"), &tga)?;
        model += &format!("node emitter e{index}\nlifeExp 1\nbirthrate 1\ntexture {index}\nendnode\n");
    }
    Ok(write(
        "mdl",
        model + "node trimesh a\n" + &"a\n".repeat(900_000) + "endnode\nendmodelgeom a\ndonemodel a\n",
    )?)
}

impl Folder {
    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> io::Result<()> {
        fs::write(self.0.join(name), bytes)
    }

    fn repeat(&self, stem: &str, (extension, [start, item, end]): Pattern, count: usize) -> io::Result<()> {
        self.write(&format!("{stem}.{extension}"), [start, &item.repeat(count), end].concat())
    }
}

fn baked(fill: impl FnOnce(&mut Effect)) -> Vec<u8> {
    let mut effect = Effect::default();
    fill(&mut effect);
    native::bake(&effect)
}

fn png(width: u32, height: u32) -> Result<Vec<u8>, png::EncodingError> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fastest);
    encoder.write_header()?.write_image_data(&vec![0; (4 * width * height) as usize])?;
    Ok(file)
}
