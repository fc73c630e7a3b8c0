//! Built-in images, GUIDs, sidecars and sprites.

use std::{fs, io::Cursor};

use emberlane::effect::Filter;
use emberlane_common::{AssetPath, Code, FileSystem, Image, Imported, MemorySource};
use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};

use crate::support::*;

const GUID: &str = "0123456789abcdef0123456789abcdef";

fn picture(format: ImageFormat) -> Vec<u8> {
    let image = DynamicImage::from(RgbaImage::from_pixel(40, 20, Rgba([64, 32, 0, 128])));
    let image = if format == ImageFormat::Jpeg { image.to_rgb8().into() } else { image };
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn sidecar(settings: &str) -> String {
    format!(r#"{{ "Guid": "{GUID}", "SETTINGS": {{ {settings} }} }}"#)
}

fn assets(settings: &str) -> MemorySource {
    MemorySource::default()
        .with("art/puff.png", picture(ImageFormat::Png))
        .with("art/puff.png.meta", sidecar(settings))
}

fn textured(sprite: &str) -> String {
    format!(r#""renderer": {{ "texture": "{GUID}", "sprite": {sprite}, "builtInTexture": "disc" }}"#)
}

fn load(members: &str, assets: &MemorySource) -> Outcome {
    import_with(PRESET, preset(members), assets, |_| {})
}

/// In the picture's pixels.
fn cells(imported: &Imported) -> Vec<[f32; 4]> {
    let cells = imported.effect.pools[0].draw.cells.iter();
    cells
        .map(|it| {
            [it.origin.x * 40.0, it.origin.y * 20.0, it.size.x * 40.0, it.size.y * 20.0].map(f32::round)
        })
        .collect()
}

fn built_in(name: &str) -> Image {
    load(&format!(r#""renderer": {{ "builtInTexture": "{name}" }}"#), &MemorySource::default())
        .clean()
        .images
        .remove(0)
}

fn alpha(image: &Image, x: u32, y: u32) -> u8 {
    image.pixels[(y * image.width + x) as usize * 4 + 3]
}

#[test]
fn built_in_images_are_white_with_their_alphas() {
    for (name, side, texels) in [
        ("softCircle", 64, [(32, 32, 255), (48, 40, 112), (0, 0, 0)]),
        ("glow", 128, [(64, 64, 255), (76, 70, 143), (100, 64, 13)]),
        ("disc", 64, [(32, 32, 255), (63, 32, 126), (0, 0, 0)]),
        ("streak", 64, [(32, 32, 253), (48, 32, 136), (32, 38, 74)]),
        ("sparkle", 64, [(44, 32, 52), (32, 20, 60), (38, 38, 39)]),
        ("square", 8, [(0, 0, 255), (4, 4, 255), (7, 0, 255)]),
    ] {
        let image = built_in(name);
        assert_eq!((image.width, image.height), (side, side));
        assert!(image.pixels.chunks(4).all(|pixel| pixel[..3] == [255; 3]));
        assert_eq!(texels.map(|(x, y, _)| (x, y, alpha(&image, x, y))), texels, "{name}");
    }
}

#[test]
fn smoke_is_a_mottled_puff_that_stays_off_the_edges() {
    let smoke = built_in("smoke");
    assert!(
        (0..128)
            .all(|at| [(at, 0), (0, at), (at, 127), (127, at)].iter().all(|&(x, y)| alpha(&smoke, x, y) < 4))
    );
    assert!(alpha(&smoke, 64, 64) >= 140);
    let around = [(54, 64), (73, 64), (64, 54), (64, 73)].map(|(x, y)| alpha(&smoke, x, y));
    assert!(around.iter().max().unwrap() - around.iter().min().unwrap() > 10, "{around:?}");
}

#[test]
fn a_guid_in_any_form_finds_a_png_a_jpeg_or_a_webp() {
    for (guid, name, format) in [
        (GUID, "a/b.png", ImageFormat::Png),
        ("01234567-89AB-CDEF-0123-456789ABCDEF", "game/b.jpg", ImageFormat::Jpeg),
        ("{01234567-89ab-cdef-0123-456789abcdef}", "game/fx/deep/b.webp", ImageFormat::WebP),
    ] {
        let assets =
            MemorySource::default().with(name, picture(format)).with(&format!("{name}.meta"), sidecar(""));
        let imported = load(&format!(r#""renderer": {{ "texture": "{guid}" }}"#), &assets).clean();
        assert_eq!((imported.effect.textures[0].name.as_str(), imported.images[0].width), (name, 40));
    }
    for none in ["null", r#""""#, r#""00000000-0000-0000-0000-000000000000""#] {
        assert_eq!(clean(&format!(r#""renderer": {{ "texture": {none} }}"#)), clean(""));
    }
}

#[test]
fn a_missing_or_damaged_texture_warns_and_is_the_built_in_one() {
    let damaged = assets("").with("art/puff.png", "not a picture");
    for (assets, code) in [(MemorySource::default(), Code::MISSING_ASSET), (damaged, Code::DAMAGED_ASSET)] {
        let imported = load(&textured(r#""any""#), &assets).with_warnings(&[(code, &format!("\"{GUID}\""))]);
        assert_eq!(imported.effect.textures[0].name, GUID);
        assert_eq!(
            imported.images,
            [load(r#""renderer": { "builtInTexture": "disc" }"#, &assets)
                .clean()
                .images
                .remove(0)
                .into_stand_in()]
        );
    }
}

#[test]
fn a_guessed_root_is_searched_only_if_it_is_named_assets() {
    for (root, is_given, preset_path, is_found) in [
        ("project", true, "fx/a.tparticles", true),
        ("Assets", false, "fx/a.tparticles", true),
        ("project", false, "fx/a.tparticles", false),
        ("project", false, "art/a.tparticles", true),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let art = folder.path().join(root).join("art/deep");
        fs::create_dir_all(&art).unwrap();
        fs::write(art.join("a.png"), picture(ImageFormat::Png)).unwrap();
        fs::write(art.join("a.png.meta"), sidecar("")).unwrap();
        let source = FileSystem::new(folder.path().join(root)).unwrap();
        let outcome = import_with(PRESET, preset(&textured("null")), &source, |context| {
            (context.root_is_given, context.location) = (is_given, AssetPath::new(preset_path));
        });
        assert_eq!(outcome.diagnostics.is_empty(), is_found, "{root} {preset_path}");
    }
}

#[test]
fn the_sidecar_sets_the_filter_and_says_if_alpha_is_premultiplied() {
    let plain = load(&textured("null"), &assets("")).clean();
    assert_eq!(
        (plain.effect.textures[0].filter, &plain.images[0].pixels[..4]),
        (Filter::Linear, &[64, 32, 0, 128][..])
    );
    let set = load(&textured("null"), &assets(r#""Filter": "Nearest", "premultipliedAlpha": true"#)).clean();
    assert_eq!(
        (set.effect.textures[0].filter, &set.images[0].pixels[..4]),
        (Filter::Nearest, &[128, 64, 0, 128][..])
    );
    let misspelt = load(&textured("null"), &assets(r#""filter": "neerest""#));
    assert!(misspelt.diagnostics[0].file.path().ends_with("puff.png.meta"));
    assert_eq!(misspelt.with_warnings(&[(Code::UNKNOWN_VALUE, r#""neerest""#)]), plain);
}

const SPRITES: &str = r#""spriteMode": "multiple", "slices": [{ "name": "puff_1", "rect": [4, 2, 20, 10], "pivot": [0, 0] }],
    "grid": { "cellWidth": 10, "cellHeight": 8, "offsetX": 1, "offsetY": 2, "spacingX": 2, "spacingY": 1 }"#;

#[test]
fn a_sprite_is_a_slice_or_else_a_cell_of_the_grid() {
    let sprite = |name: &str, settings: &str| cells(&load(&textured(name), &assets(settings)).clean());
    assert_eq!(sprite(r#""puff_1""#, SPRITES), [[4.0, 2.0, 20.0, 10.0]]);
    assert_eq!(sprite(r#""puff_5""#, SPRITES), [[25.0, 11.0, 10.0, 8.0]]);
    let named = r#""spriteMode": "Multiple", "grid": { "cellWidth": 5, "cellHeight": 5, "columns": 2, "namePrefix": "c" }"#;
    assert_eq!(sprite(r#""c3""#, named), [[5.0, 5.0, 5.0, 5.0]]);
}

#[test]
fn a_sheet_cuts_up_the_sprite() {
    let members = format!(
        r#"{}, "textureSheet": {{ "enabled": true, "columns": 2, "rows": 2, "frameCount": 3 }}"#,
        textured(r#""puff_1""#)
    );
    let imported = load(&members, &assets(SPRITES)).clean();
    assert_eq!(cells(&imported), [[4.0, 2.0, 10.0, 5.0], [14.0, 2.0, 10.0, 5.0], [4.0, 7.0, 10.0, 5.0]]);
}

#[test]
fn an_unknown_sprite_warns_and_is_the_whole_image() {
    let single = SPRITES.replace("multiple", "single");
    for (name, settings) in [(r#""puff_6""#, SPRITES), (r#""puff_01""#, SPRITES), (r#""puff_1""#, &single)] {
        let imported = load(&textured(name), &assets(settings)).with_warnings(&[(Code::UNKNOWN_VALUE, name)]);
        assert!(cells(&imported).is_empty() && imported.images[0].width == 40);
    }
    assert_acts_as(r#""renderer": { "sprite": "a" }"#, Code::NO_EFFECT, r#""a""#, "");
}
