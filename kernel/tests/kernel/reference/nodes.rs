//! A tree of keyed nodes, against `glam`'s own transforms.

use emberlane::effect::Track;
use emberlane::glam::{Affine3A, Quat, Vec3};
use proptest::collection::vec;
use proptest::prelude::*;

use super::{axes, steps, vectors};
use crate::support::check::{assert_near, for_all};
use crate::support::effects::{add_node, add_opening, keys, stream};
use crate::support::rig::Rig;

/// A position, a rotation and a scale.
fn placements() -> impl Strategy<Value = (Vec3, Quat, f32)> {
    let rotation =
        (axes(), -6.0_f32..6.0).prop_map(|(axis, angle)| Quat::from_axis_angle(axis.normalize(), angle));
    (vectors(-2.0..2.0), rotation, -1.5_f32..1.5)
}

#[test]
fn each_node_is_its_parents_frame_times_its_own() {
    let node = (any::<prop::sample::Index>(), placements(), placements());
    for_all(100, (placements(), vec(node, 1..7), steps(8)), |((position, rotation, scale), nodes, steps)| {
        let parent_of = |node: usize| nodes[node].0.index(node + 1).checked_sub(1);
        let (mut effect, mut tracks) = (stream(0.0, 1.0), Vec::new());
        for (node, &(_, from, to)) in nodes.iter().enumerate() {
            add_node(&mut effect, parent_of(node), Vec3::ZERO);
            tracks.push(Track::Position(node, keys([(0.0, from.0), (0.4, to.0)])));
            tracks.push(Track::Rotation(node, keys([(0.0, from.1), (0.4, to.1)])));
            tracks.push(Track::Scale(node, keys([(0.0, from.2), (0.4, to.2)])));
        }
        add_opening(&mut effect, 1.0, tracks);
        let root = Affine3A::from_scale_rotation_translation(Vec3::new(scale, 1.0, 2.0), rotation, position);
        let (mut rig, mut share) = (Rig::placed(&effect, root), 0.0);
        for dt in steps {
            rig.step(dt);
            share += dt / 0.4;
            let mut frames: Vec<(Affine3A, f32)> = Vec::new();
            for (node, &(_, from, to)) in nodes.iter().enumerate() {
                let (parent, scale) = parent_of(node).map_or((root, 1.0), |parent| frames[parent]);
                let own = Affine3A::from_rotation_translation(
                    from.1.slerp(to.1, share),
                    from.0.lerp(to.0, share) * scale,
                );
                frames.push((parent * own, scale * (from.2 + (to.2 - from.2) * share)));
                for point in [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z] {
                    assert_near(
                        rig.node(node).transform_point3(point),
                        frames[node].0.transform_point3(point),
                        1e-3,
                    );
                }
            }
        }
    });
}
