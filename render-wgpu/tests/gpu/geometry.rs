//! The shaders against the kernel's own geometry, drawn as plain triangles.

use emberlane::draw::{Camera, Item, Quad, Sorter};
use emberlane::effect::*;
use emberlane::glam::{Affine3A, Quat, Vec2, Vec3};
use emberlane::{Effect, World};
use emberlane_wgpu::Viewpoint;

use crate::support::effects::*;
use crate::support::host::{Corner, Triangles, split};
use crate::support::{Rig, float_target, with};

const SIDE: u32 = 128;
const FINE_SIDE: u32 = 600;

/// [`GRADIENT`] as it is filtered, for a sheet, whose cells do not mix each other's texels.
fn fine_gradient() -> Vec<[u8; 4]> {
    let level = |texel: u32| ((2.0 * (texel as f32 + 0.5) / FINE_SIDE as f32 - 0.5) * 255.0).round() as u8;
    (0..FINE_SIDE * FINE_SIDE).map(|at| [level(at % FINE_SIDE), level(at / FINE_SIDE), 255, 255]).collect()
}

fn corners_of(item: &Item<'_>, camera: &Camera) -> Vec<Corner> {
    let quad =
        |quad: Quad| split([0, 1, 2, 3].map(|at| (quad.corners[at], Some(quad.uvs[at]), quad.colors[at])));
    let particles: Vec<_> =
        Sorter::new().sort(item, camera).map(|index| item.particle(index).unwrap()).collect();
    let mut corners = Vec::new();
    for particle in &particles {
        let edges = item.ribbon(particle, camera).map(|edge| edge.ends.map(|end| (end, None, edge.color)));
        let edges: Vec<_> = edges.collect();
        corners.extend(
            edges.windows(2).flat_map(|pair| split([pair[0][0], pair[0][1], pair[1][1], pair[1][0]])),
        );
    }
    corners.extend(item.chain(camera, &mut Sorter::new()).flat_map(quad));
    for particle in &particles {
        corners.extend(item.quad(particle, camera).into_iter().flat_map(quad));
        let Some(transform) = item.model_transform(particle) else { continue };
        let mesh = &item.program().effect().meshes[0];
        for triangle in mesh.triangles.iter().map(|triangle| triangle.map(|index| index as usize)) {
            let normal = transform.matrix3.inverse().transpose() * mesh.normals[triangle[0]];
            let placed = triangle.map(|at| {
                (transform.transform_point3(mesh.positions[at]), Some(mesh.uvs[at]), particle.color)
            });
            if normal.dot(if camera.orthographic { camera.forward } else { placed[0].0 - camera.position })
                < 0.0
            {
                corners.extend(placed);
            }
        }
    }
    corners
}

/// Draws a plain instance and a skewed, mirrored one: in perspective, and then advanced, without
/// perspective and for a left-handed host.
#[track_caller]
fn compare(rig: &mut Rig, effect: &Effect, what: &str) {
    (rig.side, rig.world) = (SIDE, World::new());
    let mut effect = with(effect.clone(), |effect| effect.pools[0].space = Space::Local);
    effect.textures[0].color_space = ColorSpace::Linear;
    let is_sheet = effect.pools[0].look.flipbook.is_some();
    let pixels = if is_sheet { fine_gradient() } else { Vec::new() };
    let program = rig.load(&effect, &[if is_sheet { image(FINE_SIDE, &pixels) } else { GRADIENT }]);
    let turn = Quat::from_axis_angle(Vec3::new(0.6, 0.0, 0.8), 1.0);
    rig.place(&program, Affine3A::IDENTITY);
    rig.place(&program, Affine3A::from_scale_rotation_translation(Vec3::new(-1.5, 0.7, 1.1), turn, Vec3::X));
    (0..50).for_each(|_| _ = rig.step(1.0 / 60.0));

    let eye = Vec3::new(4.0, 5.0, 9.0);
    let left_handed =
        with(Camera::orthographic(-eye, eye, Vec3::ONE, 10.0, SIDE), |camera| camera.right = -camera.right);
    for (camera, lead) in [(Camera::perspective(eye, -eye, Vec3::Y, 0.9, SIDE), 0.0), (left_handed, 0.1)] {
        let mut viewpoint = Viewpoint::from_camera(camera, [SIDE; 2], 0.1..50.0, float_target());
        viewpoint.thinnest = 0.0;
        let view = rig.world.view().advanced(lead);
        rig.renderer.prepare(view.items(), &mut [(&mut rig.list, &viewpoint)]).unwrap();
        let drawn = rig.paint(viewpoint.target, |pass| rig.list.draw(pass));

        let items =
            with(view.items().collect::<Vec<_>>(), |items| items.sort_by_key(|item| item.sort_key(&camera)));
        let corners: Vec<_> = items.iter().flat_map(|item| corners_of(item, &camera)).collect();
        let triangles = Triangles::new(rig, &viewpoint, &corners, false);
        drawn.expect_like(
            &rig.paint(viewpoint.target, |pass| triangles.draw(pass)),
            &format!("{what}, {lead} s on"),
        );
    }
}

