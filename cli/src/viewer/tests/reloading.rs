use std::fs;

use glam::{Vec2, Vec3};
use image::{Rgb, RgbImage};
use serde_json::json;

use super::{EFFECT, Fixture, spray};
use crate::output::encode_png;

#[test]
fn an_edit_keeps_the_moment_the_camera_and_the_place() {
    let mut fixture = Fixture::with(&spray(json!({})));
    fixture.scene().orbit.turn(Vec2::new(0.2, 0.1));
    fixture.scene().move_by(Vec3::X);
    fixture.scrub_to(30);
    let camera = fixture.scene().orbit.position();
    assert_eq!(fixture.state().1, 60);

    fixture.save(EFFECT, spray(json!({ "emission": { "rateOverTime": 240 } })));
    assert_eq!((fixture.now(), fixture.state().1), (30, 120));
    assert_eq!((fixture.scene().orbit.position(), fixture.scene().timeline.place()), (camera, Vec3::X));
    assert!(fixture.session.is_paused);

    fixture.save(EFFECT, spray(json!({ "space": "2d" })));
    assert!(fixture.scene().orbit.lens([9, 9].into()).flat);
}

#[test]
fn a_broken_or_deleted_file_leaves_the_last_good_version_playing() {
    let mut fixture = Fixture::with(&spray(json!({})));
    fixture.save(EFFECT, "{\n\"duration\": }");
    assert_eq!(fixture.session.take_new_diagnostics()[0].position().unwrap().line, 2);
    fixture.save(EFFECT, "{\n\"duration\": } ");
    assert!(fixture.session.take_new_diagnostics().is_empty());
    fixture.play(30);
    assert!(fixture.session.has_errors() && fixture.state().1 == 60);

    fs::remove_file(fixture.path(EFFECT)).unwrap();
    fixture.settle();
    assert!(fixture.session.diagnostics[0].message.contains("cannot read") && fixture.state().1 == 60);

    fixture.save(EFFECT, spray(json!({ "emission": { "rateOverTime": 20 } })));
    assert!(fixture.session.diagnostics.is_empty() && fixture.state().1 == 10);
}

#[test]
fn a_file_that_is_broken_from_the_start_plays_once_it_is_mended() {
    let mut fixture = Fixture::with("{");
    assert!(fixture.session.scene.is_none() && fixture.session.has_errors());
    fixture.save(EFFECT, spray(json!({})));
    assert!(fixture.session.scene.is_some() && !fixture.session.has_errors());
}

#[test]
fn a_texture_is_taken_up_when_it_appears_and_when_it_changes() {
    let png = |color| encode_png(&RgbImage::from_pixel(1, 1, Rgb(color))).unwrap();
    for name in ["spark.png", "SPARK.PNG"] {
        let mut fixture = Fixture::with(&spray(json!({ "render": { "texture": "spark.png" } })));
        assert_eq!(fixture.session.diagnostics[0].code.as_str(), "missing-asset");
        // A folder's time is coarse, and its load may have been within one tick.
        std::thread::sleep(std::time::Duration::from_millis(20));
        for color in [[1, 2, 3], [4, 5, 6]] {
            fixture.save(name, png(color));
            assert_eq!(fixture.scene().version.input.images[0].pixels[..3], color);
            assert!(fixture.session.diagnostics.is_empty());
        }
    }
}

#[test]
fn a_version_that_the_device_refuses_counts_as_broken() {
    let mut fixture = Fixture::with(&spray(json!({})));
    fixture.upload = Err("the texture is too large".into());
    fixture.save(EFFECT, spray(json!({ "duration": 3 })));
    assert_eq!(fixture.session.diagnostics[0].message, "the texture is too large");
    assert_eq!(fixture.scene().effect().duration, 1.0);
}

#[test]
fn a_save_that_changes_nothing_does_not_disturb_the_run() {
    let mut fixture = Fixture::with(&spray(json!({})));
    fixture.play(1000);
    fixture.save(EFFECT, spray(json!({})) + "\n");
    assert_eq!((fixture.now(), fixture.uploads), (1000, 1));
    // One that does goes back, so as not to play all that time again.
    fixture.save(EFFECT, spray(json!({ "duration": 2 })));
    assert!(fixture.now() < 1000 && fixture.uploads == 2);
}

#[test]
fn of_files_opened_in_a_row_the_last_one_plays() {
    let mut fixture = Fixture::with(&spray(json!({})));
    for duration in 2..6 {
        let file = fixture.path(&format!("{duration}.particle.json"));
        fs::write(&file, spray(json!({ "duration": duration }))).unwrap();
        fixture.session.open(&file);
        fixture.session.load(&mut |_| Ok(()));
    }
    fixture.settle();
    assert_eq!(fixture.scene().effect().duration, 5.0);
}
