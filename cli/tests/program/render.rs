use image::{RgbImage, imageops};
use serde_json::{Value, json};

use crate::support::{Folder, dot};

const RED: [u8; 3] = [255, 0, 0];

fn rendered(changes: Value, flags: &str) -> RgbImage {
    let folder = Folder::with(&dot(changes));
    folder.expect(0, &format!("render FILE -o out.png {flags}"));
    folder.picture("out.png")
}

/// The mean column and row of the red pixels, of which there must be some.
#[track_caller]
fn red_middle(picture: &RgbImage) -> (u32, u32) {
    let red: Vec<_> =
        picture.enumerate_pixels().filter(|(.., pixel)| pixel[0] > 200 && pixel[1] < 60).collect();
    let (x, y) = red.iter().fold((0, 0), |sum, (x, y, _)| (sum.0 + x, sum.1 + y));
    assert!(!red.is_empty());
    (x / red.len() as u32, y / red.len() as u32)
}

#[test]
fn the_effect_fills_the_picture_at_any_scale() {
    for size in [0.001, 0.5, 3000.0] {
        let picture = rendered(
            json!({ "startSize": { "min": size, "max": size } }),
            "--size 60x40 --time 1 --background 000",
        );
        assert_eq!(picture.dimensions(), (60, 40));
        assert_eq!([(30, 7), (30, 32), (17, 20), (42, 20)].map(|at| picture[at].0), [RED; 4]);
        // Only the last of the disc's soft rim may reach the border.
        assert!([(30, 0), (30, 39), (10, 20), (49, 20)].iter().all(|&at| picture[at][0] < 100));
    }
}

#[test]
fn a_brief_late_flash_is_found() {
    for looping in [false, true] {
        let changes = json!({
            "duration": 40, "looping": looping, "startLifetime": { "min": 0.05, "max": 0.05 },
            "emission": { "rateOverTime": 0, "bursts": [{ "time": 31, "count": 1 }] },
        });
        assert_eq!(rendered(changes, "--size 32 --background black")[(16, 16)].0, RED);
    }
}

#[test]
fn the_background_is_light_only_for_an_effect_that_needs_it() {
    let corner = |changes| rendered(changes, "--size 32")[(0, 0)][1];
    assert!(corner(json!({})) < 50);
    assert!(corner(json!({ "space": "2d", "render": { "blend": "multiply" } })) > 200);
    assert!(
        corner(json!({ "startColor": { "r": 0, "g": 0, "b": 0 }, "render": { "blend": "normal" } })) > 200
    );
}

#[test]
fn y_is_up_in_3d_and_down_in_2d_and_x_is_right() {
    let camera = "--size 64 --time 1 --look-at 0,0,0 --view-height 8 --pitch 0 --emitter-velocity 1,0,0";
    let place = |space: &str, size: f32, flags: &str| {
        let changes =
            json!({ "space": space, "worldSpace": false, "startSize": { "min": size, "max": size } });
        red_middle(&rendered(changes, &format!("{camera}{flags}")))
    };
    // Eight pixels to a unit, and the particle is at (1, 2).
    assert_eq!(place("3d", 1.0, ""), (39, 15));
    assert_eq!(place("3d", 1.0, " --yaw -180 --orthographic"), (23, 15));
    assert_eq!(place("3d", 1.0, " --zoom 0.5"), (35, 23));
    assert_eq!(place("2d", 0.04, ""), (39, 47));
}

#[test]
fn a_sheet_has_one_camera_and_keeps_the_order_of_its_times() {
    let sheet = rendered(json!({}), "--size 40 --time 1.2,0.2,0.7 --columns 3");
    assert_eq!(sheet.dimensions(), (124, 40));
    let row = |cell: u32| red_middle(&imageops::crop_imm(&sheet, cell * 42, 0, 40, 40).to_image()).1;
    assert!(row(0) < row(2) && row(2) < row(1));
    assert_eq!(rendered(json!({}), "--size 10 --sheet").dimensions(), (46, 34));
}

#[test]
fn an_animation_lasts_as_long_as_the_effect_and_leaves_nothing_behind() {
    let folder = Folder::with(&dot(json!({})));
    folder.expect(0, "render FILE -o out.gif --size 48 --background #102030");
    let (bytes, mut options) = (folder.read("out.gif"), gif::DecodeOptions::new());
    options.set_color_output(gif::ColorOutput::RGBA);

    let (mut screen, mut hundredths, mut rows) = (RgbImage::new(48, 48), 0, Vec::new());
    for frame in options.read_info(bytes.as_slice()).unwrap().into_iter().map(Result::unwrap) {
        let changed = screen.pixels_mut().zip(frame.buffer.chunks(4)).filter(|(_, new)| new[3] > 0);
        changed.for_each(|(pixel, new)| pixel.0.copy_from_slice(&new[..3]));
        hundredths += frame.delay;
        rows.push(red_middle(&screen).1);
        assert!(screen.pixels().filter(|pixel| pixel.0 != [16, 32, 48]).count() < 80);
    }
    assert!((146..=150).contains(&hundredths), "{hundredths}");
    assert!(
        rows.is_sorted_by(|earlier, later| earlier >= later) && rows[0] > 38 && rows[rows.len() - 1] < 9,
        "{rows:?}"
    );
}

#[test]
fn a_missing_texture_or_an_empty_moment_is_only_a_warning() {
    let folder = Folder::with(&dot(json!({ "render": { "texture": "absent.png" } })));
    assert!(folder.expect(0, "render FILE -o out.png --size 32").stderr.contains("warning[missing-asset]"));
    assert_eq!(folder.picture("out.png")[(16, 16)][0], 255);
    assert!(
        folder.expect(0, "render FILE -o out.png --size 32 --time 9").stderr.contains("no live particles")
    );
}

#[test]
fn every_sample_effect_shows_and_is_the_same_on_any_threads() {
    let folder = Folder::with("{}");
    for name in ["campfire", "debris", "fireworks", "galaxy", "petals", "sparks"] {
        let [one, three] = [1, 3].map(|threads| {
            let flags = format!("--size 64 --time 1.2 --threads {threads}");
            folder.expect(0, &format!("render SAMPLES/{name}.particle.json -o out.png {flags}"));
            folder.picture("out.png")
        });
        assert!(one == three, "{name}");
        assert!(one.pixels().filter(|pixel| pixel[0] > 80).count() > 40, "{name}");
    }
}
