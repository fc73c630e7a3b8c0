//! Size, angle, colour, images and blending.

use emberlane::{
    effect::{Blend, ColorSpace, Wrap},
    glam::Vec3,
};
use emberlane_common::Code;

use crate::support::*;

fn size_at(commands: &str, time: f32) -> [f32; 2] {
    play_one(commands).at(time).size(0).into()
}

#[test]
fn the_size_is_the_images_times_the_scale() {
    assert_near(size_at("", 1.0), [8.0, 8.0], 1e-3);
    assert_near(size_at("scale = 2; scaleDelta = -0.5;", 1.0), [12.0, 12.0], 1e-3);
    let mut player = play("pulse = 1; maxParticles = 999; scale = 2 rndRange = 1; angle = 0 rndRange = 90;");
    let particles = player.at(0.1).pool(0);
    assert_near(range(&particles, |particle| particle.size), [1.0, 3.0], 0.02);
    assert_near(range(&particles, |particle| particle.angle.to_degrees()), [-90.0, 90.0], 1.5);
}

#[test]
fn any_y_command_gives_the_height_a_scale_of_its_own() {
    assert_near(size_at("scale = 3; scaleY = 0.5;", 1.0), [24.0, 4.0], 1e-3);
    assert_near(size_at("scale = 3; scaleYDelta = 1;", 1.0), [24.0, 16.0], 1e-3);
    assert_near(size_at("scaleDelta = 1; scaleYParam = 0, 1, 2000;", 1.0), [16.0, 4.0], 1e-3);
    assert_near(size_at("scaleParam = 0, 1, 2000; scaleY = 2;", 1.0), [4.0, 16.0], 1e-3);
}

#[test]
fn a_negative_scale_mirrors() {
    let [top_left, _, bottom_right, _] =
        play_one("scaleX = -1; scaleY = 2;").at(0.1).quad(0).corners.map(Vec3::truncate);
    assert_near(top_left, [4.0, -8.0], 1e-3);
    assert_near(bottom_right, [-4.0, 8.0], 1e-3);
}

#[test]
fn a_positive_angle_turns_anticlockwise_on_screen() {
    for commands in ["angle = 90;", "angleDelta = 90;", "angleParam = 0, 180, 2000;"] {
        // The image's top right corner goes to the screen's top left.
        assert_near(play_one(commands).at(1.0).quad(0).corners[1].truncate(), [-4.0, -4.0], 1e-2);
    }
}

#[test]
fn the_pivot_moves_the_sprite_before_scale_and_rotation() {
    for images in ["bar.png", "bar.png, dot.png,"] {
        let text = format!(
            "imageFileName = {images}; pulse = 1; maxParticles = 1; pivot = 5, 3; scale = 2; angle = 90;"
        );
        let [top_left, _, bottom_right, _] =
            start(import(text).clean()).at(0.1).quad(0).corners.map(Vec3::truncate);
        assert_near((top_left + bottom_right) / 2.0, [6.0, -10.0], 1e-3);
    }
}

#[test]
fn graphs_run_on_age_and_repeat() {
    for life in [0, 900, 5000] {
        let commands = format!("particleLifeMs = {life}; scaleParam = 1, 3, 200, 5, 0, 4, 100;");
        for (time, scale) in [(0.1, 2.0), (0.25, 4.5), (0.7, 2.0)] {
            assert_near(size_at(&commands, time), [8.0 * scale; 2], 0.01);
        }
    }
    let color = play_one("colourGraph = ff000000, 00ff40ff, 400;").at(0.5).oldest(0).color;
    assert!(color.abs_diff_eq([0.75, 0.25, 0.0627, 0.25].into(), 0.005), "{color}");
}

#[test]
fn a_graph_overrides_the_plain_commands_in_either_order() {
    for (plain, graph) in [
        ("scale = 9", "scaleParam = 1, 2, 50;"),
        ("scaleDelta = 9", "scaleParam = 1, 2, 50;"),
        ("scaleY = 9", "scaleYParam = 1, 2, 50;"),
        ("angleDelta = 9", "angleParam = 1, 2, 50;"),
        ("colour = 11223344", "colourGraph = ffffffff, 00000000, 50;"),
    ] {
        let marked = plain.split(' ').next_back().unwrap();
        assert_acts_as(&format!("{plain}; {graph}"), Code::NO_EFFECT, marked, graph);
        assert_acts_as(&format!("{graph} {plain};"), Code::NO_EFFECT, marked, graph);
    }
}

