//! What `compile` refuses, and how it says so.

use emberlane::effect::{
    Burst, Collider, Curve, Direction, Flipbook, FrameRate, Geometry, Interval, Key, Model, Playback,
    Response, Segment, Shape, Solid, Space, Trail, Trigger,
};
use emberlane::glam::Vec3;
use emberlane::limits::{MAX_CAPACITY, MAX_INSTANCE_BYTES, MAX_MODULES, MAX_ROWS};
use emberlane::{CompileError, Effect, Problem, Program};

use crate::support::effects::{add_carried, add_children, add_model, add_pool, floor, link, sprite, stream};
use crate::support::formulas::{attractor, still_waves};
use crate::support::rig::compile;
use crate::support::with;

type Edit = fn(&mut Effect);

#[track_caller]
fn refusal(edit: impl FnOnce(&mut Effect)) -> CompileError {
    Program::compile(&with(stream(10.0, 1.0), edit)).expect_err("the effect compiled")
}

/// The message up to its colon.
fn place(error: CompileError) -> String {
    error.to_string().split(':').next().unwrap().to_owned()
}

#[track_caller]
fn assert_refused(edit: impl FnOnce(&mut Effect), expected_place: &str, problem: Problem) {
    let error = refusal(edit);
    assert_eq!((place(error).as_str(), error.problem), (expected_place, problem));
}

#[test]
fn a_number_that_is_not_finite_is_located() {
    type Set = fn(&mut Effect, f32);
    let fields: [(&str, Set); 22] = [
        ("duration", |e, bad| e.duration = bad),
        ("prewarm", |e, bad| e.prewarm = bad),
        ("max_substep", |e, bad| e.max_substep = bad),
        ("emitters[0].rate", |e, bad| e.emitters[0].rate = bad.into()),
        ("emitters[0].bursts.time", |e, bad| e.emitters[0].bursts.push(Burst::new(bad, 1))),
        ("emitters[0].speed", |e, bad| e.emitters[0].speed = Interval::new(0.0, bad).into()),
        ("emitters[0].inherit_velocity", |e, bad| e.emitters[0].inherit_velocity = bad),
        ("emitters[0].direction", |e, bad| e.emitters[0].direction = Direction::along(Vec3::splat(bad))),
        ("emitters[0].shape", |e, bad| e.emitters[0].shape = Shape::Polyline(vec![Vec3::splat(bad)])),
        ("pools[0].life", |e, bad| e.pools[0].life = Some(Interval::new(1.0, bad).into())),
        ("pools[0].gravity", |e, bad| e.pools[0].gravity = Vec3::ZERO.with_z(bad).into()),
        ("pools[0].drag", |e, bad| e.pools[0].drag = bad.into()),
        ("pools[0].step.force", |e, bad| e.pools[0].step.force = attractor(Vec3::X, bad)),
        ("pools[0].step.force", |e, bad| e.pools[0].step.force = still_waves(1.0, bad)),
        ("pools[0].colliders.point", |e, bad| e.pools[0].colliders.push(floor(bad, Response::Kill))),
        ("pools[0].colliders.bounce", |e, bad| {
            e.pools[0].colliders.push(floor(0.0, Response::Bounce(bad.into())))
        }),
        ("pools[0].look.spin", |e, bad| e.pools[0].look.spin = Interval::new(bad, 0.0).into()),
        ("pools[0].look.color", |e, bad| {
            e.pools[0].look.color = Curve::linear([(0.0, Vec3::ONE.with_y(bad)), (1.0, Vec3::X)]).into()
        }),
        ("pools[0].look.alpha", |e, bad| {
            e.pools[0].look.alpha =
                Curve::new(vec![Key::with_segment(0.0, 1.0, Segment::Cubic(0.0, bad))]).into()
        }),
        ("pools[0].draw.geometry.pivot", |e, bad| e.pools[0].draw.geometry = sprite(|s| s.pivot.x = bad)),
        ("pools[0].draw.trail.span", |e, bad| e.pools[0].draw.trail = Some(Trail::new(2, bad))),
        ("links[0].action.inherit_velocity", |e, bad| e.links.push(link(0, Trigger::Death, 0, 1, bad))),
    ];
    for (expected_place, set) in fields {
        for bad in [f32::NAN, f32::NEG_INFINITY, 1e30] {
            let error = refusal(|effect| set(effect, bad));
            assert_eq!(place(error), expected_place);
            assert!(matches!(error.problem, Problem::NotFinite(_)), "{error}");
        }
    }
}

