//! The shapes of ribbons, in cases that are simple enough to work out.

mod reference;

use emberlane::draw::{Camera, Vertex, ViewOptions};
use emberlane::effect::{Expr, Geometry, Interval, Ribbon, RibbonPath};
use emberlane::glam::{Affine3A, Vec3};
use emberlane::{Effect, SimdLevel};

use crate::support::check::assert_near;
use crate::support::drawing::Written;
use crate::support::effects::{add_carried, add_node, aim, burst, scatter, shot, stream};
use crate::support::rig::{Rig, front_camera};
use crate::support::with;

fn as_ribbon(mut effect: Effect, path: RibbonPath, edit: impl FnOnce(&mut Ribbon)) -> Effect {
    effect.pools[0].draw.geometry = Geometry::Ribbon(with(Ribbon::new(path), edit));
    effect
}

fn flat_camera() -> Camera {
    Camera::orthographic(Vec3::Z * 10.0, Vec3::NEG_Z, Vec3::Y, 10.0, 100)
}

/// The top and the bottom vertex at each point of the rig's one strip, from its head.
fn edges(rig: &Rig, camera: Camera) -> Vec<[Vertex; 2]> {
    let written = Written::new(&[rig.item()], &ViewOptions::new(camera, None), SimdLevel::best(), 1);
    let last = *written.indices.iter().max().unwrap() as usize;
    written.vertices[..=last].as_chunks().0.to_vec()
}

fn ends(edge: &[Vertex; 2]) -> [Vec3; 2] {
    edge.map(|vertex| vertex.position.into())
}

fn middle(edge: &[Vertex; 2]) -> Vec3 {
    ends(edge)[0].midpoint(ends(edge)[1])
}

#[test]
fn a_trail_runs_through_samples_that_lie_still_and_only_its_ends_move() {
    let effect = as_ribbon(shot(Vec3::ZERO, Vec3::NEG_X), RibbonPath::trail(3, 2.0), |ribbon| {
        (ribbon.width, ribbon.pivot) = (Expr::u() * -1.0 + 1.0, 0.5);
    });
    let mut rig = Rig::new(&effect);
    rig.run(12, 0.25);
    for time in [3.25, 3.5, 3.75] {
        let edges = edges(rig.step(0.25), flat_camera());
        assert_eq!(edges.len(), 4);
        for (edge, then) in edges.iter().zip([time, 3.0, 2.0, time - 2.0]) {
            let u = (time - then) / 2.0;
            assert_near(ends(edge)[0], Vec3::new(-then, 0.0, 0.0), 1e-4);
            assert_near(ends(edge)[1], Vec3::new(-then, u - 1.0, 0.0), 1e-4);
            assert_near(edge[0].uv[0], u, 1e-4);
        }
    }
}

#[test]
fn a_young_trail_and_one_that_points_at_the_camera_have_no_stray_area() {
    let area = |velocity: Vec3| {
        let effect =
            as_ribbon(shot(Vec3::ZERO, velocity), RibbonPath::trail(8, 4.0), |it| it.subdivisions = 3);
        let edges = edges(Rig::new(&effect).run(4, 0.25), flat_camera());
        let triangle = |a: Vec3, b: Vec3, c: Vec3| (b - a).cross(c - a).length() / 2.0;
        let quad = |[a, b]: [Vec3; 2], [c, d]: [Vec3; 2]| triangle(a, b, d) + triangle(a, d, c);
        edges.windows(2).map(|pair| quad(ends(&pair[0]), ends(&pair[1]))).sum::<f32>()
    };
    assert_near(area(Vec3::new(3.0, 4.0, 0.0)), 5.0, 1e-3);
    assert_eq!([area(Vec3::Z), area(Vec3::ZERO)], [0.0; 2]);
}

