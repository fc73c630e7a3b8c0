//! Exposure, tone mapping, bloom and the floor.

use emberlane::Effect;
use emberlane::effect::Order;

use super::effects::{add_light, particles, staged};
use super::*;
use crate::preview::{Finish, Floor, Staging, ToneMap};

const FILMIC: Finish = Finish { bloom: 0.0, ..Finish::GLOWING };
const BLOOM: Finish = Finish { exposure: 0.0, tone_map: ToneMap::None, bloom: 0.5 };
/// It faces the camera, one unit behind the origin.
const FLOOR: Floor = Floor { axes: Vec3::AXES, centre: Vec3::NEG_Z, reach: 1e6, cell: 64.0 };

fn linear(size: f32, color: [f32; 3]) -> Effect {
    let mut effect = particles(size, &[Vec3::ZERO]);
    (effect.color_space, effect.pools[0].look.color) = (ColorSpace::Linear, Vec3::from(color).into());
    effect
}

fn finished(effect: &Effect, side: u32, finish: Finish) -> RgbImage {
    staged(effect, &[], parallel().resized(UVec2::splat(side)), Staging { finish, ..BLACK.into() })
}

fn on(floor: Floor, effect: &Effect) -> RgbImage {
    staged(effect, &[], parallel(), Staging { floor: Some(floor), ..BLACK.into() })
}

#[test]
fn a_stop_doubles_the_light_in_either_colour_space() {
    let brighter = Finish { exposure: 1.0, ..Finish::default() };
    let mut effect = linear(16.0, [0.25; 3]);
    assert_eq!(finished(&effect, SIDE, brighter)[(8, 8)][0], 188);
    // Decoded, a quarter is 0.0509.
    effect.color_space = ColorSpace::Srgb;
    assert_eq!(finished(&effect, SIDE, brighter)[(8, 8)][0], 90);
}

#[test]
fn the_filmic_curve_keeps_middle_tones_and_takes_fire_through_yellow_to_white() {
    let shown = |color| finished(&linear(16.0, color), SIDE, FILMIC)[(8, 8)].0;
    assert_eq!(shown([0.5, 0.25, 0.0]), [188, 137, 0]);
    // (0.959, 0.883, 0.368) for each channel and (0.958, 0.359, 0.072) with the hue kept, mixed by 2 ÷ 7.4.
    assert_eq!(shown([4.0, 1.5, 0.3]), [250, 223, 146]);
    assert_eq!(shown([1e9, 0.0, 0.0]), WHITE);
}

#[test]
fn the_background_comes_out_as_it_is_given() {
    for (level, exposure) in
        [0, 10, 128, 226, 255].into_iter().flat_map(|it| [(it, -3.3), (it, 0.0), (it, 5.0)])
    {
        let background = [level, level / 2, 20];
        let staging = Staging { finish: Finish { exposure, ..Finish::GLOWING }, ..background.into() };
        let picture = staged(&linear(0.0, [0.0; 3]), &[], parallel(), staging);
        assert!(picture.pixels().all(|pixel| pixel.0 == background), "{level} at {exposure}");
    }
}

#[test]
fn bloom_adds_its_share_of_what_passes_the_knee() {
    // 2² ÷ 3 of the peak of 2.6 glows, so green is 0.13 × (1 + 0.5 × 0.513).
    let even = finished(&linear(16.0, [2.6, 0.13, 0.0]), SIDE, BLOOM);
    assert!(even.pixels().all(|pixel| pixel.0 == [255, 112, 0]));
    let dim = linear(4.0, [0.6; 3]);
    assert_eq!(finished(&dim, SIDE, BLOOM), finished(&dim, SIDE, Finish::default()));
}

#[test]
fn a_glow_is_even_all_round_and_the_same_share_of_any_picture() {
    let [small, large] = [48, 336].map(|side| finished(&linear(2.0, [8.0; 3]), side, BLOOM));
    let row = reds(&small, 24);
    assert!(row[..24].is_sorted() && row[18] > 60 && row[0] < 10, "{row:?}");
    for (x, y, pixel) in small.enumerate_pixels() {
        for other in [small[(y, x)], small[(47 - x, y)], large[(7 * x + 3, 7 * y + 3)]] {
            assert!(pixel[0].abs_diff(other[0]) <= 1, "at {x}, {y}");
        }
    }
}

#[test]
fn the_floor_is_ruled_and_lit_and_fades_away() {
    let mut effect = linear(0.0, [0.0; 3]);
    // 0.025 × 0.66, and half a sample from a line, 1 + 1.5 × 0.48 times that.
    assert_eq!(reds(&on(FLOOR, &effect), 12)[6..10], [35, 47, 47, 35]);
    // (1 − 40.5 ÷ 100)² of it is left.
    assert_eq!(on(Floor { reach: 10.0, ..FLOOR }, &effect)[(12, 12)][0], 18);
    assert_eq!(total_red(&on(Floor { axes: [Vec3::X, Vec3::Y, Vec3::NEG_Z], ..FLOOR }, &effect)), 0);
    // The light adds 0.08 × 0.4 × (3/4)².
    add_light(&mut effect, Vec3::new(4.5, -4.5, 1.0));
    assert_eq!(on(FLOOR, &effect)[(12, 12)].0, [52, 35, 35]);
}

#[test]
fn the_floor_hides_what_is_under_it_and_softens_what_is_near() {
    // The one under the floor is drawn last, and must not count as painting over the other.
    let mut effect = particles(4.0, &[Vec3::ZERO, Vec3::Z * -3.0]);
    effect.pools[0].draw.order = Order::Unsorted;
    assert_eq!(on(FLOOR, &effect)[(9, 9)].0, WHITE);
    // The fade is 4 units deep, and smoothstep(1/4) is 5/32.
    let material = &mut effect.pools[0].draw.material;
    (material.blend, material.soft_depth) = (Blend::Additive, 0.04);
    assert_eq!(on(FLOOR, &effect)[(9, 9)][0], 74);
}
