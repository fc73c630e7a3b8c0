//! The patterns that the game's effects are made of, each on a model of its own.

use std::f32::consts::TAU;

use emberlane::{
    Event, EventKind,
    effect::{Blend, Geometry},
    glam::Vec3,
};
use emberlane_aurora::Aurora;
use emberlane_common::{
    Limits, MemorySource,
    testing::{self, Player, assert_near, mean, range},
};

use super::text::{pixel, triangle};

fn sample(text: &str) -> Player {
    let files =
        MemorySource::default().with("dot.tga", pixel(255)).with("rock.mdl", triangle("").named("rock"));
    Player::new(&testing::import(&Aurora, "m.mdl", text, &files, Limits::default(), |_| {}).clean().effect)
}

fn blend(player: &Player, pool: &str) -> Blend {
    player.item(pool).draw().material.blend
}

#[test]
fn a_puff_flashes_shrinks_and_fades_in_a_second() {
    let mut player = sample(include_str!("cookbook/puff.mdl"));
    let flash = player.at(0.5).pool("flash");
    assert_eq!((flash.len(), blend(&player, "flash")), (70, Blend::Additive));
    assert_near(flash[0].color, [0.6, 0.75, 1.0, 0.5], 0.01);
    assert_near(player.size("flash"), [0.3, 0.3], 0.005);
    assert_near(player.normal("flash"), -player.camera.forward, 1e-5);
    assert_eq!([1.05, 5.0].map(|time| player.at(time).count()), [0, 0]);
}

#[test]
fn flames_rise_from_their_base_through_the_atlas_and_follow_the_model() {
    let (mut still, mut carried) = (
        sample(include_str!("cookbook/flame.mdl")),
        sample(include_str!("cookbook/flame.mdl")).moving(Vec3::X * 5.0),
    );
    let fire = still.at(2.0).pool("fire");
    assert_near(fire.len(), 40.0, 1.0);
    assert_near(range(&fire, |flame| flame.position.x), [-0.3, 0.3], 0.08);
    assert_near(range(&fire, |flame| flame.position.y), [-0.25, 0.25], 0.08);
    for (flame, moved) in fire.iter().zip(carried.at(2.0).pool("fire")) {
        assert_near(flame.frame as f32, 16.0 * flame.age - 0.5, 0.501);
        assert_near(flame.velocity.z, 0.3 + 1.962 * flame.age, 0.151);
        assert_near(moved.position, flame.position + Vec3::X * 10.0, 1e-3);
    }
}

#[test]
fn chunks_fly_every_way_tumble_and_settle() {
    let mut player = sample(include_str!("cookbook/chunks.mdl"));
    let rocks = player.at(0.2).pool("rocks");
    let launch = |rock: &emberlane::draw::Particle| rock.velocity + Vec3::Z * 0.8 * 9.81 * rock.age;
    assert_near(range(&rocks, |rock| launch(rock).length()), [2.0, 3.0], 0.15);
    for axis in 0..3 {
        let [least, most] = range(&rocks, |rock| launch(rock)[axis]);
        assert!(least < -1.0 && most > 1.0);
    }
    assert_near(rocks[0].angle, 6.0 * rocks[0].age, 1e-3);
    let draw = player.item("rocks").draw();
    assert!(matches!(draw.geometry, Geometry::Model(_)) && draw.material.lit);

    let resting = player.at(3.5).pool("rocks.resting");
    assert_near(resting.len(), 40.0, 1.0);
    assert_near(range(&resting, |rock| rock.position.z), [0.02, 0.02], 1e-5);
    assert_eq!(player.at(4.3).count(), 0);
}

#[test]
fn smoke_rises_spreads_and_fades_with_mixed_frames() {
    let mut player = sample(include_str!("cookbook/smoke.mdl"));
    let puffs = player.at(3.0).pool("puffs");
    for puff in &puffs {
        assert_near(
            [player.item("puffs").drawn_size(puff).x, puff.color.w],
            [0.75 * puff.age, 0.6 - 0.3 * puff.age],
            0.005,
        );
        assert_near(puff.velocity, [0.0, 0.0, 0.12 * 9.81 * puff.age], 0.201);
    }
    assert!(puffs[0].position.z > 2.0 && blend(&player, "puffs") == Blend::Alpha);
    assert!((0..4).all(|frame| puffs.iter().any(|puff| puff.frame == frame)));
}

#[test]
fn a_ripple_spins_in_its_emitters_plane_and_stays_a_disc() {
    let mut player = sample(include_str!("cookbook/ripple.mdl")).moving(Vec3::X);
    let swirls = player.at(3.25).pool("swirl");
    assert_eq!(swirls.len(), 4);
    for swirl in &swirls {
        assert!(swirl.position.distance(Vec3::new(3.25, 0.0, 1.0)) < 0.11 && swirl.frame == 1);
        assert_near(
            [swirl.angle.sin(), swirl.angle.cos()],
            <[f32; 2]>::from((5.0 * swirl.age).sin_cos()),
            0.01,
        );
    }
    assert_near(player.normal("swirl"), [0.0, -1.1_f32.sin(), 1.1_f32.cos()], 1e-4);
    assert_near(player.size("swirl"), [1.2, 1.2], 1e-5);
}

