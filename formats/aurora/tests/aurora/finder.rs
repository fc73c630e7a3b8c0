//! Finding textures and models by name.

use std::{cell::Cell, io};

use emberlane_aurora::{
    Finder,
    SearchOrder::{self, NeighborsFirst, RootFirst},
    texture::{AssetError, Texture},
};
use emberlane_common::{AssetPath, AssetSource, Code, Context, Entry, Limits, MemorySource};

use crate::textures::{bioware_dds, tga};

/// A source in which each of `paths` holds a 2 x 2 image.
fn source(paths: &[&str]) -> MemorySource {
    paths.iter().fold(MemorySource::default(), |source, path| match path.to_lowercase().ends_with(".dds") {
        true => source.with(path, bioware_dds([2, 2], 3, &[0; 8])),
        false => source.with(path, tga(3, [2, 2], 8, 0, &[0; 4])),
    })
}

fn context(source: &dyn AssetSource, limits: Limits) -> Context<'_> {
    let mut context = Context::new(source, limits);
    context.location = AssetPath::new("mod/fx/main.mdl");
    context
}

fn spark(source: &MemorySource, order: SearchOrder, limits: Limits) -> Result<Texture, AssetError> {
    let context = &mut context(source, limits);
    Finder::new(context, order).texture("Spark", context)
}

/// Checks that each of `paths` is found once those before it are gone.
#[track_caller]
fn assert_ranked(order: SearchOrder, paths: &[&str]) {
    for first in 0..paths.len() {
        assert_eq!(
            spark(&source(&paths[first..]), order, Limits::default()).unwrap().path.as_str(),
            paths[first]
        );
    }
}

#[test]
fn a_chosen_root_is_searched_from_the_top_for_dds_and_then_for_tga() {
    assert_ranked(
        RootFirst,
        &["z/SPARK.DDS", "mod/fx/spark.dds", "spark.tga", "a/b/Spark.tga", "mod/fx/spark.tga"],
    );
}

#[test]
fn a_guessed_root_comes_after_the_models_folder_and_those_beside_it() {
    let paths =
        ["mod/fx/spark.dds", "mod/art/spark.DDS", "mod/fx/SPARK.tga", "mod/art/spark.tga", "spark.dds"];
    assert_ranked(NeighborsFirst, &paths);
}

#[test]
fn a_model_is_found_by_its_bare_name() {
    let source = MemorySource::default().with("mod/chunks/Rock.MDL", "rock").with("mod/fx/rock.tga", "image");
    let context = &mut context(&source, Limits::default());
    let finder = Finder::new(context, NeighborsFirst);
    for name in ["rock", r"c:\art\ROCK", "../../../rock"] {
        assert_eq!(finder.model(name, &mut context.assets).unwrap().bytes, b"rock");
    }
    assert_eq!(finder.model("roc", &mut context.assets).unwrap_err().code, Code::MISSING_ASSET);
}

#[test]
fn the_txi_beside_the_image_wins() {
    let far = source(&["mod/art/spark.tga"]).with("mod/fx/spark.txi", "mipmap 0");
    let mipmaps = |source| spark(source, NeighborsFirst, Limits::default()).unwrap().sampling.mipmaps;
    assert!(!mipmaps(&far));
    assert!(mipmaps(&far.clone().with("mod/art/SPARK.txi", "mipmap 1")));
}

#[test]
fn a_txi_that_cannot_be_read_warns() {
    let source = source(&["spark.tga"]).with("spark.txi", [b' '; 200]);
    let mut limits = Limits::default();
    limits.file_bytes = 100;
    let mut context = context(&source, limits);
    assert!(Finder::new(&context, RootFirst).texture("spark", &mut context).is_ok());
    let codes: Vec<_> = context.diagnostics.into_vec().iter().map(|warning| warning.code).collect();
    assert_eq!(codes, [Code::OVER_LIMIT]);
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
        let error = spark(&source, RootFirst, limits).unwrap_err();
        assert!(error.code == code && error.to_string().contains(cause), "{error:?}");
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
    let context = &mut context(&source, Limits::default());
    let finder = Finder::new(context, NeighborsFirst);
    let listings = (0..500).map(|index| {
        assert!(finder.texture(&format!("spark{index}"), context).is_ok());
        assert!(finder.texture(&format!("absent{index}"), context).is_err());
        source.1.get()
    });
    let listings: Vec<_> = listings.collect();
    assert_eq!(listings[0], listings[499]);
}
