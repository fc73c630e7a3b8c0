//! Images, their settings, and sprites.

use emberlane::effect::{ColorSpace, Filter, Wrap};
use emberlane_common::testing::{Outcome, png};
use emberlane_common::{Code, Imported};
use emberlane_unity::LOST;

use crate::support::*;

const PIXEL: [u8; 4] = [30, 60, 90, 128];

fn load_texture(name: &str, bytes: &[u8], settings: &str) -> Outcome {
    let files = Files::default().in_color_space(1).with_settings(2, name, bytes, settings);
    files.load_material(&material(203, &[("_MainTex", &reference(2800000, 2))]))
}

fn with_settings(settings: &str) -> Imported {
    load_texture("a.png", &png(1, 1, |_, _| PIXEL), settings).clean()
}

/// A PSD of two pixels. `layers` is its count of layers, and `data` starts with the kind of compression.
fn psd(mode: u8, channels: u8, bits: u8, layers: i16, data: &[u8]) -> Vec<u8> {
    let size = [0, channels, 0, 0, 0, 1, 0, 0, 0, 2, 0, bits, 0, mode];
    let sections = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 6, 0, 0, 0, 2];
    [&b"8BPS\0\x01\0\0\0\0\0\0"[..], &size, &sections, &layers.to_be_bytes(), data].concat()
}

#[test]
fn settings_are_read_at_each_depth_that_they_have_had() {
    let settings = |text| {
        let texture = with_settings(text).effect.textures.remove(0);
        (texture.wrap, texture.filter, texture.mipmaps, texture.color_space)
    };
    let defaults = ([Wrap::Repeat; 2], Filter::Linear, true, ColorSpace::Srgb);
    assert_eq!(settings("textureSettings:\n  filterMode: -1\n  wrapMode: -1"), defaults);
    assert_eq!(
        settings(
            "mipmaps:\n  enableMipMap: 0\n  sRGBTexture: 0\ntextureSettings:\n  filterMode: 0\n  wrapU: 1\n  wrapV: 2"
        ),
        ([Wrap::Clamp, Wrap::Mirror], Filter::Nearest, false, ColorSpace::Linear)
    );
    assert_eq!(
        settings("wrapMode: 1\nmipmaps:\n  linearTexture: 1"),
        ([Wrap::Clamp; 2], Filter::Linear, true, ColorSpace::Linear)
    );
}

#[test]
fn alpha_is_the_files_or_none_or_from_grey() {
    let alphas =
        ["alphaUsage: 1", "alphaUsage: 0", "alphaUsage: 2", "grayScaleToAlpha: 1", "grayScaleToAlpha: 0"];
    assert_eq!(alphas.map(|settings| with_settings(settings).images[0].pixels[3]), [128, 255, 60, 60, 128]);
}

#[test]
fn tga_tiff_and_psd_are_decoded() {
    let tga = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 32, 8, 90, 60, 30, 128];
    // Width, height, bits, grey, where the pixel is, and its length.
    let tags = [(256u16, 1u16), (257, 1), (258, 8), (262, 1), (273, 8), (279, 1)];
    let tags = tags.map(|(tag, value)| {
        [&tag.to_le_bytes()[..], &[3, 0, 1, 0, 0, 0], &u32::from(value).to_le_bytes()].concat()
    });
    let tiff = [&b"II*\0\x0a\0\0\0\x4d\0\x06\0"[..], &tags.concat(), &[0; 4]].concat();
    let runs = [0, 1, 0, 2, 0, 3, 0, 2, 0, 2, 255, 30, 1, 60, 61, 255, 90, 255, 128];
    for (name, bytes, pixels) in [
        ("a.TGA", tga.to_vec(), &PIXEL[..]),
        ("a.tif", tiff, &[77, 77, 77, 255]),
        ("runs.psd", psd(3, 4, 8, 1, &runs), &[30, 60, 90, 128, 30, 61, 90, 128]),
        ("grey.psd", psd(1, 1, 16, 0, &[0, 0, 7, 1, 9, 1]), &[7, 7, 7, 255, 9, 9, 9, 255]),
        ("on white.psd", psd(1, 2, 8, -1, &[0, 0, 204, 255, 51, 51]), &[0, 0, 0, 51, 255, 255, 255, 51]),
    ] {
        assert_eq!(load_texture(name, &bytes, "").clean().images[0].pixels, pixels, "{name}");
        for length in 0..bytes.len() * usize::from(name.ends_with("psd")) {
            assert_eq!(load_texture(name, &bytes[..length], "").found()[0].0, Code::DAMAGED_ASSET);
        }
    }
}

