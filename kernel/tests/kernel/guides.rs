//! Arcs and bolts.

use std::f32::consts::{PI, TAU};

use emberlane::draw::{Particle, Sorter};
use emberlane::effect::{
    Bezier, Bolt, Curve, Drift, Guide, Obstruction, Pool, Response, Sink, Space, Surface,
};
use emberlane::glam::{Affine3A, Quat, Vec3};
use emberlane::{Effect, Program};

use crate::support::check::{assert_near, assert_uniform};
use crate::support::effects::{add_node, floor, shot, stream};
use crate::support::rig::Rig;
use crate::support::{FRAME, with};

/// From (0, 1, 0) to (8, 0, 0), where the node's Z is along the world's Y. It lives for 8 seconds.
fn arc(edit: impl FnOnce(&mut Bezier)) -> Effect {
    with(shot(Vec3::Y, Vec3::ONE), |effect| {
        let [from, to] = [Vec3::NEG_ONE, Vec3::X * 8.0].map(|position| add_node(effect, None, position));
        effect.nodes[to].rotation = Quat::from_rotation_x(-PI / 2.0);
        effect.pools[0].guide = Some(Guide::Bezier(with(Bezier::new(from, to), edit)));
    })
}

/// From the origin to (8, 0, 0). A particle's size is its share of the way.
fn bolt(points: u16, edit: impl FnOnce(&mut Bolt)) -> Effect {
    with(stream(0.0, f32::INFINITY), |effect| {
        let [from, to] = [Vec3::ZERO, Vec3::X * 8.0].map(|position| add_node(effect, None, position));
        effect.pools[0].guide = Some(Guide::Bolt(with(Bolt::new(from, to), edit)));
        effect.pools[0].look.size = Curve::linear([(0.0, 0.0), (1.0, 1.0)]).into();
        effect.emitters[0].keep = Some(f32::from(points).into());
    })
}

fn newest_first(rig: &Rig) -> Vec<Particle> {
    Sorter::new().chains(&rig.item()).flatten().map(|index| rig.item().particle(index).unwrap()).collect()
}

#[test]
fn an_arc_is_a_bezier_curve_that_scales_with_the_instance() {
    let effect = arc(|arc| (arc.departure, arc.arrival, arc.seconds) = (3.0.into(), 5.0.into(), 2.0.into()));
    let [a, b, c, d] = [[0.0, 1.0, 0.0], [0.0, 1.0, 3.0], [8.0, 5.0, 0.0], [8.0, 0.0, 0.0]].map(Vec3::from);
    let transform =
        Affine3A::from_scale_rotation_translation(Vec3::splat(2.0), Quat::from_rotation_y(1.0), Vec3::ONE);
    for space in [Space::World, Space::Local, Space::Following] {
        let mut rig = Rig::placed(&with(effect.clone(), |effect| effect.pools[0].space = space), transform);
        for t in (1..10_u8).map(|tenths| f32::from(tenths) / 10.0) {
            let (particle, s) = (rig.step(0.2).only(), 1.0 - t);
            let point = a * s * s * s + b * 3.0 * s * s * t + c * 3.0 * s * t * t + d * t * t * t;
            let tangent = 3.0 * ((b - a) * s * s + (c - b) * 2.0 * s * t + (d - c) * t * t);
            assert_near(particle.position, transform.transform_point3(point), 1e-4);
            assert_near(particle.velocity, transform.transform_vector3(tangent / 2.0), 1e-3);
        }
        assert_near(rig.step(1.0).only().position, transform.transform_point3(d), 1e-4);
    }
}

#[test]
fn an_arc_takes_a_life_and_ends_where_its_node_is_now() {
    let mut rig = Rig::new(&arc(|_| ()));
    assert_near(
        rig.step(3.0).bind(1, Vec3::Z * 6.0).step(1.0).only().position,
        Vec3::new(0.0, 0.5, 3.0),
        1e-4,
    );
    rig.call(|world, _| world.shift_origin(Vec3::X * 10.0));
    assert_near(rig.step(1e-5).only().position, Vec3::new(10.0, 0.5, 3.0), 1e-4);
}

