//! Textures, sidecars and sub-emitters.

use std::{cell::Cell, io};

use emberlane::{
    effect::{Action, ColorSpace, Facing, Link, Space, Texture, Trigger, Wrap},
    glam::Vec2,
};
use emberlane_common::{AssetPath, AssetSource, Code, Entry, Imported, Limits, MemorySource, testing};
use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};

use crate::support::{FULL, LOCATION, Outcome, clean, import_with, sprite};

const GUID: &str = "aaaaaaaa-1111-4222-8333-bbbbbbbbbbbb";

/// An image of 8 × 6 pixels whose red is the column and whose green is the row.
fn encoded(format: ImageFormat) -> Vec<u8> {
    let image = DynamicImage::from(RgbaImage::from_fn(8, 6, |x, y| Rgba([x as u8, y as u8, 200, 100])));
    let mut bytes = io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn png() -> Vec<u8> {
    encoded(ImageFormat::Png)
}

fn with_texture(reference: &str, assets: &dyn AssetSource) -> Outcome {
    let text =
        format!(r#"{{"space": "2d", "render": {{"texture": {reference:?}, "tilesX": 4, "tilesY": 2}}}}"#);
    import_with(text, assets, Limits::default())
}

fn with_child(reference: &str, assets: &dyn AssetSource) -> Outcome {
    let text = format!(r#"{{"subEmitters": [{{"trigger": "death", "effect": {reference:?}}}]}}"#);
    import_with(text, assets, Limits::default())
}

#[test]
fn a_guid_finds_an_image_and_its_settings() {
    let sidecar = format!(
        r#"{{"id": "{GUID}", "texture": {{"colorspace": "linear", "wrapS": "repeat", "wrapT": "mirror", "mipmaps": false}}}}"#
    );
    let assets = MemorySource::default().with("art/a.png", png()).with("art/a.png.meta.json", sidecar);
    let imported = with_texture(&GUID.to_uppercase(), &assets).clean();

    let mut expected = Texture::new("art/a.png");
    (expected.color_space, expected.wrap, expected.mipmaps) =
        (ColorSpace::Linear, [Wrap::Repeat, Wrap::Mirror], false);
    assert_eq!(imported.effect.textures, [expected]);
    assert_eq!(sprite(&imported.effect.pools[0]).extent, Vec2::new(2.0, 4.0));
    assert_eq!(imported.images[0].pixels[..8], [0, 0, 200, 100, 1, 0, 200, 100]);
}

/// A 2D effect with an image of this size whose pixels are `pixel(x, y)`, and this sidecar.
fn with_sidecar([width, height]: [u32; 2], pixel: fn(u32, u32) -> [u8; 4], sidecar: &str) -> Imported {
    let assets = MemorySource::default()
        .with("a.png", testing::png(width, height, pixel))
        .with("a.png.meta.json", sidecar);
    import_with(r#"{"space": "2d", "render": {"texture": "a.png"}}"#, &assets, Limits::default()).clean()
}

#[test]
fn a_sidecars_type_sets_the_defaults_of_wrapping_and_mipmaps() {
    for (sidecar, wrap, mipmaps) in [
        ("{}", Wrap::Repeat, true),
        (r#"{"type": "3d", "texture": {}}"#, Wrap::Repeat, true),
        (r#"{"type": "2d"}"#, Wrap::Clamp, false),
        (r#"{"type": "ui", "texture": {"wrapS": null}}"#, Wrap::Clamp, false),
    ] {
        let texture = &with_sidecar([4, 4], |_, _| [0; 4], sidecar).effect.textures[0];
        assert_eq!((texture.wrap, texture.mipmaps), ([wrap; 2], mipmaps), "{sidecar}");
    }
}

#[test]
fn an_image_is_shrunk_to_fit_and_counts_as_a_multiple_of_four() {
    for (size, settings, extent, kept) in [
        ([64, 30], r#""maxSize": 16"#, [16.0, 8.0], [16, 8]),
        ([13, 1], "", [12.0, 4.0], [13, 1]),
        ([2, 4096], "", [4.0, 2048.0], [2, 2048]),
    ] {
        let Imported { effect, images, .. } =
            with_sidecar(size, |_, _| [9; 4], &format!(r#"{{"texture": {{{settings}}}}}"#));
        assert_eq!(
            (sprite(&effect.pools[0]).extent, [images[0].width, images[0].height]),
            (extent.into(), kept)
        );
        assert_eq!(images[0].pixels, vec![9; (4 * kept[0] * kept[1]) as usize]);
    }
}

#[test]
fn shrinking_hides_the_colours_of_clear_pixels_and_flipping_swaps_the_rows() {
    let pixel = |x, y| if x % 2 == 0 { [y as u8 * 10, 0, 0, 255] } else { [0, 255, 0, 0] };
    let imported = with_sidecar([8, 8], pixel, r#"{"texture": {"maxSize": 4, "flipY": true}}"#);
    assert_eq!(imported.images[0].pixels, [65, 45, 25, 5].map(|red| [red, 0, 0, 128].repeat(4)).concat());
}

#[test]
fn a_path_is_tried_from_the_folder_and_then_from_the_root() {
    let assets = MemorySource::default()
        .with("game/fx/a.png", png())
        .with("a.png", png())
        .with("Art/Bé b.jpg", encoded(ImageFormat::Jpeg));
    for (reference, found) in [
        ("a.png", "game/fx/a.png"),
        ("/a.png", "a.png"),
        ("../../a.png", "a.png"),
        (r"art\BÉ B.JPG", "Art/Bé b.jpg"),
    ] {
        assert_eq!(with_texture(reference, &assets).clean().effect.textures, [Texture::new(found)]);
    }
}

#[test]
fn a_texture_that_cannot_be_used_warns_and_becomes_the_disc() {
    let assets = MemorySource::default().with("cut.png", &png()[..60]).with("text.png", "no image");
    let mut expected = with_texture("", &assets).clean();
    for (reference, code, cause) in [
        (GUID, Code::MISSING_ASSET, "has that id"),
        ("gone.png", Code::MISSING_ASSET, "no such file"),
        ("../../../cut.png", Code::MISSING_ASSET, "outside the asset root"),
        ("https://example.invalid/a.png", Code::MISSING_ASSET, "never fetched"),
        ("cut.png", Code::DAMAGED_ASSET, ""),
        ("text.png", Code::DAMAGED_ASSET, "neither a PNG"),
    ] {
        let outcome = with_texture(reference, &assets);
        assert!(outcome.diagnostics[0].message.contains(cause), "{}", outcome.diagnostics[0]);
        (expected.effect.textures[0].name, expected.images[0].is_stand_in) = (reference.into(), true);
        assert_eq!(outcome.with_warnings(&[(code, &format!("{reference:?}"))]), expected);
    }
}

#[test]
fn an_image_past_the_limit_is_not_decoded() {
    let mut limits = Limits::default();
    limits.image_pixels = 64 * 64;
    let mut large = io::Cursor::new(Vec::new());
    RgbaImage::new(65, 64).write_to(&mut large, ImageFormat::Png).unwrap();
    let assets = MemorySource::default().with("a.png", large.into_inner());
    let outcome = import_with(r#"{"render": {"texture": "a.png"}}"#, &assets, limits);
    assert_eq!(outcome.with_warnings(&[(Code::OVER_LIMIT, r#""a.png""#)]).images[0].width, 64);
}

#[test]
fn a_bad_sidecar_only_warns() {
    for (sidecar, warning) in [
        ("{", (Code::DAMAGED_ASSET, "")),
        (
            r#"{"type": "ui", "texture": {"mipmaps": true, "wrapS": "round"}}"#,
            (Code::UNKNOWN_VALUE, r#""round""#),
        ),
        (r#"{"type": "ui", "texture": {"mipmaps": true, "flipY": "no"}}"#, (Code::REPAIRED, r#""no""#)),
        (r#"{"type": "ui", "texture": {"mipmaps": true, "maxSize": 0}}"#, (Code::REPAIRED, "0")),
        (r#"{"type": "ui", "texture": {"mipmaps": true, "flipy": true}}"#, (Code::UNKNOWN_KEY, r#""flipy""#)),
    ] {
        let assets = MemorySource::default().with("a.png", png()).with("a.png.meta.json", sidecar);
        assert_eq!(
            with_texture("a.png", &assets).with_warnings(&[warning]).effect.textures,
            [Texture::new("a.png")]
        );
    }
}

#[test]
fn the_nearest_file_with_a_guid_wins() {
    let mut assets = MemorySource::default().with("game/fx/broken.particle.json", "{");
    for folder in ["a", "game/a", "game/fx/deep/er", "game/fx"] {
        assets = assets
            .with(&format!("{folder}/x.particle.json"), format!(r#"{{"id": "{GUID}", "name": "{folder}"}}"#));
        assert_eq!(with_child(GUID, &assets).clean().effect.pools[1].name, folder);
    }
}

#[test]
fn folders_are_listed_only_as_far_as_a_guid_needs() {
    struct Counting(MemorySource, Cell<u32>);
    impl AssetSource for Counting {
        fn read(&self, path: &AssetPath, max_bytes: u64) -> io::Result<Vec<u8>> {
            self.0.read(path, max_bytes)
        }
        fn list(&self, folder: &AssetPath, max_entries: usize) -> io::Result<Vec<Entry>> {
            self.1.update(|count| count + 1);
            self.0.list(folder, max_entries)
        }
    }
    let files = MemorySource::default().with("game/fx/x.particle.json", format!(r#"{{"id": "{GUID}"}}"#));
    let assets = Counting(files.with("game/fx/more/a", ""), Cell::new(0));
    import_with(FULL, &assets, Limits::default()).clean();
    with_child("x.particle.json", &assets).clean();
    assert_eq!(assets.1.get(), 0);
    with_child(GUID, &assets).clean();
    assert_eq!(assets.1.get(), 1);
}

#[test]
fn each_entry_gets_an_idle_copy_of_the_child_in_the_parents_space() {
    let child = r#"{"maxParticles": 7, "worldSpace": false, "gravity": 4, "emission": {"fillPool": true},
        "subEmitters": [{"trigger": "birth", "effect": "ignored"}], "render": {"texture": "a.png"}, "typo": 1}"#;
    let assets = MemorySource::default().with("kids/c.particle.json", child).with("kids/a.png", png());
    let parent = r#"{"worldSpace": true, "space": "2d", "render": {"texture": "kids/a.png"}, "subEmitters": [
        {"trigger": "birth", "effect": "kids/c.particle.json"},
        {"trigger": "death", "effect": "KIDS/C.particle.json", "count": 2, "probability": 0.5, "inheritVelocity": -1}]}"#;
    let outcome = import_with(parent, &assets, Limits::default());
    assert_eq!(outcome.diagnostics[0].file.path().to_str(), Some("kids/c.particle.json"));
    let effect = outcome.with_warnings(&[(Code::UNKNOWN_KEY, r#""typo""#)]).effect;

    let on_birth = Link::new(0, Trigger::Birth, Action::emit(1, 8, 0.0));
    let mut on_death = Link::new(0, Trigger::Death, Action::emit(2, 2, -1.0));
    on_death.probability = 0.5;
    assert_eq!(effect.links, [on_birth, on_death]);
    assert_eq!((effect.pools.len(), effect.textures.len()), (3, 1));
    for row in [1, 2] {
        let (pool, emitter) = (&effect.pools[row], &effect.emitters[row]);
        assert_eq!(
            (pool.capacity, pool.space, pool.gravity.as_vector().unwrap().y),
            (Some(7), Space::World, -4.0)
        );
        assert_eq!(sprite(pool).facing, Facing::PlaneXy);
        assert_eq!((emitter.pool, emitter.rate.as_constant(), emitter.fill), (row, Some(0.0), false));
    }
}

#[test]
fn a_fractional_count_and_a_probability_above_one_are_repaired() {
    let assets = MemorySource::default().with("c.particle.json", "{}");
    let parent = r#"{"subEmitters": [{"trigger": "death", "effect": "/c.particle.json", "count": 2.9, "probability": 3}]}"#;
    let outcome = import_with(parent, &assets, Limits::default());
    let effect = outcome.with_warnings(&[(Code::REPAIRED, "2.9"), (Code::REPAIRED, "3")]).effect;
    let action = Action::emit(1, 2, 0.0);
    assert_eq!(effect.links, [Link::new(0, Trigger::Death, action)]);
}

#[test]
fn a_file_may_name_itself_and_warns_only_once() {
    for reference in [GUID, "main.particle.json"] {
        let text = format!(
            r#"{{"id": "{GUID}", "drag": -1, "subEmitters": [{{"trigger": "birth", "effect": "{reference}"}}]}}"#
        );
        let assets = MemorySource::default().with(LOCATION, text.clone());
        let effect =
            import_with(text, &assets, Limits::default()).with_warnings(&[(Code::REPAIRED, "-1")]).effect;
        assert_eq!(
            (&effect.pools[1], effect.links.len(), effect.emitters[1].rate.as_constant()),
            (&effect.pools[0], 1, Some(0.0))
        );
    }
}

#[test]
fn a_missing_child_is_skipped() {
    for reference in [GUID, "gone.particle.json", "", "https://example.invalid/a.particle.json"] {
        let outcome = with_child(reference, &MemorySource::default());
        assert_eq!(
            outcome.with_warnings(&[(Code::MISSING_ASSET, &format!("{reference:?}"))]).effect,
            clean("")
        );
    }
}

#[test]
fn an_error_in_a_child_points_into_the_child() {
    let assets = MemorySource::default().with("c.particle.json", "{\n\"drag\": []}");
    let outcome = with_child("c.particle.json", &assets);
    assert_eq!(outcome.error().to_string(), "c.particle.json:2:9: `drag` needs a number here, not an array");
}
