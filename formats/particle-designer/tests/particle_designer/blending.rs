//! Pairs of blend factors.

use emberlane::effect::Blend;
use emberlane_common::{Code, Imported};

use crate::support::*;

const APPROXIMATE: Code = Code::new("approximate-blend");
/// [`PIXEL`] with its colour multiplied by its alpha.
const DARKENED: [u8; 4] = [100, 50, 25, 128];

fn words(source: &str, target: &str) -> String {
    format!("blendFuncSource={source} blendFuncDestination={target} startColorAlpha=0.5 finishColorAlpha=0.5")
}

/// The mode, the image's first pixel, and the particles' alpha.
fn drawing(imported: Imported) -> (Blend, [u8; 4], f32) {
    let pool = &imported.effect.pools[0];
    (
        pool.draw.material.blend,
        imported.images[0].pixels.as_chunks().0[0],
        pool.look.alpha.as_constant().unwrap(),
    )
}

#[test]
fn the_pairs_that_a_mode_equals_load_without_a_warning() {
    for (source, target, expected) in [
        ("1", "771", (Blend::Alpha, PIXEL, 0.5)),
        ("770", "1", (Blend::Additive, DARKENED, 0.5)),
        ("770", "772", (Blend::Additive, DARKENED, 0.5)),
        ("770", "771", (Blend::Alpha, DARKENED, 0.5)),
        ("1", "1", (Blend::Additive, PIXEL, 1.0)),
        ("1", "772", (Blend::Additive, PIXEL, 1.0)),
        ("772", "1", (Blend::Additive, PIXEL, 1.0)),
        ("1", "769", (Blend::Screen, PIXEL, 1.0)),
        ("775", "1", (Blend::Screen, PIXEL, 1.0)),
        ("1", "773", (Blend::Replace, PIXEL, 1.0)),
        ("SOURCE_ALPHA", "one_minus_source_alpha", (Blend::Alpha, DARKENED, 0.5)),
        ("770.9", "ONE", (Blend::Additive, DARKENED, 0.5)),
    ] {
        for file in [plist, pex] {
            assert_eq!(drawing(import(file(&words(source, target))).clean()), expected, "{source}, {target}");
        }
    }
}

#[test]
fn any_other_pair_gets_the_nearest_mode_and_a_warning() {
    for (source, target, nearest) in [
        ("772", "771", Blend::Alpha),
        ("771", "1", Blend::Additive),
        ("775", "771", Blend::Alpha),
        ("774", "771", Blend::Multiply),
    ] {
        let imported = import(plist(&words(source, target))).with_warnings(&[(APPROXIMATE, source)]);
        assert_eq!(drawing(imported).0, nearest, "{source}, {target}");
    }
}

#[test]
fn factors_that_are_missing_unknown_or_both_zero_mean_the_usual_pair() {
    for (source, target, marked) in
        [("", "1", "plist"), ("770", "776", "776"), ("ADD", "1", "ADD"), ("0", "0", "0")]
    {
        let imported = import(plist(&words(source, target))).with_warnings(&[(Code::REPAIRED, marked)]);
        assert_eq!(drawing(imported), (Blend::Alpha, PIXEL, 0.5));
    }
}

#[test]
fn cocos_does_not_premultiply_a_png_of_grey_and_alpha() {
    let grey = format!("textureFileName= {}", embedding(&forged_png(1, 4, &[0, 200, 128])));
    let pixel = |file: fn(&str) -> String, source| {
        drawing(import(file(&format!("{grey} {}", words(source, "1")))).clean()).1
    };
    assert_eq!(pixel(plist, "770"), [200, 200, 200, 128]);
    assert_eq!(pixel(plist, "1"), [200, 200, 200, 255]);
    assert_eq!(pixel(pex, "770"), [100, 100, 100, 128]);
}