fn with_nodes(effect: Effect) -> Effect {
    with(effect, |effect| {
        effect.nodes.extend([-3.0, 3.0].map(|x| {
            with(Node::new("node", None), |node| {
                (node.position.x, node.rotation, node.scale) = (x, Quat::from_rotation_x(0.7), 2.0);
            })
        }));
    })
}

#[test]
fn every_facing() {
    let Some(mut rig) = Rig::new() else { return };
    for facing in [
        Facing::Camera,
        Facing::PlaneXy,
        Facing::NodePlane(1),
        Facing::Level,
        Facing::Upright,
        Facing::along_launch(0.7),
        Facing::Velocity,
        Facing::Streak,
        Facing::chain(None),
        Facing::chain(Some([0, 1])),
    ] {
        for axes in [Axes::Z_UP, Axes::SCREEN] {
            let mut effect = with(with_nodes(spray()), |effect| effect.axes = axes);
            let look = &mut effect.pools[0].look;
            (look.size, look.lag) = (Expr::vec(between(-0.6, 1.0), between(0.3, 1.5), 1.0), 0.2.into());
            let sprite = sprite(&mut effect);
            (sprite.facing, sprite.extent) = (facing, Vec2::new(1.3, 0.8));
            (sprite.pivot, sprite.shift) = (Vec2::new(0.2, -0.4), Vec3::new(0.3, 0.1, -0.5));
            compare(&mut rig, &effect, &format!("{facing:?}"));
        }
    }
}

/// A normal of any length for each particle. Some point straight down, and some are zero.
fn normals() -> Expr<Vec3> {
    let down = Expr::<Vec3>::select(Expr::rand().named("zero").less(0.5), Vec3::NEG_Y, Vec3::ZERO);
    Expr::select(Expr::rand().named("kind").less(0.7), Expr::velocity(), down)
}

#[test]
fn sprites_and_models_that_are_rotated_tilted_and_flipped() {
    let Some(mut rig) = Rig::new() else { return };
    for (axes, geometry) in [
        (Axes::Y_UP, Geometry::default()),
        (Axes::SCREEN, Geometry::Sprite(with(Sprite::default(), |sprite| sprite.facing = Facing::PlaneXy))),
        (with(Axes::Z_UP, |axes| axes.handedness = Handedness::Left), Geometry::default()),
        (Axes::Y_UP, Geometry::Model(Model::new(0))),
    ] {
        let mut effect =
            with(cubes(spray()), |effect| (effect.axes, effect.pools[0].draw.geometry) = (axes, geometry));
        skew(&mut effect.pools[0].look, 1.2);
        effect.pools[0].look.flip_y = Some(Expr::rand().less(0.5));
        compare(&mut rig, &effect, &format!("rotated in {axes:?}"));
        effect.pools[0].look.normal = Some(normals());
        compare(&mut rig, &effect, &format!("tilted in {axes:?}"));
        effect.convert(Axes::Z_UP, 1.0);
        compare(&mut rig, &effect, &format!("converted from {axes:?}"));
    }
}

