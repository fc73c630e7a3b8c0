//! Bounds hold all that is drawn, and not much more.

use emberlane::SimdLevel;
use emberlane::draw::{Bounds, Camera};
use emberlane::effect::{Expr, Facing, Interval, Space, Trail};
use emberlane::glam::{Affine3A, Quat, Vec2, Vec3};

use crate::support::effects::{add_model, add_node, add_pool, aim, burst, fountain, sprite};
use crate::support::formulas::changing;
use crate::support::invariants::assert_bounds_hold;
use crate::support::rig::{Rig, front_camera};
use crate::support::scene::{SCRIPTS, Scene};
use crate::support::{FRAME, with};

#[test]
fn bounds_hold_every_corner_from_any_side() {
    let stretched = Affine3A::from_scale_rotation_translation(
        Vec3::new(-3.0, 0.2, 1.0),
        Quat::from_axis_angle(Vec3::ONE.normalize(), 0.8),
        Vec3::splat(50.0),
    );
    let mut effect = fountain(40.0);
    let lopsided = |facing| {
        sprite(|sprite| {
            (sprite.facing, sprite.extent) = (facing, Vec2::new(4.0, -0.5));
            (sprite.pivot, sprite.shift) = (Vec2::new(1.5, -0.5), Vec3::new(0.0, 2.0, -1.0));
        })
    };
    let ends = [Vec3::X * 30.0, Vec3::NEG_Z * 20.0].map(|position| add_node(&mut effect, None, position));
    effect.nodes[0].rotation = Quat::from_rotation_z(0.7) * Quat::from_rotation_x(1.0);
    let facings = [
        Facing::Camera,
        Facing::PlaneXy,
        Facing::NodePlane(0),
        Facing::Level,
        Facing::Upright,
        Facing::along_launch(0.0),
        Facing::Streak,
        Facing::chain(Some(ends)),
    ];
    let geometries = [&facings.map(lopsided)[..], &[add_model(&mut effect, Vec3::ONE)]].concat();

    let look = &mut effect.pools[0].look;
    look.size = Expr::vec(Interval::new(-6.0, 3.0), Interval::new(-2.0, 9.0), Interval::new(-12.0, 1.0));
    (look.angle, look.lag) = (changing(0.0, Interval::new(-20.0, 20.0)), 0.5.into());
    for (geometry, space) in geometries
        .into_iter()
        .flat_map(|each| [Space::World, Space::Local, Space::Following].map(|space| (each.clone(), space)))
    {
        (effect.pools[0].draw.geometry, effect.pools[0].space) = (geometry, space);
        let mut rig = Rig::placed(&effect, stretched);
        for frame in 0..50 {
            let forward = Quat::from_axis_angle(Vec3::new(0.6, 0.8, 0.0), frame as f32) * Vec3::Z;
            let camera = Camera::perspective(Vec3::ZERO, forward, Vec3::Y, 1.0, 100);
            let view = rig.step(FRAME).world.view();
            [0.0, 0.5, -0.5].into_iter().for_each(|lead| assert_bounds_hold(view.advanced(lead), &camera));
        }
        assert!(rig.stats().live > 20);
    }
}

#[test]
fn bounds_hold_the_whole_of_each_scene() {
    for script in SCRIPTS {
        Scene::new(script, SimdLevel::best()).play(|world, frame, dt| {
            if frame % 16 == 1 {
                // This includes the moment just after the origin has shifted.
                assert_bounds_hold(world.view(), &front_camera());
            }
            world.step(dt);
        });
    }
}

#[test]
fn bounds_hold_a_trail_from_its_first_frame() {
    let effect = with(burst(1, 9.0), |effect| {
        aim(&mut effect.emitters[0], Vec3::X * 600.0);
        effect.pools[0].draw.trail = Some(Trail::new(4, 0.1));
    });
    let mut rig = Rig::new(&effect);
    assert!(rig.step(FRAME).item().bounds().contains(Vec3::ZERO));
    for _ in 0..20 {
        assert_bounds_hold(rig.step(FRAME).world.view(), &front_camera());
    }
    assert!(rig.item().bounds().min.x > 100.0, "the bounds let go of where the trail has been");
}

#[test]
fn an_instance_is_bounded_by_all_its_pools() {
    let effect = with(burst(1, 9.0), |effect| {
        add_pool(effect, 9.0);
        effect.emitters[1].bursts = effect.emitters[0].bursts.clone();
        aim(&mut effect.emitters[1], Vec3::X * 100.0);
    });
    let mut rig = Rig::new(&effect);
    let items = rig.step(1.0).world.view().items().map(|item| item.bounds()).reduce(Bounds::union);
    assert_eq!(rig.world.bounds(rig.handle), Ok(items));
    assert!(items.is_some_and(|bounds| bounds.contains(Vec3::ZERO) && bounds.contains(Vec3::X * 100.0)));
}

#[test]
fn an_empty_instance_has_no_bounds() {
    let mut rig = Rig::new(&burst(10, 0.1));
    let has_bounds = |rig: &Rig| rig.world.bounds(rig.handle).unwrap().is_some();
    assert!(!has_bounds(&rig), "before the first step");
    assert!(has_bounds(rig.step(FRAME)));
    assert!(!has_bounds(rig.step(0.2)), "after the last death");
    assert!(has_bounds(rig.restart().step(FRAME)));
    rig.world.clear(rig.handle).unwrap();
    assert!(!has_bounds(&rig), "after clearing");
}

#[test]
fn bounds_hold_a_sprite_in_the_plane_of_a_sheared_node() {
    let effect = with(burst(1, 9.0), |effect| {
        let facing = Facing::NodePlane(add_node(effect, None, Vec3::ZERO));
        effect.pools[0].draw.geometry = sprite(|sprite| sprite.facing = facing);
    });
    for y_axis in [Vec3::NEG_X, Vec3::new(1.0, 0.1, 0.0)] {
        let mut rig = Rig::placed(
            &effect,
            Affine3A::from_cols(Vec3::X.into(), y_axis.into(), Vec3::Z.into(), Vec3::ZERO.into()),
        );
        assert_eq!(rig.step(FRAME).stats().live, 1);
        assert_bounds_hold(rig.world.view(), &front_camera());
    }
}
