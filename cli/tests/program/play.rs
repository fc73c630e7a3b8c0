//! The viewer in a real window. A wgpu validation error would end it with a status of 1.

use std::fs;

use serde_json::json;

use crate::desktop::Desktop;
use crate::support::{EFFECT, Folder, dot};

const RED: usize = 0;
const GREEN: usize = 1;
const BLUE: usize = 2;

/// A disc that is always there, in one pure colour.
fn disc(channel: usize) -> String {
    let [r, g, b] = [RED, GREEN, BLUE].map(|it| u8::from(it == channel));
    let still = json!({ "min": 0, "max": 0 });
    dot(json!({ "looping": true, "startSpeed": still, "startColor": { "r": r, "g": g, "b": b } }))
}

fn shows(channel: usize) -> impl Fn(&Desktop) -> bool {
    move |desktop| [RED, GREEN, BLUE].into_iter().all(|it| (desktop.pixels_of(it) > 2000) == (it == channel))
}

fn is_titled(title: &str) -> impl Fn(&Desktop) -> bool {
    move |desktop| desktop.title() == format!("{title} - emberlane")
}

#[test]
fn it_opens_reloads_survives_a_broken_save_and_a_resize_and_quits() {
    let Some(mut desktop) = Desktop::start() else { return };
    let folder = Folder::with(&disc(RED));
    desktop.launch(&folder, "play FILE --size 800x500", &[]);
    desktop.expect("the effect shows", shows(RED));

    folder.write("scratch", disc(GREEN));
    fs::rename(folder.path("scratch"), folder.path(EFFECT)).unwrap();
    desktop.expect("the edit shows", shows(GREEN));

    folder.write(EFFECT, "{\n  \"duration\": ,");
    desktop.expect("the error is told", is_titled(&format!("{EFFECT} (error)")));
    assert!(desktop.log().contains(&format!("{EFFECT}:2:")), "{}", desktop.log());
    desktop.expect("the last good version shows", shows(GREEN));

    // X has no smaller window, and in this one the picture has no size at all.
    desktop.on_window("windowsize --sync 1 1");
    folder.write(EFFECT, disc(BLUE));
    desktop.expect("it reloads in no room", is_titled(EFFECT));
    desktop.on_window("windowsize --sync 790 480");
    desktop.expect("the mended file shows", shows(BLUE));

    desktop.press("q");
    assert_eq!(desktop.exit_status(), Some(0), "{}", desktop.log());
}

#[test]
fn keys_go_through_a_folder_and_show_overdraw() {
    let Some(mut desktop) = Desktop::start() else { return };
    let folder = Folder::with(&disc(GREEN));
    // Seven layers are nearly pure red in the heat map.
    let layered = disc(BLUE).replace("\"count\": 1", "\"count\": 7").replace("1.5", "1");
    folder.write("more/layered.particle.json", layered);
    desktop.launch(&folder, "play . --size 800x500", &[]);
    desktop.expect("the first effect shows", shows(GREEN));
    desktop.press("Down");
    desktop.expect("the second effect shows", shows(BLUE));
    desktop.press("o");
    desktop.expect("its overdraw shows", shows(RED));
    desktop.press("q");
    assert_eq!(desktop.exit_status(), Some(0), "{}", desktop.log());
}

#[test]
fn with_a_display_but_no_gpu_it_points_to_render() {
    let Some(mut desktop) = Desktop::start() else { return };
    let folder = Folder::with(&disc(RED));
    desktop.launch(&folder, "play FILE", &[("WGPU_BACKEND", "noop")]);
    assert_eq!(desktop.exit_status(), Some(1));
    assert!(desktop.log().contains("there is no GPU") && desktop.log().contains("emberlane render"));
}

#[test]
fn a_pool_on_the_gpu_shows_and_reloads() {
    let Some(mut desktop) = Desktop::start() else { return };
    let field = |channel| {
        let mut effect: serde_json::Value = serde_json::from_str(&disc(channel)).unwrap();
        (effect["maxParticles"], effect["emission"]) =
            (json!(2), json!({ "rateOverTime": 0, "fillPool": true }));
        effect.to_string()
    };
    let folder = Folder::with(&field(RED));
    desktop.launch(&folder, "play FILE --size 800x500 --simulate gpu", &[]);
    desktop.expect("the effect shows", shows(RED));
    assert!(!desktop.log().contains("on the CPU"), "{}", desktop.log());

    let mut trailing: serde_json::Value = serde_json::from_str(&disc(GREEN)).unwrap();
    trailing["trail"] = json!({ "enabled": true });
    folder.write(EFFECT, trailing.to_string());
    desktop.expect("an ineligible edit shows", shows(GREEN));
    assert!(desktop.log().contains("on the CPU, because it has a trail"), "{}", desktop.log());
    desktop.press("q");
    assert_eq!(desktop.exit_status(), Some(0), "{}", desktop.log());
}
