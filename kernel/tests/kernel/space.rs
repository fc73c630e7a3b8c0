//! Instances that move, turn and scale, in world and local space.

use std::f32::consts::{FRAC_PI_2, PI};

use emberlane::Effect;
use emberlane::draw::Particle;
use emberlane::effect::{Interval, Response, Shape, Space, Trail, Trigger};
use emberlane::glam::{Affine3A, Quat, Vec2, Vec3};

use crate::support::check::assert_near;
use crate::support::effects::{add_children, aim, burst, floor, fountain, scatter, stream};
use crate::support::formulas::{attractor, still_waves};
use crate::support::rig::Rig;
use crate::support::{FRAME, with};

const SPACES: [Space; 2] = [Space::World, Space::Local];
const FAR: Vec3 = Vec3::new(100.0, 0.0, 0.0);

/// Emits all the time and from time 0, and passes on all of the instance's velocity.
fn tracer() -> Effect {
    with(burst(5, 9.0), |effect| {
        (effect.emitters[0].rate, effect.emitters[0].inherit_velocity) = (600.0.into(), 1.0)
    })
}

#[track_caller]
fn assert_all_rest_at(particles: &[Particle], place: Vec3) {
    assert!(!particles.is_empty());
    particles
        .iter()
        .for_each(|particle| assert_eq!((particle.position, particle.velocity), (place, Vec3::ZERO)));
}

#[test]
fn a_new_instance_starts_where_it_was_put() {
    assert_all_rest_at(&Rig::placed(&tracer(), Affine3A::from_translation(FAR)).step(FRAME).particles(), FAR);
    assert_all_rest_at(&Rig::new(&tracer()).move_to(FAR).step(FRAME).particles(), FAR);
}

#[test]
fn a_restarted_instance_starts_where_it_was_put() {
    let orders: [fn(&mut Rig) -> &mut Rig; 2] =
        [|rig| rig.move_to(FAR).restart(), |rig| rig.restart().move_to(FAR)];
    for reuse in orders {
        let mut rig = Rig::new(&tracer());
        assert_eq!(rig.run(4, 3.0).stats().live, 0);
        assert_all_rest_at(&reuse(&mut rig).step(FRAME).particles(), FAR);
    }
}

#[test]
fn a_teleport_leaves_nothing_on_the_way_and_gives_no_speed() {
    let mut rig = Rig::new(&tracer());
    rig.step(FRAME).move_to(Vec3::Y);
    rig.world.teleport(rig.handle, Affine3A::from_translation(FAR)).unwrap();
    let particles = rig.step(FRAME).particles();
    assert_all_rest_at(&particles[..15], Vec3::ZERO);
    assert_all_rest_at(&particles[15..], FAR);
}

#[test]
fn particles_inherit_their_share_of_the_instances_velocity_while_it_moves() {
    let mut rig = Rig::new(&with(stream(100.0, 9.0), |effect| effect.emitters[0].inherit_velocity = 0.25));
    let particles = rig.step(0.0).move_to(Vec3::X * 8.0).step(0.2).step(0.2).particles();
    particles[..20].iter().for_each(|particle| assert_near(particle.velocity, Vec3::X * 10.0, 1e-4));
    assert_all_rest_at(&particles[20..], Vec3::X * 8.0);
}

fn spray(space: Space) -> Effect {
    with(burst(50, 9.0), |effect| {
        scatter(&mut effect.emitters[0], 1.0, Interval::new(1.0, 3.0));
        effect.emitters[0].shape = Shape::Box { half_extents: Vec3::new(3.0, 1.0, 0.2).into() };
        effect.pools[0].space = space;
    })
}

#[test]
fn shape_and_launch_follow_any_transform() {
    let turn = Quat::from_axis_angle(Vec3::new(0.6, 0.0, 0.8), 2.0);
    let transforms = [
        Affine3A::from_rotation_translation(turn, Vec3::ONE),
        Affine3A::from_scale_rotation_translation(Vec3::new(3.0, 0.5, -2.0), turn, Vec3::ZERO),
        Affine3A::from_scale(Vec3::new(1.0, 0.0, 1.0)),
        Affine3A::from_scale(Vec3::ZERO),
    ];
    for (space, transform) in SPACES.into_iter().flat_map(|space| transforms.map(|each| (space, each))) {
        let plain = Rig::new(&spray(space)).run(10, FRAME).particles();
        let placed = Rig::placed(&spray(space), transform).run(10, FRAME).particles();
        assert_eq!(placed.len(), 50);
        for (placed, plain) in placed.iter().zip(plain) {
            assert_near(placed.position, transform.transform_point3(plain.position), 1e-4);
            assert_near(placed.velocity, transform.transform_vector3(plain.velocity), 1e-4);
        }
    }
}

#[test]
fn a_turn_is_spread_over_the_step_at_full_speed() {
    let mut rig = Rig::new(&with(stream(600.0, 9.0), |effect| aim(&mut effect.emitters[0], Vec3::X * 2.0)));
    rig.step(0.0);
    rig.world.set_transform(rig.handle, Affine3A::from_rotation_z(FRAC_PI_2)).unwrap();
    for (particle, number) in rig.step(FRAME).particles().iter().zip(1..) {
        assert_near(particle.velocity.length(), 2.0, 1e-5);
        assert_near(particle.velocity.truncate().to_angle(), FRAC_PI_2 * number as f32 / 10.0, 0.08);
    }
}

