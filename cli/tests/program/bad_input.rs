use serde_json::json;

use crate::support::{EFFECT, Folder, dot};

const COMMANDS: [&str; 4] =
    ["check FILE", "dump FILE --time 0.1", "profile FILE --frames 1", "render FILE -o out.png --size 16"];

#[test]
fn bad_flags_are_usage_errors() {
    let folder = Folder::with("{}");
    let dump = ["", " --time NaN", " --time -1", " --time 1e30", " --time 1,,2", " --time 100000"];
    let shared = [
        "--dt 0",
        "--dt -1",
        "--dt inf",
        "--dt 1/0",
        "--threads 0",
        "--threads 100000",
        "--seed 1.5",
        "--simd mmx",
        "--emitter-velocity 1,2",
        "--emitter-velocity nan,0,0",
        "--space 4d",
        "--gravity 1,2,3",
        "--wind 1",
        "--ambient 1,-1,1",
        "--set rate",
        "--set rate=inf",
        "--bind target=1",
        "--memory 0",
        "--frames 0",
        "--frames -3",
        "--instances 0",
        "--instances 99999999999",
        "--instances 1000000",
        "--instances 30 --memory 1",
    ];
    let render = [
        "a.jpg",
        "a",
        "a.png --size 0",
        "a.png --size 99999",
        "a.png --size -4x4",
        "a.png --size 4096 --supersample 4",
        "a.png --size 4096 --sheet",
        "a.png --sheet 0",
        "a.png --duration 1",
        "a.png --background #12",
        "a.png --fov 180",
        "a.png --zoom 0",
        "a.png --yaw NaN",
        "a.png --backend tpu",
        "a.gif --sheet",
        "a.gif --time 1,2",
        "a.gif --fps 0",
        "a.gif --colors 1",
        "a.gif --duration 3000",
    ];
    let lines = (dump.map(|flags| format!("dump FILE{flags}")).into_iter())
        .chain(shared.map(|flags| format!("profile FILE {flags}")))
        .chain(render.map(|flags| format!("render FILE -o {flags}")))
        .chain(
            ["check", "convert FILE -o a.embers", "convert FILE -o a.tparticles", "explode"]
                .map(String::from),
        );
    for line in lines {
        let outcome = folder.expect(2, &line);
        assert!(outcome.stderr.starts_with("error") && outcome.stdout.is_empty(), "`{line}`: {outcome:?}");
    }
    assert_eq!(folder.names(), [EFFECT]);
}

#[test]
fn naming_an_animation_says_that_there_is_none() {
    for line in COMMANDS {
        let stderr = Folder::with("{}").expect(1, &format!("{line} --animation walk")).stderr;
        assert!(stderr.contains("`walk`: the effect has no animations"), "{stderr}");
    }
}

#[test]
fn a_truncated_file_is_a_located_error() {
    let whole = dot(json!({}));
    for (length, line) in (1..whole.len()).step_by(23).zip(COMMANDS.into_iter().cycle()) {
        let folder = Folder::with(&whole[..length]);
        let stderr = folder.expect(1, line).stderr;
        assert!(stderr.contains("error[") && stderr.contains("effect.particle.json:"), "{stderr}");
        assert_eq!(folder.names(), [EFFECT]);
    }
}

#[test]
fn a_damaged_file_is_an_error_that_names_it() {
    let folder = Folder::with("");
    let noise: Vec<u8> = (0..4000_u32).map(|index| (index.wrapping_mul(2_654_435_761) >> 13) as u8).collect();
    for content in [Vec::new(), noise, b"[1, 2]".to_vec(), vec![b'['; 100_000]] {
        folder.write(EFFECT, content);
        for line in COMMANDS {
            assert!(folder.expect(1, line).stderr.contains(EFFECT));
        }
    }
}

#[test]
fn absurd_numbers_are_repaired_or_refused_at_their_line() {
    let absurd = [
        json!({ "maxParticles": 1e9 }),
        json!({ "emission": { "rateOverTime": 1e30 } }),
        json!({ "emission": { "bursts": [{ "time": 0, "count": 1e18 }] } }),
        json!({ "startLifetime": { "min": 0, "max": 0 } }),
        json!({ "startSize": { "min": 1e30, "max": 1e38 } }),
        json!({ "duration": -1 }),
    ];
    for (changes, line) in absurd.iter().flat_map(|changes| COMMANDS.map(|line| (changes, line))) {
        let outcome = Folder::with(&dot(changes.clone())).run(line);
        let kind = match outcome.status {
            0 => "warning[",
            1 => "error[",
            _ => panic!("{changes}, `{line}`: {outcome:?}"),
        };
        assert!(
            outcome.stderr.contains(kind) && outcome.stderr.contains("effect.particle.json:"),
            "{changes}: {outcome:?}"
        );
    }
}

#[test]
fn extreme_but_legal_effects_render() {
    let range = |value: f64| json!({ "min": value, "max": value });
    let extremes = [
        json!({ "startSize": range(1e9) }),
        json!({ "startSize": range(1e-8), "startSpeed": range(1e9), "trail": { "enabled": true } }),
        json!({ "startSize": range(0.0), "startSpeed": range(0.0), "render": { "mode": "mesh", "meshLit": true } }),
        json!({ "startColor": { "r": 1e9, "g": -1e9, "b": 0 }, "startLifetime": range(1e9), "duration": 1e9 }),
    ];
    for changes in extremes {
        let folder = Folder::with(&dot(changes));
        folder.expect(0, "render FILE -o out.png --size 24x1");
        assert_eq!(folder.picture("out.png").dimensions(), (24, 1));
    }
}

#[test]
fn a_picture_that_would_take_hours_is_refused() {
    let burst = json!({ "rateOverTime": 0, "bursts": [{ "time": 0, "count": 100_000 }] });
    let folder = Folder::with(&dot(json!({ "maxParticles": 100_000, "emission": burst })));
    assert!(folder.expect(1, "render FILE -o out.png --time 1").stderr.contains("too much to draw"));
}