#[test]
fn each_detonation_fires_all_explosions_whose_birthrate_is_not_zero() {
    let mut player = sample(include_str!("cookbook/burst.mdl"));
    let counts = [0.1, 0.5, 0.9].map(|time| {
        let sparks = player.at(time).pool("sparks").len() + player.pool("sparks.resting").len();
        [sparks, player.pool("flash").len(), player.pool("wave").len()]
    });
    assert_eq!(counts, [[60, 2, 0], [120, 2, 0], [180, 2, 2]]);
    assert_eq!(player.at(2.1).count(), 0);
}

#[test]
fn lightning_joins_its_nodes_and_changes_shape_at_each_delay() {
    let mut player = sample(include_str!("cookbook/lightning.mdl"));
    let (from, to) = (Vec3::new(-1.5, 0.0, 2.0), Vec3::new(1.5, 0.0, 0.5));
    let [first, same, next] = [0.52, 0.57, 0.62].map(|time| player.at(time).ribbon("bolt"));
    assert!(first.len() == 13 && first == same && first != next);
    let reach = 0.15 + 0.4 * from.distance(to) / 12.0;
    let strays = first.iter().zip(0..).map(|(point, index)| {
        let fraction = index as f32 / 12.0;
        let stray = point.distance(from.lerp(to, fraction));
        assert!(stray <= reach * (fraction * TAU / 2.0).sin() + 1e-4);
        stray
    });
    assert!(strays.fold(0.0, f32::max) > reach / 2.0);
}

#[test]
fn a_vortex_draws_chunks_to_the_reference_and_swallows_them() {
    let mut player = sample(include_str!("cookbook/vortex.mdl"));
    let (eye, rocks) = (Vec3::Z * 1.5, player.at(5.0).pool("rocks"));
    assert_near(player.position_of("rock_pit"), eye, 1e-6);
    assert!((15..55).contains(&rocks.len()), "of 70 born, {} are left", rocks.len());
    assert!(range(&rocks, |rock| rock.position.distance(eye))[0] >= 0.4);
    let inward = |rock: &emberlane::draw::Particle| rock.velocity.dot((eye - rock.position).normalize());
    let (young, older) = (&rocks[rocks.len() - 4..], &rocks[rocks.len() - 14..rocks.len() - 10]);
    assert!(0.0 < mean(young, inward) && mean(young, inward) + 0.4 < mean(older, inward));
}

#[test]
fn a_curtains_ribbon_spans_its_full_height_through_kinks_that_converge() {
    let mut player = sample(include_str!("cookbook/curtain.mdl"));
    let ribbon = player.at(1.05).ribbon("middle");
    assert_eq!(ribbon.len(), 4);
    assert_near(ribbon[0], Vec3::ZERO, 1e-5);
    assert_near(ribbon[3], Vec3::Z * 2.4, 1e-5);
    // With no handles, the cubic at t has gone 3t² − 2t³ of the way.
    assert_near([ribbon[1].z, ribbon[2].z], [2.4 * 0.104, 2.4 * 0.648], 0.01);
    let later = player.at(1.15).ribbon("middle");
    assert_near(later[2].x, ribbon[1].x * (1.0 - 0.648) / (1.0 - 0.104), 1e-3);
    assert!(ribbon[1].x != 0.0 && later[1].x != ribbon[1].x && blend(&player, "middle") == Blend::Additive);
}

#[test]
fn mist_is_low_level_cards_and_no_ribbon() {
    let mut player = sample(include_str!("cookbook/mist.mdl"));
    let cards = player.at(6.0).pool("bank");
    assert_near(player.normal("bank"), Vec3::Z, 1e-5);
    assert_near(range(&cards, |card| card.position.x), [-2.0, 2.0], 0.5);
    assert!(range(&cards, |card| card.position.z)[1] < 0.75 && blend(&player, "bank") == Blend::Additive);
    assert!(player.ribbon("bank").is_empty());
}

#[test]
fn a_gust_is_unseen_and_blows_only_what_wind_affects() {
    let mut player = sample(include_str!("cookbook/gust.mdl"));
    let spread = |player: &mut Player, time| {
        mean(&player.at(time).pool("motes"), |mote| mote.position.distance(Vec3::Z * 0.8))
    };
    let [early, before, after, late] = [0.6, 1.0, 2.25, 2.65].map(|time| spread(&mut player, time));
    assert!(before - early < 0.06 && late - after < 0.06);
    assert_near(after, 6.0 - (6.0 - before) * (-0.4_f32).exp(), 0.15);
    assert_eq!((player.blasts(), player.pool("blast").len(), player.only("lamp").position), (1, 0, Vec3::Z));
}

#[test]
fn an_aura_has_flat_and_upright_quads_and_fades_in_and_out() {
    let mut player = sample(include_str!("cookbook/aura.mdl"));
    assert_near(player.at(0.25).only("circle").color.w, 0.5, 0.04);
    assert_near(player.at(3.0).normal("pool"), Vec3::Z, 1e-5);
    assert_near(range(&player.pool("pool"), |glow| glow.velocity.length()), [0.1, 0.1], 1e-4);
    assert_near(player.sides("shafts")[1], [0.0, 0.0, 1.4], 1e-5);
    let shafts = player.pool("shafts");
    assert_near(range(&shafts, |shaft| shaft.position.truncate().length()), [0.95, 0.95], 0.002);
    assert_near(range(&shafts, |shaft| shaft.position.y), [-0.95, 0.95], 0.01);

    player.stop();
    assert_near(player.at(3.25).only("circle").color.w, 0.5, 0.04);
    assert!(matches!(player.at(5.1).events[..], [Event { kind: EventKind::Finished, .. }]));
}
