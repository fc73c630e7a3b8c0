//! Telling formats apart, and the flags that are for one of them.

use image::{Rgba, RgbaImage};
use serde_json::json;

use crate::fixtures::{SNOW, folder, png};

#[test]
fn check_skips_and_counts_what_is_not_an_effect() {
    let folder = folder("snow.ini", SNOW);
    folder.write("broken.ini", "[General]\nnumEmitters=many");
    folder.write("desktop.ini", "[Shell]\nicon=3");
    folder.write("notes.txt", "Buy milk; then = go home;");
    assert!(folder.expect(1, "check .").stdout.ends_with("; skipped 2 files that are not effects\n"));
    let report = folder.expect(1, "check . --json").json();
    assert_eq!((&report["skipped"], report["files"].as_array().unwrap().len()), (&json!(2), 3));
    assert!(folder.expect(1, "check desktop.ini").stderr.contains("desktop.ini:1"));
}

#[test]
fn a_particle_name_is_found_under_the_asset_root_and_its_image_can_be_given_alpha() {
    let folder =
        folder("00000002/Particle/00000002.a.ini", "[texture]\nname=00000002.a.png\n[emitter0]\n[stage1]");
    folder.write("00000002/Textures/00000002.a.png", png(&RgbaImage::from_pixel(2, 2, Rgba([255; 4]))));
    assert!(
        folder.expect(1, "check --strict particle:00000002.a.ini").stderr.contains("--brightness-as-alpha")
    );
    folder.expect(0, "check --strict particle:00000002.a.ini --brightness-as-alpha --assets ..");
    assert!(
        folder.expect(1, "check particle:00000002.b.ini").stderr.contains("00000002/Particle/00000002.b.ini")
    );
}

#[test]
fn a_cloud_is_read_from_where_the_user_says() {
    let folder = folder("fx/a.txt", "maxParticles = 2; emitSpeed = 10; particleLifeMs = 5000;");
    let cloud = RgbaImage::from_fn(9, 1, |x, _| Rgba([9 - x as u8, 0, 0, if x % 8 == 0 { 255 } else { 0 }]));
    folder.write("../outside.png", png(&cloud));
    let mut rows = folder.expect(0, "dump fx/a.txt --time 1 --cloud ../outside.png --cloud-in-order").rows();
    rows.sort_by(|a, b| b[8].total_cmp(&a[8]));
    assert_eq!(rows[0][2] - rows[1][2], 8.0);
}

#[test]
fn gravity_is_the_users() {
    let settings = json!({ "initial": { "speed": 0 }, "forces": { "enabled": true, "gravityScale": 1 } });
    let folder = folder("a.tparticles", json!({ "version": 1, "settings": settings }).to_string());
    let row = folder.expect(0, "dump a.tparticles --time 0.5 --gravity -30,10").rows().remove(0);
    assert!((row[5] + 30.0 * row[8]).abs() < 0.01 && (row[6] - 10.0 * row[8]).abs() < 0.01, "{row:?}");
}

#[test]
fn convert_writes_talesmith_back_and_refuses_what_it_only_reads() {
    let preset = json!({ "version": 1, "settings": { "initial": { "speed": [70, 30] } } });
    let folder = folder("a.tparticles", preset.to_string());
    folder.expect(0, "convert a.tparticles -o b.tparticles");
    let dump = |name: &str| folder.expect(0, &format!("dump {name}.tparticles --time 1")).stdout;
    assert!(dump("a") == dump("b") && folder.read("a.tparticles") != folder.read("b.tparticles"));
    folder.expect(2, "convert a.tparticles -o b.particle.json");
    folder.expect(2, "convert a.tparticles -o b.tscene");
    folder.write("snow.ini", SNOW);
    assert!(folder.expect(1, "convert snow.ini -o out.ini").stderr.contains("read, but not written"));
}
