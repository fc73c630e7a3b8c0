//! The three spaces, tied to a node that moves.

use std::f32::consts::FRAC_PI_2;

use emberlane::Effect;
use emberlane::effect::{Action, Expr, Link, Space, Trigger};
use emberlane::glam::{Affine3A, Quat, Vec3};

use crate::support::check::assert_near;
use crate::support::effects::{add_node, add_pool, shot};
use crate::support::rig::Rig;
use crate::support::with;

/// A particle that starts one unit along the X of a node that has a quarter turn, and moves on along it.
fn tied(space: Space) -> Effect {
    with(shot(Vec3::X, Vec3::X), |effect| {
        let node = Some(add_node(effect, None, Vec3::Z));
        effect.nodes[0].rotation = Quat::from_rotation_z(FRAC_PI_2);
        (effect.emitters[0].node, effect.pools[0].node, effect.pools[0].space) = (node, node, space);
    })
}

#[test]
fn a_node_takes_along_nothing_its_origin_or_its_whole_frame() {
    let elsewhere =
        Affine3A::from_scale_rotation_translation(Vec3::splat(2.0), Quat::IDENTITY, Vec3::Z * 5.0);
    let outcomes = [
        (Space::World, [0.0, 3.0, 1.0], 1.0),
        (Space::Following, [0.0, 3.0, 5.0], 1.0),
        (Space::Local, [6.0, 0.0, 5.0], 2.0),
    ];
    for (space, position, size) in outcomes {
        let mut rig = Rig::new(&tied(space));
        assert_near(rig.step(1.0).only().position, Vec3::new(0.0, 2.0, 1.0), 1e-5);
        let particle = rig.call(|world, handle| world.bind_node(handle, 0, Some(elsewhere))).step(1.0).only();
        assert_near(particle.position, position.into(), 1e-4);
        assert_eq!(rig.item().drawn_size(&particle).x, size);
    }
}

#[test]
fn gravity_is_along_the_worlds_axes_and_forces_along_the_pools() {
    for (space, pushed) in [(Space::World, Vec3::X), (Space::Following, Vec3::X), (Space::Local, Vec3::Y)] {
        let mut effect = tied(space);
        (effect.pools[0].gravity, effect.pools[0].step.force) =
            ((Vec3::NEG_X * 4.0).into(), (Vec3::X * 2.0).into());
        assert_near(
            Rig::new(&effect).step(1.0).only().velocity,
            Vec3::Y + Vec3::NEG_X * 4.0 + pushed * 2.0,
            1e-4,
        );
    }
}

#[test]
fn a_following_pool_takes_births_from_an_emitter_elsewhere() {
    let effect = with(tied(Space::Following), |effect| effect.emitters[0].node = None);
    let mut rig = Rig::placed(&effect, Affine3A::from_translation(Vec3::Y * 3.0));
    assert_near(rig.step(1.0).only().position, Vec3::new(2.0, 3.0, 0.0), 1e-5);
    assert_near(rig.move_to(Vec3::ZERO).step(1.0).only().position, Vec3::X * 3.0, 1e-5);
}

#[test]
fn a_link_between_any_two_spaces_keeps_the_place_and_the_velocity_in_the_world() {
    const SPACES: [Space; 3] = [Space::World, Space::Following, Space::Local];
    let place = Affine3A::from_scale_rotation_translation(
        Vec3::new(2.0, -0.5, 1.0),
        Quat::from_rotation_x(1.0),
        Vec3::ONE,
    );
    let links = [
        Link::new(0, Trigger::Death, Action::emit(1, 1, 1.0)),
        Link::new(0, Trigger::Death, Action::move_to(1, Vec3::ONE, false)),
        Link::new(0, Trigger::Birth, Action::carry(1, false, 1, 0.0)),
    ];
    for (from, to) in SPACES.into_iter().flat_map(|from| SPACES.map(|to| (from, to))) {
        let parent = Rig::placed(&tied(from), place).step(1.0).only();
        for link in &links {
            let effect = with(tied(from), |effect| {
                let (child, node) = (add_pool(effect, 8.0), Some(add_node(effect, None, Vec3::NEG_X)));
                (effect.pools[child].space, effect.pools[child].node, effect.emitters[child].node) =
                    (to, node, node);
                if link.trigger == Trigger::Birth {
                    (effect.emitters[child].rate, effect.emitters[child].inherit_velocity) =
                        (3.0.into(), 1.0);
                }
                (effect.pools[0].life, effect.links) = (Some(0.52.into()), vec![link.clone()]);
            });
            let child = Rig::placed(&effect, place).step(1.0).only_in(1);
            assert_near(child.position, parent.position, 1e-3);
            assert_near(child.velocity, parent.velocity, 1e-3);
        }
    }
}

#[test]
fn a_shift_of_the_origin_moves_each_space_once() {
    for space in [Space::World, Space::Following, Space::Local] {
        let mut rig = Rig::new(&tied(space));
        rig.step(1.0).call(|world, _| world.shift_origin(Vec3::X * 8.0));
        assert_near(rig.only().position, Vec3::new(8.0, 2.0, 1.0), 1e-5);
        assert_near(rig.step(1.0).only().position, Vec3::new(8.0, 3.0, 1.0), 1e-5);
    }
}

#[test]
fn gravity_can_take_the_instances_scale() {
    for (space, (takes, speed)) in [Space::World, Space::Following, Space::Local]
        .into_iter()
        .flat_map(|space| [(space, (false, 1.0)), (space, (true, 3.0))])
    {
        let mut effect = shot(Vec3::ZERO, Vec3::ZERO);
        let pool = &mut effect.pools[0];
        let scale = if takes { Expr::instance_scale() } else { 1.0.into() };
        (pool.space, pool.gravity) = (space, Expr::<Vec3>::from(Vec3::Y) * scale);
        let mut rig = Rig::placed(&effect, Affine3A::from_scale(Vec3::new(1.0, -2.0, 6.0)));
        assert_near(rig.step(1.0).only().velocity, Vec3::Y * speed, 1e-4);
    }
}

#[test]
fn a_local_pool_inherits_the_emitters_velocity_in_its_own_frame() {
    let effect = with(tied(Space::Local), |effect| effect.emitters[0].inherit_velocity = 0.5);
    let mut rig = Rig::new(&effect);
    assert_near(
        rig.step(0.0).move_to(Vec3::X * 4.0).step(1.0).only().velocity,
        Vec3::new(2.0, 1.0, 0.0),
        1e-4,
    );
}
