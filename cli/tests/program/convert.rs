//! Converting to the native forms, and to other axes.

use std::path::Path;
use std::{env, fs};

use emberlane::{Effect, Program, Spawn, World, glam::Vec3};
use emberlane_formats::{Code, Image, LoadOptions, format_of_file, load};
use image::{Rgba, RgbaImage};
use serde_json::json;
use walkdir::WalkDir;

use crate::fixtures::png;
use crate::support::{EFFECT, Folder, Outcome, SAMPLES, dot, lit_pixels};

fn state_hashes(effect: &Effect) -> Vec<u64> {
    let mut world = World::new();
    world.spawn(&Program::compile(effect).unwrap(), Spawn::at(Vec3::ONE).seeded(7)).unwrap();
    let step = |_| {
        world.step(0.05);
        world.state_hash()
    };
    (0..20).map(step).collect()
}

/// Converts each effect under `source` to text, and that to the baked form. Only the `allowed` warnings may come.
fn convert_all(source: &Path, allowed: &[Code]) {
    let (folder, mut count) = (Folder::with(""), 0);
    let entries = WalkDir::new(source).into_iter().map(|entry| entry.unwrap().into_path());
    for file in entries.filter(|path| format_of_file(path).unwrap().is_some()) {
        let outcome = Outcome::of(folder.command("convert -o a.ember").arg(&file));
        assert_eq!(outcome.status, 0, "{}: {}", file.display(), outcome.stderr);
        assert!(!folder.expect(0, "convert a.ember -o a.emberc").stderr.contains("note:"));
        let original = load(&file, &LoadOptions::default()).unwrap();
        let missing = original.images.iter().filter(|image| image.is_stand_in).count();
        let hashes = state_hashes(&original.effect);
        for name in ["a.ember", "a.emberc"] {
            let mut native = load(folder.path(name), &LoadOptions::default()).unwrap();
            native.diagnostics.retain(|warning| !allowed.contains(&warning.code));
            let is_same = |(a, b): (&Image, &Image)| a == b || (a.is_stand_in && b.is_stand_in);
            assert!(native.images.iter().zip(&original.images).all(is_same), "{}", file.display());
            assert_eq!(native.diagnostics.len(), missing, "{}: {:?}", file.display(), native.diagnostics);
            assert_eq!(state_hashes(&native.effect), hashes, "{}", file.display());
            for (texture, was) in native.effect.textures.iter_mut().zip(&original.effect.textures) {
                texture.name.clone_from(&was.name);
            }
            for (mesh, was) in native.effect.meshes.iter_mut().zip(&original.effect.meshes) {
                mesh.file.clone_from(&was.file);
            }
            assert_eq!(native.effect.fingerprint(), original.effect.fingerprint(), "{}", file.display());
        }
        count += 1;
    }
    println!("{count} effects");
    assert!(count > 40);
}

#[test]
fn each_of_our_effects_keeps_its_bits_and_its_pixels() {
    convert_all(Path::new(SAMPLES), &[]);
}

#[test]
#[ignore = "needs the corpus, at EMBERLANE_CORPUS"]
fn each_effect_of_the_corpus_keeps_its_bits_and_its_pixels() {
    // Some real models state a turn that their facing ignores.
    convert_all(
        Path::new(&env::var_os("EMBERLANE_CORPUS").expect("EMBERLANE_CORPUS is set")),
        &[Code::NO_EFFECT],
    );
}

fn textured() -> Folder {
    let folder = Folder::with(&dot(json!({ "render": { "texture": "art/Dot.png" } })));
    folder.write("art/Dot.png", png(&RgbaImage::from_pixel(2, 2, Rgba([255, 255, 255, 200]))));
    folder
}

fn texture_name(folder: &Folder, file: &str) -> String {
    load(folder.path(file), &LoadOptions::default()).unwrap().effect.textures.remove(0).name
}

#[test]
fn a_texture_is_copied_only_if_its_name_would_lead_elsewhere() {
    let folder = textured();
    assert_eq!(folder.expect(0, "convert FILE -o a.ember").stderr, "");
    assert_eq!(folder.names(), ["a.ember", "art", EFFECT]);

    folder.write("other/art/Dot.png", png(&RgbaImage::new(1, 1)));
    folder.expect(0, "convert FILE -o other/kept.ember --keep-texture-names");
    assert_eq!(texture_name(&folder, "other/kept.ember"), "art/Dot.png");
    assert!(folder.expect(0, "convert FILE -o other/a.ember").stderr.contains("wrote 1 image to other"));
    let copy = texture_name(&folder, "other/a.ember");
    assert!(copy.starts_with("textures/dot-"), "{copy}");
    assert_eq!(folder.expect(0, "convert FILE -o other/b.emberc").stderr, "");
    assert_eq!(texture_name(&folder, "other/b.emberc"), copy);

    folder.write(&format!("other/{copy}"), "retouched");
    folder.expect(0, "convert FILE -o other/a.ember");
    folder.expect(0, "check --strict other/a.ember");
    assert_eq!(folder.read(&format!("other/{copy}")), b"retouched");
}

