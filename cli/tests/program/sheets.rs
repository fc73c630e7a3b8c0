//! A cell of a sheet shows nothing of its neighbours, on either back end.

use image::{Rgba, RgbaImage};

use crate::fixtures::png;
use crate::support::Folder;

const VIEW: &str = "--yaw 0 --pitch 0 --orthographic --size 96 --background black --look-at 0,0,0 \
    --view-height 4.3 --tone-map none --bloom 0";

/// A texture's size, the texels of its one green cell, and the frame and the keys that pick that.
type Sheet = ([u32; 2], [[u32; 2]; 2], u32, &'static str);

const SHEETS: [Sheet; 7] = [
    ([128, 128], [[32, 64], [32, 64]], 5, "geometry.sprite.columns = 4, geometry.sprite.rows = 4"),
    ([128, 128], [[0, 32], [96, 128]], 12, "geometry.sprite.columns = 4, geometry.sprite.rows = 4"),
    ([100, 100], [[33, 67], [33, 67]], 4, "geometry.sprite.columns = 3, geometry.sprite.rows = 3"),
    ([315, 45], [[135, 180], [0, 45]], 3, "geometry.sprite.columns = 7"),
    ([3, 3], [[1, 2], [1, 2]], 4, "geometry.sprite.columns = 3, geometry.sprite.rows = 3"),
    ([250, 200], [[25, 200], [14, 114]], 0, "cells = [{ origin = [0.1, 0.07], size = [0.7, 0.5] }]"),
    ([255, 255], [[51, 153], [102, 204]], 0, "cells = [{ origin = [0.6, 0.8], size = [-0.4, -0.4] }]"),
];

/// All around the cell is red, which is amplified. Sprites of every size show it, and so does a chain.
fn assert_no_red(backend: &str) {
    let folder = Folder::with("");
    for ([width, height], [across, down], frame, cells) in SHEETS {
        let is_inside = |x, y| (across[0]..across[1]).contains(&x) && (down[0]..down[1]).contains(&y);
        let texel = |x, y| Rgba(if is_inside(x, y) { [0, 255, 0, 255] } else { [255, 0, 0, 255] });
        folder.write("sheet.png", png(&RgbaImage::from_fn(width, height, texel)));
        let pool = |facing| {
            let look = format!(
                "size = [0, 1], size_curve = [[0, 0.02], [0.5, 0.3], [1, 3]], angle = [0, 6], color = [4, 1, 1], flipbook = {{ first = {frame}, last = {frame} }}"
            );
            let material = "material = { texture = 0, blend = 'additive' }";
            format!(
                "{{ look = {{ {look} }}, draw = {{ {cells}, geometry.sprite.facing = '{facing}', {material} }} }}"
            )
        };
        let emitter =
            |pool, rate| format!("{{ pool = {pool}, rate = {rate}, shape.box.half_extents = [2, 2, 0] }}");
        let textures = "textures = [{ name = 'sheet.png', wrap = ['repeat', 'repeat'] }]";
        let emitters = format!("emitters = [{}, {}]", emitter(0, 200), emitter(1, 10));
        folder.write(
            "a.ember",
            format!("version = 1\n{textures}\n{emitters}\npools = [{}, {}]", pool("camera"), pool("chain")),
        );
        folder.expect(0, &format!("render a.ember -o a.png --time 1 --backend {backend} {VIEW}"));
        let brightest = |channel: usize| folder.picture("a.png").pixels().map(|pixel| pixel[channel]).max();
        assert_eq!([0, 1].map(brightest), [Some(0), Some(255)], "{cells}");
    }
}

#[test]
fn in_the_preview() {
    assert_no_red("cpu");
}

#[cfg(feature = "gpu")]
#[test]
fn on_a_gpu() {
    if crate::gpu::has_adapter() {
        assert_no_red("gpu");
    }
}
