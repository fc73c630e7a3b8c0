use serde_json::{Value, json};

use super::{number, puff, two_effects};
use crate::support::{EFFECT, Folder};

/// What `profile effect.particle.json --json --frames 3` printed for a puff of 30, at version 1.
const VERSION_1: &str = include_str!("report-v1.json");

fn change(changes: &Value, figure: &str) -> [u64; 2] {
    let change = changes.as_array().unwrap().iter().find(|change| change["figure"] == figure).unwrap();
    ["before", "now"].map(|key| number(&change[key]) as u64)
}

#[test]
fn a_change_to_an_effect_shows_against_its_baseline() {
    let folder = Folder::with(&puff(30, 30));
    folder.write("base.json", folder.expect(0, "profile FILE --json --frames 3").stdout);
    folder.write("next.particle.json", puff(45, 45));
    let outcome = folder.expect(0, "profile next.particle.json --frames 3 --baseline base.json");
    let rows = Vec::from_iter(outcome.stdout.lines().map(|line| Vec::from_iter(line.split_whitespace())));
    assert!(rows.contains(&vec!["peak", "30", "45", "+50.0%"]) && outcome.stderr.is_empty(), "{outcome:?}");
    assert!(rows.contains(&vec!["dropped", "0", "0", "same"]));
}

#[test]
fn runs_that_are_not_comparable_are_compared_with_warnings() {
    let folder = two_effects();
    folder.write("base.json", folder.expect(0, "profile FILE more --json --frames 3 --threads 1").stdout);
    let same =
        folder.expect(0, "profile more ./FILE --json --frames 3 --threads 1 --baseline base.json").json();
    assert_eq!(same["baseline"]["warnings"], json!([]));
    assert_eq!(change(&same["baseline"]["total"], "live_peak"), [42, 42]);

    let other = folder
        .expect(0, "profile FILE --json --frames 3 --threads 2 --instances 2 --seed 5 --baseline base.json");
    for warning in
        ["--threads was 1, and is 2", "--instances was 1, and is 2", "is `--seed 5`", "also has `more"]
    {
        assert!(other.stderr.contains(warning), "{}", other.stderr);
    }
    let baseline = &other.json()["baseline"];
    assert_eq!((&baseline["total"], &baseline["effects"][0]["file"]), (&json!([]), &json!(EFFECT)));
    assert_eq!(change(&baseline["effects"][0]["changes"], "live_peak"), [30, 60]);
}

#[test]
fn a_report_of_version_1_is_still_read_and_its_keys_still_written() {
    let folder = Folder::with(&puff(20, 20));
    folder.write("base.json", VERSION_1);
    let report = folder.expect(0, "profile FILE --json --frames 3 --baseline base.json").json();
    assert_eq!(change(&report["baseline"]["total"], "live_peak"), [30, 20]);
    let stored: Value = serde_json::from_str(VERSION_1).unwrap();
    for place in ["", "/frame_ns", "/effects/0", "/effects/0/overdraw", "/effects/0/pools/0"] {
        let [stored, now] = [&stored, &report].map(|json| json.pointer(place).unwrap().as_object().unwrap());
        assert!(stored.keys().all(|key| now.contains_key(key)), "{place}");
    }
}

#[test]
fn a_wrong_baseline_is_refused_with_its_cause() {
    let folder = Folder::with(&puff(1, 1));
    for (content, cause) in [
        (String::new(), "not JSON"),
        (VERSION_1[..VERSION_1.len() / 2].into(), " at line "),
        ("[".repeat(100_000), "not JSON"),
        ("[1]".into(), "not a report"),
        (puff(1, 1), "not a report"),
        (VERSION_1.replace("\"version\": 1", "\"version\": 2"), "version 2, and this program reads 1"),
        (VERSION_1.replace("\"p99\"", "\"p98\""), "damaged: missing field `p99`"),
    ] {
        folder.write("base.json", content);
        let outcome = folder.expect(1, "profile FILE --baseline base.json");
        assert!(
            outcome.stderr.contains("base.json as a baseline") && outcome.stderr.contains(cause),
            "{outcome:?}"
        );
        assert!(outcome.stdout.is_empty());
    }
    for path in ["absent.json", "."] {
        assert!(
            folder.expect(1, &format!("profile FILE --baseline {path}")).stderr.contains("as a baseline")
        );
    }
}
