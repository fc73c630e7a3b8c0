use serde_json::json;

use crate::support::{Folder, dot};

const MISSPELT: &str = "{\n  \"drg\": 1\n}\n";

#[test]
fn the_sample_effects_have_no_warnings() {
    let report = Folder::with("{}").expect(0, "check --strict --json SAMPLES").json();
    let files = report["files"].as_array().unwrap();
    assert!(
        files.iter().any(|file| file["file"].as_str().unwrap().ends_with("campfire-smoke.particle.json"))
    );
}

#[test]
fn a_warning_has_a_place_and_a_snippet_and_fails_only_when_strict() {
    let folder = Folder::with(MISSPELT);
    let outcome = folder.expect(0, "check FILE");
    for part in ["warning[unknown-key]", "effect.particle.json:2:3", "2 |   \"drg\": 1", "`drag`"] {
        assert!(outcome.stderr.contains(part), "{}", outcome.stderr);
    }
    assert!(outcome.stdout.ends_with("1 file, 0 errors, 1 warning\n"));
    folder.expect(1, "check FILE --strict");
}

#[test]
fn folders_recurse_and_a_bad_file_does_not_stop_the_rest() {
    let folder = Folder::with(MISSPELT);
    folder.write("a/b/broken.particle.json", "{\n\"drag\": ");
    folder.write("a/notes.txt", "not an effect");
    let report = folder.expect(1, "check . --json").json();
    assert_eq!(
        [&report["ok"], &report["errors"], &report["warnings"]],
        [&json!(false), &json!(1), &json!(1)]
    );
    assert_eq!(report["files"].as_array().unwrap().len(), 2);
    assert_eq!(report["files"][0]["diagnostics"][0]["code"], "syntax");
    assert_eq!(report["files"][1]["diagnostics"][0]["line"], 2);
    assert_eq!(report["files"][1]["ok"], true);
}

#[test]
fn a_missing_file_or_a_folder_without_effects_fails() {
    let folder = Folder::with("{}");
    folder.write("empty/notes.txt", "");
    assert!(folder.expect(1, "check absent.particle.json").stderr.contains("absent.particle.json"));
    assert!(folder.expect(1, "check empty").stderr.contains("no effect files"));
}

#[test]
fn text_from_a_file_cannot_steer_the_terminal() {
    let folder = Folder::with("{ \"\\u001b[2J\": 1, \"name\": \"\u{9b}31m\u{202e}\" }");
    let stderr = folder.expect(0, "check FILE").stderr;
    assert!(stderr.contains("unknown key"), "{stderr}");
    assert!(!stderr.contains(['\u{1b}', '\u{9b}', '\u{202e}']), "{stderr:?}");
}

#[test]
fn a_very_long_line_gives_a_short_message_with_the_right_column() {
    for padding in [5_000, 500_000] {
        let stderr =
            Folder::with(&format!("{{{}\"drg\": 1 }}", " ".repeat(padding))).expect(0, "check FILE").stderr;
        assert!(stderr.len() < 1000 && stderr.contains(&format!(":1:{}", padding + 2)), "{stderr}");
    }
}

#[test]
fn assets_come_from_the_given_root_only() {
    let folder = Folder::with("{}");
    folder.write(
        "inner/parent.particle.json",
        dot(json!({ "subEmitters": [{ "trigger": "death", "effect": "../effect.particle.json" }] })),
    );
    folder.expect(0, "check --strict inner");
    assert!(folder.expect(1, "check --strict inner --assets inner").stderr.contains("missing-asset"));
}

#[test]
fn json_keeps_a_name_whole_and_escapes_what_could_steer_a_terminal() {
    let folder = Folder::with("{}");
    folder.write(
        "a.ember",
        "version = 1\nclips = [{ name = \"\\u001b\\u007f\\u009b\\u202e\\\"\", duration = 1 }]",
    );
    let report = folder.expect(0, "check --json a.ember");
    assert_eq!(report.json()["files"][0]["animations"][0], "\u{1b}\u{7f}\u{9b}\u{202e}\"");
    assert!(report.stdout.bytes().all(|byte| byte == b'\n' || (b' '..=b'~').contains(&byte)), "{report:?}");
}

#[cfg(unix)]
#[test]
fn a_search_follows_no_link_out_of_its_folder() {
    let folder = Folder::with("{}");
    folder.write("secret", "maxParticles = password;");
    folder.write("mod/real.particle.json", "{}");
    for (target, name) in
        [("real.particle.json", "in.particle.json"), ("../secret", "out.ember"), ("../secret", "out.txt")]
    {
        std::os::unix::fs::symlink(target, folder.path("mod").join(name)).unwrap();
    }
    for line in ["check mod", "profile mod"] {
        let stderr = folder.expect(1, line).stderr;
        assert!(stderr.contains("a link leads out") && !stderr.contains("password"), "{stderr}");
    }
    assert!(folder.run("check mod").stdout.contains("3 files, 1 error, 0 warnings; skipped 1 file"));
    assert!(folder.run("check mod/out.txt").stderr.contains("password"));
}

#[test]
fn a_limit_can_be_lowered_and_raised() {
    let folder = Folder::with(&format!("{{ \"editor\": {}{} }}", "[".repeat(70), "]".repeat(70)));
    assert!(folder.expect(1, "check FILE").stderr.contains("--limit"));
    folder.expect(0, "check FILE --limit nesting=71 --limit text_bytes=1KiB");
    assert!(folder.expect(1, "check FILE --limit nesting=71 --limit text_bytes=99").stderr.contains("is 99"));
    assert!(folder.expect(2, "check FILE --limit depth=1").stderr.contains("nesting"));
}

#[test]
fn explain_lists_each_pool_under_its_room_and_says_whether_a_gpu_could_run_it() {
    let folder = Folder::with(&dot(json!({ "name": "d\u{1b}ot" })));
    let trailing = json!({ "trail": { "enabled": true } });
    folder.write("trailing.particle.json", dot(trailing));
    folder.write("broken.particle.json", "{");
    let report =
        folder.expect(1, "check FILE trailing.particle.json broken.particle.json --explain --json").json();
    let [pool, trailing] = [0, 1].map(|file| &report["files"][file]["explain"][0]);
    assert_eq!([&pool["pool"], &pool["capacity"]], [0, 100]);
    assert!(
        pool["name"] == "d\u{1b}ot" && pool["bytes"].as_u64() > Some(3200) && pool["gpu_refusal"].is_null()
    );
    assert_eq!(trailing["gpu_refusal"], "it has a trail");
    assert_eq!(report["files"][2]["explain"], json!([]));

    let text = folder.expect(0, "check FILE trailing.particle.json --explain").stdout;
    for part in
        ["\npool 0 `d", "ot`: room for 100 in ", "KiB; could run on a GPU\n", "GPU, because it has a trail"]
    {
        assert!(text.contains(part) && !text.contains('\u{1b}'), "{part}: {text}");
    }
    let listing = pool["listing"].as_str().unwrap();
    assert!(listing.contains("integrate") && listing.lines().all(|line| text.contains(line)), "{text}");
    assert!(folder.expect(0, "check FILE --json").json()["files"][0].get("explain").is_none());
}
