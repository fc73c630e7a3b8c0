//! Telling the formats from each other, and from other files.

use std::fs;

use emberlane_formats::{Code, LoadOptions, MemorySource, format_of_file, load, load_from};

/// Each format, an effect in it, and its usual file name.
const EFFECTS: [(&str, &str, &str); 8] = [
    ("modoki", r#"{ "emission": { "rateOverTime": 5 } }"#, "a.particle.json"),
    ("talesmith", r#"{ "version": 1, "settings": { "emission": { "rateOverTime": 5 } } }"#, "a.tparticles"),
    (
        "aurora",
        "newmodel a\nbeginmodelgeom a\nnode dummy a\nparent NULL\nendnode\nendmodelgeom a\ndonemodel a\n",
        "a.mdl",
    ),
    ("rocket-club", "[emitter0]\nmaxParticles = 5;\n[stage1]\n", "a.ini"),
    ("fission", "maxParticles = 5;\nemitSpeed = 2;\nparticleLifeMs = 900;\n", "a.txt"),
    ("native", "version = 1\n[[pools]]\n", "a.ember"),
    ("particle-designer", "<plist><dict><key>maxParticles</key><real>5</real></dict></plist>", "a.plist"),
    ("particle-designer", r#"<particleEmitterConfig><speed value="5"/></particleEmitterConfig>"#, "a.pex"),
];

#[test]
fn each_format_is_found_under_its_own_name_and_under_those_that_say_little() {
    let folder = tempfile::tempdir().unwrap();
    for (format, text, usual) in EFFECTS {
        for name in [usual, "effect", "effect.json", "effect.ini", "effect.txt"] {
            let path = folder.path().join(name);
            fs::write(&path, text).unwrap();
            assert_eq!(format_of_file(&path).unwrap(), Some(format), "{name}");
            assert_eq!(load(&path, &LoadOptions::default()).unwrap().format, format, "{name}");
        }
    }
}

#[test]
fn other_files_are_no_effects() {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in [
        ("empty.txt", &b""[..]),
        ("notes.txt", b"Raise maxParticles; it looks thin.\n"),
        ("game.ini", b"[General]\nname=Cart\n[Video]\nscale = 2;\n"),
        ("package.json", br#"{ "name": "game", "version": 1, "settings": { "theme": "dark" } }"#),
        ("image.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"),
        ("sheet.plist", b"<plist><dict><key>frames</key><dict/></dict></plist>"),
        ("zeros.bin", &[0; 500]),
    ] {
        let path = folder.path().join(name);
        fs::write(&path, bytes).unwrap();
        assert_eq!(format_of_file(&path).unwrap(), None, "{name}");
    }
}

#[test]
fn the_manuals_pages_only_quote_effects() {
    for page in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/formats")).unwrap() {
        let path = page.unwrap().path();
        assert_eq!(format_of_file(&path).unwrap(), None, "{path:?}");
    }
}

#[test]
fn an_asset_name_is_found_from_the_games_folder_or_from_assets() {
    let load = |path| {
        let files = MemorySource::default().with(path, EFFECTS[3].1);
        load_from(&files, "Particle:00000003.a.ini", &LoadOptions::default())
    };
    for path in ["assets/00000003/Particle/00000003.a.ini", "00000003/particle/00000003.A.ini"] {
        assert_eq!(load(path).unwrap().format, "rocket-club");
    }
    assert_eq!(load("00000004/Particle/00000003.a.ini").unwrap_err().diagnostics[0].code, Code::UNREADABLE);
}
