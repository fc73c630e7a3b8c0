//! Size, colour, rotation and sheets.

use std::f32::consts::FRAC_PI_2;

use emberlane::glam::{EulerRot, Quat, Vec3};
use emberlane_common::{
    MemorySource,
    testing::{assert_near, mean, png, range},
};

use crate::support::*;

#[test]
fn size_is_the_start_times_a_curve_over_life_and_one_by_speed() {
    let sized =
        system().main("startSize: 2; startSpeed: 3").module("Size", &format!("curve: {}", line(0.0, 1.0)));
    let sized = sized.module("SizeBySpeed", &format!("curve: {}; range: {{x: 2, y: 6}}", line(0.0, 12.0)));
    assert_near(sized.play().at(5.0).size("a"), [3.0, 3.0], 1e-3);
    let uneven = system()
        .main("size3D: 1; startSize: 2; startSizeY: 3")
        .module("Size", "separateAxes: 1; curve: 5; y: 7");
    assert_near(uneven.play().at(1.0).size("a"), [10.0, 21.0], 1e-3);
}

#[test]
fn colour_is_the_start_times_a_gradient_over_life_and_one_by_speed() {
    let colored = system().main(&format!("startSpeed: 1; startColor: {}", plain([0.8, 1.0, 1.0, 0.5])));
    let colored = colored.module("Color", &format!("gradient: {}", fade(RED, CLEAR_BLUE)));
    assert_near(colored.only(5.0).color, [0.4, 0.0, 0.5, 0.25], 0.01);
    let by_speed = format!("gradient: {}; range: {{x: 0, y: 4}}", fade(RED, CLEAR_BLUE));
    assert_near(colored.module("ColorBySpeed", &by_speed).only(5.0).color, [0.3, 0.0, 0.125, 0.1875], 0.01);
}

#[test]
fn a_positive_rotation_turns_a_billboard_clockwise() {
    let turned = [
        system().main(&format!("startRotation: {FRAC_PI_2}")),
        system().module("Rotation", &format!("curve: {FRAC_PI_2}")),
        system().module("Rotation", &format!("curve: {}", line(0.0, 20.0 * FRAC_PI_2))),
        system().main("startSpeed: 1").module(
            "RotationBySpeed",
            &format!("curve: {}; range: {{x: 0, y: 2}}", line(0.0, 2.0 * FRAC_PI_2)),
        ),
    ];
    for system in turned {
        assert_near(system.play().at(1.0).sides("a")[1], Vec3::X, 5e-3);
    }
}

#[test]
fn a_share_of_the_particles_has_angle_and_spin_reversed() {
    let particles = system()
        .burst(2000)
        .main("startRotation: 0.5; randomizeRotationDirection: 0.25")
        .module("Rotation", "curve: 1")
        .after(1.0);
    assert_near(range(&particles, |it| it.angle.abs()), [1.5; 2], 1e-3);
    assert_near(mean(&particles, |it| f32::from(it.angle > 0.0)), 0.25, 0.04);
}

#[test]
fn a_billboard_turns_about_z_then_x_then_y() {
    for [x, y, z] in [[0.3, 0.7, 1.1], [0.4, 0.0, 0.2], [0.0, 0.9, 0.5]] {
        let at_birth = system()
            .main(&format!("rotation3D: 1; startRotationX: {x}; startRotationY: {y}; startRotation: {z}"));
        let steady = system().module("Rotation", &format!("separateAxes: 1; x: {x}; y: {y}; curve: {z}"));
        let [dx, dy, dz] = [x, y, z].map(|angle| line(angle, angle * 1.001));
        let varying = system().module("Rotation", &format!("separateAxes: 1; x: {dx}; y: {dy}; curve: {dz}"));
        let turn = Quat::from_euler(EulerRot::YXZ, y, x, -z);
        for system in [at_birth, steady, varying] {
            let [right, up] = system.play().at(1.0).sides("a");
            assert_near(right, turn * Vec3::X, 5e-3);
            assert_near(up, turn * Vec3::Y, 5e-3);
        }
    }
}