#[test]
fn an_image_that_cannot_be_written_leaves_the_old_output() {
    let folder = Folder::with("{}");
    folder.write("a.ember", "old");
    folder.write("textures", "in the way");
    assert!(folder.expect(1, "convert FILE -o a.ember").stderr.contains("cannot make textures"));
    assert_eq!(folder.read("a.ember"), b"old");
    fs::remove_file(folder.path("textures")).unwrap();
    folder.expect(0, "convert FILE -o a.ember");
    folder.expect(0, "check --strict a.ember");
}

#[test]
fn a_native_file_keeps_the_names_of_missing_textures_and_its_comments() {
    let folder = Folder::with("");
    folder.write("a.ember", "version = 1 # mine\ntextures = ['archive/spark']");
    assert!(!folder.expect(0, "convert a.ember -o a.emberc").stderr.contains("comments"));
    assert_eq!(texture_name(&folder, "a.emberc"), "archive/spark");
    folder.expect(0, "convert a.ember -o b.ember");
    assert!(
        folder.read("b.ember").starts_with(b"version = 2 # mine\ntextures = ['archive/spark']\nreplaces = ")
    );
    assert_eq!(folder.names(), ["a.ember", "a.emberc", "b.ember", EFFECT]);
}

#[test]
fn an_upgrade_in_another_folder_has_its_comments_and_its_images() {
    let folder = textured();
    folder.write(
        "a.ember",
        "version = 1\n# Round.\ntextures = ['art/Dot.png']\nemitters = [{ rate = 4, rate_scale = 2 }]\n\
         pools = [{ draw.material.texture = 'art/Dot.png' }]",
    );
    folder.write("other/art/Dot.png", png(&RgbaImage::new(1, 1)));
    folder.expect(0, "convert a.ember -o other/a.ember");
    folder.expect(0, "check --strict other/a.ember");
    assert!(folder.read("other/a.ember").starts_with(b"version = 2\n# Round.\ntextures = [\"textures/dot-"));
}

#[test]
fn includes_stay_in_their_folder_and_are_merged_in_elsewhere() {
    let (folder, text) = (Folder::with(""), "version = 2\nincludes = ['part.ember'] # Mine.");
    folder.write("part.ember", "version = 2\nemitters = [{ rate = 4 }]\npools = [{}]");
    folder.write("a.ember", text);
    folder.write("other/notes", "");
    folder.expect(0, "convert a.ember -o b.ember");
    assert!(
        folder.expect(1, "convert a.ember -o a.ember --scale 2").stderr.contains("would lose its includes")
    );
    assert_eq!([folder.read("a.ember"), folder.read("b.ember")], [text.as_bytes(); 2]);
    assert!(folder.expect(0, "convert a.ember -o other/a.ember").stderr.contains("merged in"));
    assert_eq!(
        load(folder.path("other/a.ember"), &LoadOptions::default()).unwrap().effect.pools[0].name,
        "part"
    );
    // The files that a load has read are also those that hot reload watches.
    assert_ne!(Outcome::of(&mut folder.command("convert a.ember -o part.ember")).status, 0);
}

#[test]
fn a_missing_texture_keeps_its_name_and_its_warning_from_every_format() {
    let guid = "ab0000000000000000000000000000cd";
    let emitter = "node emitter e\nparent m\ntexture spark\nendnode";
    let model = format!(
        "newmodel m\nbeginmodelgeom m\nnode dummy m\nendnode\n{emitter}\nendmodelgeom m\ndonemodel m"
    );
    let fission =
        |line: &str| format!("{line};\nmaxParticles = 60;\nemitSpeed = 10;\nparticleLifeMs = 1000;");
    for (file, text, names) in [
        ("a.mdl", model, &["spark"][..]),
        ("a.txt", fission("imageFileName = art/spark.png"), &["art/spark.png"]),
        ("a.txt", fission("imageFileName = a.png, art/Dot.png, b.png"), &["a.png", "b.png"]),
        ("a.txt", fission("animFileName = art/run"), &["art/run"]),
        ("a.particle.json", dot(json!({ "render": { "texture": "art/spark.png" } })), &["art/spark.png"]),
        (
            "a.ini",
            "[texture]\nname = snow.png\n[emitter0]\nspawnRate = 20\n[stage1]\nlifeTime = 1".into(),
            &["snow.png"],
        ),
        ("a.tparticles", json!({ "settings": { "renderer": { "texture": guid } } }).to_string(), &[guid]),
    ] {
        let folder = textured();
        folder.write(file, text);
        for output in ["k.ember", "k.emberc", "k.ember --keep-texture-names"] {
            folder.expect(0, &format!("convert {file} -o {output}"));
            let stderr =
                folder.expect(1, &format!("check --strict {}", output.split(' ').next().unwrap())).stderr;
            assert!(
                names.iter().all(|name| stderr.contains(&format!("the texture `{name}`"))),
                "{file}: {stderr}"
            );
        }
    }
}

