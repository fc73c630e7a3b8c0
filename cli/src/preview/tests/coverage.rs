//! Which samples are drawn.

use super::*;

/// Adds 51 to each pixel that it covers.
const FIFTH: [f32; 4] = [0.2, 0.2, 0.2, 1.0];

fn drawn(lens: Lens, quads: &[[Vec3; 4]]) -> RgbImage {
    let mut canvas = Canvas::new(lens, ColorSpace::Srgb, BLACK);
    for &corners in quads {
        canvas.quad(corners, FIFTH, material(Blend::Additive));
    }
    canvas.picture()
}

#[test]
fn samples_on_the_top_and_left_edges_are_in_and_the_others_out() {
    // The edges and the diagonal all run through the middles of pixels: 5.5 and 10.5.
    let mut mirrored = square(2.5, 0.0);
    mirrored.reverse();
    for corners in [square(2.5, 0.0), mirrored] {
        for (x, y, pixel) in drawn(parallel(), &[corners]).enumerate_pixels() {
            let inside = (5..10).contains(&x) && (5..10).contains(&y);
            assert_eq!(pixel[0], if inside { 51 } else { 0 }, "at {x}, {y}");
        }
    }
}

#[test]
fn quads_that_share_edges_cover_each_sample_once() {
    // The largest reach past the guard band, so their shared edges are clipped.
    for (reach, degrees) in [30.0, 1e5].into_iter().flat_map(|reach| (0..90).map(move |turn| (reach, turn))) {
        let (hub, turn) = (Vec3::new(0.5, 0.5, 0.0), Vec2::from_angle((degrees as f32).to_radians()));
        let spokes = [turn, turn.perp(), -turn, -turn.perp(), turn].map(|spoke| spoke.extend(0.0) * reach);
        let quads = [0, 1, 2, 3]
            .map(|at| [hub, hub + spokes[at], hub + spokes[at] + spokes[at + 1], hub + spokes[at + 1]]);
        assert!(drawn(parallel(), &quads).iter().all(|&level| level == 51), "{reach} at {degrees}°");
    }
}

#[test]
fn a_floor_that_runs_behind_the_eye_is_cut_at_the_near_plane() {
    // A quarter below the eye, its far end (depth 2) is 1 pixel under the middle and the near plane 4.
    let floor = [(-9.0, -2.0), (9.0, -2.0), (9.0, 5.0), (-9.0, 5.0)].map(|(x, z)| Vec3::new(x, -0.25, z));
    for (_, y, pixel) in drawn(perspective(), &[floor]).enumerate_pixels() {
        assert_eq!(pixel[0], if (9..12).contains(&y) { 51 } else { 0 }, "in row {y}");
    }
}

#[test]
fn what_is_behind_the_eye_too_far_or_not_finite_is_not_drawn() {
    let quads =
        [square(4.0, 3.0), square(400.0, -101.0), square(f32::NAN, -3.0), square(f32::INFINITY, -3.0)];
    assert_eq!(total_red(&drawn(perspective(), &quads)), 0);
}

#[test]
fn supersampling_averages_light_before_it_is_encoded() {
    let mut canvas = Canvas::new(Lens { supersample: 2, ..parallel() }, ColorSpace::Linear, BLACK);
    let picture = canvas.quad(square(2.5, 0.0), [1.0; 4], material(Blend::Alpha)).picture();
    // Half of white is 188 in sRGB.
    assert_eq!(reds(&picture, 8)[4..12], [0, 188, 255, 255, 255, 255, 188, 0]);
}
