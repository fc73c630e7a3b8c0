use glam::Vec3;
use serde_json::json;

use super::{DT, Desk, EFFECT, spray};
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
    let mut desk = Desk::with(&spray(json!({ "prewarm": true })));
    let mut played = vec![desk.state()];
    for step in 0..40 {
        match step {
            10..20 => desk.scene().move_by(Vec3::X),
            25 => desk.scene().timeline.act(Action::Emit { emitter: 0, count: 7 }),
            _ => {}
        }
        desk.play(1);
        played.push(desk.state());
    }
    for step in [39, 5, 15, 40, 0, 26, 25] {
        desk.scrub_to(step);
        assert_eq!(desk.state(), played[step as usize], "at step {step}");
    }
    desk.play(15);
    assert_eq!(desk.state(), played[40]);

    let mut untouched = Desk::with(&spray(json!({ "prewarm": true })));
    untouched.scrub_to(10);
    assert_eq!(untouched.state(), played[10]);
    untouched.scrub_to(11);
    assert_ne!(untouched.state(), played[11]);
}

#[test]
fn a_seek_is_spread_over_frames_and_can_change_its_mind() {
    let mut desk = Desk::with(&spray(json!({})));
    desk.scrub_to(3);
    let at_three = desk.state();
    desk.scrub_to(0);
    desk.session.pause_at(|_| 600);
    for frame in 1..=3 {
        desk.session.advance(DT, || true);
        assert_eq!(desk.scene().timeline.simulation().steps(), frame);
        assert!(desk.scene().timeline.view().is_none() && desk.session.is_busy());
    }
    // It is at that very step, but has not drawn it.
    desk.scrub_to(3);
    assert_eq!(desk.state(), at_three);
    assert!(at_three.1 > 0 && !desk.session.is_busy());
}

#[test]
fn speed_scales_time_and_a_late_frame_drops_what_is_left() {
    let mut desk = Desk::with(&spray(json!({})));
    desk.session.speed = 0.25;
    desk.play(10);
    assert_eq!(desk.now(), 2);
    desk.session.speed = 4.0;
    desk.play(10);
    assert_eq!(desk.now(), 42);
    desk.session.advance(10.0, || true);
    assert!(desk.now() == 43 && desk.state().1 > 0);
    desk.session.is_paused = true;
    desk.session.advance(10.0, || false);
    assert_eq!(desk.now(), 43);
}

#[test]
fn acting_in_the_past_replaces_the_future_and_a_restart_keeps_the_place() {
    let mut desk = Desk::with(&spray(json!({ "prewarm": true, "startSpeed": { "min": 0, "max": 0 } })));
    desk.play(20);
    desk.scene().move_by(Vec3::Y);
    desk.scrub_to(10);
    assert_eq!(desk.scene().timeline.place(), Vec3::ZERO);
    desk.scene().move_by(Vec3::X * 100.0);
    desk.play(20);
    assert_eq!(desk.scene().timeline.place(), Vec3::X * 100.0);

    let least_x = |desk: &mut Desk| {
        let particles = desk.scene().timeline.view().unwrap().items().flat_map(|item| item.particles());
        particles.map(|particle| particle.position.x).reduce(f32::min).unwrap()
    };
    desk.session.restart();
    assert!(desk.now() == 0 && least_x(&mut desk) > 90.0);
    desk.session.reset();
    assert!(least_x(&mut desk) < 10.0);
}

#[test]
fn only_an_effect_that_ends_repeats() {
    let short = json!({ "looping": false, "duration": 0.25, "startLifetime": { "min": 0.25, "max": 0.25 } });
    let mut desk = Desk::with(&spray(short));
    desk.play(70);
    assert!((5..15).contains(&desk.now()), "{}", desk.now());
    desk.session.repeats = false;
    desk.play(100);
    assert!(desk.now() > 100 && desk.scene().timeline.extent() >= desk.now());

    let mut endless = Desk::with(&spray(json!({})));
    endless.play(1000);
    assert!(endless.now() == 1000 && endless.scene().timeline.extent() >= 1000);
}

#[test]
fn the_time_flag_starts_it_paused_at_that_moment() {
    let mut desk = Desk::with_file(EFFECT, &spray(json!({})), &["--time=0.5"]);
    assert!(desk.session.is_paused && desk.now() == 30 && desk.state().1 == 60);
}

#[test]
fn clips_signals_and_parameters_take_effect() {
    let mut desk = Desk::with_file("m.mdl", MODEL, &["--animation=off"]);
    desk.session.repeats = false;
    desk.play(10);
    assert_eq!(desk.state().1, 0);
    let detonate = desk.scene().effect().signal("detonate").unwrap();
    desk.scene().timeline.act(Action::Signal(detonate));
    desk.play(1);
    assert_eq!(desk.state().1, 10);

    let parameter = desk.scene().effect().parameter("jet.birthrate").unwrap();
    desk.scene().timeline.act(Action::Set { parameter, value: 120.0 });
    assert_eq!(desk.scene().timeline.parameter(parameter), 120.0);
    desk.session.restart();
    desk.play(30);
    assert!((58..=61).contains(&desk.state().1), "{:?}", desk.state());

    desk.session.choose_clip(ClipChoice::Named("on".into()));
    desk.settle();
    desk.play(30);
    assert!((28..=31).contains(&desk.state().1), "{:?}", desk.state());
}

#[test]
fn a_step_that_the_kernel_refuses_pauses_with_an_error() {
    let mut desk = Desk::with(&spray(json!({})));
    desk.scene().timeline.act(Action::Move(Vec3::NAN));
    desk.play(1);
    assert!(desk.session.is_paused && desk.session.has_errors());
    desk.play(5);
    assert_eq!(desk.now(), 5);
}

#[test]
fn steps_are_broken_down_at_no_cost_in_memory() {
    let mut desk = Desk::with(&spray(json!({ "prewarm": true, "noise": { "strength": 1 } })));
    let bytes = desk.scene().timeline.simulation().world().bytes();
    assert_eq!(desk.scene().timeline.breakdown().modules().total(), 0.0);
    for _ in 0..60 {
        desk.play(1);
        assert_eq!(desk.scene().timeline.simulation().world().bytes(), bytes);
    }
    let modules = desk.scene().timeline.breakdown().modules();
    assert!(modules.of("forces") > 0.0 && modules.of("colliders") == 0.0, "{modules:?}");
}

#[test]
fn dropped_births_are_news_once() {
    let mut desk = Desk::with(&spray(json!({ "maxParticles": 3 })));
    let mut news = Vec::new();
    for _ in 0..30 {
        desk.session.advance(DT, || false);
        news.extend(desk.session.take_news().iter().map(|found| found.message.clone()));
    }
    assert!(matches!(&news[..], [only] if only.contains("raise the `maxParticles`")), "{news:?}");
}
