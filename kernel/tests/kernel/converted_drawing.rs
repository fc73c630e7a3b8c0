//! A converted effect, seen by the converted camera, is the same picture.

use emberlane::draw::{Camera, Item, Sorter, ViewOptions};
use emberlane::effect::{
    Axes, Expr, Facing, Geometry, Handedness, Interval, Order, Ribbon, RibbonPath, Space, Trail,
};
use emberlane::glam::{Affine3A, Mat3, Quat, Vec2, Vec3};
use emberlane::{Effect, SimdLevel};

use crate::support::check::assert_near;
use crate::support::drawing::Written;
use crate::support::effects::{add_model, add_node, fountain, sprite};
use crate::support::rig::Rig;
use crate::support::{FRAME, with};

const FACINGS: [Facing; 9] = [
    Facing::Camera,
    Facing::PlaneXy,
    Facing::NodePlane(0),
    Facing::Level,
    Facing::Upright,
    Facing::along_launch(0.5),
    Facing::Streak,
    Facing::Velocity,
    Facing::chain(Some([0, 1])),
];

/// The authored axes, the host's, and the scale.
fn conversions() -> [(Axes, Axes, f32); 4] {
    let left = |axes| with(axes, |axes: &mut Axes| axes.handedness = Handedness::Left);
    [
        (Axes::Y_UP, left(Axes::Z_UP), 100.0),
        (Axes::Z_UP, Axes::SCREEN, 32.0),
        (Axes::SCREEN, left(Axes::Y_UP), 0.01),
        (left(Axes::Y_UP), with(Axes::Y_UP, |axes| axes.up = Vec3::X), 1.0),
    ]
}

/// Turned, off-centre particles, of which some are too near the camera.
fn busy(geometry: impl FnOnce(&mut Effect) -> Geometry) -> Effect {
    with(fountain(60.0), |effect| {
        add_node(effect, None, Vec3::new(1.0, 2.0, 3.0));
        add_node(effect, None, Vec3::NEG_X);
        effect.nodes[0].rotation = Quat::from_xyzw(0.1, 0.5, 0.3, 0.8);
        effect.pools[0].draw.geometry = geometry(effect);
        let pool = &mut effect.pools[0];
        (pool.look.angle, pool.draw.trail) = (Interval::new(0.0, 6.0).into(), Some(Trail::new(3, 0.1)));
        (pool.draw.near_distance, pool.draw.ranks_by_y, pool.look.lag) = (7.0, true, 1.0.into());
    })
}

/// Every point that is drawn, in order.
fn points(item: &Item<'_>, camera: &Camera) -> Vec<Vec3> {
    if let Geometry::Ribbon(_) = item.draw().geometry {
        let written = Written::new(&[*item], &ViewOptions::new(*camera, None), SimdLevel::best(), 1);
        return written
            .indices
            .iter()
            .map(|&index| written.vertices[index as usize].position.into())
            .collect();
    }
    let mut sorter = Sorter::new();
    let mut points: Vec<_> = item.chain(camera, &mut sorter).flat_map(|quad| quad.corners).collect();
    for particle in sorter.sort(item, camera).map(|index| item.particle(index).unwrap()) {
        points.extend(item.quad(&particle, camera).into_iter().flat_map(|quad| quad.corners));
        if let Some(transform) = item.model_transform(&particle) {
            points.extend(
                item.program().effect().meshes[0].positions.iter().map(|&at| transform.transform_point3(at)),
            );
        }
        points.extend(item.ribbon(&particle, camera).flat_map(|edge| edge.ends));
    }
    points
}

fn assert_drawn_alike(effect: &Effect) {
    let place = Affine3A::from_rotation_translation(Quat::from_rotation_z(0.4), Vec3::new(0.5, 1.0, -0.5));
    for ((authored, axes, scale), space) in
        conversions().into_iter().flat_map(|it| [(it, Space::World), (it, Space::Local)])
    {
        let original =
            with(effect.clone(), |effect| (effect.axes, effect.pools[0].space) = (authored, space));
        let converted = with(original.clone(), |effect| effect.convert(axes, scale));
        let basis: Mat3 = converted.basis();
        let to_host = Affine3A::from_mat3(basis);
        let mut rigs =
            [Rig::placed(&original, place), Rig::placed(&converted, to_host * place * to_host.inverse())];
        let [original, converted] = rigs.each_mut().map(|rig| rig.run(20, FRAME).item());

        let camera = Camera::perspective(Vec3::new(3.0, 4.0, 5.0), -Vec3::ONE, authored.up, 1.0, 20);
        let hosts_camera = with(camera, |it| {
            it.position = basis * it.position;
            [it.right, it.up, it.forward] = [it.right, it.up, it.forward].map(|axis| basis * axis / scale);
        });
        let (expected, drawn) = (points(&original, &camera), points(&converted, &hosts_camera));
        assert!(drawn.len() == expected.len() && drawn.len() > 100);
        for (drawn, expected) in drawn.into_iter().zip(expected) {
            assert_near(basis.inverse() * drawn, expected, 2e-3);
        }
        let keys = [original.sort_key(&camera), converted.sort_key(&hosts_camera)];
        assert_near(
            Vec2::new(keys[1].rank(), keys[1].depth() / scale),
            Vec2::new(keys[0].rank(), keys[0].depth()),
            1e-4,
        );
        let corners = converted.particles().filter_map(|particle| converted.quad(&particle, &hosts_camera));
        assert!(corners.flat_map(|quad| quad.corners).all(|corner| converted.bounds().contains(corner)));
    }
}

#[test]
fn every_facing_gives_the_same_corners() {
    for facing in FACINGS {
        let geometry = sprite(|sprite| {
            (sprite.facing, sprite.pivot, sprite.shift) =
                (facing, Vec2::new(0.2, 0.4), Vec3::new(0.1, 0.2, 0.3));
        });
        assert_drawn_alike(&busy(|_| geometry));
    }
}

#[test]
fn what_is_rotated_tilted_or_flipped_gives_the_same_points() {
    for (facing, has_normal) in [Some(Facing::Camera), Some(Facing::PlaneXy), None]
        .into_iter()
        .flat_map(|it| [(it, false), (it, true)])
    {
        let mut effect = busy(|effect| {
            facing.map_or_else(|| add_model(effect, Vec3::ONE), |facing| sprite(|it| it.facing = facing))
        });
        let look = &mut effect.pools[0].look;
        (look.rotation, look.flip_x) = (Expr::rand_direction() * 2.0, Some(Expr::age().less(0.2)));
        look.normal = has_normal.then(Expr::velocity);
        assert_drawn_alike(&effect);
    }
}

#[test]
fn ribbons_have_the_same_vertices() {
    for path in [RibbonPath::trail(3, 0.11), RibbonPath::Chain, RibbonPath::Between([0, 1])] {
        for normal in [None, Some(Vec3::new(1.0, 2.0, 3.0).into())] {
            let mut effect = busy(|_| {
                Geometry::Ribbon(with(Ribbon::new(path), |it| (it.pivot, it.width) = (0.3, 0.2.into())))
            });
            (effect.pools[0].draw.trail, effect.pools[0].look.normal) = (None, normal);
            assert_drawn_alike(&effect);
        }
    }
}

#[test]
fn models_have_the_same_vertices_and_come_in_the_same_order() {
    for order in [Order::BackToFront, Order::LowestYFirst] {
        let effect = busy(|effect| add_model(effect, Vec3::new(1.0, 0.5, 0.3)));
        assert_drawn_alike(&with(effect, |effect| effect.pools[0].draw.order = order));
    }
}