#[test]
fn other_axes_need_a_native_output_and_a_scale_that_compiles() {
    let folder = textured();
    folder.expect(2, "convert FILE -o b.particle.json --up z");
    folder.expect(2, "convert FILE -o a.ember --scale 0");
    folder.expect(0, "convert FILE -o a.ember --scale 10000");
    assert!(folder.expect(1, "convert a.ember -o a.ember --scale 2").stderr.contains("authored.scale"));
}

/// Each file, the flags, and what they do to a vector of its.
type Case = (&'static str, &'static str, fn(Vec3) -> Vec3);

const CASES: [Case; 5] = [
    ("sparks.particle.json", "--up z --handedness left --scale 100", |it| {
        Vec3::new(it.x, it.z, it.y) * 100.0
    }),
    ("native/geyser.ember", "--handedness left", |it| Vec3::new(it.x, it.y, -it.z)),
    ("aurora/chunks.mdl", "--up y --handedness left --scale 2", |it| Vec3::new(it.x, it.z, it.y) * 2.0),
    ("talesmith/forge.tparticles", "--up y --scale 0.01 --units metres", |it| {
        Vec3::new(it.x, -it.y, -it.z) * 0.01
    }),
    ("rocket-club/lava.ini", "--up -z --handedness left", |it| Vec3::new(it.x, -it.z, -it.y)),
];

#[test]
fn the_dump_of_a_converted_effect_is_the_converted_dump() {
    let folder = Folder::with("");
    for (file, flags, convert) in CASES {
        folder.expect(0, &format!("convert SAMPLES/{file} -o a.emberc {flags}"));
        let dump = |file: &str, wind: Vec3| {
            let wind = format!("{},{},{}", wind.x, wind.y, wind.z);
            folder.expect(0, &format!("dump {file} --time 0.5,1.5 --wind {wind}")).rows()
        };
        let wind = Vec3::new(1.0, 2.0, 4.0);
        let (original, converted) = (dump(&format!("SAMPLES/{file}"), wind), dump("a.emberc", convert(wind)));
        assert!(original.len() == converted.len() && original.len() > 20, "{file}");
        for (mut expected, row) in original.into_iter().zip(converted) {
            for at in [2, 5] {
                convert(Vec3::from_slice(&expected[at..])).write_to_slice(&mut expected[at..]);
            }
            expected[9..11].iter_mut().for_each(|size| *size *= convert(Vec3::X).x);
            let is_near = |(a, b): (&f32, &f32)| (a - b).abs() <= 1e-5 * a.abs().max(1.0);
            assert!(expected.iter().zip(&row).all(is_near), "{file}: {row:?} is not {expected:?}");
        }
    }
}

#[test]
fn a_converted_effect_renders_the_same_picture() {
    let folder = Folder::with("");
    for (file, flags, _) in CASES {
        let [original, converted] = ["--seed=1", flags].map(|flags| {
            folder.expect(0, &format!("render SAMPLES/{file} -o a.png --size 64 --time 1 {flags}"));
            folder.picture("a.png")
        });
        let differs = |(a, b): (&u8, &u8)| a.abs_diff(*b) > 8;
        let differing = original.iter().zip(converted.iter()).filter(|&pair| differs(pair)).count();
        assert!(differing * 20 < lit_pixels(&original), "{file}: {differing} of {}", lit_pixels(&original));
    }
}

#[test]
fn a_result_that_would_be_past_the_limits_is_not_written() {
    let folder = Folder::with("{}");
    for output in ["a.ember", "a.emberc", "FILE"] {
        let stderr = folder.expect(1, &format!("convert FILE -o {output} --limit file_bytes=50")).stderr;
        assert!(stderr.contains("the result") && stderr.contains("the limit is 50"), "{stderr}");
    }
    assert_eq!((folder.names().len(), folder.read(crate::support::EFFECT)), (1, b"{}".into()));
}

#[test]
fn a_folder_becomes_a_folder_and_nothing_there_is_replaced() {
    let (folder, effect) = (Folder::with(""), dot(json!({})));
    folder.write("fx/deep/a.particle.json", &effect);
    folder.write("fx/deep/A.tparticles", r#"{ "settings": {} }"#);
    folder.write("fx/rock.prefab", "%YAML 1.1\n--- !u!1 &1\nGameObject:\n  m_Name: Rock\n");
    folder.expect(2, "convert fx -o fx.ember");
    assert_eq!(folder.expect(0, "convert fx -o fx/out").stdout, "wrote 2 effects to fx/out\n");
    folder.expect(0, "check --strict fx/out/deep/A.ember fx/out/deep/a.particle.json.ember");

    folder.write("fx/out/deep/A.ember", "version = 2 # edited");
    folder.write("fx/binary.prefab", [0; 32]);
    folder.write("fx/new.particle.json", &effect);
    let outcome = folder.expect(1, "convert fx -o fx/out");
    assert_eq!(outcome.stdout, "wrote 1 effect to fx/out; 1 failed\n");
    assert!(
        ["Force Text", "skipped 2 effects"].iter().all(|words| outcome.stderr.contains(words)),
        "{}",
        outcome.stderr
    );
    assert_eq!(fs::read_to_string(folder.path("fx/out/deep/A.ember")).unwrap(), "version = 2 # edited");
}
