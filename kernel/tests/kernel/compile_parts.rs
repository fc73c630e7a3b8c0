//! What `compile` refuses in nodes, clips, and the parts of pools and emitters that name them.

use emberlane::effect::*;
use emberlane::glam::{Quat, Vec2, Vec3, Vec4};
use emberlane::limits::{MAX_ANIMATED, MAX_CAPACITY, MAX_MODULES, MAX_OPENING};
use emberlane::{Effect, Problem, Program};

use crate::support::effects::{
    add_carried, add_model, add_node, add_opening, add_parameter, keys, sprite, stream,
};
use crate::support::formulas::{fan, stretch, tint};
use crate::support::with;

type Edit = fn(&mut Effect);

/// A row that no table has.
const NOWHERE: usize = 9;

const NAN: f32 = f32::NAN;

fn unknown() -> Expr {
    Expr::parameter(NOWHERE)
}

/// Each edit of an effect that has one row in each table is refused at its place.
#[track_caller]
fn assert_refused(cases: &[(&str, Edit)], is_expected: fn(Problem) -> bool) {
    let base = with(stream(10.0, 1.0), |effect| {
        add_node(effect, None, Vec3::ZERO);
        add_parameter(effect, 0.0);
        add_opening(effect, 1.0, vec![]);
        effect.signals.push(String::new());
    });
    assert!(Program::compile(&base).is_ok());
    for (place, edit) in cases {
        let error = Program::compile(&with(base.clone(), edit)).expect_err(place);
        assert!(
            error.to_string().starts_with(&format!("{place}: ")) && is_expected(error.problem),
            "{place}, but {error}"
        );
    }
}

fn surface(effect: &mut Effect, edit: fn(&mut Surface)) {
    effect.pools[0].surfaces.push(with(Surface::new(Obstruction::Ground), edit));
}

fn burst(effect: &mut Effect, edit: fn(&mut Burst)) {
    effect.emitters[0].bursts.push(with(Burst::new(0.0, 1), edit));
}

fn blast(effect: &mut Effect, blast: Blast) {
    effect.emitters[0].on_signal =
        Some(with(SignalBurst::new(vec![0], 1.0), |volley| volley.blast = Some(blast)));
}

fn face(effect: &mut Effect, facing: Facing) {
    effect.pools[0].draw.geometry = sprite(|sprite| sprite.facing = facing);
}

fn mesh(effect: &mut Effect) -> &mut Mesh {
    add_model(effect, Vec3::Z);
    &mut effect.meshes[0]
}

fn carry(emitter: usize, head_start: f32) -> Action {
    Action::carry(emitter, false, 1, head_start)
}

fn move_to(pool: usize, velocity_scale: Vec3) -> Action {
    Action::move_to(pool, velocity_scale, false)
}