#[test]
fn a_bolt_spaces_its_points_from_the_newest_and_gives_the_look_their_share_of_the_way() {
    let mut rig = Rig::new(&bolt(5, |_| ()));
    for end in [Vec3::X * 8.0, Vec3::Z * 4.0] {
        let points = newest_first(rig.bind(1, end).step(FRAME));
        assert_eq!(points.len(), 5);
        for (point, share) in points.iter().zip([0.0, 0.25, 0.5, 0.75, 1.0]) {
            assert_near(point.position.extend(point.size), end.extend(1.0) * share, 1e-5);
            assert_eq!(point.velocity, Vec3::ZERO);
        }
    }
}

#[test]
fn a_bolt_is_pushed_sideways_uniformly_within_its_envelope() {
    // Doubled, the radius is 1 and the spacing 16 ÷ 4000.
    let effect = bolt(4001, |bolt| (bolt.radius, bolt.roughness) = (0.5.into(), 500.0.into()));
    let points = newest_first(Rig::placed(&effect, Affine3A::from_scale(Vec3::splat(2.0))).step(FRAME));
    assert_eq!([points[0].position, points[4000].position], [Vec3::ZERO, Vec3::X * 16.0]);
    assert_uniform(points[20..3980].iter().map(|&Particle { position: Vec3 { x, y, z }, size, .. }| {
        assert_near(x, size * 16.0, 1e-4);
        [(y.hypot(z) / (3.0 * (PI * size).sin())).powi(2), z.atan2(y) / TAU + 0.5]
    }));
}

#[test]
fn a_bolt_keeps_one_shape_for_its_period() {
    for (period, shapes) in [(0.26, 4), (0.0, 60), (100.0, 1)] {
        let mut rig = Rig::new(&bolt(3, |bolt| (bolt.radius, bolt.period) = (1.0.into(), period.into())));
        let mut middles: Vec<_> = (0..60).map(|_| newest_first(rig.step(FRAME))[1].position).collect();
        middles.dedup();
        assert_eq!(middles.len(), shapes, "with a period of {period}");
    }
}

#[test]
fn motion_that_a_guide_would_override_is_refused() {
    type Edit = fn(&mut Pool);
    let edits: [(&str, Edit); 10] = [
        ("gravity", |pool| pool.gravity = Vec3::NEG_Y.into()),
        ("drag", |pool| pool.drag = 1.0.into()),
        ("step.force", |pool| pool.step.force = Vec3::X.into()),
        ("step.velocity", |pool| pool.step.velocity = Some(Vec3::X.into())),
        ("step.position", |pool| pool.step.position = Some(Vec3::X.into())),
        ("drift", |pool| pool.drift = Some(Drift::default())),
        ("wind", |pool| pool.wind = 1.0.into()),
        ("colliders", |pool| pool.colliders.push(floor(5.0, Response::Kill))),
        ("surfaces", |pool| pool.surfaces.push(Surface::new(Obstruction::Ground))),
        ("sink", |pool| pool.sink = Some(Sink::new(0, 1.0))),
    ];
    for (field, edit) in edits {
        for guided in [arc(|_| ()), bolt(5, |_| ())] {
            let error = Program::compile(&with(guided, |effect| edit(&mut effect.pools[0]))).unwrap_err();
            assert_eq!(
                error.to_string(),
                format!("pools[0].{field}: it cannot act on particles that a guide places")
            );
        }
    }
}

#[test]
fn a_bolt_without_a_kept_count_is_refused() {
    for fill in [false, true] {
        let mut effect = bolt(5, |_| ());
        (effect.emitters[0].keep, effect.emitters[0].fill, effect.pools[0].capacity) = (None, fill, Some(5));
        let error = Program::compile(&effect).unwrap_err();
        assert_eq!(error.to_string(), "pools[0].guide: a bolt needs an emitter with `keep`");
    }
}
