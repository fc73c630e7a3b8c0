use glam::Vec3;
use serde_json::json;

use super::{DT, EFFECT, Fixture, spray};
use crate::{simulation::Action, viewer::load::ClipChoice};

/// Ten particles at a detonation, and a stream while `on` plays.
const MODEL: &str = "newmodel m
beginmodelgeom m
node dummy m\n parent NULL\nendnode
node emitter blast\n parent m\n update Explosion\n birthrate 10\n lifeExp 5\n velocity 1\n sizeStart 1\nendnode
node emitter jet\n parent m\n update Fountain\n birthrate 0\n lifeExp 5\n velocity 1\n sizeStart 1\nendnode
endmodelgeom m
newanim off m\n length 1\nnode dummy m\n parent NULL\nendnode\ndoneanim off m
newanim on m\n length 1
node dummy m\n parent NULL\nendnode
node emitter jet\n parent m\n birthratekey\n 0 60\n 1 60\n endlist\nendnode
doneanim on m
donemodel m";

#[test]
fn scrubbing_gives_the_state_that_playing_does() {
    let mut fixture = Fixture::with(&spray(json!({ "prewarm": true })));
    let mut played = vec![fixture.state()];
    for step in 0..40 {
        match step {
            10..20 => fixture.scene().move_by(Vec3::X),
            25 => fixture.scene().timeline.act(Action::Emit { emitter: 0, count: 7 }),
            _ => {}
        }
        fixture.play(1);
        played.push(fixture.state());
    }
    for step in [39, 5, 15, 40, 0, 26, 25] {
        fixture.scrub_to(step);
        assert_eq!(fixture.state(), played[step as usize], "at step {step}");
    }
    fixture.play(15);
    assert_eq!(fixture.state(), played[40]);

    let mut untouched = Fixture::with(&spray(json!({ "prewarm": true })));
    untouched.scrub_to(10);
    assert_eq!(untouched.state(), played[10]);
    untouched.scrub_to(11);
    assert_ne!(untouched.state(), played[11]);
}

#[test]
fn a_seek_is_spread_over_frames_and_can_be_redirected() {
    let mut fixture = Fixture::with(&spray(json!({})));
    fixture.scrub_to(3);
    let at_three = fixture.state();
    fixture.scrub_to(0);
    fixture.session.pause_at(|_| 600);
    for frame in 1..=3 {
        fixture.session.advance(DT, || true);
        assert_eq!(fixture.scene().timeline.simulation().steps(), frame);
        assert!(fixture.scene().timeline.view().is_none() && fixture.session.is_busy());
    }
    // It is at that very step, but has not drawn it.
    fixture.scrub_to(3);
    assert_eq!(fixture.state(), at_three);
    assert!(at_three.1 > 0 && !fixture.session.is_busy());
}

#[test]
fn speed_scales_time_and_a_late_frame_drops_what_is_left() {
    let mut fixture = Fixture::with(&spray(json!({})));
    fixture.session.speed = 0.25;
    fixture.play(10);
    assert_eq!(fixture.now(), 2);
    fixture.session.speed = 4.0;
    fixture.play(10);
    assert_eq!(fixture.now(), 42);
    fixture.session.advance(10.0, || true);
    assert!(fixture.now() == 43 && fixture.state().1 > 0);
    fixture.session.is_paused = true;
    fixture.session.advance(10.0, || false);
    assert_eq!(fixture.now(), 43);
}

#[test]
fn acting_in_the_past_replaces_the_future_and_a_restart_keeps_the_place() {
    let mut fixture = Fixture::with(&spray(json!({ "prewarm": true, "startSpeed": { "min": 0, "max": 0 } })));
    fixture.play(20);
    fixture.scene().move_by(Vec3::Y);
    fixture.scrub_to(10);
    assert_eq!(fixture.scene().timeline.place(), Vec3::ZERO);
    fixture.scene().move_by(Vec3::X * 100.0);
    fixture.play(20);
    assert_eq!(fixture.scene().timeline.place(), Vec3::X * 100.0);

    let least_x = |fixture: &mut Fixture| {
        let particles = fixture.scene().timeline.view().unwrap().items().flat_map(|item| item.particles());
        particles.map(|particle| particle.position.x).reduce(f32::min).unwrap()
    };
    fixture.session.restart();
    assert!(fixture.now() == 0 && least_x(&mut fixture) > 90.0);
    fixture.session.reset();
    assert!(least_x(&mut fixture) < 10.0);
}

