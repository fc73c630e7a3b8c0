//! What real models do.

use emberlane::{
    Effect,
    draw::Particle,
    effect::{Blend, Curve, Expr, Geometry, Variable},
    glam::Vec3,
};
use emberlane_aurora::Aurora;
use emberlane_common::{
    Context, Diagnostic, FileSystem, Limits,
    testing::{self, Player, assert_near, is_finite, range},
};

use super::{corpus, table};

fn load(file: &str, prepare: impl FnOnce(&mut Context<'_>)) -> (Effect, Vec<Diagnostic>) {
    let (source, bytes) = (FileSystem::new(corpus()).unwrap(), std::fs::read(corpus().join(file)).unwrap());
    let outcome = testing::import(&Aurora, file, bytes, &source, Limits::default(), prepare);
    (outcome.value.expect(file).effect, outcome.diagnostics)
}

fn effect(name: &str) -> Effect {
    load(&format!("{name}.mdl"), |_| {}).0
}

fn play(name: &str) -> Player {
    Player::new(&effect(name))
}

#[test]
#[ignore = "needs the corpus: set EMBERLANE_CORPUS"]
fn every_model_plays_every_clip_with_finite_values_and_room_for_its_births() {
    for row in table("expected_files.tsv") {
        let effect = effect(row["file"].trim_end_matches(".mdl"));
        assert_eq!(effect.emitters.len().to_string(), row["emitters"]);
        for clip in [None].into_iter().chain(effect.clips.iter().map(Some)) {
            let mut player = Player::new(&effect).moving(Vec3::X);
            clip.iter().for_each(|clip| player.play(&clip.name));
            for time in [0.1, 0.5, 1.0, 2.0, 4.0, 8.0] {
                assert!(is_finite(&player.at(time).world), "{} at {time}", row["file"]);
            }
            let dropped = player.world.stats(player.handle).unwrap().dropped;
            assert_eq!(dropped, 0, "{} in {:?}", row["file"], clip.map(|clip| &clip.name));
        }
    }
}

#[test]
#[ignore = "needs the corpus: set EMBERLANE_CORPUS"]
fn the_ascii_and_the_binary_torch_are_the_same_effect() {
    let [ascii, binary] =
        ["rollnw/it_torch_000", "rollnw-bin/it_torch_000"].map(|name| format!("{:#?}", effect(name)));
    assert_eq!(ascii.lines().count(), binary.lines().count());
    let words = |text| str::split(text, [' ', '\n', ',', '(', ')']).filter(|word| !word.is_empty());
    for (a, b) in words(&ascii).zip(words(&binary)).filter(|(a, b)| a != b) {
        let number =
            |word: &str| word.trim_matches('"').parse::<f32>().unwrap_or_else(|_| panic!("{a} is not {b}"));
        assert_near(number(a), number(b), 1e-5);
    }
}

#[test]
#[ignore = "needs the corpus: set EMBERLANE_CORPUS"]
fn emission_matches_the_worked_examples() {
    let speed = |particle: &Particle| particle.velocity.length();
    let mut aura = play("made/aura");
    for particles in ["flat", "upright"].map(|pool| aura.at(2.75).pool(pool)) {
        assert_near(particles.len(), 60.0, 1.0);
        assert_near(range(&particles, speed), [0.1, 0.1], 1e-4);
        assert!(particles.iter().any(|particle| particle.velocity.z < 0.0));
    }

    let mut chunks = play("made/chunks");
    let [slowest, fastest] = range(&chunks.at(1.0).pool("gore"), speed);
    assert_near(chunks.count(), 25.0, 1.0);
    assert!(
        4.0 <= slowest && fastest <= 6.0 && matches!(chunks.item("gore").draw().geometry, Geometry::Model(_))
    );
    assert_eq!(chunks.at(4.5).count(), 0);

    let (effect, warnings) = load("made/grammar.mdl", |_| {});
    let (mut grammar, pool) = (Player::new(&effect), &effect.pools[0]);
    assert!(
        !warnings.is_empty()
            && pool.look.color.reads(Variable::Ambient)
            && pool.draw.material.blend == Blend::Opaque
    );
    let width = Expr::curve(Curve::linear([(0.0, 0.0), (1.0, 2.0)]), Expr::t());
    assert_eq!(pool.look.size, Expr::from(width * Expr::birth_scale()));
    assert_near(grammar.at(0.5).position_of("early"), [1.0, 2.0, 3.594], 1e-3);
    assert_near(grammar.count(), 12.0, 1.0);

    assert_eq!(play("rollnw/vwp_flash_whiblu").at(0.1).count(), 10);
}

#[test]
#[ignore = "needs the corpus: set EMBERLANE_CORPUS"]
fn motion_matches_the_worked_examples() {
    let mut inherit = play("made/inherit");
    for (pool, is_carried) in [("full", true), ("part", true), ("none", false), ("local", false)] {
        let particles = inherit.at(1.05).pool(pool);
        assert_eq!(particles.len(), 10);
        for (particle, number) in particles.iter().zip(1..) {
            assert_near(
                particle.position,
                [1.0, 0.0, if is_carried { 2.0 } else { 0.2 * number as f32 }],
                1e-3,
            );
        }
    }

    let ripples = play("made/ripple").at(3.05).pool("spin02");
    assert_near(ripples.len(), 20.0, 1.0);
    for ripple in ripples {
        assert_near([ripple.position.x, ripple.position.z], [0.0, 1.0], 0.0201);
        assert_near([ripple.position.y, ripple.frame as f32], [0.0, 1.0], 0.08);
        assert_near(ripple.angle, 5.0 * ripple.age, 1e-3);
    }

    let mut wind = play("made/windburst");
    let places = |player: &Player| ["near", "far", "deaf"].map(|pool| player.only(pool).position);
    let start = [Vec3::X * 3.0, Vec3::X * 20.0, Vec3::Y * 3.0];
    assert_eq!((places(wind.at(0.4)), wind.count()), (start, 3));
    assert_eq!(places(wind.at(2.0))[1..], start[1..]);
    assert_near(places(&wind)[0], [4.77, 0.0, 0.0], 0.05);

    let mut blood = play("angband/vwp_m_blood_red");
    let (splats, drops) = (blood.at(2.0).pool("s_red_sticky01.resting"), blood.pool("s_red_spray01"));
    assert_near([splats.len() as f32, drops.len() as f32], [6.0, 18.0], 1.0);
    assert_near(range(&splats, |splat| splat.position.z), [0.02, 0.02], 1e-5);
    assert_near(blood.size("s_red_sticky01.resting"), [0.8, 0.8], 1e-5);
    assert!(drops.iter().all(|drop| drop.velocity.z < 0.0));
}

#[test]
#[ignore = "needs the corpus: set EMBERLANE_CORPUS"]
fn targets_match_the_worked_examples() {
    for (is_mirrored, hole) in [(false, 0.63), (true, -0.63)] {
        let (effect, _) = load("made/vortex.mdl", |context| context.choices.mirrored_targets = is_mirrored);
        let rocks = Player::new(&effect).at(5.0).pool("rocks");
        assert!(!rocks.is_empty());
        assert!(rocks.iter().all(|rock| rock.position.distance(Vec3::Z * hole) >= 1.45));
    }

    let bolt = play("rollnw/vfx_lightning_test").at(0.5).ribbon("beam01");
    assert_eq!(bolt.len(), 7);
    for (point, index) in bolt.into_iter().zip(0..) {
        assert_near(point.z, index as f32 / 3.0, 1e-4);
        assert!(point.truncate().length() <= if index % 6 == 0 { 1e-4 } else { 0.42 });
    }

    let mut beam = play("rollnw/vim_rayflame").at(2.05).pool("mainbeam");
    beam.retain(|particle| particle.age > 0.5);
    assert_eq!(beam.len(), 5);
    beam.iter().for_each(|particle| assert_near(particle.position, [-0.0013, 6.2017, 0.0], 1e-4));
}