/// The frames that particles show on a sheet of 4 × 3 at some times.
fn frames<const N: usize>(system: System, keys: &str, times: [f32; N]) -> [Vec<u32>; N] {
    let mut player = system.module("UV", &format!("tilesX: 4; tilesY: 3; {keys}")).play();
    times.map(|seconds| {
        let mut frames = Vec::from_iter(player.at(seconds).particles().iter().map(|it| it.frame));
        frames.sort_unstable();
        frames.dedup();
        frames
    })
}

#[test]
fn a_sheet_plays_over_the_life_by_speed_or_at_a_rate() {
    let ramp = format!("frameOverTime: {}", line(0.0, 0.9999));
    let cases = [
        (ramp.clone(), [0, 4, 11]),
        (format!("{ramp}; cycles: 2"), [0, 8, 11]),
        (format!("{ramp}; startFrame: 0.24997501"), [3, 7, 2]),
        (format!("frameOverTime: {}", line(0.9999, 0.0)), [11, 7, 0]),
        ("frameOverTime: 0.41662502".into(), [5; 3]),
        ("timeMode: 1; speedRange: {x: 1, y: 6}".into(), [2; 3]),
        ("timeMode: 2; fps: 3".into(), [0, 10, 5]),
        (format!("{ramp}; animationType: 1; rowMode: 0; rowIndex: 2"), [8, 9, 11]),
        (format!("{ramp}; animationType: 1; randomRow: 0; rowIndex: 1"), [4, 5, 7]),
    ];
    for (keys, expected) in cases {
        assert_eq!(
            frames(system().main("startSpeed: 2"), &keys, [0.1, 3.5, 9.9]),
            expected.map(|it| vec![it]),
            "{keys}"
        );
    }
}

#[test]
fn a_sheets_row_or_frame_can_be_random() {
    let many = |keys: &str| frames(system().burst(300), keys, [1.0])[0].clone();
    assert_eq!(many("animationType: 1; rowMode: 1; frameOverTime: 0.3"), [1, 5, 9]);
    assert_eq!(many(&format!("startFrame: {}", between(0.0, 0.9999))), Vec::from_iter(0..12));
    assert_eq!(many(&format!("frameOverTime: {}", between(0.25, 0.49))), [3, 4, 5]);
}

#[test]
fn a_list_of_sprites_replaces_the_materials_texture() {
    const GUID: &str = "0123456789abcdef0123456789abcdef";
    let sprite = |id: u8, x: u8| {
        format!("    - rect: {{x: {x}, y: 0, width: 4, height: 4}}\n      internalID: {id}\n")
    };
    let meta = format!(
        "guid: {GUID}\nTextureImporter:\n  spriteMode: 2\n  spriteSheet:\n    sprites:\n{}{}",
        sprite(1, 0),
        sprite(2, 4)
    );
    let image = png(8, 4, |x, _| if x < 4 { [255, 0, 0, 255] } else { [0, 0, 255, 255] });
    let files = MemorySource::default().with("Assets/s.png", image).with("Assets/s.png.meta", meta);
    let list = [2, 1].map(|id| format!("{{sprite: {{fileID: {id}, guid: {GUID}}}}}")).join(", ");
    let system =
        system().module("UV", &format!("mode: 1; sprites: [{list}]; frameOverTime: {}", line(0.0, 1.0)));
    let imported = load_among(&[system], "", &files).value.unwrap();
    let mut player = player(&imported.effect);
    player.images = vec![imported.images[imported.effect.pools[0].draw.material.texture.unwrap()].clone()];
    let texels = [2.0, 8.0].map(|seconds| {
        let particle = player.at(seconds).single();
        player.texel(&particle, [0.5; 2])
    });
    assert_eq!(texels, [[0, 0, 255, 255], [255, 0, 0, 255]]);
}
