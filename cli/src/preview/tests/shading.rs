//! Blending, colour spaces, depth and textures.

use emberlane::effect::{Filter, Texture, Wrap};
use emberlane_formats::Image;

use super::*;

const BLENDS: [Blend; 5] = [Blend::Alpha, Blend::Additive, Blend::Multiply, Blend::Screen, Blend::Subtract];
const RED: [f32; 4] = [1.0, 0.0, 0.0, 1.0];
const GREEN: [f32; 4] = [0.0, 1.0, 0.0, 1.0];

fn blended(space: ColorSpace, background: [u8; 3], color: [f32; 4], blend: Blend) -> [u8; 3] {
    Canvas::new(parallel(), space, background).quad(square(4.0, 0.0), color, material(blend)).middle()
}

fn textured(mut canvas: Canvas, corners: [Vec3; 4], texture: &Texture, image: &Image) -> RgbImage {
    canvas.sampler = Some(Sampler::new(texture, image, canvas.space, Alpha::Premultiplied));
    canvas.quad(corners, [1.0; 4], material(Blend::Alpha)).picture()
}

fn solid() -> Material {
    let mut material = material(Blend::Alpha);
    material.writes_depth = true;
    material
}

/// Black on the left and white on the right.
fn two_texels() -> Image {
    Image::from_fn(2, 1, |x, _| if x == 0 { [0, 0, 0, 255] } else { [255; 4] })
}

#[test]
fn each_blend_mode_follows_its_formula() {
    // d = (0.4, 0.8, 0.2), and c·a = (0.6, 0.3, 0).
    let expected = [[194, 158, 20], [255, 255, 51], [102, 143, 20], [194, 219, 51], [0, 128, 51]];
    for (blend, expected) in BLENDS.into_iter().zip(expected) {
        assert_eq!(
            blended(ColorSpace::Srgb, [102, 204, 51], [1.0, 0.5, 0.0, 0.6], blend),
            expected,
            "{blend:?}"
        );
    }
}

#[test]
fn opaque_and_replace_leave_nothing_of_the_target() {
    let over_white = |alpha, blend| blended(ColorSpace::Srgb, WHITE, [1.0, 0.4, 0.0, alpha], blend);
    assert_eq!([0.6, 0.0].map(|alpha| over_white(alpha, Blend::Opaque)), [[255, 102, 0]; 2]);
    assert_eq!([0.6, 0.0].map(|alpha| over_white(alpha, Blend::Replace)), [[153, 61, 0], BLACK]);
}

#[test]
fn an_srgb_target_saturates_at_both_ends() {
    let mut canvas = Canvas::new(parallel(), ColorSpace::Srgb, [204, 51, 0]);
    for (color, blend) in [
        (RED, Blend::Additive),
        ([0.4, 0.4, 0.0, 1.0], Blend::Subtract),
        ([0.0, 0.2, 0.0, 1.0], Blend::Additive),
    ] {
        canvas.quad(square(4.0, 0.0), color, material(blend));
    }
    assert_eq!(canvas.middle(), [153, 51, 0]);
}

#[test]
fn a_fragment_below_the_cutoff_leaves_neither_colour_nor_depth() {
    // The four pixels' alphas are 0, 0.25, 0.75 and 1 from the texture, times 0.8.
    let image = Image::from_fn(2, 1, |x, _| [255, 0, 0, 255 * x as u8]);
    let mut canvas = Canvas::new(parallel(), ColorSpace::Srgb, BLACK);
    canvas.sampler = Some(Sampler::new(&Texture::new(""), &image, canvas.space, Alpha::Straight));
    let mut cut_out = solid();
    (cut_out.blend, cut_out.alpha_cutoff) = (Blend::Opaque, 0.22);
    canvas.quad(square(2.0, 0.0), [1.0, 1.0, 1.0, 0.8], cut_out).sampler = None;
    canvas.quad(square(2.0, -1.0), [0.2, 0.0, 0.0, 1.0], solid());
    assert_eq!(reds(&canvas.picture(), 8)[6..10], [51, 51, 255, 255]);
}

#[test]
fn alpha_zero_changes_nothing_in_any_mode_that_blends() {
    for (blend, space) in
        BLENDS.into_iter().flat_map(|blend| [(blend, ColorSpace::Srgb), (blend, ColorSpace::Linear)])
    {
        assert_eq!(blended(space, [30, 128, 220], [5.0, 0.5, 0.0, 0.0], blend), [30, 128, 220], "{blend:?}");
    }
}

#[test]
fn only_a_linear_effect_is_encoded_and_keeps_values_above_one() {
    let color = [4.0, 2.0, 0.0, 0.125];
    assert_eq!(blended(ColorSpace::Linear, BLACK, color, Blend::Additive), [188, 137, 0]);
    assert_eq!(blended(ColorSpace::Srgb, BLACK, color, Blend::Additive), [32, 32, 0]);
}

