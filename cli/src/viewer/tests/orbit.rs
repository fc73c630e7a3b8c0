use clap::Parser;
use emberlane::Effect;
use emberlane::effect::{Axes, Handedness};
use glam::{UVec2, Vec2, Vec3};

use super::Flags;
use crate::{auto_framing::FramingHints, preview::Lens, viewer::orbit::Orbit};

const SIZE: UVec2 = UVec2::new(300, 200);
const FOCUS: Vec3 = Vec3::new(1.0, 2.0, 3.0);

fn framed(axes: Axes, flags: &str) -> Lens {
    let words = format!("emberlane --look-at=1,2,3 --view-height=8 {flags}");
    let mut effect = Effect::default();
    effect.axes = axes;
    Flags::parse_from(words.split_whitespace()).framing.fit(&[], &FramingHints::new(&effect, &[]), SIZE)
}

fn solid_axes() -> [Axes; 3] {
    let mut left_handed = Axes::Y_UP;
    left_handed.handedness = Handedness::Left;
    [Axes::Y_UP, Axes::Z_UP, left_handed]
}

#[track_caller]
fn assert_same_view(one: Lens, other: Lens) {
    for point in [FOCUS, FOCUS + Vec3::X, FOCUS + Vec3::Y, FOCUS + Vec3::Z] {
        let [a, b] = [one, other].map(|lens| lens.project(point)).map(|seen| seen.truncate() / seen.w);
        assert!(a.abs_diff_eq(b, 0.01), "{point} is at {a} and at {b}");
    }
}

#[test]
fn it_starts_as_render_frames_and_turns_as_its_flags_do() {
    for (axes, lens) in solid_axes().into_iter().flat_map(|axes| [(axes, ""), (axes, "--orthographic")]) {
        let mut orbit = Orbit::new(framed(axes, lens), axes);
        assert_same_view(orbit.lens(SIZE), framed(axes, lens));
        // Dragging to the left walks to the right, and dragging down looks from above.
        orbit.turn(Vec2::new(-30f32.to_radians(), 20f32.to_radians()) / 4.0);
        assert_same_view(orbit.lens(SIZE), framed(axes, &format!("--yaw=30 --pitch=32 {lens}")));
        orbit.turn(Vec2::new(0.0, 5.0));
        assert_same_view(orbit.lens(SIZE), framed(axes, &format!("--yaw=30 --pitch=90 {lens}")));
        orbit.turn(Vec2::new(0.0, -90f32.to_radians() / 4.0));
        orbit.zoom(2.0, Vec2::ONE);
        assert!((orbit.height() - 4.0).abs() < 1e-3 && orbit.project(FOCUS).unwrap().length() < 1e-4);
        assert!(orbit.lens(SIZE).camera.up.abs_diff_eq(axes.up, 1e-4));
    }
}

#[test]
fn what_is_dragged_stays_under_the_pointer() {
    let drag = Vec2::new(0.3, -0.1);
    for axes in solid_axes().into_iter().chain([Axes::SCREEN]) {
        let mut orbit = Orbit::new(framed(axes, "--yaw=50"), axes);
        let point = FOCUS + Vec3::splat(2.0);
        let moved = orbit.project(point + orbit.across(drag, point)).unwrap() - orbit.project(point).unwrap();
        assert!(moved.abs_diff_eq(drag, 1e-4));
        let level = orbit.along_ground(drag, point);
        assert!(if axes.flat { level == orbit.across(drag, point) } else { level.dot(axes.up).abs() < 1e-5 });
        orbit.slide(drag);
        assert!(orbit.project(FOCUS).unwrap().abs_diff_eq(drag, 1e-4));
    }
}

#[test]
fn a_2d_view_pans_and_zooms_about_the_pointer_and_never_turns() {
    let mut orbit = Orbit::new(framed(Axes::SCREEN, ""), Axes::SCREEN);
    orbit.turn(Vec2::new(0.25, 0.125));
    orbit.zoom(4.0, Vec2::new(0.25, 0.125));
    assert!(orbit.project(FOCUS).unwrap().abs_diff_eq(Vec2::new(0.25, 0.125), 1e-5));
    assert!(orbit.project(FOCUS + Vec3::Y).unwrap().abs_diff_eq(Vec2::new(0.25, 0.625), 1e-5));
}

#[test]
fn zoom_has_ends_and_what_is_behind_has_no_place() {
    let mut orbit = Orbit::new(framed(Axes::Y_UP, ""), Axes::Y_UP);
    assert_eq!((orbit.project(orbit.position() + Vec3::Z), orbit.grid_cell()), (None, 1.0));
    orbit.zoom(f32::INFINITY, Vec2::ZERO);
    assert!((orbit.height() - 0.008).abs() < 1e-4);
    orbit.zoom(0.0, Vec2::ZERO);
    assert!((orbit.height() - 8000.0).abs() < 1.0 && orbit.lens(SIZE).far > orbit.distance());
}
