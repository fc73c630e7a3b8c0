use emberlane::glam::Vec3;
use emberlane_common::{
    Code,
    testing::{Player, assert_near},
};

use super::text::{cloud, single};

/// The widths of a particle at 10, 25, 50, 75 and 90% of its life.
fn widths(fields: &str) -> [f32; 5] {
    let mut player = single(&format!("lifeExp 10;sizeStart 0;sizeEnd 4;{fields}")).play();
    [1.0, 2.5, 5.0, 7.5, 9.0].map(|time| player.at(time).size("e").x)
}

#[test]
fn colour_is_interpolated_and_then_clamped() {
    let mut player = single("lifeExp 2;colorStart 0 2 1;colorEnd 1 0 -2;alphaStart 3;alphaEnd -1").play();
    assert_near(player.at(0.5).only("e").color, [0.25, 1.0, 0.25, 1.0], 0.01);
    assert_near(player.at(1.25).only("e").color, [0.625, 0.75, 0.0, 0.5], 0.01);
}

#[test]
fn a_negative_size_draws_nothing() {
    assert_near(widths("sizeStart -4"), [0.0, 0.0, 0.0, 2.0, 3.2], 0.01);
}

#[test]
fn the_height_follows_the_width_only_if_both_its_ends_are_zero() {
    let size = |fields: &str| single(&format!("lifeExp 2;sizeEnd 3;{fields}")).play().at(1.0).size("e");
    assert_near(size("sizeStart_y 0;sizeEnd_y 0"), [2.0, 2.0], 0.01);
    assert_near(size("sizeStart_y 0;sizeEnd_y 1"), [2.0, 0.5], 0.01);
}

#[test]
fn percents_place_three_stops_and_the_ends_hold_outside() {
    assert_near(widths("sizeMid 1"), [0.2, 0.5, 1.0, 2.5, 3.4], 0.01);
    let placed = [0.0, 0.0, 1.0, 4.0, 4.0];
    assert_near(widths("sizeMid 1;percentStart 0.25;percentEnd 0.75"), placed, 0.01);
    assert_near(widths("sizeMid 1;percentStart 25;percentMid 50;percentEnd 75"), placed, 0.01);
    assert_near(widths("sizeMid 1;percentMid 25"), [0.4, 1.0, 2.0, 3.0, 3.6], 0.01);
}

#[test]
fn a_quantity_without_a_middle_runs_from_the_first_stop_to_the_last() {
    assert_near(
        widths("alphaMid 0;percentStart 0.25;percentMid 0.3;percentEnd 0.75"),
        [0.0, 0.0, 2.0, 4.0, 4.0],
        0.01,
    );
}

#[test]
fn a_percent_start_of_255_turns_the_stops_off() {
    assert_near(
        widths("sizeMid 9;percentStart 255;percentMid 255;percentEnd 255"),
        [0.4, 1.0, 2.0, 3.0, 3.6],
        0.01,
    );
}

#[test]
fn colour_alpha_and_height_have_middles_too() {
    let mut player = single("lifeExp 2;colorMid 0 0.5 1;alphaMid 0.2;sizeStart_y 1;sizeMid_y 5").play();
    assert_near(player.at(1.0).only("e").color, [0.0, 0.5, 1.0, 0.2], 0.01);
    assert_near(player.size("e"), [1.0, 5.0], 0.01);
}

#[test]
fn keys_restyle_a_live_particle() {
    let mut player =
        single("").keyed("alphaStartkey;0 0;2 1;sizeStartkey;0 1;2 5;colorStartkey;0 1 1 1;2 0 1 0.5").play();
    assert_near(player.at(1.0).only("e").color, [0.5, 1.0, 0.75, 0.5], 0.015);
    assert_near(player.size("e"), [3.0, 3.0], 0.04);
}

#[test]
fn a_tinted_emitter_takes_the_hosts_ambient_colour() {
    for (flag, green) in [(1, 0.25), (0, 0.5)] {
        let mut player = single(&format!("colorStart 1 0.5 1;m_isTinted {flag}")).play();
        assert_near(player.at(0.1).only("e").color, [1.0, 0.5, 1.0, 1.0], 0.005);
        player.change_environment(|environment| environment.ambient = Vec3::new(1.0, 0.5, 1.0));
        assert_near(player.at(0.2).only("e").color, [1.0, green, 1.0, 1.0], 0.005);
    }
}

fn frames(fields: &str) -> [u32; 5] {
    let mut player = single(&format!("xgrid 4;ygrid 4;fps 1;{fields}")).play();
    [0.5, 1.5, 2.5, 3.5, 4.5].map(|time| player.at(time).only("e").frame)
}

#[test]
fn frames_loop_over_an_inclusive_range_that_is_clamped_to_the_atlas() {
    assert_eq!(frames("frameStart 2;frameEnd 4"), [2, 3, 4, 2, 3]);
    assert_eq!(frames("frameStart 14;frameEnd 16"), [14, 15, 14, 15, 14]);
    assert_eq!(frames("frameStart 14;frameEnd 16;texture NULL"), [14, 15, 14, 15, 14]);
    assert_eq!(frames("frameStart -3;frameEnd 1"), [0, 1, 0, 1, 0]);
    assert_eq!(frames("frameStart 5;frameEnd 2"), [5; 5]);
    assert_eq!(frames("frameStart 5;frameEnd 9;fps 0"), [5; 5]);
    assert_eq!(frames("frameEnd 9;xgrid 0;ygrid 2"), [0, 1, 0, 1, 0]);
}

#[test]
fn random_starts_each_particle_at_any_frame_of_the_range() {
    let particles = cloud("xgrid 8;frameStart 2;frameEnd 5;random 1").play().at(0.1).pool("e");
    let share = |frame| particles.iter().filter(|particle| particle.frame == frame).count() as f32 / 2000.0;
    assert_near([1, 2, 3, 4, 5, 6].map(share), [0.0, 0.25, 0.25, 0.25, 0.25, 0.0], 0.04);
}

#[test]
fn frames_run_along_the_rows_from_the_top_left() {
    let uvs = single("xgrid 4;ygrid 2;frameStart 5;frameEnd 5").play().at(0.1).quad("e").uvs;
    assert_eq!([uvs[0].to_array(), uvs[2].to_array()], [[0.25, 0.5], [0.5, 1.0]]);
}

#[test]
fn an_impossible_atlas_is_repaired() {
    for (fields, marked, cell) in
        [("xgrid -4;ygrid 2", "-4", [1.0, 0.5]), ("xgrid 2;ygrid 99999", "99999", [0.5, 1.0 / 256.0])]
    {
        let effect = single(fields).warned(&[(Code::REPAIRED, marked)]).effect;
        assert_near(Player::new(&effect).at(0.1).quad("e").uvs[2], cell, 0.0);
    }
}

#[test]
fn opacity_multiplies_the_alpha_of_a_streak_alone() {
    let alpha = |fields: &str| single(&format!("alphaStart 0.8;{fields}")).play().at(0.1).only("e").color.w;
    let cases = ["render Motion_Blur;opacity 0.5", "render Motion_Blur;opacity 0", "opacity 0.5"];
    assert_near(cases.map(alpha), [0.4, 0.8, 0.8], 0.005);
}