#[test]
fn no_segment_is_twisted_where_the_path_turns_back() {
    for sideways in [0.0, 1e-3, 0.3] {
        let mut effect = shot(Vec3::ZERO, Vec3::new(sideways, 5.0, 1.0));
        effect.pools[0].gravity = (Vec3::NEG_Y * 9.0).into();
        let effect = as_ribbon(effect, RibbonPath::trail(12, 1.0), |_| {});
        for pair in edges(Rig::new(&effect).run(21, 0.05), flat_camera()).windows(2) {
            let top = (middle(&pair[1]) - middle(&pair[0])).cross(Vec3::NEG_Z);
            assert!(
                pair.iter()
                    .map(ends)
                    .all(|[high, low]| (high - low).dot(top) >= -1e-6 && high.distance(low) < 1.001)
            );
        }
    }
}

#[test]
fn a_ribbon_with_a_normal_lies_flat_and_reads_unmirrored_from_that_side() {
    let mut effect = as_ribbon(shot(Vec3::ZERO, Vec3::NEG_X), RibbonPath::trail(3, 1.0), |_| {});
    effect.pools[0].look.normal = Some((Vec3::Y * 7.0).into());
    for [top, bottom] in edges(Rig::new(&effect).run(7, 0.25), front_camera()).iter().map(ends) {
        assert_near(top - bottom, Vec3::NEG_Z, 1e-5);
    }
}

#[test]
fn a_chain_s_tail_moves_smoothly_as_its_particles_die() {
    let mut effect = as_ribbon(stream(4.0, 1.0), RibbonPath::Chain, |_| {});
    effect.pools[0].look.size = 0.1.into();
    let mut rig = Rig::new(&effect);
    for frame in 1..=200 {
        let time = frame as f32 * 0.013;
        rig.move_to(Vec3::X * time).step(0.013);
        if time > 1.3 {
            // It leaves each particle a gap before that dies, and reaches the next as it does.
            assert_near(middle(edges(&rig, flat_camera()).last().unwrap()).x, time - 0.75, 2e-3);
        }
    }
}

/// A blade from 1 to 3 along X that has been swung about Z at 4 radians a second.
fn swung(edit: impl FnOnce(&mut Ribbon)) -> Rig {
    let mut effect = stream(10.0, 9.0);
    let nodes = [1.0, 3.0].map(|x| add_node(&mut effect, None, Vec3::X * x));
    with(Rig::new(&as_ribbon(effect, RibbonPath::Between(nodes), edit)), |rig| {
        for frame in 1..=195 {
            rig.call(|world, handle| {
                world.set_transform(handle, Affine3A::from_rotation_z(frame as f32 * 0.02))
            });
            rig.step(0.005);
        }
    })
}

#[test]
fn a_blade_s_ribbon_spans_its_nodes_and_narrows_toward_the_pivot() {
    for (pivot, width, radii) in [(0.0, 1.0, [3.0, 1.0]), (0.9, 1.0, [3.0, 1.0]), (0.5, 0.25, [3.0, 2.5])] {
        let edges = edges(&swung(|it| (it.pivot, it.width) = (pivot, width.into())), front_camera());
        for (side, radius) in radii.into_iter().enumerate() {
            assert_near(ends(&edges[0])[side], Vec3::new(3.9_f32.cos(), 3.9_f32.sin(), 0.0) * radius, 1e-3);
            edges.iter().for_each(|edge| assert_near(ends(edge)[side].length(), radius, 1e-3));
        }
    }
}

#[test]
fn a_blade_s_ribbon_lets_go_of_its_nodes_once_births_have_stopped() {
    let mut rig = swung(|_| {});
    let tied = edges(&rig, front_camera());
    let loose = edges(rig.stop().move_to(Vec3::Y * 50.0).step(0.2), front_camera());
    assert_eq!(Vec::from_iter(loose.iter().map(ends)), Vec::from_iter(tied[1..].iter().map(ends)));
}

