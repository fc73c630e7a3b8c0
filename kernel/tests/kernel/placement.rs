//! An effect looks the same wherever it is placed.

use emberlane::effect::{Collider, Obstruction, Response, Solid, Surface};
use emberlane::glam::{Affine3A, Quat, Vec3};
use emberlane::{Effect, Spawn};
use proptest::prelude::*;

use crate::support::check::{assert_near, for_all};
use crate::support::effects::{floor, shot};
use crate::support::formulas::attractor;
use crate::support::likeness::{Look, among_scenery, assert_alike};
use crate::support::rig::{Rig, SEED, compile};
use crate::support::{FRAME, ordinary, with};

#[test]
fn any_effect_is_drawn_the_same_wherever_it_and_its_scenery_are() {
    let place = [-200.0_f32..200.0, -200.0..200.0, -200.0..200.0].prop_map(Vec3::from);
    for_all(150, (ordinary::effect(), place), |(effect, place)| {
        let [here, there] =
            [Vec3::ZERO, place].map(|place| Look::of(among_scenery(&effect, place).run(60, FRAME), place));
        assert_alike(&here, &there, 0.005, &effect.name);
    });
}

fn dropped_on(collider: Collider) -> Effect {
    with(shot(Vec3::ZERO, Vec3::ZERO), |effect| {
        (effect.pools[0].gravity, effect.pools[0].colliders) = ((Vec3::NEG_Y * 9.8).into(), vec![collider]);
    })
}

#[test]
fn colliders_and_attractors_are_turned_and_scaled_with_the_instance() {
    let place = Affine3A::from_scale_rotation_translation(
        Vec3::splat(2.0),
        Quat::from_rotation_y(1.0),
        Vec3::splat(-20.0),
    );
    let wall = Solid::Plane { point: Vec3::X, normal: Vec3::NEG_X };
    let thrown = with(shot(Vec3::ZERO, Vec3::X * 2.0), |effect| {
        effect.pools[0].colliders.push(Collider::new(wall, Response::Bounce(0.5.into())));
    });
    assert_near(
        Rig::placed(&thrown, place).run(60, FRAME).only().position,
        place.transform_point3(Vec3::X * 0.5),
        1e-3,
    );

    let pulled = with(shot(Vec3::ZERO, Vec3::ZERO), |effect| {
        effect.pools[0].step.force = attractor(Vec3::Z * 9.0, 4.0);
    });
    assert_near(
        Rig::placed(&pulled, place).run(60, FRAME).only().position,
        place.transform_point3(Vec3::Z),
        1e-3,
    );
}

#[test]
fn a_pinned_effect_keeps_its_colliders_in_the_world() {
    for (pinned, height) in [(false, 2.0), (true, -1.0)] {
        let effect =
            with(dropped_on(floor(-1.0, Response::Bounce(0.0.into()))), |effect| effect.pinned = pinned);
        let mut rig = Rig::placed(&effect, Affine3A::from_translation(Vec3::Y * 3.0));
        assert_near(rig.run(90, FRAME).only().position.y, height, 1e-5);
    }
}

#[test]
fn a_collider_rises_with_its_instance_and_lifts_what_lies_on_it() {
    let sheet = Solid::Box { center: Vec3::NEG_Y * 0.1, half_extents: Vec3::new(9.0, 0.0, 9.0) };
    let mut rig = Rig::new(&dropped_on(Collider::new(sheet, Response::Bounce(0.0.into()))));
    rig.run(30, FRAME);
    (1..=10).for_each(|step| _ = rig.move_to(Vec3::Y * step as f32).step(FRAME));
    assert_near(rig.only().position.y, 9.9, 1e-3);
}

#[test]
fn a_new_instance_does_not_see_the_ground_on_its_way_there() {
    let effect = with(shot(Vec3::Y * 0.5, Vec3::ZERO), |effect| {
        effect.pools[0].surfaces.push(Surface::new(Obstruction::Ground));
    });
    let (mut rig, cellar) = (Rig::new(&Effect::default()), Vec3::NEG_Y * 20.0);
    rig.step(FRAME).surround(|environment| environment.ground = Some(cellar));
    let program = compile(&effect);
    rig.handle = rig.world.spawn(&program, Spawn::at(cellar).seeded(SEED)).unwrap();
    assert_eq!(rig.step(FRAME).only().position, cellar + Vec3::Y * 0.5);
}
