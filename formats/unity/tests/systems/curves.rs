//! Every mode of a curve and of a gradient.

use emberlane_common::testing::{assert_near, mean, range};

use crate::support::*;

/// The values of a curve with these keys, at tenths of a life.
fn sizes(keys: &str, tenths: [f32; 3]) -> [f32; 3] {
    let curve = format!("curve: {{minMaxState: 1, scalar: 2, maxCurve: {{m_Curve: [{keys}]}}}}");
    let mut player = system().module("Size", &curve).play();
    tenths.map(|seconds| player.at(seconds).single().size / 2.0)
}

fn colored(gradient: &str) -> System {
    system().module("Color", &format!("gradient: {gradient}"))
}

#[test]
fn a_segment_is_hermite_with_slopes_for_each_unit_and_the_ends_hold() {
    let keys =
        "{time: 0.2, value: 1, inSlope: 9, outSlope: 4}, {time: 0.7, value: 2, inSlope: -4, outSlope: 9}";
    // In the middle, that is the mean of the values and an eighth of the width times the slopes' difference.
    assert_near(sizes(keys, [1.0, 4.5, 9.0]), [1.0, 1.5 + 0.5 * 8.0 / 8.0, 2.0], 2e-3);
}

#[test]
fn an_infinite_slope_on_either_side_holds_the_left_value() {
    let keys = "{time: 0, value: 1, outSlope: Infinity}, {time: 0.3, value: 2}, {time: 0.6, value: 3, inSlope: -Infinity}";
    assert_near(sizes(keys, [2.9, 5.9, 6.1]), [1.0, 2.0, 3.0], 1e-4);
}

#[test]
fn weights_make_a_bezier_curve_in_the_plane() {
    let keys = |mode| {
        format!(
            "{{time: 0, value: 0, weightedMode: {mode}, outWeight: 0.8}}, {{time: 1, value: 1, weightedMode: 0, inWeight: 0.9}}"
        )
    };
    // With controls at X = 0.8 and 2/3, the points at 1/4, 1/2 and 3/4 of the way have these X.
    assert_near(sizes(&keys(2), [4.467, 6.75, 8.15]), [0.156, 0.5, 0.844], 6e-3);
    assert_near(sizes(&keys(1), [2.5, 5.0, 7.5]), [0.156, 0.5, 0.844], 2e-3);
}

#[test]
fn a_curve_without_keys_is_zero() {
    assert_eq!(sizes("", [1.0, 2.0, 3.0]), [0.0; 3]);
}

#[test]
fn a_particle_keeps_its_place_between_two_curves() {
    let curve = format!(
        "curve: {{minMaxState: 2, scalar: 2, minCurve: {}, maxCurve: {}}}",
        straight(0.0, 0.0),
        straight(0.0, 1.0)
    );
    let mut player = system().burst(500).module("Size", &curve).play();
    let (early, late) = (player.at(2.0).particles(), player.at(8.0).particles());
    assert_near(range(&late, |it| it.size), [0.0, 1.6], 0.03);
    early.iter().zip(&late).for_each(|(early, late)| assert_near(late.size, 4.0 * early.size, 1e-3));
}

#[test]
fn two_constants_are_the_scalars_or_in_old_files_the_first_keys() {
    let old = format!(
        "{{minMaxState: 3, scalar: 4, minCurve: {}, maxCurve: {}}}",
        straight(0.25, 9.0),
        straight(0.75, 9.0)
    );
    for size in [between(3.0, 1.0), old] {
        let particles = system().burst(500).main(&format!("startSize: {size}")).after(1.0);
        assert_near(range(&particles, |it| it.size), [1.0, 3.0], 0.03);
    }
}

#[test]
fn colours_and_alphas_have_their_own_times_and_may_be_packed() {
    let keys = "key0: {serializedVersion: 2, rgba: 4278190335}, key1: {serializedVersion: 2, rgba: 16711680}";
    let times =
        "ctime0: 0, ctime1: 32768, atime0: 32768, atime1: 65535, m_NumColorKeys: 2, m_NumAlphaKeys: 2";
    let system = colored(&format!("{{minMaxState: 1, maxGradient: {{{keys}, {times}}}}}"));
    assert_near(system.only(2.5).color, [0.5, 0.0, 0.5, 1.0], 0.01);
    assert_near(system.only(7.5).color, [0.0, 0.0, 1.0, 0.5], 0.01);
}

#[test]
fn a_fixed_gradient_takes_the_next_key() {
    let keys = format!(
        "key0: {}, key1: {}, ctime0: 20000, ctime1: 40000, atime0: 0, atime1: 40000",
        rgba(RED),
        rgba(CLEAR_BLUE)
    );
    let system = colored(&format!("{{minMaxState: 1, maxGradient: {{{keys}, m_Mode: 1}}}}"));
    assert_near(system.only(2.9).color, [1.0, 0.0, 0.0, 0.0], 0.01);
    assert_near(system.only(3.2).color, CLEAR_BLUE, 0.01);
}

#[test]
fn a_perceptual_gradient_mixes_in_oklab() {
    let system = colored(&format!("{{minMaxState: 1, maxGradient: {}}}", stops(RED, CLEAR_BLUE, 2)));
    // CSS gives `color-mix(in oklab, red, blue)` as #8c53a2.
    assert_near(system.only(5.0).color, [0.549, 0.325, 0.635, 0.5], 0.015);
}

#[test]
fn a_random_colour_is_one_draw_for_all_channels() {
    let two_colors = format!("{{minMaxState: 2, minColor: {}, maxColor: {}}}", rgba(RED), rgba(CLEAR_BLUE));
    let two_gradients = format!(
        "{{minMaxState: 3, minGradient: {}, maxGradient: {}}}",
        stops(RED, RED, 0),
        stops(CLEAR_BLUE, CLEAR_BLUE, 0)
    );
    let any_place = format!("{{minMaxState: 4, maxGradient: {}}}", stops(RED, CLEAR_BLUE, 0));
    for color in [two_colors, two_gradients, any_place] {
        let particles = system().burst(500).main(&format!("startColor: {color}")).after(1.0);
        assert_near(range(&particles, |it| it.color.x), [0.0, 1.0], 0.03);
        assert_near(mean(&particles, |it| it.color.x), 0.5, 0.05);
        particles.iter().for_each(|it| assert_near([1.0 - it.color.z, it.color.w], [it.color.x; 2], 0.01));
    }
}

#[test]
fn a_linear_project_decodes_colours_after_mixing_them() {
    let settings = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!129 &1\nPlayerSettings:\n  m_ActiveColorSpace: 1\n";
    let files =
        emberlane_common::MemorySource::default().with("ProjectSettings/ProjectSettings.asset", settings);
    for (applies, middle) in [(1, 0.214), (0, 0.5)] {
        let system = colored(&fade(RED, CLEAR_BLUE)).renderer(&format!("m_ApplyActiveColorSpace: {applies}"));
        let effect = load_among(&[system], "", &files).value.unwrap().effect;
        assert_near(player(&effect).at(5.0).single().color, [middle, 0.0, middle, 0.5], 0.01);
    }
}