#[test]
fn subdivisions_round_both_edges_of_a_blade() {
    let edges = edges(&swung(|ribbon| ribbon.subdivisions = 4), front_camera());
    // Straight segments of 0.4 radians would be 2% short. The two at the ends have one neighbour each.
    for [tip, base] in edges[8..edges.len() - 4].iter().map(ends) {
        assert_near(tip.length(), 3.0, 0.003);
        assert_near(base.length(), 1.0, 0.001);
    }
}

#[test]
fn a_tiled_texture_stays_where_it_was_laid() {
    let trail =
        as_ribbon(shot(Vec3::ZERO, Vec3::X * 30.0), RibbonPath::trail(5, 0.5), |it| it.tile = Some(0.5));
    let chain =
        as_ribbon(stream(20.0, 0.5), RibbonPath::Chain, |it| (it.tile, it.subdivisions) = (Some(0.5), 2));
    for (effect, speed) in [(trail, 0.0), (chain, 30.0)] {
        let (mut rig, mut laid) = (Rig::new(&effect), None);
        // That is far enough for the distance to start again.
        for frame in 1..=200 {
            rig.move_to(Vec3::X * speed * 0.033 * frame as f32).step(0.033);
            for edge in if frame > 5 { edges(&rig, flat_camera()) } else { Vec::new() } {
                let offset = edge[0].uv[0] + middle(&edge).x / 0.5;
                assert_near((offset - *laid.get_or_insert(offset) + 128.0).rem_euclid(256.0), 128.0, 5e-3);
            }
        }
    }
}

#[test]
fn each_of_many_chains_keeps_its_own_vertices_and_inputs() {
    for subdivisions in [1, 3] {
        let mut effect = burst(300, 9.0);
        scatter(&mut effect.emitters[0], 5.0, Interval::new(0.0, 0.0));
        let wake = add_carried(&mut effect, 0, 20.0, 1.0, false);
        effect.pools[0].draw.geometry = Geometry::Hidden;
        let pool = &mut effect.pools[wake];
        (pool.life, pool.gravity) = (Some(Interval::new(0.3, 1.0).into()), Vec3::Y.into());
        pool.draw.geometry =
            Geometry::Ribbon(with(Ribbon::new(RibbonPath::Chain), |it| it.subdivisions = subdivisions));
        pool.draw.material.custom = vec![Expr::position().z()];
        let rig = with(Rig::new(&effect), |rig| _ = rig.run(12, 0.1));
        let item = rig.world.view().items().nth(wake).unwrap();
        let Written { vertices, indices, shading, .. } =
            Written::new(&[item], &ViewOptions::new(flat_camera(), None), SimdLevel::best(), 1);
        let segments = Vec::from_iter(indices.chunks(6).filter(|six| six[0] != six[1]));
        assert_eq!(segments.len(), (item.count() - 300) * subdivisions as usize);
        for six in segments {
            let depth = vertices[six[0] as usize].position[2];
            for &index in six {
                assert_eq!(vertices[index as usize].position[2], depth);
                assert_near(shading[index as usize].inputs.custom[0], depth, 1e-5);
            }
        }
    }
}

#[test]
fn jobs_share_the_trails_of_a_large_pool_but_never_split_a_chain() {
    for (path, most_jobs) in [(RibbonPath::trail(2, 1.0), 3), (RibbonPath::Chain, 1)] {
        let mut effect = as_ribbon(burst(20_000, 9.0), path, |_| {});
        aim(&mut effect.emitters[0], Vec3::X);
        effect.emitters[0].position = Expr::rand_direction();
        effect.pools[0].draw.material.custom = vec![Expr::position().x()];
        let mut rig = Rig::new(&effect);
        let (items, options) = ([rig.step(0.5).item()], ViewOptions::new(front_camera(), None));
        let shared = Written::new(&items, &options, SimdLevel::best(), 8);
        assert_eq!(
            (0..8).filter(|&job| shared.list.job(&items, job, 8).count.vertices > 0).count(),
            most_jobs
        );
        assert!(shared.bytes() == Written::new(&items, &options, SimdLevel::best(), 1).bytes());
    }
}
