//! Size, rotation, colour and the quad.

use emberlane::draw::Particle;
use emberlane::glam::{Vec2, Vec3};

use crate::support::*;

/// The particles that are within a fiftieth of the start, the middle and the end of their lives.
fn stages(file: String) -> [Vec<Particle>; 3] {
    let file = file.replace("1000", "16000");
    let particles = play(file).at(2.0).particles();
    [0.0, 1.0, 2.0].map(|age| particles.iter().filter(|it| (it.age - age).abs() < 0.04).copied().collect())
}

#[test]
fn size_and_colour_run_evenly_from_start_to_finish() {
    let words = "startParticleSize=10 finishParticleSize=50 startColorRed=1 finishColorGreen=0.5 startColorBlue=0.2 \
        finishColorBlue=0.2 startColorAlpha=0.8";
    for file in [plist(words), pex(words)] {
        for particle in play(file).at(1.9).particles() {
            let share = particle.age / 2.0;
            assert_near(particle.size, 10.0 + 40.0 * share, 1e-3);
            assert_near(particle.color, [1.0 - share, 0.5 * share, 0.2, 0.8 * (1.0 - share)], 1e-4);
        }
    }
}

#[test]
fn every_key_and_channel_has_a_draw_of_its_own() {
    let colors = ["Red", "Green", "Blue", "Alpha"].map(|it| {
        format!(
            "startColor{it}=0.5 startColorVariance{it}=0.5 finishColor{it}=0.5 finishColorVariance{it}=0.5"
        )
    });
    let words = "maxParticles=2000 duration=0 emissionRate=1e6 startParticleSize=9 startParticleSizeVariance=9 \
        finishParticleSize=9 finishParticleSizeVariance=9 rotationStartVariance=9 rotationEndVariance=9 speed=9 \
        speedVariance=5 angleVariance=9 sourcePositionVariancex=9 sourcePositionVariancey=9";
    let mut player = play(plist(&format!("{words} {}", colors.join(" "))));
    let [young, old] = [1.0 / 60.0, 1.98].map(|time| {
        let mut particles = player.at(time).particles();
        particles.sort_by_key(|it| it.id);
        particles
    });
    let look = |it: &Particle| [it.size, it.angle, it.color.x, it.color.y, it.color.z, it.color.w];
    let rows = Vec::from_iter(young.iter().zip(&old).map(|(young, old)| {
        let velocity = young.velocity.truncate();
        [
            &look(young)[..],
            &look(old),
            &[velocity.length(), velocity.to_angle(), young.position.x, young.position.y],
        ]
        .concat()
    }));
    assert_eq!(rows.len(), 2000);
    let columns = Vec::from_iter((0..16).map(|column| {
        let mean = rows.iter().map(|row| row[column]).sum::<f32>() / 2000.0;
        Vec::from_iter(rows.iter().map(|row| row[column] - mean))
    }));
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    for (index, a) in columns.iter().enumerate() {
        for b in &columns[..index] {
            assert_near(dot(a, b) / (dot(a, a) * dot(b, b)).sqrt(), 0.0, 0.1);
        }
    }
}

#[test]
fn a_draw_of_a_size_has_each_engines_least() {
    let words = "startParticleSizeVariance=10 finishParticleSize=-20";
    for (file, least) in [(plist(words), 0.0), (pex(words), 0.1)] {
        let [_, halfway, _] = stages(file);
        assert_near(range(&halfway, |it| it.size)[0], least, 1e-6);
        assert_near(mean(&halfway, |it| it.size), 1.25 + 0.75 * least, 0.2);
    }
}

#[test]
fn a_finish_size_of_minus_one_keeps_the_start_only_in_cocos() {
    let words =
        "startParticleSize=20 startParticleSizeVariance=5 finishParticleSize=-1 finishParticleSizeVariance=3";
    let mut player = play(plist(words));
    assert_eq!(player.at(0.1).oldest(0).size, player.at(1.9).oldest(0).size);
    assert_near(range(&player.particles(), |it| it.size), [15.0, 25.0], 0.2);
    assert!(range(&stages(pex(words))[2], |it| it.size)[1] < 2.6);
}

#[test]
fn cocos_clamps_colours_before_it_mixes_them_and_starling_after() {
    let words =
        "startColorRed=3 finishColorGreen=1 startColorGreen=-1 startColorAlpha=1 startColorVarianceAlpha=1";
    let [cocos, starling] = [plist(words), pex(words)].map(|file| stages(file)[1].clone());
    assert_near(cocos[0].color.truncate(), [0.5, 0.5, 0.0], 0.03);
    assert_near(starling[0].color.truncate(), [1.0, 0.0, 0.0], 0.05);
    assert_near(range(&cocos, |it| it.color.w), [0.0, 0.5], 0.03);
    assert_near(range(&starling, |it| it.color.w), [0.0, 1.0], 0.03);
}

#[test]
fn a_sprite_starts_upright_and_turns_clockwise_on_the_screen() {
    for (file, up) in [(plist as fn(&str) -> String, Vec3::Y), (pex, Vec3::NEG_Y)] {
        for mode in ["emitterType=0", "emitterType=1"] {
            let mut player =
                play(file(&format!("{mode} startParticleSize=9 finishParticleSize=9 rotationEnd=180")));
            for (time, right, top) in [(1.0 / 60.0, Vec3::X, up), (1.0, -up, Vec3::X)] {
                let [bottom_edge, left_edge] = player.at(time).sides(0).map(Vec3::normalize);
                assert_near(bottom_edge, right, 0.03);
                assert_near(left_edge, top, 0.03);
            }
        }
    }
}

#[test]
fn a_quad_is_square_in_cocos_and_has_its_images_shape_in_starling() {
    let words = "startParticleSize=12 finishParticleSize=12";
    assert_eq!(play(plist(words)).at(0.1).size(0), Vec2::new(12.0, 12.0));
    assert_eq!(play(pex(words)).at(0.1).size(0), Vec2::new(12.0, 6.0));
}

#[test]
fn rotation_is_dir_starts_along_the_unflipped_launch_and_then_turns() {
    let words = "rotationIsDir=true angle=60 angleVariance=200 speed=10 rotationStart=100 rotationEnd=140";
    for (more, flip) in [("", 1.0), ("speedVariance=30", 1.0), ("speedVariance=30 yCoordFlipped=-1", -1.0)] {
        for particle in play(plist(&format!("{words} {more}"))).at(1.0).particles() {
            let launch = Vec2::from_angle(particle.angle + (20.0 * particle.age).to_radians());
            assert_near(launch, flip * particle.velocity.truncate().normalize(), 2e-3);
        }
    }
    let turned = play(plist(&format!("{words} emitterType=1"))).at(1.0).oldest(0);
    assert_near(turned.angle.to_degrees(), -120.0, 0.1);
}