#[test]
fn an_index_must_name_a_row() {
    let cases: &[(&str, Edit)] = &[
        ("opening", |e| e.opening.push(NOWHERE)),
        ("closing", |e| e.closing = Some(NOWHERE)),
        ("clips[0].cues.signal", |e| e.clips[0].cues.push(Cue::new(0.0, NOWHERE))),
        ("clips[0].tracks", |e| e.clips[0].tracks.push(Track::Parameter(NOWHERE, keys([(0.0, 0.0)])))),
        ("clips[0].tracks", |e| e.clips[0].tracks.push(Track::Scale(NOWHERE, keys([(0.0, 0.0)])))),
        ("emitters[0].node", |e| e.emitters[0].node = Some(NOWHERE)),
        ("emitters[0].waits_for", |e| e.emitters[0].waits_for = Some(NOWHERE)),
        ("emitters[0].on_signal.signals", |e| {
            e.emitters[0].on_signal = Some(SignalBurst::new(vec![NOWHERE], 1.0))
        }),
        ("pools[0].node", |e| e.pools[0].node = Some(NOWHERE)),
        ("pools[0].sink.node", |e| e.pools[0].sink = Some(Sink::new(NOWHERE, 1.0))),
        ("pools[0].guide", |e| e.pools[0].guide = Some(Guide::Bezier(Bezier::new(0, NOWHERE)))),
        ("pools[0].surfaces.node", |e| {
            surface(e, |s| s.obstruction = Obstruction::plane(Some(NOWHERE), Vec3::Y, 0.0))
        }),
        ("pools[0].draw.geometry.facing", |e| face(e, Facing::NodePlane(NOWHERE))),
        ("pools[0].draw.geometry.facing", |e| face(e, Facing::chain(Some([0, NOWHERE])))),
        ("emitters[0].shape.mesh", |e| e.emitters[0].shape = Shape::Mesh(NOWHERE)),
        ("meshes[0].parts.texture", |e| {
            mesh(e).parts.push(with(MeshPart::new(1), |p| p.texture = Some(NOWHERE)))
        }),
        ("links[0].action.pool", |e| e.links.push(Link::new(0, Trigger::Death, move_to(NOWHERE, Vec3::ONE)))),
        ("links[0].action.emitter", |e| e.links.push(Link::new(0, Trigger::Birth, carry(NOWHERE, 0.0)))),
        ("links[0].action.signal", |e| e.links.push(Link::new(0, Trigger::Birth, Action::notify(NOWHERE)))),
    ];
    assert_refused(cases, |problem| problem == Problem::NoSuchRow(NOWHERE));
}

#[test]
fn an_expression_must_read_parameters_and_nodes_that_are_there() {
    let cases: &[(&str, Edit)] = &[
        ("emitters[0].rate", |e| e.emitters[0].rate = unknown()),
        ("emitters[0].rate", |e| e.emitters[0].rate = Expr::parameter(0) * unknown()),
        ("emitters[0].position", |e| e.emitters[0].position = Expr::shape_point() * unknown()),
        ("emitters[0].keep", |e| e.emitters[0].keep = Some(unknown())),
        ("emitters[0].on_signal.count", |e| {
            e.emitters[0].on_signal = Some(SignalBurst::new(vec![], unknown()))
        }),
        ("pools[0].step.life", |e| e.pools[0].step.life = Some(unknown())),
        ("pools[0].step.force", |e| e.pools[0].step.force = Expr::attract(Expr::node(NOWHERE), 1.0)),
        ("pools[0].guide.period", |e| {
            e.pools[0].guide = Some(Guide::Bolt(with(Bolt::new(0, 0), |b| b.period = unknown())))
        }),
        ("pools[0].surfaces.restitution", |e| surface(e, |s| s.rebound = Some(Rebound::new(unknown())))),
        ("pools[0].look.alpha", |e| e.pools[0].look.alpha = unknown()),
        ("pools[0].look.lag", |e| e.pools[0].look.lag = unknown()),
    ];
    assert_refused(cases, |problem| problem == Problem::Expression(Fault::NoSuchName));
}

