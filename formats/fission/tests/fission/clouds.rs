//! Spawn clouds.

use emberlane::glam::Vec2;
use emberlane_common::{Choices, Cloud, Code, Limits, MemorySource};
use emberlane_fission::set_parent_bounds;

use crate::support::*;

const STREAM: &str = "imageFileName = dot.png; maxParticles = 300; emitSpeed = 100; emitPosXY = 50, 50;";
/// The points of [`cloud_image`], in ascending order of RGB.
const POINTS: [[f32; 2]; 3] = [[1.5, 0.5], [-1.5, 0.5], [0.5, -0.5]];

fn cloud_image() -> Vec<u8> {
    png(4, 2, |x, y| match (x, y) {
        (2, 0) => [1, 0, 0, 128],
        (0, 1) => [0, 9, 0, 255],
        (3, 1) => [0, 0, 200, 200],
        _ => [0, 0, 0, 127],
    })
}

fn import_in(text: &str, files: &MemorySource, cloud: Cloud, in_order: bool) -> Outcome {
    let mut choices = Choices::default();
    (choices.cloud, choices.cloud_in_order) = (Some(cloud), in_order);
    import_with(text, files, choices, Limits::default())
}

fn play_in_image(text: &str, in_order: bool) -> Player {
    start(
        import_in(
            text,
            &files().with("cloud.png", cloud_image()),
            Cloud::Image("cloud.png".into()),
            in_order,
        )
        .clean(),
    )
}

fn places(player: &Player) -> Vec<[f32; 2]> {
    player.pool(0).iter().map(|particle| particle.position.truncate().to_array()).collect()
}

fn tally(player: &Player) -> [usize; 3] {
    POINTS.map(|point| places(player).iter().filter(|&&place| place == point).count())
}

#[test]
fn an_ordinary_cloud_picks_opaque_pixels_at_random() {
    let mut player = play_in_image(STREAM, false);
    let counts = tally(player.at(4.0));
    assert!(counts.iter().sum::<usize>() == 300 && counts.iter().all(|&count| count > 70), "{counts:?}");
    assert!(places(&player).windows(2).any(|pair| pair[0] == pair[1]));
}

#[test]
fn a_sequence_cloud_goes_in_ascending_order_of_rgb() {
    assert_eq!(places(play_in_image(STREAM, true).at(0.1))[..6], POINTS.repeat(2));
}

#[test]
fn a_pulse_has_one_slot_for_each_point_and_uses_each_once() {
    for slots in ["", "maxParticles = 1;", "maxParticles = 50;"] {
        let text =
            format!("imageFileName = dot.png; pulse = 1; emitSpeed = 1; particleLifeMs = 1500; {slots}");
        let mut player = play_in_image(&text, false);
        assert_eq!([0.1, 1.2, 1.7, 2.1].map(|time| tally(player.at(time))), [[1; 3], [1; 3], [0; 3], [1; 3]]);
    }
}

#[test]
fn the_hosts_points_win_over_the_parents_bounds() {
    let mut player =
        start(import_in(STREAM, &files(), Cloud::Points(vec![Vec2::new(3.0, 4.0)]), false).clean());
    let Player { world, handle, effect, .. } = &mut player;
    set_parent_bounds(world, *handle, effect, Some([Vec2::ZERO, Vec2::splat(99.0)])).unwrap();
    assert_near(player.at(0.1).oldest(0).position.truncate(), [3.0, 4.0], 0.0);
}

#[test]
fn an_entitys_cloud_is_sought_in_the_localized_layers_then_the_others_then_beside_the_file() {
    let cloud =
        Cloud::Entity { name: "PRC_logo.ent".into(), folders: vec!["level/de".into(), "level".into()] };
    let mut files = files();
    let best_last =
        ["game/fx/main.png", "game/fx/PRC_logo.png", "level/PRC_logo.png", "level/de/PRC_logo.png"];
    for (path, width) in best_last.into_iter().zip(1..) {
        files = files.with(path, png(width, 1, |_, _| RED));
        let mut player =
            start(import_in("imageFileName = dot.png; pulse = 1;", &files, cloud.clone(), false).clean());
        assert_eq!(player.at(0.1).count(), width as usize, "{path}");
    }
}

#[test]
fn a_missing_or_empty_cloud_warns_and_is_left_out() {
    let files = files().with("clear.png", png(2, 2, |_, _| CLEAR));
    for (path, code) in [("gone.png", Code::MISSING_ASSET), ("clear.png", Code::NO_EFFECT)] {
        let imported =
            import_in(STREAM, &files, Cloud::Image(path.into()), false).with_warnings(&[(code, "")]);
        assert_eq!(imported, import(STREAM).clean());
    }
}

#[test]
fn too_many_points_or_impossible_ones_are_an_error() {
    let files = files().with("wall.png", png(1000, 501, |_, _| RED));
    assert_eq!(
        import_in(STREAM, &files, Cloud::Image("wall.png".into()), false).error().code,
        Code::OVER_LIMIT
    );
    assert_eq!(
        import_in(STREAM, &files, Cloud::Points(vec![Vec2::NAN]), false).error().code,
        Code::OUT_OF_RANGE
    );
}
