use serde_json::json;

use crate::support::{Folder, dot};

#[test]
fn the_report_counts_every_instance() {
    let folder = Folder::with(&dot(json!({ "emission": { "fillPool": true } })));
    let report =
        folder.expect(0, "profile FILE --json --frames 5 --instances 7 --threads 1 --simd portable").json();
    assert_eq!([&report["live_mean"], &report["capacity"]], [&json!(700.0), &json!(700)]);
    assert_eq!([&report["simd"], &report["threads"]], [&json!("portable"), &json!(1)]);
    assert!(report["bytes"].as_u64().unwrap() > 700 * 32);
    assert!(report["ns_per_particle"].is_f64());
    let times = ["best", "median", "worst"].map(|name| report["frame_ns"][name].as_f64().unwrap());
    assert!(times.is_sorted());
}

#[test]
fn a_one_shot_effect_is_kept_alive() {
    let report = Folder::with(&dot(json!({}))).expect(0, "profile FILE --json").json();
    assert!(report["live_mean"].as_f64().unwrap() > 0.9, "{report}");
}

#[test]
fn an_effect_without_particles_still_has_numbers() {
    let folder = Folder::with(&dot(json!({ "emission": { "rateOverTime": 0 } })));
    assert_eq!(folder.expect(0, "profile FILE --json").json()["ns_per_particle"], 0.0);
    assert!(folder.expect(0, "profile FILE").stdout.contains("0.0 mean, 0 peak"));
}
