//! Ribbons, lights and bright colours, and the options that show them.

use image::RgbImage;

use crate::support::{Folder, lit_pixels};

const RIBBON: &str = "look.size = 0.2, draw.geometry.ribbon.path.trail = { points = 9, span = 1 }";

/// One particle that rises at 2 units a second for 2 s, for each of `pools`.
fn effect(top: &str, pools: &[&str]) -> Folder {
    let emitter = |pool| format!("{{ pool = {pool}, speed = 2, bursts = [{{ count = 1 }}] }}");
    let emitters = Vec::from_iter((0..pools.len()).map(emitter)).join(", ");
    let pools = Vec::from_iter(pools.iter().map(|keys| format!("{{ life = 2, {keys} }}"))).join(", ");
    let folder = Folder::with("");
    folder.write(
        "a.ember",
        format!("version = 2\nlooping = false\n{top}\nemitters = [{emitters}]\npools = [{pools}]"),
    );
    folder
}

fn picture(folder: &Folder, flags: &str) -> RgbImage {
    folder.expect(0, format!("render a.ember -o a.png --size 48 --time 1 {flags}").trim());
    folder.picture("a.png")
}

#[test]
fn colours_that_ever_pass_one_turn_on_tone_mapping_and_bloom() {
    let ribbon = format!("{RIBBON}, draw.geometry.ribbon.color = [3, 1, 1]");
    for (top, keys, glows) in [
        ("", "look.color = [1, 1, 1]", false),
        ("", "look.color = [[0.9, [1, 1, 1]], [1, [4, 1, 1]]]", true),
        ("color_space = 'srgb'", "look.color = [4, 1, 1]", false),
        ("", "draw.material.erosion = { edge_width = 0.1, edge_color = [4, 1, 1] }", true),
        ("", RIBBON, false),
        ("", &ribbon, true),
    ] {
        let folder = effect(top, &[keys]);
        let [usual, on, off] = ["", "--tone-map filmic --bloom 0.35", "--tone-map none --bloom 0"]
            .map(|flags| picture(&folder, flags));
        assert!(on != off && usual == if glows { on } else { off }, "{keys}");
    }
}

#[test]
fn a_ribbon_is_framed_whole_and_a_light_is_not_framed() {
    let alone = picture(&effect("", &[RIBBON]), "--pitch 0");
    let rows = (0..48).filter(|&y| alone[(24, y)][0] > 200).count();
    assert!((42..=46).contains(&rows), "{rows}");
    assert!(alone == picture(&effect("", &[RIBBON, "look.size = 50, draw.geometry = 'light'"]), "--pitch 0"));
}

#[test]
fn a_light_shows_only_on_a_floor() {
    let folder = effect("", &["look.size = 9, draw.geometry = 'light'"]);
    assert!(folder.expect(0, "render a.ember -o a.png --size 48").stderr.contains("--floor"));
    assert_eq!(folder.expect(0, "render a.ember -o a.png --size 48 --floor -0.1").stderr, "");
    assert!(lit_pixels(&folder.picture("a.png")) > 200);
}

#[test]
fn a_file_stages_itself_in_any_axes_unless_the_flags_overrule_it() {
    let settings =
        [("floor", "1"), ("yaw", "20"), ("pitch", "30"), ("look-at", "0,2,1"), ("view-height", "5")]
            .into_iter();
    let settings = settings.chain([("exposure", "1"), ("bloom", "1"), ("background", "203040")]);
    let properties =
        settings.clone().map(|(name, it)| format!("['preview_{}', '{it}']", name.replace('-', "_")));
    let flags = Vec::from_iter(settings.map(|(name, value)| format!("--{name} {value}"))).join(" ");
    let staged =
        effect(&format!("properties = [{}]", Vec::from_iter(properties).join(", ")), &["look.size = 1"]);
    let bare = effect("", &["look.size = 1"]);
    let usual = picture(&staged, "");
    assert!(usual == picture(&bare, &flags));
    assert!(picture(&staged, "--floor none") == picture(&bare, &flags.replace("--floor 1 ", "")));
    assert!(usual.iter().zip(picture(&staged, "--up z --scale 4").iter()).all(|(a, b)| a.abs_diff(*b) <= 1));
}

#[test]
fn a_file_can_choose_the_moment_of_its_still() {
    let folder = effect("properties = [['preview_time', '0.25']]", &["look.size = 1"]);
    for (flags, time) in [("a.png", "at 0.250"), ("a.png --time 1", "at 1.000"), ("a.gif", "from 0.017")] {
        let stdout = folder.expect(0, &format!("render a.ember --size 8 -o {flags}")).stdout;
        assert!(stdout.contains(time), "{stdout}");
    }
}

#[test]
fn an_emitter_that_a_clip_moves_needs_no_velocity() {
    let outcome =
        Folder::with("").expect(0, "render SAMPLES/native/slash.ember -o a.png --size 32 --time 0.3");
    assert_eq!(outcome.stderr, "");
}

#[test]
fn a_bad_value_is_refused_as_a_flag_and_a_warning_as_a_property() {
    let folder = effect("properties = [['preview_floor', 'true']]", &["look.size = 1"]);
    assert!(folder.expect(1, "check --strict a.ember").stderr.contains("`preview_floor` is ignored"));
    for flag in ["--exposure 17", "--exposure nan", "--bloom -1", "--tone-map aces", "--floor inf"] {
        folder.expect(2, &format!("render a.ember -o a.png {flag}"));
    }
}

#[test]
fn the_other_commands_take_ribbons_lights_and_shaded_passes() {
    let eroding = format!("{RIBBON}, draw.material.erosion.amount = 't'");
    let folder = effect("", &[&eroding, "look.size = 3, draw.geometry = 'light'"]);
    folder.expect(0, "check --explain a.ember");
    assert_eq!(
        Vec::from_iter(folder.expect(0, "dump a.ember --time 1").rows().iter().map(|row| row[9])),
        [0.2, 3.0]
    );
    let report = folder.expect(0, "profile a.ember --json --frames 100 --replays 1").json();
    let screens = &report["effects"][0]["overdraw"]["pool_screens"];
    assert!(screens[0].as_f64().unwrap() > 0.01 && screens[1] == 0.0, "{report}");
}

#[test]
fn ribbons_that_would_take_too_much_memory_are_refused() {
    let folder = Folder::with("");
    let ribbon = "{ path.trail = { points = 32, span = 1 }, subdivisions = 16 }";
    let rows = format!(
        "emitters = [{{ bursts = [{{ count = 20000 }}] }}]\npools = [{{ draw.geometry.ribbon = {ribbon} }}]"
    );
    folder.write("a.ember", format!("version = 2\n{rows}"));
    assert!(folder.expect(1, "render a.ember -o a.png --size 8 --time 0.1").stderr.contains("subdivisions"));
}