#[test]
fn every_srgb_level_of_a_texture_reads_back_as_itself() {
    for (level, space) in (0..=255).flat_map(|level| [(level, ColorSpace::Srgb), (level, ColorSpace::Linear)])
    {
        let image = Image::from_fn(2, 2, |_, _| [level, level, level, 255]);
        let picture =
            textured(Canvas::new(parallel(), space, BLACK), square(8.0, 0.0), &Texture::new(""), &image);
        assert_eq!(picture[(8, 8)].0, [level; 3]);
    }
}

#[test]
fn a_linear_texture_is_not_decoded() {
    let mut texture = Texture::new("");
    texture.color_space = ColorSpace::Linear;
    let image = Image::from_fn(1, 1, |_, _| [128, 128, 128, 255]);
    let picture =
        textured(Canvas::new(parallel(), ColorSpace::Linear, BLACK), square(8.0, 0.0), &texture, &image);
    assert_eq!(picture[(8, 8)].0, [188; 3]);
}

#[test]
fn clear_black_texels_leave_no_dark_rim() {
    let image = Image::from_fn(8, 8, |x, y| if x % 7 == 0 || y % 7 == 0 { [0; 4] } else { [255; 4] });
    for half in [1.3, 3.0, 7.7] {
        let canvas = Canvas::new(parallel(), ColorSpace::Linear, WHITE);
        assert!(
            textured(canvas, square(half, 0.0), &Texture::new(""), &image).iter().all(|&level| level == 255)
        );
    }
}

#[test]
fn bilinear_filtering_wraps_as_the_texture_says() {
    // Four pixels sample at -0.25, 0.25, 0.75 and 1.25 texels from the middle of the first.
    let row = |wrap, filter| {
        let mut texture = Texture::new("");
        (texture.wrap, texture.filter) = ([wrap; 2], filter);
        let canvas = Canvas::new(parallel(), ColorSpace::Srgb, BLACK);
        reds(&textured(canvas, square(2.0, 0.0), &texture, &two_texels()), 8)[6..10].to_vec()
    };
    assert_eq!(row(Wrap::Clamp, Filter::Linear), [0, 64, 191, 255]);
    assert_eq!(row(Wrap::Mirror, Filter::Linear), [0, 64, 191, 255]);
    assert_eq!(row(Wrap::Repeat, Filter::Linear), [64, 64, 191, 191]);
    assert_eq!(row(Wrap::Repeat, Filter::Nearest), [0, 0, 255, 255]);
}

#[test]
fn mipmaps_average_what_is_too_fine_to_sample() {
    // Every eighth column is white, and no pixel's middle is near one.
    let image = Image::from_fn(64, 64, |x, _| if x % 8 == 0 { [255; 4] } else { [0, 0, 0, 255] });
    for (mipmaps, expected) in [(true, 32), (false, 0)] {
        let mut texture = Texture::new("");
        texture.mipmaps = mipmaps;
        let picture =
            textured(Canvas::new(parallel(), ColorSpace::Srgb, BLACK), square(4.0, 0.0), &texture, &image);
        assert_eq!(reds(&picture, 8)[4..12], [expected; 8]);
    }
}

#[test]
fn textures_are_interpolated_in_perspective() {
    // A wall from column 0 at depth 1 to column 16 at depth 3. Its middle, (1, -2), is at column 12.
    let wall = [(-1.0, 1.0, -1.0), (3.0, 1.0, -3.0), (3.0, -1.0, -3.0), (-1.0, -1.0, -1.0)].map(Vec3::from);
    let mut texture = Texture::new("");
    (texture.filter, texture.mipmaps) = (Filter::Nearest, false);
    let picture =
        textured(Canvas::new(perspective(), ColorSpace::Srgb, [9; 3]), wall, &texture, &two_texels());
    assert_eq!(reds(&picture, 8), [[0; 12].as_slice(), &[255; 4]].concat());
}

#[test]
fn only_visible_fragments_that_write_depth_hide_later_ones() {
    let after = |first: [f32; 4], material: Material, z: f32| {
        let mut canvas = Canvas::new(parallel(), ColorSpace::Srgb, BLACK);
        canvas.quad(square(4.0, 0.0), first, material).quad(square(4.0, z), GREEN, solid()).middle()
    };
    assert_eq!(after(RED, solid(), -1.0), [255, 0, 0]);
    assert_eq!(after(RED, solid(), 1.0), [0, 255, 0]);
    assert_eq!(after(RED, material(Blend::Alpha), -1.0), [0, 255, 0]);
    assert_eq!(after([1.0, 0.0, 0.0, 0.0], solid(), -1.0), [0, 255, 0]);
}

#[test]
fn a_soft_particle_fades_only_near_what_is_behind_it() {
    // The fade is 4 units deep, and smoothstep(1/4) is 5/32.
    let mut soft = material(Blend::Additive);
    soft.soft_depth = 0.04;
    for (z, expected) in [(1.0, 40), (5.0, 255)] {
        let mut canvas = Canvas::new(parallel(), ColorSpace::Srgb, BLACK);
        let picture =
            canvas.quad(square(2.0, 0.0), GREEN, solid()).quad(square(8.0, z), RED, soft.clone()).picture();
        assert_eq!((picture[(8, 8)][0], picture[(0, 0)][0]), (expected, 255));
    }
}
