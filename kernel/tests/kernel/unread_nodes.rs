//! Steps leave out the nodes that no particle depends on, and nothing can tell.

use emberlane::effect::{Facing, Pool, Track};
use emberlane::glam::{Affine3A, Quat, Vec3};
use emberlane::{Checkpoint, Effect};
use fastrand::Rng;

use crate::support::effects::{add_node, add_opening, add_parameter, keys, sprite, stream};
use crate::support::rig::Rig;
use crate::support::{FRAME, with};

const NODES: usize = 24;

fn point(random: &mut Rng) -> Vec3 {
    Vec3::new(random.f32(), random.f32(), random.f32())
}

/// A tree of nodes with three clips, whose tracks start and end at any time.
fn puppet(random: &mut Rng) -> Effect {
    let mut effect = stream(0.0, 1.0);

    for node in 0..NODES {
        let parent = node.checked_sub(random.usize(1..3));
        add_node(&mut effect, parent, point(random));
    }
    add_parameter(&mut effect, 1.0);
    for clip in 0..3 {
        let tracks = (0..8).map(|_| {
            let (node, times) =
                (random.usize(..NODES), [0.0, 0.1, 0.2].map(|time| time + random.f32() * 0.1));
            match random.u8(..4) {
                0 => Track::Position(node, keys(times.map(|time| (time, point(random))))),
                1 => Track::Rotation(
                    node,
                    keys(times.map(|time| (time, Quat::from_scaled_axis(point(random))))),
                ),
                2 => Track::Scale(node, keys(times.map(|time| (time, 0.5 + random.f32())))),
                _ => Track::Parameter(0, keys(times.map(|time| (time, 2.0)))),
            }
        });
        add_opening(&mut effect, 0.4, tracks.collect()).looping = clip == 2;
    }
    effect
}

fn reading(effect: &Effect, nodes: impl Iterator<Item = usize>) -> Rig {
    // Unlike an emitter's node, one that sprites lie in has no say in where a step is cut.
    let pool = |node| {
        with(Pool::default(), |pool| pool.draw.geometry = sprite(|it| it.facing = Facing::NodePlane(node)))
    };
    Rig::new(&with(effect.clone(), |effect| effect.pools.extend(nodes.map(pool))))
}

#[test]
fn a_node_is_where_it_would_be_if_every_step_posed_them_all() {
    for seed in 0..40 {
        let mut random = Rng::with_seed(seed);
        let effect = puppet(&mut random);
        let mut rigs =
            [reading(&effect, 0..seed as usize % 5), reading(&effect, 0..NODES), reading(&effect, 0..NODES)];
        for _ in 0..150 {
            let (call, node, at, moves) =
                (random.u8(..60), random.usize(..NODES), point(&mut random), random.u8(..3));
            for rig in &mut rigs {
                match call {
                    0 => rig.restart(),
                    1 => rig.call(|world, it| world.play(it, node % 3)),
                    2 | 3 => rig.bind(node % 2 * 9, at),
                    4..8 => rig.call(|world, it| world.bind_node(it, node % 2 * 9, None)),
                    8 => rig.call(|world, it| world.teleport(it, Affine3A::from_translation(at))),
                    9 => rig.call(|world, it| world.set_transform(it, Affine3A::from_rotation_y(at.x))),
                    10 => rig.set(0, at.x),
                    11 => rig.call(|world, _| {
                        world.restore(&with(Checkpoint::new(), |copy| world.checkpoint(copy)))
                    }),
                    _ if moves == 0 => rig.move_to(at),
                    _ => rig,
                };
            }
            // A shift, even by nothing, has the next step work out every node. Setting a parameter has it apply
            // every track.
            let value = rigs[2].parameter(0);
            rigs[2].set(0, value).call(|world, _| world.shift_origin(Vec3::ZERO));
            let seen = rigs.each_mut().map(|rig| {
                rig.step(if call % 5 == 2 { 0.13 } else { FRAME });
                (Vec::from_iter((0..NODES).map(|node| rig.node(node))), rig.parameter(0))
            });
            assert!(seen[0] == seen[2] && seen[1] == seen[2], "seed {seed}");
        }
    }
}

#[test]
fn a_bound_node_goes_all_its_way_in_a_long_step() {
    let mut rig = Rig::new(&with(stream(0.0, 1.0), |effect| _ = add_node(effect, None, Vec3::ZERO)));
    rig.bind(0, Vec3::X).step(FRAME).bind(0, Vec3::Y).step(1.0);
    assert_eq!(rig.node(0), Affine3A::from_translation(Vec3::Y));
}