#[test]
fn every_order() {
    let Some(mut rig) = Rig::new() else { return };
    for order in [
        Order::BackToFront,
        Order::OldestFirst,
        Order::MostSpentFirst,
        Order::LeastSpentFirst,
        Order::LowestYFirst,
    ] {
        compare(&mut rig, &with(spray(), |effect| effect.pools[0].draw.order = order), &format!("{order:?}"));
    }
}

#[test]
fn flipbooks_cells_scrolling_stretch_and_bright_colours() {
    let Some(mut rig) = Rig::new() else { return };
    let mut effect = spray();
    (sprite(&mut effect).columns, sprite(&mut effect).rows) = (3, 2);
    effect.pools[0].look.flipbook = Some(Flipbook::new(6, Playback::Once));
    compare(&mut rig, &effect, "a grid");

    sprite(&mut effect).scroll = Vec2::new(1.7, -2.3);
    compare(&mut rig, &effect, "scrolling");

    let cell = |at: f32| {
        with(Cell::new(Vec2::splat(at), Vec2::new(0.3, 0.2)), |cell| {
            cell.extent = Vec2::new(2.0 - at, 0.5 + at)
        })
    };
    effect.pools[0].draw.cells = [0.1, 0.5, 0.2, 0.7, 0.0, 0.4].map(cell).into();
    compare(&mut rig, &effect, "cells");

    stretch(&mut effect.pools[0].look, 0.5, 0.3);
    effect.pools[0].look.color = effect.pools[0].look.color.clone() * Vec3::new(3.0, 2.0, 0.5);
    compare(&mut rig, &effect, "bright and stretched");
}

#[test]
fn trails_alone_and_under_sorted_sprites() {
    let Some(mut rig) = Rig::new() else { return };
    let mut effect = spray();
    effect.pools[0].draw.order = Order::BackToFront;
    effect.pools[0].draw.trail = Some(with(Trail::new(9, 0.43), |trail| trail.pixel_width = 3.0));
    compare(&mut rig, &effect, "with sprites");
    (effect.pools[0].draw.geometry, effect.pools[0].draw.order) = (Geometry::Hidden, Order::Unsorted);
    compare(&mut rig, &effect, "alone");
}

#[test]
fn a_chain_keeps_its_direction_where_it_stands_still() {
    let Some(mut rig) = Rig::new() else { return };
    let mut effect = textured(square(WHITE, 0.6, Blend::Alpha), Filter::Linear);
    let points = [Vec3::X * -3.0, Vec3::Y, Vec3::Y, Vec3::Y, Vec3::Y, Vec3::new(3.0, -2.0, 1.0)].to_vec();
    (effect.emitters[0].bursts[0].count, effect.emitters[0].shape) =
        (6.0.into(), Shape::Points { points, in_turn: true });
    (sprite(&mut effect).facing, effect.pools[0].look.size) = (Facing::chain(None), 2.0.into());
    compare(&mut rig, &effect, "a chain");
}

#[test]
fn models_that_tumble_or_turn_about_a_random_axis() {
    let Some(mut rig) = Rig::new() else { return };
    for random_axis in [false, true] {
        let model = with(Model::new(0), |model| {
            (model.tumble, model.random_axis) = (Vec3::new(0.7, -1.0, 0.4), random_axis)
        });
        let mut effect =
            with(cubes(spray()), |effect| effect.pools[0].draw.geometry = Geometry::Model(model));
        compare(&mut rig, &effect, &format!("{model:?}"));
        skew(&mut effect.pools[0].look, 1.2);
        compare(&mut rig, &effect, &format!("{model:?} on three axes"));
    }
}