#[test]
fn a_number_must_be_finite() {
    let cases: &[(&str, Edit)] = &[
        ("speed", |e| e.speed = NAN),
        ("parameters[0].initial", |e| e.parameters[0].initial = NAN),
        ("nodes[0].position", |e| e.nodes[0].position.x = NAN),
        ("nodes[0].rotation", |e| e.nodes[0].rotation = Quat::NAN),
        ("nodes[0].scale", |e| e.nodes[0].scale = NAN),
        ("clips[0].tracks", |e| e.clips[0].tracks.push(Track::Rotation(0, keys([(0.0, Quat::NAN)])))),
        ("emitters[0].bursts.count", |e| burst(e, |b| b.count = Interval::new(0.0, NAN).into())),
        ("emitters[0].velocity", |e| e.emitters[0].velocity = Expr::vec(0.0, 0.0, Interval::new(NAN, 0.0))),
        ("emitters[0].shape", |e| e.emitters[0].shape = Shape::Triangles(vec![[Vec3::NAN; 3]])),
        ("emitters[0].direction", |e| e.emitters[0].direction = fan(Interval::constant(NAN), "azimuth")),
        ("emitters[0].on_signal.blast.speed", |e| blast(e, Blast::new(1.0, NAN, 1.0))),
        ("pools[0].wind", |e| e.pools[0].wind = NAN.into()),
        ("pools[0].drift.orbital", |e| {
            e.pools[0].drift = Some(with(Drift::default(), |d| d.orbital = NAN.into()))
        }),
        ("pools[0].offset", |e| e.pools[0].offset = Expr::<Vec3>::from(Vec3::NAN) * Expr::age()),
        ("pools[0].surfaces.clearance", |e| surface(e, |s| s.clearance = NAN)),
        ("pools[0].look.color", |e| e.pools[0].look.color = tint([Vec4::ONE, Vec4::ONE.with_w(NAN)])),
        ("pools[0].look.size", |e| stretch(&mut e.pools[0].look, 1.0, 1.0, NAN)),
        ("pools[0].birth", |e| e.pools[0].birth.push(Assignment::new("heat", Expr::age() * NAN))),
        ("emitters[0].time_scale", |e| e.emitters[0].time_scale = NAN),
        ("emitters[0].prewarm", |e| e.emitters[0].prewarm = NAN),
        ("pools[0].draw.cells", |e| e.pools[0].draw.cells.push(Cell::new(Vec2::ZERO, Vec2::NAN))),
        ("pools[0].draw.rank", |e| e.pools[0].draw.rank = NAN),
        ("links[0].action.velocity_scale", |e| {
            e.links.push(Link::new(0, Trigger::Death, move_to(0, Vec3::NAN)))
        }),
    ];
    assert_refused(cases, |problem| matches!(problem, Problem::NotFinite(_)));
}

#[test]
fn a_number_or_a_count_must_be_in_range() {
    let cases: &[(&str, Edit)] = &[
        ("speed", |e| e.speed = -1.0),
        ("opening", |e| e.opening = vec![0; MAX_OPENING + 1]),
        ("signals", |e| e.signals.resize(MAX_ANIMATED + 1, String::new())),
        ("prewarm_step", |e| e.prewarm_step = Some(0.0)),
        ("clips[0].duration", |e| e.clips[0].duration = -1.0),
        ("clips[0].cues.time", |e| e.clips[0].cues.push(Cue::new(1.01, 0))),
        ("clips[0].tracks", |e| e.clips[0].tracks.push(Track::Position(0, vec![]))),
        ("emitters[0].cycle.duration", |e| e.emitters[0].cycle = Some(Cycle::new(0.0, true))),
        ("emitters[0].rate_by_distance", |e| e.emitters[0].rate_by_distance = (-1.0).into()),
        ("emitters[0].bursts.interval", |e| burst(e, |b| (b.firings, b.interval) = (2, 0.0))),
        ("emitters[0].on_signal.blast.seconds", |e| blast(e, Blast::new(1.0, 1.0, -1.0))),
        ("pools[0].capacity_limit", |e| e.pools[0].capacity_limit = Some(MAX_CAPACITY + 1)),
        ("pools[0].wrap", |e| e.pools[0].wrap = Vec3::NEG_X),
        ("pools[0].sink.radius", |e| e.pools[0].sink = Some(Sink::new(0, -1.0))),
        ("pools[0].surfaces.particle_radius", |e| surface(e, |s| s.particle_radius = (-1.0).into())),
        ("pools[0].surfaces.life_loss", |e| {
            surface(e, |s| s.rebound = Some(with(Rebound::new(1.0), |r| r.life_loss = -1.0)))
        }),
        ("pools[0].surfaces", |e| (0..=MAX_MODULES).for_each(|_| surface(e, |_| ()))),
        ("emitters[0].time_scale", |e| e.emitters[0].time_scale = 0.0),
        ("emitters[0].prewarm", |e| e.emitters[0].prewarm = -1.0),
        ("meshes[0].uvs", |e| mesh(e).uvs.push(Vec2::ZERO)),
        ("meshes[0].parts.triangles", |e| mesh(e).parts.push(MeshPart::new(2))),
        ("links[0].action.head_start", |e| e.links.push(Link::new(0, Trigger::Birth, carry(0, -1.0)))),
    ];
    assert_refused(
        cases,
        |problem| matches!(problem, Problem::OutOfRange { value, min, max, .. } if value < min || value > max),
    );
}

