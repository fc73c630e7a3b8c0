//! Finding textures and models by name.

use std::{cell::Cell, io};

use emberlane_aurora::Aurora;
use emberlane_common::{
    AssetPath, AssetSource, Code, Entry, Limits, MemorySource,
    testing::{self, Outcome},
};

use crate::{
    playing::text::{emitter, triangle},
    textures::{bioware_dds, tga},
};

/// A source in which each of `paths` holds a 2 x 2 image.
fn source(paths: &[&str]) -> MemorySource {
    paths.iter().fold(MemorySource::default(), |source, path| match path.to_lowercase().ends_with(".dds") {
        true => source.with(path, bioware_dds([2, 2], 3, &[0; 8])),
        false => source.with(path, tga(3, [2, 2], 8, 0, &[0; 4])),
    })
}

/// Imports `mod/fx/main.mdl`, which has an emitter for each texture.
pub fn import_textures(names: &[String], source: &dyn AssetSource, limits: Limits) -> Outcome {
    let nodes: String =
        names.iter().map(|name| format!("node emitter e\ntexture {name}\nendnode\n")).collect();
    let text = format!("newmodel m\nbeginmodelgeom m\n{nodes}endmodelgeom m\ndonemodel m");
    testing::import(&Aurora, "mod/fx/main.mdl", text, source, limits, |_| {})
}

fn spark(source: &MemorySource, limits: Limits) -> Outcome {
    import_textures(&["Spark".into()], source, limits)
}

/// Checks that each of `paths` is found once those before it are gone.
#[track_caller]
fn assert_ranked(paths: &[&str]) {
    for first in 0..paths.len() {
        assert_eq!(
            spark(&source(&paths[first..]), Limits::default()).clean().effect.textures[0].name,
            paths[first]
        );
    }
}

#[test]
fn the_root_is_searched_from_the_top_for_dds_and_then_for_tga() {
    assert_ranked(&["z/SPARK.DDS", "a/b/spark.dds", "spark.tga", "a/b/Spark.tga"]);
}

#[test]
fn the_root_comes_after_the_models_folder_and_those_beside_it() {
    assert_ranked(&[
        "mod/fx/spark.dds",
        "mod/art/spark.DDS",
        "mod/fx/SPARK.tga",
        "mod/art/spark.tga",
        "spark.dds",
    ]);
}

#[test]
fn a_model_is_found_by_its_bare_name() {
    let throwing = |name: &str| {
        let model = emitter(&format!("chunkName {name}")).file("fx/rock.tga", "image");
        model.file("chunks/Rock.MDL", triangle("").named("rock"))
    };
    for name in ["rock", r"c:\art\ROCK", "../../../rock"] {
        assert_eq!(throwing(name).effect().meshes[0].triangles.len(), 1);
    }
    throwing("roc").warned(&[(Code::MISSING_ASSET, "roc")]);
}

#[test]
fn the_txi_beside_the_image_wins() {
    let far = source(&["mod/art/spark.tga"]).with("mod/fx/spark.txi", "mipmap 0");
    let mipmaps = |source| spark(source, Limits::default()).clean().effect.textures[0].mipmaps;
    assert!(!mipmaps(&far));
    assert!(mipmaps(&far.clone().with("mod/art/SPARK.txi", "mipmap 1")));
}

#[test]
fn a_txi_that_cannot_be_read_warns() {
    let source = source(&["spark.tga"]).with("spark.txi", [b' '; 200]);
    let mut limits = Limits::default();
    limits.file_bytes = 100;
    spark(&source, limits).with_warnings(&[(Code::OVER_LIMIT, "")]);
}

#[test]
fn each_failure_has_its_code_and_its_cause() {
    let (usual, mut few_pixels, mut few_entries) = (Limits::default(), Limits::default(), Limits::default());
    few_pixels.image_pixels = 3;
    few_entries.walk_entries = 1;
    let cases = [
        (source(&[]), usual, Code::MISSING_ASSET, "no `.dds` or `.tga` file of that name under"),
        (source(&["a/b/spark.tga"]), few_entries, Code::MISSING_ASSET, "limits"),
        (source(&[]).with("a/spark.dds", "x"), usual, Code::DAMAGED_ASSET, "`a/spark.dds`: it is cut short"),
        (source(&["spark.tga"]), few_pixels, Code::OVER_LIMIT, "2 x 2"),
        (source(&["spark.dds"]), few_pixels, Code::OVER_LIMIT, "2 x 2"),
    ];
    for (source, limits, code, cause) in cases {
        let outcome = spark(&source, limits);
        let warning = &outcome.diagnostics[0];
        assert!(warning.code == code && warning.message.contains(cause), "{warning:?}");
    }
}

struct CountingSource(MemorySource, Cell<usize>);

impl AssetSource for CountingSource {
    fn read(&self, path: &AssetPath, max_bytes: u64) -> io::Result<Vec<u8>> {
        self.0.read(path, max_bytes)
    }

    fn list(&self, folder: &AssetPath, max_entries: usize) -> io::Result<Vec<Entry>> {
        self.1.set(self.1.get() + 1);
        self.0.list(folder, max_entries)
    }
}

#[test]
fn five_hundred_lookups_list_no_more_folders_than_the_first() {
    let paths: Vec<_> = (0..500).map(|index| format!("mod/art/Spark{index}.tga")).collect();
    let source = CountingSource(source(&paths.iter().map(String::as_str).collect::<Vec<_>>()), Cell::new(0));
    let listings = |count: usize| {
        let names = (0..count).flat_map(|index| [format!("spark{index}"), format!("absent{index}")]);
        let outcome = import_textures(&names.collect::<Vec<_>>(), &source, Limits::default());
        assert_eq!(outcome.value.unwrap().images.len(), 2 * count);
        source.1.take()
    };
    assert_eq!(listings(1), listings(500));
}