#[test]
fn colours_are_rrggbbaa_as_the_screen_shows_them() {
    let mut player = play_one("colour = FF8000c0;");
    assert_eq!((player.at(0.1).oldest(0).color * 255.0).round().to_array(), [255.0, 128.0, 0.0, 192.0]);
    assert_eq!(player.effect.color_space, ColorSpace::Srgb);
}

#[test]
fn there_are_four_blend_modes() {
    let blend = |commands: &str| warned(commands, &[]).pools[0].draw.material.blend;
    let modes = ["none", "normal", "add", "subtract"].map(|mode| blend(&format!("alphaMode = {mode};")));
    assert_eq!(modes, [Blend::Opaque, Blend::Alpha, Blend::Additive, Blend::Subtract]);
    assert_eq!(blend(""), Blend::Alpha);
}

#[test]
fn several_images_go_round_robin_each_at_its_own_size() {
    let text = "imageFileName = bar.png, dot.png, gone.png, dot.png,; maxParticles = 9; emitSpeed = 10;";
    let mut player = start(import(text).with_warnings(&[(Code::MISSING_ASSET, "gone.png")]));
    let particles = player.at(0.65).pool(0);
    let sizes: Vec<_> =
        particles.iter().map(|particle| player.item(0).drawn_size(particle).to_array()).collect();
    assert_eq!(sizes, [[20.0, 10.0], [8.0; 2], [32.0; 2], [8.0; 2], [20.0, 10.0], [8.0; 2]]);
    // Just outside its cell, the filter finds more of the same image.
    for share in [[-0.1, -0.1], [0.5, 0.5], [1.1, 1.1]] {
        assert_eq!([0, 1, 3].map(|index| player.texel(&particles[index], share)), [BLUE, RED, RED]);
    }
}

#[test]
fn the_image_scrolls_by_the_millisecond_and_wraps() {
    let files = files().with("grid.png", png(10, 10, |x, y| [x as u8, y as u8, 0, 255]));
    let scrolling = |images: &str| {
        let text =
            format!("imageFileName = {images}; pulse = 1; maxParticles = 1; velocityUV = 0.001, -0.002;");
        start(import_among(text, &files).clean())
    };
    assert_eq!(scrolling("grid.png").effect.textures[0].wrap, [Wrap::Repeat; 2]);
    assert_eq!(warned("", &[]).textures[0].wrap, [Wrap::Clamp; 2]);
    for mut player in ["grid.png", "grid.png, bar.png,"].map(scrolling) {
        let particle = player.at(1.3).oldest(0);
        assert_eq!(player.texel(&particle, [0.05, 0.05]), [3, 4, 0, 255]);
        assert_eq!(player.texel(&particle, [0.95, 0.95]), [2, 3, 0, 255]);
    }
}

#[test]
fn a_missing_or_damaged_image_warns_and_counts_as_32_pixels() {
    let files = files().with("bad.png", "not an image");
    for (content, warning) in [
        ("imageFileName = gone.png;", (Code::MISSING_ASSET, "gone.png")),
        ("imageFileName = ../../../dot.png;", (Code::MISSING_ASSET, "../../../dot.png")),
        ("imageFileName = bad.png;", (Code::DAMAGED_ASSET, "bad.png")),
        ("imageFileName = ;", (Code::MISSING_KEY, "")),
    ] {
        let outcome = import_among(format!("pulse = 1; maxParticles = 1; {content}"), &files);
        let mut player = start(outcome.with_warnings(&[warning]));
        assert_near(player.at(0.1).size(0), [32.0; 2], 0.0);
    }
}

#[test]
fn paths_are_tried_from_the_root_then_the_files_folder_and_upward() {
    let mut files = files();
    for path in ["game/art/a.png", "game/fx/art/a.png", "art/a.png"] {
        files = files.with(path, png(1, 1, |_, _| RED));
        let outcome = import_among("imageFileName = art/a.png; pulse = 1; maxParticles = 1;", &files);
        assert_eq!(outcome.clean().effect.textures[0].name, path);
    }
}
