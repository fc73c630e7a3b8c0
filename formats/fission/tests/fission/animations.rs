//! `animFileName`.

use emberlane::effect::Blend;
use emberlane_common::{Choices, Code, Limits, MemorySource};
use image::{Delay, Frame, RgbaImage, codecs::gif::GifEncoder};

use crate::support::*;

const RUN: &str = "animFileName = art/run.anim; pulse = 1; maxParticles = 1;";

/// Plain 6 × 4 frames, each with its milliseconds.
fn gif(frames: &[([u8; 4], u16)]) -> Vec<u8> {
    let frames = frames.iter().map(|&(color, delay)| {
        Frame::from_parts(
            RgbaImage::from_pixel(6, 4, color.into()),
            0,
            0,
            Delay::from_numer_denom_ms(delay.into(), 1),
        )
    });
    let mut bytes = Vec::new();
    GifEncoder::new(&mut bytes).encode_frames(frames).unwrap();
    bytes
}

/// An animated PNG of plain 6 × 4 frames, each with its milliseconds.
fn apng(frames: &[([u8; 4], u16)]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 6, 4);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_animated(frames.len() as u32, 0).unwrap();
    let mut writer = encoder.write_header().unwrap();
    for (color, delay) in frames {
        writer.set_frame_delay(*delay, 1000).unwrap();
        writer.write_image_data(&color.repeat(6 * 4)).unwrap();
    }
    writer.finish().unwrap();
    bytes
}

fn colors<const N: usize>(files: &MemorySource, times: [f32; N]) -> [[u8; 4]; N] {
    let mut player = start(import_among(RUN, files).clean());
    times.map(|time| {
        let particle = player.at(time).oldest(0);
        player.texel(&particle, [0.5; 2])
    })
}

#[test]
fn a_gif_or_png_of_that_name_or_stem_loops_at_its_own_delays() {
    let frames = [(RED, 100), (BLUE, 300)];
    for (path, bytes) in
        [("art/run.gif", gif(&frames)), ("art/run.png", apng(&frames)), ("art/run.anim", gif(&frames))]
    {
        let files = files().with("art/run.anim", "the engine's own format").with(path, bytes);
        assert_eq!(colors(&files, [0.09, 0.11, 0.39, 0.41, 0.51]), [RED, BLUE, BLUE, RED, BLUE], "{path}");
    }
}

#[test]
fn a_frame_without_a_delay_lasts_a_tenth_of_a_second() {
    let files = files().with("art/run.gif", gif(&[(RED, 0), (BLUE, 0)]));
    assert_eq!(colors(&files, [0.09, 0.11, 0.21]), [RED, BLUE, RED]);
}

#[test]
fn numbered_images_play_in_order_of_number_at_30_a_second() {
    let grey = |level| [level, level, level, 255];
    let mut files = files().with("game/Art/runner1.png", png(1, 1, |_, _| RED)).with("game/Art/run4.txt", "");
    for (name, level) in [("run_10", 10), ("Run_2", 2), ("run_01", 1)] {
        files = files.with(&format!("game/Art/{name}.png"), png(level.into(), 3, |_, _| grey(level)));
    }
    assert_eq!(colors(&files, [0.03, 0.04, 0.07, 0.11]), [1, 2, 10, 1].map(grey));
    assert_near(start(import_among(RUN, &files).clean()).at(0.07).size(0), [10.0, 3.0], 0.0);
}

#[test]
fn a_still_image_is_the_last_resort() {
    let still = files().with("art/run.png", png(2, 2, |_, _| BLUE));
    assert_eq!(colors(&still, [0.5]), [BLUE]);
    assert_eq!(colors(&still.with("art/run0.png", png(2, 2, |_, _| RED)), [0.5]), [RED]);
}

#[test]
fn an_animation_beats_an_image_and_takes_no_blend_colour_or_pivot() {
    let files = files().with("art/run.gif", gif(&[(RED, 50), (BLUE, 50)]));
    let text = format!("{RUN} imageFileName = dot.png; alphaMode = add; colour = 00000000; pivot = 1, 2;");
    let warnings = ["dot.png", "add", "00000000", "1, 2"].map(|marked| (Code::NO_EFFECT, marked));
    let imported = import_among(text, &files).with_warnings(&warnings);
    assert_eq!(imported, import_among(RUN, &files).clean());
    assert_eq!(imported.effect.pools[0].draw.material.blend, Blend::Alpha);

    let mut faded =
        start(import_among(format!("{RUN} colourGraph = ffffffff, ffffff00, 1000;"), &files).clean());
    assert!((faded.at(0.5).oldest(0).color.w - 0.5).abs() < 0.01);
}

#[test]
fn an_animation_that_is_missing_cut_short_or_too_big_warns_and_draws_the_placeholder() {
    let frames = [(RED, 50), (BLUE, 70)];
    let placeholder = import(RUN).with_warnings(&[(Code::MISSING_ASSET, "art/run.anim")]);
    assert_eq!((placeholder.images[0].width, placeholder.images[0].height), (32, 32));

    for whole in [gif(&frames), apng(&frames)] {
        for length in 0..whole.len() {
            let outcome = import_among(RUN, &MemorySource::default().with("art/run.anim", &whole[..length]));
            assert_eq!(outcome.value.unwrap() == placeholder, !outcome.diagnostics.is_empty(), "{length}");
        }
    }

    let mut limits = Limits::default();
    limits.asset_bytes = 9000;
    let files = files().with("art/run.gif", gif(&[(RED, 50); 100]));
    let outcome = import_with(RUN, &files, Choices::default(), limits);
    assert_eq!(outcome.with_warnings(&[(Code::OVER_LIMIT, "art/run.anim")]), placeholder);
}