#[test]
fn a_value_that_is_out_of_range_is_located() {
    let cases: [(&str, Edit); 13] = [
        ("duration", |e| e.duration = 0.0),
        ("max_substep", |e| e.max_substep = 0.0),
        ("pools", |e| e.pools.resize(MAX_ROWS + 1, e.pools[0].clone())),
        ("emitters[0].rate", |e| e.emitters[0].rate = (-1.0).into()),
        ("pools[0].life", |e| e.pools[0].life = Some(Interval::new(0.0, 1.0).into())),
        ("pools[0].drag", |e| e.pools[0].drag = (-1.0).into()),
        ("pools[0].capacity", |e| e.pools[0].capacity = Some(MAX_CAPACITY + 1)),
        ("pools[0].colliders", |e| e.pools[0].colliders = vec![floor(0.0, Response::Kill); MAX_MODULES + 1]),
        ("pools[0].colliders.radius", |e| {
            e.pools[0]
                .colliders
                .push(Collider::new(Solid::Sphere { center: Vec3::X, radius: -1.0 }, Response::Kill));
        }),
        ("pools[0].look.alpha", |e| e.pools[0].look.alpha = Curve::new(Vec::new()).into()),
        ("pools[0].look.flipbook.rate", |e| {
            e.pools[0].look.flipbook =
                Some(with(Flipbook::new(2, Playback::Once), |f| f.rate = FrameRate::PerLife((-1.0).into())))
        }),
        ("pools[0].draw.geometry.columns × rows", |e| e.pools[0].draw.geometry = sprite(|s| s.rows = 0)),
        ("pools[0].draw.trail.points", |e| e.pools[0].draw.trail = Some(Trail::new(1, 1.0))),
    ];
    for (expected_place, edit) in cases {
        let error = refusal(edit);
        assert_eq!(place(error), expected_place);
        assert!(
            matches!(error.problem, Problem::OutOfRange { value, min, max, .. } if value < min || value > max)
        );
    }
}

#[test]
fn an_index_must_name_a_row() {
    let cases: [(&str, Edit); 6] = [
        ("emitters[0].pool", |e| e.emitters[0].pool = 3),
        ("links[0].pool", |e| e.links.push(link(3, Trigger::Death, 0, 1, 0.0))),
        ("links[0].action.emitter", |e| e.links.push(link(0, Trigger::Death, 3, 1, 0.0))),
        ("pools[0].draw.material.texture", |e| e.pools[0].draw.material.texture = Some(3)),
        ("pools[0].draw.geometry.mesh", |e| e.pools[0].draw.geometry = Geometry::Model(Model::new(3))),
        ("meshes[0].triangles", |e| {
            add_model(e, Vec3::Z);
            e.meshes[0].triangles.push([0, 1, 3]);
        }),
    ];
    cases.into_iter().for_each(|(place, edit)| assert_refused(edit, place, Problem::NoSuchRow(3)));
}

#[test]
fn keys_must_be_in_order() {
    let backward = Curve::new(vec![Key::new(0.5, 1.0), Key::new(0.4, 2.0)]);
    assert_refused(|e| e.pools[0].look.size = backward.into(), "pools[0].look.size", Problem::Unsorted);
}

#[test]
fn children_that_follow_their_carrier_cannot_be_in_another_space() {
    let edit: Edit = |effect| {
        let child = add_carried(effect, 0, 1.0, 1.0, true);
        effect.pools[child].space = Space::Local;
    };
    assert_refused(edit, "links[0].action.emitter", Problem::MixedSpaces);
}

#[test]
fn births_cannot_set_each_other_off_for_ever() {
    for length in 0..3 {
        let edit = |effect: &mut Effect| {
            let last = (0..length).fold(0, |parent, _| add_children(effect, parent, Trigger::Birth, 1, 1.0));
            effect.links.push(link(last, Trigger::Birth, 0, 1, 0.0));
        };
        assert_refused(edit, "links", Problem::BirthCycle);
    }
}

#[test]
fn only_one_emitter_can_keep_a_pool_full() {
    let edit: Edit = |effect| {
        (effect.emitters[0].fill, effect.pools[0].capacity) = (true, Some(10));
        effect.emitters.push(effect.emitters[0].clone());
    };
    assert_refused(edit, "emitters[1].fill", Problem::FilledTwice);
}

#[test]
fn a_pool_that_nothing_limits_must_state_its_capacity() {
    let edits: [Edit; 4] = [
        |e| e.pools[0].life = None,
        |e| e.emitters[0].fill = true,
        |e| e.emitters[0].rate = 1e9.into(),
        |e| e.links.push(link(0, Trigger::Death, 0, 1, 0.0)),
    ];
    for edit in edits {
        assert_refused(edit, "pools[0].capacity", Problem::NeedsCapacity);
        let stated = with(with(stream(10.0, 1.0), edit), |effect| effect.pools[0].capacity = Some(10));
        assert!(compile(&stated).capacities().eq([10]));
    }
}

#[test]
fn an_instance_cannot_need_more_than_the_limit_on_memory() {
    let error = refusal(|effect| {
        add_pool(effect, 1.0);
        effect.pools.iter_mut().for_each(|pool| pool.capacity = Some(MAX_CAPACITY));
    });
    assert!(matches!(error.problem, Problem::TooLarge(bytes) if bytes > MAX_INSTANCE_BYTES), "{error}");
}

#[test]
fn negligible_numbers_become_zero() {
    let program = compile(&with(stream(10.0, 1.0), |effect| {
        effect.pools[0].gravity = Vec3::new(1e-40, -1e-10, 1e-8).into()
    }));
    assert_eq!(program.effect().pools[0].gravity.as_vector(), Some(Vec3::new(0.0, 0.0, 1e-8)));
}
