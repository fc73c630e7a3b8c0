//! Effects that a camera cannot simply be fitted around.

use crate::fixtures::{SNOW, folder, model};
use crate::support::lit_pixels;

#[test]
fn an_effect_with_nothing_to_draw_renders_and_says_so() {
    for (keys, warning) in
        [("", "no live particles"), ("spawnRate=5\nradiusScale=0", "nothing of them shows")]
    {
        let folder = folder("a.ini", format!("[stage1]\n[emitter0]\n{keys}"));
        assert!(folder.expect(0, "render a.ini -o out.png --size 16").stderr.contains(warning));
        assert_eq!(lit_pixels(&folder.picture("out.png")), 0);
    }
}

#[test]
fn z_is_up_in_a_model_and_a_decal_is_seen_from_above() {
    let shape = |fields: &str| {
        let folder = folder("fx.mdl", model(fields, ""));
        folder.expect(0, "render fx.mdl -o out.png --size 64 --background black");
        let picture = folder.picture("out.png");
        let lit = || picture.enumerate_pixels().filter(|(.., pixel)| pixel[0] > 20);
        let extent = |along: fn(u32, u32) -> u32| {
            lit().map(|(x, y, _)| along(x, y)).max().unwrap()
                - lit().map(|(x, y, _)| along(x, y)).min().unwrap()
        };
        extent(|_, y| y) as f32 / extent(|x, _| x) as f32
    };
    assert!(shape("update Fountain, birthrate 30, velocity 3") > 5.0);
    assert!((0.5..0.8).contains(&shape("update Single, birthrate 1, render Billboard_to_World_Z")));
}

#[test]
fn a_camera_attached_effect_fills_the_picture_wherever_the_camera_goes() {
    let folder = folder("snow.ini", SNOW);
    for flags in ["", " --look-at 500,3,-900", " --yaw 100"] {
        folder.expect(0, &format!("render snow.ini -o out.png --size 64{flags}"));
        let picture = folder.picture("out.png");
        for (x, y) in [(0, 0), (32, 0), (0, 32), (32, 32)] {
            assert!(
                lit_pixels(&image::imageops::crop_imm(&picture, x, y, 32, 32).to_image()) > 10,
                "{flags}"
            );
        }
    }
    assert!(folder.expect(0, "dump snow.ini --time 1").rows().iter().all(|row| row[2].abs() <= 5.0));
}

#[test]
fn framing_keeps_clear_of_the_near_distance_and_within_the_wrap() {
    for key in ["minCamDist=50", "wrapDist=4"] {
        let folder = folder("a.ini", format!("[texture]\n{key}\n[emitter0]\nspawnRate=5\n[stage1]"));
        folder.expect(0, "render a.ini -o out.png --size 32");
        assert!(folder.picture("out.png")[(16, 16)][0] > 200, "{key}");
    }
}

#[test]
fn specks_in_a_wide_field_are_shown_from_close_by_unless_the_user_zooms() {
    let field = "spawnRate=2000\nmaxParticles=2000\nmaxPosX=100\nmaxPosY=100\nradiusScale=0.1";
    let folder = folder("a.ini", format!("[stage1]\n[emitter0]\n{field}"));
    assert!(folder.expect(0, "render a.ini -o out.png --size 96").stderr.contains("showing a part"));
    assert!(lit_pixels(&folder.picture("out.png")) > 10);
    assert!(
        !folder.expect(0, "render a.ini -o out.png --size 96 --zoom 1").stderr.contains("showing a part")
    );
    assert_eq!(lit_pixels(&folder.picture("out.png")), 0);
}