#[test]
fn only_an_effect_that_ends_repeats() {
    let short = json!({ "looping": false, "duration": 0.25, "startLifetime": { "min": 0.25, "max": 0.25 } });
    let mut fixture = Fixture::with(&spray(short));
    fixture.play(70);
    assert!((5..15).contains(&fixture.now()), "{}", fixture.now());
    fixture.session.repeats = false;
    fixture.play(100);
    assert!(fixture.now() > 100 && fixture.scene().timeline.extent() >= fixture.now());

    let mut endless = Fixture::with(&spray(json!({})));
    endless.play(1000);
    assert!(endless.now() == 1000 && endless.scene().timeline.extent() >= 1000);
}

#[test]
fn the_time_flag_starts_it_paused_at_that_moment() {
    let mut fixture = Fixture::with_file(EFFECT, &spray(json!({})), &["--time=0.5"]);
    assert!(fixture.session.is_paused && fixture.now() == 30 && fixture.state().1 == 60);
}

#[test]
fn clips_signals_and_parameters_take_effect() {
    let mut fixture = Fixture::with_file("m.mdl", MODEL, &["--animation=off"]);
    fixture.session.repeats = false;
    fixture.play(10);
    assert_eq!(fixture.state().1, 0);
    let detonate = fixture.scene().effect().signal("detonate").unwrap();
    fixture.scene().timeline.act(Action::Signal(detonate));
    fixture.play(1);
    assert_eq!(fixture.state().1, 10);

    let parameter = fixture.scene().effect().parameter("jet.birthrate").unwrap();
    fixture.scene().timeline.act(Action::Set { parameter, value: 120.0 });
    assert_eq!(fixture.scene().timeline.parameter(parameter), 120.0);
    fixture.session.restart();
    fixture.play(30);
    assert!((58..=61).contains(&fixture.state().1), "{:?}", fixture.state());

    fixture.session.choose_clip(ClipChoice::Named("on".into()));
    fixture.settle();
    fixture.play(30);
    assert!((28..=31).contains(&fixture.state().1), "{:?}", fixture.state());
}

#[test]
fn a_step_that_the_kernel_refuses_pauses_with_an_error() {
    let mut fixture = Fixture::with(&spray(json!({})));
    fixture.scene().timeline.act(Action::Move(Vec3::NAN));
    fixture.play(1);
    assert!(fixture.session.is_paused && fixture.session.has_errors());
    fixture.play(5);
    assert_eq!(fixture.now(), 5);
}

#[test]
fn steps_are_broken_down_at_no_cost_in_memory() {
    let mut fixture = Fixture::with(&spray(json!({ "prewarm": true, "noise": { "strength": 1 } })));
    let bytes = fixture.scene().timeline.simulation().world().bytes();
    assert_eq!(fixture.scene().timeline.breakdown().modules().total(), 0.0);
    for _ in 0..60 {
        fixture.play(1);
        assert_eq!(fixture.scene().timeline.simulation().world().bytes(), bytes);
    }
    let modules = fixture.scene().timeline.breakdown().modules();
    assert!(modules.of("forces") > 0.0 && modules.of("colliders") == 0.0, "{modules:?}");
}

#[test]
fn dropped_births_are_reported_once() {
    let mut fixture = Fixture::with(&spray(json!({ "maxParticles": 3 })));
    let mut news = Vec::new();
    for _ in 0..30 {
        fixture.session.advance(DT, || false);
        news.extend(fixture.session.take_new_diagnostics().iter().map(|found| found.message.clone()));
    }
    assert!(matches!(&news[..], [only] if only.contains("raise the `maxParticles`")), "{news:?}");
}
