use std::fs;

use glam::{Vec2, Vec3};
use image::{Rgb, RgbImage};
use serde_json::json;

use super::{Desk, EFFECT, spray};
use crate::output::encode_png;

#[test]
fn an_edit_keeps_the_moment_the_camera_and_the_place() {
    let mut desk = Desk::with(&spray(json!({})));
    desk.scene().orbit.turn(Vec2::new(0.2, 0.1));
    desk.scene().move_by(Vec3::X);
    desk.scrub_to(30);
    let camera = desk.scene().orbit.position();
    assert_eq!(desk.state().1, 60);

    desk.save(EFFECT, spray(json!({ "emission": { "rateOverTime": 240 } })));
    assert_eq!((desk.now(), desk.state().1), (30, 120));
    assert_eq!((desk.scene().orbit.position(), desk.scene().timeline.place()), (camera, Vec3::X));
    assert!(desk.session.is_paused);

    desk.save(EFFECT, spray(json!({ "space": "2d" })));
    assert!(desk.scene().orbit.lens([9, 9].into()).flat);
}

#[test]
fn a_broken_or_deleted_file_leaves_the_last_good_version_playing() {
    let mut desk = Desk::with(&spray(json!({})));
    desk.save(EFFECT, "{\n\"duration\": }");
    assert_eq!(desk.session.take_news()[0].position().unwrap().line, 2);
    desk.save(EFFECT, "{\n\"duration\": } ");
    assert!(desk.session.take_news().is_empty());
    desk.play(30);
    assert!(desk.session.has_errors() && desk.state().1 == 60);

    fs::remove_file(desk.path(EFFECT)).unwrap();
    desk.settle();
    assert!(desk.session.diagnostics[0].message.contains("cannot read") && desk.state().1 == 60);

    desk.save(EFFECT, spray(json!({ "emission": { "rateOverTime": 20 } })));
    assert!(desk.session.diagnostics.is_empty() && desk.state().1 == 10);
}

#[test]
fn a_file_that_is_broken_from_the_start_plays_once_it_is_mended() {
    let mut desk = Desk::with("{");
    assert!(desk.session.scene.is_none() && desk.session.has_errors());
    desk.save(EFFECT, spray(json!({})));
    assert!(desk.session.scene.is_some() && !desk.session.has_errors());
}

#[test]
fn a_texture_is_taken_up_when_it_appears_and_when_it_changes() {
    let png = |color| encode_png(&RgbImage::from_pixel(1, 1, Rgb(color))).unwrap();
    for name in ["spark.png", "SPARK.PNG"] {
        let mut desk = Desk::with(&spray(json!({ "render": { "texture": "spark.png" } })));
        assert_eq!(desk.session.diagnostics[0].code.as_str(), "missing-asset");
        // A folder's time is coarse, and its load may have been within one tick.
        std::thread::sleep(std::time::Duration::from_millis(20));
        for color in [[1, 2, 3], [4, 5, 6]] {
            desk.save(name, png(color));
            assert_eq!(desk.scene().version.input.images[0].pixels[..3], color);
            assert!(desk.session.diagnostics.is_empty());
        }
    }
}

#[test]
fn a_version_that_the_device_refuses_counts_as_broken() {
    let mut desk = Desk::with(&spray(json!({})));
    desk.upload = Err("the texture is too large".into());
    desk.save(EFFECT, spray(json!({ "duration": 3 })));
    assert_eq!(desk.session.diagnostics[0].message, "the texture is too large");
    assert_eq!(desk.scene().effect().duration, 1.0);
}

#[test]
fn a_save_that_changes_nothing_does_not_disturb_the_run() {
    let mut desk = Desk::with(&spray(json!({})));
    desk.play(1000);
    desk.save(EFFECT, spray(json!({})) + "\n");
    assert_eq!((desk.now(), desk.uploads), (1000, 1));
    // One that does goes back, so as not to play all that time again.
    desk.save(EFFECT, spray(json!({ "duration": 2 })));
    assert!(desk.now() < 1000 && desk.uploads == 2);
}

#[test]
fn of_files_opened_in_a_row_the_last_one_plays() {
    let mut desk = Desk::with(&spray(json!({})));
    for duration in 2..6 {
        let file = desk.path(&format!("{duration}.particle.json"));
        fs::write(&file, spray(json!({ "duration": duration }))).unwrap();
        desk.session.open(&file);
        desk.session.load(&mut |_| Ok(()));
    }
    desk.settle();
    assert_eq!(desk.scene().effect().duration, 5.0);
}