#[test]
fn fields_must_go_together() {
    let cases: &[(&str, Edit)] = &[
        ("nodes[0].parent", |e| e.nodes[0].parent = Some(0)),
        ("emitters[0].node", |e| (e.pools[0].space, e.emitters[0].node) = (Space::Local, Some(0))),
        ("links[0].trigger", |e| e.links.push(Link::new(0, Trigger::Birth, move_to(0, Vec3::ONE)))),
        ("links[0].trigger", |e| e.links.push(Link::new(0, Trigger::Death, carry(0, 0.0)))),
        ("links[0].action.emitter", |e| {
            let carried = add_carried(e, 0, 1.0, 1.0, false);
            e.emitters[carried].waits_for = Some(0);
        }),
        ("links[1].action", |e| {
            let followers = add_carried(e, 0, 1.0, 1.0, true);
            e.links.push(Link::new(0, Trigger::Death, move_to(followers, Vec3::ONE)));
        }),
    ];
    assert_refused(cases, |problem| matches!(problem, Problem::Conflict(_)));
}

#[test]
fn an_offset_cannot_read_the_timeline() {
    assert_refused(&[("pools[0].offset", |e| e.pools[0].offset = Expr::timeline().into())], |problem| {
        problem == Problem::Expression(Fault::NotKnown(Stage::Offset))
    });
}

#[test]
fn cues_and_keys_must_be_in_order() {
    let cases: &[(&str, Edit)] = &[
        ("clips[0].cues", |e| e.clips[0].cues = vec![Cue::new(0.5, 0), Cue::new(0.4, 0)]),
        ("clips[0].tracks", |e| e.clips[0].tracks.push(Track::Scale(0, keys([(0.5, 1.0), (0.4, 1.0)])))),
    ];
    assert_refused(cases, |problem| problem == Problem::Unsorted);
}

#[test]
fn children_that_follow_their_carrier_stay_on_its_node() {
    let cases: &[(&str, Edit)] = &[("links[0].action.emitter", |e| {
        add_carried(e, 0, 1.0, 1.0, true);
        e.pools.iter_mut().for_each(|pool| pool.space = Space::Following);
        e.pools[1].node = Some(0);
    })];
    assert_refused(cases, |problem| problem == Problem::MixedSpaces);
}

#[test]
fn a_pool_cannot_carry_its_own_emitter_or_be_both_filled_and_kept_up() {
    assert_refused(&[("links", |e| e.links.push(Link::new(0, Trigger::Birth, carry(0, 0.0))))], |problem| {
        problem == Problem::BirthCycle
    });
    let both: Edit =
        |e| (e.emitters[0].fill, e.emitters[0].keep, e.pools[0].capacity) = (true, Some(1.0.into()), Some(1));
    assert_refused(&[("emitters[0].fill", both)], |problem| problem == Problem::FilledTwice);
}

#[test]
fn a_pool_that_nothing_limits_needs_a_capacity() {
    let cases: &[(&str, Edit)] = &[
        ("pools[0].capacity", |e| e.pools[0].expiry = Expiry::Hold),
        ("pools[0].capacity", |e| e.pools[0].step.life = Some((-1.0).into())),
        ("pools[0].capacity", |e| e.links.push(Link::new(0, Trigger::Death, move_to(0, Vec3::ONE)))),
    ];
    assert_refused(cases, |problem| problem == Problem::NeedsCapacity);
}