#[test]
fn later_moves_carry_local_particles_and_leave_world_ones() {
    let later = Affine3A::from_rotation_translation(Quat::from_rotation_y(1.0), FAR);
    for (space, carried) in [(Space::World, Affine3A::IDENTITY), (Space::Local, later)] {
        let mut rig = Rig::new(&spray(space));
        rig.step(FRAME);
        rig.world.set_transform(rig.handle, later).unwrap();
        let unmoved = Rig::new(&spray(space)).run(5, FRAME).particles();
        for (moved, unmoved) in rig.run(4, FRAME).particles().iter().zip(unmoved) {
            assert_near(moved.position, carried.transform_point3(unmoved.position), 1e-4);
        }
    }
}

#[test]
fn gravity_points_down_in_both_spaces_under_any_transform() {
    let skewed = Affine3A::from_rotation_x(0.7) * Affine3A::from_scale(Vec3::new(-2.0, 5.0, 0.5));
    for (space, transform) in
        SPACES.into_iter().flat_map(|space| [(space, Affine3A::from_rotation_z(PI)), (space, skewed)])
    {
        let effect = with(burst(1, 9.0), |effect| {
            (effect.pools[0].space, effect.pools[0].gravity) = (space, (Vec3::Y * -10.0).into())
        });
        assert_near(Rig::placed(&effect, transform).run(60, FRAME).only().velocity, Vec3::Y * -10.0, 1e-3);
    }
}

#[test]
fn a_constant_force_turns_with_a_local_pool_only() {
    for (space, expected) in [(Space::World, Vec3::X), (Space::Local, Vec3::Y)] {
        let mut effect = with(burst(1, 9.0), |effect| effect.pools[0].space = space);
        effect.pools[0].step.force = Vec3::X.into();
        let particle = Rig::placed(&effect, Affine3A::from_rotation_z(FRAC_PI_2)).run(60, FRAME).only();
        assert_near(particle.velocity, expected, 1e-4);
    }
}

#[test]
fn a_mirrored_instance_mirrors_its_particles_exactly() {
    let mirror = Vec3::new(-1.0, 1.0, 1.0);
    for space in SPACES {
        let effect = with(fountain(200.0), |effect| {
            let children = add_children(effect, 0, Trigger::Birth, 2, 0.5);
            scatter(&mut effect.emitters[children], 0.3, Interval::new(1.0, 2.0));
            effect.pools.iter_mut().for_each(|pool| pool.space = space);
        });
        let [plain, mirrored] = [Vec3::ONE, mirror]
            .map(|scale| Rig::placed(&effect, Affine3A::from_scale(scale)).run(40, FRAME).particles());
        assert!(plain.len() > 100);
        assert!(plain.iter().map(|p| p.position * mirror).eq(mirrored.iter().map(|p| p.position)));
    }
}

#[test]
fn a_flattened_instance_keeps_its_particles() {
    for (space, scale) in
        SPACES.into_iter().flat_map(|space| [(space, Vec3::ZERO), (space, Vec3::new(1.0, 0.0, 1e-8))])
    {
        let effect = with(fountain(120.0), |effect| effect.pools[0].space = space);
        let particles = Rig::placed(&effect, Affine3A::from_scale(scale)).run(20, FRAME).particles();
        assert_eq!(particles.iter().filter(|particle| particle.position.is_finite()).count(), 40);
    }
}

#[test]
fn scale_changes_the_size_of_local_particles_only() {
    for (space, size) in [(Space::World, 1.0), (Space::Local, 3.0)] {
        let effect = with(burst(1, 9.0), |effect| effect.pools[0].space = space);
        let mut rig = Rig::placed(&effect, Affine3A::from_scale(Vec3::splat(3.0)));
        let particle = rig.step(FRAME).only();
        assert_near(rig.item().drawn_size(&particle), Vec2::splat(size), 1e-6);
    }
}

#[test]
fn shifting_the_origin_moves_particles_trails_poses_forces_and_colliders_together() {
    let offset = Vec3::new(-64.0, 16.0, 32.0);
    for space in SPACES {
        let effect = with(fountain(200.0), |effect| {
            effect.emitters[0].inherit_velocity = 0.5;
            let pool = &mut effect.pools[0];
            (pool.space, pool.draw.trail) = (space, Some(Trail::new(4, 0.2)));
            pool.step.force = attractor(Vec3::X * 9.0, 4.0) + still_waves(3.0, 1.3);
            pool.colliders.push(floor(-1.5, Response::Bounce(0.0.into())));
        });
        let [plain, shifted] = [Vec3::ZERO, offset].map(|offset| {
            let mut rig = Rig::new(&effect);
            for frame in 0..40 {
                rig.move_to(Vec3::X * frame as f32 / 8.0 + if frame > 30 { offset } else { Vec3::ZERO });
                if frame == 30 {
                    rig.world.shift_origin(offset).unwrap();
                }
                rig.step(FRAME);
            }
            rig.particles().iter().flat_map(|particle| rig.item().trail(particle)).collect::<Vec<_>>()
        });
        assert!(plain.len() > 400 && plain.len() == shifted.len());
        plain
            .into_iter()
            .zip(shifted)
            .for_each(|(plain, shifted)| assert_near(shifted - offset, plain, 2e-4));
    }
}

#[test]
fn shifting_the_origin_brings_back_precision() {
    let far = Vec3::splat(1e7);
    let effect = with(burst(1, 9.0), |effect| aim(&mut effect.emitters[0], Vec3::X * 0.01));
    let mut rig = Rig::placed(&effect, Affine3A::from_translation(far));
    rig.step(FRAME);
    rig.world.shift_origin(-far).unwrap();
    assert_near(rig.run(60, FRAME).only().position, Vec3::X * 0.01, 1e-6);
}