#[test]
fn a_texture_that_cannot_be_read_keeps_its_name_and_gets_a_disc() {
    let mut huge = psd(3, 3, 8, 0, &[0, 0]);
    huge[14..22].fill(0x7f);
    for (name, bytes, code, words) in [
        ("a.png", &b"version https://git-lfs.github.com/spec/v1\n"[..], Code::DAMAGED_ASSET, "git lfs pull"),
        ("a.exr", b"v/1\x01", LOST, "only PNG"),
        ("a.psd", &huge, Code::OVER_LIMIT, "pixels"),
    ] {
        let outcome = load_texture(name, bytes, "");
        assert!(outcome.diagnostics[0].message.contains(words), "{:?}", outcome.diagnostics);
        let imported = outcome.with_warnings(&[(code, &reference(2800000, 2))]);
        assert!(imported.images[0].is_stand_in && imported.effect.textures[0].name.ends_with(name));
    }
}

fn load_sprites(files: &Files, sprites: &[(i64, u32)]) -> Outcome {
    let list = String::from_iter(
        sprites.iter().map(|&(id, asset)| format!("\n    - sprite: {}", reference(id, asset))),
    );
    files.load(edit(
        &sparks(),
        "  SubModule:",
        &format!("  UVModule:\n    enabled: 1\n    mode: 1\n    sprites:{list}\n  SubModule:"),
    ))
}

/// Each frame's top left and size in pixels, and the red of that corner.
fn frames(imported: &Imported) -> Vec<([f32; 4], u8)> {
    let [image] = &imported.images[..] else { panic!("unused textures should be left out") };
    let (width, height) = (image.width as f32, image.height as f32);
    let cells = imported.effect.pools[0].draw.cells.iter();
    let rects =
        cells.map(|it| [it.origin.x * width, it.origin.y * height, it.size.x * width, it.size.y * height]);
    rects.map(|rect| (rect, image.pixels[4 * (rect[1] * width + rect[0]) as usize])).collect()
}

#[test]
fn a_sprite_is_found_by_its_id_or_through_either_old_table_of_names() {
    let sheet = |id| {
        format!(
            "spriteMode: 2\nspriteSheet:\n  sprites:\n  - name: a\n    rect: {{x: 0, y: 0, width: 1, height: 1}}\n  \
                 - name: b\n    rect:\n      x: 4\n      y: 1\n      width: 4\n      height: 2\n    internalID: {id}\n"
        )
    };
    let tables = [
        "fileIDToRecycleName:\n  21300002: b",
        "internalIDToNameTable:\n- first:\n    213: 21300002\n  second: b",
    ];
    for settings in [sheet(21300002), sheet(0) + tables[0], sheet(0) + tables[1]] {
        let files = Files::default().with_settings(2, "a.png", png(8, 8, |x, _| [x as u8; 4]), &settings);
        let imported = load_sprites(&files, &[(21300002, 2), (5, 2)])
            .with_warnings(&[(Code::MISSING_ASSET, &reference(5, 2))]);
        assert_eq!(frames(&imported), [([4.0, 5.0, 4.0, 2.0], 4)]);
    }
}

#[test]
fn sprites_of_several_images_are_packed_into_one() {
    let files = Files::default().with(2, "a.png", png(4, 4, |_, _| [10; 4])).with(
        3,
        "b.png",
        png(2, 4, |_, _| [20; 4]),
    );
    let imported = load_sprites(&files, &[(21300000, 2), (21300000, 3), (21300000, 2)]).clean();
    let (a, b) = (([0.0, 0.0, 4.0, 4.0], 10), ([4.0, 0.0, 2.0, 4.0], 20));
    assert_eq!(frames(&imported), [a, b, a]);
}
