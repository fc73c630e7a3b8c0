//! Whole effects, through the kernel's draw data.

use emberlane::effect::{Axes, Burst, Curve, Direction, Emitter, Geometry, Mesh, Model, Order, Pool, Trail};
use emberlane::{CompileOptions, Effect, Program, Spawn, World};
use emberlane_formats::Image;

use super::*;
use crate::preview::{Preview, Staging};

/// One white particle of this size for each velocity, in unconverted colour.
pub fn particles(size: f32, velocities: &[Vec3]) -> Effect {
    let mut effect = Effect::default();
    (effect.color_space, effect.looping) = (ColorSpace::Srgb, false);
    let mut pool = Pool::default();
    (pool.life, pool.look.size) = (Some(2.0.into()), size.into());
    effect.pools.push(pool);
    for velocity in velocities {
        let mut emitter = Emitter::new(0);
        emitter.bursts.push(Burst::new(0.0, 1));
        (emitter.direction, emitter.speed) = (Direction::along(*velocity), velocity.length().into());
        effect.emitters.push(emitter);
    }
    effect
}

/// Adds a red light of 0.4 that reaches 4 units.
pub fn add_light(effect: &mut Effect, velocity: Vec3) {
    let Effect { mut pools, mut emitters, .. } = particles(4.0, &[velocity]);
    let Pool { look, draw, .. } = &mut pools[0];
    (look.color, look.alpha, draw.geometry) = (Vec3::X.into(), 0.4.into(), Geometry::Light);
    emitters[0].pool = effect.pools.len();
    effect.pools.extend(pools);
    effect.emitters.extend(emitters);
}

/// After a second, when each particle's position equals its velocity.
pub fn drawn(effect: &Effect, lens: Lens) -> RgbImage {
    drawn_with(effect, &[], lens)
}

pub fn drawn_with(effect: &Effect, images: &[Image], lens: Lens) -> RgbImage {
    staged(effect, images, lens, BLACK.into())
}

pub fn staged(effect: &Effect, images: &[Image], lens: Lens, staging: Staging) -> RgbImage {
    let mut options = CompileOptions::default();
    options.float_colors = true;
    let mut world = World::new();
    world.spawn(&Program::compile_with(effect, &options).unwrap(), Spawn::at(Vec3::ZERO)).unwrap();
    (0..60).for_each(|_| world.step(1.0 / 60.0));
    Preview::new(effect, images).draw(world.view(), &lens, staging)
}

#[test]
fn blended_particles_are_drawn_from_the_back() {
    // The first is born at 0 and the second at 0.5 s, so that their colours tell them apart.
    for (first_z, expected) in [(1.0, 102), (-1.0, 51)] {
        let mut effect = particles(4.0, &[Vec3::Z * first_z, Vec3::ZERO]);
        effect.emitters[1].bursts[0].time = 0.5;
        effect.pools[0].look.color = Curve::linear([(0.0, Vec3::ZERO), (1.0, Vec3::splat(0.8))]).into();
        effect.pools[0].draw.order = Order::BackToFront;
        assert_eq!(drawn(&effect, parallel())[(8, 8)][0], expected);
    }
}

#[test]
fn a_higher_layer_is_drawn_later() {
    for (layer, expected) in [(1, WHITE), (-1, [0, 255, 255])] {
        let mut effect = particles(4.0, &[Vec3::Z, Vec3::ZERO]);
        effect.pools.push(effect.pools[0].clone());
        effect.emitters[1].pool = 1;
        effect.pools[0].look.color = Vec3::new(0.0, 1.0, 1.0).into();
        effect.pools[1].draw.layer = layer;
        assert_eq!(drawn(&effect, parallel())[(8, 8)].0, expected);
    }
}

#[test]
fn a_particle_smaller_than_a_pixel_gives_its_light_wherever_it_is() {
    for place in 0..10 {
        let effect = particles(0.5, &[Vec3::new(0.1, 0.07, 0.0) * place as f32]);
        // A quarter of a pixel, as four pixels of a sixteenth.
        assert_eq!(total_red(&drawn(&effect, parallel())), 4 * 16, "at {place}");
    }
    assert_eq!(total_red(&drawn(&particles(0.0, &[Vec3::ZERO]), parallel())), 0);
}

