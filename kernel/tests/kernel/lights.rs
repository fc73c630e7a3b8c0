//! Pools that are drawn as lights.

use emberlane::draw::{Frame, Item, Light, ViewOptions};
use emberlane::effect::{Axes, ColorSpace, Expr, Geometry};
use emberlane::glam::{Mat4, Vec3};
use emberlane::{Effect, Spawn, World};

use crate::support::check::assert_near;
use crate::support::drawing::listed;
use crate::support::effects::shot;
use crate::support::rig::{Rig, compile, front_camera};
use crate::support::{FRAME, with};

fn lamp(position: Vec3, radius: f32, alpha: f32) -> Effect {
    with(shot(position, Vec3::ZERO), |effect| {
        let pool = &mut effect.pools[0];
        (pool.draw.geometry, pool.look.size) = (Geometry::Light, radius.into());
        pool.look.color = Expr::rgba(2.0, 0.5, -1.0, alpha);
    })
}

fn lights(items: &[Item<'_>], view_projection: Option<Mat4>) -> Vec<Light> {
    let list = listed(items, &ViewOptions::new(front_camera(), view_projection));
    assert!(list.batches().is_empty());
    list.lights().to_vec()
}

#[test]
fn a_light_is_linear_and_in_the_world_also_from_a_lean_frame() {
    for (space, color) in
        [(ColorSpace::Linear, Vec3::new(1.0, 0.25, 0.0)), (ColorSpace::Srgb, Vec3::new(0.5, 0.107, 0.0))]
    {
        let mut effect = with(lamp(Vec3::Y, -3.0, 0.5), |effect| effect.color_space = space);
        effect.convert(Axes::Z_UP, 10.0);
        let (mut rig, mut frame) = (Rig::new(&effect), Frame::new());
        frame.copy_drawn(rig.step(FRAME).world.view(), false, |_| true);
        let [light] = lights(&[rig.item()], None)[..] else { panic!("there is not one light") };
        assert_eq!((light.position, light.radius), ([0.0, 0.0, 10.0], 30.0));
        assert_near(light.color.into(), color, 1e-3);
        assert_eq!(lights(&Vec::from_iter(frame.view().items()), None), [light]);
    }
}

#[test]
fn a_list_has_the_lights_that_reach_into_its_view_and_give_any() {
    // The identity sees from −1 to 1 along X.
    for (radius, alpha, count) in [(4.1, 1.0, 1), (3.9, 1.0, 0), (9.0, 0.0, 0)] {
        let mut rig = Rig::new(&lamp(Vec3::X * 5.0, radius, alpha));
        assert_eq!(lights(&[rig.step(FRAME).item()], Some(Mat4::IDENTITY)).len(), count);
    }
}

#[test]
fn those_that_add_the_most_come_first() {
    let (mut world, program) = (World::new(), compile(&lamp(Vec3::ZERO, 1.0, 1.0)));
    for distance in (0..40).map(|n| n * 7 % 40) {
        world.spawn(&program, Spawn::at(Vec3::NEG_Z * distance as f32)).unwrap();
    }
    world.step(FRAME);
    let lights = lights(&Vec::from_iter(world.view().items()), None);
    assert_eq!(lights.len(), 40);
    assert!(
        lights[..Light::MOST_SHADING].iter().all(|light| -light.position[2] < Light::MOST_SHADING as f32)
    );
}

#[test]
fn a_light_stands_in_front_of_a_2d_effect() {
    let mut rig = Rig::new(&with(lamp(Vec3::X, 8.0, 1.0), |effect| effect.axes = Axes::SCREEN));
    rig.step(FRAME);
    assert_eq!(lights(&[rig.item()], None)[0].position, [1.0, 0.0, -2.0]);
}
