//! Real models and textures, which cannot ship with this crate. `EMBERLANE_CORPUS` names the folder
//! whose `aurora` subfolder holds them, with tables of their values from an independent parser.

mod columns;
mod playing;
mod pose;

use std::{collections::BTreeMap, env, fs, path::PathBuf};

use emberlane_aurora::{
    Document,
    document::{NodeKind, Tracks},
    texture::{decode_dds, decode_tga},
};
use emberlane_common::{Assets, FileSystem, Image, Limits, MemorySource, testing::assert_near};

use self::columns::Cell;
use crate::{finder::import_textures, support::parse};

type Row = BTreeMap<String, String>;

fn corpus() -> PathBuf {
    PathBuf::from(env::var_os("EMBERLANE_CORPUS").expect("EMBERLANE_CORPUS should name the corpus"))
        .join("aurora")
}

fn model(file: &str) -> Document {
    let outcome = parse(fs::read(corpus().join(file)).unwrap());
    outcome.value.unwrap_or_else(|| panic!("{file}: {:#?}", outcome.diagnostics))
}

fn table(name: &str) -> Vec<Row> {
    let text = fs::read_to_string(corpus().join(name)).unwrap();
    let mut lines = text.lines().map(|line| line.split('\t').map(String::from));
    let header = lines.next().expect("a table should have a header");
    let rows: Vec<Row> = lines.map(|cells| header.clone().zip(cells).collect()).collect();
    assert!(
        !rows.is_empty() && rows.iter().all(|row| row.len() == header.clone().count()),
        "{name} is incomplete"
    );
    rows
}

/// Checks that each model has as many items as the table has rows for it, and every cell of those.
fn compare(name: &str, count: fn(&Document) -> usize, cell: fn(&Document, usize, &str) -> Cell) {
    let rows = table(name);
    let (mut compared, mut differences) = (0, Vec::new());
    for file in table("expected_files.tsv").iter().map(|row| &row["file"]) {
        let document = model(file);
        let rows: Vec<_> = rows.iter().filter(|row| row["file"] == *file).collect();
        assert_eq!(count(&document), rows.len(), "{file}");
        compared += rows.len();
        for (index, row) in rows.into_iter().enumerate() {
            for (column, expected) in row.iter().filter(|(column, _)| *column != "file") {
                let found = cell(&document, index, column);
                if !found.matches(expected) {
                    differences.push(format!("{file}, row {index}: {column} is {found:?}, not {expected}"));
                }
            }
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
    assert_eq!(compared, rows.len());
}

#[test]
#[ignore = "needs the corpus: set EMBERLANE_CORPUS"]
fn files_match_their_table() {
    compare("expected_files.tsv", |_| 1, |document, _, column| columns::of_file(document, column));
}

#[test]
#[ignore = "needs the corpus: set EMBERLANE_CORPUS"]
fn emitters_match_their_table() {
    compare("expected.tsv", |document| columns::emitters(document).count(), columns::of_emitter);
}

#[test]
#[ignore = "needs the corpus: set EMBERLANE_CORPUS"]
fn animations_match_their_table() {
    // The table leaves out the animations of models that have no emitter.
    let count =
        |document: &Document| columns::emitters(document).next().map_or(0, |_| document.animations.len());
    compare("expected_animations.tsv", count, columns::of_animation);
}

#[test]
#[ignore = "needs the corpus: set EMBERLANE_CORPUS"]
fn the_ascii_and_the_binary_torch_have_the_same_emitters_and_keys() {
    let (ascii, binary) = (model("rollnw/it_torch_000.mdl"), model("rollnw-bin/it_torch_000.mdl"));
    assert_eq!((ascii.nodes.len(), ascii.animations.len()), (binary.nodes.len(), binary.animations.len()));
    assert_eq!(columns::emitters(&ascii).count(), 2);
    for (a, b) in ascii.nodes.iter().zip(&binary.nodes) {
        assert_eq!((&a.name, a.parent, a.emitter()), (&b.name, b.parent, b.emitter()));
        if let NodeKind::Emitter(_) = a.kind {
            for controller in a.tracks.iter().chain(b.tracks.iter()).map(|track| track.controller) {
                assert_near(a.rest(controller), b.rest(controller), 1e-5);
            }
        }
    }
    let numbers = |tracks: &Tracks| -> Vec<f32> {
        let keys = tracks.iter().flat_map(|track| track.keys().iter().map(|key| (track.controller, key)));
        keys.flat_map(|(controller, key)| {
            [f32::from(controller as u8), key.time].into_iter().chain(key.value)
        })
        .collect()
    };
    for (a, b) in ascii.animations.iter().zip(&binary.animations) {
        assert_eq!(
            (&a.name, a.length, &a.events, a.nodes.len()),
            (&b.name, b.length, &b.events, b.nodes.len())
        );
        assert!(a.nodes.iter().any(|node| !node.tracks.is_empty()));
        for (a, b) in a.nodes.iter().zip(&b.nodes) {
            assert_eq!(a.name, b.name);
            assert_near(&numbers(&a.tracks), &numbers(&b.tracks), 1e-5);
        }
    }
}

#[test]
#[ignore = "needs the corpus: set EMBERLANE_CORPUS"]
fn every_texture_is_found_from_a_model_and_decodes() {
    let source = FileSystem::new(corpus()).unwrap();
    let paths = fs::read_dir(corpus().join("textures")).unwrap().map(|entry| entry.unwrap().path());
    let names: Vec<_> =
        paths.map(|path| path.file_stem().unwrap().to_str().unwrap().to_uppercase()).collect();
    assert!(!names.is_empty());
    import_textures(&names, &source, Limits::default()).clean();
}

#[test]
#[ignore = "needs the corpus: set EMBERLANE_CORPUS"]
fn one_picture_in_two_formats_is_the_same_way_up() {
    const BANDS: usize = 8;
    let image = |file: &str| {
        let decode = if file.ends_with(".dds") { decode_dds } else { decode_tga };
        let bytes = fs::read(corpus().join("textures").join(file)).unwrap();
        decode(&bytes, &mut Assets::new(&MemorySource::default(), Limits::default())).unwrap()
    };
    let band_means = |image: Image| -> Vec<f32> {
        let mean = |band: &[u8]| band.iter().map(|&byte| f32::from(byte)).sum::<f32>() / band.len() as f32;
        image.pixels.chunks(image.pixels.len() / BANDS).map(mean).collect()
    };
    let distance = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum::<f32>();
    for (first, second) in [("ttd01_cliff01.dds", "ttd01_cliff01.tga"), ("dxtRBG.dds", "bioRGBA.dds")] {
        let (first, mut second) = (band_means(image(first)), band_means(image(second)));
        let upright = distance(&first, &second);
        second.reverse();
        assert!(
            upright < distance(&first, &second) / 4.0,
            "{first:?} should not be the reverse of {second:?}"
        );
    }
}
