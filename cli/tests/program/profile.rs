//! No test here depends on how long anything takes.

mod baseline;
mod outputs;

use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{EFFECT, Folder, dot};

/// `count` particles at the start that stand still, with room for `room`.
fn puff(count: u32, room: u32) -> String {
    let emission = json!({ "rateOverTime": 0, "bursts": [{ "time": 0, "count": count }] });
    dot(json!({ "maxParticles": room, "emission": emission, "startSpeed": { "min": 0, "max": 0 } }))
}

/// A folder with a puff of 30 particles and, in a subfolder, one of 12.
fn two_effects() -> Folder {
    let folder = Folder::with(&puff(30, 30));
    folder.write("more/small.particle.json", puff(12, 12));
    folder.write("more/notes.txt", "not an effect");
    folder
}

/// The first effect's advice with this code.
fn advice(report: &Value, code: &str) -> Option<String> {
    let all = report["effects"][0]["advice"].as_array().unwrap();
    all.iter().find(|advice| advice["code"] == code).map(|advice| advice["message"].as_str().unwrap().into())
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn the_report_counts_every_instance() {
    let folder = Folder::with(&dot(json!({ "emission": { "fillPool": true } })));
    let report =
        folder.expect(0, "profile FILE --json --frames 5 --instances 7 --threads 1 --simd portable").json();
    assert_eq!([&report["live_mean"], &report["capacity"]], [&json!(700.0), &json!(700)]);
    assert_eq!([&report["simd"], &report["threads"]], [&json!("portable"), &json!(1)]);
    let sizes =
        ["bytes_used_mean", "bytes_used_peak", "bytes_reserved", "bytes"].map(|key| number(&report[key]));
    assert!(sizes[0] > 700.0 * 32.0 && sizes.is_sorted(), "{sizes:?}");
    assert!(report["ns_per_particle"].is_f64() && number(&report["noise"]) > 0.999);
    assert!(number(&report["draw_ns_per_particle"]) > 0.0 && number(&report["batches"]) >= 1.0);
    assert!(["best", "median", "p99", "worst"].map(|name| number(&report["frame_ns"][name])).is_sorted());
    assert_eq!([&report["effects"][0]["pools"][0]["fullest"], &report["dropped"]], [100, 0]);
}

#[test]
fn a_one_shot_effect_is_timed_from_its_burst_and_kept_alive() {
    let folder = Folder::with(&puff(5, 5));
    let report = folder.expect(0, "profile FILE --json --frames 1").json();
    assert_eq!([&report["born"], &report["died"], &report["effects"][0]["warm_up_frames"]], [5, 0, 0]);
    assert!(number(&folder.expect(0, "profile FILE --json").json()["live_mean"]) > 4.5);
    let warmed = folder.expect(0, "profile FILE --json --frames 1 --warm-up 2").json();
    assert_eq!([&warmed["born"], &warmed["died"], &warmed["effects"][0]["warm_up_frames"]], [10, 5, 120]);
    assert!(warmed["effects"][0]["overdraw"].is_object());
}

#[test]
fn an_endless_effect_fills_out_before_it_is_timed() {
    let slow = json!({ "looping": true, "emission": { "rateOverTime": 10 }, "startLifetime": { "min": 8, "max": 8 } });
    let report = Folder::with(&dot(slow)).expect(0, "profile FILE --json --frames 30").json();
    assert!((number(&report["live_mean"]) - 80.0).abs() <= 1.0, "{report}");
}

#[test]
fn an_effect_without_particles_still_has_numbers() {
    let folder = Folder::with(&dot(json!({ "emission": { "rateOverTime": 0 } })));
    let report = folder.expect(0, "profile FILE --json --plot a.svg").json();
    assert_eq!([&report["ns_per_particle"], &report["effects"][0]["overdraw"]], [&json!(0.0), &Value::Null]);
    let shown = folder.expect(0, "profile FILE").stdout + &String::from_utf8(folder.read("a.svg")).unwrap();
    assert!(
        shown.contains("0.0 mean, 0 peak") && !shown.contains("NaN") && !shown.contains("inf"),
        "{shown}"
    );
}

#[test]
fn only_the_modules_that_an_effect_has_take_time() {
    let noisy = json!({ "maxParticles": 1000, "emission": { "fillPool": true }, "noise": { "strength": 1 } });
    let folder = Folder::with(&dot(noisy));
    let report = folder.expect(0, "profile FILE --json --frames 60").json();
    let modules = &report["module_ns"];
    assert!(modules["forces"].is_f64() && modules["colliders"].is_null(), "{modules}");
    assert_eq!(*modules, report["effects"][0]["pools"][0]["module_ns"]);
    assert!(folder.expect(0, "profile FILE --frames 60").stdout.contains("  forces"));
}

#[test]
fn several_effects_add_up_and_each_counts_once() {
    let folder = two_effects();
    let report = folder.expect(0, "profile FILE more ./FILE --json --frames 9").json();
    let each =
        |key: &str| Vec::from_iter(report["effects"].as_array().unwrap().iter().map(|it| number(&it[key])));
    assert_eq!((each("live_mean"), number(&report["live_mean"])), (vec![30.0, 12.0], 42.0));
    assert_eq!(each("bytes").iter().sum::<f64>(), number(&report["bytes"]));
    assert!(report["ns_per_particle"].is_f64());
    let text = folder.expect(0, "profile . --frames 9").stdout;
    assert!(text.starts_with("2 effects together") && text.contains("small.particle.json"), "{text}");

    folder.write("more/bad.particle.json", "{");
    let outcome = folder.expect(1, "profile . --json");
    assert!(outcome.stdout.is_empty() && outcome.stderr.contains("bad.particle.json:1"), "{outcome:?}");
    folder.write("empty/notes.txt", "");
    assert!(folder.expect(1, "profile empty").stderr.contains("no effect files"));
}

#[test]
fn overdraw_is_the_area_that_sprites_cover() {
    // Forty squares of side 0.5 in one place.
    let folder = Folder::with(&puff(40, 40));
    let seen_in = |height: f64| {
        let camera = format!("--orthographic --pitch 0 --look-at 0,0,0 --view-height {height}");
        let report = folder.expect(0, &format!("profile FILE --json --frames 3 {camera}")).json();
        let overdraw = &report["effects"][0]["overdraw"];
        let figures =
            ["screens_mean", "screens_peak", "covered", "deepest"].map(|key| number(&overdraw[key]));
        (figures, advice(&report, "heavy-overdraw"))
    };
    assert_eq!(seen_in(2.0), ([2.5, 2.5, 0.0625, 40.0], None));
    let (figures, advice) = seen_in(0.25);
    assert_eq!(figures, [40.0, 40.0, 1.0, 40.0]);
    assert!(advice.unwrap().contains("paints the picture 40.0 times over"));
}

#[test]
fn dropped_births_name_the_full_pool() {
    let report = Folder::with(&puff(80, 20)).expect(0, "profile FILE --json --frames 9 --instances 2").json();
    let (message, pool) =
        (advice(&report, "births-dropped").unwrap(), &report["effects"][0]["pools"][0]["name"]);
    let expected =
        format!("75% of the births were dropped (120): `{}` was full at 20;", pool.as_str().unwrap());
    assert!(message.starts_with(&expected), "{message}");
}

#[test]
fn spare_capacity_is_advised_only_once_all_has_been_seen() {
    let effect = "version = 1\nlooping = false\n[[pools]]\nname = \"dust\"\ncapacity = ROOM\n\
        [[emitters]]\npool = \"dust\"\nbursts = [{ time = 0.5, count = 64 }]\n";
    let folder = Folder::with("{}");
    let advised = |room: &str, flags: &str| {
        folder.write("a.ember", effect.replace("ROOM", room));
        let text = folder.expect(0, &format!("profile a.ember --zoom 0.1{flags}")).stdout;
        Vec::from_iter(text.lines().filter_map(|line| line.strip_prefix("advice: ")).map(String::from))
    };
    let advice = advised("5000", "");
    assert_eq!(advice.len(), 1, "{advice:?}");
    assert!(advice[0].starts_with("`dust` has room for 5000 and peaked at 64: a capacity of 80 saves"));
    assert!(advised("5000", " --frames 9").is_empty() && advised("80", "").is_empty());
}

#[test]
fn a_pool_is_not_cut_below_what_a_long_life_or_a_long_loop_or_its_family_needs() {
    let folder = Folder::with("{}");
    let codes = |head: &str, pools: &str| {
        folder.write("a.ember", format!("version = 1\n{head}\n{pools}"));
        let report = folder.expect(0, "profile a.ember --json --replays 1 --zoom 0.01").json();
        let all = report["effects"][0]["advice"].as_array().unwrap().iter();
        Vec::from_iter(all.map(|advice| advice["code"].as_str().unwrap().to_owned()))
    };
    let pool = |name: &str, keys: &str, births: &str| {
        format!(
            "[[pools]]\nname = \"{name}\"\ncapacity = 2000\n{keys}\n[[emitters]]\npool = \"{name}\"\n{births}\n"
        )
    };
    assert_eq!(codes("", &pool("a", "life = 100", "rate = 20")), ["still-growing"]);
    let late = pool("a", "", "bursts = [{ time = 25, count = 2000 }]");
    assert!(codes("duration = 30", &late).is_empty());
    let pair = |keys| pool("a", keys, "rate = 10") + &pool("b", keys, "rate = 1000");
    assert_eq!([codes("", &pair("")), codes("", &pair("family = 0"))], [vec!["spare-capacity"], vec![]]);
    assert_eq!(codes("", &pool("a", "", "rate = 0")), ["unused-pool"]);
}

#[test]
fn a_missed_budget_is_named_and_gives_status_1() {
    let folder = Folder::with(&puff(30, 30));
    let bytes = folder.expect(0, "profile FILE --json --frames 3").json()["bytes"].as_u64().unwrap();
    let budgets = [("particles", 30, 29), ("bytes", bytes, bytes - 1), ("ms", 1_000_000, 0)];
    for (missed, ..) in budgets {
        let flags = budgets.map(|(name, met, unmet)| {
            format!("--budget-{name} {}", if name == missed { unmet } else { met })
        });
        let outcome = folder.expect(1, &format!("profile FILE --json --frames 3 {}", flags.join(" ")));
        let line = outcome.stderr.trim_end();
        assert!(
            line.starts_with(&format!("error: over budget: {EFFECT}: ")) && !line.contains('\n'),
            "{line}"
        );
        assert!(line.contains(&format!("--budget-{missed} is")), "{line}");
        let verdicts = outcome.json()["budgets"].as_array().unwrap().clone();
        assert!(verdicts.len() == 3 && verdicts.iter().all(|it| it["met"] == (it["budget"] != missed)));
    }
    folder.expect(0, "profile FILE --frames 3 --budget-particles 30 --budget-bytes 1MiB --budget-ms 1e6");

    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut unread = folder.command("profile FILE --frames 3 --budget-particles 1");
    assert_eq!(unread.stdout(writer).stderr(Stdio::null()).status().unwrap().code(), Some(1));
}

#[test]
fn budgets_hold_the_total_or_else_each_effect() {
    let folder = two_effects();
    let stderr = folder.expect(1, "profile . --frames 3 --budget-particles 41").stderr;
    assert!(
        stderr.contains("the 2 effects together: a peak of 42 alive")
            && stderr.ends_with(&format!("{EFFECT}\n"))
    );
    folder.expect(0, "profile . --frames 3 --budget-particles 30 --each");
    let stderr = folder.expect(1, "profile . --frames 3 --budget-particles 12 --each").stderr;
    assert_eq!(stderr.matches("over budget").count(), 1);
}

#[test]
fn bad_flags_are_usage_errors() {
    let folder = Folder::with("{}");
    let lines =
        ["--budget-ms NaN", "--budget-ms -1", "--budget-bytes 1pint", "--budget-particles 0.5", "--each"];
    for flags in lines.into_iter().chain(["--replays 0", "--warm-up -1", "--warm-up 1e6", "--plot a.png"]) {
        assert!(folder.expect(2, &format!("profile FILE {flags}")).stdout.is_empty());
    }
}

#[test]
fn a_pools_operations_are_timed_under_their_names_in_the_listing() {
    let full = json!({ "maxParticles": 5000, "emission": { "fillPool": true } });
    let (folder, line) = (Folder::with(&dot(full)), "profile FILE --frames 3 --warm-up 0.1 --replays 1");
    let report = folder.expect(0, &format!("{line} --json")).json();
    let [operations, modules] =
        ["operation_ns", "module_ns"].map(|key| report["effects"][0]["pools"][0][key].as_object().unwrap());
    let listing = folder.expect(0, "check FILE --explain").stdout;
    assert!(operations.keys().all(|name| listing.contains(&format!("\n    {name} "))), "{operations:?}");
    let [part, whole] = [operations, modules].map(|times| times.values().map(number).sum::<f64>());
    assert!(operations.contains_key("integrate") && part <= whole, "{operations:?} {modules:?}");
    let text = folder.expect(0, line).stdout;
    assert!(text.split_once("µs a frame, by operation\n").unwrap().1.contains(" integrate"), "{text}");
}