#[test]
fn a_trail_has_no_gaps_and_fades_to_its_tail() {
    for (rise, supersample) in (-7..=7).flat_map(|rise| [(rise, 1), (rise, 2)]) {
        let mut effect = particles(0.0, &[Vec3::new(8.0, rise as f32, 0.0)]);
        effect.pools[0].draw.trail = Some(Trail::new(13, 1.0));
        let picture = drawn(&effect, Lens { supersample, ..parallel() });
        let column = |x| (0..SIDE).map(|y| u32::from(picture[(x, y)][0])).sum::<u32>();
        assert!((8..15).all(|x| column(x) > 0), "rise {rise}");
        assert!((0..7).all(|x| column(x) == 0), "rise {rise}");
        if rise == 0 {
            // Alpha is (x - 7.5) ÷ 8, shared between two rows.
            assert_eq!([8, 11, 14].map(column), [16, 112, 208]);
        }
    }
}

#[test]
fn a_model_shows_only_its_front_and_is_lit_by_its_normals() {
    let middle = |triangle, lit| {
        let mut mesh = Mesh::default();
        mesh.positions = vec![Vec3::new(-1.0, -1.0, 0.0), Vec3::new(1.0, -1.0, 0.0), Vec3::Y];
        (mesh.normals, mesh.triangles) = (vec![Vec3::Z; 3], vec![triangle]);
        let mut effect = particles(4.0, &[Vec3::ZERO]);
        effect.meshes.push(mesh);
        effect.pools[0].draw.geometry = Geometry::Model(Model::new(0));
        effect.pools[0].draw.material.lit = lit;
        drawn(&effect, parallel())[(8, 8)][0]
    };
    assert_eq!(middle([0, 1, 2], false), 255);
    assert_eq!(middle([0, 2, 1], false), 0);
    // 0.15 + 0.85 × 0.6
    assert_eq!(middle([0, 1, 2], true), 168);
}

#[test]
fn a_model_is_scaled_then_turned_and_its_normals_follow() {
    let picture = |size: Vec3, rotation: Vec3| {
        let mut mesh = Mesh::default();
        mesh.positions = vec![Vec3::ZERO, Vec3::X, Vec3::new(1.0, 1.0, 0.0), Vec3::Y];
        (mesh.normals, mesh.triangles) = (vec![Vec3::new(0.0, 0.6, 0.8); 4], vec![[0, 1, 2], [0, 2, 3]]);
        let mut effect = particles(1.0, &[Vec3::ZERO]);
        effect.meshes.push(mesh);
        let Pool { look, draw, .. } = &mut effect.pools[0];
        (draw.geometry, draw.material.lit) = (Geometry::Model(Model::new(0)), true);
        (look.size, look.rotation) = (size.into(), rotation.into());
        drawn(&effect, parallel())
    };
    // Each has 6 × 3 pixels, and a red of 255 × (0.15 + 0.85 × the normal · (−0.48, 0.64, 0.6)).
    for (size, quarters, pixel, red) in [
        // The normal is (0, 0.8, 0.6).
        (Vec3::new(6.0, 3.0, 16.0 / 3.0), 0.0, (13, 5), 227),
        (Vec3::new(-6.0, 3.0, 16.0 / 3.0), 0.0, (2, 5), 227),
        // It is (−0.8, 0, 0.6).
        (Vec3::new(6.0, 3.0, 16.0 / 3.0), 1.0, (5, 2), 200),
        // Flattened, it is +Z.
        (Vec3::new(6.0, 3.0, 0.0), 0.0, (13, 5), 168),
    ] {
        let picture = picture(size, Vec3::Z * quarters * std::f32::consts::FRAC_PI_2);
        assert_eq!(
            (picture[pixel][0], total_red(&picture)),
            (red, 18 * u32::from(red)),
            "{size}, {quarters}"
        );
    }
}

#[test]
fn a_flat_effect_is_drawn_whatever_its_z() {
    let mut effect = particles(2.0, &[Vec3::new(0.0, 0.0, 5000.0)]);
    effect.axes = Axes::SCREEN;
    assert_eq!(total_red(&drawn(&effect, Lens { flat: true, ..parallel() })), 4 * 255);
}
