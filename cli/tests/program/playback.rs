//! What the program does in a host's place.

use serde_json::json;

use crate::fixtures::{animation, folder, model};
use crate::support::lit_pixels;

#[test]
fn an_animation_is_picked_in_any_letter_case_and_the_names_are_listed() {
    let clips = animation("default", 10) + &animation("Gush", 100);
    let folder = folder("fx.mdl", model("update Fountain", &clips));
    let count = |flags: &str| folder.expect(0, &format!("dump fx.mdl --time 0.55{flags}")).rows().len();
    assert_eq!((count(""), count(" --animation gUSH") / 10), (5, 5));
    let stderr = folder.expect(1, "dump fx.mdl --time 1 --animation drip").stderr.to_lowercase();
    assert!(stderr.contains("animations are `default`, `gush`"), "{stderr}");
    assert!(folder.expect(0, "check fx.mdl").stdout.contains("animations: `default`, "));
    assert_eq!(folder.expect(0, "check fx.mdl --json").json()["files"][0]["animations"][0], "default");
}

#[test]
fn render_auto_triggers_what_would_show_nothing_and_dump_does_not() {
    let idle_by_default = (0..40).map(|index| animation(&format!("idle{index}"), 0)).collect::<String>()
        + &animation("gush", 30);
    for (name, content, note) in [
        ("fx.mdl", model("update Fountain, spawntype 1, birthrate 9", ""), "--emitter-velocity"),
        ("fx.mdl", model("update Lightning, birthrate 9", ""), "--bind"),
        ("fx.mdl", model("update Explosion, birthrate 9", ""), "`detonate`"),
        ("fx.mdl", model("update Fountain", &idle_by_default), "--animation `gush`"),
    ] {
        let folder = folder(name, content);
        let stderr = folder.expect(0, &format!("render {name} -o out.png --size 64")).stderr;
        assert!(stderr.contains("note: ") && stderr.contains(note), "{stderr}");
        assert!(lit_pixels(&folder.picture("out.png")) > 20, "{note}");
        assert!(folder.expect(0, &format!("dump {name} --time 0.5")).rows().is_empty());
    }
}

#[test]
fn parameters_and_nodes_are_set_by_name() {
    let folder = folder("a.ini", "[emitter0]\nnode=Exhaust\nspawnRate=10\n[stage1]");
    let rows =
        folder.expect(0, "dump a.ini --time 0.55 --set emitter0.rate=2.1 --bind exhaust=1,-2,3").rows();
    assert_eq!((rows.len(), &rows[0][2..5]), (11, &[1.0, -2.0, 3.0][..]));
    assert!(folder.expect(1, "dump a.ini --time 1 --set rate=2").stderr.contains("are `emitter0.rate`"));
    assert!(folder.expect(1, "dump a.ini --time 1 --bind hand=0,0,0").stderr.contains("are `Exhaust`"));
}

#[test]
fn wind_and_ambient_light_reach_the_particles() {
    let folder = folder("fx.mdl", model("update Single, birthrate 1, affectedByWind 1, m_isTinted 1", ""));
    let row = folder.expect(0, "dump fx.mdl --time 0.5 --wind 4,0,0 --ambient 1,0.5,0.25").rows().remove(0);
    assert!((row[2] - 2.0).abs() < 0.1, "{row:?}");
    assert_eq!(row[12..15], [1.0, 0.5, 0.25]);
}

#[test]
fn an_effects_own_seed_is_used_unless_one_is_given() {
    let folder = folder("a.tparticles", json!({ "version": 1, "settings": { "seed": 77 } }).to_string());
    let dump = |flags: &str| folder.expect(0, &format!("dump a.tparticles --time 1{flags}")).stdout;
    assert!(dump("") == dump(" --seed 77") && dump("") != dump(" --seed 1"));
}

#[test]
fn an_effect_that_leaves_births_to_its_host_is_asked_for_them_except_in_a_dump() {
    let preset = json!({ "version": 1, "settings": { "looping": false, "emission": { "rateOverTime": 0 } } });
    let folder = folder("a.tparticles", preset.to_string());
    assert!(
        folder.expect(0, "render a.tparticles -o out.png --size 64").stderr.contains("when its host asks")
    );
    assert!(lit_pixels(&folder.picture("out.png")) > 20);
    let report = folder.expect(0, "profile a.tparticles --json --frames 900").json();
    assert!(report["live_mean"].as_f64().unwrap() > 1.0, "{report}");
    assert!(folder.expect(0, "dump a.tparticles --time 0.5").rows().is_empty());
}
